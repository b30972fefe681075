"""When no programme fits: the nearest miss, and what would let one fit.

Conditions are eased here only to place the nearest miss's shoes and to try remedies. No verdict is given on them.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from mww_plugin.block.shoe import Shoe
from mww_plugin.calibration import constants
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import hold_ends
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.failures import interval_text, shortfall_text
from mww_plugin.planning.seats import SHORTEST, Search, Start

_WEIGHTS = [step / 100 for step in (*range(1, 20), *range(20, 151, 2))]
_SHARES = [step / 10 for step in range(9, 0, -1)]
_NAMED_INTERVALS, _SAME_INTERVAL, _TRIED = 3, 100, 4
_TOP_HOLE = 1500  # metres of burial; the deepest that is ever suggested
_REMEDIES = {
    "stronger": "tests that prove the shoes and the upper bound {weight} stronger",
    "collapse": "collapse {weight} lower, by a better direction, core tests or a tolerated breakout",
    "kick": "a design kick of {value:.0%} of the present one, with closer kick detection",
    "margins": "margins of {value:.0%} of the present ones, as with managed-pressure drilling",
    "top_hole_m": "the setting top_hole_m = {value:g}, if a site survey shows no gas or overpressure down to there",
}


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Each remedy was tried by planning again with that one change. If `well` is a high case, `expected` is its own."""

    well: Conditions
    start: Start
    expected: Conditions | None = None

    @cached_property
    def bearable_share(self) -> float:
        """How far the earth may lie from the expected case towards this one, with TD still in reach."""
        return self._least(_SHARES, partial((self.expected or self.well).towards, self.well)) or 0.0

    def nearest_miss(self) -> list[Shoe]:
        """The shoes with the least shortfall, in the fewest failing sections."""
        strict = Search(self.well, self.start)
        if self.lift is None:
            # No strength would help, so the rules are kept as far as they go, and the last section takes the rest.
            ladder, first = strict.widest, max(self.start.row + 1, self.start.bit)
            seats = [row for row in strict.deepest(ladder)[: len(ladder) - 1] if row >= first]
            depths = [*(float(self.well.md[row]) for row in seats if row < self.well.last), self.well.td]
            return [Shoe(md, size) for md, size in zip(depths, ladder, strict=False)]
        eased = Search(self._stronger(self.lift), self.start)
        return min((each.shoes for each in islice(eased.choices(), _TRIED)), key=partial(self._failing, strict))

    @cached_property
    def deepest_md(self) -> float:
        """How deep the rules let the well go."""
        search = Search(self.well, self.start)
        return float(self.well.md[search.deepest(search.widest)[-1]])

    @property
    def goes_some_way(self) -> bool:
        """Whether a shorter well is worth naming."""
        return bool(self.deepest_md > self.well.md[max(self.start.row, self.start.bit)] + SHORTEST)

    def closed_intervals(self, units: UnitSystem) -> Iterator[str]:
        """Where no mud would do even in a metre of open hole, the worst first."""
        well, weight = self.well, units.weight.text
        lightest = well.lightest(well.lower_margin)
        lack = np.nan_to_num(lightest + well.upper_margin - well.upper)
        top_hole = int(well.shallow.argmin()) - 1 if self.start.top_hole_next else 0
        lack[: max(self.start.row, top_hole) + 1] = 0.0
        closed = np.flatnonzero(lack > 1e-6)
        groups = np.split(closed, np.flatnonzero(np.diff(closed) > _SAME_INTERVAL) + 1) if len(closed) else []
        for rows in sorted(groups, key=lambda rows: -lack[rows].max())[:_NAMED_INTERVALS]:
            worst = rows[lack[rows].argmax()]
            exists = well.upper[worst] >= well.lower[worst]
            yield (
                f"{'The window is narrower than its margins' if exists else 'There is no window'}"
                f" {interval_text(well.md[rows[0]], well.md[rows[-1]], units)}: at {units.depth.text(well.md[worst])},"
                f" {well.lower_limit[worst]} is {weight(well.lower[worst])} and {well.upper_limit[worst]}"
                f" {weight(well.upper[worst])}, which is {shortfall_text(lack[worst], units)} too little room."
            )

    def remedies(self, units: UnitSystem) -> list[str]:
        """Any one of them will do, once every row is known."""
        return [remedy_text(name, value, units) for name, value in self._easings.items() if value]

    @cached_property
    def limits(self) -> dict[str, float]:
        """The settings of the well's architecture that would open it, each with the least value that does."""
        rules, unguarded = self.well.rules, min(self.well.precedent.flow.burial - constants.CLEAR_OF_FLOW, _TOP_HOLE)
        steps: dict[str, Sequence[float]] = {
            "top_hole_m": range(int(self.well.top_hole) // 50 * 50 + 50, int(unguarded) + 1, 50),
            "longest_open_hole_m": range(int(self.well.longest) + 100, 10001, 100),
            "td_hole_in": [each for each in (12.25, 8.5, 6.0) if each < (rules.td_hole_in or 0)],
            "most_sections": range(rules.most_sections + 1, 8),
        }
        return {name: least for name in steps if (least := self._least(steps[name], partial(self._with_rule, name)))}

    @cached_property
    def _easings(self) -> dict[str, float | None]:
        well = self._known
        if self._opens(well):
            return {}
        return {
            "stronger": self.lift,
            "collapse": self._least(_WEIGHTS, lambda by: replace(well, lower=np.maximum(well.lower - by, well.pore))),
            "kick": self._least(_SHARES, self._smaller_kick),
            "margins": self._least(_SHARES, self._smaller_margins),
            **self.limits,
        }

    @cached_property
    def lift(self) -> float | None:
        """How much stronger the shoes and the upper bound would have to be, in sg. None if no strength would do."""
        return self._least([0.0, *_WEIGHTS], self._stronger)

    @cached_property
    def _known(self) -> Conditions:
        """With the unknown rows left open, so that the other obstacles can be seen past them."""
        well, unknown = self.well, np.isnan(self.well.lower + self.well.upper)
        return replace(
            well,
            pore=np.where(unknown, 0.0, well.pore),
            lower=np.where(unknown, 0.0, well.lower),
            upper=np.where(unknown, 9.0, well.upper),
            strength=np.nan_to_num(hold_ends(well.md, np.where(unknown, np.nan, well.strength)), nan=9.0),
            leak_off=np.where(unknown, 9.0, well.leak_off),
        )

    def _stronger(self, lift: float) -> Conditions:
        well = self._known
        return replace(well, upper=well.upper + lift, strength=well.strength + lift, leak_off=well.leak_off + lift)

    def _smaller_kick(self, share: float) -> Conditions:
        rules = self.well.rules
        well = self._with_rules(
            kick_small_hole_m3=rules.kick_small_hole_m3 * share, kick_large_hole_m3=rules.kick_large_hole_m3 * share
        )
        return _scaled_holes(well, share, "kick_m3")

    def _smaller_margins(self, share: float) -> Conditions:
        rules = self.well.rules
        well = self._with_rules(
            lower_margin_sg=rules.lower_margin_sg * share, upper_margin_sg=rules.upper_margin_sg * share
        )
        well = replace(well, lower_margin=well.lower_margin * share, upper_margin=well.upper_margin * share)
        return _scaled_holes(well, share, "lower_margin_sg", "upper_margin_sg")

    def _with_rule(self, name: str, value: float) -> Conditions:
        return self._with_rules(**{name: value})

    def _with_rules(self, **rules: float) -> Conditions:
        block = self.well.rules.model_copy(update=rules)
        return replace(self._known, settings=self.well.settings.model_copy(update={"block": block}))

    def _opens(self, well: Conditions) -> bool:
        return Search(well, self.start).opens

    def _least(self, steps: Sequence[float], eased: Callable[[float], Conditions]) -> float | None:
        """The first of these ever easier steps that opens the well."""
        if not len(steps) or not self._opens(eased(steps[-1])):
            return None
        return steps[bisect_left(steps, True, hi=len(steps) - 1, key=lambda step: self._opens(eased(step)))]

    def _failing(self, strict: Search, shoes: list[Shoe]) -> int:
        rows = [self.start.row, *(self.well.row_at(shoe.md) for shoe in shoes)]
        return sum(not strict.section(rows[n], rows[n + 1], shoe.hole).fits() for n, shoe in enumerate(shoes))


def remedy_text(name: str, value: float, units: UnitSystem) -> str:
    """One change that would open the well, in words."""
    words = _REMEDIES.get(name, "the setting {name} = {value:g}")
    return words.format(name=name, value=value, weight=shortfall_text(value, units))


def _scaled_holes(well: Conditions, share: float, *names: str) -> Conditions:
    holes = tuple(
        hole.model_copy(update={name: getattr(hole, name) * share for name in names if getattr(hole, name)})
        for hole in well.settings.holes
    )
    return replace(well, settings=well.settings.model_copy(update={"holes": holes}))
