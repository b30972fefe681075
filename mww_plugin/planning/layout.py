"""From a list of shoes, as sparse as users give it, to the sections between them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mww_plugin.block.shoe import Shoe
from mww_plugin.common.errors import InputError
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.holes import SERIES, hole_for, inches
from mww_plugin.planning.seats import Start
from mww_plugin.planning.section import Section

RATHOLE = 30.0  # metres; a shoe this near to TD ends the well
_USUAL_SECTION = 1200.0
_MOST_SHOES = 20


def to_td(well: Conditions, shoes: Sequence[Shoe]) -> list[Shoe]:
    """The user's shoes in order, each with a hole size, and with a last section to TD."""
    ordered = sorted(shoes, key=lambda shoe: shoe.md)
    if len(ordered) > _MOST_SHOES:
        raise InputError(f"The casing has {len(ordered)} shoes, and the limit is {_MOST_SHOES}. Give one well's.")
    for shoe in ordered:
        if not well.md[0] + 1 <= shoe.md <= well.td + RATHOLE:
            raise InputError(
                f"A shoe at {shoe.md:,.0f} m is outside the hole, which runs from {well.md[0]:,.0f} to"
                f" {well.td:,.0f} m below the drill floor. Check it and its unit."
            )
    if ordered and ordered[-1].md >= well.td - RATHOLE:
        ordered[-1] = replace(ordered[-1], md=well.td)
    else:
        ordered.append(Shoe(well.td))
    sized = with_holes(well, ordered)
    for upper, lower in pairwise(sized):
        if well.row_at(lower.md) <= well.row_at(upper.md):
            raise InputError(f"The casing has two shoes at {lower.md:,.0f} m. Remove one.")
        if lower.hole > upper.hole:
            raise InputError(
                f"The {inches(lower.hole)}-inch hole to {lower.md:,.0f} m is wider than the one above it."
                " Correct its hole_in or its depth."
            )
    return sized


def with_holes(well: Conditions, shoes: Sequence[Shoe]) -> list[Shoe]:
    """A missing size is the usual one, with room left for the sections that may follow the last shoe."""
    sizes = [hole_for(shoe.casing) if math.isnan(shoe.hole) else shoe.hole for shoe in shoes]
    if math.isnan(sizes[0]) and _is_conductor(well, well.row_at(shoes[0].md), first=True):
        too_slim = any(size >= well.series.conductor for size in sizes)
        sizes[0] = (SERIES["standard"] if too_slim else well.series).conductor
    to_come = min(math.ceil((well.td - shoes[-1].md) / _USUAL_SECTION), 7 - len(shoes)) if math.isnan(sizes[-1]) else 0
    filled = well.series.filled(sizes + [math.nan] * to_come)
    return [replace(shoe, hole=size) for shoe, size in zip(shoes, filled, strict=False)]


def sections_of(well: Conditions, shoes: Sequence[Shoe]) -> list[Section]:
    """Unless its shoe says otherwise, a section with nothing but conductor above it is top hole."""
    sections: list[Section] = []
    top, tested, offshore = 0, math.nan, well.datum.offshore
    for shoe in shoes:
        top_hole = _top_hole_follows(well, sections)
        if sections and offshore and shoe.riserless is not None:
            top_hole = shoe.riserless
        open_top, base = top_hole and (offshore or not sections), well.row_at(shoe.md)
        sections.append(Section(well, top, base, well.hole(shoe.hole), top_hole, open_top, tested))
        top, tested = base, shoe.leak_off
    return sections


def start_below(well: Conditions, shoes: Sequence[Shoe], bit: float) -> Start:
    """Where the search for seats begins, below these shoes and with the bit at this depth."""
    sections, last = sections_of(well, shoes), shoes[-1]
    return Start(
        sections[-1].base, last.hole, len(shoes) - 1, _top_hole_follows(well, sections), last.leak_off, well.row_at(bit)
    )


def _top_hole_follows(well: Conditions, above: Sequence[Section]) -> bool:
    if not above:
        return True
    # A second string as shallow as a conductor is one too, if it is as wide.
    first = len(above) == 1
    return (
        above[-1].top_hole and (first or above[-1].hole.size > 26) and _is_conductor(well, above[-1].base, first=first)
    )


def _is_conductor(well: Conditions, row: int, *, first: bool) -> bool:
    return bool(well.burial[row] <= max(2 * well.conductor, 200.0 * first) + 1)
