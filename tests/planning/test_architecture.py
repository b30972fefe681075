"""Casing that follows the offsets', under the rules and the settings."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from plan_cases import conditions
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.block.shoe import Shoe
from mww_plugin.common.units import METRIC
from mww_plugin.planning.precedent import Flow, OffsetProgramme, OffsetSection, Precedent
from mww_plugin.planning.programme import make_programme
from mww_plugin.planning.seats import Search, Start
from mww_plugin.workflows.plan.conditions import tolerated_collapse
from mww_plugin.workflows.plan.ground import ground_of
from mww_plugin.workflows.plan.plan import plan_on
from mww_plugin.workflows.plan.precedent import as_top_hole_showed, with_top_hole
from mww_plugin.workflows.plan.summary import failure_lines

PEAKS = (1.3, 1.28, 1.32, 1.3)


def like(well, *offsets):
    """Each offset is a list of the burial and hole size of its sections."""
    programmes = (
        OffsetProgramme(f"W{number}", 1 / len(offsets), tuple(OffsetSection(z, z, z, hole) for z, hole in sections))
        for number, sections in enumerate(offsets)
    )
    return replace(well, precedent=Precedent(tuple(programmes)))


def casing_of(well, high=None):
    return [(each.section.base, each.shoe.hole) for each in make_programme(well, high or well).verdicts[1:]]


def cased_toy(*, offshore=True, top_mud=1.03, holes=(36, 17.5, 12.25, 8.5)):
    """Its offsets set their surface casing 900 m down, and the next in the seal."""
    toy = Toy(peaks=PEAKS, offshore=offshore).drop("mud", "md_m < 1100")
    tops, mudline = toy.tables["tops"].set_index(["well", "top"]).md_m, 125 if offshore else 8
    for well in ("W1", "W2", "W3"):
        strings = zip((mudline + 50, mudline + 900, tops[well, "Reservoir"] - 100, 3000), holes, strict=True)
        for md, hole in strings:
            toy.add("casing", well=well, shoe_md_m=md, hole_in=hole, string="open hole" if md == 3000 else "casing")
        toy.add("casing", well=well, shoe_md_m=500, hole_in=8.5, string="pilot hole")
        for md in (300, 600, 880):
            toy.add("mud", well=well, md_m=md, mud_weight_sg=top_mud)
    return toy


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cased_toy().write(tmp_path_factory.mktemp("cased"))


@pytest.fixture(scope="module")
def block(folder):
    return mww.open_block(folder)


@pytest.fixture(scope="module")
def planned(block):
    return mww.plan(block, "W0")


def test_shoes_and_sizes_are_those_of_most_offsets_even_where_fewer_would_do():
    well = conditions(2500, 1.03, 1.9)
    usual = [[(380, 24), (900 + shift, 16), (1800 + shift, 12.25), (2375, 8.75)] for shift in (-100, 0, 100)]
    found = casing_of(like(well, *usual, [(300, 17.5), (2375, 12.25)]))
    assert [size for _, size in found] == [24, 16, 12.25, 8.75] and len(casing_of(well)) == 3
    assert [row for row, _ in found] == pytest.approx([380, 900, 1800, 2375], abs=105)


def test_the_window_moves_an_offsets_shoe_no_further_than_it_must():
    offsets = [(400, 17.5), (1000, 12.25), (2375, 8.5)]
    weak = conditions(2500, 1.3, lambda burial: np.where((burial > 1100) & (burial < 1300), 1.42, 1.9), practice=1.4)
    weak = replace(weak, lower=np.where(weak.burial > 2000, 1.5, weak.lower), leak_off=weak.leak_off * 0 + 1.9)
    assert 1300 <= casing_of(like(weak, offsets))[1][0] <= 1345


def test_among_the_offsets_seats_the_one_where_the_mud_must_rise_is_taken():
    offsets = [[(400, 17.5), (shoe, 12.25), (2375, 8.5)] for shoe in (1100, 1800)]
    for step in (1250, 1650):
        well = conditions(2500, 1.03, 1.9, practice=lambda burial, step=step: np.where(burial > step, 1.5, 1.1))
        assert casing_of(like(well, *offsets))[1][0] == pytest.approx(step, abs=45)


def test_no_other_seats_cost_less():
    well = like(
        conditions(
            2300, lambda burial: np.interp(burial, [900, 2100], [1.03, 1.4]), lambda burial: 1.6 + burial / 5000
        ),
        [(300, 17.5), (700, 12.25), (2175, 8.5)],
        [(390, 17.5), (1900, 12.25), (2175, 8.5)],
    )
    search, ladder = Search(well, Start(70, 36)), (17.5, 12.25, 8.5)
    best = next(each for each in search.choices() if tuple(shoe.hole for shoe in each.shoes) == ladder)
    costs = well.precedent.seat_costs(70, well.last)

    def cost(first, last):
        rows = (70, first, last, well.last)
        fits = all(search.section(rows[n], rows[n + 1], size).fits() for n, size in enumerate(ladder))
        return costs.first[first] + costs.last[last] if fits else np.inf

    chosen = cost(*(well.row_at(shoe.md) for shoe in best.shoes[:2]))
    assert chosen <= min(cost(*rows) for rows in product(range(200, 401, 50), range(500, 2100, 50))) + 0.02 < np.inf


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ({}, [36, 17.5, 12.25, 8.5]),
        ({"water": None}, [26, 17.5, 12.25, 8.5]),
        ({"water": None, "hole_series": "standard"}, [36, 17.5, 12.25, 8.5]),
        ({"water": None, "hole_series": "slim"}, [17.5, 12.25, 8.5, 6]),
        ({"td_hole_in": 12.25}, [36, 26, 17.5, 12.25]),
    ],
)
def test_the_series_and_the_hole_at_td_set_the_sizes(rules, sizes):
    well = conditions(2500, 1.03, 1.9, **rules)
    programme = make_programme(well, well)
    assert programme.ok and [each.shoe.hole for each in programme.verdicts] == sizes


def test_a_hole_that_is_too_slim_at_td_fails_and_is_named_as_the_remedy():
    well = conditions(2500, 1.03, 1.9, td_hole_in=12.25)
    given = make_programme(well, well, shoes=[Shoe(195, 36), Shoe(525, 17.5), Shoe(1500, 12.25), Shoe(2500, 8.5)])
    assert given.verdicts[-1].status(METRIC) == "the hole at TD is slimmer than td_hole_in allows"
    well = conditions(2500, 1.03, 1.9, td_hole_in=12.25, hole_series="slim")
    assert "td_hole_in = 6" in " ".join(failure_lines(make_programme(well, well), METRIC))


def test_mud_rises_ahead_of_the_high_case_and_ends_at_its_heaviest():
    def earth(peak):
        def pore(burial):
            return np.interp(burial, [1500, 2375], [1.03, peak])

        return conditions(2500, pore, 2.0, practice=lambda burial: pore(burial) + 0.1)

    well, high, shoes = earth(1.4), earth(1.6), [Shoe(195), Shoe(525), Shoe(1200)]
    last = make_programme(well, high, shoes=shoes).verdicts[-1]
    assert len(last.mud_steps) > 2 and np.all(np.diff(last.mud) >= 0) and not last.failures
    ahead = high.pore[np.minimum(np.arange(last.section.top, well.last + 1) + 150, well.last)]
    assert np.all(last.mud >= np.minimum(ahead + 0.03 - 1e-6, last.mud[-1]))
    level, again = (
        make_programme(well, high, shoes=[*shoes, Shoe(2500, mud=last.mud[-1], start_mud=start)]).verdicts[-1].mud
        for start in (np.nan, last.mud[0])
    )
    assert set(level) == {last.mud[-1]} and again == pytest.approx(last.mud)


def test_no_weight_is_mixed_for_a_few_metres_below_the_shoe():
    well = conditions(2500, 1.03, 2.0, practice=lambda burial: np.where(burial < 1240, 1.15, 1.4))
    steps = make_programme(well, well, shoes=[Shoe(195), Shoe(525), Shoe(1190)]).verdicts[-1].mud_steps
    assert steps == [(1190, 1.4)]


def test_a_deeper_top_hole_is_no_remedy_where_an_offset_flowed():
    well = conditions(2500, lambda z: 1.03 * (z + 100) / (z + 125), lambda z: np.where(z < 700, 1.12, 1.9))
    remedy = re.compile(r"top_hole_m = \d+, if a site survey")
    assert remedy.search(" ".join(failure_lines(make_programme(well, well), METRIC)))
    well = replace(well, precedent=Precedent(flow=Flow(600, "W1")))
    assert not remedy.search(" ".join(failure_lines(make_programme(well, well), METRIC)))


def test_a_thin_weak_bed_sets_no_mud_and_a_thick_one_does():
    collapse = np.full(2000, 1.1)
    collapse[500:505] = collapse[1500:1540] = 1.6
    assert tolerated_collapse(collapse, 0.05)[[502, 1520]].tolist() == [1.1, 1.6]
    assert tolerated_collapse(collapse, 0.0)[502] == 1.6


def test_a_plan_takes_its_top_hole_sizes_and_seats_from_the_offsets(planned):
    sections, reservoir = planned.sections, planned.profile.query("formation == 'Reservoir'").md_m.min()
    assert planned.ok and sections.hole_in.tolist() == [36, 17.5, 12.25, 8.5]
    assert sections.shoe_md_m.tolist() == pytest.approx([175, 1025, reservoir - 100, 3000], abs=70)
    assert sections.mud_weight_sg[1] == 1.03 and sections.riserless[1] and sections.kick_chance[1] < 0.01
    top_hole = planned.profile[planned.profile.md_m <= sections.shoe_md_m[1]]
    assert np.all(top_hole.pore_high_sg <= 1.03 * (top_hole.tvd_m - 25) / top_hole.tvd_m + 1e-9)
    assert "Shallow gas is not assessed" in planned.summary() and "ready to kill a flow" in planned.summary()
    seats = planned.offset_programmes.query("hole_in == 12.25")
    assert set(seats.well) == {"W1", "W2", "W3"} and seats.md_m.tolist() == pytest.approx([reservoir - 100] * 3, abs=15)


@pytest.mark.parametrize(
    ("toy", "settings", "deepest"),
    [
        (lambda: cased_toy(top_mud=1.3), {}, 525),
        (lambda: cased_toy().add("events", well="W3", kind="connection_gas", md_m=800), {}, 750),
        (cased_toy, {"top_hole_m": 300}, 425),
    ],
)
def test_weighted_mud_gas_or_the_setting_keeps_the_top_hole_short(opened, toy, settings, deepest):
    sections = mww.plan(opened(toy()), "W0", settings={"block": settings}).sections
    assert deepest - 150 < sections.shoe_md_m[~sections.can_shut_in].max() <= deepest


def test_the_plan_says_why_its_top_hole_is_shorter_than_the_offsets(opened, planned):
    said = "The offsets' usually goes to 1,025 m, but the high case is not hydrostatic"
    assert said in mww.plan(opened(cased_toy(top_mud=1.3)), "W0").summary() and said not in planned.summary()


def far_away(toy):
    toy.tables["wells"].loc[2:, "x"] += 60000
    return toy


@pytest.mark.parametrize(
    "toy",
    [
        lambda: cased_toy().drop("mud", "md_m < 1100"),
        lambda: cased_toy().drop("mud", "md_m < 1100 and well != 'W1'"),
        lambda: far_away(cased_toy()),
    ],
    ids=["no record of the top hole", "one offset", "one near offset"],
)
def test_it_takes_two_near_records_of_sea_water_to_overrule_the_prediction(opened, toy):
    block = opened(toy())
    plan = mww.plan(block, "W0")
    assert plan.profile.pore_high_sg.equals(mww.predict(block, "W0").profile.pore_high_sg)
    top_hole = plan.profile[plan.profile.md_m.between(526, plan.sections.shoe_md_m[1])]
    assert np.all(top_hole.pore_high_sg <= top_hole.hydrostatic_sg + 0.03) and "hydrostatic in" not in plan.summary()


def test_the_plan_says_whose_sea_water_overruled_the_prediction_and_by_how_much(block, planned):
    predicted = mww.predict(block, "W0").profile
    lowered = (predicted.pore_high_sg - planned.profile.pore_high_sg)[predicted.md_m <= planned.sections.shoe_md_m[1]]
    said = re.search(r"W\d and W\d drilled the rock .* and ([\d.]+) sg in its high case", planned.summary())
    assert float(said[1]) == pytest.approx(lowered.max(), abs=0.015) and lowered.max() > 0.03


@pytest.mark.parametrize(
    "toy",
    [
        lambda: cased_toy().add("events", well="W3", kind="connection_gas", md_m=850),
        lambda: (
            cased_toy()
            .add("interpretations", well="W0", md_m=850, pore_sg=1.08)
            .add("interpretations", well="W0", md_m=1000, pore_sg=1.08)
        ),
    ],
    ids=["gas", "the user's curve"],
)
def test_the_prediction_stands_whole_from_the_first_sign_of_pressure(opened, toy):
    block = opened(toy())
    plan, predicted = mww.plan(block, "W0"), mww.predict(block, "W0").profile
    assert plan.profile.pore_high_sg[predicted.md_m >= 850].equals(predicted.pore_high_sg[predicted.md_m >= 850])
    assert 525 < plan.sections.shoe_md_m[1] < 850


@pytest.mark.parametrize("column", ["pore_basis", "pore_present_high_sg"])
def test_sea_water_overrules_neither_seismic_nor_a_charged_sand(planned, column):
    rows, profile = planned.earth.rock.rows, planned.ground.result.profile
    slow = profile.md_m.between(700, 760)
    raised = {name: profile[name] + 0.08 * slow for name in ("pore_sg", "pore_high_sg")}
    why = profile.pore_basis.mask(slow, "seismic") if column == "pore_basis" else raised["pore_sg"].where(slow)
    profile = profile.assign(**raised, **{column: why})
    precedent = with_top_hole(Precedent(planned.programme.well.precedent.programmes), rows, profile, own_evidence=True)
    assert 400 < precedent.top_hole < 700 - 125
    assert as_top_hole_showed(profile, rows, precedent).pore_sg[slow].tolist() == profile.pore_sg[slow].tolist()


def test_gas_in_hole_with_no_preventer_is_a_warning(opened, planned):
    plan = mww.plan(opened(cased_toy().add("events", well="W3", kind="kick", md_m=380)), "W0")
    assert any("W3 met gas or a flow" in each and "no preventer" in each for each in plan.warnings)
    assert not any("met gas" in each for each in planned.warnings)


def test_overruling_an_expected_overpressure_is_a_warning(planned):
    result = planned.ground.result
    raised = {
        name: result.profile[name] + 0.08 * result.profile.md_m.between(700, 760)
        for name in ("pore_sg", "pore_high_sg")
    }
    plan = plan_on(ground_of(replace(result, profile=result.profile.assign(**raised))), None)
    assert any("as hydrostatic, on the offsets' light mud" in each for each in plan.warnings)
    assert not any("as hydrostatic" in each for each in planned.warnings)


def test_a_bed_that_is_left_to_break_out_is_named(planned):
    result = planned.ground.result
    weak = result.profile.md_m.between(1700, 1704)
    profile = result.profile.copy()
    profile.loc[weak, ["collapse_sg", "lower_sg", "lower_limit"]] = 1.6, 1.6, "collapse"
    plan = plan_on(ground_of(replace(result, profile=profile)), None)
    assert plan.ok and any("under collapse in 5 m of hole from 1,700 to 1,704 m" in each for each in plan.warnings)


def test_its_own_gas_in_top_hole_has_the_well_cased_at_the_bit(opened):
    toy = cased_toy().add("events", well="W0", kind="connection_gas", md_m=700)
    plan = mww.plan(opened(toy.add("casing", well="W0", shoe_md_m=175, hole_in=36)), "W0", drilled_to=750)
    assert not plan.ok and plan.sections.shoe_md_m[1] == 750 and plan.sections.can_shut_in[2:].all()
    assert set(plan.sections.status[2:]) == {"ok"}


def test_upright_offsets_do_not_show_that_steep_hole_stands_on_sea_water(opened):
    toy = cased_toy()
    for md, inclination in ((0, 0), (400, 0), (1000, 60), (3000, 60)):
        toy.add("surveys", well="W0", md_m=md, inclination_deg=inclination, azimuth_deg=0)
    assert mww.plan(opened(toy), "W0").programme.well.precedent.light_md == pytest.approx(600, abs=5)


@pytest.mark.parametrize("where", ["above", "inside", "below"])
def test_a_required_shoe_is_set_and_a_programme_without_it_fails(block, planned, where):
    settings = {"formations": {"Middle Sand": {"shoe": where}}}
    top, base = planned.profile.query("formation == 'Middle Sand'").md_m.agg(["min", "max"])
    zone = {"above": (top - 116, top - 15), "inside": (top + 15, base - 15), "below": (base + 15, base + 116)}[where]
    assert mww.plan(block, "W0", settings=settings).sections.shoe_md_m.between(*zone).any()
    without = mww.plan(block, "W0", settings=settings, casing=planned.sections)
    assert not without.ok and f"a shoe is required {where} Middle Sand" in without.sections.status[2]


def test_a_liner_is_hung_inside_the_last_string(block, planned):
    sections = mww.plan(block, "W0", settings={"holes": [{"hole_in": 12.25, "liner": True}]}).sections
    assert not planned.sections.liner.any() and sections.liner.tolist() == [False, False, True, False]
    assert sections.liner_top_md_m[2] == sections.shoe_md_m[1] - 100


def test_a_land_well_in_feet_and_ppg_gets_its_offsets_land_programme(tmp_path):
    folder = cased_toy(offshore=False, top_mud=1.08, holes=(20, 13.5, 9.875, 6.75)).write(tmp_path / "b", feet=True)
    plan = mww.plan(folder, "W0")
    written = pd.read_csv(plan.save(tmp_path / "out", units="field") / "sections.csv")
    assert plan.ok and written.hole_in.tolist()[1:] == [13.5, 9.875, 6.75] and written.hole_in[0] <= 26
    assert written.casing_in.tolist()[1:3] == [10.75, 7.625] and not written.riserless.any()
    assert written.shoe_md_ft[0] == pytest.approx(58 / 0.3048, abs=4) and written.start_mud_weight_ppg.min() > 8.3
    assert "md_ft" in pd.read_csv(tmp_path / "out" / "offset_programmes.csv")


def test_a_land_well_with_no_casing_on_record_gets_the_land_sizes(opened):
    holes = mww.plan(opened(Toy(peaks=PEAKS, offshore=False)), "W0").sections.hole_in.tolist()
    assert holes[0] == 26 and set(holes[1:]) <= {17.5, 14.75, 12.25, 8.5, 6}


def test_volves_bores_get_programmes_like_the_real_ones(real_data):
    block = mww.open_block(real_data / "data" / "blocks" / "volve")
    plans = {name: mww.plan(block, name) for name in block.names}
    assert sum(plan.grade != "no programme" for plan in plans.values()) >= 12
    sections = plans["15/9-F-11 T2"].sections
    assert abs(len(sections) - 4) <= 1 and sections.shoe_md_m[1] == pytest.approx(1358, abs=100)
    assert sections.mud_weight_sg[1] == 1.03 and sections.kick_chance[1] < 0.05
