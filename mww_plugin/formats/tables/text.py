"""Turning a table's bytes into text, and its lines into cells."""

import csv
import re
from collections.abc import Iterator

import charset_normalizer

SPACES = " "  # as a delimiter, any run of white space
_LONGEST_LINE = 100_000


def decode(content: bytes, *also: str) -> str:
    found = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252", *also])
    # Valid UTF-8 is no accident, though a few names may look more like language in another encoding.
    return str(min(found, key=lambda each: "utf_8" not in each.could_be_from_charset, default=""))


def split_words(line: str) -> list[str]:
    """Cells that white space separates. Quotation marks hold a name together."""
    return [quoted.strip() or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line[:_LONGEST_LINE])]


def split_line(line: str, delimiter: str) -> list[str]:
    if delimiter == SPACES:
        return split_words(line)
    cells = next(csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def split_header(line: str, *, spaces: bool) -> tuple[str, list[str]]:
    """The delimiter and the headings, if this line were the header."""
    if spaces:
        words = re.findall(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^()\[\]]{0,30}[)\]])?', line[:_LONGEST_LINE].lstrip("# \t"))
        return SPACES, [word.strip('"') for word in words]
    delimiter = max(",;\t|", key=re.sub(r'"[^"]*"', "", line).count)
    return delimiter, split_line(line, delimiter)


def records(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Numbered lines, joining those of a quoted cell that closes within the next few.

    Never more, so that one stray quotation mark cannot swallow the rows of other wells.
    """
    index = 0
    while index < len(lines):
        end = index + 1
        if lines[index].count('"') % 2 and re.search(r'(^|[,;\t|])"[^"]*$', lines[index]):
            ahead = range(end, min(end + 10, len(lines)))
            closing = next((each for each in ahead if '"' in lines[each]), None)
            if closing is not None and re.match(r'[^"]*[^",;\t|]"([,;\t|]|$)', lines[closing]):
                end = closing + 1
        yield index + 1, "".join(lines[index:end])
        index = end
