"""What a plan returns: its prediction, with the programme, its risk, the hazards and the report."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, unit_system
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.workflows.plan import notes as plan_notes
from mww_plugin.workflows.plan import tables as plan_tables
from mww_plugin.workflows.plan import views as plan_views
from mww_plugin.workflows.plan.design import WellDesign

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(WellDesign):
    """All that a prediction has, and more. Depths are measured, in metres, and weights are in sg."""

    jobs: int | None = None  # 1 saves it without a second process

    @cached_property
    def sections(self) -> pd.DataFrame:
        return plan_tables.sections_table(self, METRIC)

    def summary(self, units: str = "metric") -> str:
        return "\n".join([super().summary(units), *plan_notes.summary_lines(self, unit_system(units))])

    def plot(
        self, picture: str = "plan", *, units: str = "metric", md: float | None = None, ax: "Axes | None" = None
    ) -> "Figure":
        """`plan`, `risk`, or at the depth `md`, `direction` or `tornado`; or any picture of the prediction."""
        from mww_plugin.plots import draw

        if picture in self.pictures:
            return super().plot(picture, units=units, ax=ax)
        if picture not in plan_views.VIEWS:
            names = ", ".join((*plan_views.VIEWS, *self.pictures))
            raise InputError(f"There is no picture called {picture!r}. Choose one of {names}.")
        return draw(picture, plan_views.VIEWS[picture](self, unit_system(units), md), unit_system(units), ax)

    def write(self, staging: Path, units: str, *, cnn_at: float | None = None, progress: Progress = quiet) -> None:
        from mww_plugin.workflows.tasks.cores import Cores

        # The report takes as long as all the other files.
        with closing(Cores(self.jobs, 2, "mww_plugin.plots.plan.report")) as cores:
            from mww_plugin.formats.results.plan_workbook import write_workbook
            from mww_plugin.plots.plan.report import report_pdf
            from mww_plugin.workflows.plan.report import report_view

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
