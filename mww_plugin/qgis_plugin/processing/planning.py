"""The algorithms for paths and well plans."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputFile,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
)

from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, Values
from mww_plugin.qgis_plugin.processing.windows import Predict

_FIGURES = {
    "td_md_m": "TD along the hole, in metres",
    "max_inclination_deg": "Greatest inclination of the new hole",
    "max_dogleg_deg": "Greatest dogleg of the new hole, per 30 m",
}
_FILES = {
    "REPORT": ("report.pdf", "Report"),
    "WORKBOOK": ("plan.xlsx", "Workbook of the plan's tables"),
    "SECTIONS": ("sections.csv", "Table of the sections"),
    "CONTINGENCY": ("contingency.csv", "Table of the sections for the high case"),
}


class PathAlgorithm(Algorithm):
    """mww:path, with the path's figures as outputs."""

    JOB, OUTPUT = "path", "OUTPUT"
    HELP = (
        "Designs a vertical, build-and-hold, S-shaped or horizontal well from typed coordinates in any CRS, or a "
        "sidetrack from a kick-off in its parent. The target may lie on a prognosed top. The log shows the path and "
        "its tops. Save the well to the block to predict, plan or compare it. Collision is not checked."
    )

    def add_after(self, name: str) -> None:
        if name == "out":
            for output, title in _FIGURES.items():
                self.addOutput(QgsProcessingOutputNumber(output.upper(), title))

    def outputs(self, arguments: Values, answer: Values) -> Values:
        return {**super().outputs(arguments, answer), **{name.upper(): answer[name] for name in _FIGURES}}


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


class Compare(Algorithm):
    """mww:compare, with its table and its picture as outputs."""

    JOB = "compare"
    HELP = (
        "Plans two to eight wells of the block, each from its own surroundings, and compares their paths, narrowest "
        "windows, strings, and chances of a kick, losses and enlarged hole. Make the candidates with "
        "Design a well's path."
    )

    def add_after(self, name: str) -> None:
        if name == "out":
            self.addOutput(QgsProcessingOutputFile("TABLE", "Table of the candidates"))
            self.addOutput(QgsProcessingOutputFile("PICTURE", "Picture of the candidates"))

    def outputs(self, arguments: Values, answer: Values) -> Values:
        table, picture = (str(Path(arguments["out"], f"candidates.{kind}")) for kind in ("csv", "png"))
        return {**super().outputs(arguments, answer), "TABLE": table, "PICTURE": picture}
