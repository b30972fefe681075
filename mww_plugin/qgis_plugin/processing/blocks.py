"""The algorithms that make, check, complete and score a block, and that export a result."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputString,
    QgsProcessingOutputVectorLayer,
)

from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, Values


class Example(Algorithm):
    """mww:example, which the table of jobs defines whole."""

    JOB = "example"
    HELP = (
        "Writes a synthetic onshore block, with drilled wells C1 to C12 and the planned wells P1 and P2. Use it to "
        "try the other algorithms, and as a pattern for the files of your own block."
    )


class CheckAlgorithm(Algorithm):
    """mww:check, with the verdict and the report as outputs."""

    JOB = "check"
    HELP = (
        "Reports in the log how much of each well its logs cover, and everything that is suspect or dropped, with "
        "its file and row. The output OK is false if there is an error to mend."
    )

    def add_after(self, name: str) -> None:
        if name == "block":
            self.addOutput(QgsProcessingOutputBoolean("OK", "There is no error to mend"))
            self.addOutput(QgsProcessingOutputString("REPORT", "Report"))

    def outputs(self, arguments: Values, answer: Values) -> Values:
        return {"OK": answer["ok"], "REPORT": "\n".join(answer["summary"])}


class Validate(Algorithm):
    """mww:validate, with the scores as a layer."""

    JOB = "validate"
    HELP = (
        "Hides each drilled well in turn, predicts it from the others, and scores that blind prediction against "
        "what was measured in it. The result folder holds scores.csv, a summary and pictures, which also show "
        "whether the 80% ranges hold 80%. In a block of hundreds of wells, start with a sample of 100."
    )

    def add_after(self, name: str) -> None:
        if name == "out":
            self.addOutput(QgsProcessingOutputVectorLayer("SCORES", "Scores"))

    def outputs(self, arguments: Values, answer: Values) -> Values:
        return {**super().outputs(arguments, answer), "SCORES": str(Path(arguments["out"], "scores.csv"))}


class Prognose(Algorithm):
    """mww:prognose, whose result is one file."""

    JOB = "prognose"
    HELP = (
        "Estimates where a well's path meets each top, with an uncertainty, from the other wells' tops. The file is "
        "laid out as tops.csv, so that its rows can be copied there."
    )
    OUTPUT = "OUTPUT"


class Correlate(Algorithm):
    """mww:correlate, whose result is one file."""

    JOB = "correlate"
    HELP = (
        "Suggests a drilled well's tops, with an uncertainty each, by aligning its logs with those of the nearest "
        "wells that have logs and tops. Its own tops play no part. The file is laid out as tops.csv. To accept or "
        "reject each top against the logs, use Suggest in the workbench's Correlation tab."
    )
    OUTPUT = "OUTPUT"


class CrossSectionAlgorithm(Algorithm):
    """mww:section, whose result is one picture."""

    JOB, OUTPUT = "section", "OUTPUT"
    HELP = (
        "Draws the tops with their uncertainty, the faults, the nearby wells with their shoes, and the expected pore "
        "pressure in colour. The section follows the target's path, unless it is given wells or a line. To draw the "
        "line on the map, use the workbench's Section tab."
    )


class ExportAlgorithm(Algorithm):
    """mww:export, whose destination is a folder even for RESQML."""

    JOB, OUTPUT = "export", "OUTPUT"
    HELP = (
        "Writes a result folder for another platform, in the result's own units: a RESQML 2.0.1 package, an OSDU "
        "manifest with its sample files, or LAS, tops and a well trace for Petrel. The block is not needed.\n"
        "Given a folder, a RESQML package is named after the result's folder. OSDU needs the partition, the two "
        "groups, a legal tag and a country."
    )

    def arguments(self, parameters: Values, context: Any) -> Values:
        found = super().arguments(parameters, context)
        if found["format"].lower() == "resqml" and not found["out"].endswith(".epc"):
            found["out"] = str(Path(found["out"], f"{Path(found['result']).name}.epc"))
        return found
