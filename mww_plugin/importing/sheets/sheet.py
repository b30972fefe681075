"""A table of well data whose columns are known by their meaning, whatever their headings and units."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.folder.opening import MOST_WELLS
from mww_plugin.formats.job_files.tops_file import BLOCK_TABLES
from mww_plugin.formats.tables.headings import MEANINGS, Heading, understand, unit_kind
from mww_plugin.formats.tables.table import Quantity, Row, Table, as_heading
from mww_plugin.formats.tables.workbook import MOST_ROWS
from mww_plugin.importing.found import Alias, FoundColumn, Item, Note, Skipped
from mww_plugin.importing.sheets.well_header import Header, read_header
from mww_plugin.importing.source import Source, well_in

MOST_COLUMNS = 1000
_EXAMPLES = {"density": "sg", "pressure": "bar", "diameter": "in", "velocity": "m/s", "angle": "deg"}
_LIKE_MD = ("base_md", "tvd", "tvdss", "z", "east", "north")
_SUMS = ("total", "totals", "grand total", "sum", "average", "mean")
_PASSED_ON = re.compile("year|mud_type|yield_point_.*|salinity_.*")
# Norway's FactPages state their units apart from their files, whose headings start with wlb or lsu.
_FACT_PAGES = {"length": "m", "density": "sg", "diameter": "in"}
Values = dict[str, float | None]


@dataclass(frozen=True)
class Place:
    """A column: its heading in the table and as it was typed, and its unit if it has one."""

    heading: str
    typed: str
    unit: str


def meaning_of(source: Source, heading: str, typed: str = "") -> Heading | None:
    """The user's word comes first. A bracket that holds no known unit still leaves the meaning plain."""
    found, bracket = understand(heading), re.search(r"[(\[]([^()\[\]]*)[)\]]$", typed)
    if not found and bracket and (bare := understand(as_heading(typed[: bracket.start()]))):
        found = Heading(bare.meaning, bare.unit or bracket[1], bare.rank + 1000)
    said = {as_heading(key): value for each in (source.general, source.own) for key, value in each.columns.items()}
    meaning = as_heading(said.get(as_heading(typed) or heading, ""))
    if meaning in MEANINGS:
        return Heading(meaning, found.unit if found else bracket[1] if bracket else "", -1)
    if meaning and (named := understand(meaning)):
        return replace(named, rank=-1)
    return None if meaning else found


class Sheet:
    """`title` is a workbook sheet's. `in_block_form` says that this is a block's own table, to be taken as it is."""

    def __init__(self, source: Source, table: Table, header: Header | None = None, title: str = "") -> None:
        if len(table) > MOST_ROWS or len(table.headings) > MOST_COLUMNS:
            raise InputError(f"it is over the limit of {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns. Split it.")
        self.source, self.table, self.title = source, table, title
        self.header = header or read_header(table.preamble)
        self.rows = list(table)
        self.depth_unit = self.header.depth_unit
        self.in_block_form = source.path.stem.lower() in BLOCK_TABLES and "well" in table.headings
        self.places: dict[str, list[Place]] = {}
        self.unknown: list[Place] = []
        found = []
        for heading, typed, unit in zip(table.headings, table.raw_headings, table.units, strict=True):
            meant = meaning_of(
                source, heading, typed if typed.endswith((")", "]")) or not unit else f"{typed} ({unit})"
            )
            meant = meaning_of(source, heading, typed) if source.column(typed) else meant
            if meant:
                usual = _FACT_PAGES.get(unit_kind(meant.meaning), "") * bool(re.match("(wlb|lsu)[A-Z]", typed))
                found.append((meant, Place(heading, typed, source.unit(typed, meant.unit or usual))))
            elif heading and source.column(typed).lower() != "ignore":
                self.unknown.append(Place(heading, typed, source.unit(typed, unit)))
        for meant, place in found:
            if meant.rank == min(other.rank for other, _ in found if other.meaning == meant.meaning):
                self.places.setdefault(meant.meaning, []).append(place)
        self._settle_by_content([place for meant, place in found if meant.meaning == "top" and meant.rank >= 0])

    def _settle_by_content(self, tops: list[Place]) -> None:
        """ "Top" may hold depths, "Unit" formations, and "Name" wells or tops."""
        names = [place for place in tops if not self.holds_numbers(place)]
        depths = [place for place in (*tops, *self.unknown) if re.fullmatch("top(_m|_ft)?", place.heading)]
        if depths and not self.has("md") and self.holds_numbers(depths[0]):
            self.places["md"] = [replace(depths[0], unit=depths[0].unit or depths[0].heading[4:])]
            self.unknown = [place for place in self.unknown if place != depths[0]]
            self.places.pop("top", None)
            self.places.update({"top": names[:1]} if names else {})
        if self.has("unit") and not self.has("top") and len({self.text(row, "unit") for row in self.rows}) > 1:
            kinds = ("length", *_EXAMPLES)
            if not any(to_metric(kind, self.text(self.rows[0], "unit")) for kind in kinds):
                self.places["top"] = self.places.pop("unit")
        if self.has("name"):
            is_top = not self.has("top") and any(map(self.has, ("md", "tvdss", "tvd"))) and not self.has("inclination")
            self.places.setdefault("top" if is_top else "well", self.places["name"])

    def has(self, *meanings: str) -> bool:
        return all(meaning in self.places for meaning in meanings)

    def text(self, row: Row, meaning: str) -> str:
        cell = row.text(self.places[meaning][0].heading) if meaning in self.places else ""
        return "" if cell in ("-999", "NULL") else " ".join(cell.split())

    def holds_numbers(self, place: Place) -> bool:
        cells = [cell for row in self.rows[:200] if (cell := row.text(place.heading))]
        return 2 * sum(bool(re.fullmatch(r"[-+]?\d[\d., ]*", cell)) for cell in cells) > len(cells)

    def factor(self, place: Place, kind: str, *, like_md: bool = False) -> float:
        """What brings the column to metric."""
        if kind == "plain" or (kind == "angle" and not place.unit):
            return 1.0
        chosen = self.source.unit(place.typed) or (self.source.own.facts.get("depth-unit") if kind == "length" else "")
        unit = chosen or place.unit
        if not unit and kind == "length":
            md_unit = self.places["md"][0].unit if like_md and self.has("md") else ""
            return self.source.depth_factor(md_unit or self.depth_unit)
        if factor := to_metric(kind, unit):
            return factor
        problem = f"is in {unit[:20]!r}, which is no known unit of {kind}" if unit else "has no unit"
        scope = f"{self.source.path.name}:{place.typed}"
        raise InputError(
            f'its column {place.typed!r} {problem}. Give it with --unit "{scope}={_EXAMPLES.get(kind, "m")}",'
            f' or leave it out with --column "{scope}=ignore".'
        )

    def numbers(self, *meanings: str) -> Callable[[Row], Values]:
        """Reads a row's metric values. A missing unit is the whole file's fault, and so is raised here."""
        quantities, by_row = {}, set()
        for meaning in filter(self.has, meanings):
            kind, places = unit_kind(meaning), self.places[meaning]
            places = [place for place in places if place.unit] or places
            if self._has_unit_column(places[0], kind):
                by_row.add(meaning)
                kind = "plain"
            factors = ((place.heading, self.factor(place, kind, like_md=meaning in _LIKE_MD)) for place in places)
            quantities[meaning] = Quantity(meaning, tuple(factors))

        def read(row: Row) -> Values:
            values: Values = dict.fromkeys(meanings)
            values.update({meaning: row.optional(quantity) for meaning, quantity in quantities.items()})
            for meaning in by_row:
                if (value := values[meaning]) is not None:
                    if not (factor := to_metric(unit_kind(meaning), self.text(row, "unit"))):
                        raise InputError(f"its unit {self.text(row, 'unit')[:20]!r} is not known. Correct it.")
                    values[meaning] = value * factor
            return values

        return read

    def _has_unit_column(self, place: Place, kind: str) -> bool:
        cells = (self.text(row, "unit") for row in self.rows[:200])
        return not place.unit and kind not in ("plain", "angle") and any(to_metric(kind, cell) for cell in cells)

    def map_factor(self, crs: str) -> float:
        """What brings x and y to the units of the CRS, where the file states others."""
        stated = to_metric("length", (self.places["x"][0].unit if self.has("x") else "") or self.header.map_unit)
        if not (stated and crs and parse_crs(crs).is_projected):
            return 1.0
        ratio = stated / parse_crs(crs).axis_info[0].unit_conversion_factor
        return 1.0 if abs(ratio - 1) < 1e-4 else float(ratio)  # people write ft for the US survey foot too

    def each(self, read: Callable[[str, Row], None]) -> Iterator[Item]:
        """Calls `read` with each row and its well, and reports the rows that it refuses."""
        named = self.has("well") or self.has("uwi")
        names = [self.text(row, "well") or self.text(row, "uwi") for row in self.rows]
        if len(set(names)) > MOST_WELLS:
            raise InputError(f"it is over the limit of {MOST_WELLS:,} wells in a block. Keep those of your area.")
        # As in merged cells, each well is named on its first row alone.
        carried = not all(names) and len(set(filter(None, names))) == len(list(filter(None, names)))
        carried &= named and not self.in_block_form and not self.has("kb")
        well, aliases = "" if named else self.only_well(), set()
        for name, row in zip(names, self.rows, strict=True):
            well = name if name or (named and not carried) else well
            try:
                if not well:
                    raise InputError("it names no well. Fill that in.")
                if well.lower().rstrip(":") in _SUMS:
                    raise InputError(f"it is a row of {well!r}, and no well.")
                read(self.source.own.facts.get("well") or well, row)
            except InputError as error:
                yield Skipped(self.line(row), str(error))
                continue
            if (uwi := self.text(row, "uwi")) and uwi != well:
                aliases.add(Alias(well, uwi))
        yield from sorted(aliases, key=str)
        if carried:
            yield Note("Rows with no well's name were given the name above them.")

    def only_well(self) -> str:
        """Of a table with no column of wells: from its header, or else the name of its sheet or file."""
        if stated := self.source.fact("well", self.header.well):
            return stated
        for place in self.unknown:
            cells = {row.text(place.heading) for row in self.rows}
            if re.search("well|bore", place.heading) and len(cells) > 1 and not self.holds_numbers(place):
                raise InputError(
                    f'its column {place.typed!r} may name wells. If so, give --column "{self.source.path.name}:'
                    f'{place.typed}=well", and otherwise {self.source.option("well", "NAME")}.'
                )
        title = "" if re.fullmatch(r"(?i)(sheet|ark|feuil)\d*", self.title) else self.title
        return well_in(title) or well_in(self.source.path.stem) or self.source.path.stem

    def line(self, row: Row) -> str:
        return f"sheet {self.title}, row {row.number}" if self.title else f"line {row.number}"

    def others(self, row: Row) -> dict[str, str]:
        """The cells that the block keeps as they are."""
        cells = {"use": "false"} if self.has("use") and not row.used else {}
        for place in self.unknown:
            if (self.in_block_form or _PASSED_ON.fullmatch(place.heading)) and (cell := row.text(place.heading)):
                with suppress(InputError):
                    cell = repr(self.table.parse(cell)) if "," in cell else cell
                cells[place.heading] = cell
        return cells

    def columns(self, used: Collection[str]) -> Iterator[FoundColumn]:
        known = {place.heading: (meaning, place.unit) for meaning in used for place in self.places.get(meaning, ())}
        for place, (heading, typed) in enumerate(zip(self.table.headings, self.table.raw_headings, strict=True)):
            if heading:
                meaning, unit = known.get(heading, ("", self.table.units[place]))
                if meaning and unit_kind(meaning) == "length":
                    unit = unit or self.source.fact("depth-unit", self.depth_unit)
                sample = next((row.cells[place] for row in self.rows[:50] if any(row.cells[place : place + 1])), "")
                yield FoundColumn(typed, meaning, unit, sample[:40])
