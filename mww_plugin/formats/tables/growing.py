"""Telling whether a table that a rig is still writing ends in half a line."""

import re

from mww_plugin.formats.tables.table import Table

_NUMBER = re.compile(r"[-+]?[\d.,]+")


def unfinished_row(table: Table, content: bytes) -> int | None:
    """The last row's number, if it has no line end and lacks cells, or ends in fewer digits than the rows above.

    Many editors save no last line end, so that alone is not enough.
    """
    if table.sheet or not len(table) or content.rstrip(b"\0").endswith((b"\n", b"\r")):
        return None
    *earlier, last = table
    if len(last.cells) < len(table.headings):
        return last.number
    place, cell = len(last.cells) - 1, last.cells[-1]
    above = [row.cells[place] for row in earlier[-20:] if len(row.cells) > place and row.cells[place]]
    cut_short = cell.endswith((".", ",")) or len(cell) < max(map(len, above), default=0)
    return last.number if _NUMBER.fullmatch(cell) and cut_short else None
