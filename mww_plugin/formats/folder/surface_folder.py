"""The block's surfaces/ folder."""

import re
from functools import partial
from pathlib import Path

from mww_plugin.block.surface import Surface, SurfaceNodes
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.surface_file import IN_TIME, LARGEST_SURFACE, read_surface
from mww_plugin.formats.tables.files import read_hashed

# What a GIS, Petrel or a person leaves beside a surface.
_BESIDE = {".prj", ".xml", ".tfw", ".ovr", ".qml", ".qmd", ".crsmeta", ".md", ".png", ".jpg", ".pdf", ".bak", ".db"}


def find_surfaces(folder: Path | None, crs: str, hashes: dict[str, str]) -> tuple[Surface, ...]:
    """No file is opened until its surface is used."""
    return tuple(
        Surface(surface_name(path), f"{path.parent.name}/{path.name}", partial(load_surface, path, hashes))
        for path in surface_files(folder)
    )


def surface_files(folder: Path | None) -> list[Path]:
    """Its files, less the hidden ones and those that programs leave beside a surface."""
    paths = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    shown = (path for path in paths if path.is_file() and not path.name.startswith((".", "~$")))
    return [path for path in shown if path.suffix.lower() not in _BESIDE]


def surface_name(path: Path) -> str:
    """Petrel writes no suffix, and a name such as "Hugin Fm. Top" only seems to have one."""
    return path.stem if re.fullmatch(r"\.[a-zA-Z][a-zA-Z+]{0,7}", path.suffix) else path.name


def load_surface(path: Path, hashes: dict[str, str]) -> SurfaceNodes:
    """Its nodes, with its hash noted in `hashes`. A surface in time is refused."""
    sheet, in_time = read_surface(path, read_hashed(path, path.parents[1], LARGEST_SURFACE, hashes))
    if in_time:
        raise InputError(f"{IN_TIME}, or take it out of the block.")
    return sheet
