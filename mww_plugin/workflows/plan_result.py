"""What a plan returns: its prediction, with the programme, its risk, the hazards and the report."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, unit_system
from mww_plugin.formats.result_tables import in_units, write_csv
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.risk import chances
from mww_plugin.planning.sensitivity import tornado
from mww_plugin.workflows import plan_notes, plan_tables, plan_views
from mww_plugin.workflows.notes import narrowest_row
from mww_plugin.workflows.plan_conditions import Ground
from mww_plugin.workflows.plan_hazards import hazards_table
from mww_plugin.workflows.plan_scores import blind_scores
from mww_plugin.workflows.preview import EditedResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(EditedResult):
    """All that a prediction has, and more. Depths are measured, in metres, and weights are in sg."""

    ground: Ground
    programme: Programme
    at: float | None = None
    jobs: int | None = None  # 1 saves it without a second process

    @property
    def ok(self) -> bool:
        """Whether every section that is still to be drilled keeps the rules."""
        return self.programme.ok

    @cached_property
    def sections(self) -> pd.DataFrame:
        return plan_tables.sections_table(self, METRIC)

    @cached_property
    def hazards(self) -> pd.DataFrame:
        """The offsets' kicks, losses, heavy mud and enlarged hole, at their matched depths."""
        return hazards_table(self)

    @cached_property
    def blind_scores(self) -> pd.DataFrame:
        """Each offset as the others predict it, against what was measured in it."""
        return blind_scores(self.fitted, self.outlook.rock.rows, self.study.match)

    def risk(self, mud: float | None = None) -> pd.DataFrame:
        """The chances at each depth with this weight up to the drill floor, or else with the planned mud."""
        weight = self.programme.equivalent_mud if mud is None else np.full(len(self.profile), float(mud))
        found = {f"{name}_chance": chance for name, chance in self.chances(weight).items()}
        return pd.DataFrame({"md_m": self.profile.md_m, "equivalent_mud_sg": weight, **found})

    def chances(self, weight: Array) -> dict[str, Array]:
        """Of a kick, collapse and losses. The last axis of `weight` runs along the profile."""
        setting = self.outlook.rock.rows.setting
        by_leak_off = (setting("upper_limit") == "leak_off") & (self.profile.lithology == "shale").to_numpy()
        return chances(self.ground.profile, weight, by_leak_off=by_leak_off, waived=setting("waive_breakdown"))

    def tornado(self, md: float | None = None) -> pd.DataFrame:
        """How far each input moves the window at one depth, the largest swing first."""
        return tornado(self.ground.model, self.ground.profile, self.row_at(md))

    def row_at(self, md: float | None = None) -> int:
        """The profile's row at this depth, else at the plan's own, else at the narrowest window."""
        well, narrowest = self.ground.middle, narrowest_row(self)
        if narrowest is None:
            raise InputError("Nothing is known at any depth of this well. Add an offset that reaches it.")
        depth = next(each for each in (md, self.at, narrowest.md_m) if each is not None)
        if not well.md[0] - 1 <= depth <= well.td + 1 or np.isnan(well.lower[well.row_at(depth)]):
            raise InputError(f"The window is not known at {depth:,.0f} m. Choose another depth.")
        return well.row_at(depth)

    def summary(self, units: str = "metric") -> str:
        return "\n".join([super().summary(units), *plan_notes.summary_lines(self, unit_system(units))])

    def plot(self, picture: str = "plan", *, units: str = "metric", md: float | None = None) -> "Figure":
        """`plan`, `risk`, or at the depth `md`, `direction` or `tornado`; or any picture of the prediction."""
        from mww_plugin.plots import draw

        if picture in self.pictures:
            return super().plot(picture, units=units)
        if picture not in plan_views.VIEWS:
            names = ", ".join((*plan_views.VIEWS, *self.pictures))
            raise InputError(f"There is no picture called {picture!r}. Choose one of {names}.")
        return draw(picture, plan_views.VIEWS[picture](self, unit_system(units), md), unit_system(units))

    def write(self, staging: Path, units: str, *, cnn_at: float | None = None, progress: Progress = quiet) -> None:
        from mww_plugin.workflows.tasks.cores import Cores

        # The report takes as long as all the other files.
        with closing(Cores(self.jobs, 2, "mww_plugin.plots.report")) as cores:
            from mww_plugin.formats.plan_workbook import write_workbook
            from mww_plugin.plots.report import report_pdf
            from mww_plugin.workflows.plan_report import report_view

            system = unit_system(units)
            report, sheets = cores.beside(report_pdf, report_view(self, system)), plan_tables.sheets(self, system)
            write_csv(sheets["Sections"], staging / "sections.csv", 6)
            write_csv(in_units(self.hazards, system), staging / "hazards.csv")
            write_workbook(sheets, staging / "plan.xlsx")
            super().write(staging, units, cnn_at=cnn_at, progress=part_of(progress, 0.0, 0.7))
            (staging / "report.pdf").write_bytes(report(part_of(progress, 0.7, 1.0)))

    def manifest(self, units: str = "metric") -> dict[str, Any]:
        system, content = unit_system(units), super().manifest(units)
        return content | {
            "command": "plan",
            "plan": {
                "ok": self.ok,
                "verdict": plan_notes.verdict_line(self.programme, system),
                "shoes": "chosen" if self.programme.designed else "given",
                "given": plan_tables.given_records(self, system),
                "assumptions": plan_notes.assumptions(self, system),
            },
            "summary": [*content["summary"], *plan_notes.summary_lines(self, system)],
        }
