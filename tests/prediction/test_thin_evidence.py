"""Where records are missing or contradict the trend, the answer stays on the safe side and says why."""

import numpy as np
import pytest
from test_calibration import at, top
from toy_block import Toy

import mww_plugin as mww


def cut_logs(toy, depth, wells):
    for well in wells:
        toy.logs[well] = toy.logs[well].query("DEPT < @depth")
    return toy


def test_a_near_well_whose_logs_stop_short_does_not_hide_deep_pressure(opened):
    toy = cut_logs(Toy((1.8,) * 5), 1400, ["W1"]).drop("tests", "well == 'W1'")
    toy.tables["wells"].loc[1, ["x", "y"]] = toy.tables["wells"].loc[0, ["x", "y"]] + 50
    assert at(mww.predict(opened(toy), "W0"), "pore_sg") == pytest.approx(1.8, abs=0.08)


def test_far_below_every_log_and_record_nothing_is_known(opened):
    toy = Toy((1.45,) * 4)
    del toy.tables["tests"], toy.tables["mud"]
    profile = mww.predict(opened(cut_logs(toy, 1400, toy.logs)), "W0").profile
    assert set(profile.stability[profile.md_m > 1800]) == {"unknown"}


def test_a_guess_does_not_take_over_where_the_informed_offsets_end(opened):
    toy = Toy((1.45,) * 3).drop("tests", "well == 'W2' and kind == 'RFT'").drop("mud", "well == 'W2'")
    toy.logs["W2"] = toy.logs["W2"].assign(GR=30.0 + np.sin(toy.logs["W2"].DEPT)).query("DEPT > 2900")
    toy.tables["wells"].loc[1, "td_md_m"] = 2600
    result = mww.predict(
        opened(cut_logs(toy, 2600, ["W1"]).drop("mud", "md_m > 2600")),
        "W0",
        settings={"formations": {"Deep Shale": {"lithology": "sand"}}},
    )
    assert at(result, "pore_sg", 2900) > 1.35 and at(result, "stability", 2900) != "stable"


def test_a_weak_shoe_caps_its_own_well_and_its_neighbour(opened):
    toy = Toy()
    toy.tables["wells"].loc[1, ["x", "y"]] = toy.tables["wells"].loc[0, ["x", "y"]] + 30
    block = opened(toy.add("tests", well="W1", kind="LOT", md_m=top(toy, "W1", "Seal") + 300, emw_sg=1.45))
    own, beside = mww.analyse(block, "W1"), mww.predict(block, "W0")
    assert at(own, "fracture_sg", top(toy, "W1", "Seal") + 300) == pytest.approx(1.45)
    assert at(beside, "upper_sg", top(toy, "W0", "Seal") + 300) < 1.5
    assert any("weak shoe: W1" in each for each in beside.warnings)
    assert "counts for little" in " ".join(beside.calibration.left_out.sum())


def test_losses_cap_a_target_that_has_fewer_tops(opened):
    toy = Toy()
    toy.add("tests", well="W1", kind="loss", md_m=top(toy, "W1", "Middle Sand") + 100, emw_sg=1.2)
    md = top(toy, "W0", "Middle Sand") + 100
    assert (
        at(mww.predict(opened(toy.drop("tops", "well == 'W0' and top == 'Middle Sand'")), "W0"), "upper_sg", md) < 1.25
    )


def test_high_pressures_are_kept_if_they_agree_and_else_a_warning(opened):
    toy = Toy().add("tests", well="W1", kind="RFT", md_m=2750, emw_sg=1.85)
    assert any("not believed" in each and "W1" in each for each in mww.predict(opened(toy), "W0").warnings)
    confirmed = mww.predict(opened(toy.add("tests", well="W1", kind="DST", md_m=2760, emw_sg=1.84)), "W0")
    assert at(confirmed, "pore_worst_sg") > 1.8


def test_slow_shale_under_light_mud_is_a_warning(opened):
    toy = Toy().drop("tests", "kind == 'RFT'")
    toy.tables["mud"]["mud_weight_sg"] = 1.1
    for logs in toy.logs.values():
        logs.loc[logs.DEPT > 2000, "DT"] *= 1.15
    assert any("underbalanced" in each for each in mww.predict(opened(toy), "W0").warnings)


@pytest.mark.parametrize(("missing", "warning"), [("GR", "no gamma ray"), ("DT", "no sonic log"), ("RHOB", "density")])
def test_a_block_without_one_log_still_finds_the_pressure(opened, missing, warning):
    toy = Toy((1.45,) * 5)
    toy.logs = {well: logs.drop(columns=missing) for well, logs in toy.logs.items()}
    del toy.tables["mud"]
    result = mww.predict(opened(toy), "W0")
    assert at(result, "pore_sg") == pytest.approx(1.45, abs=0.1) and any(warning in each for each in result.warnings)


def test_a_misspelt_top_is_flagged(opened):
    toy = Toy()
    toy.tables["tops"].loc[4, "top"] = "Resevoir"
    result = mww.predict(opened(toy), "W0")
    assert "stable" not in set(result.profile.stability[result.profile.formation == "Resevoir"])
    assert any("spelling" in each for each in result.warnings)


def test_the_window_stays_open_under_deep_water(opened):
    toy = Toy((1.4,) * 3)
    toy.tables = {name: toy.tables[name] for name in ("wells", "tops")}
    toy.tables["wells"] = toy.tables["wells"].assign(water_depth_m=2100, td_md_m=5000)
    toy.tables["tops"]["md_m"] += 2000
    toy.logs = {well: logs.assign(DEPT=logs.DEPT + 2000) for well, logs in toy.logs.items()}
    profile = mww.predict(opened(toy), "W0").profile.head(200)
    assert (profile.breakdown_sg >= profile.pore_sg - 1e-9).all()


def sidetracked():
    toy = Toy((1.4,) * 4)
    toy.tables["wells"]["parent_well"] = ["", "W0", "W1", ""]
    for well, md, tilt in (("W0", 300, 0), ("W0", 900, 40), ("W0", 3000, 40), ("W1", 2000, 40), ("W2", 2500, 40)):
        toy.add("surveys", well=well, md_m=md, inclination_deg=tilt, azimuth_deg=0)
    return toy


def test_a_sidetrack_follows_its_parents_above_its_own_survey_and_is_of_their_family(opened):
    block = opened(sidetracked())
    assert block["W2"].path.tvd[-1] == pytest.approx(block["W0"].path.tvd[-1], abs=0.01)
    assert block["W2"].parent_key == block["W0"].parent_key != block["W3"].parent_key


def test_a_path_that_would_be_a_guess_is_refused(opened):
    toy = (
        sidetracked()
        .drop("surveys", "well == 'W1'")
        .add("surveys", well="W3", md_m=2000, inclination_deg=60, azimuth_deg=0)
    )
    block = opened(toy)
    for well, cause in (("W1", "is deviated"), ("W3", "already inclined")):
        with pytest.raises(mww.InputError, match=cause):
            block[well]


def test_a_planned_wells_programme_is_no_evidence(opened):
    toy = Toy()
    toy.tables["wells"]["status"] = np.where(toy.tables["wells"].well == "W1", "Planned", "")
    assert "W1" not in set(mww.predict(opened(toy), "W0").offsets.well)


def test_inputs_that_would_be_ignored_are_reported(opened):
    folder = opened(Toy((1.4,) * 3).add("tests", well="W1", kind="RFT", md_m=900, emw_sg=1.03, pressure_mpa=7)).folder
    block = mww.open_block(folder)
    assert "not its emw_sg" in mww.check(block).summary()
    excluded = mww.predict(block, "W0", settings={"exclude": [{"table": "mud", "well": "W1", "md_m": 1234}]})
    assert any("matches nothing" in each for each in excluded.warnings)
    with pytest.raises(mww.InputError, match="different methods"):
        mww.predict(block, "W0", settings={"block": {"bowers_a": 12, "eaton_exponent": 3}})
    (folder / "cores.ods").write_bytes(b"")
    with pytest.raises(mww.InputError, match=r"Save it as cores\.xlsx"):
        mww.open_block(folder)
