"""Petrel's well trace: one well's head and its survey."""

from collections.abc import Iterator
from dataclasses import replace

from mww_plugin.common.errors import InputError
from mww_plugin.importing.found import FoundHead, Item
from mww_plugin.importing.sheets.aligned_text import aligned_sheet
from mww_plugin.importing.sheets.kinds import read_sheet
from mww_plugin.importing.source import Source

FORMAT = "Petrel well trace"
IN_PARTS = True


def recognise(source: Source) -> float:
    """By its first line."""
    return "WELL TRACE FROM PETREL" in source.start_text[:200].upper()


def read(source: Source) -> Iterator[Item]:
    """Its header's facts count as stated."""
    text = source.text()
    if "ANGLES ARE GIVEN IN RAD" in text.lstrip()[:5000].upper():
        raise InputError("its angles are in radians. Export it in degrees.")
    for item in read_sheet(aligned_sheet(source, text), ["surveys"]):
        # Unlike a report, a trace is the record of its well's head.
        yield replace(item, incidental=False) if isinstance(item, FoundHead) else item
