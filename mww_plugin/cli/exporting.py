"""`mww export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import mww_plugin


class Format(StrEnum):
    resqml = "resqml"
    osdu = "osdu"
    petrel = "petrel"


def export(
    result: Annotated[Path, typer.Argument(metavar="RESULT", help="A folder that predict, plan or analyse wrote.")],
    format: Annotated[Format, typer.Option(case_sensitive=False, help="The platform that is to read it.")],
    out: Annotated[
        Path,
        typer.Option(
            metavar="PATH", help="An .epc file for resqml, else a folder. Only an earlier export is replaced."
        ),
    ],
    partition: Annotated[str | None, typer.Option(metavar="ID", help="For osdu: the data partition.")] = None,
    acl_owner: Annotated[
        list[str] | None, typer.Option(metavar="GROUP", help="For osdu: a group that owns the records. Repeatable.")
    ] = None,
    acl_viewer: Annotated[
        list[str] | None, typer.Option(metavar="GROUP", help="For osdu: a group that may read them. Repeatable.")
    ] = None,
    legal_tag: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="For osdu: a legal tag. Repeatable.")
    ] = None,
    country: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="For osdu: a relevant country, such as NO. Repeatable.")
    ] = None,
    wellbore_id: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=ID", help="For osdu: the id that the target or an offset has there. Repeatable."),
    ] = None,
) -> None:
    """Write a result for RESQML, OSDU or Petrel, in its own units."""
    written = mww_plugin.export(
        result,
        format,
        out,
        partition=partition,
        acl_owner=acl_owner,
        acl_viewer=acl_viewer,
        legal_tag=legal_tag,
        country=country,
        wellbore_id=wellbore_id,
    )
    typer.echo("\n".join(written.summary))


COMMANDS = (export,)
