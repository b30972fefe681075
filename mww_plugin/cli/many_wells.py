"""The commands that predict many wells in one run."""

from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.options import BlockFolder, Out, SettingsFile, Units, UnitsOption, names_in, progress_bar
from mww_plugin.common.progress import part_of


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
) -> None:
    """Hide each well in turn, and score its blind prediction."""
    with progress_bar() as progress:
        result = mww_plugin.validate(
            mww_plugin.open_block(block),
            methods=names_in(methods),
            settings=settings,
            progress=part_of(progress, 0, 0.8),
        )
        result.save(out, units=units, progress=part_of(progress, 0.8, 1))
    typer.echo(f"{result.summary(units)}\nScores and pictures are in {out}")


COMMANDS = (validate,)
