"""`mww plan`."""

from pathlib import Path
from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli import options as shared
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import unit_system

CasingFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Shoes to judge, like casing.csv or sections.csv. By default they are chosen."),
]
WallDepth = Annotated[
    str | None, typer.Option(metavar="MD", help="For the polar plots and the tornado; else the narrowest window.")
]


def plan(
    block: shared.BlockFolder,
    target: shared.Target,
    out: shared.Out,
    casing: CasingFile = None,
    mud: shared.MudOption = None,
    at: WallDepth = None,
    units: shared.UnitsOption = shared.Units.metric,
    settings: shared.SettingsFile = None,
    offsets: shared.OffsetNames = None,
    method: shared.Method = "gsm",
    model: shared.LstmFolder = None,
    drilled_to: shared.DrilledTo = None,
    tops: shared.TopsFile = None,
    no_seismic: shared.NoSeismic = False,
    cnn: shared.CnnFolder = None,
    cnn_at: shared.CnnDepth = None,
) -> None:
    """Choose a well's casing seats and mud weights, or judge your own."""
    wall, bit, attended = (shared.depth_in(each, units) for each in (at, drilled_to, cnn_at))
    with shared.progress_bar() as progress:
        result = mww_plugin.plan(
            mww_plugin.open_block(block),
            target,
            casing=casing,
            mud=shared.mud_in(mud, unit_system(units)),
            at=wall,
            settings=settings,
            offsets=shared.names_in(offsets),
            method=method.lower(),
            model=model,
            drilled_to=bit,
            tops=tops,
            seismic=not no_seismic,
            cnn=cnn,
            progress=part_of(progress, 0, 0.4),
        )
        result.save(out, units=units, cnn_at=attended, progress=part_of(progress, 0.4, 1))
    left_out = shared.left_out(result.warnings)
    typer.echo("\n".join([result.summary(units), *left_out, f"Results are in {out}. Start with report.pdf."]))


COMMANDS = (plan,)
