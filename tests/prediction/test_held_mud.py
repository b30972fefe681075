"""While drilling, nothing is advised towards a kick. The toy block is synthetic."""

import pytest
from toy_block import Toy

import mww_plugin

BIT, HELD = 1900, 1.62


def weighted_up():
    """W6 has no logs or tests. Its mud has just risen far above all that its offsets needed."""
    toy = Toy(peaks=(1.15, 1.1, 1.2, 1.15, 1.1, 1.15, 1.15)).drop("tests", "well == 'W6'").drop("mud", "well == 'W6'")
    del toy.logs["W6"]
    for md, weight in ((1000, 1.15), (1500, 1.2), (1700, 1.3), (1800, 1.45), (1850, HELD), (BIT, HELD)):
        toy.add("mud", well="W6", md_m=md, mud_weight_sg=weight)
    return toy.add("casing", well="W6", shoe_md_m=1600)


def updated(opened, toy, **options):
    result = mww_plugin.predict(opened(toy), "W6", drilled_to=BIT, **options)
    return result, result.profile.set_index("md_m")


def test_on_mud_alone_the_pressure_and_the_mud_are_held_and_no_loss_is_invented(opened):
    result, profile = updated(opened, weighted_up(), mud=1.3)
    at_bit, ahead = profile.loc[BIT], profile.loc[BIT + 1 : BIT + 300]
    assert at_bit.pore_sg > at_bit.pore_pre_drill_sg + 0.3
    assert ahead.pore_sg.min() > at_bit.pore_sg - 0.01
    assert ahead.pore_high_sg.iloc[-1] > at_bit.pore_sg + 0.2
    assert profile.mud_weight_sg.loc[BIT + 1 :].min() >= HELD
    assert ahead.mud_weight_sg.is_monotonic_increasing
    assert ahead.upper_sg.iloc[:50].min() > at_bit.upper_sg - 0.03
    assert result.look_ahead.needed_sg >= result.look_ahead.held_sg == HELD
    assert result.look_ahead.no_window is None


def test_pressure_that_is_only_held_does_not_raise_the_stresses(opened):
    result, profile = updated(opened, weighted_up())
    gain = (profile.upper_cased_sg - profile.upper_pre_drill_sg).loc[[BIT + 10, 3000]]
    assert profile.pore_sg[3000] > profile.pore_sg[BIT]
    assert result.earth.rock.rows.sg(result.earth.pore - result.earth.original_pore)[-1] > 0.2
    assert gain[3000] < gain[BIT + 10] / 2


@pytest.mark.parametrize(
    ("kind", "md", "cause"), [("LOT", 1603, "the last shoe's leak-off"), ("loss", 1750, "losses in the open hole")]
)
def test_a_conflict_is_no_window_and_never_a_cut(opened, kind, md, cause):
    result, profile = updated(opened, weighted_up().add("tests", well="W6", kind=kind, md_m=md, emw_sg=1.58))
    ahead = profile.loc[BIT + 1 :]
    assert result.look_ahead.no_window == cause
    assert "Cure or case" in result.summary()
    assert ahead.mud_weight_sg.min() >= HELD
    assert ahead.stability_reason.iloc[:300].str.endswith("cure or case").all()


def test_a_new_shoe_cases_off_the_losses_but_is_no_reason_to_cut(opened):
    toy = weighted_up().add("tests", well="W6", kind="loss", md_m=1750, emw_sg=1.58)
    result, profile = updated(opened, toy.add("casing", well="W6", shoe_md_m=BIT - 2))
    assert result.look_ahead.no_window is None
    assert profile.mud_weight_sg.loc[BIT + 1 :].min() >= HELD


def test_a_pill_is_not_held(opened):
    toy = weighted_up().add("mud", well="W6", md_m=1880, mud_weight_sg=2.0)
    assert updated(opened, toy)[0].look_ahead.held_sg == HELD


def test_the_mud_of_the_top_hole_is_not_held_below_it(opened):
    toy = weighted_up().add("mud", well="W6", md_m=250, mud_weight_sg=1.4)
    for bit in (260, 700):
        profile = mww_plugin.predict(opened(toy), "W6", drilled_to=bit).profile.set_index("md_m")
        assert profile.mud_weight_sg[900] < 1.3


def test_a_real_ramp(real_data):
    result = mww_plugin.predict(real_data / "data" / "blocks" / "tampen", "34/10-35", drilled_to=3780)
    profile = result.profile.set_index("md_m")
    ahead = profile.loc[3781:4080]
    assert ahead.mud_weight_sg.min() >= 1.91
    assert ahead.pore_sg.min() > profile.pore_sg[3780] - 0.01
    assert profile.upper_sg.loc[3781:].min() > 1.91
    assert "do not cut it" in result.summary()
