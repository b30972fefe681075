"""Petrel's well trace: one well's head and its survey."""

from collections.abc import Iterator
from dataclasses import replace

from mww_plugin.common.errors import InputError
from mww_plugin.formats.sources.aligned_text import aligned_sheet
from mww_plugin.formats.sources.found import Head, Item
from mww_plugin.formats.sources.sheet_kinds import read_sheet
from mww_plugin.formats.sources.source import Match, Source

FORMAT = "Petrel well trace"


def recognise(source: Source) -> Match:
    return Match.SURE if "WELL TRACE FROM PETREL" in source.start_text[:200].upper() else Match.NO


def read(source: Source) -> Iterator[Item]:
    text = source.text()
    if "ANGLES ARE GIVEN IN RAD" in text[:5000].upper():
        raise InputError("its angles are in radians. Export it in degrees.")
    for item in read_sheet(aligned_sheet(source, text), ["surveys"]):
        # Unlike a report, a trace is the record of its well's head.
        yield replace(item, incidental=False) if isinstance(item, Head) else item
