"""Kriging one quantity across the map, with a regional dip and a step at each fault."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from mww_plugin.block.block import Fault
from mww_plugin.physics.arrays import Array

_KILOMETRE = 1000.0
# Variances, as multiples of what the variogram gives at 1 km.
_NUGGET = 1e-3
_DIP = 0.3
_THROW = 30.0
_ODD = 1.5  # a blind miss of this many robust standard deviations marks a local feature
_ENOUGH_TO_JUDGE = 5
_TRACE_TOLERANCE = 20.0


@dataclass(frozen=True, eq=False)
class MapPoints:
    """Points on the map. `trends` has their two coordinates and their side of every fault, each times its doubt."""

    xy: Array
    trends: Array

    def __getitem__(self, index: Array) -> "MapPoints":
        return MapPoints(self.xy[index], self.trends[index])


class FaultTraces:
    """A fault's side is the share of the horizon that its trace covers, with a sign.

    That steps by 1 across the trace and fades past its tips, as the throw of a fault does.
    """

    def __init__(self, faults: Sequence[Fault]) -> None:
        parts = [part for fault in faults for part in shapely.get_parts(fault.geometry) if not part.is_empty]
        self._traces = [_trace(part.simplify(_TRACE_TOLERANCE)) for part in parts]

    def places(self, xy: Array) -> MapPoints:
        """The points, each with its side of every fault: the share of a full turn that the trace subtends there."""
        sides = np.zeros((len(xy), len(self._traces)))
        for number, trace in enumerate(self._traces):
            towards = (trace @ (1, 1j)) - (xy @ (1, 1j))[:, None]
            sides[:, number] = np.angle(towards[:, 1:] * towards[:, :-1].conj()).sum(axis=1) / (2 * np.pi)
        return MapPoints(xy, np.hstack([_DIP**0.5 * xy / _KILOMETRE, _THROW**0.5 * sides]))


def _trace(geometry: shapely.Geometry) -> Array:
    if geometry.geom_type != "Polygon":
        return np.asarray(shapely.get_coordinates(geometry))
    # A polygon is the gap that a fault leaves in a horizon. One flank, from tip to tip, stands for it.
    ring = shapely.get_coordinates(geometry.exterior)
    first = int(np.hypot(*(ring - ring.mean(axis=0)).T).argmax())
    start, end = sorted((first, int(np.hypot(*(ring - ring[first]).T).argmax())))
    return np.asarray(ring[start : end + 1])


class Kriging:
    """Ordinary kriging with a linear variogram, through every value.

    A value that the others miss badly, as on a horst or a salt dome, is taken for a local feature: what is odd about
    it fades out before the next well. Bores with the same number in `parents` are left out together, when blind.
    `blind_variance` is relative, like `variance`, and NaN for a lone parent well.
    """

    def __init__(self, places: MapPoints, values: Array, parents: Array, *, local_features: bool = True) -> None:
        self._places, self._parents = places, parents
        self._centre = places.trends.mean(axis=0) * (np.arange(places.trends.shape[1]) < 2)  # of the dip alone
        self._own_trends = places.trends - self._centre
        self._odd, self._oddness, self._reach = np.zeros(0, int), np.zeros(0), np.zeros(0)
        self._solve(values)
        self._plain_inverse = self._inverse
        blind, self.blind_variance = self._leave_out()
        if local_features and len(np.unique(parents)) >= _ENOUGH_TO_JUDGE and np.ptp(values) > 1e-6:
            misses = np.abs(np.einsum("ij,ij->i", self._covariance(places), blind[parents]) - values)
            scores = misses / np.sqrt(self.blind_variance)
            usual = max(1.48 * float(np.median(scores)), 0.2 * float(scores.mean()), 1e-9)
            oddness = (misses / (_ODD * usual)) ** 2 - self.blind_variance
            self._odd = np.flatnonzero(oddness > 0)
            self._oddness = oddness[self._odd] / np.bincount(parents[self._odd])[parents[self._odd]]
            apart = cdist(places.xy[self._odd], places.xy) / _KILOMETRE
            self._reach = np.where(parents[self._odd, None] == parents, np.inf, apart).min(axis=1) + _NUGGET
            self._solve(values)

    def at(self, places: MapPoints) -> Array:
        """The kriged value at each place."""
        return np.asarray(self._covariance(places) @ self._coefficients)

    def variance(self, places: MapPoints) -> Array:
        """Relative: zero at a well, and about 2 at 1 km from a lone one. It depends only on where the wells are."""
        covariance = self._covariance(places, local=False)
        own = ((places.trends - self._centre) ** 2).sum(axis=1)
        return np.maximum(own - ((covariance @ self._plain_inverse) * covariance).sum(axis=1), 0.0)

    def seen_and_blind(self, places: MapPoints, parents: Array) -> tuple[Array, Array]:
        """The values at these places, with and without the parent well that each belongs to."""
        covariance, blind = self._covariance(places), self._leave_out(int(parents.max()))[0]
        return covariance @ self._coefficients, np.einsum("ij,ij->i", covariance, blind[parents])

    def _solve(self, values: Array) -> None:
        count = len(values)
        self._weighted_bumps = self._bumps(cdist(self._places.xy, self._places.xy) / _KILOMETRE) * self._oddness
        system = np.zeros((count + 1, count + 1))
        system[:count] = self._covariance(self._places)
        system[:count, :count] += _NUGGET * np.eye(count)
        system[count, :count] = 1.0
        self._inverse = np.linalg.inv(system)
        self._coefficients = self._inverse[:, :count] @ values

    def _leave_out(self, last_parent: int = 0) -> tuple[Array, Array]:
        """The coefficients without each parent well, and each value's variance without its own, with no new solve."""
        parents, inverse = self._parents, self._inverse
        coefficients = np.tile(self._coefficients, (max(last_parent, parents.max()) + 1, 1))
        variance = np.full(len(parents), np.nan)
        if np.ptp(parents) > 0:
            alone = np.bincount(parents)[parents] == 1
            index = np.flatnonzero(alone)
            variance[index] = 1 / inverse[index, index]
            coefficients[parents[index]] -= (variance * self._coefficients[:-1])[index, None] * inverse[index]
            for parent in np.unique(parents[~alone]):
                index = np.flatnonzero(parents == parent)
                spread = np.linalg.inv(inverse[np.ix_(index, index)])
                variance[index] = spread.diagonal()
                coefficients[parent] -= spread @ self._coefficients[index] @ inverse[index]
        return coefficients, variance

    def _bumps(self, distance: Array) -> Array:
        return np.asarray(np.maximum(1 - distance[:, self._odd] / self._reach, 0.0) ** 2)

    def _covariance(self, places: MapPoints, *, local: bool = True) -> Array:
        """With each value, and then the 1 that makes the weights add up."""
        distance = cdist(places.xy, self._places.xy) / _KILOMETRE
        covariance = np.ones((len(distance), distance.shape[1] + 1))
        covariance[:, :-1] = (places.trends - self._centre) @ self._own_trends.T - distance
        if local and len(self._odd):
            covariance[:, :-1] += self._bumps(distance) @ self._weighted_bumps.T
        return covariance


def blind_misses(places: MapPoints, values: Array, parents: Array) -> Array:
    """What the other parent wells miss of each value, at unit variance, and with one well's bores weighing as one."""
    field = Kriging(places, values, parents, local_features=False)
    misses = values - field.seen_and_blind(places, parents)[1]
    return np.asarray(misses / np.sqrt(np.maximum(field.blind_variance, 0.05) * np.bincount(parents)[parents]))
