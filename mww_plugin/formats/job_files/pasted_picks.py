"""Picks as they come off the clipboard: a name, a depth and perhaps an uncertainty on each line."""

import re
from typing import NamedTuple

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.columns import Column, assign_columns
from mww_plugin.formats.tables.split import is_row
from mww_plugin.formats.tables.table import Quantity, Table
from mww_plugin.formats.tables.text import SPACES, delimiter_of

SOURCE = "The pasted text"
_LONGEST = 1_000_000
_DEPTHS = {"md", "tvdss", "tvd", "twt"}


class PastedPick(NamedTuple):
    """Its depth and uncertainty are in metres."""

    name: str
    depth: float
    uncertainty: float | None
    line: int


def read_picks(text: str, well: str, reference: str, metres: float) -> list[PastedPick]:
    """`reference` is md or tvdss, and `metres` the size of the unit. A header may not say otherwise."""
    if len(text) > _LONGEST:
        raise InputError(f"{SOURCE} is too long to be one well's picks. Copy only their names and depths.")
    lines = text.removeprefix("\ufeff").splitlines()
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if delimiter_of(first) == SPACES:
        raise InputError(f"{SOURCE} needs a name and a depth on each line, with a tab, comma or semicolon between.")
    header = ("top", reference, "uncertainty") if is_row(first) else ()
    table = Table(SOURCE, "\n".join(lines), anchor=lambda _: True, header=header)
    columns = _columns(table, reference)
    for column in (columns[each] for each in ("depth", "uncertainty") if each in columns):
        if (to_metric("length", column.unit) or metres) != metres:
            raise InputError(
                f"{SOURCE} has a column {column.typed!r}, which is not in the chosen unit. Choose its unit."
            )
    names = {meaning: column.heading for meaning, column in columns.items()}
    depth, uncertainty = (
        Quantity(each, ((names.get(each, ""), metres),), "length") for each in ("depth", "uncertainty")
    )
    rows, picks = list(table), []
    if len({well_key(row.text(names.get("well", ""))) for row in rows}) > 1:
        rows = [row for row in rows if well_key(row.text(names["well"])) == well_key(well)]
    for row in rows:
        with errors_in(f"{SOURCE}, line {row.number}"):
            picks.append(PastedPick(row.text(names["top"]), row.required(depth), row.optional(uncertainty), row.number))
    if not picks:
        raise InputError(f"{SOURCE} has no picks for well {well}. Copy a name and a depth for each top.")
    return picks


def _columns(table: Table, reference: str) -> dict[str, Column]:
    """By their headings, or else by their place. A bare Depth or Z is of the kind that was chosen."""
    bare = re.compile(r"(?i)(depth|z)[\W_]*(m|ft)?\W*")
    places, unknown = assign_columns(table.columns(), said=lambda typed: "z" if bare.fullmatch(typed) else "")
    found = {meaning: columns[0] for meaning, columns in places.items()}
    if reference not in found and (others := sorted(_DEPTHS & found.keys())):
        typed = found[others[0]].typed
        raise InputError(f"{SOURCE} has a column {typed!r}, but no {reference.upper()}. Paste depths of that kind.")
    if "name" in found and found.get("well") == found["name"]:
        found.setdefault("top", found.pop("well"))
    top = found.get("top") or next(iter(unknown), None)
    depth = found.get(reference) or found.get("z") or next((each for each in unknown if each != top), None)
    if top is None or depth is None:
        raise InputError(f"{SOURCE} needs a name and a depth on each line. Head them Top and {reference.upper()}.")
    return {**found, "top": top, "depth": depth}
