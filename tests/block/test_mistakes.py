"""An ordinary mistake gives the window of the clean block, or of the block without that piece, or a stop."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pyproj import Transformer
from toy_block import FOOT, Toy, las_text

import mww_plugin as mww
from mww_plugin.block.path import Datum
from mww_plugin.common.units import METRIC
from mww_plugin.workflows.window.notes import notes_for

BOUNDS = ["pore_sg", "lower_sg", "upper_sg"]


def toy(**options):
    return Toy(peaks=(1.4, 1.7, 1.5, 1.35), **options)


def head(block, well, **cells):
    wells = block.tables["wells"].astype({"kb_m": float, "x": float, "y": float})
    for name, value in cells.items():
        wells[name] = wells[name].astype(object) if name in wells else None
        wells.loc[wells.well == well, name] = value
    block.tables["wells"] = wells
    return block


def survey(block, well, *, to=3000, scale=1.0):
    md = np.arange(0, to + 1, 100)
    block.tables["surveys"] = pd.DataFrame(
        {"well": well, "md_m": md * scale, "inclination_deg": np.clip((md - 1000) / 25, 0, 50), "azimuth_deg": 90}
    )
    return block


def without_logs(block, well, *curves):
    block.logs[well] = block.logs[well].drop(columns=list(curves))
    if not curves:
        del block.logs[well]
    return block


def without_well(block, well):
    for table in block.tables:
        block.drop(table, f"well == '{well}'")
    return without_logs(block, well)


def decisions(result):
    return "\n".join(note.text for note in notes_for(result, METRIC) if note.severity == "decision")


def assert_same_window(block, expected, named):
    result = mww.predict(block, "W0")
    np.testing.assert_allclose(result.profile[BOUNDS], mww.predict(expected, "W0").profile[BOUNDS], atol=0.003)
    assert re.search(named, decisions(result)), decisions(result)
    assert re.search(named, mww.check(block).summary())


def assert_stops(block, well, cause):
    with pytest.raises(mww.InputError, match=cause):
        mww.predict(block, well)
    assert not mww.check(block).ok


def edited(block, name, change):
    path = block.folder / name
    path.write_text(change(path.read_text() if path.exists() else ""))
    return mww.open_block(block.folder)


@pytest.mark.parametrize("offshore", [True, False])
def test_a_clean_block_has_no_decision_on_its_data_and_says_that_it_is_vertical(opened, offshore):
    block = opened(toy(offshore=offshore))
    assert mww.check(block).ok and not block.findings
    for result in (mww.predict(block, "W0"), mww.analyse(block, "W0")):
        assert not re.search(r"\.csv|\.las", decisions(result))
        assert any("W0: it has no survey, so it is taken as vertical" in each for each in result.manifest()["warnings"])


def test_a_kick_under_a_name_that_is_no_wells_is_named(opened):
    block = opened(toy().add("tests", well="W1x", kind="kick", md_m=2500, emw_sg=1.9))
    assert_same_window(block, opened(toy()), r"tests.csv.*W1x.*1 row, with a kick, is not used. If it is W1,")


@pytest.mark.parametrize("name", ["W0x", "Prospect North"])
def test_a_survey_under_a_name_that_is_no_wells_stops_the_well_that_lacks_one(opened, name):
    assert_stops(opened(survey(toy(), name)), "W0", f"no survey.*rows of {name}.*write path in")
    assert mww.predict(opened(head(survey(toy(), name), "W0", confirmed="path")), "W0")


def test_the_rows_of_a_well_that_was_taken_off_the_list_stop_no_other(opened):
    assert mww.predict(opened(survey(toy(), "W1").drop("wells", "well == 'W1'")), "W0")


@pytest.mark.parametrize("name", ["survey.csv", "W0 deviation.txt", "export.csv"])
def test_a_misnamed_survey_stops_its_own_well_only(opened, name):
    folder = opened(survey(toy(), "W0")).folder
    (folder / "surveys.csv").rename(folder / name)
    block = mww.open_block(folder)
    assert_stops(block, "W0", f"{name}.*Rename it to surveys.csv")
    assert name in decisions(mww.predict(block, "W1"))


def test_other_misnamed_files_are_named_and_notepads_settings_are_read(opened):
    folder = opened(toy()).folder
    (folder / "mud.csv").rename(folder / "mud_weights.csv")
    (folder / "logs" / "W2.las").rename(folder / "W2.las")
    (folder / "settings.toml.txt").write_text("[block]\nlower_margin_sg = 0.1\n")
    (folder / "_old_tests.csv").write_text("well,kind\n")
    block = mww.open_block(folder)
    assert block.settings.block.lower_margin_sg == 0.1
    assert {each.file for each in block.findings} == {"mud_weights.csv", "W2.las"}
    assert "mud_weights.csv: it is not read. Rename it to mud.csv" in decisions(mww.predict(block, "W0"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"to": -1}, "it is empty"),
        ({"to": 800}, "ends at 800 m, but TD is 3,000 m"),
        ({"to": 1600}, "carried straight on"),
        ({"scale": 1 / FOOT}, "seems to be in feet"),
        ({"scale": FOOT}, "If it is in metres"),
    ],
)
def test_a_bad_survey_stops_its_well_until_it_is_confirmed(opened, options, cause):
    assert_stops(opened(survey(toy(), "W0", **options)), "W0", cause)
    assert not opened(head(survey(toy(), "W0", **options), "W0", confirmed="Datum; path"))["W0"].doubts


def test_a_survey_may_end_in_its_tangent_and_an_offset_goes_on_without_one_in_feet(opened):
    assert not opened(survey(toy(), "W0", to=2400))["W0"].doubts
    assert_same_window(opened(survey(toy(), "W1", scale=1 / FOOT)), opened(toy()), "W1.*seems to be in feet")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"crs": "EPSG:23032"}, "in their crs, EPSG:23031"),
        ({"x": 6500900, "y": 451500}, "x and y swapped"),
        ({"kb_m": 100, "water_depth_m": 25}, "they were swapped"),
        ({"kb_m": 25 / FOOT}, "the first were in feet"),
        ({"water_depth_m": 100 / FOOT}, "the second were in feet"),
        ({"kb_m": 25 / FOOT, "water_depth_m": 100 / FOOT}, "both were in feet"),
        ({"water_depth_m": 100 * FOOT}, "the second were in metres"),
    ],
)
def test_a_plain_mistake_in_a_head_stops_a_target_and_is_mended_in_an_offset(opened, cells, cause):
    block = opened(head(toy(), "W1", **cells))
    assert_stops(block, "W1", f"wells.csv, row 3, well W1.*{cause}.*confirmed")
    assert_same_window(block, opened(toy()), f"W1.*{cause}")
    assert not opened(head(toy(), "W1", **cells, confirmed="position datum"))["W1"].doubts


def test_a_swap_in_water_deeper_than_any_drill_floor_is_high(opened):
    def deep():
        block = head(toy(), "W1", water_depth_m=205)
        block.tables["tops"].loc[lambda tops: (tops.well == "W1") & (tops.top == "Cover"), "md_m"] = 230
        return block

    block = opened(head(deep(), "W1", kb_m=205, water_depth_m=25))
    assert_stops(block, "W1", "seem to be swapped")
    assert_same_window(block, opened(deep()), "W1.*swapped")


def test_the_first_well_in_the_wrong_zone_does_not_set_the_blocks_crs(opened):
    assert opened(head(toy(), "W0", crs="EPSG:23032")).crs == "EPSG:23031"


def test_heights_in_feet_onshore(opened):
    block = opened(head(toy(offshore=False), "W1", kb_m=308 / FOOT, ground_m=300 / FOOT))
    assert_same_window(block, opened(toy(offshore=False)), "W1.*both were in feet")


def test_with_no_seabed_pick_the_neighbours_tell_and_a_platform_with_one_passes(opened):
    def spoiled(**cells):
        return opened(head(toy().drop("tops", "top == 'Cover'"), "W1", **cells))

    expected = opened(without_well(toy().drop("tops", "top == 'Cover'"), "W1"))
    assert_same_window(spoiled(water_depth_m=328), expected, "W1.*the wells near it")
    assert_stops(spoiled(kb_m=82), "W1", "the first were in feet")
    deviated = opened(survey(head(toy().drop("tops", "top == 'Cover'"), "W1", kb_m=82), "W1"))
    assert "the first were in feet" in decisions(mww.predict(deviated, "W1"))
    platform = head(toy(), "W1", kb_m=82)
    platform.tables["tops"].loc[lambda tops: tops.well == "W1", "md_m"] += 57
    assert not opened(platform)["W1"].doubts


def on_levels(levels, *, offshore, seabed_pick, floors=(25, 25, 25, 25)):
    """Sound wells, 9 km apart, in water or on ground of these depths or heights."""
    block = toy(offshore=offshore)
    block.logs, wells, tops = {}, block.tables["wells"], block.tables["tops"]
    wells["x"] = 450_000 + 9000 * np.arange(4)
    if offshore:
        wells["kb_m"], wells["water_depth_m"] = floors, levels
        deeper = dict(zip(wells.well, wells.kb_m + wells.water_depth_m - 125, strict=True))
        wells["td_md_m"] += wells.well.map(deeper)
        for name in ("tops", "tests", "mud"):
            block.tables[name]["md_m"] += block.tables[name].well.map(deeper)
    else:
        wells["ground_m"], wells["kb_m"] = levels, np.add(levels, 8)
    return block if seabed_pick else block.drop("tops", f"top == '{tops.top[0]}'")


@pytest.mark.parametrize("seabed_pick", [True, False])
@pytest.mark.parametrize(
    "options",
    [
        {"offshore": True, "levels": (100, 300, 320, 340)},
        {"offshore": True, "levels": (30, 120, 700, 1500), "floors": (45, 25, 25, 31)},
        {"offshore": True, "levels": (66, 30, 25, 13), "floors": (45, 45, 38, 22)},
        {"offshore": True, "levels": (45, 47, 48, 50), "floors": (55, 30, 35, 30)},
        {"offshore": False, "levels": (1260, 380, 400, 350)},
        {"offshore": False, "levels": (60, 520, 860, 700)},
    ],
)
def test_a_shelfs_edge_a_tall_rig_and_hills_are_no_mistakes(opened, options, seabed_pick):
    sound = on_levels(**options, seabed_pick=seabed_pick)
    block = opened(sound)
    assert [well.datum.kb for well in block.wells if not well.doubts] == list(sound.tables["wells"].kb_m)
    assert not (seabed_pick and block.findings)


def test_on_land_a_first_top_at_zero_says_nothing_of_the_datum(opened):
    land = on_levels((40, 45, 50, 42), offshore=False, seabed_pick=True)
    land.tables["wells"]["kb_m"] += 4
    land.tables["tops"].loc[lambda tops: tops.top == "Cover", "md_m"] = 0
    block = opened(land)
    assert not block.findings and all(not well.doubts and well.picks[0].md == 12 for well in block.wells)


def test_a_datum_typed_for_a_new_well_is_checked_too(opened):
    block = opened(toy())
    well = mww.plan_well(block, "P", 451000, 6500500, datum=Datum(kb=100, water_depth=25))
    with pytest.raises(mww.InputError, match="swapped"):
        mww.predict(block.with_well(well), "P")
    assert mww.predict(block.with_well(replace(well, confirmed=frozenset({"datum"}))), "P")


def test_a_frontier_well_gets_its_window_and_one_past_500_km_stops_every_job(opened, tmp_path):
    assert mww.predict(opened(head(toy(), "W0", y=6_900_000)), "W0")
    block = opened(head(toy(), "W0", y=7_100_000))
    for job in (mww.predict, mww.plan, mww.analyse):
        with pytest.raises(mww.InputError, match=r"59\d km.*write position in"):
            job(block, "W0")
    assert "write position in" in mww.batch(block, out=tmp_path, targets=["W0"], jobs=1).summary()
    assert mww.predict(opened(head(toy(), "W0", y=7_100_000, confirmed="position")), "W0")
    pair = without_well(without_well(head(toy(), "W0", y=7_100_000), "W2"), "W3")
    with pytest.raises(mww.InputError, match="the nearest drilled well, W1, is 599 km"):
        mww.predict(opened(pair), "W0")


def test_a_head_that_is_truly_in_the_next_zone_passes_and_under_the_wrong_label_is_named(opened):
    x, y = Transformer.from_crs(23031, 23032, always_xy=True).transform(451500, 6500900)
    assert not opened(head(toy(), "W1", x=x, y=y, crs="EPSG:23032")).findings
    assert "in the next zone, EPSG:23032" in decisions(mww.predict(opened(head(toy(), "W1", x=x, y=y)), "W0"))


@pytest.mark.parametrize("well", ["W0", "W1"])
@pytest.mark.parametrize(("top", "md"), [("Cover", 20), ("Seal", 15), ("Upper Shale", 2400), ("Seal", 23000)])
def test_a_stray_top_is_dropped_and_named(opened, well, top, md):
    spoiled, row = toy(), f"well == '{well}' and top == '{top}'"
    spoiled.tables["tops"].loc[lambda tops: tops.eval(row), "md_m"] = md
    expected = toy() if top == "Cover" else toy().drop("tops", row)
    assert_same_window(opened(spoiled), opened(expected), f"tops.csv.*{well}.*{top}")


def test_two_swapped_tops_stop_a_target_and_both_leave_an_offset(opened):
    spoiled, rows = toy(), "well == 'W1' and top in ('Middle Sand', 'Seal')"
    tops = spoiled.tables["tops"]
    tops.loc[tops.eval(rows), "md_m"] = tops.query(rows).md_m.to_numpy()[::-1]
    assert_stops(opened(spoiled), "W1", "out of order.*Correct")
    assert_same_window(opened(spoiled), opened(toy().drop("tops", rows)), "W1.*out of order")


@pytest.mark.parametrize(("scale", "cause"), [(1 / FOOT, "without its tops"), (FOOT, "the other of feet and metres")])
def test_tops_in_the_other_unit_stop_a_target_and_cost_an_offset_nothing_else(opened, scale, cause):
    spoiled = toy()
    spoiled.tables["tops"].loc[lambda tops: tops.well == "W1", "md_m"] *= scale
    assert_stops(opened(spoiled), "W1", cause)
    assert_same_window(opened(spoiled), opened(toy().drop("tops", "well == 'W1'")), f"W1.*{cause}")


def test_an_offset_goes_on_without_a_station_that_cannot_be_read(opened):
    spoiled = survey(toy(), "W1")
    spoiled.tables["surveys"] = spoiled.tables["surveys"].astype(str)
    spoiled.tables["surveys"].loc[25, "inclination_deg"] = "5O"
    assert_stops(opened(spoiled), "W1", "surveys.csv, row 27")
    assert_same_window(opened(spoiled), opened(survey(toy(), "W1")), "W1.*without that row")


def test_saving_a_wells_tops_keeps_the_row_of_a_stray_one(opened):
    spoiled = toy()
    spoiled.tables["tops"].loc[lambda tops: (tops.well == "W1") & (tops.top == "Seal"), "md_m"] = 15
    block = opened(spoiled)
    mww.save_well(block.folder, replace(block["W1"], picks=block["W1"].picks[:-1]))
    left = pd.read_csv(block.folder / "tops.csv").query("well == 'W1'").top
    assert list(left) == ["Cover", "Upper Shale", "Middle Sand", "Seal", "Reservoir"]


@pytest.mark.parametrize("table", ["mud", "tests"])
def test_records_in_feet_all_go_though_some_fall_inside_the_hole(opened, table):
    spoiled = toy()
    spoiled.tables[table]["md_m"] *= np.where(spoiled.tables[table].well == "W1", 1 / FOOT, 1)
    assert_same_window(opened(spoiled), opened(toy().drop(table, "well == 'W1'")), f"{table}.csv.*W1.*in feet")


def test_a_drill_floor_of_zero_stops_a_well_whose_tops_count_from_a_real_one(opened):
    assert_stops(opened(head(toy(), "W1", kb_m=0)), "W1", "No drill floor is so low")


def with_twin(**cells):
    block = toy()
    for name, table in block.tables.items():
        block.tables[name] = pd.concat([table, table.query("well == 'W1'").assign(well="Alias")], ignore_index=True)
    block.logs["Alias"] = block.logs["W1"]
    return head(block, "Alias", x=451590, **cells)


def test_one_well_under_two_names_counts_once_and_is_never_scored_against_itself(opened):
    block = opened(with_twin())
    assert_same_window(block, opened(toy()), "Alias.*tops of W1")
    assert {trial.well for trial in mww.validate(block, methods="depth", jobs=1).trials} == {"W0", "W1", "W2", "W3"}
    assert_same_window(opened(with_twin().drop("mud", "well == 'W1'").drop("tests", "well == 'Alias'")), block, "Alias")
    for cells in ({"confirmed": "name"}, {"parent_well": "W1"}):
        assert "Alias" in opened(with_twin(**cells)).names


def test_near_wells_in_flat_beds_are_told_apart_by_their_records_or_paths(opened):
    for table, column in (("tests", "emw_sg"), ("mud", "mud_weight_sg")):
        block = with_twin()
        block.tables[table].loc[lambda rows: rows.well == "Alias", column] += 0.03
        assert "Alias" in opened(block).names
    assert "Alias" in opened(head(with_twin(spud_date="2011-05-01"), "W1", spud_date="1998-03-01")).names
    pad = survey(with_twin(), "W1")
    east = pad.tables["surveys"]
    pad.tables["surveys"] = pd.concat([east, east.assign(well="Alias", azimuth_deg=270)])
    assert "Alias" in opened(pad).names


def test_a_fault_in_an_offset_of_no_weight_is_one_caution(opened):
    def with_stray_top(east):
        block = head(Toy(), "W3", x=450_000 + east)
        block.tables["tops"].loc[lambda tops: (tops.well == "W3") & (tops.top == "Seal"), "md_m"] = 15
        return mww.predict(opened(block), "W0")

    assert "W3: Seal" in decisions(with_stray_top(1000))
    far = with_stray_top(80_000)
    cautions = [note.text for note in notes_for(far, METRIC) if note.severity == "caution"]
    assert "W3" not in decisions(far) and sum("faults in their data: W3." in each for each in cautions) == 1


def test_a_log_that_two_wells_hold_is_named(opened):
    block = toy()
    block.logs["W1"] = block.logs["W3"].query("DEPT > 1200")
    assert "W1: its sonic is the same as that of W3" in decisions(mww.predict(opened(block), "W0"))
    assert set(mww.check(opened(block)).findings.query("topic == 'copied log'").well) == {"W1", "W3"}
    assert "same as" not in mww.check(opened(head(block, "W1", parent_well="W3"))).summary()


def test_a_well_that_loses_its_only_log_and_has_no_records_is_named(opened):
    block = opened(toy().drop("tests", "well == 'W1'").drop("mud", "well == 'W1'"))
    spoiled = edited(block, "logs/W1.las", lambda text: text.replace("WELL. W1", "WELL. W2"))
    assert "W1.las" in decisions(mww.predict(spoiled, "W0"))


@pytest.mark.parametrize(
    ("top", "base", "change", "cause"),
    [
        (0, 700, lambda sonic: np.random.default_rng(0).normal(57, 1.5, len(sonic)), "steel casing"),
        (1700, 1900, lambda sonic: np.random.default_rng(0).normal(57, 4, len(sonic)), "steel casing"),
        (2400, 3000, lambda sonic: sonic / FOOT, "too slow"),
        (2600, 3000, lambda sonic: sonic * 1.8, "too slow"),
        (0, 3000, lambda sonic: sonic * 1.6, "cannot be us/ft"),
        (1200, 3000, lambda sonic: sonic * 1.6, "too slow"),
    ],
)
def test_what_is_not_the_rocks_sonic_is_left_out(opened, top, base, change, cause):
    spoiled, expected = toy(), toy()
    inside = spoiled.logs["W1"].DEPT.between(top, base)
    spoiled.logs["W1"].loc[inside, "DT"] = change(spoiled.logs["W1"].DT[inside])
    expected.logs["W1"].loc[inside, "DT"] = np.nan
    assert_same_window(opened(spoiled), opened(expected), f"W1.las.*{cause}")


def test_a_run_in_us_ft_within_a_curve_in_us_m_is_left_out(opened):
    block, logs = opened(toy()), toy().logs["W1"]
    mixed = logs.assign(DT=logs.DT.where(logs.DEPT.between(500, 800), logs.DT / FOOT))
    sonic = edited(block, "logs/W1.las", lambda _: las_text("W1", mixed, DT="us/m"))["W1"].conditioned.curves.sonic
    assert sonic.loc[500:800].isna().all() and sonic.loc[801:].notna().all()


def test_unloaded_shale_and_tight_limestone_are_kept_and_any_log_can_be_confirmed(opened):
    block = Toy(peaks=(2.05, 1.4), law="unloading")
    logs = block.logs["W1"]
    inside = logs.DEPT.between(2000, 2100)
    logs.loc[inside, "DT"] = 57 + 2.5 * np.sin(logs.DEPT[inside] / 6) + np.random.default_rng(0).normal(0, 1.5, 201)
    logs.loc[inside, "RHOB"] = 2.68 + 0.01 * np.sin(logs.DEPT[inside])
    assert all(well.conditioned.curves.sonic.notna().all() for well in opened(block).wells)
    block.logs["W1"] = logs.assign(DT=logs.DT * 1.4 + 20)
    assert opened(head(block, "W1", confirmed="logs"))["W1"].conditioned.curves.sonic.loc[2500:].notna().all()


def test_a_tight_sand_that_is_as_fast_as_steel_is_kept_where_it_follows_the_density(opened):
    block = toy(offshore=False)
    logs = block.logs["W1"]
    inside = logs.DEPT > 2500
    beds = np.sin(logs.DEPT[inside] / 1.5)
    logs.loc[inside, "DT"], logs.loc[inside, "RHOB"] = 58 + 1.5 * beds, 2.57 - 0.02 * beds
    assert opened(block)["W1"].conditioned.curves.sonic.loc[2510:].notna().all()


@pytest.mark.parametrize("name", ["7in liner", "Top of cement", "20in shoe"])
def test_a_part_of_the_well_is_no_top(opened, name):
    assert name not in [top.name for top in opened(toy().add("tops", well="W1", top=name, md_m=900))["W1"].picks]


@pytest.mark.parametrize("offshore", [True, False])
def test_a_log_in_metres_that_is_labelled_feet(opened, offshore):
    block = edited(opened(toy(offshore=offshore)), "logs/W1.las", lambda text: text.replace("DEPT.m", "DEPT.ft"))
    assert_same_window(block, opened(without_logs(toy(offshore=offshore), "W1")), "W1.las.*seem to be in metres")


@pytest.mark.parametrize("base", [850, 914, 1100])
def test_a_shallow_log_in_feet_that_is_labelled_metres(opened, base):
    shallow = toy()
    shallow.logs["W1"] = shallow.logs["W1"].query(f"DEPT < {base}")
    if base != 914:  # where the two units fit equally well, only the rock can tell
        assert opened(shallow)["W1"].conditioned.curves.sonic.count() > 900
    shallow.logs["W1"] = shallow.logs["W1"].assign(DEPT=lambda logs: logs.DEPT / FOOT)
    assert_same_window(opened(shallow), opened(without_logs(toy(), "W1")), "W1.las.*seem to be in feet")


@pytest.mark.parametrize(("name", "cause"), [("W1", "header names W2"), ("run7", "other rock than logs/W2.las")])
def test_a_header_that_was_copied_from_another_well(opened, name, cause):
    block = opened(without_logs(toy(), "W1"))
    spoiled = edited(opened(without_logs(toy(), "W1")), f"logs/{name}.las", lambda _: las_text("W2", toy().logs["W1"]))
    assert_same_window(spoiled, block, f"{name}.las.*{cause}")


@pytest.mark.parametrize(
    ("change", "curves", "cause"),
    [
        (lambda text: text.replace("DT.us/ft", "DT."), ["DT"], "DT has no unit"),
        (lambda text: text.replace("RHOB.g/cm3", "RHOB.kg/m3"), ["RHOB"], "cannot be kg/m3"),
        (lambda text: text.replace("\n1000.00000 ", "\n1000.00000 oops"), [], "not a number"),
        (lambda text: "", [], "no ~A section"),
    ],
)
def test_a_broken_curve_or_log_costs_the_well_nothing_else(opened, change, curves, cause):
    block = edited(opened(toy()), "logs/W1.las", change)
    assert_same_window(block, opened(without_logs(toy(), "W1", *curves)), f"W1.las.*{cause}")
    assert not any("W1.las" in each for each in mww.predict(block, "W1").warnings)


def test_repeats_are_folded_in_check_and_in_a_result(opened):
    block = opened(toy())
    report = mww.check(block)
    spikes = (report.findings.topic == "spikes").sum()
    assert spikes > 3 and report.summary().count("spikes") == 1 and f"{spikes - 1} more like it" in report.summary()
    assert report.summary(every=True).count("spikes") == spikes
    assert sum("spikes" in each for each in mww.predict(block, "W0").warnings) == 1


@pytest.mark.parametrize("name", ["sleipner", "tampen", "troll", "volve", "north_sea"])
def test_no_real_well_is_in_doubt(real_data, name):
    block = mww.open_block(real_data / "data" / "blocks" / name)
    assert not block.left_out and not any(well.doubts for well in block.wells)
    assert not any(each.topic == "rows in feet" for each in block.findings)
    if name != "north_sea":
        found = mww.check(block)
        assert found.ok and "copied log" not in set(found.findings.topic)
