"""Each equation on round numbers, with the arithmetic that gives the answer beside it."""

import numpy as np
import pytest

from mww_plugin.matching.ties import stretch
from mww_plugin.physics import elastic, overburden, pore_pressure, seismic_velocity, strength, stress, vertical_well
from mww_plugin.physics.wall import Wall

G, FOOT, PSI = 0.00980665, 0.3048, 0.00689476
ROCK = {"sv": 70, "shmax": 60, "shmin": 50, "pore": 30, "poisson": 0.25, "ucs": 20, "friction": 30}  # so q is 3


def near(value):
    return pytest.approx(value, rel=1e-4)


def test_pressures_of_columns():
    assert overburden.equivalent_mud_weight(29.42, 2000) == near(1.5)
    assert overburden.mud_pressure(1.5, 2000) == near(29.42)
    assert overburden.hydrostatic_pressure(1000, water_depth=100, brine=1.1) == near(G * (103 + 1100))
    assert overburden.hydrostatic_pressure(1000, water_table=200) == near(G * 824)
    weight = overburden.vertical_stress(np.array([0, 1000, 2000]), np.array([2.0, 2.2, 2.4]), water_depth=100)
    assert weight == near([G * 103, G * (103 + 2100), G * (103 + 4400)])


def test_densities():
    assert overburden.gardner_density(8**4) == near(2.48)
    assert overburden.miller_density(0) == near(0.3 * 2.65 + 0.7 * 1.03)
    assert overburden.miller_density(1000 * FOOT) == near(2.0046)  # 0.35 + 0.35 exp(-0.0035 * 565.3) = 0.3984 is pores
    assert overburden.amoco_density(np.linspace(0, 3125 * FOOT, 20001)).mean() == near(17.3 / 8.3454)


def test_eaton():
    assert pore_pressure.velocity(100) == near(3048)
    assert pore_pressure.normal_sonic(2000, mudline=200, matrix=60, decay=5e-4) == near(60 + 140 * 0.36788)
    assert pore_pressure.normal_resistivity(2000, mudline=0.5, growth=5e-4) == near(0.5 * 2.71828)
    assert pore_pressure.eaton_pore_pressure(60, 30, 0.8, exponent=3) == near(60 - 30 * 0.512)
    assert pore_pressure.tapered_eaton_share(0.1, exponent=3, taper=0.5) == near(0.85**2)
    assert pore_pressure.tapered_eaton_lag(0.85**2, exponent=3, taper=0.5) == near(0.1)
    assert pore_pressure.overpressure_ratio(40, 70, 30) == near(0.25)
    assert pore_pressure.pressure_from_ratio(0.25, 70, 30) == near(40)


def test_bowers_in_its_published_units():
    # V = 5,000 + 10 s^0.75 ft/s is 10,120 at 4,096 psi, and 15,000 at 10,000 psi.
    curve, speed = {"a": 10, "b": 0.75}, 10_120 * FOOT
    assert pore_pressure.bowers_pore_pressure(70, speed, **curve) == near(70 - 4096 * PSI)
    unloaded = pore_pressure.bowers_pore_pressure(70, speed, vmax=15_000 * FOOT, u=2, **curve)
    assert unloaded == near(70 - 10_000 * 0.4096**2 * PSI)


def test_clay_and_porosity():
    assert elastic.gamma_index(np.array([10, 70, 150]), 20, 120) == near([0, 0.5, 1])
    assert elastic.clay_volume(0.5, curvature=2) == near(1 / 3)
    assert elastic.density_porosity(2.245) == near(0.25)


@pytest.mark.parametrize(
    ("name", "speed", "clay", "carbonate", "shear"),
    [
        ("greenberg_castagna", 3000, 0.5, False, 1498.06),  # sand 1556.60 and shale 1441.72: means 1499.16 and 1496.96
        ("greenberg_castagna", 5000, 0.0, True, 2676.36),  # -1.377 + 5.08385 - 1.03049
        ("mudrock", 3000, 1.0, False, 1413.9),
        ("brocher", 2000, 1.0, False, 608.6),  # 0.7858 - 2.4688 + 3.1796 - 0.9904 + 0.1024
    ],
)
def test_shear_velocity(name, speed, clay, carbonate, shear):
    rock = elastic.RockLogs(speed, 2.4, clay, not carbonate, False, carbonate)
    assert elastic.SHEAR_CORRELATIONS[name](rock) == near(shear)


def test_moduli():
    # At Vp / Vs = 2 the shear modulus here is 10,000 MPa, and E and K are both 8/3 of it.
    assert elastic.dynamic_poisson(4000, 2000) == near(1 / 3)
    assert elastic.dynamic_youngs(4000, 2000, 2.5) == near(80_000 / 3)
    assert elastic.biot_coefficient(4000, 2000, 2.5, matrix_modulus=40_000) == near(1 / 3)
    assert np.isnan(elastic.dynamic_poisson(4000, 3000))
    assert elastic.linear_static(20_000, intercept=-820, slope=0.74) == near(13_980)
    static = elastic.lacy_static_youngs(2e6 * PSI, shale=np.array([1, 0, 0], bool), sand=np.array([0, 1, 0], bool))
    assert static / (1e6 * PSI) == near([0.1712 + 0.4668, 0.1172 + 0.9066, 0.072 + 0.844])
    assert elastic.horsrud_static_youngs(2000) == near(76 * 9.3827)


@pytest.mark.parametrize(
    ("name", "speed", "ucs"),
    [
        ("horsrud", 2000, 0.77 * 7.6211),
        ("lal", 2000, 10),
        ("chang", 2000, 1.35 * 6.0629),
        ("chang_gulf", 2000, 0.43 * 9.1896),
        ("zhang", 4000, 0.68 * 32),
        ("mcnally", 3048, 1200 * 0.027324),  # 100 us/ft
        ("militzer", 3048, 2701.2 / 145),
    ],
)
def test_unconfined_strength(name, speed, ucs):
    assert strength.correlated_ucs(name, speed) == near(ucs)


def test_friction_and_the_papers_strengths():
    assert strength.lal_friction(3000) == near(30)
    assert strength.plumb_friction(0.2, 0.3) == near(26.5 - 18.7 + 15.525)
    assert strength.ucs_from_cohesion(5, 30) == near(17.3205)
    assert strength.paper_tensile_strength(20_000, 0.5, ratio=10) == near(12.5)
    assert strength.paper_cohesion(4000, 2.5, 1 / 3, 0.5) == near(5.44e-3 * 4 / 3 * 6.25 * 256 * 1.39)
    assert strength.paper_friction(10, a2=10.75, b2=1) == near(20 + 2.654 * 0.30103)  # M = 3/4 gives log10(2)


def test_horizontal_stresses():
    assert stress.matthews_kelly_stress(70, 30, 0.75) == near(60)
    assert stress.stress_ratio(60, 70, 30) == near(0.75)
    assert stress.huang_stress(70, 30, 0.25) == near(30 + 40 / 3)
    assert stress.huang_stress(70, 30, 0.2, beta=0.25, biot=0.8) == near(24 + 46 / 2)
    strained = stress.poroelastic_stresses(70, 30, 0.25, 15_000, xi1=1e-3, xi2=5e-4)
    assert strained == near((30 + 40 / 3 + 10 + 3, 30 + 40 / 3 + 10 - 3))
    assert stress.tectonic_coefficients(*strained, 70, 30, 0.25, 15_000, biot=1) == near((1e-3, 5e-4))
    assert stress.frictional_minimum(70, 30, friction=0.75) == near(30 + 40 / 4)
    assert stress.depletion_stress_drop(9, 0.25) == near(6)


def test_a_vertical_wall():
    # The greatest effective hoop stress is 100 - Pw, and the strength is 20 + 3 (Pw - 30).
    wall = Wall(**ROCK, tensile=2, angles=1800)
    assert vertical_well.hoop_collapse_pressure(60, 50, 30, 20, 30) == near(42.5)
    assert wall.collapse_pressure() == near(42.5)
    assert vertical_well.vertical_breakdown_pressure(60, 50, 30, 2) == near(150 - 60 - 30 + 2)
    assert wall.breakdown_pressure() == near(62)
    # Under 40 MPa the hoop stress is 40 + 20 cos 2t, which passes the strength of 50 within 30 degrees of its peak.
    assert wall.breakout_width(40) == pytest.approx(60, abs=0.2)
    assert wall.collapse_pressure(60) == pytest.approx(40, abs=0.02)
    # With Sv = 100 the axial stress, 70 + 5, is the greatest.
    assert Wall(**ROCK | {"sv": 100}).collapse_pressure() == near(30 + (75 - 20) / 3)


@pytest.mark.parametrize(("azimuth", "across"), [(0, 50), (90, 60)])
def test_a_horizontal_wall_is_a_vertical_one_between_sv_and_the_stress_across_it(azimuth, across):
    wall = Wall(**ROCK, inclination=90, azimuth=azimuth)
    assert wall.collapse_pressure() == near((210 - across - 20 + 60) / 4)
    assert wall.breakdown_pressure() == near(3 * across - 70 - 30)


def test_both_criteria_under_equal_stresses():
    # The effective stresses are 30 + d, 30 and 30 - d, with Pw = 60 - d. The strength is 20.
    equal = ROCK | {"sv": 60, "shmin": 60}
    assert Wall(**equal).collapse_pressure() == near(40)  # the load is d
    assert Wall(**equal).upper_shear_pressure() == near(80)
    assert Wall(**equal).safety_factor(50) == near(2)
    assert Wall(**equal, mogi=True).collapse_pressure() == near(60 - 40 / np.sqrt(3))  # the load is d sqrt(3) / 2


def test_an_oblique_wall_agrees_with_the_eigenvalues_of_kirschs_tensor():
    tilt, turn, t = np.radians(50), np.radians(35), np.radians(np.arange(0, 180, 0.1))
    along = np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)])
    side = np.array([-np.sin(turn), np.cos(turn), 0])
    axes = np.array([np.cross(side, along), side, along])
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = axes @ np.diag([30, 20, 40]) @ axes.T
    swing, shear = 2 * (xx - yy) * np.cos(2 * t) + 4 * xy * np.sin(2 * t), 2 * (yz * np.cos(t) - xz * np.sin(t))

    def tangential(mud):
        return np.linalg.eigvalsh(np.array([[xx + yy - swing - (mud - 30), shear], [shear, zz - swing / 4]]).T)

    wall = Wall(**ROCK, inclination=50, azimuth=35, angles=1800)
    (collapse,), (breakdown,) = wall.collapse_pressure(), wall.breakdown_pressure()
    assert tangential(collapse).max() == near(20 + 3 * (collapse - 30))
    assert tangential(breakdown).min() == pytest.approx(0, abs=1e-3)


def test_dix():
    # A second at 2,000 m/s and one at 3,000, both two-way.
    layers, impossible = seismic_velocity.dix_layers(np.array([1.0, 2.0]), np.sqrt([4e6, 6.5e6]))
    assert layers.velocity == near([2000, 3000]) and layers.depth == near([0, 1000, 2500]) and not impossible


def test_depth_is_stretched_between_ties_and_shifted_below():
    assert stretch(np.array([1050, 1200, 1400]), [1000, 1100, 1300], [1200, 1400, 1500]) == near([1300, 1450, 1600])
