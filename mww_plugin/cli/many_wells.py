"""The commands that predict many wells in one run."""

from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.options import (
    BlockFolder,
    CnnFolder,
    LstmFolder,
    Method,
    MudOption,
    NoSeismic,
    OffsetNames,
    Out,
    SettingsFile,
    Units,
    UnitsOption,
    depth_in,
    mud_in,
    names_in,
    progress_bar,
)
from mww_plugin.common.progress import part_of
from mww_plugin.common.units import unit_system

Jobs = Annotated[int | None, typer.Option(metavar="N", help="Processes on this machine. By default one for each core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster instead, such as tcp://HOST:8786.")
]


def batch(
    block: BlockFolder,
    out: Out,
    targets: Annotated[str | None, typer.Option(metavar="A,B", help="The wells to predict. By default all.")] = None,
    plan: Annotated[bool, typer.Option("--plan", help="Add the casing and mud plan to each result.")] = False,
    offsets: OffsetNames = None,
    method: Method = "gsm",
    model: LstmFolder = None,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    mud: MudOption = None,
    cnn: CnnFolder = None,
    no_seismic: NoSeismic = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Predict many wells, each into its own folder. Run it again to resume."""
    with progress_bar() as progress:
        report = mww_plugin.batch(
            mww_plugin.open_block(block),
            out,
            targets=names_in(targets),
            plan=plan,
            offsets=names_in(offsets),
            method=method.lower(),
            model=model,
            settings=settings,
            units=units,
            mud=mud_in(mud, unit_system(units)),
            cnn=cnn,
            seismic=not no_seismic,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    typer.echo(f"{report.summary()}\nResults are in {out}. Start with summary.csv.")
    if not report.ok:
        typer.echo("Error: not every target has a result. Mend the causes above, and run it again.", err=True)
        raise typer.Exit(1)


def map_(
    block: BlockFolder,
    out: Out,
    top: Annotated[str | None, typer.Option(metavar="NAME", help="The top to map, as named in tops.csv.")] = None,
    depth: Annotated[
        str | None, typer.Option(metavar="TVDSS", help="Or a depth below sea level, such as 2500m or 8200ft.")
    ] = None,
    cells: Annotated[int, typer.Option(metavar="N", help="The cells along each side of the square map.")] = 50,
    reach: Annotated[
        str | None,
        typer.Option(metavar="DISTANCE", help="Mask cells further than this from any well. By default 1.5 spacings."),
    ] = None,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Map the window at a top or a depth, as GeoTIFFs."""
    from mww_plugin.formats.results.folder import earlier_manifest
    from mww_plugin.workflows.many.map_block import subsea_depth

    with progress_bar() as progress:
        result = mww_plugin.map_block(
            mww_plugin.open_block(block),
            top,
            depth=subsea_depth(depth, unit_system(units)),
            cells=cells,
            reach=depth_in(reach, units),
            settings=settings,
            jobs=jobs,
            scheduler=scheduler,
            progress=part_of(progress, 0, 0.95),
        )
        result.save(out, units=units)
    warnings = earlier_manifest(out)["warnings"]
    typer.echo("\n".join([result.summary(units), *warnings, f"The maps are in {out}. Start with map.png."]))


def validate(
    block: BlockFolder,
    out: Out,
    methods: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="Any of depth, gsm_paper, gsm, lstm_paper and lstm. By default the first three."
        ),
    ] = None,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Hide each well in turn, and score its blind prediction."""
    with progress_bar() as progress:
        result = mww_plugin.validate(
            mww_plugin.open_block(block),
            methods=names_in(methods),
            settings=settings,
            jobs=jobs,
            scheduler=scheduler,
            progress=part_of(progress, 0, 0.8),
        )
        result.save(out, units=units, progress=part_of(progress, 0.8, 1))
    typer.echo(f"{result.summary(units)}\nScores and pictures are in {out}")


COMMANDS = (validate, batch, map_)
