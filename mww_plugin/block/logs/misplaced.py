"""Runs of logs that do not belong where their file puts them: in another depth unit, or in another well."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from mww_plugin.block.logs.false_sonic import slowest_at, slowest_of
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.common.units import FOOT
from mww_plugin.physics.arrays import Array, bin_means, running_mean

Curves = Mapping[str, Array]

_BEDDED = ("gamma", "sonic", "density")
# In metres: round numbers of centimetres or inches, and half a foot as it is often rounded.
_USUAL_STEPS = np.outer([0.025, 0.0254, 0.152 / 6], [1, 1.2, 2, 3, 4, 5, 6, 8, 10, 12, 18, 20, 24, 40])
_SHORTEST_OVERLAP = 150  # metres
_MOST_FOR_TOPS = 3  # points


def true_depth_scale(md: Array, step: float, curves: Curves, hole: LoggedHole, others: Sequence[Array]) -> float:
    """What the depths must be multiplied by: 1, or a foot or its inverse if the file names the wrong unit.

    No single sign is proof, since a run may end anywhere. So each unit is given points for all that speaks for it,
    and the other must win by two. `others` are the depths of the well's other runs.
    """
    scales = [each for each in (1 / FOOT, FOOT) if md[-1] * each < 1.03 * hole.td and md[-1] * each > hole.mudline]
    points = {scale: sum(_signs(md * scale, step * scale, curves, hole, others)) for scale in (1.0, *scales)}
    # The tops take far longer to judge than all the other signs, and can seldom turn the verdict.
    if any(points[scale] + _MOST_FOR_TOPS >= points[1.0] + 2 for scale in scales):
        for scale in points:
            points[scale] += np.clip(_breaks_at_tops(md * scale, curves, hole.tops) - 1, 0, _MOST_FOR_TOPS)
    best = max(points, key=lambda scale: points[scale])
    return best if points[best] >= points[1.0] + 2 else 1.0


def _signs(md: Array, step: float, curves: Curves, hole: LoggedHole, others: Sequence[Array]) -> Iterator[float]:
    """Points for and against a run lying at these depths."""
    missing = np.full(len(md), np.nan)
    sonic, density = curves.get("sonic", missing), curves.get("density", missing)
    if abs(md[-1] - hole.td) < 0.02 * hole.td:
        # All but one of 129 real wells are logged to within a tenth of TD.
        yield 1 if any(other[-1] > 0.9 * hole.td for other in others) else 2
    if md[-1] > 1.03 * hole.td:
        yield -2
    if any(min(abs(other[0] - md[-1]), abs(other[-1] - md[0])) < 50 for other in others):
        yield 1
    if np.isclose(step, _USUAL_STEPS, rtol=5e-4).any():
        yield 1.5
    if np.sum((md < hole.mudline - 10) & ((sonic < 170) | (density > 1.5))) * step > 20:
        yield -1
    lowest = (md > md[-1] - np.ptp(md) / 3) & (sonic > 0) & ~(sonic > slowest_of(density))
    if lowest.any() and np.mean(sonic[lowest] > slowest_at(hole.burial(md[lowest]))) > 0.5:
        yield -4
    excess = curves.get("bit_size", curves.get("caliper", missing)) - hole.bit_size(md)
    if np.isfinite(excess).any():
        yield 2 * np.mean(np.abs(excess[np.isfinite(excess)] - 1) < 1.5) - 1


def _breaks_at_tops(md: Array, curves: Curves, tops: Sequence[float]) -> float:
    """By how many standard deviations the logs change more at the tops than at depths taken at random."""
    inside = np.array([top for top in tops if md[0] + 10 < top < md[-1] - 10], int)
    if not len(inside):
        return 0.0
    metres = pd.DataFrame({name: _each_metre(md, curves[name]) for name in _BEDDED if name in curves})
    means = metres.rolling(10, min_periods=5).mean()
    change = (means.shift(-10) - means).abs().rank(pct=True).mean(axis=1)
    ranks = change.rank(pct=True).reindex(inside).dropna()
    return float((ranks - 0.5).sum() * np.sqrt(12 / max(len(ranks), 1)))


def show_other_rock(md: Array, curves: Curves, other_md: Array, other_curves: Curves) -> bool:
    """Whether two runs overlap at length, and yet no curve shows the same beds or the same values in both."""
    verdicts = []
    for name in (name for name in _BEDDED if name in curves and name in other_curves):
        ours, theirs = _each_metre(md, curves[name]), _each_metre(other_md, other_curves[name])
        pair = np.array([ours[: len(theirs)], theirs[: len(ours)]])
        pair = pair[:, np.isfinite(pair).all(axis=0)]
        if pair.shape[1] >= _SHORTEST_OVERLAP:
            beds = np.array([running_mean(each, 9) - running_mean(each, 101) for each in pair])
            alike = beds[0] @ beds[1] >= 0.4 * np.prod(np.linalg.norm(beds, axis=1))
            verdicts.append(not alike and not np.allclose(pair[0], pair[1], rtol=0.02))
    return bool(verdicts) and all(verdicts)


def _each_metre(md: Array, values: Array) -> Array:
    return bin_means(md.astype(int), values, int(md[-1]) + 1)
