"""Kriging one quantity across the map, with a regional dip and a step at each fault."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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
_PLACES_AT_ONCE = 500  # bounds the memory of a large grid


@dataclass(frozen=True, eq=False)
class MapPoints:
    """Points on the map. `trends` has their two coordinates and their side of every fault, each times its doubt."""

    xy: Array
    trends: Array

    def __getitem__(self, index: Any) -> "MapPoints":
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


class Fields(NamedTuple):
    """Kriged fields, which are read together. Each array has a row for each field, and most a column for each value.

    `coefficients` and `inverse`, which is that of the system with no local features, end with the constant's.
    """

    xy: Array
    centre: Array
    trends: Array  # about the centre
    coefficients: Array
    inverse: Array
    bump_heights: Array
    bump_slopes: Array  # one over the reach in km

    @classmethod
    def of(cls, singles: Sequence["Fields"]) -> "Fields":
        """Single fields as one set. Those with fewer values get some in front that count for nothing."""

        def stacked(arrays: Sequence[Array]) -> Array:
            whole = np.zeros((len(arrays), *np.max([each.shape[1:] for each in arrays], axis=0)))
            for row, (each,) in zip(whole, arrays, strict=True):
                row[tuple(slice(room - size, None) for room, size in zip(row.shape, each.shape, strict=True))] = each
            return whole

        return cls(*map(stacked, zip(*singles, strict=True)))

    def take(self, chosen: Sequence[int]) -> "Fields":
        """Some of the fields."""
        return Fields(*(each[chosen] for each in self))

    def at(self, places: MapPoints) -> Array:
        """The kriged values, with a column for each place."""
        values = np.empty((len(self.xy), len(places.xy)))
        for start in range(0, len(places.xy), _PLACES_AT_ONCE):
            part = slice(start, start + _PLACES_AT_ONCE)
            covariance, distance = self.covariance(places[part])
            bumps = _bumps(distance * self.bump_slopes[:, None])
            values[:, part] = (covariance @ self.coefficients[..., None] + bumps @ self.bump_heights[..., None])[..., 0]
        return values

    def variance(self, places: MapPoints) -> Array:
        """Of each field at its own place, from where the wells are: 0 at one, and about 2 at 1 km from a lone one."""
        covariance = self.covariance(places[:, None])[0]
        own = ((places.trends - self.centre) ** 2).sum(axis=1)
        return np.maximum(own - ((covariance @ self.inverse) * covariance).sum(axis=(1, 2)), 0.0)

    def covariance(self, places: MapPoints) -> tuple[Array, Array]:
        """By field, place and value, and then the 1 that makes the weights add up. Also the distances in km."""
        east, north = (places.xy[..., axis, None] - self.xy[:, None, :, axis] for axis in (0, 1))
        distance = np.sqrt(east**2 + north**2) / _KILOMETRE
        covariance = np.ones((*distance.shape[:2], distance.shape[2] + 1))
        covariance[..., :-1] = (places.trends - self.centre[:, None]) @ self.trends.swapaxes(1, 2) - distance
        return covariance, distance


class Kriging:
    """Ordinary kriging with a linear variogram, through every value. `field` is the result.

    A value that the others miss badly, as on a horst or a salt dome, is taken for a local feature: what is odd about
    it fades out before the next well. Bores with the same number in `parents` are left out together, when blind.
    `blind_variance` is relative, like that of `Fields`, and NaN for a lone parent well.
    """

    def __init__(self, places: MapPoints, values: Array, parents: Array, *, local_features: bool = True) -> None:
        self._places, self._parents = places, parents
        centre = places.trends.mean(axis=0) * (np.arange(places.trends.shape[1]) < 2)  # of the dip alone
        self.field = Fields(places.xy[None], centre[None], places.trends[None] - centre, *np.zeros((4, 1, len(values))))
        apart = cdist(places.xy, places.xy) / _KILOMETRE
        self._weighted_bumps = np.zeros_like(apart)
        self._solve(values)
        self.field = self.field._replace(inverse=self._inverse[None])
        blind, self.blind_variance = self._leave_out()
        if local_features and len(np.unique(parents)) >= _ENOUGH_TO_JUDGE and np.ptp(values) > 1e-6:
            misses = np.abs(np.einsum("ij,ij->i", self._covariance(places), blind[parents]) - values)
            scores = misses / np.sqrt(self.blind_variance)
            usual = max(1.48 * float(np.median(scores)), 0.2 * float(scores.mean()), 1e-9)
            oddness = np.maximum((misses / (_ODD * usual)) ** 2 - self.blind_variance, 0.0)
            oddness /= np.maximum(np.bincount(parents, oddness > 0), 1)[parents]
            slopes = 1 / (np.where(parents[:, None] == parents, np.inf, apart).min(axis=1) + _NUGGET)
            self.field = self.field._replace(bump_slopes=slopes[None])
            self._weighted_bumps = _bumps(apart * slopes) * oddness
            self._solve(values)

    def at(self, places: MapPoints) -> Array:
        """The kriged value at each place."""
        return np.asarray(self.field.at(places)[0])

    def seen_and_blind(self, places: MapPoints, parents: Array) -> tuple[Array, Array]:
        """The values at these places, with and without the parent well that each belongs to."""
        covariance, blind = self._covariance(places), self._leave_out(int(parents.max()))[0]
        return covariance @ self._coefficients, np.einsum("ij,ij->i", covariance, blind[parents])

    def _solve(self, values: Array) -> None:
        count = len(values)
        system = np.zeros((count + 1, count + 1))
        system[:count] = self._covariance(self._places)
        system[:count, :count] += _NUGGET * np.eye(count)
        system[count, :count] = 1.0
        self._inverse = np.linalg.inv(system)
        self._coefficients = self._inverse[:, :count] @ values
        heights = self._coefficients[:-1] @ self._weighted_bumps
        self.field = self.field._replace(coefficients=self._coefficients[None], bump_heights=heights[None])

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

    def _covariance(self, places: MapPoints) -> Array:
        """With the local features."""
        (covariance,), (distance,) = self.field.covariance(places)
        covariance[:, :-1] += _bumps(distance * self.field.bump_slopes) @ self._weighted_bumps.T
        return np.asarray(covariance)


def _bumps(share_of_reach: Array) -> Array:
    return np.asarray(np.maximum(1 - share_of_reach, 0.0) ** 2)


def blind_misses(places: MapPoints, values: Array, parents: Array) -> Array:
    """What the other parent wells miss of each value, at unit variance, and with one well's bores weighing as one."""
    field = Kriging(places, values, parents, local_features=False)
    misses = values - field.seen_and_blind(places, parents)[1]
    return np.asarray(misses / np.sqrt(np.maximum(field.blind_variance, 0.05) * np.bincount(parents)[parents]))
