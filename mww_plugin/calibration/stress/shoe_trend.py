"""How one kind of shoe test varies over a block: a trend with depth and pressure, plus what near tests add.

It is a Gaussian process on the tests' departure, in sg, from an expected curve.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array

# Standard deviations in sg: of one test, of a well's neighbourhood, and of a depth within that neighbourhood.
_SCATTER, _REGIONAL, _LOCAL = 0.05, 0.04, 0.06
_ACROSS, _DOWN = 10_000.0, 150.0  # metres over which those last two fade
_KNOT_STEP = 20


class ShoeSites(NamedTuple):
    """In sg, `normal_effective` is overburden less hydrostatic, and `overpressure` is pore less hydrostatic."""

    x: Array
    y: Array
    burial: Array
    normal_effective: Array
    overpressure: Array

    def take(self, chosen: Array) -> "ShoeSites":
        return ShoeSites(*(values[chosen] for values in self))

    def trend_terms(self) -> Array:
        """Each scaled by how far it may move the trend."""
        level = np.full(len(self.x), 0.2)
        return np.column_stack(
            [level, 0.6 * (self.normal_effective - 0.7), 3e-5 * (self.burial - 1500), 0.2 * self.overpressure]
        )


@dataclass(frozen=True, eq=False)
class ShoeTrend:
    places: ShoeSites
    departure: Array

    def at(self, places: ShoeSites) -> Array:
        return _covariance(places, self.places) @ self._weights

    def along(self, well: ShoeSites) -> Array:
        """The same down a well. What near tests add changes slowly, so it is worked out only every few rows."""
        rows = np.arange(len(well.x))
        knots = np.append(rows[:-1:_KNOT_STEP], rows[-1])
        local = np.interp(rows, knots, _local_covariance(well.take(knots), self.places) @ self._weights)
        return well.trend_terms() @ (self.places.trend_terms().T @ self._weights) + local

    def beyond(self, burial: Array) -> Array:
        """Metres above (negative) or below (positive) the depths that the tests speak for."""
        return burial - np.clip(burial, self.places.burial.min() - _DOWN, self.places.burial.max() + _DOWN)

    @cached_property
    def _weights(self) -> Array:
        covariance = _covariance(self.places, self.places)
        # Shallow tests scatter more, and a test far from the rest is trusted less each round.
        usual = _SCATTER**2 * (1 + (400 / np.maximum(self.places.burial, 50)) ** 2)
        weights = np.linalg.solve(covariance + np.diag(usual), self.departure)
        for _ in range(4):
            surprise = np.abs(self.departure - covariance @ weights) / np.sqrt(usual)
            weights = np.linalg.solve(
                covariance + np.diag(usual * np.maximum.reduce([np.ones_like(usual), surprise, surprise**2 / 2.5])),
                self.departure,
            )
        return weights


def _covariance(these: ShoeSites, those: ShoeSites) -> Array:
    return these.trend_terms() @ those.trend_terms().T + _local_covariance(these, those)


def _local_covariance(these: ShoeSites, those: ShoeSites) -> Array:
    near = np.exp(-np.hypot(these.x[:, None] - those.x, these.y[:, None] - those.y) / _ACROSS)
    level = np.exp(-0.5 * ((these.burial[:, None] - those.burial) / _DOWN) ** 2)
    return near * (_REGIONAL**2 + _LOCAL**2 * level)
