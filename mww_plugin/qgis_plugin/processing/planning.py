"""The algorithm for well plans."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputFile,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)

from mww_plugin.qgis_plugin.processing.algorithm import Values
from mww_plugin.qgis_plugin.processing.windows import Predict

_FILES = {
    "REPORT": ("report.pdf", "Report"),
    "WORKBOOK": ("plan.xlsx", "Workbook of the plan's tables"),
    "SECTIONS": ("sections.csv", "Table of the sections"),
}


class PlanAlgorithm(Predict):
    REQUEST, TITLE = "plan", "Plan a well's casing and mud"
    HELP = (
        "Predicts the window, and then chooses the fewest casing seats and each section's mud weight, with margins "
        "and kick tolerance. Given a casing or a mud programme, it judges that by the same rules.\n"
        "The result folder holds report.pdf, plan.xlsx and sections.csv, beside all that a prediction writes. Where "
        "no programme fits, the run still succeeds: OK is false, and the report says what fails and what would open it."
    )

    def add_window_options(self) -> None:
        self.add(
            QgsProcessingParameterFile("CASING", "Casing to judge", optional=True),
            "A table like casing.csv, or an earlier plan's sections.csv. By default the shoes are chosen.",
        )
        self.add(
            QgsProcessingParameterString("AT", "Depth of the polar plots and tornado", optional=True),
            "Such as 2900m or 9500ft. By default it is where the window is narrowest.",
        )
        super().add_window_options()
        self.addOutput(QgsProcessingOutputBoolean("OK", "Whether every section keeps the rules"))
        for name, (_, title) in _FILES.items():
            self.addOutput(QgsProcessingOutputFile(name, title))

    def arguments(self, parameters: Values, context: Any) -> Values:
        own = {"casing": self.file(parameters, "CASING", context), "at": self.text(parameters, "AT", context) or None}
        return {**super().arguments(parameters, context), **own}

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        files = {name: str(Path(arguments["out"]) / file) for name, (file, _) in _FILES.items()}
        results = super().outputs(arguments, answer, feedback)
        if not answer["plan"]["ok"]:
            feedback.pushWarning(answer["plan"]["verdict"])
        return {**results, **files, "OK": answer["plan"]["ok"]}


ALGORITHMS = (PlanAlgorithm,)
