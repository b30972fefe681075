"""The algorithms that give a well's window, as files and layers."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputFile,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)

from mww_plugin.qgis_plugin.layers import LAYERS, layer_source, place_in_group, reload_layers
from mww_plugin.qgis_plugin.processing.algorithm import SOURCES, Algorithm, ProcessingError, Values, report_run
from mww_plugin.qgis_plugin.processing.stability import add_cnn

_RESULTS = (
    "The result folder holds window.png, profile.csv, profile.las, layers.gpkg and run.json. The layers wells, "
    "intervals, profile and faults are loaded as a group, and are outputs that a model can pass on."
)


class _Grouper(QgsProcessingLayerPostProcessorInterface):
    # QGIS owns the C++ half, and does not keep the Python half alive.
    _waiting: ClassVar[set[_Grouper]] = set()

    def __init__(self, folder: Path, title: str) -> None:
        super().__init__()
        self._folder, self._title = folder, title
        self._waiting.add(self)

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        place_in_group(context.project(), layer, self._folder, self._title)
        self._waiting.discard(self)


class _Window(Algorithm):
    _load = False
    _saved: tuple[Path, str] | None = None

    def add_window_options(self) -> None:
        self.add(
            QgsProcessingParameterString("MUD", "Mud weight to judge", optional=True),
            "Such as 1.25sg or 10.5ppg. By default the recommended weight is judged.",
        )
        self.add(
            QgsProcessingParameterFile("MUD_FILE", "Or a mud programme", optional=True, fileFilter="CSV files (*.csv)"),
            "A file like mud.csv, whose weights each hold from their depth down.",
        )
        add_cnn(self, "CNN")
        self.add(
            QgsProcessingParameterString("CNN_AT", "Depth of the CNN's attention", optional=True),
            "Such as 2900m or 9500ft. Adds stability.png, with the CNN's class against depth and mud weight.",
        )
        self.add_result_options()
        self.add(
            QgsProcessingParameterBoolean("LOAD_LAYERS", "Load the layers", defaultValue=True),
            "Adds the four styled layers to the project, as a group.",
        )
        for name in LAYERS:
            kind = SOURCES.TypeVectorPoint if name in ("wells", "profile") else SOURCES.TypeVectorLine
            self.addOutput(QgsProcessingOutputVectorLayer(name.upper(), name.capitalize(), kind))
        self.addOutput(QgsProcessingOutputFile("PICTURE", "Picture of the window"))

    def window_arguments(self, parameters: Values, context: Any) -> Values:
        weight, programme = self.text(parameters, "MUD", context), self.file(parameters, "MUD_FILE", context)
        if weight and programme:
            raise ProcessingError("Give either a mud weight or a mud programme, not both.")
        if weight and Path(weight).is_file():
            weight = str(Path(weight).absolute())
        self._load = self.parameterAsBoolean(parameters, "LOAD_LAYERS", context)
        return {
            **self.result_arguments(parameters, context),
            "mud": weight or programme,
            "cnn": self.file(parameters, "CNN", context),
            "cnn_at": self.text(parameters, "CNN_AT", context) or None,
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        folder = Path(arguments["out"])
        for offset in answer["offsets"]:
            feedback.pushInfo(f"{offset['weight']:.0%} {offset['well']}: {offset['reason']}")
        report_run(answer, folder, feedback)
        self._saved = folder, f"{answer['target']} ({answer['method'].replace('_', ' ')})"
        layers = {name.upper(): layer_source(folder, name) for name in LAYERS}
        return {"OUTPUT_FOLDER": str(folder), "PICTURE": str(folder / "window.png"), **layers}

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> Values:
        if self._saved is None or context.project() is None:
            return {}
        folder, title = self._saved
        reload_layers(context.project(), folder)
        for name in LAYERS if self._load else ():
            details = QgsProcessingContext.LayerDetails(name, context.project(), name.upper())
            details.forceName = True
            details.setPostProcessor(_Grouper(folder, title))
            context.addLayerToLoadOnCompletion(layer_source(folder, name), details)
        return {}


class Predict(_Window):
    REQUEST, TITLE = "predict", "Predict a mud weight window"
    HELP = (
        "Predicts pore, collapse and fracture pressure along a well from its offsets, matched by formation and "
        "calibrated on their tests. The target's own logs and records are read only above a given bit depth.\n"
        "With no offsets given, every drilled well is ranked and the best are blended. To pick them on the map, "
        "select wells in a layer, choose that layer and tick Selected features only.\n" + _RESULTS
    )

    def define(self) -> None:
        self.add_block()
        self.add(QgsProcessingParameterString("TARGET", "Target well"), "Its name in wells.csv.")
        self.add(
            QgsProcessingParameterString("OFFSETS", "Offset wells", optional=True),
            "Names with commas between them. By default every well is ranked.",
        )
        self.add(
            QgsProcessingParameterFeatureSource(
                "OFFSET_LAYER", "Offsets from a layer", [SOURCES.TypeVector], optional=True
            ),
            "Its features, or the selected ones, are added to the offsets. The target itself is passed over.",
        )
        self.add(
            QgsProcessingParameterField("OFFSET_FIELD", "Field of well names", "well", "OFFSET_LAYER", optional=True),
            "The layer's field that holds each well's name.",
        )
        self.add_choice(
            "METHOD",
            "Method",
            ["gsm", "gsm_paper", "depth", "lstm", "lstm_paper"],
            "gsm blends the offsets by formation, and lstm adds a learned correction to that. gsm_paper, lstm_paper "
            "and depth are baselines from the nearest offset.",
        )
        self.add(
            QgsProcessingParameterFile(
                "MODEL", "LSTM model", QgsProcessingParameterFile.Behavior.Folder, optional=True
            ),
            "For lstm: the folder that Train the LSTM wrote. By default a model is trained on the offsets and cached.",
        )
        self.add(
            QgsProcessingParameterBoolean("SEISMIC", "Use seismic velocities", defaultValue=True),
            "Those of the block's velocities.csv, which can show overpressure that no offset met.",
        )
        self.add(
            QgsProcessingParameterString("DRILLED_TO", "Depth of the bit", optional=True),
            "Such as 2900m or 9500ft. The target's own logs and records above it update the window ahead.",
        )
        self.add(
            QgsProcessingParameterFile("TOPS", "Tops as they came in", optional=True),
            "A file like tops.csv. The deeper tops of the prognosis move with them.",
        )
        self.add_window_options()

    def arguments(self, parameters: Values, context: Any) -> Values:
        target = self.text(parameters, "TARGET", context)
        offsets = [*self.names(parameters, "OFFSETS", context), *self._wells_in_layer(parameters, context, target)]
        return {
            **self.window_arguments(parameters, context),
            "target": target,
            "offsets": list(dict.fromkeys(offsets)) or None,
            "method": self.text(parameters, "METHOD", context).lower() or "gsm",
            "model": self.file(parameters, "MODEL", context),
            "seismic": self.parameterAsBoolean(parameters, "SEISMIC", context),
            "drilled_to": self.text(parameters, "DRILLED_TO", context) or None,
            "tops": self.file(parameters, "TOPS", context),
        }

    def _wells_in_layer(self, parameters: Values, context: Any, target: str) -> list[str]:
        if not parameters.get("OFFSET_LAYER"):
            return []
        source = self.parameterAsSource(parameters, "OFFSET_LAYER", context)
        if source is None:
            raise ProcessingError(self.invalidSourceError(parameters, "OFFSET_LAYER"))
        field = self.text(parameters, "OFFSET_FIELD", context) or "well"
        index = source.fields().lookupField(field)
        if index < 0:
            raise ProcessingError(f"The layer of offsets has no field {field!r}. Choose the field of well names.")
        names = {str(value).strip() for value in source.uniqueValues(index) if value}
        offsets = sorted(name for name in names if name and name.casefold() != target.casefold())
        if not offsets:
            raise ProcessingError("The layer gives no offsets. Select some wells other than the target.")
        return offsets


class Analyse(_Window):
    REQUEST, TITLE = "analyse", "Analyse a drilled well"
    HELP = (
        "Gives the mud weight window of a drilled well from its own logs and tests, with the calibration of the "
        "whole block. The well needs a sonic log.\n" + _RESULTS
    )

    def define(self) -> None:
        self.add_block()
        self.add(QgsProcessingParameterString("WELL", "Drilled well"), "Its name in wells.csv.")
        self.add_window_options()

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {**self.window_arguments(parameters, context), "well": self.text(parameters, "WELL", context)}
