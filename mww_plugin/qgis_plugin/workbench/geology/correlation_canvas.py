"""The correlation panel's picture, in which any well's tops are dragged, added, renamed and deleted."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPen
from qgis.PyQt.QtWidgets import QMenu

from mww_plugin.plots import style
from mww_plugin.plots.correlation import WELL_WIDTH, Placed, draw_correlation, draw_suggestions
from mww_plugin.qgis_plugin.workbench.geology.top_dialog import TopDialog
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span

_REACH_PIXELS, _MARGIN = 4, 0.015
_READINGS = {"gamma": "gamma {:.0f} API", "sonic": "sonic {:.0f} µs/ft", "density": "density {:.2f} g/cm³"}


class _Held(NamedTuple):
    """A top in the mouse's grip, the row of pixels at which it was taken, and the depth to which it has come."""

    column: int
    top: Data
    start: int
    depth: float


class CorrelationCanvas(DepthCanvas):
    """`wells` are those in view, and `suggestions` are for the first. `read` describes what is under the pointer."""

    read = pyqtSignal(str)
    resized = pyqtSignal()
    reordered = pyqtSignal(str, str)  # a well whose heading was dragged, and the well on which it was dropped
    suggestion_clicked = pyqtSignal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.wells: list[Placed] = []
        self.suggestions: list[Data] = []
        self.matched, self.depth_label = False, ""
        self.menu, self.dialog = QMenu(self), TopDialog(session, self)
        self._held: _Held | None = None
        self._heading: int | None = None

    def show_wells(self, wells: list[Placed]) -> None:
        """A top that is held stays held only if its well keeps its place."""
        if [each.well["well"] for each in wells] != [each.well["well"] for each in self.wells]:
            self._held = self._heading = None
        self.wells = wells
        self.redraw()

    def whole(self) -> Span | None:
        """All the wells' depths, or after matching the target's alone."""
        if not self.wells:
            return None
        wells = [each for each in self.wells if self.matched and each.well["target"]] or self.wells
        top, base = min(well.depth[0] for well in wells), max(well.depth[-1] for well in wells)
        return top - _MARGIN * (base - top), base + _MARGIN * (base - top)

    def draw(self, figure: Figure, span: Span) -> Axes:
        """The wells side by side, with their tops tied."""
        units = self._session.units
        axes = draw_correlation(figure, self.wells, units, span, matched=self.matched, label=self.depth_label)
        draw_suggestions(axes, self.wells[0], self.suggestions, units)
        return axes

    def look_around(self, depth: float, reach: float) -> None:
        """Zoom to this many metres above and below a depth."""
        self._look_at(depth - reach, depth + reach)
        self.redraw()

    def hover(self, pixel: QPoint | None) -> None:
        """Read the well under the pointer, and show that a top can be dragged."""
        column = self._column_at(pixel) if pixel else None
        top = self._top_near(pixel) if pixel else None
        self.setCursor(Qt.CursorShape.SplitVCursor if top else Qt.CursorShape.ArrowCursor)
        self.cursor_level = pixel.y() if pixel and column is not None and not top else None
        self.update()
        if pixel is None or column is None:
            self.read.emit("")
        else:
            self.read.emit(self._describe(self.wells[column], top["top"] if top else self.depth_at(pixel.y()), top))

    def click(self, pixel: QPoint) -> None:
        """Choose the suggestion under the pointer."""
        if self._column_at(pixel) == 0 and self.suggestions:
            away = [abs(self.level_of(self.wells[0].depth_of(each["md"])) - pixel.y()) for each in self.suggestions]
            if min(away) <= _REACH_PIXELS:
                self.suggestion_clicked.emit(int(np.argmin(away)))

    def paintEvent(self, event: Any) -> None:
        """Lay the dragged top over the picture, so that it follows the mouse with no drawing."""
        super().paintEvent(event)
        if held := self._held:
            painter, level = QPainter(self), round(self.level_of(held.depth))
            painter.setPen(QPen(QColor(style.PINNED), 2))
            painter.drawLine(
                round(self.across(held.column)), level, round(self.across(held.column + WELL_WIDTH)), level
            )
            painter.end()

    def resizeEvent(self, event: Any) -> None:
        """Tell the tab, since another number of wells may fit."""
        super().resizeEvent(event)
        self.resized.emit()

    def mousePressEvent(self, event: Any) -> None:
        """Take hold of a top or of a heading, or else start a pan. The right button opens the menu."""
        pixel = event.pos()
        column, top = self._column_at(pixel), self._top_near(pixel)
        if column is not None and event.button() == Qt.MouseButton.RightButton:
            self._offer_edits(self.wells[column], top, pixel)
        elif column is None or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif pixel.y() < self._area().top():
            self._heading = column
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif top:
            self._held = _Held(column, top, pixel.y(), top["top"])
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        """Show where a held top would land."""
        if self._held:
            self._held = self._held._replace(depth=self._dragged_depth(self._held, event.pos().y()))
            self.read.emit(self._describe(self.wells[self._held.column], self._held.depth, self._held.top))
            self.update()
        elif self._heading is None:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: Any) -> None:
        """Move the held top along its hole, or the held well to another's place."""
        held, heading, self._held, self._heading = self._held, self._heading, None, None
        self.update()
        if heading is not None:
            self.unsetCursor()
            if (column := self._column_at(event.pos())) is not None and column != heading:
                self.reordered.emit(*(self.wells[each].well["well"] for each in (heading, column)))
        elif held is None:
            super().mouseReleaseEvent(event)
        elif abs(event.pos().y() - held.start) > 1:
            well, depth = self.wells[held.column], self._dragged_depth(held, event.pos().y())
            self._session.move_top(held.top, round(well.md_of(depth), 1), "md", well=well.well["well"])
            self.wells[held.column] = well.with_boundary(held.top["top"], depth)  # ahead of the engine's answer
            self.redraw()
        else:
            self.click(event.pos())

    def _offer_edits(self, placed: Placed, top: Data | None, pixel: QPoint) -> None:
        session, well = self._session, placed.well["well"]
        md = top["md"] if top else round(placed.md_of(self.depth_at(pixel.y())), 1)
        entries: list[tuple[str, Any]] = [("Add a top here…", partial(self.dialog.add, well, md))]
        for unit in (each for each in placed.units if top and each["md"] == top["md"]):
            entries += [
                (f"Rename {unit['name']}…", partial(self.dialog.rename, well, unit)),
                (f"Delete {unit['name']}", partial(session.remove_top, well, unit)),
            ]
        if placed.well["logs"] and not placed.well["predicted"]:
            suggesting = session.picks.with_in_hand(well, suggesting=True)
            entries.append((f"Suggest tops for {well}", partial(session.adopt, suggesting)))
        if well in session.picks.wells and not session.picks.plan_of(well):
            entries.append((f"Discard the changes to {well}", partial(session.discard_draft, well)))
        self.menu.clear()
        for text, slot in entries:
            self.menu.addAction(text.replace("&", "&&"), slot)
        self.menu.popup(self.mapToGlobal(pixel))

    def _dragged_depth(self, held: _Held, level: int) -> float:
        """It stops at the neighbouring tops, as the engine will."""
        well, start = self.wells[held.column], held.top["top"]
        tops = [unit["top"] for unit in well.units]
        highest = max((each for each in tops if each < start - 0.01), default=well.depth[0])
        lowest = min((each for each in tops if each > start + 0.01), default=np.inf)
        return float(np.clip(start + self.depth_at(level) - self.depth_at(held.start), highest, lowest))

    def _column_at(self, pixel: QPoint) -> int | None:
        column, share = divmod(self.value_at(pixel.x()), 1)
        return int(column) if self.axes and 0 <= column < len(self.wells) and share <= WELL_WIDTH else None

    def _top_near(self, pixel: QPoint) -> Data | None:
        if (column := self._column_at(pixel)) is None or pixel.y() < self._area().top():
            return None
        distances = [(abs(self.level_of(unit["top"]) - pixel.y()), unit) for unit in self.wells[column].units]
        near = [each for each in distances if each[0] <= _REACH_PIXELS]
        return min(near, key=lambda each: (each[0], -each[1]["level"]))[1] if near else None

    def _describe(self, placed: Placed, depth: float, top: Data | None) -> str:
        units, well, md = self._session.units, placed.well, placed.md_of(depth)
        row = min(int(np.searchsorted(placed.depth, depth)), len(placed.depth) - 1)
        if top:
            parts = ["Top of " + " and ".join(each["name"] for each in placed.units if each["md"] == top["md"])]
            if top["uncertainty"]:
                parts.append(f"uncertain by {units.depth.text(top['uncertainty'])}")
        elif placed.depth[0] <= depth <= placed.depth[-1]:
            parts = [each["name"] for each in placed.units if each["top"] <= depth < each["base"]]
        else:
            return ""
        parts += [_READINGS[name].format(log[row]) for name, log in well["logs"].items() if np.isfinite(log[row])]
        mud = well.get("mud", {"md_m": ()})
        if above := int(np.searchsorted(mud["md_m"], md, "right")):
            parts.append(f"mud {units.weight.text(mud['mud_weight_sg'][above - 1])}")
        subsea = well["tvdss"][row] + max(depth - placed.depth[-1], 0)
        return f"{well['well']} at {units.depth.text(md)} MD, {units.depth.text(subsea)} TVDSS\n{', '.join(parts)}"
