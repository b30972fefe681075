"""Drilling events as records, as evidence and as hazards. The wells are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.calibration.events import stage_of
from mww_plugin.common.units import METRIC
from mww_plugin.formats.tables.drilling_words import kind_of_event, type_of_mud
from mww_plugin.planning.holes import hole_of
from mww_plugin.workflows.plan.notes import plan_notes
from mww_plugin.workflows.validation.calipers import auc


def with_events(block, well, *events):
    return block.with_well(mww.edit_well(block[well], events=pd.DataFrame(events)))


def at(result, column, md):
    return result.profile[column][np.searchsorted(result.profile.md_m, md)]


@pytest.fixture(scope="module")
def plain(toy):
    return mww.predict(toy, "W0")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Tight spot", "tight_hole"),
        ("Lost Circulation", "losses"),
        ("No returns", "losses"),
        ("Hole packed off, lost returns", "pack_off"),
        ("Wellbore breathing", "ballooning"),
        ("CONN. GAS", "connection_gas"),
        ("Differential sticking", "stuck"),
        ("Break-out", "breakout"),
        ("no losses", ""),
        ("Kick-off", ""),
        ("Fluid loss", ""),
        ("Pit gain", "kick"),
        ("Loss of rig power", ""),
        ("Power loss, then stuck pipe", "stuck"),
        ("Well control equipment failure", ""),
        ("Break out BHA", ""),
    ],
)
def test_the_usual_words_name_a_kind(text, kind):
    assert kind_of_event(text) == kind


def test_muds_and_operations_are_told_from_their_words():
    muds = {"OIL BASED": "oil", "SBM": "oil", "Versavert": "oil", "KCl/Polymer": "water", "DUMMY": "", "OBM, WBM": ""}
    assert {text: type_of_mud(text) for text in muds} == muds
    stages = {"": "drilling", "Drilling out cement": "drilling", "RIH with liner": "casing", "POOH": "off bottom"}
    stages |= {"drilling -- casing": "casing", "Drilling - trip": "off bottom", "drilling -- drill": "drilling"}
    stages |= {"While drilling below casing shoe": "drilling", "Drill pipe trip": "off bottom", "LOT": "off bottom"}
    assert {text: stage_of(text) for text in stages} == stages


def test_a_bad_cell_costs_only_itself_and_an_unknown_kind_its_row(opened):
    toy = Toy(peaks=(1.4, 1.4)).add("mud", well="W1", md_m=1050, mud_weight_sg=1.15, ecd_sg=11.5, mud_type="OBM")
    toy.add("events", well="W1", kind="Tight spot", md_m=1200, base_md_m=1100)
    block = opened(toy.add("events", well="W1", kind="rig repair", md_m=900), feet=False)
    assert block["W1"].events[["kind", "md_m", "base_md_m"]].to_numpy().tolist() == [["tight_hole", 1100, 1200]]
    assert block["W1"].mud.query("md_m == 1050").mud_type.tolist() == ["oil"]
    messages = " ".join(each.message for each in block.findings)
    assert "only its ecd_sg" in messages and "'rig repair' is not one of" in messages


def test_losses_cap_the_matching_rock_at_their_ecd(toy, plain):
    loss = {"kind": "losses", "md_m": 1000, "mud_weight_sg": 1.25}
    on_mud, on_ecd = (mww.predict(with_events(toy, "W1", each), "W0") for each in (loss, loss | {"ecd_sg": 1.38}))
    md = on_mud.events.md_m[0]
    assert at(on_mud, "upper_limit", md) == "recorded losses" and on_mud.events.bounds[0] == "upper bound"
    assert [at(each, "upper_sg", md) for each in (on_mud, on_ecd)] == pytest.approx([1.30, 1.38], abs=0.02)
    assert at(on_mud, "upper_sg", md - 200) == at(plain, "upper_sg", md - 200)


@pytest.mark.parametrize(
    ("kind", "typed"),
    [("kick", {"mud_weight_sg": 1.81}), ("losses", {"mud_weight_sg": 0.81}), ("losses", {"ecd_sg": 0.81})],
)
def test_a_weight_that_the_mud_record_denies_is_left_out_and_named(toy, kind, typed):
    event = {"kind": kind, "md_m": 1050}
    wrong, bare = (mww.predict(with_events(toy, "W1", each), "W0") for each in (event | typed, event))
    pd.testing.assert_frame_equal(wrong.profile, bare.profile)
    assert "far from the mud on record" in " ".join(wrong.warnings)


def test_a_kick_earns_the_wall_no_strength(toy, plain):
    kicked = mww.predict(with_events(toy, "W1", {"kind": "kick", "md_m": 1000, "mud_weight_sg": 1.38}), "W0")
    assert (kicked.profile.strength_factor / plain.profile.strength_factor).max() < 1.15


def test_offsets_that_bore_more_raise_the_cap_but_not_past_their_mud(toy):
    result = mww.predict(with_events(toy, "W5", {"kind": "losses", "md_m": 2800, "mud_weight_sg": 1.4}), "W0")
    lost = result.events.iloc[0]
    mud = result.records.query("kind == 'mud' and md_m > 2500").weight_sg
    assert lost.weight_sg + 0.07 < at(result, "upper_sg", lost.md_m) < mud.max() + 0.15
    assert at(result, "upper_limit", lost.md_m) == "recorded losses"


def test_trouble_that_shows_no_pressure_is_only_listed(toy, plain):
    events = [
        {"kind": "losses", "md_m": 1000, "mud_weight_sg": 1.15, "operation": "cementing"},
        {"kind": "losses", "md_m": 1400, "mud_weight_sg": 1.15, "operation": "trip"},
        *({"kind": "tight_hole", "md_m": md, "remark": "=overpull"} for md in (1700, 1750, 1800)),
    ]
    plan = mww.plan(with_events(toy, "W1", *events), "W0")
    pd.testing.assert_frame_equal(*(each.profile.drop(columns="enlargement_chance") for each in (plan, plain)))
    listed = plan.hazards[plan.hazards.reports.notna()]
    assert listed[["hazard", "reports", "during"]].to_numpy().tolist() == [
        ["losses", 1, "casing or cementing"],
        ["losses", 1, ""],
        ["tight hole", 3, ""],
    ]
    assert set(plan.events.bounds) == {""}
    assert any("meets: losses in 1 well." in each for each in plan.warnings)


def test_a_plan_gives_up_its_spare_mud_to_losses_off_bottom_and_fails_far_over_them(toy):
    def after(weight):
        event = {"kind": "losses", "md_m": 2800, "ecd_sg": weight, "operation": "trip"}
        return mww.plan(with_events(toy, "W1", event), "W0")

    def heaviest(plan):
        return plan.contingency.mud_weight_sg.iloc[-1]

    free = mww.plan(toy, "W0")
    needed = free.programme.contingency.verdicts[-1].section.weight_near(0.0)
    trimmed = after(needed - 0.04)
    assert trimmed.ok and heaviest(trimmed) == needed < heaviest(free)
    assert any(each.startswith("W1 lost mud") and f"{needed + 0.06:.2f} sg" in each for each in trimmed.warnings)
    # The static mud is under that weight, but not while it circulates.
    close = after(needed + 0.02)
    assert heaviest(close) == needed and any(each.startswith("W1 lost mud") for each in close.warnings)
    share = trimmed.offsets.set_index("well").weight["W1"]
    before, since = (each.risk(needed - 0.06).query("md_m == 2800").losses_chance.item() for each in (free, trimmed))
    assert before < since == pytest.approx(share)
    casing = pd.DataFrame({"shoe_md_m": [195, 520, 1500, 2600, 3000], "mud_weight_sg": [None] * 4 + [1.72]})
    kept, refused = (
        mww.plan(each, "W0", casing=casing).sections.status.iloc[-1] for each in (toy, after(1.5).study.block)
    )
    assert "near offset's losses" in refused and "losses" not in kept


def test_a_kick_lifts_pore_pressure_over_its_mud_and_connection_gas_less_far(toy, plain):
    blocks = [with_events(toy, "W1", {"kind": kind, "md_m": 1000, "mud_weight_sg": 1.3}) for kind in ("kick", "cg")]
    assert [at(mww.analyse(each, "W1"), "pore_sg", 1000) for each in blocks] == pytest.approx([1.32, 1.26], abs=0.005)
    result = mww.predict(blocks[0], "W0")
    md = result.events.md_m[0]
    assert at(result, "pore_sg", md) > at(plain, "pore_sg", md) + 0.02
    assert at(result, "pore_worst_sg", md) > 1.3


def test_an_excluded_event_and_the_targets_own_change_nothing(toy, plain):
    loss = {"kind": "losses", "md_m": 1000, "mud_weight_sg": 1.2}
    exclude = {"exclude": [{"table": "events", "well": "W1", "md_m": 1000, "kind": "losses"}]}
    for result in (
        mww.predict(with_events(toy, "W1", loss), "W0", settings=exclude),
        mww.predict(with_events(toy, "W0", loss), "W0"),
    ):
        pd.testing.assert_frame_equal(result.profile, plain.profile)
        assert result.events.empty


def test_while_drilling_only_the_events_above_the_bit_count(toy):
    above = {"kind": "losses", "md_m": 1880, "base_md_m": 2100, "mud_weight_sg": 1.5, "operation": "trip"}
    below = {"kind": "kick", "md_m": 2000, "mud_weight_sg": 1.7}
    well = mww.edit_well(toy["W0"], tests=toy["W0"].tests.query("md_m < 1850"), events=pd.DataFrame([above, below]))
    result = mww.predict(toy.with_well(well), "W0", drilled_to=1900)
    assert result.events[["kind", "base_md_m"]].to_numpy().tolist() == [["losses", 1900]]
    assert result.drilling.caps["losses in the open hole"] == 1.5


def sloping(slope, inclination, azimuth):
    """W0 is a straight slanted hole, and each top deepens eastwards at this slope."""
    toy, head = Toy(), {"x": 450000.0, "y": 6500000.0}
    tilt, turn = np.radians([inclination, azimuth])
    tops = toy.tables["tops"].merge(toy.tables["wells"][["well", "x"]])
    level = tops.top.map(tops.query("well == 'W0'").set_index("top").md_m) * 0.4 + 75
    depth = level + slope * (tops.x - head["x"]) * (tops.top != "Cover")
    along = level / (np.cos(tilt) - slope * np.sin(tilt) * np.sin(turn) * (tops.top != "Cover"))
    toy.tables["tops"]["md_m"] = np.where(tops.well == "W0", along, depth)
    toy.drop("tops", "md_m > 2990").drop("tests", "well == 'W0'").drop("mud", "well == 'W0'")
    for md in (0, 3000):
        toy.add("surveys", well="W0", md_m=md, inclination_deg=inclination, azimuth_deg=azimuth)
    return toy


@pytest.mark.parametrize(("azimuth", "angle"), [(90, 25), (270, 45)])
def test_a_hole_that_goes_down_dip_meets_the_bedding_at_a_low_angle(opened, azimuth, angle):
    plan = mww.plan(opened(sloping(np.tan(np.radians(10)), 55, azimuth)), "W0")
    shale = plan.profile.query("formation == 'Seal' and lithology == 'shale'")
    assert shale.bedding_angle_deg.median() == pytest.approx(angle, abs=1.5)
    assert plan.profile.query("lithology == 'sand'").bedding_angle_deg.isna().all()
    is_low = angle < 30
    assert ("low angle to bedding" in set(plan.hazards.hazard)) == is_low
    assert any("of the bedding" in each for each in plan.warnings) == is_low


@pytest.mark.parametrize(("hot", "is_warned"), [("W1", True), ("W0", False)])
def test_an_offsets_bottom_temperature_warns_of_hot_rock(opened, hot, is_warned):
    toy = Toy(peaks=(1.4, 1.4))
    toy.tables["wells"]["bottom_temperature_c"] = np.where(toy.tables["wells"].well == hot, 165, np.nan)
    warnings = mww.predict(opened(toy), "W0").warnings
    assert any("about 165 C, by the bottom-hole values of 1 well" in each for each in warnings) == is_warned


@pytest.fixture(scope="module")
def cased(tmp_path_factory):
    """Each well has 12 1/4-inch and 8 1/2-inch hole, washed out from 1,800 to 2,000 m. Only W1 has ECDs."""
    toy = Toy(peaks=(1.45, 1.35, 1.55))
    for well, logs in toy.logs.items():
        toy.add("casing", well=well, shoe_md_m=1600, hole_in=12.25).add(
            "casing", well=well, shoe_md_m=3000, hole_in=8.5
        )
        logs["CALI"] = np.where(logs.DEPT <= 1600, 12.3, 8.6) + 2.0 * logs.DEPT.between(1800, 2000)
    mud = toy.tables["mud"]
    mud["ecd_sg"] = (mud.mud_weight_sg + np.where(mud.md_m <= 1600, 0.02, 0.11)).where(mud.well == "W1")
    folder = toy.write(tmp_path_factory.mktemp("cased"))
    for path in folder.glob("logs/*.las"):
        path.write_text(path.read_text().replace("CALI. :", "CALI.in :"))
    return mww.open_block(folder)


def test_the_offsets_ecd_raises_the_margin_of_its_hole_size_and_lowers_none(cased):
    def margins(**options):
        plan = mww.plan(cased, "W0", **options)
        well = plan.programme.well
        told = any("ECD raises" in each.text for each in plan_notes(plan, METRIC))
        return [well.margins(hole_of(size, well.settings))[1].max() for size in (12.25, 8.5)], told

    assert margins() == ([0.06, 0.11], True)
    assert margins(settings={"holes": [{"hole_in": 8.5, "upper_margin_sg": 0.08}]}) == ([0.06, 0.08], False)


def test_losses_are_outranked_by_the_mud_and_the_shoe_test_that_followed(cased):
    well, shoe = cased["W1"], cased["W1"].tests.query("kind == 'LOT'").md_m.iloc[0]
    events = [{"kind": "losses", "md_m": md} for md in (shoe + 3, 1900)]
    result = mww.analyse(with_events(cased, "W1", *events), "W1")
    assert result.events.bounds.tolist() == ["", "upper bound"]
    assert at(result, "upper_sg", 1900) == pytest.approx(well.mud.ecd_sg.max(), abs=0.005)


@pytest.mark.parametrize(("factor", "is_called"), [(5.0, False), (0.5, True)])
def test_a_replay_scores_each_formation_against_the_caliper(cased, tmp_path, factor, is_called):
    result = mww.analyse(cased, "W1", settings={"block": {"strength_factor": factor}})
    seal = result.replay.set_index("formation").loc["Seal"]
    assert seal.hits_m + seal.misses_m == pytest.approx(200, abs=10)
    assert (seal.hit_rate, seal.false_alarm_rate) == (is_called, is_called)
    assert "of enlarged hole" in result.summary() and "replay" in result.pictures
    if is_called:
        assert {"replay.png", "replay.csv"} <= {each.name for each in result.save(tmp_path / "out").iterdir()}
        with pytest.raises(mww.InputError, match="needs `analyse`"):
            _ = mww.predict(cased, "W1").replay


def test_validate_scores_collapse_against_the_hidden_calipers(cased):
    validation = mww.validate(cased, methods=["gsm"], jobs=1)
    scores = validation.calipers.set_index("forecast")
    assert scores.wells.tolist() == [3, 3] and scores.enlarged.iloc[0] == pytest.approx(200 / 2475, abs=0.005)
    assert scores.auc["enlargement_chance"] > 0.8  # the other wells were washed out in the same rock
    assert "agree with the calipers" in validation.summary()


def test_the_auc_is_that_of_mann_and_whitney():
    wide, gauge = np.random.default_rng(0).integers(0, 9, (2, 6, 20)) + np.array([2, 0])[:, None, None]
    score, low, high = auc(wide, gauge)
    assert score == pytest.approx(mannwhitneyu(wide.ravel(), gauge.ravel()).statistic / 120**2)
    assert 0.5 < low < score < high < 1
