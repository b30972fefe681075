"""An algorithm for a job of `common.jobs`: a parameter for each option, and one request to the worker."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, ClassVar

import qgis.core
from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)
from qgis.PyQt.QtGui import QIcon

from mww_plugin.common.jobs import JOBS, Option
from mww_plugin.common.messages import Cancelled
from mww_plugin.common.notes import lines_to_show
from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.layers import place_in_group, reload_layers
from mww_plugin.qgis_plugin.processing.open_files import released

Values = dict[Any, Any]
SOURCES: Any = QgsProcessing.SourceType  # the stubs lack the names that QGIS 3.22 needs and later versions keep
ProcessingError: type[Exception] = qgis.core.QgsProcessingException  # type: ignore[attr-defined]  # not in the stubs
FOLDER, CSV = QgsProcessingParameterFile.Behavior.Folder, "CSV files (*.csv)"
PICTURE = "PNG image (*.png);;PDF document (*.pdf);;SVG drawing (*.svg)"
_HINTS = {"depth": " Give its unit, as in 2900m or 9500ft."}


class Algorithm(QgsProcessingAlgorithm):
    """JOB is also the algorithm's id. A subclass adds only what QGIS alone has, such as layers to read or to load."""

    JOB = HELP = ""
    OUTPUT = "OUTPUT_FOLDER"  # the parameter that says where the result goes
    OWN: tuple[str, ...] = ()  # the options that the subclass asks for in its own way

    def __init__(self, client: WorkerClient) -> None:
        super().__init__()
        self._client = client
        self._options = {
            self.OUTPUT if option.kind.startswith("new") else option.name.upper(): option
            for option in JOBS[self.JOB].options
            if option.name not in self.OWN
        }

    def add_after(self, name: str) -> None:
        """Add the parameters and outputs of its own that follow the option `name`, or with "" come first."""

    def arguments(self, parameters: Values, context: Any) -> Values:
        """The request's arguments."""
        found = {option.name: self._value(parameters, key, context) for key, option in self._options.items()}
        for key, option in self._options.items():
            if option.required and not found[option.name]:
                raise ProcessingError(f"Give {key}. {option.help}")
        return found

    def outputs(self, arguments: Values, answer: Values) -> Values:
        """The algorithm's results."""
        return {self.OUTPUT: arguments[self._options[self.OUTPUT].name]}

    def failure(self, answer: Values) -> str | None:
        """Why a run that ended is no success. It is a warning, since a model can branch on the outputs."""
        return answer.get("failure")

    def name(self) -> str:
        return self.JOB

    def displayName(self) -> str:
        return JOBS[self.JOB].title

    def shortHelpString(self) -> str:
        return self.HELP

    def tags(self) -> list[str]:
        return ["well", "drilling", "mud", "pore pressure", "geomechanics"]

    def icon(self) -> QIcon:
        return QIcon(str(resource("icons", "mww.svg")))

    def createInstance(self) -> Algorithm:
        return type(self)(self._client)

    def initAlgorithm(self, configuration: Any = None) -> None:
        self.add_after("")
        for key, option in self._options.items():
            self.add(_parameter(key, option), option.help + _HINTS.get(option.kind, ""))
            self.add_after(option.name)

    def processAlgorithm(self, parameters: Values, context: Any, feedback: Any) -> Values:
        def progress(share: float, text: str) -> None:
            feedback.setProgress(100 * share)
            feedback.setProgressText(text)

        arguments = self.arguments(parameters, context)  # first, since they may read a layer of the earlier result
        out = next((arguments[each.name] for each in self._options.values() if each.kind == "new folder"), None)
        try:
            with released(context.project(), Path(out) if out else None, feedback.isCanceled):
                answer = self._client.request(self.JOB, arguments, progress, feedback.isCanceled)
        except Cancelled:
            # An error, so that neither a model nor a script goes on as if there were a result.
            raise ProcessingError("Cancelled.") from None
        except EngineError as error:
            if error.details:
                feedback.pushDebugInfo(error.details)
            raise ProcessingError(str(error)) from None
        feedback.setProgress(100)
        for severity, line in lines_to_show(answer):
            (feedback.pushWarning if severity == "decision" else feedback.pushConsoleInfo)(line)
        if failure := self.failure(answer):
            feedback.pushWarning(failure)
        feedback.pushInfo(JOBS[self.JOB].closing.format(**arguments))
        return self.outputs(arguments, answer)

    def add(self, parameter: QgsProcessingParameterDefinition, help_text: str) -> None:
        """Add a parameter with its help."""
        parameter.setHelp(help_text)
        self.addParameter(parameter)

    def text(self, parameters: Values, name: str, context: Any) -> str:
        """A parameter's text, without the spaces around it."""
        return self.parameterAsString(parameters, name, context).strip()

    def file(self, parameters: Values, name: str, context: Any) -> str | None:
        """A parameter's absolute path, if one is given."""
        return _absolute(self.parameterAsFile(parameters, name, context))

    def _value(self, parameters: Values, key: str, context: Any) -> Any:
        """As it would be typed on the command line, or None if it is left empty."""
        option, given = self._options[key], parameters.get(key)
        if option.kind == "flag":
            return self.parameterAsBoolean(parameters, key, context)
        if option.kind == "count":
            return self.parameterAsInt(parameters, key, context) or None
        if option.kind == "number":
            return option.default if given in (None, "") else self.parameterAsDouble(parameters, key, context)
        if option.kind in ("file", "folder"):
            return self.file(parameters, key, context)
        if option.kind.startswith("new"):
            return _absolute(self.parameterAsFileOutput(parameters, key, context))
        text = self.text(parameters, key, context)
        if option.kind in ("names", "texts"):
            parts = map(str, given) if isinstance(given, list) else text.split(",")
            return [part.strip() for part in parts if part.strip()] or None
        return _absolute(text) if option.kind == "mud" and os.path.isfile(text) else text or option.default


class LayerAlgorithm(Algorithm):
    """One whose result is loaded into the project as a group. `outputs` sets what there is to load."""

    # The result folder, the group's title, and each layer's source, title and output.
    to_load: tuple[Path, str, list[tuple[str, str, str]]] | None = None
    _load = False

    def initAlgorithm(self, configuration: Any = None) -> None:
        super().initAlgorithm(configuration)
        self.add(
            QgsProcessingParameterBoolean("LOAD_LAYERS", "Load the layers", defaultValue=True),
            "Adds the styled layers to the project, as a group.",
        )

    def processAlgorithm(self, parameters: Values, context: Any, feedback: Any) -> Values:
        self._load = self.parameterAsBoolean(parameters, "LOAD_LAYERS", context)
        return super().processAlgorithm(parameters, context, feedback)

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> Values:
        if self.to_load is None or context.project() is None:
            return {}
        folder, title, layers = self.to_load
        reload_layers(context.project(), folder)
        for source, name, output in layers if self._load else ():
            details = QgsProcessingContext.LayerDetails(name, context.project(), output)
            details.forceName = True
            details.setPostProcessor(_Grouper(folder, title))
            context.addLayerToLoadOnCompletion(source, details)
        return {}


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


def _parameter(key: str, option: Option) -> QgsProcessingParameterDefinition:
    title, default, optional = option.title, option.default, not option.required and option.default is None
    if option.kind == "choice":  # its values are names, not positions, so that people can type them
        return QgsProcessingParameterEnum(key, title, option.choices, defaultValue=default, usesStaticStrings=True)
    if option.kind == "flag":
        return QgsProcessingParameterBoolean(key, title, defaultValue=default)
    if option.kind == "count":
        return QgsProcessingParameterNumber(key, title, defaultValue=default, optional=optional, minValue=option.least)
    if option.kind == "number":
        return QgsProcessingParameterNumber(key, title, QgsProcessingParameterNumber.Type.Double, default, optional)
    if option.kind == "file":
        return QgsProcessingParameterFile(key, title, optional=optional)
    if option.kind == "folder":
        return QgsProcessingParameterFile(key, title, FOLDER, optional=optional)
    if option.kind == "new file":
        return QgsProcessingParameterFileDestination(
            key, title, PICTURE if option.metavar == "PICTURE" else CSV, optional=optional
        )
    if option.kind == "new folder":
        return QgsProcessingParameterFolderDestination(key, title)
    return QgsProcessingParameterString(key, title, multiLine=option.metavar == "LINES", optional=not option.required)


def _absolute(path: str) -> str | None:
    """The worker outlives any change of QGIS's current folder."""
    return os.path.abspath(os.path.expanduser(path)) if path else None
