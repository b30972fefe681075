"""Weighing several offsets at each row of a target, and blending their curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, known_only, mean_of_known, running_sum, weighted_mean

_NEAR = 100.0  # metres within which a well is no better for being nearer
_UNKNOWN_SEALING = 0.3  # for the weights; the ranges take such a fault as sealing


class Weighting(NamedTuple):
    """How a property carries between wells."""

    falloff: float  # the power of distance
    like_burial: float  # the difference in burial that halves a weight
    sealed_off: float  # the share of a weight that a sealing fault takes
    shared_in_clusters: bool


# Rock changes slowly across a block, and each well's logs have noise of their own that many wells average out.
# Pressure and mud are more local, and wells that huddle share their surprises.
ROCK = Weighting(1.0, 150.0, 0.5, False)
PRESSURE = Weighting(2.0, 350.0, 0.95, True)


@dataclass(frozen=True, eq=False)
class Blend:
    """Each matrix has a row for each match, and a column for each row of the target.

    With `in_turn` nothing is averaged: each row comes from the first match that has a value there.
    """

    matches: Sequence[Match]
    in_turn: bool = False
    # What place alone makes of the weights, by depth and by tops.
    _by_reach: dict[Weighting, tuple[Array, Array]] = field(default_factory=dict, init=False, repr=False)

    @property
    def target(self) -> DepthGrid:
        return self.matches[0].target

    @cached_property
    def distance(self) -> Array:
        return np.array([match.distance for match in self.matches])

    @cached_property
    def extra_burial(self) -> Array:
        return np.array([match.extra_burial for match in self.matches])

    @cached_property
    def barrier(self) -> Array:
        return np.array([match.sealing(unknown=1.0) for match in self.matches])

    @cached_property
    def quality(self) -> Array:
        return np.array([match.quality for match in self.matches])

    def by_tops(self, curves: Sequence[Array]) -> Array:
        """Each offset's curve at the matching place in the same unit."""
        return _take(curves, *self._rows_by_tops)

    def by_depth(self, curves: Sequence[Array]) -> Array:
        return _take(curves, *self._rows_by_depth)

    def weights(self, reach: Weighting, present: Array, *, by_tops: bool = True) -> Array:
        """Greater for a near well, with no fault between, in which the unit has a like burial and thickness.

        `present` says, from 0 to 1, how far each offset has something to give at each row.
        """
        present = present * self._tied if by_tops else present
        if self.in_turn:
            return present * 1e-12 ** np.arange(len(self.matches))[:, None]
        alone = self.independence(present) if reach.shared_in_clusters else self._share_of_well(present)
        if reach not in self._by_reach:
            near = np.sqrt(1 / (self.distance**2 + _NEAR**2)) ** reach.falloff
            if self.matches[0].faults:
                near *= 1 - reach.sealed_off * self._sealing
            near /= 1 + (self.extra_burial / reach.like_burial) ** 2
            self._by_reach[reach] = near, near * self._likeness
        return alone * self._by_reach[reach][by_tops]

    def independence(self, present: Array) -> Array:
        """Bores that share hole count as one well, and so, nearly, do wells that huddle as seen from the target."""
        share = self._share_of_well(present)
        return share / np.maximum(self._declustering @ share, 1.0)

    def both_ways(self, curves: Sequence[Array], reach: Weighting, trust: Sequence[Array] = ()) -> tuple[Array, Array]:
        """The weighted mean through the tops, and the one by depth. `trust` runs from 0 to 1 along each offset."""

        def mean(take: Callable[[Sequence[Array]], Array], by_tops: bool) -> Array:
            values = take(curves)
            weights = self.weights(reach, np.isfinite(values), by_tops=by_tops)
            return weighted_mean(values, weights * (np.nan_to_num(take(trust)) if trust else 1.0))

        return mean(self.by_tops, True), mean(self.by_depth, False)

    def count_wells(self, present: Array) -> Array:
        """How many independent wells are present at each row."""
        return np.rint(self._share_of_well(present).sum(axis=0)).astype(int)

    def _share_of_well(self, present: Array) -> Array:
        if self._same_well.sum() == len(self.matches):
            return present
        return present / np.maximum(self._same_well @ present, 1.0)

    @cached_property
    def _tied(self) -> Array:
        return self.quality > 0

    @cached_property
    def _rows_by_tops(self) -> tuple[Array, Array]:
        return _with_gaps([match.by_tops for match in self.matches])

    @cached_property
    def _rows_by_depth(self) -> tuple[Array, Array]:
        return _with_gaps([match.by_depth for match in self.matches])

    @cached_property
    def _same_well(self) -> Array:
        families = np.array([match.offset.well.parent_key for match in self.matches])
        return (families[:, None] == families).astype(float)

    @cached_property
    def _declustering(self) -> Array:
        """Near 1 for two offsets that are much closer to each other than to the target."""
        places = np.array([match.offset.place for match in self.matches])
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        reach = 0.7 * np.linalg.norm(places - self.target.place, axis=1) + _NEAR
        return np.maximum(np.exp(-((apart / reach[:, None]) ** 2)), self._same_well)

    @cached_property
    def _sealing(self) -> Array:
        return np.array([match.sealing(unknown=_UNKNOWN_SEALING) for match in self.matches])

    @cached_property
    def _likeness(self) -> Array:
        """Of each offset's unit to the target's, in name and in thickness."""
        return self.quality / (1 + 2 * np.log(np.maximum([match.stretch_factor for match in self.matches], 1e-3)) ** 2)


def mix(by_tops: Array, by_depth: Array, depth_share: Array | float) -> Array:
    """A share of each, or whichever exists."""
    return first_known((1 - depth_share) * by_tops + depth_share * by_depth, by_tops, by_depth)


def robust_mean(values: Array, weights: Array, scale: float) -> Array:
    """A weighted mean in which a value further than `scale` from the rest counts for less."""
    values, weights = known_only(values, weights)
    mean, trust = mean_of_known(values, weights), np.empty_like(values)
    for _ in range(2):
        # weights / sqrt(scale^2 + (values - mean)^2), in place: this is most of a prediction's arithmetic.
        np.square(np.subtract(values, mean, out=trust), out=trust)
        np.sqrt(np.add(trust, scale**2, out=trust), out=trust)
        mean = mean_of_known(values, np.divide(weights, trust, out=trust))
    return mean


def heaviest(labels: Array, weights: Array, window: int = 1) -> Array:
    """At each row, the whole-number label with the most weight behind it; 0 where there is none."""
    labels, count = np.fmax(labels, 0).astype(int), labels.shape[1]
    kinds = labels.max(initial=0) + 1
    totals = np.bincount((labels * count + np.arange(count)).ravel(), weights.ravel(), kinds * count)
    totals = totals.reshape(kinds, count)[1:]
    behind = totals.sum(axis=0)
    votes = [running_sum(shares, window) for shares in totals / np.maximum(behind, 1e-300)]
    return np.where(behind > 0, np.argmax(votes, axis=0) + 1 if votes else 0, 0)


def _with_gaps(rows: Sequence[Array]) -> tuple[Array, Array]:
    stacked = np.array(rows)
    return stacked, stacked < 0


def _take(curves: Sequence[Array], rows: Array, gaps: Array) -> Array:
    taken = np.empty(rows.shape)
    for curve, own, out in zip(curves, rows, taken, strict=True):
        np.asarray(curve, float).take(own, out=out, mode="clip")  # the default mode would copy twice
    np.copyto(taken, np.nan, where=gaps)
    return taken
