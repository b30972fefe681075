"""The algorithms that predict many wells in one run."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingOutputFile,
    QgsProcessingOutputNumber,
    QgsProcessingOutputRasterLayer,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from mww_plugin.common.map_quantities import QUANTITIES
from mww_plugin.common.units import to_metric, unit_system
from mww_plugin.qgis_plugin.layers import map_layers, reload_layers
from mww_plugin.qgis_plugin.processing.algorithm import SOURCES, Algorithm, ProcessingError, Values, report_run
from mww_plugin.qgis_plugin.processing.stability import add_cnn
from mww_plugin.qgis_plugin.processing.windows import _Grouper


class ManyWells(Algorithm):
    """One whose tasks can be spread over cores or a cluster."""

    def add_runner_options(self) -> None:
        self.add(
            QgsProcessingParameterNumber("JOBS", "Processes", optional=True, minValue=1),
            "How many work at once on this machine. By default one for each core.",
        )
        self.add(
            QgsProcessingParameterString("SCHEDULER", "Or a Dask scheduler", optional=True),
            "Its address, such as tcp://HOST:8786. The engine's Python needs the package distributed.",
        )

    def shared_arguments(self, parameters: Values, context: Any) -> Values:
        return {
            **self.result_arguments(parameters, context),
            "jobs": self.parameterAsInt(parameters, "JOBS", context) or None,
            "scheduler": self.text(parameters, "SCHEDULER", context) or None,
        }


class BatchAlgorithm(ManyWells):
    REQUEST, TITLE = "batch", "Predict many wells"
    HELP = (
        "Predicts each target into a folder of its own, and lists the outcomes in summary.csv. The targets are wells "
        "of the block, or the points of a layer, or both; with neither, all the block's wells are predicted.\n"
        "Each point becomes a vertical well with prognosed tops. The block is not changed.\n"
        "One failed target does not stop the others, and the output FAILED counts them. Run it again into the same "
        "folder to resume: a finished well is kept unless something that it rests on has changed."
    )

    def define(self) -> None:
        self.add_block()
        self.add(
            QgsProcessingParameterString("TARGETS", "Target wells", optional=True),
            "Names in wells.csv, with commas between them.",
        )
        self.add(
            QgsProcessingParameterFeatureSource("WELLS", "Planned wells", [SOURCES.TypeVectorPoint], optional=True),
            "A layer of points, in any CRS.",
        )
        self.add(
            QgsProcessingParameterField("NAME_FIELD", "Field of well names", None, "WELLS", optional=True),
            "By default the field well or name. A point with no name is called after its feature id.",
        )
        self.add(
            QgsProcessingParameterField("TD_FIELD", "Field of total depths", None, "WELLS", optional=True),
            "Its name must end in its unit, as in td_md_m or td_ft. By default the near wells' TD is taken.",
        )
        self.add(
            QgsProcessingParameterString("OFFSETS", "Offset wells", optional=True),
            "For every target, with commas between them. By default each target's are ranked.",
        )
        methods = ["gsm", "gsm_paper", "depth", "lstm", "lstm_paper"]
        self.add_choice("METHOD", "Method", methods, "As in Predict a mud weight window.")
        self.add(
            QgsProcessingParameterFile(
                "MODEL", "LSTM model", QgsProcessingParameterFile.Behavior.Folder, optional=True
            ),
            "For lstm. By default a model is trained on each target's offsets.",
        )
        add_cnn(self, "CNN")
        self.add(
            QgsProcessingParameterString("MUD", "Mud weight to judge", optional=True),
            "Such as 1.25sg or 10.5ppg. By default the recommended weight is judged.",
        )
        self.add(
            QgsProcessingParameterBoolean("SEISMIC", "Use seismic velocities", defaultValue=True),
            "For the targets that have rows in velocities.csv.",
        )
        self.add(
            QgsProcessingParameterBoolean("PLAN", "Plan casing and mud", defaultValue=False),
            "Adds the well plan and its report to each result.",
        )
        self.add_runner_options()
        self.add_result_options()
        self.addOutput(QgsProcessingOutputVectorLayer("SUMMARY", "Summary"))
        self.addOutput(QgsProcessingOutputNumber("FAILED", "Failed targets"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        return {
            **self.shared_arguments(parameters, context),
            "targets": self.names(parameters, "TARGETS", context),
            "spots": self._spots(parameters, context) if parameters.get("WELLS") else [],
            "method": self.text(parameters, "METHOD", context).lower() or "gsm",
            "offsets": self.names(parameters, "OFFSETS", context) or None,
            "model": self.file(parameters, "MODEL", context),
            "cnn": self.file(parameters, "CNN", context),
            "mud": self.text(parameters, "MUD", context) or None,
            "seismic": self.parameterAsBoolean(parameters, "SEISMIC", context),
            "plan": self.parameterAsBoolean(parameters, "PLAN", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        folder = Path(arguments["out"])
        report_run(answer, folder, feedback)
        if not answer["folders"]:
            raise ProcessingError(f"No target has a result. {answer['warnings'][0]}")
        return {"OUTPUT_FOLDER": str(folder), "SUMMARY": str(folder / "summary.csv"), "FAILED": answer["failed"]}

    def _spots(self, parameters: Values, context: Any) -> list[Values]:
        source = self.parameterAsSource(parameters, "WELLS", context)
        if source is None:
            raise ProcessingError(self.invalidSourceError(parameters, "WELLS"))
        if not source.sourceCrs().isValid():
            raise ProcessingError("The layer of planned wells has no CRS. Set it in the layer's properties.")
        name = _field(source, self.text(parameters, "NAME_FIELD", context), ("well", "name"))
        td = _field(source, self.text(parameters, "TD_FIELD", context), ("td_md_m", "td_md_ft"))
        metres = to_metric("length", td.rpartition("_")[2]) if td else 1.0
        if metres is None:
            raise ProcessingError(f"The field {td!r} has no unit. Rename it to end in _m or _ft.")
        spots = []
        for feature in source.getFeatures():
            points = list(feature.geometry().vertices())
            label = str(feature[name] or "").strip() if name else ""
            try:
                depth = float(feature[td]) * metres if td and feature[td] else None
            except (TypeError, ValueError):
                raise ProcessingError(f"{td} of feature {feature.id()} is not a number. Correct it.") from None
            # A point that is missing fails as a target, like any other fault of one well.
            x, y = (points[0].x(), points[0].y()) if len(points) == 1 else (math.nan, math.nan)
            crs = source.sourceCrs().authid() if source.sourceCrs().authid().startswith("EPSG") else None
            spot = {"name": label or f"Point {feature.id()}", "x": x, "y": y, "td": depth}
            spots.append({**spot, "crs": crs or source.sourceCrs().toWkt()})
        if not spots:
            raise ProcessingError("The layer of planned wells has no points. Add or select some.")
        return spots


def _field(source: Any, chosen: str, usual: tuple[str, ...]) -> str:
    """Under the layer's own spelling; empty if none is chosen and it has none of the usual ones."""
    names = {name.lower(): name for name in source.fields().names()}
    if chosen and chosen.lower() not in names:
        raise ProcessingError(f"The layer of planned wells has no field {chosen!r}. Choose one of its own.")
    return str(next((names[name] for name in (chosen.lower(), *usual) if name in names), ""))


class Map(ManyWells):
    REQUEST, TITLE = "map_window", "Map the window over a block"
    HELP = (
        "Predicts a vertical well at every cell of a grid, and maps it at one top or one depth: window width, pore "
        "pressure, lower bound, upper bound and the uncertainty of pore pressure. Cells far from any well are masked.\n"
        "The result folder holds a GeoTIFF for each, with map.png, cells.csv and run.json. They are loaded as a group "
        "of styled rasters under the wells."
    )
    _load = False
    _saved: tuple[Path, Values] | None = None

    def name(self) -> str:
        return "map"

    def define(self) -> None:
        self.add_block()
        self.add(QgsProcessingParameterString("TOP", "Top", optional=True), "Its name in tops.csv.")
        self.add(
            QgsProcessingParameterString("DEPTH", "Or a depth below sea level", optional=True),
            "Such as 2500m or 8200ft.",
        )
        self.add(
            QgsProcessingParameterNumber("CELLS", "Cells along each side", defaultValue=50, minValue=2),
            "Twice as many take four times as long.",
        )
        self.add(
            QgsProcessingParameterString("REACH", "Mask beyond", optional=True),
            "The distance from the nearest well, such as 5000m. By default 1.5 well spacings, from 2 to 10 km.",
        )
        self.add_runner_options()
        self.add_result_options()
        self.add(
            QgsProcessingParameterBoolean("LOAD_LAYERS", "Load the layers", defaultValue=True),
            "Adds the rasters to the project as a group, with the wells and faults over them.",
        )
        for name, quantity in QUANTITIES.items():
            self.addOutput(QgsProcessingOutputRasterLayer(_output(name), quantity.title))
        self.addOutput(QgsProcessingOutputFile("PICTURE", "Picture of the maps"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        self._load = self.parameterAsBoolean(parameters, "LOAD_LAYERS", context)
        return {
            **self.shared_arguments(parameters, context),
            **{name: self.text(parameters, name.upper(), context) or None for name in ("top", "depth", "reach")},
            "cells": self.parameterAsInt(parameters, "CELLS", context),
        }

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        folder, units = Path(arguments["out"]), unit_system(answer["units"])
        report_run(answer, folder, feedback)
        self._saved = folder, answer
        rasters = {_output(name): str(folder / f"{units.column(name)[0]}.tif") for name in QUANTITIES}
        return {"OUTPUT_FOLDER": str(folder), "PICTURE": str(folder / "map.png"), **rasters}

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> Values:
        if self._saved is None or context.project() is None:
            return {}
        folder, manifest = self._saved
        reload_layers(context.project(), folder)
        for path, title in map_layers(folder, manifest) if self._load else ():
            details = QgsProcessingContext.LayerDetails(title, context.project(), path.stem)
            details.forceName = True
            details.setPostProcessor(_Grouper(folder, manifest["title"]))
            context.addLayerToLoadOnCompletion(str(path), details)
        return {}


def _output(quantity: str) -> str:
    return quantity.removesuffix("_sg").upper()


ALGORITHMS = (BatchAlgorithm, Map)
