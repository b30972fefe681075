"""The algorithms that make, check, complete and score a block."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputString,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, Values, report_run
from mww_plugin.qgis_plugin.processing.many_wells import ManyWells


class Example(Algorithm):
    REQUEST, TITLE = "example", "Make the example block"
    HELP = (
        "Writes a synthetic onshore block, with drilled wells C1 to C12 and the planned well P1. Use it to try the "
        "other algorithms, and as a pattern for the files of your own block."
    )

    def define(self) -> None:
        self.add(
            QgsProcessingParameterNumber("SEED", "Seed", defaultValue=0, minValue=0),
            "Another seed gives another field.",
        )
        self.add(QgsProcessingParameterFolderDestination("OUTPUT_FOLDER", "Block folder"), "A new or empty folder.")

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {
            "out": self.destination(parameters, "OUTPUT_FOLDER", context),
            "seed": self.parameterAsInt(parameters, "SEED", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        feedback.pushInfo(f"Wrote a synthetic block to {answer['folder']}. Its planned well is P1.")
        return {"OUTPUT_FOLDER": answer["folder"]}


class CheckAlgorithm(Algorithm):
    REQUEST, TITLE = "check", "Check a block"
    HELP = (
        "Reports in the log how much of each well its logs cover, and everything that is suspect or dropped, with "
        "its file and row. The output OK is false if any well cannot be used."
    )

    def define(self) -> None:
        self.add_block()
        self.addOutput(QgsProcessingOutputBoolean("OK", "Every well can be used"))
        self.addOutput(QgsProcessingOutputString("REPORT", "Report"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {"block": self.block(parameters, context)}

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        feedback.pushConsoleInfo(answer["report"])
        if not answer["ok"]:
            feedback.pushWarning("Some wells cannot be used. The lines that start with 'error' say why.")
        return {"OK": answer["ok"], "REPORT": answer["report"]}


class Validate(ManyWells):
    REQUEST, TITLE = "validate", "Validate on the drilled wells"
    HELP = (
        "Hides each drilled well in turn, predicts it from the others, and scores that blind prediction against "
        "what was measured in it. The result folder holds scores.csv, a summary and pictures."
    )

    def define(self) -> None:
        self.add_block()
        self.add(
            QgsProcessingParameterString("METHODS", "Methods", optional=True),
            "Any of depth, gsm_paper, gsm, lstm_paper and lstm, with commas between them. By default the first three; "
            "the last two train a network for each hidden well.",
        )
        self.add_runner_options()
        self.add_result_options()
        self.addOutput(QgsProcessingOutputVectorLayer("SCORES", "Scores"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        methods = [name.lower() for name in self.names(parameters, "METHODS", context)]
        return {**self.shared_arguments(parameters, context), "methods": methods or None}

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        folder = Path(arguments["out"])
        report_run(answer, folder, feedback)
        return {"OUTPUT_FOLDER": str(folder), "SCORES": str(folder / "scores.csv")}


class Prognose(Algorithm):
    REQUEST, TITLE = "prognose", "Prognose a well's tops"
    HELP = (
        "Estimates where a well's path meets each top, with an uncertainty, from the other wells' tops. The file is "
        "laid out as tops.csv, so that its rows can be copied there."
    )

    def define(self) -> None:
        self.add_block()
        self.add(QgsProcessingParameterString("WELL", "Well"), "Its name in wells.csv.")
        self.add(QgsProcessingParameterFileDestination("OUTPUT", "Tops", "CSV files (*.csv)"), "The file to write.")

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {
            "block": self.block(parameters, context),
            "well": self.text(parameters, "WELL", context),
            "out": self.destination(parameters, "OUTPUT", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        return {"OUTPUT": answer["file"]}
