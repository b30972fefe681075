"""What a batch returns: each target's outcome, in one table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from mww_plugin.calibration.fitted import counted
from mww_plugin.common.units import unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.workflows.window.notes import narrowest_row
from mww_plugin.workflows.window.result import Result

_FIGURES = ("narrowest_window_sg", "narrowest_md_m", "narrowest_formation", "highest_pore_sg", "warnings")


@dataclass(frozen=True)
class Outcome:
    """`status` is ok, failed or not run. A result is `kept` if an earlier run made it."""

    well: str
    status: str
    folder: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    message: str = ""
    kept: bool = False


def figures_of(result: Result, warnings: int) -> dict[str, Any]:
    """Metric. The narrowest window is that below the top hole."""
    row = narrowest_row(result)
    if row is None:
        return {"warnings": warnings}
    width, pore = float(row.upper_sg - row.lower_sg), float(result.profile.pore_sg.max())
    return dict(zip(_FIGURES, (width, float(row.md_m), row.formation, pore, warnings), strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """`about` is what run.json says of the options and the inputs."""

    folder: Path
    units: str
    outcomes: Sequence[Outcome]
    about: Mapping[str, Any]

    def __repr__(self) -> str:
        return self.summary()

    @property
    def ok(self) -> bool:
        """Whether every target has a result."""
        return all(outcome.status == "ok" for outcome in self.outcomes)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each target, in metric units."""
        planned = ("plan_ok", "plan_verdict", "plan_grade") if self.about["plan"] else ()
        return pd.DataFrame(
            [{**vars(outcome), **outcome.figures} for outcome in self.outcomes],
            columns=["well", "status", "kept", "folder", *_FIGURES, *planned, "message"],
        ).astype({"warnings": "Int64"})

    def summary(self) -> str:
        """The counts, and a line for each target with its narrowest window or the cause of its failure."""
        width = max(len(outcome.well) for outcome in self.outcomes)
        lines = [f"  {each.well:{width}}  {_status_word(each):7} {self._remark(each)}" for each in self.outcomes]
        return "\n".join([self._headline, *lines])

    def write(self) -> None:
        """summary.csv and run.json, whole or not at all. A batch resumes from the targets' own folders."""
        manifest = {
            "command": "batch",
            "units": self.units,
            **self.about,
            "folders": {each.well: each.folder for each in self.outcomes if each.folder},
            "summary": [self._headline],
            "warnings": [f"{each.well} failed: {each.message}" for each in self.outcomes if each.status == "failed"],
        }
        with result_folder(self.folder, manifest) as staging:
            write_csv(in_units(self.table, unit_system(self.units)), staging / "summary.csv")

    @property
    def _headline(self) -> str:
        statuses, kept = [_status_word(each) for each in self.outcomes], sum(each.kept for each in self.outcomes)
        counts = [
            f"{statuses.count(each)} {each}" for each in ("ok", "graded", "failed", "not run") if each in statuses
        ]
        grades = Counter(each.figures["plan_grade"] for each in self.outcomes if "plan_grade" in each.figures)
        remarks = f" {kept} kept from before." if kept else ""
        if grades:
            remarks += f" Plans by grade: {', '.join(f'{grade} {count}' for grade, count in sorted(grades.items()))}."
        return f"{counted(len(statuses), 'target')}: {', '.join(counts)}.{remarks}"

    def _remark(self, outcome: Outcome) -> str:
        if outcome.status != "ok":
            return outcome.message
        if "narrowest_window_sg" not in outcome.figures:
            return "nothing is known at any depth"
        units, (width, md, formation, *_) = unit_system(self.units), (outcome.figures[name] for name in _FIGURES)
        window = "no window" if width < 0 else f"narrowest {units.weight.text(width)}"
        place = f"{window} at {units.depth.text(md)} MD" + (f" in {formation}" if formation else "")
        return ". ".join(filter(None, (place, outcome.figures.get("plan_verdict"))))


def _status_word(outcome: Outcome) -> str:
    """Beside a plan, "ok" would read as its grade."""
    return "graded" if "plan_grade" in outcome.figures else outcome.status
