"""A synthetic onshore block with known pressures, for the demonstration and for scoring against the truth."""

from pathlib import Path

from mww_plugin.example.field import Field, build_field
from mww_plugin.example.simulation import overpressured_well
from mww_plugin.example.wells import WellPlan
from mww_plugin.example.writer import write_block

__all__ = ["Field", "WellPlan", "build_field", "overpressured_well", "write_block", "write_example"]


def write_example(folder: Path, *, seed: int = 0) -> None:
    """Write drilled wells C1 to C12 and the planned well P1 into an existing empty folder.

    The same seed gives the same bytes.
    """
    write_block(folder, build_field(seed=seed))
