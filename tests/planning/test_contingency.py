"""The grade and the contingency programme, on wells simple enough to work by hand."""

from dataclasses import replace

import numpy as np
import pytest
from plan_cases import SURGE, SWAB, conditions

from mww_plugin.block.shoe import Shoe
from mww_plugin.common.units import METRIC
from mww_plugin.planning.contingency import Switch
from mww_plugin.planning.programme import make_programme
from mww_plugin.workflows.plan.shoe_reasons import shoe_reasons
from mww_plugin.workflows.plan.summary import contingency_lines, verdict_line

NO_KICK = {"kick_small_hole_m3": 0, "kick_large_hole_m3": 0, "kick_intensity_sg": 0}


def earths(peak, coupling=0.5, **rules):
    """Hydrostatic to 2,900 m. In the high case pressure climbs from 1,625 m on, and lifts Sh by `coupling` of that."""

    def high(burial):
        return np.interp(burial, [1500, 2775], [1.03, peak])

    rules = NO_KICK | rules
    return (
        conditions(2900, 1.03, 1.6, **rules),
        conditions(2900, high, lambda burial: 1.6 + coupling * (high(burial) - 1.03), **rules),
    )


def shoes_of(verdicts):
    return [(each.shoe.md, each.shoe.hole) for each in verdicts]


@pytest.mark.parametrize(
    ("peak", "grade", "words"),
    [
        (1.1, "holds", "the mud outweighs it"),
        (1.19, "holds", "the mud outweighs it"),
        (1.21, "holds with contingency", "mud of up to 1.24 sg"),
        (1.4, "holds with contingency", "the same casing, and mud of up to 1.43 sg"),
        (1.7, "holds with contingency", "1 more string, and mud of up to 1.73 sg"),
        (2.4, "not shown", "the high case does not get there"),
    ],
)
def test_the_grade_follows_the_high_case(peak, grade, words):
    programme = make_programme(*earths(peak))
    assert programme.keeps_rules and (programme.grade, programme.ok) == (grade, grade != "not shown")
    line = verdict_line(programme, METRIC)
    assert line.lower().startswith(f"{grade}:") and words in line


def test_the_contingency_shares_the_casing_down_to_a_switch_that_can_be_seen():
    well, high = earths(1.7)
    programme = make_programme(well, high)
    contingency = programme.contingency
    shared, switch = contingency.shared, contingency.switch
    assert shoes_of(contingency.verdicts[:shared]) == shoes_of(programme.verdicts[:shared])
    assert contingency.verdicts[shared].shoe.hole == programme.verdicts[shared].shoe.hole
    assert contingency.verdicts[-1].shoe.md == 2900 and not any(each.failures for each in contingency.verdicts)
    # The base programme takes 1.6 less both margins at TD, which is that share of the high case's rise.
    share = (1.6 - SURGE - SWAB - 1.03) / (1.7 - 1.03)
    assert switch.pore == pytest.approx(1.03 + share * (high.pore[well.row_at(switch.md)] - 1.03), abs=0.03)
    # The new shoe must take the last mud, which the expected rock would not.
    assert contingency.needed_tests == [(switch.md, pytest.approx(1.73 + SURGE))]
    said, usual = " ".join(contingency_lines(programme, METRIC)), high.leak_off[well.row_at(switch.md)]
    assert f"must test to 1.79 sg at {switch.md:,.0f} m ({usual:.2f} sg expected)" in said and "squeezed" in said


def test_the_chance_of_a_switch_runs_from_a_half_at_the_expected_pressure_to_a_tenth_at_the_high_case():
    assert [Switch(2000, sign, 1.2, 1.4).chance for sign in (1.2, 1.4)] == pytest.approx([0.5, 0.1], abs=1e-3)


def test_each_shoe_is_explained_by_what_would_fail_without_it():
    shoes = [Shoe(195, 36), Shoe(525, 26), Shoe(1500, 17.5), Shoe(2600, 12.25), Shoe(2900, 8.5)]

    def reasons(peak):
        well, high = earths(peak)
        stronger_with_depth = replace(high, pore=well.pore, lower=well.lower)
        return list(shoe_reasons(make_programme(stronger_with_depth, high, shoes=shoes), METRIC))

    (long, calm), (_, cured), (_, not_cured) = reasons(1.1), reasons(1.55), reasons(1.7)
    assert long.needed and "longer than" in long.text
    assert calm == ("Without the shoe at 2,600 m, the hole to 2,900 m would still keep the rules in both cases.", False)
    assert cured.needed and "in the high case, the hole to 2,900 m would need 1.58 sg" in cured.text
    assert not not_cured.needed and not_cured.text.endswith("in the expected case.")


def test_the_contingency_keeps_the_base_programmes_later_shoes():
    shoes = [Shoe(195, 36), Shoe(525, 26), Shoe(1500, 17.5), Shoe(2600, 12.25), Shoe(2750, 8.5), Shoe(2900, 6)]
    contingency = make_programme(*earths(1.7), shoes=shoes).contingency
    assert contingency.switch and len(contingency.verdicts) == len(shoes)


def test_a_hole_that_is_opened_for_the_contingency_takes_the_wider_liner():
    programme = make_programme(*earths(1.4))
    usual = programme.verdicts[-2]
    opened = replace(usual, shoe=replace(usual.shoe, hole=14.75))
    assert (usual.casing, opened.casing, opened.liner_top) == (9.625, 11.75, programme.verdicts[-3].shoe.md - 100)


def test_a_sign_that_the_mud_hides_is_not_sought_in_gas():
    well, high = earths(1.7)

    def advice(practice):
        heavier = replace(well, practice=np.full(len(well.md), practice))
        return " ".join(contingency_lines(make_programme(heavier, high), METRIC))

    assert "If gas, a flow" in advice(1.1) and "gives no gas" not in advice(1.1)
    assert "If the logs or a test" in advice(1.54) and "A mud of 1.54 sg gives no gas or flow" in advice(1.54)


def test_top_hole_has_one_mud_in_both_programmes():
    well, high = earths(1.4)
    programme = make_programme(well, replace(high, practice=high.practice + 0.1))
    base, ready = ([each.mud.max() for each in one.verdicts] for one in (programme, programme.contingency))
    assert ready[:2] == base[:2] and ready[2] > base[2]


def test_rock_that_the_pressure_does_not_strengthen_gives_no_contingency():
    assert make_programme(*earths(1.7, coupling=0.0)).grade == "not shown"


def test_the_base_programme_leaves_hole_sizes_free():
    easy, hard = (make_programme(*earths(peak)) for peak in (1.1, 1.85))
    assert len(hard.contingency.verdicts) >= len(easy.verdicts) + 2
    assert hard.ok and hard.contingency.verdicts[-1].shoe.hole < hard.verdicts[-1].shoe.hole
    slim = [Shoe(195, 36), Shoe(525, 12.25), Shoe(1500, 8.5), Shoe(2900, 6)]
    assert make_programme(*earths(1.85), shoes=slim).grade == "not shown"


def test_either_case_can_set_the_shoes_and_the_mud():
    usual = make_programme(*earths(1.4))
    heavier = make_programme(*earths(1.4, mud_case="high"))
    assert (usual.verdicts[-1].mud.max(), heavier.verdicts[-1].mud.max(), heavier.grade) == (1.2, 1.43, "holds")
    usual, deeper = (make_programme(*earths(1.7, shoe_case=case)) for case in ("expected", "high"))
    assert len(deeper.verdicts) == len(usual.verdicts) + 1 and deeper.contingency.switch is None


def test_hole_that_rests_on_no_evidence_is_not_shown_to_hold():
    well, high = earths(1.1)
    grades = [make_programme(replace(well, unsupported=well.md > top), high).grade for top in (2850, 2600)]
    assert grades == ["holds", "not shown"]


def test_wellhead_pressure_is_the_worst_case_under_gas_unless_the_strongest_shoe_breaks():
    well, shoes = conditions(2500, 1.3, 1.9), [Shoe(195), Shoe(525), Shoe(1500)]

    def pressure(worst):
        earth = replace(well, worst=np.full(len(well.md), worst))
        return make_programme(earth, earth, shoes=shoes).verdicts[-1].section.wellhead_pressure

    assert pressure(1.3) == pytest.approx(0.00980665 * (1.3 * 2500 - 0.25 * 2375))
    assert pressure(1.9) == pytest.approx(0.00980665 * (2.1 * 1500 - 0.25 * 1375))


def test_a_given_mud_lighter_than_the_one_that_is_held_fails():
    well = conditions(2500, 1.1, 1.9)
    well = replace(well, held=np.where(well.md == 1800, 1.4, 0.0))
    cased = [Shoe(195, 36), Shoe(525, 26), Shoe(1500, 17.5)]
    chosen, cut = (
        make_programme(well, well, cased=cased, bit=1800, shoes=[Shoe(2500, mud=mud)]) for mud in (np.nan, 1.3)
    )
    assert chosen.verdicts[-1].mud.min() == 1.4 and chosen.ok
    assert cut.verdicts[-1].status(METRIC) == "mud is 0.10 sg lighter than the mud that is held, from 1,800 to 2,500 m"
