"""Dates as people spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import compress
from typing import Literal, get_args

from dateutil import parser

from mww_plugin.common.errors import InputError

DateOrder = Literal["dmy", "mdy", "ymd"]

_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_NUMBERS = re.compile(r"(\d{4}|\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d?)(?!\d)")
_TIME_OR_NOTHING = re.compile(r"[.Z]?$|[T\s,]+\d\d?([:.]\d\d|\s*[ap]m)", re.IGNORECASE)
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def date_orders(column: Iterable[str]) -> frozenset[DateOrder]:
    """The orders in which all of a column's dates are likely to be written."""
    dates = [each for cell in column if (each := _NUMBERS.match(cell)) and len(each[1]) < 4 and _orders(each)]
    common = frozenset(_ORDERS).intersection(*map(_orders, dates))
    # A year of two digits usually comes last, but not so surely between dashes, or if that year is still to come.
    if any(each[2] == "-" or int(each[4]) > date.today().year % 100 for each in dates):
        return common
    return common - {"ymd"} or common


@lru_cache(maxsize=4096)
def parse_date(text: str, of_column: frozenset[DateOrder]) -> date:
    """A date in numbers or in words, a spreadsheet's day number, or a year alone, which stands for its 1 July."""
    numbers, is_day_number = _NUMBERS.match(text), re.fullmatch(r"\d{5}(\.\d+)?", text)
    order = _order_of(numbers, of_column) if numbers else None
    try:
        if numbers:
            day = date(*_year_month_day(numbers, order)) if order else date.min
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


def _orders(numbers: re.Match[str]) -> set[DateOrder]:
    """Those in which these numbers could be a date. Nobody writes the month first with dots."""
    first, second, last = map(int, numbers.group(1, 3, 4))
    year_last = len(numbers[1]) < 4 and len(numbers[4]) > 1
    possible = (
        year_last and first <= 31 and second <= 12,
        year_last and first <= 12 and second <= 31 and numbers[2] != ".",
        len(numbers[1]) > 1 and second <= 12 and last <= 31,
    )
    return set(compress(_ORDERS, possible)) if _TIME_OR_NOTHING.match(numbers.string, numbers.end()) else set()


def _order_of(numbers: re.Match[str], of_column: frozenset[DateOrder]) -> DateOrder | None:
    """The column's, or else the date's own. None if it is no date."""
    possible = _orders(numbers)
    likely = possible & of_column or possible & date_orders([numbers.string]) or possible
    if len({_year_month_day(numbers, each) for each in likely}) > 1:
        doubt = "year first or last" if "ymd" in likely else "day or the month first"
        raise InputError(f"{numbers.string[:40]} could have the {doubt}. Write it as year-month-day, in full.")
    return min(likely, default=None)


def _year_month_day(numbers: re.Match[str], order: DateOrder) -> tuple[int, int, int]:
    part = dict(zip(order, numbers.group(1, 3, 4), strict=True))
    return int(part["y"]) + (2000 if len(part["y"]) == 2 else 0), int(part["m"]), int(part["d"])
