"""Turning a file's bytes into text, and its lines into cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

import chardet

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.numbers import NUMBER

SPACES = " "  # as a delimiter, any run of white space
DEEPEST_HEADER = 200
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "gb18030", "cp932")
_LONGEST_LINE, _LONGEST_RECORD = 100_000, 50
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]{0,40}\)|\[[^\[\]]{0,40}\]')
_DECIMAL_COMMA = re.compile(r"(?<![\w.,])\d+,\d+(?![\d.,])")


def encoding_of(content: bytes) -> str | None:
    """None if it is not text. The padding at the end of a file that is still being written is no evidence."""
    text = content.rstrip(b"\0\x1a")
    found = chardet.detect_all(
        text, ignore_threshold=True, max_bytes=len(text) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    # A few names in capitals fit several code pages equally, and the Western one is by far the commonest.
    return max(found, key=lambda each: (each["confidence"], each["encoding"] == "Windows-1252"))["encoding"]


def decode(content: bytes, name: str = "it") -> str:
    """The text of a file, with plain line ends."""
    if encoding := encoding_of(content):
        with suppress(UnicodeError):
            return _plain_ends(content.decode(encoding).removeprefix("\ufeff").replace("\0", "").rstrip("\x1a"))
    raise InputError(f"{name} is not text in an encoding that is known. Save it in UTF-8.")


def _plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def numbered_lines(text: str) -> tuple[int, list[str]]:
    """The number of the first line that is not empty, and the lines from there on."""
    text = _plain_ends(text)
    body = text.lstrip("\n")
    return len(text) - len(body) + 1, body.split("\n")


def delimiter_of(line: str) -> str:
    """The commonest mark between the cells of a header or a row, where a comma may also be the decimal mark."""
    line = _ENCLOSED.sub("x", line[:_LONGEST_LINE]).strip(" ")
    if re.search(r"[\s;|]", line):
        line = _DECIMAL_COMMA.sub("0", line)
    delimiter = max(";\t|,", key=line.count)
    # Numbers are often lined up with several tabs, or with tabs and spaces.
    is_aligned = delimiter == "\t" and all(map(NUMBER.fullmatch, line.split()))
    return delimiter if delimiter in line and not is_aligned else SPACES


def split_line(line: str, delimiter: str = "") -> list[str]:
    """By its own delimiter, if none is given. Among spaces, quotation marks hold a name together."""
    delimiter, line = delimiter or delimiter_of(line), line[:_LONGEST_LINE]
    if delimiter == SPACES:
        return [quoted.strip() or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def split_record(lines: list[str], at: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the row that starts at this line, and how many lines it takes.

    A quoted cell runs on only if it closes soon and takes in no whole row, lest a stray mark swallow other rows.
    """
    if delimiter != SPACES and lines[at].count('"') % 2:
        ahead = [line + "\n" for line in lines[at : at + _LONGEST_RECORD]]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = [cell.strip() for cell in next(reader)]
            others = (split_line(line.rstrip(), delimiter) for line in ahead[1 : reader.line_num])
            if not any(len(each) >= len(cells) and any(map(NUMBER.fullmatch, each)) for each in others):
                return cells, reader.line_num
    return split_line(lines[at], delimiter), 1


def possible_headers(lines: list[str], *, spaces: bool) -> Iterator[tuple[int, str, list[str]]]:
    """Each early line's place, delimiter and cells. With `spaces`, then the same as words with their units."""
    early = lines[:DEEPEST_HEADER]
    for at, line in enumerate(early):
        delimiter = delimiter_of(line).replace(SPACES, ",")
        yield at, delimiter, split_record(lines, at, delimiter)[0]
    for at, line in enumerate(early if spaces else ()):
        words = re.findall(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^()\[\]]{0,30}[)\]])?', line[:_LONGEST_LINE].lstrip("# \t"))
        yield at, SPACES, [word.strip('"') for word in words]
