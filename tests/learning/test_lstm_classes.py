"""What the LSTM may not relax. A stand-in gives the networks' answers, so nothing is trained."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd

import mww_plugin as mww
from mww_plugin.common.units import METRIC
from mww_plugin.workflows.cnn.notes import profile_warnings
from mww_plugin.workflows.lstm.profile import corrected_profile, no_milder
from mww_plugin.workflows.window.notes import warnings_for


def test_a_hopeful_network_keeps_the_physics_class_and_is_warned_of(toy):
    hopeful = SimpleNamespace(
        card=SimpleNamespace(preset="default", along_well=False),
        predict=lambda samples: samples.physics | {name: samples.physics[name] - 0.1 for name in ("pore", "collapse")},
        unfamiliar=lambda samples: np.full(len(samples.inputs), "", object),
    )
    # The wide margin makes the lower bound, and not the offsets' practice, set the recommended mud.
    result = mww.predict(toy, "W0", mud=1.3, settings={"block": {"lower_margin_sg": 0.15}})
    physics = result.profile
    profile, earth = corrected_profile(hopeful, result, physics)
    opened = (physics.stability == "unstable") & (profile.lower_sg < 1.3) & (profile.upper_sg > 1.3)
    assert opened.sum() > 20 and (profile.stability[opened] == "unstable").all()
    assert profile.stability_reason[opened].equals(physics.stability_reason[opened] + " (kept from the physics)")
    assert profile.stability_physics.equals(physics.stability)
    assert all(profile[f"{name}_physics_sg"].equals(physics[f"{name}_sg"]) for name in ("lower", "upper", "mud_weight"))
    said = " ".join(warnings_for(replace(result, profile=profile, earth=earth, cnn=None), METRIC))
    assert "The LSTM widens the window" in said and "The LSTM lowers the recommended mud" in said
    assert "LSTM" not in " ".join(result.warnings)
    judged = profile.assign(cnn_stability="stable", cnn_out_of_range=0)
    assert (
        "LSTM-corrected physics says unstable" in next(profile_warnings(replace(result, profile=judged), METRIC)).text
    )


def test_each_judges_its_own_recommended_mud_but_no_window_stands():
    physics = pd.DataFrame(
        {
            "stability": ["unstable", "critical", "critical", "stable"],
            "stability_reason": ["no window", "margin", "margin", "inside"],
            **dict.fromkeys(("mud_weight_sg", "lower_sg", "upper_sg"), 1.5),
        }
    )
    ours = physics.assign(stability=["stable"] * 3 + ["unstable"], mud_weight_sg=[1.4, 1.4, 1.5, 1.5])
    assert list(no_milder(ours, physics).stability) == ["unstable", "stable", "critical", "unstable"]
    given = {"judged_mud_sg": [np.nan, 1.45, np.nan, np.nan]}
    assert no_milder(ours.assign(**given), physics.assign(**given)).stability[1] == "critical"
