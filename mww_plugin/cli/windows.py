"""The commands that give one well's window."""

import json
from pathlib import Path
from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.options import (
    BlockFolder,
    CnnDepth,
    CnnFolder,
    DrilledTo,
    LstmFolder,
    Method,
    MudOption,
    NoSeismic,
    OffsetNames,
    Out,
    SettingsFile,
    Target,
    TopsFile,
    Units,
    UnitsOption,
    depth_in,
    left_out,
    mud_in,
    names_in,
    progress_bar,
)
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import unit_system


def predict(
    block: BlockFolder,
    target: Target,
    out: Out,
    offsets: OffsetNames = None,
    method: Method = "gsm",
    model: LstmFolder = None,
    no_seismic: NoSeismic = False,
    drilled_to: DrilledTo = None,
    tops: TopsFile = None,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    mud: MudOption = None,
    cnn: CnnFolder = None,
    cnn_at: CnnDepth = None,
) -> None:
    """Predict a well's window from its offsets."""
    attended = depth_in(cnn_at, units)
    with progress_bar() as progress:
        result = mww_plugin.predict(
            mww_plugin.open_block(block),
            target,
            offsets=names_in(offsets),
            method=method.lower(),
            model=model,
            seismic=not no_seismic,
            drilled_to=depth_in(drilled_to, units),
            tops=tops,
            settings=settings,
            mud=mud_in(mud, unit_system(units)),
            cnn=cnn,
            progress=part_of(progress, 0, 0.6),
        )
        result.save(out, units=units, cnn_at=attended, progress=part_of(progress, 0.6, 1))
    report(out)


def analyse(
    block: BlockFolder,
    well: Annotated[str, typer.Option(metavar="NAME", help="A drilled well with a sonic log.")],
    out: Out,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    mud: MudOption = None,
    cnn: CnnFolder = None,
    cnn_at: CnnDepth = None,
) -> None:
    """Analyse a drilled well from its own logs and tests."""
    attended = depth_in(cnn_at, units)
    with progress_bar() as progress:
        given = mud_in(mud, unit_system(units))
        result = mww_plugin.analyse(
            mww_plugin.open_block(block),
            well,
            settings=settings,
            mud=given,
            cnn=cnn,
            progress=part_of(progress, 0, 0.6),
        )
        result.save(out, units=units, cnn_at=attended, progress=part_of(progress, 0.6, 1))
    report(out)


def report(out: Path) -> None:
    manifest = json.loads((out / "run.json").read_text("utf-8"))
    lines = list(manifest["summary"])
    lines += [f"  {each['weight']:4.0%}  {each['well']}: {each['reason']}" for each in manifest["offsets"][:3]]
    lines += left_out(manifest["warnings"])
    lines.append(
        f"Results are in {out}. Start with window.png;"
        f" run.json has {len(manifest['warnings'])} warnings and assumptions."
    )
    typer.echo("\n".join(lines))


COMMANDS = (predict, analyse)
