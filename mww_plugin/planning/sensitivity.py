"""Which input moves the window most at one depth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.calibration.geomodel import SHMAX_RATIO_RANGE, Geomodel, unscaled_stress

_STRENGTH, _FRICTION, _STATED_SHMAX = 0.3, 5.0, 0.04  # assumed: a share, degrees, and a ratio to Sh


def tornado(model: Geomodel, profile: pd.DataFrame, row: int) -> pd.DataFrame:
    """Each input moved alone to its low and its high case, and the bounds that result. The largest swing is first."""
    model, at = replace(model, chosen=np.array([row])), profile.iloc[row]
    rows = model.rock.rows
    per_sg, waived = rows.mpa(1.0)[row], rows.setting("waive_breakdown")[row]
    # Recorded losses and the overburden stay where they are.
    fixed = min(at.overburden_sg, at.upper_sg if at.upper_limit == "recorded losses" else np.inf)
    by_leak_off = rows.setting("upper_limit")[row] == "leak_off" and at.lithology == "shale"

    def bounds(case: Geomodel) -> tuple[float, float]:
        """As changes to the profile's own values, which a network may have corrected."""
        collapse = at.collapse_sg + (case.collapse() - model.collapse())[0] / per_sg
        breakdown = np.inf if waived else at.breakdown_sg + (case.breakdown() - model.breakdown())[0] / per_sg
        stress = (at.fracture_sg if by_leak_off else at.shmin_sg) + (case.shmin - model.shmin)[row] / per_sg
        return max(case.pore[row] / per_sg, collapse), min(stress, breakdown, fixed)

    records = []
    for name, span, remedy, cases in _cases(model, profile, row):
        (lower_low, upper_low), (lower_high, upper_high) = map(bounds, cases)
        records.append(
            {
                "input": name,
                "range": span,
                "lower_at_low_sg": lower_low,
                "lower_at_high_sg": lower_high,
                "upper_at_low_sg": upper_low,
                "upper_at_high_sg": upper_high,
                "swing_sg": abs(lower_high - lower_low) + abs(upper_high - upper_low),
                "measure_with": remedy,
            }
        )
    return pd.DataFrame(records).sort_values("swing_sg", ascending=False, kind="stable", ignore_index=True)


def _cases(model: Geomodel, profile: pd.DataFrame, row: int) -> Iterator[tuple[str, str, str, list[Geomodel]]]:
    rows, properties, signs = model.rock.rows, model.properties, (-1, 1)
    pore, shmin = (
        [rows.mpa(profile[f"{name}_{case}_sg"].to_numpy()) for case in ("low", "high")] for name in ("pore", "shmin")
    )
    yield "Pore pressure", "P10 to P90", "a pressure test", [model.with_pore(each) for each in pore]
    yield "Minimum stress", "P10 to P90", "an extended leak-off test", [model.with_shmin(each) for each in shmin]
    sea = unscaled_stress(rows)
    ratio = (model.shmax - sea)[row] / max((model.shmin - sea)[row], 1e-9)
    stated = np.isfinite(rows.setting("shmax_ratio")[row])
    ratios = (max(ratio - _STATED_SHMAX, 1.0), ratio + _STATED_SHMAX) if stated else SHMAX_RATIO_RANGE
    yield (
        "Maximum stress",
        f"{ratios[0]:.2f} to {ratios[1]:.2f} of Sh, assumed",
        "breakouts on an image log",
        [replace(model, shmax=sea + each * (model.shmin - sea)) for each in ratios],
    )
    yield (
        "Rock strength",
        f"±{_STRENGTH:.0%}, assumed",
        "core tests",
        [replace(model, strength_factor=model.strength_factor * (1 + sign * _STRENGTH)) for sign in signs],
    )
    yield (
        "Friction angle",
        f"±{_FRICTION:.0f}°, assumed",
        "triaxial core tests",
        [
            replace(
                model, properties=replace(properties, friction=np.maximum(properties.friction + sign * _FRICTION, 1))
            )
            for sign in signs
        ],
    )
    if np.isnan(rows.setting("shmax_azimuth_deg")[row]):
        yield (
            "Direction of SH",
            "along to across the well",
            "an image or oriented caliper log",
            [model.oriented(angle) for angle in (0.0, 90.0)],
        )
