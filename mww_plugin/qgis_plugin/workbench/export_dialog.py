"""The export dialog."""

from __future__ import annotations

from qgis.core import QgsProject
from qgis.PyQt.QtWidgets import QDialog, QWidget

from mww_plugin.qgis_plugin.workbench.session import Session


class ExportDialog(QDialog):
    def __init__(self, session: Session, project: QgsProject, parent: QWidget | None) -> None:
        super().__init__(parent)

    def start(self) -> None:
        self.show()
