"""Labelled rows for the CNN, from a table or from what a block's wells met."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.names import well_key
from mww_plugin.block.rock import WASHOUT
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.progress import Progress
from mww_plugin.formats.job_files.case_table import read_cases
from mww_plugin.formats.tables.table import is_used
from mww_plugin.learning.cnn.inputs import CLASSES, subset
from mww_plugin.learning.cnn.sources import best_sources
from mww_plugin.physics.arrays import smooth
from mww_plugin.physics.lithology import Lithology
from mww_plugin.prediction.earth_model import post_drill_model
from mww_plugin.prediction.profile import build_profile
from mww_plugin.workflows.cnn.profile import well_cases

_ENLARGED = 1.0  # inches over gauge
_STEP = 5  # metres over which the caliper is averaged, between rows, and to each side of a kick or a loss
_UNDERBALANCE = 0.02  # sg


def table_rows(source: Path | pd.DataFrame, without: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """The parameters, the labels, and `well` and `parent_key` where the table names wells."""
    table = read_cases(source, labelled=True)
    labels = {name: table.values.get(name, np.nan) for name in ("safety_factor", "collapse_sg")}
    rows = pd.DataFrame({"row": table.rows, **table.texts, **labels})
    rows["stability"] = rows.stability.str.lower()
    used = []
    for row, name, use in zip(rows.row, rows.stability, rows.get("use", [""] * len(rows)), strict=True):
        with errors_in(f"{table.name}, row {row}"):
            if name not in (*CLASSES, "unknown", ""):
                raise InputError(f"stability is {name[:20]!r}. Write stable, critical or unstable, or leave it empty.")
            used.append(is_used(use))
    kept = np.array(used)
    if "well" in rows:
        parents = rows.pop("parent_well") if "parent_well" in rows else rows.well
        rows["parent_key"] = _families(rows.well.map(well_key), parents.map(well_key))
    for name in without:
        if "well" not in rows or well_key(name) not in set(rows.well.map(well_key)):
            raise InputError(f"{table.name} has no well {name} to leave out. Check the name and the column well.")
    if without:
        named = rows.well.map(well_key).isin([well_key(name) for name in without])
        kept &= ~rows.parent_key.isin(rows.parent_key[named]).to_numpy()
    # Only now, or the measurements of rows that are left out would calibrate the others' logs.
    cases, warnings = best_sources(subset(table.values, kept), int(kept.sum()))
    rows = rows[kept].drop(columns="use", errors="ignore").assign(**cases)
    last = [name for name in (*labels, "parent_key") if name in rows]
    return rows[[*rows.columns.drop(last), *last]], warnings


def _families(wells: pd.Series, parents: pd.Series) -> pd.Series:
    """Each row's first ancestor. Only roots are joined, so parents that name each other cannot loop."""
    above: dict[str, str] = {}

    def root(name: str) -> str:
        while name in above:
            name = above[name]
        return name

    for well, parent in dict.fromkeys(zip(wells, parents, strict=True)):
        if well and parent and root(well) != root(parent):
            above[root(well)] = root(parent)
    return wells.where(wells != "", parents).map(root)


def block_rows(wells: Sequence[Evidence], fitted: Calibration, progress: Progress) -> pd.DataFrame:
    """In-gauge hole is stable, enlarged hole critical, and a washout, a kick or a loss unstable."""
    tables = []
    for number, well in enumerate(wells):
        progress(number / len(wells), f"Labelling {well.name}")
        if well.rock.shows_compaction:
            tables.append(_well_rows(well, fitted))
    if not sum(map(len, tables)):
        raise InputError(
            "No well has a sonic log, a mud weight, a caliper and a bit size over the same hole, nor a kick or a loss."
            " Add them to logs/, mud.csv and tests.csv, or train on a labelled table."
        )
    return pd.concat(tables, ignore_index=True).assign(safety_factor=np.nan, collapse_sg=np.nan)


def _well_rows(well: Evidence, fitted: Calibration) -> pd.DataFrame:
    rock, rows = well.rock, well.rows
    profile = build_profile(post_drill_model(fitted[well.name], fitted), fitted)
    enlargement, mud = smooth(rock["enlargement"], _STEP), well.mud.copy()
    label = np.digitize(np.nan_to_num(enlargement), (_ENLARGED, WASHOUT))
    # Salt dissolves and the top hole is washed away, whatever the stresses.
    chosen = np.isfinite(enlargement + rock["sonic"]) & (rows.md >= rows.top_hole_md) & ~rock.is_any(Lithology.SALT)
    chosen &= np.arange(len(rows)) % _STEP == 0
    for test in well.tests_of("kick", "loss"):
        near = np.abs(rows.md - test.md) <= _STEP
        # The mud on record is often the one that cured the trouble.
        mud[near] = np.fmin(mud[near], test.sg - _UNDERBALANCE) if test.kind == "kick" else test.sg
        label[near], chosen[near] = CLASSES.index("unstable"), True
    table = pd.DataFrame(
        {
            "well": well.name,
            "parent_key": rows.well.parent_key,
            "md_m": rows.md,
            "stability": np.array(CLASSES, object)[label],
            **well_cases(profile, mud),
        }
    )
    return table[chosen & np.isfinite(mud)]
