import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mww_plugin.physics import overburden, window
from mww_plugin.physics import pore_pressure as pp
from mww_plugin.physics.arrays import fill_gaps, running_mean, running_median
from mww_plugin.physics.lithology import Lithology, classify, gamma_lines


@given(st.floats(1, 60), st.floats(1, 8), st.sampled_from([np.nan, 3200.0]))
def test_bowers_velocity_and_pressure_are_inverses(stress, u, vmax):
    curve = {"a": 14, "b": 0.724, "v0": 1524, "vmax": vmax, "u": u}
    assert pp.bowers_pore_pressure(69, pp.bowers_velocity(stress, **curve), **curve) == pytest.approx(69 - stress)


def test_bowers_has_no_answer_below_v0():
    assert np.isnan(pp.bowers_pore_pressure(69, np.array([1500.0]), a=14, b=0.724))


def test_the_tapered_law_tends_to_eatons_and_never_reads_lower():
    lag = np.linspace(0, 0.5, 20)
    eaton = np.exp(-3 * lag)
    np.testing.assert_allclose(pp.tapered_eaton_share(lag, exponent=3, taper=1e-6), eaton, atol=1e-5)
    assert np.all(pp.tapered_eaton_share(lag, exponent=3, taper=0.5) <= eaton)


def test_a_well_that_climbs_takes_the_rock_off_again():
    burial = np.array([0.0, 1000, 2000, 1500])
    assert overburden.vertical_stress(burial, np.full(4, 2.0))[-1] == pytest.approx(2 * 1500 * overburden.GRAVITY)


def test_gaps_are_filled_only_up_to_a_length_and_never_at_the_ends():
    values = np.array([np.nan, 1, np.nan, 3, np.nan, np.nan, np.nan, 7, np.nan])
    filled = fill_gaps(np.arange(9.0), values, longest=2)
    np.testing.assert_array_equal(filled, [np.nan, 1, 2, 3, np.nan, np.nan, np.nan, 7, np.nan])
    np.testing.assert_allclose(running_mean(values, 3)[:4], [1, 1, 2, 3])


def test_a_cool_mudstone_is_shale_beside_a_hot_one_but_chalk_never_is():
    gamma = np.concatenate([np.full(1000, 80.0), np.full(1000, 15.0), np.full(400, 140.0)])
    clean, shale = gamma_lines(gamma)
    index = (gamma - clean) / (shale - clean)
    assert index[500] > 0.6 and index[1500] < 0.1


def test_lithologies():
    rocks = {
        Lithology.SHALE: (0.9, 110, 2.3, 0.4),
        Lithology.SAND: (0.1, 80, 2.35, 0.12),
        Lithology.CARBONATE: (0.1, 70, 2.5, 0.13),
        Lithology.SALT: (0.0, 67, 2.05, 0.0),
        Lithology.COAL: (0.3, 130, 1.4, 0.55),
        Lithology.UNKNOWN: (np.nan,) * 4,
    }
    for expected, values in rocks.items():
        logs = {
            name: np.full(3, value)
            for name, value in zip(("index", "sonic", "density", "neutron"), values, strict=True)
        }
        assert classify(**logs, resistivity=np.full(3, 20.0), burial=np.full(3, 2500.0))[1] == expected


def test_the_planned_weight_follows_practice_inside_the_margins_and_the_lower_bound_wins():
    weight, reason = window.plan_mud_weight(
        np.array([1.1, 1.4, 1.1, 1.6, 0.8, 1.1]),
        np.array([1.6, 1.6, 1.2, 1.5, 0.9, 1.6]),
        practice=np.array([1.3, 1.3, 1.3, 1.3, 1.05, np.nan]),
        pore_high=np.full(6, 1.25),
    )
    np.testing.assert_allclose(weight, [1.3, 1.4, 1.2, 1.6, 1.0, 1.25])
    assert len(set(reason)) == 5 and reason[0] == "offsets' practice"


@pytest.mark.parametrize("window", [10, 31])
def test_the_running_median_is_that_of_pandas(window):
    generator = np.random.default_rng(window)
    values = np.where(generator.random(300) < 0.5, generator.normal(size=300), np.nan)
    values[100:160] = np.nan
    expected = pd.Series(values).rolling(window, center=True, min_periods=4).median()
    np.testing.assert_allclose(running_median(values, window, fewest=4, at=np.ones(300, bool)), expected)
