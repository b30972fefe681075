"""Planning the new hole of a sidetrack, and a hole through a depleted sand."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from test_plan import pages_of
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.common.progress import quiet
from mww_plugin.common.units import METRIC
from mww_plugin.plots.plan.report import report_pdf
from mww_plugin.workflows.plan.report import report_view

SHOES = {200: 36, 600: 26, 1300: 17.5, 2000: 12.25}


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    toy = Toy().add("tests", well="W1", kind="LOT", md_m=1305, emw_sg=1.62)
    for md, hole in SHOES.items():
        toy.add("casing", well="W1", shoe_md_m=md, hole_in=hole)
    return mww.open_block(toy.write(tmp_path_factory.mktemp("sidetracks")))


def sidetrack(block, kickoff, parent="W1"):
    head = block[parent].path
    return mww.plan_well(block, "ST", parent=parent, kickoff=kickoff, target_xy=(head.x[0] + 200, head.y[0]))


@pytest.mark.parametrize(
    "kickoff, start, cased, next_hole, words",
    [
        (1330, "auto", [200, 600, 1300], 17.5, "casing to 2,000 m must be cut and pulled"),
        (1600, "auto", [200, 600, 1300, 1600], 12.25, "through a window"),
        (1600, "open_hole", [200, 600, 1300], 17.5, "below its shoe at 1,300 m"),
        (1330, "window", [200, 600, 1300, 1330], 12.25, "through a window"),
        (2150, "auto", [200, 600, 1300, 2000], 12.25, "below its shoe at 2,000 m"),
    ],
)
def test_only_the_hole_below_the_parents_casing_is_planned(block, kickoff, start, cased, next_hole, words):
    plan = mww.plan(block, sidetrack(block, kickoff), settings={"block": {"sidetrack_start": start}})
    old, new = (plan.sections[plan.sections.cased == each] for each in (True, False))
    assert old.shoe_md_m.tolist() == cased and words in plan.summary()
    assert new.shoe_md_m.min() >= kickoff and new.hole_in.max() < next_hole
    assert (new.top_shoe_strength_sg.iloc[0] == pytest.approx(1.62)) == (cased[-1] == 1300)
    assert plan.offsets.well[0] == "W1" and "below the kick-off" in plan.summary()


def test_a_kick_off_that_is_not_given_is_read_from_the_surveys(block):
    well = sidetrack(block, 1600)
    plan = mww.plan(block, replace(well, tie_on=well.tie_on._replace(md=0.0)))
    assert plan.kickoff_md == pytest.approx(1600, abs=40) and any("two surveys" in each for each in plan.warnings)


def test_a_parent_with_no_casing_on_record_is_not_passed_over_in_silence(block):
    plan = mww.plan(block, sidetrack(block, 1600, "W2"))
    assert not plan.sections.cased.any() and any("Add W2's shoes" in each for each in plan.warnings)


def test_a_parent_that_is_not_in_the_block_is_named(block):
    well = block["W3"]
    orphan = replace(well, parent="W9", tie_on=sidetrack(block, 1600).tie_on._replace(well="W9"))
    assert "Its parent W9 is not in the block" in mww.plan(block.with_well(orphan), "W3").summary()


def test_candidates_are_compared_by_their_new_hole(block):
    table = mww.compare(block, [sidetrack(block, 2050), "W3"]).table
    assert table.new_hole_m[0] == table.td_md_m[0] - 2050 and table.strings[0] < table.strings[1]


def test_the_sticking_limit_fails_a_mud_that_the_rock_would_hold(block):
    def status(limit):
        unit = {"present_pore_low_sg": 1.3, "sticking_overbalance_mpa": limit}
        casing = pd.DataFrame({"shoe_md_m": list(SHOES), "hole_in": list(SHOES.values())})
        return mww.plan(block, "W1", casing=casing, settings={"formations": {"Reservoir": unit}}).sections.status.iloc[
            -1
        ]

    assert "sticking limit" in status(2) and "sticking limit" not in status(15)


def test_volves_f1_c_is_planned_as_a_sidetrack_with_its_depletion(real_data):
    block = mww.open_block(real_data / "data" / "blocks" / "volve")
    well = block["15/9-F-1 C"]
    plan = mww.plan(block, well)
    assert plan.sections.shoe_md_m[plan.sections.cased].tolist() == [220.9, 1348.4]
    assert plan.grade != "no programme" and abs((~plan.sections.cased).sum() - 3) <= 1
    assert "Ty Fm." not in plan.sections.shoe_formation.tolist() and plan.sections.losses_chance[3:].max() < 0.25
    assert any(each.startswith("Ty Fm.") and "0.93 sg" in each for each in plan.warnings)
    first = " ".join(pages_of(report_pdf(report_view(plan, METRIC), quiet))[0].split())
    assert re.search(r"Ty Fm\. [^A-Z]* It was depleted to 0\.93 sg", first)
    assert mww.analyse(block, "15/9-F-1").warnings[0].startswith("Ty Fm.")
    altered = replace(
        well, casing=well.casing[:0], mud=well.mud.assign(mud_weight_sg=1.9), tests=well.tests.assign(pressure_mpa=50.0)
    )
    assert mww.plan(block.with_well(altered), altered.name).sections.equals(plan.sections)


def test_a_sidetrack_takes_no_size_from_a_pilot_hole_and_no_sign_from_above_its_kick_off(real_data):
    block = mww.open_block(real_data / "data" / "blocks" / "volve")
    place = {"target_xy": (435500, 6478300), "target_top": "Hugin Fm. VOLVE"}
    plan = mww.plan(block, mww.plan_well(block, "ST", parent="15/9-F-12", kickoff=2600, **place))
    drilling = mww.plan(block, "15/9-F-12", drilled_to=2700)
    for each in (plan, drilling):
        assert each.sections.hole_in[each.sections.cased].tolist() == [36, 26, 17.5]
    switch = plan.programme.contingency.switch
    assert switch.high == pytest.approx(plan.profile.set_index("md_m").pore_high_sg.loc[2600 : switch.md].max())
    assert any("sizes" in each for each in mww.plan(block, "15/9-F-12", drilled_to=1900).warnings)
