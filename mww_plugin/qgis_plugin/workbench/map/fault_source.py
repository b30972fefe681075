"""Faults from any line or polygon layer of the project, followed as it is edited."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import (  # type: ignore[attr-defined]  # the stubs lack the exception
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsGeometry,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, QTimer

from mww_plugin.qgis_plugin.workbench.map.block_layers import BlockLayers
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_MOST_FAULTS, _SETTLE_MILLISECONDS = 5000, 200


class FaultSource(QObject):
    """Copies the chosen layer's features into the picks, a moment after each edit."""

    def __init__(self, session: Session, layers: BlockLayers, project: QgsProject) -> None:
        super().__init__(session)
        self._session, self._layers, self._project = session, layers, project
        self._layer: Any = None
        self._last_read: list[Data] | None = None
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setInterval(_SETTLE_MILLISECONDS)
        self._timer.timeout.connect(self._read)
        session.changed.connect(self._follow)
        session.block.answered.connect(self._follow)

    def release(self) -> None:
        """Stop following the layer. The faults stay in the picks."""
        self._timer.stop()
        if self._layer is not None and not sip.isdeleted(self._layer):
            for signal in self._signals():
                signal.disconnect(self._changed)
        self._layer = self._last_read = None

    def _signals(self) -> list[Any]:
        names = ("layerModified", "dataChanged", "afterRollBack", "crsChanged", "willBeDeleted")
        return [getattr(self._layer, name) for name in names]

    def _changed(self) -> None:
        self._timer.start()

    def _follow(self) -> None:
        picks = self._session.picks
        if self._session.block.answer is None:
            self.release()  # the block's CRS is not known, and a pending read was meant for the last project
            return
        layer = self._project.mapLayer(picks.fault_layer)
        if layer is self._layer and self._last_read not in (None, picks.faults):
            self._changed()  # an undo takes back picks, but not what was drawn
        if layer is self._layer:
            return
        was_removed = self._timer.isActive() and self._layer is not None and sip.isdeleted(self._layer)
        self.release()
        if was_removed and layer is None:
            self._changed()  # its faults have yet to be dropped
        if isinstance(layer, QgsVectorLayer):
            if layer.providerType() == "memory" and not layer.featureCount():
                self._refill(layer, picks.faults)
            self._layer = layer
            for signal in self._signals():
                signal.connect(self._changed)
            if layer.isValid():  # for a file that is lost, the faults that the project kept stand
                self._changed()

    def _refill(self, layer: Any, faults: list[Data]) -> None:
        """A scratch layer reopens empty, so it gets back the faults that the project kept."""
        transform = QgsCoordinateTransform(self._layers.crs, layer.crs(), self._project)
        for fault in faults:
            feature, geometry = QgsFeature(layer.fields()), QgsGeometry.fromWkt(fault["wkt"])
            geometry.transform(transform)
            feature.setGeometry(geometry)
            feature.setAttributes([fault.get(name.lower()) or None for name in layer.fields().names()])
            layer.dataProvider().addFeature(feature)
        layer.updateExtents()
        layer.triggerRepaint()

    def _read(self) -> None:
        picks = self._session.picks
        layer = self._project.mapLayer(picks.fault_layer)
        if not isinstance(layer, QgsVectorLayer):
            self._session.change(fault_layer="", faults=[])
            return
        try:
            faults = self._faults(layer)
        except (QgsCsException, ValueError) as error:
            self._session.failed.emit(f"{layer.name()} cannot give faults. {error}")
            faults = []
        self._last_read = faults
        self._session.adopt(replace(picks, faults=faults), undoable=False)

    def _faults(self, layer: QgsVectorLayer) -> list[Data]:
        if layer.featureCount() > _MOST_FAULTS or not layer.crs().isValid():
            raise ValueError(f"It needs a CRS, and at most {_MOST_FAULTS:,} features.")
        transform = QgsCoordinateTransform(layer.crs(), self._layers.crs, self._project)
        features: Any = layer.getFeatures()
        faults: list[Data] = []
        for feature in features:
            geometry = QgsGeometry(feature.geometry())
            geometry.convertToStraightSegment()
            if not geometry.isEmpty() and (shape := geometry.get()):
                shape.dropZValue()
                shape.dropMValue()
                geometry.transform(transform)
                name = _text(feature, "name") or f"{layer.name()} {len(faults) + 1}"
                faults.append({"name": name, "sealing": _text(feature, "sealing"), "wkt": geometry.asWkt(2)})
        return faults


def _text(feature: QgsFeature, field: str) -> str:
    index = feature.fields().lookupField(field)
    value = feature.attribute(index) if index >= 0 else None
    return str(value) if isinstance(value, (str, int, float)) else ""
