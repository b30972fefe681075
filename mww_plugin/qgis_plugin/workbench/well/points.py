"""Edits to a well's own curves. Each gives all its rows, laid out as those of interpretations.csv and metric."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mww_plugin.plots.style import numbers
from mww_plugin.plots.user_curves import CURVES
from mww_plugin.qgis_plugin.workbench.picks import Data

Point = tuple[float, float]  # a measured depth, and a weight in sg


def rows_of(view: Data) -> list[Data]:
    """The well's rows as they stand, without their empty cells."""
    points = view["points"]
    rows = (dict(zip(points, cells)) for cells in zip(*points.values()))
    return [{name: cell for name, cell in row.items() if cell == cell and cell not in ("", None)} for row in rows]


def with_points(view: Data, curve: str, points: Sequence[Point], *, replacing: int | None = None) -> Data:
    """With these points in place of the curve's between the same depths, and of the one in the row `replacing`."""
    rows, column = rows_of(view), f"{curve}_sg"
    own = [row for row in rows if column in row and "fluid_density_sg" not in row]
    top, base = min((md for md, _ in points), default=np.inf), max((md for md, _ in points), default=-np.inf)
    # A curve that is given below sea level stays so.
    is_subsea = bool(own) and all("tvdss_m" in row for row in own)
    for row in own:
        if (row is rows[replacing]) if replacing is not None else (top - 0.5 <= row["at_md_m"] <= base + 0.5):
            del row[column]
    profile, moved = view["profile"], {} if replacing is None else rows[replacing]
    words: Data = {name: moved[name] for name in ("author", "remark") if name in moved}
    for md, weight in points:
        tvdss = float(np.interp(md, numbers(profile, "md_m"), numbers(profile, "tvdss_m")))
        depth = {"tvdss_m": round(tvdss, 1)} if is_subsea else {"md_m": round(md, 1)}
        rows.append({**depth, column: round(weight, 3), "at_md_m": md, **words})
    return _in_order(rows)


def with_point_moved(view: Data, curve: str, index: int, point: Point | None) -> Data:
    """None removes it. A reservoir's pin keeps its datum, and goes whole with its expected pressure."""
    rows = rows_of(view)
    if "fluid_density_sg" not in rows[index]:
        return with_points(view, curve, [point] if point else [], replacing=index)
    if point:
        rows[index][f"{curve}_sg"] = round(point[1], 3)
    elif curve == "pore":
        del rows[index]
    else:
        del rows[index][f"{curve}_sg"]
    return _in_order(rows)


def without_curve(view: Data, curve: str) -> Data:
    """Pinned reservoirs stay."""
    return _in_order(
        [
            {name: cell for name, cell in row.items() if name != f"{curve}_sg" or "fluid_density_sg" in row}
            for row in rows_of(view)
        ]
    )


def _in_order(rows: list[Data]) -> Data:
    """Downwards, with the two rows of a step kept in their turn, and without rows that are left empty."""
    rows = [row for row in rows if any(f"{name}_sg" in row for name in CURVES)]
    return {"curves": sorted(rows, key=lambda row: row["at_md_m"])}
