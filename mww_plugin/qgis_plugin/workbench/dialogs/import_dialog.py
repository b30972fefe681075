"""Importing files and layers into a block, after a preview."""

from __future__ import annotations

import os
from pathlib import Path

from qgis.core import QgsMapLayerProxyModel, QgsProject
from qgis.gui import QgsFileWidget, QgsMapLayerComboBox, QgsProjectionSelectionWidget
from qgis.PyQt.QtCore import QTemporaryDir
from qgis.PyQt.QtWidgets import QDialog, QFileDialog, QGridLayout, QLabel, QListWidget, QWidget

from mww_plugin.qgis_plugin.layer_tables import crs_text, write_layer
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.dialogs.import_preview import ImportPreview, for_dialog
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.session import Session

_START = "Add files, a folder or layers, and choose the block's folder. Nothing is written before Import."
_CONFLICTS = [("Stop", "stop"), ("Keep the earlier value", "keep"), ("Replace it", "replace")]


class ImportDialog(QDialog):
    """Every change asks for a dry run, and Import is enabled only while that one would succeed."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._scratch = session, QTemporaryDir()
        self._layer_files: list[str] = []
        self._writing = False
        self.setWindowTitle("Import your own files")
        self.question = Question(session.requests, "import", "Reading the files to import")
        self.question.answered.connect(self._show)
        self.question.failed.connect(self._show)
        self.sources = QListWidget()
        self.sources.setFixedHeight(48)
        self.block = QgsFileWidget()
        self.block.setStorageMode(QgsFileWidget.StorageMode.GetDirectory)
        self.block.setToolTip("A block to extend, or a new or empty folder.")
        self.block.fileChanged.connect(lambda _: self._ask())
        self.layers = {role: self._layer_choice() for role in ("wells", "tops")}
        self.crs = QgsProjectionSelectionWidget()
        self.crs.setOptionVisible(QgsProjectionSelectionWidget.CrsOption.CrsNotSet, True)
        self.crs.setNotSetText("Only as stated")
        self.crs.crsChanged.connect(lambda _: self._ask())
        self.unit = widgets.choice(lambda _: self._ask(), [("Only as stated", ""), ("m", "m"), ("ft", "ft")])
        self.conflicts = widgets.choice(lambda _: self._ask(), _CONFLICTS)
        self.preview = ImportPreview()
        self.preview.corrected.connect(self._ask)
        self.status = widgets.label(_START, lines=3)
        self.import_button = widgets.button("Import", "Write all of this to the block", self._import)
        self.import_button.setEnabled(False)
        self._lay_out()

    def start(self) -> None:
        """Open it, and read the sources again. A new import goes into the open block by default."""
        if self._session.picks.block and not self.sources.count():
            self.block.setFilePath(self._session.picks.block)
        self.show()
        self.raise_()
        self._read_again()

    def add_sources(self, paths: list[str]) -> None:
        """Add files or folders to the list, and preview them."""
        self.sources.addItems([os.path.abspath(path) for path in paths if path and path not in self._paths])
        self._ask()

    def _lay_out(self) -> None:
        buttons = widgets.row(
            widgets.button("Add files…", "As they were exported", self._add_files),
            widgets.button("Add a folder…", "Every file in it and below it", self._add_folder),
            widgets.button("Remove", "Leave the chosen file or folder out", self._remove),
            None,
            widgets.button("Read again", "After a change to the files or layers", self._read_again),
        )
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        fields = {
            "Wells from a layer": self.layers["wells"],
            "Tops from a layer": self.layers["tops"],
            "CRS, if unstated": self.crs,
            "Depth unit, if unstated": self.unit,
            "Into the block": self.block,
            "On a conflict": self.conflicts,
        }
        for number, (title, field) in enumerate(fields.items()):
            row, side = divmod(number, 2)
            grid.addWidget(QLabel(title), row, 2 * side)
            grid.addWidget(field, row, 2 * side + 1)
            grid.setColumnStretch(2 * side + 1, 1)
        last = widgets.row(None, self.import_button, widgets.button("Close", "", self.reject))
        widgets.column(self, buttons, self.sources, grid, self.preview, self.status, last, grow=self.preview, margin=8)
        self.resize(1000, 660)  # with its buttons in view on a screen 768 high

    def _layer_choice(self) -> QgsMapLayerComboBox:
        box = QgsMapLayerComboBox()
        box.setFilters(QgsMapLayerProxyModel.Filter.VectorLayer)
        box.setAllowEmptyLayer(True)
        box.setLayer(None)
        # Only the user's own choice counts: the box also moves when the project's layers come and go.
        box.activated.connect(lambda _: self._read_again())
        return box

    @property
    def _paths(self) -> list[str]:
        return [item.text() for row in range(self.sources.count()) if (item := self.sources.item(row))]

    def _add_files(self) -> None:
        self.add_sources(QFileDialog.getOpenFileNames(self, "Files to import")[0])

    def _add_folder(self) -> None:
        self.add_sources([QFileDialog.getExistingDirectory(self, "A folder to import")])

    def _remove(self) -> None:
        if item := self.sources.takeItem(self.sources.currentRow()):
            self.preview.forget(item.text())
            self._ask()

    def _read_again(self) -> None:
        layers = {role: layer for role, box in self.layers.items() if (layer := box.currentLayer()) is not None}
        files = [str(write_layer(layer, Path(self._scratch.path()), role)) for role, layer in layers.items()]
        for path in set(self._layer_files) - set(files):
            self.preview.forget(path)
        self._layer_files = files
        self._ask(again=True)

    def _arguments(self) -> Data | None:
        sources, crs = [*self._layer_files, *self._paths], self.crs.crs()
        if not sources:
            return None
        facts = {option: dict(values) for option, values in self.preview.facts.items() if values}
        for option, value in (("crs", crs_text(crs) if crs.isValid() else ""), ("depth_unit", self.unit.currentData())):
            if value:
                facts[option] = {**facts.get(option, {}), "": value}
        # Until a folder is chosen, the preview is of a new block.
        into = os.path.abspath(self.block.filePath() or self._scratch.filePath("a new block"))
        return {"sources": sources, "into": into, "conflicts": self.conflicts.currentData(), "facts": facts}

    def _ask(self, *, again: bool = False) -> None:
        arguments = self._arguments()
        self.question.ask(arguments and {**arguments, "dry_run": True}, again=again)
        if arguments and not self.question.current and not self.question.error:
            self.status.setText("Reading…")
            self.import_button.setEnabled(False)
        else:
            self._show()

    def _show(self, *_: object) -> None:
        answer, error = self.question.answer, self.question.error
        if not error:
            self.preview.show_answer(answer or {"files": [], "wells": []})
        ready = bool(
            answer and answer["changed"] and self.question.current and not self._writing and not _unplaced(answer)
        )
        self.import_button.setEnabled(ready and bool(self.block.filePath()))
        self._say(error or (_verdict(answer, bool(self.block.filePath())) if answer else _START))

    def _say(self, text: str) -> None:
        self.status.setText(text)
        self.status.setToolTip(widgets.as_text(text))

    def _import(self) -> None:
        def ended(text: str) -> None:
            self._writing = False
            self._say(text)

        def imported(answer: Data) -> None:
            self.preview.show_answer(answer)
            ended(_verdict(answer, True))
            if answer["written"]:
                self._session.open_block(answer["folder"])
                self._session.told.emit(answer["outcome"])
                self.preview.setCurrentWidget(self.preview.report)

        self._writing = True
        self.import_button.setEnabled(False)
        self._say("Importing…")
        arguments = {**(self._arguments() or {}), "dry_run": False}
        self._session.requests.start("Importing", "import", arguments, imported, ended, lambda: ended("Cancelled."))


def _unplaced(answer: Data) -> list[str]:
    """The wells whose x and y have no CRS, and which would therefore be missing from the map."""
    return [well["name"] for well in answer["wells"] if "crs" in well["missing"] and "position" not in well["missing"]]


def _verdict(answer: Data, has_folder: bool) -> str:
    if answer["stops"]:
        return f"Nothing can be written yet. {for_dialog(answer['stops'][0])}"
    if wells := _unplaced(answer):
        which = wells[0] if len(wells) == 1 else f"{len(wells):,} wells"
        return f"Nothing can be written yet. No CRS is stated for {which}. Choose it under “CRS, if unstated”."
    incomplete = sum(bool(set(well["missing"]) - {"tops", "survey"}) for well in answer["wells"])
    counts = {
        "Files not read": sum(bool(file["refusal"]) for file in answer["files"]),
        "Conflicts": len(answer["conflicts"]),
        "Things to check": len(answer["doubts"]),
        "Wells that lack facts": incomplete,
    }
    remarks = "".join(f" {what}: {count}." for what, count in counts.items() if count)
    outcome = answer["outcome"].removeprefix("Dry run. ") if has_folder else "Choose the block's folder."
    return outcome + remarks
