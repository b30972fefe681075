"""The plan's sections, with each one's verdict. A shoe's depth and a mud weight can be typed."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import unit_system
from mww_plugin.plots.style import CLASSES
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs import casing_edits

SHOE, MUD, WELLHEAD, ENLARGED, HIGH_CASE, STATUS = 1, 2, 4, 5, 6, 7


class SectionTable(QTableWidget):
    """A row for each section of the base programme."""

    def __init__(self, session: Session) -> None:
        super().__init__(0, STATUS + 1)
        self._session = session
        self.setWordWrap(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        across, down = self.horizontalHeader(), self.verticalHeader()
        if across is not None and down is not None:
            across.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            across.setSectionResizeMode(STATUS, QHeaderView.ResizeMode.Stretch)
            down.setMinimumSectionSize(1)
            down.setDefaultSectionSize(self.fontMetrics().height() + 2)
            down.hide()
        self.itemChanged.connect(self._typed)
        session.programme.answered.connect(self._fill)

    def _fill(self) -> None:
        answer = self._session.programme.answer or {"units": self._session.picks.units, "plan": {"sections": []}}
        view, units = answer["plan"], unit_system(answer["units"])
        titles = [f"Shoe ({units.depth.label})", f"Mud ({units.weight.label})", f"Kick ({volume_unit(units).label})"]
        self.blockSignals(True)
        titles += [f"WHP ({units.pressure.label})", "Enlarged", "High case", "Status"]
        self.setHorizontalHeaderLabels(["Hole", *titles])
        self.setRowCount(len(view["sections"]))
        for row, section in enumerate(view["sections"]):
            shoe, mud = f"{units.depth.convert(section['shoe_md_m']):.0f}", section["mud"]
            status = "window" if section["window"] else "set" if section["cased"] else section["status"]
            editable = {SHOE: casing_edits.can_move(view, row), MUD: not section["cased"]}
            tips = {STATUS: section["status"], HIGH_CASE: section["high_case_status"]}
            tips[ENLARGED] = "The share of the section that is expected to be over 10% wider than the bit"
            tips[WELLHEAD] = "The wellhead pressure, shut in on a hole full of gas"
            if section["riserless"]:
                mud, tips[MUD] = f"{mud}*", "Riserless: the fluid's own density"
            texts = (
                section["hole"],
                shoe,
                mud,
                section["kick"],
                section["wellhead"],
                section["enlarged"],
                section["high_case"],
                status,
            )
            for column, text in enumerate(texts):
                cell = QTableWidgetItem(text)
                cell.setData(Qt.ItemDataRole.UserRole, text)
                if not editable.get(column):
                    cell.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                if column < HIGH_CASE:
                    cell.setTextAlignment(widgets.RIGHT)
                if column == STATUS and not section["cased"]:
                    cell.setForeground(QColor(CLASSES["stable" if status == "ok" else "unstable"]))
                if tips.get(column):
                    cell.setToolTip(widgets.as_text(tips[column]))
                self.setItem(row, column, cell)
        self.blockSignals(False)

    def _typed(self, cell: QTableWidgetItem) -> None:
        session, row, column = self._session, cell.row(), cell.column()
        answer: Data = session.programme.answer or {}
        units, (lightest, heaviest) = unit_system(answer["units"]), casing_edits.MUD_RANGE
        unit = units.depth if column == SHOE else units.weight
        try:
            value = widgets.number(cell.text().rstrip("*"), 1e5 if column == SHOE else 100) * unit.in_metric
        except ValueError:
            value = -1.0
        # The engine's answer will show what it made of it.
        self.blockSignals(True)
        cell.setText(cell.data(Qt.ItemDataRole.UserRole))
        self.blockSignals(False)
        if column == SHOE and value > 0:
            session.set_casing(casing_edits.with_shoe_at(answer["plan"], session.picks, row, value))
        elif column == MUD and lightest <= value <= heaviest:
            session.set_casing(casing_edits.with_mud(answer["plan"], session.picks, row, value))
        else:
            weights = f"{units.weight.text(lightest)} to {units.weight.text(heaviest)}"
            session.told.emit(f"Type a depth in {units.depth.label}, or a mud weight from {weights}.")
