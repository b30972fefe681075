"""The tabs that show the prediction, and the line that says whether they still match the picks."""

from __future__ import annotations

from collections.abc import Mapping

from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtWidgets import (
    QAction,
    QProgressBar,
    QSizePolicy,
    QStackedWidget,
    QTabWidget,
    QToolBar,
    QWidget,
)

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.geology.correlation_tab import CorrelationTab
from mww_plugin.qgis_plugin.workbench.geology.section_tab import SectionTab
from mww_plugin.qgis_plugin.workbench.geology.tops_tab import TopsTab
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas
from mww_plugin.qgis_plugin.workbench.tabs.notes_tab import NotesTab, place_of
from mww_plugin.qgis_plugin.workbench.tabs.plan_tab import PlanTab
from mww_plugin.qgis_plugin.workbench.tabs.records_tab import RecordsTab
from mww_plugin.qgis_plugin.workbench.tabs.settings_tab import SettingsTab
from mww_plugin.qgis_plugin.workbench.tabs.stability_tab import StabilityTab
from mww_plugin.qgis_plugin.workbench.tabs.window_tab import WindowTab
from mww_plugin.qgis_plugin.workbench.welcome import Welcome
from mww_plugin.qgis_plugin.workbench.well.tab import WellTab

_PICK = "Click the target well on the map, or an empty spot to plan a new one."


class ViewsPanel(QWidget):
    """It tells the session which tab is shown, so that only that one's work is asked for."""

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions, self._step, self._axis = session, actions, "", session.picks.depth_axis
        self.window_tab, self.correlation = WindowTab(session), CorrelationTab(session)
        self.tops, self.settings, self.notes = TopsTab(session), SettingsTab(session), NotesTab(session)
        self.stability, self.plan = StabilityTab(session), PlanTab(session)
        self.well = WellTab(session)
        self.section = SectionTab(session)
        self._on_demand: dict[QWidget | None, Question] = {
            self.correlation: session.correlation,
            self.section: session.section,
            self.stability: session.stability,
            self.plan: session.programme,
            self.well: session.well_view,
        }
        self.records = RecordsTab(session)
        self.tabs = QTabWidget()
        for title, tab in (
            ("Window", self.window_tab),
            ("Plan", self.plan),
            ("Well", self.well),
            ("Correlation", self.correlation),
            ("Section", self.section),
            ("CNN", self.stability),
            ("Tops", self.tops),
            ("Records", self.records),
            ("Settings", self.settings),
            ("Notes", self.notes),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.setStyleSheet("QTabBar::tab { padding: 4px 6px; }")  # so that all fit a small screen
        self.units = widgets.choice(
            lambda name: session.change(units=name), [("m, sg", "metric"), ("ft, ppg", "field")]
        )
        self.units.setToolTip("Metric or field units")
        self.depth_axis = widgets.choice(
            lambda name: session.change(depth_axis=name), [(name, name) for name in ("MD", "TVD", "TVDSS")]
        )
        self.depth_axis.setToolTip("Plot against measured depth, or vertical depth below the drill floor or sea level")
        self.toolbar, self.welcome, self._pages = self._toolbar(), Welcome(actions), QStackedWidget()
        for page in (self.welcome, self.tabs):
            self._pages.addWidget(page)
        self.status, self.progress = widgets.Readout(), QProgressBar()
        self.progress.setFixedWidth(70)
        self.progress.setTextVisible(False)
        self.cancel = widgets.button("Cancel", "Stop the engine's work", session.cancel)
        self.retry = widgets.button("Update", "Predict again with the present picks", session.refresh)
        footer = widgets.row(self.status, self.progress, self.cancel, self.retry)
        footer.setStretch(0, 1)
        # As tall with its buttons as without, so that the plot stays still.
        footer.addStrut(max(self.cancel.sizeHint().height(), 2 * self.fontMetrics().lineSpacing()))
        widgets.column(self, self.toolbar, self._pages, footer, grow=self._pages)
        self.tabs.currentChanged.connect(self._turn_to)
        session.requests.progressed.connect(self._show_progress)
        session.requests.stepped.connect(self._show_step)
        session.requests.changed.connect(self._show_state)
        session.changed.connect(self._show_state)
        self.notes.counted.connect(self._show_count)
        self.notes.followed.connect(self._go_to_row)
        self.window_tab.notice.followed.connect(self._go_to_row)
        self._show_state()

    def sizeHint(self) -> QSize:
        """Wide enough for the window beside one log."""
        return QSize(640, 600)

    def _toolbar(self) -> QToolBar:
        bar, gap = QToolBar(), QWidget()
        bar.setIconSize(QSize(16, 16))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addActions([self._actions[name] for name in ("undo", "redo", "save", "report")])
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        for box in (self.depth_axis, self.units):
            box.setMinimumContentsLength(5)
            bar.addWidget(box)
        return bar

    def _show_toolbar(self) -> None:
        session, picks, actions = self._session, self._session.picks, self._actions
        ready = session.preview.current and not session.requests.busy
        self.toolbar.setVisible(bool(picks.block or session.history))
        actions["undo"].setEnabled(bool(session.history))
        actions["redo"].setEnabled(bool(session.undone))
        actions["report"].setEnabled(ready)
        actions["save"].setEnabled(ready or (bool(picks.edits) and not session.requests.busy))
        actions["save"].setText("Save edits…" if picks.edits else "Save…")
        unsaved = f"Not yet in the block: {'; '.join(picks.edits)}" if picks.edits else "Save this window as a run"
        actions["save"].setToolTip(widgets.as_text(unsaved))
        self.units.setCurrentIndex(self.units.findData(picks.units))
        self.depth_axis.setCurrentIndex(self.depth_axis.findData(picks.depth_axis))
        if picks.depth_axis != self._axis:
            self._axis = picks.depth_axis
            for canvas in self.findChildren(DepthCanvas):
                canvas.redraw()

    def _turn_to(self, index: int) -> None:
        self._session.look_at(self._on_demand.get(self.tabs.widget(index)))
        self._show_state()

    def _show_progress(self, percent: float) -> None:
        self.progress.setValue(int(percent))

    def _show_step(self, text: str) -> None:
        self._step = text
        self._show_state()

    def _show_state(self) -> None:
        session, picks = self._session, self._session.picks
        shown = [session.preview, self._on_demand.get(self.tabs.currentWidget(), session.preview)]
        busy, error = session.requests.busy, session.block.error or shown[0].error or shown[1].error
        waiting = (picks.block and not session.block.current) or (
            picks.target and not all(each.current for each in shown)
        )
        if busy:
            status = f"{self._step}…"
        elif waiting:
            status = error or "Cancelled."
        else:
            status = session.preview.answer["summary"][0] if session.preview.answer else ""
        self.status.expect([status or " "])
        self.status.setText(status)
        self.progress.setVisible(busy)
        self.cancel.setVisible(busy)
        self.retry.setVisible(bool(waiting) and not busy)
        self._pages.setCurrentWidget(self.tabs if picks.block else self.welcome)
        self._show_toolbar()
        for canvas, question in (
            (self.window_tab.canvas, session.preview),
            (self.section.canvas, session.section),
            (self.stability.canvas, session.stability),
            (self.well.canvas, session.well_view),
            # A dragged shoe is judged in a moment, and the veil would only flicker.
            (self.plan.canvas, session.preview if busy else session.programme),
            (self.correlation.canvas, session.correlation),
        ):
            veil = ("Stale: updating…" if busy else "Stale: this does not match the picks") if question.stale else ""
            if canvas is self.well.canvas and busy and self.well.interpreter.is_ahead:
                veil = ""
            if busy and canvas is self.correlation.canvas:
                veil = ""  # it shows a dropped top at once, and is still picked in
            placeholder = status if busy or waiting else _PICK
            if (veil, placeholder) != (canvas.veil, canvas.placeholder):
                canvas.veil, canvas.placeholder = veil, placeholder
                canvas.update()

    def _go_to_row(self, link: str) -> None:
        self.tabs.setCurrentWidget(self.records)
        self.records.open(*place_of(link))

    def _show_count(self, count: int) -> None:
        self.tabs.setTabText(self.tabs.indexOf(self.notes), f"Notes ({count})" if count else "Notes")
