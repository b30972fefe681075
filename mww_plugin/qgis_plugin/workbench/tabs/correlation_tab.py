"""The correlation panel, in which the target's tops can be dragged."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QScrollBar, QWidget

from mww_plugin.plots.correlation import WELL_WIDTH, Placed, draw_correlation, place_wells, wells_that_fit
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DOTS_PER_INCH, DepthCanvas, Span

_REACH_PIXELS, _MARGIN = 4, 0.015
_HINT = "Each well: lithology, gamma (0 to 150 API) and sonic (210 to 40 µs/ft). Drag a top of the target to move it."


class CorrelationCanvas(DepthCanvas):
    """`wells` are those in view, with the target first. `read` describes the top under the pointer."""

    read = pyqtSignal(str)
    resized = pyqtSignal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.wells: list[Placed] = []
        self.matched, self.depth_label = False, ""
        self._held: tuple[Data, int] | None = None

    def whole(self) -> Span | None:
        """All the wells' depths, or after matching the target's alone."""
        if not self.wells:
            return None
        wells = self.wells[:1] if self.matched else self.wells
        top, base = min(well.depth[0] for well in wells), max(well.depth[-1] for well in wells)
        return top - _MARGIN * (base - top), base + _MARGIN * (base - top)

    def draw(self, figure: Figure, span: Span) -> Axes:
        """The wells side by side, with their tops tied."""
        units = self._session.units
        return draw_correlation(figure, self.wells, units, span, matched=self.matched, label=self.depth_label)

    def hover(self, pixel: QPoint | None) -> None:
        """Show that a top of the target can be dragged."""
        top = self._top_near(pixel) if pixel else None
        self.setCursor(Qt.CursorShape.SplitVCursor if top else Qt.CursorShape.ArrowCursor)
        self.read.emit(self._describe(top, top["top"]) if top else "")

    def resizeEvent(self, event: Any) -> None:
        """Tell the tab, since another number of wells may fit."""
        super().resizeEvent(event)
        self.resized.emit()

    def mousePressEvent(self, event: Any) -> None:
        """Take hold of a top, or else start a pan."""
        top = self._top_near(event.pos()) if event.button() == Qt.MouseButton.LeftButton else None
        self._held = (top, event.pos().y()) if top else None
        if not top:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        """Show where a held top would land."""
        if self._held is None or not self.wells:
            super().mouseMoveEvent(event)
            return
        depth = self._dragged_depth(*self._held, event.pos().y())
        self.cursor_level = round(self.level_of(depth))
        self.read.emit(self._describe(self._held[0], depth))
        self.update()

    def mouseReleaseEvent(self, event: Any) -> None:
        """Move the held top: along the hole, or below sea level once it is past TD."""
        held, self._held, self.cursor_level = self._held, None, None
        self.update()
        if held is None:
            super().mouseReleaseEvent(event)
        elif abs(event.pos().y() - held[1]) > 1 and self.wells:
            target, depth = self.wells[0], self._dragged_depth(*held, event.pos().y())
            if depth > target.depth[-1]:
                self._session.move_top(held[0], round(float(depth + target.shift), 1), "tvdss")
            else:
                self._session.move_top(
                    held[0], round(float(np.interp(depth, target.depth, target.well["md"])), 1), "md"
                )

    def _dragged_depth(self, top: Data, start: int, level: int) -> float:
        """It stops at the neighbouring tops, as the engine will."""
        tops = [unit["top"] for unit in self.wells[0].units]
        highest = max((each for each in tops if each < top["top"] - 0.01), default=self.wells[0].depth[0])
        lowest = min((each for each in tops if each > top["top"] + 0.01), default=np.inf)
        return float(np.clip(top["top"] + self.depth_at(level) - self.depth_at(start), highest, lowest))

    def _top_near(self, pixel: QPoint) -> Data | None:
        if not (self.wells and self.wells[0].well["well"] == self._session.picks.target) or pixel.x() > self.across(
            WELL_WIDTH
        ):
            return None
        distances = [(abs(self.level_of(unit["top"]) - pixel.y()), unit) for unit in self.wells[0].units]
        near = [each for each in distances if each[0] <= _REACH_PIXELS]
        return min(near, key=lambda each: (each[0], -each[1]["level"]))[1] if near else None

    def _describe(self, top: Data, depth: float) -> str:
        text = self._session.units.depth.text
        spread = f", uncertain by {text(top['uncertainty'])}" if top["uncertainty"] else ""
        return f"{top['name']}: {text(depth + self.wells[0].shift)} TVDSS{spread}"


class CorrelationTab(QWidget):
    """The target stays in view, and the offsets scroll past it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas, self.reading = CorrelationCanvas(session), widgets.label(_HINT, lines=2)
        self.stage = widgets.choice(self._start_again, [("Before matching", False), ("After matching", True)])
        self.flatten = widgets.choice(self._start_again)
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal)
        for box in (self.stage, self.flatten):
            box.setMinimumContentsLength(13)
        controls = widgets.row(self.stage, None, "Flatten on", self.flatten)
        widgets.column(self, controls, self.canvas, self.scroll_bar, self.reading, grow=self.canvas)
        self.canvas.read.connect(lambda text: self.reading.setText(text or _HINT))
        for signal in (session.correlation.answered, self.scroll_bar.valueChanged, self.canvas.resized):
            signal.connect(self._show)

    def _start_again(self, _: Any) -> None:
        self.canvas.span = None
        self._show()

    def _show(self) -> None:
        wells = (self._session.correlation.answer or {}).get("wells", [])
        tops = {unit["key"]: unit["name"] for well in wells[:1] for unit in well["units"]}
        options = [("Sea level", ""), *((name, key) for key, name in tops.items())]
        widgets.offer(self.flatten, options, self.flatten.currentData())
        room = wells_that_fit(self.canvas.width() / DOTS_PER_INCH) - 1
        self.scroll_bar.setPageStep(room)
        self.scroll_bar.setMaximum(max(len(wells) - 1 - room, 0))
        first, flatten = 1 + self.scroll_bar.value(), self.flatten.currentData()
        self.canvas.matched = self.stage.currentData()
        self.canvas.depth_label = f"Depth below {tops[flatten]}" if flatten else "Depth below sea level"
        shown = wells[:1] + wells[first : first + room]
        self.canvas.wells = place_wells(shown, matched=self.canvas.matched, flatten=flatten)
        self.canvas.redraw()
