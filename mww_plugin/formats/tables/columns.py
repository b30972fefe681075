"""Which of a table's columns holds what, by their headings and their cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from mww_plugin.common.units import is_unit, to_metric
from mww_plugin.formats.tables.headings import MEANINGS, Heading, as_heading, understand, unit_kind
from mww_plugin.formats.tables.layouts import ALL_LAYOUTS, UNITS
from mww_plugin.formats.tables.numbers import split_unit

# Words whose meaning follows from the table that they stand in.
_IN_CONTEXT = {
    "mud": {"^(density|weight)_": "mud_weight_"},
    **{name: {"^hole_(md|depth)(?=_|$)": "section_td"} for name in ("casing", "sections")},
    "events": {
        "^((depth|md)_)?(from|start|event)(_depth|_md)?(?=_(m|ft)$|$)(?<!event)": "md",
        "^((depth|md)_)?(to|end)(_depth|_md)?(?=_(m|ft)$|$)": "base_md",
        "^((event_)?description|details?|notes?|summary)$": "remark",
        "^activity(_code)?$": "operation",
    },
    "interpretations": {"^(pore_press(ure)?|pp)(_gradient|_emw|_expected)?(?=_|$)": "pore"},
}


@dataclass(frozen=True)
class Column:
    """Its place, its heading in the table and as it was typed, its unit if it has one, and its first filled cells."""

    place: int
    heading: str
    typed: str
    unit: str
    sample: tuple[str, ...]

    @property
    def holds_numbers(self) -> bool:
        """Whether most of its cells do."""
        numbers = (re.fullmatch(r"[-+]?\d[\d., ]*", split_unit(cell)[0]) for cell in self.sample)
        return 2 * sum(map(bool, numbers)) > len(self.sample)


def meaning_of(heading: str, layout: str = "", *, unit: str = "", said: str = "") -> Heading | None:
    """The user's word comes first, and then a layout's own heading. A `unit` that is not known hides no meaning."""
    plain = heading
    for words, meant in _IN_CONTEXT.get(layout, {}).items():
        plain = re.sub(words, meant, plain)
    found = understand(plain)
    if not found and unit and (bare := understand(heading.removesuffix(f"_{as_heading(unit)}"))):
        found = Heading(bare.meaning, bare.unit or unit, bare.rank + 1000)
    if said := as_heading(said):
        named = Heading(said, found.unit if found else unit, 0) if said in MEANINGS else understand(said)
        return named and replace(named, rank=-2)
    for field in ALL_LAYOUTS.get(layout, {}).values():
        rest = heading.removeprefix(f"{field.stem}_")
        if heading == field.stem or (rest != heading and field.kind in UNITS and to_metric(field.kind, rest)):
            return Heading(field.meanings[0], "" if heading == field.stem else rest.replace("_", "/"), -1)
    return found


def meanings_in(headings: Iterable[str], layout: str = "", said: Callable[[str], str] = lambda _: "") -> set[str]:
    """Those of a line that may be the header, whose units need not be known."""
    found = (
        meaning_of(each, layout, unit=each.partition("_")[2].rpartition("_")[2], said=said(each)) for each in headings
    )
    return {each.meaning for each in found if each}


def assign_columns(
    columns: Sequence[Column], layout: str = "", said: Callable[[str], str] = lambda _: ""
) -> tuple[dict[str, list[Column]], list[Column]]:
    """For each meaning its best columns, which differ only in their unit; and the columns that have no meaning.

    `said` gives the user's word for a typed heading. "Top" may hold depths, "Unit" formations, "Name" wells or tops.
    """
    ranked: dict[str, list[tuple[int, Column]]] = {}
    unknown = []
    for column in columns:
        meant = meaning_of(column.heading, layout, unit=column.unit, said=said(column.typed))
        if re.fullmatch("top(_m|_ft)?", column.heading) and column.holds_numbers and not said(column.typed):
            # Beside another depth and no other names, these numbers are the tops' names.
            others = meanings_in(each.heading for each in columns if each is not column)
            if others & {"top", "unit", "name"} or not others & {"md", "tvd", "tvdss", "z"}:
                meant = Heading("md", column.heading[4:], 999)
        if meant:
            unit = meant.unit or _unit_in_cells(column, unit_kind(meant.meaning))
            ranked.setdefault(meant.meaning, []).append((meant.rank, replace(column, unit=unit)))
        elif said(column.typed).lower() != "ignore":
            unknown.append(column)
    places = {
        meaning: [column for rank, column in found if rank == min(rank for rank, _ in found)]
        for meaning, found in ranked.items()
    }
    names = places["unit"][0].sample if "unit" in places else ()
    if "top" not in places and len(set(names)) > 1 and not is_unit(names[0]):
        places["top"] = places.pop("unit")
    if "name" in places:
        is_top = places.keys() & {"md", "tvdss", "tvd"} and not places.keys() & {"top", "inclination"}
        places.setdefault("top" if is_top else "well", places["name"])
    return places, unknown


def _unit_in_cells(column: Column, kind: str) -> str:
    """The first cell's, if each states one. Each is still read in its own."""
    units = [split_unit(cell)[1] for cell in column.sample]
    return units[0] if units and kind in UNITS and all(to_metric(kind, unit) for unit in units) else ""
