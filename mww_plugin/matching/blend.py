"""Weighing several offsets at each row of a target, and blending their curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, Window, first_known, known_only, mean_of_known, running_sum, weighted_mean

_NEAR = 100.0  # metres within which a well is no better for being nearer


@dataclass(frozen=True, eq=False)
class Blend:
    """Each matrix has a row for each match, and a column for each row of the target.

    With `in_turn` nothing is averaged: each row comes from the first match that has a value there.
    """

    matches: Sequence[Match]
    in_turn: bool = False

    @property
    def target(self) -> DepthGrid:
        return self.matches[0].target

    @cached_property
    def distance(self) -> Array:
        return np.array([match.distance for match in self.matches])

    @cached_property
    def extra_burial(self) -> Array:
        return np.array([match.extra_burial for match in self.matches])

    def sealing(self, unknown: float) -> Array:
        """From 0 to 1, of the tightest fault on the way to each offset. `unknown` stands for one that states none."""
        if not self.matches[0].faults:
            return np.broadcast_to(0.0, self.distance.shape)
        return np.array([match.sealing(unknown=unknown) for match in self.matches])

    @cached_property
    def quality(self) -> Array:
        return np.array([match.quality for match in self.matches])

    def by_tops(self, curves: Sequence[Array]) -> Array:
        """Each offset's curve at the matching place in the same unit."""
        return _take(curves, *self._rows_by_tops)

    def among(self, chosen: Sequence[int]) -> "Blend":
        """Of the matches with these numbers."""
        return Blend([self.matches[number] for number in chosen], self.in_turn)

    def by_depth(self, curves: Sequence[Array]) -> Array:
        return _take(curves, *self._rows_by_depth)

    def by_burial(self, curves: Sequence[Array]) -> Array:
        """Each offset's curve at the same depth below the seabed or ground."""
        return _take(curves, *self._rows_by_burial)

    def both_at(self, curves: Sequence[Array], at: Array) -> Array:
        """`by_tops` and `by_burial`, for some of the target's rows only."""
        ways = (self._rows_by_tops, self._rows_by_burial)
        return np.array([_take(curves, rows[:, at], gaps[:, at]) for rows, gaps in ways])

    def log_weights(self, present: Array, *, by_tops: bool = True) -> Array:
        """w = (1 - f s) / (sqrt(r^2 + 100^2) (1 + (dz/Z)^2)), and through the tops also the units' likeness.

        Rock changes slowly across a block, and each well's logs have noise of their own that many wells average out,
        so the weight falls only as the distance r. `present` says where each offset has a log.
        """
        present = present * self._tied if by_tops else present
        if self.in_turn:
            return self.first_present(present)
        return self.share_of_well(present) * self._log_nearness * (self._likeness if by_tops else 1.0)

    def log_means(self, curves: Sequence[Array]) -> tuple[Array, Array]:
        """The weighted mean through the tops, and the one by depth."""
        by_tops, by_depth = self.by_tops(curves), self.by_depth(curves)
        return (
            weighted_mean(by_tops, self.log_weights(np.isfinite(by_tops))),
            weighted_mean(by_depth, self.log_weights(np.isfinite(by_depth), by_tops=False)),
        )

    @staticmethod
    def first_present(present: Array) -> Array:
        """1 for the first offset that is present at each row, and 0 for the others."""
        return np.asarray((present > 0) * (np.cumsum(present > 0, axis=0) == 1), float)

    def count_wells(self, present: Array) -> Array:
        """How many independent wells are present at each row."""
        return np.rint(self.share_of_well(present).sum(axis=0)).astype(int)

    def share_of_well(self, present: Array) -> Array:
        """`present`, divided among the bores that share hole, so that together they count as one well."""
        if self._same_well.sum() == len(self.matches):
            return present
        return present / np.maximum(self._same_well @ present, 1.0)

    @cached_property
    def _log_nearness(self) -> Array:
        near = (1 - constants.LOG_SEALED_LOSS * self.sealing(constants.UNKNOWN_SEALING)) / np.sqrt(
            self.distance**2 + _NEAR**2
        )
        return np.asarray(near / (1 + (self.extra_burial / constants.LOG_BURIAL) ** 2))

    @cached_property
    def _rows_by_burial(self) -> tuple[Array, Array]:
        return _with_gaps([match.by_burial for match in self.matches])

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
    def _likeness(self) -> Array:
        """Of each offset's unit to the target's, in name and in thickness."""
        return self.quality / (
            1 + constants.LOG_STRETCH * np.log(np.maximum([match.stretch_factor for match in self.matches], 1e-3)) ** 2
        )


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


def heaviest(labels: Array, weights: Array, window: Window = 1) -> Array:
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
    taken = np.array([curve[own] for curve, own in zip(curves, rows, strict=True)], float)
    np.copyto(taken, np.nan, where=gaps)
    return taken
