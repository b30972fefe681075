"""Naming a new top, or renaming one."""

from __future__ import annotations

from qgis.PyQt.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_LEVELS = [("As in the other wells", ""), *((name.title(), name) for name in ("group", "formation", "member", "bed"))]


class TopDialog(QDialog):
    """It offers the block's names, since only those tie wells, and stays open until the engine takes the edit."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._well = session, ""
        self._renamed: Data | None = None
        self.name, self.md, self.problem = QComboBox(), QLineEdit(), widgets.label()
        self.name.setEditable(True)
        self.name.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.level, self._depth_label = widgets.choice(lambda _: None, _LEVELS), widgets.label()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow(self._depth_label, self.md)
        form.addRow("Level", self.level)
        widgets.column(self, form, self.problem, self.buttons, grow=self.problem, margin=9)
        self.setMinimumWidth(340)

    def add(self, well: str, md: float | None) -> None:
        """Start on a new top at this measured depth."""
        self._start(f"Add a top to {well}", well, md, None)

    def rename(self, well: str, top: Data) -> None:
        """Start on a top that the well has."""
        self._start(f"Rename a top of {well}", well, top["md"], top)

    def _start(self, title: str, well: str, md: float | None, top: Data | None) -> None:
        unit, self._well, self._renamed = self._session.units.depth, well, top
        self.setWindowTitle(title)
        self.name.clear()
        self.name.addItems((self._session.block.answer or {}).get("tops", []))
        self.name.setEditText(top["name"] if top else "")
        self._depth_label.setText(f"MD ({unit.label})")
        self.md.setText("" if md is None else f"{unit.convert(md):.1f}")
        self.level.setCurrentIndex(0)
        for field in (self.md, self.level):
            field.setEnabled(top is None)
        self.problem.clear()
        self.name.setFocus()
        self.open()

    def _apply(self) -> None:
        step: Data = {"name": self.name.currentText()}
        if self._renamed:
            step |= {"do": "rename", "top": self._renamed["name"], "entry": self._renamed["entry"]}
        else:
            try:
                depth = widgets.number(self.md.text()) * self._session.units.depth.in_metric
            except ValueError:
                self.problem.setText("Type the top's measured depth.")
                return
            step |= {"do": "add", "depth": depth, "reference": "md", "level": self.level.currentData()}
        self._session.try_step(self._well, step, lambda _: self.accept(), self.problem.setText)
