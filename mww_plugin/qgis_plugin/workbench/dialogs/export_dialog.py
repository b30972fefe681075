"""Exporting the window that the dock shows, or a saved run."""

from __future__ import annotations

import re
from pathlib import Path

from qgis.core import QgsProject, QgsSettings
from qgis.PyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGroupBox,
    QLayout,
    QLineEdit,
    QWidget,
)

from mww_plugin.common.jobs import EXPORT_FORMATS, OSDU_OPTIONS
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.runs import new_folder
from mww_plugin.qgis_plugin.workbench.session import Session

_SETTINGS = "mww/export/"
_REMEMBERED = [name for name in OSDU_OPTIONS if name != "wellbore_id"]  # the ids are those of one run's wells


class ExportDialog(QDialog):
    """It stays open until the export is written, so that a refusal loses nothing that was typed."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._project, self._suggested = session, project, ""
        self.setWindowTitle("Export the window")
        self.source = widgets.choice(lambda _: self._update())
        self.format = widgets.choice(
            lambda _: self._update(), [(title, name) for name, title in EXPORT_FORMATS.items()]
        )
        self.run, self.out, self.problem = QLineEdit(), QLineEdit(), widgets.label()
        self.run.setPlaceholderText("A folder with profile.csv")
        self.run.textChanged.connect(lambda _: self._update())
        self.out.setMinimumWidth(460)
        self._browse_run = widgets.button("Browse…", "Choose a saved run", self._choose_run)
        self.platform, self.options = QGroupBox("Your OSDU platform"), {name: QLineEdit() for name in OSDU_OPTIONS}
        fields = QFormLayout(self.platform)
        for name, (title, example, meaning) in OSDU_OPTIONS.items():
            self.options[name].setPlaceholderText(f"such as {example}")
            self.options[name].setToolTip(meaning)
            fields.addRow(title, self.options[name])
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        if ok := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            ok.setText("Export")
        self.buttons.accepted.connect(self._export)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        form.addRow("Export", self.source)
        form.addRow("Saved run", widgets.row(self.run, self._browse_run))
        form.addRow("As", self.format)
        form.addRow("To", widgets.row(self.out, widgets.button("Browse…", "Choose where it goes", self._choose_out)))
        for part in (self.platform, self.problem, self.buttons):
            form.addRow(part)

    def start(self) -> None:
        """Open it on the present target, with the format and the platform that were last used."""
        picks, settings = self._session.picks, QgsSettings()
        shown = [(f"The window of {picks.target} as shown, in {picks.units} units", "shown")] if picks.target else []
        widgets.offer(self.source, [*shown, ("A saved run, in its own units", "saved")], "shown")
        self.format.setCurrentIndex(max(self.format.findData(settings.value(_SETTINGS + "format", "")), 0))
        for name in _REMEMBERED:
            self.options[name].setText(str(settings.value(_SETTINGS + name, "")))
        self.out.clear()
        self._tell("")
        self._update()
        self.open()

    def _update(self) -> None:
        chosen, saved = self.format.currentData(), self.source.currentData() == "saved"
        self.run.setEnabled(saved)
        self._browse_run.setEnabled(saved)
        self.platform.setVisible(chosen == "osdu")
        if self.out.text() in ("", self._suggested):
            self._suggested = self._suggestion(chosen, saved)
            self.out.setText(self._suggested)

    def _suggestion(self, chosen: str, saved: bool) -> str:
        if not saved:
            picks = self._session.picks
            folder = new_folder(picks, self._project, "exports", f"{picks.target}-{chosen}")
            return str(folder / f"{folder.name}.epc" if chosen == "resqml" else folder)
        run = self.run.text().strip().rstrip("/\\")
        return run and run + (".epc" if chosen == "resqml" else f"-{chosen}")

    def _choose_run(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "A saved run", self.run.text() or self._project.homePath()):
            self.run.setText(folder)

    def _choose_out(self) -> None:
        if self.format.currentData() == "resqml":
            path = QFileDialog.getSaveFileName(self, "The package", self.out.text(), "RESQML (*.epc)")[0]
            if path and not path.endswith(".epc"):
                path += ".epc"
        else:
            path = QFileDialog.getExistingDirectory(self, "The export's folder", self._project.homePath())
        if path:
            self.out.setText(path)

    def _export(self) -> None:
        out, run = (Path(field.text().strip()).expanduser() for field in (self.out, self.run))
        saved = self.source.currentData() == "saved"
        if saved and not run.is_absolute():
            self._tell("Choose the saved run's folder.")
        elif not out.is_absolute():
            self._tell("Give the whole path that the export goes to.")
        else:
            options = {name: field.text().strip() for name, field in self.options.items()}
            source = {"result": str(run)} if saved else {"picks": self._session.picks.run_arguments()}
            arguments = {**source, "format": self.format.currentData(), "out": str(out), **options}
            self._tell("Exporting…", busy=True)
            request = "export" if saved else "export_window"
            self._session.requests.start(
                "Exporting", request, arguments, self._exported, self._refused, lambda: self._tell("Cancelled.")
            )

    def _exported(self, answer: Data) -> None:
        settings = QgsSettings()
        settings.setValue(_SETTINGS + "format", self.format.currentData())
        for name in _REMEMBERED:
            settings.setValue(_SETTINGS + name, self.options[name].text().strip())
        self._session.told.emit(" ".join(answer["summary"]))
        self.accept()

    def _refused(self, message: str) -> None:
        if self.format.currentData() == "osdu":
            message = re.sub(r" \(such as [^)]*\)", "", message)  # the fields show the examples
            for name, (title, _, _) in OSDU_OPTIONS.items():
                message = message.replace("--" + name.replace("_", "-"), title)
        self._tell(message)
        if not self.isVisible():
            self._session.failed.emit(message)

    def _tell(self, text: str, *, busy: bool = False) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        if ok := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            ok.setEnabled(not busy)
            if text and not busy:
                ok.setFocus()  # it went to Cancel, which Enter would then press
