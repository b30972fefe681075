"""What the dock shows while no block is open."""

from __future__ import annotations

from collections.abc import Mapping

from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtWidgets import QAction, QGridLayout, QWidget

from mww_plugin.qgis_plugin.workbench import widgets

_INTRODUCTION = "Predict a planned well's mud weight window from the wells around it. Start with a block of wells."
_WAYS = {
    "open": ("Open…", "A block that you have: the folder that holds wells.csv."),
    "example": ("Example…", "A synthetic field of twelve wells, to learn on. It needs no data."),
    "import": ("Import…", "Make a block from your own LAS files, spreadsheets and exports."),
}


class Welcome(QWidget):
    """A labelled button for each way to get a block."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(40, 0, 40, 0)
        grid.setSpacing(14)
        grid.addWidget(widgets.label(_INTRODUCTION), 1, 0, 1, 2)
        self.buttons = {}
        for row, (name, (title, meaning)) in enumerate(_WAYS.items(), 2):
            button = self.buttons[name] = widgets.button(title, "", actions[name].trigger)
            button.setIcon(actions[name].icon())
            button.setIconSize(QSize(24, 24))
            button.setMinimumSize(130, 40)
            grid.addWidget(button, row, 0)
            grid.addWidget(widgets.label(meaning), row, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(0, 2)
        grid.setRowStretch(len(_WAYS) + 2, 3)
