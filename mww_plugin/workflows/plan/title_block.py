"""What the author puts on a plan's report: its revision, date, name and comments."""

import datetime
import re
from typing import NamedTuple

from mww_plugin.common.errors import InputError
from mww_plugin.common.jobs import TITLE_BLOCK_LETTERS

_UNPRINTABLE = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\ud800-\\udfff]")


class TitleBlock(NamedTuple):
    """Each is free text, and only `comments` may have several lines."""

    revision: str = ""
    date: str = ""
    author: str = ""
    comments: str = ""


def title_block(**typed: object) -> TitleBlock:
    """From the fields as they were typed. With no date it is today's, and too long a field is refused."""
    fields = {}
    for name, value in typed.items():
        lines = _lines("" if value is None else str(value))
        fields[name] = ("\n" if name == "comments" else " ").join(lines).strip()
        if len(fields[name]) > (most := TITLE_BLOCK_LETTERS[name]):
            raise InputError(f"The report has room for {most:,} characters of {name}. Shorten what you gave.")
    return TitleBlock(**fields | {"date": fields.get("date") or datetime.date.today().isoformat()})


def _lines(text: str) -> list[str]:
    return [_UNPRINTABLE.sub(" ", line) for line in text.splitlines()]
