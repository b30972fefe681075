"""A top's depth on a grid around the wells, and its contours."""

import contourpy
import numpy as np
import shapely
from scipy.spatial.distance import cdist

from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.layer_model import Structure
from mww_plugin.structure.surfaces import SeismicStructure

_CELLS, _CELLS_ON_SEISMIC = 100, 200
_MARGINS_ON_SEISMIC = 4
_LEAST_MARGIN = 500.0
_USUAL_LEVELS, _MOST_LEVELS = 12, 500


def depth_grid(structure: Structure, index: int) -> tuple[Array, Array, Array]:
    """Eastings, northings, and depths by northing and easting.

    NaN from half a well spacing outside the wells, or from two spacings where the top has a seismic surface.
    """
    succession = structure.succession
    picked = succession.picked[:, index]
    wells, parents = succession.xy[picked, index], succession.parents[picked]
    spacing = np.where(parents[:, None] == parents, np.inf, cdist(wells, wells)).min(axis=1)
    margin = max(float(np.median(spacing)) / 2, _LEAST_MARGIN) if np.isfinite(spacing).all() else _LEAST_MARGIN
    area = shapely.multipoints(wells).convex_hull.buffer(margin)
    tied = structure.tied.get(index) if isinstance(structure, SeismicStructure) else None
    widest, cells = (area.buffer((_MARGINS_ON_SEISMIC - 1) * margin), _CELLS_ON_SEISMIC) if tied else (area, _CELLS)
    west, south, east, north = widest.bounds
    x, y = np.linspace(west, east, cells), np.linspace(south, north, cells)
    xy = np.stack(np.meshgrid(x, y), axis=-1)
    inside, depth = shapely.contains_xy(area, xy[..., 0], xy[..., 1]), np.full((cells, cells), np.nan)
    if tied:
        inside |= tied.covers(xy.reshape(-1, 2)).reshape(cells, cells)
    if inside.any():
        depth[inside] = structure.depths(xy[inside], only=index)[index]
    return x, y, depth


def contour_lines(structure: Structure, index: int, interval: float | None) -> list[tuple[float, Array]]:
    """The lines of equal depth of the top with this index, each as its depth and its positions."""
    if interval is not None and not 0 < interval < np.inf:
        raise InputError("The contour interval must be above zero. Give it in metres, such as 50.")
    x, y, depth = depth_grid(structure, index)
    known = depth[np.isfinite(depth)]
    if not len(known) or np.ptp(known) < 0.01:
        return []
    step = interval or _round_interval(float(np.ptp(known)) / _USUAL_LEVELS)
    if np.ptp(known) / step > _MOST_LEVELS:
        raise InputError(f"An interval of {step:g} m gives over {_MOST_LEVELS} contours. Choose a wider one.")
    generator = contourpy.contour_generator(x, y, np.ma.masked_invalid(depth), line_type="Separate")
    levels = step * np.arange(np.ceil(known.min() / step), np.floor(known.max() / step) + 1) + 0.0
    return [(float(level), np.asarray(line)) for level in levels for line in generator.lines(level) if len(line) > 1]


def _round_interval(least: float) -> float:
    decade = 10 ** np.floor(np.log10(max(least, 1.0)))
    return float(next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least))
