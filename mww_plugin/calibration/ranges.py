"""Low and high cases: the 10th and 90th percentiles of each pressure."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.calibration.geomodel import SHMAX_RATIO_RANGE, USUAL_SHMAX_RATIO, Geomodel, unscaled_stress
from mww_plugin.calibration.stress.fit import P90, StressFit
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import overpressure_ratio, pressure_from_ratio
from mww_plugin.physics.stress import stress_ratio


class Range(NamedTuple):
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """What sizes the ranges at each row.

    `pore` is one standard deviation in sg on the high side, `sonic` one of ln slowness, and `sand_fraction` one of
    that: NaN if untried. `widening` is the remoteness from the offsets, over what is usual in the block. `stress` is
    a further half-width for the stresses, in MPa.
    """

    pore: Array
    sonic: Array
    sand_fraction: Array
    widening: Array
    few_offsets: Array
    stress: Array | float = 0.0


def pore_range(
    rock: Rock, pore: Array, down: Array, up: Array, uncertainty: Uncertainty, *, at_least: Array, depleted: Array
) -> Range:
    """From its half-widths `down` and `up` in MPa, with the floors for few offsets and the doubt of the tops."""
    rows = rock.rows
    normal_effective = rock.overburden - rows.hydrostatic
    least = uncertainty.few_offsets * constants.PORE_FLOOR * normal_effective
    floor = least * np.maximum(uncertainty.widening, 1.0)
    # A top that comes in high or low brings the pressure beside it along.
    ratio, shift = overpressure_ratio(pore, rock.overburden, rows.hydrostatic), P90 * rows.top_uncertainty
    moved = [np.interp(rows.md + share * shift, rows.md, ratio) for share in np.linspace(-1, 1, 7)]
    lowest, highest = (
        pressure_from_ratio(each.reduce(moved), rock.overburden, rows.hydrostatic) for each in (np.fmin, np.fmax)
    )
    low = np.maximum(
        pore - np.hypot(np.maximum(down, floor), pore - lowest),
        np.minimum(rows.hydrostatic - 0.02 * normal_effective, pore - least),
    )
    # A seal leaks before its pressure reaches the overburden, however little is known of it.
    sealable = np.maximum(rows.hydrostatic + constants.SEAL_LIMIT * normal_effective, (pore + rock.overburden) / 2)
    high = np.fmax(np.minimum(pore + np.hypot(np.maximum(up, floor), highest - pore), sealable), at_least)
    return Range(np.minimum(np.fmin(low, depleted), pore), np.maximum(np.minimum(high, rock.overburden), pore))


def stress_half_width(rock: Rock, pore: Array, stress: StressFit, uncertainty: Uncertainty) -> Array:
    """For leak-off and minimum stress. It grows again below the deepest test."""
    rows, trend = rock.rows, stress.leak_off or stress.closure
    floor = constants.STRESS_FLOOR * (rock.overburden - rows.hydrostatic)
    if trend is None:
        return np.hypot(floor * np.maximum(uncertainty.widening, 1.0), uncertainty.stress)
    untested = np.sqrt(1 + np.maximum(trend.beyond(rows.burial), 0.0) / constants.UNTESTED_DEPTH)
    half = P90 * stress.leak_off_error(rock, pore) * untested * np.sqrt(uncertainty.widening)
    half = np.maximum(half, floor * np.sqrt(np.maximum(uncertainty.widening, 1.0)) * uncertainty.few_offsets.all())
    return np.hypot(half, uncertainty.stress)


def shmin_range(model: Geomodel, half_width: Array, uncertainty: Uncertainty) -> Range:
    """The tests' scatter, and the chance that a bed is sand where shale is expected, or the reverse."""
    rock = model.rock
    effective = rock.overburden - model.pore
    chance = P90 * first_known(uncertainty.sand_fraction, constants.UNTRIED_SAND)
    # The gap between sand and shale; where the rock is clean it cannot be seen, so a usual one stands in.
    gap = (
        np.maximum(
            stress_ratio(model.shmin, rock.overburden, model.pore) - constants.UNCALIBRATED_SHMIN,
            constants.SAND_SHALE_GAP,
        )
        * effective
    )
    # Clean rock is seldom tested, so its stress is as doubtful as an uncalibrated one.
    half_width = np.maximum(
        half_width, constants.STRESS_FLOOR * rock.sand_fraction * (rock.overburden - rock.rows.hydrostatic)
    )
    down, up = (
        np.hypot(half_width, gap * np.minimum(chance, share)) for share in (1 - rock.sand_fraction, rock.sand_fraction)
    )
    return Range(np.minimum(np.maximum(model.shmin - down, model.pore), model.shmin), model.shmin + up)


def wall_ranges(
    model: Geomodel, pore: Range, shmin: Range, uncertainty: Uncertainty, *, cored: bool
) -> tuple[Range, Range]:
    """How far collapse and breakdown may move: each input is moved alone, and the effects add in squares."""
    rock, rows = model.rock, model.rock.rows
    model = replace(model, angles=24)
    salt, by_rock = rock.is_any(Lithology.SALT), np.maximum(model.shmin - unscaled_stress(rows), 0.0)
    cases = [*map(model.with_pore, pore), *map(model.with_shmin, shmin)]
    stated = np.isfinite(rows.setting("shmax_ratio"))
    for sign, assumed in zip((-1, 1), SHMAX_RATIO_RANGE, strict=True):
        # Even a stated ratio varies from bed to bed.
        change = np.where(stated, sign * constants.STATED_SHMAX_SCATTER, assumed - USUAL_SHMAX_RATIO)
        cases.append(replace(model, shmax=np.maximum(model.shmax + change * by_rock * ~salt, model.shmin)))
    sonic = first_known(uncertainty.sonic, constants.UNTRIED_SONIC)
    sonic = np.where(np.isnan(rock["sonic"]), np.maximum(sonic, constants.TREND_SONIC), sonic)
    scatter = np.hypot(constants.STRENGTH_POWER * sonic, constants.STRENGTH_SCATTER / (1 + cored))
    weaker_and_stronger = [model.collapse(strength=np.exp(sign * P90 * scatter)) for sign in (-1, 1)]
    return (
        _spread(model.collapse(), [*(case.collapse() for case in cases), *weaker_and_stronger]),
        _spread(model.breakdown(), [case.breakdown() for case in cases]),
    )


def _spread(middle: Array, cases: list[Array]) -> Range:
    change = np.array(cases) - middle
    return Range(-np.linalg.norm(np.minimum(change, 0), axis=0), np.linalg.norm(np.maximum(change, 0), axis=0))
