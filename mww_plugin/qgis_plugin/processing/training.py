"""The algorithm that trains the LSTM."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingParameterNumber, QgsProcessingParameterString

from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, Values, report_run


class TrainLstm(Algorithm):
    REQUEST, TITLE = "train_lstm", "Train the LSTM"
    HELP = (
        "Trains the physics-driven LSTM on the block's drilled wells, and scores it on wells that it did not see. The "
        "result folder holds the model and the pictures that explain it; give that folder as the model of a "
        "prediction with the method lstm.\n"
        "Training needs TensorFlow: choose Plugins > Mud Weight Window > Set up the engine > Add TensorFlow."
    )

    def define(self) -> None:
        self.add_block()
        self.add_choice(
            "PRESET", "Preset", ["default", "paper"], "default corrects the physics; paper is the network as published."
        )
        self.add(
            QgsProcessingParameterString("WITHOUT", "Wells to leave out", optional=True),
            "Names with commas between them. A model may predict only wells that it was not trained on.",
        )
        self.add(
            QgsProcessingParameterNumber("SEARCH", "Draws of the random search", defaultValue=0, minValue=0),
            "How many random settings to try for each pressure. Each can take as long as the whole training.",
        )
        self.add(
            QgsProcessingParameterNumber("SEED", "Seed", defaultValue=0, minValue=0),
            "The same seed gives the same model.",
        )
        self.add_result_options()

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {
            **self.result_arguments(parameters, context),
            "preset": self.text(parameters, "PRESET", context).lower() or "default",
            "without": self.names(parameters, "WITHOUT", context),
            "search": self.parameterAsInt(parameters, "SEARCH", context),
            "seed": self.parameterAsInt(parameters, "SEED", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        report_run(answer, Path(arguments["out"]), feedback)
        return {"OUTPUT_FOLDER": arguments["out"]}
