"""Tying two wells' units by name, and stretching depth between the ties (equation 18)."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mww_plugin.block.tops import StratUnit
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array


class Tie(NamedTuple):
    """One boundary, at its stratigraphic depth in each well. The seabed or ground has no name."""

    target: float
    offset: float
    name: str


_NO_SURFACE = Tie(-math.inf, -math.inf, "")


def stretch(depth: Array, source: ArrayLike, destination: ArrayLike) -> Array:
    """Equation 18 of the GSM paper: z = D[j] + (depth - d[j]) (D[j+1] - D[j]) / (d[j+1] - d[j]).

    d are the ties' depths in the `source` well and D those in the `destination`. Below the last, it is a plain shift.
    """
    source, destination = np.asarray(source, float), np.asarray(destination, float)
    return np.interp(depth, source, destination) + np.maximum(depth - source[-1], 0.0)


def tie_wells(target: Well, offset: Well) -> list[Tie]:
    """The seabed or ground, and the ties between the two wells' units."""
    surface = Tie(target.datum.mudline - target.datum.kb, offset.datum.mudline - offset.datum.kb, "")
    return [surface, *tie_units(target.column.units, offset.column.units, surface)]


def tie_units(target: tuple[StratUnit, ...], offset: tuple[StratUnit, ...], surface: Tie = _NO_SURFACE) -> list[Tie]:
    """The largest set of shared tops and bases that lies in the same order in both wells, none above `surface`.

    A unit that one well lacks lies between two ties at one depth there. Of a repeated unit, the occurrence that
    fits between its neighbours is tied.
    """
    worth: dict[tuple[float, float], float] = {}
    names: dict[tuple[float, float], str] = {}
    for ours, theirs, name, value in _candidates(target, offset):
        depths = (max(ours, surface.target), max(theirs, surface.offset))
        worth[depths] = worth.get(depths, 0.0) + value
        names.setdefault(depths, name)
    ordered = sorted(worth)
    # Among equally long chains, the one whose depths differ least wins.
    chain = _best_chain(
        [depth for _, depth in ordered], [worth[each] - 1e-5 * abs(each[0] - each[1]) for each in ordered]
    )
    return [Tie(*ordered[index], names[ordered[index]]) for index in chain]


def _candidates(
    target: tuple[StratUnit, ...], offset: tuple[StratUnit, ...]
) -> Iterator[tuple[float, float, str, float]]:
    """The depth in each well, the name and the worth of every boundary that may be tied."""
    by_key: dict[str, list[StratUnit]] = {}
    for theirs in offset:
        by_key.setdefault(theirs.key, []).append(theirs)
    pairs = [(ours, theirs) for ours in target for theirs in by_key.get(ours.key, ())]
    occurrences, tops = Counter([ours.key for ours, _ in pairs]), sorted([(a.top, b.top) for a, b in pairs])
    for ours, theirs in pairs:
        yield ours.top, theirs.top, ours.name, 1 / occurrences[ours.key]
    for ours, theirs in pairs:
        if math.isfinite(ours.base + theirs.base) and _bases_correspond(ours, theirs, tops):
            yield ours.base, theirs.base, f"base {ours.name}", 0.5 / occurrences[ours.key]


def _bases_correspond(ours: StratUnit, theirs: StratUnit, tops: list[tuple[float, float]]) -> bool:
    """Where a base is only implied by the next top, a unit below may be absent or just not picked.

    It counts as absent if the two wells' thicknesses agree better that way. `tops` are the shared ones, in order.
    """
    if ours.base_is_stated and theirs.base_is_stated:
        return True
    for our_top, their_top in tops[bisect_left(tops, (ours.base,)) :]:
        if their_top == theirs.base and our_top == ours.base:
            break  # the next top ties them already
        if their_top >= theirs.base:
            to_base = (ours.base - ours.top + 1) / (theirs.base - theirs.top + 1)
            to_next = (our_top - ours.top + 1) / (their_top - theirs.top + 1)
            return abs(math.log(to_base)) < abs(math.log(to_next))
    return False


def _best_chain(depths: list[float], worth: list[float]) -> list[int]:
    """Indices of the never-decreasing run of depths with the greatest total worth."""
    if depths == sorted(depths) and min(worth, default=0.0) > 0:
        return list(range(len(depths)))
    # The chains worth going on from, by their last depth: each is worth more than the one before.
    last_depths: list[float] = []
    chains: list[tuple[float, int]] = []
    previous = []
    for index, depth in enumerate(depths):
        place = bisect_right(last_depths, depth)
        total, before = chains[place - 1] if place else (0.0, -1)
        previous.append((total + worth[index], before))
        if worth[index] >= 0 or not place:
            chain = (total + worth[index], index)
            outdone = slice(place, bisect_left(chains, chain, place))
            last_depths[outdone], chains[outdone] = [depth], [chain]
    run, index = [], max(range(len(previous)), key=lambda each: previous[each][0], default=-1)
    while index >= 0:
        run.append(index)
        index = previous[index][1]
    return run[::-1]
