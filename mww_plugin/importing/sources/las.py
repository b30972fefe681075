"""LAS 1.2, 2.0 and 3.0: the logs, the header's facts, and any tops, surveys or tests."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from mww_plugin.block.logs.curves import kind_of
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.las.data import read_cells
from mww_plugin.formats.las.header import LogHeader
from mww_plugin.formats.las.reading import LARGEST_LAS, NO_EVIDENCE, NO_LOGS, depth_unit, read_run
from mww_plugin.formats.las.sections import DataSection, data_sections, split_sections
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.table import Table, as_heading, read_bytes
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.log_items import depth_shift, header_items, meaning_of, run_items, well_of
from mww_plugin.importing.sheets.kinds import UnknownTableError, kinds_of, read_sheet
from mww_plugin.importing.sheets.sheet import Sheet
from mww_plugin.importing.sheets.well_header import Header
from mww_plugin.importing.source import LIKELY, Source

FORMAT = "LAS"


def recognise(source: Source) -> float:
    """By its sections, or else its suffix. Packed bytes, as of a workbook, may hold a section's mark by chance."""
    if re.match(r"(?i)([^\x01-\x08\x0e-\x19]*[\r\n])?[ \t]*~[VWC]", source.start_text):
        return True
    return LIKELY if source.suffix == ".las" else False


def read(source: Source) -> Iterator[Item]:
    """A file that the block can read as it is gets copied, and any other rewritten."""
    if source.start.startswith(b"LASF"):
        raise InputError("it is a laser scan, which shares the suffix of a well log. Leave it out.")
    sections = split_sections(read_bytes(source.path, LARGEST_LAS))
    found = list(data_sections(sections))
    logs = [each for each in found if each.section.subject == "log"]
    if not found:
        raise InputError(NO_LOGS)
    for header in {id(each.header): LogHeader(each.header) for each in found}.values():
        yield from header_items(source, header)
    for data in logs:
        header, well = LogHeader(data.header), well_of(source, LogHeader(data.header))
        if header.is_our_result:
            yield Skipped("its log", NO_EVIDENCE)
            continue
        run = read_run(data, source.path.name, source.depth_factor)
        if not any(kind_of(meaning_of(source, name)) for name in run.curves) or source.fact("table"):
            # A survey or a list of pressures is often saved as a log.
            headings = ["MD (m)", *(f"{name} ({unit})" if unit else name for name, (unit, _) in run.curves.items())]
            values = np.column_stack([run.md, *(each for _, each in run.curves.values())])
            if kinds_of(meanings_in(map(as_heading, headings), said=source.column)):
                yield from _table_items(source, header, headings, values.tolist(), np.asarray(run.rows).tolist())
                yield from (Skipped(f"line {bad.row}", f"it {bad.fault}.") for bad in run.bad_rows)
                continue
        unit_is_its_own = not source.own.facts.get("depth-unit") and to_metric("length", depth_unit(data))
        as_it_is = len(logs) == 1 and [well] == header.names[:1] and unit_is_its_own
        yield from run_items(source, well, run, source.path if as_it_is else None)
    unused = [each.name for each in sections if each.role == "other" and each.name.startswith("top") and each.items]
    for data in (each for each in found if each.section.subject != "log"):
        try:
            yield from list(_section_items(source, data))
        except UnknownTableError:
            unused.append(data.section.subject)
        except InputError as error:
            yield Skipped(f"section {data.section.name}", str(error))
    if unused:
        cause = "they hold no logs, tops, surveys or tests that are known. Import them as tables."
        yield Skipped(f"sections {', '.join(dict.fromkeys(unused))}"[:200], cause)


def _section_items(source: Source, data: DataSection) -> Iterator[Item]:
    header, rows = LogHeader(data.header), dict(read_cells(data))
    for row, cells in rows.items():
        if len(cells) != len(data.columns):
            raise InputError(f"line {row} has {len(cells)} values for {len(data.columns)} columns. Mend it.")
    if data.section.subject == "tops" and re.search(r"(?i)tvd|sea|msl|^ss", reference := header.text("TOPDR")):
        raise InputError(f"its tops are given as {reference[:20]}, not as measured depths. Import them as a table.")
    headings = [f"{each.name} ({each.unit or each.value})".removesuffix(" ()") for each in data.columns]
    cells_of = [["" if cell == data.stated("NULL") else cell for cell in cells] for cells in rows.values()]
    return _table_items(source, header, headings, cells_of, list(rows))


def _table_items(
    source: Source, header: LogHeader, headings: list[str], rows: Sequence[Sequence[object]], numbers: list[int]
) -> Iterator[Item]:
    depth_shift(source, header.zero)  # which refuses depths from sea level
    table = Table.from_cells(source.path.name, [headings, *rows], numbers=[0, *numbers])
    sheet = Sheet(source, table, Header(well=well_of(source, header)))
    if sheet.has("inclination", "azimuth"):  # the standard does not say what the TVD beside them counts from
        sheet.places.pop("tvd", None)
    return read_sheet(sheet)
