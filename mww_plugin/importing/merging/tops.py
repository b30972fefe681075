"""Telling the tops in a list of picks from the seabed, TD, bases and fluid contacts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mww_plugin.block.names import unit_key
from mww_plugin.formats.tables.well_tables import SEABED, why_no_top
from mww_plugin.importing.found import FoundHead, FoundPick, Record, Skipped

_TD = re.compile(r"(?i)t\.?d\.?|total depth")
_BASE = re.compile(r"(?i)^base[\s_]+(?:of )?|[\s_]+base$")


def head_facts(picks: Sequence[FoundPick], kb: float | None) -> Iterator[FoundHead]:
    """A well is as good as vertical down to the seabed."""
    for pick in picks:
        if not pick.literal and _TD.fullmatch(pick.top):
            yield FoundHead(pick.well, td=pick.md)
        elif SEABED.fullmatch(pick.top):
            depth = pick.md - kb if pick.tvdss is None and pick.md is not None and kb is not None else pick.tvdss
            if depth is not None and depth > 0:
                yield FoundHead(pick.well, water_depth=round(depth, 2))


def top_records(picks: Sequence[FoundPick], new_names: Mapping[str, str]) -> tuple[list[Record], list[Skipped]]:
    """One well's, each once. A base with no top of its unit above it, as Base Cretaceous is, stays as a marker."""
    tops: list[FoundPick] = []
    skipped = []
    for pick in picks:
        if cause := why_no_top(pick.top):
            skipped.append(Skipped(f"{pick.top} in {pick.well}", cause))
        elif pick.literal or not (_TD.fullmatch(pick.top) or SEABED.fullmatch(pick.top)):
            tops.append(pick)
    units: dict[str, list[int]] = {}
    for at, pick in enumerate(tops):
        units.setdefault(unit_key(pick.top), []).append(at)
    used_up = set()
    for at, base in enumerate(tops):
        if (
            base.literal
            or base.md is None
            or not _BASE.search(base.top)
            or not (key := unit_key(_BASE.sub("", base.top)))
        ):
            continue
        above = [(md, other) for other in units.get(key, ()) if (md := tops[other].md) is not None and md <= base.md]
        if above:
            _, other = max(above)
            tops[other] = replace(tops[other], base_md=min(base.md, tops[other].base_md or base.md))
            used_up.add(at)
    records = (_record(pick, new_names) for at, pick in enumerate(tops) if at not in used_up)
    return list({tuple(record.items()): record for record in records}.values()), skipped


def _record(pick: FoundPick, new_names: Mapping[str, str]) -> Record:
    return {
        "top": new_names.get(unit_key(pick.top), pick.top),
        "md_m": pick.md,
        "tvdss_m": pick.tvdss,
        "base_md_m": pick.base_md,
        "level": pick.level,
        "parent": new_names.get(unit_key(pick.parent), pick.parent),
        "uncertainty_m": pick.uncertainty,
        **pick.others,
    }
