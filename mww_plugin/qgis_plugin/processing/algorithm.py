"""What the algorithms share."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import qgis.core
from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFile,
    QgsProcessingParameterFolderDestination,
)
from qgis.PyQt.QtGui import QIcon

from mww_plugin.common.messages import Cancelled
from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError

Values = dict[Any, Any]
SOURCES: Any = QgsProcessing.SourceType  # the stubs lack the names that QGIS 3.22 needs and later versions keep
ProcessingError: type[Exception] = qgis.core.QgsProcessingException  # type: ignore[attr-defined]  # not in the stubs


class Algorithm(QgsProcessingAlgorithm):
    """One request to the worker. REQUEST is also the algorithm's id."""

    REQUEST = TITLE = HELP = ""

    def __init__(self, client: WorkerClient) -> None:
        super().__init__()
        self._client = client

    def define(self) -> None:
        """Add the parameters and outputs."""
        raise NotImplementedError

    def arguments(self, parameters: Values, context: Any) -> Values:
        """The request's arguments."""
        raise NotImplementedError

    def outputs(self, arguments: Values, answer: Values, feedback: Any) -> Values:
        """Report the worker's answer, and return the algorithm's results."""
        raise NotImplementedError

    def name(self) -> str:
        return self.REQUEST

    def displayName(self) -> str:
        return self.TITLE

    def shortHelpString(self) -> str:
        return self.HELP

    def tags(self) -> list[str]:
        return ["well", "drilling", "mud", "pore pressure", "geomechanics"]

    def icon(self) -> QIcon:
        return QIcon(str(resource("icons", "mww.svg")))

    def createInstance(self) -> Algorithm:
        return type(self)(self._client)

    def initAlgorithm(self, configuration: Any = None) -> None:
        self.define()

    def processAlgorithm(self, parameters: Values, context: Any, feedback: Any) -> Values:
        def progress(share: float, text: str) -> None:
            feedback.setProgress(100 * share)
            feedback.setProgressText(text)

        arguments = self.arguments(parameters, context)
        try:
            answer = self._client.request(self.REQUEST, arguments, progress, feedback.isCanceled)
        except Cancelled:
            # An error, so that neither a model nor a script goes on as if there were a result.
            raise ProcessingError("Cancelled.") from None
        except EngineError as error:
            if error.details:
                feedback.pushDebugInfo(error.details)
            raise ProcessingError(str(error)) from None
        feedback.setProgress(100)
        return self.outputs(arguments, answer, feedback)

    def add(self, parameter: QgsProcessingParameterDefinition, help_text: str) -> None:
        parameter.setHelp(help_text)
        self.addParameter(parameter)

    def add_block(self) -> None:
        self.add(
            QgsProcessingParameterFile("BLOCK", "Block folder", QgsProcessingParameterFile.Behavior.Folder),
            "The folder with wells.csv, tops.csv and logs/.",
        )

    def add_choice(self, name: str, title: str, options: list[str], help_text: str) -> None:
        """Its values are the options' names, not their positions, so that people can type them."""
        choice = QgsProcessingParameterEnum(name, title, options, defaultValue=options[0], usesStaticStrings=True)
        self.add(choice, help_text)

    def add_result_options(self) -> None:
        self.add_choice("UNITS", "Units", ["metric", "field"], "m, sg and MPa, or ft, ppg and psi.")
        self.add(
            QgsProcessingParameterFile("SETTINGS", "Settings file", optional=True, fileFilter="TOML files (*.toml)"),
            "Laid over the block's settings.toml.",
        )
        self.add(
            QgsProcessingParameterFolderDestination("OUTPUT_FOLDER", "Result folder"),
            "Only an earlier run's files are replaced.",
        )

    def result_arguments(self, parameters: Values, context: Any) -> Values:
        return {"block": self.block(parameters, context), **self.result_options(parameters, context)}

    def result_options(self, parameters: Values, context: Any) -> Values:
        return {
            "units": self.text(parameters, "UNITS", context).lower() or "metric",
            "settings": self.file(parameters, "SETTINGS", context),
            "out": self.destination(parameters, "OUTPUT_FOLDER", context),
        }

    def text(self, parameters: Values, name: str, context: Any) -> str:
        return self.parameterAsString(parameters, name, context).strip()

    def names(self, parameters: Values, name: str, context: Any) -> list[str]:
        given = parameters.get(name)
        parts = map(str, given) if isinstance(given, list) else self.text(parameters, name, context).split(",")
        return [part.strip() for part in parts if part.strip()]

    def file(self, parameters: Values, name: str, context: Any) -> str | None:
        path = self.parameterAsFile(parameters, name, context)
        return _absolute(path) if path else None

    def block(self, parameters: Values, context: Any) -> str:
        folder = self.file(parameters, "BLOCK", context)
        if folder is None:
            raise ProcessingError("Give BLOCK, the folder that holds wells.csv.")
        return folder

    def destination(self, parameters: Values, name: str, context: Any) -> str:
        path = self.parameterAsFileOutput(parameters, name, context)
        if not path:
            raise ProcessingError(f"Give {name}, where the result is to go.")
        return _absolute(path)


def report_run(manifest: Values, folder: Path, feedback: Any) -> None:
    for warning in manifest["warnings"]:
        feedback.pushWarning(warning)
    for line in manifest["summary"]:
        feedback.pushInfo(line)
    feedback.pushInfo(f"Results are in {folder}")


def _absolute(path: str) -> str:
    """The worker outlives any change of QGIS's current folder."""
    return os.path.abspath(os.path.expanduser(path))
