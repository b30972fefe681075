"""The user's own curves, on a synthetic block."""

import numpy as np
import pandas as pd
import pytest
from toy_block import G, Toy

import mww_plugin as mww
from mww_plugin.common.errors import InputError

CASES = ["pore_low_sg", "pore_sg", "pore_high_sg", "pore_worst_sg", "overburden_sg"]


def with_curves(block, well="W3", **columns):
    return block.with_well(mww.edit_well(block[well], interpretations=pd.DataFrame(columns)))


def by_depth(result):
    return result.profile.set_index("md_m")


@pytest.fixture(scope="module")
def machine(toy):
    return by_depth(mww.predict(toy, "W3"))


def test_a_curve_governs_exactly_where_it_is_given_and_the_stresses_follow(toy, machine):
    result = mww.predict(with_curves(toy, md_m=[2000, 2400, 2800], pore_sg=[1.5, 1.7, 1.6]), "W3")
    profile = by_depth(result)
    own, rest = profile.loc[2000:2800], profile.drop(profile.loc[2000:2800].index)
    assert own.pore_sg.to_numpy() == pytest.approx(np.interp(own.index, [2000, 2400, 2800], [1.5, 1.7, 1.6]))
    assert set(own.pore_basis) == {"user"}
    assert "user" not in set(rest.pore_basis)
    for name in ("pore_sg", "pore_high_sg", "shmin_sg", "fracture_sg", "collapse_sg"):
        assert rest[name].to_numpy() == pytest.approx(machine[name][rest.index].to_numpy())
        assert (own[name] > machine[name][own.index]).all()
    assert (own.breakdown_sg != machine.breakdown_sg[own.index]).all()
    assert (np.diff(own[CASES], axis=1) >= -1e-9).all()
    assert (own.pore_low_sg < own.pore_sg).all()
    assert profile.pore_machine_sg.equals(machine.pore_sg)
    assert "Your own curves govern: pore pressure, 2,000 to 2,800 m MD." in result.summary()


def test_each_column_is_a_curve_of_its_own(toy, machine):
    nan = np.nan
    columns = {
        "md_m": [1600, 1800, 2000, 2200, 2500, 2700],
        "shmin_sg": [1.45, nan, 1.5, nan, nan, nan],
        "fracture_sg": [nan, nan, nan, 1.7, 1.7, nan],
        "collapse_sg": [nan, 1.3, nan, nan, nan, 1.57],
        "pore_high_sg": [nan, nan, nan, nan, 1.2, 1.2],
    }
    profile = by_depth(mww.predict(with_curves(toy, **columns), "W3"))
    assert profile.shmin_sg[1800] == pytest.approx(1.475)
    assert profile.fracture_sg[2300] == pytest.approx(1.7)
    assert profile.collapse_sg[2100] == profile.lower_sg[2100] == pytest.approx(1.39)
    assert profile.pore_sg[2600] == profile.pore_high_sg[2600] == pytest.approx(1.2)
    assert profile.fracture_sg[1800] < machine.fracture_sg[1800]
    assert profile.user_curves[1900] == "shmin collapse"
    assert (profile.shmin_sg <= profile.fracture_sg + 1e-9).all()
    for name in ("pore", "shmin", "fracture", "collapse"):
        assert (np.diff(profile[[f"{name}_low_sg", f"{name}_sg", f"{name}_high_sg"]], axis=1) >= -1e-9).all()


def test_a_file_in_field_units_below_sea_level_with_a_step(opened):
    toy = Toy()
    for depth, weight in ((1975, 1.4), (2275, 1.5), (2275, 1.7), (2475, 1.7)):
        toy.add("interpretations", well="W3", tvdss_m=depth, pore_sg=weight, author="Kari")
    result = mww.predict(opened(toy, feet=True), "W3")
    assert by_depth(result).pore_sg[[2150, 2299, 2301]].tolist() == pytest.approx([1.45, 1.5, 1.7], abs=1e-3)
    assert "(by Kari)" in result.summary()


def test_a_pinned_reservoir_follows_its_fluid_through_its_unit(toy, machine):
    pin = {"tvdss_m": [2400], "pore_bar": [400], "fluid_density_sg": [0.25], "contact_tvdss_m": [2420]}
    profile = by_depth(mww.predict(with_curves(toy, **pin, formation=["Reservoir"]), "W3"))
    assert (profile.pore_basis == "user").equals(profile.formation == "Reservoir")
    own = profile[profile.formation == "Reservoir"]
    fluid = 0.25 * (np.minimum(own.tvdss_m, 2420) - 2400) + 1.03 * np.maximum(own.tvdss_m - 2420, 0)
    assert own.pore_mpa.to_numpy() == pytest.approx(40 + G * fluid.to_numpy())


def test_a_depleted_pin_weakens_the_sand(toy, machine):
    depth = machine.query("formation == 'Middle Sand'").index[50]
    result = mww.predict(with_curves(toy, md_m=[depth], pore_sg=[0.7], fluid_density_sg=[0.8]), "W3")
    assert by_depth(result).shmin_sg[depth] < machine.shmin_sg[depth] - 0.1
    assert any("depleted" in each for each in result.warnings)


@pytest.mark.parametrize("run", [mww.analyse, lambda *well: mww.predict(*well, drilled_to=2200), mww.plan])
def test_they_govern_an_analysis_a_well_being_drilled_and_a_plan(toy, run):
    profile = by_depth(run(with_curves(toy, md_m=[2000, 2800], pore_sg=[1.55, 1.55]), "W3"))
    assert profile.pore_sg.loc[2000:2800].to_numpy() == pytest.approx(1.55)
    assert profile.pore_machine_sg[2100] == pytest.approx(by_depth(run(toy, "W3")).pore_sg[2100], abs=0.005)


def test_the_plans_mud_follows(toy):
    heavier = mww.plan(with_curves(toy, md_m=[2600, 3000], pore_sg=[1.7, 1.7]), "W3")
    assert heavier.sections.mud_weight_sg.iloc[-1] >= 1.73 > mww.plan(toy, "W3").sections.mud_weight_sg.iloc[-1]


def test_a_plan_keeps_the_users_cases_in_top_hole(opened):
    toy = Toy()
    toy.tables["mud"].loc[toy.tables["mud"].md_m <= 1000, "mud_weight_sg"] = 1.03
    for well in toy.logs:
        for shoe, hole in ((200, 36), (1000, 26), (2200, 17.5)):
            toy.add("casing", well=well, shoe_md_m=shoe, hole_in=hole)
    block = opened(toy)
    assert by_depth(mww.plan(block, "W3")).pore_high_sg[800] < 1.0
    assert by_depth(mww.plan(with_curves(block, md_m=[700, 900], pore_high_sg=[1.08] * 2), "W3")).pore_high_sg[
        800
    ] == pytest.approx(1.08)


def test_an_offsets_curves_outrank_its_records_and_carry(toy, machine):
    columns = {"pore_sg": 1.7, "pore_high_sg": 1.9, "shmin_sg": 1.75, "collapse_sg": 1.85}
    block = with_curves(toy, "W2", md_m=[2000, 3000], **{name: [value] * 2 for name, value in columns.items()})
    result = mww.predict(block, "W3", offsets=["W2"])
    at = by_depth(result).loc[2700]
    assert at[["pore_sg", "shmin_sg", "collapse_sg"]].tolist() == pytest.approx([1.7, 1.75, 1.85], abs=0.04)
    assert at.pore_high_sg > 1.87
    assert "Your interpretation of W2 is carried" in result.summary()
    among_all = mww.predict(with_curves(toy, "W4", md_m=[2000, 3000], pore_sg=[1.7, 1.7]), "W3")
    assert by_depth(among_all).pore_sg[2700] > machine.pore_sg[2700] + 0.08


def test_validation_hides_a_wells_own_curves(opened):
    block = opened(Toy(peaks=(1.4, 1.5, 1.45)))

    def predicted(block):
        trial = next(each for each in mww.validate(block).trials if each.well == "W1")
        return trial.view["profiles"]["gsm"]["pore_sg"]

    np.testing.assert_array_equal(
        predicted(with_curves(block, "W1", md_m=[2000, 3000], pore_sg=[1.8, 1.8])), predicted(block)
    )


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"pore_sg": [1.5, 2.6]}, "row 3.*not under the overburden"),
        ({"pore_low_sg": [1.5, 1.6], "pore_high_sg": [1.6, 1.5]}, "above pore_high_sg"),
        ({"pore_sg": [1.6, 1.6], "shmin_sg": [1.5, 1.7]}, "row 2.*above shmin_sg"),
        ({"pore_sg": [12.5, 13.0]}, "its unit"),
        ({"pore_ppg": [1.5, 1.6]}, "its unit"),
        ({"pore_sg": [0.5, 0.65]}, "its unit"),
        ({"shmin_sg": [0.7, 0.8]}, "its unit"),
        ({"pore": [1.5, 1.6]}, "no unit"),
        ({"remark": ["a", "b"]}, "none of pore_sg"),
    ],
)
def test_an_impossible_curve_is_refused(toy, columns, words):
    with pytest.raises(InputError, match=words):
        mww.predict(with_curves(toy, md_m=[1700, 2900], **columns), "W3")


def test_an_offsets_impossible_curve_is_left_out_by_name(toy, machine):
    result = mww.predict(with_curves(toy, "W2", md_m=[2000, 3000], pore_sg=[1.5, 2.6]), "W3")
    assert by_depth(result).pore_sg.equals(machine.pore_sg)
    assert any("well W2" in note.text and note.severity == "decision" for note in result.notes)


def test_a_normal_gradient_may_be_typed_from_the_surface(toy):
    plan = mww.plan(with_curves(toy, md_m=[0, 1500], pore_sg=[1.03, 1.03]), "W3")
    assert by_depth(plan).pore_sg[600] == pytest.approx(1.03)
    assert plan.ok


def test_a_pressure_test_of_a_planned_well_is_answered(opened):
    toy = Toy().drop("mud", "well == 'W3'")
    del toy.logs["W3"]
    assert any("interpretations.csv" in note.text for note in mww.predict(opened(toy), "W3").notes)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [3, 0, 1, 2]])
def test_a_step_keeps_its_sides_in_rows_of_any_order(toy, order):
    md, pore = np.array([2000, 2400, 2400, 2800])[order], np.array([1.3, 1.3, 1.7, 1.7])[order]
    profile = by_depth(mww.predict(with_curves(toy, md_m=md, pore_sg=pore), "W3"))
    assert profile.pore_sg[[2390, 2410]].tolist() == pytest.approx([1.3, 1.7])


def test_a_high_curve_that_stops_short_is_named(toy, machine):
    for excess in (0.05, 0.25):
        block = with_curves(toy, md_m=[2000, 2400], pore_sg=machine.pore_sg[[2000, 2400]].to_numpy() + excess)
        notes = [note.text for note in mww.predict(block, "W3").notes]
        assert any("ends at 2,400 m MD" in each for each in notes) == (excess > 0.15)
