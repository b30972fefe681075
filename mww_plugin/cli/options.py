"""The arguments that several commands take, and the progress bar."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import UnitSystem, parse_depth, unit_system

_LISTED = 5


class Units(StrEnum):
    metric = "metric"
    field = "field"


BlockFolder = Annotated[
    Path, typer.Argument(metavar="BLOCK", help="The block's folder, with wells.csv, tops.csv and logs/.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The result folder. Only an earlier run's files are replaced.")]
SettingsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file, laid over the block's settings.toml.")
]
UnitsOption = Annotated[Units, typer.Option(case_sensitive=False, help="m, sg and MPa, or ft, ppg and psi.")]
MudOption = Annotated[
    str | None, typer.Option(metavar="WEIGHT|FILE", help="Mud to judge: 1.25sg, 10.5ppg, or a file like mud.csv.")
]
CnnFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A trained CNN. The shipped one learned from physics, not from wells."),
]
CnnDepth = Annotated[
    str | None,
    typer.Option(metavar="MD", help="Also draw the CNN's class against depth and mud weight, and its attention here."),
]
Target = Annotated[
    str, typer.Option(metavar="NAME", help="The well to predict. Its own logs and records are not read.")
]
OffsetNames = Annotated[str | None, typer.Option(metavar="A,B", help="The offsets. By default every well is ranked.")]
Method = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="gsm, lstm, or a baseline from the nearest offset: depth, gsm_paper or lstm_paper."
    ),
]
LstmFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="For lstm: a saved model. By default one is trained and cached.")
]
NoSeismic = Annotated[bool, typer.Option("--no-seismic", help="Leave out the velocities of velocities.csv.")]
DrilledTo = Annotated[
    str | None, typer.Option(metavar="MD", help="The bit's depth. The target's own logs and records above it are used.")
]
TopsFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Tops as they came in, like tops.csv. The deeper ones move with them."),
]


def depth_in(text: str | None, units: str) -> float | None:
    return parse_depth(text, unit_system(units))


def names_in(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def mud_in(text: str | None, units: UnitSystem) -> float | Path | None:
    from mww_plugin.workflows.window.predict import parse_mud

    return None if text is None else parse_mud(text, units)


def left_out(warnings: Sequence[str]) -> list[str]:
    """The first few of those warnings, so that they do not push the result off the screen."""
    lines = [warning for warning in warnings if warning.startswith("Left out")]
    return lines[:_LISTED] + [f"Left out: {len(lines) - _LISTED} more, which run.json lists."] * (len(lines) > _LISTED)


@contextmanager
def progress_bar() -> Iterator[Progress]:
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
