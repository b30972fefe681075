import json

import numpy as np
import pandas as pd
import pytest
from test_predict import assert_ordered
from toy_block import Toy

import mww_plugin as mww


def at(result, column, md=2800):
    return result.profile.set_index("md_m")[column][md]


def band(result, name="pore", md=2800):
    return at(result, f"{name}_high_sg", md) - at(result, f"{name}_low_sg", md)


def fitted(result, name):
    return result.calibration.set_index("name").loc[[name]].iloc[-1]


def top(toy, well, name):
    return toy.tables["tops"].query("well == @well and top == @name").md_m.iloc[0]


@pytest.mark.parametrize("law", ["athy", "loading", "unloading"])
def test_the_logs_carry_a_pressure_that_no_other_well_met(opened, law):
    toy = Toy((1.45, 1.35, 1.55, 1.4, 1.5, 1.3, 1.85), law).drop("tests", "well == 'W6'").drop("mud", "well == 'W6'")
    result = mww.analyse(opened(toy), "W6")
    deep = result.profile[result.profile.md_m > 2400]
    assert (deep.pore_sg - 1.85).abs().mean() < 0.06
    assert fitted(result, "mechanism").value == ("unloading" if law == "unloading" else "loading")


def test_typing_errors_flowing_pressures_and_pills_are_left_out_and_listed(toy, opened):
    spoiled = Toy()
    reservoir = top(spoiled, "W2", "Reservoir")
    spoiled.add("tests", well="W2", kind="DST", md_m=reservoir + 50, emw_sg=0.6)
    spoiled.add("tests", well="W2", kind="RFT", md_m=top(spoiled, "W2", "Middle Sand") + 80, emw_sg=1.7)
    spoiled.add("tests", well="W4", kind="LOT", md_m=1000, emw_sg=2.9)
    spoiled.add("mud", well="W2", md_m=1050, mud_weight_sg=1.75)
    clean, result = mww.predict(toy, "W3"), mww.predict(opened(spoiled), "W3")
    columns = ["pore_sg", "pore_worst_sg", "fracture_sg", "mud_weight_sg"]
    pd.testing.assert_frame_equal(result.profile[columns], clean.profile[columns], atol=1e-6)
    listed = " ".join(result.calibration.left_out.sum())
    assert all(words in listed for words in ("flowing", "far above the 1.", "too far above the overburden", "pill"))


def test_a_plausible_wrong_leak_off_barely_moves_the_curve(toy, opened):
    wrong = mww.predict(opened(Toy().add("tests", well="W2", kind="LOT", md_m=1600, emw_sg=2.25)), "W3")
    assert at(wrong, "fracture_sg", 1600) - at(mww.predict(toy, "W3"), "fracture_sg", 1600) < 0.03


def test_heavy_mud_that_was_held_is_never_an_outlier(opened):
    toy = Toy().drop("tests", "kind == 'RFT'")
    toy.tables["mud"].loc[lambda mud: (mud.well == "W6") & (mud.md_m >= 2700), "mud_weight_sg"] = 1.95
    result = mww.predict(opened(toy), "W1")
    assert at(result, "pore_worst_sg") > 1.9 and at(result, "pore_worst_well") == "W6"


def test_a_far_wells_kick_is_the_worst_case_in_its_unit(opened):
    result = mww.predict(opened(Toy().add("tests", well="W6", kind="kick", md_m=2750, emw_sg=1.9)), "W0")
    assert at(result, "pore_high_sg") < 1.8 < at(result, "pore_worst_sg") and at(result, "pore_worst_well") == "W6"


def test_each_kind_of_shoe_test_sets_only_what_it_constrains(toy, opened):
    usual = mww.predict(toy, "W3")

    def with_tests(kind, weight):
        changed = Toy()
        for well in ("W2", "W4"):
            changed.add("tests", well=well, kind=kind, md_m=top(changed, well, "Seal") + 300, emw_sg=weight)
        result = mww.predict(opened(changed), "W3")
        md = top(changed, "W3", "Seal") + 300
        return [at(result, name, md) - at(usual, name, md) for name in ("fracture_sg", "shmin_sg", "upper_sg")]

    assert with_tests("FIT", 1.4) == pytest.approx([0, 0, 0], abs=1e-9)
    fracture, shmin, _ = with_tests("FIT", 2.1)
    assert fracture > 0.05 and shmin == pytest.approx(0, abs=1e-9)
    fracture, shmin, _ = with_tests("XLOT", 1.55)
    assert shmin < -0.1 and fracture == pytest.approx(0, abs=1e-9)
    _, shmin, upper = with_tests("loss", 1.5)
    assert upper < -0.15 and shmin == pytest.approx(0, abs=1e-9)


def test_the_papers_strains_reproduce_a_measured_closure(opened):
    block = opened(Toy().add("tests", well="W2", kind="XLOT", md_m=1900, emw_sg=1.8))
    result = mww.analyse(block, "W2", settings={"block": {"stress_method": "poroelastic"}})
    assert at(result, "shmin_sg", 1900) == pytest.approx(1.8, abs=1e-6)
    assert fitted(result, "xi1").source == "fitted"


def test_depletion_lowers_the_low_case_and_the_sands_stress_but_not_the_high_case(toy, opened):
    produced = Toy()
    tests = produced.tables["tests"]
    tests.loc[(tests.well == "W2") & (tests.kind == "RFT") & (tests.md_m > 2000), "emw_sg"] = 0.9
    usual, depleted = mww.predict(toy, "W3").profile, mww.predict(opened(produced), "W3").profile
    reservoir = usual.formation == "Reservoir"
    sand, shale = (reservoir & (usual.lithology == each) for each in ("sand", "shale"))
    assert depleted.pore_low_sg[sand].max() < 0.95 and (usual.shmin_sg - depleted.shmin_sg)[sand].min() > 0.1
    assert (usual.pore_high_sg - depleted.pore_high_sg)[reservoir].max() < 0.05 and depleted.pore_low_sg[
        shale
    ].min() > 1.2
    assert_ordered(depleted)


def test_a_gas_column_in_the_settings_raises_the_crest(toy):
    gas = {"formations": {"Reservoir": {"fluid_density_sg": 0.25, "contact_tvdss_m": 3000}}}
    crest = Toy().tables["tops"].query("top == 'Reservoir'").set_index("well").md_m.idxmin()
    usual, result = mww.predict(toy, crest).profile, mww.predict(toy, crest, settings=gas).profile
    sand = (usual.formation == "Reservoir") & (usual.lithology == "sand")
    slope = np.polyfit(result.tvd_m[sand], result.pore_mpa[sand], 1)[0] / 0.00980665
    assert slope == pytest.approx(0.25, abs=0.1) and result.pore_sg[sand].iloc[0] > usual.pore_sg[sand].iloc[0] + 0.03


def test_cores_calibrate_strength(toy, opened):
    cored, own = Toy(), mww.analyse(toy, "W1")
    for md in (1800, 1900, 2000, 2700):
        cored.add("cores", well="W1", md_m=md, ucs_mpa=0.6 * at(own, "ucs_mpa", md))
    result = mww.predict(opened(cored), "W3")
    assert at(result, "ucs_mpa") == pytest.approx(0.6 * at(mww.predict(toy, "W3"), "ucs_mpa"))


def test_the_hole_that_was_drilled_stands_on_its_mud(toy):
    result = mww.analyse(toy, "W2")
    profile = pd.concat([mww.analyse(toy, name).profile for name in toy.names]).query("sonic_basis == 'logs'")
    block = result.calibration.query("name == 'strength_factor'").iloc[0]
    calibrated, intact = (
        (profile[name] > profile.offset_mud_sg).mean() for name in ("collapse_sg", "collapse_intact_sg")
    )
    assert block.value > 1 and calibrated == pytest.approx(block.misfit, abs=0.03) and calibrated < intact / 3


def test_a_pin_is_used_and_reported(toy):
    result = mww.predict(toy, "W3", settings={"block": {"shmin_ratio": 0.5, "eaton_exponent": 2.5}})
    row = result.profile.set_index("md_m").loc[2800]
    assert row.shmin_sg == pytest.approx(row.pore_sg + 0.5 * (row.overburden_sg - row.pore_sg))
    assert tuple(fitted(result, "eaton_exponent")[["value", "source"]]) == (2.5, "pinned")


def test_excluding_a_point_is_the_same_as_deleting_it(opened):
    block = opened(Toy().add("tests", well="W2", kind="kick", md_m=2750, emw_sg=1.9))
    excluded = mww.predict(block, "W3", settings={"exclude": [{"table": "tests", "well": "W2", "md_m": 2750}]})
    pd.testing.assert_frame_equal(excluded.profile, mww.predict(opened(Toy()), "W3").profile)
    assert "excluded by the user" in " ".join(excluded.calibration.left_out.sum())


def test_a_block_with_no_records_gets_an_answer_labelled_uncalibrated(opened):
    toy = Toy()
    del toy.tables["tests"], toy.tables["mud"]
    result = mww.predict(opened(toy), "W3")
    assert_ordered(result.profile)
    assert result.manifest()["calibration_status"] == "uncalibrated" and "uncalibrated" in result.summary()
    assert at(result, "pore_sg") > 1.2 and fitted(result, "strength_factor").value == 1


@pytest.mark.parametrize("wells", [2, 4])
def test_a_small_onshore_block_in_feet_with_only_fits(opened, tmp_path, wells):
    toy = Toy((1.4, 1.45, 1.35, 1.5)[:wells], offshore=False).drop("tests", "kind == 'RFT'")
    toy.tables["tests"] = toy.tables["tests"].assign(kind="FIT", emw_sg=lambda tests: tests.emw_sg - 0.25)
    result = mww.predict(opened(toy, feet=True), "W0")
    profile = result.profile.query("stability != 'unknown'")
    assert len(profile) > 0.95 * len(result.profile) and profile.pore_sg.iloc[-300:].mean() == pytest.approx(
        1.4, abs=0.1
    )
    assert_ordered(profile)
    room = profile.overburden_sg - profile.hydrostatic_sg
    for name, floor in (("pore", 0.1), ("fracture", 0.15), ("shmin", 0.15)):
        for side in (
            profile[f"{name}_high_sg"] - profile[f"{name}_sg"],
            profile[f"{name}_sg"] - profile[f"{name}_low_sg"],
        ):
            assert (side >= floor * room - 1e-9).all()
    result.save(tmp_path / "out", units="field")
    assert "uncalibrated" in json.loads((tmp_path / "out" / "run.json").read_text())["calibration_status"]


def move_away(toy):
    toy.tables["wells"].loc[0, "x"] -= 15000


def doubt_tops(toy):
    toy.tables["tops"]["uncertainty_m"] = np.where(toy.tables["tops"].well == "W0", 80, np.nan)


def test_tops_that_are_hardly_known_leave_the_sonic_no_worse_than_an_unrelated_one(opened):
    toy = Toy()
    toy.tables["tops"]["uncertainty_m"] = np.where(toy.tables["tops"].well == "W0", 900, np.nan)
    move_away(toy)
    result = mww.predict(opened(toy), "W0")
    assert np.nanmax(result.earth.uncertainty.sonic) == pytest.approx(0.16 * 2**0.5)
    assert np.isfinite(result.profile.collapse_high_sg).all()


def bury(toy):
    toy.tables["tops"].loc[lambda tops: (tops.well == "W0") & (tops.md_m > 1000), "md_m"] += 700
    toy.tables["wells"].loc[0, "td_md_m"] += 700


@pytest.mark.parametrize(("change", "md"), [(move_away, 2800), (doubt_tops, 2800), (bury, 3500)])
def test_the_ranges_widen(toy, opened, change, md):
    changed = Toy()
    change(changed)
    usual, result = mww.predict(toy, "W0"), mww.predict(opened(changed), "W0")
    assert band(result, md=md) > 1.1 * band(usual) and band(result, "fracture", md) > band(usual, "fracture")


@pytest.mark.parametrize(("sealing", "wider"), [(1, True), (None, True), (0, False)])
def test_a_fault_that_may_seal_widens_the_ranges(toy, opened, sealing, wider):
    line = {"type": "LineString", "coordinates": [[450700, 6490000], [450700, 6510000]]}
    faults = {"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:23031"}}}
    faults["features"] = [{"type": "Feature", "properties": {"sealing": sealing}, "geometry": line}]
    folder = opened(Toy()).folder
    (folder / "faults.geojson").write_text(json.dumps(faults))
    assert (band(mww.predict(mww.open_block(folder), "W0")) > 1.1 * band(mww.predict(toy, "W0"))) == wider


def test_one_offset_gives_a_wider_range_than_many(toy):
    assert band(mww.predict(toy, "W3", offsets=["W2"])) > band(mww.predict(toy, "W3"))
