"""Drawing a fault on the map, and giving it a name and a sealing."""

from __future__ import annotations

import itertools
from typing import Any

from qgis.core import QgsGeometry, QgsPointXY
from qgis.gui import QgsMapTool
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QCursor
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.map.map_tools import BlockMap
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_SEALINGS = [
    ("Sealing (1)", 1.0),
    ("Mostly sealing (0.75)", 0.75),
    ("Half sealing (0.5)", 0.5),
    ("Leaky (0.25)", 0.25),
    ("Open (0)", 0.0),
    ("Unknown", None),
]
_ABOUT = "Offsets beyond a sealing fault count for less. The fault counts at once, and Save writes it into the block."
_SAME_PIXEL = 3


class FaultDialog(QDialog):
    """It adds a fault to the unsaved edits, or changes or removes one that is there."""

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session = session
        self._fault: Data = {}
        self.setWindowTitle("Fault")
        self.name, self.problem = QLineEdit(), widgets.label()
        self.sealing = widgets.choice(lambda _: None, _SEALINGS)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.remove = widgets.button("Remove", "Take this fault off the map", lambda: self._replace_with([]))
        self.buttons.addButton(self.remove, QDialogButtonBox.ButtonRole.DestructiveRole)
        self.buttons.accepted.connect(self._keep)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Sealing", self.sealing)
        widgets.column(self, form, self.problem, self.buttons, grow=self.problem, margin=9)
        self.setMinimumWidth(340)

    def start(self, fault: Data) -> None:
        """A new fault has only its `wkt`."""
        self._fault, taken = fault, self._other_names(fault)
        free = next(name for number in itertools.count(1) if (name := f"Fault {number}") not in taken)
        self.name.setText(fault.get("name", free))
        self.name.selectAll()
        self.sealing.setCurrentIndex([value for _, value in _SEALINGS].index(fault.get("sealing", 1.0)))
        self.remove.setEnabled("name" in fault)
        self.problem.setText(_ABOUT)
        self.open()

    def _other_names(self, fault: Data) -> set[str]:
        known = [*(self._session.block.answer or {}).get("faults", ()), *self._session.picks.drawn_faults]
        return {each["name"] for each in known} - {fault.get("name")}

    def _keep(self) -> None:
        name = self.name.text().strip()
        if name and name not in self._other_names(self._fault):
            self._replace_with([{**self._fault, "name": name, "sealing": _SEALINGS[self.sealing.currentIndex()][1]}])
        else:
            self.problem.setText("Give it a name that no other fault has.")

    def _replace_with(self, faults: list[Data]) -> None:
        others = [each for each in self._session.picks.drawn_faults if each != self._fault]
        self._session.change(drawn_faults=[*others, *faults])
        self.accept()


class FaultTool(QgsMapTool):
    """Each click adds a point. A right click, a double click or Enter ends the trace, and Escape drops it.

    With no trace begun, a right click on an unsaved fault opens it again.
    """

    def __init__(self, session: Session, block_map: BlockMap) -> None:
        super().__init__(block_map.canvas)
        self._session, self._map = session, block_map
        self._points: list[QgsPointXY] = []
        self.dialog = FaultDialog(session, block_map.canvas.window())
        self.dialog.finished.connect(self._drop)
        self.setCursor(QCursor(Qt.CursorShape.CrossCursor))

    def canvasReleaseEvent(self, event: Any) -> None:
        """Add a point, or end the trace."""
        point = self.toMapCoordinates(event.pixelPoint())
        if event.button() == Qt.MouseButton.LeftButton and not self.dialog.isVisible():
            last = self._map.pixel_of(self._points[-1]) if self._points else None
            if last is None or (event.pixelPoint() - last).manhattanLength() > _SAME_PIXEL:
                self._points.append(point)
        elif event.button() == Qt.MouseButton.RightButton and self._points:
            self._finish()
        elif event.button() == Qt.MouseButton.RightButton and (near := self._map.fault_at(point)):
            for fault in (each for each in self._session.picks.drawn_faults if each["name"] == near["name"]):
                self.dialog.start(fault)

    def canvasDoubleClickEvent(self, event: Any) -> None:
        """End the trace."""
        self._finish()

    def canvasMoveEvent(self, event: Any) -> None:
        """Draw the trace so far, on to the pointer."""
        if self._points:
            self._sketch([*self._points, self.toMapCoordinates(event.pixelPoint())])

    def keyPressEvent(self, event: Any) -> None:
        """Enter ends the trace, and Escape drops it."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        elif event.key() == Qt.Key.Key_Escape:
            self._drop()

    def deactivate(self) -> None:
        """Drop a fault that is half drawn."""
        self.dialog.reject()
        self._drop()
        super().deactivate()

    def _sketch(self, points: list[QgsPointXY]) -> None:
        self._map.sketch.setToGeometry(QgsGeometry.fromPolylineXY(points), None)

    def _finish(self) -> None:
        places = [QgsPointXY(*place) for place in map(self._map.to_block, self._points) if place]
        if len(places) > 1:
            self._sketch(self._points)
            self.dialog.start({"wkt": QgsGeometry.fromPolylineXY(places).asWkt(2)})
        else:
            self._drop()

    def _drop(self, *_: Any) -> None:
        self._points = []
        self._map.sketch.reset()
