"""Adding an imported surface to a block's."""

import re
from pathlib import Path

import numpy as np

from mww_plugin.block.names import unit_key
from mww_plugin.block.surface import SurfaceNodes, mapped_top
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.formats.folder.surface_folder import load_surface, surface_files, surface_name
from mww_plugin.formats.maps.surface_file import LARGEST_SURFACE, surface_bytes
from mww_plugin.formats.tables.table import read_bytes
from mww_plugin.importing.found import FoundSurface, Merged

_LONGEST_NAME = 60


def merge_surface(folder: Path, surface: FoundSurface, *, replace: bool) -> Merged:
    """`surface.surface` is a `Surface`. A grid is written as a GeoTIFF, and points as CSV, named after the top."""
    words = " ".join(re.findall(r"[^\W_]+", surface.top))
    if not unit_key(words) or len(words) > _LONGEST_NAME:
        raise InputError(f"{surface.top[:80]!r} cannot name a top's surface. Give the top with --top.")
    inside = next((each for each in folder.glob("*") if each.name.lower() == "surfaces"), folder / "surfaces")
    suffix, content = surface_bytes(surface.surface.sheet)
    path = next((each for each in surface_files(inside) if mapped_top(surface_name(each), [unit_key(words)])), None)
    if path is None:
        return Merged({Path(inside.name, words + suffix): content}, 1)
    if read_bytes(path, LARGEST_SURFACE) == content or _holds(path, surface.surface.sheet):
        return Merged()
    conflict = f"{inside.name}/{path.name} is another surface of {surface.top}"
    if path.suffix.lower() != suffix or unit_key(path.stem) != unit_key(words):
        return Merged(conflicts=[f"{conflict}, and is kept. Remove it to take the new one."])
    return Merged({Path(inside.name, path.name): content} if replace else {}, 0, [f"{conflict}."])


def _holds(path: Path, sheet: SurfaceNodes) -> bool:
    """Whether the file has the same nodes, in any sign or unit."""
    try:
        old = load_surface(path, {}).nodes
    except InputError:
        return False
    nodes = sheet.nodes.sample(20_000)
    found = old.at(nodes[:, :2])
    met = np.isfinite(found)
    alike = old.values.size == sheet.nodes.values.size and met.mean() > 0.9
    factors = (sign * unit for sign in (1, -1) for unit in (1, FOOT, 1 / FOOT))
    return bool(alike) and any(np.allclose(each * found[met], nodes[met, 2], rtol=0, atol=0.05) for each in factors)
