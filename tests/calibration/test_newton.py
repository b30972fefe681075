import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares

from mww_plugin.calibration.newton import Trial, most_probable

DEPTH = np.linspace(0, 4, 40)


@given(st.integers(0, 1000), st.floats(0.2, 3.0))
def test_it_finds_what_scipy_finds_whether_or_not_a_bound_holds(seed, highest_decay):
    sonic = 60 + 130 * np.exp(-0.9 * DEPTH) + np.random.default_rng(seed).normal(0, 3, len(DEPTH))
    start, lowest, highest = np.array([50.0, 60.0, 0.1]), [0, 0, 0.05], [200, 300, highest_decay]

    def misses(trend):
        return trend[0] + trend[1] * np.exp(-trend[2] * DEPTH) - sonic

    def try_at(trend):
        fading = np.exp(-trend[2] * DEPTH)
        slopes = np.array([np.ones(len(DEPTH)), fading, -trend[1] * DEPTH * fading])
        return Trial(misses(trend) @ misses(trend) / 2, slopes @ misses(trend), slopes @ slopes.T)

    found, cost = most_probable(try_at, start, np.array(lowest), np.array(highest))
    expected = least_squares(misses, start, bounds=(lowest, highest), ftol=1e-12)
    assert cost == pytest.approx(expected.cost, rel=1e-4)
    assert found == pytest.approx(expected.x, rel=0.01, abs=0.05)
