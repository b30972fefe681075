"""Seismic velocities. Those of the toy block are simulated from each well's own sonic."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin
from mww_plugin import InputError
from mww_plugin.cli import app

SURPRISE = (1.45, 1.35, 1.5, 1.4, 1.5, 1.3, 1.8)


def simulated(toy, *, bias=1.05, noise=0.012, wells=None):
    tables = []
    for number, (well, logs) in enumerate(toy.logs.items()):
        wobble = gaussian_filter1d(np.random.default_rng(number).normal(size=len(logs)), 150)
        speed = bias * np.exp(noise * wobble / wobble.std()) * 304800 / gaussian_filter1d(logs.DT.to_numpy(), 160)
        if wells is None or well in wells:
            tables.append(pd.DataFrame({"well": well, "md_m": logs.DEPT, "velocity_m_s": speed})[::40])
    toy.tables["velocities"] = pd.concat(tables, ignore_index=True)
    return toy


def deep_error(toy, profile, column="pore_sg"):
    truth = toy.truth["W6"]
    return (profile[column] - np.interp(profile.md_m, truth.index, truth))[profile.md_m > 2500]


@pytest.mark.parametrize("law", ["athy", "loading", "unloading"])
def test_a_surprise_is_recovered_and_covered(opened, law):
    toy = simulated(Toy(peaks=SURPRISE, law=law))
    block = opened(toy)
    without, used = (mww_plugin.predict(block, "W6", seismic=each) for each in (False, True))
    missed = deep_error(toy, without.profile).mean()
    assert missed < -0.3
    assert abs(deep_error(toy, used.profile).mean()) < abs(missed) / 3
    assert deep_error(toy, used.profile, "pore_high_sg").min() > 0
    assert (used.profile.pore_basis[used.profile.md_m > 2500] == "seismic").all()
    assert "seismic" not in set(used.profile.pore_basis[used.profile.md_m < 1200])
    assert "slowdown that the offsets do not explain" in used.summary()
    assert "seismic" not in without.summary().lower()
    log = np.interp(used.profile.md_m, toy.logs["W6"].DEPT, toy.logs["W6"].DT)
    after, before = (
        (each.profile.sonic_us_ft - log)[each.profile.md_m > 2500].abs().mean() for each in (used, without)
    )
    assert after < before / 2


def test_the_offsets_calibrate_the_bias(opened):
    results = [mww_plugin.predict(opened(simulated(Toy(peaks=SURPRISE), bias=each)), "W6") for each in (0.93, 1.08)]
    assert [each.manifest()["seismic"]["bias"] for each in results] == pytest.approx(-np.log([0.93, 1.08]), abs=0.005)
    assert (results[0].profile.pore_sg - results[1].profile.pore_sg).abs().max() < 0.005


def test_without_calibration_a_slow_bias_is_no_surprise_but_a_slowdown_is(opened):
    calm = mww_plugin.predict(opened(simulated(Toy(), bias=0.94, wells=["W6"])), "W6")
    assert calm.profile.seismic_rise_sg.max() < 0.02
    assert any("seismic is uncalibrated" in each for each in calm.warnings)
    toy = simulated(Toy(peaks=SURPRISE), wells=["W6"])
    without, used = (
        deep_error(toy, mww_plugin.predict(opened(toy), "W6", seismic=each).profile) for each in (False, True)
    )
    assert abs(used.mean()) < abs(without.mean()) / 3


def test_with_no_surprise_it_does_no_harm_and_fast_rock_lowers_nothing(opened):
    toy = simulated(Toy(peaks=(1.45, 1.35, 1.5, 1.4, 1.5, 1.45, 1.2)), noise=0.02)
    block = opened(toy)
    for well in ("W0", "W2", "W6"):
        without, used = (mww_plugin.predict(block, well, seismic=each).profile for each in (False, True))
        truth = np.interp(used.md_m, toy.truth[well].index, toy.truth[well])
        assert (used.pore_sg - truth).abs().mean() < (without.pore_sg - truth).abs().mean() + 0.01
        assert (used.pore_sg > without.pore_sg - 0.005).all()


def test_subsea_depths_and_feet_give_the_same(opened):
    toy = simulated(Toy(peaks=SURPRISE))
    clean, table = mww_plugin.predict(opened(toy), "W6").profile, toy.tables["velocities"]
    toy.tables["velocities"] = pd.DataFrame(
        {"Well": table.well, "TVDSS (ft)": (table.md_m - 25) / 0.3048, "Velocity (ft/s)": table.velocity_m_s / 0.3048}
    )[::-1]
    assert (mww_plugin.predict(opened(toy), "W6").profile.pore_sg - clean.pore_sg).abs().max() < 0.002


def in_time(table):
    step = table.groupby("well").md_m.diff().fillna(350.0)
    speed = table.velocity_m_s.where(step < 100, 1900.0)
    time = (step / speed).groupby(table.well).cumsum()
    return 2000 * time, np.sqrt((step * speed).groupby(table.well).cumsum() / time)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.assign(velocity_m_s=in_time(table)[1]), "RMS"),
        (lambda table: table.assign(md_m=in_time(table)[0]), "two-way times"),
        (lambda table: table.assign(md_m=in_time(table)[0] / 1000), "times in seconds"),
        (lambda table: table.rename(columns={"md_m": "twt_ms"}), "twt_ms is a time"),
        (lambda table: table.rename(columns={"velocity_m_s": "vrms_m_s"}), "not an interval velocity"),
        (lambda table: table.rename(columns={"velocity_m_s": "velocity"}), "velocity_m_s or velocity_ft_s"),
        (lambda table: table.assign(velocity_m_s=table.velocity_m_s / 0.3048), "unit|feet"),
        (lambda table: table.assign(tvdss_m=25 - table.md_m).drop(columns="md_m"), "count downwards"),
    ],
)
def test_wrong_velocities_are_named_and_can_be_left_out(opened, spoil, cause):
    toy = Toy(peaks=(1.1, 1.1, 1.1, 1.1))
    for logs in toy.logs.values():
        logs["DT"] *= 0.8  # at 2,000 m/s, a time in ms cannot be told from a depth in m
    simulated(toy)
    toy.tables["velocities"] = spoil(toy.tables["velocities"])
    block = opened(toy)
    with pytest.raises(InputError, match=f"(?s)velocities.csv.*({cause}).*--no-seismic"):
        mww_plugin.predict(block, "W1")
    assert mww_plugin.predict(block, "W1", seismic=False).profile.pore_sg.notna().all()


def test_checkshots_are_not_blind_and_stop_at_the_bit(opened):
    toy = simulated(Toy(peaks=SURPRISE))
    toy.tables["velocities"]["source"] = "checkshot"
    block = opened(toy)
    assert any("not a blind prediction" in each for each in mww_plugin.predict(block, "W6").warnings)
    profile = mww_plugin.predict(block, "W6", drilled_to=1400).profile
    assert profile.seismic_us_ft[profile.md_m > 1400].isna().all()


def test_the_example_through_the_command_line(tmp_path):
    block = mww_plugin.make_example(tmp_path / "block")
    profiles = {}
    for name, options in (("with", []), ("without", ["--no-seismic"])):
        run = CliRunner().invoke(
            app, ["predict", str(block), "--target", "P2", "--out", str(tmp_path / name), *options]
        )
        assert run.exit_code == 0, run.output
        assert ("seismic raises pore pressure" in run.output) == (name == "with")
        assert (tmp_path / name / "seismic.png").exists() == (name == "with")
        profiles[name] = pd.read_csv(tmp_path / name / "profile.csv")
    truths = {path.stem: pd.read_csv(path) for path in (block / "truth").glob("*.csv")}
    met = max(table.pore_sg.max() for name, table in truths.items() if name != "P2")
    assert truths["P2"].pore_sg.max() - met == pytest.approx(0.3, abs=0.02)
    truth = np.interp(profiles["with"].md_m, truths["P2"].md_m, truths["P2"].pore_sg)
    missed = truth - profiles["without"].pore_sg
    gained = profiles["with"].pore_sg - profiles["without"].pore_sg
    assert 2 / 3 < gained[missed > 0.25].mean() / missed[missed > 0.25].mean() < 4 / 3
    assert (profiles["with"].pore_high_sg >= truth)[missed > 0.1].all()
    assert len(json.loads((tmp_path / "with/run.json").read_text())["seismic"]["calibrated_on"]) == 12
