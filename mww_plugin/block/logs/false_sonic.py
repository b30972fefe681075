"""Stretches of a sonic log that are not the rock's compressional slowness in us/ft.

The two limits are envelopes of the 50 m medians of about 100 North Sea wells, with mud of up to 2.04 sg.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from mww_plugin.physics.arrays import Array, first_known, running_mean, running_sum, runs

STEEL = 57.0  # us/ft
_RINGING_NOISE, _RINGING_BIAS = 10.0, 3.0  # us/ft, of one sample and of a mean
_WINDOW = 10.0  # metres
_SHORTEST_RINGING, _FEATURELESS = 15.0, 60.0  # metres
_TIGHT_DENSITY, _TIGHT_SONIC = 2.6, 72.0  # what carbonate that is as fast as steel reads, and the rock beside it
_BEDDED = -0.5  # a correlation of slowness with density that noise does not reach over 60 m
_SPLICE = 1.45  # the least jump to a shear slowness, which is at least 1.5 times the compressional
_OTHER_UNIT = 2.4  # a jump that no rock makes, and that us/m makes with room to spare
_MOST_TOO_SLOW = 0.4  # of a piece's samples
_FASTEST_SALT = 63.0  # us/ft; any rock that is faster is also dense
_LONG = 200.0  # metres; a shorter slow bed may be an overpressured one
_LEAST_VP_VS = 1.25  # under the square root of 2, at which Poisson's ratio is zero


def slowest_at(burial: Array) -> Array:
    """The slowest rock, in us/ft, that is found this many metres below the seabed or ground."""
    return np.maximum(200 - 0.022 * burial, 130)


def slowest_of(density: Array) -> Array:
    """The slowest rock, in us/ft, of this density in g/cm3: the envelope, and a tenth more."""
    return 1.1 * (100 + 130 * (2.65 - np.minimum(density, 2.65)))


def casing_ringing(md: Array, sonic: Array, density: Array, step: float) -> Array:
    """The samples that scatter about steel's slowness, unless the logs show tight rock there."""
    window = max(int(_WINDOW / step), 5)
    near = np.abs(sonic - STEEL) < _RINGING_NOISE
    level = running_mean(np.where(near, sonic, np.nan), window)
    steady = (running_mean(np.where(np.isnan(sonic), np.nan, near), window) > 0.7) & (
        np.abs(level - STEEL) < _RINGING_BIAS
    )
    marked = running_sum(steady & near, window) > 0.5
    ringing = np.zeros(len(md), bool)
    for start, end in runs(marked):
        top, base = md[start], md[end - 1]
        if not marked[start] or base - top < _SHORTEST_RINGING + _WINDOW / 2:
            continue
        inside = start + np.flatnonzero(near[start:end] & np.isfinite(density[start:end]))
        if len(inside) * step > _FEATURELESS and _is_faster_where_denser(sonic[inside], density[inside]):
            continue
        beside = (sonic[(md > top - 30) & (md < top)], sonic[(md > base) & (md < base + 30)])
        tight = _median(density[start:end]) > _TIGHT_DENSITY or any(_median(each) < _TIGHT_SONIC for each in beside)
        if not tight or (base - top > _FEATURELESS and np.nanstd(level[start:end]) < 1):
            first, last = np.flatnonzero(near[start:end])[[0, -1]]
            ringing[start + first : start + last + 1] = True
    return ringing


def _is_faster_where_denser(sonic: Array, density: Array) -> bool:
    """Steel knows nothing of the beds behind it."""
    slower, denser = sonic - sonic.mean(), density - density.mean()
    return bool(slower @ denser < _BEDDED * np.linalg.norm(slower) * np.linalg.norm(denser))


def foreign_stretches(
    md: Array, sonic: Array, logs: Mapping[str, Array], burial: Array, step: float
) -> Iterator[tuple[Array, str]]:
    """The samples of each stretch that is shear or in another unit, with the reason. `logs` are the run's others.

    The log is cut where it jumps, as at a splice, and each piece is judged as a whole. So rock that slows down
    gradually, as overpressured shale does, is judged together with the rock above it.
    """
    density, neutron, shear = (logs.get(name, np.full(len(md), np.nan)) for name in ("density", "neutron", "shear"))
    # Gas lowers the neutron and slows the rock, but not in dense rock.
    by_neutron = np.where(density > 2.35, 90 + 170 * neutron, np.nan)
    too_slow = sonic > np.fmin(first_known(slowest_of(density), slowest_at(burial)), by_neutron)
    known, left = np.flatnonzero(sonic > 0), sonic > 0
    for jump in (_OTHER_UNIT, _SPLICE, np.inf):
        edges = [0, *_jumps(np.log(sonic[known]), max(int(_WINDOW / step), 5), jump), len(known)]
        pieces = [known[start:end] for start, end in pairwise(edges) if end > start]
        levels = np.array([np.median(sonic[piece]) for piece in pieces])
        for number, whole in enumerate(pieces):
            piece, ratios = whole[left[whole]], levels[number] / levels[max(number - 1, 0) : number + 2]
            is_long = len(piece) * step > _LONG or len(pieces) == 1
            # A piece between smaller jumps may yet hold both kinds, so it goes whole only if nearly all of it is wrong.
            share = 0.9 if jump == _OTHER_UNIT else _MOST_TOO_SLOW
            if not len(piece):
                continue
            if too_slow[piece].mean() > share and (is_long or ratios.max() > _OTHER_UNIT):
                reason = "are too slow for the rock's density or depth, as shear or us/m would be"
            elif is_long and _median(shear[piece] / sonic[piece]) < _LEAST_VP_VS and jump != _OTHER_UNIT:
                reason = "are about as slow as the shear log, or slower"
            elif (
                ratios.min() < 1 / _OTHER_UNIT
                and levels[number] < _FASTEST_SALT
                and not _median(density[piece]) > _TIGHT_DENSITY
            ):
                reason = "are too fast for rock, as us/ft would be in a curve of us/m"
            else:
                continue
            left[piece] = False
            yield np.isin(np.arange(len(md)), piece), reason


def _jumps(values: Array, window: int, ratio: float) -> list[int]:
    """Where the mean of the next `window` logarithms differs most from that of the last, if by over `ratio`."""
    total = np.append(0.0, np.cumsum(values))
    at = np.arange(window, len(values) - window + 1)
    size = np.abs(total[at + window] - 2 * total[at] + total[at - window]) / window
    large = size > np.log(ratio)
    return [int(at[start + size[start:end].argmax()]) for start, end in runs(large) if large[start]]


def _median(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan
