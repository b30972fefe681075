"""Dates as people spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from mww_plugin.common.errors import InputError

_NUMBERS = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?!\d)")  # which a time may follow
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What a column's dates show of their order, if anything. Nobody writes the month first with dots."""
    found = [each for cell in column if (each := _NUMBERS.match(cell)) and len(each[1]) < 4]
    day_first = any(int(each[1]) > 12 or each[2] == "." for each in found)
    month_first = any(int(each[3]) > 12 for each in found)
    return None if day_first == month_first else day_first


@lru_cache(maxsize=4096)
def parse_date(text: str, day_first: bool | None) -> date:
    """A date in numbers or in words, a spreadsheet's day number, or a year alone, which stands for its 1 July."""
    numbers, is_day_number = _NUMBERS.match(text), re.fullmatch(r"\d{5}(\.\d+)?", text)
    parts = _year_month_day(numbers, day_first) if numbers else None
    try:
        if parts:
            day = date(*parts)
        elif is_day_number:
            day = _EXCEL_DAY_ZERO + timedelta(float(text))
        else:
            spelled = re.sub(r"^(\d{4})\.0$", r"\1", text[:40])
            day = parser.parse(spelled, default=datetime(1, 7, 1), ignoretz=True).date()
    except (ValueError, ArithmeticError):
        day = date.min
    if day.year > date.today().year + 10 and not is_day_number and str(day.year) not in text:  # 68 is 1968
        day = day.replace(year=day.year - 100)
    if not 1850 <= day.year <= 2100:
        raise InputError(f"{text[:40]!r} is not a date. Write it as year-month-day.")
    return day


def _year_month_day(numbers: re.Match[str], day_first: bool | None) -> tuple[int, int, int]:
    first, second, last = map(int, numbers.group(1, 3, 4))
    if len(numbers[1]) == 4:
        return first, second, last
    if day_first is None and first != second and max(first, second) <= 12:
        raise InputError(f"{numbers.string[:40]} could have the day or the month first. Write it as year-month-day.")
    year = last + 2000 if len(numbers[4]) == 2 else last
    return (year, second, first) if day_first or first > 12 else (year, first, second)
