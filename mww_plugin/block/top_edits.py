"""Moving, adding and removing a well's tops so that they keep their order. Depths are measured, in metres."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError

THINNEST_UNIT = 0.5
LARGEST_UNCERTAINTY = 1000.0
_SAME_DEPTH = 0.005


def in_order(picks: Sequence[Top]) -> list[Top]:
    """From the shallowest down, and at one depth the coarser unit first."""
    return sorted(picks, key=lambda top: (top.md, top.level))


def deepest_top(td: float) -> float:
    """tops.csv takes a top below this for a typing error."""
    return max(2 * td, td + 3000)


def with_picks(well: Well, picks: Sequence[Top]) -> Well:
    """With these tops, and with its logs if they have been read, so that a drag does not read them again."""
    edited = replace(well, picks=tuple(picks))
    if "conditioned" in vars(well):
        vars(edited)["conditioned"] = well.conditioned
    return edited


def with_top(well: Well, top: Top) -> Well:
    """With one more top. It takes over the lower part of any unit of its level that it lies in."""
    picks = list(well.picks)
    for index, each in enumerate(picks):
        if each.level == top.level and each.base_md is not None and each.md < top.md < each.base_md:
            picks[index], top = replace(each, base_md=top.md), replace(top, base_md=each.base_md)
    return with_picks(well, in_order([*picks, top]))


def without_top(well: Well, top: Top) -> Well:
    """The unit of its level that ended at this top takes over its rock."""

    def ends_there(each: Top) -> bool:
        return each.level == top.level and each.base_md is not None and abs(each.base_md - top.md) < _SAME_DEPTH

    others = (each for each in well.picks if each is not top)
    return with_picks(well, [replace(each, base_md=top.base_md) if ends_there(each) else each for each in others])


def with_tops_placed(well: Well, tops: Sequence[Top], order: Sequence[str]) -> tuple[Well, dict[str, Top]]:
    """Each of `tops` replaces the first entry into its unit, or is added. No other pick moves.

    So one that would lie on the wrong side of another pick is left out, and is returned by name with that pick. The
    sides are those that the two had, or else those of their keys in `order`.
    """
    own = {top.key: top for top in reversed(in_order(well.picks)) if top.key}
    placed, blocked = {top.key: top for top in tops}, {}

    def crosses(top: Top, other: Top) -> bool:
        side = own[top.key].md - other.md if top.key in own else 0.0
        if not side and top.key in order and other.key in order:
            side = order.index(top.key) - order.index(other.key)
        return side * (top.md - other.md) < 0 or (top.md == other.md and top.level == other.level)

    def crossings() -> Iterator[tuple[Top, Top]]:
        staying = [each for key, each in own.items() if key not in placed]
        return ((top, other) for top in placed.values() for other in staying if crosses(top, other))

    while crossing := next(crossings(), None):
        blocked[placed.pop(crossing[0].key).name] = crossing[1]
    moves = {own[key].md: top.md for key, top in placed.items() if key in own}
    picks = []
    for each in well.picks:
        new = placed.get(each.key, each) if own.get(each.key) is each else each
        base = None if each.base_md is None else moves.get(each.base_md, each.base_md)
        picks.append(
            replace(each, md=new.md, uncertainty=new.uncertainty, base_md=base if base and base > new.md else None)
        )
    added = (top for key, top in placed.items() if key not in own)
    return reduce(with_top, added, with_picks(well, picks)), blocked


def with_top_at(well: Well, top: Top, md: float, uncertainty: float | None) -> Well:
    """The tops and bases at the same depth go with it. It stops short of the next boundary on either side."""
    together = [each for each in well.picks if abs(each.md - top.md) < _SAME_DEPTH]
    others = [each.md for each in well.picks if each not in together]
    bases = [each.base_md for each in well.picks if each.base_md is not None and each.base_md > top.md + _SAME_DEPTH]
    upper = [well.path.md_at(well.datum.mudline), *(each + THINNEST_UNIT for each in others if each < top.md)]
    lower = [deepest_top(well.path.td), *(each - THINNEST_UNIT for each in others + bases if each > top.md)]
    md = float(np.clip(md, min(max(upper), top.md), max(min(lower), top.md)))
    picks = []
    for each in well.picks:
        base = each.base_md
        if base is not None and min(md, top.md - _SAME_DEPTH) < base < top.md + _SAME_DEPTH:
            base = md
        if each in together:
            each = replace(each, md=md, uncertainty=each.uncertainty if uncertainty is None else uncertainty)
        picks.append(replace(each, base_md=base))
    return with_picks(well, picks)


def with_tops_at(well: Well, tops: Sequence[Top], given: Mapping[int, tuple[float, float | None]]) -> Well:
    """`tops` are in order, and `given` has a new depth and perhaps an uncertainty for some of their indices.

    The others keep their share of the way between the given ones, and their distance below the last.
    """
    fixed, path = sorted(given), well.path
    for upper, lower in pairwise(fixed):
        gap = given[lower][0] - given[upper][0]
        may_meet = tops[upper].level < tops[lower].level or tops[upper].md == tops[lower].md
        if gap < 0 or (gap == 0 and not may_meet):
            raise InputError(f"{tops[lower].name} must lie below {tops[upper].name}. Correct one of their depths.")
    # Thicknesses are vertical, unless the path climbs and so meets one vertical depth twice.
    descends = bool(np.all(np.diff(path.tvd) > 0))

    def vertical(md: float) -> float:
        return float(path.tvd_at(md)) if descends else md

    surface = vertical(path.md_at(well.datum.mudline))
    ties = [(-1, surface, surface), *((index, vertical(tops[index].md), vertical(given[index][0])) for index in fixed)]

    def moved(md: float, index: int) -> float:
        depth = vertical(md)
        # A tie at this very depth decides, and of two such, the one above in the order.
        level = [tie for tie in ties[1:] if abs(tie[1] - depth) < 1e-9]
        if level:
            return given[([tie for tie in level if tie[0] <= index] or level[:1])[-1][0]][0]
        above = [tie for tie in ties if tie[1] <= depth]
        if not above:
            return md
        (_, old, new), below = above[-1], next((tie for tie in ties if tie[1] > depth), None)
        depth = new + (depth - old) * ((below[2] - new) / (below[1] - old) if below else 1.0)
        return path.md_at(round(depth - well.datum.kb, 2) + well.datum.kb) if descends else depth

    picks: list[Top] = []
    for index, top in enumerate(tops):
        md, uncertainty = max(moved(top.md, index), picks[-1].md if picks else 0.0), top.uncertainty
        partners = [each for each in fixed if each == index or (index not in given and tops[each].md == top.md)]
        uncertainty = next((given[each][1] for each in partners if given[each][1] is not None), uncertainty)
        base = None if top.base_md is None else max(moved(top.base_md, index), md)
        picks.append(replace(top, md=md, base_md=base, uncertainty=uncertainty))
    return with_picks(well, picks)
