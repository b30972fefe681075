"""The block's surfaces/ folder."""

import hashlib
import re
from functools import partial
from pathlib import Path

import numpy as np

from mww_plugin.block.names import unit_key
from mww_plugin.block.surface import Sheet, Surface, mapped_top
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.formats.sources.found import FoundSurface, Merged
from mww_plugin.formats.surface_file import IN_TIME, LARGEST_SURFACE, read_surface, surface_bytes
from mww_plugin.formats.table import read_bytes

# What a GIS, Petrel or a person leaves beside a surface.
_BESIDE = {".prj", ".xml", ".tfw", ".ovr", ".qml", ".qmd", ".crsmeta", ".md", ".png", ".jpg", ".pdf", ".bak", ".db"}
_LONGEST_NAME = 60


def find_surfaces(folder: Path | None, crs: str, hashes: dict[str, str]) -> tuple[Surface, ...]:
    """No file is opened until its surface is used."""
    return tuple(
        Surface(_name(path), f"{path.parent.name}/{path.name}", partial(_load, path, hashes)) for path in _files(folder)
    )


def merge_surface(folder: Path, surface: FoundSurface, *, replace: bool) -> Merged:
    """`surface.surface` is a `Surface`. A grid is written as a GeoTIFF, and points as CSV, named after the top."""
    words = " ".join(re.findall(r"[^\W_]+", surface.top))
    if not unit_key(words) or len(words) > _LONGEST_NAME:
        raise InputError(f"{surface.top[:80]!r} cannot name a top's surface. Give the top with --top.")
    inside = next((each for each in folder.glob("*") if each.name.lower() == "surfaces"), folder / "surfaces")
    suffix, content = surface_bytes(surface.surface.sheet)
    path = next((each for each in _files(inside) if mapped_top(_name(each), [unit_key(words)])), None)
    if path is None:
        return Merged({Path(inside.name, words + suffix): content}, 1)
    if read_bytes(path, LARGEST_SURFACE) == content or _holds(path, surface.surface.sheet):
        return Merged()
    conflict = f"{inside.name}/{path.name} is another surface of {surface.top}"
    if path.suffix.lower() != suffix or unit_key(path.stem) != unit_key(words):
        return Merged(conflicts=[f"{conflict}, and is kept. Remove it to take the new one."])
    return Merged({Path(inside.name, path.name): content} if replace else {}, 0, [f"{conflict}."])


def _files(folder: Path | None) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    shown = (path for path in paths if path.is_file() and not path.name.startswith((".", "~$")))
    return [path for path in shown if path.suffix.lower() not in _BESIDE]


def _name(path: Path) -> str:
    """Petrel writes no suffix, and a name such as "Hugin Fm. Top" only seems to have one."""
    return path.stem if re.fullmatch(r"\.[a-zA-Z][a-zA-Z+]{0,7}", path.suffix) else path.name


def _load(path: Path, hashes: dict[str, str]) -> Sheet:
    content = read_bytes(path, LARGEST_SURFACE)
    hashes[f"{path.parent.name}/{path.name}"] = hashlib.sha256(content).hexdigest()
    sheet, in_time = read_surface(path, content)
    if in_time:
        raise InputError(f"{IN_TIME}, or take it out of the block.")
    return sheet


def _holds(path: Path, sheet: Sheet) -> bool:
    """Whether the file has the same nodes, in any sign or unit."""
    try:
        old = _load(path, {}).nodes
    except InputError:
        return False
    nodes = sheet.nodes.sample(20_000)
    found = old.at(nodes[:, :2])
    met = np.isfinite(found)
    alike = old.values.size == sheet.nodes.values.size and met.mean() > 0.9
    factors = (sign * unit for sign in (1, -1) for unit in (1, FOOT, 1 / FOOT))
    return bool(alike) and any(np.allclose(each * found[met], nodes[met, 2], rtol=0, atol=0.05) for each in factors)
