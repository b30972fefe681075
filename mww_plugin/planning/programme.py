"""A whole casing and mud programme, designed or given, with its contingency and its grade."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Literal

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.contingency import Contingency, contingency_for
from mww_plugin.planning.layout import RATHOLE, sections_of, start_below, to_td, with_holes
from mww_plugin.planning.mud import rising_mud
from mww_plugin.planning.obstacle import Obstacle
from mww_plugin.planning.seats import Search
from mww_plugin.planning.section import Section
from mww_plugin.planning.verdict import Verdict, equivalent_mud

PlanGrade = Literal["holds", "holds with contingency", "not shown", "no programme"]
_TRIED = 8  # base programmes for which a contingency is sought, before the high case's own casing is taken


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
    def passed(self) -> Array:
        """Whether each row is in a section ahead that does."""
        passed = np.zeros(len(self.well.md), bool)
        for each in self.ahead:
            passed[each.section.top + 1 : each.section.base + 1] = not each.failures
        return passed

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
        return ~self.well.shallow & (self.well.md > self.bit)

    @cached_property
    def unsupported(self) -> Array:
        """The depths still to drill whose pressure rests on no evidence, if there are too many to sign for."""
        depths = self.well.md[self.well.unsupported & self.to_drill]
        return depths if len(depths) > min(constants.EVIDENCE_REACH, self.to_drill.sum() / 2) else depths[:0]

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
        verdicts = (
            Verdict(shoe, section, high, _mud_of(shoe, section, high, mud), number < len(cased))
            for number, (shoe, section) in enumerate(zip(chosen, sections_of(well, chosen), strict=True))
        )
        return Programme(well, high, tuple(verdicts), bit, shoes is None, obstacle)

    if shoes is not None:
        return judged(to_td(well, _after_the_cased(shoes, cased, bit)))
    settled = settled_shoes(well, cased, bit)
    if settled[-1].md >= well.td - RATHOLE:
        return judged([*settled[:-1], replace(settled[-1], md=well.td)])
    start = start_below(well, settled, bit)
    expected = Search(well, start, mud)
    if not expected.opens:
        expected = Search(well, start)
    if not expected.opens:
        obstacle = Obstacle(well, start)
        return judged([*settled, *obstacle.nearest_miss()], obstacle)
    return _best(expected, high, lambda chosen: judged([*settled, *chosen]))


def _best(expected: Search, high: Conditions, judged: Callable[[list[Shoe]], Programme]) -> Programme:
    """The programme nearest to the offsets' that has a contingency, or else the nearest.

    If none of the expected case's has one, the seats are sought in the high case, first with no shoe any stronger.
    """
    well, start = expected.well, expected.start
    usual = (judged(each.shoes) for each in islice(expected.choices(), _TRIED))
    nearest, raised = next(usual), Search(high, start)
    for_high = (
        judged(each.shoes)
        for search in (Search(replace(high, strength=well.strength), start, expected.mud), raised)
        for each in islice(search.choices(), _TRIED)
    )
    if well.rules.shoe_case == "high":
        tried = chain(for_high, [nearest], usual)
    elif nearest.contingency or not raised.opens:
        return nearest
    else:
        tried = chain(usual, for_high)
    return next((each for each in tried if each.contingency), nearest)


def _mud_of(shoe: Shoe, section: Section, high: Conditions, mud: Array | None) -> Array:
    """What is given for the well or the section, or else chosen. Only a chosen mud rises unasked."""
    given = first_known(np.full(len(high.md), np.nan) if mud is None else mud, shoe.mud)
    level = section.chosen_mud(given, _for_high_case(section, high))
    by_depth = mud is not None and np.isfinite(mud[section.top + 1 : section.base]).any()
    if by_depth or (math.isfinite(shoe.mud) and math.isnan(shoe.start_mud)):
        return level
    return rising_mud(section, high, float(level.max()), shoe.start_mud)


def _for_high_case(section: Section, high: Conditions) -> float:
    """The least mud that is wanted for the high case's sake. Top hole gives no sign of it, and cannot be shut in.

    Elsewhere, an offset's losses take off only what the usual mud has to spare over it, since a kick is worse.
    """
    raised = replace(section, well=high)
    if high.rules.mud_case == "high":
        return max(raised.wanted_mud, raised.mud_range[0])
    needed = float(np.ceil(raised.mud_range[0] * 100 - 1e-5) / 100)
    return needed if section.top_hole and raised.fits() else min(needed, section.usual_mud)


def settled_shoes(well: Conditions, cased: Sequence[Shoe], bit: float) -> list[Shoe]:
    """The conductor, or the casing that is set. Open hole that already breaks the rules is cased at the bit."""
    if not cased:
        return [Shoe(float(well.md[max(well.row_at_burial(well.conductor), 1)]), well.series.conductor)]
    shoes = with_holes(well, cased)
    start = start_below(well, shoes, bit)
    may_go_on = start.top_hole_next and start.bit <= well.row_at_burial(well.top_hole)
    if start.bit > start.row + RATHOLE and not may_go_on:
        search = Search(well, start)
        if search.reach(start.row, search.widest[0]) < start.bit:
            usual = [] if start.top_hole_next else well.series.ladders(2, start.hole)
            return [*shoes, Shoe(bit, (usual or [search.widest])[0][0])]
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
