"""Faults as rows of numbers with no headings, in which only the layout says where one line ends."""

import re
from itertools import groupby
from pathlib import Path

import numpy as np

from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.map_table import COMMENT, position_column
from mww_plugin.formats.tables.numbers import NUMBER, parse_number
from mww_plugin.formats.tables.table import Table
from mww_plugin.formats.tables.text import delimiter_of, split_line

CPS_LINES = re.compile(r"(?m)^FFASCI\b")
_NEW_LINE = re.compile(r"(?m)^[ \t]*-?>")  # as CPS-3 and GMT part their lines
END_OF_LINE = re.compile(r"(?m)^[ \t]*999(\.0*)?[ \t,;]+999\b")
_LONGEST_STICK = 50


def is_point(line: str) -> bool:
    """Whether it has a map position, which a name may precede."""
    cells = split_line(line)
    return not line.lstrip().startswith(COMMENT) and len(cells) > 1 and position_column([cells]) in (0, 1)


def bare_table(path: Path, text: str) -> Table | None:
    """Of x, y, and any of z, a name and a number. None if the text is anything else, as it is with headings."""
    lines = text.split("\n")
    start = next((at for at, line in enumerate(lines[:500]) if is_point(line)), None)
    marks = (*COMMENT, "FF", "->", ">")
    if start is None or any(line.strip() and not line.lstrip().startswith(marks) for line in lines[:start]):
        return None
    delimiter = delimiter_of(lines[start])
    first = split_line(lines[start], delimiter)
    words = [at for at, cell in enumerate(first) if not NUMBER.fullmatch(cell)]
    place = position_column([first]) or 0
    others = [at for at in range(place + 2, len(first)) if at not in words]
    # A name after the position may have spaces, up to the last column.
    name = slice(0, 1) if place else slice(words[0], max(words[0] + 1, len(first) - 1)) if words else slice(0, 0)
    by_gaps = not (len(others) > 1 or _NEW_LINE.search(text) or END_OF_LINE.search(text))
    rows, numbers, part = [], [], 0
    for number, line in enumerate(lines[start:], start + 1):
        is_empty = not line.strip(" \t,;")
        if _NEW_LINE.match(line) or END_OF_LINE.match(line) or (is_empty and by_gaps):
            part += 1
        elif not is_empty and not line.lstrip().startswith(COMMENT):
            cells = split_line(line, delimiter)
            if len(cells) != len(first):
                raise InputError(f"line {number} has {len(cells)} values, and the first has {len(first)}. Mend it.")
            z, label = ([cells[at] for at in others[:1]] or [""])[0], cells[others[-1]] if len(others) > 1 else ""
            rows.append([*cells[place : place + 2], z, " ".join(cells[name]), label, str(part)])
            numbers.append(number)
    if not rows:
        return None
    headings, rows = _named(rows, path, is_parted=bool(END_OF_LINE.search(text)))
    return Table.from_cells(
        path.name, [headings, *rows], numbers=[0, *numbers], preamble=lines[:start], delimiter=delimiter
    )


def _named(rows: list[list[str]], path: Path, *, is_parted: bool) -> tuple[list[str], list[list[str]]]:
    """A lone third column is a line's number if it is whole and runs on. So is a last one, or else it is a stick's."""
    is_spaced = len({row[5] for row in rows}) == len(rows)  # every other row is empty
    column = 4 if rows[0][4] else 2
    runs = [list(run) for _, run in groupby(rows, lambda row: (row[3], row[column], is_spaced or row[5]))]
    is_label = 2 * len(runs) <= len(rows) and all(re.fullmatch(r"\d+(\.0*)?", row[column]) for row in rows)
    is_label &= column == 4 or not is_parted
    if is_label and column == 4 and ("stick" in path.stem.lower() or (rows[0][3] and all(map(_is_stick, runs)))):
        return ["x", "y", "z", "fault", "stick"], [row[:5] for row in rows]
    parts = [f"{row[column] if is_label else ''} {'' if is_spaced else row[5]}" for row in rows]
    is_parted |= len(set(parts)) > 1
    headings = ["x", "y", rows[0][2] and "z", rows[0][3] and "fault", "part_id" if is_parted else ""]
    return headings, [[*row[:4], part] for row, part in zip(rows, parts, strict=True)]


def _is_stick(rows: list[list[str]]) -> bool:
    """It runs one way down, far more steeply than a fault's line on a horizon."""
    if len(rows) > _LONGEST_STICK or not all(NUMBER.fullmatch(cell) for row in rows for cell in row[:3]):
        return False
    points = np.array([[parse_number(cell) for cell in row[:3]] for row in rows], float)
    return bool(abs(points[-1, 2] - points[0, 2]) >= 0.2 * np.hypot(*np.ptp(points[:, :2], axis=0)))
