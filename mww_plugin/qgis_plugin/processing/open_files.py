"""Letting go of an earlier result's files while a run replaces them. Windows cannot replace a file that is open."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, ClassVar

from qgis.core import QgsDataProvider, QgsMapLayer, QgsProject, QgsReadWriteContext
from qgis.PyQt.QtCore import QObject, pyqtSignal, pyqtSlot
from qgis.PyQt.QtXml import QDomDocument

from mww_plugin.common.messages import Cancelled
from mww_plugin.qgis_plugin.client import IsCancelled
from mww_plugin.qgis_plugin.errors import EngineError


@contextmanager
def released(project: QgsProject | None, folder: Path | None, cancelled: IsCancelled) -> Iterator[None]:
    """Within it, the layers of any result under `folder` are closed. They open again however the run ends."""
    if project is None or folder is None:
        yield
        return
    layers = _ResultLayers(project, folder)
    layers.asked.emit(layers.close)
    try:
        _wait_for(layers.answered, cancelled)
        if layers.edited:
            raise EngineError(f"The layer {layers.edited} is being edited. Stop editing it, or choose another folder.")
        yield
    finally:
        layers.asked.emit(layers.reopen)
    # The run opens its files next, and QGIS can deadlock if two threads open one GeoPackage at once.
    _wait_for(layers.reopened, cancelled)


def _wait_for(event: threading.Event, cancelled: IsCancelled) -> None:
    while not event.wait(0.05):
        if cancelled():
            raise Cancelled


class _ResultLayers(QObject):
    """Layers may be touched only in their project's thread, so what is `asked` of this is done there."""

    asked = pyqtSignal(object)
    _waiting: ClassVar[set[_ResultLayers]] = set()  # kept alive until that thread has reopened the layers

    def __init__(self, project: QgsProject, folder: Path) -> None:
        super().__init__()
        self.answered, self.reopened, self.edited = threading.Event(), threading.Event(), ""
        self._project, self._folder = project, folder.resolve()
        self._closed: dict[str, tuple[str, str]] = {}
        self._waiting.add(self)
        self.moveToThread(project.thread())
        self.asked.connect(self._do)

    def close(self) -> None:
        """Each keeps its place, id and style. A project that is saved meanwhile gets the layer as it was."""
        try:
            layers = [layer for layer in self._project.mapLayers().values() if self._is_of_a_result(layer)]
            self.edited = next((layer.name() for layer in layers if layer.isEditable()), "")
            for layer in () if self.edited else layers:
                self._closed[layer.id()] = layer.source(), layer.originalXmlProperties()
                layer.setOriginalXmlProperties(self._as_saved(layer))  # what QGIS saves for a layer with no data
                _set_source(layer, "")
        finally:
            self.answered.set()

    def reopen(self) -> None:
        """Those that are still in the project."""
        self._waiting.discard(self)
        try:
            for key, (source, original) in self._closed.items():
                if (layer := self._project.mapLayer(key)) is not None:
                    layer.setOriginalXmlProperties(original)
                    _set_source(layer, source)
        finally:
            self.reopened.set()

    @pyqtSlot(object)
    def _do(self, step: Callable[[], None]) -> None:
        step()

    def _is_of_a_result(self, layer: QgsMapLayer) -> bool:
        if layer.providerType() not in ("ogr", "gdal") or not layer.isValid():
            return False
        try:
            file = Path(layer.source().partition("|")[0]).resolve()
            manifest = file.with_name("run.json")
            return self._folder in file.parents and file.name in json.loads(manifest.read_bytes())["files"]
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def _as_saved(self, layer: Any) -> str:
        document, context = QDomDocument(), QgsReadWriteContext()
        context.setPathResolver(self._project.pathResolver())
        element = document.createElement("maplayer")
        layer.writeLayerXml(element, document, context)
        document.appendChild(element)
        return document.toString()


def _set_source(layer: Any, source: str) -> None:
    layer.setDataSource(source, layer.name(), layer.providerType(), QgsDataProvider.ProviderOptions(), False)
