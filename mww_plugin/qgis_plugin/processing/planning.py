"""The algorithm for well plans."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputFile,
    QgsProcessingOutputString,
)

from mww_plugin.qgis_plugin.processing.algorithm import Values
from mww_plugin.qgis_plugin.processing.windows import Predict

_FILES = {
    "REPORT": ("report.pdf", "Report"),
    "WORKBOOK": ("plan.xlsx", "Workbook of the plan's tables"),
    "SECTIONS": ("sections.csv", "Table of the sections"),
    "CONTINGENCY": ("contingency.csv", "Table of the sections for the high case"),
}


class PlanAlgorithm(Predict):
    """mww:plan, with the verdict and the plan's files as further outputs."""

    JOB = "plan"
    HELP = (
        "Predicts the window, and then chooses the fewest casing seats and each section's mud weight, with margins "
        "and kick tolerance. Given a casing or a mud programme, it judges that by the same rules.\n"
        "It adds a contingency programme for the high case of pore pressure, and grades the whole. The settings "
        "shoe_case and mud_case choose the case that sets the base programme.\n"
        "The result folder holds report.pdf, plan.xlsx, sections.csv and contingency.csv, beside all that a prediction "
        "writes. If the grade is 'not shown' or 'no programme', the run still succeeds: OK is false, and the report "
        "says why and what would change that."
    )

    def add_after(self, name: str) -> None:
        super().add_after(name)
        if name == "out":
            self.addOutput(QgsProcessingOutputBoolean("OK", "Whether the plan holds, with or without a contingency"))
            self.addOutput(QgsProcessingOutputString("GRADE", "The plan's grade"))
            for output, (_, title) in _FILES.items():
                self.addOutput(QgsProcessingOutputFile(output, title))

    def failure(self, answer: Values) -> str | None:
        return None if answer["plan"]["ok"] else answer["plan"]["verdict"]

    def outputs(self, arguments: Values, answer: Values) -> Values:
        files = {name: str(Path(arguments["out"]) / file) for name, (file, _) in _FILES.items()}
        return {
            **super().outputs(arguments, answer),
            **files,
            "OK": answer["plan"]["ok"],
            "GRADE": answer["plan"]["grade"],
        }
