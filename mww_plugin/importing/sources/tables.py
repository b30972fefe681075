"""Tables of well data as text or as the sheets of a workbook, under the headings that people use."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.table import NoHeaderError, Table
from mww_plugin.formats.tables.workbook import is_workbook, read_sheets
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.sheets.kinds import UnknownTableError, kinds_of, read_sheet, sheet_kinds
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.source import LIKELY, Source

FORMAT = "Table"
IN_PARTS = True


def recognise(source: Source) -> float:
    """A workbook, or text whose headings make a table that is known."""
    if source.suffix in (".xlsx", ".xlsm", ".xls") or source.fact("header"):
        return LIKELY
    if not re.search("[A-Za-z]{2}", source.start_text) or source.start_text.lstrip().startswith(("{", "<", "~")):
        return False
    with suppress(InputError):
        table = _find(source, partial(Table, source.path.name, source.start_text, spaces=True))
        return LIKELY if sheet_kinds(Sheet(source, table)) else False
    return False


def read(source: Source) -> Iterator[Item]:
    """Each sheet of a workbook is a table."""
    name = source.path.name
    if not is_workbook(source.start):
        header = re.split("[,;]", source.fact("header")) if source.fact("header") else ()
        table = _find(source, partial(Table, name, source.text(), header=header, spaces=True))
        yield from read_sheet(Sheet(source, table))
        return
    for title, rows in read_sheets(name, source.table_bytes()).items():
        try:
            if rows:
                table = _find(source, partial(Table.from_cells, name, rows))
                table.sheet = title
                yield from read_sheet(Sheet(source, table, title=title))
        except (NoHeaderError, UnknownTableError) as error:
            yield Skipped(f"sheet {title}", str(error))
        except InputError as error:
            raise InputError(f"sheet {title}: {error}") from None


def _find(source: Source, table: Callable[..., Table]) -> Table:
    """The header is the first line whose headings make a table that we know, or else that looks most like one."""

    def is_known(headings: list[str]) -> bool:
        found = meanings_in(headings, said=source.column)
        return is_words(headings) and bool(kinds_of(found) or ("name" in found and kinds_of({*found, "top", "well"})))

    def is_words(headings: list[str]) -> bool:
        return not any(re.fullmatch(r"\d+(_\d+)?", heading) for heading in headings)

    def names_something(headings: list[str]) -> bool:
        found = meanings_in(headings, said=source.column)
        return is_words(headings) and bool(found & {"well", "uwi", "top", "md", "name"})

    for anchor in (is_known, names_something, is_words):
        with suppress(NoHeaderError):
            return table(anchor=anchor)
    raise NoHeaderError(f"it has no row of headings. Give them with {source.option('header', 'well,top,md_m')}.")
