"""What an import would take, in tables where the user corrects it."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import partial
from pathlib import Path

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QTreeWidgetItem,
    QWidget,
)

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data

_OF_FILE = {"crs": "CRS", "depth_unit": "Depth unit", "well": "Well", "top": "Top", "fact": "Other"}
_OF_WELL = {"position": "x, y", "kb": "Drill floor", "water_depth": "Water depth", "ground": "Ground", "td": "TD"}
_MISSING = {
    "surface": "water depth or ground",
    "kb": "drill floor",
    "td": "TD",
    "crs": "CRS",
    "head": "matches no well",
}
_MOST_ROWS = 300
_PLACES = {**_OF_FILE, "column": "Taken as", "unit": "Unit"}
_OPTION = re.compile(r'--(crs|depth-unit|well|top|column|unit) "[^"]*=([^"=]*)"|--(fact) "[^"]*:([^":]*)"')


def for_dialog(message: str) -> str:
    """With the place in the preview for each option of the command line that it asks for."""

    def place(found: re.Match[str]) -> str:
        option, value = found.group(1, 2) if found[1] else found.group(3, 4)
        example = {"ignore": " (ignore)", "UNIT": ""}.get(value, f" (such as {value})")
        return f"“{_PLACES[option.replace('-', '_')]}”{example}"

    return _OPTION.sub(place, message)


class ImportPreview(QTabWidget):
    """`facts` holds the corrections by option, as `import_files` takes them."""

    corrected = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[str, dict[str, str]] = defaultdict(dict)
        self._answer: Data = {"files": [], "wells": []}
        self.files = widgets.table(["File", "Format", "Holds"])
        self.files.currentItemChanged.connect(lambda *_: self._show_file())
        self.remarks = widgets.label(lines=2)
        self.fields = {option: QLineEdit() for option in _OF_FILE}
        for option, field in self.fields.items():
            field.setPlaceholderText("name=value" if option == "fact" else "as stated")
            field.editingFinished.connect(partial(self._file_edited, option))
        self.columns = _table(["Column or curve", "Example", "Taken as", "Unit"])
        self.columns.itemChanged.connect(self._unit_edited)
        self.wells = _table(["Well", "Lacks", *_OF_WELL.values(), "CRS", "In the files"])
        self.wells.itemChanged.connect(self._well_edited)
        self.report = QPlainTextEdit()
        self.report.setReadOnly(True)
        page, wells = QWidget(), QWidget()
        fields = widgets.row(*(part for option, title in _OF_FILE.items() for part in (title, self.fields[option])))
        widgets.column(page, self.files, self.remarks, fields, self.columns, grow=self.columns)
        self.files.setFixedHeight(140)
        hint = "Type over a name to join it to another well, or over a fact to supply it, as 25 m or 82 ft."
        widgets.column(wells, widgets.label(hint), self.wells, grow=self.wells)
        for title, tab in (("Files", page), ("Wells", wells), ("Report", self.report)):
            self.addTab(tab, title)

    def show_answer(self, answer: Data) -> None:
        """Fill the tabs from an import's report, and keep the same file selected."""
        path, self._answer = self._file.get("path"), answer
        self.report.setPlainText("\n".join(answer.get("summary", ())))
        self.files.blockSignals(True)
        self.files.clear()
        for file in answer["files"]:
            item = QTreeWidgetItem([file["name"], file["format"], file["taken"] or "Not read"])
            item.setIcon(0, widgets.icon("mIconWarning" if file["refusal"] or file["skipped"] else "mIconSuccess"))
            self.files.addTopLevelItem(item)
        order = [(file["path"] != path, not file["refusal"], at) for at, file in enumerate(answer["files"])]
        if order:
            self.files.setCurrentItem(self.files.topLevelItem(min(order)[2]))
        self.files.blockSignals(False)
        for column in range(2):
            self.files.resizeColumnToContents(column)
        self._show_file()
        self._show_wells()

    def forget(self, source: str) -> None:
        """The corrections to these files and their wells, which would otherwise name what is no longer there."""
        gone = [file for file in self._answer["files"] if Path(file["path"]).is_relative_to(source)]
        names = {name for file in gone for name in file["wells"]}
        names |= {well["name"] for well in self._answer["wells"] if names & set(well["spellings"])}
        paths = tuple(f"{file['path']}:" for file in gone)
        for option, values in self.facts.items():
            self.facts[option] = {
                key: value for key, value in values.items() if key not in names and not f"{key}:".startswith(paths)
            }

    @property
    def _file(self) -> Data:
        at = self.files.indexOfTopLevelItem(self.files.currentItem())
        return self._answer["files"][at] if 0 <= at < len(self._answer["files"]) else {}

    def _show_file(self) -> None:
        file = self._file
        remarks = " ".join(filter(None, [file.get("refusal"), *file.get("notes", ()), *file.get("skipped", ())[:3]]))
        remarks = for_dialog(remarks)
        self.remarks.setText(remarks[:1].upper() + remarks[1:])
        self.remarks.setToolTip(widgets.as_text(remarks))
        for option, field in self.fields.items():
            field.setEnabled(bool(file))
            field.setText(self._file_text(option))
        columns = file.get("columns", [])[:_MOST_ROWS]
        self.columns.blockSignals(True)
        self.columns.setRowCount(len(columns))
        for row, column in enumerate(columns):
            key = f"{file['path']}:{column['heading']}"
            self.columns.setItem(row, 0, _cell(column["heading"]))
            self.columns.setItem(row, 1, _cell(column["sample"]))
            self.columns.setItem(row, 3, _cell(self.facts["unit"].get(key, column["unit"]), editable=True))
            chosen = self.facts["column"].get(key, "")
            options = [("As found" if chosen else column["meaning"] or "not used", ""), ("ignore", "ignore")]
            options += [(meaning, meaning) for meaning in self._answer["meanings"]]
            box = widgets.choice(partial(self._correct, "column", key))
            widgets.offer(box, options, chosen)
            self.columns.setCellWidget(row, 2, box)
        self.columns.blockSignals(False)
        for column, width in enumerate((220, 180, 160)):
            self.columns.setColumnWidth(column, width)

    def _show_wells(self) -> None:
        self.wells.blockSignals(True)
        self.wells.setRowCount(len(self._answer["wells"]))
        for row, well in enumerate(self._answer["wells"]):
            head = well["head"]
            position = "" if head["x"] is None else f"{head['x']:.9g}, {head['y']:.9g}"
            sizes = ["" if head[name] is None else f"{round(head[name], 2):g} m" for name in list(_OF_WELL)[1:]]
            lacks = ", ".join(_MISSING.get(fact, fact) for fact in well["missing"])
            cells = [_cell(well["name"], editable=True), _cell(lacks)]
            cells += [_cell(text, editable=True) for text in (position, *sizes)]
            for column, cell in enumerate([*cells, _cell(head["crs"][:20]), _cell("; ".join(well["spellings"]))]):
                self.wells.setItem(row, column, cell)
        self.wells.resizeColumnsToContents()
        self.wells.setWordWrap(False)
        self.wells.setColumnWidth(1, min(self.wells.columnWidth(1), 220))
        self.wells.blockSignals(False)

    def _file_text(self, option: str) -> str:
        path = self._file.get("path", "")
        if option != "fact":
            return self.facts[option].get(path, "")
        own = {key: value for key, value in self.facts["fact"].items() if key.startswith(f"{path}:")}
        return "; ".join(f"{key[len(path) + 1 :]}={value}" for key, value in own.items())

    def _file_edited(self, option: str) -> None:
        path, text = self._file.get("path"), self.fields[option].text().strip()
        if not path or text == self._file_text(option):
            return
        if option != "fact":
            self._correct(option, path, text)
            return
        others = {key: value for key, value in self.facts["fact"].items() if not key.startswith(f"{path}:")}
        pairs = (part.partition("=") for part in text.split(";") if part.strip())
        self.facts["fact"] = {**others, **{f"{path}:{name.strip()}": value.strip() for name, _, value in pairs}}
        self.corrected.emit()

    def _unit_edited(self, item: QTableWidgetItem) -> None:
        self._correct("unit", f"{self._file['path']}:{self._file['columns'][item.row()]['heading']}", item.text())

    def _well_edited(self, item: QTableWidgetItem) -> None:
        well = self._answer["wells"][item.row()]
        if item.column() > 0:
            self._correct(list(_OF_WELL)[item.column() - 2], well["name"], item.text())
            return
        name = item.text().strip()
        for option in _OF_WELL:
            if given := self.facts[option].pop(well["name"], ""):
                self.facts[option][name or well["spellings"][0]] = given
        kept = {old: new for old, new in self.facts["rename"].items() if old not in well["spellings"]}
        self.facts["rename"] = {**kept, **dict.fromkeys(well["spellings"] if name else (), name)}
        self.corrected.emit()

    def _correct(self, option: str, key: str, text: str) -> None:
        """No text withdraws the correction."""
        self.facts[option].pop(key, None)
        if text.strip():
            self.facts[option][key] = text.strip()
        self.corrected.emit()


def _table(headings: list[str]) -> QTableWidget:
    table = QTableWidget(0, len(headings))
    table.setHorizontalHeaderLabels(headings)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    across, down = table.horizontalHeader(), table.verticalHeader()
    if across is not None and down is not None:
        across.setStretchLastSection(True)
        down.hide()
        down.setDefaultSectionSize(table.fontMetrics().height() + 8)
    return table


def _cell(text: str, *, editable: bool = False) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(widgets.as_text(text))
    if not editable:
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
    return item
