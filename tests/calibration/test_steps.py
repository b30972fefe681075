"""The steps of the statistical model, one by one, on numbers that can be worked by hand."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import without_spikes
from mww_plugin.calibration.pore.post_drill import pressure_from_mud, reading_beside_mud
from mww_plugin.calibration.pore.witnesses import CarryModel, RangeModel, Witnesses, side_by_side
from mww_plugin.calibration.stress.shoe_estimate import ShoeModel, ShoeSites
from mww_plugin.calibration.weighting import Decay, area_radius, posterior_mean, years_apart

DECAY = Decay(distance=1000, falloff=2, burial=200, burial_power=1, age=5, other_unit=0.5)
PLAIN = CarryModel(DECAY, depth_share=1e-12, regional_share=0)


def witnesses(values, distance, noise=1.0, **others):
    """One place, with a witness for each value."""
    column = np.array(values, float)[:, None]

    def each(value):
        return np.broadcast_to(np.reshape(np.array(value, float), (-1, 1)), column.shape)

    apart = {
        "burial_difference": 0,
        "deeper": 0,
        "other_unit": 0,
        "sealing": 0,
        "barrier": 0,
        "years": 0,
        "like_seabed": 1,
    } | others
    return Witnesses(
        values=np.array([column] * 2),
        noise=np.array([each(noise)] * 2),
        share=np.ones((2, *column.shape)),
        distance=each(distance),
        burial=np.array([3000.0]),
        stress=np.array([1.0]),
        **{name: each(value) for name, value in apart.items()},
    )


def test_variance_doubles_at_each_scale_and_the_factors_multiply():
    assert DECAY.variance(np.array(0), np.array(0), np.array(0)) == 1
    assert DECAY.variance(np.array(1000), np.array(200), np.array(1)) == pytest.approx(2 * 2 * 1.5)
    assert DECAY.variance(np.array(0), np.array(0), np.array(0), 1.0) == constants.SEALED_VARIANCE


def test_mud_ages_and_a_measurement_hardly_does():
    assert DECAY.weight(np.array(2.0), 1.0, np.array(5)) == pytest.approx(1 / 4)
    assert DECAY.weight(np.array(2.0), 0.01, np.array(5)) == pytest.approx(1 / 1.01**2)


def test_missing_dates_favour_no_well():
    assert list(years_apart(2020, np.array([2000, np.nan, 2010]))) == [20, 15, 10]
    assert list(years_apart(np.nan, np.array([2000, 2010]))) == [10, 0]
    assert list(years_apart(2020, np.array([np.nan, np.nan]))) == [0, 0]


def test_the_estimate_is_the_mean_by_inverse_variance():
    assert witnesses([0.2, 0.5], [0, 1000]).estimate(PLAIN).value == pytest.approx((0.2 + 0.5 / 2) / 1.5)


def test_a_measurement_next_door_outweighs_ten_mud_records():
    found = witnesses([0.6] + [0.2] * 10, [50] + [1000] * 10, [0.02] + [1] * 10).estimate(CarryModel(DECAY))
    assert found.value > 0.5


def test_noisy_witnesses_are_drawn_towards_their_surroundings():
    found = witnesses([0.0, 1.0], [0, 1e7]).estimate(PLAIN._replace(regional_share=0.2))
    assert found.value == pytest.approx(0.2 * 0.5, abs=1e-6)


def test_the_range_grows_with_disagreement_and_with_distance():
    def upwards(values, distance):
        found = witnesses(values, distance)
        model = RangeModel(per_spread=1, per_stress=0.1, remoteness_power=0.5)
        return found.half_widths(found.estimate(PLAIN), found.joint_variance(DECAY), model)[1, 0]

    assert upwards([0.3], 0) == pytest.approx(0.1)
    assert upwards([0.3], 1000 * 3**0.5) == pytest.approx(0.2)
    assert upwards([0.1, 0.5], 1000) == pytest.approx(np.hypot(0.2, 0.1))


def test_rock_that_lies_deeper_than_in_its_offsets_raises_only_the_high_case():
    found, model = witnesses([0.3], 0, deeper=1000), RangeModel(per_stress=0.3, per_burial=0.4, low_side=1)
    assert found.half_widths(found.estimate(PLAIN), np.ones(1), model)[:, 0] == pytest.approx([0.3, 0.5])


def test_targets_side_by_side_keep_their_own_estimates():
    parts = [witnesses([0.2], 0), witnesses([0.1, 0.4, 0.9], [0, 500, 4000])]
    together = side_by_side(parts).estimate(CarryModel()).value
    assert together == pytest.approx([part.estimate(CarryModel()).value[0] for part in parts])


def test_few_wells_leave_a_parameter_at_its_default_and_many_move_it():
    steps, losses = np.array([-1.0, 0.0, 1.0]), np.array([0.12, 0.11, 0.10])
    assert abs(posterior_mean(steps, losses, 1, -(steps**2) / 2)) < 0.1
    assert posterior_mean(steps, losses, 100, -(steps**2) / 2) > 0.99


def test_the_area_reaches_further_among_few_far_wells():
    assert area_radius(np.array([1e3, 2e3, 3e3, 2e5])) == constants.AREA_RADIUS
    assert area_radius(np.array([1e5, 1.1e5])) == pytest.approx(3.3e5)


def test_routine_mud_says_normal_and_heavy_mud_says_its_usual_overbalance():
    assert pressure_from_mud(np.array([0.0, 0.25, 0.35, 0.9]), 0.12) == pytest.approx([0, 0, 0.15, 0.78])


@pytest.mark.parametrize(("reading", "believed"), [(0.75, 0.75), (0.85, 0.85), (0.97, 0.84), (1.5, 0.78), (0, 0.78)])
def test_a_plausible_reading_stands_and_a_wild_one_gives_way_to_the_mud(reading, believed):
    assert reading_beside_mud(np.array(reading), np.array(0.78), np.array(0.9), 0.12) == pytest.approx(believed)


@given(st.floats(0, 1.2), st.floats(-0.2, 1.2))
def test_a_wells_pressure_follows_its_mud_with_no_cliff(mud, reading):
    muds = np.array([mud, mud + 0.01])
    pressure = reading_beside_mud(np.full(2, reading), pressure_from_mud(muds, 0.12), muds, 0.12)
    assert abs(pressure[1] - pressure[0]) <= 0.02


def test_a_pill_fades_out_with_no_cliff_and_a_rise_that_is_held_stays():
    depth, overburden = np.array([1000.0, 1100, 1200]), np.full(3, 2.2)
    believed = [
        without_spikes(depth, np.array([1.2, each, 1.2]), overburden)[0][1] for each in np.arange(1.2, 1.6, 0.01)
    ]
    assert np.abs(np.diff(believed)).max() < 0.0101 and max(believed) == pytest.approx(1.35) and believed[-1] == 1.2
    assert list(without_spikes(depth, np.array([1.2, 1.9, 1.9]), overburden)[0]) == [1.2, 1.9, 1.9]


def test_mud_far_over_the_overburden_is_not_believed_though_its_neighbours_agree():
    weight, overburden = np.array([2.04, 2.1, 2.12, 1.45, 1.4]), np.array([1.1, 1.15, 1.35, 1.4, 1.7])
    dropped = without_spikes(np.array([134.0, 149, 291, 330, 600]), weight, overburden)[1]
    assert dropped.tolist() == [True, True, True, False, False]


def test_a_leak_off_is_carried_with_effective_stress_and_overpressure():
    def site(stress, overpressure):
        return ShoeSites(*(np.array([each]) for each in (0.0, 0.0, 2000.0, stress, overpressure, "a", np.nan, 0.0)))

    model = ShoeModel(stress_power=1, coupling=0.25)
    assert model.estimate(site(0.8, 0.2), np.array([0.65]), site(1.0, 0.6)) == pytest.approx(0.6 / 0.8 + 0.15)


def test_every_constant_is_used_and_few_are_tuned():
    package = Path(constants.__file__).parents[1]
    code = "".join(path.read_text("utf-8") for path in package.rglob("*.py") if path.name != "constants.py")
    names = re.findall(r"^(\w+) = _row", Path(constants.__file__).read_text("utf-8"), re.MULTILINE)
    assert len(set(names)) == len(constants.TABLE)  # a name that is given twice would replace the first
    assert [name for name in names if not re.search(rf"\b{name}\b", code)] == []
    # The limit is for the model of the window. These three answer other questions, and are scored apart.
    others = ("Correlation by log shape", "The chance of enlarged hole", "The well's architecture")
    parts = re.split(r"^# ", Path(constants.__file__).read_text("utf-8"), flags=re.MULTILINE)
    assert 40 < sum(len(re.findall(r", (FITTED|TUNED), ", part)) for part in parts if not part.startswith(others)) < 60
