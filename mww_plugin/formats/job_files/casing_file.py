"""A casing programme to judge: a table like casing.csv, or an earlier plan's sections.csv."""

import math
import re
from dataclasses import astuple, replace
from pathlib import Path

import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import well_key
from mww_plugin.block.shoe import Shoe
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.record_tables import MUD_RANGE
from mww_plugin.formats.tables.table import LARGEST_TABLE, Quantity, Row, Table, is_used, read_bytes

_NO_CASING = re.compile(r"open|pilot", re.IGNORECASE)


def read_casing(source: Path | pd.DataFrame, well: Well) -> list[Shoe]:
    """A bad row is an error. A row whose `string` is open or pilot hole counts only if it ends the well."""
    if isinstance(source, Path):
        table = Table(source.name, read_bytes(source, LARGEST_TABLE), anchor="shoe_md", usual_sheet="Sections")
    else:
        table = Table("the casing table", source.to_csv(index=False).encode(), anchor="shoe_md")
    md = table.quantity("shoe_md", "length", required=True)
    limits = (
        (table.quantity("hole", "diameter"), 2, 50),
        (table.quantity("casing", "diameter"), 2, 48),
        (table.quantity("mud_weight", "density"), *MUD_RANGE),
        (table.quantity("leak_off", "density"), 0.8, 3.5),
    )
    shoes: list[Shoe] = []
    open_holes: list[Shoe] = []
    for row in table:
        try:
            if well_key(row.text("well") or well.name) == well_key(well.name) and row.used:
                hole, casing, mud, leak_off = (_within(row, *each) for each in limits)
                shoe = Shoe(row.required(md), hole, casing, mud, leak_off, _riserless(row))
                (open_holes if _NO_CASING.search(row.text("string")) else shoes).append(shoe)
        except InputError as error:
            raise FindingError(Finding("error", table.name, row.number, well.name, str(error))) from None
    if not shoes:
        raise InputError(f"{table.name} has no shoes for well {well.name}. Add rows of shoe_md_m.")
    last = max([*shoes, *open_holes], key=lambda shoe: shoe.md)
    if last in open_holes:
        shoes.append(replace(last, md=max(last.md, well.path.td)))
    return list({repr(shoe): shoe for shoe in shoes}.values())  # a row that is merely repeated counts once


def casing_row(shoe: Shoe) -> dict[str, float | bool | None]:
    """As `read_casing` reads it."""
    names = ("shoe_md_m", "hole_in", "casing_in", "mud_weight_sg", "leak_off_sg", "riserless")
    return dict(zip(names, astuple(shoe), strict=True))


def _within(row: Row, quantity: Quantity, lowest: float, highest: float) -> float:
    value = row.optional(quantity)
    if value is not None and not lowest <= value <= highest:
        raise InputError(f"{quantity.name} of {value:.4g} is outside {lowest:g} to {highest:g}. Check it and its unit.")
    return math.nan if value is None else value


def _riserless(row: Row) -> bool | None:
    try:
        return is_used(row.text("riserless")) if row.text("riserless") else None
    except InputError:
        raise InputError(f"riserless is {row.text('riserless')[:20]!r}. Write true or false.") from None
