"""The picks in the QGIS project, with paths as the project writes its own: relative, unless it is set otherwise."""

from __future__ import annotations

from qgis.core import QgsProject

from mww_plugin.qgis_plugin.workbench.picks import Picks

_SCOPE, _KEY = "mww", "picks"


def has_picks(project: QgsProject) -> bool:
    """Whether the project was saved with a block open in the workbench."""
    return bool(project.readEntry(_SCOPE, _KEY)[0])


def read_picks(project: QgsProject) -> Picks:
    """Raises a ValueError whose message is for the user."""
    return Picks.from_stored(project.readEntry(_SCOPE, _KEY)[0], project.readPath) if has_picks(project) else Picks()


def write_picks(project: QgsProject, picks: Picks) -> None:
    """With no block open nothing is written, so that picks which could not be read stay in the project."""
    if picks.block:
        project.writeEntry(_SCOPE, _KEY, picks.stored(project.writePath))
