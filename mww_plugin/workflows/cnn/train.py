"""Teaching the CNN from the user's own wells, which is the only way that it can know more than the physics."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.opening import open_block
from mww_plugin.learning.cnn.design import FEWEST_WELLS, FINE_TUNING, HIGHEST_SAFETY_FACTOR, PAPER
from mww_plugin.learning.cnn.inputs import CLASSES, COLUMNS, MECHANICAL, lacking
from mww_plugin.learning.cnn.judging import refusals
from mww_plugin.learning.cnn.labels import Labels
from mww_plugin.learning.cnn.model import Origin
from mww_plugin.learning.cnn.model_files import shipped_model
from mww_plugin.learning.libraries import require_training
from mww_plugin.learning.saved import digest
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.cnn.samples import blind_wells, hole_rows, table_rows
from mww_plugin.workflows.cnn.trained import TrainedCnn

_RECIPES = {"default": FINE_TUNING, "paper": PAPER}
_FEWEST_ROWS, _FEW_TESTED = 50, 100
_SEEDS = 2**31


def train_cnn(
    source: Block | str | Path | pd.DataFrame,
    *,
    preset: str = "default",
    seed: int = 0,
    without: Sequence[str] | None = None,
    settings: SettingsSource = None,
    progress: Progress = quiet,
) -> TrainedCnn:
    """Train on a labelled table, or on a block's calipers and drilling events.

    The `default` preset fine-tunes the shipped model, and `paper` trains the published network from nothing. The wells
    named in `without` are left out, with every bore that shares their hole, so that the model may predict them.
    """
    if preset not in _RECIPES:
        raise InputError(f"There is no preset {preset!r}. Choose {' or '.join(_RECIPES)}.")
    if not 0 <= seed < _SEEDS:
        raise InputError(f"The seed must be from 0 to {_SEEDS - 1}.")
    require_training()
    hidden = [without] if isinstance(without, str) else list(without or ())
    source = Path(source) if isinstance(source, str) else source
    source = open_block(source) if isinstance(source, Path) and source.is_dir() else source
    origin: Origin = "block" if isinstance(source, Block) else "table"
    if isinstance(source, Block):
        rows, warnings, provenance, informed_by = _from_block(
            Study(source, settings), hidden, part_of(progress, 0, 0.2)
        )
    elif settings is not None:
        raise InputError("Settings apply to a block, not to a table. Leave them out.")
    else:
        rows, warnings = table_rows(source, hidden)
        named = zip(rows.well, rows.parent_key, strict=True) if "well" in rows else ()
        informed_by = {well: parent_key for well, parent_key in named if well}
        provenance = {"inputs": {source.name: digest(source.read_bytes())} if isinstance(source, Path) else {}}
    trained = train_on_rows(rows, origin, preset, seed, part_of(progress, 0.2, 1))
    model = replace(trained.model, card=trained.model.card.model_copy(update={"informed_by": informed_by}))
    return replace(trained, model=model, provenance=provenance, warnings=(*warnings, *trained.warnings))


def train_on_rows(rows: pd.DataFrame, origin: Origin, preset: str, seed: int, progress: Progress) -> TrainedCnn:
    """From the rows that `table_rows` or `hole_rows` give."""
    warnings: list[str] = []
    rows = _passing_quality(rows, warnings)
    by_well = _splits_by_well(rows, origin, warnings)

    progress(0.0, "Loading TensorFlow")
    from mww_plugin.learning.cnn.preparation import LabelledCases, outliers
    from mww_plugin.learning.cnn.training import train

    wells = rows.well.to_numpy() if "well" in rows else None
    families = rows.parent_key.to_numpy() if by_well else None
    chance = rows.enlargement_chance.to_numpy() if origin == "block" else None
    samples = LabelledCases(origin, _cases(rows), _labels(rows), wells, families, chance)
    start = shipped_model().network if preset == "default" else None
    model = train(samples, _RECIPES[preset], start=start, seed=seed, progress=progress)
    odd = rows[outliers(samples.cases, seed)].drop(columns="parent_key", errors="ignore").dropna(axis=1, how="all")
    if len(odd):
        warnings.append(f"outliers.csv lists {counted(len(odd), 'unusual row')} to review. None was removed.")
    if model.card.split[2] < _FEW_TESTED:
        warnings.append(f"Only {counted(model.card.split[2], 'row')} tested it, so its scores are rough.")
    return TrainedCnn(model, {}, tuple(warnings), odd)


def _from_block(
    study: Study, without: Sequence[str], progress: Progress
) -> tuple[pd.DataFrame, list[str], dict[str, Any], dict[str, str]]:
    families = {study.block[name].parent_key for name in without}
    hidden = [well for well in study.block.wells if well.parent_key in families]
    tables, problems, informed_by = [], set[str](), dict[str, str]()
    for own, blind in blind_wells(study, hidden, progress):
        tables.append(hole_rows(own, blind))
        problems.update(blind.problems)
        # A well with no labelled row still shapes the calibration, and so the other wells' inputs.
        informed_by |= {
            well.name: well.parent_key for well in (blind.well, *(each.rows.well for each in blind.fitted.wells))
        }
    if not sum(map(len, tables)):
        raise InputError(
            "No well has a mud weight and a caliper over the same hole, nor cavings, a kick or a loss."
            " Add them to logs/, mud.csv and events.csv, or train on a labelled table."
        )
    inputs = study.input_hashes([study.block[name] for name in informed_by])
    provenance = {"inputs": inputs, "settings": study.settings.as_set()}
    warnings = [f"Left out: {problem}" for problem in sorted(problems)]
    return pd.concat(tables, ignore_index=True), warnings, provenance, informed_by


def _passing_quality(rows: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    reasons = {"no label": ~rows.stability.isin(CLASSES).to_numpy(), **(refusals(_cases(rows)) if len(rows) else {})}
    kept, dropped = np.ones(len(rows), bool), []
    for reason, failing in reasons.items():
        if count := int((failing & kept).sum()):
            dropped.append(f"Left out: {counted(count, 'row')} ({reason}).")
        kept &= ~failing
    rows = rows[kept]
    if len(rows) < _FEWEST_ROWS:
        raise InputError(" ".join([f"Training needs {_FEWEST_ROWS} labelled rows, and has {len(rows)}.", *dropped]))
    if rows.stability.nunique() < 2:
        raise InputError(f"Every row is {rows.stability.iloc[0]}, so there is nothing to learn. Add other cases.")
    absent = lacking(_cases(rows))
    if needed := [name for name in absent if name in MECHANICAL]:
        raise InputError(f"No row has a value of {needed[0]}. Fill it in.")
    warnings += dropped
    if absent:
        warnings.append(f"No row has {', '.join(absent)}, so the model does without.")
    return rows


def _splits_by_well(rows: pd.DataFrame, origin: Origin, warnings: list[str]) -> bool:
    count = rows.parent_key.nunique() if "parent_key" in rows else 0
    if count < FEWEST_WELLS and origin == "block":
        raise InputError(
            f"Training needs labels in {FEWEST_WELLS} independent wells, and this block has them in {count}."
            " Add calipers, bit sizes and mud weights, or train on a labelled table."
        )
    if count < FEWEST_WELLS:
        warnings.append(
            f"The table names fewer than {FEWEST_WELLS} wells in a column well, so it is split by row."
            " If rows are neighbours in one hole, the scores are too good."
        )
    return bool(count >= FEWEST_WELLS)


def _cases(rows: pd.DataFrame) -> dict[str, Array]:
    return {name: rows[name].to_numpy(float) for name in COLUMNS}


def _labels(rows: pd.DataFrame) -> Labels:
    unknown = np.full(len(rows), np.nan)
    safety_factor = np.minimum(rows.safety_factor.to_numpy(float), HIGHEST_SAFETY_FACTOR)
    classes = rows.stability.map(CLASSES.index).to_numpy(int)
    return Labels(classes, safety_factor, rows.collapse_sg.to_numpy(float), unknown, unknown)
