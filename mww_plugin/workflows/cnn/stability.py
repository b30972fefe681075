"""The CNN on any table of its twelve parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.calibration.fitted import counted
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.formats.job_files.case_table import CaseTable, read_cases, write_scored
from mww_plugin.learning.cnn.inputs import CLASSES, COLUMNS, PARAMETERS, lacking
from mww_plugin.learning.cnn.judging import judge
from mww_plugin.learning.cnn.model import CnnCard
from mww_plugin.learning.cnn.sources import best_sources
from mww_plugin.physics.arrays import Array
from mww_plugin.workflows.cnn.notes import origin_text, seen_wells, skill_line
from mww_plugin.workflows.cnn.profile import CnnSource, cnn_model
from mww_plugin.workflows.cnn.trained import TrainedCnn


@dataclass(frozen=True, eq=False, repr=False)
class ScoredTable:
    """What `stability` returns. `added` holds the columns that the CNN gave."""

    source: CaseTable
    card: CnnCard
    added: dict[str, Array]
    warnings: Sequence[str]

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows as they were given, with the CNN's columns."""
        content = BytesIO(self.source.with_columns(self.added, escaped=False))
        table = pd.read_csv(content, sep=self.source.delimiter, decimal=self.source.decimal, low_memory=False)
        return table.assign(**self.added)

    def summary(self) -> str:
        """The number of rows in each class, and what the CNN learned from."""
        counts = pd.Series(self.added["cnn_stability"]).value_counts()
        classes = ", ".join(f"{counts[name]:,} {name}" for name in (*CLASSES, "unknown") if name in counts)
        return f"{counted(len(self.source.rows), 'row')}: {classes}. The CNN {origin_text(self.card)}."

    def save(self, path: str | Path) -> Path:
        """Only an earlier scored table is replaced, and never the one that was read."""
        write_scored(self.source.with_columns(self.added), Path(path), self.source.path)
        return Path(path)


def stability(
    table: str | Path | pd.DataFrame, *, model: CnnSource = None, attention: bool = False, progress: Progress = quiet
) -> ScoredTable:
    """Give each row a class with its probabilities, a safety factor and a collapse gradient.

    `model` is a folder, or what `train_cnn` returned. The shipped one learned from physics and not from wells.
    `attention` adds a column for each of the twelve cells.
    """
    chosen = cnn_model(model)
    progress(0.0, "Reading the table")
    source = read_cases(table if isinstance(table, pd.DataFrame) else Path(table))
    cases, warnings = best_sources(source.values, len(source.rows))
    progress(0.3, "Running the CNN")
    verdicts = judge(chosen.network, cases)
    answers, known = verdicts.answers, verdicts.known
    added = verdicts.columns | {
        f"cnn_p_{name}": each for name, each in zip(CLASSES, verdicts.probabilities.T, strict=True)
    }
    added["cnn_note"] = verdicts.notes
    if attention:
        added |= {f"cnn_attention_{name}": each for name, each in zip(PARAMETERS, answers.attention.T, strict=True)}

    if chosen.card.origin != "generated":
        warnings.append(skill_line(chosen.card))
    if seen := seen_wells(chosen.card, set(source.texts.get("well", ())) - {""}):
        warnings.append(f"This CNN learned from well {seen[0]}, so its answers there are no test of it.")
    if absent := lacking(cases):
        warnings.append(f"{source.name} has no values of {', '.join(absent)}.")
    if ignored := [name for name in chosen.card.encoding.unused if name not in absent]:
        warnings.append(f"This CNN takes no account of {', '.join(ignored)}.")
    remarks = {
        "Unknown": ~known,
        "A value is filled in": known & verdicts.missing[:, ~np.isin(COLUMNS, absent)].any(axis=1),
        "Outside the training range": verdicts.outside.any(axis=1),
    }
    for remark, rows in remarks.items():
        if rows.any():
            first = f"row {source.rows[rows.argmax()]} ({added['cnn_note'][rows.argmax()]})"
            warnings.append(f"{remark}: {counted(int(rows.sum()), 'row')}, first {first}.")
    return ScoredTable(source, chosen.card, added, warnings)


def open_cnn(folder: str | Path | None = None) -> TrainedCnn:
    """A saved CNN with its scores and pictures; by default the shipped one, which learned from physics."""
    return TrainedCnn(cnn_model(folder))
