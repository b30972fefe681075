"""A whole casing and mud programme, designed or given, with the verdict on each section."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.common.errors import InputError
from mww_plugin.common.plan_units import mud_text
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.failures import Failure, status_text
from mww_plugin.planning.holes import CONDUCTOR
from mww_plugin.planning.layout import RATHOLE, sections_of, start_below, to_td, with_holes
from mww_plugin.planning.obstacle import Obstacle
from mww_plugin.planning.seats import SHORTEST, Search, deepest_fit
from mww_plugin.planning.section import Section


@dataclass(frozen=True, eq=False)
class Verdict:
    """One section in its mud. `high` is the same section in the high case, and `cased` says that it is history."""

    shoe: Shoe
    section: Section
    high: Section
    mud: Array
    cased: bool

    @cached_property
    def failures(self) -> tuple[Failure, ...]:
        return self.section.failures(self.mud)

    @cached_property
    def high_failures(self) -> tuple[Failure, ...]:
        return self.high.failures(self.mud)

    @cached_property
    def high_case_mud(self) -> float:
        """The round weight nearest to the planned one that holds in the high case; NaN if none does."""
        if not self.high_failures:
            return float(self.mud.max())
        return self.high.weight_near(self.mud.max()) if self.high.fits() else math.nan

    @cached_property
    def contingency_md(self) -> float:
        """How deep the section gets in the high case, where that is short of its shoe and the plan's is not."""
        if self.cased or not math.isnan(self.high_case_mud) or not self.section.fits():
            return math.nan
        return float(self.high.well.md[deepest_fit(self.high)])

    @property
    def contingency_helps(self) -> bool:
        return bool(self.contingency_md >= self.section.well.md[self.section.top] + SHORTEST)

    @property
    def equivalent_mud(self) -> Array:
        """At each row, as a weight from the drill floor."""
        section = self.section
        return section.well.from_open_fluid(self.mud, section.rows) if section.open_top else self.mud

    @property
    def riser_margin(self) -> tuple[float, bool | None]:
        """The weight over pore pressure that would still balance it with the riser lost, and whether the mud has it."""
        section, well = self.section, self.section.well
        if section.top_hole or not well.datum.offshore or section.unknown.any():
            return math.nan, None
        needed = well.as_open_fluid(well.pore)[section.rows]
        margin = needed.max() - well.pore[section.rows].max()
        return float(margin), bool(np.all(self.mud >= np.maximum.accumulate(needed)))

    def status(self, units: UnitSystem) -> str:
        return "already cased; " * (self.cased and bool(self.failures)) + status_text(self.failures, units)

    def high_case_status(self, units: UnitSystem) -> str:
        return "; ".join(filter(None, (status_text(self.high_failures, units), self.high_case_remedy(units))))

    def high_case_remedy(self, units: UnitSystem) -> str:
        if not self.high_failures or self.cased:
            return ""
        if not math.isnan(self.high_case_mud):
            return f"a mud of {mud_text(self.high_case_mud, units)} would hold"
        if math.isnan(self.contingency_md):
            return ""
        if not self.contingency_helps:
            return "a contingency string would not help, since no mud holds just below the shoe above"
        return f"a contingency string is needed by {units.depth.text(self.contingency_md)}"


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
    def ok(self) -> bool:
        return not any(each.failures for each in self.verdicts if not each.cased)

    @property
    def needs_contingency(self) -> bool:
        """Whether in the high case some section has no mud that holds."""
        return any(math.isnan(each.high_case_mud) for each in self.verdicts if not each.cased)

    @cached_property
    def equivalent_mud(self) -> Array:
        weights = np.empty(len(self.well.md))
        for each in reversed(self.verdicts):
            weights[each.section.rows] = each.equivalent_mud
        return weights

    @cached_property
    def high_case_sections(self) -> int | None:
        """How many sections a plan for the high case has in all; None if there is none."""
        settled = [each.shoe for each in self.verdicts if each.cased] or [_conductor(self.well)]
        shoes = _designed(self.high, settled, self.bit, None)
        return None if shoes is None else len(shoes)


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
    obstacle, bit, designed = None, bit if cased else 0.0, shoes is None
    if shoes is None:
        settled = with_holes(well, cased) if cased else [_conductor(well)]
        chosen = None if mud is None else _designed(well, settled, bit, mud)
        chosen = chosen or _designed(well, settled, bit, None)
        if chosen is None:
            obstacle = Obstacle(well, start_below(well, settled, bit))
            chosen = [*settled, *obstacle.nearest_miss()]
    else:
        chosen = to_td(well, _after_the_cased(shoes, cased, bit))
    verdicts = []
    for number, (shoe, section) in enumerate(zip(chosen, sections_of(well, chosen), strict=True)):
        given = first_known(np.full(len(well.md), np.nan) if mud is None else mud, shoe.mud)
        verdicts.append(
            Verdict(shoe, section, replace(section, well=high), section.chosen_mud(given), number < len(cased))
        )
    return Programme(well, high, tuple(verdicts), bit, designed, obstacle)


def _conductor(well: Conditions) -> Shoe:
    return Shoe(float(well.md[max(well.row_at_burial(well.rules.conductor_m), 1)]), CONDUCTOR)


def _designed(well: Conditions, settled: list[Shoe], bit: float, mud: Array | None) -> list[Shoe] | None:
    if settled[-1].md >= well.td - RATHOLE:
        return [*settled[:-1], replace(settled[-1], md=well.td)]
    search = Search(well, start_below(well, settled, bit), mud)
    ladder = search.fewest()
    return None if ladder is None else [*settled, *search.seats(ladder)]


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
