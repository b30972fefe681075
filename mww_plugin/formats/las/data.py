"""The rows of a LAS file's data section."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.logs.run import BadRow
from mww_plugin.common.errors import InputError
from mww_plugin.formats.las.sections import DataSection
from mww_plugin.formats.tables.numbers import AS_PYTHON, NUMBER
from mww_plugin.formats.tables.text import SPACES, delimiter_of, split_line
from mww_plugin.physics.arrays import Array

# With what C and Fortran print for a value that is none or does not fit.
_NO_VALUE = re.compile(r"|[-+]?(nan|inf|infinity|1\.#\w+)|\*+|-+|#?n/?a|\(?null\)?|none", re.IGNORECASE)
_DATE_AND_TIME = re.compile(r"(\d[-/.]\w{1,3}[-/.]\d{1,4})\s+(\d\d?:\d\d\S*)(\s+[AP]M\b)?")


@dataclass(frozen=True, eq=False)
class Numbers:
    """`values` has a row for each of the line numbers in `rows`. The depths of `bad_rows` are in the file's unit."""

    values: Array
    rows: Array
    bad_rows: list[BadRow]
    unfinished_row: int | None


def read_cells(data: DataSection) -> list[tuple[int, list[str]]]:
    """Each row's line number and cells, for a section that holds names."""
    rows, lines = _lines(data)
    delimiter = _delimiter(data, lines)
    return [(row, _cells(line, delimiter, len(data.columns))) for row, line in zip(rows, lines, strict=True)]


def read_numbers(data: DataSection, needed: Collection[int], index: int) -> Numbers:
    """Text is a fault in the `needed` columns. In the others, such as a date or a description, it is no value."""
    rows, lines = _lines(data)
    count, delimiter, unfinished = len(data.columns), _delimiter(data, lines), None
    if data.stated("WRAP").upper().startswith("Y"):
        rows, lines = _unwrapped(rows, lines, delimiter, count)
    if lines and _is_unfinished(data, lines, delimiter):
        unfinished, _ = rows.pop(), lines.pop()
    if not lines:
        return Numbers(np.empty((0, count)), np.empty(0, int), [], unfinished)
    try:
        return Numbers(_parse(lines, delimiter, count), np.array(rows), [], unfinished)
    except ValueError:
        mended, faults = _mended(lines, delimiter, data, needed)
    if not mended:
        raise InputError(f"line {rows[0]} {faults[0][0]}. Mend it, or export the file again.")
    values, places = _parse(list(mended.values()), SPACES, count), np.array(list(mended))
    bad_rows = []
    for place, (fault, fatal) in faults.items():
        after = int(np.searchsorted(places, place))
        bad_rows.append(BadRow(rows[place], float(values[max(after - 1, 0) : after + 1, index].max()), fault, fatal))
    return Numbers(values, np.array(rows)[places], bad_rows, unfinished)


def _parse(lines: list[str], delimiter: str, count: int) -> Array:
    values = np.loadtxt(lines, delimiter=None if delimiter == SPACES else delimiter, comments=None, ndmin=2)
    if values.shape != (len(lines), count):
        raise ValueError("the rows do not fit the curves")
    return values


def _lines(data: DataSection) -> tuple[list[int], list[str]]:
    lines, first = data.section.body.split("\n"), data.section.first_row
    rows = [row for row, line in enumerate(lines, first) if line.lstrip()[:1] not in "#"]
    return rows, [lines[row - first] for row in rows]


def _delimiter(data: DataSection, lines: list[str]) -> str:
    """By the first row, since many files do not declare theirs, or declare another."""
    first, count = lines[0] if lines else "", len(data.columns)
    declared = {"COMMA": ",", "TAB": "\t"}.get(data.stated("DLM").upper(), SPACES)
    if declared == "," and "," in first:
        return ","
    fitting = (each for each in (delimiter_of(first), declared, "\t") if len(_cells(first, each, count)) == count)
    return declared if declared == "\t" and first.count("\t") == count - 1 else next(fitting, SPACES)


def _cells(line: str, delimiter: str, count: int) -> list[str]:
    cells = split_line(line, delimiter)
    if len(cells) > count:
        line = _DATE_AND_TIME.sub(r"\1T\2", line)
        cells = split_line(re.split(r"\s#(?!N/A)", line)[0].rstrip().removesuffix(delimiter), delimiter)
    elif len(cells) < count and delimiter == SPACES:
        # A negative number that fills its column touches the one before.
        apart = [part for cell in cells for part in re.split(r"(?<=\d)(?=-\d+\.)", cell)]
        return apart if len(apart) == count else cells
    return cells


def _unwrapped(rows: list[int], lines: list[str], delimiter: str, count: int) -> tuple[list[int], list[str]]:
    """A value too few or too many would shift all that follow, so each depth must start and end as the first does."""
    starts: list[int] = []
    parts: list[str] = []
    records: list[str] = []
    held, depth_alone, ends_alone = 0, False, True
    for row, line in zip(rows, lines, strict=True):
        if delimiter == SPACES:
            line = re.sub(r"-(?<=\d-)(?=\d+\.)", " -", line)
        size = len(line.split() if delimiter == SPACES else split_line(line := line.rstrip(", \t;"), delimiter))
        if not parts:
            depth_alone = depth_alone if starts else size == 1
            starts.append(row)
        takes_next_depth = size == 1 and held == count - 1 and not ends_alone
        if held + size > count or (depth_alone and (takes_next_depth or (not parts and size > 1)) and row != rows[-1]):
            raise InputError(
                f"the wrapped values that end at line {row} are not one for each of its {count} curves."
                " Mend them, or export the file again."
            )
        parts.append(line)
        held += size
        if held == count or row == rows[-1]:
            ends_alone = ends_alone if records else size == 1
            records.append(delimiter.join(parts))
            parts, held = [], 0
    return starts, records


def _is_unfinished(data: DataSection, lines: list[str], delimiter: str) -> bool:
    """Whether the last line has no end, and may stop in the middle of a number that is still being written."""
    ending = data.section.body[data.section.body.rfind("\n") + 1 :].strip()
    if not ending or ending[0] == "#":
        return False
    *earlier, last = (_cells(line, delimiter, len(data.columns)) for line in lines[-50:])
    if len(last) < len(data.columns) or (earlier and len(lines[-1].rstrip()) < len(lines[-2].rstrip())):
        return True
    # The line before may be the shorter one by a null, or by a digit in another column.
    decimals = [len(re.sub(r"^[^.,]*", "", cells[-1])) for cells in (*earlier, last) if cells]
    nulls = [cells[-1].startswith(("-999", data.stated("NULL") or "-999")) for cells in earlier if cells]
    usual = min((size for size, null in zip(decimals, nulls, strict=False) if not null), default=np.inf)
    return bool(decimals[-1] < usual) and last[-1:] not in [cells[-1:] for cells in earlier[-1:]]


def _mended(
    lines: list[str], delimiter: str, data: DataSection, needed: Collection[int]
) -> tuple[dict[int, str], dict[int, tuple[str, bool]]]:
    """By their place, the lines as plain numbers, and the others' fault and whether it spoils the file."""
    count, null, mended, faults = len(data.columns), data.stated("NULL"), {}, {}
    for place, line in enumerate(lines):
        cells = _cells(line, delimiter, count)
        odd = [at for at, cell in enumerate(cells) if not NUMBER.fullmatch(cell)]
        words = [cells[at] for at in odd if at in needed and cells[at] != null and not _NO_VALUE.fullmatch(cells[at])]
        if len(cells) != count:
            faults[place] = (f"has {len(cells)} values for {count} curves", bool(cells) and 0 in odd)
        elif words:
            faults[place] = (f"holds {words[0][:20]!r}, which is not a number", True)
        else:
            for at in odd:
                cells[at] = "nan"
            mended[place] = " ".join(cells).translate(AS_PYTHON)
    return mended, faults
