"""The command line. It only translates arguments; each command loads the engine when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.commands import command
from mww_plugin.common.errors import InputError
from mww_plugin.common.garbage import collect_seldom
from mww_plugin.common.jobs import JOBS
from mww_plugin.common.libraries import why_not_loaded

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
train = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a network. This needs TensorFlow.")
app.add_typer(train, name="train")
for name in JOBS:
    (train if name.startswith("train_") else app).command(name.removeprefix("train_"))(command(name))


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Mud Weight Window {mww_plugin.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The safe mud weight window of a planned well, from its offsets.

    Start with `mww example block`, then `mww predict block --target P1 --out result`.
    """


def main() -> None:
    """The `mww` program. Bad input ends it with one message and status 1."""
    # The matrices here are small, and BLAS threads only slow them, badly so when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    # On Windows a pipe or a file would get the code page, which lacks most of the world's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="mww")
    except (InputError, ImportError) as error:
        typer.echo(f"Error: {why_not_loaded(error) if isinstance(error, ImportError) else error}", err=True)
        sys.exit(1)
