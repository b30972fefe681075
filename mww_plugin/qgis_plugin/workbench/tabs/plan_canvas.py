"""The plan's pictures. On the programme, the shoes and the mud weights can be dragged."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal

from mww_plugin.common.plan_units import percent
from mww_plugin.plots.plan import pages
from mww_plugin.plots.plan.direction import draw_direction_panels
from mww_plugin.plots.plan.programme import draw_programme
from mww_plugin.plots.plan.risk import chance_maps, draw_risk_maps
from mww_plugin.plots.plan.tornado import draw_tornado_bars
from mww_plugin.plots.style import numbers
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs import casing_edits
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span

_ALONG_THE_WELL = {"plan": draw_programme, "risk": draw_risk_maps}
_AT_ONE_DEPTH = {"direction": draw_direction_panels, "tornado": draw_tornado_bars}
_REACH_PIXELS = 5
_CURSORS = {"shoe": Qt.CursorShape.SizeVerCursor, "mud": Qt.CursorShape.SizeHorCursor}


class Handle(NamedTuple):
    """The shoe or mud weight that the mouse has taken hold of."""

    kind: str
    section: int


class PlanCanvas(DepthCanvas):
    """The plan's pictures, on which a shoe or a mud weight can be dragged."""

    read = pyqtSignal(str)
    depth_chosen = pyqtSignal(float)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._held: Handle | None = None
        self._grabbed_at: QPoint | None = None
        self._undo_noted = False

    @property
    def picture(self) -> str:
        """The name of the picture that is chosen."""
        return self._session.plan_picture

    @property
    def view(self) -> Data | None:
        """The engine's data for that picture, once it has answered."""
        return (self._session.programme.answer or {}).get(self.picture)

    @property
    def zooms(self) -> bool:
        return self.picture in _ALONG_THE_WELL

    def whole(self) -> Span | None:
        if self.view is None or self.picture not in (*_ALONG_THE_WELL, *_AT_ONE_DEPTH):
            return None
        md = (self._session.programme.answer or {})["plan"]["profile"]["md_m"]
        return md[0], md[-1]

    def draw(self, figure: Figure, span: Span) -> Axes:
        view, units, area = self.view or {}, self._session.units, pages.whole(figure)
        if self.zooms:
            return _ALONG_THE_WELL[self.picture](figure, view, units, area, self.span)
        _AT_ONE_DEPTH[self.picture](figure, view, units, area)
        return figure.axes[0]

    def vertical(self) -> VerticalAxis | None:
        """The target's."""
        return self._session.vertical_axis()

    def hover(self, pixel: QPoint | None) -> None:
        pixel = pixel if self.zooms else None
        handle = self._handle_at(pixel) if pixel else None
        self.cursor_level = pixel.y() if pixel else None
        self.setCursor(_CURSORS[handle.kind] if handle else Qt.CursorShape.ArrowCursor)
        self.read.emit(self._chances_at(pixel) if pixel and self.picture == "risk" else "")
        self.update()

    def click(self, pixel: QPoint) -> None:
        top, base = self.whole() or (0.0, 0.0)
        if top <= (depth := self.depth_at(pixel.y())) <= base:
            self.depth_chosen.emit(depth)

    def mousePressEvent(self, event: Any) -> None:
        self._held = self._handle_at(event.pos()) if event.button() == Qt.MouseButton.LeftButton else None
        self._grabbed_at, self._undo_noted = event.pos(), False
        if self._held is None:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        if self._held is None:
            super().mouseMoveEvent(event)
        elif self._grabbed_at is not None and self.view is not None and self.axes is not None:
            self._drag(self._held, self.view, event.pos(), self._grabbed_at)

    def mouseReleaseEvent(self, event: Any) -> None:
        self._held = self.cursor_column = None
        self.update()
        super().mouseReleaseEvent(event)

    def _drag(self, held: Handle, view: Data, pixel: QPoint, start: QPoint) -> None:
        session, units = self._session, self._session.units
        if held.kind == "shoe":
            md = round(units.depth.convert(self.depth_at(pixel.y()))) * units.depth.in_metric
            casing = casing_edits.with_shoe_at(view, session.picks, held.section, md)
            self.cursor_level = round(self.level_of(casing[held.section]["shoe_md_m"]))
        else:
            # The plot shows an open-topped column as a weight from the drill floor, which moves less than its density.
            section, row = view["sections"][held.section], self._row_at(start.y())
            share = max(view["burial_share"][row], 0.01) if section["open_top"] else 1.0
            moved = self.value_at(pixel.x()) * units.weight.in_metric - view["mud_sg"][row]
            shown = units.weight.convert(section["mud_sg"] + moved / share)
            weight = round(shown, units.weight.decimals) * units.weight.in_metric
            casing = casing_edits.with_mud(view, session.picks, held.section, weight)
            self.cursor_column = pixel.x()
        before = session.picks
        session.adopt(before.with_casing(casing), undoable=not self._undo_noted)  # one drag is one step to undo
        self._undo_noted |= session.picks is not before
        self.update()

    def _handle_at(self, pixel: QPoint) -> Handle | None:
        view, (top, base) = self.view, self.span or self.whole() or (0.0, 0.0)
        if view is None or self.picture != "plan" or self.axes is None or view["well"] != self._session.picks.target:
            return None
        if not top <= (depth := self.depth_at(pixel.y())) <= base:
            return None
        sections = view["sections"]
        gaps = [abs(self.level_of(each["shoe_md_m"]) - pixel.y()) for each in sections]
        nearest = int(np.argmin(gaps))
        if gaps[nearest] <= _REACH_PIXELS - 1 and casing_edits.can_move(view, nearest):
            return Handle("shoe", nearest)
        number = sum(each["shoe_md_m"] < depth for each in sections[:-1])
        mud = self.across(self._session.units.weight.convert(view["mud_sg"][self._row_at(pixel.y())]))
        return (
            Handle("mud", number) if abs(mud - pixel.x()) <= _REACH_PIXELS and not sections[number]["cased"] else None
        )

    def _row_at(self, level: float) -> int:
        md = numbers((self._session.programme.answer or {})["plan"]["profile"], "md_m")
        return int(np.abs(md - self.depth_at(level)).argmin())

    def _chances_at(self, pixel: QPoint) -> str:
        view, units = self.view, self._session.units
        if view is None:
            return ""
        weights, row = numbers(view, "weights_sg"), self._row_at(pixel.y())
        weight = self.value_at(pixel.x()) * units.weight.in_metric
        if not weights[0] <= weight <= weights[-1]:
            return ""
        column, maps = int(np.abs(weights - weight).argmin()), chance_maps(view)
        chances = (f"{name} {percent(maps[name][row // int(view['band_m']), column])}" for name in view["chances"])
        return (
            f"{units.weight.text(weights[column])} near {units.depth.text(view['md_m'][row])} MD: {', '.join(chances)}."
            f" Enlarged hole on the planned mud: {percent(numbers(view, 'enlargement_chance')[row])}."
        )
