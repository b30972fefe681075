"""A whole casing and mud programme, designed or given, with its contingency and its grade."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.contingency import Contingency, contingency_for
from mww_plugin.planning.holes import CONDUCTOR, SMALLEST, UNDER_REAMED, ladders
from mww_plugin.planning.layout import RATHOLE, sections_of, start_below, to_td, with_holes
from mww_plugin.planning.obstacle import Obstacle
from mww_plugin.planning.seats import Search
from mww_plugin.planning.section import Section
from mww_plugin.planning.verdict import Verdict, equivalent_mud

PlanGrade = Literal["holds", "holds with contingency", "not shown", "no programme"]
# Metres of hole that may rest on no evidence. A prognosed top is often out by as much, and the ranges allow for that.
_UNSUPPORTED_HOLE = 100
_RESERVES = (1.0, 0.75, 0.5, 0.25)  # of the way from the expected to the high case


@dataclass(frozen=True, eq=False)
class Programme:
    """`obstacle` is set when the shoes were to be chosen and none fit, so that these are the nearest miss."""

    well: Conditions
    high: Conditions
    verdicts: tuple[Verdict, ...]
    bit: float = 0.0
    designed: bool = True
    obstacle: Obstacle | None = None

    @property
    def ahead(self) -> list[Verdict]:
        """The sections that are not cased yet."""
        return [each for each in self.verdicts if not each.cased]

    @property
    def keeps_rules(self) -> bool:
        """Whether every section ahead does, in the expected case."""
        return not any(each.failures for each in self.ahead)

    @cached_property
    def way_round(self) -> Contingency | None:
        """The programme that reaches TD in the high case, if this one leaves room for it."""
        return contingency_for(self.verdicts, self.well.row_at(self.bit)) if self.keeps_rules else None

    @property
    def contingency(self) -> Contingency | None:
        """That programme, if the need for it would show in time."""
        return self.way_round if self.way_round and self.way_round.in_time else None

    @cached_property
    def to_drill(self) -> Array:
        """Whether each row is below both the top hole and the bit."""
        return (self.well.burial > self.well.rules.top_hole_m) & (self.well.md > self.bit)

    @cached_property
    def unsupported(self) -> Array:
        """The depths still to drill whose pressure rests on no evidence, if there are too many to sign for."""
        depths = self.well.md[self.well.unsupported & self.to_drill]
        return depths if len(depths) > min(_UNSUPPORTED_HOLE, self.to_drill.sum() / 2) else depths[:0]

    @cached_property
    def grade(self) -> PlanGrade:
        """A plan `holds` if the high case needs no other casing, and would not flow against the base mud."""
        if any(failure.kind != "unknown" for each in self.ahead for failure in each.failures):
            return "no programme"
        if len(self.unsupported) or not self.contingency:
            return "not shown"
        flows = (self.high.pore > self.equivalent_mud + 1e-6) & (self.well.md > self.bit) & (self.well.burial > 1)
        return "holds" if all(each.high.fits() for each in self.ahead) and not flows.any() else "holds with contingency"

    @property
    def ok(self) -> bool:
        """Whether the plan holds, with or without its contingency."""
        return self.grade in ("holds", "holds with contingency")

    @cached_property
    def equivalent_mud(self) -> Array:
        """At each row, as a weight from the drill floor."""
        return equivalent_mud(self.verdicts)


def make_programme(
    well: Conditions,
    high: Conditions,
    *,
    shoes: Sequence[Shoe] | None = None,
    mud: Array | None = None,
    cased: Sequence[Shoe] = (),
    bit: float = 0.0,
) -> Programme:
    """Without `shoes` they are chosen. `mud` is given at each row or NaN, and `cased` are the shoes already set."""
    bit = bit if cased else 0.0

    def judged(chosen: Sequence[Shoe], obstacle: Obstacle | None = None) -> Programme:
        verdicts = []
        for number, (shoe, section) in enumerate(zip(chosen, sections_of(well, chosen), strict=True)):
            given = first_known(np.full(len(well.md), np.nan) if mud is None else mud, shoe.mud)
            verdicts.append(
                Verdict(
                    shoe, section, high, section.chosen_mud(given, _for_high_case(section, high)), number < len(cased)
                )
            )
        return Programme(well, high, tuple(verdicts), bit, shoes is None, obstacle)

    if shoes is not None:
        return judged(to_td(well, _after_the_cased(shoes, cased, bit)))
    settled = settled_shoes(well, cased, bit)
    if settled[-1].md >= well.td - RATHOLE:
        return judged([*settled[:-1], replace(settled[-1], md=well.td)])
    start = start_below(well, settled, bit)
    expected = Search(well, start, mud)
    if not expected.fewest():
        expected = Search(well, start)
    if not expected.fewest():
        obstacle = Obstacle(well, start)
        return judged([*settled, *obstacle.nearest_miss()], obstacle)
    return _best(expected, Search(high, start), settled, judged)


def _best(expected: Search, high: Search, settled: list[Shoe], judged: Callable[[list[Shoe]], Programme]) -> Programme:
    """The fewest strings, with the holes and seats that put off the switch the longest.

    If none of those has a contingency, the casing is the high case's own.
    """
    well, start = expected.well, expected.start
    untested = Search(replace(high.well, strength=well.strength), start)
    seats = (search.seats(ladder) for search in (untested, high) if (ladder := search.fewest()))
    for_high = (programme for each in seats if (programme := judged([*settled, *each])).contingency)
    if well.rules.shoe_case == "high" and (chosen := next(for_high, None)):
        return chosen
    reserves = [Search(well.towards(untested.well, share), start, expected.mud) for share in _RESERVES]
    usual = (
        judged([*settled, *next((each for each in reserves if each.gets_to_td(ladder)), expected).seats(ladder)])
        for ladder in expected.shortest()
    )
    first = next(usual)
    if not high.gets_to_td(high.widest()):
        return first
    best = max((_put_off(each, judged, expected.mud) for each in (first, *usual)), key=_merit)
    return best if best.contingency else next(for_high, first)


def _put_off(programme: Programme, judged: Callable[[list[Shoe]], Programme], mud: Array | None) -> Programme:
    """The base programme takes over the contingency's first shoes, for as long as that costs it no string."""
    if not (way := programme.way_round) or not way.switch:
        return programme
    shoes = [each.shoe for each in way.verdicts[: way.shared + 1]]
    rest = Search(programme.well, start_below(programme.well, shoes, programme.bit), mud)
    ladders_left = (each for each in rest.shortest() if len(shoes) + len(each) <= len(programme.verdicts))
    best = max((programme, *(judged([*shoes, *rest.seats(each)]) for each in ladders_left)), key=_merit)
    return programme if best is programme else _put_off(best, judged, mud)


def _merit(programme: Programme) -> tuple[bool, bool, int, float]:
    """A contingency counts most, then a hole size to spare, then needing no under-reaming, and then a late switch."""
    way, reamed = programme.contingency, sum(each.shoe.hole in UNDER_REAMED for each in programme.verdicts)
    spare = programme.verdicts[-1].shoe.hole > SMALLEST
    return bool(way), spare, -reamed, way.switch.md if way and way.switch else math.inf


def _for_high_case(section: Section, high: Conditions) -> float:
    """The least mud that is wanted for the high case's sake. Top hole gives no sign of it, and cannot be shut in."""
    raised = replace(section, well=high)
    if high.rules.mud_case == "high":
        return max(raised.usual_mud, raised.mud_range[0])
    return math.ceil(raised.mud_range[0] * 100) / 100 if section.top_hole and raised.fits() else 0.0


def settled_shoes(well: Conditions, cased: Sequence[Shoe], bit: float) -> list[Shoe]:
    """The conductor, or the casing that is set. Open hole that already breaks the rules is cased at the bit."""
    if not cased:
        return [Shoe(float(well.md[max(well.row_at_burial(well.rules.conductor_m), 1)]), CONDUCTOR)]
    shoes = with_holes(well, cased)
    start = start_below(well, shoes, bit)
    if start.bit > start.row + RATHOLE and not start.top_hole_next:
        search = Search(well, start)
        if search.reach(start.row, max(ladder[0] for ladder in search.ladders())) < start.bit:
            return [*shoes, Shoe(bit, (ladders(2, start.hole) or ladders(1, start.hole))[0][0])]
    return shoes


def _after_the_cased(shoes: Sequence[Shoe], cased: Sequence[Shoe], bit: float) -> list[Shoe]:
    """Casing that is set stands in for the planned casing down to it."""
    if not cased:
        return list(shoes)
    smallest = np.fmin.reduce([shoe.hole for shoe in cased])
    ahead = [shoe for shoe in shoes if shoe.md > cased[-1].md + RATHOLE and not shoe.hole >= smallest]
    for shoe in ahead:
        if shoe.md < bit - RATHOLE:
            raise InputError(
                f"The casing has a shoe at {shoe.md:,.0f} m, but the bit is at {bit:,.0f} m and none was set there."
                " Move it, or add it to the block's casing.csv."
            )
    return [*cased, *ahead]
