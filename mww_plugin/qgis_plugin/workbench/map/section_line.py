"""The cross-section's line on the map, and the tool that draws it."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsGeometry, QgsPointXY
from qgis.gui import QgsMapTool, QgsRubberBand
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QCursor

from mww_plugin.plots import style
from mww_plugin.qgis_plugin.workbench.map.map_tools import BlockMap, Position
from mww_plugin.qgis_plugin.workbench.session import Session


class SectionLine(QgsMapTool):
    """Each click adds a point, and one on a well takes its TD. A double or right click ends it, and Escape drops it."""

    def __init__(self, session: Session, block_map: BlockMap) -> None:
        super().__init__(block_map.canvas)
        self._session, self._map, self._wanted = session, block_map, False
        self._points: list[Position] = []
        self._earlier: QgsMapTool | None = None
        self.band = QgsRubberBand(block_map.canvas)
        self.band.setColor(QColor(style.GIVEN_MUD))
        self.band.setWidth(3)
        self.setCursor(QCursor(Qt.CursorShape.CrossCursor))
        session.section.answered.connect(self._show)
        block_map.canvas.destinationCrsChanged.connect(self._show)

    def start(self) -> None:
        """Take the canvas until the line is ended."""
        if not self.isActive():
            self._earlier = self._map.canvas.mapTool()
            self._map.canvas.setMapTool(self)
            self._session.told.emit("Click the line's points, or wells, on the map. End it with a double click.")

    def show_line(self, wanted: bool) -> None:
        """The line is on the map only while its section is in view."""
        self._wanted = wanted
        self._show()

    def remove(self) -> None:
        """Delete the tool and its line, which the canvas would otherwise keep."""
        self._map.canvas.unsetMapTool(self)
        if scene := self._map.canvas.scene():
            scene.removeItem(self.band)
        sip.delete(self)

    def canvasMoveEvent(self, event: Any) -> None:
        """Stretch the last leg to the pointer."""
        if self._points and (position := self._map.to_block(event.mapPoint())):
            self._draw([*self._points, position])

    def canvasReleaseEvent(self, event: Any) -> None:
        """Add a point, or with the right button end the line."""
        if event.button() == Qt.MouseButton.RightButton:
            self._end()
        elif (position := self._position(event.mapPoint())) and position not in self._points[-1:]:
            self._points.append(position)

    def canvasDoubleClickEvent(self, event: Any) -> None:
        """End the line. The first of the two clicks has added its point."""
        self._end()

    def keyPressEvent(self, event: Any) -> None:
        """Escape drops the line."""
        if event.key() == Qt.Key.Key_Escape:
            self._points = []
            self._end()

    def deactivate(self) -> None:
        """Drop a line that is half drawn."""
        self._points = []
        self._show()
        super().deactivate()

    def _position(self, point: QgsPointXY) -> Position | None:
        if wells := self._map.wells_at(point):
            end = QgsGeometry.fromWkt(self._session.wells[wells[0]]["end"]).asPoint()
            return end.x(), end.y()
        return self._map.to_block(point)

    def _end(self) -> None:
        points = [[round(x, 2), round(y, 2)] for x, y in self._points]
        self._map.canvas.unsetMapTool(self)
        if self._earlier is not None and not sip.isdeleted(self._earlier):
            self._map.canvas.setMapTool(self._earlier)
        if len(points) > 1:
            self._session.change(section_line=points)

    def _show(self) -> None:
        view = self._session.section.answer
        self._draw(view["line"] if view and self._wanted else [])

    def _draw(self, points: list[Any]) -> None:
        self.band.reset()
        if points:
            line = QgsGeometry.fromPolylineXY([QgsPointXY(*each) for each in points])
            self.band.setToGeometry(self._map.on_canvas(line), None)
