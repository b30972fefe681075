"""Tests, mud, casing, cores, velocities and log curves from the rows of a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np

from mww_plugin.block.logs.conditioning import LogRun
from mww_plugin.block.logs.curves import CURVES, ESSENTIAL, kind_of
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import is_unit, to_metric
from mww_plugin.formats.tables.columns import Column
from mww_plugin.formats.tables.drilling_words import kind_of_event, unknown_event
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.formats.tables.record_tables import kind_of_test, unknown_kind
from mww_plugin.formats.tables.table import Row, as_heading
from mww_plugin.importing.found import (
    Finished,
    FoundColumn,
    FoundRows,
    Item,
    Later,
    Log,
    Note,
    Record,
    RecordTable,
    Skipped,
    listed,
)
from mww_plugin.importing.log_items import unit_notes
from mww_plugin.importing.sheets.sheet import Sheet

_TESTS = {"lot": "emw_sg", "fit": "emw_sg", "shut_in_pressure": "", "bottom_hole_pressure": ""}
# For each table, the block's column of each meaning that makes a row of it.
VALUES: dict[RecordTable, dict[str, str]] = {
    table: {
        each.meanings[0]: each.name
        for each in LAYOUTS[table].values()
        if each.kind and not each.spare and each.stem not in ("md", "shoe_md", "tvdss")
    }
    | (_TESTS if table == "tests" else {})
    for table in get_args(RecordTable)
}
DEPTHS = ("shoe_md", "md", "tvd", "tvdss")
_OF_DST = ("shut_in_pressure", "bottom_hole_pressure")
_LEAK_OFFS = ("LOT", "XLOT", "FIT")
_FAILED = re.compile(r"(?i)\b(tight|dry|seal fail\w*|(no|lost) seal|super.?charg\w*|invalid|abort\w*|plugged|bad)\b")
_NOT_INTERVAL = re.compile(r"(?i)(?<![a-z])v?(rms|nmo|stack(ing)?|avg|average)(?![a-z])")
_WATER_GRADIENT = 0.00981  # MPa in each metre


def other_velocity(sheet: Sheet) -> str:
    """The refusal of velocities that are not interval ones, by their heading, or else by the title or the name."""
    if sheet.has("velocity"):
        place = sheet.places["velocity"][0]
        is_plain = "int" not in place.heading and sheet.source.fact("velocity") != "interval"
        texts = [*sheet.table.preamble, sheet.title, sheet.source.path.stem] if is_plain else []
    else:
        texts = [place.typed for place in sheet.unknown if re.search("vel|^v", place.heading)]
    found = _NOT_INTERVAL.search(" ".join(texts))
    advice = f"Give them against time, as twt_ms and vrms_m_s, or else {sheet.source.option('velocity', 'interval')}."
    return f"it calls its velocities {found[0]}, and a block needs interval ones. {advice}" if found else ""


def settle_casing(sheet: Sheet) -> None:
    """A string runs from its top down to its shoe, and its hole goes a little deeper."""
    if sheet.has("base_md") and not sheet.has("shoe_md"):
        sheet.places["shoe_md"] = sheet.places.pop("base_md")
    if sheet.has("shoe_md"):
        holes = [place for place in sheet.places.pop("md", ()) if place.heading.startswith("hole")]
        sheet.places.update({"hole_md": holes} if holes and not sheet.has("hole_md") else {})


def read_records(sheet: Sheet, table: RecordTable) -> Iterator[Item]:
    """Rows at vertical depths wait for their well's path."""
    if table == "velocities" and (refusal := other_velocity(sheet)):
        raise InputError(refusal)
    depth_meanings = [meaning for meaning in DEPTHS if sheet.has(meaning)]
    numbers = sheet.numbers(*depth_meanings[: 1 if sheet.has("shoe_md") else None], *VALUES[table])
    others, tests = sheet.others(table), _Tests(sheet) if table == "tests" else None
    ready: dict[str, list[Record]] = defaultdict(list)
    vertical: list[tuple[str, str, float, Record]] = []
    md_column = "shoe_md_m" if table == "casing" else "md_m"

    def read(well: str, row: Row) -> None:
        values = numbers(row)
        meaning = next((each for each in depth_meanings if values.get(each) is not None), "")
        depth = values.get(meaning)
        given = {each: value for each in VALUES[table] if (value := values[each]) is not None}
        if tests:
            records = tests.read(row, given, depth or 0.0)
        elif table == "casing":  # registers write 0 for a size that they lack
            records = [
                {
                    "string": sheet.text(row, "kind"),
                    **_named(table, {each: size for each, size in given.items() if size}),
                }
            ]
        elif table == "events":
            if not (kind := kind_of_event(sheet.text(row, "kind"))):
                raise unknown_event(sheet.text(row, "kind"))
            records = [{"kind": kind}]
        elif given:
            records = [_named(table, given)]
        else:
            raise InputError("it has no value.")
        for record in records:
            if depth is None:
                raise InputError("it has no depth.")
            record = {**record, **others(row), **(record if table == "events" else {})}  # an event keeps our own kind
            if meaning in ("shoe_md", "md"):
                ready[well].append({md_column: depth, **record})
            elif "tvdss" in LAYOUTS[table] and meaning == "tvdss":
                ready[well].append({"tvdss_m": depth, **record})
            else:
                vertical.append((well, meaning, depth, record))

    yield from sheet.each(read)
    if tests and tests.failed:
        lines = listed(tests.failed)
        yield Note(f"Tests that it marks as failed, such as tight or supercharged, have use set to false: {lines}.")
    yield from (FoundRows(table, well, records) for well, records in ready.items())
    if vertical:
        yield Later(partial(_on_paths, table, md_column, vertical))


def is_dst(sheet: Sheet) -> bool:
    """Whether its only pressures are those that a drill stem test lists."""
    return not sheet.has("pressure") and any(map(sheet.has, _OF_DST))


class _Tests:
    """A row may hold a leak-off, an integrity test and a pressure. Registers put 0 where one was not measured."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.failed = sheet, list[str]()
        needs_kind = not sheet.has("kind") and (sheet.has("emw") or sheet.has("pressure"))
        self._kind = _sheet_kind(sheet) if needs_kind else ""
        self._interval = sheet.numbers("md", "base_md") if is_dst(sheet) else None
        if self._interval:
            sheet.remarks.append(
                "Each DST gets the higher of its shut-in and bottom-hole pressures, at the middle of its interval."
                " That may be a flowing pressure, below the formation's."
            )

    def read(self, row: Row, given: dict[str, float], depth: float) -> list[Record]:
        sheet = self.sheet
        kind, highest = (
            kind_of_test(sheet.text(row, "kind")) or self._kind,
            max(given.pop(each, 0.0) for each in _OF_DST),
        )
        if self._interval and not given:
            if not highest:
                raise InputError("it has no pressure.")
            top, base = self._interval(row).values()
            middle = {"md_m": (top + base) / 2} if top and base and base > top else {}
            return [{"kind": kind or "DST", "pressure_mpa": highest, **middle}]
        records: list[Record] = [
            {"kind": kind if kind in _LEAK_OFFS else name.upper(), "emw_sg": value}
            for name in ("lot", "fit")
            if (value := given.pop(name, None))
        ]
        if "pressure" in given and (records or kind in _LEAK_OFFS):
            _drop_surface_pressure(sheet, row, given, depth, has_weight=bool(records))
        if given and not kind:
            raise unknown_kind(sheet.text(row, "kind"))
        if given:
            records.append({"kind": kind, **_named("tests", given)})
            remarks = " ".join(sheet.text(row, each) for each in ("quality", "status"))
            if kind in ("RFT", "MDT") and not sheet.in_block_form and _FAILED.search(remarks):
                records[-1] = {**records[-1], "use": "false"}
                self.failed.append(sheet.line(row))
        elif not records and not any(map(sheet.has, ("lot", "fit"))):
            raise InputError("it has no value.")
        return records


def _drop_surface_pressure(sheet: Sheet, row: Row, given: dict[str, float], depth: float, *, has_weight: bool) -> None:
    """Reports of leak-offs give the pump's pressure, which lacks the weight of the mud."""
    if sheet.in_block_form:
        return
    if has_weight or "emw" in given:
        del given["pressure"]
    elif given["pressure"] < _WATER_GRADIENT * depth * (sheet.numbers("mud_weight")(row)["mud_weight"] or 0.5):
        raise InputError("its pressure is less than the mud's own, so it was read at the surface. Give the EMW.")


def _named(table: RecordTable, given: dict[str, float]) -> Record:
    return {VALUES[table][meaning]: value for meaning, value in given.items()}


def _sheet_kind(sheet: Sheet) -> str:
    titles = (sheet.title, sheet.source.path.stem, " ".join(sheet.table.preamble)[:2000])
    stated = next(filter(None, map(kind_of_test, titles)), "")
    kind = sheet.source.need("kind", stated, problem="it does not say what kind of tests these are", example="MDT")
    if not kind_of_test(kind):
        raise unknown_kind(kind)
    return kind_of_test(kind)


def _on_paths(
    table: RecordTable, md_column: str, rows: list[tuple[str, str, float, Record]], finished: Finished
) -> Iterator[Item]:
    placed, lost = defaultdict(list), set()
    for name, meaning, depth, record in rows:
        if well := finished.find(name):
            tvd = depth if meaning == "tvd" else abs(depth) + well.datum.kb
            placed[name].append({md_column: round(well.path.md_at(tvd), 2), **record})
        else:
            lost.add(name)
    yield from (FoundRows(table, name, records) for name, records in placed.items())
    cause = "vertical depths need the well's head and path. Import them again with those."
    yield from (Skipped(f"the {table} of {name}", cause) for name in sorted(lost))


def curve_columns(sheet: Sheet) -> dict[str, Column]:
    """By mnemonic, those that a block uses. A unit may also end the heading, as in DT_us_ft."""
    found = {}
    for column in sheet.unknown:
        words = column.heading.split("_")
        splits = (("_".join(words[:at]), "/".join(words[at:])) for at in range(min(len(words), 4), 0, -1))
        for name, unit in [(said, "")] if (said := sheet.source.column(column.typed)) else splits:
            name = CURVES[name].mnemonic if name in CURVES else name.upper()
            if (
                kind_of(name)
                and name not in found
                and (is_unit(unit) or as_heading(unit) in ("", as_heading(column.unit)))
            ):
                found[name] = replace(column, unit=column.unit or (unit if is_unit(unit) else ""))
                break
    return found


def read_curves(sheet: Sheet) -> Iterator[Item]:
    """A log run for each well."""
    places, depth = curve_columns(sheet), sheet.numbers("md")
    yield from (FoundColumn(place.typed, mnemonic, place.unit) for mnemonic, place in places.items())
    for mnemonic, place in places.items():
        quantity = CURVES[kind_of(mnemonic)].quantity
        if kind_of(mnemonic) in ESSENTIAL and not to_metric("velocity", place.unit):
            sheet.factor(place, quantity, quantity)
    quantities = [sheet.table.plain(place.heading) for place in places.values()]
    samples = defaultdict(list)

    def read(well: str, row: Row) -> None:
        if (md := depth(row)["md"]) is None:
            raise InputError("it has no depth.")
        values = [md, *map(row.optional, quantities)]
        samples[well].append(values)

    yield from sheet.each(read)
    for well, rows in samples.items():
        md, *columns = np.array(rows, float).T
        curves = {name: (place.unit, each) for (name, place), each in zip(places.items(), columns, strict=True)}
        yield from unit_notes(sheet.source, {name: place.typed for name, place in places.items()}, curves)
        yield Log(well, LogRun(sheet.source.path.name, md, curves))
