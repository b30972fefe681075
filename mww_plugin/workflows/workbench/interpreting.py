"""The workbench's well view: one well under the unsaved edits, beside what they do to the target's window."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.findings import FindingError
from mww_plugin.block.interpretations import is_of_curves
from mww_plugin.block.well import Well
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.pore.drawn_trend import trend_through
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import UnitSystem
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import Study
from mww_plugin.prediction.user_curves import analysed_model, with_machine_columns
from mww_plugin.workflows.window.notes import headline
from mww_plugin.workflows.window.predict import predict
from mww_plugin.workflows.window.replay import can_replay, replay_view
from mww_plugin.workflows.window.well_view import points_of, well_view
from mww_plugin.workflows.window.window import Window
from mww_plugin.workflows.workbench.drafts import curve_rows, with_curves

Picks = Mapping[str, Any]  # the target, and the options of `predict`


def interpreter_view(block: Block, well: str, picks: Picks, units: UnitSystem) -> dict[str, Any]:
    """A drilled well by its own data, or with no `well` the target as it is predicted.

    If the well's curves cannot be true, it is shown without them, so that they can be mended, and `problem` says why.
    """
    shown = block[well or picks["target"]]
    try:
        return _view(block, well, picks, units) | {"problem": _unread_curves(shown)}
    except FindingError as error:
        if error.finding.well != shown.name or not is_of_curves(error.finding):
            raise
        doubts = tuple(each for each in shown.doubts if each != error.finding)
        bare = block.with_well(replace(shown, interpretations=shown.interpretations[:0], doubts=doubts))
        points = points_of(Study(block).rows(shown))
        return _view(bare, well, picks, units) | {"points": points, "problem": str(error)}


def trial_view(block: Block, well: str, picks: Picks, units: UnitSystem, change: Mapping[str, Any]) -> dict[str, Any]:
    """The same with one more change to that well, quickly: the block is not fitted again.

    The change has its `curves`, some of its `settings`, or a `trend` with a log and two points. The answer gives it
    back as `change`, with a trend turned into settings, and the curves as they were read.
    """
    block, name = replace(block, provisional=True), well or picks["target"]
    if "trend" in change:
        study = Study(block, picks["settings"])
        rock = study.evidence(block[name]).rock
        fitted = _calibration(study, block[name], picks["target"])
        change = {"settings": trend_through(fitted.logs, rock, **change["trend"])}
    if "settings" in change:
        wells = picks["settings"].get("wells", {})
        wells = {**wells, name: {**wells.get(name, {}), **change["settings"]}}
        picks = {**picks, "settings": {**picks["settings"], "wells": wells}}
    if "curves" in change:
        edited = with_curves(block, name, change["curves"])
        block, change = block.with_well(edited), {**change, "curves": curve_rows(edited)}
    return interpreter_view(block, well, picks, units) | {"change": change}


def _view(block: Block, well: str, picks: Picks, units: UnitSystem) -> dict[str, Any]:
    if not well:
        return well_view(predict(block, cnn=False, **picks), units)
    study, drilled = Study(block, picks["settings"]), block[well]
    fitted = _calibration(study, drilled, picks["target"])
    earth = analysed_model(fitted[drilled.name], fitted, block.faults)
    profile = with_machine_columns(build_profile(earth, fitted), earth, fitted)
    analysis = Window(study, "post_drill", profile, earth, fitted, None, ())
    view = well_view(analysis, units)
    if can_replay(analysis):
        view["replay"] = {} if block.provisional else replay_view(analysis, units)
    if picks["target"] and picks["target"] != drilled.name:
        try:
            view["target"] = _target_beside(predict(block, cnn=False, **picks), drilled, units)
        except InputError as error:
            view["target_problem"] = str(error)
    return view


def _calibration(study: Study, well: Well, target: str) -> Calibration:
    """The target's, if the well is whole in it, so that what is shown is what the target gets. Else the well's own."""
    if target:
        usable = study.around(study.rows(study.block[target]), without=[study.block[target]])[0]
        if study.evidence(well) in usable:
            return study.calibration(usable)
    return study.calibration(study.around(study.rows(well), including=[well])[0])


def _target_beside(result: Window, well: Well, units: UnitSystem) -> dict[str, Any]:
    """Its window on the other well's rows, at the same place in the same unit."""
    row = result.study.match(result.study.rows(well), result.earth.rock.rows).by_tops
    names = ("md_m", "pore_sg", "lower_sg", "upper_sg")
    weight = next((each.weight for each in result.chosen.used if each.name == well.name), 0.0) if result.chosen else 0.0
    return {
        "well": result.well.name,
        "headline": headline(result, units),
        "weight": weight,
        **{name: np.where(row >= 0, result.profile[name].to_numpy()[row], np.nan) for name in names},
    }


def _unread_curves(well: Well) -> str:
    return next((str(each) for each in well.doubts if is_of_curves(each)), "")
