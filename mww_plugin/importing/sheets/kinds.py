"""Telling from its columns what a sheet holds, and reading that."""

from collections.abc import Collection, Iterator
from typing import cast

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.importing.found import Item, Note, RecordTable, listed
from mww_plugin.importing.sheets import heads as sheet_heads
from mww_plugin.importing.sheets import records as sheet_records
from mww_plugin.importing.sheets import surveys as sheet_surveys
from mww_plugin.importing.sheets import tops as sheet_tops
from mww_plugin.importing.sheets.depths import settle_datum, settle_depths
from mww_plugin.importing.sheets.sheet import Sheet

_USED: dict[str, tuple[str, ...]] = {
    "wells": (*sheet_heads.USED, "status"),
    "surveys": sheet_surveys.USED,
    "tops": sheet_tops.USED,
    "grid": ("top",),
    "logs": ("md",),
    **{
        str(table): (*sheet_records.DEPTHS, *values, "kind", "quality")
        for table, values in sheet_records.VALUES.items()
    },
}
_READERS = {
    "wells": sheet_heads.read_heads,
    "surveys": sheet_surveys.read_surveys,
    "tops": sheet_tops.read_tops,
    "grid": sheet_tops.read_grid,
    "logs": sheet_records.read_curves,
}


class UnknownTableError(InputError):
    """The table holds nothing that a block has a place for."""


def kinds_of(meanings: Collection[str]) -> list[str]:
    """The block's tables that columns of these meanings fill."""

    def has(*wanted: str) -> bool:
        return any(meaning in meanings for meaning in wanted)

    if has(*sheet_records.DEPTHS):
        tables = [table for table, values in sheet_records.VALUES.items() if has(*values)]
        if has("shoe_md") and "casing" not in tables:
            tables.append("casing")
        if "casing" in tables and not has("shoe_md", "casing_size"):
            tables.remove("casing")
        # Beside a test or a shoe, a mud weight is not the drilling record. Beside times, velocities are a checkshot.
        dropped = {"mud": has("shoe_md") or "tests" in tables, "velocities": has("twt")}
        dropped["interpretations"] = len(tables) > 1
        if tables := [table for table in tables if not dropped.get(table)]:
            return list(tables)
    placed = (has("x") and has("y")) or (has("east") and has("north"))
    if has("md") and not has("top"):
        by_angles = has("inclination", "dip") and has("azimuth", "true_azimuth", "magnetic_azimuth")
        if by_angles or (placed and has("tvd", "tvdss", "z") and not has("twt")):
            return ["surveys"]
    if has("top") and (has("md", "tvd", "tvdss") or (has("z") and has("well", "uwi"))):
        return ["tops"]
    located = (has("x") and has("y")) or (has("longitude") and has("latitude"))
    if has("well", "uwi") and not has("md", "twt") and (located or has(*sheet_heads.SIZES)):
        return ["wells"]
    return []


def sheet_kinds(sheet: Sheet) -> list[str]:
    """The block's tables that it fills, of which "grid" stands for tops in a column each."""
    if asked := sheet.source.fact("table").lower():
        if asked not in _USED.keys() - {"grid"}:
            raise InputError(
                f"there is no table {asked[:20]!r}. Choose one of {', '.join(sorted(_USED.keys() - {'grid'}))}."
            )
        return ["grid" if asked == "tops" and sheet_tops.grid_columns(sheet) else asked]
    if sheet.layout == "events" and sheet.has("kind") and any(map(sheet.has, sheet_records.DEPTHS)):
        return ["events"]  # its mud weights are not the drilling record
    kinds = kinds_of(sheet.places)
    if kinds == ["surveys"] and sheet.has("well") and not sheet.has("inclination") and len(sheet.rows) > 1:
        # With a row for each well, MD and TVD are those of the well's bottom.
        kinds = ["wells"] if len({sheet.text(row, "well") for row in sheet.rows}) == len(sheet.rows) else kinds
    named_only = sheet.has("name") and sheet.places["name"] in (sheet.places.get("well"), sheet.places.get("top"))
    if kinds == ["wells"] and named_only and not any(map(sheet.has, (*sheet_heads.SIZES, "uwi"))):
        title = (sheet.title or sheet.source.path.stem).lower()
        kinds = kinds if "well" in title else []  # any points have names
    if kinds in ([], ["wells"]) and sheet_tops.grid_columns(sheet):
        return [*kinds, "grid"]
    if sheet.has("md") and len(sheet_records.curve_columns(sheet)) > bool(kinds):
        return [*kinds, "logs"] if kinds == ["surveys"] else ["logs"] if kinds in ([], ["tops"], ["mud"]) else kinds
    return kinds


def read_sheet(sheet: Sheet, kinds: list[str] | None = None) -> Iterator[Item]:
    """As the tables of `kinds`, or else as what its columns make it."""
    kinds = kinds or sheet_kinds(sheet)
    yield from settle_datum(sheet)
    if kinds and kinds[0] not in ("wells", "surveys", "grid"):
        yield from settle_depths(sheet)
    if "casing" in kinds:
        sheet_records.settle_casing(sheet)
    used = {"well", "well_number", "uwi", "use", "unit", *(meaning for kind in kinds for meaning in _USED[kind])}
    if "tests" in kinds and sheet_records.is_dst(sheet):
        used.add("base_md")
    yield from sheet.columns(used if kinds else sheet.places, LAYOUTS.keys() & kinds)
    if not kinds and (other := sheet_records.other_velocity(sheet)):
        raise InputError(other)
    if not kinds:
        remarks = "".join(f" {each}" for each in sheet.remarks)
        known = listed(f"{columns[0].typed} as {meaning}" for meaning, columns in sheet.places.items()) or "none"
        raise UnknownTableError(
            f"its headings are not those of {', '.join(LAYOUTS)} or logs.{remarks} Known: {known}."
            f" Not known: {listed(each.typed[:40] for each in sheet.unknown) or 'none'}."
            f' Say what a column holds, as with --column "{sheet.source.path.name}:HEADING=md".'
        )
    for kind in kinds:
        if kind in _READERS:
            yield from _READERS[kind](sheet)
        else:
            yield from sheet_records.read_records(sheet, cast(RecordTable, kind))
    yield from map(Note, sheet.remarks)
