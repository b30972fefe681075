"""The update while drilling, on the synthetic toy block, whose W6 meets more pressure than its offsets."""

import json

import numpy as np
import pandas as pd
import pytest
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin
from mww_plugin import InputError
from mww_plugin.cli import app

BIT = 2100.0


def surprise():
    return Toy(peaks=(1.45, 1.35, 1.5, 1.4, 1.5, 1.3, 1.8))


def cut(toy, bit=BIT):
    toy.logs["W6"] = toy.logs["W6"].query("DEPT <= @bit")
    return toy.drop("tests", f"well == 'W6' and md_m > {bit}").drop("mud", f"well == 'W6' and md_m > {bit}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return surprise().write(tmp_path_factory.mktemp("drilling"))


@pytest.fixture(scope="module")
def block(folder):
    return mww_plugin.open_block(folder)


@pytest.fixture(scope="module")
def update(block):
    return mww_plugin.predict(block, "W6", drilled_to=BIT)


def test_nothing_below_the_bit_changes_a_number(opened, update):
    toy = surprise()
    logs = toy.logs["W6"]
    logs.loc[logs.DEPT > BIT, ["DT", "RHOB", "GR", "RT"]] *= [1.4, 0.9, 3.0, 0.1]
    toy.tables["mud"].loc[lambda mud: (mud.well == "W6") & (mud.md_m > BIT), "mud_weight_sg"] = 2.2
    toy.add("tests", well="W6", kind="kick", md_m=BIT + 1, emw_sg=2.0)
    toy.add("tests", well="W6", kind="loss", md_m=BIT + 5, emw_sg=1.7)
    toy.add("casing", well="W6", shoe_md_m=BIT + 10, hole_in=12.25).add("cores", well="W6", md_m=BIT + 1, ucs_mpa=2)
    for other in (toy, cut(surprise())):
        result = mww_plugin.predict(opened(other), "W6", drilled_to=BIT)
        pd.testing.assert_frame_equal(result.profile, update.profile, check_exact=True)
        assert (result.look_ahead, result.summary()) == (update.look_ahead, update.summary())


def test_above_the_bit_it_is_the_analysis(opened, update):
    analysis = mww_plugin.analyse(opened(cut(surprise())), "W6").profile
    above = update.profile.md_m.between(600, BIT)
    for column, tolerance in (("sonic_us_ft", 1e-6), ("overburden_sg", 1e-6), ("pore_sg", 0.02), ("shmin_sg", 0.02)):
        assert (update.profile[column] - analysis[column])[above].abs().max() < tolerance, column
    assert (update.profile.drilled == (update.profile.md_m <= BIT)).all()


def test_ahead_a_rising_pressure_is_held_and_the_sonics_misfit_fades(block, update):
    before, after, truth = mww_plugin.predict(block, "W6").profile, update.profile, surprise().truth["W6"]
    pd.testing.assert_series_equal(after.lower_pre_drill_sg, before.lower_sg, check_names=False)
    actual, near = np.interp(after.md_m, truth.index, truth), after.md_m.between(BIT + 1, BIT + 200)
    assert (after.pore_sg - actual)[near].abs().mean() < 0.4 * (before.pore_sg - actual)[near].abs().mean()
    assert (after.pore_high_sg > actual)[near].all()
    assert after.pore_sg[after.md_m > BIT].min() > after.pore_sg[after.md_m == BIT].item() - 0.01
    shift = (after.sonic_us_ft - before.sonic_us_ft).set_axis(after.md_m)
    assert 0 < shift[3000] < 0.7 * shift[BIT + 20]


def test_with_no_surprise_the_ranges_narrow(block):
    before, after = (mww_plugin.predict(block, "W2", drilled_to=bit).profile for bit in (None, 1900))
    share = ((after.pore_high_sg - after.pore_low_sg) / (before.pore_high_sg - before.pore_low_sg)).set_axis(after.md_m)
    assert share[1920] < share[2050] < 1


def test_a_low_pressure_above_a_late_ramp_does_not_hide_the_ramp(opened):
    block = opened(Toy(peaks=(1.6, 1.55, 1.6, 1.65, 1.6, 1.55, 1.15)))
    before, after = (mww_plugin.predict(block, "W6", drilled_to=bit).profile.set_index("md_m") for bit in (None, 2000))
    assert after.pore_sg[2010] < before.pore_sg[2010] - 0.15
    assert after.pore_sg[2800] > before.pore_sg[2800] - 0.03


def test_shale_drilled_underbalanced_is_not_capped_by_its_mud(opened):
    toy = surprise()
    toy.tables["mud"].loc[lambda mud: (mud.well == "W6") & (mud.md_m > 1500), "mud_weight_sg"] = 1.3
    result = mww_plugin.predict(opened(toy), "W6", drilled_to=BIT)
    assert result.profile.set_index("md_m").pore_sg[BIT + 5] == pytest.approx(toy.truth["W6"][BIT], abs=0.08)
    assert (result.look_ahead.clear_to_md_m, result.look_ahead.behind[:5]) == (BIT, "below")
    assert "ALREADY outside" in result.summary()


def test_with_no_logs_a_kick_raises_the_pressure_and_light_mud_lowers_nothing(opened):
    toy = surprise().drop("tests", "well == 'W6'").drop("mud", "well == 'W6'")
    del toy.logs["W6"]
    toy.tables["wells"]["status"] = np.where(toy.tables["wells"].well == "W6", "planned", "")
    toy.add("mud", well="W6", md_m=2200, mud_weight_sg=1.3)
    calm = mww_plugin.predict(opened(toy), "W6", drilled_to=2400).profile
    assert (calm.pore_sg >= calm.pore_pre_drill_sg - 1e-6).all()
    toy.add("tests", well="W6", kind="kick", md_m=2399, emw_sg=1.8)
    kicked = mww_plugin.predict(opened(toy), "W6", drilled_to=2400).profile.set_index("md_m")
    assert kicked.pore_sg[2399] == pytest.approx(1.8, abs=0.005)
    assert kicked.pore_sg.loc[2401:2450].min() > 1.76
    assert kicked.pore_sg[1000] == pytest.approx(kicked.pore_pre_drill_sg[1000], abs=0.1)


def test_only_a_leak_off_at_the_last_shoe_caps_the_open_hole(opened):
    def ahead(kind, *shoes):
        toy = Toy().drop("tests", "well == 'W6' and kind == 'LOT'")
        toy.add("tests", well="W6", kind=kind, md_m=1703, emw_sg=1.52)
        for shoe in shoes:
            toy.add("casing", well="W6", shoe_md_m=shoe)
        return mww_plugin.predict(opened(toy), "W6", drilled_to=1900).profile.query("md_m > 1900")

    for capped in (ahead("LOT", 1700), ahead("LOT")):
        assert capped.upper_sg.to_numpy() == pytest.approx(1.52, abs=1e-3)
        assert set(capped.upper_limit) == {"the last shoe's leak-off"}
        assert capped.upper_cased_sg.iloc[-1] > 1.7
    for free in (ahead("FIT", 1700), ahead("LOT", 1700, 1880)):
        assert (free.upper_sg == free.upper_cased_sg).all()


def test_the_weight_that_is_needed_is_not_rounded_up_out_of_a_narrow_window(real_data):
    warning = mww_plugin.predict(real_data / "data/blocks/volve", "15/9-F-5", drilled_to=1700).look_ahead
    assert warning.casing_by_md_m is None and 0 <= warning.heaviest_sg - warning.needed_sg < 0.01


def test_the_early_warning_agrees_with_the_profile(block):
    result = mww_plugin.predict(block, "W2", drilled_to=1700, mud=1.35)
    warning, profile = result.look_ahead, result.profile.set_index("md_m")
    clear, beyond = profile.loc[1701 : warning.clear_to_md_m], profile.loc[warning.clear_to_md_m + 1]
    assert len(clear) > 50
    assert ((clear.lower_sg <= 1.35) & (clear.upper_sg >= 1.35)).all()
    assert (beyond.lower_sg > 1.35, beyond.lower_limit) == (True, warning.limit)
    hole = profile.loc[warning.shoe_md_m + 1e-6 : warning.clear_to_md_m + 300]
    assert 0 <= warning.needed_sg - (hole.lower_sg.max() + 0.03) < 0.01
    assert warning.heaviest_sg == pytest.approx(hole.upper_sg.min() - 0.06)
    assert 1700 <= warning.margin_to_md_m < warning.clear_to_md_m
    heavy = mww_plugin.predict(block, "W2", drilled_to=1700, mud=2.3).look_ahead
    assert (heavy.clear_to_md_m, heavy.behind[:5]) == (1700, "above")


def test_tops_that_came_in_low_move_the_deeper_ones(block, tmp_path):
    prognosis = {top.name: top.md for top in block["W6"].picks}
    file = tmp_path / "tops.csv"
    file.write_text(f"Top;MD (m)\nSEAL;{prognosis['Seal'] + 60:.0f}\nDeep Shale;2900\n")
    result = mww_plugin.predict(block, "W6", drilled_to=1800, tops=file)
    moved = result.profile.groupby("formation").md_m.min()
    for name in ("Seal", "Reservoir", "Deep Shale"):
        assert moved[name] == pytest.approx(prognosis[name] + 60, abs=1)
    assert "Deep Shale cannot have come in yet" in result.summary()
    before = mww_plugin.predict(block, "W6").profile
    assert result.profile.pore_pre_drill_sg.to_numpy() == pytest.approx(before.pore_sg.to_numpy())
    with pytest.raises(InputError, match="no top called Sael"):
        mww_plugin.predict(block, "W6", tops=pd.DataFrame({"top": ["Sael"], "md_m": [1600]}))


def test_half_a_line_is_left_for_the_next_update(tmp_path, update):
    folder = cut(surprise()).write(tmp_path)
    for file, half in (("mud.csv", "W6,2100,1."), ("tests.csv", "W6,kick,2090,1.9"), ("logs/W6.las", "2100.5 9")):
        with (folder / file).open("a") as stream:
            stream.write(half)
    result = mww_plugin.predict(mww_plugin.open_block(folder), "W6", drilled_to=BIT)
    pd.testing.assert_frame_equal(result.profile, update.profile)
    assert "tests.csv looks half written" in result.summary()
    with (folder / "tests.csv").open("a") as stream:
        stream.write("\n")
    assert mww_plugin.predict(mww_plugin.open_block(folder), "W6", drilled_to=BIT).profile.pore_sg.max() > 1.89


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drilled_to": 3001}, "deeper than the TD"),
        ({"drilled_to": "9900ft"}, "deeper than the TD"),
        ({"drilled_to": 100}, "not yet below the seabed"),
        ({"drilled_to": float("nan")}, "not a depth"),
        ({"drilled_to": 2000, "method": "lstm"}, "use the method gsm"),
    ],
)
def test_a_bad_bit_is_named(block, options, cause):
    with pytest.raises(InputError, match=cause):
        mww_plugin.predict(block, "W6", **options)


@pytest.mark.parametrize("bit", [127, 300, 376.2, 3000])
def test_any_bit_from_the_seabed_to_td(block, bit):
    result = mww_plugin.predict(block, "W6", drilled_to=bit)
    assert result.profile.pore_sg.notna().all()
    assert result.plot("look_ahead").axes


def test_the_command_line(folder, tmp_path):
    arguments = ["predict", str(folder), "--target", "W6", "--out", str(tmp_path / "out"), "--units", "field"]
    assert CliRunner().invoke(app, [*arguments, "--drilled-to", "6890"]).exit_code != 0
    run = CliRunner().invoke(app, [*arguments, "--drilled-to", "6890ft"])
    assert "The bit is at 6,890 ft MD" in run.output
    assert "ppg is needed" in run.output
    manifest = json.loads((tmp_path / "out/run.json").read_text())
    assert "logs/W6.las" in manifest["inputs"]
    assert manifest["look_ahead"]["bit_md_m"] == pytest.approx(2100, abs=0.1)
    assert (tmp_path / "out/look_ahead.png").is_file()
    assert "upper_pre_drill_ppg" in pd.read_csv(tmp_path / "out/profile.csv")
