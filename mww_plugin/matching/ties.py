"""Tying two wells' units by name, and stretching depth between the ties (equation 18)."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mww_plugin.block.tops import Unit
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array


class Tie(NamedTuple):
    """One boundary, at its stratigraphic depth in each well. The seabed or ground has no name."""

    target: float
    offset: float
    name: str


def stretch(depth: Array, source: ArrayLike, destination: ArrayLike) -> Array:
    """Equation 18 between ties, and a plain shift below the last."""
    source, destination = np.asarray(source, float), np.asarray(destination, float)
    return np.interp(depth, source, destination) + np.maximum(depth - source[-1], 0.0)


def tie_wells(target: Well, offset: Well) -> list[Tie]:
    """The largest set of shared tops and bases that lies in the same order in both wells.

    A unit that one well lacks lies between two ties at one depth there. Of a repeated unit, the occurrence that
    fits between its neighbours is tied.
    """
    surface = Tie(target.datum.mudline - target.datum.kb, offset.datum.mudline - offset.datum.kb, "")
    worth: dict[tuple[float, float], float] = {}
    names: dict[tuple[float, float], str] = {}
    for tie, value in _candidates(target.column.units, offset.column.units):
        depths = (max(tie.target, surface.target), max(tie.offset, surface.offset))
        worth[depths] = worth.get(depths, 0.0) + value
        names.setdefault(depths, tie.name)
    ordered = sorted(worth)
    # Among equally long chains, the one whose depths differ least wins.
    chain = _best_chain(
        [depth for _, depth in ordered], [worth[each] - 1e-5 * abs(each[0] - each[1]) for each in ordered]
    )
    return [surface, *(Tie(*ordered[index], names[ordered[index]]) for index in chain)]


def _candidates(target: tuple[Unit, ...], offset: tuple[Unit, ...]) -> Iterator[tuple[Tie, float]]:
    pairs = [(ours, theirs) for ours in target for theirs in offset if ours.key == theirs.key]
    occurrences = Counter(ours.key for ours, _ in pairs)
    for ours, theirs in pairs:
        yield Tie(ours.top, theirs.top, ours.name), 1 / occurrences[ours.key]
    for ours, theirs in pairs:
        if np.isfinite(ours.base + theirs.base) and _bases_correspond(ours, theirs, pairs):
            yield Tie(ours.base, theirs.base, f"base {ours.name}"), 0.5 / occurrences[ours.key]


def _bases_correspond(ours: Unit, theirs: Unit, pairs: list[tuple[Unit, Unit]]) -> bool:
    """Where a base is only implied by the next top, a unit below may be absent or just not picked.

    It counts as absent if the two wells' thicknesses agree better that way.
    """
    if ours.base_is_stated and theirs.base_is_stated:
        return True
    below = [(a.top, b.top) for a, b in pairs if a.top >= ours.base and b.top >= theirs.base]
    if not below:
        return False

    def mismatch(our_base: float, their_base: float) -> float:
        return float(abs(np.log((our_base - ours.top + 1) / (their_base - theirs.top + 1))))

    return mismatch(ours.base, theirs.base) < mismatch(*min(below))


def _best_chain(depths: list[float], worth: list[float]) -> list[int]:
    """Indices of the never-decreasing run of depths with the greatest total worth."""
    best: list[tuple[float, int]] = []
    for index, depth in enumerate(depths):
        total, previous = max(
            ((best[each][0], each) for each in range(index) if depths[each] <= depth), default=(0.0, -1)
        )
        best.append((total + worth[index], previous))
    chain, index = [], max(range(len(best)), key=lambda each: best[each][0], default=-1)
    while index >= 0:
        chain.append(index)
        index = best[index][1]
    return chain[::-1]
