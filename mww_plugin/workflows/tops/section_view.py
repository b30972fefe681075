"""A cross-section as the arrays that `plots.section` draws. Distances and depths below sea level are in metres."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.names import unit_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.calibration import constants
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.matching.ties import stretch
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.pore_pressure import pressure_from_ratio
from mww_plugin.prediction.blind import blind_model
from mww_plugin.prediction.earth_model import pre_drill_model
from mww_plugin.prediction.offsets import transfer_from
from mww_plugin.structure.prognosis import expected_tops
from mww_plugin.structure.section import STRAY, Curtain, Profiles, profiles
from mww_plugin.workflows.tops.planned_well import estimate_site
from mww_plugin.workflows.tops.prognose import middle_of, structure_near, wells_with_tops
from mww_plugin.workflows.window.result import Result

Line = Sequence[Sequence[float]]

SHORTEST_LINE, LONGEST_LINE = 50.0, 500_000.0
_COLUMNS, _STATIONS = 161, 7  # at which the surfaces are drawn, and, besides the wells, the pressure is predicted
_STEP = 10  # metres between the depths at which the pressure is shown
_BELOW_TD = 150.0
_CORRIDOR, _LEAST_CORRIDOR = 0.25, 500.0  # the share of the line's length, and the metres, that a well may lie off it
_MOST_WELLS, _ELBOW_ROOM = 6, 0.07  # the second is the share of the line's length between two wells' ends


def section_view(
    result: Result, line: Line | None = None, shoes: Sequence[float] | None = None, progress: Progress = quiet
) -> dict[str, Any]:
    """Along the target's path, or along `line` in the block's CRS. `shoes` replace the target's own, in MD."""
    block, target = result.study.block, result.well
    offsets = [np.array(middle_of(block[each.name].path)) for each in (result.chosen.used if result.chosen else ())]
    curtain = Curtain.along(target, offsets) if line is None else _drawn(line, block)
    distance = np.linspace(0, curtain.line.length, _COLUMNS)
    xy, wells = curtain.xy(distance), _projected(block, target, curtain)
    ends = curtain.project(*np.array([(each.path.x[-1], each.path.y[-1]) for each in wells]).reshape(-1, 2).T)[0]
    stations = np.unique(np.rint([*np.linspace(0, _COLUMNS - 1, _STATIONS), *ends / distance[1]]).astype(int))
    datums = [estimate_site(block, *xy[each]).datum for each in stations]
    if line is None:  # the seabed under the target's head is known
        head = curtain.project(target.path.x[:1], target.path.y[:1])[0]
        datums[int(np.abs(distance[stations] - head).argmin())] = target.datum
    ground = np.interp(distance, distance[stations], [each.mudline - each.kb for each in datums])
    reached = [well.path.tvd.max() - well.datum.kb for well in (wells if line and wells else [target])]
    depth = np.arange(ground.min(), max(*reached, ground.max()) + _BELOW_TD, _STEP)

    ends_and_middle = [(xy[stations[each]], datums[each]) for each in (len(stations) // 2, 0, -1)]
    if line is None:
        around, sites = shapely.Point(middle_of(target.path)), ends_and_middle[:1]
    else:
        around, sites = curtain.line, ends_and_middle
    without, surfaces = "" if target.drilled else target.name, Profiles([], *np.zeros((2, 0, _COLUMNS)))
    if wells_with_tops(block, without):  # the method depth needs none
        structure, keys = structure_near(block, around, without), {top.key for top in target.picks if target in wells}
        for (x, y), datum in sites:
            path = WellPath.vertical(x, y, depth[-1] + datum.kb)
            keys |= {unit_key(top.name) for top in expected_tops(structure, path, datum)}
        surfaces = profiles(structure, xy, ground, keys, target)

    pressures = []
    for number, (station, datum) in enumerate(zip(stations, datums, strict=True)):
        progress(number / len(stations), "Predicting along the section")
        well = _vertical_well(xy[station], datum, depth[-1], surfaces, station)
        pressures.append(_pore_pressure(result, well, depth, own_offsets=line is None))
    faults = [
        {"name": fault.name, "sealing": fault.sealing, "distance": each}
        for fault in block.faults
        for each in curtain.crossings(fault.geometry)
    ]
    breaks = np.array([each["distance"] for each in faults]) / distance[1]
    pore = _between(pressures, stations, np.vstack([ground, surfaces.depth]), depth, breaks)
    return {
        "target": target.name,
        "line": shapely.get_coordinates(curtain.line).tolist(),
        "distance": distance,
        "ground": ground,
        "offshore": target.datum.offshore,
        "depth": depth,
        "pore_sg": pore.ravel(),
        "tops": [
            {"name": each.name, "key": each.key, "level": each.level, "depth": row, "uncertainty": spread}
            for each, row, spread in zip(*surfaces, strict=True)
        ],
        "faults": faults,
        "wells": [_well_view(result, well, curtain, shoes if well is target else None) for well in wells],
    }


def _drawn(line: Line, block: Block) -> Curtain:
    points = np.array(line, float)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 2 or not np.isfinite(points).all():
        raise InputError("A section's line needs two or more points, each with an x and a y in the block's CRS.")
    curtain = Curtain(shapely.LineString(points))
    if not SHORTEST_LINE <= curtain.line.length <= LONGEST_LINE:
        raise InputError(
            f"The section's line is {curtain.line.length:,.0f} m long. Give one from {SHORTEST_LINE:.0f} m to"
            f" {LONGEST_LINE / 1000:.0f} km, in the block's CRS."
        )
    if curtain.line.distance(shapely.multipoints([middle_of(well.path) for well in block])) > constants.AREA_RADIUS:
        raise InputError(f"The section's line is far from every well. Give it in the block's CRS, {block.crs[:40]}.")
    return curtain


def _projected(block: Block, target: Well, curtain: Curtain) -> list[Well]:
    """The target and the drilled wells that end near the line, nearest first, without crowding each other."""
    wells, length = (
        [target, *(well for well in block if well.drilled and well.name != target.name)],
        curtain.line.length,
    )
    along, off = curtain.project(*np.array([(well.path.x[-1], well.path.y[-1]) for well in wells]).T)
    beyond = np.isin(along, (0, length)) & (off > _ELBOW_ROOM * length / 2)
    near = np.flatnonzero((off <= max(_CORRIDOR * length, _LEAST_CORRIDOR)) & ~beyond)
    shown: list[int] = []
    for index in sorted(near, key=lambda index: (index > 0, off[index])):
        if len(shown) < _MOST_WELLS and all(abs(along[index] - along[each]) > _ELBOW_ROOM * length for each in shown):
            shown.append(int(index))
    return [wells[index] for index in shown]


def _vertical_well(place: Array, datum: Datum, bottom: float, surfaces: Profiles, column: int) -> Well:
    tops = zip(surfaces.horizons, surfaces.depth[:, column] + datum.kb, strict=True)
    picks = tuple(Top(each.name, md, level=each.level) for each, md in tops)
    path = WellPath.vertical(place[0], place[1], bottom + datum.kb + _STEP)
    return Well(name="Section 7f3a9c", datum=datum, path=path, picks=picks)


def _pore_pressure(result: Result, well: Well, depth: Array, *, own_offsets: bool) -> Array:
    """From the target's own offsets, or from the wells around this place. NaN where nothing is known."""
    study, rows = result.study, DepthGrid(well, result.study.settings, step=_STEP // 2)
    if own_offsets and result.chosen:
        method = result.method if result.method == "depth" else "gsm"
        transfer = transfer_from(study, rows, result.fitted, result.chosen.transfer.wells, method)
        earth = pre_drill_model(transfer, result.fitted, method, whole=False)
    else:
        earth = blind_model(study, rows, study.around(rows)[0], "gsm", whole=False)[0]
    return np.interp(
        depth, rows.tvdss, np.where(earth.unsupported & (rows.md > rows.top_hole_md), np.nan, rows.sg(earth.pore))
    )


def _between(pressures: Sequence[Array], stations: Array, surfaces: Array, depth: Array, breaks: Array) -> Array:
    """By depth and column. Between two stations the pressure follows the layers, and steps at a fault."""
    field = np.full((len(depth), surfaces.shape[1]), np.nan)
    for column, tops in enumerate(surfaces.T):
        after = min(int(np.searchsorted(stations, column, "right")), len(stations) - 1)
        left, right = stations[after - 1 : after + 1]
        faults = breaks[(breaks > left) & (breaks < right)]
        share = np.mean(column > faults) if len(faults) else (column - left) / (right - left)
        first, second = (
            np.interp(stretch(depth, tops, surfaces[:, stations[each]]), depth, pressures[each])
            for each in (after - 1, after)
        )
        field[:, column] = np.where(depth >= tops[0] - _STEP, (1 - share) * first + share * second, np.nan)
    return field


def _well_view(result: Result, well: Well, curtain: Curtain, shoes: Sequence[float] | None) -> dict[str, Any]:
    path, is_target = well.path, well is result.well
    md = np.append(np.arange(path.md_at(well.datum.mudline), path.td, _STEP), path.td)
    x, y = np.interp(md, path.md, path.x), np.interp(md, path.md, path.y)
    along, off = curtain.project(x, y)
    pore = np.full(len(md), np.nan)
    if is_target:
        pore = np.interp(md, result.profile.md_m, result.profile.pore_sg)
    elif own := next((each for each in result.fitted.wells if each.evidence.name == well.name), None):
        pressure = pressure_from_ratio(own.ratio.clip(0), own.rock.overburden, own.rows.hydrostatic)
        pore = np.interp(md, own.rows.md, np.where(np.isfinite(own.noise), own.rows.sg(pressure), np.nan))
    casing, tops = well.casing, [top for top in in_order(well.picks) if top.key and top.md <= path.td]
    return {
        "well": well.name,
        "target": is_target,
        "off_line_m": float(off[-1]),
        "md": md,
        "distance": along if off.max() <= 2 * STRAY else curtain.shadow(x, y),
        "depth": path.tvd_at(md) - well.datum.kb,
        "pore_sg": pore,
        "shoes": np.array(casing.md_m[casing.use] if shoes is None else shoes, float),
        "tops": [{"key": top.key, "level": top.level, "md": top.md, "uncertainty": top.uncertainty} for top in tops],
    }
