"""A file of one well's tops as they came in, laid out as tops.csv."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mww_plugin.block.names import well_key
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.files import job_table, unfinished_row
from mww_plugin.formats.tables.well_tables import Tops


class ActualTops(NamedTuple):
    """`unfinished` says that a half-written last line was left out."""

    name: str
    tops: tuple[Top, ...]
    unfinished: bool


def read_actual_tops(source: str | Path | pd.DataFrame, well: Well, *, growing: bool) -> ActualTops:
    """The column of wells is optional. A file that is `growing` may have no rows yet."""
    table, content = job_table(source, "the table of tops", "tops", "top")
    own = [row for row in table if well_key(row.text("well") or well.name) == well_key(well.name)]
    if not own and (len(table) or not growing):
        raise InputError(f"{table.name} has no tops for well {well.name}. Add rows of top and md_m.")
    half_written = unfinished_row(table, content) if growing else None
    finished = [row for row in own if row.number != half_written]
    tops = Tops(table).read([row for row in finished if row.used], well.path, well.datum, planned=False)
    return ActualTops(table.name, tops, len(finished) < len(own))
