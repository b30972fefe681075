"""Weighing several offsets at each row of a target, and blending their curves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.rows import Rows
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array, first_known, weighted_mean

# Rock changes slowly across a block, so many wells average out its noise. Pressure and mud are more local.
ROCK_FALLOFF = 1.0
PRESSURE_FALLOFF = 2.0
_NEAR = 100.0  # metres within which a well is no better for being nearer
_LIKE_BURIAL = 300.0  # a difference in burial that halves a weight


@dataclass(frozen=True, eq=False)
class Blend:
    """Each matrix has a row for each match, and a column for each row of the target.

    With `in_turn` nothing is averaged: each row comes from the first match that has a value there.
    """

    matches: Sequence[Match]
    in_turn: bool = False

    @property
    def target(self) -> Rows:
        return self.matches[0].target

    @cached_property
    def distance(self) -> Array:
        return np.array([match.distance for match in self.matches])

    @cached_property
    def extra_burial(self) -> Array:
        return np.array([match.extra_burial for match in self.matches])

    @cached_property
    def barrier(self) -> Array:
        return np.array([match.barrier for match in self.matches])

    @cached_property
    def quality(self) -> Array:
        return np.array([match.quality for match in self.matches])

    @cached_property
    def well_share(self) -> Array:
        """Bores that share hole count as one well between them."""
        families = [match.offset.well.family for match in self.matches]
        bores = Counter(families)
        return np.array([[1 / bores[family]] for family in families])

    def by_tops(self, curves: Sequence[Array]) -> Array:
        """Each offset's curve at the matching place in the same unit."""
        return np.array([_take(curve, match.by_tops) for curve, match in zip(curves, self.matches, strict=True)])

    def by_depth(self, curves: Sequence[Array]) -> Array:
        return np.array([_take(curve, match.by_depth) for curve, match in zip(curves, self.matches, strict=True)])

    def weights(self, falloff: float, *, by_tops: bool = True) -> Array:
        """Greater for a near well, with no fault between, in which the unit has a like burial and thickness."""
        if self.in_turn:
            order = 1e-12 ** np.arange(len(self.matches))[:, None]
            return order * (self.quality > 0 if by_tops else np.ones_like(self.quality))
        sealed = 0.5 if falloff == ROCK_FALLOFF else 0.95
        near = (self.distance**2 + _NEAR**2) ** (-falloff / 2) * (1 - sealed * self.barrier)
        weights = self.well_share * near / (1 + (self.extra_burial / _LIKE_BURIAL) ** 2)
        return weights * self._like_thickness * self.quality if by_tops else weights

    def both_ways(self, curves: Sequence[Array], falloff: float) -> tuple[Array, Array]:
        """The weighted mean through the tops, and the one by depth."""
        return (
            weighted_mean(self.by_tops(curves), self.weights(falloff)),
            weighted_mean(self.by_depth(curves), self.weights(falloff, by_tops=False)),
        )

    def count_wells(self, present: Array) -> Array:
        """How many independent wells are present at each row."""
        families = np.array([match.offset.well.family for match in self.matches])
        return np.sum([present[families == family].any(axis=0) for family in set(families)], axis=0)

    @cached_property
    def _like_thickness(self) -> Array:
        return 1 / (1 + 2 * np.log(np.maximum([match.stretch_factor for match in self.matches], 1e-3)) ** 2)


def mix(by_tops: Array, by_depth: Array, depth_share: Array | float) -> Array:
    """A share of each, or whichever exists."""
    return first_known((1 - depth_share) * by_tops + depth_share * by_depth, by_tops, by_depth)


def robust_mean(values: Array, weights: Array, scale: float) -> Array:
    """A weighted mean in which a value further than `scale` from the rest counts for less."""
    mean = weighted_mean(values, weights)
    for _ in range(2):
        mean = weighted_mean(values, weights / np.sqrt(1 + ((values - mean) / scale) ** 2))
    return mean


def heaviest(labels: Array, weights: Array) -> Array:
    """At each row, the whole-number label with the most weight behind it; 0 where there is none."""
    present = np.unique(labels[labels > 0])
    votes = [np.zeros(labels.shape[1]), *(np.where(labels == label, weights, 0.0).sum(axis=0) for label in present)]
    return np.append(0, present).astype(int)[np.argmax(votes, axis=0)]


def _take(curve: Array, rows: Array) -> Array:
    return np.where(rows >= 0, curve[rows], np.nan)
