"""The command line. It only translates arguments; each command loads the engine when it runs."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import mww_plugin
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import UnitSystem, unit_system

if TYPE_CHECKING:
    from mww_plugin.workflows.result import Result

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
train = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a network. This needs TensorFlow.")
app.add_typer(train, name="train")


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


@app.command()
def example(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another field.")] = 0,
) -> None:
    """Write a synthetic block: drilled wells C1 to C12 and the planned well P1."""
    mww_plugin.make_example(folder, seed=seed)
    typer.echo(f"Wrote a synthetic block to {folder}. Its planned well is P1.")


@app.command()
def check(block: BlockFolder) -> None:
    """Report each well's coverage, and everything suspect or dropped. Exits with 1 if a well is unusable."""
    with _progress() as progress:
        report = mww_plugin.check(mww_plugin.open_block(block), progress=progress)
    typer.echo(report.summary())
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def predict(
    block: BlockFolder,
    target: Annotated[
        str, typer.Option(metavar="NAME", help="The well to predict. Its own logs and records are never read.")
    ],
    out: Out,
    offsets: Annotated[
        str | None, typer.Option(metavar="A,B", help="The offsets. By default every well is ranked.")
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="gsm, lstm, or a baseline from the nearest offset: depth, gsm_paper or lstm_paper."
        ),
    ] = "gsm",
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For lstm: a saved model. By default one is trained and cached.")
    ] = None,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
    mud: MudOption = None,
    cnn: CnnFolder = None,
    cnn_at: CnnDepth = None,
) -> None:
    """Predict a well's window from its offsets."""
    with _progress() as progress:
        result = mww_plugin.predict(
            mww_plugin.open_block(block),
            target,
            offsets=_names(offsets),
            method=method.lower(),
            model=model,
            settings=settings,
            mud=_mud(mud, unit_system(units)),
            cnn=cnn,
            progress=part_of(progress, 0, 0.6),
        )
        result.save(out, units=units, cnn_at=_depth(cnn_at, units), progress=part_of(progress, 0.6, 1))
    _report(result, out, units)


@app.command()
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
    with _progress() as progress:
        given = _mud(mud, unit_system(units))
        result = mww_plugin.analyse(
            mww_plugin.open_block(block),
            well,
            settings=settings,
            mud=given,
            cnn=cnn,
            progress=part_of(progress, 0, 0.6),
        )
        result.save(out, units=units, cnn_at=_depth(cnn_at, units), progress=part_of(progress, 0.6, 1))
    _report(result, out, units)


@app.command()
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


@app.command()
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
    with _progress() as progress:
        result = mww_plugin.validate(
            mww_plugin.open_block(block), methods=_names(methods), settings=settings, progress=part_of(progress, 0, 0.8)
        )
        result.save(out, units=units, progress=part_of(progress, 0.8, 1))
    typer.echo(f"{result.summary(units)}\nScores and pictures are in {out}")


@train.command()
def lstm(
    block: BlockFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model's folder. Only an earlier run is replaced.")],
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="default corrects the physics; paper is the network as published.")
    ] = "default",
    search: Annotated[
        int, typer.Option(min=0, metavar="N", help="Try N random settings for each pressure, and keep the best.")
    ] = 0,
    without: Annotated[
        str | None, typer.Option(metavar="A,B", help="Drilled wells to leave out, so that the model may predict them.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
) -> None:
    """Train the physics-driven LSTM on the drilled wells. Ctrl-C cancels, and leaves an earlier model whole."""
    with _progress() as progress:
        trained = mww_plugin.train_lstm(
            mww_plugin.open_block(block),
            preset=preset.lower(),
            search=search,
            without=_names(without),
            seed=seed,
            settings=settings,
            progress=part_of(progress, 0, 0.9),
        )
        trained.save(out, units=units, progress=part_of(progress, 0.9, 1))
    typer.echo("\n".join([trained.summary(units), *trained.warnings, f"The model and its pictures are in {out}"]))


@train.command()
def cnn(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A block's folder, or a table with a column stability.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model's folder. Only an earlier run is replaced.")],
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="default fine-tunes the shipped model; paper trains as published.")
    ] = "default",
    without: Annotated[
        str | None, typer.Option(metavar="A,B", help="Wells to leave out, so that the model may predict them.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    settings: SettingsFile = None,
    units: UnitsOption = Units.metric,
) -> None:
    """Train the stability CNN on what your wells met, and score it on held-out wells beside the physics."""
    with _progress() as progress:
        trained = mww_plugin.train_cnn(
            source,
            preset=preset.lower(),
            without=_names(without),
            seed=seed,
            settings=settings,
            progress=part_of(progress, 0, 0.9),
        )
        trained.save(out, units=units, progress=part_of(progress, 0.9, 1))
    typer.echo("\n".join([trained.summary(), *trained.warnings, f"The model and its pictures are in {out}"]))


@app.command()
def stability(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV file of tvd_m and the twelve parameters.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The scored rows. Only an earlier such file is replaced.")],
    model: CnnFolder = None,
    attention: Annotated[bool, typer.Option("--attention", help="Add the attention on each parameter.")] = False,
) -> None:
    """Score a table with the stability CNN: a class and its probabilities, a safety factor and a collapse gradient."""
    with _progress() as progress:
        scored = mww_plugin.stability(table, model=model, attention=attention, progress=progress)
        scored.save(out)
    typer.echo("\n".join([scored.summary(), *scored.warnings, f"The rows are in {out}"]))


def _depth(text: str | None, units: str) -> float | None:
    from mww_plugin.workflows.cnn_profile import parse_depth

    return parse_depth(text, unit_system(units))


def _names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _mud(text: str | None, units: UnitSystem) -> float | Path | None:
    from mww_plugin.workflows.predict import parse_mud

    return None if text is None else parse_mud(text, units)


def _report(result: "Result", out: Path, units: str) -> None:
    manifest = result.manifest(units)
    lines = list(manifest["summary"])
    lines += [f"  {each['weight']:4.0%}  {each['well']}: {each['reason']}" for each in manifest["offsets"][:3]]
    lines += [warning for warning in manifest["warnings"] if warning.startswith("Left out")]
    lines.append(
        f"Results are in {out}. Start with window.png;"
        f" run.json has {len(manifest['warnings'])} warnings and assumptions."
    )
    typer.echo("\n".join(lines))


@contextmanager
def _progress() -> Iterator[Progress]:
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


def main() -> None:
    # The matrices here are small, and BLAS threads only slow them, badly so when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing the libraries makes many objects and no garbage, so frequent collection only wastes time.
    gc.set_threshold(100_000)
    try:
        app(prog_name="mww")
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
