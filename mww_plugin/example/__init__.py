"""A synthetic onshore block with known pressures, for the demonstration and for scoring against the truth."""

from pathlib import Path

from mww_plugin.example.field import build_field
from mww_plugin.example.simulation import overpressured_well, surprise_target
from mww_plugin.example.wells import WellPlan
from mww_plugin.example.writer import write_block

__all__ = ["WellPlan", "build_field", "overpressured_well", "surprise_target", "write_block", "write_example"]


def write_example(folder: Path, *, seed: int = 0) -> None:
    """Write drilled wells C1 to C12 and the planned wells P1 and P2 into an existing empty folder.

    The same seed gives the same bytes.
    """
    field = build_field(seed=seed)
    write_block(folder, field, [*field.wells, surprise_target(field)])
