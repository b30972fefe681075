"""Where an offset's tops may lie in another well, summed over every way of aligning their logs.

It is dynamic time warping made probabilistic, as a hidden Markov model. Going down the target cell by cell, the place
in the offset advances by one cell, or skips rock that the target lacks, or waits while the target has rock of its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.matching.log_shape import CELL, LogShape
from mww_plugin.physics.arrays import Array

_BELOW_TD = 20  # cells added to each offset, in which a deeper target can end
_START = 30.0  # cells: how far from the offset's ground the target's is expected to match
_LEAST_SPREAD = 20.0  # metres, added to the prognosis' uncertainty
_FLOOR = 1e-15  # no state becomes impossible, so single precision never underflows


@dataclass(frozen=True, eq=False)
class LoggedOffset:
    """A well that has both logs and tops. `tops` are below sea level by key, and `distance` is in metres."""

    name: str
    shape: LogShape
    tops: Mapping[str, float]
    distance: float


def passing_chances(
    target: LogShape, offsets: Sequence[LoggedOffset], prognosis: Mapping[str, tuple[float, float]]
) -> list[dict[str, Array]]:
    """For each offset, and each top that its logs cover: the chance that the target passes it just above each cell.

    What is left of 1 lies below TD. `prognosis` has the target's expected depth of each top and its uncertainty.
    """
    width = max(len(each.shape.cells) for each in offsets) + _BELOW_TD
    likelihood = np.stack([_likelihood(target, each, prognosis, width) for each in offsets], axis=1)
    places, chances = _posterior(likelihood), []
    for number, offset in enumerate(offsets):
        at_or_below = np.cumsum(places[:, number, ::-1], axis=1)[:, ::-1]
        cells = {
            key: round((depth - offset.shape.ground) / CELL)
            for key, depth in offset.tops.items()
            if key in prognosis and offset.shape.is_logged_at(depth)
        }
        passed = {key: at_or_below[:, cell] / at_or_below[:, 0] for key, cell in cells.items()}
        chances.append({key: np.diff(each, prepend=0).clip(0) for key, each in passed.items()})
    return chances


def _likelihood(
    target: LogShape, offset: LoggedOffset, prognosis: Mapping[str, tuple[float, float]], width: int
) -> Array:
    """For each cell of the target and of the offset: exp(gain (likeness - threshold)) (1 + z^2)^-pull.

    z is the distance from the prognosed alignment, in its standard deviations. Where either has no log, only z counts.
    """
    theirs = offset.shape
    likeness = target.cells @ theirs.cells.T
    likeness -= np.float32(constants.SHAPE_THRESHOLD) * np.outer(target.logged[::CELL], theirs.logged[::CELL])
    shared = sorted((depth, *prognosis[key]) for key, depth in offset.tops.items() if key in prognosis)
    source, expected, spread = np.array([(theirs.ground, target.ground, 0.0), *shared]).T
    depth = theirs.ground + CELL * np.arange(width)
    expected = np.interp(depth, source, np.maximum.accumulate(expected)) + np.maximum(depth - source[-1], 0)
    spread = np.interp(depth, source, spread) + _LEAST_SPREAD
    away = (target.depth[::CELL, None].astype(np.float32) - expected.astype(np.float32)) / spread.astype(np.float32)
    score = -constants.SHAPE_PULL * np.log(1 + away**2)
    score[:, : likeness.shape[1]] += constants.SHAPE_GAIN * likeness
    return np.asarray(np.exp(score))


def _posterior(likelihood: Array) -> Array:
    """The forward-backward algorithm (Rabiner, 1989), for all offsets at once. Each row has a scale of its own."""
    rows, offsets, width = likelihood.shape
    opens, lasts = constants.SHAPE_GAP, constants.SHAPE_GAP_LASTS
    growth = lasts ** -np.arange(width, dtype=float)
    decay = opens * (1 - lasts) / growth

    def advanced(chance: Array) -> Array:
        """By one cell, or by a skip whose length is geometric."""
        after = (np.cumsum(chance * growth, axis=1) * decay).astype(np.float32)
        after[:, 1:] += (1 - opens) * chance[:, :-1]
        return np.asarray(after + _FLOOR)

    forward = np.empty((rows, 2, offsets, width), np.float32)
    matched = np.tile(np.exp(-np.arange(width, dtype=np.float32) / _START) + _FLOOR, (offsets, 1))
    waiting = np.zeros_like(matched)
    for row in range(rows):
        moving = (1 - opens) * matched + (1 - lasts) * waiting
        matched, waiting = likelihood[row] * advanced(moving), opens * matched + lasts * waiting
        scale = 1 / (matched.sum(axis=1) + waiting.sum(axis=1))[:, None]
        matched, waiting = forward[row] = matched * scale, waiting * scale
    matched = waiting = np.ones_like(matched)
    for row in reversed(range(rows)):
        forward[row, 0] = forward[row, 0] * matched + forward[row, 1] * waiting
        moving = advanced((likelihood[row] * matched)[:, ::-1])[:, ::-1]
        matched, waiting = (1 - opens) * moving + opens * waiting, (1 - lasts) * moving + lasts * waiting
        scale = 1 / waiting.max(axis=1)[:, None]
        matched, waiting = matched * scale, waiting * scale
    return forward[:, 0]
