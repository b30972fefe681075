"""The chance that a mud weight lets the well kick, collapse or lose mud, from the profile's ranges."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from mww_plugin.physics.arrays import Array

_P90 = float(ndtri(0.9))
_BALANCED = 1e-9  # sg; sea water that just balances hydrostatic rock lets nothing in

BASIS = (
    "The chance of a kick or of losses is that of the pressure at one depth lying beyond the mud, on a two-sided normal"
    " curve through its P10, P50 and P90. A kick is pore pressure above the static mud, times the chance that the rock"
    " is permeable.",
    "Losses are mud above the minimum stress or the breakdown pressure, whichever is likelier, and are certain above"
    " the overburden or a loss that bounds the window. A crack must grow against the minimum stress to take mud, so"
    " breakdown is given no wider a low range than that. Swab, surge and circulation are left out of those chances."
    " That of losses is also at least the weighted share of the offsets that lost mud in that unit, in less than the"
    " mud and its margin for circulation.",
    "These are no observed rates of trouble. Below 10% they extrapolate the ranges, and overpressure that no offset"
    " met is not in them. A section's chance is that of its worst depth, so it is a lower limit.",
    "Enlarged hole is over 10% wider than the bit. Its chance is fitted to calipers, and is for the planned mud and"
    " bits. A section has its mean, which is the share of that hole expected to be enlarged.",
)


def chances(profile: pd.DataFrame, weight: Array, *, by_leak_off: Array, waived: Array) -> dict[str, Array]:
    """`weight` has one value for each row, or rows of them. NaN where the window is unknown."""

    def below(name: str, weight: Array = weight, widest: Array | float = np.inf) -> Array:
        """The chance that this pressure is below the weight. Its P10 counts as at most `widest` under its P50."""
        low, middle, high = (profile[f"{name}{case}_sg"].to_numpy() for case in ("_low", "", "_high"))
        spread = np.where(weight > middle, high - middle, np.minimum(middle - low, widest)) / _P90
        return ndtr((weight - middle) / np.maximum(spread, 1e-12))

    # Breakdown is far less sure than Sh, but a crack in the wall takes mud only if it can grow against Sh.
    cracked = below("breakdown", widest=(profile.shmin_sg - profile.shmin_low_sg).to_numpy())
    ceiling = np.minimum(profile.overburden_sg, np.where(profile.upper_limit == "recorded losses", profile.upper_sg, 9))
    opened = np.maximum(np.where(by_leak_off, below("fracture"), below("shmin")), np.where(waived, 0, cracked))
    found = {
        "kick": (1 - below("pore", weight + _BALANCED)) * profile.sand_chance.to_numpy(),
        "collapse": 1 - below("collapse"),
        "losses": np.maximum(opened, weight > ceiling.to_numpy() + 1e-6),
    }
    return {name: np.where(profile.stability == "unknown", np.nan, chance) for name, chance in found.items()}
