"""A new well anywhere in a block, held in memory."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.block.path import LONGEST_WELL, Datum, WellPath
from mww_plugin.block.planned_path import build_and_hold
from mww_plugin.block.top_edits import deepest_top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.folder.saving import check_well_name
from mww_plugin.formats.job_files.survey_file import SurveyFile
from mww_plugin.formats.tables.well_tables import WellHead
from mww_plugin.workflows.tops.prognose import picks_along

_FARTHEST = 200_000.0
_SAME_PLACE = 100.0
_KICKOFF_BELOW_SURFACE = 300.0
_SHALLOWEST_TD = 100.0


@dataclass(frozen=True)
class Site:
    """Estimates for a spot, from the near wells. `nearest` is `distance` metres away."""

    datum: Datum
    td_tvdss: float
    nearest: str
    distance: float

    def summary(self, units: str = "metric") -> str:
        """The estimates in a sentence or two, in metric or field units."""
        text, datum = unit_system(units).depth.text, self.datum
        surface = (
            f"water depth {text(datum.water_depth or 0)}" if datum.offshore else f"ground {text(datum.ground or 0)}"
        )
        return (
            f"Estimated from the near wells: {surface}, drill floor {text(datum.kb)} above sea level,"
            f" TD {text(self.td_tvdss)} TVDSS. The nearest, {self.nearest}, is {text(self.distance)} away."
        )


def estimate_site(block: BlockSource, x: float, y: float) -> Site:
    """What `plan_well` takes where it is given no datum or TD: the drilled wells', by inverse distance squared."""
    block = as_block(block)
    wells = [well for well in block.wells if well.drilled]
    if not wells:
        raise InputError("The block has no drilled well to plan from. Add one with its logs, tests or mud weights.")
    distance = np.array([math.hypot(well.path.x[0] - x, well.path.y[0] - y) for well in wells])
    if not distance.min() <= _FARTHEST:
        raise InputError(
            f"No drilled well is within 200 km of {x:.0f}, {y:.0f}. Give x and y in metres in {block.crs}."
        )
    nearest = wells[int(distance.argmin())]
    _, parent_key, bores = np.unique([well.parent_key for well in wells], return_inverse=True, return_counts=True)
    # A water depth and a height of ground have no mean, so the nearest well says which this is.
    alike = np.array([well.datum.offshore == nearest.datum.offshore for well in wells])
    weights = alike / bores[parent_key] / (distance**2 + _SAME_PLACE**2)
    values = [
        (well.datum.kb, well.datum.mudline - well.datum.kb, well.path.tvd.max() - well.datum.kb) for well in wells
    ]
    kb, surface, td = (round(float(each), 1) for each in np.average(values, axis=0, weights=weights))
    datum = Datum(kb=kb, water_depth=surface) if nearest.datum.offshore else Datum(kb=kb, ground=0.0 - surface)
    return Site(datum, float(round(max(td, surface + _SHALLOWEST_TD))), nearest.name, float(distance.min()))


def plan_well(
    block: BlockSource,
    name: str,
    x: float,
    y: float,
    *,
    td: float | None = None,
    td_tvdss: float | None = None,
    target_xy: tuple[float, float] | None = None,
    target_tvdss: float | None = None,
    kickoff: float | None = None,
    build_rate: float = 3.0,
    survey: str | Path | None = None,
    datum: Datum | None = None,
    parent: str = "",
) -> Well:
    """A well with prognosed tops, for `block.with_well`. Lengths are in metres, and positions in the block's CRS.

    It is vertical, or follows the file `survey`, or builds at `build_rate` degrees per 30 m from the measured depth
    `kickoff` (300 m below the seabed or ground) and holds to `target_xy` at `target_tvdss` (else at `td_tvdss`).
    TD is `td` along the hole, or `td_tvdss`, or the end of the survey, or the target. What is not given of the datum
    and the depth comes from `estimate_site`.
    """
    block = as_block(block)
    name = check_well_name(name)
    if any(well.drilled and well_key(well.name) == well_key(name) for well in block.wells):
        raise InputError(f"The block already has a drilled well called {block[name].name}. Choose another name.")
    try:
        numbers = (x, y, td, td_tvdss, target_tvdss, kickoff, build_rate, *(target_xy or ()))
        if not all(each is None or math.isfinite(each) for each in numbers):
            raise InputError("a position or a depth is not a number. Correct it.")
        if td is not None and td_tvdss is not None:
            raise InputError("give TD either along the hole or below sea level, not both.")
        if survey is not None and target_xy is not None:
            raise InputError("give either a survey or a target, not both.")
        x, y = round(x, 2), round(y, 2)
        site = estimate_site(block, x, y)
        datum = datum or site.datum
        goal = next(each for each in (target_tvdss, td_tvdss, site.td_tvdss) if each is not None) + datum.kb
        to_depth: Callable[[float], WellPath]
        if survey is not None:
            from mww_plugin.importing.found import FoundHead
            from mww_plugin.importing.planned_survey import planned_survey

            stations = planned_survey(Path(survey), FoundHead(name, x, y, block.crs, datum.kb))
            to_depth, end = _surveyed(stations, name, x, y, datum, block.crs)
        elif target_xy is not None:
            kickoff = datum.mudline + _KICKOFF_BELOW_SURFACE if kickoff is None else kickoff
            if kickoff < datum.mudline:
                raise InputError(f"the kick-off must be below the seabed or ground, at {datum.mudline:,.0f} m.")
            md, tilt, turn = build_and_hold(
                target_xy[0] - x, target_xy[1] - y, goal, kickoff=kickoff, build_rate=build_rate
            )
            to_depth, end = partial(WellPath.from_angles, x, y, md=md, inclination=tilt, azimuth=turn), float(md[-1])
        else:
            to_depth, end = partial(WellPath.vertical, x, y), goal
        if td_tvdss is not None:
            td = _depth_along(to_depth(LONGEST_WELL), td_tvdss, datum)
        path = to_depth(round(end if td is None else td, 2))
        whole = path if path.td >= end + 5 else to_depth(min(end + 5, LONGEST_WELL))
        picks = picks_along(block, name, whole, path, datum)
        reachable = tuple(top for top in picks if top.md <= deepest_top(path.td))
        return Well(name=name, datum=datum, path=path, picks=reachable, parent=parent)
    except InputError as error:
        raise InputError(f"Well {name}: {error}") from None


def _surveyed(
    file: SurveyFile, name: str, x: float, y: float, datum: Datum, crs: str
) -> tuple[Callable[[float], WellPath], float]:
    def to_depth(td: float) -> WellPath:
        path = file.path(name, WellHead(x, y, crs, datum, td), crs)
        sideways = np.hypot(path.x - x, path.y - y)
        if np.any(sideways > 0.5 * np.minimum(path.md, datum.mudline) + np.maximum(path.md - datum.mudline, 0) + 25):
            raise InputError("the survey's x and y do not start at the wellhead. Put the head at its first position.")
        return path

    return to_depth, file.last_station(name)


def _depth_along(path: WellPath, tvdss: float, datum: Datum) -> float:
    if tvdss + datum.kb > path.tvd.max():
        raise InputError(f"the path never reaches {tvdss:,.0f} m below sea level. Give a shallower TD.")
    return path.md_at(tvdss + datum.kb)
