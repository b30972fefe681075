"""A well's path as a directional driller reads it: its figures, its turning points and its survey."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.planned_path import COURSE, angle_stations, doglegs, station_at
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import unit_system
from mww_plugin.formats.job_files.tops_file import is_block_input
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.physics.arrays import Array

_MOST_TURNS = 8  # a path with more was surveyed, not designed


@dataclass(frozen=True, eq=False)
class PathReport:
    """The new hole starts at the measured depth `start`. Doglegs are in degrees per 30 m, azimuths from grid north."""

    well: Well
    start: float

    @cached_property
    def figures(self) -> dict[str, float]:
        """Where the well ends, how much of it is new hole, and the steepest angle and sharpest turn of that hole."""
        path = self.well.path
        return {
            "td_md_m": path.td,
            "td_tvdss_m": float(path.tvd[-1]) - self.well.datum.kb,
            "new_hole_m": path.td - max(self.start, path.md_at(self.well.datum.mudline)),
            "reach_m": float(np.hypot(path.x[-1] - path.x[0], path.y[-1] - path.y[0])),
            "max_inclination_deg": float(path.inclination[path.md >= self.start].max()),
            "max_dogleg_deg": float(doglegs(path)[path.md >= min(self.start + COURSE, path.td)].max()),
        }

    @cached_property
    def turning_points(self) -> pd.DataFrame:
        """The start, each end of a curve, and TD. Of a surveyed path, only the start and TD."""
        path = self.well.path
        turns = path.md[angle_stations(path)]
        turns = turns[turns > self.start + 1]
        return self._stations(np.append(self.start, turns if len(turns) <= _MOST_TURNS else path.td))

    @cached_property
    def survey(self) -> pd.DataFrame:
        """From the drill floor to TD, every 30 m and at each turning point."""
        return self._stations(np.union1d(np.arange(0, self.well.path.td, COURSE), self.turning_points.md_m))

    def headline(self, units: str = "metric") -> str:
        """The figures in two sentences."""
        text, found, tie = unit_system(units).depth.text, self.figures, self.well.tie_on
        origin = f", with {text(found['new_hole_m'])} of new hole from {tie.well}" if tie and self.start else ""
        met = [top.name for top in in_order(self.well.picks) if top.md <= found["td_md_m"]]
        unit = f" in {met[-1]}" if met else ""
        return (
            f"TD {text(found['td_md_m'])} MD and {text(found['td_tvdss_m'])} TVDSS{unit}, {text(found['reach_m'])} from"
            f" the wellhead{origin}. Inclination up to {found['max_inclination_deg']:.1f}°, and dogleg up to"
            f" {found['max_dogleg_deg']:.1f}° per 30 m."
        )

    def summary(self, units: str = "metric") -> str:
        """The headline, the turning points, and the tops in the new hole."""
        text, path, kb = unit_system(units).depth.text, self.well.path, self.well.datum.kb
        lines = [
            f"{self.well.name}: {self.headline(units)}",
            f"{'MD':>10} {'TVDSS':>10} {'Inclination':>12} {'Azimuth':>8} {'x':>11} {'y':>11}",
            *(
                f"{text(at.md_m):>10} {text(at.tvd_m - kb):>10} {at.inclination_deg:11.1f}° {at.azimuth_deg:7.1f}°"
                f" {at.x:11.1f} {at.y:11.1f}"
                for at in self.turning_points.itertuples()
            ),
            f"{'MD':>10} {'TVDSS':>10} {'1 sigma':>12}  Top",
            *(
                f"{text(top.md):>10} {text(float(path.tvd_at(top.md)) - kb):>10} "
                f"{text(top.uncertainty or 0):>12}  {top.name}"
                for top in in_order(self.well.picks)
                if self.start <= top.md <= path.td
            ),
        ]
        return "\n".join(lines)

    def view(self) -> dict[str, Any]:
        """What the pictures of a path draw."""
        return {"start": self.start, "kb": self.well.datum.kb, "survey": self.survey.to_dict("list")}

    def save(self, path: str | Path, *, units: str = "metric") -> Path:
        """Write `survey` as CSV, with x and y in the block's CRS. Only an earlier such file is replaced."""
        path, table = Path(path), in_units(self.survey, unit_system(units))
        if is_block_input(path.resolve()):
            raise InputError(f"{path} would be read as part of a block, so it is not written. Choose another name.")
        try:
            if path.exists() and not path.read_bytes().partition(b"\n")[0].strip().endswith(b",dogleg_deg_per_30m"):
                raise InputError(f"{path} is there already, and is no survey of ours. Choose another name.")
            path.parent.mkdir(parents=True, exist_ok=True)
            write_csv(table, path)
        except OSError as error:
            raise InputError(f"Cannot write to {path}: {error.strerror}. Choose another file.") from None
        return path

    def _stations(self, depths: Array) -> pd.DataFrame:
        path = self.well.path
        table = pd.DataFrame([station_at(path, md) for md in depths])
        table = table.set_axis(["md_m", "tvd_m", "x", "y", "inclination_deg", "azimuth_deg"], axis=1)
        return table.assign(dogleg_deg_per_30m=np.interp(depths, path.md, doglegs(path)))


def describe_path(well: Well) -> PathReport:
    """The path of a well. Of a sidetrack whose kick-off is given, the figures are those of the new hole."""
    return PathReport(well, well.tie_on.md if well.tie_on else 0.0)
