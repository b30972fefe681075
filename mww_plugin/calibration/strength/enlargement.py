"""The chance that hole is enlarged: over 10% wider than its bit, by the median of 10 m.

    logit(chance) = b . x + G r

x are the `TERMS`. Their coefficients b are those of the Norwegian North Sea, refitted to the offsets' calipers under a
normal prior. r is how much more often than that the offsets were enlarged at the same place in the same unit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.geomodel import Geomodel
from mww_plugin.calibration.newton import Trial, most_probable
from mww_plugin.calibration.strength.holes import DrilledHole
from mww_plugin.matching.blend import Blend
from mww_plugin.physics.arrays import Array, first_known, ramp, runs, smooth

TERMS = {
    "base": constants.ENLARGED_BASE,
    "oil": constants.ENLARGED_OIL,
    "modern": constants.ENLARGED_MODERN,
    "rathole": constants.ENLARGED_RATHOLE,
    "exposure": constants.ENLARGED_EXPOSURE,
    "burial": constants.ENLARGED_BURIAL,
    "bit": constants.ENLARGED_BIT,
    "stress": constants.ENLARGED_STRESS,
    "overload": constants.ENLARGED_OVERLOAD,
}
_OLD, _MODERN, _UNDATED = 1988, 2004, 1992  # years between which hole came to be kept in gauge, and the usual well's
_RATHOLE, _EXPOSURE, _USUAL_BELOW = 25.0, 200.0, 450.0  # metres
_USUAL_BURIAL, _USUAL_BIT = 2000.0, 12.25
_SAME_BIT = 0.3  # inches
_SOFT_START = 0.25  # of the wall's strength, over which its overload sets in
_BED = 15  # samples over which an offset's misfit is averaged


@dataclass(frozen=True, eq=False)
class EnlargementFit:
    """`misfits` has a curve for each well with a caliper, and `year` is that of the newest of those."""

    coefficients: Array = field(default_factory=lambda: np.array(list(TERMS.values())))
    misfits: Mapping[Evidence, Array] = field(default_factory=dict)
    year: float = np.nan

    def carried(self, blend: Blend, wells: Sequence[Evidence]) -> Array:
        """r at each row of the target. It fades to 0 as the offsets lie further off, or at another burial."""
        own = [number for number, well in enumerate(wells) if well in self.misfits]
        if not own:
            return np.zeros(len(blend.target))
        near = blend.among(own)
        misfits = near.by_tops([self.misfits[wells[number]] for number in own])
        weights = near.share_of_well(np.isfinite(misfits) * 1.0) * near.quality
        weights /= np.hypot(1, near.distance / constants.HOLE_DISTANCE)
        weights /= 1 + (near.extra_burial / constants.HOLE_BURIAL) ** 2
        return np.asarray(np.nansum(weights * misfits, axis=0) / (weights.sum(axis=0) + constants.HOLE_PRIOR))

    def chance(self, model: Geomodel, mud: Array, bit: Array, oil_based: Array, carried: Array) -> Array:
        """At each row, on `mud` in sg. `model` has the wall's apparent strength, and `bit` is NaN where unknown."""
        rows = model.rock.rows
        year = float(first_known(rows.well.year, self.year))
        found = terms(model, model.strength_demand(rows.mpa(mud)), bit, oil_based, year)
        return np.asarray(expit(found @ self.coefficients + constants.HOLE_GAIN * carried))


def terms(model: Geomodel, demand: Array, bit: Array, oil_based: Array, year: float) -> Array:
    """A column for each of `TERMS`, at the model's chosen rows. `demand` is over the wall's apparent strength.

    Shale fails with time, and the hole that is drilled below a row before it is cased is what keeps that row open.
    """
    rows, at = model.rock.rows, slice(None) if model.chosen is None else model.chosen
    below_top, above_base = np.full((2, len(rows)), [[np.inf], [_USUAL_BELOW]])
    for start, end in runs(np.cumsum(np.abs(np.diff(np.nan_to_num(bit), prepend=0)) > _SAME_BIT)):
        if np.isfinite(bit[start]):
            md = rows.md[start:end]
            below_top[start:end], above_base[start:end] = md - md[0], md[-1] - md
    found = {
        "base": np.ones(len(rows)),
        "oil": oil_based * 1.0,
        "modern": np.full(len(rows), ramp(first_known(year, _UNDATED), _OLD, _MODERN)),
        "rathole": np.exp(-below_top / _RATHOLE),
        "exposure": np.log((_EXPOSURE + above_base) / (_EXPOSURE + _USUAL_BELOW)),
        "burial": np.log(rows.burial / _USUAL_BURIAL + 0.1),
        "bit": np.log(first_known(bit, _USUAL_BIT) / _USUAL_BIT),
        "stress": np.log(np.maximum(model.rock.overburden - model.pore, 1.0) / model.properties.ucs),
    }
    overload = _SOFT_START * np.logaddexp(0, (np.nan_to_num(demand) - 1) / _SOFT_START)
    return np.column_stack([*(values[at] for values in found.values()), overload])


def hole_terms(hole: DrilledHole, strength_factor: Array) -> Array:
    """The `terms` of a drilled hole's samples."""
    well = hole.well
    demand = hole.demand / strength_factor[hole.index]
    return terms(hole.model, demand, well.rock["bit"], well.oil_based == 1, well.rows.well.year)


def fit_enlargement(holes: Mapping[DrilledHole, Array]) -> EnlargementFit:
    """From holes with their strength factors.

    The effect of mud weight is never refitted: heavy mud is run where trouble is expected, so it would seem to harm.
    """
    logged = {hole: hole_terms(hole, factor) for hole, factor in holes.items() if np.isfinite(hole.enlarged).any()}
    if not logged:
        return EnlargementFit()
    spreads = dict.fromkeys(TERMS, constants.HOLE_TERM_SPREAD) | {"base": constants.HOLE_BASE_SPREAD, "overload": 1e-6}
    # A well's samples share its mud, its crew and its tool, so however many they are, they count as a few.
    weights = [
        np.full(len(hole.index), 1 / (1 + np.isfinite(hole.enlarged).sum() / constants.HOLE_SAMPLES)) for hole in logged
    ]
    coefficients = logistic_fit(
        np.vstack(list(logged.values())),
        np.concatenate([hole.enlarged for hole in logged]),
        np.concatenate(weights),
        np.array(list(TERMS.values())),
        np.array(list(spreads.values())),
    )
    misfits = {}
    for hole, found in logged.items():
        misfit, every = smooth(hole.enlarged - expit(found @ coefficients), _BED), np.arange(len(hole.well.rows))
        misfits[hole.well] = np.interp(every, hole.index, misfit, left=np.nan, right=np.nan)
    return EnlargementFit(coefficients, misfits, np.fmax.reduce([hole.well.rows.well.year for hole in logged]))


def logistic_fit(found: Array, outcome: Array, weights: Array, prior: Array, spread: Array) -> Array:
    """The most probable coefficients of a logistic regression under a normal prior."""
    known = np.isfinite(outcome)
    found, outcome, weights = found[known], outcome[known], weights[known]

    def try_at(coefficients: Array) -> Trial:
        logit, doubts = found @ coefficients, (coefficients - prior) / spread
        chance = expit(logit)
        return Trial(
            weights @ (np.logaddexp(0, logit) - outcome * logit) + doubts @ doubts / 2,
            found.T @ (weights * (chance - outcome)) + doubts / spread,
            (found.T * weights * chance * (1 - chance)) @ found + np.diag(spread**-2.0),
        )

    return most_probable(try_at, prior)[0]
