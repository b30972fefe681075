"""Settings for one well, and trends that stay where they are pinned, on a synthetic block."""

from dataclasses import replace

import numpy as np
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.calibration.pore.drawn_trend import trend_law, trend_through
from mww_plugin.common.units import METRIC
from mww_plugin.workflows.workbench.interpreting import interpreter_view, trial_view

TREND = {"sonic_mudline_us_ft": 200.0, "sonic_matrix_us_ft": 60.0, "sonic_decay_per_km": 0.4, "eaton_exponent": 3.0}


@pytest.mark.parametrize("settings", [{"block": TREND}, {"wells": {"w2": TREND}}])
def test_a_pinned_trend_gives_eatons_pressure_with_nothing_refitted(toy, settings):
    result = mww.analyse(toy, "W2", settings=settings | {"formations": {}})
    rock, profile = result.earth.rock, result.profile
    normal = 60 + 140 * np.exp(-0.4 * rock.rows.burial / 1000)
    stress = (profile.overburden_sg - profile.hydrostatic_sg) * (normal / rock.in_shale("sonic")) ** 3
    assert profile.pore_logs_sg.count() > 1000
    np.testing.assert_allclose(profile.pore_logs_sg, profile.overburden_sg - stress)


def test_one_wells_trend_moves_that_well_and_the_target_but_no_other(toy):
    before, after = (mww.predict(toy, "W3", settings=each) for each in (None, {"wells": {"W4": TREND}}))
    np.testing.assert_array_equal(after.fitted["W2"].pressure, before.fitted["W2"].pressure)
    assert (after.profile.pore_sg - before.profile.pore_sg).min() < -0.03
    assert any("W4" in note.text and "what its mud suggests" in note.text for note in after.notes)
    assert mww.predict(toy, "W3").profile.equals(before.profile)


def test_a_cut_off_and_an_ignored_interval_choose_the_shale(toy):
    own = {"shale_cutoff_api": 104.0, "ignored_shale_md_m": [[1800, 2000]]}
    result = mww.analyse(toy, "W2", settings={"wells": {"W2": own}})
    rock, samples = result.earth.rock, result.fitted.logs.samples.query("well == 'W2'")
    assert rock["gamma"][rock.shale].min() >= 104
    assert result.profile.set_index("md_m").pore_logs_sg.loc[1800:2000].isna().all()
    assert not ((rock.rows.md[samples.row] >= 1800) & (rock.rows.md[samples.row] <= 2000)).any()


@pytest.mark.parametrize(
    ("law", "log", "values"),
    [("eaton_sonic", "sonic", (140, 85)), ("bowers", "sonic", (140, 85)), ("auto", "resistivity", (1.1, 2.5))],
)
def test_a_drawn_trend_passes_through_its_two_points(toy, law, log, values):
    first = mww.analyse(toy, "W2", settings={"wells": {"W2": {"pore_method": law}}})
    own = trend_through(first.fitted.logs, first.earth.rock, log, list(zip((900, 2500), values, strict=True)))
    result = mww.analyse(toy, "W2", settings={"wells": {"W2": own}})
    rock = result.earth.rock
    method, state = result.fitted.logs.law_on(rock, trend_law(rock, log))
    assert method.normal_log(state)[rock.rows.index([900, 2500])] == pytest.approx(values, rel=0.002)


def test_a_trial_is_near_the_full_answer_and_leaves_no_trace(toy):
    picks, change = {"target": "W3", "settings": {}}, {"settings": TREND}
    before = interpreter_view(toy, "W4", picks, METRIC)["target"]["pore_sg"]
    block = replace(toy, cache=type(toy.cache)())
    interpreter_view(block, "W4", picks, METRIC)
    trial = trial_view(block, "W4", picks, METRIC, change)["target"]["pore_sg"]
    full, fresh = (
        interpreter_view(each, "W4", picks | {"settings": {"wells": {"W4": TREND}}}, METRIC)["target"]["pore_sg"]
        for each in (block, toy)
    )
    np.testing.assert_array_equal(full, fresh)
    assert np.nanmax(np.abs(trial - full)) < 0.3 * np.nanmax(np.abs(before - full))


def test_a_well_with_no_logs_has_a_view(opened):
    toy = Toy(peaks=(1.4, 1.5, 1.45))
    del toy.logs["W0"]
    view = interpreter_view(opened(toy), "W0", {"target": "", "settings": {}}, METRIC)
    assert not view["logs"]
    assert np.nanmax(view["profile"]["pore_sg"]) == pytest.approx(1.4, abs=0.08)


def test_validation_hides_a_wells_own_settings(opened):
    block = opened(Toy(peaks=(1.4, 1.5, 1.45)))
    usual, own = (
        next(each for each in mww.validate(block, settings=settings).trials if each.well == "W1").view["profiles"][
            "gsm"
        ]
        for settings in (None, {"wells": {"W1": {"shmax_ratio": 1.4}}})
    )
    np.testing.assert_array_equal(own["collapse_sg"], usual["collapse_sg"])


@pytest.mark.parametrize(
    ("wells", "words"),
    [
        ({"W9": {"eaton_exponent": 3.0}}, "not in wells.csv"),
        ({"W2": {"brine_density_sg": 1.1}}, "whole block"),
        ({"W2": {"ignored_shale_md_m": [[2000, 1800]]}}, "top, base"),
        ({"W2": 3}, "wells"),
    ],
)
def test_a_bad_setting_for_a_well_is_refused(toy, wells, words):
    with pytest.raises(mww.InputError, match=words):
        mww.predict(toy, "W3", settings={"wells": wells})
