"""A map's grid, and the vertical well that is predicted at each of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product
from operator import attrgetter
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
from mww_plugin.prediction.earth_model import EarthModel, pre_drill_model
from mww_plugin.prediction.offsets import calibrated_on, transfer_from
from mww_plugin.prediction.profile import vertical_window_at
from mww_plugin.prediction.reservoirs import with_reservoirs
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.planned_well import estimate_site, plan_well

FAR, ABSENT, ABOVE, UNKNOWN = "far from any well", "top not expected", "above the seabed or ground", "no record so deep"
_BELOW_LEVEL = 100.0  # metres that a cell's well goes on for, where the near wells' TD would not reach the level
_CELL_WELL = "Map cell 7f3a9c"
_PATH_STEP = 50
# What a transfer works out when it is first asked, and keeps, in the order of need.
_STEPS = [attrgetter(name) for name in ("blend.distance", "blend.quality", "pore_witnesses", "excess", "half_widths")]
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
    """`top` is the key of the unit to map. Without one, each cell is read at the depth that comes with it.

    Each step is taken for all of a task's cells before the next. A cell is thousands of short calls, and that way their
    code stays in the processor's cache, which saves a fifth of the time.
    """

    block: Block
    top: str | None

    def __call__(self, cells: Array, progress: Progress) -> list[dict[str, Any]]:
        """`cells` has rows of x, y and the level's depth below sea level."""
        study = Study(self.block)
        planned = [self._planned(study, *cell) for cell in cells.tolist()]
        grids, values = [each for each in planned if isinstance(each, LevelGrid)], dict[LevelGrid, dict[str, Any]]()
        places = {rows: (rows.place, rows.burial.max()) for rows in grids}

        def calibration(rows: LevelGrid) -> Calibration:
            progress(grids.index(rows) / len(grids), "Predicting a well at each cell")
            return calibrated_on(study, f"Well {_CELL_WELL}", study.surroundings(*places[rows])[0], ())

        # In a basin each cell may have a calibration of its own, and those are too large to hold together.
        for fitted, alike in groupby(grids, calibration):
            values |= _predicted(study, list(alike), fitted)
        return [{"masked": each} if isinstance(each, str) else values[each] for each in planned]

    def _planned(self, study: Study, x: float, y: float, depth: float) -> LevelGrid | str:
        """The cell's well, or why it has none."""
        site = estimate_site(self.block, x, y)
        if self.top is None and depth < site.datum.mudline - site.datum.kb:
            return ABOVE
        td = max(site.td_tvdss, round(depth + _BELOW_LEVEL))
        well = plan_well(self.block, _CELL_WELL, x, y, td_tvdss=td, datum=site.datum)
        picks = [top.md for top in well.picks if top.key == self.top and top.md <= well.path.td - 1]
        if self.top and not picks:
            return ABSENT
        return LevelGrid(well, study.settings, np.ceil(picks[0] - 1e-6) if picks else np.rint(depth + well.datum.kb))


def _predicted(study: Study, grids: list[LevelGrid], fitted: Calibration) -> dict[LevelGrid, dict[str, Any]]:
    transfers = [transfer_from(study, rows, fitted, fitted.wells) for rows in grids]
    for step, transfer in product(_STEPS, transfers):
        step(transfer)
    earths = [pre_drill_model(transfer, fitted, "gsm", whole=False) for transfer in transfers]
    return {
        rows: _values(int(rows.index(rows.level_md)), with_reservoirs(earth, fitted.wells, study.block.faults), fitted)
        for rows, earth in zip(grids, earths, strict=True)
    }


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
