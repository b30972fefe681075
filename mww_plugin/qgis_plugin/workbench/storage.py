"""The picks in the QGIS project, with paths as the project writes its own: relative, unless it is set otherwise."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProject, QgsSettings

from mww_plugin.qgis_plugin.workbench.picks import Picks

_SCOPE, _KEY = "mww", "picks"
_OVERTAKEN, _REMEMBERED = "mww/overtaken_projects", 100


def has_picks(project: QgsProject) -> bool:
    """Whether the project was saved with a block open in the workbench."""
    return bool(project.readEntry(_SCOPE, _KEY)[0])


def read_picks(project: QgsProject) -> Picks:
    """Raises a ValueError whose message is for the user."""
    return Picks.from_stored(project.readEntry(_SCOPE, _KEY)[0], project.readPath) if has_picks(project) else Picks()


def mark_overtaken(project: QgsProject, block: str) -> None:
    """Remember that the block was saved after the project's file, which QGIS lets the user leave as it is."""
    if project.fileName():
        QgsSettings().setValue(_OVERTAKEN, [*_overtaken(), _version(project, block)][-_REMEMBERED:])


def is_overtaken(project: QgsProject, block: str) -> bool:
    """Whether the edits that the project's file holds have since been saved to this block."""
    return _version(project, block) in _overtaken()


def _overtaken() -> list[str]:
    return list(QgsSettings().value(_OVERTAKEN, [], type=list))


def _version(project: QgsProject, block: str) -> str:
    return f"{project.absoluteFilePath()}|{project.lastModified().toMSecsSinceEpoch()}|{Path(block).resolve()}"


def write_picks(project: QgsProject, picks: Picks) -> None:
    """With no block open nothing is written, so that picks which could not be read stay in the project."""
    if picks.block:
        project.writeEntry(_SCOPE, _KEY, picks.stored(project.writePath))
