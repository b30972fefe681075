"""`mww import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import mww_plugin
from mww_plugin.cli.options import progress_bar

Texts = list[str] | None


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def import_(
    into: Annotated[Path, _option("BLOCK", "The block's folder, new or existing.")],
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="SOURCE...", help="Files or folders.", show_default=False)
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only report.")] = False,
    conflicts: Annotated[
        str, typer.Option(metavar="stop|keep|replace", help="Where a file differs from the block or an earlier file.")
    ] = "stop",
    crs: Annotated[Texts, _option("[FILE=]CRS", "Such as EPSG:23031.")] = None,
    depth_unit: Annotated[Texts, _option("[FILE=]UNIT", "m or ft.")] = None,
    well: Annotated[Texts, _option("[FILE=]NAME", "The well of a file that holds one.")] = None,
    top: Annotated[Texts, _option("[FILE=]NAME", "The top that a surface maps.")] = None,
    column: Annotated[
        Texts, _option("[FILE:]HEADING=MEANING", "What a column or curve is, such as Tiefe=md, DTX=DTC or X=ignore.")
    ] = None,
    unit: Annotated[Texts, _option("[FILE:]HEADING=UNIT", "A column's or curve's unit, such as MW=ppg.")] = None,
    fact: Annotated[Texts, _option("[FILE:]NAME=VALUE", "Any other fact that a message asks for.")] = None,
    rename: Annotated[Texts, _option("OLD=NEW", "Take a well of the files for another name.")] = None,
    rename_top: Annotated[Texts, _option("OLD=NEW", "The same for a top.")] = None,
    position: Annotated[Texts, _option("WELL=X,Y", "The wellhead, in the CRS.")] = None,
    kb: Annotated[Texts, _option("[WELL=]HEIGHT", "The drill floor above sea level, such as 25m.")] = None,
    water_depth: Annotated[Texts, _option("[WELL=]DEPTH", "For a well offshore.")] = None,
    ground: Annotated[Texts, _option("[WELL=]HEIGHT", "For a well onshore: the ground above sea level.")] = None,
    td: Annotated[Texts, _option("[WELL=]MD", "The total depth.")] = None,
    parent: Annotated[Texts, _option("WELL=PARENT", "The bore that a sidetrack leaves.")] = None,
) -> None:
    """Build or extend a block from LAS, DLIS, Petrel, OpenWorks, RESQML, OSDU, seismic, GIS, CSV and xlsx files.

    Every option may be repeated. With its FILE or WELL it overrules the files; without, it only fills their gaps.
    FILE may be a pattern, such as *.las. With no SOURCE, the options fill the gaps in the block's own wells.
    """
    from mww_plugin.importing.report import ImportStoppedError

    of_files = {"crs": crs, "depth_unit": depth_unit, "well": well, "top": top, "column": column, "unit": unit}
    of_wells = {"position": position, "kb": kb, "water_depth": water_depth, "ground": ground, "td": td}
    facts = {**of_files, **of_wells, "fact": fact, "rename": rename, "rename_top": rename_top, "parent": parent}
    try:
        with progress_bar() as progress:
            report = mww_plugin.import_files(
                sources or [], into, dry_run=dry_run, conflicts=conflicts, progress=progress, **facts
            )
        if report.stops:
            raise ImportStoppedError(report)
    except ImportStoppedError as error:
        typer.echo(error.report.summary())
        raise
    typer.echo(report.summary())


COMMANDS = (import_,)
