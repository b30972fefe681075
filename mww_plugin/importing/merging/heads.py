"""Settling each fact of a well's head from all that the block, the files and the user say of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from math import dist

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import geographic_crs, move_point, parse_crs, working_crs
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.edits import TableEdit
from mww_plugin.formats.tables.layouts import LAYOUTS, NUMBER_FIELDS
from mww_plugin.formats.tables.table import Row
from mww_plugin.formats.tables.well_tables import row_crs
from mww_plugin.importing.found import FoundHead
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.rows import as_cells

BLOCK = "the block"
# The fields of each fact, and the metres within which two values of it are the same.
_FACTS = {
    "position": (("x", "y", "crs"), 1.0),
    "kb": (("kb",), 0.11),
    "surface": (("water_depth", "ground"), 0.25),
    "td": (("td",), 0.5),
    "parent": (("parent",), 0.0),
    "status": (("status",), 0.0),
}
_STEMS = {"kb": "kb", "water_depth": "water_depth", "ground": "ground", "td": "td_md"}
_ROUGHLY = {"position": 50.0, "kb": 0.5, "surface": 3.0, "td": np.inf}


class Weight(IntEnum):
    """Whose word a fact is. The lowest stands."""

    GIVEN = 0  # by the user, for this well
    STATED = 1
    GENERAL = 2  # by the user, for every well that lacks it
    INCIDENTAL = 3


@dataclass(frozen=True)
class Claim:
    """What one file, option or row of the block says of a head."""

    head: FoundHead
    origin: str
    weight: Weight


def block_claims(table: TableEdit, row: Row) -> list[Claim]:
    """A fact is provisional while its cells still hold the value that an import inferred."""
    x, y = (table.value(row, axis) for axis in "xy")
    sizes = {name: table.value(row, stem) for name, stem in _STEMS.items()}
    head = FoundHead(row.text("well"), x, y, row_crs(row), parent=row.text("parent_well"), status=row.text("status"))
    head = _tidy(replace(head, **sizes))  # type: ignore[arg-type]
    marks = row.text("provisional").split()
    return [
        Claim(_only(head, fact), BLOCK, Weight.INCIDENTAL if _mark(head, fact) in marks else Weight.STATED)
        for fact in _FACTS
        if _has(head, fact)
    ]


def merge_head(changes: Changes, well: str, claims: Sequence[Claim], ids: Sequence[str], crs: str) -> FoundHead:
    """Writes the well's row, and returns its facts. `crs` is for a position that has none."""
    table = changes.tables["wells"]
    row = next(iter(table.rows_of(well) or table.rows_of(well, unused=True)), None)
    held = block_claims(table, row) if row else []
    claims = [replace(claim, head=_tidy(claim.head)) for claim in claims]
    head, marks, cells = FoundHead(well), [], {}
    for fact, (fields, _) in _FACTS.items():
        old = next((claim for claim in held if _has(claim.head, fact)), None)
        rivals = [claim for claim in claims if _has(claim.head, fact)]
        # A fact for all wells only fills gaps. The end of a log leaves the TD a gap.
        if fact != "td" and (old or any(claim.weight != Weight.GENERAL for claim in rivals)):
            rivals = [claim for claim in rivals if claim.weight != Weight.GENERAL]
        chosen = _settle(changes, well, fact, old, rivals)
        if chosen is None:
            continue
        value = chosen.head
        if fact == "position":
            value = _placed(value, old, claims, (row_crs(row) if row else "") or crs)
            if _is_off_its_map(value):
                changes.notes.append(f"{well}: {describe(value, fact)} is far outside that CRS. Are x and y swapped?")
        head = replace(head, **{name: getattr(value, name) for name in fields})
        if old is None or any(getattr(value, name) != getattr(old.head, name) for name in fields):
            cells.update(_cells(table, value, fact))
        if chosen.weight == Weight.INCIDENTAL and not any(_confirms(claim, chosen, fact) for claim in rivals):
            marks += [_mark(value, fact)] if fact in _ROUGHLY else []
    for claim in claims:
        # A bottom-hole position is of use only in the row's own CRS.
        foreign = () if claim.head.crs in ("", head.crs) else ("bottom_x", "bottom_y")
        others = {name: cell for name, cell in claim.head.others.items() if name not in foreign}
        cells.update(
            as_cells(table, {name: cell for name, cell in others.items() if not (row and _holds(table, row, name))})
        )
    known = row.text("also_known_as").split(" | ") if row else []
    if new_ids := [each for each in ids if each not in known]:
        cells["also_known_as"] = as_text(" | ".join(filter(None, [*known, *new_ids])))
    if "provisional" not in cells and marks != (row.text("provisional").split() if row else []) and (cells or claims):
        cells["provisional"] = " ".join(marks)
    if row is None:
        table.append({"well": as_text(well), **cells})
    elif cells:
        table.update(row, cells)
    return head


def _holds(table: TableEdit, row: Row, name: str) -> bool:
    is_number = name in NUMBER_FIELDS and NUMBER_FIELDS[name].stem in LAYOUTS["wells"]
    return bool(row.text(name)) or (is_number and table.value(row, NUMBER_FIELDS[name].stem) is not None)


def missing_facts(head: FoundHead) -> Iterator[str]:
    """Each with the option that supplies it."""
    if not _has(head, "position"):
        yield "position"
    if not head.crs:
        yield "crs"
    yield from (fact for fact in ("kb", "surface", "td") if not _has(head, fact))


def _settle(changes: Changes, well: str, fact: str, old: Claim | None, rivals: list[Claim]) -> Claim | None:
    if not rivals:
        return old
    weight = min(claim.weight for claim in rivals)
    best = [claim for claim in rivals if claim.weight == weight]
    new = max(best, key=lambda claim: claim.head.td or 0) if (fact, weight) == ("td", Weight.INCIDENTAL) else best[0]
    for claim in best[1:] if weight < Weight.GENERAL else ():
        if not _agree(new, claim, fact) and changes.conflict(_difference(well, fact, new, claim)):
            new = claim
    chosen = new
    if old and _agree(old, new, fact):
        chosen = old
    elif old and old.weight == Weight.INCIDENTAL:
        is_deeper = fact == "td" and (new.head.td or 0) > (old.head.td or 0)
        chosen = new if weight < Weight.INCIDENTAL or is_deeper else old
    elif old:
        chosen = new if weight < Weight.GENERAL and changes.conflict(_difference(well, fact, old, new)) else old
    doubts = [claim for claim in (*rivals, *filter(None, [old])) if claim.weight == Weight.INCIDENTAL]
    for claim in doubts:
        too_deep = fact == "td" and (claim.head.td or 0) > (chosen.head.td or 0) + 30
        if too_deep or _apart(chosen.head, claim.head, fact) > _ROUGHLY.get(fact, np.inf):
            changes.notes.append(f"{_difference(well, fact, chosen, claim)} The first stands. Check which is right.")
    return chosen


def _placed(value: FoundHead, old: Claim | None, claims: Sequence[Claim], fallback: str) -> FoundHead:
    """With a CRS, if any is known. A row keeps its own, in which its survey's positions are too."""
    twins = (claim.head.crs for claim in claims if _apart(value, claim.head, "position") <= _ROUGHLY["position"])
    unplaced = (claim.head.crs for claim in claims if claim.head.x is None)
    crs = value.crs or next(filter(None, (*twins, *unplaced)), fallback)
    if old and old.head.crs and old.head.crs != crs:
        x, y = _position(value, crs, old.head.crs)
        return replace(value, x=x, y=y, crs=old.head.crs)
    return replace(value, crs=crs)


def _is_off_its_map(head: FoundHead) -> bool:
    """People use a zone well beyond its edges, but not by 15 degrees."""
    with suppress(InputError):
        if (area := parse_crs(head.crs).area_of_use) and area.west < area.east:
            east, north = _position(head, head.crs, geographic_crs(head.crs))
            return bool(max(area.west - east, east - area.east, area.south - north, north - area.north) > 15)
    return False


def _tidy(head: FoundHead) -> FoundHead:
    """People fill whichever of water depth and ground does not apply with a zero."""
    if head.water_depth is None or head.ground is None:
        return head
    if head.water_depth == 0:
        return replace(head, water_depth=None)
    return replace(head, ground=None) if head.ground <= 0 else head


def _has(head: FoundHead, fact: str) -> bool:
    present = [getattr(head, name) not in (None, "") for name in _FACTS[fact][0]]
    return all(present[:2]) if fact == "position" else any(present)


def _only(head: FoundHead, fact: str) -> FoundHead:
    return replace(FoundHead(head.well), **{name: getattr(head, name) for name in _FACTS[fact][0]})


def _agree(one: Claim, other: Claim, fact: str) -> bool:
    return _apart(one.head, other.head, fact) <= _FACTS[fact][1]


def _confirms(claim: Claim, chosen: Claim, fact: str) -> bool:
    return claim.weight < Weight.INCIDENTAL and _agree(claim, chosen, fact)


def _apart(one: FoundHead, other: FoundHead, fact: str) -> float:
    """In metres. Infinite for facts that have no distance, or that one of the two lacks."""
    fields = _FACTS[fact][0]
    if fact in ("parent", "status"):
        return 0.0 if well_key(getattr(one, fact)) == well_key(getattr(other, fact)) else np.inf
    if fact == "position" and _has(one, fact) and _has(other, fact):
        with suppress(InputError):
            crs = one.crs or other.crs
            metric = working_crs(crs, one.x or 0.0, one.y or 0.0)
            return dist(*(_position(each, each.crs or crs, metric) for each in (one, other)))
        in_degrees = abs(one.x or 0.0) <= 360 and abs(one.y or 0.0) <= 90
        return dist(*np.array([(one.x, one.y), (other.x, other.y)], float)) * (1e5 if in_degrees else 1)
    pairs = [(getattr(one, name), getattr(other, name)) for name in fields if name != "crs"]
    return max(0.0 if pair == (None, None) else np.inf if None in pair else abs(pair[0] - pair[1]) for pair in pairs)


def describe(head: FoundHead, fact: str) -> str:
    """For messages, in the block's own column names."""
    if fact == "position":
        return f"x, y {head.x:.10g}, {head.y:.10g} {head.crs}".strip()
    if fact in ("parent", "status"):
        return f"{fact} {getattr(head, fact)}"
    sizes = ((_STEMS[name], getattr(head, name)) for name in _FACTS[fact][0])
    return " and ".join(f"{stem}_m {round(size, 2):g}" for stem, size in sizes if size is not None)


def _difference(well: str, fact: str, one: Claim, other: Claim) -> str:
    text = f"{well}: {one.origin} has {describe(one.head, fact)}, but {other.origin} has {describe(other.head, fact)}."
    is_listed_twice = one.origin == other.origin and one.weight == other.weight == Weight.STATED
    return f"{text} If those are two wells, give them two names or a column of ids." if is_listed_twice else text


def _mark(head: FoundHead, fact: str) -> str:
    sizes = [getattr(head, name) for name in _FACTS[fact][0] if isinstance(getattr(head, name), float | int)]
    return f"{fact}={'/'.join(f'{round(size, 3):.10g}' for size in sizes)}"


def _cells(table: TableEdit, head: FoundHead, fact: str) -> dict[str, str]:
    if fact == "position":
        return {"x": table.number(head.x or 0.0, 9), "y": table.number(head.y or 0.0, 9), "crs": as_text(head.crs)}
    if fact in ("parent", "status"):
        return {"parent_well" if fact == "parent" else fact: as_text(getattr(head, fact))}
    sizes = (table.quantity(_STEMS[name], getattr(head, name)) for name in _FACTS[fact][0])
    return {heading: cell for cells in sizes for heading, cell in cells.items()}


def _position(head: FoundHead, source: str, target: str) -> tuple[float, float]:
    return move_point(head.x or 0.0, head.y or 0.0, source, target)
