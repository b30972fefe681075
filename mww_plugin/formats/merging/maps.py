"""The files of a block that belong to no well: faults, surfaces and settings."""

from collections.abc import Sequence

from mww_plugin.common.errors import InputError
from mww_plugin.formats.merging.changes import Changes
from mww_plugin.formats.merging.gathering import Reading
from mww_plugin.formats.sources.found import FoundFault, FoundSurface, Merged, SettingsFile, Skipped


def merge_maps(changes: Changes, readings: Sequence[Reading]) -> None:
    from mww_plugin.formats.faults import merge_faults
    from mww_plugin.formats.surface_folder import merge_surface

    faults = [fault for reading in readings for fault in reading.of(FoundFault)]
    _take(changes, merge_faults(changes.folder, faults, replace=changes.replace), "the faults")
    for reading in readings:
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


def _take(changes: Changes, merged: Merged, origin: str) -> None:
    changes.conflicts += merged.conflicts
    for path, content in merged.files.items():
        target = changes.folder / path
        if changes.files.get(target, content) == content or changes.conflict(
            f"{origin} and an earlier file would both be {path.name}."
        ):
            changes.files[target] = content
