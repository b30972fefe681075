"""A table of well data whose columns are known by their meaning, whatever their headings and units."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.folder.opening import MOST_WELLS
from mww_plugin.formats.tables.columns import Column, assign_columns
from mww_plugin.formats.tables.drilling_words import kind_of_event
from mww_plugin.formats.tables.headings import INTERPRETED, unit_kind
from mww_plugin.formats.tables.layouts import LAYOUTS, NUMBER_FIELDS, UNITS, Field
from mww_plugin.formats.tables.table import Quantity, Row, Table, unit_factor
from mww_plugin.formats.tables.workbook import MOST_ROWS
from mww_plugin.importing.found import Alias, FoundColumn, Item, Note, Record, Skipped
from mww_plugin.importing.sheets.well_header import BARE_NAME, Header, read_header
from mww_plugin.importing.source import Source, well_in

MOST_COLUMNS = 1000
SEA_LEVEL_MD = re.compile(r"(?i)md_?msl\b")
_LIKE_MD = ("base_md", "tvd", "tvdss", "z", "east", "north")
_ALONG_HOLE = ("md", "base_md", "shoe_md", "hole_md")
_SUMS = ("total", "totals", "grand total", "sum", "average", "mean")
_PASSED_ON = re.compile("yield_point_.*|salinity_.*")
Values = dict[str, float | None]


class Sheet:
    """`title` is a workbook sheet's. `in_block_form` says that this is a block's own table, to be taken as it is.

    `layout` is the table that it is named as, if any. A table of events is also known by its kinds.
    `places` has the columns of each meaning, and `unknown` the others. `remarks` are for the report.
    """

    def __init__(self, source: Source, table: Table, header: Header | None = None, title: str = "") -> None:
        if len(table) > MOST_ROWS or len(table.headings) > MOST_COLUMNS:
            raise InputError(f"it is over the limit of {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns. Split it.")
        self.source, self.table, self.title = source, table, title
        self.header = header or read_header(table.preamble)
        self.rows, self.depth_unit = list(table), self.header.depth_unit
        self.remarks = [f"Two columns are called {each}, so neither is read." for each in sorted(table.repeated)]
        self.layout = layout = next((name for name in (title.lower(), source.path.stem.lower()) if name in LAYOUTS), "")
        typed = {each.lower() for each in table.raw_headings}
        self.in_block_form = bool(layout and "well" in typed and any(map(_is_own_size, typed)))
        columns = self._sound_columns()
        places, unknown = assign_columns(columns, layout, self._said)
        if not layout and (places.keys() & set(INTERPRETED) or source.fact("table").lower() == "interpretations"):
            # Beside another interpreted curve, a pore pressure is one too, and no measurement.
            places, unknown = assign_columns(columns, "interpretations", self._said)
        if _lists_events(places):
            self.layout = "events"
            places, unknown = assign_columns(columns, self.layout, self._said)
        self.places = {meaning: [*map(self._with_unit, columns)] for meaning, columns in places.items()}
        self.unknown = [*map(self._with_unit, unknown)]

    def _sound_columns(self) -> list[Column]:
        """A header that is longer than every row and repeats itself has had its headings split at their commas."""
        columns, repeated = self.table.columns(), self.table.repeated
        if repeated and not self.table.sheet and all(len(row.cells) < len(self.table.headings) for row in self.rows):
            last = min(each.place for each in columns if each.heading in repeated)
            self.remarks = [f"It has more headings than values, so only the first {last} columns are read."]
            return [each for each in columns if each.place < last]
        return [each for each in columns if each.heading not in repeated]

    def _said(self, typed: str) -> str:
        return self.source.column(typed) or ("md" if SEA_LEVEL_MD.match(typed) else "")

    def _with_unit(self, column: Column) -> Column:
        return replace(column, unit=self.source.unit(column.typed, column.unit))

    def has(self, *meanings: str) -> bool:
        """Whether it has a column for each."""
        return all(meaning in self.places for meaning in meanings)

    def text(self, row: Row, meaning: str) -> str:
        """Empty if there is no such column."""
        cell = row.text(self.places[meaning][0].heading) if meaning in self.places else ""
        return "" if cell in ("-999", "-999.25", "NULL") else " ".join(cell.split())

    def option(self, name: str, column: Column, value: str) -> str:
        """How the user corrects this column with --column or --unit, for messages."""
        return f'--{name} "{self.source.path.name}:{column.typed}={value}"'

    def factor(self, column: Column, kind: str, meaning: str = "md") -> float:
        """What brings the column to metric."""
        if kind == "plain" or (kind == "angle" and not column.unit):
            return 1.0
        for_file = self.source.own.facts.get("depth-unit", "") if kind == "length" else ""
        unit = self.source.own.unit(column.typed) or for_file or column.unit
        if not unit and kind == "length":
            md_unit = self.places["md"][0].unit if meaning in _LIKE_MD and self.has("md") else ""
            return self.source.depth_factor(md_unit or self.depth_unit)
        if factor := unit_factor(meaning, kind, unit):
            return factor
        problem = f"is in {unit[:20]!r}, which is no known unit of {meaning}" if unit else "has no unit"
        raise InputError(
            f"its column {column.typed!r} {problem}. Give the unit of its values with"
            f" {self.option('unit', column, 'UNIT')}, or leave it out with {self.option('column', column, 'ignore')}."
        )

    def quantity(self, meaning: str) -> Quantity:
        """A missing unit is the whole file's fault, and so is raised here."""
        kind, columns = unit_kind(meaning), self.places.get(meaning, [])
        columns = [each for each in columns if each.unit] or columns
        for units in self.places.get("unit", ()) if columns and kind in UNITS and not columns[0].unit else ():
            if any(to_metric(kind, cell) for cell in units.sample):
                return Quantity(meaning, ((columns[0].heading, 1.0),), kind, unit_heading=units.heading)
        return Quantity(meaning, tuple((each.heading, self.factor(each, kind, meaning)) for each in columns), kind)

    def numbers(self, *meanings: str) -> Callable[[Row], Values]:
        """Reads a row's metric values."""
        shift = self.source.depth_shift()
        quantities = [(self.quantity(each), shift if each in _ALONG_HOLE else 0.0) for each in meanings]
        return lambda row: {
            each.name: None if (value := row.optional(each)) is None else value + added for each, added in quantities
        }

    def map_factor(self, crs: str) -> float:
        """What brings x and y to the units of the CRS, where the file states others."""
        stated = to_metric("length", (self.places["x"][0].unit if self.has("x") else "") or self.header.map_unit)
        if not (stated and crs and parse_crs(crs).is_projected):
            return 1.0
        ratio = stated / parse_crs(crs).axis_info[0].unit_conversion_factor
        return 1.0 if abs(ratio - 1) < 1e-4 else float(ratio)  # people write ft for the US survey foot too

    def each(self, read: Callable[[str, Row], None]) -> Iterator[Item]:
        """Calls `read` with each row and its well, and reports the rows that it refuses."""
        named, names = self.has("well") or self.has("uwi"), self._well_names()
        wells, chosen = set(filter(None, names)), self.source.own.facts.get("well")
        if len(wells) > MOST_WELLS:
            raise InputError(f"it is over the limit of {MOST_WELLS:,} wells in a block. Keep those of your area.")
        if chosen and len({*map(well_key, wells)}) > 1:
            raise InputError(f"it holds {len(wells)} wells, and --well is for a file of one. Use --rename.")
        # As in merged cells, each well is named on its first row alone.
        carried = not all(names) and len(wells) == len(list(filter(None, names)))
        carried &= named and not self.in_block_form and not self.has("kb")
        well, aliases = "" if named else self.only_well(), set()
        for name, row in zip(names, self.rows, strict=True):
            well = name if name or (named and not carried) else well
            try:
                if not well:
                    raise InputError("it names no well. Fill that in.")
                if well.lower().rstrip(":") in _SUMS:
                    raise InputError(f"it is a row of {well!r}, and no well.")
                read(chosen or well, row)
            except InputError as error:
                yield Skipped(self.line(row), str(error))
                continue
            if (uwi := self.text(row, "uwi")) and uwi != well:
                aliases.add(Alias(well, uwi))
        yield from sorted(aliases, key=str)
        if carried:
            yield Note("Rows with no well's name were given the name above them.")

    def _well_names(self) -> list[str]:
        """A name that several wells share, as a lease's is, gets each one's number or else its id."""
        rows = [[self.text(row, each) for each in ("well", "well_number", "uwi")] for row in self.rows]
        numbers, ids = defaultdict(set), defaultdict(set)
        for name, number, uwi in rows:
            numbers[name].update([number] if number else [])
            ids[name].update([well_key(uwi)] if re.search(r"\d", uwi) else [])
        names = []
        for name, number, uwi in rows:
            by_number = len(numbers[name]) >= len(ids[name])
            mark = (number if by_number else uwi) if name and max(len(numbers[name]), len(ids[name])) > 1 else ""
            names.append(f"{name} ({mark})" if mark else name or uwi)
        return names

    def only_well(self) -> str:
        """Of a table with no column of wells: from its header, the name of its sheet or file, or a line with a name."""
        if stated := self.source.fact("well", self.header.well):
            return stated
        for column in (*self.unknown, *self.places.get("well_number", ())):
            is_name = column not in self.unknown or not column.holds_numbers
            if (
                is_name
                and re.search("well|bore", column.heading)
                and len({row.text(column.heading) for row in self.rows}) > 1
            ):
                raise InputError(
                    f"its column {column.typed!r} may name wells. If so, give"
                    f" {self.option('column', column, 'well')}, and otherwise {self.source.option('well', 'NAME')}."
                )
        title = "" if re.fullmatch(r"(?i)(sheet|ark|feuil)\d*", self.title) else self.title
        name = well_in(title) or well_in(self.source.path.stem)
        above = [found[1] for line in self.table.preamble if (found := BARE_NAME.fullmatch(line))]
        return above[0] if len(above) == 1 and not re.search(r"\d", name) else name or self.source.path.stem

    def line(self, row: Row) -> str:
        """Its place, for messages."""
        return f"sheet {self.title}, row {row.number}" if self.title else f"line {row.number}"

    def spare_fields(self, table: str) -> list[tuple[Field, Quantity | None]]:
        """The columns that a block's table can do without, and that this sheet has with their unit."""
        found = []
        for field in (each for each in LAYOUTS[table].values() if each.spare and self.has(each.meanings[0])):
            with suppress(InputError):
                found.append((field, self.quantity(field.meanings[0]) if field.kind else None))
        return found

    def others(self, table: str) -> Callable[[Row], Record]:
        """Reads those spare columns, and the cells that the block keeps as they are. A bad one costs only itself."""
        spare = self.spare_fields(table)
        kept = self._kept(table)

        def read(row: Row) -> Record:
            cells: dict[str, float | str | None] = {"use": "false"} if self.has("use") and not row.used else {}
            for column in kept:
                cells[column.heading] = cell = row.text(column.heading)
                with suppress(InputError):
                    if not self.table.parse(cell) and not self.in_block_form:
                        del cells[column.heading]
                    elif "," in cell:
                        cells[column.heading] = self.table.parse(cell)
            for field, quantity in spare:
                column = self.places[field.meanings[0]][0]
                try:
                    if quantity:
                        cells[field.name] = row.optional(quantity) or None  # registers write 0 for none
                    elif field.stem.endswith("date"):
                        cells[field.name] = str(row.date(column.heading) or "")
                    else:
                        cells[field.name] = self.text(row, field.meanings[0])
                except InputError as error:
                    self.remarks.append(f"{self.line(row).capitalize()} is taken without its {column.typed}: {error}")
            return {name: cell for name, cell in cells.items() if cell not in (None, "")}

        return read

    def _kept(self, table: str) -> list[Column]:
        if self.in_block_form:
            own = {each.meanings[0] for each in LAYOUTS[table].values()}
            foreign = {"quality", "date", "year", "spud_date", "end_date", "kind", "author", "operation"} - own
            return [*self.unknown, *(self.places[each][0] for each in sorted(foreign) if self.has(each))]
        return [each for each in self.unknown if _PASSED_ON.fullmatch(each.heading)]

    def columns(self, used: Collection[str], tables: Collection[str] = ()) -> Iterator[FoundColumn]:
        """Every column, with its meaning if that is among the `used` ones or is kept for one of the `tables`."""
        used = {*used, *(each.meanings[0] for table in tables for each, _ in self.spare_fields(table))}
        known = {each.place: (meaning, each.unit) for meaning in used for each in self.places.get(meaning, ())}
        known |= {each.place: (each.heading, "") for table in tables for each in self._kept(table)}
        for place, typed in enumerate(self.table.raw_headings):
            meaning, unit = known.get(place, ("", self.table.units[place]))
            if meaning in used and unit_kind(meaning) == "length":
                unit = unit or self.source.fact("depth-unit", self.depth_unit)
            sample = next((row.cells[place] for row in self.rows[:50] if any(row.cells[place : place + 1])), "")
            if typed or (sample and len(set(self.table.headings)) > 2):
                yield FoundColumn(typed or f"column {place + 1}", meaning, unit, sample[:40])


def _is_own_size(heading: str) -> bool:
    stem, _, unit = heading.rpartition("_")
    return unit in ("m", "ft") and f"{stem}_m" in NUMBER_FIELDS


def _lists_events(places: Mapping[str, list[Column]]) -> bool:
    """A table of lost time has other causes too. With a pressure beside them, kicks and losses are tests."""
    kinds = places["kind"][0].sample if "kind" in places else ()
    is_often = sum(bool(kind_of_event(kind)) for kind in kinds) > len(kinds) / 5
    return is_often and places.keys().isdisjoint(("emw", "pressure", "lot", "fit"))
