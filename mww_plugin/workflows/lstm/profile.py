"""The profile with the networks' pressures in place of the physics', and all that follows from them rebuilt."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.ranges import Range
from mww_plugin.learning.lstm.design import PRESSURES
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.ordering import in_order
from mww_plugin.learning.lstm.samples import samples_of
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.profile import build_profile

_SEVERITY = {"stable": 0, "critical": 1, "unknown": 2, "unstable": 3}


def corrected_profile(
    model: LstmModel, earth: EarthModel, fitted: Calibration, physics: pd.DataFrame
) -> tuple[pd.DataFrame, EarthModel]:
    """`physics` is the earth model's own profile.

    The three pressures keep its ranges. Only the paper's preset can leave one, which then widens.
    """
    rows = earth.rock.rows
    mud = physics.judged_mud_sg.to_numpy() if "judged_mud_sg" in physics else None
    samples = samples_of(physics, model.card.preset, well=rows.well.name, parent_key=rows.well.parent_key)
    # No network was trained on the top hole.
    answers = {
        name: np.where(rows.md >= rows.top_hole_md, values, samples.physics[name])
        for name, values in model.predict(samples).items()
    }
    answers = in_order(physics, answers)

    pore = earth.pore + rows.mpa(answers["pore"] - samples.physics["pore"])
    pore_range = Range(np.minimum(earth.pore_range.low, pore), np.maximum(earth.pore_range.high, pore))
    corrected = replace(earth, pore=pore, original_pore=pore, pore_range=pore_range)
    wall = {}
    for name in ("collapse", "breakdown"):
        wall[f"{name}_sg"] = answers[name]
        wall[f"{name}_low_sg"] = np.minimum(physics[f"{name}_low_sg"].to_numpy(), answers[name])
        wall[f"{name}_high_sg"] = np.maximum(physics[f"{name}_high_sg"].to_numpy(), answers[name])
    unfamiliar = np.where(np.isfinite(pore), model.unfamiliar(samples), "")
    profile = build_profile(corrected, fitted, mud, wall=wall).assign(
        **{f"{name}_physics_sg": samples.physics[name] for name in PRESSURES},
        lstm_out_of_range=np.where(np.isfinite(pore), unfamiliar != "", np.nan),
        lstm_out_of_range_input=unfamiliar,
    )
    return no_milder(profile, physics), corrected


def no_milder(profile: pd.DataFrame, physics: pd.DataFrame) -> pd.DataFrame:
    """The physics' class stands where it is the worse for the same mud, and where it would be so for any mud."""
    ours, theirs = (
        each.get("judged_mud_sg", each.mud_weight_sg).fillna(each.mud_weight_sg) for each in (profile, physics)
    )
    any_mud = (physics.stability_reason == "no window") | (physics.stability == "unknown")
    milder = profile.stability.map(_SEVERITY) < physics.stability.map(_SEVERITY)
    kept = milder & (any_mud | ((ours - theirs).abs() < 1e-6))
    return profile.assign(
        stability=profile.stability.mask(kept, physics.stability),
        stability_reason=profile.stability_reason.mask(kept, physics.stability_reason + " (kept from the physics)"),
        stability_physics=physics.stability,
        **{f"{name}_physics_sg": physics[f"{name}_sg"] for name in ("lower", "upper", "mud_weight")},
    )
