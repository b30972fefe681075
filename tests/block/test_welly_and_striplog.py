"""Logs and tops go out as welly and striplog objects, and come back with nothing lost."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import welly
from striplog import Component, Interval, Position, Striplog

import mww_plugin as mww
from mww_plugin.block.striplogs import as_striplog, read_striplog
from mww_plugin.matching.ties import tie_wells


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return mww.open_block(mww.make_example(tmp_path_factory.mktemp("welly") / "block"))


def through_welly(block, *, without=(), **options):
    names = {path.stem for path in block.folder.glob("*.csv")} & {"wells", "surveys", *mww.Well.__annotations__}
    tables = {name: pd.read_csv(block.folder / f"{name}.csv", dtype=str) for name in names - set(without)}
    tops = {well.name: well.tops for well in block if well.picks}
    return mww.block_from_welly(block.project, tops, **{"faults": block.faults, **tables, **options})


def striplog(*units):
    return Striplog([Interval(top, base, components=[Component({"formation": name})]) for name, top, base in units])


def depth_log(start, stop, step=1.0):
    """A curve whose value is its own depth shows where each matched sample came from."""
    md, well = np.arange(start, stop + step / 2, step), welly.Well()
    well.data["FROM"] = welly.Curve(md.copy(), index=md, mnemonic="FROM", units="m", index_units="m")
    return well


def test_the_round_trip_changes_no_number(example):
    mine = through_welly(example, surfaces=example.surfaces, settings=example.settings)
    assert example.faults and any(top.uncertainty for top in example["P1"].picks)
    for target in ("P1", "C2"):
        found, expected = (mww.predict(block, target).profile for block in (mine, example))
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_the_round_trip_changes_no_number_of_real_wells(real_data):
    block = mww.open_block(real_data / "data/blocks/sleipner")
    mine = through_welly(block, faults=block.folder / "faults.geojson")
    found, expected = (mww.predict(each, block.names[3]).profile for each in (mine, block))
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_a_striplog_keeps_all_that_a_top_has():
    tops = (
        mww.Top("Viking Gp", 100.0, level=1, uncertainty=0.0),
        mww.Top("10", 100.0, 150.0, uncertainty=12.3),
        mww.Top("nan", 180.0, 180.0, level=7),
        mww.Top("Below TD", 900.0),
    )
    assert read_striplog(as_striplog(tops[::-1], 500.0)) == tops


def test_a_striplog_from_elsewhere_gives_its_points_no_base_and_its_ranges_as_uncertainty():
    intervals = [Interval(Position(1000, upper=990, lower=1010), components=[Component({"name": "12"})])]
    assert read_striplog(Striplog(intervals), 0.5) == (mww.Top("12", 500.0, uncertainty=5.0),)


def test_a_welly_well_carries_its_place_and_its_path(example):
    well = max((each for each in example if each.log_sources), key=lambda each: each.path.inclination.max())
    location = next(each for each in example.project if each.name == well.name).location
    assert well.path.inclination.max() > 15
    assert (location.x, location.y, location.kb) == (well.path.x[0], well.path.y[0], well.datum.kb)
    assert example.crs.lower() in location.crs.to_string()
    assert location.md2tvd(2500.5) == pytest.approx(well.path.tvd_at(2500.5))
    np.testing.assert_allclose(
        through_welly(example, without=["surveys"])[well.name].path.tvd, well.path.tvd, atol=0.05
    )
    with pytest.raises(mww.InputError, match="is deviated, but has no rows in surveys"):
        through_welly(example, surveys=pd.read_csv(example.folder / "surveys.csv").query("well != @well.name"))


def test_a_result_comes_out_as_welly_and_striplog(toy):
    result = mww.predict(toy, "W3")
    assert result.logs.data["PORE"].read_at(2800) == pytest.approx(result.profile.set_index("md_m").pore_sg[2800])
    assert result.logs.location.td == 3000
    assert result.tops.read_at(2000).primary.formation == "Seal"


def test_match_stretches_each_unit_and_shifts_what_lies_outside():
    offset = striplog(("A Fm", 1000, 1100), ("B Fm", 1100, 1300))
    target = striplog(("a", 1200, 1400), ("b", 1400, 1500))
    well = depth_log(950, 1350, 0.5)
    well.name = "Offset"
    well.data["FACIES"] = welly.Curve(np.array([1, 5]), index=[1000.0, 1300.0], mnemonic="FACIES")
    matched = mww.match(well, offset, target)
    source = matched.data["FROM"].df.FROM
    assert source[[1150, 1200, 1300, 1400, 1450, 1500, 1550]].tolist() == [950, 1000, 1050, 1100, 1200, 1300, 1350]
    assert (matched.name, matched.data["FROM"].units, matched.data["FROM"].step) == ("Offset", "m", 0.5)
    assert set(matched.data["FACIES"].df.FACIES) <= {1, 5}
    assert well.data["FROM"].start == 950 and matched.ties.target.tolist() == [1200, 1400, 1500]


def test_match_leaves_empty_a_unit_that_the_offset_lacks_and_drops_one_that_the_target_lacks():
    offset = striplog(("A", 0, 100), ("C", 100, 200), ("X", 200, 250), ("D", 250, 300))
    target = striplog(("A", 0, 100), ("B", 100, 150), ("C", 150, 250), ("D", 250, 300))
    source = mww.match(depth_log(0, 300), offset, target).data["FROM"].df.FROM
    assert source.index[source.isna()].tolist() == list(range(100, 150))
    assert not source.between(200, 249.9).any() and source[[150, 249, 250]].tolist() == [100, 199, 250]
    with pytest.raises(mww.InputError, match="share no top"):
        mww.match(depth_log(0, 300), offset, striplog(("Z", 0, 10)))


def test_match_makes_the_ties_of_a_prediction_and_moves_nothing_onto_its_own_tops(toy):
    target, offset = toy["W0"], toy["W1"]
    ties = mww.match(offset.logs, offset.tops, target.tops).ties
    np.testing.assert_allclose(ties[["target", "offset"]] - 25, [tie[:2] for tie in tie_wells(target, offset)[1:]])
    pd.testing.assert_frame_equal(mww.match(offset.logs, offset.tops, offset.tops).df(), offset.logs.df())


def test_a_base_at_td_is_no_tie(toy):
    deep, short = (
        replace(toy["W0"], picks=[mww.Top("A", 500, td)], path=mww.WellPath.vertical(0, 0, td)) for td in (3000, 2000)
    )
    assert len(mww.match(toy["W0"].logs, deep.tops, short.tops).ties) == 1
