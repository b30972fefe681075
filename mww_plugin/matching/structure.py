"""The depth of every top anywhere in a block, as surfaces that cannot cross."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.block.well import Well
from mww_plugin.matching.kriging import FaultTraces, Field
from mww_plugin.matching.succession import Succession
from mww_plugin.physics.arrays import Array

_SAME_POINT = 10.0  # picks of one well that lie this close on the map are taken at one place
_PICKING_ERROR = 2.0
# Until blind errors say otherwise, a top 1 km from a lone well is uncertain by about 1.5% of its burial.
_ASSUMED_ERROR, _ASSUMED_WORTH = 0.01, 1.0
_LEAST_BURIAL = 300.0


@dataclass(frozen=True, eq=False)
class _Surface:
    """A horizon that hangs on those built before it: a share of the way between two, or a thickness from one."""

    index: int
    above: int | None
    below: int | None
    field: Field


class Structure:
    """Built from these wells' tops, coarse units first. Depths are in metres below sea level."""

    def __init__(self, wells: Sequence[Well], faults: Sequence[Fault] = ()) -> None:
        self.succession, self._faults = Succession(wells), FaultTraces(faults)
        succession = self.succession
        count = len(succession.horizons)
        families = np.repeat(succession.families, count)
        cells = np.column_stack([families, np.round(succession.xy.reshape(-1, 2) / _SAME_POINT)])
        _, first, point = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        self._point, self._families = point.reshape(-1, count), families[first]
        self._places = self._faults.places(succession.xy.reshape(-1, 2)[first])
        self._seen, self._blind = np.full((2, count, len(first)), np.nan)
        self._surfaces: dict[int, _Surface] = {}
        squares = np.zeros((2, count))
        reached = succession.picked.sum(axis=0)
        coarsest = succession.levels == succession.levels.min()
        for index in np.lexsort((np.where(coarsest, 0, -reached), succession.levels)).tolist():
            squares[:, index] = self._build(index)
        self._scale = self._error_scale(*squares)

    def depths(self, xy: Array, only: int | None = None) -> Array:
        """A row for each horizon and a column for each point. With `only`, only what that horizon needs is filled."""
        places, depths = self._faults.places(xy), np.full((len(self._surfaces), len(xy)), np.nan)
        needed = set(self._surfaces) if only is None else {only}
        for surface in reversed(self._surfaces.values()):
            if surface.index in needed:
                needed |= {each for each in (surface.above, surface.below) if each is not None}
        for surface in self._surfaces.values():
            if surface.index in needed:
                depths[surface.index] = _hang(surface.field.at(places), depths, surface.above, surface.below)
        return depths

    def uncertainty(self, xy: Array) -> Array:
        """One standard deviation for each horizon, at its own position."""
        places = self._faults.places(xy)
        variance = [self._surfaces[index].field.variance(places[np.array([index])])[0] for index in range(len(xy))]
        return np.hypot(self._scale * np.sqrt(variance), _PICKING_ERROR)

    def _build(self, index: int) -> tuple[float, int]:
        """Adds a surface. Returns the sum of its wells' squared blind errors at unit variance, and how many wells."""
        succession = self.succession
        above = max((each for each in self._surfaces if each < index), default=None)
        below = min((each for each in self._surfaces if each > index), default=None)
        points, depth, picked = self._point[:, index], succession.depth[:, index], succession.picked[:, index]
        field, bores = self._fit(points, depth, above, below)
        # A well that lacks this top still holds it between the tops that it does have.
        shallowest = np.fmax.reduce(succession.depth[:, : index + 1], axis=1)
        deepest = np.fmin.reduce(succession.depth[:, index:], axis=1)
        guess = _hang(field.at(self._places[points]), self._seen[:, points], above, below)
        held = np.fmin(np.fmax(guess, shallowest), deepest)
        if (bounded := ~picked & (np.abs(held - guess) > 1)).any():
            field, bores = self._fit(points, np.where(bounded, held, depth), above, below)
        self._surfaces[index] = _Surface(index, above, below, field)
        seen, blind = field.seen_and_blind(self._places, self._families)
        self._seen[index] = _hang(seen, self._seen, above, below)
        self._blind[index] = _hang(blind, self._blind, above, below)
        scored = picked[bores] & np.isfinite(field.blind_variance)
        bores, variance = bores[scored], field.blind_variance[scored]
        families = succession.families[bores]
        squares = (self._blind[index, points[bores]] - depth[bores]) ** 2 / np.maximum(variance, 0.05)
        return float((squares / np.bincount(families)[families]).sum()), len(set(families.tolist()))

    def _fit(self, points: Array, depth: Array, above: int | None, below: int | None) -> tuple[Field, Array]:
        bores = np.flatnonzero(np.isfinite(depth))
        # Bores that share hole here have one pick between them.
        bores = bores[np.unique(points[bores], return_index=True)[1]]
        at, values = points[bores], depth[bores]
        if above is not None and below is not None:
            interval = self._seen[below, at] - self._seen[above, at]
            values = np.clip((values - self._seen[above, at]) / np.maximum(interval, 1e-3), 0.0, 1.0)
        elif (anchor := below if above is None else above) is not None:
            values = values - self._seen[anchor, at]
        return Field(self._places[at], values, self._families[at]), bores

    def _error_scale(self, squares: Array, wells: Array) -> Array:
        """Each top's own blind error, drawn towards the block's for its burial where few wells have it."""
        surface = np.array([well.datum.mudline - well.datum.kb for well in self.succession.wells])
        burial = np.maximum(np.nanmean(self.succession.depth - surface[:, None], axis=0), _LEAST_BURIAL)
        worth = wells.max()
        measured = (squares / burial**2).sum() / max(wells.sum(), 1)
        of_block = (worth * measured + _ASSUMED_WORTH * _ASSUMED_ERROR**2) / (worth + _ASSUMED_WORTH)
        # A spread taken from few wells is itself uncertain, which widens it as in Student's t.
        return np.asarray(np.sqrt((squares + 2 * of_block * burial**2) / (wells + 2) * (worth + 3) / (worth + 1)))


def _hang(values: Array, depths: Array, above: int | None, below: int | None) -> Array:
    if above is None:
        return values if below is None else depths[below] + np.minimum(values, 0.0)
    if below is None:
        return np.asarray(depths[above] + np.maximum(values, 0.0))
    return np.asarray(depths[above] + np.clip(values, 0.0, 1.0) * (depths[below] - depths[above]))
