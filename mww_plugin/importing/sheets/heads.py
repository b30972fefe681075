"""Well heads from the rows of a sheet, or from the lines above it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import crs_named, datum_crs, geographic_crs, parse_crs, parse_degrees
from mww_plugin.formats.tables.table import Row
from mww_plugin.importing.found import FoundHead, Item, Note
from mww_plugin.importing.sheets.sheet import Sheet

_BOTTOM = ("bottom_x", "bottom_y")
SIZES = ("kb", "water_depth", "ground", "td")
USED = (*SIZES, "x", "y", "longitude", "latitude", "crs", "geodetic_datum", "utm_zone", "datum_name", "parent_well")


def read_heads(sheet: Sheet) -> Iterator[Item]:
    """A head for each row. A map position goes before latitude and longitude."""
    sizes, position, others = sheet.numbers(*SIZES), sheet.numbers("x", "y"), sheet.others("wells")
    heads = []

    def read(well: str, row: Row) -> None:
        values, crs = sizes(row), crs_of(sheet, row)
        x, y = position(row).values()
        datum, rest = datum_crs(sheet.text(row, "geodetic_datum")), dict(others(row))
        by_degrees = sheet.has("latitude") and (_in_degrees(crs) or (datum and not crs))
        if x is not None and y is not None and (x or y) and not by_degrees:
            scale = sheet.map_factor(crs)
            x, y = x * scale, y * scale
            rest |= {name: float(rest[name] or 0) * scale for name in _BOTTOM if name in rest}
        else:
            x, y = _degrees(sheet, row, "longitude"), _degrees(sheet, row, "latitude")
            if x is not None:
                crs = geographic_crs(crs) if crs else datum
                rest = {name: cell for name, cell in rest.items() if name not in _BOTTOM or sheet.in_block_form}
        status = sheet.text(row, "status")
        on_ground = re.match(r"(?i)gl\b|ground", sheet.text(row, "datum_name"))
        heads.append(
            FoundHead(
                well,
                x,
                y,
                crs,
                kb=values["kb"],
                water_depth=values["water_depth"] and abs(values["water_depth"]),
                ground=values["kb"] if on_ground and values["ground"] is None else values["ground"],
                td=values["td"] or None,
                parent=sheet.text(row, "parent_well"),
                status="planned" if status.lower() == "planned" else status if sheet.in_block_form else "",
                others=rest,
            )
        )

    yield from sheet.each(read)
    for head in heads:
        yield from [head] if sheet.in_block_form else without_unset_datum(head)


def without_unset_datum(head: FoundHead) -> Iterator[Item]:
    """Programs write 0 where no height was entered, and no drill floor is at sea level."""
    if head.kb == 0:
        yield Note('A drill floor at 0 m is taken as not stated. If depths count from sea level, give --kb "WELL=0m".')
    yield replace(head, kb=head.kb or None)


def header_head(sheet: Sheet, well: str) -> FoundHead:
    """What the lines above the table say. A height with no unit, in a file that states none, is left out."""
    header, source = sheet.header, sheet.source
    crs = source.fact("crs", header.crs)
    facts = {
        name: value * source.depth_factor(unit or header.depth_unit)
        for name, (value, unit) in header.sizes.items()
        if name in SIZES and source.fact("depth-unit", unit or header.depth_unit)
    }
    head = FoundHead(
        well,
        kb=facts.get("kb"),
        water_depth=facts.get("water_depth"),
        ground=facts.get("ground"),
        td=facts.get("td"),
        parent=header.parent,
    )
    if "x" in header.sizes and "y" in header.sizes:
        x, y = (header.sizes[axis][0] * sheet.map_factor(crs) for axis in "xy")
        return replace(head, x=x, y=y, crs=crs)
    return head


def crs_of(sheet: Sheet, row: Row) -> str:
    """From the row, the lines above the table or the user. Empty if none states it."""
    stated = sheet.text(row, "crs")
    if sheet.has("geodetic_datum", "utm_zone") and not stated:
        stated = crs_named(f"{sheet.text(row, 'geodetic_datum')} zone {sheet.text(row, 'utm_zone')}")
    crs = sheet.source.fact("crs", f"EPSG:{stated}" if stated.isdigit() else stated or sheet.header.crs)
    if crs and not re.fullmatch(r"(?i)\w+:\w+", crs) and "[" not in crs and "+proj" not in crs:
        crs = crs_named(crs) or crs
    if crs:
        try:
            parse_crs(crs)
        except InputError:
            raise InputError(
                f"crs {crs[:40]!r} is not known. Give {sheet.source.option('crs', 'EPSG:23031')}."
            ) from None
    return crs


def _in_degrees(crs: str) -> bool:
    return bool(crs) and parse_crs(crs).is_geographic


def _degrees(sheet: Sheet, row: Row, meaning: str) -> float | None:
    """Decimal, or in degrees, minutes and seconds."""
    text = sheet.text(row, meaning)
    angle = None if re.fullmatch(r"[-+\d.,]*", text) else parse_degrees(text)
    return sheet.numbers(meaning)(row)[meaning] if angle is None else angle
