"""How much a record in an offset counts at the target: the inverse of its variance there."""

from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array


class Decay(NamedTuple):
    """The parameters with which one quantity's variance grows between two wells. Lengths are in metres."""

    distance: float
    falloff: float
    burial: float
    burial_power: float
    age: float
    other_unit: float

    def variance(self, distance: Array, burial: Array, other_unit: Array, sealing: Array | float = 0.0) -> Array:
        """G = (1 + (r/L)^2)^(p/2) (1 + (dz/Z)^2)^q (1 + U u) (1 + (F - 1) s), which is 1 at the target itself.

        r is the distance, dz the difference in burial, u from 0 to 1 how far the unit is another, and s the sealing.
        """
        apart = self.falloff / 2 * np.log1p((distance / self.distance) ** 2)
        apart = np.exp(apart + self.burial_power * np.log1p((burial / self.burial) ** 2))
        return np.asarray(apart * (1 + self.other_unit * other_unit) * (1 + (constants.SEALED_VARIANCE - 1) * sealing))

    def weight(self, variance: Array, noise: Array | float, years: Array) -> Array:
        """w = 1 / ((G - 1 + n) (1 + min(n, 1) (t/T)^2)), where n is the record's own variance over that of mud.

        Drilling practice changes over t years, but a measured pressure does not age.
        """
        return np.asarray(1 / ((variance - 1 + noise) * (1 + np.minimum(noise, 1) * (years / self.age) ** 2)))


def area_radius(distances: Array) -> float:
    """How far the wells of a target's own area reach. Those beyond say nothing of its pressure."""
    return max(constants.AREA_RADIUS, constants.AREA_SPACINGS * float(np.sort(distances)[:3].max()))


def years_apart(target: float, offsets: Array) -> Array:
    """An undated target is as new as its newest offset, and an undated offset as old as the others."""
    dated = offsets[np.isfinite(offsets)]
    if not len(dated):
        return np.zeros(len(offsets))
    return np.abs((dated.max() if np.isnan(target) else target) - np.nan_to_num(offsets, nan=np.median(dated)))


def posterior_mean(values: Array, losses: Array, samples: float, log_prior: Array) -> Array:
    """The mean of trial values, each weighted by prior x loss^-samples: Laplace errors of an unknown scale.

    Unlike the best of them, it moves smoothly with the data, and few samples leave it near the prior.
    """
    belief = log_prior - samples * np.log(losses + 1e-3)
    return np.asarray(np.average(values, axis=0, weights=np.exp(belief - belief.max())))
