"""The early warning: how far ahead of the bit the present mud stays inside the window."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.window import WATER, exceeds
from mww_plugin.prediction.drilling.open_hole import Drilling

STRETCH = 300.0  # metres of new hole that the weight needed is to hold for


@dataclass(frozen=True, kw_only=True)
class LookAhead:
    """Depths are measured, in metres, and weights in sg. What does not apply is None.

    The mud is inside the window from the bit to `clear_to_md_m`, where it meets `limit`: TD, `unknown`, or a bound.
    It keeps its margins to `margin_to_md_m`, and covers the high pore pressure case to `high_case_to_md_m`.
    `needed_sg` and `heaviest_sg` are the lightest and the heaviest mud, margins included, that hold the whole open
    hole from `shoe_md_m` to `needed_to_md_m`. If they cross, no one weight does so below `casing_by_md_m`.
    `needed_sg` is never under `held_sg`, the mud that is held, and `high_case_sg` is the high case in that hole.
    `no_window` names the shoe's test or the losses, if that mud has reached them.
    """

    bit_md_m: float
    shoe_md_m: float | None
    mud_sg: float | None
    clear_to_md_m: float | None = None
    limit: str | None = None
    margin_to_md_m: float | None = None
    high_case_to_md_m: float | None = None
    needed_sg: float | None = None
    heaviest_sg: float | None = None
    needed_to_md_m: float | None = None
    casing_by_md_m: float | None = None
    behind: str | None = None
    behind_md_m: float | None = None
    held_sg: float | None = None
    high_case_sg: float | None = None
    no_window: str | None = None

    def lines(self, units: UnitSystem) -> Iterator[str]:
        """The warning in words."""
        depth, weight = units.depth.text, units.weight.text
        if self.no_window and self.held_sg is not None:
            yield (
                f"There is NO window: the {weight(self.held_sg)} that is held reaches {self.no_window}."
                " Cure or case, and do not cut the mud."
            )
        elif self.mud_sg is None:
            yield "No mud is on record above the bit. Add it to mud.csv, or give --mud, for the early warning."
        elif self.clear_to_md_m is not None:
            yield f"The present mud, {weight(self.mud_sg)}, {self._reach(self.clear_to_md_m, units)}"
            signs = (
                ("loses its margin", self.margin_to_md_m),
                ("falls below the high pore pressure case", self.high_case_to_md_m),
            )
            earlier = sorted((md, what) for what, md in signs if md is not None and md < self.clear_to_md_m)
            places = [f"{what} at {'the bit' if md <= self.bit_md_m else depth(md)}" for md, what in earlier]
            if places:
                yield f"Before that, it {' and '.join(places)}."
        if self.behind and self.behind_md_m is not None:
            yield f"In the open hole behind the bit, it is {self.behind} at {depth(self.behind_md_m)} MD."
        if not self.no_window:
            yield from self._advice(units)

    def _advice(self, units: UnitSystem) -> Iterator[str]:
        if self.needed_sg is None or self.heaviest_sg is None or self.needed_to_md_m is None:
            return
        depth, weight = units.depth.text, units.weight.text
        needed = f"To drill on to {depth(self.needed_to_md_m)} MD, {weight(self.needed_sg)} is needed"
        if self.casing_by_md_m is None:
            yield f"{needed}; the open hole takes up to {weight(self.heaviest_sg)}."
        else:
            below = "the bit" if self.casing_by_md_m <= self.bit_md_m else f"{depth(self.casing_by_md_m)} MD"
            yield (
                f"{needed}, but the open hole takes only {weight(self.heaviest_sg)}:"
                f" no weight keeps both margins below {below}."
            )
        cautions = []
        if self.needed_sg == self.held_sg:
            cautions.append("That is the mud that is held: do not cut it.")
        if self.high_case_sg is not None and self.high_case_sg > self.needed_sg:
            cautions.append(f"Be ready to weight up or to case: the high case reaches {weight(self.high_case_sg)}.")
        if cautions:
            yield " ".join(cautions)

    def _reach(self, end: float, units: UnitSystem) -> str:
        ahead, place = units.depth.text(end - self.bit_md_m), f"{units.depth.text(end)} MD"
        if self.limit == "TD":
            return f"stays inside the window to TD, {ahead} ahead of the bit."
        if self.limit == "unknown":
            return f"stays inside the window for {ahead} ahead of the bit. Below {place} nothing is known."
        if end <= self.bit_md_m:
            return f"is ALREADY outside the window just ahead of the bit. The limit is {self.limit}."
        return f"stays inside the window for {ahead} ahead of the bit, and meets {self.limit} at {place}."


def look_ahead(profile: pd.DataFrame, rows: DepthGrid, drilling: Drilling) -> LookAhead:
    """Judge the present mud, and then find the weights that would hold the next stretch of hole."""
    bit, held = drilling.bit_md, drilling.held_mud_sg
    reached = [name for name, cap in drilling.caps.items() if held and not exceeds(np.asarray(cap), np.asarray(held))]
    warning = LookAhead(
        bit_md_m=bit,
        shoe_md_m=drilling.open_from_md if len(drilling.shoes) else None,
        mud_sg=_present_mud(profile, rows, drilling),
        held_sg=held,
        no_window=next(iter(reached), None),
    )
    hole = _Hole(profile, rows, drilling)
    if warning.mud_sg is not None:
        warning = hole.judged(warning, np.asarray(warning.mud_sg))
    return hole.advised(warning)


class _Hole:
    """The window of the open hole: from the last shoe to the bit, and on ahead of it."""

    def __init__(self, profile: pd.DataFrame, rows: DepthGrid, drilling: Drilling) -> None:
        self.profile, self.md, self.bit = profile, rows.md, drilling.bit_md
        self.lower, self.upper = profile.lower_sg.to_numpy(), profile.upper_sg.to_numpy()
        self.lowest = self.lower + rows.setting("lower_margin_sg")
        self.highest = self.upper - rows.setting("upper_margin_sg")
        self.open, self.ahead = rows.md > drilling.open_from_md, rows.md > self.bit
        self.unknown = (profile.stability == "unknown").to_numpy()

    def last_before(self, failing: Array) -> float:
        """The last depth ahead of the bit above a row that fails or is unknown."""
        found = self.md[self.ahead & (failing | self.unknown)]
        return max(float(found[0] - 1 if len(found) else self.md[-1]), self.bit)

    def judged(self, warning: LookAhead, mud: Array) -> LookAhead:
        """With how far this mud holds ahead, and where it is furthest outside the window behind."""
        profile, light, heavy = self.profile, exceeds(self.lower, mud), exceeds(mud, self.upper)
        limits = np.select([light, heavy, self.unknown], [profile.lower_limit, profile.upper_limit, "unknown"], "")
        if (behind := self.open & ~self.ahead & (light | heavy)).any():
            row = int(np.argmax(np.where(behind, np.fmax(self.lower - mud, mud - self.upper), 0.0)))
            side = "below" if light[row] else "above"
            warning = replace(warning, behind=f"{side} {limits[row]}", behind_md_m=float(self.md[row]))
        return replace(
            warning,
            clear_to_md_m=self.last_before(light | heavy),
            limit=next(iter(limits[self.ahead & (limits != "")]), "TD"),
            margin_to_md_m=self.last_before(exceeds(self.lowest, mud) | exceeds(mud, self.highest)),
            high_case_to_md_m=self.last_before(exceeds(profile.pore_high_sg.to_numpy(), mud)),
        )

    def advised(self, warning: LookAhead) -> LookAhead:
        """With the weights for one stretch past the first trouble. The lightest is never under the mud that is held."""
        known_to, clear, held = self.last_before(self.unknown), warning.clear_to_md_m, warning.held_sg or 0.0
        end = min((clear if clear is not None and clear < known_to else self.bit) + STRETCH, known_to)
        stretch = self.open & (self.md <= end) & ~self.unknown
        if end <= self.bit or not stretch.any():
            return warning
        # Hole that has borne that mud with no losses goes on bearing it, whatever was predicted.
        borne = np.where(self.ahead | bool(warning.no_window), 0.0, held)
        needed = np.maximum(np.maximum.accumulate(self.lowest[stretch]), max(held, WATER))
        allowed = np.minimum.accumulate(np.maximum(self.highest, borne)[stretch])
        closed = self.md[stretch][exceeds(needed, allowed)]
        rounded = np.ceil(needed[-1] * 100 - 1e-6) / 100
        as_it_is = needed[-1] == held or (rounded > allowed[-1] and not len(closed))
        return replace(
            warning,
            needed_sg=float(needed[-1] if as_it_is else rounded),
            heaviest_sg=float(allowed[-1]),
            needed_to_md_m=end,
            casing_by_md_m=float(closed[0]) - 1 if len(closed) else None,
            high_case_sg=float(self.profile.pore_high_sg[stretch].max()),
        )


def _present_mud(profile: pd.DataFrame, rows: DepthGrid, drilling: Drilling) -> float | None:
    """The mud that was given to judge, else the last on record, whether or not it was held."""
    given = (
        profile.judged_mud_sg.iloc[rows.index(np.asarray(drilling.bit_md))] if "judged_mud_sg" in profile else np.nan
    )
    if np.isfinite(given):
        return float(given)
    records = drilling.own.rows.well.mud
    return float(records.mud_weight_sg[records.use].iloc[-1]) if records.use.any() else None
