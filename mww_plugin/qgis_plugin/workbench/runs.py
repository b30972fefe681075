"""Saving a run into a new folder, and adding its layers to the project."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

from qgis.core import QgsProject, QgsVectorLayer

from mww_plugin.qgis_plugin.layers import LAYERS, layer_source, place_in_group
from mww_plugin.qgis_plugin.workbench.picks import Picks
from mww_plugin.qgis_plugin.workbench.session import Session

_ALREADY_ON_THE_MAP = ("wells", "faults")


def save_run(session: Session, project: QgsProject, *, with_plan: bool = False) -> None:
    """Write the target's window, or its whole plan, into the next free folder under runs/."""
    picks = session.picks
    folder = new_folder(picks, project, "runs", picks.target)

    def saved(_: object) -> None:
        session.told.emit(f"Saved the run in {folder}." + (" Start with report.pdf." if with_plan else ""))
        if session.picks.block == picks.block:
            _add_layers(project, folder, f"{picks.target}, run {folder.name.rpartition('-')[2]} ({picks.method})")

    job, arguments = ("save_plan", session.plan_arguments()) if with_plan else ("save_run", picks.run_arguments())
    session.requests.start("Saving the run", job, {**arguments, "out": str(folder)}, saved, session.failed.emit)


def new_folder(picks: Picks, project: QgsProject, kind: str, name: str) -> Path:
    """Beside the project so that they move together, or beside the block while the project has no file."""
    home = Path(project.homePath() or Path(picks.block).parent) / kind
    stem = re.sub(r"[^\w-]+", "_", name)[:60]
    return next(folder for number in itertools.count(1) if not (folder := home / f"{stem}-{number}").exists())


def _add_layers(project: QgsProject, folder: Path, title: str) -> None:
    root = project.layerTreeRoot()
    for name in LAYERS:
        layer = QgsVectorLayer(layer_source(folder, name), name)
        project.addMapLayer(layer, False)
        place_in_group(project, layer, folder, title)
        if root is not None and (node := root.findLayer(layer.id())) is not None:
            node.setItemVisibilityChecked(name not in _ALREADY_ON_THE_MAP)
            node.setExpanded(False)
