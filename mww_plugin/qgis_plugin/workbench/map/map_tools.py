"""Clicking and lassoing on the map, and the marks that the workbench leaves on it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from qgis.core import (  # type: ignore[attr-defined]  # the stubs lack the exception
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
)
from qgis.gui import QgsMapCanvas, QgsMapTool, QgsRubberBand, QgsVertexMarker
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QCursor

from mww_plugin.qgis_plugin.workbench.map.block_layers import BlockLayers
from mww_plugin.qgis_plugin.workbench.session import Session

Position = tuple[float, float]

_REACH_PIXELS, _DRAG_PIXELS = 10, 8
_MARK = "#d81b9a"


class BlockMap:
    """The canvas in terms of the block, whose CRS may be another."""

    def __init__(self, canvas: QgsMapCanvas, session: Session, layers: BlockLayers) -> None:
        self.canvas, self._session, self._layers = canvas, session, layers
        self.marker, self.sketch = QgsVertexMarker(canvas), QgsRubberBand(canvas)
        self.marker.setIconType(QgsVertexMarker.IconType.ICON_CIRCLE)
        self.marker.setIconSize(14)
        self.marker.setPenWidth(3)
        self.marker.hide()
        self.sketch.setWidth(2)
        for item in (self.marker, self.sketch):
            item.setColor(QColor(_MARK))

    def to_block(self, point: QgsPointXY) -> Position | None:
        source = self.canvas.mapSettings().destinationCrs()
        try:
            moved = QgsCoordinateTransform(source, self._layers.crs, QgsProject.instance()).transform(point)
        except QgsCsException:
            return None
        return moved.x(), moved.y()

    def on_canvas(self, shape: QgsGeometry) -> QgsGeometry:
        """Empty where the project's CRS cannot show it."""
        destination = self.canvas.mapSettings().destinationCrs()
        try:
            shape.transform(QgsCoordinateTransform(self._layers.crs, destination, QgsProject.instance()))
        except QgsCsException:
            return QgsGeometry()
        return shape

    def well_at(self, point: QgsPointXY) -> str:
        """By its head, or else its path, which is all that tells the wells of one platform apart."""
        click, reach = QgsGeometry.fromPointXY(point), _REACH_PIXELS * self.canvas.mapUnitsPerPixel()
        for part in ("wkt", "path"):
            distances = ((shape.distance(click), name) for name, shape in self._shapes(part).items())
            if near := [each for each in distances if 0 <= each[0] <= reach]:
                return min(near)[1]
        return ""

    def wells_in(self, outline: Sequence[QgsPointXY]) -> set[str]:
        area = QgsGeometry.fromPolygonXY([list(outline)]).makeValid()
        return {
            name for part in ("wkt", "path") for name, shape in self._shapes(part).items() if area.intersects(shape)
        }

    def mark(self, position: Position | None) -> None:
        point = self.on_canvas(QgsGeometry.fromPointXY(QgsPointXY(*position))) if position else QgsGeometry()
        if not point.isEmpty():
            self.marker.setCenter(point.asPoint())
        self.marker.setVisible(not point.isEmpty())

    def show_plan(self, positions: Sequence[Position]) -> None:
        self.mark(positions[0] if positions else None)
        self.sketch.reset()
        if len(positions) > 1:
            line = QgsGeometry.fromPolylineXY([QgsPointXY(*each) for each in positions])
            self.sketch.setToGeometry(self.on_canvas(line), None)

    def zoom_to_block(self) -> None:
        shapes = [shape for shape in self._shapes("path").values() if not shape.isEmpty()]
        if shapes:
            extent = QgsGeometry.collectGeometry(shapes).boundingBox()
            self.canvas.setExtent(extent.buffered(0.12 * max(extent.width(), extent.height())))
            self.canvas.refresh()

    def remove(self) -> None:
        if scene := self.canvas.scene():
            scene.removeItem(self.marker)
            scene.removeItem(self.sketch)

    def _shapes(self, part: str) -> dict[str, QgsGeometry]:
        return {name: self.on_canvas(QgsGeometry.fromWkt(well[part])) for name, well in self._session.wells.items()}


class PickTool(QgsMapTool):
    """Reports a click with the well under it, if any, and a lasso with the wells inside and the keys held."""

    clicked = pyqtSignal(str, object)
    lassoed = pyqtSignal(object, object)

    def __init__(self, block_map: BlockMap, *, lasso: bool = False) -> None:
        super().__init__(block_map.canvas)
        self._map, self._lasso = block_map, lasso
        self._trail: list[QPoint] = []
        self.setCursor(QCursor(Qt.CursorShape.CrossCursor))

    def canvasPressEvent(self, event: Any) -> None:
        self._trail = [event.pixelPoint()] if event.button() == Qt.MouseButton.LeftButton else []

    def canvasMoveEvent(self, event: Any) -> None:
        if self._trail and self._lasso:
            self._trail.append(event.pixelPoint())
            outline = [self.toMapCoordinates(pixel) for pixel in (*self._trail, self._trail[0])]
            self._map.sketch.setToGeometry(QgsGeometry.fromPolylineXY(outline), None)

    def canvasReleaseEvent(self, event: Any) -> None:
        trail = self._end_trail()
        if len(trail) > 2 and max((pixel - trail[0]).manhattanLength() for pixel in trail) > _DRAG_PIXELS:
            self.lassoed.emit(self._map.wells_in([self.toMapCoordinates(pixel) for pixel in trail]), event.modifiers())
        elif trail:
            point = self.toMapCoordinates(trail[0])
            self.clicked.emit(self._map.well_at(point), self._map.to_block(point))

    def deactivate(self) -> None:
        self._end_trail()
        super().deactivate()

    def _end_trail(self) -> list[QPoint]:
        trail, self._trail = self._trail, []
        if len(trail) > 1:
            self._map.sketch.reset()
        return trail
