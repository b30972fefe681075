"""A command for each job of `common.jobs`: its options, its progress bar and what it prints."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import typer

from mww_plugin.common.errors import InputError
from mww_plugin.common.jobs import JOBS, Option
from mww_plugin.common.notes import lines_to_show
from mww_plugin.common.progress import Progress, quiet

# The type and the usual placeholder of each kind of option that is not plain text.
_KINDS: dict[str, tuple[Any, str | None]] = {
    "names": (str, "A,B"),
    "texts": (list[str], None),
    "flag": (bool, None),
    "count": (int, "N"),
    "number": (float, "NUMBER"),
    "depth": (str, "MD"),
    "level": (str, "TVDSS"),
    "mud": (str, "WEIGHT|FILE"),
    "file": (Path, "FILE"),
    "new file": (Path, "FILE"),
    "folder": (Path, "DIR"),
    "new folder": (Path, "DIR"),
}
_STYLES: dict[str, dict[str, Any]] = {"decision": {"fg": "red", "bold": True}, "caution": {"fg": "yellow"}}


def command(name: str) -> Callable[..., None]:
    """The function from whose signature typer makes the job's command."""
    job = JOBS[name]

    def run(**typed: Any) -> None:
        from mww_plugin.workflows.command import run_command

        typed |= {each.name: typed[each.name] != each.default for each in job.options if each.kind == "flag"}
        with _progress_bar() as progress:
            answer = run_command(name, typed, progress)
        for severity, line in lines_to_show(answer):
            typer.secho(line, **_STYLES.get(severity, {}))
        if job.closing:
            typer.echo(job.closing.format(**typed))
        if answer.get("failure"):
            raise InputError(answer["failure"])

    parameters = [_parameter(option) for option in sorted(job.options, key=lambda option: not option.required)]
    run.__dict__["__signature__"], run.__doc__ = Signature(parameters), job.about
    return run


def _parameter(option: Option) -> Parameter:
    kind, metavar = _KINDS.get(option.kind, (str, None))
    default, flag = ... if option.required else option.default, option.name.replace("_", "-")
    shown: dict[str, Any] = {"metavar": option.metavar or metavar, "help": option.help}
    if option.positional:
        info = typer.Argument(default, **shown)
    elif option.kind != "flag":
        info = typer.Option(default, f"--{flag}", min=option.least if kind is int else None, **shown)
    elif option.default:  # giving a flag turns its default over
        info = typer.Option(False, f"--no-{flag}", help=f"Leave out {option.help[0].lower()}{option.help[1:]}")
    else:
        info = typer.Option(False, f"--{flag}", **shown)
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=info, annotation=kind)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Bar(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda share, message: bar.update(task, completed=share, description=message)
