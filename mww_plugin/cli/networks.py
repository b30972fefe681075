"""The commands that train and run the two networks."""

from pathlib import Path
from typing import Annotated

import typer

import mww_plugin
from mww_plugin.cli.options import (
    BlockFolder,
    CnnFolder,
    SettingsFile,
    Units,
    UnitsOption,
    names_in,
    progress_bar,
)
from mww_plugin.common.progress import part_of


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
    with progress_bar() as progress:
        trained = mww_plugin.train_lstm(
            mww_plugin.open_block(block),
            preset=preset.lower(),
            search=search,
            without=names_in(without),
            seed=seed,
            settings=settings,
            progress=part_of(progress, 0, 0.9),
        )
        trained.save(out, units=units, progress=part_of(progress, 0.9, 1))
    typer.echo("\n".join([trained.summary(units), *trained.warnings, f"The model and its pictures are in {out}"]))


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
    with progress_bar() as progress:
        trained = mww_plugin.train_cnn(
            source,
            preset=preset.lower(),
            without=names_in(without),
            seed=seed,
            settings=settings,
            progress=part_of(progress, 0, 0.9),
        )
        trained.save(out, units=units, progress=part_of(progress, 0.9, 1))
    typer.echo("\n".join([trained.summary(), *trained.warnings, f"The model and its pictures are in {out}"]))


def stability(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A CSV file of tvd_m and the twelve parameters.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The scored rows. Only an earlier such file is replaced.")],
    model: CnnFolder = None,
    attention: Annotated[bool, typer.Option("--attention", help="Add the attention on each parameter.")] = False,
) -> None:
    """Score a table with the stability CNN: a class and its probabilities, a safety factor and a collapse gradient."""
    with progress_bar() as progress:
        scored = mww_plugin.stability(table, model=model, attention=attention, progress=progress)
        scored.save(out)
    typer.echo("\n".join([scored.summary(), *scored.warnings, f"The rows are in {out}"]))


COMMANDS = (stability,)
TRAINING = (lstm, cnn)
