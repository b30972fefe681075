"""The block's structure where seismic surfaces, tied to the wells, carry some of the tops."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from mww_plugin.formats.maps.surface_ties import Depths
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.kriging import FaultTraces, Kriging
from mww_plugin.structure.layer_model import PICKING_ERROR, Structure, blind_squares, error_scale

_FADE = 400.0  # metres beyond a surface's edge, or into a hole in it, over which it gives way to the wells
_EDGE_NODES = 100_000
_SAME_POINT = 10.0
# As shares of the burial: the error 1 km from a lone tie until misties say otherwise, and the error with no tie.
_ASSUMED_ERROR, _UNTIED_ERROR = 0.004, 0.03
_MOVE_UNCERTAINTY = 0.3  # of the distance by which the surfaces move a top that has none of its own
_NO_FAULTS = FaultTraces([])  # the surface has the throws, so its misties run smoothly across them


class Tied:
    """One horizon's surface plus its kriged misties, so that it passes through the picks."""

    def __init__(self, alone: Structure, index: int, surface: Depths) -> None:
        succession, self.surface, self._alone, self._index = alone.succession, surface, alone, index
        xy, depth = succession.xy[:, index], succession.depth[:, index]
        misties = depth - surface.at(xy)
        bores = np.flatnonzero(np.isfinite(misties))
        bores = bores[np.unique(np.round(xy[bores] / _SAME_POINT), axis=0, return_index=True)[1]]
        self.misties, parents = misties[bores], succession.parents[bores]
        self.wells, self.squares, self._kriging = len(set(parents.tolist())), (0.0, 0), None
        if self.wells:
            places = _NO_FAULTS.places(xy[bores])
            self._kriging = Kriging(places, self.misties, parents)
            errors = self._kriging.seen_and_blind(places, parents)[1] - self.misties
            self.squares = blind_squares(errors, self._kriging.blind_variance, parents)

    def covers(self, xy: Array) -> Array:
        """Which points the surface has a value at."""
        return np.asarray(np.isfinite(self.surface.at(xy)))

    def reach(self, xy: Array) -> tuple[Array, Array, Array]:
        """The nearest places on the surface, its untied depths there, and weights that fade with their distance."""
        at, weight, depth = xy.copy(), np.ones(len(xy)), self.surface.at(xy)
        if (outside := np.isnan(depth)).any():
            distance, node = self._nodes.query(xy[outside], distance_upper_bound=_FADE)
            at[outside] = self._nodes.data[np.minimum(node, self._nodes.n - 1)]
            depth[outside] = self.surface.at(at[outside])
            weight[outside] = np.clip(1 - (distance / _FADE) ** 2, 0.0, 0.999)
        return at, np.nan_to_num(depth), np.where(np.isnan(depth), 0.0, weight)

    def shift(self, xy: Array, parents: Array | None) -> tuple[Array, Array]:
        """From the depth that the wells alone give, and its weight. `parents` are left out, each at its position."""
        at, depth, weight = self.reach(xy)
        if self._kriging is not None:
            places = _NO_FAULTS.places(at)
            depth += self._kriging.at(places) if parents is None else self._kriging.seen_and_blind(places, parents)[1]
        return depth - self._alone.depths(at, only=self._index)[self._index], weight

    @cached_property
    def _nodes(self) -> KDTree:
        return KDTree(self.surface.places(_EDGE_NODES))

    def variance(self, xy: Array) -> float | None:
        """The relative kriging variance of the tie to the wells at one point. None where the tie is not kriged."""
        return None if self._kriging is None else float(self._kriging.field.variance(_NO_FAULTS.places(xy[None]))[0])


class _Frame:
    def __init__(self, alone: Structure, tied: Mapping[int, Tied]) -> None:
        self._alone, self._tied, self.indices = alone, tied, sorted(tied)

    def depths(self, xy: Array) -> Array:
        return self._depths(xy, None)

    def blind_depths(self, xy: Array, parents: Array) -> Array:
        return self._depths(xy, parents)

    def _depths(self, xy: Array, parents: Array | None) -> Array:
        """Where a surface is missing, its top moves with the surfaces above and below. None crosses another."""
        alone = self._alone.depths(xy)[self.indices]
        shifts, weights = np.stack([self._tied[index].shift(xy, parents) for index in self.indices], axis=1)
        burial = np.maximum(alone - self._alone.succession.ground.mean(), 1.0)
        depths = alone + weights * shifts
        for row in np.flatnonzero((weights < 1).any(axis=1)):
            # Inverse distance in depth, with the ground as a surface that does not move.
            others = np.arange(len(alone)) != row
            say = weights[others] / (np.abs(alone[others] - alone[row]) + 1) ** 2
            borrowed = (say * shifts[others]).sum(axis=0) / (say.sum(axis=0) + 1 / burial[row] ** 2)
            depths[row] += (1 - weights[row]) * borrowed
        # A top that is on its surface holds those that are not.
        ceiling = np.minimum.accumulate(np.where(weights == 1, depths, np.inf)[::-1], axis=0)[::-1]
        return np.asarray(np.maximum.accumulate(np.where(weights == 1, depths, np.minimum(depths, ceiling)), axis=0))


class SeismicStructure(Structure):
    """The other tops hang on the tied surfaces. Away from all of them it is the structure of the wells `alone`."""

    def __init__(self, alone: Structure, surfaces: Mapping[int, Depths]) -> None:
        self._alone = alone
        self.tied = {index: Tied(alone, index, surfaces[index]) for index in sorted(surfaces)}
        super().__init__(alone.succession, alone.faults, _Frame(alone, self.tied))
        squares, wells = np.array([each.squares for each in self.tied.values()]).T
        self._tie_scale = error_scale(squares, wells, alone.succession.burial[self._given], _ASSUMED_ERROR)

    def depths(self, xy: Array, only: int | None = None) -> Array:
        """The tops' depths by the surfaces, passing into those by the wells alone beyond the surfaces' edges."""
        weight, alone = self._weights(xy).max(axis=0), self._alone.depths(xy, only)
        return np.asarray(alone + weight * (super().depths(xy, only) - alone))

    def uncertainty(self, xy: Array) -> Array:
        """Each top's uncertainty in metres at its own point, narrowed as far as the surfaces bear on it."""
        alone, weights = self._alone.uncertainty(xy), self._weights(xy)
        moved = _MOVE_UNCERTAINTY * np.diagonal(self.depths(xy) - self._alone.depths(xy))
        guided = np.hypot(super().uncertainty(xy), moved)
        for index, scale in zip(self._given, self._tie_scale, strict=True):
            variance, burial = self.tied[index].variance(xy[index]), self.succession.burial[index]
            error = _UNTIED_ERROR * burial if variance is None else scale * np.sqrt(variance)
            guided[index] = np.hypot(error, PICKING_ERROR)
        # A top gains only as far as the surfaces on both sides of it reach.
        horizons, last = np.arange(len(xy)), len(self._given) - 1
        below = np.searchsorted(self._given, horizons)
        above = np.searchsorted(self._given, horizons, side="right") - 1
        weight = np.minimum(weights[above.clip(0, last), horizons], weights[below.clip(0, last), horizons])
        weight = np.where(weight < 1, weight / 2, 1.0)  # a hole is often the gap that a fault leaves
        return np.asarray(weight * guided + (1 - weight) * np.hypot(alone, moved))

    def on_surfaces(self, xy: Array) -> Array:
        """Which tops have a surface of their own at their own point."""
        return np.array([index in self.tied and self.tied[index].covers(xy[[index]])[0] for index in range(len(xy))])

    def _weights(self, xy: Array) -> Array:
        return np.array([each.reach(xy)[2] for each in self.tied.values()])
