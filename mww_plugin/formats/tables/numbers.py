"""Numbers, as programs write them and as people type them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction

from mww_plugin.common.errors import InputError

NUMBER = re.compile(r"(?=.{1,60}$)[-+]?(\d+[.,]?\d*|[.,]\d+)([eEdD][-+]?\d{1,3})?", re.ASCII)
AS_PYTHON = str.maketrans(",dD", ".ee")
NULLS = (-999.25, -999.0, -999.9, -999.99, -9999.0, -9999.25, -9999.99, -99999.0)
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}  # noqa: RUF001
UNAMBIGUOUS = re.compile(r"-?[0-9]{1,20}(\.([0-9]{1,2}|[0-9]{4,20}))?")  # three decimals might be thousands
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
_WITH_UNIT = re.compile(r"""([-+]?[\d., /¼-¾⅛-⅞-]{0,30}[\d¼-¾⅛-⅞])\s*(["'°]|°?[^\W\d][\w/.³ ]{0,15})""")


class Number(str):
    """A cell that was stored as a number, so that its decimal point is not in doubt."""


def parse_number(text: str) -> float | None:
    """A plain number, with either decimal mark and no thousands separator."""
    return float(text.translate(AS_PYTHON)) if NUMBER.fullmatch(text) else None


def split_unit(cell: str) -> tuple[str, str]:
    """The number and the unit of a cell such as "1200 m". A cell with no unit stays whole."""
    found = None if cell[-1:] in "012456789" else _WITH_UNIT.fullmatch(cell)
    if not found or NUMBER.fullmatch(cell):
        return cell, ""
    return found[1], {'"': "in", "'": "ft"}.get(found[2], found[2])


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some of these cells can only be using for decimals."""
    texts = (split_unit(cell)[0] for cell in cells if not isinstance(cell, Number))
    numbers = (re.fullmatch(r"[-+]?[\d., ]*\d([.,])\d+", text) for text in texts if len(text) < 60)
    return {number[1] for number in numbers if number and not _GROUPED.fullmatch(number[0])}


def typed_number(text: str, marks: Callable[[str], set[str]]) -> float:
    """Also with thousands separators or a fraction. For the mark in 1,234, `marks` gives the file's decimal ones."""
    if UNAMBIGUOUS.fullmatch(text) or (isinstance(text, Number) and abs(float(text)) < 1e100):
        return float(text)
    if len(text) > 60:
        raise InputError(f"{text[:20]!r}... is too long for a number. Correct it.")
    plain = unicodedata.normalize("NFKC", re.sub(" ?(?=[¼-¾⅛-⅞])", " ", text))
    if fraction := re.fullmatch(r"(\d{1,9})[ -]+(\d{1,9})[/\u2044]([1-9]\d{0,9})", plain, re.ASCII):
        return float(int(fraction[1]) + Fraction(int(fraction[2]), int(fraction[3])))
    plain = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", plain).replace("−", "-")  # noqa: RUF001
    if grouped := _GROUPED.fullmatch(plain):
        decimal = marks(grouped[1])
        if grouped[2] or (len(decimal) == 1 and grouped[1] not in decimal):
            plain = plain.replace(grouped[1], "")
        elif grouped[1] == "," and decimal != {","}:
            raise InputError(f"{text} could be a decimal or thousands. Write it with no thousands separator.")
    elif "," in plain and "." in plain:
        plain = plain.replace("," if plain.rfind(",") < plain.rfind(".") else ".", "")
    value = parse_number(plain)
    if value is None or abs(value) > 1e100 or re.search("[²³¹]", text):
        raise InputError(f"{text[:40]!r} is not a number. Correct it.")
    return value
