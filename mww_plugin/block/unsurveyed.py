"""The path of a well that has no survey, from what a register of wells says of it."""

import numpy as np

from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

_BUILD_RADIUS = 700.0  # metres: a usual build of 2.5 degrees in 30 m
_VERTICAL = 5.0  # degrees, within which the trade calls a well vertical
_SIDETRACK_ANGLE = 40.0  # degrees: usual for the North Sea's exploration sidetracks
_SHARE_AT_FULL_ANGLE = 0.4  # of the hole, in North Sea wells that give both their final TVD and their steepest angle


def unsurveyed_path(
    vertical: WellPath, mudline: float, *, td_tvd: float | None, kickoff: float | None, max_inclination: float | None
) -> tuple[WellPath, float]:
    """A path that is vertical to the kick-off, then builds and holds to the final TVD; and its TVDs' rough deviation.

    Lengths are in metres below the drill floor, the angle in degrees. The azimuth is unknown, so the path keeps the
    head's x and y. With no kick-off, it lies midway between the seabed and the deepest one that the angle allows.
    With no final TVD the path stays vertical, and the deviation is the depth that such a well usually loses.
    """
    td = vertical.td
    if max_inclination is not None and not 0 <= max_inclination < 180:
        raise InputError("max_inclination_deg must be from 0 to under 180. Correct it.")
    if kickoff is not None and not 0 < kickoff < td:
        kickoff = None  # registers write 0 for none
    if not td_tvd:
        angle = max_inclination or (_SIDETRACK_ANGLE if kickoff else 0.0)
        lost = _SHARE_AT_FULL_ANGLE * (td - (kickoff or mudline)) * _slant(angle)
        return vertical, lost if angle > _VERTICAL else 0.0
    if not mudline < td_tvd <= td + 5:
        raise InputError("td_tvd_m must lie below the seabed or ground, and cannot exceed td_md_m. Correct one.")
    lost = td - td_tvd
    if lost <= 0:
        return vertical, 0.0
    if kickoff is None or kickoff >= td_tvd:  # then a sidetrack's parent was already inclined
        deepest = max(td - lost / _slant(max(max_inclination or 60.0, 1.0)), mudline)
        start, share = (mudline + deepest) / 2, 0.15
    else:
        start, share = kickoff, 0.08
    along = np.maximum(vertical.md - start, 0.0)
    # A short bore must turn faster than usual to level off at its final depth.
    radius = min(_BUILD_RADIUS, (td_tvd - start) / 2)
    angles = np.linspace(0.0, min(np.pi / 2, along[-1] / radius), 200)
    hold = np.interp(lost, _depth_lost(along[-1], angles, radius), angles)
    tilt = np.minimum(along / radius, hold)
    shortfall = _depth_lost(along, tilt, radius)
    tvd = vertical.md - shortfall * lost / shortfall[-1]
    return WellPath(vertical.md, tvd, vertical.x, vertical.y, np.degrees(tilt), vertical.azimuth), share * lost


def _slant(angle: float) -> float:
    """The vertical depth lost for each metre of hole at this inclination in degrees."""
    return float(1 - np.cos(np.radians(min(angle, 90.0))))


def _depth_lost(along: Array, tilt: Array, radius: float) -> Array:
    """MD less TVD at `along` metres below the kick-off: R (i - sin i) in the build, and 1 - cos i per metre held."""
    return radius * (tilt - np.sin(tilt)) + (along - radius * tilt) * (1 - np.cos(tilt))
