"""The algorithms that train the two networks, and that score a table with the stability CNN."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingParameterFile

from mww_plugin.qgis_plugin.processing.algorithm import CSV, FOLDER, Algorithm, ProcessingError, Values

_TENSORFLOW = "Training needs TensorFlow: choose Plugins > Mud Weight Window > Set up the engine > Add TensorFlow."
_COLUMNS = (
    "tvd_m, sv_mpa, shmax_mpa, shmin_mpa, ucs_mpa, pore_mpa, mud_weight_sg, friction_deg, poisson and inclination_deg, "
    "and optionally salinity_mg_l, yield_point_pa and rop_m_h."
)


class TrainLstm(Algorithm):
    """mww:train_lstm, which the table of jobs defines whole."""

    JOB = "train_lstm"
    HELP = (
        "Trains the physics-driven LSTM on the block's drilled wells, and scores it on wells that it did not see. The "
        "result folder holds the model and the pictures that explain it; give that folder as the model of a "
        f"prediction with the method lstm.\n{_TENSORFLOW}"
    )


class TrainCnn(Algorithm):
    """mww:train_cnn. A parameter takes a folder or a file but not either, so the source has two."""

    JOB, OWN = "train_cnn", ("source",)
    HELP = (
        "Fine-tunes the shipped CNN, which learned from physics and not from wells, on a block's calipers and "
        "drilling events, or on a labelled table. It scores the result on held-out wells beside the physics, and "
        f"says so when it has no skill.\n{_TENSORFLOW}"
    )

    def add_after(self, name: str) -> None:
        if not name:
            self.add(
                QgsProcessingParameterFile("BLOCK", "Block folder", FOLDER, optional=True),
                "Its wells need a sonic log, a caliper, a bit size and mud weights.",
            )
            self.add(
                QgsProcessingParameterFile("TABLE", "Or a labelled table", optional=True, fileFilter=CSV),
                f"With stability (stable, critical or unstable), best with well, and with {_COLUMNS}",
            )

    def arguments(self, parameters: Values, context: Any) -> Values:
        block, table = (self.file(parameters, name, context) for name in ("BLOCK", "TABLE"))
        if bool(block) == bool(table):
            raise ProcessingError("Give either a block or a labelled table.")
        return {**super().arguments(parameters, context), "source": block or table}


class Stability(Algorithm):
    """mww:stability, whose result is one file."""

    JOB, OUTPUT = "stability", "OUTPUT"
    HELP = (
        "Gives each row a class with its probabilities, a safety factor and a collapse gradient, and flags rows "
        "outside the training range. The shipped model learned from physics and not from wells.\n"
        f"The table has {_COLUMNS}"
    )
