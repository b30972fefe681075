"""A map's grid, and the vertical well that is predicted at each of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.rows import LevelGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.constants import TESTED_NOISE
from mww_plugin.calibration.report import calibrated_parts
from mww_plugin.common.progress import Progress
from mww_plugin.formats.results.map_rasters import MapGrid
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.blind import blind_model
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.profile import vertical_window_at
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.planned_well import estimate_site, plan_well

FAR, ABSENT, ABOVE, UNKNOWN = "far from any well", "top not expected", "above the seabed or ground", "no record so deep"
_BELOW_LEVEL = 100.0  # metres that a cell's well goes on for, where the near wells' TD would not reach the level
_CELL_WELL = "Map cell 7f3a9c"
_PATH_STEP = 50
_MAPPED = ("pore_sg", "pore_low_sg", "pore_high_sg", "lower_sg", "lower_limit", "upper_sg", "upper_limit")


def grid_around(wells: Sequence[Well], cells: int, reach: float, crs: str) -> tuple[MapGrid, Array]:
    """A square that holds everything within `reach` of these wells' paths, and which of its cells are that near."""
    paths = [np.column_stack([well.path.x, well.path.y])[::-_PATH_STEP] for well in wells]
    points = np.unique(np.vstack(paths), axis=0)
    middle, side = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max() + 2 * reach
    # Whole even metres, so that a cell's centre can be typed into wells.csv as it is.
    size = 2 * float(np.ceil(side / cells / 2))
    west, north = np.round(middle + np.array([-1, 1]) * size * cells / 2).tolist()
    grid = MapGrid(west, north, size, cells, crs)
    near = shapely.STRtree(shapely.points(points)).query_nearest(shapely.points(grid.centres), max_distance=reach)[0]
    return grid, np.isin(np.arange(cells**2), near)


@dataclass(frozen=True, eq=False)
class CellWork:
    """`top` is the key of the unit to map. Without one, each cell is read at the depth that comes with it."""

    block: Block
    top: str | None

    def __call__(self, cells: Array, progress: Progress) -> list[dict[str, Any]]:
        """`cells` has rows of x, y and the level's depth below sea level."""
        study = Study(self.block)
        answers = []
        for number, (x, y, depth) in enumerate(cells.tolist()):
            progress(number / len(cells), "Predicting a well at each cell")
            site = estimate_site(self.block, x, y)
            if self.top is None and depth < site.datum.mudline - site.datum.kb:
                answers.append({"masked": ABOVE})
                continue
            td = max(site.td_tvdss, round(depth + _BELOW_LEVEL))
            well = plan_well(self.block, _CELL_WELL, x, y, td_tvdss=td, datum=site.datum)
            picks = [top.md for top in well.picks if top.key == self.top and top.md <= well.path.td - 1]
            if self.top and not picks:
                answers.append({"masked": ABSENT})
                continue
            level = np.ceil(picks[0] - 1e-6) if picks else np.rint(depth + well.datum.kb)
            rows = LevelGrid(well, study.settings, level)
            row = int(rows.index(level))
            answers.append(_values(row, *blind_model(study, rows, study.around(rows)[0], "gsm", whole=False)))
        return answers


def _values(row: int, earth: EarthModel, fitted: Calibration) -> dict[str, Any]:
    rows, window = earth.rock.rows, vertical_window_at(earth, fitted, row)
    if np.isnan(window["lower_sg"] + window["upper_sg"]):
        return {"masked": UNKNOWN}
    # The surroundings may hold tests that are too far away, or of other units, to speak for this place.
    parts = calibrated_parts(fitted)
    parts["pore pressure"] &= not earth.remote[row] and earth.noise[row] < TESTED_NOISE
    parts["stress"] &= not earth.remote[row]
    return {
        "kb_m": rows.well.datum.kb,
        "td_md_m": rows.well.path.td,
        "md_m": rows.md[row],
        "tvdss_m": rows.tvdss[row],
        "formation": rows.formation[row],
        "offset_count": earth.offset_count[row],
        **{name: window[name] for name in _MAPPED},
        "uncalibrated": ", ".join(part for part, calibrated in parts.items() if not calibrated),
    }
