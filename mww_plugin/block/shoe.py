"""One step of a casing programme."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Shoe:
    """Where a section ends, in metres along the hole, and what is stated of it. Sizes are in inches, weights in sg.

    `mud` drills the section, or is the weight to which it rises from `start_mud`. `leak_off` was tested at its shoe,
    so it serves the next one.
    """

    md: float
    hole: float = math.nan
    casing: float = math.nan
    mud: float = math.nan
    leak_off: float = math.nan
    riserless: bool | None = None
    start_mud: float = math.nan
    liner: bool | None = None
