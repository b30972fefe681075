"""The window across a block, at one top or one depth."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from mww_plugin.block.names import unit_key
from mww_plugin.block.path import LONGEST_WELL
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.offsets import require_pressure
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.many.map_cells import FAR, CellWork, grid_around
from mww_plugin.workflows.many.window_map import WindowMap
from mww_plugin.workflows.tasks.runner import all_answers, open_runner
from mww_plugin.workflows.tasks.shared_inputs import portable
from mww_plugin.workflows.tops.prognose import structure_with, top_names

MOST_CELLS = 500
_CELLS_PER_TASK = 16
_BASIN_SHARE, _BASIN_REACH = 1 / 40, 20_000.0
_SPACINGS, _USUAL_REACH, _REACH_LIMITS = 1.5, (2000.0, 10_000.0), (100.0, 100_000.0)


def map_block(
    block: BlockSource,
    top: str | None = None,
    *,
    depth: float | None = None,
    cells: int = 50,
    reach: float | None = None,
    settings: SettingsSource = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quiet,
) -> WindowMap:
    """Predict a vertical well at `cells` by `cells` places, and read each at `top`, or at `depth` below sea level.

    Cells over `reach` metres from any drilled well are masked. That defaults to 1.5 well spacings, from 2 to 10 km,
    or in a basin to a fortieth of its length, up to 20 km.
    `jobs` is the number of processes, by default one for each core; `scheduler` is the address of a Dask cluster.
    """
    block = as_block(block)
    if (top is None) == (depth is None):
        raise InputError(f"Give either a top or a depth to map. The tops are: {', '.join(top_names(block))}.")
    if not 2 <= cells <= MOST_CELLS:
        raise InputError(f"A map has from 2 to {MOST_CELLS} cells along each side, not {cells:,}. Try 50.")
    if depth is not None and not abs(depth) < LONGEST_WELL / 2:
        raise InputError(f"The depth must be within {LONGEST_WELL / 2:,.0f} m of sea level. Check its unit.")
    if reach is not None and not _REACH_LIMITS[0] <= reach <= _REACH_LIMITS[1]:
        raise InputError("The reach must be from 100 m to 100 km. Give it as in 5000m.")
    study = Study(block, settings)
    structure, index = (None, 0) if top is None else structure_with(block, top)
    with open_runner(jobs, scheduler, most_tasks=cells**2 // _CELLS_PER_TASK + 1, module=__name__) as runner:
        wells, problems = study.read_logs(part_of(progress, 0.0, 0.08))
        places = np.array([(well.path.x[-1], well.path.y[-1]) for well in wells]).reshape(-1, 2)
        # A block that says nothing of pressure is refused at once, and not by its first cell.
        require_pressure("The block", study.surroundings(np.median(places, axis=0), 0.0)[0] if wells else [], problems)
        reach = reach or _usual_reach(wells, places)
        grid, near = grid_around(wells, cells, reach, block.crs)
        xy = grid.centres[near]
        if not len(xy):
            raise InputError(f"No cell's centre is within {reach:,.0f} m of a well. Ask for more cells or more reach.")
        level = np.full(len(xy), depth) if structure is None else structure.depths(xy, only=index)[index]
        order = KDTree(xy, leafsize=1).indices  # neighbours follow each other, and so share their offsets
        tasks = np.array_split(np.column_stack([xy, level])[order], len(xy) // _CELLS_PER_TASK + 1)
        work = CellWork(portable(study), top and unit_key(top))
        answers = all_answers(runner, work, tasks, part_of(progress, 0.1, 1.0))
    found = pd.DataFrame([{"masked": ""} | cell for task in answers for cell in task], np.flatnonzero(near)[order])
    name = None if structure is None else structure.succession.horizons[index].name
    if found.masked.all():
        raise InputError(f"No cell has a value ({found.masked.mode()[0]}). Choose another top or depth.")
    table = pd.DataFrame(grid.centres, columns=["x", "y"]).join(found).fillna({"masked": FAR})
    return WindowMap(study, tuple(wells), grid, table, name, depth, reach, tuple(problems))


def _usual_reach(wells: list[Well], places: Array) -> float:
    """A basin's wells crowd into fields, so there the usual spacing would leave only specks on the map."""
    parents = pd.factorize(np.array([well.parent_key for well in wells]))[0]
    apart = [
        np.hypot(*(places[parents != own] - place).T).min(initial=np.inf)
        for own, place in zip(parents, places, strict=True)
    ]
    by_spacing = np.clip(_SPACINGS * np.median(apart), *_USUAL_REACH)
    length = np.ptp(np.quantile(places, (0.02, 0.98), axis=0, method="nearest"), axis=0).max()
    return float(round(max(by_spacing, min(_BASIN_SHARE * length, _BASIN_REACH)), -2))
