"""The commands that make, check and prognose a block."""

from pathlib import Path
from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.options import (
    BlockFolder,
    Units,
    progress_bar,
)


def example(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another field.")] = 0,
) -> None:
    """Write a synthetic block: drilled wells C1 to C12 and the planned wells P1 and P2."""
    mww_plugin.make_example(folder, seed=seed)
    typer.echo(f"Wrote a synthetic block to {folder}. Its planned wells are P1 and P2.")


def check(block: BlockFolder) -> None:
    """Report each well's coverage, and everything suspect or dropped. Exits with 1 if a well is unusable."""
    with progress_bar() as progress:
        report = mww_plugin.check(mww_plugin.open_block(block), progress=progress)
    typer.echo(report.summary())
    raise typer.Exit(0 if report.ok else 1)


def prognose(
    block: BlockFolder,
    well: Annotated[str, typer.Option(metavar="NAME", help="The well. Its own tops and TD play no part.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Laid out as tops.csv. Only an earlier prognosis is replaced.")
    ],
    units: Annotated[Units, typer.Option(case_sensitive=False, help="Of the summary only.")] = Units.metric,
) -> None:
    """Prognose a well's tops, with their uncertainty, from the other drilled wells."""
    prognosis = mww_plugin.prognose(mww_plugin.open_block(block), well)
    prognosis.save(out)
    typer.echo(f"{prognosis.summary(units)}\nThe tops are in {out}")


COMMANDS = (example, check, prognose)
