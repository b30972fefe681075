"""An earth model updated with the hole so far: its own analysis above the bit, and a corrected prediction ahead."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED, Evidence, gather_evidence
from mww_plugin.calibration.pore.post_drill import (
    Basis,
    PostDrill,
    find_depleted,
    fit_overbalance,
    log_ratio,
    post_drill,
)
from mww_plugin.calibration.ranges import Range, Uncertainty
from mww_plugin.calibration.stress.fit import StressFit, fit_stress
from mww_plugin.physics.arrays import Array, distance_to, first_known, running_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.prediction.drilling.logs_ahead import corrected_logs, down_to_last
from mww_plugin.prediction.drilling.open_hole import Drilling
from mww_plugin.prediction.drilling.pressure_ahead import pressure_ahead
from mww_plugin.prediction.earth_model import EarthModel, post_drill_model


def with_hole(
    earth: EarthModel, fitted: Calibration, hole: DepthGrid, bit: float, notes: tuple[str, ...]
) -> tuple[EarthModel, Calibration, Drilling]:
    """`hole` has only what was measured above the bit. The calibration gains its shoe tests."""
    drilled = hole.md <= bit
    own = _analysed(gather_evidence(hole), fitted, drilled)
    tested = own.evidence.tests_of("LOT", "XLOT")
    refitted = replace(fitted, stress=fit_stress([*fitted.wells, own])) if tested else fitted
    rock, sonic_left = corrected_logs(earth.rock, own.rock, drilled, fitted.errors.lasting_share)
    predicted, analysed = earth.on_rock(rock), post_drill_model(own, refitted).on_rock(rock)

    known = _known_rows(own, predicted, analysed, drilled)
    unproven = _unproven(own, earth, drilled)
    ahead = pressure_ahead(predicted, analysed, drilled=drilled, known=known, unproven=unproven)
    ahead = _with_new_tests(ahead, fitted.stress, refitted.stress)
    ahead = replace(ahead, uncertainty=replace(ahead.uncertainty, sonic=ahead.uncertainty.sonic * sonic_left))

    drilling = Drilling(bit, own, notes)
    at_tests = drilled & np.isfinite(analysed.pore) & _near(own, "LOT", "XLOT", "FIT")
    return _with_open_hole(_joined(analysed, ahead, known, at_tests), drilling), refitted, drilling


def _analysed(own: Evidence, fitted: Calibration, drilled: Array) -> PostDrill:
    """With the offsets' calibration of the logs, so that the curve does not shift with each new row."""
    wells = [*(well.evidence for well in fitted.wells), own]
    depleted = find_depleted(wells, fitted.logs) if own.tests_of(*MEASURED) else fitted.depleted
    # The last mud on record is the present one. Logs that tests have checked outrank it where it proves nothing.
    limit = first_known(own.mud_limit, own.mud)
    untried = _untried(own, drilled) & bool(fitted.logs.checked_up_to)
    own = replace(own, mud_limit=np.where(untried, np.nan, limit))
    return post_drill(own, fitted.logs, fit_overbalance(wells, depleted), depleted)


def _untried(own: Evidence, drilled: Array) -> Array:
    """Shale can be drilled underbalanced with no kick, so the mud proves nothing below the last sand."""
    sand = np.flatnonzero(drilled & (running_mean(own.rock.is_any(Lithology.SAND).astype(float), 5) == 1))
    shoes = own.rows.well.casing.md_m[own.rows.well.casing.use]
    return np.asarray(own.rows.md > max([*own.rows.md[sand[-1:]], *shoes], default=0.0))


def _unproven(own: PostDrill, predicted: EarthModel, drilled: Array) -> Array:
    """The ratio by which the newest logs read above both the pressure shown and what they were expected to read."""
    seen, basis = log_ratio(own.rock, own.from_logs)
    expected = np.maximum(log_ratio(predicted.rock, predicted.from_logs)[0], own.ratio)
    recent = drilled & _untried(own.evidence, drilled) & (basis == Basis.LOGS)
    return np.where(recent & (own.rows.md > own.rows.top_hole_md), np.maximum(seen - np.maximum(expected, 0), 0), 0.0)


def _near(own: PostDrill, *kinds: str) -> Array:
    marked = np.isin(np.arange(len(own.rows)), [test.index for test in own.evidence.tests_of(*kinds)])
    return distance_to(own.rows.md, marked) <= constants.OWN_TEST_REACH


def _known_rows(own: PostDrill, predicted: EarthModel, analysed: EarthModel, drilled: Array) -> Array:
    """Down to the last log that shows compaction. Below it a kick or heavy mud can only raise the prediction.

    So can the mud below its last record, since it may have been weighted up there.
    """
    logged = drilled & (np.isfinite(own.rock["sonic"]) | np.isfinite(own.rock["resistivity"]))
    logged &= (drilled & np.isfinite(own.from_logs)).any()
    higher = np.isin(analysed.basis, (Basis.MEASURED, Basis.MUD)) & ~(analysed.pore <= predicted.pore)
    stale = (analysed.basis == Basis.MUD) & (own.rows.md > own.evidence.mud_records.md_m.max())
    return drilled & np.isfinite(analysed.pore) & (down_to_last(logged) & ~stale | higher | _near(own, *MEASURED))


def _with_new_tests(earth: EarthModel, old: StressFit, new: StressFit) -> EarthModel:
    """The stress ratios move by as much as the well's own shoe tests moved the block's trend."""
    state = earth.rock, earth.original_pore
    return replace(
        earth,
        leak_off_ratio=earth.leak_off_ratio + new.leak_off_ratio(*state) - old.leak_off_ratio(*state),
        shmin_ratio=earth.shmin_ratio + new.shmin_ratio(*state) - old.shmin_ratio(*state),
    )


def _joined(analysed: EarthModel, ahead: EarthModel, known: Array, at_tests: Array) -> EarthModel:
    """The analysis in the known rows. Its shoe tests and losses also stand where its pore pressure does not."""
    return replace(
        _spliced(known, analysed, ahead),
        leak_off_ratio=np.where(known | at_tests, analysed.leak_off_ratio, ahead.leak_off_ratio),
        shmin_ratio=np.where(known | at_tests, analysed.shmin_ratio, ahead.shmin_ratio),
        loss_ratio=np.minimum(analysed.loss_ratio, np.where(known, np.inf, ahead.loss_ratio)),
    )


def _spliced(where: Array, these: Any, others: Any) -> Any:
    """Row by row, for earth models on one rock and for their parts."""
    if these is None or isinstance(these, Rock):
        return these
    if isinstance(these, Range):
        return Range(*(np.where(where, *pair) for pair in zip(these, others, strict=True)))
    if isinstance(these, tuple):  # the reservoirs, which are found again afterwards
        return others
    if isinstance(these, EarthModel | Uncertainty):
        names = [field.name for field in fields(these)]
        return type(these)(**{name: _spliced(where, getattr(these, name), getattr(others, name)) for name in names})
    return np.where(where, these, others)


def _with_open_hole(earth: EarthModel, drilling: Drilling) -> EarthModel:
    """Its caps and its mud apply to the rows ahead. The mud of the top hole says nothing of the hole below it."""
    rows = earth.rock.rows
    ahead = rows.md > drilling.bit_md
    holding = ahead & ((rows.md <= rows.top_hole_md) | (drilling.bit_md > rows.top_hole_md))
    return replace(
        earth,
        open_hole_caps={name: np.where(ahead, weight, np.inf) for name, weight in drilling.caps.items()},
        held_mud=np.where(holding, drilling.held_mud_sg or 0.0, 0.0),
    )
