"""Choosing the fewest casing seats, and the best place for each.

Going down, each section is taken as deep as it can go: that gives the fewest. Coming back up from TD gives the
shallowest that each shoe may be. Between the two, the shoe goes to the best rock.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.holes import CONDUCTOR, Ladder, cased_as, hole_of, ladders
from mww_plugin.planning.section import Section

SHORTEST = 30  # rows; nobody runs a string to gain less
_TRIED_SEATS = 6
_USUAL_PLACE = 0.7  # of the way from the shallowest possible seat to the deepest, which leaves both sections a reserve


def deepest_fit(section: Section, mud: Array | None = None) -> int:
    """The deepest of its rows to which the section could be drilled. Its top, if none."""
    bases = range(section.top + 1, min(section.top + int(section.well.rules.longest_open_hole_m), section.base) + 1)
    return section.top + bisect_left(bases, True, key=lambda base: not replace(section, base=base).fits(mud))


@dataclass(frozen=True, eq=False)
class Start:
    """The last shoe that is settled. `count` is of the sections below the conductor so far."""

    row: int
    hole: float = CONDUCTOR
    count: int = 0
    top_hole_next: bool = True
    tested: float = math.nan
    bit: int = 0


@dataclass(eq=False)
class Search:
    """`mud` is the user's own at each row, or NaN.

    With a `first_hole`, that size is being drilled and is cased early. It may first be opened for a liner, which keeps
    its own size for the hole below.
    """

    well: Conditions
    start: Start
    mud: Array | None = None
    first_hole: float | None = None
    _reaches: dict[tuple[int, float, float], int] = field(default_factory=dict)

    def section(self, top: int, base: int, size: float) -> Section:
        """The open hole between two rows. Only the first can be top hole, or lie below a tested shoe."""
        first = top == self.start.row
        top_hole = first and self.start.top_hole_next
        return Section(
            self.well,
            top,
            base,
            hole_of(self.first_hole if first and self.first_hole else size, self.well.settings),
            top_hole,
            top_hole and self.well.datum.offshore,
            self.start.tested if first else math.nan,
        )

    def reach(self, top: int, size: float) -> int:
        """The deepest row that one section can get to."""
        section, known = (
            self.section(top, self.well.last, size),
            self.well.reaches if self.mud is None else self._reaches,
        )
        key = top, section.hole.size, 0.0 if section.top_hole else float(np.nan_to_num(section.shoe_strength, nan=-1))
        if key not in known:
            known[key] = deepest_fit(section, self.mud)
        return known[key]

    def ladders(self) -> Iterator[Ladder]:
        """Every order of hole sizes that may follow, the shortest and most usual first."""
        for count in range(1, max(self.well.rules.most_sections - self.start.count, 1) + 1):
            if self.first_hole is None:
                yield from ladders(count, self.start.hole)
            elif count > 1:
                for size in cased_as(self.first_hole, self.start.hole):
                    yield from ((size, *rest) for rest in ladders(count - 1, size))

    def widest(self) -> Ladder:
        """The longest ladder with the largest holes: the one that gets deepest."""
        return max(self.ladders(), key=lambda ladder: (len(ladder), ladder))

    def fewest(self) -> Ladder | None:
        """The most usual of the shortest ladders that get to TD."""
        return next(filter(self.gets_to_td, self.ladders()), None)

    def shortest(self) -> Iterator[Ladder]:
        """That one, and then those of its length with wider holes, which leave more sizes free."""
        if usual := self.fewest():
            wider = (each for each in self.ladders() if len(each) == len(usual) and each >= usual)
            yield from filter(self.gets_to_td, wider)

    def gets_to_td(self, ladder: Ladder) -> bool:
        """Whether some seats for these hole sizes keep the rules all the way."""
        return self.deepest(self.start.row, ladder)[-1] == self.well.last

    def deepest(self, top: int, ladder: Ladder) -> list[int]:
        """The base of each section when the last is to get as deep as it can. It stops where one is stuck."""
        bases = [self.reach(top, ladder[0])]
        for size in ladder[1:]:
            first, reach = self._first_seat(top), bases[-1]
            if reach < first or reach == self.well.last:
                break
            top = self._best_top(first, reach, size)
            if self.reach(top, size) <= reach:
                break
            bases[-1:] = top, self.reach(top, size)
        return bases

    def seats(self, ladder: Ladder, strict: "Search | None" = None) -> list[Shoe]:
        """For a ladder that gets to TD. Where it can, each section also keeps to the `strict` search's conditions."""
        well, top, shoes = self.well, self.start.row, []
        for size, rest, shallowest in self._shallowest(ladder):
            first, sure = max(shallowest, self._first_seat(top)), self.deepest(top, (size, *rest))[0]
            tried = (
                seat
                for search in (strict, self)
                if search
                for seat in self._by_merit(top, first, search.reach(top, size))
                if search._fits(top, seat, size) and self.deepest(seat, rest)[-1] == well.last
            )
            if (strict or self).reach(top, size) == well.last or (seat := next(tried, sure)) == well.last:
                break
            shoes.append(Shoe(float(well.md[seat]), size))
            top = seat
        return [*shoes, Shoe(well.td, ladder[len(shoes)])]

    def _fits(self, top: int, base: int, size: float) -> bool:
        return self.section(top, base, size).fits(self.mud)

    def _first_seat(self, top: int) -> int:
        return max(top + SHORTEST, self.start.bit)

    def _best_top(self, first: int, last: int, size: float) -> int:
        """The seat from which the next section gets deepest. Only a stronger seat can beat a deeper one."""
        upwards = np.nan_to_num(self.well.strength[first : last + 1][::-1])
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

    def _shallowest(self, ladder: Ladder) -> list[tuple[float, Ladder, int]]:
        """For each section but the last: its size, the rest of the ladder, and the first row from which it will do."""
        found, base = [], self.well.last
        for number in range(len(ladder) - 1, 0, -1):
            tops = range(max(base - int(self.well.rules.longest_open_hole_m), self.start.row + 1), base)
            base = tops.start + bisect_left(tops, True, key=partial(self._fits, base=base, size=ladder[number]))
            found.append((ladder[number - 1], ladder[number:], base))
        return found[::-1]

    def _by_merit(self, top: int, first: int, last: int) -> Iterator[int]:
        rows = np.arange(first, min(last, self.well.last - SHORTEST) + 1)
        # The surface casing carries the preventer, so deeper is better.
        place = 1.0 if top == self.start.row and self.start.top_hole_next else _USUAL_PLACE
        merit = self.well.seat_quality[rows] + 0.05 * (self.well.md[rows] % 5 == 0)
        merit -= 0.6 * np.abs((rows - first) / max(last - first, 1) - place)
        for _ in range(_TRIED_SEATS if len(rows) else 0):
            best = int(rows[merit.argmax()])
            yield best
            merit[np.abs(rows - best) < SHORTEST] = -np.inf
