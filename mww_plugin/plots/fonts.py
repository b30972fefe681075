"""The machine's fonts, which stand behind matplotlib's own, for names in scripts that it lacks."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter, ScalarFormatter

_HELVETICA: Any = {"pdf.use14corefonts": True, "font.sans-serif": ["Helvetica"], "axes.unicode_minus": False}
_UNWANTED = ("Italic", "Mono", "Emoji", "LastResort")
_FOREIGN = re.compile("[\\u0530-\\u1dff\\u2c00-\\U0010ffff]")
_WORD = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc][^\\s:,;()]*"
_RIGHT_TO_LEFT, _MARK = re.compile(f"{_WORD}(?: +{_WORD})*"), "\u200e"


def foreign_texts(figure: Figure) -> list[Text]:
    """Those with letters beyond Latin, Greek and Cyrillic."""
    return [text for text in _worded(figure) if _FOREIGN.search(text.get_text())]


def helvetica_has(letters: str) -> bool:
    """Whether PDF's own Helvetica has them all. Writing it takes half the time of a font that must be embedded."""
    return len(letters.encode("cp1252", "ignore")) == len(letters)


def letters_of(figures: Sequence[Figure]) -> str:
    """All their texts, but for plain numbers on the axes."""
    return "".join(text.get_text() for figure in figures for text in _worded(figure))


@contextmanager
def pdf_font(*, helvetica: bool) -> Iterator[None]:
    """In which to write a PDF, in that font or in embedded ones."""
    log = logging.getLogger("matplotlib.font_manager")

    def worth_telling(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()  # Helvetica calls its regular weight medium

    log.addFilter(worth_telling)
    try:
        with rc_context(_HELVETICA if helvetica else {}):
            yield
    finally:
        log.removeFilter(worth_telling)


def _worded(figure: Figure) -> list[Text]:
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        # Not findobj on the axes, which would build all their ticks.
        boxes = filter(None, (axes.get_legend(), *axes.tables))
        texts += [*axes.texts, axes.title, *(text for box in boxes for text in box.findobj(Text))]
        for axis in (axes.xaxis, axes.yaxis):
            named = not isinstance(axis.get_major_formatter(), (ScalarFormatter, NullFormatter))
            texts += [axis.label, *(axis.get_ticklabels() if named else ())]
    return list(dict.fromkeys(texts))


def set_fonts(figure: Figure, *, for_pdf: bool = False) -> None:
    """Only where they are needed, since each further font slows every text that lists it."""
    for text in foreign_texts(figure):
        families = map(_family_with, _FOREIGN.findall(text.get_text()))
        text.set_fontfamily(list(dict.fromkeys(["DejaVu Sans", *families])))
        if for_pdf and _RIGHT_TO_LEFT.search(text.get_text()):
            # The PDF writer gives the marks a width, so the letters go in as outlines over an unseen, searchable copy.
            unseen = copy(text)
            unseen.set_alpha(0)
            figure.artists.append(unseen)
            text.set_path_effects([Normal()])
        text.set_text(left_to_right(text.get_text()))


def left_to_right(text: str) -> str:
    """Marks keep an Arabic or Hebrew name from turning round the English and the numbers beside it."""
    return _RIGHT_TO_LEFT.sub(lambda name: f"{_MARK}{name[0]}{_MARK}", text.replace(_MARK, ""))


@cache
def _family_with(letter: str) -> str:
    return next(
        (_family_of(file) for file in _font_files() if get_font(file).get_char_index(ord(letter))), "DejaVu Sans"
    )


@cache
def _family_of(file: str) -> str:
    """It is registered for both weights, since matplotlib would warn of a missing bold."""
    name = f"mww {_font_files().index(file)}"
    fontManager.ttflist += [FontEntry(fname=file, name=name, weight=weight, size="scalable") for weight in (400, 700)]
    return name


@cache
def _font_files() -> list[str]:
    """The machine's regular fonts, with the sans-serif ones first."""
    for file in set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # matplotlib's list dates from its first run, and omits the unreadable
            fontManager.addfont(file)
    files = {each.fname for each in fontManager.ttflist if each.style == "normal" and each.weight == 400}
    usable = [file for file in files if Path(file).is_file() and not any(word in Path(file).name for word in _UNWANTED)]
    return sorted(usable, key=lambda file: ("Sans" not in Path(file).name, Path(file).stem))
