"""The algorithms that predict many wells in one run."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputFile,
    QgsProcessingOutputNumber,
    QgsProcessingOutputRasterLayer,
    QgsProcessingOutputVectorLayer,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
)

from mww_plugin.common.map_quantities import QUANTITIES
from mww_plugin.common.units import to_metric, unit_system
from mww_plugin.qgis_plugin.layers import map_layers
from mww_plugin.qgis_plugin.processing.algorithm import SOURCES, Algorithm, LayerAlgorithm, ProcessingError, Values


class BatchAlgorithm(Algorithm):
    """mww:batch, whose targets may also be the points of a layer."""

    JOB = "batch"
    HELP = (
        "Predicts each target into a folder of its own, and lists the outcomes in summary.csv. The targets are wells "
        "of the block, or the points of a layer, or both; with neither, all the block's wells are predicted.\n"
        "Each point becomes a vertical well with prognosed tops. The block is not changed.\n"
        "One failed target does not stop the others, and the output FAILED counts them. Run it again into the same "
        "folder to resume: a finished well is kept unless something that it rests on has changed."
    )

    def add_after(self, name: str) -> None:
        if name != "targets":
            return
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
        self.addOutput(QgsProcessingOutputVectorLayer("SUMMARY", "Summary"))
        self.addOutput(QgsProcessingOutputNumber("FAILED", "Failed targets"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        spots = self._spots(parameters, context) if parameters.get("WELLS") else None
        return {**super().arguments(parameters, context), "spots": spots}

    def outputs(self, arguments: Values, answer: Values) -> Values:
        folder = Path(arguments["out"])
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


class Map(LayerAlgorithm):
    """mww:map, which loads its rasters."""

    JOB = "map"
    HELP = (
        "Predicts a vertical well at every cell of a grid, and maps it at one top or one depth: window width, pore "
        "pressure, lower bound, upper bound and the uncertainty of pore pressure. Cells far from any well are masked.\n"
        "The result folder holds a GeoTIFF for each, with map.png, cells.csv and run.json. They are loaded as a group "
        "of styled rasters under the wells."
    )

    def add_after(self, name: str) -> None:
        if name == "out":
            for column, quantity in QUANTITIES.items():
                self.addOutput(QgsProcessingOutputRasterLayer(_output(column), quantity.title))
            self.addOutput(QgsProcessingOutputFile("PICTURE", "Picture of the maps"))

    def outputs(self, arguments: Values, answer: Values) -> Values:
        folder, units = Path(arguments["out"]), unit_system(answer["units"])
        layers = [(str(path), title, path.stem) for path, title in map_layers(folder, answer)]
        self.to_load = folder, answer["title"], layers
        rasters = {_output(name): str(folder / f"{units.column(name)[0]}.tif") for name in QUANTITIES}
        return {"OUTPUT_FOLDER": str(folder), "PICTURE": str(folder / "map.png"), **rasters}


def _output(quantity: str) -> str:
    return quantity.removesuffix("_sg").upper()
