"""Tables of well data as text or as the sheets of a workbook, under the headings that people use."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import NoHeaderError, Table, decode
from mww_plugin.formats.tables.workbook import is_workbook, read_sheets
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.sheets.kinds import UnknownTableError, kinds_of, read_sheet, sheet_kinds
from mww_plugin.importing.sheets.sheet import Sheet, meaning_of
from mww_plugin.importing.source import Recognition, Source

FORMAT = "Table"


def recognise(source: Source) -> Recognition:
    if source.suffix in (".xlsx", ".xlsm", ".xls") or source.fact("header"):
        return Recognition.LIKELY
    if not re.search("[A-Za-z]{2}", source.start_text) or source.start_text.lstrip().startswith(("{", "<", "~")):
        return Recognition.NO
    with suppress(InputError):
        table = _find(source, partial(Table, source.path.name, source.start_text.encode("utf-8-sig"), spaces=True))
        return Recognition.LIKELY if sheet_kinds(Sheet(source, table)) else Recognition.NO
    return Recognition.NO


def read(source: Source) -> Iterator[Item]:
    name, content = source.path.name, source.table_bytes()
    if not is_workbook(content):
        content = _with_header(source.fact("header"), content)
        yield from read_sheet(Sheet(source, _find(source, partial(Table, name, content, spaces=True))))
        return
    sheets = {title: rows for title, rows in read_sheets(name, content).items() if rows}
    for title, rows in sheets.items():
        try:
            table = _find(source, partial(Table.from_cells, name, rows))
            table.sheet = title
            yield from read_sheet(Sheet(source, table, title=title))
        except (NoHeaderError, UnknownTableError) as error:
            yield Skipped(f"sheet {title}", str(error))
        except InputError as error:
            raise InputError(f"sheet {title}: {error}") from None


def _find(source: Source, table: Callable[..., Table]) -> Table:
    """The header is the first line whose headings make a table that we know, or else that looks most like one."""

    def meanings(headings: list[str]) -> set[str]:
        # An unknown unit must not hide the header: it is asked for later.
        found = (meaning_of(source, each) or meaning_of(source, each.rpartition("_")[0]) for each in headings)
        return {each.meaning for each in found if each}

    def is_known(headings: list[str]) -> bool:
        found = meanings(headings)
        return is_words(headings) and bool(kinds_of(found) or ("name" in found and kinds_of({*found, "top", "well"})))

    def is_words(headings: list[str]) -> bool:
        return not any(re.fullmatch(r"\d+(_\d+)?", heading) for heading in headings)

    def names_something(headings: list[str]) -> bool:
        return is_words(headings) and bool(meanings(headings) & {"well", "uwi", "top", "md", "name"})

    for anchor in (is_known, names_something, is_words):
        with suppress(NoHeaderError):
            return table(anchor=anchor)
    raise NoHeaderError(f"it has no row of headings. Give them with {source.option('header', 'well,top,md_m')}.")


def _with_header(headings: str, content: bytes) -> bytes:
    """For a file with none. They are joined as its first row's cells are."""
    if not headings:
        return content
    text = decode(content)
    first = next((line for line in text.splitlines() if line.strip() and line[0] not in "#!"), "")
    delimiter = next((each for each in "\t;|," if each in first), " ")
    return f"{delimiter.join(re.split('[,;]', headings))}\n{text}".encode("utf-8-sig")
