"""Kick tolerance, casing seats and verdicts, on wells simple enough to work by hand."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from plan_cases import SURGE, SWAB, annulus, check_sections, conditions, tolerance_by_trial

from mww_plugin import InputError, Settings
from mww_plugin.block.shoe import Shoe
from mww_plugin.common.units import FIELD, METRIC
from mww_plugin.planning.holes import hole_of
from mww_plugin.planning.kick import kick_tolerance
from mww_plugin.planning.programme import make_programme
from mww_plugin.planning.seats import Search, Start
from mww_plugin.workflows.plan.summary import failure_lines, verdict_line

NO_KICK = {"kick_small_hole_m3": 0, "kick_large_hole_m3": 0, "kick_intensity_sg": 0}


def tolerance(well, shoe, bit, hole, mud, strength):
    top, base = well.row_at(shoe), well.row_at(bit)
    return kick_tolerance(well, top, base, hole_of(hole, well.settings), np.full(base - top + 1, mud), strength)


def planned(well, **options):
    return make_programme(well, well, **options)


def shoes_of(programme):
    return [each.shoe.md for each in programme.verdicts]


def rows_of(programme):
    tolerances = [each.section.tolerance(each.mud) for each in programme.verdicts]
    return [
        {
            "top_md_m": programme.well.md[each.section.top],
            "shoe_md_m": each.shoe.md,
            "hole_in": each.shoe.hole,
            "riserless": each.section.open_top and programme.well.datum.offshore,
            "mud_weight_sg": each.mud.max(),
            "kick_tolerance_m3": found.volume if found else math.nan,
            "status": each.status(METRIC),
        }
        for each, found in zip(programme.verdicts, tolerances, strict=True)
    ]


def ramp(*points):
    return lambda burial: np.interp(burial, points[::2], points[1::2])


# Kick tolerance


def test_kick_tolerance_where_the_gas_is_longest_at_the_shoe():
    # Shoe at 2,000 m of 1.80 sg, bit at 3,000 m, mud 1.50, kick 1.48 + 0.06. In metres of water:
    # the shoe takes 3,600, and carries 4,620 - 1,500 = 3,120 with no gas, so 480 / (1.50 - 0.25) = 384 m of gas.
    at_shoe = 384 * annulus(12.25, 5) * 3600 / 4620
    entering = 150 * annulus(12.25, 8) + 234 * annulus(12.25, 5)
    found = tolerance(conditions(3000, 1.48, 2.2), 2000, 3000, 12.25, 1.5, 1.8)
    assert at_shoe < entering and found.volume == pytest.approx(at_shoe, rel=1e-3) == pytest.approx(18.96, abs=0.02)


def test_kick_tolerance_where_the_gas_is_longest_around_the_collars():
    # 1.65 x 2,500 - (1.56 x 3,000 - 1.55 x 500) = 220 m of water, or 169.2 m of gas, of which 150 m beside collars.
    expected = 150 * annulus(8.5, 6.5) + (220 / 1.3 - 150) * annulus(8.5, 5)
    assert tolerance(conditions(3000, 1.5, 2.2), 2500, 3000, 8.5, 1.55, 1.65).volume == pytest.approx(
        expected, rel=1e-3
    )


def test_overbalance_earns_no_kick_tolerance_since_gas_can_be_swabbed_in():
    well = conditions(3000, 1.0, 2.2)
    expected = (1.6 - 1.5) * 2000 / 1.25 * annulus(17.5, 5) * 3200 / 4500
    assert tolerance(well, 2000, 3000, 17.5, 1.5, 1.6).volume == pytest.approx(expected, rel=1e-3)


def test_a_kick_that_breaks_the_shoe_with_no_gas_leaves_no_tolerance():
    assert tolerance(conditions(3000, 1.7, 2.2), 1000, 3000, 12.25, 1.6, 1.8).volume == 0


def test_the_worst_depth_of_the_bit_need_not_be_the_last():
    well = conditions(3125, ramp(2300, 1.1, 2375, 1.55, 2450, 1.1), 2.2)
    found = tolerance(well, 1800, 3125, 12.25, 1.5, 1.72)
    assert well.md[found.bit] == 2500
    assert found.volume == pytest.approx(
        tolerance_by_trial(well.md, well.tvd, 1800, 2500, 12.25, 1.5, 1.55, 1.72), 0.01
    )


def test_weak_rock_below_a_strong_shoe_sets_the_tolerance():
    well = conditions(3125, 1.44, ramp(2174, 2.2, 2175, 1.62, 2176, 2.2))
    found = tolerance(well, 1800, 3125, 12.25, 1.5, 2.0)
    assert well.md[found.weak_point] == 2300
    by_trial = [
        tolerance_by_trial(well.md, well.tvd, 2300, bit, 12.25, 1.5, 1.44, 1.62) for bit in range(2525, 3126, 50)
    ]
    assert found.volume == pytest.approx(min(by_trial), 0.02)


@pytest.mark.parametrize("seed", range(12))
def test_kick_tolerance_agrees_with_bubbles_tried_one_by_one(seed):
    random = np.random.default_rng(seed)
    pore, hole, shoe = random.uniform(1.1, 1.7), (17.5, 12.25, 8.5, 6)[seed % 4], int(random.integers(1200, 2400))
    mud, strength = pore + random.uniform(0.03, 0.06), pore + random.uniform(0.13, 0.2)
    well = conditions(shoe + 1400, pore, 2.5, tilt=seed % 3 * 25)
    by_trial = min(
        tolerance_by_trial(well.md, well.tvd, shoe, bit, hole, mud, pore, strength) for bit in (shoe + 1000, well.td)
    )
    assert tolerance(well, shoe, well.td, hole, mud, strength).volume == pytest.approx(by_trial, rel=0.01)


# Seats


def test_seats_follow_the_staircase_of_the_textbook():
    # Pore is 1.03 down to 1,000 m and then gains 0.0003 a metre; the upper bound is 1.30 at 525 m and gains 0.0002.
    # A shoe at s allows a round mud under upper(s) - 0.06, which holds pore pressure of 0.03 less, down to:
    def reach(shoe):
        mud = math.floor((1.30 + 0.0002 * (shoe - 525) - SURGE) * 100 + 1e-6) / 100
        return 1000 + (mud - SWAB - 1.03) / 0.0003

    def well(td):
        pore, upper = ramp(875, 1.03, 3875, 1.93), ramp(400, 1.3, 4400, 2.1)
        made = conditions(td, pore, upper, **NO_KICK)
        floor = np.where(made.md < 525, made.upper, upper(made.md - 125))
        return replace(made, upper=floor, strength=floor, leak_off=floor)

    first, second, third = reach(525), reach(reach(525)), reach(reach(reach(525)))
    assert [round(each) for each in (first, second, third)] == [1600, 2300, 2767]
    counts = [
        len(planned(well(int(td))).verdicts) for td in (first - 5, first + 40, second - 5, second + 40, third - 9)
    ]
    assert counts == [3, 4, 4, 5, 5]
    assert shoes_of(planned(well(2760))) == pytest.approx([195, 525, 1600, 2300, 2760], abs=25)


def test_the_design_kick_costs_a_string_that_the_window_alone_would_not():
    curves = (2000, ramp(1000, 1.03, 1875, 1.4), 1.75)
    assert len(planned(conditions(*curves, **NO_KICK)).verdicts) == 3
    assert len((with_kick := planned(conditions(*curves))).verdicts) == 4 and with_kick.ok


def test_no_open_hole_is_longer_than_the_limit():
    assert np.diff(shoes_of(planned(conditions(3500, 1.03, 1.9)))).max() <= 1500
    assert len(planned(conditions(3500, 1.03, 1.9, longest_open_hole_m=3100, **NO_KICK)).verdicts) == 3


def test_a_shoe_goes_to_the_best_rock_within_its_leeway():
    well = conditions(2600, 1.03, 1.9)
    for shale in (1200, 1950):
        quality = 3.0 * (np.abs(well.md - shale) < 20)
        assert shoes_of(planned(replace(well, seat_quality=quality)))[2] == pytest.approx(shale, abs=20)


@pytest.mark.parametrize(("practice", "mud"), [(1.0, 1.13), (1.27, 1.27), (1.9, 1.44)])
def test_mud_follows_the_offsets_practice_as_far_as_the_margins_allow(practice, mud):
    well = conditions(2500, 1.1, 1.5, practice=practice, **NO_KICK)
    assert planned(well, shoes=[Shoe(195), Shoe(525), Shoe(1500)]).verdicts[-1].mud.max() == mud


def random_well(seed, **rules):
    random = np.random.default_rng(seed)
    td, knots = int(random.integers(1500, 4500)), np.arange(0, 4600, 150)

    def noisy(values, size):
        return ramp(*np.column_stack([knots, values + random.normal(0, size, len(knots))]).ravel())

    pore = 1.03 + np.clip((knots - random.uniform(700, 2500)) / 1500, 0, 1) * random.uniform(0, 0.65)
    upper = pore + (1.75 + 0.35 * np.minimum(knots / 2500, 1) - pore) * random.uniform(0.25, 0.75)
    return conditions(
        td,
        noisy(pore, 0.01),
        noisy(upper, 0.03),
        strength=noisy(upper, 0.05),
        collapse=noisy(pore - 0.05, 0.07),
        practice=noisy(pore + 0.15, 0.1),
        water=(None, 80.0, 350.0)[seed % 3],
        tilt=float(random.choice([0, 0, 40])),
        **rules,
    )


def fewest_by_brute_force(well):
    """Tries every row as a seat below every other, with weights in hundredths. None if TD cannot be reached."""
    seats = set(np.flatnonzero((well.burial >= 70 + 30) & (well.burial <= 400)))
    for count in range(2, 8):
        if well.last in seats:
            return count
        deepest = 0
        for top in seats:
            rows = slice(top, top + 1501)
            lightest = np.ceil(np.maximum.accumulate(np.maximum(well.lower[rows] + SWAB, 1.0)) * 100 - 1e-5) / 100
            heaviest = np.minimum(np.minimum.accumulate(well.upper[rows]), well.strength[top]) - SURGE
            deepest = max(deepest, top + int((lightest <= heaviest + 1e-6).sum()) - 1)
        seats = set(range(min(seats) + 30, deepest + 1))
    return None


@pytest.mark.parametrize("seed", range(24))
def test_no_choice_of_seats_has_fewer_sections(seed):
    well = random_well(seed, **NO_KICK)
    programme = planned(well)
    assert (len(programme.verdicts) if programme.ok else None) == fewest_by_brute_force(well)


@pytest.mark.parametrize("seed", [1, 3, 5, 6])
def test_with_a_design_kick_no_other_seats_get_deeper(seed):
    well, ladder = random_well(seed, kick_large_hole_m3=6), (26.0, 17.5, 12.25, 8.5)
    search = Search(well, Start(70))
    deepest = search.reach(70, ladder[0])
    for size in ladder[1:]:
        deepest = max(deepest, *(search.reach(top, size) for top in range(100, deepest + 1, 47)))
    assert Search(well, Start(70)).deepest(ladder)[-1] >= deepest > 1000


def test_every_ok_section_keeps_every_rule_and_the_sections_run_unbroken_to_td():
    outcomes = []
    for seed in range(100, 130):
        well, random = random_well(seed), np.random.default_rng(seed)
        chosen = planned(well)
        check_sections(rows_of(chosen), well)
        assert chosen.ok == (chosen.obstacle is None)
        # The same programme as a user might change it.
        moved = [
            Shoe(each.shoe.md + random.integers(-14, 15) * (each.shoe.md < well.td - 50), each.shoe.hole, mud=mud)
            for each in chosen.verdicts
            for mud in [each.mud.max() + random.normal(0, 0.03)]
        ]
        judged = rows_of(planned(well, shoes=moved))
        check_sections(judged, well)
        outcomes.append((chosen.ok, np.mean([row["status"] == "ok" for row in judged])))
    whole, sections = np.mean(outcomes, axis=0)
    assert 0.5 < whole < 1 and 0.3 < sections < 0.9


# Datums


def test_riserless_mud_is_its_own_density_under_the_sea():
    # At 400 m below the seabed in 1,000 m of water, 1.25 sg of fluid is 1.07 sg from the drill floor.
    well = conditions(1425, 1.2, 1.5, water=1000.0, practice=1.25)
    top_hole = planned(well).verdicts[1]
    assert top_hole.section.open_top and not top_hole.failures and top_hole.mud.max() == 1.25
    assert top_hole.equivalent_mud[-1] == pytest.approx((1.03 * 1000 + 1.25 * 400) / 1425)
    assert top_hole.section.mud_range == pytest.approx((1.2 + SWAB, 1.5 - SURGE))
    with_riser = planned(well, shoes=[Shoe(1095), Shoe(1425, mud=1.25, riserless=False)]).verdicts[1]
    assert "over minimum stress" in with_riser.status(METRIC)


def test_hole_with_no_preventer_may_not_go_deeper_than_its_limit():
    programme = planned(conditions(1500, 1.03, 1.9), shoes=[Shoe(195), Shoe(725)])
    assert programme.verdicts[1].status(METRIC) == "drilled with no preventer 200 m deeper than top_hole_m allows"


def test_onshore_nothing_is_riserless_and_the_conductor_counts_from_the_ground():
    programme = planned(conditions(2500, 1.03, 1.9, water=None))
    assert programme.ok and shoes_of(programme)[0] == 78 and not any(row["riserless"] for row in rows_of(programme))
    assert all(math.isnan(each.riser_margin[0]) for each in programme.verdicts)


def test_the_riser_margin_is_the_textbooks():
    well, shoes = conditions(1900, 1.3, 2.0, water=375.0), [Shoe(470), Shoe(800), Shoe(1200)]
    # With the riser gone, the mud stands only to the seabed. The shallowest open rock, at 1,200 m, needs the most.
    needed = (1.3 * 1200 - 1.03 * 375) / 800
    for mud in (needed - 0.01, needed + 0.01):
        margin, held = planned(well, shoes=[*shoes, Shoe(1900, mud=mud)]).verdicts[-1].riser_margin
        assert margin == pytest.approx(needed - 1.3) and held == (mud > needed)


# When there is no plan


def test_a_closed_window_is_named_with_its_limits_and_its_size_and_no_bound_is_swapped():
    well = conditions(2500, 1.03, 1.6, collapse=ramp(1674, 1.0, 1675, 1.65, 1725, 1.65, 1726, 1.0))
    programme = planned(well)
    lines = failure_lines(programme, METRIC)
    assert not programme.ok and "No programme fits: the rules allow 1,799 m of 2,500 m" in verdict_line(
        programme, METRIC
    )
    assert lines[0] == (
        "There is no window from 1,800 to 1,850 m: at 1,800 m, collapse is 1.65 sg and minimum stress 1.60 sg,"
        " which is 0.14 sg too little room."
    )
    assert "from 5,906 to 6,070 ft" in failure_lines(programme, FIELD)[0]
    check_sections(rows_of(programme), well)

    stronger, lower = (float(re.search(rf"([\d.]+) sg {word}", lines[1])[1]) for word in ("stronger", "lower"))
    for short, opens in ((0.0, True), (0.02, False)):
        lifted = {name: getattr(well, name) + stronger - short for name in ("upper", "strength", "leak_off")}
        assert planned(replace(well, **lifted)).ok is opens
        assert planned(replace(well, lower=np.maximum(well.lower - lower + short, well.pore))).ok is opens


def test_a_limit_of_the_settings_is_named_as_the_remedy():
    programme = planned(conditions(3400, 1.03, 1.9, most_sections=2))
    assert "most_sections = 3" in failure_lines(programme, METRIC)[0]
    assert [bool(each.failures) for each in programme.verdicts] == [False, False, True]


@pytest.mark.parametrize("rows", [slice(1500, 1501), slice(2000, None), slice(0, 5)])
def test_a_section_with_an_unknown_row_is_never_ok(rows):
    well = conditions(2500, 1.03, 1.9)
    for values in (well.lower, well.upper, well.pore):
        values[rows] = np.nan
    for programme in (planned(well), planned(well, shoes=[Shoe(195), Shoe(525), Shoe(1800)])):
        first = well.md[rows][0]
        failing = [row for row in rows_of(programme) if row["top_md_m"] <= first <= row["shoe_md_m"]]
        assert not programme.ok and all("the window is unknown" in row["status"] for row in failing)
        check_sections(rows_of(programme), well)


# The user's own programme


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ({"mud": 1.33}, "ok"),
        ({"mud": 1.32}, "mud is 0.01 sg under pore pressure plus its margin from 1,500 to 2,500 m (most at 1,500 m)"),
        ({"mud": 1.86}, "mud is 0.02 sg over minimum stress less its margin from 1,500 to 2,500 m"),
    ],
)
def test_a_given_mud_is_judged_to_the_margin(last, status):
    shoes = [Shoe(195), Shoe(525), Shoe(1500), Shoe(2500, **last)]
    assert planned(conditions(2500, 1.3, 1.9), shoes=shoes).verdicts[-1].status(METRIC).startswith(status)


def test_a_shoes_own_test_replaces_the_expected_strength():
    shoes = [Shoe(195), Shoe(525), Shoe(1500, leak_off=1.42), Shoe(2500, mud=1.4)]
    status = planned(conditions(2500, 1.3, 1.9), shoes=shoes).verdicts[-1].status(METRIC)
    assert "0.04 sg over the shoe's strength" in status and "kick tolerance is" in status


def test_mud_raised_later_in_a_section_acts_on_all_its_open_hole():
    well = conditions(2500, 1.1, ramp(1400, 1.5, 2400, 2.2))
    mud = np.where(well.md > 2300, 1.6, np.nan)
    status = planned(well, shoes=[Shoe(195), Shoe(525), Shoe(1500)], mud=mud).verdicts[-1].status(METRIC)
    assert "0.16 sg over minimum stress less its margin from 1,500 to" in status


def test_a_hole_size_has_its_own_margins_and_kick():
    rules = Settings(holes=[{"hole_in": 8.5, "lower_margin_sg": 0.1, "kick_m3": 40.0}])
    shoes = [Shoe(195), Shoe(525, 26), Shoe(1500, 17.5, mud=1.35), Shoe(2500, 8.5, mud=1.35)]
    large, small = planned(replace(conditions(2500, 1.3, 2.1), settings=rules), shoes=shoes).verdicts[2:]
    assert not large.failures and [each.kind for each in small.failures] == ["light", "kick"]


@pytest.mark.parametrize(
    ("shoes", "message"),
    [
        ([Shoe(50)], "outside the hole"),
        ([Shoe(8200)], "Check it and its unit"),
        ([Shoe(195), Shoe(900), Shoe(900.2)], "two shoes at 900 m"),
        ([Shoe(500, 12.25), Shoe(900, 17.5)], "wider than the one above"),
        ([Shoe(200 + 50 * each) for each in range(30)], "the limit is 20"),
    ],
)
def test_impossible_casing_is_refused(shoes, message):
    with pytest.raises(InputError, match=message):
        planned(conditions(2500, 1.03, 1.9), shoes=shoes)
