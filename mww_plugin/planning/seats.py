"""Choosing the casing seats: the programme nearest to the offsets' practice that keeps every rule.

For one ladder of hole sizes, the seats are a shortest path through the likely rows, found by dynamic programming.
The rules cost far more to check than the path to find, so only the sections of the best path are checked. One that
fails is barred, with all that would go deeper from its shoe, and the path is found again.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.holes import SAME_SIZE, Ladder
from mww_plugin.planning.precedent import Precedent, SeatCosts
from mww_plugin.planning.section import Section

SHORTEST = 30  # rows; nobody runs a string to gain less
_SEAT_SPACING = 40  # rows, among which only the best rock is tried as a seat
_TELLING_STRENGTH = 0.005  # sg; a seat must be this much stronger to be tried in place of a deeper one
_TRIED_LADDERS = 3  # of each length, besides the widest


def deepest_fit(section: Section, mud: Array | None = None) -> int:
    """The deepest of its rows to which the section could be drilled. Its top, if none."""

    def fails(base: int) -> bool:
        return base > section.top and not replace(section, base=base).fits(mud)

    # It is mostly at that limit or just above, so the search goes up from there in ever longer steps.
    base = end = section.deepest_room
    step = 1
    while fails(base):
        base, end, step = max(base - step, section.top), base, step * 8
    return base + bisect_left(range(base + 1, end), True, key=fails)


@dataclass(frozen=True, eq=False)
class Start:
    """The last shoe that is settled, and the size of its hole. No new shoe is set above the row `bit`.

    `count` is of the sections below the conductor so far, and `tested` is that shoe's leak-off.
    """

    row: int
    hole: float = math.inf
    count: int = 0
    top_hole_next: bool = True
    tested: float = math.nan
    bit: int = 0


class Choice(NamedTuple):
    """Shoes down to TD, and their cost in strings."""

    cost: float
    shoes: list[Shoe]


@dataclass(eq=False)
class Search:
    """`mud` is the user's own at each row, or NaN.

    With a `first_hole`, that size is being drilled and is cased early. It may first be opened for a liner, which keeps
    its own size for the hole below. A `guide` is followed in place of the offsets.
    """

    well: Conditions
    start: Start
    mud: Array | None = None
    first_hole: float | None = None
    guide: Precedent | None = None
    _reaches: dict[tuple[int, float, float], int] = field(default_factory=dict)
    _barred: dict[tuple[int, float], int] = field(default_factory=dict)

    def section(self, top: int, base: int, size: float) -> Section:
        """The open hole between two rows. Only the first can be top hole, or lie below a tested shoe."""
        first = top == self.start.row
        top_hole = first and self.start.top_hole_next
        return Section(
            self.well,
            top,
            base,
            self.well.hole(self.first_hole if first and self.first_hole else size),
            top_hole,
            top_hole and self.well.datum.offshore,
            self.start.tested if first else math.nan,
        )

    def reach(self, top: int, size: float) -> int:
        """The deepest row that one section can get to."""
        section = self.section(top, self.well.last, size)
        known = self.well.reaches if self.mud is None else self._reaches
        key = top, section.hole.size, 0.0 if section.top_hole else float(np.nan_to_num(section.shoe_strength, nan=-1))
        if key not in known:
            known[key] = deepest_fit(section, self.mud)
        return known[key]

    @cached_property
    def ladders(self) -> list[list[Ladder]]:
        """For each number of sections, the likeliest orders of hole sizes, and last the widest."""
        series, under, found = self.well.series, self.start.hole, []
        for count in range(1, max(self.well.rules.most_sections - self.start.count, 1) + 1):
            if self.first_hole is None:
                found.append(series.ladders(count, under))
            elif count > 1:
                early = series.cased_as(self.first_hole, under)
                found.append([(size, *rest) for size in early for rest in series.ladders(count - 1, size)])
        # Where no ladder ends in the hole that is required, the others are kept, so that the miss can be shown.
        least = (self.well.rules.td_hole_in or 0.0) - SAME_SIZE
        wide = [[each for each in alike if each[-1] >= least] for alike in found]
        return [
            list(dict.fromkeys([*sorted(alike, key=self._size_cost)[:_TRIED_LADDERS], max(alike)]))
            for alike in (wide if any(wide) else found)
            if alike
        ]

    @property
    def widest(self) -> Ladder:
        """The longest ladder with the largest holes: the one that gets deepest."""
        return max(self.ladders[-1])

    @cached_property
    def opens(self) -> bool:
        """Whether any programme gets to TD."""
        return bool(self.ladders) and self.deepest(self.widest)[-1] == self.well.last

    def deepest(self, ladder: Ladder) -> list[int]:
        """The base of each section when the last is to get as deep as it can. It stops where one is stuck."""
        top = self.start.row
        bases = [self.reach(top, ladder[0])]
        for size in ladder[1:]:
            first, reach = max(top + SHORTEST, self.start.bit), bases[-1]
            if reach < first or reach == self.well.last:
                break
            top = self._best_top(first, reach, size)
            if self.reach(top, size) <= reach:
                break
            bases[-1:] = top, self.reach(top, size)
        return bases

    def choices(self, extra_cost: float = 0.0) -> Iterator[Choice]:
        """The best seats of each ladder that gets to TD, the cheapest first. There is one if the well `opens`."""
        if not self.opens:
            return
        own = {
            each: self._size_cost(each) + self._precedent.string_cost(len(each) - 1, self.start.row)
            for alike in self.ladders
            for each in alike
        }
        # A ladder waits at the least that it could cost, which rises as its sections are barred.
        waiting: list[tuple[float, Ladder, list[int]]] = sorted((own[each], each, []) for each in own)
        seats: dict[Ladder, Array] = {}
        while waiting:
            cost, ladder, rows = heapq.heappop(waiting)
            if rows and self._keeps_rules(rows, ladder):
                yield Choice(cost + extra_cost, self._shoes(rows[1:], ladder))
                continue
            if ladder not in seats:
                if (deepest := self.deepest(ladder))[-1] < self.well.last:
                    continue
                # The likely seats alone could miss a way through a tight window.
                seats[ladder] = np.union1d(self._likely_seats, [self.start.row, *deepest])
            cost, rows = self._shortest_path(seats[ladder], ladder)
            if math.isfinite(cost):
                heapq.heappush(waiting, (own[ladder] + cost, ladder, rows))
        # A window may be so tight that only the deepest seats get through it.
        yield Choice(math.inf, self._shoes(self.deepest(self.widest), self.widest))

    def _shoes(self, bases: list[int], ladder: Ladder) -> list[Shoe]:
        return list(map(Shoe, [*self.well.md[bases[:-1]].tolist(), self.well.td], ladder))

    def _shortest_path(self, seats: Array, ladder: Ladder) -> tuple[float, list[int]]:
        """The cost and rows, from the first of `seats` to the last, with no section that is known to fail."""
        length, costs = seats - seats[:, None], self._seat_costs
        # Sections of like length leave each a reserve, and a very short one is a string wasted.
        uneven = constants.LONG_SECTION_COST * (length / self.well.longest) ** 2
        uneven += np.maximum(1 - length / constants.SHORT_SECTION, 0.0) ** 2
        uneven += self._needless_mud(seats) / constants.NEEDLESS_MUD
        allowed = (length >= SHORTEST) | ((length > 0) & (seats == seats[-1]))
        step = np.where(allowed & (length <= self.well.longest), uneven, np.inf)
        best, came_from = np.where(seats == self.start.row, 0.0, np.inf), []
        for number, size in enumerate(ladder):
            barred = np.array([self._barred.get((top, size), math.inf) for top in seats.tolist()])
            total = np.where(seats < barred[:, None], best[:, None] + step, np.inf)
            came_from.append(total.argmin(axis=0))
            roles = [costs.first] if number == 0 else []
            if number == max(len(ladder) - 2, 0):
                roles.append(costs.last)
            best = total.min(axis=0)
            if number < len(ladder) - 1 or not number:
                best += sum(each[seats] for each in roles or [costs.other]) + self._rock_cost[seats]
        path = [len(seats) - 1]
        for each in reversed(came_from):
            path.append(each[path[-1]])
        return float(best[-1]), seats[path[::-1]].tolist()

    def _needless_mud(self, seats: Array) -> Array:
        """From each seat to each, in sg times metres: how far one mud for that hole exceeds what each metre takes."""
        usual = np.nan_to_num(np.fmax(self.well.practice, self.well.lower))[: seats[-1] + 1]
        between = np.append(0.0, np.maximum.reduceat(usual, seats)[:-1])
        heaviest = np.maximum.accumulate(np.where(seats > seats[:, None], between, 0.0), axis=1)
        summed = np.append(0.0, usual.cumsum())[seats]
        return heaviest * (seats - seats[:, None]) - (summed - summed[:, None])

    def _keeps_rules(self, rows: list[int], ladder: Ladder) -> bool:
        """If a section does not, it is barred from the path."""
        for (top, base), size in zip(pairwise(rows), ladder, strict=True):
            if not self.section(top, base, size).fits(self.mud):
                self._barred[top, size] = min(self.reach(top, size) + 1, base)
                return False
        return True

    @property
    def _precedent(self) -> Precedent:
        return self.guide or self.well.precedent

    def _size_cost(self, ladder: Ladder) -> float:
        cost = self.well.series.oddness(ladder, self.start.hole)
        if self.well.rules.hole_series == "auto":
            cost += self._precedent.size_cost(ladder, self.start.hole)
        return cost

    @cached_property
    def _seat_costs(self) -> SeatCosts:
        return self._precedent.seat_costs(self.start.row, self.well.last)

    @cached_property
    def _rock_cost(self) -> Array:
        """How much worse than the well's best each row is as a seat. A round depth breaks a tie."""
        quality = self.well.seat_quality + 0.05 * (self.well.md % 5 == 0)
        return np.append(constants.SEAT_ROCK_COST * (quality.max() - quality[:-1]), 0.0)

    @cached_property
    def _likely_seats(self) -> Array:
        first, end = max(self.start.row + SHORTEST, self.start.bit), self.well.last - SHORTEST
        cost = self._rock_cost + self._seat_costs.other
        starts = range(first, end, _SEAT_SPACING)
        return np.array([each + cost[each : min(each + _SEAT_SPACING, end)].argmin() for each in starts], int)

    def _best_top(self, first: int, last: int, size: float) -> int:
        """The seat from which the next section gets deepest. Only a stronger seat can beat a deeper one."""
        upwards = np.floor(np.nan_to_num(self.well.strength[first : last + 1][::-1]) / _TELLING_STRENGTH + 1e-4)
        best = last
        for top in (last - 1 - np.flatnonzero(np.diff(np.maximum.accumulate(upwards)) > 0)).tolist():
            further = max(self.reach(best, size), last) + 1
            if further > self.well.last:
                break
            section = self.section(top, further, size)
            if section.fits(self.mud):
                best = top
            elif not section.has_room:
                break  # a shallower seat would only add to the open hole
        return best
