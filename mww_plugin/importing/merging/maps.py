"""The files of a block that belong to no well: faults, surfaces and settings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
import shapely

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import working_crs
from mww_plugin.formats.maps.facts import move
from mww_plugin.importing.found import FoundFault, FoundHead, FoundSurface, Merged, SettingsFile, Skipped
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.gathering import Reading
from mww_plugin.importing.merging.heads import block_claims

_FARTHEST = 100_000  # metres from a file's faults to the nearest well


def merge_maps(changes: Changes, readings: Sequence[Reading], imported: Iterable[FoundHead]) -> None:
    """Adds them to `changes`, and notes faults that lie far from every well."""
    from mww_plugin.importing.merging.faults import merge_faults
    from mww_plugin.importing.merging.surfaces import merge_surface

    faults = [fault for reading in readings for fault in reading.of(FoundFault)]
    _take(changes, merge_faults(changes.folder, faults, replace=changes.replace), "the faults")
    wells = changes.tables["wells"]
    held = (claim.head for row in wells.table for claim in block_claims(wells, row)) if faults else ()
    heads = [head for head in (*imported, *held) if head.x is not None and head.crs]
    for reading in readings:
        if (away := _distance_to_wells(heads, reading.of(FoundFault))) > _FARTHEST:
            changes.notes.append(f"{reading.name}: its faults are {away / 1000:,.0f} km from any well. Check its CRS.")
        for surface in reading.of(FoundSurface):
            try:
                _take(changes, merge_surface(changes.folder, surface, replace=changes.replace), reading.name)
            except InputError as error:
                reading.lost.append(Skipped(f"the surface of {surface.top[:60]}", str(error)))
        for settings in reading.of(SettingsFile):
            content = settings.path.read_bytes()
            own = next((each for each in changes.folder.glob("*") if each.name.lower() == "settings.toml"), None)
            if own is None or (
                own.read_bytes() != content and changes.conflict(f"The block has other settings than {reading.name}.")
            ):
                _take(changes, Merged({own or changes.folder / "settings.toml": content}), reading.name)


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


def _take(changes: Changes, merged: Merged, origin: str) -> None:
    changes.conflicts += merged.conflicts
    for path, content in merged.files.items():
        target = changes.folder / path
        if changes.files.get(target, content) == content or changes.conflict(
            f"{origin} and an earlier file would both be {path.name}."
        ):
            changes.files[target] = content
