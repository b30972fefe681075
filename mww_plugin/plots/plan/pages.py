"""Text and tables on A4 pages. Places are in inches from the top left corner."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import get_data_path
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font

from mww_plugin.plots import style

WIDTH, HEIGHT, MARGIN = 11.69, 8.27, 0.45
FOOT = HEIGHT - 0.5
SMALL = 7.5
_LEADING, _CELL_GAP = 1.3, 0.06
_BOLD_WIDTH = 1.13
_INDENT, _PARAGRAPH_GAP, _TITLE_GAP = 0.13, 0.025, 0.04
_WORD = re.compile(r"(?:\d+ (?=\d/\d))?(?:[\d,.]+ (?=(?:m|ft|sg|ppg|MPa|psi)\b))?\S+")  # 13 3/8 and 825 m stay whole
_GREYED = "#8a94a0"
_MARKED = {"ok": style.GAMMA} | dict.fromkeys(("FAILS", "no mud", "kick", "losses"), style.FRACTURE)


class Area(NamedTuple):
    """A rectangle on a figure, in inches from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    def margins(self, figure: Figure) -> dict[str, float]:
        """As matplotlib's grids take them."""
        width, height = figure.get_size_inches()
        return {
            "left": self.left / width,
            "right": self.right / width,
            "top": 1 - self.top / height,
            "bottom": 1 - self.bottom / height,
        }

    def rectangle(self, figure: Figure) -> tuple[float, float, float, float]:
        """As `add_axes` takes it."""
        edges = self.margins(figure)
        return edges["left"], edges["bottom"], edges["right"] - edges["left"], edges["top"] - edges["bottom"]

    def inset(self, left: float, top: float, right: float, bottom: float) -> Area:
        """Smaller by so many inches on each side."""
        return Area(self.left + left, self.top + top, self.right - right, self.bottom - bottom)


def whole(figure: Figure, top: float = 0.0) -> Area:
    """All of the figure below `top`."""
    return Area(0.0, top, *figure.get_size_inches())


class Pages:
    """Writes down a column, and on to a new page when that is full. It measures in Helvetica, or else DejaVu Sans."""

    def __init__(self, *, helvetica: bool) -> None:
        self.helvetica = helvetica
        self.figures: list[Figure] = []
        self.left, self.right, self.level, self._title = MARGIN, WIDTH - MARGIN, 0.0, ""

    @property
    def figure(self) -> Figure:
        """The page that is being written."""
        return self.figures[-1]

    def start(self, title: str = "") -> None:
        """Begin a new page."""
        self.figures.append(Figure(figsize=(WIDTH, HEIGHT), facecolor="white"))
        self.left, self.right, self.level, self._title = MARGIN, WIDTH - MARGIN, 0.35, title
        if title:
            self.paragraph(title, size=14, weight="bold", most=1)

    def put(self, left: float, level: float, text: str, size: float, page: int = -1, **look: Any) -> None:
        """One line, whose top is at `level`."""
        if text:
            self.figures[page].text(left / WIDTH, 1 - (level + size / 72) / HEIGHT, text, size=size, **look)

    def paragraph(self, text: str, *, size: float = 8.5, bullet: bool = False, most: int = 200, **look: Any) -> None:
        """Wrapped to the column, in at `most` so many lines."""
        indent = _INDENT if bullet else 0.0
        lines = self.wrapped(
            text, self.right - self.left - indent, size * (_BOLD_WIDTH if "weight" in look else 1), most
        )
        for number, line in enumerate(lines):
            self._make_room(line_height(size))
            self.put(self.left, self.level, "•" if bullet and not number else "", size)
            self.put(self.left + indent, self.level, line, size, **look)
            self.level += line_height(size)
        self.level += _PARAGRAPH_GAP

    def heading(self, text: str) -> None:
        """With room for a few lines below it on the same page."""
        self._make_room(0.8)
        self.level += 0.08
        self.paragraph(text, size=10, weight="bold")

    def bullets(self, title: str, lines: Sequence[str], size: float = SMALL) -> None:
        """A list under a small title. With no lines there is no title either."""
        if lines:
            self._make_room(self.height_of(title, lines[:1], size))
            self.level += _TITLE_GAP
            self.paragraph(title, size=size + 1, weight="bold")
        for line in lines:
            self.paragraph(line, size=size, bullet=True)

    def height_of(self, title: str, lines: Sequence[str], size: float) -> float:
        """The inches that `bullets` would take."""
        if not lines:
            return 0.0
        rows = sum(len(self.wrapped(line, self.right - self.left - _INDENT, size)) for line in lines)
        return _TITLE_GAP + line_height(size + 1) + rows * line_height(size) + (len(lines) + 1) * _PARAGRAPH_GAP

    def table(
        self,
        rows: Sequence[Sequence[str]],
        shares: Sequence[float],
        *,
        most: int = 12,
        header: bool = True,
        size: float = SMALL,
        greyed: Collection[int] = (),
    ) -> None:
        """A `header` in the first row is repeated on each page. A cell has at `most` so many lines."""
        widths = [share / sum(shares) * (self.right - self.left) for share in shares]
        lefts = [self.left + sum(widths[:number]) for number in range(len(widths))]
        rules: list[tuple[float, float, float]] = []
        for number, row in enumerate(rows):
            titles = header and not number
            cells = [
                self.wrapped(text, width - _CELL_GAP, size, 4 if titles else most) for text, width in zip(row, widths)
            ]
            height = max(map(len, cells)) * line_height(size) + 0.04
            if self.level + height > FOOT:
                self.rule(*rules)
                self._make_room(HEIGHT)
                self.table(
                    [*rows[: min(int(header), number)], *rows[number:]], shares, most=most, header=header, size=size
                )
                return
            for left, lines, text in zip(lefts, cells, row):
                look: dict[str, Any] = {"color": _MARKED[text], "weight": "bold"} if text in _MARKED else {}
                if titles or number in greyed:
                    look = {"color": style.MUTED if titles else _GREYED}
                for place, line in enumerate(lines):
                    level = self.level + 0.015 + place * line_height(size)
                    self.put(left, level, line, size, **look)
            self.level += height
            rules.append((self.left, self.right, self.level))
        self.rule(*rules)
        self.level += 0.06

    def rule(self, *lines: tuple[float, float, float], colour: str = style.GRID) -> None:
        """Each from a left to a right end, at a level."""
        ends = [[(each / WIDTH, 1 - level / HEIGHT) for each in (left, right)] for left, right, level in lines]
        self.figure.add_artist(LineCollection(ends, colors=colour, linewidths=0.6, transform=self.figure.transFigure))

    def wrapped(self, text: str, inches: float, size: float, most: int = 200) -> list[str]:
        """Lines that fit the width. A longer word is cut, and text past `most` lines ends in an ellipsis."""
        advance = _helvetica_advance if self.helvetica else _advance
        room, lines, used = inches * 72 / size, [""], 0.0
        for word in _WORD.findall(text):
            width = sum(map(advance, word))
            for number, piece in enumerate([word] if width <= room else word):
                gap, length = " " if lines[-1] and not number else "", width if width <= room else advance(piece)
                if lines[-1] and used + len(gap) * advance(" ") + length > room:
                    lines.append("")
                    gap, used = "", 0.0
                lines[-1] += gap + piece
                used += len(gap) * advance(" ") + length
        return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + "…"]

    def _make_room(self, height: float) -> None:
        if self.level + height > FOOT:
            self.start(self._title.removesuffix(", continued") + ", continued")


def line_height(size: float) -> float:
    """In inches, for a font size in points."""
    return size * _LEADING / 72


@cache
def _advance(letter: str) -> float:
    """In ems."""
    font: FT2Font = get_font(findfont(FontProperties(family="DejaVu Sans")))
    if not font.get_char_index(ord(letter)):
        return 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.65
    font.set_size(100, 72)
    return float(font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100)


def _helvetica_advance(letter: str) -> float:
    """Beyond ASCII, DejaVu's wider letter is on the safe side."""
    return _helvetica_widths().get(letter) or _advance(letter)


@cache
def _helvetica_widths() -> dict[str, float]:
    metrics = Path(get_data_path(), "fonts", "pdfcorefonts", "Helvetica.afm").read_text("ascii")
    found = re.findall(r"^C (\d+) ; WX (\d+)", metrics, re.MULTILINE)
    return {chr(int(code)): int(width) / 1000 for code, width in found if int(code) < 128}
