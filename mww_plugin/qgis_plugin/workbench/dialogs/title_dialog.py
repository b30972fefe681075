"""The revision, date, author and comments of the target's report."""

from __future__ import annotations

from dataclasses import replace

from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from mww_plugin.common.jobs import TITLE_BLOCK_LETTERS
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session


class TitleDialog(QDialog):
    """Each well keeps its own entries, in the project."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._well, form = session, "", QFormLayout(self)
        self.setWindowTitle("The report's title block")
        self.lines = {name: QLineEdit() for name in ("revision", "date", "author")}
        for name, line in self.lines.items():
            form.addRow(name.capitalize(), line)
        self.lines["date"].setPlaceholderText("The day that the report is written")
        self.comments, self.problem = QPlainTextEdit(), widgets.label()
        self.comments.setTabChangesFocus(True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._keep)
        self.buttons.rejected.connect(self.reject)
        form.addRow("Comments", self.comments)
        form.addRow(self.problem)
        form.addRow(self.buttons)
        self.setMinimumWidth(460)

    def start(self) -> None:
        """Show the target's entries."""
        self._well, entries = self._session.picks.target, self._session.picks.title_block
        for name, line in self.lines.items():
            line.setText(entries.get(name, ""))
        self.comments.setPlainText(entries.get("comments", ""))
        self.problem.clear()
        self.open()

    def _keep(self) -> None:
        typed = {name: line.text() for name, line in self.lines.items()} | {"comments": self.comments.toPlainText()}
        for name, most in TITLE_BLOCK_LETTERS.items():
            if len(typed[name]) > most:
                self.problem.setText(f"The report has room for {most:,} characters of {name}.")
                return
        picks, entries = self._session.picks, {name: text for name, text in typed.items() if text.strip()}
        blocks = {**picks.title_blocks, self._well: entries}
        self._session.adopt(replace(picks, title_blocks={well: each for well, each in blocks.items() if each}))
        self.accept()
