"""Why each shoe of a programme is there: what would fail if its hole were drilled on to the next one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mww_plugin.common.units import UnitSystem
from mww_plugin.planning.programme import Programme


class ShoeReason(NamedTuple):
    """A shoe is `needed` if a rule asks for it, in the expected or the high case."""

    text: str
    needed: bool


def shoe_reasons(programme: Programme, units: UnitSystem) -> Iterator[ShoeReason]:
    """For each shoe still to be set that has a preventer above it."""
    depth, weight = units.depth.text, units.weight.text
    for upper, lower in pairwise(programme.ahead if programme.keeps_rules else ()):
        if upper.section.top_hole:
            continue
        cases = {"": upper.section, ", and in the high case": upper.high}
        longer = {case: replace(section, base=lower.section.base) for case, section in cases.items()}
        failing = [(case, each) for case, section in longer.items() for each in section.failures_at_best()]
        outcome, case = "still keep the rules", ""
        if failing:
            # The pressures say more than the limit on length, which is only the offsets' habit.
            case, failure = min(failing, key=lambda each: each[1].kind == "length")
            lightest, heaviest = longer[case].mud_range
            closed = f"need {weight(lightest)} and take only {weight(heaviest)}"
            outcome = closed if lightest > heaviest else f"fail: {failure.text(units)}"
        text = f"Without the shoe at {depth(upper.shoe.md)}{case}, the hole to {depth(lower.shoe.md)} would {outcome}."
        yield ShoeReason(text, bool(failing))
