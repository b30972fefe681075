"""An earth model updated with the hole so far: its own analysis above the bit, and a corrected prediction ahead."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED, Evidence, gather_evidence
from mww_plugin.calibration.pore.post_drill import (
    HIGHEST_RATIO,
    Basis,
    PostDrill,
    find_depleted,
    fit_overbalance,
    log_ratio,
    post_drill,
)
from mww_plugin.calibration.pore.transfer import up_through_seals
from mww_plugin.calibration.ranges import Range, Uncertainty
from mww_plugin.calibration.stress.fit import fit_stress
from mww_plugin.physics.arrays import Array, distance_to, first_known, hold_ends, ramp, running_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio
from mww_plugin.prediction.drilling.hole_misfit import corrected_logs, pressure_ahead
from mww_plugin.prediction.earth_model import EarthModel, post_drill_model, stressing_pressure

# A shoe is tested in the first metres of new hole, which may start some way below it.
_ABOVE_SHOE, _BELOW_SHOE = 15.0, 100.0
_TEST_REACH = 50.0
_NOTICEABLE = 0.02  # sg
_SURPRISE = 0.1  # the misfit, as an overpressure ratio, from which the whole range stands on top of its lasting


@dataclass(frozen=True, eq=False)
class Drilling:
    """`shoes` has md_m, hole_in, and in sg the `leak_off_sg` and the FIT `held_sg` at each, NaN if not tested.

    `held_mud_sg` is the mud in the hole, pills aside, or None if none is on record.
    """

    bit_md: float
    own: PostDrill
    shoes: pd.DataFrame
    held_mud_sg: float | None
    notes: tuple[str, ...]


def with_hole(
    earth: EarthModel, fitted: Calibration, hole: DepthGrid, bit: float, notes: tuple[str, ...]
) -> tuple[EarthModel, Calibration, Drilling]:
    """`hole` has only what was measured above the bit. The calibration gains its shoe tests."""
    own = _analysed(gather_evidence(hole), fitted, bit)
    refitted = fitted
    if own.evidence.tests_of("LOT", "XLOT"):
        refitted = replace(fitted, stress=fit_stress([*fitted.wells, own]))
    drilled = hole.md <= bit
    rock, sonic_left = corrected_logs(earth.rock, own.rock, drilled, fitted.errors.lasting_share)
    before = earth.on_rock(rock)
    after = post_drill_model(own, refitted).on_rock(rock)
    known = _known_rows(own, before, after, drilled)
    ahead = _corrected(before, after, own, known, _unproven(own, earth, fitted, drilled))
    gains: dict[str, Any] = {
        name: getattr(ahead, name)
        + getattr(refitted.stress, name)(rock, ahead.pore)
        - getattr(fitted.stress, name)(rock, ahead.pore)
        for name in ("leak_off_ratio", "shmin_ratio")
    }
    ahead = replace(ahead, **gains, uncertainty=replace(ahead.uncertainty, sonic=ahead.uncertainty.sonic * sonic_left))
    shoes, held = _shoes(own.evidence), _held_mud(own.evidence)
    cap = first_known(shoes.leak_off_sg.to_numpy()[-1:], np.inf)[0] if len(shoes) else np.inf
    tested = drilled & np.isfinite(after.pore) & _near(own, "LOT", "XLOT", "FIT")
    merged = replace(
        _spliced(known, after, ahead),
        **{name: np.where(known | tested, getattr(after, name), value) for name, value in gains.items()},
        loss_ratio=np.minimum(after.loss_ratio, np.where(known, np.inf, ahead.loss_ratio)),
        shoe_cap=np.where(drilled, np.inf, cap),
        held_mud=np.where(drilled, 0.0, held or 0.0),
    )
    return merged, refitted, Drilling(bit, own, shoes, held, notes)


def _held_mud(own: Evidence) -> float | None:
    """The deepest weight that was held. A rise at that very depth counts, since it may have just killed a flow."""
    if not len(own.mud_records):
        return None
    last, records = own.mud_records.iloc[-1], own.rows.well.mud
    possible = own.rows.sg(own.rock.overburden)[own.rows.index(last.md_m)]
    latest = records.mud_weight_sg[records.use & ((records.md_m - last.md_m).abs() <= 0.5)].to_numpy()[-1:]
    return float(max([last.mud_weight_sg, *latest[latest <= possible]]))


def _analysed(own: Evidence, fitted: Calibration, bit: float) -> PostDrill:
    """With the offsets' calibration of the logs, so that the curve does not shift with each new row."""
    wells = [*(well.evidence for well in fitted.wells), own]
    depleted = find_depleted(wells, fitted.logs) if own.tests_of(*MEASURED) else fitted.depleted
    # The last mud on record is the present one. Logs that tests have checked outrank it where it proves nothing.
    limit = first_known(own.mud_limit, own.mud)
    untried = _untried(own, own.rows.md <= bit) & bool(fitted.logs.checked_up_to)
    own = replace(own, mud_limit=np.where(untried, np.nan, limit))
    return post_drill(own, fitted.logs, fit_overbalance(wells, depleted), depleted)


def _untried(own: Evidence, drilled: Array) -> Array:
    """Shale can be drilled underbalanced with no kick, so the mud proves nothing below the last sand."""
    sand = np.flatnonzero(drilled & (running_mean(own.rock.is_any(Lithology.SAND).astype(float), 5) > 0.9))
    shoes = own.rows.well.casing.md_m[own.rows.well.casing.use]
    return np.asarray(own.rows.md > max([*own.rows.md[sand[-1:]], *shoes], default=0.0))


def _unproven(own: PostDrill, predicted: EarthModel, fitted: Calibration, drilled: Array) -> Array:
    """The ratio by which the newest logs read above both the pressure shown and what they were expected to read."""
    seen, basis = log_ratio(own.rock, own.from_logs)
    expected = np.maximum(log_ratio(predicted.rock, predicted.from_logs)[0], own.ratio)
    recent = drilled & _untried(own.evidence, drilled) & (basis == Basis.LOGS)
    return np.where(recent & (own.rows.md > own.rows.top_hole_md), np.maximum(seen - np.maximum(expected, 0), 0), 0.0)


def _near(own: PostDrill, *kinds: str) -> Array:
    marked = np.isin(np.arange(len(own.rows)), [test.index for test in own.evidence.tests_of(*kinds)])
    return distance_to(own.rows.md, marked) <= _TEST_REACH


def _known_rows(own: PostDrill, before: EarthModel, after: EarthModel, drilled: Array) -> Array:
    """Down to the last log that shows compaction. Below it a kick or heavy mud can only raise the prediction."""
    rock = own.rock
    logged = drilled & (np.isfinite(rock["sonic"]) | np.isfinite(rock["resistivity"]))
    logged &= (drilled & np.isfinite(own.from_logs)).any()
    higher = np.isin(after.basis, (Basis.MEASURED, Basis.MUD)) & ~(after.pore <= before.pore)
    covered = np.flip(np.flip(logged).cumsum() > 0)
    return drilled & np.isfinite(after.pore) & (covered | higher | _near(own, *MEASURED))


def _corrected(before: EarthModel, after: EarthModel, own: PostDrill, known: Array, unproven: Array) -> EarthModel:
    rock, rows = before.rock, before.rock.rows
    normal_effective = rock.overburden - rows.hydrostatic

    def ratio(pressure: Array) -> Array:
        return overpressure_ratio(pressure, rock.overburden, rows.hydrostatic)

    def pressure(share: Array) -> Array:
        return pressure_from_ratio(np.clip(share, 0.0, HIGHEST_RATIO), rock.overburden, rows.hydrostatic)

    informed = known & (own.basis >= Basis.MUD)
    misfit = np.where(informed, ratio(after.original_pore) - ratio(before.pore), np.nan)
    # A misfit within the analysis' own error is mostly that error.
    misfit *= 1 - np.exp(-((misfit * rows.sg(normal_effective) / np.maximum(after.uncertainty.pore, 1e-3)) ** 2))
    update = pressure_ahead(rows, misfit, noise=own.noise, unproven=unproven)
    stressing = pressure(ratio(before.original_pore) + update.shift)
    # An overpressure that the hole has shown does not end at the bit, whatever the offsets say.
    pore = np.fmax(pressure(ratio(before.pore) + update.shift), _held_overpressure(after, known))
    stressing = stressing_pressure(rows, pore, stressing, known)

    def narrowed(predicted: Array, analysed: Array) -> Array:
        held = (
            hold_ends(rows.md, np.where(informed, analysed / np.maximum(normal_effective, 1e-6), np.nan))
            * normal_effective
        )
        # At the bit the offsets and the hole are two witnesses, and know more together than either.
        at_bit = first_known(held * predicted / np.maximum(np.hypot(held, predicted), 1e-9), predicted)
        return np.asarray(np.sqrt(update.left**2 * predicted**2 + (1 - update.left**2) * at_bit**2))

    down = narrowed(before.pore - before.pore_range.low, np.maximum(after.original_pore - after.pore_range.low, 0.0))
    up = narrowed(before.pore_range.high - before.pore, after.pore_range.high - after.original_pore)
    lasting = pressure(ratio(before.pore) + update.high_shift) + up * np.clip(update.high_shift / _SURPRISE, 0, 1)
    high = np.fmax(np.maximum(pore + up, lasting), up_through_seals(rock, pore))
    depleted = np.fmin(before.depleted, np.where(rock.is_any(Lithology.SHALE, Lithology.SALT), np.nan, after.depleted))
    low = np.fmin(np.maximum(pore - down, np.minimum(before.pore_range.low, rows.hydrostatic)), depleted)
    widening = 1 + (before.uncertainty.widening - 1) * np.where(before.uncertainty.widening > 1, update.left, 1.0)
    nearest = own.basis[np.maximum.accumulate(np.where(informed, np.arange(len(rows)), 0))]
    moved = np.abs(rows.sg(pore - before.pore)) > _NOTICEABLE
    return replace(
        before,
        pore=pore,
        original_pore=stressing,
        pore_range=Range(np.minimum(low, pore), np.maximum(np.minimum(high, rock.overburden), pore)),
        depleted=depleted,
        basis=np.where(
            moved & (before.basis != Basis.SEISMIC),
            np.where(nearest == Basis.MUD, Basis.MUD, Basis.INTERPOLATED),
            before.basis,
        ),
        uncertainty=replace(before.uncertainty, widening=widening),
    )


def _held_overpressure(after: EarthModel, known: Array) -> Array:
    """Ahead of the last known row, its overpressure in MPa, as far as it has been rising on the way there."""
    rows = after.rock.rows
    if not known.any():
        return np.full(len(rows), np.nan)
    last, excess = np.flatnonzero(known)[-1], after.original_pore - rows.hydrostatic
    behind = rows.sg(excess)[known & (rows.md > rows.md[last] - constants.RAMP_LENGTH)]
    rising = ramp(behind[-1] - behind.min(), _NOTICEABLE, constants.RAMP_RISE)
    return np.asarray(rows.hydrostatic + np.where(rows.md > rows.md[last], rising * excess[last], np.nan))


def _spliced(where: Array, these: Any, others: Any) -> Any:
    """Row by row, for outlooks on one rock and for their parts."""
    if isinstance(these, Rock):
        return these
    if isinstance(these, Range):
        return Range(*(np.where(where, *pair) for pair in zip(these, others, strict=True)))
    if isinstance(these, EarthModel | Uncertainty):
        names = [field.name for field in fields(these)]
        return type(these)(**{name: _spliced(where, getattr(these, name), getattr(others, name)) for name in names})
    return np.where(where, these, others)


def _shoes(own: Evidence) -> pd.DataFrame:
    """A shoe test with no casing on record marks a shoe too."""
    casing = own.rows.well.casing
    shoes = dict(zip(casing.md_m[casing.use], casing.hole_in[casing.use], strict=True))
    results: dict[tuple[float, bool], list[float]] = {}
    for test in own.tests_of("LOT", "XLOT", "FIT"):
        above = [shoe for shoe in shoes if -_ABOVE_SHOE <= test.md - shoe <= _BELOW_SHOE]
        shoe = min(above, key=lambda shoe: abs(test.md - shoe), default=test.md)
        shoes.setdefault(shoe, np.nan)
        results.setdefault((shoe, test.kind == "FIT"), []).append(test.sg)
    return pd.DataFrame(
        [
            (md, hole, min(results.get((md, False), [np.nan])), max(results.get((md, True), [np.nan])))
            for md, hole in sorted(shoes.items())
        ],
        columns=["md_m", "hole_in", "leak_off_sg", "held_sg"],
        dtype=float,
    )
