"""A new well anywhere in a block, held in memory."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.path import LONGEST_WELL, Datum, WellPath
from mww_plugin.block.planned_path import Station, station_at, steer, tied_on
from mww_plugin.block.sidetrack import parting_depth, tops_below
from mww_plugin.block.top_edits import deepest_top
from mww_plugin.block.well import TieOn, Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.profiles import PAST_A_TOP, PROFILES
from mww_plugin.common.units import unit_system
from mww_plugin.formats.coordinates import parse_crs, parse_degrees, transform
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.folder.saving import check_well_name
from mww_plugin.formats.tables.numbers import parse_number
from mww_plugin.formats.tables.well_tables import WellHead
from mww_plugin.workflows.tops.prognose import Position, picks_along

Coordinate = float | str

_FARTHEST = 200_000.0
_SAME_PLACE = 100.0
_KICKOFF_BELOW_SURFACE = 300.0
_SHALLOWEST_TD = 100.0
_SHORTEST_SIDETRACK = 50.0
_TIES_ON = 15.0  # metres by which two surveys of one hole may differ


class _Course(NamedTuple):
    """Where a well is heading: its path to any TD, the TD that it has unless one is given, and its kick-off."""

    to_depth: Callable[[float], WellPath]
    end: float
    kickoff: float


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
            f"No drilled well is within 200 km of {x:.0f}, {y:.0f}. Check the position and its CRS,"
            f" which is {block.crs} unless you give another. x is the easting or the longitude."
        )
    nearest = wells[int(distance.argmin())]
    bores = Counter(well.parent_key for well in wells)
    # A water depth and a height of ground have no mean, so the nearest well says which this is.
    shares = [(well.datum.offshore == nearest.datum.offshore) / bores[well.parent_key] for well in wells]
    weights = shares / (distance**2 + _SAME_PLACE**2)
    values = [(well.datum.kb, well.datum.mudline - well.datum.kb, well.deepest_tvd - well.datum.kb) for well in wells]
    kb, surface, td = (round(each, 1) for each in (weights @ values / weights.sum()).tolist())
    datum = Datum(kb=kb, water_depth=surface) if nearest.datum.offshore else Datum(kb=kb, ground=0.0 - surface)
    return Site(datum, float(round(max(td, surface + _SHALLOWEST_TD))), nearest.name, float(distance.min()))


def plan_well(
    block: BlockSource,
    name: str,
    x: Coordinate | None = None,
    y: Coordinate | None = None,
    *,
    crs: str | None = None,
    td: float | None = None,
    td_tvdss: float | None = None,
    target_xy: tuple[Coordinate, Coordinate] | None = None,
    target_tvdss: float | None = None,
    target_top: str | None = None,
    below_top: float | None = None,
    past_target: float | None = None,
    profile: str = "build_and_hold",
    kickoff: float | None = None,
    build_rate: float = 3.0,
    second_rate: float | None = None,
    entry_inclination: float | None = None,
    entry_azimuth: float | None = None,
    survey: str | Path | None = None,
    datum: Datum | None = None,
    parent: str = "",
) -> Well:
    """A well with prognosed tops, for `block.with_well`. Lengths are in metres, and angles in degrees.

    Positions are in `crs`, by default the block's, and may be text such as "58 26 29.8 N". The well is vertical, or
    follows the file `survey`, or is steered from the measured depth `kickoff` (300 m below the seabed or ground) to
    `target_xy`. The target lies at `target_tvdss`, or `below_top` under the prognosed `target_top`, or at `td_tvdss`.

    The `profile` build_and_hold turns at `build_rate` degrees per 30 m, and holds. The profiles s and horizontal then
    turn again at `second_rate`, and enter the target at `entry_inclination` (0 and 90) and `entry_azimuth` (straight
    on from the kick-off). TD is `td` along the hole, or `td_tvdss`, or `past_target`, or the end of the survey. What
    is not given of the datum and the depth comes from `estimate_site`.

    A sidetrack has the head, datum, path and tops of its `parent` down to `kickoff`, and needs no `x` and `y`.
    """
    block = as_block(block)
    name = check_well_name(name)
    if any(well.drilled and well_key(well.name) == well_key(name) for well in block.wells):
        raise InputError(f"The block already has a drilled well called {block[name].name}. Choose another name.")
    try:
        depths = (td, td_tvdss, target_tvdss, below_top, past_target, kickoff)
        angles = (build_rate, second_rate, entry_inclination, entry_azimuth)
        if not all(each is None or math.isfinite(each) for each in (*depths, *angles)):
            raise InputError("a depth or an angle is not a number. Correct it.")
        if profile not in PROFILES:
            raise InputError(f"there is no profile {profile!r}. Choose one of {', '.join(PROFILES)}.")
        _one_of({"TD along the hole": td, "TD below sea level": td_tvdss, "a length past the target": past_target})
        _one_of({"the target's depth": target_tvdss, "its top": target_top})
        _one_of({"a survey": survey, "a target": target_xy or target_top})
        if target_xy is None and (profile != "build_and_hold" or (parent and survey is None)):
            raise InputError("give the target's position, to which the well is steered.")
        if profile == "build_and_hold" and any(each is not None for each in angles[1:]):
            raise InputError("build_and_hold has no second curve, nor a choice of entry. Choose s or horizontal.")
        if below_top is not None and not target_top:
            raise InputError("give the top that the target lies below.")
        trunk = _parent(block, name, parent) if parent else None
        head = _head(block, x, y, crs, trunk)
        site = estimate_site(block, *head)
        if trunk and datum not in (None, trunk.datum):
            raise InputError(f"a sidetrack has the drill floor and the seabed or ground of {trunk.name}. Give neither.")
        datum = trunk.datum if trunk else datum or site.datum
        aim = position_in(block, *target_xy, crs) if target_xy else head
        usual = PROFILES[profile]
        if target_top:
            below_top = usual.below_top if below_top is None else below_top
            target_tvdss = _top_at(block, name, target_top, aim, datum) + below_top
        if past_target is None:
            past_target = max(usual.past_target, PAST_A_TOP if target_top else 0.0)
        elif past_target < 0:
            raise InputError("the length past the target cannot be negative.")
        goal = next(each for each in (target_tvdss, td_tvdss, site.td_tvdss) if each is not None) + datum.kb
        if profile == "horizontal" and target_tvdss is None:
            td_tvdss = None  # it has given the depth of the landing, which the lateral never passes
        if survey is not None:
            course = _surveyed(Path(survey), name, head, datum, block.crs, trunk, kickoff)
        elif target_xy is not None:
            start, entry = _kickoff(head, datum, trunk, kickoff), None
            if usual.entry_inclination is not None:
                straight_on = math.degrees(math.atan2(aim[0] - start.x, aim[1] - start.y))
                entry = (
                    usual.entry_inclination if entry_inclination is None else entry_inclination,
                    straight_on if entry_azimuth is None else entry_azimuth,
                )
            md, tilt, turn = steer(start, (*aim, goal), build_rate=build_rate, entry=entry, second_rate=second_rate).T
            to_depth = partial(WellPath.from_angles, *head, md=md, inclination=tilt, azimuth=turn)
            course = _Course(to_depth, float(md[-1]) + past_target, start.md)
        else:
            course = _Course(partial(WellPath.vertical, *head), goal + past_target, 0.0)
        return _well_along(block, name, course, datum, trunk, td, td_tvdss)
    except InputError as error:
        raise InputError(f"Well {name}: {error}") from None


def position_in(block: Block, x: Coordinate, y: Coordinate, crs: str | None) -> Position:
    """In the block's CRS, to the centimetre. In a geographic `crs`, x is the longitude, and text may have minutes."""
    crs = crs or block.crs

    def number(typed: Coordinate, wrong_axis: str) -> float:
        value = parse_number(typed.strip()) if isinstance(typed, str) else typed
        if isinstance(typed, str) and value is None and parse_crs(crs).is_geographic:
            if set(typed.strip().upper()[:1] + typed.strip().upper()[-1:]) & set(wrong_axis):
                raise InputError("x is the longitude, and y the latitude. Swap them.")
            value = parse_degrees(typed)
        if value is None or not math.isfinite(value):
            raise InputError(f"the position {str(typed)[:40]!r} is not a number in {crs[:40]}. Correct it or the CRS.")
        return value

    (east,), (north,) = transform(np.array([number(x, "NS")]), np.array([number(y, "EW")]), crs, block.crs)
    return round(float(east), 2), round(float(north), 2)


def _one_of(options: dict[str, object]) -> None:
    given = [title for title, value in options.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"give either {given[0]} or {given[1]}, not both.")


def _parent(block: Block, name: str, parent: str) -> Well:
    trunk = block[parent]
    if well_key(trunk.name) == well_key(name):
        raise InputError("it cannot be a sidetrack of itself. Give it another name.")
    if trunk.depth_uncertainty_m:
        raise InputError(f"its parent {trunk.name} is deviated, and has no rows in surveys.csv to tie on to. Add them.")
    return trunk


def _head(block: Block, x: Coordinate | None, y: Coordinate | None, crs: str | None, trunk: Well | None) -> Position:
    given = None if x is None or y is None else position_in(block, x, y, crs)
    if trunk is None:
        if given is None:
            raise InputError("give the wellhead's x and y, or the parent of a sidetrack.")
        return given
    head = float(trunk.path.x[0]), float(trunk.path.y[0])
    if given and math.dist(given, head) > _SAME_PLACE:
        raise InputError(f"a sidetrack has the wellhead of {trunk.name}. Leave out x and y, and give a target.")
    return head


def _top_at(block: Block, name: str, top: str, place: Position, datum: Datum) -> float:
    """Its prognosed depth below sea level."""
    plumb = WellPath.vertical(*place, datum.mudline + _SHALLOWEST_TD)
    picks = picks_along(block, name, plumb, plumb, datum)
    for pick in picks:
        if pick.key == unit_key(top):
            return pick.md - datum.kb
    names = ", ".join(pick.name for pick in picks)
    raise InputError(f"no top called {top[:40]!r} is expected at the target. Choose one of: {names}.")


def _kickoff(head: Position, datum: Datum, trunk: Well | None, md: float | None) -> Station:
    if trunk is None:
        md = datum.mudline + _KICKOFF_BELOW_SURFACE if md is None else md
        if md < datum.mudline:
            raise InputError(f"the kick-off must be below the seabed or ground, at {datum.mudline:,.0f} m.")
        return Station(md, md, *head)
    if md is None or not datum.mudline < md <= trunk.path.td:
        shoes = ", ".join(f"{each:,.0f}" for each in trunk.casing.md_m)
        raise InputError(
            f"give a kick-off in {trunk.name}, from {datum.mudline:,.0f} to {trunk.path.td:,.0f} m along the hole."
            + (f" Its shoes are at {shoes} m." if shoes else "")
        )
    return station_at(trunk.path, round(md, 2))


def _surveyed(
    survey: Path, name: str, head: Position, datum: Datum, crs: str, trunk: Well | None, kickoff: float | None
) -> _Course:
    from mww_plugin.importing.found import FoundHead
    from mww_plugin.importing.planned_survey import planned_survey

    file = planned_survey(survey, FoundHead(name, *head, crs, datum.kb), trunk.path if trunk else None)

    def to_depth(td: float) -> WellPath:
        path = file.path(name, WellHead(*head, crs, datum, td), crs)
        sideways = np.hypot(path.x - head[0], path.y - head[1])
        if np.any(sideways > 0.5 * np.minimum(path.md, datum.mudline) + np.maximum(path.md - datum.mudline, 0) + 25):
            raise InputError("the survey's x and y do not start at the wellhead. Put the head at its first position.")
        return path

    end = file.last_station(name)
    if trunk is None:
        return _Course(to_depth, end, 0.0)
    path = to_depth(end)
    start = _kickoff(head, datum, trunk, parting_depth(trunk.path, path) if kickoff is None else kickoff)
    if (gap := math.dist(start[1:4], station_at(path, start.md)[1:4])) > _TIES_ON:
        raise InputError(f"at the kick-off the survey lies {gap:,.0f} m from {trunk.name}. Correct one of the two.")
    return _Course(to_depth, end, start.md)


def _well_along(
    block: Block, name: str, course: _Course, datum: Datum, trunk: Well | None, td: float | None, td_tvdss: float | None
) -> Well:
    def to_depth(md: float) -> WellPath:
        if trunk and md < course.kickoff + _SHORTEST_SIDETRACK:
            raise InputError(f"TD must be at least {_SHORTEST_SIDETRACK:g} m past the kick-off.")
        return tied_on(trunk.path, course.kickoff, course.to_depth(md)) if trunk else course.to_depth(md)

    if td_tvdss is not None:
        td = _depth_along(to_depth(LONGEST_WELL), td_tvdss, datum)
    path = to_depth(round(course.end if td is None else td, 2))
    whole = path if path.td >= course.end + 5 else to_depth(min(course.end + 5, LONGEST_WELL))
    picks = tuple(top for top in picks_along(block, name, whole, path, datum) if top.md <= deepest_top(path.td))
    if trunk is None:
        return Well(name=name, datum=datum, path=path, picks=picks)
    picks, tie_on = tops_below(trunk, course.kickoff, picks), TieOn(trunk.name, course.kickoff)
    return Well(name=name, datum=datum, path=path, picks=picks, parent=trunk.parent or trunk.name, tie_on=tie_on)


def _depth_along(path: WellPath, tvdss: float, datum: Datum) -> float:
    if tvdss + datum.kb > path.tvd.max():
        raise InputError(f"the path never reaches {tvdss:,.0f} m below sea level. Give a shallower TD.")
    return path.md_at(tvdss + datum.kb)
