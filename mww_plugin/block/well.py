"""One bore, drilled or planned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding
from mww_plugin.block.frozen import copied
from mww_plugin.block.logs.conditioning import Logs
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.block.logs.kept import LogSource, conditioned_logs
from mww_plugin.block.names import well_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.striplogs import as_striplog
from mww_plugin.block.tops import StratColumn, Top, build_column
from mww_plugin.block.welly_wells import as_location, as_welly, mark_conditioned
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import Array

if TYPE_CHECKING:
    import striplog
    import welly

TEST_KINDS = ("RFT", "MDT", "DST", "kick", "LOT", "XLOT", "FIT", "loss")
EVENT_KINDS = (
    *("tight_hole", "cavings", "pack_off", "stuck", "fill", "breakout"),
    *("induced_fracture", "losses", "ballooning", "connection_gas", "kick"),
)

# Each record also carries `use`, and the `row` of the file that it came from.
RECORD_COLUMNS = {
    "tests": ("md_m", "kind", "pressure_mpa", "year"),
    "mud": ("md_m", "mud_weight_sg", "year", "ecd_sg", "mud_type"),
    "casing": ("md_m", "hole_in", "hole_md_m", "casing_in", "string"),
    "cores": ("md_m", "ucs_mpa", "friction_deg", "youngs_mpa", "poisson"),
    "velocities": ("md_m", "velocity_m_s", "source"),
    "events": ("md_m", "base_md_m", "kind", "mud_weight_sg", "ecd_sg", "year", "operation", "remark"),
    # Only the depth that was given is filled in. A row with a fluid pins a reservoir.
    "interpretations": (
        *("md_m", "tvdss_m", "pore_sg", "pore_low_sg", "pore_high_sg", "shmin_sg", "fracture_sg", "collapse_sg"),
        *("fluid_density_sg", "contact_tvdss_m", "formation", "author", "remark"),
    ),
}
_TEXTS = ("kind", "source", "mud_type", "operation", "remark", "formation", "author", "string")


def record_table(name: str, records: Sequence[dict[str, object]] = ()) -> pd.DataFrame:
    """One of a well's tables, in order of depth, with its columns and their types."""
    return pd.DataFrame(record_array(name, records))


def record_array(name: str, records: Sequence[dict[str, object]] = ()) -> Array:
    """The same as a structured array, which a `Well` takes in its place. Most of a basin's tables are never read."""
    blanks, types = _columns(name)
    ordered = records if "tvdss_m" in blanks else sorted(records, key=lambda record: float(str(record["md_m"])))
    return np.array([tuple(map(record.get, blanks, blanks.values())) for record in ordered], types)


@cache
def _columns(name: str) -> tuple[dict[str, object], np.dtype[Any]]:
    """What stands in each column for a cell that is not given, and their types."""
    types: dict[str, type] = {each: object if each in _TEXTS else float for each in RECORD_COLUMNS[name]}
    types |= {"use": bool, "row": int}
    return {column: "" if kind is object else np.nan for column, kind in types.items()}, np.dtype(list(types.items()))


class TieOn(NamedTuple):
    """The bore that a sidetrack leaves, and the measured depth of the kick-off in metres, or 0 if it is not given."""

    well: str
    md: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Well:
    """A well's head, path, tops and drilling record. Its logs are read on first use, so a target's never are.

    Bores with the same `parent` share hole. A casing record's `md_m` is its shoe. A well whose status is planned
    has its logs and records `set_aside`, by field, until a bit depth says how much of them has happened.

    A well never changes. Its tables, `logs` and `tops` are new copies each time; `edit_well` takes edited ones back.
    """

    name: str
    datum: Datum
    path: WellPath
    picks: tuple[Top, ...] = ()
    parent: str = ""
    tie_on: TieOn | None = None
    surveyed: bool = True  # false where the path is only inferred from wells.csv
    depth_uncertainty_m: float = 0.0  # a rough standard deviation of such a path's TVDs at depth
    confirmed: frozenset[str] = frozenset()  # which of its position, datum, path, logs and name the user vouches for
    doubts: tuple[Finding, ...] = ()  # each stops it as a target
    spud_date: date | None = None
    end_date: date | None = None
    bottom_temperature_c: float | None = None
    log_sources: tuple[LogSource, ...] = ()
    tests: pd.DataFrame = copied(record_table("tests"))
    mud: pd.DataFrame = copied(record_table("mud"))
    casing: pd.DataFrame = copied(record_table("casing"))
    cores: pd.DataFrame = copied(record_table("cores"))
    velocities: pd.DataFrame = copied(record_table("velocities"))
    events: pd.DataFrame = copied(record_table("events"))
    interpretations: pd.DataFrame = copied(record_table("interpretations"))
    set_aside: Mapping[str, Any] = copied({})

    def __post_init__(self) -> None:
        vars(self).update(picks=tuple(self.picks), log_sources=tuple(self.log_sources))
        if self.path.tvd.max() < self.datum.mudline + 10:
            raise InputError("td_md_m must be at least 10 m below the seabed or ground. Check it and the datum.")

    def __repr__(self) -> str:
        return f"Well({self.name!r}, TD {self.path.td:,.0f} m, {len(self.picks)} tops)"

    @cached_property
    def parent_key(self) -> str:
        """The key of the parent well, or its own. Bores that share one share hole, and count as one well."""
        return well_key(self.parent or self.name)

    @cached_property
    def year(self) -> float:
        """When it was or will be drilled, by its own dates or else by those of its records; NaN if it has none."""
        if day := self.spud_date or self.end_date:
            return day.year + (day.timetuple().tm_yday - 0.5) / 365
        years = np.concatenate([[], *(vars(self)[name]["year"] for name in ("mud", "tests") if self.count(name))])
        return float(np.nanmedian(years)) if np.isfinite(years).any() else np.nan

    @cached_property
    def drilled(self) -> bool:
        """Whether it has a log, a test, a mud weight or an event, and so can serve as an offset."""
        return bool(self.log_sources or any(map(self.count, ("tests", "mud", "events"))))

    @cached_property
    def deepest_tvd(self) -> float:
        """The greatest vertical depth below the drill floor that it reaches, in metres."""
        return float(self.path.tvd.max())

    def count(self, table: str) -> int:
        """The number of rows in one of its tables, such as `mud`, without the copy that reading the table makes."""
        return len(vars(self)[table])

    def cells(self, table: str) -> list[tuple[object, ...]]:
        """The rows of one of its tables as plain values, likewise."""
        held = vars(self)[table]
        return list(held.itertuples(index=False, name=None) if isinstance(held, pd.DataFrame) else held.tolist())

    def in_use(self, table: str, *columns: str) -> list[Array]:
        """Some columns of one of its tables, in the rows that are marked for use, likewise."""
        held = vars(self)[table]
        use = np.asarray(held["use"], bool)
        return [np.asarray(held[name])[use] for name in columns]

    @cached_property
    def top_keys(self) -> frozenset[str]:
        """The keys of its named tops."""
        return frozenset(top.key for top in self.picks) - {""}

    @cached_property
    def column(self) -> StratColumn:
        """Its units along its path. The ties between wells are made from these."""
        return build_column(self.picks, self.path, self.datum)

    @cached_property
    def conditioned(self) -> Logs:
        """Its log runs, cleaned and spliced, with a finding for all that was dropped."""
        return conditioned_logs(self.log_sources, logged_hole(self)) if self.log_sources else Logs()

    @property
    def location(self) -> "welly.Location":
        """Its head, datum and path, in metres and in the block's CRS."""
        return as_location(self.path, self.datum)

    @property
    def logs(self) -> "welly.Well":
        """The conditioned logs, spliced and in metric units, with the well's `location`."""
        curves = self.conditioned.curves
        units = {CURVES[name].mnemonic: CURVES[name].unit for name in curves}
        return mark_conditioned(as_welly(self.name, curves.set_axis(list(units), axis=1), units, self.location))

    @property
    def tops(self) -> "striplog.Striplog":
        """The units at every level, in measured depth. Each component has a `formation` and a `level`."""
        if not self.picks:
            raise InputError(f"Well {self.name} has no tops. Add them to tops.csv.")
        return as_striplog(self.picks, self.path.td)


def logged_hole(well: Well) -> LoggedHole:
    """All of the well that the conditioning of its logs depends on."""
    path, (hole, hole_md, shoe) = well.path, well.in_use("casing", "hole_in", "hole_md_m", "md_m")
    sized, ends = ~np.isnan(hole), np.where(np.isnan(hole_md), shoe, hole_md)
    every = np.append(path.md[::100], path.td)
    return LoggedHole(
        well.name,
        path.md_at(well.datum.mudline),
        path.td,
        tuple(sorted({float(top.md) for top in well.picks})),
        tuple(zip(every.tolist(), (path.tvd_at(every) - well.datum.mudline).tolist(), strict=True)),
        tuple(sorted(zip(ends[sized].tolist(), hole[sized].tolist(), strict=True))),
        "logs" in well.confirmed,
    )
