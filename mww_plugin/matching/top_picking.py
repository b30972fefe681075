"""Picking a well's tops from its offsets' alignments, the steps in its own logs and the prognosis.

Each depth gets a score for each top, which is a weighted sum of clues. A chain then holds the tops in their order, at
about their prognosed thicknesses. Depths are below sea level, in metres.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.matching.alignment import LoggedOffset, passing_chances
from mww_plugin.matching.log_shape import CELL, LogShape
from mww_plugin.physics.arrays import Array

CLUE_WEIGHTS = {
    "prognosis": constants.PICK_PROGNOSIS,
    "logged": constants.PICK_LOGGED,
    "any step": constants.PICK_ANY_STEP,
    "any offset": constants.PICK_ANY_OFFSET,
    "every offset": constants.PICK_EVERY_OFFSET,
    "gamma step": constants.PICK_GAMMA_STEP,
    "other steps": constants.PICK_OTHER_STEPS,
}
_BELOW_TD = 1000  # metres of depths that stand for "not reached"
_LEAST_SPREAD = 5.0  # metres, added to the prognosis' uncertainty
_STRAY = 4e-6  # for each metre: the chance that an alignment is simply wrong
_SHARP, _BROAD = 4.0, 30.0  # metres: the tolerances within which a pick is right, and nearly right
_PATTERN, _SEARCHED = 10, 60  # cells on either side of a top
_LEAST_UNCERTAINTY = 2.0  # metres; two interpreters differ by as much


class Boundary(NamedTuple):
    """The keys of the units that start together, and their prognosed depth with its standard deviation."""

    keys: tuple[str, ...]
    depth: float
    uncertainty: float


@dataclass(frozen=True, eq=False)
class Picked:
    """`chances` is the probability of each metre from the ground down. `offsets` counts those with a log at the top."""

    depth: float
    uncertainty: float
    chances: Array
    offsets: int


def pick_tops(target: LogShape, offsets: Sequence[LoggedOffset], boundaries: Sequence[Boundary]) -> list[Picked]:
    """One for each of the boundaries, which are in order. A depth below TD says only that it was not reached."""
    clues, voters = gather_clues(target, offsets, boundaries)
    scores = np.einsum("c,bcz->bz", list(CLUE_WEIGHTS.values()), clues)
    scores[:, : len(target.logged)] += constants.PICK_REACHED
    chances = _chained(np.exp(scores - scores.max(axis=1, keepdims=True)), _expected_rows(target, boundaries))
    rows = _best_in_order(_blurred(chances, _SHARP) + _blurred(chances, _BROAD))
    return [
        Picked(target.ground + row, _uncertainty(each[: len(target.logged)], row), each, count)
        for row, each, count in zip(rows, chances, voters, strict=True)
    ]


def gather_clues(
    target: LogShape, offsets: Sequence[LoggedOffset], boundaries: Sequence[Boundary]
) -> tuple[Array, list[int]]:
    """By boundary, clue of `CLUE_WEIGHTS` and metre; and for each boundary, how many offsets had a say."""
    prognosis = {key: (each.depth, each.uncertainty) for each in boundaries for key in each.keys}
    passing, drilled = passing_chances(target, offsets, prognosis), len(target.logged)
    rows, steps = np.arange(drilled + _BELOW_TD), target.steps
    clues, voters = np.zeros((len(boundaries), len(CLUE_WEIGHTS), len(rows))), []
    clues[:, 1, :drilled] = target.logged
    clues[:, 2, :drilled] = np.sqrt((steps**2).sum(axis=(0, 1)) / np.maximum((steps != 0).sum(axis=(0, 1)), 1))
    for boundary, expected, own in zip(boundaries, _expected_rows(target, boundaries), clues, strict=True):
        own[0] = -np.log1p(((rows - expected) / (boundary.uncertainty + _LEAST_SPREAD)) ** 2)
        votes = [
            (offset, key, chances[key])
            for offset, chances in zip(offsets, passing, strict=True)
            if (key := _first_in(boundary.keys, chances))
        ]
        voters.append(len(votes))
        if votes:
            own[3:] = _offsets_clues(target, votes)
    return clues, voters


def better_fit_nearby(target: LogShape, offsets: Sequence[LoggedOffset], key: str, depth: float) -> float:
    """How much more like the offsets' logs around this top the target's are somewhere near, than at `depth`.

    It aligns nothing, so it takes under a millisecond. Each offset must have a log at the top.
    """
    around, taper = np.arange(-_PATTERN, _PATTERN + 1), np.hanning(2 * _PATTERN + 3)[1:-1]

    def cells(shape: LogShape, middle: float, steps: Array) -> Array:
        return shape.cells.take(round((middle - shape.ground) / CELL) + steps, axis=0, mode="clip")

    pattern = np.average([cells(each.shape, each.tops[key], around) for each in offsets], 0, _say(offsets))
    shifts = np.arange(-_SEARCHED - _PATTERN, _SEARCHED + _PATTERN + 1)
    likeness = cells(target, depth, shifts) @ pattern.T * taper / taper.sum()
    fits = sum(likeness[step : step + 2 * _SEARCHED + 1, step] for step in range(len(around)))
    return float(np.max(fits) - np.max(np.take(fits, _SEARCHED + np.arange(-2, 3))))


def _say(offsets: Sequence[LoggedOffset]) -> Array:
    weights = np.array([1 / (each.distance + constants.PICK_DISTANCE) for each in offsets])
    return np.asarray(weights / weights.sum())


def _first_in(keys: Sequence[str], known: Mapping[str, object]) -> str:
    return next((key for key in keys if key in known), "")


def _expected_rows(target: LogShape, boundaries: Sequence[Boundary]) -> Array:
    return np.minimum([each.depth - target.ground for each in boundaries], len(target.logged) + 0.7 * _BELOW_TD)


def _offsets_clues(target: LogShape, votes: Sequence[tuple[LoggedOffset, str, Array]]) -> Array:
    """Whether any and whether every alignment puts the top at a depth, and whether the logs step there as theirs do."""
    weights, chances = _say([each for each, *_ in votes]), np.array([each for *_, each in votes], float)
    rows, cell_tops = np.arange(len(target.logged)), CELL * (np.arange(chances.shape[1]) - 0.5)
    unreached = (1 - chances.sum(axis=1)).clip(0) / _BELOW_TD
    in_hole = np.array(
        [
            np.log(_blurred(weights @ chances, 1.0) / CELL + _STRAY),
            weights @ np.log(_blurred(chances, 2.0) / CELL + _STRAY),
        ]
    )
    theirs = [offset.shape.steps[..., round(offset.tops[key] - offset.shape.ground)] for offset, key, _ in votes]
    agreement = np.einsum("ls,lsz->lz", np.einsum("o,ols->ls", weights, theirs)[:, :2], target.steps[:, :2])
    drilled = [*(np.interp(rows, cell_tops, each) for each in in_hole), agreement[0], agreement[1:].sum(axis=0)]
    below = [np.log(weights @ unreached + _STRAY), weights @ np.log(unreached + _STRAY), 0.0, 0.0]
    return np.hstack([drilled, np.repeat(np.array(below)[:, None], _BELOW_TD, axis=1)])


def _chained(own: Array, expected: Array) -> Array:
    """Each boundary's probabilities given all the others', by forward-backward along the column.

    A thickness t has the weight 1 / (1 + ((t - prognosed) / (least + share * prognosed))^2), and is never negative.
    """
    size = own.shape[1]
    thickness, prognosed = np.arange(size), np.diff(expected)[:, None]
    spread = constants.PICK_THICKNESS + constants.PICK_THICKNESS_SHARE * prognosed
    length = 1 << (2 * size).bit_length()
    kernels = np.fft.rfft(1 / (1 + ((thickness - prognosed) / spread) ** 2), length)

    def sweep(own: Array, kernels: Array) -> Array:
        carried = [np.ones(size)]
        for each, kernel in zip(own[:-1], kernels, strict=True):
            below = np.fft.irfft(np.fft.rfft(carried[-1] * each, length) * kernel)[:size]
            carried.append(np.maximum(below / below.max(), 1e-12))
        return np.array(carried)

    chances = own * sweep(own, kernels) * sweep(own[::-1, ::-1], kernels[::-1])[::-1, ::-1]
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def _best_in_order(worth: Array) -> list[int]:
    """The rows, each below the one before, with the greatest total worth."""
    total = worth.copy()
    for number in range(1, len(total)):
        total[number] += np.append(-np.inf, np.maximum.accumulate(total[number - 1])[:-1])
    rows = [total.shape[1]]
    for each in total[::-1]:
        rows.append(int(each[: rows[-1]].argmax()))
    return rows[:0:-1]


def _uncertainty(chances: Array, row: int) -> float:
    """The mean distance from the pick, scaled to the errors of blind picks. An RMS would rest on remote chances."""
    mean = chances @ np.abs(np.arange(len(chances)) - row) / chances.sum()
    return float(np.hypot(constants.PICK_UNCERTAINTY * mean, _LEAST_UNCERTAINTY))


def _blurred(values: Array, width: float) -> Array:
    """Along the last axis, by a bell curve with this standard deviation in samples."""
    reach = int(3 * width)
    bell = np.exp(-((np.arange(-reach, reach + 1) / width) ** 2) / 2)
    return np.apply_along_axis(np.convolve, -1, values, bell / bell.sum())[..., reach:-reach]
