"""Keeping apart wells that have one name but different API numbers or Canadian well identifiers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mww_plugin.block.names import well_key
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.found import Alias, FoundHead
from mww_plugin.importing.merging.gathering import Reading


def part_namesakes(wells: Table, readings: Sequence[Reading]) -> list[str]:
    """Adds its id to the name in each file that means another well, and returns what to tell the user.

    The plain name stays with the well that the block or a list of heads has under it.
    """
    listed = [
        Alias(row.text("well"), other)
        for row in wells
        for other in (*row.text("also_known_as").split(" | "), row.text("uwi"), row.text("api"))
    ]
    for reading in readings:
        stated = {head.well for head in reading.of(FoundHead) if not head.incidental}
        listed += [alias for alias in reading.of(Alias) if alias.well in stated]
    listed = [alias for alias in listed if _site(alias.other)]
    holders = {well_key(alias.well): _site(alias.other) for alias in reversed(listed)}
    parted = {(well_key(alias.well.rpartition(" (")[0]), _site(alias.other)): alias.well for alias in listed}
    found = [(reading, alias) for reading in readings for alias in reading.of(Alias) if _site(alias.other)]
    sites, notes = defaultdict(set), []
    for alias in (*listed, *(alias for _, alias in found)):
        sites[well_key(alias.well)].add(_site(alias.other))
    for reading, alias in found:
        key, site = well_key(alias.well), _site(alias.other)
        if (key, site) in parted or (len(sites[key]) > 1 and holders.get(key) != site):
            name = parted.setdefault((key, site), f"{alias.well} ({alias.other})")
            notes.append(f"Wells with different ids are called {alias.well}, so that of {reading.name} is {name}.")
            reading.items = [
                replace(item, well=name) if getattr(item, "well", None) == alias.well else item  # type: ignore[arg-type]
                for item in reading.items
            ]
    return notes


def _site(identifier: str) -> str:
    """The part of an id that sidetracks and completions share. Empty for one of no known form."""
    plain = re.sub(r"[\s/.-]", "", identifier).upper()
    if re.fullmatch(r"\d{9,14}", plain):
        return plain.zfill(len(plain) + len(plain) % 2)[:10]
    return plain[:14] if re.fullmatch(r"1\w{2}\d{9}W\d{1,3}", plain) else ""
