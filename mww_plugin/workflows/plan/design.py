"""A prediction with its programme, risk and hazards, as data. `Plan` adds the words, pictures and files."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.programme import PlanGrade, Programme
from mww_plugin.planning.risk import chances
from mww_plugin.planning.sensitivity import tornado
from mww_plugin.planning.verdict import Verdict
from mww_plugin.workflows.plan.ground import Ground
from mww_plugin.workflows.plan.hazards import hazards_table
from mww_plugin.workflows.plan.title_block import TitleBlock, title_block
from mww_plugin.workflows.workbench.preview import EditedResult


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WellDesign(EditedResult):
    """All that a prediction has, and more. Depths are measured, in metres, and weights are in sg."""

    ground: Ground
    programme: Programme
    at: float | None = None
    title: TitleBlock = field(default_factory=title_block)

    @property
    def ok(self) -> bool:
        """Whether the grade is `holds` or `holds with contingency`."""
        return self.programme.ok

    @property
    def grade(self) -> PlanGrade:
        """`holds`, `holds with contingency`, `not shown` or `no programme`."""
        return self.programme.grade

    @cached_property
    def hazards(self) -> pd.DataFrame:
        """The offsets' events, heavy mud and enlarged hole at their matched depths, and shale cut at a low angle."""
        return hazards_table(self)

    def risk(self, mud: float | None = None) -> pd.DataFrame:
        """The chances at each depth with this weight up to the drill floor, or else with the planned mud."""
        weight = self.programme.equivalent_mud if mud is None else np.full(len(self.profile), float(mud))
        found = {f"{name}_chance": chance for name, chance in self.chances(weight).items()}
        found["enlargement_chance"] = (
            self.profile.enlargement_chance if mud is None else self.ground.enlargement(self.programme.verdicts, weight)
        )
        return pd.DataFrame({"md_m": self.profile.md_m, "equivalent_mud_sg": weight, **found})

    def chances(self, weight: Array) -> dict[str, Array]:
        """Of a kick, collapse and losses. The last axis of `weight` runs along the profile."""
        setting = self.earth.rock.rows.setting
        by_leak_off = (setting("upper_limit") == "leak_off") & (self.profile.lithology == "shale").to_numpy()
        found = chances(self.ground.profile, weight, by_leak_off=by_leak_off, waived=setting("waive_breakdown"))
        circulation = np.zeros(len(self.profile))
        for section in (each.section for each in reversed(self.programme.verdicts)):
            circulation[section.rows] = section.well.margins(section.hole)[1][section.rows]
        return found | {"losses": np.maximum(found["losses"], self.ground.losses.chance(weight + circulation))}

    def enlarged_share(self, verdict: Verdict) -> float:
        """The share of a base section that is expected to be enlarged: the mean of its chance. NaN if it is cased."""
        drilled = self.profile.enlargement_chance.iloc[verdict.section.top + 1 : verdict.section.base + 1]
        return np.nan if verdict.cased else float(drilled.mean())

    def tornado(self, md: float | None = None) -> pd.DataFrame:
        """How far each input moves the window at one depth, the largest swing first."""
        return tornado(self.ground.model, self.ground.profile, self.row_at(md))

    def row_at(self, md: float | None = None) -> int:
        """The profile's row at this depth, else at the plan's own, else where the high case most outweighs the mud."""
        programme, well = self.programme, self.ground.middle
        excess = programme.high.lower - programme.equivalent_mud
        if np.isnan(excess).all():
            raise InputError("Nothing is known at any depth of this well. Add an offset that reaches it.")
        ahead = np.where(programme.to_drill, excess, np.nan)
        most_at_risk = well.md[np.nanargmax(excess if np.isnan(ahead).all() else ahead)]
        depth = next(each for each in (md, self.at, most_at_risk) if each is not None)
        if not well.md[0] - 1 <= depth <= well.td + 1 or np.isnan(well.lower[well.row_at(depth)]):
            raise InputError(f"The window is not known at {depth:,.0f} m. Choose another depth.")
        return well.row_at(depth)
