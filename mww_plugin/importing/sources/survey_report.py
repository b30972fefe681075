"""A directional survey as a printed report: perhaps a header, then columns of stations lined up with spaces."""

from collections.abc import Iterator
from contextlib import suppress

from mww_plugin.common.errors import InputError
from mww_plugin.importing.found import Item
from mww_plugin.importing.sheets.aligned_text import aligned_sheet, first_station
from mww_plugin.importing.sheets.kinds import kinds_of, read_sheet
from mww_plugin.importing.source import Source
from mww_plugin.importing.sources import petrel_trace

FORMAT = "Survey report"
IN_PARTS = True


def recognise(source: Source) -> float:
    """By the headings that stand above its first row of numbers."""
    lines = source.start_text.splitlines()
    start = first_station(lines)
    if not start or "\t" in lines[start] or any(line.lstrip().startswith("~") for line in lines[:start]):
        return False
    with suppress(InputError):
        sheet = aligned_sheet(source, "\n".join(lines[: start + 1]))
        if kinds_of(sheet.places) == ["surveys"] and not sheet.has("well") and not petrel_trace.recognise(source):
            return True
    return False


def read(source: Source) -> Iterator[Item]:
    """One survey, with what its header mentions of the wellhead."""
    return read_sheet(aligned_sheet(source, source.text()), ["surveys"])
