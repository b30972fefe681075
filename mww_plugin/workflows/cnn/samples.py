"""Labelled rows for the CNN, from a table or from what a block's wells met."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.names import well_key
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import Evidence, gather_evidence
from mww_plugin.calibration.strength.holes import drilled_hole
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.formats.job_files.case_table import read_cases
from mww_plugin.formats.tables.table import is_used
from mww_plugin.learning.cnn.inputs import CLASSES, subset
from mww_plugin.learning.cnn.sources import best_sources
from mww_plugin.prediction.earth_model import MudProgramme
from mww_plugin.prediction.profile import build_profile, geomodel_of
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.cnn.question import well_cases
from mww_plugin.workflows.window.predict import predict_before_drilling
from mww_plugin.workflows.window.window import Window

_FAILURES = ("kick", "loss")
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


def blind_wells(
    study: Study, without: Collection[Well] = (), progress: Progress = quiet
) -> Iterator[tuple[Evidence, Window]]:
    """Each drilled well that has a caliper or met trouble, and its prediction on the mud and bits that it really had.

    The prediction never sees the well or its sidetracks. The well's own analysis would not do: its strength is fitted
    to the caliper that is to be told, and a planned well has no such inputs.
    """
    drilled = [well for well in study.block.wells if well.drilled and well not in without and not well.doubts]
    wells = [well for well in drilled if well.log_sources or len(well.events) or well.tests.kind.isin(_FAILURES).any()]
    for number, well in enumerate(wells):
        progress(number / len(wells), f"Predicting {well.name}")
        own = study.evidence(well) if well.log_sources else gather_evidence(study.rows(well))
        if not (np.isfinite(own.rock.enlarged + own.mud).any() or len(own.events) or own.tests_of(*_FAILURES)):
            continue
        hidden = [*without, *(each for each in study.block.wells if each.parent_key == well.parent_key)]
        method = "gsm" if well.column.units else "depth"
        blind = predict_before_drilling(study, well, method=method, seismic=False, hidden=hidden, progress=quiet)
        earth = blind.earth.drilled_with(MudProgramme(own.mud, own.oil_based, own.rock["bit"]))
        yield own, replace(blind, earth=earth, profile=build_profile(earth, blind.fitted, own.mud))


def hole_rows(own: Evidence, blind: Window) -> pd.DataFrame:
    """The samples by which the calibration judges this hole, under the number of their rows, with its kicks and losses.

    Hole in gauge is stable. Enlarged hole is critical, and so is trouble with no caliper. Cavings, a breakout, a kick
    or a loss is unstable.
    """
    rows, cases = own.rows, well_cases(blind)
    hole = drilled_hole(own, geomodel_of(blind.earth, blind.fitted, unknown_azimuth=45.0)[0])
    label = np.full(len(rows), "", object)
    met = [hole.caved, hole.enlarged == 1, hole.enlarged == 0, hole.troubled]
    label[hole.index] = np.select(met, ["unstable", "critical", "stable", "critical"], "")
    label[rows.md < rows.top_hole_md] = ""  # it is washed away, whatever the stresses
    table = pd.DataFrame(
        {"well": own.name, "parent_key": rows.well.parent_key, "md_m": rows.md, "stability": label, **cases}
    )
    for test in (each for each in own.tests_of(*_FAILURES) if each.placed):
        # The mud on record is often the one that cured the trouble.
        mud = np.fmin(own.mud[test.index], test.sg - _UNDERBALANCE) if test.kind == "kick" else test.sg
        table.loc[test.index, ["stability", "mud_weight_sg"]] = "unstable", mud
    table = table.assign(safety_factor=np.nan, collapse_sg=np.nan, enlargement_chance=blind.profile.enlargement_chance)
    return table[table.stability != ""]
