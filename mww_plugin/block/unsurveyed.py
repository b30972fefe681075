"""The path of a well that has no survey, from what a register of wells says of it."""

from dataclasses import replace

import numpy as np

from mww_plugin.block.path import WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

_BUILD_RADIUS = 700.0  # metres: a usual build of 2.5 degrees in 30 m
_VERTICAL = 5.0  # degrees, within which the trade calls a well vertical
_SIDETRACK_ANGLE = 40.0  # degrees: usual for the North Sea's exploration sidetracks
_SHARE_DEVIATED = 0.7  # of the hole below the seabed, where the kick-off is not known; a judgement
_SHARE_AT_FULL_ANGLE = 0.4  # of the hole, in North Sea wells that give both their final TVD and their steepest angle


def unsurveyed_path(
    vertical: WellPath,
    mudline: float,
    *,
    td_tvd: float | None,
    kickoff: float | None,
    max_inclination: float | None,
    bottom: complex | None,
) -> tuple[WellPath, float]:
    """A path that is vertical to the kick-off, then builds and holds to the final TVD; and its TVDs' rough deviation.

    Lengths are in metres below the drill floor, the angle in degrees. `bottom` is east + i north from the head to TD.
    Without it the azimuth is unknown, and the path keeps the head's x and y. With no kick-off, that lies midway
    between the seabed and the deepest one that the angle allows. With neither a final TVD nor a bottom the path stays
    vertical, and the deviation is the depth that such a well usually loses.
    """
    td, reach = vertical.td, abs(bottom or 0)
    if kickoff is not None and not 0 < kickoff < td:
        kickoff = None  # registers write 0 for none
    if reach > 0.95 * (td - mudline):
        raise InputError("bottom_x and bottom_y lie farther from the wellhead than the well is long. Correct them.")
    if td_tvd and not mudline < td_tvd <= td + 5:
        raise InputError("td_tvd_m must lie below the seabed or ground, and cannot exceed td_md_m. Correct one.")
    if td_tvd:
        lost, share = td - td_tvd, 0.08 if kickoff else 0.15
    elif reach:
        # As a straight slant over the lower hole would lose.
        slant = max(td - kickoff if kickoff else _SHARE_DEVIATED * (td - mudline), reach / 0.95)
        lost, share = slant - np.sqrt(slant**2 - reach**2), 0.4
    else:
        angle = max_inclination or (_SIDETRACK_ANGLE if kickoff else 0.0)
        lost = _SHARE_AT_FULL_ANGLE * (td - (kickoff or mudline)) * _slant(angle)
        return vertical, lost if angle > _VERTICAL else 0.0
    if lost < 0.01:
        return vertical, 0.0
    if kickoff is None or kickoff >= td - lost:  # then a sidetrack's parent was already inclined
        steepest = max(max_inclination or 60.0, 1.0)
        kickoff = (mudline + max(td - max(lost / _slant(steepest), 1.5 * reach), mudline)) / 2
    along = np.maximum(vertical.md - kickoff, 0.0)
    # A short bore must turn faster than usual to level off at its final depth.
    radius = min(_BUILD_RADIUS, (td - lost - kickoff) / 2)
    angles = np.linspace(0.0, min(np.pi / 2, along[-1] / radius), 200)
    tilt = np.minimum(along / radius, np.interp(lost, _depth_lost(along[-1], angles, radius), angles))
    shortfall, aside = _depth_lost(along, tilt, radius), np.cumsum(np.sin(tilt))
    path = replace(vertical, tvd=vertical.md - shortfall * lost / shortfall[-1], inclination=np.degrees(tilt))
    if bottom:
        offset, azimuth = bottom * aside / aside[-1], np.degrees(np.arctan2(bottom.real, bottom.imag)) % 360
        path = replace(path, x=path.x + offset.real, y=path.y + offset.imag, azimuth=np.full_like(tilt, azimuth))
    return path, float(share * lost)


def _slant(angle: float) -> float:
    """The vertical depth lost for each metre of hole at this inclination in degrees."""
    return float(1 - np.cos(np.radians(min(angle, 90.0))))


def _depth_lost(along: Array, tilt: Array, radius: float) -> Array:
    """MD less TVD at `along` metres below the kick-off: R (i - sin i) in the build, and 1 - cos i per metre held."""
    return radius * (tilt - np.sin(tilt)) + (along - radius * tilt) * (1 - np.cos(tilt))
