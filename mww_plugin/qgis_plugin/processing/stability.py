"""The algorithms that train the stability CNN and score a table with it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, ProcessingError, Values, report_run

_CSV = "CSV files (*.csv)"
_FOLDER = QgsProcessingParameterFile.Behavior.Folder
_COLUMNS = (
    "tvd_m, sv_mpa, shmax_mpa, shmin_mpa, ucs_mpa, pore_mpa, mud_weight_sg, friction_deg, poisson and inclination_deg, "
    "and optionally salinity_mg_l, yield_point_pa and rop_m_h."
)


def add_cnn(algorithm: Algorithm, name: str) -> None:
    algorithm.add(
        QgsProcessingParameterFile(name, "CNN model", _FOLDER, optional=True),
        "The folder that Train the stability CNN wrote. The shipped model learned from physics, not from wells.",
    )


class TrainCnn(Algorithm):
    REQUEST, TITLE = "train_cnn", "Train the stability CNN"
    HELP = (
        "Fine-tunes the shipped CNN, which learned from physics and not from wells, on a block's hole enlargement, "
        "kicks and losses, or on a labelled table. It scores the result on held-out wells beside the physics, and "
        "says so when it has no skill.\n"
        "Training needs TensorFlow: choose Plugins > Mud Weight Window > Set up the engine > Add TensorFlow."
    )

    def define(self) -> None:
        self.add(
            QgsProcessingParameterFile("BLOCK", "Block folder", _FOLDER, optional=True),
            "Its wells need a sonic log, a caliper, a bit size and mud weights.",
        )
        self.add(
            QgsProcessingParameterFile("TABLE", "Or a labelled table", optional=True, fileFilter=_CSV),
            f"With stability (stable, critical or unstable), best with well, and with {_COLUMNS}",
        )
        self.add_choice(
            "PRESET", "Preset", ["default", "paper"], "default fine-tunes; paper trains the network as published."
        )
        self.add(
            QgsProcessingParameterString("WITHOUT", "Wells to leave out", optional=True),
            "Names with commas between them. A model may predict only wells that it was not trained on.",
        )
        self.add(
            QgsProcessingParameterNumber("SEED", "Seed", defaultValue=0, minValue=0),
            "The same seed gives the same model.",
        )
        self.add_result_options()

    def arguments(self, parameters: Values, context: Any) -> Values:
        block, table = (self.file(parameters, name, context) for name in ("BLOCK", "TABLE"))
        if bool(block) == bool(table):
            raise ProcessingError("Give either a block or a labelled table.")
        return {
            "source": block or table,
            "preset": self.text(parameters, "PRESET", context).lower() or "default",
            "without": self.names(parameters, "WITHOUT", context),
            "seed": self.parameterAsInt(parameters, "SEED", context),
            **self.result_options(parameters, context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        report_run(answer, Path(arguments["out"]), feedback)
        return {"OUTPUT_FOLDER": arguments["out"]}


class Stability(Algorithm):
    REQUEST, TITLE = "stability", "Score a table with the stability CNN"
    HELP = (
        "Gives each row a class with its probabilities, a safety factor and a collapse gradient, and flags rows "
        "outside the training range. The shipped model learned from physics and not from wells."
    )

    def define(self) -> None:
        self.add(QgsProcessingParameterFile("TABLE", "Table", fileFilter=_CSV), f"With {_COLUMNS}")
        add_cnn(self, "MODEL")
        self.add(
            QgsProcessingParameterBoolean("ATTENTION", "Add the attention", defaultValue=False),
            "A column for each of the twelve parameters.",
        )
        self.add(
            QgsProcessingParameterFileDestination("OUTPUT", "Scored table", _CSV),
            "Only an earlier scored table is replaced.",
        )

    def arguments(self, parameters: Values, context: Any) -> Values:
        table = self.file(parameters, "TABLE", context)
        if table is None:
            raise ProcessingError("Give TABLE, the file to score.")
        return {
            "table": table,
            "model": self.file(parameters, "MODEL", context),
            "attention": self.parameterAsBoolean(parameters, "ATTENTION", context),
            "out": self.destination(parameters, "OUTPUT", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        report_run(answer, Path(arguments["out"]), feedback)
        return {"OUTPUT": arguments["out"]}
