from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mww_plugin.physics.strength import friction_slope
from mww_plugin.physics.vertical_well import hoop_collapse_pressure, vertical_breakdown_pressure
from mww_plugin.physics.wall import Wall


@st.composite
def walls(draw, vertical=False):
    shmin = draw(st.floats(48, 70))
    return Wall(
        sv=69.0,
        shmin=shmin,
        shmax=shmin * draw(st.floats(1, 1.2)),
        pore=draw(st.floats(28, 40)),
        poisson=draw(st.floats(0.1, 0.45)),
        ucs=draw(st.floats(4, 70)),
        friction=draw(st.floats(15, 45)),
        tensile=draw(st.floats(0, 5)),
        inclination=0.0 if vertical else draw(st.floats(0, 120)),
        azimuth=draw(st.floats(0, 360)),
    )


@given(walls(vertical=True))
def test_a_vertical_well_gives_the_closed_forms(wall):
    hoop = hoop_collapse_pressure(wall.shmax, wall.shmin, wall.pore, wall.ucs, wall.friction)
    axial_stress = wall.sv + 2 * wall.poisson * (wall.shmax - wall.shmin)
    axial = wall.pore + (axial_stress - wall.pore - wall.ucs) / friction_slope(wall.friction)
    assert wall.collapse_pressure() == pytest.approx(max(hoop, axial), abs=1e-4)
    breakdown = vertical_breakdown_pressure(wall.shmax, wall.shmin, wall.pore, wall.tensile)
    assert wall.breakdown_pressure() == pytest.approx(breakdown, abs=1e-4)


@given(walls(), st.floats(0, 360))
def test_rotating_well_and_stress_together_changes_nothing(wall, turn):
    """Against the tensor built in map axes, with SH at any azimuth."""
    h, i, a = np.radians([turn, wall.inclination, wall.azimuth + turn])
    principal = np.array([[np.cos(h), np.sin(h), 0], [-np.sin(h), np.cos(h), 0], [0, 0, 1]])
    high_side = [np.cos(i) * np.cos(a), np.cos(i) * np.sin(a), -np.sin(i)]
    along = [np.sin(i) * np.cos(a), np.sin(i) * np.sin(a), np.cos(i)]
    axes = np.array([high_side, np.cross(along, high_side), along])
    tensor = axes @ principal.T @ np.diag([wall.shmax, wall.shmin, wall.sv]) @ principal @ axes.T
    np.testing.assert_allclose(wall.hole_stresses(), tensor[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]], atol=1e-4)


@given(walls(), st.booleans())
def test_the_safety_factor_is_one_at_the_collapse_pressure(wall, mogi):
    wall = replace(wall, mogi=mogi)
    collapse = wall.collapse_pressure()
    assert wall.safety_factor(collapse) == pytest.approx(1, abs=1e-3)
    assert wall.breakout_width(collapse + 0.01) == 0 < wall.breakout_width(collapse - 0.1)


@given(walls(vertical=True), st.floats(20, 110))
def test_a_vertical_wall_is_the_limit_of_an_inclined_one(wall, mud):
    tilted = replace(wall, inclination=1e-7)
    assert wall.safety_factor(mud) == pytest.approx(tilted.safety_factor(mud), rel=1e-4)
    assert wall.fails_in_shear(mud) == tilted.fails_in_shear(mud)


@given(walls())
def test_mogi_and_a_tolerated_breakout_never_need_heavier_mud(wall):
    assert replace(wall, mogi=True).collapse_pressure() <= wall.collapse_pressure() + 1e-3
    assert wall.collapse_pressure(60) <= wall.collapse_pressure()


@given(walls())
def test_the_worst_azimuth_is_as_bad_as_any(wall):
    for_collapse, for_breakdown = wall.worst_azimuths()
    assert replace(wall, azimuth=for_collapse).collapse_pressure() >= wall.collapse_pressure() - 0.1
    assert replace(wall, azimuth=for_breakdown).breakdown_pressure() <= wall.breakdown_pressure() + 0.3


@pytest.mark.parametrize("mogi", [False, True])
def test_a_missing_input_gives_no_answer_in_that_row_alone(mogi):
    wall = Wall(sv=69, shmax=60, shmin=52, pore=np.array([35, np.nan]), poisson=0.25, ucs=25, friction=30, mogi=mogi)
    for answer in (wall.collapse_pressure(), wall.breakdown_pressure(), wall.safety_factor(42)):
        assert list(np.isfinite(answer)) == [True, False]
