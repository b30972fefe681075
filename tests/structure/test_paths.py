"""Designed paths, sidetracks and the comparison of candidates."""

import numpy as np
import pandas as pd
import pyproj
import pytest
from layered_blocks import EAST, NORTH, layered_tables, subsea
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin as mww
from mww_plugin.block.planned_path import separation, station_at
from mww_plugin.cli import app
from mww_plugin.formats.folder.opening import block_from_tables

TARGET = (EAST + 900, NORTH + 1200)


@pytest.fixture(scope="module")
def block():
    plain = block_from_tables(layered_tables())
    return plain.with_well(mww.plan_well(plain, "Trunk", EAST, NORTH, target_xy=TARGET, target_tvdss=2600))


@pytest.mark.parametrize("profile, entry, past", [("s", 0, 0), ("horizontal", 90, 500)])
def test_a_second_curve_enters_the_target_at_its_angle_and_within_its_rate(block, profile, entry, past):
    well = mww.plan_well(block, "N", EAST, NORTH, target_xy=TARGET, target_tvdss=2400, profile=profile, second_rate=4)
    at, report = station_at(well.path, well.path.td - past), mww.describe_path(well)
    assert (at.x, at.y, at.tvd, at.inclination) == pytest.approx((*TARGET, 2425, entry), abs=0.1)
    assert report.figures["max_dogleg_deg"] == pytest.approx(4, abs=0.01)
    assert report.figures["reach_m"] == pytest.approx(1500 + past, abs=0.1)
    assert report.turning_points.md_m.tolist()[:2] == [0, 425]


def test_a_quarter_circle_has_the_length_and_reach_of_its_radius(block):
    radius = 30 / np.radians(3)
    aim = {"target_xy": (EAST, NORTH + radius), "target_tvdss": 1975, "kickoff": 2000 - radius - 1}
    well = mww.plan_well(block, "N", EAST, NORTH, profile="horizontal", past_target=0, **aim)
    assert well.path.td == pytest.approx(2000 - radius + 900, abs=0.1)


def test_any_steered_path_hits_its_target_within_its_rate_or_is_refused(block):
    random, reached = np.random.default_rng(0), 0
    for profile in ["build_and_hold", "s", "horizontal"] * 15:
        target, rate = np.add((EAST, NORTH), random.integers(-1500, 1500, 2)), random.uniform(1, 6)
        aim = {"target_xy": tuple(target), "target_tvdss": 2800, "past_target": 0, "build_rate": rate}
        try:
            well = mww.plan_well(block, "N", parent="Trunk", kickoff=random.uniform(200, 2400), profile=profile, **aim)
        except mww.InputError as error:
            assert "cannot be reached" in str(error)
            continue
        reached += 1
        assert (well.path.x[-1], well.path.y[-1], well.path.tvd[-1]) == pytest.approx((*target, 2825), abs=0.2)
        assert mww.describe_path(well).figures["max_dogleg_deg"] < rate + 0.02
    assert reached > 15


@pytest.mark.parametrize("aim", [{}, {"target_xy": TARGET}])
def test_a_target_on_a_top_is_drilled_into(block, aim):
    well = mww.plan_well(block, "N", EAST, NORTH, target_top="lower", below_top=20, **aim)
    assert station_at(well.path, well.path.td - 100).tvd - 25 == pytest.approx(subsea(well)["Lower Gp"] + 20, abs=1)


def test_positions_may_be_typed_in_any_crs(block):
    def degrees(east, north):
        found = pyproj.Transformer.from_crs(block.crs, 4326, always_xy=True).transform(east, north)
        return [f"{each // 1:.0f}° {each % 1 * 60:.6f}' {side}" for each, side in zip(found, "EN", strict=True)]

    path = mww.plan_well(block, "N", *degrees(EAST, NORTH), target_xy=degrees(*TARGET), crs="EPSG:4326").path
    assert (path.x[0], path.y[0], path.x[-1], path.y[-1]) == pytest.approx((EAST, NORTH, *TARGET), abs=0.1)
    with pytest.raises(mww.InputError, match="Swap them"):
        mww.plan_well(block, "N", *degrees(EAST, NORTH)[::-1], crs="EPSG:4326")


def test_a_sidetrack_has_its_parents_hole_and_tops_down_to_the_kick_off(block):
    trunk = block["Trunk"]
    well = mww.plan_well(block, "N", parent="trunk", kickoff=1500, target_xy=(EAST + 1200, NORTH), target_tvdss=2700)
    assert well.tie_on == ("Trunk", 1500) and well.parent_key == trunk.parent_key and well.datum == trunk.datum
    assert station_at(well.path, 1500) == pytest.approx(station_at(trunk.path, 1500))
    assert [top for top in well.picks if top.md < 1500] == [top for top in trunk.picks if top.md < 1500]
    assert list(subsea(well)) == list(subsea(trunk))
    assert mww.describe_path(well).figures["new_hole_m"] == well.path.td - 1500


@pytest.mark.parametrize("columns", [["inclination_deg", "azimuth_deg"], ["tvd_m", "x", "y"]])
@pytest.mark.parametrize("first", [0, 1500])
def test_a_sidetracks_survey_may_start_at_the_head_or_at_the_kick_off(block, tmp_path, columns, first):
    well = mww.plan_well(block, "N", parent="Trunk", kickoff=1500, target_xy=(EAST + 1200, NORTH), target_tvdss=2700)
    survey = mww.describe_path(well).survey
    survey.loc[survey.md_m >= first, ["md_m", *columns]].to_csv(tmp_path / "survey.csv", index=False)
    again = mww.plan_well(block, "N", parent="Trunk", survey=tmp_path / "survey.csv")
    assert again.tie_on.md == pytest.approx(1500, abs=40) and separation(well.path, again.path) < 1.5


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "wellhead's x and y"),
        ({"parent": "Trunk", "target_xy": TARGET}, "give a kick-off in Trunk"),
        ({"parent": "Trunk", "target_xy": TARGET, "kickoff": 9000}, "give a kick-off in Trunk"),
        ({"parent": "Trunk", "kickoff": 900}, "target's position"),
        ({"parent": "Elm", "kickoff": 900, "target_xy": TARGET}, "no well called"),
        ({"parent": "Trunk", "kickoff": 900, "target_xy": TARGET, "td": 800}, "past the kick-off"),
        ({"parent": "Trunk", "kickoff": 900, "target_xy": TARGET, "x": EAST + 900, "y": NORTH}, "has the wellhead"),
        ({"x": EAST, "y": NORTH, "target_top": "Elm"}, "no top called 'Elm'"),
        ({"x": EAST, "y": NORTH, "target_top": "Ash", "target_tvdss": 900}, "not both"),
        ({"x": EAST, "y": NORTH, "target_xy": TARGET, "entry_inclination": 20}, "no second curve"),
        ({"x": EAST, "y": NORTH, "target_xy": TARGET, "profile": "s", "target_tvdss": 900}, "cannot be reached"),
        ({"x": "east", "y": NORTH}, "not a number"),
    ],
)
def test_bad_paths_say_why(block, options, message):
    with pytest.raises(mww.InputError, match=message):
        mww.plan_well(block, "N", **options)


def test_wells_are_designed_saved_and_compared_on_the_command_line(tmp_path):
    folder = Toy().write(tmp_path / "block")

    def run(command, text):
        done = CliRunner().invoke(app, [command, str(folder), *text.split()], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    head = mww.open_block(folder)["W1"].path
    aim = f"--target-x {head.x[0] + 700} --target-y {head.y[0]} --target-top Reservoir"
    flat = f"--name H --x {head.x[0] - 300} --y {head.y[0]} {aim} --profile horizontal --past-target 1000ft"
    assert "Inclination up to 90.0°" in run("path", f"{flat} --out {tmp_path / 'h.csv'}")
    assert "H" not in mww.open_block(folder) and pd.read_csv(tmp_path / "h.csv").inclination_deg.iloc[-1] == 90
    (tmp_path / "notes.csv").write_text("mine")
    for file, cause in ((tmp_path / "notes.csv", "no survey of ours"), (folder / "surveys.csv", "part of a block")):
        with pytest.raises(mww.InputError, match=cause):
            run("path", f"{flat} --out {file}")
    run("path", f"{flat} --save")
    run("path", f"--name ST --parent W1 --kickoff 1200m {aim} --save")
    assert mww.open_block(folder)["ST"].tie_on == ("W1", 1200)

    assert "Narrowest window" in run("compare", f"--targets H,ST --units field --out {tmp_path / 'out'}")
    table = pd.read_csv(tmp_path / "out/candidates.csv").set_index("well")
    plan = mww.plan(folder, "H")
    assert (plan.grade, len(plan.sections)) == (table.grade.H, table.strings.H)
    assert pytest.approx(plan.well.path.td / 0.3048) == table.td_md_ft.H
    assert (tmp_path / "out/candidates.png").stat().st_size > 10_000
