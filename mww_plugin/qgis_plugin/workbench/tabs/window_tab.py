"""The window, its cursor, and the mud weight on trial."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.PyQt.QtCore import QPoint, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QDoubleSpinBox, QMenu, QToolButton, QWidget

from mww_plugin.plots.style import numbers
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.plots.window import EXTRAS, draw_window_panel, key_of, panel_tracks, records_shown
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs import readout
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span
from mww_plugin.qgis_plugin.workbench.tabs.casing_edits import MUD_RANGE
from mww_plugin.qgis_plugin.workbench.tabs.drilling_bar import DrillingBar
from mww_plugin.qgis_plugin.workbench.tabs.legend import Legend
from mww_plugin.qgis_plugin.workbench.tabs.notes_tab import linked

_REACH_PIXELS = 5
_FIRST_MUD = 1.3


class WindowCanvas(DepthCanvas):
    """`read` carries the readout's text for the place under the pointer."""

    read = pyqtSignal(str)
    pointed = pyqtSignal(object)  # the map position of the depth under the cursor, or None
    drawn = pyqtSignal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def whole(self) -> Span | None:
        """The target's measured depths."""
        preview = self._session.preview.answer
        return (
            None
            if preview is None
            else (preview["window"]["profile"]["md_m"][0], preview["window"]["profile"]["md_m"][-1])
        )

    def prepare(self, figure: Figure) -> None:
        """Lay out the empty tracks."""
        panel_tracks(figure)

    def draw(self, figure: Figure, span: Span) -> Axes:
        """The preview's window, with any pinned one over it."""
        preview = self._session.preview.answer or {}
        view = {**preview["window"], "overlays": readout.pinned_curves(preview, self._session.pinned)}
        self.drawn.emit()
        return draw_window_panel(figure, view, self._session.units, self.span, self._session.picks.extras)

    def caption(self, figure: Figure, axes: Axes) -> None:
        """The well's name above, and the key below."""
        view = (self._session.preview.answer or {})["window"]
        figure.text(0.5, 1.01, f"Mud weight window: {view['well']}", ha="center", weight="bold")
        figure.legend(handles=key_of(axes, view), loc="upper center", bbox_to_anchor=(0.5, 0), ncol=3, fontsize=7.5)

    def vertical(self) -> VerticalAxis | None:
        """The target's."""
        return self._session.vertical_axis()

    def hover(self, pixel: QPoint | None) -> None:
        """Read out the record under the pointer, or else the depth, and mark it on the map."""
        session, preview = self._session, self._session.preview.answer
        record = self._record_near(pixel) if pixel else None
        self.cursor_level = pixel.y() if pixel else None
        self.setCursor(Qt.CursorShape.PointingHandCursor if record else Qt.CursorShape.CrossCursor)
        self.update()
        if pixel is None or preview is None:
            self.read.emit("")
            self.pointed.emit(None)
            return
        row, profile = readout.row_at(preview, self.depth_at(pixel.y())), preview["window"]["profile"]
        self.pointed.emit((profile["x"][row], profile["y"][row]))
        if record:
            self.read.emit(readout.describe_record(record, session.units))
        else:
            self.read.emit(readout.read_out(preview, row, session.units, session.pinned))

    def click(self, pixel: QPoint) -> None:
        """Exclude the record under the pointer."""
        if record := self._record_near(pixel):
            self._session.exclude(readout.exclusion_of(record))
            what = readout.describe_record(record, self._session.units).splitlines()[0]
            self._session.told.emit(f"Excluded {what}. Undo takes that back.")

    def _record_near(self, pixel: QPoint) -> dict | None:
        preview = self._session.preview.answer
        if preview is None or self.axes is None:
            return None
        records, (left, right) = preview["window"]["records"], self.axes.get_xlim()
        weights = self._session.units.weight.convert(numbers(records, "weight_sg"))
        distance = np.hypot(self.across(weights) - pixel.x(), self.level_of(numbers(records, "md_m")) - pixel.y())
        drawn = records_shown(records, self._session.picks.extras) & (weights >= left) & (weights <= right)
        near = np.flatnonzero(drawn & (distance <= _REACH_PIXELS))
        # Tests are drawn over the mud, so they are what the user is pointing at.
        index = min(near, key=lambda each: (records["kind"][each] == "mud", distance[each]), default=None)
        return None if index is None else readout.record_at(preview, int(index))


class WindowTab(QWidget):
    """The plot, with its controls above, and its key, gravest notes and readout below."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._well = session, ""
        self.canvas, self.legend, self.reading = WindowCanvas(session), Legend(), widgets.Readout()
        self.try_mud, self.mud = QCheckBox("Try a mud"), QDoubleSpinBox()
        self.mud.setKeyboardTracking(False)
        self.pin, self.show_button, self.menu = QToolButton(), QToolButton(), QMenu(self)
        self.pin.setText("Pin")
        self.pin.setToolTip("Keep this window on the plot, to compare it with the next")
        self.pin.setCheckable(True)
        self.pin.clicked.connect(self._pin)
        self.extras: dict[str, Any] = {name: self.menu.addAction(title) for name, title in EXTRAS.items()}
        for action in self.extras.values():
            action.setCheckable(True)
        self.menu.triggered.connect(self._choose_extras)
        self.show_button.setText("Show  ")
        self.show_button.setToolTip("Add the tests, the ranges or the stresses to the plot")
        self.show_button.setMenu(self.menu)
        self.show_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.hole = DrillingBar(session, before=(self.try_mud, self.mud), after=(self.show_button, self.pin))
        self.notice = widgets.Notice(linked)
        widgets.column(self, self.hole, self.canvas, self.legend, self.notice, self.reading, grow=self.canvas)
        # The legend follows after the paint, since it may need to change its height.
        self._legend_timer = QTimer(self)
        self._legend_timer.setSingleShot(True)
        self._legend_timer.timeout.connect(self._show_legend)
        self.canvas.drawn.connect(self._legend_timer.start)
        self.canvas.read.connect(self._show_reading)
        self.try_mud.clicked.connect(self._try_mud)
        self.mud.valueChanged.connect(self._try_mud)
        session.changed.connect(self._show_picks)
        session.preview.answered.connect(self._show_preview)
        session.pin_changed.connect(self._show_preview)
        self._units, self._extras, self._weight = session.units, session.picks.extras, _FIRST_MUD
        self._show_preview()

    def _pin(self) -> None:
        self._session.pin(self.pin.isChecked())

    def _try_mud(self) -> None:
        self._weight = self.mud.value() * self._units.weight.in_metric
        self._session.change(mud=self._weight if self.try_mud.isChecked() else None)

    def _show_picks(self) -> None:
        mud, unit = self._session.picks.mud, self._session.units.weight
        if (self._units, self._extras) != (self._session.units, self._session.picks.extras):
            self._units, self._extras = self._session.units, self._session.picks.extras
            self.canvas.redraw()
        for name, action in self.extras.items():
            action.setChecked(name in self._extras)
        self._weight = mud or self._weight
        self.try_mud.setChecked(mud is not None)
        self.mud.blockSignals(True)
        self.mud.setDecimals(unit.decimals)
        self.mud.setRange(*map(unit.convert, MUD_RANGE))
        self.mud.setSingleStep(10**-unit.decimals)
        self.mud.setSuffix(f" {unit.label}")
        self.mud.setValue(unit.convert(self._weight))
        self.mud.blockSignals(False)
        self.mud.setVisible(mud is not None)

    def _show_preview(self) -> None:
        preview = self._session.preview.answer
        well = preview["window"]["well"] if preview else ""
        if well != self._well:
            self._well, self.canvas.span = well, None
        if preview is None:
            self.legend.forget()
        self.extras["physics"].setVisible(bool(preview and preview["window"]["network"]))
        self.pin.setEnabled(preview is not None)
        self.pin.setChecked(self._session.pinned is not None)
        self._show_picks()
        self.notice.show_lines(readout.notes_of(preview or {}, "decision"))
        self.reading.expect(readout.samples(preview, self._session.units, self._session.pinned) if preview else [])
        self._show_reading("")
        self.canvas.redraw()

    def _show_reading(self, text: str) -> None:
        preview = self._session.preview.answer
        self.reading.show_text(text or (readout.overview(preview) if preview else ""))

    def _choose_extras(self) -> None:
        self._session.change(extras=[name for name, action in self.extras.items() if action.isChecked()])

    def _show_legend(self) -> None:
        if self.canvas.axes is not None and (preview := self._session.preview.answer):
            self.legend.show_entries(key_of(self.canvas.axes, preview["window"]), dark=self.canvas.dark)
