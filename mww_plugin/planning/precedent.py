"""How the offsets were cased, and how far a programme lies from that. Every cost is counted in strings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import SEA_WATER
from mww_plugin.planning.holes import SERIES, UNDER_REAMED, HoleSeries, Ladder, usual_size

_WIDEST_ON_LAND = 17.5  # inches; offsets with a wider surface hole were drilled on the standard series
_WIDEST_LINED = 8.75  # inches; the casing of a hole this slim is usually a liner


class OffsetSection(NamedTuple):
    """One section of an offset. Depths are of its base, in metres, sizes are in inches, and `mud` is its heaviest.

    `row` is the target's row at the matching place, or -1 below the target's TD. What is not on record is NaN or None.
    """

    md: float
    burial: float
    row: int
    hole: float = math.nan
    casing: float = math.nan
    liner: bool | None = None
    mud: float = math.nan


@dataclass(frozen=True)
class OffsetProgramme:
    """`sections` run from below the conductor to TD. The `weight`s of all the offsets add up to 1.

    Its top hole was drilled on `light_mud`, which is about sea water, down to the target's row `light_to`. That is 0 on
    weighted mud, and NaN with no record. The bores of one `family` share a top hole.
    """

    well: str
    weight: float
    sections: tuple[OffsetSection, ...]
    conductor: OffsetSection | None = None
    distance: float = 0.0
    year: float = math.nan
    light_to: float = math.nan
    light_mud: float = math.nan
    family: str = ""

    def shoes_below(self, row: int) -> list[int]:
        """The target's rows of the shoes that follow its own nearest to this one."""
        shoes = [0, *(each.row for each in self.sections[:-1] if each.row >= 0)]
        return [each for each in shoes[int(np.abs(np.array(shoes) - row).argmin()) + 1 :] if each > row]

    @cached_property
    def holes(self) -> frozenset[float]:
        """Its sizes, each as the nearest usual one."""
        return frozenset(usual_size(each.hole) for each in self.sections if math.isfinite(each.hole))


class Flow(NamedTuple):
    """The shallowest gas or flow on record: the target's burial there in metres, and the well that met it."""

    burial: float = math.inf
    well: str = ""


class SeatCosts(NamedTuple):
    """At each row, what it costs to have the `first`, the `last` or an `other` shoe there."""

    first: Array
    other: Array
    last: Array


@dataclass(frozen=True, eq=False)
class Precedent:
    """The programmes of the near, recent wells of like depth. With none, the fewest strings cost least.

    `top_hole` is how many metres below the seabed or ground the hole may go with no preventer. Down to the target's
    `light_md`, they drilled it on about sea water, and it did not flow. That has `overruled` an overpressure of up to
    so many sg, in the expected and the high case. The prediction stands again below `restored_md`.
    """

    programmes: tuple[OffsetProgramme, ...] = ()
    top_hole: float = constants.TOP_HOLE
    flow: Flow = field(default_factory=Flow)
    light_md: float = 0.0
    restored_md: float = 0.0
    overruled: tuple[float, float] = (0.0, 0.0)

    def quantile(self, values: Sequence[float], share: float = 0.5) -> float:
        """Of one value for each programme, by their weights. NaN is left out, and is the answer if all are."""
        known = [
            (value, each.weight) for value, each in zip(values, self.programmes, strict=True) if not np.isnan(value)
        ]
        if not known:
            return math.nan
        values, weights = zip(*known, strict=True)
        return float(np.quantile(values, share, weights=weights, method="inverted_cdf"))

    @cached_property
    def witnesses(self) -> list[OffsetProgramme]:
        """The near offsets that drilled top hole on about sea water: one of each family, and the deepest first."""
        near = (each for each in self.programmes if each.light_to > 0 and each.distance <= constants.LIGHT_MUD_REACH)
        deepest = {each.family: each for each in sorted(near, key=lambda each: each.light_to)}
        return sorted(deepest.values(), key=lambda each: -each.light_to)

    def light_to(self, share: float) -> int:
        """The row to which they did so, at this quantile of those with a record. It takes two witnesses."""
        if len(self.witnesses) < 2:
            return 0
        return int(min(self.quantile([each.light_to for each in self.programmes], share), self.witnesses[1].light_to))

    @cached_property
    def light_mud(self) -> float:
        """The usual density of that mud, in sg."""
        return float(np.fmax(self.quantile([each.light_mud for each in self.programmes]), SEA_WATER))

    @cached_property
    def conductor(self) -> float:
        """The burial of the conductor's shoe, in metres."""
        usual = self.quantile([each.conductor.burial if each.conductor else math.nan for each in self.programmes])
        return constants.CONDUCTOR if math.isnan(usual) else max(round(usual), 10)

    @cached_property
    def longest(self) -> float:
        """The longest open hole, in metres. The offsets can only lengthen it."""
        lengths = [
            max((lower.md - upper.md for upper, lower in pairwise(each.sections)), default=math.nan)
            for each in self.programmes
        ]
        theirs = np.ceil(self.quantile(lengths, constants.LONGEST_QUANTILE) / 100) * 100
        return float(np.fmax(theirs, constants.LONGEST_OPEN_HOLE))

    @cached_property
    def _hole_shares(self) -> dict[float, float]:
        """For each size of hole, the weight of the offsets that drilled it, as a share of those that give sizes."""
        sized = [each for each in self.programmes if each.holes]
        total, sizes = sum(each.weight for each in sized), sorted({size for each in sized for size in each.holes})
        return {size: sum(each.weight for each in sized if size in each.holes) / total for size in sizes}

    def series(self, *, offshore: bool) -> HoleSeries:
        """The standard sizes, or on land the land sizes unless the offsets began wider, with those that they used."""
        widest = self.quantile([max(each.holes, default=math.nan) for each in self.programmes])
        usual = SERIES["standard" if offshore or widest > _WIDEST_ON_LAND else "land"]
        shares = self._hole_shares.items()
        theirs = {size for size, share in shares if share >= constants.USUAL_SHARE and size < usual.conductor}
        at_td = self.quantile([min(each.holes, default=math.nan) for each in self.programmes])
        sizes = tuple(sorted({*usual.sizes, *theirs}, reverse=True))
        return replace(usual, sizes=sizes, at_td=at_td if at_td in sizes else usual.at_td)

    def is_liner(self, hole: float) -> bool:
        """Whether most offsets hung a liner in this size of hole. If none says, one goes in slim or reamed hole."""
        votes = [
            each.weight if section.liner else -each.weight
            for each in self.programmes
            for section in each.sections[1:-1]
            if section.liner is not None and math.isfinite(section.hole) and usual_size(section.hole) == hole
        ]
        return sum(votes) > 0 if votes else hole in UNDER_REAMED or hole <= _WIDEST_LINED

    def size_cost(self, ladder: Ladder, under: float) -> float:
        """By the mean number of sizes below `under` that only one of this ladder and an offset has."""
        if not (shares := self._hole_shares):
            return 0.0
        unused = sum(share for size, share in shares.items() if size < under and size not in ladder)
        return constants.OTHER_HOLE_COST * (unused + sum(1 - shares.get(size, 0.0) for size in ladder))

    def string_cost(self, shoes: int, top: int) -> float:
        """The mean difference from the offsets in the number of shoes between the row `top` and TD."""
        if not self.programmes:
            return 100.0 * shoes  # more than any choice of seats or sizes could save
        return sum(each.weight * abs(shoes - len(each.shoes_below(top))) for each in self.programmes)

    def seat_costs(self, top: int, td: int) -> SeatCosts:
        """By the mean distance to the offsets' first shoe below the row `top`, to their nearest, and to their last.

        A distance d counts as s ln(1 + d/s), so a shoe joins a group of the offsets' and does not fall between two.
        With no offsets, the first shoe is best set deep: it carries the preventer, or puts off a decision.
        """
        rows = np.arange(td + 1)
        if not self.programmes:
            return SeatCosts((td - rows) / constants.SHOE_DISTANCE, np.zeros(td + 1), np.zeros(td + 1))
        costs = np.zeros((3, td + 1))
        for each in self.programmes:
            apart = np.abs(rows - np.array(each.shoes_below(top) or [td])[:, None])
            apart = np.log1p(apart / constants.SAME_SEAT) * constants.SAME_SEAT / constants.SHOE_DISTANCE
            costs += each.weight * np.array([apart[0], apart.min(axis=0), apart[-1]])
        costs *= np.array([[constants.FIRST_SHOE_WEIGHT], [1.0], [constants.LAST_SHOE_WEIGHT]])
        # Only the choice of place is charged for. That the offsets disagree is no reason for fewer shoes.
        return SeatCosts(*(costs - costs[:, top:].min(axis=1, keepdims=True)))
