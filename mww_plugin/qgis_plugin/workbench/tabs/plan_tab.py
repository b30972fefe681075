"""The well plan: its programme and verdict, the risk, the wall at one depth, and the offsets' hazards."""

from __future__ import annotations

from pathlib import Path

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QFileDialog,
    QPlainTextEdit,
    QSpinBox,
    QSplitter,
    QStackedWidget,
    QTreeWidgetItem,
    QWidget,
)

from mww_plugin.plots.plan.direction import direction_note
from mww_plugin.plots.plan.programme import HAZARD_TITLES, OFFSET_TITLES, verdict_colour
from mww_plugin.plots.plan.tornado import tornado_note
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.dialogs.title_dialog import TitleDialog
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs import casing_edits
from mww_plugin.qgis_plugin.workbench.tabs.plan_canvas import PlanCanvas
from mww_plugin.qgis_plugin.workbench.tabs.section_table import SectionTable

_PICTURES = {
    "plan": "Programme",
    "offsets": "Offsets' casing",
    "risk": "Risk",
    "direction": "Direction",
    "tornado": "Tornado",
    "hazards": "Hazards",
}
_HINT = "Drag a shoe or a mud weight, or type one. Click a depth for Direction and Tornado."
_HAZARDS = (
    "What the chosen offsets' tables and calipers record, at the target's matched depth. An empty list is no proof."
)


class PlanTab(QWidget):
    """The grade above the picture and the sections, with the plan's warnings and contingency below."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._well, self._drawn = session, "", ""
        self.canvas, self.table, self.hazards = PlanCanvas(session), SectionTable(session), widgets.table(HAZARD_TITLES)
        self.offsets = widgets.table(OFFSET_TITLES)
        self.picture = widgets.choice(self._turn_to, [(title, name) for name, title in _PICTURES.items()])
        self.depth_box = QSpinBox()
        self.depth_box.setToolTip("The measured depth of the direction plots and the tornado, here and in the report")
        self.depth_box.setSpecialValueText("Most at risk")
        self.depth_box.setKeyboardTracking(False)
        self.add = widgets.button("Add shoe", "Split the selected section with a new shoe", self._split)
        self.remove = widgets.button("Remove", "Drill on past the selected section's shoe", self._remove)
        self.load = widgets.button("Load…", "Judge a file like casing.csv or sections.csv", self._ask_for_file)
        self.redesign = widgets.button("Reset", "Let the engine choose the shoes and mud", self._redesign)
        self.title_dialog = TitleDialog(session, self)
        self.title = widgets.button(
            "Title…", "The report's revision, date, author and comments", self.title_dialog.start
        )
        self.verdict, self.note = widgets.Readout(), QPlainTextEdit()
        self.note.setReadOnly(True)
        self.note.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 10)
        self._pages, self._split_view = QStackedWidget(), QSplitter(Qt.Orientation.Vertical)
        for page in (self.canvas, self.hazards, self.offsets):
            self._pages.addWidget(page)
        for part in (self._pages, self.table):
            self._split_view.addWidget(part)
        self._split_view.setStretchFactor(0, 1)
        self._split_view.setSizes([400, 7 * (self.fontMetrics().height() + 2) + 8])
        edits = (self.add, self.remove, self.load, self.redesign, self.title)
        for button in edits:
            button.setMinimumWidth(30)  # so that this tab does not keep the whole dock wide
        controls = widgets.row(self.picture, self.depth_box, None, *edits)
        widgets.column(self, controls, self.verdict, self._split_view, self.note, grow=self._split_view)
        self.depth_box.valueChanged.connect(lambda value: self._look_at(value * session.units.depth.in_metric))
        self.canvas.depth_chosen.connect(self._look_at)
        self.canvas.read.connect(self._show_note)
        self.table.itemSelectionChanged.connect(self._show_controls)
        session.programme.answered.connect(self._show_answer)
        session.changed.connect(self._show_controls)
        session.requests.changed.connect(self._show_controls)
        self._show_answer()

    def load_casing(self, file: str) -> None:
        """Judge the shoes in this file, once the engine has read it."""
        session, picks = self._session, self._session.picks

        def loaded(answer: Data) -> None:
            if (session.picks.block, session.picks.target) == (picks.block, picks.target):
                session.set_casing(answer["casing"])

        arguments = {**picks.block_arguments(), "well": picks.target, "file": file}
        session.requests.start("Reading the casing", "casing_file", arguments, loaded, session.failed.emit)

    @property
    def _plan(self) -> Data:
        return (self._session.programme.answer or {}).get("plan", {})

    def _ask_for_file(self) -> None:
        start = str(Path(self._session.picks.block))
        file, _ = QFileDialog.getOpenFileName(self, "Casing to judge", start, "Tables (*.csv *.xlsx *.txt);;All (*)")
        if file:
            self.load_casing(file)

    def _turn_to(self, picture: str) -> None:
        self._session.look_at_plan(picture, self._session.plan_depth)
        self.canvas.hover(None)
        self._show_answer()

    def _look_at(self, md: float) -> None:
        """Zero is where the mud is most at risk."""
        depths = self._plan["profile"]["md_m"] if self._plan else (md, md)
        self._session.look_at_plan(self._session.plan_picture, max(md, depths[0]) if md else None)
        self._show_controls()

    def _split(self) -> None:
        self._session.set_casing(casing_edits.split(self._plan, self._session.picks, self.table.currentRow()))

    def _remove(self) -> None:
        self._session.set_casing(casing_edits.without_shoe(self._plan, self._session.picks, self.table.currentRow()))

    def _redesign(self) -> None:
        self._session.set_casing(None)

    def _show_answer(self) -> None:
        plan, picture = self._plan, self._session.plan_picture
        if plan.get("well", "") != self._well:
            self.canvas.span = None
        listed = {"hazards": self.hazards, "offsets": self.offsets}.get(picture)
        self._pages.setCurrentWidget(self.canvas if listed is None else listed)
        self.table.setVisible(picture in ("plan", "offsets"))
        if listed is not None:
            listed.clear()
            listed.addTopLevelItems([QTreeWidgetItem(cells) for cells in (self.canvas.view or {}).get("rows", ())])
            for column in range(listed.columnCount()):
                listed.resizeColumnToContents(column)
        self._show_controls()
        self._show_note("")
        # The verdict is painted first, since the picture takes longer than the engine did.
        edited = (self._well, self._drawn) == (plan.get("well"), picture) and picture == "plan"
        self._well, self._drawn = plan.get("well", ""), picture if self.canvas.view else ""
        if edited:
            self.canvas.redraw_soon()
        else:
            self.canvas.redraw()

    def _show_controls(self) -> None:
        session, plan, row, unit = self._session, self._plan, self.table.currentRow(), self._session.units.depth
        current, busy = session.programme.current, session.requests.busy
        editing = current and session.plan_picture == "plan"
        self.add.setEnabled(editing and casing_edits.can_split(plan, row))
        self.remove.setEnabled(editing and row > 0 and casing_edits.can_move(plan, row))
        self.load.setEnabled(bool(session.picks.target))
        self.title.setEnabled(bool(session.picks.target))
        self.redesign.setEnabled(session.picks.casing is not None)
        # An answer that the picks have left behind never shows as ok, unless the next is on its way.
        shown = plan.get("well") == session.picks.target and (current or (busy and not session.preview.stale))
        colour = verdict_colour(plan) if shown else "transparent"
        self.verdict.setText(f" {plan['verdict']}" if shown else "")
        self.verdict.setStyleSheet(f"QLabel {{ background: {colour}; color: white; font-weight: bold; }}")
        self.verdict.expect([" \n ", self.verdict.text()])  # two lines, or as many as it needs
        self.table.setEnabled(shown)
        if not self.depth_box.hasFocus() or current:
            self.depth_box.blockSignals(True)
            self.depth_box.setRange(0, int(unit.convert(plan["profile"]["md_m"][-1])) if plan else 0)
            self.depth_box.setSuffix(f" {unit.label}")
            self.depth_box.setValue(round(unit.convert(session.plan_depth or 0.0)))
            self.depth_box.blockSignals(False)

    def _show_note(self, reading: str) -> None:
        view, picture, lines = self.canvas.view, self._session.plan_picture, []
        if view and picture == "plan":
            warnings = [f"Warning: {line}" for line in view["warnings"]]
            lines = [*view["failures"], *view["not_shown"], *warnings, *view["contingency"]]
            lines += [
                *view["switched"],
                *view["wellhead"],
                *view["architecture"],
                *view["watch"],
                view["mud_type"],
                _HINT,
            ]
        elif view and picture == "risk":
            lines = [reading or "Point at a depth and a mud weight to read its chances.", *view["basis"]]
        elif view and picture == "offsets":
            lines = self._plan["architecture"]
        elif view and picture == "hazards":
            lines = [_HAZARDS]
        elif view:
            lines = [f"At {view['place']}. {(direction_note if picture == 'direction' else tornado_note)(view)}"]
        if (text := "\n".join(lines)) != self.note.toPlainText():
            self.note.setPlainText(text)
