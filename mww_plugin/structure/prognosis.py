"""Where a path meets the block's surfaces, and which of the units it is likely to find."""

from typing import NamedTuple

import numpy as np

from mww_plugin.block.path import LONGEST_WELL, Datum, WellPath
from mww_plugin.block.top_edits import LARGEST_UNCERTAINTY, THINNEST_UNIT
from mww_plugin.physics.arrays import Array
from mww_plugin.structure.layer_model import Structure

_STATION_SPACING = 40.0
_NEAR_HORIZONTAL = 80.0
# A group that is left out costs every tie within it, so it is listed on less evidence.
_LIKELY, _LIKELY_GROUP = 0.5, 0.25


class Expected(NamedTuple):
    """A top below sea level, its standard deviation, and the share of the near wells that have the unit."""

    name: str
    level: int
    tvdss: float
    uncertainty: float
    likelihood: float
    on_surface: bool


def expected_tops(structure: Structure, path: WellPath, datum: Datum) -> list[Expected]:
    """From the top down, also beyond the end of the path."""
    succession, surface = structure.succession, datum.mudline - datum.kb
    depth, xy = _crossings(structure, path, datum)
    uncertainty = np.minimum(structure.uncertainty(xy), LARGEST_UNCERTAINTY)
    likelihood = succession.share(succession.picked, succession.passed, xy)
    mapped = structure.on_surfaces(xy)
    listed = mapped | (likelihood >= np.where(succession.levels == succession.levels.min(), _LIKELY_GROUP, _LIKELY))
    for index, parent in reversed(succession.coarser.items()):
        listed[parent] |= listed[index]
    outcrops = succession.share(succession.at_surface, succession.picked, xy) >= _LIKELY
    opens_finer = succession.share(succession.opens_finer, succession.picked, xy) >= _LIKELY
    tops: list[Expected] = []
    previous = -1
    for index in np.flatnonzero(listed).tolist():
        horizon, spread = succession.horizons[index], float(uncertainty[index])
        tvdss = max(float(depth[index]), surface)
        earlier = next((top for top in reversed(tops) if top.level <= horizon.level), None)
        if earlier and (earlier.name, earlier.level) == (horizon.name, horizon.level):
            continue  # what parted the unit from its repeat is not expected here
        if not tops and outcrops[index] and not (mapped[index] and tvdss > surface + 2 * spread):
            tvdss, spread = surface, 0.0
        elif tops and tops[-1].level < horizon.level and opens_finer[previous]:
            if mapped[index]:
                tvdss = max(tvdss, tops[-1].tvdss)
            else:
                tvdss, spread = tops[-1].tvdss, tops[-1].uncertainty
        elif tvdss == surface:
            tops = [top for top in tops if top.level < horizon.level]  # eroded: the seabed or ground cuts below them
        elif tops:
            tvdss = max(tvdss, tops[-1].tvdss + THINNEST_UNIT)
        tops.append(Expected(horizon.name, horizon.level, tvdss, spread, float(likelihood[index]), bool(mapped[index])))
        previous = index
    return tops


def _crossings(structure: Structure, path: WellPath, datum: Datum) -> tuple[Array, Array]:
    """The depth and position at which the path first goes below each surface."""
    xy, subsea = _stations(path, datum, floor=float(np.nanmax(structure.succession.depth)) + 2000)
    moves = np.diff(xy.round(3), axis=0, prepend=np.inf).any(axis=1)
    surfaces = structure.depths(xy[moves].round(3))[:, moves.cumsum() - 1]
    gap, rows = subsea - surfaces, np.arange(len(surfaces))
    met = (gap >= 0).any(axis=1)
    after = np.where(met, (gap >= 0).argmax(axis=1), len(subsea) - 1)
    before = np.maximum(after - 1, 0)
    closing = np.maximum(gap[rows, after] - gap[rows, before], 1e-9)
    share = np.where(met, np.clip(-gap[rows, before] / closing, 0.0, 1.0), 1.0)
    depth = surfaces[rows, before] + share * (surfaces[rows, after] - surfaces[rows, before])
    return depth, xy[before] + share[:, None] * (xy[after] - xy[before])


def _stations(path: WellPath, datum: Datum, floor: float) -> tuple[Array, Array]:
    """Evenly along the path and straight on from its end, so that it does not matter where on it TD is."""
    track = np.column_stack([path.x, path.y, path.tvd - datum.kb])
    steep = path.inclination[-1] < _NEAR_HORIZONTAL
    md = np.arange(0.0, LONGEST_WELL, _STATION_SPACING) if steep else np.append(path.md[:-1:40], path.td)
    heading = (track[-1] - track[max(len(track) - 3, 0)]) / (path.td - path.md[max(len(track) - 3, 0)])
    points = np.column_stack([np.interp(md, path.md, values) for values in track.T])
    points += np.maximum(md - path.td, 0.0)[:, None] * heading
    points = points[: np.searchsorted(np.maximum.accumulate(points[:, 2]), floor) + 2]
    return points[:, :2], points[:, 2]
