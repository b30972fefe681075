"""A block as the map shows it. Shapes are well-known text in the block's CRS, and Z is the elevation."""

from collections import Counter
from typing import Any

import numpy as np
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.common.units import FIELD, UnitSystem
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.workflows.tops.prognose import top_contours, top_names
from mww_plugin.workflows.window.result import Result

_PATH_STEP, _SAME_PAD = 25, 100.0


def block_view(block: Block) -> dict[str, Any]:
    return {
        "crs": block.crs,
        "wells": [_well(well) for well in block.wells],
        "faults": [
            {"name": fault.name, "sealing": fault.sealing, "wkt": fault_lines(fault.geometry).wkt}
            for fault in block.faults
        ],
        "tops": top_names(block),
        "problems": [str(finding) for finding in block.findings if finding.severity == "error"],
    }


def contour_view(block: Block, top: str, units: UnitSystem) -> list[dict[str, Any]]:
    lines = top_contours(block, top)
    levels = np.unique([depth for depth, _ in lines])
    if units is FIELD and len(levels) > 1:
        lines = top_contours(block, top, 3 * float(np.diff(levels).min()) * units.depth.in_metric)  # round in feet
    return [
        {
            "tvdss_m": depth,
            "label": units.depth.text(depth),
            "wkt": shapely.force_3d(shapely.LineString(xy), -depth).wkt,
        }
        for depth, xy in lines
    ]


def link_view(result: Result) -> dict[str, list[dict[str, Any]]]:
    """A line from the target to each offset, and a point on each fault that parts them."""
    links, crossings = [], []
    matches = result.chosen.blend.matches if result.chosen else ()
    weights = dict(zip(result.offsets.well, result.offsets.weight, strict=True))
    for match in matches:
        well, paths = match.offset.well.name, (result.well.path, match.offset.well.path)
        line = shapely.LineString([(path.x[0], path.y[0]) for path in paths])
        if line.length < _SAME_PAD:
            line = shapely.LineString([(path.x[-1], path.y[-1]) for path in paths])
        faults = match.faults_between
        links.append({"well": well, "weight": weights[well], "faults": len(faults), "wkt": line.wkt})
        for fault in faults:
            # Deviated wells may be parted at depth by a fault that the line between their heads misses.
            nearest = shapely.get_point(shapely.shortest_line(line, fault_lines(fault.geometry)), 0)
            crossings.append({"well": well, "fault": fault.name, "wkt": nearest.wkt})
    return {"links": links, "crossings": crossings}


def _well(well: Well) -> dict[str, Any]:
    path = well.path
    points = np.column_stack([path.x, path.y, well.datum.kb - path.tvd]).round(2)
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
        "path": shapely.LineString([*points[:-1:_PATH_STEP], points[-1]]).wkt,
        "tops": tops,
    }
