"""Tests, mud, casing, cores, velocities and log curves from the rows of a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from mww_plugin.block.logs.conditioning import LogRun
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.well import TEST_KINDS
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Quantity, Row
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
)
from mww_plugin.importing.sheets.sheet import Place, Sheet, Values

# For each table, the block's column of each meaning.
VALUES: dict[RecordTable, dict[str, str]] = {
    "tests": {"emw": "emw_sg", "pressure": "pressure_mpa", "lot": "emw_sg", "fit": "emw_sg"},
    "mud": {"mud_weight": "mud_weight_sg"},
    "casing": {"casing_size": "casing_in", "hole_size": "hole_in", "hole_md": "hole_md_m"},
    "cores": {"ucs": "ucs_mpa", "friction": "friction_deg", "youngs": "youngs_mpa", "poisson": "poisson"},
    "velocities": {"velocity": "velocity_m_s"},
}
DEPTHS = ("shoe_md", "md", "tvd", "tvdss")
_KINDS = {
    "XLOT": "xlot|elot|extended leak ?off",
    "LOT": "lot|leak ?off",
    "FIT": "fit|formation integrity",
    "RFT": "rft|fmt",
    "MDT": "mdt|rci|xpt|rdt",
    "DST": "dst|drill ?stem",
    "kick": "kicks?|influx",
    "loss": "loss|losses|lost circulation",
}
_LEAK_OFFS = ("LOT", "XLOT", "FIT")
_FAILED = re.compile(r"(?i)\b(tight|dry|seal fail\w*|(no|lost) seal|super.?charg\w*|invalid|abort\w*|plugged|bad)\b")
_NOT_INTERVAL = re.compile(r"(?i)(?<![a-z])v?(rms|nmo|stack(ing)?|avg|average)(?![a-z])")
_WATER_GRADIENT = 0.00981  # MPa in each metre


def other_velocity(sheet: Sheet) -> str:
    """The refusal of velocities that are not interval ones, by their heading, or else by the title or the name."""
    if sheet.has("velocity"):
        place = sheet.places["velocity"][0]
        is_plain = "int" not in place.heading and sheet.source.fact("velocity") != "interval"
        texts = [*sheet.table.preamble, sheet.title, sheet.source.path.stem] * is_plain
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
    if table == "velocities" and (refusal := other_velocity(sheet)):
        raise InputError(refusal)
    depth_meanings = [meaning for meaning in DEPTHS if sheet.has(meaning)]
    numbers = sheet.numbers(*depth_meanings[: 1 if sheet.has("shoe_md") else None], *VALUES[table])
    needs_kind = table == "tests" and not sheet.has("kind") and (sheet.has("emw") or sheet.has("pressure"))
    kind = _sheet_kind(sheet) if needs_kind else ""
    ready: dict[str, list[Record]] = defaultdict(list)
    vertical: list[tuple[str, str, float, Record]] = []
    failed: list[str] = []
    md_column = "shoe_md_m" if table == "casing" else "md_m"

    def read(well: str, row: Row) -> None:
        values = numbers(row)
        depths = [(meaning, depth) for meaning in depth_meanings if (depth := values.get(meaning)) is not None]
        given = {meaning: values[meaning] for meaning in VALUES[table] if values[meaning] is not None}
        records: list[Record] = []
        if table == "tests":
            stated = _kind(sheet.text(row, "kind"))
            # Tables of casing put 0 where no test was made.
            records = [
                {"kind": stated if stated in _LEAK_OFFS else name.upper(), "emw_sg": value}
                for name in ("lot", "fit")
                if (value := given.pop(name, None))
            ]
            if "pressure" in given and depths and (records or (stated or kind) in _LEAK_OFFS):
                _drop_surface_pressure(sheet, row, given, depths[0][1], has_weight=bool(records))
            if given and not (stated or kind):
                raise InputError(f"kind {sheet.text(row, 'kind')[:20]!r} is not one of {', '.join(TEST_KINDS)}.")
            records += [{"kind": stated or kind, **_named(table, given)}] if given else []
            remarks = " ".join(sheet.text(row, each) for each in ("quality", "status"))
            if (
                records
                and records[-1]["kind"] in ("RFT", "MDT")
                and not sheet.in_block_form
                and _FAILED.search(remarks)
            ):
                records[-1] = {**records[-1], "use": "false"}
                failed.append(sheet.line(row))
        elif given or table == "casing":
            string = {"string": sheet.text(row, "string") or sheet.text(row, "kind")} if table == "casing" else {}
            records = [{**string, **_named(table, given)}]
        elif len(sheet.places) < 4:
            raise InputError("it has no value.")
        if records and not depths:
            raise InputError("it has no depth.")
        for record in records:
            (meaning, depth), record = depths[0], {**record, **sheet.others(row)}
            if meaning in ("shoe_md", "md"):
                ready[well].append({md_column: depth, **record})
            elif table == "velocities" and meaning == "tvdss":
                ready[well].append({"tvdss_m": depth, **record})
            else:
                vertical.append((well, meaning, depth, record))

    yield from sheet.each(read)
    if failed:
        lines = ", ".join(failed[:10]) + ", and more" * (len(failed) > 10)
        yield Note(f"Tests that it marks as failed, such as tight or supercharged, have use set to false: {lines}.")
    yield from (FoundRows(table, well, records) for well, records in ready.items())
    if vertical:
        yield Later(partial(_on_paths, table, md_column, vertical))


def _drop_surface_pressure(sheet: Sheet, row: Row, given: Values, depth: float, *, has_weight: bool) -> None:
    """Reports of leak-offs give the pump's pressure, which lacks the weight of the mud."""
    if sheet.in_block_form:
        return
    if has_weight or "emw" in given:
        del given["pressure"]
    elif (given["pressure"] or 0) < _WATER_GRADIENT * depth * (sheet.numbers("mud_weight")(row)["mud_weight"] or 0.5):
        raise InputError("its pressure is less than the mud's own, so it was read at the surface. Give the EMW.")


def _named(table: RecordTable, given: dict[str, float | None]) -> Record:
    return {VALUES[table][meaning]: value for meaning, value in given.items()}


def _kind(text: str) -> str:
    words = re.sub(r"[\W_]+", " ", text.lower())
    kinds = [kind for kind, pattern in _KINDS.items() if re.search(rf"\b({pattern})\b", words)]
    return kinds[0] if len(kinds) == 1 or kinds == ["XLOT", "LOT"] else ""


def _sheet_kind(sheet: Sheet) -> str:
    stated = _kind(sheet.title) or _kind(sheet.source.path.stem)
    kind = sheet.source.need("kind", stated, problem="it does not say what kind of tests these are", example="MDT")
    if not _kind(kind):
        raise InputError(f"kind {kind[:20]!r} is not one of {', '.join(TEST_KINDS)}.")
    return _kind(kind)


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


def curve_columns(sheet: Sheet) -> dict[str, Place]:
    """By mnemonic, those that a block uses."""
    mnemonics = {alias for kind in CURVES.values() for alias in kind.aliases.split()}
    named = {
        (sheet.source.column(place.typed) or re.split(r"[\s(\[]", place.typed)[0]).upper(): place
        for place in sheet.unknown
    }
    return {mnemonic: place for mnemonic, place in named.items() if mnemonic in mnemonics}


def read_curves(sheet: Sheet) -> Iterator[Item]:
    places, depth = curve_columns(sheet), sheet.numbers("md")
    yield from (FoundColumn(place.typed, mnemonic, place.unit) for mnemonic, place in places.items())
    for kind in CURVES.values():
        for mnemonic in places.keys() & kind.aliases.split():
            if kind.quantity in ("slowness", "density"):
                sheet.factor(places[mnemonic], kind.quantity)
    quantities = [Quantity(mnemonic, ((place.heading, 1.0),)) for mnemonic, place in places.items()]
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
        yield Log(well, LogRun(sheet.source.path.name, md, curves))
