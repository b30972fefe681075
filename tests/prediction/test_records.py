"""Wells with no logs, the surroundings of a target, and what a result may claim. All blocks are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from athy_field import athy_field
from test_calibration import at, band
from test_predict import assert_ordered
from toy_block import Toy

import mww_plugin as mww


def unlogged(toy):
    toy.logs = {}
    return toy


def with_copies(toy, well, count, *, east, heavier=0.0, **head):
    """Further wells with the tops and the mud of one, in a row from `east` metres away."""
    tables = toy.tables
    for number in range(count):
        own = {name: tables[name][tables[name].well == well].assign(well=f"R{east}-{number}") for name in tables}
        own["wells"] = own["wells"].assign(x=own["wells"].x + east + 40 * number, td_md_m=3010 + 7 * number, **head)
        own["tops"]["md_m"] += np.arange(len(own["tops"])) * (4 + number % 9 * 3) + (own["tops"].md_m > 200) * (
            number // 9 * 5
        )
        own["mud"]["mud_weight_sg"] += heavier * (own["mud"].md_m > 2000)
        for name in ("wells", "tops", "mud"):
            tables[name] = pd.concat([tables[name], own[name]], ignore_index=True)
    return toy


def test_a_block_with_no_logs_gets_its_window_and_claims_no_sonic(opened, tmp_path):
    result = mww.plan(opened(unlogged(Toy().drop("tests", "kind == 'RFT'"))), "W3")
    assert_ordered(result.profile)
    assert at(result, "pore_sg") == pytest.approx(1.4, abs=0.1)
    assert result.profile.sonic_us_ft.isna().all() and set(result.profile.sonic_basis) == {"trend"}
    assert "logs" not in set(result.profile.pore_basis) and "100% on mud" in result.summary()
    assert (result.save(tmp_path / "plan") / "report.pdf").exists()


def test_near_records_move_the_pressure_and_never_crowd_out_the_logs(toy, opened):
    crowded = opened(with_copies(Toy(), "W3", 70, east=100, heavier=0.4))
    usual, result = mww.predict(toy, "W3"), mww.predict(crowded, "W3")
    assert at(result, "pore_sg") > at(usual, "pore_sg") + 0.15
    assert len(result.offsets) < len(crowded.wells) - 1
    np.testing.assert_allclose(result.profile.gamma_api, usual.profile.gamma_api, atol=0.01)


def test_a_newer_wells_mud_counts_for_more(opened):
    def weight_of_heavy(year):
        toy = unlogged(Toy((1.4,) * 4))
        toy.tables["wells"]["spud_date"] = ["2020-01-01", "2005-01-01", "2005-01-01", "2005-01-01"]
        with_copies(toy, "W1", 1, east=300, heavier=0.3, spud_date=f"{year}-01-01")
        return at(mww.predict(opened(toy), "W0"), "offset_mud_sg")

    assert weight_of_heavy(2019) > weight_of_heavy(1985) + 0.1


def test_a_well_of_another_area_changes_nothing_of_the_pressure(toy, opened):
    far = Toy()
    with_copies(far, "W2", 1, east=150_000, heavier=0.4).add(
        "tests", well="R150000-0", kind="LOT", md_m=1600, emw_sg=1.8
    )
    columns = ["pore_sg", "pore_high_sg", "pore_worst_sg"]
    difference = mww.predict(opened(far), "W3").profile[columns] - mww.predict(toy, "W3").profile[columns]
    assert difference.abs().max(axis=None) < 0.005


def test_logs_of_another_area_say_nothing_of_the_rock(opened):
    toy = with_copies(Toy(), "W3", 5, east=150_000)
    result = mww.predict(opened(toy), "R150000-0")
    assert set(result.profile.sonic_basis) == {"trend"} and "so the rock follows trends" in result.summary()


def test_offsets_may_be_given_as_wells(toy):
    by_well, by_name = (mww.predict(toy, "W3", offsets=[each]).profile for each in (toy["W1"], "W1"))
    pd.testing.assert_frame_equal(by_well, by_name)


def test_a_step_in_one_wells_mud_is_no_cliff(opened):
    block = opened(Toy((1.3, 1.25, 1.35, 1.2)).drop("tests", "kind == 'RFT'"))
    cases = []
    for step in np.arange(-0.1, 0.2, 0.01):
        mud = block["W1"].mud
        mud.loc[mud.md_m > 1800, "mud_weight_sg"] += step
        profile = mww.predict(block.with_well(replace(block["W1"], mud=mud)), "W0").profile
        cases.append(profile[["pore_sg", "pore_high_sg"]].to_numpy())
    assert np.nanmax(np.abs(np.diff(cases, axis=0))) <= 0.03 < np.nanmax(np.abs(cases[-1] - cases[0]))


@pytest.mark.parametrize("seed", range(3))
def test_the_averaged_laws_read_a_field_that_follows_none_of_them_exactly(tmp_path, seed):
    truth = athy_field(tmp_path, seed)["A6"]
    deep = mww.analyse(tmp_path, "A6").profile.query("md_m > 2800")
    assert np.abs(deep.pore_sg.to_numpy() - truth[deep.md_m].to_numpy()).mean() < 0.04


def test_rows_that_say_logs_have_the_logs_reading(opened):
    profile = mww.analyse(opened(Toy().drop("tests", "kind == 'RFT'")), "W2").profile
    logged = profile[(profile.pore_basis == "logs") & (profile.md_m > 2000)].dropna(subset="pore_logs_sg")
    assert len(logged) > 300 and (logged.pore_sg - logged.pore_logs_sg).abs().median() < 0.015


def test_sands_that_do_not_line_up_survive_the_blend_and_share_one_pressure(opened):
    toy = Toy()
    for number, (well, logs) in enumerate(toy.logs.items()):
        tops = toy.tables["tops"][toy.tables["tops"].well == well].set_index("top").md_m
        inside = logs.DEPT.between(tops["Reservoir"], tops["Deep Shale"])
        logs.loc[inside, "GR"] = np.where((logs.DEPT[inside] / 24 + number * 0.37) % 1 < 0.3, 30, 105)
    reservoir = mww.predict(opened(toy), "W3").profile.query("formation == 'Reservoir'")
    assert (reservoir.lithology == "sand").mean() == pytest.approx(0.3, abs=0.08)
    assert reservoir.sand_chance.mean() == pytest.approx(0.3, abs=0.08)
    gradient = np.diff(reservoir.pore_mpa)[(reservoir.lithology == "sand").rolling(2).min().to_numpy()[1:] == 1]
    np.testing.assert_allclose(gradient / 0.00980665, 1.03, atol=0.01)


def test_the_summary_gives_each_case_its_own_maximum(toy):
    result = mww.predict(toy, "W3")
    assert f"high case {result.profile.pore_high_sg.max():.2f} sg" in result.summary()
    assert "stable" not in result.summary() and "CNN" not in result.summary()


def test_one_shallow_hydrostatic_test_calibrates_nothing(toy, opened):
    lone = Toy().drop("tests", "kind == 'RFT'").add("tests", well="W6", kind="RFT", md_m=1000, emw_sg=1.0)
    assert mww.predict(opened(lone), "W0").manifest()["calibration_status"] == "pore pressure uncalibrated"
    assert mww.predict(toy, "W0").manifest()["calibration_status"] == "calibrated"


def test_a_frontier_well_has_wide_ranges_and_its_distance_on_the_first_line(toy, opened):
    far = Toy()
    far.tables["wells"].loc[0, "x"] -= 100_000
    result = mww.predict(opened(far), "W0")
    first = result.summary().splitlines()[0]
    assert "the nearest 102 km away" in first and first.endswith("; uncalibrated.")
    assert band(result) > 1.4 * band(mww.predict(toy, "W0")) and "stable" not in set(result.profile.stability)
    assert any(note.severity == "decision" and "outside its evidence" in note.text for note in result.notes)


def test_the_stated_stress_ratio_is_the_one_that_was_used(toy):
    huang = {"block": {"stress_method": "huang", "huang_beta_min": 0.1, "huang_beta_max": 0.7}}
    result = mww.predict(toy, "W3", settings=huang)
    (note,) = (each for each in result.warnings if "times Sh" in each)
    deep = result.profile[result.profile.md_m > result.top_hole_md]
    assert f"{(deep.shmax_sg / deep.shmin_sg).median():.2f} times" in note
    assert "shmax_ratio" not in set(result.calibration.name)


def test_a_sidetracks_mud_above_its_kick_off_is_no_evidence(toy, opened):
    sidetracked = with_copies(Toy(), "W2", 1, east=0, parent_well="W2", kickoff_md_m=2000, td_tvd_m=3005)
    sidetracked.tables["mud"].loc[lambda mud: (mud.well == "R0-0") & (mud.md_m < 2000), "mud_weight_sg"] = 1.7
    block = opened(sidetracked)
    assert at(mww.predict(block, "W3"), "pore_worst_sg", 1000) < 1.3
    assert "above its kick-off" in mww.check(block).summary()


def test_the_first_mud_record_says_nothing_of_hole_that_was_cased_before_it(opened):
    toy = Toy(peaks=(1.4, 1.4)).drop("mud", "md_m < 1000").add("casing", well="W0", shoe_md_m=800)
    fitted = mww.analyse(opened(toy), "W0").fitted
    known = [fitted[name].rows.md[np.isfinite(fitted[name].evidence.mud)][0] for name in ("W0", "W1")]
    assert known == [801, 500]


@pytest.mark.parametrize(("away", "connected"), [(0, True), (40_000, False)])
def test_the_high_case_on_a_crest_has_the_overpressure_of_the_offsets_deeper_beds(opened, away, connected):
    toy = Toy(peaks=(1.45,) * 7)
    toy.tables["wells"].loc[0, ["x", "td_md_m"]] = 450_000 - away, 1500
    toy.tables["tops"].loc[lambda tops: (tops.well == "W0") & (tops.md_m > 200), "md_m"] /= 2
    toy.drop("mud", "well == 'W0'").drop("tests", "well == 'W0' or kind == 'RFT'")
    del toy.logs["W0"]
    result = mww.predict(opened(toy), "W0")
    crest = result.profile.query("formation == 'Reservoir'").iloc[20]
    assert any("raised for a crest" in each for each in result.warnings) == connected
    carried = crest.hydrostatic_sg + (1.45 - 1.02) * 2430 / crest.tvd_m
    assert (crest.pore_high_sg == pytest.approx(carried, abs=0.1)) == connected


def test_doubt_alone_takes_pressure_neither_to_nothing_nor_to_the_overburden(opened):
    far = Toy((1.4, 1.8, 1.2))
    far.tables["wells"].loc[0, "x"] -= 300_000
    far.tables["tops"].loc[lambda tops: (tops.well == "W0") & (tops.md_m > 1000), "md_m"] += 1500
    far.tables["wells"].loc[0, "td_md_m"] += 1500
    deep = mww.predict(opened(far), "W0").profile.query("md_m > 1000").dropna(subset="pore_sg")
    assert deep.pore_low_sg.min() > 0.85 and (deep.overburden_sg - deep.pore_high_sg).min() > 0.05
    assert (deep.pore_high_sg - deep.pore_sg).max() > 0.4


def test_an_empty_list_of_offsets_is_refused(toy, tmp_path):
    with pytest.raises(mww.InputError, match="list of offsets is empty"):
        mww.predict(toy, "W3", offsets=[])
    with pytest.raises(mww.InputError, match="list of offsets is empty"):
        mww.batch(toy, tmp_path / "out", offsets=[])
    assert not (tmp_path / "out").exists()
