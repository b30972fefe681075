"""The early warning: how far ahead of the bit the present mud stays inside the window."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.window import WATER, exceeds
from mww_plugin.prediction.drilling.update import Drilling

STRETCH = 300.0  # metres of new hole that the weight needed is to hold for


@dataclass(frozen=True, kw_only=True)
class LookAhead:
    """Depths are measured, in metres, and weights in sg. What does not apply is None.

    The mud is inside the window from the bit to `clear_to_md_m`, where it meets `limit`: TD, `unknown`, or a bound.
    It keeps its margins to `margin_to_md_m`, and covers the high pore pressure case to `high_case_to_md_m`.
    `needed_sg` and `heaviest_sg` are the lightest and the heaviest mud, margins included, that hold the whole open
    hole from `shoe_md_m` to `needed_to_md_m`. If they cross, no one weight does so below `casing_by_md_m`.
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

    def lines(self, units: UnitSystem) -> Iterator[str]:
        depth, weight = units.depth.text, units.weight.text
        if self.mud_sg is None:
            yield "No mud is on record above the bit. Add it to mud.csv, or give --mud, for the early warning."
        elif self.clear_to_md_m is not None:
            yield f"The present mud, {weight(self.mud_sg)}, {self._reach(self.clear_to_md_m, units)}"
            earlier = [
                f"{what} at {depth(md)}"
                for what, md in (
                    ("loses its margin", self.margin_to_md_m),
                    ("falls below the high pore pressure case", self.high_case_to_md_m),
                )
                if md is not None and md < self.clear_to_md_m
            ]
            if earlier:
                yield f"Before that, it {' and '.join(earlier)}."
        if self.behind and self.behind_md_m is not None:
            yield f"In the open hole behind the bit, it is {self.behind} at {depth(self.behind_md_m)} MD."
        if self.needed_sg is None or self.heaviest_sg is None or self.needed_to_md_m is None:
            return
        needed = f"To drill on to {depth(self.needed_to_md_m)} MD, {weight(self.needed_sg)} is needed"
        if self.casing_by_md_m is None:
            yield f"{needed}; the open hole takes up to {weight(self.heaviest_sg)}. Both keep their margins."
        else:
            when = "already" if self.casing_by_md_m <= self.bit_md_m else f"below {depth(self.casing_by_md_m)} MD"
            yield (
                f"{needed}, but the open hole takes only {weight(self.heaviest_sg)}:"
                f" no weight keeps both margins {when}."
            )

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
    bit, md = drilling.bit_md, rows.md
    shoe = float(drilling.shoes.md_m.iloc[-1]) if len(drilling.shoes) else None
    # With no shoe on record, the top hole is taken as cased once the bit has left it.
    start = shoe if shoe is not None else rows.top_hole_md if bit > rows.top_hole_md else bit
    lower, upper = profile.lower_sg.to_numpy(), profile.upper_sg.to_numpy()
    lowest, highest = lower + rows.setting("lower_margin_sg"), upper - rows.setting("upper_margin_sg")
    ahead, behind, unknown = md > bit, (md > start) & (md <= bit), (profile.stability == "unknown").to_numpy()

    def last_before(failing: Array) -> float:
        found = np.flatnonzero(ahead & (failing | unknown))
        return max(float(md[found[0]]) - 1, bit) if len(found) else max(float(md[-1]), bit)

    mud, known_to = _present_mud(profile, rows, drilling), last_before(unknown)
    found: dict[str, float | str | None] = {}
    trouble = bit
    if mud is not None:
        weight = np.asarray(mud)
        light, heavy = exceeds(lower, weight), exceeds(weight, upper)
        limits = np.select([light, heavy, unknown], [profile.lower_limit, profile.upper_limit, "unknown"], "")
        clear = last_before(light | heavy)
        trouble = clear if clear < known_to else bit
        found = {
            "clear_to_md_m": clear,
            "limit": next(iter(limits[ahead & (limits != "")]), "TD"),
            "margin_to_md_m": last_before(exceeds(lowest, weight) | exceeds(weight, highest)),
            "high_case_to_md_m": last_before(exceeds(profile.pore_high_sg.to_numpy(), weight)),
        }
        if (outside := np.where(behind, np.fmax(lower - mud, mud - upper), np.nan) > 1e-6).any():
            row = int(np.nanargmax(np.where(outside, np.fmax(lower - mud, mud - upper), np.nan)))
            found |= {"behind": f"{'below' if light[row] else 'above'} {limits[row]}", "behind_md_m": float(md[row])}
    end = min(trouble + STRETCH, known_to)
    hole = (md > start) & (md <= end) & ~unknown
    if hole.any() and end > bit:
        needed = np.maximum(np.maximum.accumulate(lowest[hole]), WATER)
        allowed = np.minimum.accumulate(highest[hole])
        closed = md[hole][exceeds(needed, allowed)]
        found |= {
            "needed_sg": float(np.ceil(needed[-1] * 100 - 1e-6) / 100),
            "heaviest_sg": float(allowed[-1]),
            "needed_to_md_m": end,
            "casing_by_md_m": float(closed[0]) - 1 if len(closed) else None,
        }
    return LookAhead(bit_md_m=bit, shoe_md_m=shoe, mud_sg=mud, **found)  # type: ignore[arg-type]


def _present_mud(profile: pd.DataFrame, rows: DepthGrid, drilling: Drilling) -> float | None:
    """The mud that was given to judge, else the last on record, whether or not it was held."""
    given = (
        profile.judged_mud_sg.iloc[rows.index(np.asarray(drilling.bit_md))] if "judged_mud_sg" in profile else np.nan
    )
    if np.isfinite(given):
        return float(given)
    records = drilling.own.rows.well.mud
    return float(records.mud_weight_sg[records.use].iloc[-1]) if records.use.any() else None
