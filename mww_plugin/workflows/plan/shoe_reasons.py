"""Why each shoe of a programme is there: what would fail if its hole were drilled on to the next one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mww_plugin.common.units import UnitSystem
from mww_plugin.planning.programme import Programme
from mww_plugin.planning.section import Section


class ShoeReason(NamedTuple):
    """A shoe is `needed` if a rule asks for it, in the expected or the high case."""

    text: str
    needed: bool


def shoe_reasons(programme: Programme, units: UnitSystem) -> Iterator[ShoeReason]:
    """For each shoe still to be set that has a preventer above it."""
    depth = units.depth.text
    for upper, lower in pairwise(programme.ahead if programme.keeps_rules else ()):
        if upper.section.top_hole:
            continue
        longer, high = (replace(each, base=lower.section.base) for each in (upper.section, upper.high))
        case, needed = "", True
        if not longer.fits():
            outcome = _failure(longer, units)
        elif upper.high.fits() and lower.high.fits() and not high.fits():  # the shoe is the cure
            case, outcome = ", and in the high case", _failure(high, units)
        else:
            outcome, needed = f"still keep the rules in {'both cases' if high.fits() else 'the expected case'}", False
        text = f"Without the shoe at {depth(upper.shoe.md)}{case}, the hole to {depth(lower.shoe.md)} would {outcome}."
        yield ShoeReason(text, needed)


def _failure(section: Section, units: UnitSystem) -> str:
    lightest, heaviest = section.mud_range
    if lightest > heaviest:
        return f"need {units.weight.text(lightest)} and take only {units.weight.text(heaviest)}"
    # The pressures say more than the limit on length, which is only the offsets' habit.
    return f"fail: {min(section.failures_at_best(), key=lambda each: each.kind == 'length').text(units)}"
