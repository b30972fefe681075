"""Dates as people spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from mww_plugin.common.errors import InputError

_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_ISO = re.compile(r"[12]\d{3}-(0\d|1[0-2])-\d\d", re.ASCII)
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What a column's dates show of their order, if anything. Nobody writes the month first with dots."""
    found = [each for cell in column if (each := _YEAR_LAST.match(cell))]
    day_first = any(int(each[1]) > 12 or each[2] == "." for each in found)
    month_first = any(int(each[3]) > 12 for each in found)
    return None if day_first == month_first else day_first


@lru_cache(maxsize=4096)
def parse_date(text: str, day_first: bool | None) -> date:
    """A date, a spreadsheet's day number, or a year alone, which stands for its 1 July."""
    numbers = _YEAR_LAST.match(text)
    if numbers and day_first is None and int(numbers[1]) != int(numbers[3]) and max(map(int, numbers.group(1, 3))) < 13:
        raise InputError(f"{text} could have the day or the month first. Write it as year-month-day.")
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        day = _EXCEL_DAY_ZERO + timedelta(float(text))
    else:
        try:
            spelled = re.sub(r"^(\d{4})\.0$", r"\1", text[:40])
            if _ISO.fullmatch(text):  # the general parser takes a hundred times as long
                day = date.fromisoformat(text)
            else:
                order = bool(numbers and day_first)
                day = parser.parse(spelled, default=datetime(1, 7, 1), dayfirst=order, ignoretz=True).date()
        except (ValueError, ArithmeticError):
            day = date.min
        if day.year > date.today().year + 10 and str(day.year) not in text:  # 68 is 1968
            day = day.replace(year=day.year - 100)
    if not 1850 <= day.year <= 2100:
        raise InputError(f"{text[:40]!r} is not a date. Write it as year-month-day.")
    return day
