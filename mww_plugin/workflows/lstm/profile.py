"""The profile with the networks' pressures in place of the physics', and all that follows from them rebuilt."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.calibration import constants
from mww_plugin.calibration.ranges import Range
from mww_plugin.learning.lstm.design import PRESSURES, STEPS
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.samples import possible_range, samples_of
from mww_plugin.learning.lstm.steps import along_rows, steps_of
from mww_plugin.physics.arrays import Array, ramp
from mww_plugin.prediction.earth_model import EarthModel
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.reservoirs import with_reservoirs
from mww_plugin.prediction.user_curves import with_machine_columns, with_user_curves
from mww_plugin.workflows.window.window import Window

_SEVERITY = {"stable": 0, "critical": 1, "unknown": 2, "unstable": 3}

Corrected = tuple[EarthModel, dict[str, Array], Array]  # with the wall's columns, and each row's unfamiliar input


def corrected_profile(model: LstmModel, window: Window, physics: pd.DataFrame) -> tuple[pd.DataFrame, EarthModel]:
    """`physics` is the window's own profile. Pore pressure keeps its range, which widens if the paper's leaves it."""
    correct = _along_well if model.card.along_well else _from_logs
    if user := window.earth.user:
        # The network corrects the machine's model, and the user's curves then overrule both.
        unruled = build_profile(user.machine, window.fitted)
        earth, wall, unfamiliar = correct(model, replace(window, earth=user.machine, profile=unruled), unruled)
    else:
        earth, wall, unfamiliar = correct(model, window, physics)
    if window.earth.reservoirs and window.chosen:  # the network knows nothing of production
        earth = with_reservoirs(earth, window.chosen.transfer.wells, window.study.block.faults)
    if user:
        earth = with_user_curves(earth, window.fitted)
    mud = physics.judged_mud_sg.to_numpy() if "judged_mud_sg" in physics else None
    known = np.isfinite(earth.pore)
    profile = build_profile(earth, window.fitted, mud, wall=wall).assign(
        **{f"{name}_physics_sg": physics[f"{name}_sg"] for name in PRESSURES},
        lstm_out_of_range=np.where(known, unfamiliar != "", np.nan),
        lstm_out_of_range_input=np.where(known, unfamiliar, ""),
    )
    return with_machine_columns(no_milder(profile, physics), earth, window.fitted), earth


def _along_well(model: LstmModel, window: Window, physics: pd.DataFrame) -> Corrected:
    """Mud and pore pressure move. The stresses stay, and the wall is solved anew."""
    earth, fitted, rows = window.earth, window.fitted, window.earth.rock.rows
    offsets = window.chosen.transfer.wells if window.chosen else fitted.wells
    steps = steps_of(rows, offsets, fitted.stress.leak_off, fitted.transfer, window.study.block.faults)
    change = {name: along_rows(rows, curve - steps.physics[name]) for name, curve in model.predict(steps).items()}
    # Light mud says little of pressure, so the records give no reason to leave a hydrostatic one.
    change["pore"] *= ramp((physics.pore_sg - physics.hydrostatic_sg).to_numpy(), 0.0, constants.LIGHT_MUD)
    pore = np.clip(physics.pore_sg + change["pore"], physics.pore_low_sg, physics.pore_high_sg)
    pore = np.clip(pore, *possible_range(physics, "pore")) - physics.pore_sg
    corrected = replace(earth, pore=earth.pore + rows.mpa(pore.to_numpy()), mud=earth.mud + change["mud"])
    return corrected, {}, model.unfamiliar(steps)[np.arange(len(rows)) * STEPS // len(rows)]


def _from_logs(model: LstmModel, window: Window, physics: pd.DataFrame) -> Corrected:
    """Pore, collapse and breakdown pressure are each a network's, and the stresses follow."""
    earth, rows = window.earth, window.earth.rock.rows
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
    return corrected, wall, model.unfamiliar(samples)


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


def in_order(profile: pd.DataFrame, answers: Mapping[str, Array]) -> dict[str, Array]:
    """Where the networks would cross pore or collapse with breakdown, all three go back towards the physics.

    Only breakdown is guarded. Against the other upper limits, they can still shut or open a window.
    """
    physics = {name: profile[f"{name}_sg"].to_numpy() for name in answers}
    change = {name: np.clip(answers[name], *possible_range(profile, name)) - physics[name] for name in answers}
    kept = np.ones(len(profile))
    for lower in ("pore", "collapse"):
        gap, closing = physics["breakdown"] - physics[lower], change[lower] - change["breakdown"]
        crosses = (gap >= 0) != (gap >= closing)
        # A little short of meeting, so that rounding cannot cross them.
        kept = np.minimum(kept, np.divide(0.99 * gap, closing, out=np.ones(len(gap)), where=crosses))
    return {name: physics[name] + kept * change[name] for name in answers}
