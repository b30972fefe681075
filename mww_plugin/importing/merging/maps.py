"""The files of a block that belong to no well: faults, surfaces and settings."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import shapely

from mww_plugin.block.names import unit_key
from mww_plugin.block.surface import SurfaceNodes, mapped_top
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.formats.coordinates import move, working_crs
from mww_plugin.formats.folder.surface_folder import load_surface, surface_files, surface_name
from mww_plugin.formats.maps.surface_file import LARGEST_SURFACE, surface_bytes
from mww_plugin.formats.tables.table import read_bytes
from mww_plugin.importing.found import FoundFault, FoundHead, FoundSurface, SettingsFile, Skipped
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.faults import merge_faults
from mww_plugin.importing.merging.gathering import Reading
from mww_plugin.importing.merging.heads import block_claims

_FARTHEST = 100_000  # metres from a file's faults to the nearest well
_LONGEST_NAME = 60


def merge_maps(changes: Changes, readings: Sequence[Reading], imported: Iterable[FoundHead]) -> None:
    """Adds them to `changes`, and notes faults that lie far from every well."""
    faults = [fault for reading in readings for fault in reading.of(FoundFault)]
    merge_faults(changes, faults)
    wells = changes.tables["wells"]
    held = (claim.head for row in wells.table for claim in block_claims(wells, row)) if faults else ()
    heads = [head for head in (*imported, *held) if head.x is not None and head.crs]
    for reading in readings:
        if (away := _distance_to_wells(heads, reading.of(FoundFault))) > _FARTHEST:
            changes.notes.append(f"{reading.name}: its faults are {away / 1000:,.0f} km from any well. Check its CRS.")
        for surface in reading.of(FoundSurface):
            try:
                _merge_surface(changes, surface, reading.name)
            except InputError as error:
                reading.lost.append(Skipped(f"the surface of {surface.top[:60]}", str(error)))
        for settings in reading.of(SettingsFile):
            own, content = changes.place("settings.toml"), settings.path.read_bytes()
            differs = own.exists() and own.read_bytes() != content
            if not own.exists() or (differs and changes.conflict(f"The block has other settings than {reading.name}.")):
                changes.put(own, content, reading.name)


def _distance_to_wells(heads: Sequence[FoundHead], faults: Sequence[FoundFault]) -> float:
    distances = []
    for head in heads if faults else ():
        with suppress(InputError):
            points = shapely.get_coordinates([each.geometry for each in faults if each.crs == faults[0].crs])
            metric = working_crs(faults[0].crs, *points[0])
            well = move(np.array([[head.x, head.y]]), head.crs, metric)
            distances.append(np.hypot(*(move(points, faults[0].crs, metric) - well).T).min())
            if distances[-1] < _FARTHEST:
                break
    return min(distances, default=0.0)


def _merge_surface(changes: Changes, surface: FoundSurface, origin: str) -> None:
    """A grid is written as a GeoTIFF, and points as CSV, named after the top."""
    words = " ".join(re.findall(r"[^\W_]+", surface.top))
    if not unit_key(words) or len(words) > _LONGEST_NAME:
        raise InputError(f"{surface.top[:80]!r} cannot name a top's surface. Give the top with --top.")
    inside, (suffix, content) = changes.place("surfaces"), surface_bytes(surface.surface.sheet)
    path = next((each for each in surface_files(inside) if mapped_top(surface_name(each), [unit_key(words)])), None)
    if path is None:
        changes.put(inside / (words + suffix), content, origin)
    elif read_bytes(path, LARGEST_SURFACE) != content and not _holds(path, surface.surface.sheet):
        conflict = f"{inside.name}/{path.name} is another surface of {surface.top}"
        if path.suffix.lower() != suffix or unit_key(path.stem) != unit_key(words):
            changes.conflict(f"{conflict}, and is kept. Remove it to take the new one.")
        elif changes.conflict(f"{conflict}."):
            changes.put(path, content, origin)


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
