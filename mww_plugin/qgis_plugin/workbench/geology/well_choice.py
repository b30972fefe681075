"""The box that chooses the well in hand, whose tops the Correlation and Tops tabs work on."""

from __future__ import annotations

from qgis.PyQt.QtWidgets import QComboBox

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session


def well_choice(session: Session) -> QComboBox:
    """It lists the target and then every drilled well, and marks those with unsaved changes."""
    box = widgets.choice(lambda well: session.adopt(session.picks.with_in_hand(well)))
    box.setToolTip("The well whose tops you are working on")
    box.setMinimumContentsLength(11)
    box.setMaxVisibleItems(20)
    box.setStyleSheet("QComboBox { combobox-popup: 0; }")  # or a basin's list would fill the screen

    def show() -> None:
        picks = session.picks
        others = sorted(name for name, well in session.wells.items() if well["drilled"] and name != picks.target)
        names = [(f"{name} (edited)" if name in picks.wells else name) for name in (picks.target, *others)]
        widgets.offer(box, zip(names, ["", *others]), picks.in_hand)

    session.changed.connect(show)
    session.block.answered.connect(show)
    return box
