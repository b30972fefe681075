"""A survey that does not fit the well's TD."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.block.findings import how_to_confirm
from mww_plugin.block.path import WellPath
from mww_plugin.common.units import FOOT

_TOO_LONG = 1.5  # times TD
_UNSURVEYED_SHARE, _UNSURVEYED_LENGTH = 0.25, 300.0  # of TD, and metres; the most in the North Sea's surveys is 21%
_DESIGN_STATIONS = 4  # the head, the kick-off, the end of the build and one more


def is_in_feet(last_station: float, td: float) -> bool:
    """Whether a survey that was read as metres ends where the well does only if it is in feet."""
    return 1 - _UNSURVEYED_SHARE <= last_station * FOOT / td <= 1.03


def survey_doubt(stations: Sequence[float], path: WellPath) -> str:
    """What is wrong with a survey whose stations are at these measured depths in metres, or nothing."""
    end, confirm = max(stations), how_to_confirm("path")
    opening = f"the survey ends at {end:,.0f} m, but TD is {path.td:,.0f} m"
    if is_in_feet(end, path.td):
        return f"{opening}, so it seems to be in feet, and is not used. Correct its headings. {confirm}"
    if end > _TOO_LONG * path.td:
        return f"{opening}. Correct one of them, or its unit. {confirm}"
    if path.td - end <= max(_UNSURVEYED_SHARE * path.td, _UNSURVEYED_LENGTH):
        return ""
    if abs(end / FOOT / path.td - 1) < 0.01:
        return f"{opening}. If it is in metres, head it so, and otherwise add the rest. {confirm}"
    # A design may end at the top of the tangent that it holds to TD, or in it.
    last = np.abs(path.md - end + 15) <= 15
    is_held = np.ptp(path.inclination[last]) + np.ptp(path.azimuth[last]) < 1e-6
    if path.inclination[-1] > 5 and (is_held or len(stations) <= _DESIGN_STATIONS):
        return ""
    return f"{opening}, and below it the path is only carried straight on. Add the rest. {confirm}"
