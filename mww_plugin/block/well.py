"""One bore, drilled or planned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.logs.conditioning import Logs
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.logs.kept import LogSource, conditioned_logs
from mww_plugin.block.names import well_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.tops import StratColumn, Top, build_column
from mww_plugin.common.errors import InputError

if TYPE_CHECKING:
    import striplog
    import welly

TEST_KINDS = ("RFT", "MDT", "DST", "kick", "LOT", "XLOT", "FIT", "loss")

# Each record also carries `use`, and the `row` of the file that it came from.
RECORD_COLUMNS = {
    "tests": ("md_m", "kind", "pressure_mpa", "year"),
    "mud": ("md_m", "mud_weight_sg", "year"),
    "casing": ("md_m", "hole_in", "hole_md_m"),
    "cores": ("md_m", "ucs_mpa", "friction_deg", "youngs_mpa", "poisson"),
    "velocities": ("md_m", "velocity_m_s", "source"),
}


def record_table(name: str, records: Sequence[dict[str, object]] = ()) -> pd.DataFrame:
    types: dict[str, type] = {each: object if each in ("kind", "source") else float for each in RECORD_COLUMNS[name]}
    types |= {"use": bool, "row": int}
    ordered = sorted(records, key=lambda record: float(str(record["md_m"])))
    return pd.DataFrame(
        {column: np.array([record.get(column, np.nan) for record in ordered], kind) for column, kind in types.items()}
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Well:
    """A well's head, path, tops and drilling record. Its logs are read on first use, so a target's never are.

    Bores with the same `parent` share hole. A casing record's `md_m` is its shoe. A well whose status is planned
    has its logs and records `set_aside`, by field, until a bit depth says how much of them has happened.
    """

    name: str
    datum: Datum
    path: WellPath
    picks: tuple[Top, ...] = ()
    parent: str = ""
    surveyed: bool = True  # false where the path is only inferred from wells.csv
    depth_uncertainty_m: float = 0.0  # a rough standard deviation of such a path's TVDs at depth
    spud_date: date | None = None
    end_date: date | None = None
    bottom_temperature_c: float | None = None
    log_sources: tuple[LogSource, ...] = ()
    tests: pd.DataFrame = field(default_factory=record_table("tests").copy)
    mud: pd.DataFrame = field(default_factory=record_table("mud").copy)
    casing: pd.DataFrame = field(default_factory=record_table("casing").copy)
    cores: pd.DataFrame = field(default_factory=record_table("cores").copy)
    velocities: pd.DataFrame = field(default_factory=record_table("velocities").copy)
    set_aside: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.path.tvd.max() < self.datum.mudline + 10:
            raise InputError("td_md_m must be at least 10 m below the seabed or ground. Check it and the datum.")

    def __repr__(self) -> str:
        return f"Well({self.name!r}, TD {self.path.td:,.0f} m, {len(self.picks)} tops)"

    @property
    def parent_key(self) -> str:
        """The key of the parent well, or its own. Bores that share one share hole, and count as one well."""
        return well_key(self.parent or self.name)

    @property
    def drilled(self) -> bool:
        return bool(self.log_sources or len(self.tests) or len(self.mud))

    @cached_property
    def column(self) -> StratColumn:
        return build_column(self.picks, self.path, self.datum)

    @cached_property
    def conditioned(self) -> Logs:
        mudline = self.path.md_at(self.datum.mudline)
        return conditioned_logs(self.log_sources, well=self.name, mudline=mudline, td=self.path.td)

    @cached_property
    def logs(self) -> "welly.Well":
        """The conditioned logs, spliced and in metric units."""
        kinds = {name: CURVES[name] for name in self.conditioned.curves}
        curves = self.conditioned.curves.rename(columns={name: kind.mnemonic for name, kind in kinds.items()})
        return as_welly(self.name, curves, {kind.mnemonic: kind.unit for kind in kinds.values()}, "m")

    @cached_property
    def tops(self) -> "striplog.Striplog":
        """The units at every level, in measured depth. Each component has a `formation` and a `level`."""
        from striplog import Component, Interval, Striplog

        if not self.picks:
            raise InputError(f"Well {self.name} has no tops. Add them to tops.csv.")
        intervals = []
        for top in sorted(self.picks, key=lambda top: (top.md, top.level)):
            below = [other.md for other in self.picks if other.md > top.md and other.level <= top.level]
            base = top.base_md or min(below, default=max(self.path.td, top.md))
            component = Component({"formation": top.name, "level": top.level_name})
            intervals.append(Interval(top.md, base, components=[component], description=top.name))
        return Striplog(intervals, order="depth")


def as_welly(name: str, curves: pd.DataFrame, units: dict[str, str], depth_unit: str) -> "welly.Well":
    """A welly well of the columns of a table that is indexed by an even step of depth."""
    import welly

    well = welly.Well()
    well.name = well.uwi = name
    for mnemonic in curves:
        well.data[mnemonic] = welly.Curve(
            curves[mnemonic].to_numpy(copy=True),
            index=curves.index.to_numpy(),
            mnemonic=mnemonic,
            units=units.get(mnemonic, ""),
            index_units=depth_unit,
        )
    return well
