"""Clicking and lassoing on the map, and the marks that the workbench leaves on it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

from qgis.core import (  # type: ignore[attr-defined]  # the stubs lack the exception
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
    QgsSpatialIndex,
)
from qgis.gui import QgsMapCanvas, QgsMapTool, QgsRubberBand, QgsVertexMarker
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QCursor

from mww_plugin.qgis_plugin.workbench.map.block_layers import BlockLayers
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

Position = tuple[float, float]

_REACH_PIXELS, _DRAG_PIXELS = 10, 8
_ON_SYMBOL, _AS_NEAR = 6, 2.5  # pixels: within a symbol, and too little to tell two wells apart by
_NEAREST, _FAR = 4, 3  # an offset is far at three times the distance of the fourth
_OFF_SCREEN = 100_000
_SPECK = 0.25  # of the view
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
        self._target = ""
        self._drawn: tuple[Any, Any] = (None, None)  # the block and the CRS of what is kept below
        self._shapes: dict[str, dict[Any, QgsGeometry]] = {}
        self._indexes: dict[str, tuple[QgsSpatialIndex, list[Any]]] = {}
        for question in (session.preview, session.block):  # for a new well, either may be answered first
            question.answered.connect(self._follow_target)

    def to_block(self, point: QgsPointXY) -> Position | None:
        """A point of the canvas in the block's CRS, or None where that has no place for it."""
        source = self.canvas.mapSettings().destinationCrs()
        try:
            moved = QgsCoordinateTransform(source, self._layers.crs, QgsProject.instance()).transform(point)
        except QgsCsException:
            return None
        return moved.x(), moved.y()

    def on_canvas(self, shape: QgsGeometry) -> QgsGeometry:
        """Empty where the project's CRS cannot show it."""
        return self._all_on_canvas([shape])[0]

    @property
    def is_shown(self) -> bool:
        """Whether a block is open, and its wells are switched on."""
        wells, root = self._layers.layer("wells"), cast(Any, QgsProject.instance()).layerTreeRoot()
        node = root.findLayer(wells.id()) if wells is not None and self._session.block.answer else None
        return node is not None and node.isVisible()

    def pixel_of(self, point: QgsPointXY) -> QPoint:
        """Where a point of the canvas is on the screen, or else just off it."""
        pixel = self.canvas.mapSettings().mapToPixel().transform(point)
        return QPoint(*(round(min(max(each, -_OFF_SCREEN), _OFF_SCREEN)) for each in (pixel.x(), pixel.y())))

    def shapes(self, part: str) -> dict[Any, QgsGeometry]:
        """On the canvas, each well's head (`wkt`), `path` or `end` by its name, or the `faults` by their number."""
        block, crs = self._session.block.answer, self.canvas.mapSettings().destinationCrs()
        if block is not self._drawn[0] or crs != self._drawn[1]:
            self._drawn, self._shapes, self._indexes = (block, crs), {}, {}
        if part not in self._shapes:
            if part == "faults":
                texts: dict[Any, str] = {at: fault["wkt"] for at, fault in enumerate((block or {}).get("faults", ()))}
            else:
                texts = {name: well[part] for name, well in self._session.wells.items()}
            self._shapes[part] = dict(zip(texts, self._all_on_canvas(list(map(QgsGeometry.fromWkt, texts.values())))))
        return self._shapes[part]

    def wells_at(self, point: QgsPointXY) -> list[str]:
        """The wells that a click here may mean, nearest first. A symbol at TD goes before the paths under it."""
        ends, heads = self._near("end", point, _ON_SYMBOL), self._near("wkt", point, _ON_SYMBOL)
        near = {**heads, **ends} or self._near("path", point, _REACH_PIXELS)
        return [name for name in sorted(near, key=near.__getitem__) if near[name] <= min(near.values()) + _AS_NEAR]

    def fault_at(self, point: QgsPointXY) -> Data | None:
        """The nearest fault within reach."""
        near = self._near("faults", point, _ON_SYMBOL)
        return (self._session.block.answer or {})["faults"][min(near, key=near.__getitem__)] if near else None

    def wells_in(self, outline: Sequence[QgsPointXY]) -> set[str]:
        """The wells whose TD is in an outline drawn on the canvas or, if none's is, whose path touches it."""
        area = QgsGeometry.fromPolygonXY([list(outline)]).makeValid()
        parts = ("end", "wkt", "path")
        ends, heads, paths = (
            {name for name, each in self.shapes(part).items() if area.intersects(each)} for part in parts
        )
        return ends or heads | paths

    def mark(self, position: Position | None) -> None:
        """Ring a position in the block's CRS. None hides the ring."""
        point = self.on_canvas(QgsGeometry.fromPointXY(QgsPointXY(*position))) if position else QgsGeometry()
        if not point.isEmpty():
            self.marker.setCenter(point.asPoint())
        self.marker.setVisible(not point.isEmpty())

    def show_plan(self, positions: Sequence[Position]) -> None:
        """Sketch a well that is being planned, from its head to its target."""
        self.mark(positions[0] if positions else None)
        self.sketch.reset()
        if len(positions) > 1:
            line = QgsGeometry.fromPolylineXY([QgsPointXY(*each) for each in positions])
            self.sketch.setToGeometry(self.on_canvas(line), None)

    def zoom_to_block(self) -> None:
        """With a margin around its wells."""
        self._zoom_to(self._extent_of(self._session.wells))

    def remove(self) -> None:
        """Take the ring and the sketch off the canvas."""
        if scene := self.canvas.scene():
            scene.removeItem(self.marker)
            scene.removeItem(self.sketch)

    def _follow_target(self) -> None:
        """In a basin, a new target and its offsets would be a speck, or off the map."""
        session, view = self._session, self.canvas.extent()
        is_ready = session.target_preview and session.picks.target in session.wells
        followed, self._target = self._target, session.picks.target if is_ready else ""
        if self._target in ("", followed):
            return
        away = {each["well"]: each["distance_m"] for each in session.target_preview["offsets"] if each["used"]}
        usual = max(sorted(away.values())[:_NEAREST], default=0.0)  # a far well with logs must not undo the zoom
        extent = self._extent_of([self._target, *(well for well in away if away[well] <= _FAR * usual)])
        is_speck = max(extent.width() / view.width(), extent.height() / view.height()) < _SPECK
        if is_speck or not view.intersects(self._extent_of([self._target])):
            self._zoom_to(extent)

    def _extent_of(self, names: Iterable[str]) -> QgsRectangle:
        paths = self.shapes("path")
        return QgsGeometry.collectGeometry(
            [paths[name] for name in names if name in paths and not paths[name].isEmpty()]
        ).boundingBox()

    def _zoom_to(self, extent: QgsRectangle) -> None:
        if not extent.isNull():
            self.canvas.setExtent(extent.buffered(0.12 * max(extent.width(), extent.height())))
            self.canvas.refresh()

    def _near(self, part: str, point: QgsPointXY, pixels: float) -> dict[Any, float]:
        """The shapes within so many pixels, with their distances. It runs at every move of the mouse."""
        shapes, scale = self.shapes(part), self.canvas.mapUnitsPerPixel()
        if part not in self._indexes:
            self._indexes[part] = index, _ = QgsSpatialIndex(), list(shapes)
            for number, shape in enumerate(shapes.values()):
                if not shape.isEmpty():
                    index.addFeature(number, shape.boundingBox())
        (index, names), here, reach = self._indexes[part], QgsGeometry.fromPointXY(point), pixels * scale
        box = QgsRectangle(point.x() - reach, point.y() - reach, point.x() + reach, point.y() + reach)
        distances = {names[number]: shapes[names[number]].distance(here) / scale for number in index.intersects(box)}
        return {name: distance for name, distance in distances.items() if 0 <= distance <= pixels}

    def _all_on_canvas(self, shapes: list[QgsGeometry]) -> list[QgsGeometry]:
        destination = self.canvas.mapSettings().destinationCrs()
        transform = QgsCoordinateTransform(self._layers.crs, destination, QgsProject.instance())
        for number, shape in enumerate(shapes):
            try:
                shape.transform(transform)
            except QgsCsException:
                shapes[number] = QgsGeometry()
        return shapes


class PickTool(QgsMapTool):
    """Reports a click with its wells, place and pixel, and a lasso with the wells inside and the keys held."""

    clicked = pyqtSignal(object, object, object)
    lassoed = pyqtSignal(object, object)

    def __init__(self, block_map: BlockMap, *, lasso: bool = False) -> None:
        super().__init__(block_map.canvas)
        self._map, self._lasso = block_map, lasso
        self._trail: list[QPoint] = []
        self.setCursor(QCursor(Qt.CursorShape.CrossCursor))

    def canvasPressEvent(self, event: Any) -> None:
        """The left button starts a trail, which may end as a click or as a lasso."""
        self._trail = [event.pixelPoint()] if event.button() == Qt.MouseButton.LeftButton else []

    def canvasMoveEvent(self, event: Any) -> None:
        """Draw the lasso so far."""
        if self._trail and self._lasso:
            self._trail.append(event.pixelPoint())
            outline = [self.toMapCoordinates(pixel) for pixel in (*self._trail, self._trail[0])]
            self._map.sketch.setToGeometry(QgsGeometry.fromPolylineXY(outline), None)

    def canvasReleaseEvent(self, event: Any) -> None:
        """A trail that went nowhere is a click."""
        trail = self._end_trail()
        if len(trail) > 2 and max((pixel - trail[0]).manhattanLength() for pixel in trail) > _DRAG_PIXELS:
            self.lassoed.emit(self._map.wells_in([self.toMapCoordinates(pixel) for pixel in trail]), event.modifiers())
        elif trail:
            point = self.toMapCoordinates(trail[0])
            self.clicked.emit(self._map.wells_at(point), self._map.to_block(point), trail[0])

    def deactivate(self) -> None:
        """Drop a lasso that is half drawn."""
        self._end_trail()
        super().deactivate()

    def _end_trail(self) -> list[QPoint]:
        trail, self._trail = self._trail, []
        if len(trail) > 1:
            self._map.sketch.reset()
        return trail
