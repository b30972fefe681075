"""Two things that the wall model leaves out, estimated so that they can be flagged: bedding and temperature."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.lithology import Lithology

_GRADIENTS = (5.0, 100.0)  # C/km; a bottom-hole temperature that gives one outside these is a mistake


def bedding_angle(rock: Rock, offsets: Sequence[Well]) -> Array:
    """asin |t . n| in degrees, for the hole's direction t and the beds' normal n: 90 across the beds, 0 along them.

    NaN in rock that is known not to be shale.
    """
    rows = rock.rows
    tilt, turn = np.radians(rows.inclination), np.radians(rows.azimuth)
    east, north = bed_slopes(rows, offsets)
    along_normal = np.cos(tilt) - np.sin(tilt) * (east * np.sin(turn) + north * np.cos(turn))
    angle = np.degrees(np.arcsin(np.minimum(np.abs(along_normal) / np.sqrt(1 + east**2 + north**2), 1.0)))
    return np.where(rock.is_any(Lithology.SHALE, Lithology.UNKNOWN), angle, np.nan)


def bed_slopes(rows: DepthGrid, offsets: Sequence[Well]) -> Array:
    """The beds' gain in depth for each metre east and north, at each row. It is linear between the well's tops.

    Each top is a plane through its nearest picks, by weighted least squares. A pick counts for less with distance,
    and the slope is drawn towards level, so that picks in a line or side by side give no dip that they cannot show.
    """
    well, picks = rows.well, defaultdict(list)
    others = sorted((each for each in offsets if each.name != well.name), key=lambda each: _apart(rows, each))
    for other in others[: 3 * int(constants.DIP_WELLS)]:
        for key, _, point in _picks(other):
            picks[key].append(point)
    depths, slopes = [], []
    for key, md, own in _picks(well):
        if key in picks:
            points = np.array([own, *picks[key]]) - (*own[:3], 0.0)
            distance = np.hypot(points[:, 0], points[:, 1])
            near = np.argsort(distance, kind="stable")[: int(constants.DIP_WELLS) + 1]
            east, north, depth, doubt = points[near].T
            scatter = np.hypot(constants.PICK_SCATTER + constants.TOP_ROUGHNESS * distance[near], doubt)
            design = np.column_stack([east, north, np.ones(len(near))]) / scatter[:, None]
            prior = np.diag([1.0, 1.0, 0.0]) / constants.USUAL_SLOPE**2
            depths.append(md)
            slopes.append(np.linalg.solve(design.T @ design + prior, design.T @ (depth / scatter))[:2])
    if not depths:
        return np.zeros((2, len(rows)))
    return np.array([np.interp(rows.md, depths, each) for each in np.transpose(slopes)])


def _picks(well: Well) -> Iterator[tuple[str, float, list[float]]]:
    """Each first entry into a unit: its key, its measured depth, and its x, y, TVDSS and uncertainty."""
    path, first = well.path, dict[str, tuple[float, float]]()
    for top in sorted(well.picks, key=lambda top: (top.md, top.key)):
        if top.key and top.md <= path.td:
            first.setdefault(top.key, (top.md, np.hypot(top.uncertainty or 0.0, well.depth_uncertainty_m)))
    md, doubt = np.array(list(first.values()), float).reshape(-1, 2).T
    x, y, tvd = (np.interp(md, path.md, values) for values in (path.x, path.y, path.tvd))
    return zip(first, md.tolist(), np.column_stack([x, y, tvd - well.datum.kb, doubt]).tolist(), strict=True)


def _apart(rows: DepthGrid, well: Well) -> float:
    return float(np.hypot(well.path.x[-1] - rows.place[0], well.path.y[-1] - rows.place[1]))


class Temperature(NamedTuple):
    """At a well's deepest point, in degrees C, and how many wells' bottom-hole values gave it: 0 for the setting."""

    celsius: float
    wells: int


def deepest_temperature(rows: DepthGrid, wells: Sequence[Well]) -> Temperature | None:
    """T = T0 + G z, for the burial z. None if neither the settings nor any of these wells give a gradient G.

    Each well gives G = (BHT - T0) / z. Their mean is weighted by nearness and by z squared, since an error in a
    temperature matters less over a greater depth. Circulation cools a hole, so uncorrected values read low.
    """
    gradient, found = rows.settings.block.temperature_gradient_c_km, []
    for well in () if gradient else wells:
        burial = (well.path.tvd.max() - well.datum.mudline) / 1000
        own = ((well.bottom_temperature_c or np.nan) - constants.SURFACE_TEMPERATURE) / burial
        if _GRADIENTS[0] <= own <= _GRADIENTS[1]:
            found.append((own, burial**2 / (1 + (_apart(rows, well) / constants.TEMPERATURE_DISTANCE) ** 2)))
    if found:
        gradients, weights = np.transpose(found)
        gradient = float(np.average(gradients, weights=weights))
    if not gradient:
        return None
    return Temperature(float(constants.SURFACE_TEMPERATURE + gradient * rows.burial.max() / 1000), len(found))
