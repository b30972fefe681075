"""One section of a programme in its mud, judged in its own earth and in the high case."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.calibration import constants
from mww_plugin.common.plan_units import mud_text
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array, runs
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.failures import Failure, status_text
from mww_plugin.planning.seats import deepest_fit
from mww_plugin.planning.section import Section


@dataclass(frozen=True, eq=False)
class Verdict:
    """`mud` is the weight with the bit at each of the section's rows, and `cased` says that it is history."""

    shoe: Shoe
    section: Section
    high_case: Conditions
    mud: Array
    cased: bool = False

    @cached_property
    def high(self) -> Section:
        """The section in the high case. A ramp may start just below its shoe, so that gets no stronger."""
        return replace(self.section, well=self.high_case, tested=self.section.shoe_strength)

    @cached_property
    def failures(self) -> tuple[Failure, ...]:
        """The rules that its mud breaks."""
        return self.section.failures(self.mud)

    @cached_property
    def high_failures(self) -> tuple[Failure, ...]:
        """The rules that the same mud breaks in the high case."""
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
    def equivalent_mud(self) -> Array:
        """At each row, as a weight from the drill floor."""
        section = self.section
        return section.well.from_open_fluid(self.mud, section.rows) if section.open_top else self.mud

    @property
    def casing(self) -> float:
        """The size of its string in inches. NaN for the hole to TD, unless one is given: no completion is designed."""
        if math.isfinite(self.shoe.casing) or self.section.base == self.section.well.last:
            return self.shoe.casing
        return self.section.well.hole(self.shoe.hole).casing

    @property
    def liner_top(self) -> float:
        """The measured depth at which its string is hung inside the last. NaN if it reaches the wellhead."""
        section, well = self.section, self.section.well
        stated = next((each for each in (self.shoe.liner, well.hole(self.shoe.hole).liner) if each is not None), None)
        if stated is None:
            stated = math.isfinite(self.casing) and well.precedent.is_liner(self.shoe.hole)
        if not stated or section.top_hole:
            return math.nan
        return float(max(well.md[section.top] - constants.LINER_LAP, well.md[0]))

    @property
    def mud_steps(self) -> list[tuple[float, float]]:
        """The measured depth from which each weight is run."""
        md = self.section.well.md[self.section.rows]
        return [(float(md[start]), float(self.mud[start])) for start, _ in runs(self.mud)]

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
        """`ok`, or each rule that is broken, where and by how much."""
        text = status_text(self.failures, units)
        return f"already cased; {text}" if self.cased and self.failures else text

    def high_case_status(self, units: UnitSystem, *, covered: bool = False) -> str:
        """The same in the high case, and what that asks for. `covered` says that there is a contingency programme."""
        text = status_text(self.high_failures, units)
        if self.cased or not self.high_failures:
            return text
        if not math.isnan(self.high_case_mud):
            return f"{text}; a mud of {mud_text(self.high_case_mud, units)} would hold"
        if covered:
            return f"{text}; the contingency programme covers this"
        if math.isnan(self.contingency_md):
            return text
        return f"{text}; no mud holds below {units.depth.text(self.contingency_md)}"


def equivalent_mud(verdicts: tuple[Verdict, ...]) -> Array:
    """A programme's mud at each row of the well, as a weight from the drill floor."""
    weights = np.empty(verdicts[-1].section.base + 1)
    for each in reversed(verdicts):
        weights[each.section.rows] = each.equivalent_mud
    return weights
