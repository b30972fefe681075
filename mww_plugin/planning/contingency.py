"""The programme for the high case. It shares the base programme's casing for as long as it can."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, tee
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from mww_plugin.calibration.stress.fit import P90
from mww_plugin.planning.precedent import OffsetProgramme, OffsetSection, Precedent
from mww_plugin.planning.seats import Search, Start
from mww_plugin.planning.section import Section
from mww_plugin.planning.verdict import Verdict

_SHARES = np.linspace(0.0, 1.0, 17)  # of the way from the expected to the high case
_NOTICEABLE = 0.05  # sg; about the least change of pore pressure that gas and logs show while drilling


class Switch(NamedTuple):
    """Where to decide, in metres. The sign is a pore pressure over `pore`, between the `expected` and `high`, in sg."""

    md: float
    pore: float
    expected: float
    high: float

    @property
    def chance(self) -> float:
        """That pore pressure passes the sign, on a normal curve through its P50 and P90."""
        return float(ndtr(-P90 * (self.pore - self.expected) / max(self.high - self.expected, 1e-9)))


@dataclass(frozen=True, eq=False)
class Contingency:
    """`verdicts` run from the top to TD, and the first `shared` of them end at the `base` programme's own shoes."""

    base: tuple[Verdict, ...]
    verdicts: tuple[Verdict, ...]
    shared: int
    bit: int

    @property
    def rows_to_switch(self) -> slice:
        """The new hole in which the sign must show: that of the section that is left, down to the switch."""
        ours, high = self.base[self.shared].section, self.verdicts[self.shared].section
        last = min(ours.base, high.base)
        return slice(min(max(ours.top, self.bit), last), last + 1)

    @cached_property
    def switch(self) -> Switch | None:
        """None if the casing is the same, and only the mud changes.

        The sign is the highest pore pressure down to that depth, in the last earth on the way from the expected to the
        high case in which the base programme's casing still gets to TD.
        """
        if self.shared == len(self.base):
            return None
        rows, well, high = self.rows_to_switch, self.base[0].section.well, self.verdicts[self.shared].section

        def stuck(share: float) -> bool:
            between = well.towards(high.well, share)
            return not all(replace(each.high, well=between).fits() for each in self.base[self.shared :])

        limit = well.towards(high.well, _SHARES[max(bisect_left(_SHARES, True, key=stuck) - 1, 0)])
        return Switch(float(well.md[rows][-1]), *(float(each.pore[rows].max()) for each in (limit, well, high.well)))

    @property
    def in_time(self) -> bool:
        """Whether the high case could be told from the expected one by the depth of the switch."""
        return not self.switch or self.switch.high >= self.switch.expected + _NOTICEABLE

    @cached_property
    def needed_tests(self) -> list[tuple[float, float]]:
        """The depth and least leak-off of each shoe that is strong enough only if the high pressure has raised it."""
        expected, found = self.base[0].section.well.strength, []
        for above, each in pairwise(self.verdicts):
            section = each.section
            untested = not above.cased and np.isnan(above.shoe.leak_off)
            if untested and replace(section, tested=expected[section.top]).failures(each.mud):
                found.append((above.shoe.md, _least_test(each, expected[section.top])))
        return found


def _least_test(verdict: Verdict, weakest: float) -> float:
    """The round leak-off, above `weakest`, with which the section keeps the rules."""
    tests = np.arange(np.ceil(weakest * 100), np.ceil(verdict.section.shoe_strength * 100) + 1) / 100

    def enough(test: float) -> bool:
        return not replace(verdict.section, tested=test).failures(verdict.mud)

    return float(tests[bisect_left(tests, True, hi=len(tests) - 1, key=enough)])


def contingency_for(base: Sequence[Verdict], bit: int) -> Contingency | None:
    """None if the high case cannot be drilled to TD from this programme. `bit` is a row.

    The switch is in the first section that no mud gets through. If that fails, the base programme's shoes too are taken
    to stand in the raised pressure, which their tests must then confirm, and the switch may come earlier. One that
    comes in time is preferred.
    """
    ways, spare = tee(_ways(base, bit))
    return next((each for each in ways if each.in_time), next(spare, None))


def _ways(base: Sequence[Verdict], bit: int) -> Iterator[Contingency]:
    untested = [each.high for each in base]
    raised = [
        section if above.cased else replace(section, tested=above.shoe.leak_off)
        for above, section in zip(base, untested[1:], strict=False)
    ]
    attempts = [(untested, False), ([untested[0], *raised], True)]
    # Shoes that were chosen for the high case are meant to stand in it.
    for sections, earlier in attempts[::-1] if base[0].high_case.rules.shoe_case == "high" else attempts:
        stuck = next((n for n, each in enumerate(sections) if not (base[n].cased or each.fits())), len(base))
        for shared in range(stuck, 0 if earlier else stuck - 1, -1):
            own = _from_switch(base, sections[shared], shared, bit) if shared < len(base) else []
            if own is not None:
                same = map(_weighted_up, base[:shared], sections)
                yield Contingency(tuple(base), (*same, *own), shared, bit)


def _weighted_up(base: Verdict, section: Section) -> Verdict:
    """A shared section in the high case's mud. Top hole gives no sign to raise it on, so it keeps one that holds.

    Where that is only sea water, the offsets' weighted mud stands ready to kill a flow.
    """
    if base.cased:
        return base
    kept = section.top_hole and not section.on_light_mud and not section.failures(base.mud)
    return replace(base, section=section, mud=base.mud if kept else section.chosen_mud(None, base.mud.max()))


def _from_switch(base: Sequence[Verdict], begun: Section, number: int, bit: int) -> list[Verdict] | None:
    """The sections to TD that are nearest to the base programme's. The first is `begun` as planned.

    Top hole gives no sign to switch on.
    """
    if base[number].cased or begun.top_hole:
        return None
    start = Start(begun.top, base[number - 1].shoe.hole, number - 1, False, begun.shoe_strength, bit)
    planned = tuple(OffsetSection(each.shoe.md, np.nan, each.section.base, each.shoe.hole) for each in base)
    guide = Precedent((OffsetProgramme("", 1.0, planned),))
    search, verdicts = Search(begun.well, start, first_hole=begun.hole.size, guide=guide), []
    if not (best := next(search.choices(), None)):
        return None
    top, at_least = begun.top, base[number].mud.max()
    for shoe in best.shoes:
        section = search.section(top, begun.well.row_at(shoe.md), shoe.hole)
        verdicts.append(Verdict(shoe, section, begun.well, section.chosen_mud(None, at_least)))
        top, at_least = section.base, 0.0
    return verdicts
