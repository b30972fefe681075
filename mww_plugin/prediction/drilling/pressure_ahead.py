"""Pore pressure ahead of the bit, from the prediction and from how the hole so far has differed from it.

Everything here is an overpressure ratio, (P - hydrostatic) / (overburden - hydrostatic), unless it says otherwise.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO, Basis
from mww_plugin.calibration.pore.transfer import up_through_seals
from mww_plugin.calibration.ranges import Range
from mww_plugin.calibration.stress.fit import P90
from mww_plugin.physics.arrays import Array, hold_ends, ramp
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio
from mww_plugin.prediction.drilling.logs_ahead import down_to_last, knots_ending_with
from mww_plugin.prediction.earth_model import EarthModel, stressing_pressure
from mww_plugin.prediction.local_evidence import NOTICEABLE, condition


class Carried(NamedTuple):
    """At each row: the shift of the prediction, and its new standard deviation over the old."""

    shift: Array
    doubt: Array


class Held(NamedTuple):
    """At each row ahead: the ratio that is held, or NaN, and what the high case gains if its rise goes on."""

    ratio: Array
    further_rise: Array


def pressure_ahead(
    before: EarthModel, hole: EarthModel, *, drilled: Array, known: Array, unproven: Array
) -> EarthModel:
    """`before` corrected by the analysis of the `hole`, which stands in the `known` rows. Both lie on one rock.

    `unproven` is what the newest logs hint at beyond that analysis. It counts in the high case alone.
    """
    rock, rows = before.rock, before.rock.rows
    predicted = _ratio(rock, before.pore)
    shown = np.where(known, _ratio(rock, hole.original_pore), predicted)
    seen = drilled & (hole.basis >= Basis.MUD) & np.isfinite(shown)
    prior, noise = (rows.mpa(each.uncertainty.pore) / _normal_stress(rock) for each in (before, hole))
    prior = np.minimum(prior, (_ratio(rock, before.pore_range.high) - predicted) / P90)
    misfit = np.where(seen, shown - predicted, np.nan)
    carried = carry_misfit(rows, misfit, prior=prior, noise=noise)
    expected = _pressure(rock, predicted + carried.shift)
    held, rising = held_overpressure(rock, np.where(seen | known & (hole.basis != Basis.ASSUMED), shown, np.nan))
    floor = rows.hydrostatic + rock.levelled(hold_ends(rows.md, _pressure(rock, held) - rows.hydrostatic))
    pore = np.where(np.isfinite(held), np.maximum(expected, floor), expected)

    up, narrowing = before.pore_range.high - before.pore, np.minimum(carried.doubt, 1.0)
    further = np.hypot(rising, _fading_ahead(rows, np.where(seen, unproven, np.nan))) * _normal_stress(rock)
    high = np.maximum(expected + up * carried.doubt, pore + np.hypot(up * narrowing, further))
    high = np.fmax(high, up_through_seals(rock, pore))
    down = (before.pore - before.pore_range.low) * narrowing
    depleted = np.fmin(before.depleted, np.where(rock.is_any(Lithology.SHALE, Lithology.SALT), np.nan, hole.depleted))
    low = np.fmin(np.maximum(expected - down, np.minimum(before.pore_range.low, rows.hydrostatic)), depleted)

    # The misfit is evidence of stress ahead, and fades slowly. What is held beyond it earns the upper bound nothing.
    shown_ahead = np.maximum(carried.shift, _fading_ahead(rows, misfit))
    stressing = _pressure(rock, _ratio(rock, before.original_pore) + shown_ahead)
    stressing = stressing_pressure(rows, np.where(known, hole.original_pore, pore), stressing, down_to_last(seen))
    moved = ~(np.abs(rows.sg(pore - before.pore)) <= NOTICEABLE) & (before.basis != Basis.SEISMIC) & seen.any()
    on_mud = (hole.basis[seen][-1:] == Basis.MUD).any()
    return replace(
        before,
        pore=pore,
        original_pore=stressing,
        pore_range=Range(np.fmin(low, pore), np.maximum(np.minimum(high, rock.overburden), pore)),
        depleted=depleted,
        basis=np.where(moved, Basis.MUD if on_mud else Basis.INTERPOLATED, before.basis),
    )


def carry_misfit(rows: DepthGrid, misfit: Array, *, prior: Array, noise: Array) -> Carried:
    """The misfit is the prediction's error, which lasts, plus the analysis' own, which is brief.

    `prior` and `noise` are their standard deviations. A misfit that is too large for both widens the first:
    prior^2 = max(prior^2, misfit^2 - (2 noise)^2). One below the prediction soon fades, since a ramp that is late is
    still to come.
    """
    if not np.isfinite(misfit).any():
        return Carried(np.zeros(len(rows)), np.ones(len(rows)))
    knots = knots_ending_with(rows, np.isfinite(misfit))
    misfit = knots.mean(misfit)
    prior, noise = (np.fmax(hold_ends(knots.md, knots.mean(each)), 1e-3) for each in (prior, noise))
    widened = np.sqrt(np.maximum(prior**2, hold_ends(knots.md, misfit**2 - (2 * noise) ** 2)))
    error = np.outer(widened, widened) * knots.fading_by_unit(constants.ERROR_LENGTH)
    own, exact = knots.covariance(noise, constants.ANALYSIS_LENGTH), np.zeros_like(error)
    shift = condition(error + own, misfit, exact).shift
    late = condition(knots.fading(constants.LATE_RAMP_LENGTH), misfit, exact).shift
    doubt = np.sqrt(condition(error, misfit, own).variance) / prior
    return Carried(knots.on_rows(np.maximum(shift, late)), knots.on_rows(doubt))


def held_overpressure(rock: Rock, shown: Array) -> Held:
    """Overpressure that is high, or has been rising, does not end at the last row at which it is `shown`."""
    rows, seen = rock.rows, np.flatnonzero(np.isfinite(shown))
    if not len(seen):
        return Held(np.full(len(rows), np.nan), np.zeros(len(rows)))
    last = seen[-1]
    # A dip in the last few metres of log is no regression.
    level = np.nanmax(shown[rows.md >= rows.md[last] - constants.ANALYSIS_LENGTH / 2])
    rise = level - np.nanmin(shown[rows.md >= rows.md[last] - constants.RAMP_LENGTH])
    in_sg = rows.sg(_normal_stress(rock))[last]
    rising = ramp(rise * in_sg, constants.RAMP_RISE / 2, constants.RAMP_RISE)
    high = ramp(level * in_sg, constants.ROUTINE_MUD, constants.HIGH_OVERPRESSURE)
    share = np.where(rows.md > rows.md[last], np.maximum(rising, high), 0.0)
    # A rise that goes on takes the same share again of the effective stress that is left.
    again = rise * (1 - level) / (1 - level + rise)
    further = ramp(rows.burial - rows.burial[last], 0.0, constants.RAMP_LENGTH)
    return Held(np.where(share > 0, share * level, np.nan), share * again * further)


def _fading_ahead(rows: DepthGrid, values: Array) -> Array:
    """The values where there are any, and their last stretch fading with the distance from it."""
    knots = knots_ending_with(rows, np.isfinite(values))
    fading = knots.fading(constants.ERROR_LENGTH)
    return knots.on_rows(condition(fading, knots.mean(values), np.zeros_like(fading)).shift)


def _normal_stress(rock: Rock) -> Array:
    return np.maximum(rock.overburden - rock.rows.hydrostatic, 1e-6)


def _ratio(rock: Rock, pressure: Array) -> Array:
    return overpressure_ratio(pressure, rock.overburden, rock.rows.hydrostatic)


def _pressure(rock: Rock, ratio: Array) -> Array:
    return pressure_from_ratio(np.clip(ratio, 0.0, HIGHEST_RATIO), rock.overburden, rock.rows.hydrostatic)
