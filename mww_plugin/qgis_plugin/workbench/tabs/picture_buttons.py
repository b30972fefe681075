"""The two buttons in the corner of every plot, which copy it and save it."""

from __future__ import annotations

from pathlib import Path
from typing import Callable

from matplotlib.figure import Figure
from qgis.core import QgsSettings
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtWidgets import QApplication, QFileDialog, QMessageBox, QToolButton, QWidget

from mww_plugin.plots import picture_bytes
from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.workbench import widgets

_LAST_FOLDER = "mww/last_picture_folder"
_FORMATS = {"PNG image (*.png)": "png", "PDF document (*.pdf)": "pdf", "SVG drawing (*.svg)": "svg"}


class PictureButtons(QWidget):
    """`figure` draws the plot as it is zoomed, for paper."""

    def __init__(self, figure: Callable[[], Figure], parent: QWidget) -> None:
        super().__init__(parent)
        self._figure = figure
        self.copy = self._button("mActionEditCopy", "Copy this plot", self._copy)
        self.save = self._button("mActionSaveMapAsImage", "Save this plot as PNG, PDF or SVG", self._save)
        line = widgets.row(self.copy, self.save)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(0)
        self.setLayout(line)
        self.adjustSize()

    def _button(self, icon: str, tip: str, slot: Callable[[], None]) -> QToolButton:
        button = QToolButton()
        button.setIcon(widgets.icon(icon))
        button.setIconSize(QSize(16, 16))
        button.setFixedSize(22, 22)
        button.setAutoRaise(True)
        button.setToolTip(tip)
        button.clicked.connect(lambda: slot())
        return button

    def _copy(self) -> None:
        if clipboard := QApplication.clipboard():
            clipboard.setImage(QImage.fromData(picture_bytes(self._figure(), "png")))

    def _save(self) -> None:
        start = str(QgsSettings().value(_LAST_FOLDER, str(Path.home())))
        file, chosen = QFileDialog.getSaveFileName(self, "Save this plot", start, ";;".join(_FORMATS))
        if not file:
            return
        typed = Path(file).suffix[1:].lower()
        kind = typed if typed in _FORMATS.values() else _FORMATS[chosen]
        path = Path(file if kind == typed else f"{file}.{kind}")
        QgsSettings().setValue(_LAST_FOLDER, str(path.parent))
        try:
            # The dialog asked before replacing the name as it was typed, but not one with a suffix added.
            with path.open("wb" if kind == typed else "xb") as out:
                out.write(picture_bytes(self._figure(), kind))
        except OSError as error:
            QMessageBox.warning(self, NAME, widgets.as_text(f"Cannot write {path}: {error.strerror}."))
