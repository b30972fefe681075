"""Correcting a prediction with what is seen at the target itself, by seismic or in the hole.

The prediction's error is a Gaussian process down the well. Misfits that are seen give its mean elsewhere, and take
away part of its variance.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array, bin_means

NOTICEABLE = 0.02  # sg; a smaller change is not reported


@dataclass(frozen=True, eq=False)
class Knots:
    """A well in stretches of `length` rows, one of which ends just above the row `edge`."""

    rows: DepthGrid
    length: int
    edge: int = 0

    def __len__(self) -> int:
        return int(self._index[-1]) + 1

    @cached_property
    def _index(self) -> Array:
        return (np.arange(len(self.rows)) + -self.edge % self.length) // self.length

    @cached_property
    def md(self) -> Array:
        """Each knot's mean measured depth, in metres."""
        return self.mean(self.rows.md)

    @cached_property
    def burial(self) -> Array:
        """Each knot's mean depth below the seabed or ground, in metres."""
        return self.mean(self.rows.burial)

    def mean(self, values: Array) -> Array:
        """From rows to knots; NaN where a knot has no value."""
        return bin_means(self._index, np.asarray(values, float), len(self))

    def on_rows(self, values: Array) -> Array:
        """From knots to rows, by straight lines."""
        return np.interp(self.rows.md, self.md, values)

    def fading(self, length: float) -> Array:
        """The correlation between every two knots, for an error that lasts over `length` metres of rock."""
        return np.exp(-self._apart / length)

    def covariance(self, deviation: Array, length: float) -> Array:
        """C_ij = s_i s_j exp(-distance_ij / length), from each knot's standard deviation s."""
        return np.outer(deviation, deviation) * self.fading(length)

    def fading_by_unit(self, length: float) -> Array:
        """`fading`, for an error of which a share is each unit's own."""
        unit = self.rows.unit[self.rows.index(self.md)]
        return self.fading(length) * np.where(unit[:, None] == unit, 1.0, 1 - constants.UNIT_SHARE)

    def log_correlation(self) -> Array:
        """Of a matched log's errors: those of beds, of the well, and of each unit."""
        lasting = self.fading_by_unit(constants.ERROR_LENGTH)
        return constants.BED_SHARE * self.fading(constants.BED_LENGTH) + (1 - constants.BED_SHARE) * lasting

    @cached_property
    def _apart(self) -> Array:
        # Along a horizontal hole the rock changes too, but far more slowly.
        return np.hypot(self.burial[:, None] - self.burial, 0.1 * (self.md[:, None] - self.md))


class Update(NamedTuple):
    """The error's mean and variance at each knot, and the log of how likely the misfits were."""

    shift: Array
    variance: Array
    likelihood: float


def condition(error: Array, misfit: Array, noise: Array, response: Array | None = None) -> Update:
    """`error` and `noise` are covariances. `misfit`, NaN where unseen, is `response` times the error, plus noise."""
    seen = np.isfinite(misfit)
    view = (np.eye(len(misfit)) if response is None else response)[seen]
    between = view @ error
    total = between @ view.T + noise[np.ix_(seen, seen)]
    solved = np.linalg.solve(total, np.column_stack([misfit[seen], between]))
    return Update(
        between.T @ solved[:, 0],
        np.maximum(np.diag(error) - (between * solved[:, 1:]).sum(axis=0), 0.0),
        float(-0.5 * (misfit[seen] @ solved[:, 0] + np.linalg.slogdet(total)[1])),
    )
