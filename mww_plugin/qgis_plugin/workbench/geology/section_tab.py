"""The cross-section, along the target's path or a line that the user draws on the map."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from mww_plugin.plots.section import CAPTION, draw_section_figure, whole_span
from mww_plugin.plots.style import numbers
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span

_REACH_PIXELS = 4


class SectionCanvas(DepthCanvas):
    """`pointed` gives the place on the map under the pointer, or None."""

    read = pyqtSignal(str)
    pointed = pyqtSignal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.pressure = session, True
        session.section.answered.connect(self.zoom_out)

    def whole(self) -> Span | None:
        """From the surface to below the wells."""
        view = self._session.section.answer
        return whole_span(view) if view else None

    def draw(self, figure: Figure, span: Span) -> Axes:
        """In the user's units, and the colours that were chosen."""
        view = self._session.section.answer or {}
        return draw_section_figure(figure, view, self._session.units, span, pressure=self.pressure)

    def hover(self, pixel: QPoint | None) -> None:
        """Read the unit and the pressure, and ring the place on the map."""
        view, units = self._session.section.answer, self._session.units
        along = self.value_at(pixel.x()) * units.depth.in_metric if pixel else -1.0
        if not (view and pixel and 0 <= along <= view["distance"][-1]):
            self.read.emit("")
            self.pointed.emit(None)
            return
        depth, points = self.depth_at(pixel.y()), np.array(view["line"])
        column, row = (
            int(np.abs(numbers(view, name) - at).argmin()) for name, at in (("distance", along), ("depth", depth))
        )
        parts, pore = [], view["pore_sg"][row * len(view["distance"]) + column]
        for top in [each for each in view["tops"] if each["depth"][column] <= depth][-1:]:
            level, spread = (units.depth.text(top[name][column]) for name in ("depth", "uncertainty"))
            parts.append(f"{top['name']}, whose top is at {level} ± {spread}")
        if np.isfinite(pore) and depth >= view["ground"][column]:
            parts.append(f"pore pressure {units.weight.text(pore)}")
        reach = abs(self.value_at(pixel.x() + _REACH_PIXELS) * units.depth.in_metric - along)
        parts += [f"fault {each['name']}" for each in view["faults"] if abs(each["distance"] - along) < reach]
        self.read.emit(f"{units.depth.text(along)} along, {units.depth.text(depth)} TVDSS\n{'; '.join(parts)}")
        corners = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
        self.pointed.emit(tuple(float(np.interp(along, corners, each)) for each in points.T))


class SectionTab(QWidget):
    """`line_wanted` asks for the map's tool, and `shown` says whether the line belongs on the map."""

    line_wanted = pyqtSignal()
    shown = pyqtSignal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas, self.reading = SectionCanvas(session), widgets.label(CAPTION, lines=2)
        tip = "Click points or wells on the map, and end with a double or a right click"
        self.draw_line = widgets.button("Draw a line", tip, self.line_wanted.emit)
        self.along_path = widgets.button(
            "Along the path", "Follow the target again", lambda: session.change(section_line=[])
        )
        self.colours = widgets.choice(self._colour, [("Pore pressure", True), ("Formations", False)])
        self.colours.setMinimumContentsLength(11)
        controls = widgets.row(self.draw_line, self.along_path, None, "Colour by", self.colours)
        widgets.column(self, controls, self.canvas, self.reading, grow=self.canvas)
        self.canvas.read.connect(lambda text: self.reading.setText(text or CAPTION))
        session.changed.connect(self._enable)
        self._enable()

    def setVisible(self, visible: bool) -> None:
        """The tabs call this as they turn."""
        super().setVisible(visible)
        self.shown.emit(visible)

    def _colour(self, pressure: bool) -> None:
        self.canvas.pressure = pressure
        self.canvas.redraw()

    def _enable(self) -> None:
        self.draw_line.setEnabled(bool(self._session.picks.target))
        self.along_path.setEnabled(bool(self._session.picks.section_line))
