"""Mapping the window over the open block, under the workbench's settings and unsaved faults."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from qgis.core import QgsProject, QgsRasterLayer
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from mww_plugin.qgis_plugin.layers import place_in_group
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.runs import new_folder
from mww_plugin.qgis_plugin.workbench.session import Session

_ABOUT = (
    "Predicts a vertical well at every cell, with the present settings and faults, and adds the maps under the wells. "
    "Cells far from any well are left empty."
)
_USUAL_DEPTH, _DEEPEST = 2000.0, 9999.0


class MapDialog(QDialog):
    """Asks for a top or a depth, and adds the finished rasters to the project."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._project = session, project
        self.setWindowTitle("Map the window")
        self.level, self.subsea, self.cells = widgets.choice(self._enable_depth), QDoubleSpinBox(), QSpinBox()
        self.subsea.setDecimals(0)
        self.subsea.setSingleStep(100)
        self._metres_per_unit = 0.0
        self.cells.setRange(2, 500)
        self.cells.setValue(50)
        self.cells.setToolTip("Twice as many take four times as long.")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._map)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(widgets.label(_ABOUT))
        for name, field in (("At", self.level), ("Below sea level", self.subsea), ("Cells on a side", self.cells)):
            form.addRow(name, field)
        form.addRow(self.buttons)
        self.setMinimumWidth(380)

    def start(self) -> None:
        """Open it with the block's tops, on the level that was last mapped."""
        session = self._session
        if session.block.answer is None:
            session.failed.emit("Open a block first.")
            return
        tops, unit = session.block.answer["tops"], session.units.depth
        earlier = self.level.currentData()
        # Of the deeper tops, where the window matters, the one that most wells have.
        picked = Counter(top["name"] for well in session.wells.values() for top in well["tops"])
        usual = session.picks.contour_top or max(tops[len(tops) // 2 :], key=picked.__getitem__, default="")
        levels = [*((f"Top of {top}", top) for top in tops), ("A depth", "")]
        widgets.offer(self.level, levels, earlier if earlier in (*tops, "") else usual)
        depth = self.subsea.value() * self._metres_per_unit if self._metres_per_unit else _USUAL_DEPTH
        self._metres_per_unit = unit.in_metric
        self.subsea.setRange(-unit.convert(_DEEPEST), unit.convert(_DEEPEST))
        self.subsea.setSuffix(f" {unit.label}")
        self.subsea.setValue(unit.convert(depth))
        self._enable_depth(self.level.currentData())
        self.open()

    def _enable_depth(self, top: str) -> None:
        self.subsea.setEnabled(not top)

    def _map(self) -> None:
        session, picks, top = self._session, self._session.picks, self.level.currentData()
        depth = None if top else f"{self.subsea.value():.0f}{session.units.depth.suffix}"
        folder = new_folder(picks, self._project, "maps", top or depth or "")

        def mapped(manifest: Data) -> None:
            session.told.emit(f"{manifest['summary'][1]} {manifest['datum']} Saved in {folder}.")
            if session.picks.block == picks.block:
                self._add_rasters(folder, manifest)

        arguments = {
            **{name: picks.run_arguments()[name] for name in ("block", "edits", "settings", "units")},
            "top": top or None,
            "depth": depth,
            "cells": self.cells.value(),
            "out": str(folder),
        }
        session.requests.start("Mapping the window", "map", arguments, mapped, session.failed.emit)
        self.accept()

    def _add_rasters(self, folder: Path, manifest: Data) -> None:
        for file, title in manifest["rasters"].items():
            layer = QgsRasterLayer(str(folder / file), title)
            self._project.addMapLayer(layer, False)
            place_in_group(self._project, layer, folder, manifest["title"])
