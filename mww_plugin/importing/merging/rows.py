"""Merging one well's rows of tops, tests, mud, casing, cores or velocities with those that the block has."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from mww_plugin.block.names import unit_key
from mww_plugin.block.tops import LEVELS, level_of
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.edits import Cells, TableEdit
from mww_plugin.formats.tables.headings import INTERPRETED
from mww_plugin.formats.tables.layouts import LAYOUTS, NUMBER_FIELDS, UNITS
from mww_plugin.formats.tables.table import Row
from mww_plugin.importing.found import Record
from mww_plugin.importing.merging.changes import Changes

# For each column of numbers, the difference that rounding explains.
_NUMBERS = {name: UNITS[each.kind][2] if each.kind in UNITS else 0.011 for name, each in NUMBER_FIELDS.items()}
_NUMBERS |= {"youngs_mpa": 5.0, "poisson": 0.001}
_DEPTHS = ("md_m", "shoe_md_m", "tvdss_m")
_PRESSURES = ("emw_sg", "pressure_mpa")
_LABELS = ("top", "level", "kind", "source")


@dataclass(eq=False)
class Entry:
    """A record, with the file that it is from. One of the block's own has its `row`."""

    record: dict[str, float | str | None]
    origin: str
    row: Row | None = None

    def __getitem__(self, column: str) -> str:
        return str(self.record.get(column) or "")

    def number(self, column: str) -> float | None:
        """None if the cell is empty or text."""
        value = self.record.get(column)
        return None if value is None or isinstance(value, str) else value

    @property
    def used(self) -> bool:
        """False if it is set aside."""
        return self.row.used if self.row else self["use"] != "false"

    def __str__(self) -> str:
        numbers = [f"{name} {value:.6g}" for name in _NUMBERS if (value := self.number(name)) is not None]
        return ", ".join(filter(None, [self["top"], self["kind"], *numbers]))


def block_entries(table: TableEdit, well: str) -> list[Entry]:
    """The well's rows that the block has, used or not."""
    fields = [
        each for each in LAYOUTS[table.table.layout].values() if each.kind and each.stem not in ("z", "east", "north")
    ]
    return [
        Entry(
            {
                **{each.name: table.value(row, each.stem) for each in fields},
                **{name: row.text(name) for name in _LABELS},
            },
            f"the block's {table.path.name}",
            row,
        )
        for row in (*table.rows_of(well), *table.rows_of(well, unused=True))
    ]


def as_cells(table: TableEdit, record: Record) -> Cells:
    """In the table's own units and decimal mark."""
    cells: dict[str, str] = {}
    for name, value in record.items():
        if name in _NUMBERS and (field := NUMBER_FIELDS[name]).kind in UNITS and not isinstance(value, str):
            cells.update(table.quantity(field.stem, value, field.kind))
        elif isinstance(value, str):
            cells[name] = value if re.fullmatch(r"-[\d.]+", value) else as_text(value)
        elif value is not None:
            cells[name] = table.number(value, 9)
    return cells


def merge_rows(changes: Changes, name: str, well: str, files: Iterable[Sequence[Entry]]) -> int:
    """Each file's entries against the earlier files', and then against the block's. Returns how many are new."""
    table = changes.tables[name]
    incoming: list[Entry] = []
    for entries in files:
        added, removed, filled = _reconcile(changes, name, well, incoming, entries)
        for entry, values in filled:
            entry.record.update(values)
        incoming = [entry for entry in incoming if entry not in removed] + added
    added, removed, filled = _reconcile(changes, name, well, block_entries(table, well), incoming)
    for entry, values in filled:
        if entry.row:
            table.update(entry.row, as_cells(table, values))
    for entry, successor in removed.items():
        if entry.row and successor:
            # The row stays, and with it the user's other cells.
            emptied = {column: None for column in (*_DEPTHS, *_PRESSURES) if entry.number(column) is not None}
            numbers = {column: value for column, value in successor.record.items() if column in _NUMBERS}
            table.update(entry.row, as_cells(table, {**emptied, **numbers}))
        elif entry.row:
            table.remove(entry.row)
    successors = set(removed.values())
    for entry in added:
        if entry not in successors:
            table.append({"well": as_text(well), **as_cells(table, entry.record)})
    return len(added)


def _reconcile(
    changes: Changes, name: str, well: str, known: Sequence[Entry], incoming: Sequence[Entry]
) -> tuple[list[Entry], dict[Entry, Entry | None], list[tuple[Entry, Record]]]:
    """The entries to add, those to remove (with the one that takes its place), and the blanks to fill."""
    by_depth = defaultdict(list)
    for entry in known:
        for key in _places(entry, (0,)):
            by_depth[key].append(entry)
    matched: set[Entry] = set()
    new: list[Entry] = []
    filled: list[tuple[Entry, Record]] = []
    for entry in incoming:
        near = (old for key in _places(entry, (0, -1, 1)) for old in by_depth.get(key, ()))
        twins = [old for old in near if _same(old, entry)]
        if twin := next((old for old in twins if old not in matched), None):
            matched.add(twin)
            blanks = (column for column in _NUMBERS.keys() - {*_DEPTHS, *_PRESSURES} if twin.number(column) is None)
            if values := {
                column: entry.number(column) for column in sorted(blanks) if entry.number(column) is not None
            }:
                filled.append((twin, values))
        elif not twins:
            new.append(entry)
    subjects: dict[Hashable, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate(([entry for entry in known if entry not in matched], new)):
        for entry in entries:
            if entry.used:
                subjects[_subject(name, entry)][side].append(entry)
    refused: set[Entry] = set()
    removed: dict[Entry, Entry | None] = {}
    for olds, news in subjects.values():
        olds = [old for old in olds if news and _alike(old, news[0])]
        if name == "interpretations":
            olds = [old for old in olds if _curves_of([old]) & _curves_of(news)]
        if not olds:
            continue
        more = f", and {max(len(olds), len(news)) - 1} more differ" if len(olds) + len(news) > 2 else ""
        if changes.conflict(f"{well}: {olds[0].origin} has {olds[0]}, but {news[0].origin} has {news[0]}{more}."):
            # A row that also holds another curve loses only the points that are replaced.
            shared = [old for old in olds if _curves_of([old]) - _curves_of(news)]
            filled += [(old, dict.fromkeys(_curves_of(news))) for old in shared]
            olds = [old for old in olds if old not in shared]
            removed.update(dict.fromkeys(olds, news[0] if len(olds) == len(news) == 1 else None))
        else:
            refused.update(news)
    return [entry for entry in new if entry not in refused], removed, filled


def _curves_of(entries: Iterable[Entry]) -> set[str]:
    return {f"{name}_sg" for entry in entries for name in INTERPRETED if entry.number(f"{name}_sg") is not None}


def _places(entry: Entry, shifts: Sequence[int]) -> list[Hashable]:
    depths = [(column, depth) for column in _DEPTHS if (depth := entry.number(column)) is not None]
    return [(column, round(min(abs(depth), 1e9) * 10) + shift) for column, depth in depths for shift in shifts]


def _subject(name: str, entry: Entry) -> Hashable:
    """Rows that differ on one subject are in conflict: one top, one series of points, or else one depth."""
    if key := unit_key(entry["top"]):
        return key
    if name == "interpretations":
        # Two versions of a curve would make a zigzag of their points, so they conflict at any depths.
        return "curves" if entry.number("fluid_density_sg") is None else tuple(map(entry.number, _DEPTHS))
    if name == "velocities":
        return entry["source"].lower()
    return entry["kind"].lower(), _level(entry), round(entry.number("md_m") or entry.number("shoe_md_m") or 0)


def _level(entry: Entry) -> int | None:
    is_stated = entry["level"] or re.search(r"(?i)\b(gp|grp|group|fm|formation)\b", entry["top"])
    return level_of(entry["level"], entry["top"]) if is_stated else None


def _alike(one: Entry, other: Entry) -> bool:
    """A group and a formation may have one name. Finer levels are too often unstated to tell two tops apart."""
    is_group = {level <= LEVELS["group"] for level in (_level(one), _level(other)) if level is not None}
    same_name = unit_key(one["top"]) == unit_key(other["top"]) and one["kind"].lower() == other["kind"].lower()
    return same_name and len(is_group) < 2


def _same(one: Entry, other: Entry) -> bool:
    """Of the ways to give a depth, or a pressure, the first that both have decides."""
    common = [name for name in _NUMBERS if one.number(name) is not None and other.number(name) is not None]
    for ways in (_DEPTHS, _PRESSURES):
        shared = [name for name in ways if name in common]
        if not shared and any(entry.number(name) is not None for entry in (one, other) for name in ways):
            return False
        common = [name for name in common if name not in shared[1:]]
    return _alike(one, other) and all(agree(one, other, name) for name in common)


def agree(one: Entry, other: Entry, column: str) -> bool:
    """Within rounding, or both empty."""
    first, second = one.number(column), other.number(column)
    if first is None or second is None:
        return first is second
    return abs(first - second) <= _NUMBERS[column]
