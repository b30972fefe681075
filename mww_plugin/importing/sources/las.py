"""LAS 1.2, 2.0 and 3.0: the logs, the header's facts, and the tops and surveys of version 3.0."""

import re
from collections.abc import Iterator

import numpy as np

from mww_plugin.block.tops import LEVELS
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.las.data import parse_number, read_cells
from mww_plugin.formats.las.header import LogHeader
from mww_plugin.formats.las.reading import LARGEST_LAS, NO_EVIDENCE, NO_LOGS, read_run
from mww_plugin.formats.las.sections import DataSection, data_sections, split_sections
from mww_plugin.formats.tables.table import NULLS, read_bytes
from mww_plugin.importing.found import FoundPick, Item, Skipped, Survey
from mww_plugin.importing.source import Recognition, Source
from mww_plugin.importing.sources.log_items import depth_shift, header_items, run_items, well_of
from mww_plugin.physics.arrays import Array

FORMAT = "LAS"


def recognise(source: Source) -> Recognition:
    if re.search(r"(?im)(^|\r)[ \t]*~[VWC]", source.start_text):
        return Recognition.SURE
    return Recognition.LIKELY if source.suffix == ".las" else Recognition.NO


def read(source: Source) -> Iterator[Item]:
    if source.start.startswith(b"LASF"):
        raise InputError("it is a laser scan, which shares the suffix of a well log. Leave it out.")
    sections = split_sections(read_bytes(source.path, LARGEST_LAS))
    found = list(data_sections(sections))
    logs = [each for each in found if each.section.subject == "log"]
    if not any(each.section.subject in ("log", *_PARTS) for each in found):
        raise InputError(NO_LOGS)
    for header in {id(each.header): LogHeader(each.header) for each in found}.values():
        yield from header_items(source, header)
    for data in logs:
        header, well = LogHeader(data.header), well_of(source, LogHeader(data.header))
        if header.is_our_result:
            yield Skipped("its log", NO_EVIDENCE)
            continue
        run = read_run(data, source.path.name, source.depth_factor)
        as_it_is = len(logs) == 1 and [well] == header.names[:1] and not source.fact("depth-unit")
        yield from run_items(source, well, run, source.path if as_it_is else None)
    unused = [each.name for each in sections if each.role == "other" and each.name.startswith("top") and each.items]
    for data in (each for each in found if each.section.subject != "log"):
        if data.section.subject not in _PARTS:
            unused.append(data.section.subject)
            continue
        try:
            yield from list(_PARTS[data.section.subject](_Part(source, data)))
        except InputError as error:
            yield Skipped(f"section {data.section.name}", str(error))
    if unused:
        cause = "only logs, and the tops and inclinometry of LAS 3.0, are read. Import the rest as tables."
        yield Skipped(f"sections {', '.join(dict.fromkeys(unused))}"[:200], cause)


class _Part:
    """A data section that is not a log, by its columns' mnemonics."""

    def __init__(self, source: Source, data: DataSection) -> None:
        self.source, self.header = source, LogHeader(data.header)
        self.well, self.shift = well_of(source, self.header), depth_shift(source, self.header.zero)
        self._columns, self._rows = data.columns, read_cells(data)
        for row, cells in self._rows:
            if len(cells) != len(self._columns):
                raise InputError(f"line {row} has {len(cells)} values for {len(self._columns)} columns. Mend it.")

    def texts(self, *names: str) -> list[str]:
        place, null = self._place(names), self.header.items.get("NULL")
        cells = ("" if place is None else cells[place] for _, cells in self._rows)
        return ["" if (null and cell == null.text) or parse_number(cell) in NULLS else cell for cell in cells]

    def numbers(self, kind: str, *names: str) -> Array:
        """Metric, and all NaN if there is no such column."""
        place, values = self._place(names), np.array([parse_number(each) for each in self.texts(*names)], float)
        if place is None:
            return values
        column = self._columns[place]
        unit = column.unit or column.value
        factor = (
            self.source.depth_factor(unit) if kind == "length" else to_metric(kind, self.source.unit(column.name, unit))
        )
        if factor is None:
            raise InputError(f"{column.name} is not stated to be in degrees. If it is, give --unit {column.name}=deg.")
        return values * factor

    def _place(self, names: tuple[str, ...]) -> int | None:
        return next((at for name in names for at, each in enumerate(self._columns) if each.name == name), None)


def _tops(part: _Part) -> Iterator[Item]:
    if re.search(r"(?i)tvd|sea|msl|^ss", reference := part.header.text("TOPDR")):
        raise InputError(f"its tops are given as {reference[:20]}, not as measured depths. Import them as a table.")
    depths, bases = (part.numbers("length", name) + part.shift for name in ("TOPT", "TOPB"))
    for name, rank, md, base in zip(part.texts("TOPN"), part.texts("RANK"), depths, bases, strict=True):
        if name and md >= 0:
            level = rank.lower() if rank.lower() in LEVELS else ""
            yield FoundPick(part.well, name, float(md), base_md=float(base) if base > md else None, level=level)
        else:
            yield Skipped(f"top {name[:60]}".strip(), "it needs a name under TOPN and a depth under TOPT.")


def _survey(part: _Part) -> Iterator[Item]:
    md = part.numbers("length", "MD", "DEPT", "DEPTH") + part.shift
    inclination, azimuth = part.numbers("angle", "DEVI", "INCL", "INC", "DEV"), part.numbers("angle", "AZIM", "AZI")
    azimuth[np.isnan(azimuth) & (inclination == 0)] = 0.0
    if not len(md) or not np.isfinite([md, inclination, azimuth]).all():
        raise InputError("each station needs its MD, DEVI and AZIM. Fill them in.")
    yield Survey(part.well, md, inclination, azimuth)


_PARTS = {"tops": _tops, "inclinometry": _survey}
