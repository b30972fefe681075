"""The tables that place a well: wells.csv, surveys.csv and tops.csv. A fault in them makes that well unusable."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import unit_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.tops import LEVELS, Top, level_of
from mww_plugin.block.unsurveyed import unsurveyed_path
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import crs_named, move_point, parse_crs, parse_degrees, require_unit_of, transform
from mww_plugin.formats.tables.files import error_context
from mww_plugin.formats.tables.numbers import BLANKS, NULLS, parse_number
from mww_plugin.formats.tables.table import Quantity, Row, Table
from mww_plugin.physics.arrays import Array

SEABED = re.compile(r"(?i)(top )?(sea.?(bed|floor|bottom)|mud.?line|water.?bottom)( top)?")
_CONTACT = re.compile(r"(?i)\b(owc|goc|gwc|woc|fwl|odt|wut|gdt|(oil|gas).(water|oil) contact|free water level)\b")
_HARDWARE = re.compile(
    r"(?i)\b(casing|csg|liner|\d+\W{0,2}(in)? shoe|perf|perforations?|kop|kick.?off point|packer|top of cement)\b"
)
_ROUNDING = 0.5  # in metres or degrees: how far below zero a survey's rounding may leave a value
_STEEPEST_START = 70.0  # degrees; even a slant rig starts under 50


@dataclass(frozen=True)
class WellHead:
    """A well's position in its own CRS, its datum and its TD."""

    x: float
    y: float
    crs: str
    datum: Datum
    td: float


class Heads:
    """The rows of wells.csv."""

    def __init__(self, table: Table) -> None:
        table.require("x", "y", *(() if "utm_zone" in table.headings else ["crs"]))
        self.x, self.y, self.kb, self.td = map(table.field, ("x", "y", "kb", "td_md"))
        self.water_depth, self.ground = table.field("water_depth"), table.field("ground")
        spare = ("td_tvd", "kickoff_md", "max_inclination", "bottom_x", "bottom_y", "bottom_temperature")
        *self._course, self._temperature = map(table.field, spare)

    def history(self, row: Row, findings: list[Finding]) -> dict[str, Any]:
        """The well's dates and temperature, as fields of `Well`. One that is wrong is left out, with a finding."""
        fields = {}
        for name in ("spud_date", "end_date", "bottom_temperature_c"):
            try:
                # Registers write 0 for no temperature.
                fields[name] = row.date(name) if name.endswith("date") else row.optional(self._temperature) or None
            except InputError as error:
                findings.append(Finding("dropped", row.table.name, row.number, row.text("well"), f"{name}: {error}"))
        return fields

    def kickoff(self, row: Row) -> float:
        """The measured depth at which the well leaves its parent or the vertical; 0 if it is not given."""
        return row.optional(self._course[1]) or 0.0

    def inferred_path(self, row: Row, vertical: WellPath, datum: Datum, crs: str) -> tuple[WellPath, float]:
        """The path of a well with no survey, and the uncertainty of its depths."""
        td_tvd, kickoff, steepest, x, y = map(row.optional, self._course)
        bottom = None
        if x and y:
            east, north = move_point(x, y, row_crs(row), crs)
            bottom = complex(east - vertical.x[0], north - vertical.y[0])
        return unsurveyed_path(
            vertical, datum.mudline, td_tvd=td_tvd, kickoff=kickoff, max_inclination=steepest, bottom=bottom
        )

    def read(self, row: Row) -> WellHead:
        """A fault in the row is an error of its well."""
        with error_context(row):
            water_depth, ground = row.optional(self.water_depth), row.optional(self.ground)
            if water_depth == 0 and not ground:
                raise InputError(
                    "water_depth_m is 0, as exports write one that was lost. Give it, or onshore give only ground_m."
                )
            # People fill the column that does not apply with a zero.
            if water_depth is not None and ground is not None and 0 in (water_depth, ground):
                water_depth, ground = (water_depth, None) if water_depth else (None, ground)
            datum, crs = Datum(kb=row.required(self.kb), water_depth=water_depth, ground=ground), row_crs(row)
            in_degrees = parse_crs(crs).is_geographic
            x, y = (
                (in_degrees and parse_degrees(row.text(each.name))) or row.required(each) for each in (self.x, self.y)
            )
            require_unit_of(crs, row.table.unit_of("x"))
            if not in_degrees and abs(x) <= 180 and abs(y) <= 90 and (x % 1 or y % 1):
                raise InputError("x and y look like degrees, but the crs is projected. Give a crs such as EPSG:4326.")
            move_point(x, y, crs, crs)  # refuses a position that the CRS cannot have
            return WellHead(x, y, crs, datum, row.required(self.td))


def row_crs(row: Row) -> str:
    """Of a row of wells.csv: its crs, or else its geodetic datum and UTM zone."""
    return row.text("crs") or crs_named(f"{row.text('geodetic_datum')} zone {row.text('utm_zone')}")


def could_be_radians(cells: Iterable[str]) -> bool:
    """Angles with no unit are in degrees only if some are too large to be radians."""
    return not any((whole := re.match(r"\d{1,3}\b", cell)) and int(whole[0]) > 6 for cell in cells)


def without_rounding(values: Array) -> Array:
    """Depths or inclinations, with those that rounding left just below zero at zero."""
    return np.where((values < 0) & (values >= -_ROUNDING), 0.0, values)


def require_upright_start(md: Array, inclination: Array) -> None:
    """No well is spudded level, so such angles are dips."""
    if md[0] < 50 and abs(inclination[0]) > _STEEPEST_START:
        raise InputError(
            f"the survey starts at {inclination[0]:.0f} degrees from vertical, so its angles seem to count from"
            " horizontal. Give inclinations, in which 0 is straight down, or import it with that column taken as dip."
        )


@lru_cache(maxsize=4096)
def why_no_top(name: str) -> str:
    """Lists of picks also hold fluid contacts and parts of the well. Empty for any other name."""
    if _CONTACT.search(unit_key(name)):
        return "it is a fluid contact, not a top."
    return "it is a part of the well, not a top." if _HARDWARE.search(name.replace("_", " ")) else ""


def _angle_column(table: Table, stem: str) -> Quantity:
    cells = (row.text(each) for each in ("inclination", "azimuth") for row in table)
    if stem not in table.headings or could_be_radians(cells):
        return table.field(stem)
    return Quantity(stem, (*table.plain(stem).columns, *table.plain(f"{stem}_deg").columns), "angle")


class Surveys:
    """The rows of surveys.csv, as angles or as positions."""

    def __init__(self, table: Table) -> None:
        self.md = table.field("md")
        self.angles = _angle_column(table, "inclination"), _angle_column(table, "azimuth")
        self._depths = table.field("tvd"), table.field("tvdss", spare=True)
        self._place = table.field("x"), table.field("y")
        self._offsets = table.field("east", spare=True), table.field("north", spare=True)
        if len(table) and not (all(self.angles) or (any(self._depths) and (all(self._place) or all(self._offsets)))):
            raise InputError(
                f"{table.name} needs inclination_deg and azimuth_deg, or tvd_m with x and y or with east_m and north_m."
                " Add them."
            )

    def read(self, rows: Sequence[Row], head: WellHead, crs: str, shared: Sequence[Sequence[Row]] = ()) -> WellPath:
        """`shared` are the surveys of its parent, that one's parent and so on. Each holds above the one before."""
        x, y = move_point(head.x, head.y, head.crs, crs)
        path = WellPath.vertical(x, y, head.td)
        rows = [row for row in rows if not self._is_null(row)] or rows
        if not rows:
            return path
        with error_context(rows[-1]):
            by_angles = all(self.angles) and rows[-1].optional(self.angles[0]) is not None
            subsea = not by_angles and bool(self._depths[1]) and rows[-1].optional(self._depths[0]) is None
            from_head = not by_angles and all(self._offsets) and rows[-1].optional(self._place[0]) is None
        wanted = self.angles if by_angles else (self._depths[subsea], *(self._offsets if from_head else self._place))
        chosen: dict[Row, float] = {}
        for survey in (rows, *shared):
            first = min(chosen.values(), default=np.inf)
            for row in survey:
                with error_context(row):
                    if (survey is rows or not self._is_null(row)) and (depth := row.required(self.md)) < first:
                        chosen[row] = depth
        stations = []
        for row in chosen:
            with error_context(row):
                if by_angles and row.optional(self.angles[0]) == 0:  # a vertical station often has no azimuth
                    stations.append([row.required(self.md), 0.0, 0.0])
                else:
                    stations.append([row.required(each) for each in (self.md, *wanted)])
        table = np.array(stations)
        table[:, : 1 + by_angles] = without_rounding(table[:, : 1 + by_angles])
        md, *columns = np.unique(table, axis=0).T
        with error_context(rows[0], whole_well=True):
            # How far the true vertical depth would hang on where the well was kicked off.
            if by_angles and md[0] * (1 - np.sinc(columns[0][0] / 180)) > 3:
                raise InputError(
                    f"the survey starts at {md[0]:,.0f} m, already inclined. Add the stations above, or one at the"
                    " kick-off with inclination 0, or give the well's parent_well in wells.csv."
                )
            if by_angles:
                require_upright_start(md, columns[0])
                return WellPath.from_angles(x, y, head.td, md, *columns)
            tvd, east, north = columns
            if from_head:
                east, north = x + east, y + north
            else:
                require_unit_of(head.crs, rows[0].table.unit_of("x"))
                east, north = transform(east, north, head.crs, crs)
            if subsea:
                tvd = head.datum.kb + tvd * (1 if tvd[-1] >= tvd[0] else -1)
            _require_drill_floor(md, tvd, np.hypot(east - x, north - y), head.datum)
            return WellPath.from_positions(x, y, head.td, md, np.column_stack([tvd, east, north]))

    def _is_null(self, row: Row) -> bool:
        """A failed shot, of which only the depth is listed."""
        cells = (row.text(heading) for each in (*self.angles, *self._depths) for heading, _ in each.columns)
        return all(cell.lower() in BLANKS or (cell[:4] == "-999" and parse_number(cell) in NULLS) for cell in cells)


def _require_drill_floor(md: Array, tvd: Array, reach: Array, datum: Datum) -> None:
    """In near-vertical hole, only a subsea depth falls short of measured depth by the drill floor's height."""
    first = min(int(md[0] == 0), len(md) - 1)
    near_vertical = reach[first] ** 2 < md[first] * datum.kb / 4
    if datum.kb > 5 and near_vertical and abs(md[first] - tvd[first] - datum.kb) < 1.5:
        raise InputError("tvd_m seems to count from sea level. Call it tvdss_m, or give it from the drill floor.")


class Tops:
    """The rows of tops.csv."""

    def __init__(self, table: Table) -> None:
        table.require("top")
        self.name = table.name
        self.tvdss, self.base, self.uncertainty = map(table.field, ("tvdss", "base_md", "uncertainty"))
        self._z, self._tvd = table.field("z", spare=True), table.field("tvd", spare=True)
        self.md = table.quantity("md", "length", required=not (self.tvdss or self._z or self._tvd))

    def read(self, rows: Sequence[Row], path: WellPath, datum: Datum, *, planned: bool) -> tuple[Top, ...]:
        """Where a row has both depths, a planned well takes the subsea one, which survives a change of path."""
        tops, rows = [], [row for row in rows if not why_no_top(row.text("top"))]
        for row, tvdss in zip(rows, self._subsea(rows, datum), strict=True):
            with error_context(row):
                tops.append(self._top(row, tvdss, path, datum, planned))
        mudline = path.md_at(datum.mudline)
        airborne = [(row, top) for row, top in zip(rows, tops, strict=True) if top.md < mudline - 10]
        if len({(top.level, top.name) for _, top in airborne}) > len({top.level for _, top in airborne}):
            row = airborne[-1][0]
            message = "several tops lie above the seabed or ground. Depths count downwards, tvdss_m too."
            # The datum is as likely to be wrong as the tops are.
            raise FindingError(Finding("error", self.name, row.number, row.text("well"), message, "datum"))
        tops = _below_parents(tops, [unit_key(row.text("parent")) for row in rows])
        return tuple({(top.name, top.md, top.level): top for top in tops}.values())

    def contradictions(self, rows: Sequence[Row], path: WellPath, datum: Datum) -> Iterator[Finding]:
        """Rows that are no tops, or whose depths disagree with each other or with the head."""
        for row, tvdss in zip(rows, self._subsea(rows, datum), strict=True):
            md = row.optional(self.md)
            if cause := why_no_top(row.text("top")):
                yield Finding("dropped", row.table.name, row.number, row.text("well"), f"{row.text('top')}: {cause}")
            if md is not None and tvdss is not None and _disagree(md, tvdss, path, datum, 10.0):
                message = f"{row.text('top')}: md_m and tvdss_m disagree on this path. Correct or remove one."
                yield Finding("suspect", row.table.name, row.number, row.text("well"), message)
            if md is not None and SEABED.fullmatch(row.text("top")) and abs(path.tvd_at(md) - datum.mudline) > 10:
                message = (
                    f"the seabed is picked at {md:,.0f} m, but kb_m and water_depth_m put it at {datum.mudline:,.0f} m."
                    " Check them, and that the tops count from the drill floor."
                )
                yield Finding("suspect", row.table.name, row.number, row.text("well"), message)

    def _subsea(self, rows: Sequence[Row], datum: Datum) -> list[float | None]:
        """The sign is turned where that alone brings all of a well's tops from the air into the ground."""
        if not (self.tvdss or self._z or self._tvd):
            return [None] * len(rows)
        depths, from_floor = [], False
        for row in rows:
            with error_context(row):
                depth = row.optional(self.tvdss)
                # Beside a measured depth the other two are only for the reader, and may be from an earlier survey.
                if depth is None and row.optional(self.md) is None:
                    z, tvd = row.optional(self._z), row.optional(self._tvd)
                    from_floor |= z is None
                    depth = -z if z is not None else None if tvd is None else tvd - datum.kb
            depths.append(depth)
        known = [each for each in depths if each is not None]
        turned = known and not from_floor and min(known) < -datum.kb - 1 and datum.kb - max(known) > datum.mudline - 10
        return [-each if turned and each is not None else each for each in depths]

    def _top(self, row: Row, tvdss: float | None, path: WellPath, datum: Datum, planned: bool) -> Top:
        name, md = row.text("top"), row.optional(self.md)
        if not name:
            raise InputError("the top has no name. Fill it in.")
        if md is None or (planned and tvdss is not None and _disagree(md, tvdss, path, datum, 1.0)):
            md = row.required(self.md) if tvdss is None else _md_of(tvdss, path, datum)
        if not 0 <= md <= max(2 * path.td, path.td + 3000):
            raise InputError(f"{name} at {md:,.0f} m is far outside the well. Check its sign and its unit.")
        base, uncertainty = row.optional(self.base), row.optional(self.uncertainty)
        if base is not None and base < md:
            raise InputError(
                f"tops out of order: {name} at {md:,.0f} m is below its base at {base:,.0f} m. Correct one."
            )
        return Top(name, md, base, level_of(row.text("level"), name), uncertainty, row.number)


def _md_of(tvdss: float, path: WellPath, datum: Datum) -> float:
    """A top that was picked at a round depth returns to it, and so stays on its side of that row of the profile."""
    md = path.md_at(tvdss + datum.kb)
    return round(md, 1) if abs(round(md, 1) - md) < 0.002 else md


def _disagree(md: float, tvdss: float, path: WellPath, datum: Datum, tolerance: float) -> bool:
    """A sign alone is no disagreement: many exports give subsea depth as a negative elevation."""
    return bool(abs(abs(path.tvd_at(md) - datum.kb) - abs(tvdss)) > tolerance)


def _below_parents(tops: list[Top], parents: list[str]) -> list[Top]:
    """Make each unit finer than its parent, for tables that give parents and no levels."""
    for _ in LEVELS:
        levels = {top.key: top.level for top in tops}
        coarse = [
            (at, levels[parent] + 1)
            for at, (top, parent) in enumerate(zip(tops, parents, strict=True))
            if parent and levels.get(parent, -1) >= top.level and parent != top.key
        ]
        if not coarse:
            break
        for at, level in coarse:
            tops[at] = replace(tops[at], level=level)
    return tops
