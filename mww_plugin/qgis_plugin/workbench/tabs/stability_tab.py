"""The CNN's class against depth and mud weight, with its attention at the depth under the cursor."""

from __future__ import annotations

import html

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QLabel, QWidget

from mww_plugin.plots import style
from mww_plugin.plots.networks.stability import CELLS, attention_colour, draw_stability_panel
from mww_plugin.plots.style import numbers
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span


class StabilityCanvas(DepthCanvas):
    """The CNN's classes, with a cursor that reports its row."""

    pointed = pyqtSignal(object)  # the row under the cursor, or None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def whole(self) -> Span | None:
        """The target's measured depths."""
        view = self._session.stability.answer
        return None if view is None else (view["profile"]["md_m"][0], view["profile"]["md_m"][-1])

    def draw(self, figure: Figure, span: Span) -> Axes:
        """The class at each depth and mud weight."""
        return draw_stability_panel(figure, self._session.stability.answer or {}, self._session.units, span)

    def vertical(self) -> VerticalAxis | None:
        """The target's."""
        return self._session.vertical_axis()

    def hover(self, pixel: QPoint | None) -> None:
        """Report the row under the pointer."""
        view = self._session.stability.answer
        self.cursor_level = pixel.y() if pixel else None
        self.update()
        if pixel is None or view is None:
            self.pointed.emit(None)
        else:
            self.pointed.emit(int(np.abs(numbers(view["profile"], "md_m") - self.depth_at(pixel.y())).argmin()))


class StabilityTab(QWidget):
    """The plot, with the attention on each input as a shaded matrix below it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas, self.reading, self.attention = StabilityCanvas(session), widgets.label(lines=4), QLabel()
        self.attention.setTextFormat(Qt.TextFormat.RichText)
        self.attention.setToolTip("The CNN's attention on each of its twelve inputs, from 0 to 1")
        footer = widgets.row(self.reading, self.attention)
        footer.setStretch(0, 1)
        widgets.column(self, self.canvas, footer, grow=self.canvas)
        self.canvas.pointed.connect(self._show_row)
        session.stability.answered.connect(self._show_answer)
        self._show_row(None)

    def _show_answer(self) -> None:
        self._show_row(None)
        self.canvas.redraw()

    def _show_row(self, row: int | None) -> None:
        view, values = self._session.stability.answer, [np.nan] * len(CELLS)
        text = f"The CNN {view['origin']}." if view else ""
        if view and row is not None:
            at, units = {name: column[row] for name, column in view["profile"].items()}, self._session.units
            mud = f" in {units.weight.text(at['mud_sg'])}" if np.isfinite(at["mud_sg"]) else ""
            text += f"\n{units.depth.text(at['md_m'])} MD{mud}: physics {at['stability']}, CNN {at['cnn_stability']}."
            if at["cnn_out_of_range"] > 0:
                text += " An input is outside its training range."
            values = [column[row] for column in view["attention"].values()]
        elif view:
            text += "\nPoint at a depth to see its attention."
        self.reading.setText(text)
        self.attention.setText(_matrix(values))


def _matrix(values: list[float]) -> str:
    cells = [
        f'<td width="62" align="center" bgcolor="{attention_colour(value)}">'
        f'<small><font color="{"white" if value > 0.6 else style.INK}">{html.escape(name)}</font></small></td>'
        for name, value in zip(CELLS, values)
    ]
    rows = "".join(f"<tr>{''.join(cells[start : start + 4])}</tr>" for start in (0, 4, 8))
    return f'<table cellspacing="1" cellpadding="2">{rows}</table>'
