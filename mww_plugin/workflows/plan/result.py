"""What a plan returns: its prediction, with the programme, its risk, the hazards and the report."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import METRIC, UnitSystem, unit_system
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.workflows.pictures import Drawings, pdf
from mww_plugin.workflows.plan import tables as plan_tables
from mww_plugin.workflows.plan import views as plan_views
from mww_plugin.workflows.plan.assumptions import assumptions
from mww_plugin.workflows.plan.design import WellDesign
from mww_plugin.workflows.plan.notes import plan_notes
from mww_plugin.workflows.plan.summary import contingency_advice, summary_lines, verdict_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(WellDesign):
    """All that a prediction has, and more. Depths are measured, in metres, and weights are in sg."""

    @cached_property
    def sections(self) -> pd.DataFrame:
        """The base programme, with a row for each section from the top to TD."""
        return plan_tables.sections_table(self, METRIC)

    @cached_property
    def contingency(self) -> pd.DataFrame:
        """The programme for the high case, with the columns of `sections`. It is empty where there is none."""
        return plan_tables.contingency_table(self, METRIC)

    @cached_property
    def mud_steps(self) -> pd.DataFrame:
        """The base programme's mud as it rises: each weight holds from its `md_m` down to the next."""
        return plan_tables.mud_table(self)

    @cached_property
    def offset_programmes(self) -> pd.DataFrame:
        """The sections of the near, recent wells of like depth that guided the plan, at their matched depths."""
        return plan_tables.offset_programmes_table(self)

    @property
    def warnings(self) -> list[str]:
        """The plan's own, which could change the decision, and then the prediction's."""
        return [*self._decision_notes(METRIC), *super().warnings]

    def summary(self, units: str = "metric") -> str:
        """The prediction's headlines, then the grade, the sections and the contingency."""
        return "\n".join([super().summary(units), *summary_lines(self, unit_system(units))])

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

    def write_tables(self, staging: Path, units: UnitSystem) -> None:
        """The plan's tables, and the prediction's."""
        from mww_plugin.formats.results.plan_workbook import write_workbook

        sheets = plan_tables.sheets(self, units)
        write_csv(sheets["Sections"], staging / "sections.csv", 6)
        write_csv(sheets["Contingency"], staging / "contingency.csv", 6)
        write_csv(sheets["Mud"], staging / "mud_steps.csv", 6)
        write_csv(sheets["Offsets' casing"], staging / "offset_programmes.csv")
        write_csv(in_units(self.hazards, units), staging / "hazards.csv")
        write_workbook(sheets, staging / "plan.xlsx")
        super().write_tables(staging, units)

    def manifest(self, units: str = "metric") -> dict[str, Any]:
        """What run.json says of the run."""
        system, content = unit_system(units), super().manifest(units)
        own = self._decision_notes(system)
        return content | {
            "command": "plan",
            "warnings": [*own, *content["warnings"]],
            "notes": [*({"severity": "decision", "text": text} for text in own), *content["notes"]],
            "plan": {
                "ok": self.ok,
                "grade": self.grade,
                "verdict": verdict_line(self.programme, system),
                **self.title._asdict(),
                "shoes": "chosen" if self.programme.designed else "given",
                "given": plan_tables.given_records(self, system),
                "contingency": list(contingency_advice(self, system)),
                "assumptions": assumptions(self.programme, system),
            },
            "summary": [*content["summary"], *summary_lines(self, system)],
        }

    def _reports(self, staging: Path, units: UnitSystem) -> Drawings:
        from mww_plugin.workflows.plan.report import report_view

        return {staging / "report.pdf": partial(pdf, report_view(self, units))}

    def _shoes(self) -> pd.DataFrame:
        """The programme's. A last section that is left open has none."""
        cased = self.sections.dropna(subset="casing_in").rename(columns={"shoe_md_m": "md_m"})
        return cased[["md_m", "casing_in", "hole_in", "mud_weight_sg"]]

    def _decision_notes(self, units: UnitSystem) -> list[str]:
        return [note.text for note in plan_notes(self, units) if note.severity == "decision"]
