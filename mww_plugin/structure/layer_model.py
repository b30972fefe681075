"""The depth of every top anywhere in a block, as surfaces that cannot cross."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from mww_plugin.block.block import Fault
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.kriging import FaultTraces, Fields, Kriging, blind_misses
from mww_plugin.structure.succession import Succession

PICKING_ERROR = 2.0
_SAME_POINT = 10.0  # picks of one well that lie this close on the map are taken at one place
# Until blind errors say otherwise, a top 1 km from a lone well is uncertain by about 1.5% of its burial.
_ASSUMED_ERROR, _ASSUMED_WORTH = 0.01, 1.0
_LEAST_BURIAL = 300.0
_RELIEF_SHARE_SPREAD = 0.3  # the spread of the share of a seismic surface's relief that another top has


@dataclass(frozen=True, eq=False)
class _Hanging:
    """A horizon that hangs on those built before it: a share of the way between two, or a thickness from one.

    With `follows`, the field is instead what is left after that share of the relief of a seismic surface next to it.
    """

    above: int | None
    below: int | None
    follows: float | None = None

    def depth(self, values: Array, depths: Array) -> Array:
        top, base = self._bounds(depths)
        if self.follows is not None:
            start, guide = self.start_and_guide(depths)
            return np.asarray(np.clip(start + values + self.follows * guide, top, base))
        if self.above is None:
            return values if self.below is None else np.asarray(base + np.minimum(values, 0.0))
        if self.below is None:
            return np.asarray(top + np.maximum(values, 0.0))
        return np.asarray(top + values.clip(0.0, 1.0) * (base - top))

    def values(self, depth: Array, depths: Array) -> Array:
        top, base = self._bounds(depths)
        if self.follows is not None:
            start, guide = self.start_and_guide(depths)
            return np.asarray(depth - start - self.follows * guide)
        if self.above is None:
            return depth if self.below is None else np.asarray(depth - base)
        if self.below is None:
            return np.asarray(depth - top)
        return np.asarray(np.clip((depth - top) / np.maximum(base - top, 1e-3), 0.0, 1.0))

    def start_and_guide(self, depths: Array) -> tuple[Array, Array]:
        """All of the guide makes the top parallel to the horizon below, or level if there is none."""
        start, end = (np.zeros(depths.shape[1]) if each is None else depths[each] for each in (self.above, self.below))
        return start, end - start

    def _bounds(self, depths: Array) -> tuple[Array | float, Array | float]:
        return (
            -np.inf if self.above is None else depths[self.above],
            np.inf if self.below is None else depths[self.below],
        )


class Frame(Protocol):
    """The horizons, by `indices` from the top down, that are known from seismic."""

    indices: list[int]

    def depths(self, xy: Array) -> Array:
        """The depths of the frame's surfaces at these points."""

    def blind_depths(self, xy: Array, parents: Array) -> Array:
        """The same, each without the well and the sidetracks that the point belongs to."""


class Structure:
    """Built from the wells' tops, coarse units first, around a `frame` if there is one. Depths are below sea level."""

    def __init__(self, succession: Succession, faults: Sequence[Fault] = (), frame: Frame | None = None) -> None:
        self.succession, self.faults, self._traces, self._frame = succession, faults, FaultTraces(faults), frame
        count = len(succession.horizons)
        parents = np.repeat(succession.parents, count)
        cells = np.column_stack([parents, np.round(succession.xy.reshape(-1, 2) / _SAME_POINT)])
        _, first, point = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        self._point, self._parents = point.reshape(-1, count), parents[first]
        self._places = self._traces.places(succession.xy.reshape(-1, 2)[first])
        self._seen, self._blind = np.full((2, count, len(first)), np.nan)
        self._given = frame.indices if frame else []
        if frame:
            self._seen[self._given] = frame.depths(self._places.xy)
            self._blind[self._given] = frame.blind_depths(self._places.xy, self._parents)
        self._hung: dict[int, _Hanging] = {}
        fields: list[Fields] = []
        squares = np.zeros((2, count))
        reached = succession.picked.sum(axis=0)
        self._coarsest = succession.levels == succession.levels.min()
        for index in np.lexsort((np.where(self._coarsest, 0, -reached), succession.levels)).tolist():
            if index not in self._given:
                field, squares[:, index] = self._build(index)
                fields.append(field)
        self._fields = Fields.of(fields) if fields else None
        self._scale = error_scale(squares[0], squares[1], succession.burial, _ASSUMED_ERROR)

    def depths(self, xy: Array, only: int | None = None) -> Array:
        """A row for each horizon and a column for each point. With `only`, only what that horizon needs is filled."""
        depths, needed = np.full((len(self._seen), len(xy)), np.nan), set(self._hung) if only is None else {only}
        for index, hanging in reversed(self._hung.items()):
            if index in needed:
                needed |= {each for each in (hanging.above, hanging.below) if each is not None}
        if self._frame:
            depths[self._given] = self._frame.depths(xy)
        if self._fields:
            chosen = {number: index for number, index in enumerate(self._hung) if index in needed}
            kriged = self._fields.take(list(chosen)).at(self._traces.places(xy))
            for index, values in zip(chosen.values(), kriged, strict=True):
                depths[index] = self._hung[index].depth(values, depths)
        return depths

    def uncertainty(self, xy: Array) -> Array:
        """One standard deviation for each horizon that is not in the frame, at its own position."""
        hung, variance = list(self._hung), np.zeros(len(xy))
        if self._fields:
            variance[hung] = self._fields.variance(self._traces.places(xy[hung]))
        return np.hypot(self._scale * np.sqrt(variance), PICKING_ERROR)

    def on_surfaces(self, xy: Array) -> Array:
        """Whether each horizon, at its own position, is on a seismic surface."""
        return np.zeros(len(xy), bool)

    def _build(self, index: int) -> tuple[Fields, tuple[float, int]]:
        """Adds a surface. Returns its field, and what `blind_squares` makes of its wells' errors."""
        succession, built = self.succession, [*self._given, *self._hung]
        above = max((each for each in built if each < index), default=None)
        below = min((each for each in built if each > index), default=None)
        points, depth, picked = self._point[:, index], succession.depth[:, index], succession.picked[:, index]
        hanging = _Hanging(above, below)
        if self._coarsest[index] and (below in self._given or above in self._given):
            hanging = replace(hanging, follows=self._following(hanging, points, depth))
        kriging, bores = self._fit(points, depth, hanging)
        # A well that lacks this top still holds it between the tops that it does have.
        shallowest = np.fmax.reduce(succession.depth[:, : index + 1], axis=1)
        deepest = np.fmin.reduce(succession.depth[:, index:], axis=1)
        guess = hanging.depth(kriging.at(self._places[points]), self._seen[:, points])
        held = np.fmin(np.fmax(guess, shallowest), deepest)
        if (bounded := ~picked & (np.abs(held - guess) > 1)).any():
            kriging, bores = self._fit(points, np.where(bounded, held, depth), hanging)
        self._hung[index] = hanging
        seen, blind = kriging.seen_and_blind(self._places, self._parents)
        self._seen[index] = hanging.depth(seen, self._seen)
        self._blind[index] = hanging.depth(blind, self._blind)
        errors = np.where(picked[bores], self._blind[index, points[bores]] - depth[bores], np.nan)
        return kriging.field, blind_squares(errors, kriging.blind_variance, succession.parents[bores])

    def _fit(self, points: Array, depth: Array, hanging: _Hanging) -> tuple[Kriging, Array]:
        bores = _distinct(points, depth)
        at = points[bores]
        return Kriging(self._places[at], hanging.values(depth[bores], self._seen[:, at]), self._parents[at]), bores

    def _following(self, hanging: _Hanging, points: Array, depth: Array) -> float:
        """How much of a seismic surface's relief a top shares: none above an unconformity, all in a fold.

        It is the slope between what the other wells miss of the two, drawn towards the top's share of the depth.
        """
        bores = _distinct(points, depth)
        at, ground = points[bores], self.succession.ground[bores]
        start, guide = hanging.start_and_guide(self._seen[:, at])
        top = ground if hanging.above is None else start
        share = np.clip((depth[bores] - top) / np.maximum(start + guide - top, 1e-3), 0.0, 1.0)
        expected, parents = 0.0 if hanging.below is None else float(share.mean()), self._parents[at]
        if len(np.unique(parents)) < 3:
            return expected
        own, guiding = (blind_misses(self._places[at], each, parents) for each in (depth[bores] - start, guide))
        unexplained = own - guiding * (own @ guiding) / max(guiding @ guiding, 1e-9)
        noise = (unexplained @ unexplained + (own**2).mean()) / (len(np.unique(parents)) - 1) + PICKING_ERROR**2
        weight = noise / _RELIEF_SHARE_SPREAD**2
        return float(np.clip((own @ guiding + weight * expected) / (guiding @ guiding + weight), 0.0, 1.0))


def _distinct(points: Array, depth: Array) -> Array:
    """The bores that have a depth. Those that share hole here have one pick between them."""
    bores = np.flatnonzero(np.isfinite(depth))
    return np.asarray(bores[np.unique(points[bores], return_index=True)[1]])


def blind_squares(errors: Array, variance: Array, parents: Array) -> tuple[float, int]:
    """The sum of the squared errors at unit variance, with a well's bores as one, and the number of wells."""
    scored = np.isfinite(errors) & np.isfinite(variance)
    squares, parents = errors[scored] ** 2 / np.maximum(variance[scored], 0.05), parents[scored]
    return float((squares / np.bincount(parents)[parents]).sum()), len(set(parents.tolist()))


def error_scale(squares: Array, wells: Array, burial: Array, assumed: float) -> Array:
    """Each top's own blind error, drawn towards the block's for its burial where few wells have it."""
    burial, worth = np.maximum(burial, _LEAST_BURIAL), wells.max()
    measured = (squares / burial**2).sum() / max(wells.sum(), 1)
    of_block = (worth * measured + _ASSUMED_WORTH * assumed**2) / (worth + _ASSUMED_WORTH)
    # A spread taken from few wells is itself uncertain, which widens it as in Student's t.
    return np.asarray(np.sqrt((squares + 2 * of_block * burial**2) / (wells + 2) * (worth + 3) / (worth + 1)))
