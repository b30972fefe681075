import os
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from layered_blocks import EAST, LAYERS, NORTH, SPOTS, layered_tables, subsea, true_depth, write_tables
from typer.testing import CliRunner

from mww_plugin import InputError, open_block, plan_well, prognose, top_contours, top_names
from mww_plugin.block.block import Fault
from mww_plugin.cli import app
from mww_plugin.formats.folder.opening import block_from_tables
from mww_plugin.structure.kriging import FaultTraces, Kriging


def with_rows(tables, name, rows):
    table = pd.concat([tables[name], pd.DataFrame(rows, columns=tables[name].columns)])
    return {**tables, name: table}


def at(block, east, north):
    return plan_well(block, "New", EAST + east, NORTH + north)


def test_dipping_layers_are_found_along_a_deviated_path():
    well = plan_well(block_from_tables(layered_tables()), "N", EAST + 500, NORTH, target_xy=(EAST + 3500, NORTH + 2000))
    assert [top.name for top in well.picks] == [name for name, _, _ in LAYERS]
    for top, (_, _, flat) in zip(well.picks, LAYERS, strict=True):
        east = np.interp(top.md, well.path.md, well.path.x) - EAST
        assert subsea(well)[top.name] == pytest.approx(true_depth(flat, east), abs=5)


def test_own_tops_and_other_prognoses_play_no_part():
    tables = layered_tables()
    expected = prognose(block_from_tables(tables), "W0").tops
    tables["tops"].loc[tables["tops"].well == "W0", "md_m"] += 200
    tables = with_rows(tables, "tops", [("P", "Lower Gp", 2900, "group")])
    pd.testing.assert_frame_equal(prognose(block_from_tables(tables), "W0").tops, expected)


def test_td_moves_no_top_even_where_the_survey_turns_below_it(tmp_path):
    tables, found = layered_tables(), []
    tables["surveys"] = pd.DataFrame(
        {"well": "P", "md_m": [600, 1400, 1800], "inclination_deg": [0, 50, 30], "azimuth_deg": [0, 90, 60]}
    )
    for td in (400, 1000, 1800, 5000):
        tables["wells"].loc[tables["wells"].well == "P", "td_md_m"] = td
        found.append(prognose(open_block(write_tables(tmp_path, tables)), "P").tops.drop(columns="md_m"))
        pd.testing.assert_frame_equal(found[0], found[-1])


def test_a_block_of_workbooks_is_prognosed_alike_and_its_tops_are_never_hidden(tmp_path):
    tables = layered_tables()
    tables["surveys"] = pd.DataFrame({"well": "P", "md_m": [600, 1400], "inclination_deg": [0, 50], "azimuth_deg": 90})
    tables["wells"].loc[tables["wells"].well == "P", "td_md_m"] = 400
    expected = prognose(open_block(write_tables(tmp_path, tables)), "P").tops
    tables["surveys"].columns = ["Wellbore", "Measured depth (m)", "Incl", "Azim"]
    for name in ("wells", "tops", "surveys"):
        tables[name].to_excel(tmp_path / f"{name}.xlsx", index=False)
        (tmp_path / f"{name}.csv").unlink()
    prognosis = prognose(open_block(tmp_path), "P")
    pd.testing.assert_frame_equal(prognosis.tops, expected)
    with pytest.raises(InputError, match="part of a block"):
        prognosis.save(tmp_path / "tops.csv")


def test_a_unit_is_listed_only_near_the_wells_that_have_it():
    extra = [("W0", "Cedar Fm", 1500, "formation"), ("W0", "Ash Fm", 1700, "formation"), ("W0", "Unknown", 400, "")]
    block = block_from_tables(with_rows(layered_tables(), "tops", extra))
    assert [top.name for top in at(block, 200, 0).picks][2:-1] == ["Ash Fm", "Birch Fm", "Cedar Fm", "Ash Fm"]
    assert [top.name for top in at(block, 3800, 4000).picks] == [name for name, _, _ in LAYERS]
    assert top_names(block) == ["Upper Gp", "Middle Gp", "Ash Fm", "Birch Fm", "Cedar Fm", "Lower Gp"]


def test_sidetracks_count_as_one_well():
    tables = with_rows(layered_tables(), "tops", [("W0", "Cedar Fm", 1500, "formation")])
    alone = at(block := block_from_tables(tables), 1900, 2100)
    for number in range(8):
        block = block.with_well(replace(block["W0"], name=f"W0 S{number}", parent="W0"))
    crowded = at(block, 1900, 2100)
    assert subsea(crowded) == pytest.approx(subsea(alone))
    assert crowded.picks[-1].uncertainty == pytest.approx(alone.picks[-1].uncertainty, rel=0.02)


@pytest.mark.parametrize("count", [1, 2, 6])
def test_uncertainty_grows_with_distance(count):
    block = block_from_tables(layered_tables(SPOTS[:count]))
    wells = [at(block, -distance, 0) for distance in (0, 1000, 10_000)]
    assert subsea(wells[0]) == pytest.approx(subsea(block["W0"]), abs=0.2)
    assert np.all(np.diff([well.picks[-1].uncertainty for well in wells]) > 0)


def test_a_fault_takes_much_of_the_offset_between_wells():
    tables = layered_tables()
    tables["tops"].loc[tables["tops"].well.isin(["W2", "W3", "W5"]) & (tables["tops"].md_m > 500), "md_m"] += 300
    line = shapely.LineString([(EAST - 30_000, NORTH + 2000), (EAST + 30_000, NORTH + 2000)])
    for geometry in (line, line.buffer(20)):
        block = replace(block_from_tables(tables), faults=(Fault("F", geometry),))
        south, north = (subsea(at(block, 2000, y))["Lower Gp"] for y in (1900, 2100))
        # Wells 2 km from the fault cannot tell throw from dip. Dip alone would put 15 m between these points.
        assert 140 < north - south < 300


@pytest.mark.parametrize("seed", range(5))
def test_tops_keep_their_order_in_ragged_blocks(seed):
    random = np.random.default_rng(seed)
    tables = layered_tables([tuple(each) for each in random.uniform(0, 8000, (12, 2))])
    thickness = random.lognormal(4, 1.5, (12, len(LAYERS))).clip(1, 600) * [0, 1, 0, 1, 1]
    tables["tops"]["md_m"] = 125 + thickness.cumsum(axis=1).ravel()
    tables["tops"] = tables["tops"][random.random(len(tables["tops"])) > 0.25]
    block = block_from_tables(tables)
    for east, north in random.uniform(-20_000, 30_000, (10, 2)):
        picks = at(block, east, north).picks
        assert picks[0].md >= 125
        assert [top.name for top in picks] == [name for name in top_names(block) if name in {t.name for t in picks}]
        assert [(top.md, top.level) for top in picks] == sorted({(top.md, top.level) for top in picks})


def test_leaving_out_by_formula_equals_solving_again():
    random = np.random.default_rng(0)
    places, values = FaultTraces([]).places(random.uniform(0, 5000, (6, 2))), random.normal(size=6)
    families = np.array([0, 0, 1, 2, 2, 3])
    blind = Kriging(places, values, families).seen_and_blind(places, families)[1]
    for parent_key in range(4):
        out = families == parent_key
        assert blind[out] == pytest.approx(Kriging(places[~out], values[~out], families[~out]).at(places[out]), abs=0.1)


def test_contours_follow_the_dip_and_stay_near_the_wells():
    block = block_from_tables(layered_tables())
    lines = top_contours(block, "LOWER GROUP", 50)
    assert {2050, 2100, 2150} <= {depth for depth, _ in lines}
    for depth, xy in lines:
        assert true_depth(2000, xy[:, 0] - EAST) == pytest.approx(depth, abs=25)
        assert np.abs(xy - (EAST + 2000, NORTH + 2000)).max() < 5000
    assert top_contours(block, "Upper Gp") == []
    for top, interval, message in (("Elm", None, "Choose one of"), ("Ash", 0, "above zero"), ("Ash", 0.01, "wider")):
        with pytest.raises(InputError, match=message):
            top_contours(block, top, interval)


def test_the_command_writes_tops_and_spares_other_files(tmp_path):
    folder, out = write_tables(tmp_path / "block", layered_tables()), tmp_path / "tops.csv"
    for _ in range(2):
        assert CliRunner().invoke(app, ["prognose", str(folder), "--well", "P", "--out", str(out)]).exit_code == 0
    table, prognosis = pd.read_csv(out), prognose(open_block(folder), "P")
    assert list(table) == ["well", "top", "md_m", "tvdss_m", "level", "parent", "uncertainty_m"]
    assert table.parent.dropna().tolist() == ["Middle Gp"] * 2
    assert len(prognosis.striplog) == len(table)
    link = os.link if os.name == "nt" else os.symlink  # Windows keeps symbolic links for administrators
    link(folder / "tops.csv", tmp_path / "link.csv")
    (tmp_path / "notes.csv").write_text("mine")
    for path in (folder / "tops.csv", folder / "surveys.csv", tmp_path / "link.csv", tmp_path / "notes.csv", folder):
        with pytest.raises(InputError, match=path.name):
            prognosis.save(path)


def test_a_lone_well_has_nothing_to_go_on():
    with pytest.raises(InputError, match="any other drilled well"):
        prognose(block_from_tables(layered_tables(SPOTS[:1])), "W0")


def test_hidden_real_wells_beat_the_nearest_well(real_data):
    scores = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "scores" / "score_prognosis.py"))["scores"]
    table = pd.concat(
        scores(open_block(real_data / "data" / "blocks" / name)) for name in ("sleipner", "tampen", "troll")
    )
    assert table.loc["groups", "ratio"].mean() < 0.72
    assert table.wells_crossing.sum() == 0
    assert 0.6 < table.in_1_sigma.mean() < 0.85
    assert table.in_2_sigma.mean() > 0.88


def basin():
    """Two fields of 25 wells, 200 km apart. In the eastern one, a unit of its own takes the place of Birch Fm."""
    tables = layered_tables([(x + 1500 * (n % 5), 1500 * (n // 5)) for x in (0, 200_000) for n in range(25)])
    tops = tables["tops"]
    eastern = tops.well.str[1:].astype(int) >= 25
    tops.loc[eastern & (tops.md_m > 200), "md_m"] -= 0.05 * 200_000 - 300
    tops.loc[eastern, "top"] = tops.top.replace({"Birch Fm": "Cedar Fm"})
    return tables


def test_a_spot_in_a_basin_is_prognosed_from_its_surroundings_alone():
    tables = basin()
    whole = block_from_tables(tables)
    western = replace(whole, wells=tuple(well for well in whole.wells if well.path.x[0] < EAST + 100_000))
    assert prognose(whole, "P").picks == prognose(western, "P").picks and len(prognose(whole, "P").sources) == 20
    east = subsea(at(whole, 202_000, 2000))
    assert "Birch Fm" not in east and east["Cedar Fm"] == pytest.approx(true_depth(1500, 2000), abs=2)
    assert {"Birch Fm", "Cedar Fm"} < set(top_names(whole))


def test_a_basin_is_contoured_whole_or_around_a_spot():
    block = block_from_tables(basin())

    def eastings(top, **where):
        return np.concatenate([xy[:, 0] for _, xy in top_contours(block, top, 50, **where)]) - EAST

    assert np.ptp(eastings("Lower Gp")) > 190_000
    assert eastings("Lower Gp", near=(EAST, NORTH)).max() < 10_000
    assert eastings("Cedar Fm", near=(EAST, NORTH)).min() > 190_000
    lines = dict(top_contours(block, "Lower Gp", 50, near=(EAST, NORTH)))
    for depth in (2050, 2100, 2150):
        assert np.median(true_depth(2000, lines[depth][:, 0] - EAST)) == pytest.approx(depth, abs=2)
