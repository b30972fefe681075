"""A block as the map shows it. Shapes are well-known text in the block's CRS, and Z is the elevation."""

from collections import Counter
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from mww_plugin.block.block import Block
from mww_plugin.block.findings import Finding
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.common.units import FIELD, UnitSystem
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.workflows.tops.prognose import middle_of, top_contours, top_names
from mww_plugin.workflows.window.result import Result

_PATH_STEP, _SAME_PAD = 25, 100.0
_FEW_WELLS, _NEIGHBOURS = 40, 8
_LEAST_LINKED = 0.02  # of the weight; a lighter offset has next to no say


def block_view(block: Block) -> dict[str, Any]:
    """All that the dock knows of a block before any prediction."""
    # Velocities that cannot be read stop a prediction until they are switched off, so they need the switch too.
    unread = {each.well for each in block.findings if each.file.lower().startswith("velocities.")}
    return {
        "crs": block.crs,
        "wells": [
            {**_well(well), "room_m": room, "seismic": len(well.velocities) > 0 or well.name in unread}
            for well, room in zip(block.wells, _room(block), strict=True)
        ],
        "faults": [
            {"name": fault.name, "sealing": fault.sealing, "wkt": fault_lines(fault.geometry).wkt}
            for fault in block.faults
        ],
        "left_out": list(dict.fromkeys(each.well for each in block.findings if _has_lost_its_well(each, block))),
        "tops": top_names(block),
        "problems": [str(finding) for finding in block.findings if finding.severity == "error"],
    }


def _has_lost_its_well(finding: Finding, block: Block) -> bool:
    return finding.severity == "error" and bool(finding.well) and finding.well not in block


def contour_view(block: Block, top: str, target: str, units: UnitSystem) -> list[dict[str, Any]]:
    """Around the target, if there is one."""
    near = middle_of(block[target].path) if target else None
    lines = top_contours(block, top, near=near)
    levels = np.unique([depth for depth, _ in lines])
    if units is FIELD and len(levels) > 1:
        round_in_feet = 3 * float(np.diff(levels).min()) * units.depth.in_metric
        lines = top_contours(block, top, round_in_feet, near=near)
    return [
        {
            "tvdss_m": depth,
            "label": units.depth.text(depth),
            "wkt": shapely.force_3d(shapely.LineString(xy), -depth).wkt,
        }
        for depth, xy in lines
    ]


def link_view(result: Result) -> dict[str, list[dict[str, Any]]]:
    """A line from the target's TD to that of each offset that has a say, and a point where a known seal parts them."""
    links, crossings = [], []
    matches = result.chosen.blend.matches if result.chosen else ()
    weights = dict(zip(result.offsets.well, result.offsets.weight, strict=True))
    for match in matches:
        well, paths = match.offset.well.name, (result.well.path, match.offset.well.path)
        if weights[well] < _LEAST_LINKED:
            continue
        line = shapely.LineString([(path.x[-1], path.y[-1]) for path in paths])
        faults = match.faults_between
        links.append({"well": well, "weight": weights[well], "faults": len(faults), "wkt": line.wkt})
        for fault in (each for each in faults if each.sealing):
            # Deviated wells may be parted at depth by a fault that the line between their TDs misses.
            nearest = shapely.get_point(shapely.shortest_line(line, fault_lines(fault.geometry)), 0)
            crossings.append({"well": well, "fault": fault.name, "wkt": nearest.wkt})
    return {"links": links, "crossings": crossings}


def _room(block: Block) -> list[float | None]:
    """The distance from each well to its eighth neighbour, by which the map thins a crowd. A few wells need none."""
    if len(block.wells) <= _FEW_WELLS:
        return [None] * len(block.wells)
    heads = np.array([(well.path.x[0], well.path.y[0]) for well in block.wells])
    return list(KDTree(heads).query(heads, [_NEIGHBOURS + 1])[0][:, 0].round().clip(_SAME_PAD).tolist())


def _well(well: Well) -> dict[str, Any]:
    path = well.path
    rows = [*range(0, len(path.x) - 1, _PATH_STEP if np.ptp(path.x) or np.ptp(path.y) else len(path.x)), -1]
    points = np.column_stack([path.x[rows], path.y[rows], well.datum.kb - path.tvd[rows]]).round(2)
    seen: Counter[str] = Counter()
    tops = []
    for top in in_order(well.picks):
        tops.append(
            {
                "name": top.name,
                "entry": seen[top.name],
                "level": top.level,
                "md_m": top.md,
                "tvdss_m": float(path.tvd_at(top.md)) - well.datum.kb,
                "uncertainty_m": top.uncertainty,
            }
        )
        seen[top.name] += 1
    return {
        "well": well.name,
        "drilled": well.drilled,
        "td_md_m": path.td,
        "wkt": shapely.Point(points[0]).wkt,
        "end": shapely.Point(points[-1]).wkt,
        "path": shapely.LineString(points).wkt,
        "tops": tops,
    }
