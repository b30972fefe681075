"""The one order of units that the drilled wells agree on best, and what each well says of each unit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array

_AT_SURFACE = 10.0  # picks of the seabed or ground differ by this much from the datum
_SAME_DEPTH = 0.5
_SAME_PLACE = 100.0  # wells nearer than this have an equal say


@dataclass(frozen=True)
class Horizon:
    """The top of a unit. A unit that comes again lower down is another horizon, told apart by the unit `after`."""

    name: str
    key: str
    level: int
    after: str = ""


class Succession:
    """Each array has a row for each bore and a column for each horizon, from the top down.

    `depth` is below sea level, and NaN where the bore has no such pick.
    """

    def __init__(self, wells: Sequence[Well]) -> None:
        self.wells = tuple(wells)
        self.parents = np.unique([well.parent_key for well in wells], return_inverse=True)[1]
        entries = [dict(_entries(well)) for well in wells]
        met: dict[tuple[str, str], list[Top]] = defaultdict(list)
        for entry in entries:
            for identity, top in entry.items():
                met[identity].append(top)
        horizons = []
        for (key, after), tops in sorted(met.items()):
            name, level = Counter(sorted((top.name, top.level) for top in tops)).most_common(1)[0][0]
            horizons.append(Horizon(name, key, level, after))
        md = np.array(
            [[entry[each].md if each in entry else np.nan for each in sorted(met)] for entry in entries], float
        )
        depth = np.array([well.path.tvd_at(row) - well.datum.kb for well, row in zip(wells, md, strict=True)])
        order = _order(md, depth, np.array([each.level for each in horizons]), self.parents)
        self.horizons = [horizons[index] for index in order]
        self.levels = np.array([each.level for each in self.horizons])
        self._md, self.depth = md[:, order], depth[:, order]
        self.picked = np.isfinite(self.depth)
        below = np.cumsum(self.picked[:, ::-1], axis=1)[:, ::-1] > 0
        # A bore that stopped short, or was picked only in groups, says nothing against a unit.
        fine_enough = np.where(self.picked, self.levels, -1).max(axis=1)[:, None] >= self.levels
        self.passed = below & (np.cumsum(self.picked, axis=1) > 0) & fine_enough
        self.ground = np.array([well.datum.mudline - well.datum.kb for well in wells])
        self.burial = np.nanmean(self.depth - self.ground[:, None], axis=0)
        self.at_surface = self.depth < self.ground[:, None] + _AT_SURFACE

    @cached_property
    def xy(self) -> Array:
        """Where each bore meets each horizon, or else where its next pick is."""
        return np.array([_positions(well, row) for well, row in zip(self.wells, self._md, strict=True)])

    @cached_property
    def opens_finer(self) -> Array:
        """Whether a finer unit starts together with each one."""
        finer = self.levels[:, None] < self.levels
        return np.array([((np.abs(md[:, None] - md) < _SAME_DEPTH) & finer).any(axis=1) for md in self._md])

    def share(self, agrees: Array, votes: Array, xy: Array) -> Array:
        """The share of the voting wells that agree at each horizon's position, by inverse distance squared."""
        same_well = self.parents[:, None] == self.parents
        bores = np.maximum(same_well @ votes.astype(float), 1)
        weights = votes / bores / (((self.xy - xy) ** 2).sum(axis=2) + _SAME_PLACE**2)
        return np.asarray((weights * agrees).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-300))

    @cached_property
    def coarser(self) -> dict[int, int]:
        """For each horizon, the coarser one above, if most of the wells that have this one have that too."""
        found = {}
        for index, level in enumerate(self.levels):
            above = np.flatnonzero(self.levels[:index] < level)
            if len(above) and self.picked[self.picked[:, index], above[-1]].mean() >= 0.5:
                found[index] = int(above[-1])
        return found


def _entries(well: Well) -> Iterator[tuple[tuple[str, str], Top]]:
    """The first entry into each unit, and each repeat of it in the rock. Climbing back into a unit is no repeat."""
    seen: set[tuple[str, str]] = set()
    previous: dict[int, str] = {}
    for top in sorted((top for top in well.picks if top.key), key=lambda top: (top.md, top.level)):
        identity, before = (top.key, ""), previous.get(top.level, top.key)
        continued = previous.get(top.level) == top.key
        previous[top.level] = top.key
        if identity in seen:
            if continued or _is_re_entry(well, top):
                continue
            identity = (top.key, before)
        if identity not in seen:
            seen.add(identity)
            yield identity, top


def _is_re_entry(well: Well, top: Top) -> bool:
    if not well.path.inclination.any():
        return False
    return bool(well.column.re_entered[np.searchsorted(well.column.md, top.md)])


def _order(md: Array, depth: Array, levels: Array, parents: Array) -> list[int]:
    """Next is always the unit that the fewest wells put below any of the rest."""
    place = md + 1e-6 * levels
    votes = np.zeros((len(levels), len(levels)))
    for row, weight in zip(place, 1 / np.bincount(parents)[parents], strict=True):
        votes += weight * (row[:, None] < row)
    majority, typical = np.maximum(votes - votes.T, 0.0), np.nanmean(depth, axis=0)
    left, order = list(range(len(levels))), []
    while left:
        against = majority[np.ix_(left, left)].sum(axis=0).round(6)
        # Where the wells leave it open, a group's formations come before the next group.
        order.append(left.pop(int(np.lexsort((typical[left], -levels[left], against))[0])))
    return order


def _positions(well: Well, md: Array) -> Array:
    known = np.flatnonzero(np.isfinite(md))
    filled = md[known[np.minimum(np.searchsorted(known, np.arange(len(md))), len(known) - 1)]]
    return np.column_stack([np.interp(filled, well.path.md, values) for values in (well.path.x, well.path.y)])
