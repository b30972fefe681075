"""The algorithm that exports a result."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingParameterFile,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterString,
)

from mww_plugin.qgis_plugin.export_options import FORMATS, OSDU_OPTIONS
from mww_plugin.qgis_plugin.processing.algorithm import Algorithm, ProcessingError, Values, report_run


class ExportAlgorithm(Algorithm):
    REQUEST, TITLE = "export", "Export a window"
    HELP = (
        "Writes a result folder for another platform, in the result's own units: a RESQML 2.0.1 package, an OSDU "
        "manifest with its sample files, or LAS, tops and a well trace for Petrel. The block is not needed.\n"
        "OSDU needs the partition, the two groups, a legal tag and a country."
    )

    def define(self) -> None:
        self.add(
            QgsProcessingParameterFile("RESULT", "Result folder", QgsProcessingParameterFile.Behavior.Folder),
            "A folder that predict, plan or analyse wrote.",
        )
        self.add_choice("FORMAT", "Format", list(FORMATS), "The platform that is to read it.")
        for name, (title, example, meaning) in OSDU_OPTIONS.items():
            self.add(
                QgsProcessingParameterString(name.upper(), f"OSDU: {title.lower()}", optional=True),
                f"{meaning} For example: {example}",
            )
        self.add(
            QgsProcessingParameterFolderDestination("OUTPUT", "Export to"),
            "A folder. For RESQML it may be an .epc file; in a folder, the package is named after the result's folder.",
        )

    def arguments(self, parameters: Values, context: Any) -> Values:
        result, out = self.file(parameters, "RESULT", context), self.destination(parameters, "OUTPUT", context)
        if result is None:
            raise ProcessingError("Give RESULT, the folder that holds profile.csv.")
        chosen = self.text(parameters, "FORMAT", context).lower() or next(iter(FORMATS))
        if chosen == "resqml" and not out.endswith(".epc"):
            out = str(Path(out, f"{Path(result).name}.epc"))
        options = {name: ",".join(self.names(parameters, name.upper(), context)) for name in OSDU_OPTIONS}
        return {"result": result, "format": chosen, "out": out, **options}

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        report_run(answer, Path(arguments["out"]), feedback)
        return {"OUTPUT": arguments["out"]}


ALGORITHMS = (ExportAlgorithm,)
