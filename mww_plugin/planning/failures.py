"""The ways in which a section can break the rules, and their wording."""

import math
from dataclasses import dataclass
from typing import Literal

from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import UnitSystem

Kind = Literal["unknown", "light", "cut", "heavy", "shoe", "kick", "length", "top hole", "seat", "size"]


@dataclass(frozen=True)
class Failure:
    """`amount` is the shortfall: in m3 for a kick, in metres for a length, in inches for a size, else in sg.

    It fails between the measured depths `top` and `base`, and most at `worst`. `limit` names what governs there.
    """

    kind: Kind
    amount: float
    top: float
    base: float
    worst: float
    limit: str = ""

    def text(self, units: UnitSystem) -> str:
        """A clause for the section's status."""
        depth, place = units.depth.text, interval_text(self.top, self.base, units)
        if self.kind == "unknown":
            return f"the window is unknown {place}"
        if self.kind == "kick":
            volume = volume_unit(units)
            short = volume.text(math.ceil(volume.convert(self.amount) * 10) / 10 * volume.in_metric)
            return f"kick tolerance is {short} short at the {self.limit}, with the bit at {depth(self.worst)}"
        if self.kind == "length":
            return f"the open hole is {depth(max(self.amount, 1))} longer than longest_open_hole_m allows"
        if self.kind == "top hole":
            return f"drilled with no preventer {depth(max(self.amount, 1))} deeper than top_hole_m allows"
        if self.kind == "seat":
            return f"a shoe is required {self.limit}, {place}"
        if self.kind == "size":
            return "the hole at TD is slimmer than td_hole_in allows"
        amount = shortfall_text(self.amount, units)
        if self.kind == "cut":
            return f"mud is {amount} lighter than the mud that is held, {place}"
        if self.kind == "shoe":
            return f"mud is {amount} over the shoe's strength less its margin, at {depth(self.worst)}"
        side = f"under {self.limit} plus" if self.kind == "light" else f"over {self.limit} less"
        most = f" (most at {depth(self.worst)})" if self.base > self.top else ""
        return f"mud is {amount} {side} its margin {place}{most}"


def status_text(failures: tuple[Failure, ...], units: UnitSystem) -> str:
    """Every failure, or else `ok`."""
    return "; ".join(failure.text(units) for failure in failures) or "ok"


def shortfall_text(weight: float, units: UnitSystem) -> str:
    """Rounded up, so that it never reads as nothing."""
    decimals = units.weight.decimals
    rounded = math.ceil(units.weight.convert(weight) * 10**decimals - 1e-6) / 10**decimals
    return f"{rounded:.{decimals}f} {units.weight.label}"


def interval_text(top: float, base: float, units: UnitSystem) -> str:
    """Two measured depths in metres, as "from 900 to 950 m", or one as "at 900 m"."""
    if base <= top:
        return f"at {units.depth.text(top)}"
    return f"from {units.depth.convert(top):,.0f} to {units.depth.text(base)}"
