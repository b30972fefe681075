"""The algorithms for imports."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputString,
    QgsProcessingParameterCrs,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterString,
    QgsProcessingUtils,
)

from mww_plugin.common.jobs import IMPORT_FACTS
from mww_plugin.qgis_plugin.layer_tables import crs_text, write_layer
from mww_plugin.qgis_plugin.processing.algorithm import FOLDER, SOURCES, Algorithm, ProcessingError, Values


class Import(Algorithm):
    """mww:import. It also takes layers, and the facts are the lines of one text field."""

    JOB = "import"
    HELP = (
        "Builds or extends a block from LAS, DLIS, Petrel, OpenWorks, RESQML, OSDU, seismic, GIS, CSV and xlsx files, "
        "and from layers. The log says what was taken, how wells were joined, and what is skipped or still missing. "
        "Either all of it is written or nothing is."
    )

    OUTPUT, OWN = "BLOCK", ("sources", *IMPORT_FACTS)

    def add_after(self, name: str) -> None:
        if name:
            return
        self.add(
            QgsProcessingParameterMultipleLayers("FILES", "Files", SOURCES.TypeFile, optional=True),
            "As they were exported.",
        )
        self.add(
            QgsProcessingParameterFile("FOLDER", "Folder", FOLDER, optional=True),
            "Every file in it and below it.",
        )
        for key, title, text in (
            ("WELLS", "Layer of wells", "Points at the wellheads, with fields such as well and kb_m."),
            ("TOPS", "Layer of tops", "With fields such as well, top and md_m."),
        ):
            self.add(QgsProcessingParameterFeatureSource(key, title, [SOURCES.TypeVector], optional=True), text)
        self.add(QgsProcessingParameterCrs("CRS", "CRS", optional=True), "For files that state none.")
        units = ["as stated", "m", "ft"]
        self.add(
            QgsProcessingParameterEnum(
                "DEPTH_UNIT", "Depth unit", units, defaultValue=units[0], usesStaticStrings=True
            ),
            "For files that state none.",
        )
        self.add(
            QgsProcessingParameterString("CORRECTIONS", "Corrections", multiLine=True, optional=True),
            "The options of mww import, one on each line, such as --kb F-12=54.9m or --column Tiefe=md.",
        )
        self.addOutput(QgsProcessingOutputString("REPORT", "Report"))

    def arguments(self, parameters: Values, context: Any) -> Values:
        files = self.parameterAsFileList(parameters, "FILES", context) if parameters.get("FILES") else []
        sources = [os.path.abspath(each) for each in (*files, self.file(parameters, "FOLDER", context)) if each]
        for name in ("WELLS", "TOPS"):
            if (layer := self.parameterAsSource(parameters, name, context)) is not None:
                folder = Path(tempfile.mkdtemp(dir=QgsProcessingUtils.tempFolder()))
                sources.append(str(write_layer(layer, folder, name.lower())))
        crs, unit = self.parameterAsCrs(parameters, "CRS", context), self.text(parameters, "DEPTH_UNIT", context)
        facts = {"crs": [crs_text(crs)] if crs.isValid() else [], "depth_unit": [unit] if unit in ("m", "ft") else []}
        for line in filter(str.strip, self.text(parameters, "CORRECTIONS", context).splitlines()):
            option, _, value = line.strip().lstrip("-").partition(" ")
            facts.setdefault(option.replace("-", "_"), []).append(value.strip().strip('"'))
        return {**super().arguments(parameters, context), "sources": sources, "facts": facts}

    def outputs(self, arguments: Values, answer: Values) -> Values:
        if answer["stops"]:
            raise ProcessingError("\n".join(answer["stops"]))
        return {**super().outputs(arguments, answer), "REPORT": "\n".join(answer["summary"])}
