"""Saving a run into a new folder, and adding its layers to the project."""

from __future__ import annotations

import itertools
import re
from pathlib import Path
from typing import Any, Callable

from qgis.core import QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QDesktopServices

from mww_plugin.qgis_plugin.layers import filled_layers, layer_source, place_in_group, run_title
from mww_plugin.qgis_plugin.workbench.picks import Data, Picks
from mww_plugin.qgis_plugin.workbench.session import Session

_OFF_AT_FIRST = ("wells", "faults", "profile")  # the block's layers and the intervals show the same
_TARGET = "mww/target"


class Runs:
    """It remembers the last report, so that one which still matches the picks is opened and not made again."""

    def __init__(self, session: Session, project: QgsProject) -> None:
        self._session, self._project = session, project
        self._report: tuple[Data, Path] | None = None
        session.block.answered.connect(self._forget)  # the files may have changed

    def next_folder(self) -> Path:
        """Where the next run goes."""
        return new_folder(self._session.picks, self._project, "runs", self._session.picks.target)

    def save(self, *, with_plan: bool, then: Callable[[], None] = lambda: None) -> None:
        """Write the target's window, or its whole plan, into the next free folder under runs/."""
        session, picks, folder = self._session, self._session.picks, self.next_folder()
        job, arguments = ("save_plan", self._report_arguments()) if with_plan else ("save_run", picks.run_arguments())

        def saved(_: object) -> None:
            session.told.emit(f"Saved the run in {folder}.")
            if with_plan:
                self._report = arguments, folder / "report.pdf"
            if session.picks.block == picks.block:
                _add_layers(self._project, folder, picks.target)
            then()

        session.requests.start("Saving the run", job, {**arguments, "out": str(folder)}, saved, session.failed.emit)

    def open_report(self) -> None:
        """Show the report of the present plan in the system's viewer. If need be, it is saved as a run first."""
        if self._report and self._report[0] == self._report_arguments() and self._report[1].is_file():
            self._show_report()
        else:
            self.save(with_plan=True, then=self._show_report)

    def _report_arguments(self) -> Data:
        return {**self._session.plan_arguments(), "title": self._session.picks.title_block}

    def _show_report(self) -> None:
        if self._report and not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._report[1]))):
            self._session.failed.emit(f"No program here opens PDF files. The report is {self._report[1]}.")

    def _forget(self) -> None:
        self._report = None


def new_folder(picks: Picks, project: QgsProject, kind: str, name: str) -> Path:
    """Beside the project so that they move together, or beside the block while the project has no file."""
    home = Path(project.homePath() or Path(picks.block).parent) / kind
    stem = re.sub(r"[^\w-]+", "_", name)[:60]
    return next(folder for number in itertools.count(1) if not (folder := home / f"{stem}-{number}").exists())


def _add_layers(project: QgsProject, folder: Path, target: str) -> None:
    """An earlier run of the same well is switched off, since its colours and labels would lie under the new ones."""
    root: Any = project.layerTreeRoot()
    for group in root.findGroups(True):
        if group.customProperty(_TARGET) == target:
            group.setItemVisibilityChecked(False)
            group.setExpanded(False)
    title = run_title(folder, folder.name.rpartition("-")[2])
    for name in filled_layers(folder):
        layer = QgsVectorLayer(layer_source(folder, name), name)
        project.addMapLayer(layer, False)
        place_in_group(project, layer, folder, title)
        node = root.findLayer(layer.id())
        node.parent().setCustomProperty(_TARGET, target)
        node.setItemVisibilityChecked(name not in _OFF_AT_FIRST)
        node.setExpanded(False)
