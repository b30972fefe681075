"""A vertical section under a line on the map, and the block's surfaces in it. Depths are below sea level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from mww_plugin.block.top_edits import LARGEST_UNCERTAINTY, in_order
from mww_plugin.block.well import Well
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.layer_model import Structure
from mww_plugin.structure.succession import Horizon

STRAY = 30.0  # metres by which a path may stray from its curtain
_DEVIATED = 250.0  # metres of departure from which a path has a direction of its own
_SHORTEST_WING, _LONGEST_WING = 400.0, 15_000.0
_HEADING_SPAN = 0.25  # the share of a line's length, on either side, over which its direction is taken
_UNCERTAINTY_STATIONS = 25


@dataclass(frozen=True)
class Curtain:
    """`line` is in the block's CRS. Distances count along it from its start."""

    line: shapely.LineString

    @classmethod
    def along(cls, well: Well, offsets: Sequence[Array]) -> "Curtain":
        """Under the path and straight on at both ends, or through a vertical well towards its leading offset.

        `offsets` are their places on the map, best first.
        """
        track = np.column_stack([well.path.x, well.path.y])
        away = np.hypot(*(np.reshape(offsets, (-1, 2)) - track[-1]).T)
        apart = np.flatnonzero(away > _DEVIATED)
        wing = 1.15 * max(away[apart[:2]], default=0.0)
        if (departure := float(np.hypot(*(track - track[0]).T).max())) > _DEVIATED:
            points = shapely.get_coordinates(shapely.LineString(track).simplify(STRAY))
            back, on, wing = points[0] - points[1], points[-1] - points[-2], min(wing, departure)
        else:
            points, on = track[-1:], offsets[apart[0]] - track[-1] if len(apart) else np.array([1.0, 0.0])
            on = on if on[0] >= 0 else -on  # west is on the left
            back = -on
        wing = float(np.clip(wing, _SHORTEST_WING, _LONGEST_WING))
        ends = [point + wing * way / np.hypot(*way) for point, way in ((points[0], back), (points[-1], on))]
        return cls(shapely.LineString([ends[0], *points, ends[1]]))

    def xy(self, distance: Array) -> Array:
        """The positions at these distances."""
        return np.asarray(shapely.get_coordinates(shapely.line_interpolate_point(self.line, distance)))

    def project(self, x: Array, y: Array) -> tuple[Array, Array]:
        """For each position, the distance along the line of its nearest point, and how far off that it is."""
        points = shapely.points(x, y)
        return np.asarray(shapely.line_locate_point(self.line, points)), np.asarray(shapely.distance(self.line, points))

    def shadow(self, x: Array, y: Array) -> Array:
        """The distances of a path, cast square onto the line where it ends. Nearest points would jump at a bend."""
        end, reach = float(self.project(x[-1:], y[-1:])[0][0]), _HEADING_SPAN * self.line.length
        (way,) = np.diff(self.xy(np.clip([end - reach, end + reach], 0, self.line.length)), axis=0)
        return np.asarray(end + np.column_stack([x - x[-1], y - y[-1]]) @ way / max(np.hypot(*way), 1e-9))

    def crossings(self, trace: shapely.Geometry) -> list[float]:
        """Where it meets a fault. A polygon's heave gives one place, in its middle."""
        parts = (each for each in shapely.get_parts(self.line.intersection(trace)) if not each.is_empty)
        return [float(self.line.project(each.centroid)) for each in parts]


class Profiles(NamedTuple):
    """A row of depths, and of their standard deviations, for each of the horizons."""

    horizons: list[Horizon]
    depth: Array
    uncertainty: Array


def profiles(structure: Structure, xy: Array, ground: Array, keys: set[str], tied: Well) -> Profiles:
    """The surfaces of the units with these keys, at these evenly spaced positions, and never above `ground`.

    Near the well `tied`, which may be a planned one, the surfaces bend to its tops, which may have been
    picked or pasted, and take their uncertainty. That fades out by the nearest other well.
    """
    horizons = structure.succession.horizons
    depth, stations = structure.depths(xy), np.linspace(0, len(xy) - 1, _UNCERTAINTY_STATIONS).round().astype(int)
    spreads = np.array([structure.uncertainty(np.tile(xy[each], (len(horizons), 1))) for each in stations]).T
    uncertainty = np.array([np.interp(np.arange(len(xy)), stations, each) for each in spreads])
    picks, path = {top.key: top for top in reversed(in_order(tied.picks))}, tied.path
    shown = [index for index, each in enumerate(horizons) if each.key in keys and not each.after]
    if own := [index for index in shown if horizons[index].key in picks]:
        tops = [picks[horizons[index].key] for index in own]
        md = np.array([top.md for top in tops])
        places = np.column_stack([np.interp(md, path.md, path.x), np.interp(md, path.md, path.y)])
        misses = path.tvd_at(md) - tied.datum.kb - structure.depths(places)[own, range(len(own))]
        for index in shown:
            east, north, miss, spread = (
                np.interp(index, own, each) for each in (*places.T, misses, [top.uncertainty or 0.0 for top in tops])
            )
            reach = max(np.hypot(*(structure.succession.xy[:, index] - (east, north)).T).min(), _DEVIATED)
            share = np.cos(np.pi / 2 * np.minimum(np.hypot(*(xy - (east, north)).T) / reach, 1)) ** 2
            depth[index] += share * miss
            uncertainty[index] += share * (spread - uncertainty[index])
    outcrops = structure.succession.at_surface.sum(axis=0) > 0.8 * structure.succession.picked.sum(axis=0)
    ordered = np.maximum.accumulate(np.where(outcrops[:, None], ground, np.maximum(depth, ground))[shown])
    return Profiles([horizons[index] for index in shown], ordered, np.minimum(uncertainty[shown], LARGEST_UNCERTAINTY))
