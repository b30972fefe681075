"""Filters for curves that have gaps."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[Any]
# A number of samples or, where they are uneven, the first one around each and the one after the last.
Window = int | tuple[Array, Array]


def running_sum(values: Array, window: Window) -> Array:
    """Sum over a window that is centred on each sample. A number of samples is rounded up to an odd one."""
    if isinstance(window, tuple):
        total = np.concatenate([[0.0], values]).cumsum()
        return np.asarray(total[window[1]] - total[window[0]])
    half = window // 2
    total = np.concatenate([np.zeros(half + 1), values, np.zeros(half)]).cumsum()
    return total[2 * half + 1 :] - total[: len(values)]


def running_mean(values: Array, window: Window) -> Array:
    """Centred mean of the samples that exist. NaN where the window holds none."""
    known = np.isfinite(values)
    count = running_sum(known, window)
    return running_sum(np.where(known, values, 0.0), window) / np.where(count > 0.5, count, np.nan)


def smooth(values: Array, window: Window) -> Array:
    """A running mean that leaves gaps as they are."""
    return np.where(np.isfinite(values), running_mean(values, window), np.nan)


def running_median(values: Array, window: int, *, fewest: int, at: Array) -> Array:
    """At the samples marked `at`, the median of those that exist in the window. NaN elsewhere, or with too few."""
    padded = np.concatenate([np.full(window // 2, np.nan), values, np.full((window - 1) // 2, np.nan)])
    ordered = np.sort(sliding_window_view(padded, window)[at], axis=1)  # NaN goes last
    total = np.append(0, np.isfinite(padded).cumsum())
    count, each = (total[window:] - total[:-window])[at], np.arange(len(ordered))
    result = np.full(len(values), np.nan)
    result[at] = np.where(count >= fewest, (ordered[each, (count - 1) // 2] + ordered[each, count // 2]) / 2, np.nan)
    return result


def runs(labels: Array) -> list[tuple[int, int]]:
    """Start and end index of each stretch of equal values."""
    edges = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist(), len(labels)]
    return list(pairwise(edges)) if len(labels) else []


def distance_to(depth: Array, marked: Array) -> Array:
    """How far each increasing depth is from the nearest marked one; infinite if none is marked."""
    marks = np.concatenate([[-np.inf], depth[marked], [np.inf]])
    after = np.searchsorted(marks, depth)
    return np.minimum(marks[after] - depth, depth - marks[after - 1])


def fill_gaps(depth: Array, values: Array, *, longest: float = np.inf) -> Array:
    """Interpolate across gaps of at most `longest`. The ends stay empty."""
    known = np.isfinite(values)
    if not known.any():
        return values.copy()
    marks, gaps, filled = depth[known], depth[~known], values.astype(float)
    after = np.minimum(np.searchsorted(marks, gaps), len(marks) - 1)
    short = marks[after] - marks[np.maximum(after - 1, 0)] <= longest
    filled[~known] = np.where(short, np.interp(gaps, marks, values[known], left=np.nan, right=np.nan), np.nan)
    return filled


def hold_ends(depth: Array, values: Array) -> Array:
    """Interpolate across every gap, and continue the first and last values outwards."""
    known = np.isfinite(values)
    return np.interp(depth, depth[known], values[known]) if known.any() else values.copy()


def bin_means(index: Array, values: Array, size: int) -> Array:
    """Mean of the values that fall in each of `size` bins."""
    keep = np.isfinite(values) & (index >= 0) & (index < size)
    count = np.bincount(index[keep], minlength=size)
    return np.bincount(index[keep], values[keep], minlength=size) / np.where(count > 0, count, np.nan)


def weighted_mean(values: Array, weights: Array) -> Array:
    """Mean over the first axis, of the values that exist."""
    return mean_of_known(*known_only(values, weights))


def known_only(values: Array, weights: Array) -> tuple[Array, Array]:
    """Both with zeros where there is no value."""
    known = np.isfinite(values)
    return np.where(known, values, 0.0), np.where(known, weights, 0.0)


def mean_of_known(values: Array, weights: Array) -> Array:
    """sum(w v) / sum(w) over the first axis, of what `known_only` gave. NaN where there is no weight."""
    total = weights.sum(axis=0)
    return np.einsum("i...,i...->...", values, weights) / np.where(total > 0, total, np.nan)


def first_known(*choices: Array | float) -> Array:
    """At each sample, the first of the choices that has a value."""
    result = np.asarray(choices[0], float)
    for choice in choices[1:]:
        result = np.where(np.isfinite(result), result, choice)
    return result


def ramp(values: Array | float, start: float, end: float) -> Array:
    """0 at `start` and beyond it, 1 at `end` and beyond it, and a straight line between: a threshold with no cliff."""
    return np.asarray(np.minimum(np.maximum((values - start) / (end - start), 0.0), 1.0))
