"""The algorithms that give a well's window, as files and layers."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputFile,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
)

from mww_plugin.qgis_plugin.layers import LAYERS, filled_layers, layer_source, run_title
from mww_plugin.qgis_plugin.processing.algorithm import CSV, SOURCES, LayerAlgorithm, ProcessingError, Values

_RESULTS = (
    "The result folder holds window.png, profile.csv, profile.las, layers.gpkg and run.json. The layers wells, "
    "shoes, tops, intervals, profile and faults are loaded as a group, and are outputs that a model can pass on."
)


class _Window(LayerAlgorithm):
    def add_after(self, name: str) -> None:
        if name == "mud":
            self.add(
                QgsProcessingParameterFile("MUD_FILE", "Or a mud programme", optional=True, fileFilter=CSV),
                "A file like mud.csv, whose weights each hold from their depth down.",
            )
        elif name == "out":
            for layer in LAYERS:
                kind = SOURCES.TypeVectorPoint if layer not in ("intervals", "faults") else SOURCES.TypeVectorLine
                self.addOutput(QgsProcessingOutputVectorLayer(layer.upper(), layer.capitalize(), kind))
            self.addOutput(QgsProcessingOutputFile("PICTURE", "Picture of the window"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        found, programme = super().arguments(parameters, context), self.file(parameters, "MUD_FILE", context)
        if found["mud"] and programme:
            raise ProcessingError("Give either a mud weight or a mud programme, not both.")
        return {**found, "mud": found["mud"] or programme}

    def outputs(self, arguments: Values, answer: Values) -> Values:
        folder = Path(arguments["out"])
        sources = {name.upper(): layer_source(folder, name) for name in LAYERS}
        layers = [(layer_source(folder, name), name, name.upper()) for name in filled_layers(folder)]
        self.to_load = folder, run_title(folder), layers
        return {"OUTPUT_FOLDER": str(folder), "PICTURE": str(folder / "window.png"), **sources}


class Predict(_Window):
    """mww:predict, whose offsets may also be the features of a layer."""

    JOB = "predict"
    HELP = (
        "Predicts pore, collapse and fracture pressure along a well from its offsets, matched by formation and "
        "calibrated on their tests. The target's own logs and records are read only above a given bit depth.\n"
        "With no offsets given, every drilled well is ranked and the best are blended. To pick them on the map, "
        "select wells in a layer, choose that layer and tick Selected features only.\n" + _RESULTS
    )

    def add_after(self, name: str) -> None:
        super().add_after(name)
        if name == "offsets":
            self.add(
                QgsProcessingParameterFeatureSource(
                    "OFFSET_LAYER", "Offsets from a layer", [SOURCES.TypeVector], optional=True
                ),
                "Its features, or the selected ones, are added to the offsets. The target itself is passed over.",
            )
            self.add(
                QgsProcessingParameterField("OFFSET_FIELD", "Field of names", "well", "OFFSET_LAYER", optional=True),
                "The layer's field that holds each well's name.",
            )

    def arguments(self, parameters: Values, context: Any) -> Values:
        found = super().arguments(parameters, context)
        offsets = [*(found["offsets"] or ()), *self._wells_in_layer(parameters, context, found["target"])]
        return {**found, "offsets": list(dict.fromkeys(offsets)) or None}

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
    """mww:analyse, with the layers and outputs of a prediction."""

    JOB = "analyse"
    HELP = (
        "Gives the mud weight window of a drilled well from its own logs and tests, with the calibration of the "
        "whole block. The well needs a sonic log. With a caliper or events, replay.png holds its predicted "
        "breakout against them.\n" + _RESULTS
    )
