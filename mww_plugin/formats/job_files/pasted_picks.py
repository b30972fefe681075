"""Picks as they come off the clipboard: a name, a depth and perhaps an uncertainty on each line."""

import csv
import re
from typing import NamedTuple

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.table import Quantity, Table

SOURCE = "The pasted text"
_LONGEST = 1_000_000
_NAMES = {"top", "name", "formation", "horizon", "surface", "marker", "pick"}
_DEPTHS = {"md", "tvdss", "tvd", "twt", "time"}
_UNCERTAINTIES = {"uncertainty", "sigma", "error", "sd", "std"}


class PastedPick(NamedTuple):
    name: str
    depth: float
    uncertainty: float | None
    line: int


def read_picks(text: str, well: str, reference: str, metres: float) -> list[PastedPick]:
    """`reference` is md or tvdss, and `metres` the size of the unit. A header may not say otherwise."""
    if len(text) > _LONGEST:
        raise InputError(f"{SOURCE} is too long to be one well's picks. Copy only their names and depths.")
    lines = text.removeprefix("\ufeff").splitlines()
    start = next((number for number, line in enumerate(lines) if line.strip() and not line.startswith("#")), None)
    delimiter = next((each for each in "\t;," if start is not None and each in lines[start]), None)
    if start is None or delimiter is None:
        raise InputError(f"{SOURCE} needs a name and a depth on each line, with a tab, comma or semicolon between.")
    first = [cell.strip() for cell in next(csv.reader([lines[start][:10_000]], delimiter=delimiter))]
    headings = ["top", "depth", "uncertainty"]
    if not any(re.match(r"[-+−]?\d", cell) for cell in first[1:]):  # noqa: RUF001
        headings, lines[start] = _headings(first, reference, metres), ""
    # The mark spares the table a guess at the encoding of a few short lines.
    table = Table(SOURCE, "\n".join([delimiter.join(headings), *lines]).encode("utf-8-sig", "replace"), anchor="top")
    rows = list(table)
    if len({well_key(row.text("well")) for row in rows}) > 1:
        rows = [row for row in rows if well_key(row.text("well")) == well_key(well)]
    depth, uncertainty = (Quantity(name, ((name, metres),)) for name in ("depth", "uncertainty"))
    picks = []
    for row in rows:
        try:
            picks.append(PastedPick(row.text("top"), row.required(depth), row.optional(uncertainty), row.number - 1))
        except InputError as error:
            raise InputError(f"{SOURCE}, line {row.number - 1}: {error}") from None
    if not picks:
        raise InputError(f"{SOURCE} has no picks for well {well}. Copy a name and a depth for each top.")
    return picks


def _headings(cells: list[str], reference: str, metres: float) -> list[str]:
    """Our names for the user's columns: by their words, or else by their place."""
    words = [
        re.findall(r"[^\W_]+", cell.lower().replace("tvd ss", "tvdss").replace("tvd_ss", "tvdss")) for cell in cells
    ]
    headings = ["well" if "well" in each else "" for each in words]

    def column(wanted: set[str]) -> int | None:
        free = (number for number, each in enumerate(words) if not headings[number] and "base" not in each)
        return next((number for number in free if wanted & set(words[number])), None)

    def claim(heading: str, number: int | None) -> None:
        if number is None:
            return
        headings[number] = heading
        sizes = [size for word in words[number] if (size := to_metric("length", word))]
        if heading != "top" and sizes and sizes[0] != metres:
            raise InputError(
                f"{SOURCE} has a column {cells[number]!r}, which is not in the chosen unit. Choose its unit."
            )

    claim("uncertainty", column(_UNCERTAINTIES))
    depth = column({reference})
    if depth is None and (other := column(_DEPTHS)) is not None:
        raise InputError(
            f"{SOURCE} has a column {cells[other]!r}, but no {reference.upper()}. Paste depths of that kind."
        )
    claim("depth", column({"depth", "z"}) if depth is None else depth)
    claim("top", column(_NAMES))
    for heading in ("top", "depth"):
        if heading not in headings and "" in headings:
            claim(heading, headings.index(""))
    if len(cells) == 3 and headings[2] == "" and cells[2].startswith(("±", "+/-", "+-")):
        claim("uncertainty", 2)
    return headings
