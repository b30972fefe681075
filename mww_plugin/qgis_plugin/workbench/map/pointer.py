"""Telling wells apart on the map: the one under the pointer or chosen in the list is lit and named."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable

from qgis.core import QgsGeometry, QgsPointXY
from qgis.gui import QgsRubberBand
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QEvent, QObject, QPoint
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QMenu

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.map.map_tools import BlockMap
from mww_plugin.qgis_plugin.workbench.session import Session

_GLOW = QColor(255, 193, 7, 150)
_TAG = "QLabel { background: #fff3d6; color: #1c2430; border: 1px solid #8a94a0; padding: 1px 3px; }"
_MOST_NAMED, _MOST_OFFERED = 4, 25


class Pointer(QObject):
    """It follows the mouse under any map tool. `menu` asks which bore is meant, where a click could mean several."""

    def __init__(self, session: Session, block_map: BlockMap) -> None:
        super().__init__(session)
        self._session, self._map, self._canvas = session, block_map, block_map.canvas
        self._selected = ""
        self.lit: list[str] = []
        self.path, self.end = QgsRubberBand(self._canvas), QgsRubberBand(self._canvas)
        self.path.setWidth(7)
        self.end.setIconSize(20)
        for band in (self.path, self.end):
            band.setColor(_GLOW)
        self.tag, self.menu = widgets.label(), QMenu(self._canvas)
        self.tag.setParent(self._canvas)
        self.tag.setWordWrap(False)
        self.tag.setStyleSheet(_TAG)
        self.tag.hide()
        self._then: Callable[[str], None] = lambda _: None
        self.menu.hovered.connect(lambda action: self.light(action.data() or ""))
        self.menu.triggered.connect(lambda action: self._then(action.data()))
        self.menu.aboutToHide.connect(self._rest)
        self._canvas.installEventFilter(self)
        self._outside: list[Any] = [
            (self._canvas.xyCoordinates, self._hover),
            (self._canvas.extentsChanged, self._rest),
        ]
        for signal, slot in self._outside:
            signal.connect(slot)
        session.block.answered.connect(self._rest)

    def select(self, well: str) -> None:
        """Keep this well lit whenever the pointer is on no other."""
        self._selected = well
        self._rest()

    def light(self, well: str) -> None:
        """Light a well, and name it at its TD. With no well, the selected one is lit again."""
        well = well or self._selected
        end = self._map.shapes("end").get(well, QgsGeometry())
        if end.isEmpty():
            self._show([], "", QPoint())
        else:
            self._show([well], self._title(well), self._map.pixel_of(end.asPoint()))

    def choose(self, wells: Sequence[str], pixel: QPoint, then: Callable[[str], None]) -> None:
        """Call `then` with the one well, or with that which the user picks from a menu at this pixel."""
        if len(wells) == 1:
            then(wells[0])
            return
        self._then = then
        self.menu.clear()
        heading: Any = self.menu.addAction("Which bore?")
        heading.setEnabled(False)
        for well in sorted(wells[:_MOST_OFFERED]):
            action: Any = self.menu.addAction(self._title(well).replace("&", "&&"))
            action.setData(well)
        self.menu.popup(self._canvas.mapToGlobal(pixel))

    def remove(self) -> None:
        """Take all of it off the canvas."""
        for signal, slot in self._outside:
            signal.disconnect(slot)
        for part in (self.menu, self.tag, self.path, self.end, self):
            sip.delete(part)

    def eventFilter(self, watched: Any, event: Any) -> bool:
        """Go back to the selected well when the mouse leaves the map."""
        if event.type() == QEvent.Type.Leave and not self.menu.isVisible():
            self._rest()
        return False

    def _rest(self) -> None:
        self.light("")

    def _hover(self, point: QgsPointXY) -> None:
        wells = self._map.wells_at(point) if self._map.is_shown else []
        fault = self._map.fault_at(point) if self._map.is_shown and not wells else None
        if wells:
            text = "\n".join(map(self._title, wells)) if len(wells) <= _MOST_NAMED else f"{len(wells)} bores"
            self._show(wells, text, self._map.pixel_of(point))
        elif fault:
            sealing = "unknown" if fault["sealing"] is None else f"{fault['sealing']:g}"
            self._show([], f"{fault['name']}, sealing {sealing}", self._map.pixel_of(point))
        else:
            self._rest()

    def _title(self, well: str) -> str:
        session = self._session
        weights = {each["well"]: each["weight"] for each in session.target_preview.get("offsets", ()) if each["used"]}
        if well == session.picks.target:
            return f"{well} (target)"
        return f"{well} (offset, {weights[well]:.0%})" if well in weights else well

    def _show(self, wells: list[str], text: str, pixel: QPoint) -> None:
        self.lit = wells
        for band, part in ((self.path, "path"), (self.end, "end")):
            shapes = self._map.shapes(part)
            band.setToGeometry(QgsGeometry.collectGeometry([shapes[well] for well in wells]), None)
        self.tag.setText(text)
        self.tag.adjustSize()
        left = min(pixel.x() - self.tag.width() // 2, self._canvas.width() - self.tag.width())
        self.tag.move(max(left, 0), max(pixel.y() - self.tag.height() - 12, 0))
        self.tag.setVisible(bool(text) and self._canvas.rect().contains(pixel))
