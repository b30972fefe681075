"""A casing programme to judge: a table like casing.csv, or an earlier plan's sections.csv."""

import math
import re
from dataclasses import astuple, replace
from pathlib import Path

import pandas as pd

from mww_plugin.block.shoe import Shoe
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.files import error_context, job_table, rows_of_well
from mww_plugin.formats.tables.table import Row, is_used

_NO_CASING = re.compile(r"open|pilot", re.IGNORECASE)


def read_casing(source: Path | pd.DataFrame, well: Well) -> list[Shoe]:
    """A bad row is an error. A row whose `string` is open or pilot hole counts only if it ends the well."""
    table, _ = job_table(source, "the casing table", "sections", "shoe_md")
    md, *sizes = map(table.field, ("shoe_md", "hole", "casing", "mud_weight", "leak_off", "start_mud_weight"))
    shoes: list[Shoe] = []
    open_holes: list[Shoe] = []
    for row in rows_of_well(table, well.name, "shoes", "shoe_md_m"):
        with error_context(row, well=well.name):
            hole, casing, mud, leak_off, start = (row.optional(each) or math.nan for each in sizes)
            if start > mud:
                raise InputError("its start_mud_weight is over its mud_weight, which is the heaviest. Correct one.")
            liner = "liner" in row.text("string").lower() or _flag(row, "liner")
            shoe = Shoe(row.required(md), hole, casing, mud, leak_off, _flag(row, "riserless"), start, liner)
            (open_holes if _NO_CASING.search(row.text("string")) else shoes).append(shoe)
    if not shoes:
        raise InputError(f"{table.name} has no shoes for well {well.name}. Add rows of shoe_md_m.")
    last = max([*shoes, *open_holes], key=lambda shoe: shoe.md)
    if last in open_holes:
        shoes.append(replace(last, md=max(last.md, well.path.td)))
    return list({repr(shoe): shoe for shoe in shoes}.values())  # a row that is merely repeated counts once


def casing_row(shoe: Shoe) -> dict[str, float | bool | None]:
    """As `read_casing` reads it."""
    names = ("shoe_md_m", "hole_in", "casing_in", "mud_weight_sg", "leak_off_sg", "riserless")
    return dict(zip((*names, "start_mud_weight_sg", "liner"), astuple(shoe), strict=True))


def _flag(row: Row, heading: str) -> bool | None:
    try:
        return is_used(row.text(heading)) if row.text(heading) else None
    except InputError:
        raise InputError(f"{heading} is {row.text(heading)[:20]!r}. Write true or false.") from None
