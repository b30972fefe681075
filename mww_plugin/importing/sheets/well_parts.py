"""Parting a text file in which several wells follow each other, each under a line with its name."""

import re
from itertools import pairwise

from mww_plugin.block.names import well_key
from mww_plugin.formats.tables.split import is_row
from mww_plugin.formats.tables.text import DEEPEST_HEADER
from mww_plugin.importing.sheets.well_header import BARE_NAME

# With a colon, in quotation marks or as Eclipse writes it, so that a header such as "Well name,Top" is none.
_NAME_LINE = re.compile(
    r"(?i)[#!\s\"]{0,40}(well ?bore|well)(?:(?:[ _]?name)? *[:=]|(?:[ _]?name)? +(?=')|name +(?=\S*\d\S*\s*$))"
    r"[\s,;]*([^\s,;](?:[^\s,;]| (?! ))*)"
)
_LABELLED = re.compile(r"\D{0,80}[:=]")


def well_parts(text: str) -> list[tuple[str, str]]:
    """Each well's lines, at their own line numbers, with what only the first had above its rows. Empty for one well.

    With each goes the well's name, if that stood alone on its line and so is no part of a header.
    """
    lines = text.split("\n")
    starts, named = _starts(lines)
    bare = {} if named else _bare_names(lines)
    if bare:
        lines = [f"# Well: {bare[at]}" if at in bare else line for at, line in enumerate(lines)]
        starts, named = _starts(lines)
    if len(starts) < 2:
        return []
    first_row = next((at for at in range(named[0], starts[1]) if _is_data(lines[at])), named[0])
    title = lines[: named[0]]
    headings = [line for line in lines[named[0] + 1 : first_row] if not _LABELLED.match(line)]
    parts = ["\n".join(lines[: starts[1]])]
    for (start, end), at in zip(pairwise([*starts[1:], len(lines)]), named[1:], strict=True):
        above = lines[start:at] if "".join(lines[start:at]).strip() else title
        row = next((each for each in range(at, end) if _is_data(lines[each])), end)
        has_headings = any(re.search("[A-Za-z]", each) and not _LABELLED.match(each) for each in lines[at + 1 : row])
        head = [*above, *lines[at:row], *([] if has_headings else headings)]
        parts.append("\n" * (row - len(head)) + "\n".join([*head, *lines[row:end]]))
    return [(bare.get(at, ""), part) for at, part in zip(named, parts, strict=True)]


def _bare_names(lines: list[str]) -> dict[int, str]:
    """By their lines, if the first stands above every row and the last above some."""
    first_row = next((at for at, line in enumerate(lines[:DEEPEST_HEADER]) if _is_data(line)), 0)
    if not any(map(BARE_NAME.fullmatch, lines[:first_row])):
        return {}
    last_row = next(at for at in reversed(range(len(lines))) if _is_data(lines[at]))
    matches = enumerate(map(BARE_NAME.fullmatch, lines[:last_row]))
    return {at: found[1] for at, found in matches if found}


def _starts(lines: list[str]) -> tuple[list[int], list[int]]:
    """Where each part starts, which is after the last row of the one before, and where its name stands."""
    starts, named, current = [0], list[int](), dict[str, str]()
    for at, found in enumerate(map(_NAME_LINE.match, lines)):
        if found:
            label, name = found[1].lower(), well_key(found[2])
            rows_above = (each for each in range(at, named[-1] if named else at, -1) if _is_data(lines[each]))
            if not named:
                named.append(at)
            elif current.get(label, name) != name and (last := next(rows_above, None)):
                starts.append(last + 1)
                named.append(at)
            current[label] = name
    return starts, named


def _is_data(line: str) -> bool:
    return not _LABELLED.match(line) and not _NAME_LINE.match(line) and is_row(line)
