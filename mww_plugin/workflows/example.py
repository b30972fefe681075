"""Writing the synthetic example block."""

from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.example import write_example
from mww_plugin.formats.results.folder import new_folder


def make_example(folder: str | Path, *, seed: int = 0) -> Path:
    """Write drilled wells C1 to C12 and the planned well P1 into a new or empty folder."""
    if seed < 0:
        raise InputError("The seed must be a whole number from 0 up.")
    with new_folder(Path(folder)) as staging:
        write_example(staging, seed=seed)
    return Path(folder)
