"""A well's depth datum and its path."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import wellpathpy

from mww_plugin.block.frozen import ReadOnlyArrays
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array, running_mean

LONGEST_WELL = 20_000.0
_DIRECTION_SPAN = 61  # metres over which rounded positions are averaged before an angle is taken from them


@dataclass(frozen=True, kw_only=True)
class Datum:
    """The drill floor's height above sea level, and either the water depth or the ground's height, in metres."""

    kb: float
    water_depth: float | None = None
    ground: float | None = None

    def __post_init__(self) -> None:
        if (self.water_depth is None) == (self.ground is None):
            raise InputError("give either water_depth_m (offshore) or ground_m (onshore); neither is taken as zero.")
        if self.water_depth is not None and not (0 <= self.water_depth <= 4000 and 0 <= self.kb <= 200):
            raise InputError("water_depth_m must be 0 to 4,000 m and kb_m 0 to 200 m above the sea. Check the units.")
        if self.ground is not None and not 0 <= self.kb - self.ground <= 50:
            raise InputError("kb_m must be 0 to 50 m above ground_m. Give both as heights above sea level.")

    @property
    def offshore(self) -> bool:
        """Whether the well stands in water, even water of no depth."""
        return self.water_depth is not None

    @property
    def mudline(self) -> float:
        """Vertical depth of the seabed or the ground below the drill floor."""
        return self.kb + (self.water_depth or 0.0) - (self.ground or 0.0)


@dataclass(frozen=True, eq=False)
class WellPath(ReadOnlyArrays):
    """Positions at each metre from the drill floor to TD. Azimuths are clockwise from grid north."""

    md: Array
    tvd: Array
    x: Array
    y: Array
    inclination: Array
    azimuth: Array

    @classmethod
    def vertical(cls, x: float, y: float, td: float) -> "WellPath":
        """Straight down from a head at x and y to a TD in metres."""
        md = _each_metre(td)
        # One number stands for all the metres, since a basin has thousands of such wells.
        return cls(md, md, *(np.broadcast_to(float(each), md.shape) for each in (x, y, 0, 0)))

    @classmethod
    def from_angles(cls, x: float, y: float, td: float, md: Array, inclination: Array, azimuth: Array) -> "WellPath":
        """By minimum curvature, from a vertical start at the head, and straight on from the last station to TD."""
        md, tilt, turn = np.asarray(md, float), np.radians(inclination), np.radians(azimuth)
        _require_stations(md)
        if np.any((tilt < 0) | (tilt >= np.pi)):
            raise InputError("inclination_deg must be from 0 (vertical) to under 180.")
        directions = np.column_stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
        if md[0] > 0:
            md, directions = np.append(0.0, md), np.vstack([(0.0, 0.0, 1.0), directions])
        dense = np.union1d(_each_metre(td), md[md < td])
        tilt, turn = _angles(*_along_arcs(dense, md, directions).T)
        north_east_down = wellpathpy.deviation(dense, tilt, turn).minimum_curvature()
        return cls(dense, north_east_down.depth, x + north_east_down.easting, y + north_east_down.northing, tilt, turn)

    @classmethod
    def from_positions(cls, x: float, y: float, td: float, md: Array, positions: Array) -> "WellPath":
        """From rows of TVD, x and y. The angles are smoothed, because such positions are usually rounded."""
        md, positions = np.asarray(md, float), np.asarray(positions, float)
        _require_stations(md)
        if md[0] > 0:
            md, positions = np.append(0.0, md), np.vstack([(0.0, x, y), positions])
        if np.any(positions[:, 0] > md + 5) or np.any(positions[:, 0] < -1):
            raise InputError("tvd_m must count down from the drill floor, and cannot exceed md_m. Check the datum.")
        if np.hypot(*(positions[:, 1:] - (x, y)).T).max() > max(md[-1], td) + 200:
            raise InputError("the path lies far from the wellhead. Give x and y as map coordinates in the well's crs.")
        if len(md) == 1:
            return cls.vertical(x, y, td)
        if td > md[-1]:
            earlier = max(np.searchsorted(md, md[-1] - _DIRECTION_SPAN / 2) - 1, 0)
            heading = (positions[-1] - positions[earlier]) / (md[-1] - md[earlier])
            md, positions = np.append(md, td), np.vstack([positions, positions[-1] + heading * (td - md[-1])])
        dense = _each_metre(td)
        tvd, east, north = (np.interp(dense, md, column) for column in positions.T)
        slopes = (running_mean(np.gradient(values, dense), _DIRECTION_SPAN) for values in (north, east, tvd))
        return cls(dense, tvd, east, north, *_angles(*slopes))

    @property
    def td(self) -> float:
        """The measured depth of the well's end, in metres below the drill floor."""
        return float(self.md[-1])

    def tvd_at(self, md: Array | float) -> Array:
        """Below TD the path is taken as vertical, so that a prognosed top down there keeps its depth."""
        return np.interp(md, self.md, self.tvd) + np.maximum(md - self.td, 0.0)

    def md_at(self, tvd: float) -> float:
        """Where the well first reaches this vertical depth."""
        first = int((self.tvd >= tvd).argmax())
        if not self.tvd[first] >= tvd:
            return self.td + tvd - float(self.tvd[-1])
        after = max(first, 1)
        return float(np.interp(tvd, self.tvd[after - 1 : after + 1], self.md[after - 1 : after + 1]))

    def table(self) -> pd.DataFrame:
        """The path as a table, with a row for each metre."""
        names = ("md_m", "tvd_m", "x", "y", "inclination_deg", "azimuth_deg")
        return pd.DataFrame(dict(zip(names, vars(self).values(), strict=True)))


def _each_metre(td: float) -> Array:
    if not 1 <= td <= LONGEST_WELL:
        raise InputError(f"td_md_m must be from 1 to {LONGEST_WELL:,.0f} m. Check its unit.")
    md = np.append(np.arange(0.0, td - 1e-6), td)
    md.flags.writeable = False  # so that a vertical path's two depths stay one array
    return md


def _require_stations(md: Array) -> None:
    if not len(md) or md[0] < 0 or np.any(np.diff(md) <= 0):
        raise InputError("survey stations need different depths, from zero down. Remove the repeated one.")


def _along_arcs(md: Array, stations: Array, directions: Array) -> Array:
    """The direction at any depth. It turns evenly between stations, as on the arcs of minimum curvature."""
    place = np.interp(md, stations, np.arange(len(stations)))
    above = place.astype(int)
    upper, lower = directions[above], directions[np.minimum(above + 1, len(stations) - 1)]
    dogleg = np.maximum(np.arccos(np.clip((upper * lower).sum(axis=1), -1, 1)), 1e-9)[:, None]
    share = (place - above)[:, None]
    return (np.sin((1 - share) * dogleg) * upper + np.sin(share * dogleg) * lower) / np.sin(dogleg)


def _angles(north: Array, east: Array, down: Array) -> tuple[Array, Array]:
    azimuth = np.round(np.degrees(np.arctan2(east, north)), 9) % 360
    return np.degrees(np.arctan2(np.hypot(north, east), down)), azimuth
