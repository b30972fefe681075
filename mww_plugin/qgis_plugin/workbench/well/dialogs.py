"""Typing a well's curves, pinning a reservoir, and choosing the well view's tracks."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from mww_plugin.common.units import Unit
from mww_plugin.plots.user_curves import CURVES
from mww_plugin.plots.well import LOGS, PRESSURE
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.well.interpreter import Interpreter
from mww_plugin.qgis_plugin.workbench.well.points import rows_of

_COLUMNS = {
    "md_m": "MD",
    "tvdss_m": "or TVDSS",
    **{f"{name}_sg": label.capitalize() for name, (label, *_) in CURVES.items()},
    "fluid_density_sg": "Pin's fluid",
    "contact_tvdss_m": "Contact, TVDSS",
    "formation": "Pin's unit",
    "author": "Author",
    "remark": "Remark",
}
_FLUIDS = {"Water": 1.03, "Oil": 0.75, "Gas": 0.25}  # sg in the reservoir, to start from
_SPARE_ROWS = 12


class _Dialog(QDialog):
    """It stays open with the reason, if what was typed cannot be used."""

    def __init__(self, title: str, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self.problem = session, widgets.label()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._try)
        self.buttons.rejected.connect(self.reject)

    def _try(self) -> None:
        try:
            self._apply()
        except ValueError as error:
            self.problem.setText(str(error))

    def _apply(self) -> None:
        raise NotImplementedError

    def _answered(self, refusal: str) -> None:
        self.problem.setText(refusal)
        if not refusal:
            self.accept()

    def _unit(self, column: str) -> Unit | None:
        return {"m": self._session.units.depth, "sg": self._session.units.weight}.get(column.rpartition("_")[2])

    def _shown(self, column: str, value: Any) -> str:
        unit = self._unit(column)
        return f"{round(unit.convert(value), 4):.10g}" if unit else value

    def _metric(self, column: str, text: str, place: str) -> Any:
        unit = self._unit(column)
        return _number(text, place, 4e4 if column.endswith("_m") else 30) * unit.in_metric if unit else text.strip()


def _number(text: str, place: str, highest: float = 0.0) -> float:
    try:
        return widgets.number(text, highest)
    except ValueError:
        raise ValueError(f"{place}: {text[:20]!r} is not a number.") from None


class CurveTable(_Dialog):
    """All of a well's rows, to type, paste from a spreadsheet, or read from a file."""

    def __init__(self, session: Session, interpreter: Interpreter, parent: QWidget) -> None:
        view = interpreter.kept or {}
        super().__init__(f"Your curves for {view['well']}", session, parent)
        self._interpreter, self._well, self.table = interpreter, view["well"], QTableWidget(0, len(_COLUMNS))
        self._saved = view["saved_curves"]  # the file may change while the table is open
        units = (self._unit(column) for column in _COLUMNS)
        titles = [f"{title}\n({unit.label})" if unit else title for title, unit in zip(_COLUMNS.values(), units)]
        self.table.setHorizontalHeaderLabels(titles)
        if header := self.table.horizontalHeader():
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setStretchLastSection(True)
        about = widgets.label(
            "Each column is a curve, straight between its rows, that holds from its first row to its last. Two rows at"
            " one depth make a step. Paste cells from a spreadsheet with Ctrl+V, and empty them with Delete."
        )
        self.read = widgets.button("Read a file…", "Fill the table from a CSV file or a workbook", self._choose_file)
        widgets.column(
            self, about, self.table, self.problem, widgets.row(self.read, None, self.buttons), grow=self.table, margin=8
        )
        self.resize(1060, 440)
        self._fill(rows_of(view))
        self.table.cellChanged.connect(lambda row, _: self._make_room(row + 2))

    def keyPressEvent(self, event: Any) -> None:
        """Paste or empty a range of cells. Enter ends a cell, and leaves the dialog open."""
        if event.matches(QKeySequence.StandardKey.Paste) and (clipboard := QgsApplication.clipboard()):
            top, left = max(self.table.currentRow(), 0), max(self.table.currentColumn(), 0)
            lines = clipboard.text().splitlines()
            self._make_room(top + len(lines) + 1)
            for row, line in enumerate(lines, top):
                for column, cell in zip(range(left, len(_COLUMNS)), line.split("\t")):
                    self.table.setItem(row, column, QTableWidgetItem(cell.strip()))
        elif event.key() == Qt.Key.Key_Delete:
            for item in self.table.selectedItems():
                item.setText("")
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def read_file(self, path: str) -> None:
        """Its rows for this well take the place of those in the table."""
        arguments = {**self._session.picks.block_arguments(), "well": self._well, "file": path}
        self._session.requests.start(
            "Reading your curves",
            "read_curves",
            arguments,
            lambda found: self._fill(found["rows"]),
            self.problem.setText,
        )

    def _choose_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Your curves", "", "Tables (*.csv *.txt *.tsv *.xlsx)")[0]:
            self.read_file(path)

    def _make_room(self, rows: int) -> None:
        if rows > self.table.rowCount():
            self.table.setRowCount(rows)
            # As in the file, whose first row is its header, so that a message's row can be found.
            self.table.setVerticalHeaderLabels([str(row + 2) for row in range(rows)])

    def _fill(self, rows: list[Data]) -> None:
        self.problem.clear()
        self.table.clearContents()
        self._make_room(len(rows) + _SPARE_ROWS)
        for number, row in enumerate(rows):
            for place, column in enumerate(_COLUMNS):
                if row.get(column) is not None:
                    item = QTableWidgetItem(self._shown(column, row[column]))
                    item.setData(Qt.ItemDataRole.UserRole, row[column])
                    self.table.setItem(number, place, item)

    def _apply(self) -> None:
        rows = []
        for number in range(self.table.rowCount()):
            row = {}
            for place, (column, title) in enumerate(_COLUMNS.items()):
                if (item := self.table.item(number, place)) and item.text().strip():
                    # A cell that was not touched keeps its exact value, whatever the units shown.
                    exact = item.data(Qt.ItemDataRole.UserRole)
                    is_same = exact is not None and self._shown(column, exact) == item.text()
                    row[column] = exact if is_same else self._metric(column, item.text(), f"Row {number + 2}, {title}")
            rows.append(row)
        self._interpreter.keep(lambda _: {"curves": rows, "over": self._saved}, self._answered)


class PinDialog(_Dialog):
    """A reservoir's pressure at a datum, with the fluid that carries it through the unit."""

    def __init__(self, session: Session, interpreter: Interpreter, parent: QWidget) -> None:
        view, units = interpreter.kept or {}, session.units
        super().__init__(f"Pin a reservoir's pressure in {view['well']}", session, parent)
        self._interpreter, self._tops = interpreter, view["units"]
        self.unit = widgets.choice(self._show_top, [(name, name) for name in self._tops])
        self.datum, self.pressure, self.density, self.contact = (QLineEdit() for _ in range(4))
        names = dict.fromkeys([units.pressure.label, "bar", "MPa", "psi", units.weight.label])
        self.measure = widgets.choice(lambda _: None, [(name, name.lower()) for name in names])
        self.fluid = widgets.choice(self._show_density, _FLUIDS.items())
        self.contact.setPlaceholderText("None: the fluid fills the unit")
        form = QFormLayout(self)
        form.addRow("Reservoir", self.unit)
        form.addRow(f"Datum ({units.depth.label} TVDSS)", self.datum)
        form.addRow("Pressure there", widgets.row(self.pressure, self.measure))
        form.addRow(f"Fluid, and its density ({units.weight.label})", widgets.row(self.fluid, self.density))
        form.addRow(f"Contact with water ({units.depth.label} TVDSS)", self.contact)
        form.addRow(self.problem)
        form.addRow(self.buttons)
        self.unit.setCurrentIndex(self.unit.count() - 1)  # a reservoir is seldom the shallowest
        self._show_top(self.unit.currentData())
        self._show_density(self.fluid.currentData())

    def _show_top(self, name: str | None) -> None:
        self.datum.setText(f"{self._session.units.depth.convert(self._tops[name]):.0f}" if name else "")

    def _show_density(self, density: float) -> None:
        self.density.setText(f"{self._session.units.weight.convert(density):.2f}")

    def _apply(self) -> None:
        measure = self.measure.currentData()
        pin = {
            "formation": self.unit.currentData(),
            "tvdss_m": self._metric("tvdss_m", self.datum.text(), "Datum"),
            f"pore_{measure}": _number(self.pressure.text(), "Pressure", 4e4 if measure == "psi" else 0.0),
            "fluid_density_sg": self._metric("fluid_density_sg", self.density.text(), "Density"),
        }
        if self.contact.text().strip():
            pin["contact_tvdss_m"] = self._metric("contact_tvdss_m", self.contact.text(), "Contact")

        def change(view: Data) -> Data:
            others = [row for row in rows_of(view) if row.get("formation") != pin["formation"]]
            return {"curves": [*others, pin]}

        self._interpreter.keep(change, self._answered)


class TracksDialog(_Dialog):
    """Which logs the well view shows, and between which values. The choice holds for every well."""

    def __init__(self, session: Session, view: Data, scales: list[list[Any]], parent: QWidget) -> None:
        super().__init__("Tracks and scales", session, parent)
        chosen, grid = {name: limits for name, *limits in scales}, QGridLayout(self)
        looks = {name: (f"{look.title} ({look.unit})", look.left, look.right) for name, look in LOGS.items()}
        looks[PRESSURE] = (f"Own scale for pressures ({session.units.weight.label})", 0.8, 2.4)
        self.rows: dict[str, tuple[QCheckBox, QLineEdit, QLineEdit]] = {}
        for column, title in enumerate(("Show", "Left edge", "Right edge")):
            grid.addWidget(widgets.label(title), 0, column)
        for name, (title, *usual) in looks.items():
            if name in (*view["logs"], *chosen, PRESSURE):
                limits = (each / self._size(name) for each in chosen.get(name, usual))
                self.rows[name] = (QCheckBox(title), QLineEdit(f"{next(limits):.4g}"), QLineEdit(f"{next(limits):.4g}"))
                self.rows[name][0].setChecked(name in chosen)
                for column, widget in enumerate(self.rows[name]):
                    grid.addWidget(widget, len(self.rows), column)
        self.buttons.addButton(
            widgets.button("Usual", "Go back to the usual tracks", lambda: self._choose([])),
            QDialogButtonBox.ButtonRole.ResetRole,
        )
        for widget in (self.problem, self.buttons):
            grid.addWidget(widget, grid.rowCount(), 0, 1, 3)

    def _size(self, track: str) -> float:
        return self._session.units.weight.in_metric if track == PRESSURE else 1.0

    def _apply(self) -> None:
        scales = []
        for name, (box, *edges) in self.rows.items():
            if box.isChecked():
                left, right = (_number(edge.text(), box.text()) * self._size(name) for edge in edges)
                if left == right:
                    raise ValueError(f"{box.text()}: the two edges must differ.")
                scales.append([name, left, right])
        if not scales:
            raise ValueError("Tick at least one track.")
        self._choose(scales)

    def _choose(self, scales: list[list[Any]]) -> None:
        self._session.change(tracks=scales)
        self.accept()
