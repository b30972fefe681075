"""The one Save: the user's edits into the block's files, and the window and plan into a result folder."""

from __future__ import annotations

from pathlib import Path

from qgis.PyQt.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.runs import Runs
from mww_plugin.qgis_plugin.workbench.session import Session

_INDENT = 22


class SaveDialog(QDialog):
    """It says what will be written where. It is modal, so that no edit is made while the others are being saved."""

    def __init__(self, session: Session, runs: Runs, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._runs = session, runs
        self.setWindowTitle("Save")
        self.edits, self.run = QCheckBox("Your edits, into the block's files"), QCheckBox("This window, as a new run")
        self.with_plan = QCheckBox("With the plan and its report")
        self.with_plan.setChecked(True)
        self.with_plan.setStyleSheet(f"QCheckBox {{ margin-left: {_INDENT}px; }}")
        self.listed, self.place, self.problem = widgets.label(), widgets.label(), widgets.label()
        for each in (self.listed, self.place):
            each.setContentsMargins(_INDENT, 0, 0, 4)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        self.run.toggled.connect(self.with_plan.setEnabled)
        parts = (self.edits, self.listed, self.run, self.place, self.with_plan, self.problem, self.buttons)
        widgets.column(self, *parts, grow=self.problem, margin=12)
        self.setMinimumWidth(460)

    def start(self) -> None:
        """Offer all that there is to save."""
        picks, has_window = self._session.picks, self._session.preview.current
        self.edits.setEnabled(bool(picks.edits))
        self.edits.setChecked(bool(picks.edits))
        lines = [*(f"• {each[0].upper()}{each[1:]}" for each in picks.edits), f"In {Path(picks.block)}"]
        self.listed.setText("\n".join(lines) if picks.edits else "There are none.")
        self.run.setEnabled(has_window)
        self.run.setChecked(has_window)
        self.with_plan.setEnabled(has_window)
        self.place.setText(f"In {self._runs.next_folder()}, with its layers" if has_window else "There is none yet.")
        self.problem.clear()
        self.buttons.setEnabled(True)
        self.adjustSize()
        self.open()

    def reject(self) -> None:
        """It stays while the files are being written."""
        if self.buttons.isEnabled():
            super().reject()

    def _save(self) -> None:
        if self.edits.isChecked():
            self.buttons.setEnabled(False)
            self._session.save_edits(self._save_run, self._refused)
        else:
            self._save_run()

    def _save_run(self) -> None:
        self.accept()
        if self.run.isChecked():
            self._runs.save(with_plan=self.with_plan.isChecked())

    def _refused(self, message: str) -> None:
        self.buttons.setEnabled(True)
        self.problem.setText(message)
