"""Formation tops, and the stratigraphic column that they make along a path."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from mww_plugin.block.frozen import ReadOnlyArrays
from mww_plugin.block.names import unit_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

LEVELS = {"supergroup": 0, "group": 1, "subgroup": 2, "formation": 3, "member": 4, "sublayer": 4, "bed": 5}
_NEAR_HORIZONTAL = 60.0


@lru_cache(maxsize=4096)
def level_of(level: str, name: str) -> int:
    """The level that a word such as "member" or a digit gives. With none, a name such as "Viking Gp" may tell."""
    word = re.sub(r"[^a-z0-9]", "", level.lower())
    if re.fullmatch(r"\d0?", word):
        return int(word[0])
    is_group = word in ("gp", "grp") or (not word and re.search(r"\b(gp|grp|group)\b", name.lower()))
    return LEVELS["group"] if is_group else LEVELS.get(word, LEVELS["formation"])


@dataclass(frozen=True)
class Top:
    """Where a well enters a unit. Depths are measured, in metres; a higher level is a finer unit."""

    name: str
    md: float
    base_md: float | None = None
    level: int = LEVELS["formation"]
    uncertainty: float | None = None
    row: int | None = None

    @property
    def key(self) -> str:
        """The name as it is compared between wells. Empty for a placeholder."""
        return unit_key(self.name)

    @property
    def level_name(self) -> str:
        """The word for its level, as in tops.csv."""
        return next((name for name, level in LEVELS.items() if level == self.level), str(self.level))


@dataclass(frozen=True)
class StratUnit:
    """A named unit between two stratigraphic depths. Its base is infinite if the well never got through it."""

    name: str
    key: str
    level: int
    top: float
    base: float
    base_is_stated: bool
    uncertainty: float | None


@dataclass(frozen=True)
class Nesting:
    """How a well's units hold the intervals between all of its tops and bases, whatever their depths.

    A unit holds the intervals from its `first` up to, but not with, its `end`.
    """

    keys: tuple[str, ...]
    levels: tuple[int, ...]
    first: tuple[int, ...]
    end: tuple[int, ...]

    @cached_property
    def inside(self) -> Array:
        """A row for each interval, and a column for each unit: whether it lies in that unit."""
        interval = np.arange(max(self.end, default=0) + 1)[:, None]
        return np.asarray((interval >= self.first) & (interval < self.end))

    @cached_property
    def unit(self) -> Array:
        """Each interval's finest named unit, or -1. Of two at one level, it is the later."""
        by_level = np.argsort(self.levels, kind="stable")
        finest = (self.inside[:, by_level] * np.arange(1, len(by_level) + 1)).max(axis=1, initial=0)
        return np.asarray(np.append(-1, by_level)[finest])


@dataclass(frozen=True, eq=False)
class StratColumn(ReadOnlyArrays):
    """A well's units in order, and where in them each point of its path lies.

    Stratigraphic depth is the depth below sea level for a well that only goes down. Where a near-horizontal well
    re-enters a unit, it returns to that unit's place in the column, so TVD is never inverted.
    """

    units: tuple[StratUnit, ...]
    md: Array
    depth: Array
    re_entered: Array

    def depth_at(self, md: Array | float) -> Array:
        """The stratigraphic depth at each measured depth."""
        return np.asarray(np.interp(md, self.md, self.depth))

    def interval_at(self, depth: Array) -> Array:
        """The interval of `nesting` at each stratigraphic depth. A unit holds its top, and not its base."""
        return self._boundaries.searchsorted(depth + 1e-6, "right")

    @cached_property
    def nesting(self) -> Nesting:
        """That of its units."""
        first, end = self.interval_at(
            np.array([(unit.top, unit.base) for unit in self.units]).reshape(-1, 2).T
        ).tolist()
        keys, levels = tuple(unit.key for unit in self.units), tuple(unit.level for unit in self.units)
        return Nesting(keys, levels, tuple(first), tuple(end))

    @cached_property
    def _boundaries(self) -> Array:
        return np.array(sorted({depth for unit in self.units for depth in (unit.top, unit.base)}))


def build_column(tops: Sequence[Top], path: WellPath, datum: Datum) -> StratColumn:
    """The column that these tops make along this path."""
    if not all(top.name and math.isfinite(top.md) for top in tops):
        raise InputError("Each top needs a name and a measured depth.")
    tops = sorted(tops, key=lambda top: (top.md, top.level))
    picks = [list(group) for _, group in groupby(tops, key=lambda top: top.md)]
    md = np.union1d(path.md, [depth for top in tops for depth in (top.md, top.base_md) if depth is not None])
    subsea = path.tvd_at(md) - datum.kb
    inclination = np.interp(md, path.md, path.inclination)
    depth, re_entered = subsea.copy(), np.zeros(len(md), bool)
    edges = [*np.searchsorted(md, [pick[0].md for pick in picks]).tolist(), len(md) - 1]
    first_visits: list[Top] = []
    spans: dict[str, tuple[float, float]] = {}
    bottom, previous = float(subsea[edges[0]]), ""
    for pick, start, end in zip(picks, edges[:-1], edges[1:], strict=True):
        stretch, key = slice(start, end + 1), pick[-1].key
        descent = subsea[stretch] - subsea[start]
        if key and key in spans and inclination[start] > _NEAR_HORIZONTAL:
            top, base = spans[key]
            from_below = key != previous and depth[start] >= base - 0.01
            depth[stretch] = np.clip((base if from_below else top) + descent, top, max(base - 0.001, top))
            re_entered[stretch] = True
        else:
            depth[stretch], re_entered[stretch] = bottom + np.maximum(descent, 0.0), False
            spans[key] = (bottom, bottom + float(descent.max()))
            bottom = spans[key][1]
            first_visits += pick
        previous = key
    return StratColumn(_units(first_visits, md, depth, path.td), md, depth, re_entered)


def units_along_hole(tops: Sequence[Top], *, td: float) -> tuple[StratUnit, ...]:
    """The units of a well whose path is not known, at the depths of its tops as they are given."""
    md = np.unique([depth for top in tops for depth in (top.md, top.base_md) if depth is not None])
    return _units(sorted(tops, key=lambda top: (top.md, top.level)), md, md, td)


def _units(tops: list[Top], md: Array, depth: Array, td: float) -> tuple[StratUnit, ...]:
    named, limits = [], []
    for number, top in enumerate(tops):
        following = next((other.md for other in tops[number + 1 :] if other.level <= top.level), np.inf)
        # A base at TD is only where drilling stopped.
        stated = np.inf if top.base_md is None or abs(top.base_md - td) <= 1 else top.base_md
        if key := top.key:
            named.append((top, key, stated < np.inf))
            limits.append((top.md, min(stated, following)))
    if not named:
        return ()
    depths = np.where(np.isinf(limits), np.inf, np.interp(limits, md, np.maximum.accumulate(depth)))
    return tuple(
        StratUnit(top.name, key, top.level, float(start), float(base), is_stated, top.uncertainty)
        for (top, key, is_stated), (start, base) in zip(named, depths, strict=True)
    )
