"""Hole sizes, the casing and drill string in each, and the orders in which they can follow one another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mww_plugin.block.settings import Settings
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import runs

SAME_SIZE = 0.13  # inches; 216 mm is 8.5-inch hole
UNDER_REAMED = (20.0, 14.75, 4.75)
_INCH = 0.0254
_SMALL_HOLE, _WIDEST_AT_TD = 8.75, 12.25

Ladder = tuple[float, ...]


class _Fittings(NamedTuple):
    """What goes with a size of hole, in inches. `bit` is the widest that passes its casing."""

    casing: float
    bit: float
    pipe: float
    collar: float


# Where two holes take one casing, the more usual is first.
_USUAL = {
    36.0: _Fittings(30.0, 26.0, 5.0, 9.5),
    26.0: _Fittings(20.0, 17.5, 5.0, 9.5),
    24.0: _Fittings(18.625, 17.5, 5.0, 9.5),
    20.0: _Fittings(16.0, 14.75, 5.0, 9.5),
    17.5: _Fittings(13.375, 12.25, 5.0, 9.5),
    16.0: _Fittings(13.375, 12.25, 5.0, 9.5),
    14.75: _Fittings(11.75, 10.625, 5.0, 8.0),
    13.5: _Fittings(10.75, 9.875, 5.0, 8.0),
    12.25: _Fittings(9.625, 8.75, 5.0, 8.0),
    11.0: _Fittings(8.625, 7.875, 5.0, 8.0),
    9.875: _Fittings(7.625, 6.75, 5.0, 6.5),
    8.5: _Fittings(7.0, 6.125, 5.0, 6.5),
    8.75: _Fittings(7.0, 6.125, 5.0, 6.5),
    7.875: _Fittings(5.5, 4.75, 4.5, 6.25),
    6.75: _Fittings(5.0, 4.125, 3.5, 4.75),
    6.0: _Fittings(4.5, 3.875, 3.5, 4.75),
    6.125: _Fittings(4.5, 3.875, 3.5, 4.75),
    4.75: _Fittings(3.5, 2.75, 2.875, 3.5),
}


@dataclass(frozen=True)
class Hole:
    """Diameters in inches. `casing` is NaN for an unusual size. A margin that is None is the block's.

    `liner` is None unless the settings say whether its casing is one.
    """

    size: float
    casing: float
    pipe: float
    collar: float
    design_kick: float
    lower_margin: float | None = None
    upper_margin: float | None = None
    liner: bool | None = None

    def capacity(self, outer_diameter: float) -> float:
        """Of the annulus around a pipe, in m3 for each metre."""
        return math.pi / 4 * (self.size**2 - outer_diameter**2) * _INCH**2


@dataclass(frozen=True)
class HoleSeries:
    """The sizes of hole that a plan may use below its `conductor`, the widest first, and the one to end in."""

    name: str
    conductor: float
    sizes: Ladder
    at_td: float = 8.5

    def ladders(self, count: int, under: float, over: float = 0.0) -> list[Ladder]:
        """The ways to drill this many sections between two sizes of hole, or down to TD, the most usual first."""
        found = _chains(self.sizes, count, under)
        if over:
            found = [each for each in found if _follows(each[-1], over)]
        elif count == 1 and not found:
            return [(round(under * 6) / 8,)]
        else:
            found = [each for each in found if each[-1] <= max(_WIDEST_AT_TD, self.at_td)]
        return sorted(found, key=lambda each: self.oddness(each, under, over))

    def oddness(self, ladder: Ladder, under: float, over: float = 0.0) -> float:
        """What it costs, in strings, to skip a size, to under-ream, and to end in another hole than the usual one."""
        # Below a conductor any size may start.
        steps = [*([under] if under < self.conductor else []), *ladder, *([over] if over else [])]
        odd = sum(_skips(self.sizes, *step) for step in pairwise(steps)) + sum(each in UNDER_REAMED for each in ladder)
        if not over and abs(ladder[-1] - self.at_td) > SAME_SIZE:
            # A wider hole keeps a size in reserve, and a slimmer one has spent it.
            return constants.ODD_HOLE_COST * (odd + (0.3 if ladder[-1] > self.at_td else 0.8))
        return constants.ODD_HOLE_COST * odd

    def ending_in(self, size: float) -> "HoleSeries":
        """With this as the size to end in, in place of any within a rounding of it."""
        wider = tuple(each for each in self.sizes if each > size + SAME_SIZE)
        slimmer = tuple(each for each in self.sizes if each < size - SAME_SIZE)
        return replace(self, sizes=(*wider, size, *slimmer), at_td=size)

    def cased_as(self, size: float, under: float) -> list[float]:
        """The sizes at which a hole can be cased early and leave another below: its own, and under-reamed."""
        wider = [each for each in UNDER_REAMED if each in self.sizes and size + SAME_SIZE < each < 1.25 * size]
        found = [size, *(each for each in wider if _follows(under, each))]
        return [each for each in found if _chains(self.sizes, 1, each)]

    def filled(self, sizes: Sequence[float]) -> list[float]:
        """With the usual sizes in place of those that are NaN."""
        filled = list(sizes)
        for start, end in runs(np.isnan(sizes)):
            if math.isnan(sizes[start]):
                between = end - start, sizes[start - 1] if start else math.inf, sizes[end] if end < len(sizes) else 0
                if not (found := self.ladders(*between) or SERIES["standard"].ladders(*between)):
                    raise InputError(f"No usual hole size is left for section {end} of the casing. Give its hole_in.")
                filled[start:end] = found[0]
        return filled


SERIES = {
    "standard": HoleSeries("standard", 36.0, (26.0, 20.0, 17.5, 14.75, 12.25, 8.5, 6.0)),
    "land": HoleSeries("land", 26.0, (17.5, 14.75, 12.25, 8.5, 6.0)),
    "slim": HoleSeries("slim", 17.5, (12.25, 8.5, 6.0, 4.75), 6.0),
}


@cache
def usual_size(size: float) -> float:
    """The nearest size of hole whose casing and drill string are known."""
    return min(_USUAL, key=lambda usual: abs(usual - min(size, 99.0)))


def _follows(above: float, size: float) -> bool:
    """Whether its bit passes the casing above. Into or out of an under-reamed hole, only its casing must."""
    upper, lower = usual_size(above), usual_size(size)
    reamed = upper in UNDER_REAMED or lower in UNDER_REAMED
    return size < above - SAME_SIZE and (_USUAL[lower].casing if reamed else lower) <= _USUAL[upper].bit


@cache
def _skips(sizes: Ladder, above: float, size: float) -> bool:
    """Whether another section would fit between the two, with no under-reaming."""
    return any(each <= _USUAL[usual_size(above)].bit and size <= _USUAL[usual_size(each)].bit for each in sizes)


@cache
def _chains(sizes: Ladder, count: int, under: float) -> list[Ladder]:
    if not count:
        return [()]
    return [(size, *rest) for size in sizes if _follows(under, size) for rest in _chains(sizes, count - 1, size)]


def hole_of(size: float, settings: Settings) -> Hole:
    """The usual casing, drill string and design kick for a size in inches, or those of its `[[holes]]`."""
    nearest, block = usual_size(size), settings.block
    usual, slimmer = _USUAL[nearest], min(size / min(nearest, 6.0), 1.0)
    own = {
        "casing_in": usual.casing if abs(nearest - size) <= SAME_SIZE else math.nan,
        "pipe_in": usual.pipe * slimmer,
        "collar_in": usual.collar * slimmer,
        "kick_m3": block.kick_small_hole_m3 if size <= _SMALL_HOLE + SAME_SIZE else block.kick_large_hole_m3,
    }
    liner = None
    for rules in settings.holes:
        if abs(rules.hole_in - size) <= SAME_SIZE:
            own |= rules.model_dump(exclude_none=True)
            liner = liner if rules.liner is None else rules.liner
    if max(own["pipe_in"], own["collar_in"]) >= size:
        raise InputError(f"The drill string does not fit in {size:g}-inch hole. Correct its pipe_in or collar_in.")
    if own["casing_in"] >= size:
        raise InputError(f"The casing does not fit in {size:g}-inch hole. Correct its casing_in.")
    casing, pipe, collar, kick = (own[name] for name in ("casing_in", "pipe_in", "collar_in", "kick_m3"))
    return Hole(size, casing, pipe, collar, kick, own.get("lower_margin_sg"), own.get("upper_margin_sg"), liner)


def hole_for(casing: float) -> float:
    """The usual hole for a size of casing, or NaN."""
    return next((size for size, usual in _USUAL.items() if abs(usual.casing - casing) <= SAME_SIZE), math.nan)


def inches(size: float) -> str:
    """As drillers write it: 13 3/8."""
    if not math.isfinite(size):
        return ""
    whole, eighths = divmod(round(size * 8), 8)
    shared = math.gcd(eighths, 8)
    return f"{whole} {eighths // shared}/{8 // shared}" if eighths else str(whole)
