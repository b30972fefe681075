"""A block as people save it gives the clean block's values, and bad input names its file, well and cure."""

import json

import numpy as np
import pandas as pd
import pytest
from pyproj import Transformer
from toy_block import Toy, las_text

import mww_plugin as mww
from mww_plugin.formats.table import Table


@pytest.fixture
def small():
    return Toy(peaks=(1.4, 1.45, 1.5, 1.35))


def value(text, other="1"):
    table = Table("t.csv", f"well;md_m;more\nA;{text};{other}\n".encode())
    return next(iter(table)).required(table.quantity("md", "length"))


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("1234,5", "1", 1234.5),
        ("1.234,5", "1", 1234.5),
        ("1 234.5", "1", 1234.5),
        ("1,234", "0.5", 1234),
        ("1.234", "0,5", 1234),
        ("1.234", "0.5", 1.234),
        ("13 3/8", "1", 13.375),
    ],
)
def test_numbers_as_people_type_them(text, other, expected):
    assert value(text, other) == expected


def test_an_ambiguous_number_is_refused():
    table = Table("t.csv", b'well,md_m\nA,"1,234"\n')
    with pytest.raises(mww.InputError, match="decimal or thousands"):
        next(iter(table)).required(table.plain("md_m"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_tables_as_spreadsheets_save_them(small, opened, encoding):
    small.tables["tops"] = small.tables["tops"].replace("Seal", "Blodøks")
    clean = opened(small)
    for name, table in small.tables.items():
        text = (
            table.iloc[:, ::-1]
            .rename(columns=str.upper)
            .to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
        )
        (clean.folder / f"{name}.csv").write_bytes(f"Exported from the well file\r\n\r\n{text};;\r\n".encode(encoding))
    messy = mww.open_block(clean.folder)
    assert not messy.findings
    for ours, theirs in zip(clean.wells, messy.wells, strict=True):
        assert [(top.name, top.md) for top in ours.picks] == [(top.name, top.md) for top in theirs.picks]
        pd.testing.assert_frame_equal(ours.tests.drop(columns="row"), theirs.tests.drop(columns="row"))


def test_logs_in_other_names_units_order_and_runs_give_the_same_curves(small, opened):
    clean = opened(small)
    expected = clean["W1"].conditioned.curves
    logs = small.logs["W1"].assign(DT=lambda t: t.DT / 0.3048, RHOB=lambda t: t.RHOB * 1000)
    logs = logs.rename(columns={"DT": "AC", "RHOB": "ZDEN", "RT": "LLD"})
    (clean.folder / "logs" / "W1.las").unlink()
    for name, run in (("a.LAS", logs[logs.DEPT < 1600]), ("b.las", logs[logs.DEPT > 1500][::-1])):
        (clean.folder / "logs" / name).write_text(las_text("w1", run, AC="US/M", ZDEN="K/M3"))
    found = mww.open_block(clean.folder)["W1"].conditioned.curves
    # The spike rule sees half a window at the end of a run.
    assert np.isclose(found, expected, rtol=1e-4).mean() > 0.999


def test_spikes_nulls_and_casing_go_but_an_overpressured_interval_stays(small, opened):
    logs = small.logs["W0"].set_index("DEPT")
    logs.loc[2600:2700, "DT"] += 70
    logs.loc[1000, "DT"], logs.loc[1100, "DT"], logs.loc[400:450, "DT"] = 60, -9999, 57 + 0.1 * np.sin(np.arange(101))
    small.logs["W0"] = logs.reset_index()
    conditioned = opened(small)["W0"].conditioned
    sonic = conditioned.curves.sonic
    assert sonic[2650] == pytest.approx(logs.DT[2650])
    assert sonic[1000] > 120 and sonic[1100] > 120 and np.isnan(sonic[425])
    assert any("casing" in each.message and each.file == "logs/W0.las" and each.row for each in conditioned.findings)


def test_heads_in_degrees_and_faults_in_another_crs(small, opened):
    wells = small.tables["wells"]
    degrees = Transformer.from_crs(23031, 4326, always_xy=True)
    wells["x"], wells["y"] = degrees.transform(wells.x, wells.y)
    wells["crs"] = "EPSG:4326"
    folder = opened(small).folder
    line = {"type": "LineString", "coordinates": [[450700, 6490000], [450700, 6510000]]}
    feature = {"type": "Feature", "properties": {"Name": "F", "SEALING": 0.9}, "geometry": line}
    crs = {"type": "name", "properties": {"name": "EPSG:23031"}}
    (folder / "faults.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]}))
    offsets = mww.predict(mww.open_block(folder), "W1").offsets.set_index("well")
    assert offsets.distance_m["W0"] == pytest.approx(np.hypot(1500, 900), abs=2)
    assert "across F (may seal)" in offsets.reason["W0"] and offsets.weight["W0"] < offsets.weight["W2"] / 2


def test_a_planned_wells_tops_in_tvdss_follow_its_path(small, opened):
    small.add("wells", **{**small.tables["wells"].iloc[0], "well": "P"}).add("tops", well="P", top="Seal", tvdss_m=975)
    small.add("surveys", well="P", md_m=0, inclination_deg=60, azimuth_deg=0)
    assert opened(small)["P"].picks[0].md == pytest.approx(2000)


def swap_tops(toy):
    tops = toy.tables["tops"]
    rows = tops.index[tops.well == "W1"][2:4]
    tops.loc[rows, "md_m"] = tops.md_m[rows].to_numpy()[::-1]


def blank(column):
    return lambda toy: toy.tables["wells"].loc.__setitem__((1, column), None)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (blank("kb_m"), ["wells.csv", "row 3", "kb_m"]),
        (blank("water_depth_m"), ["wells.csv", "water_depth_m", "ground_m"]),
        (blank("crs"), ["wells.csv", "crs", "EPSG"]),
        (swap_tops, ["tops.csv", "out of order", "Correct"]),
        (
            lambda toy: toy.add("surveys", well="W1", md_m=500, inclination_deg=200, azimuth_deg=0),
            ["surveys.csv", "inclination"],
        ),
    ],
)
def test_a_broken_well_is_refused_if_asked_for_and_else_left_out(small, opened, spoil, words):
    spoil(small)
    block = opened(small)
    for target, offsets in (("W1", None), ("W0", ["W1"])):
        with pytest.raises(mww.InputError) as raised:
            mww.predict(block, target, offsets=offsets)
        assert all(word in str(raised.value) for word in ["W1", *words])
    result = mww.predict(block, "W0")
    assert "W1" not in set(result.offsets.well) and any("Left out" in each and "W1" in each for each in result.warnings)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "no ~A section"),
        (lambda text: text.replace("\n1000.00000 ", "\n1000.00000 oops"), "not a number"),
        (lambda text: text.replace("DT.us/ft", "DT."), "DT has no unit"),
        (lambda text: text.replace("RHOB.g/cm3", "RHOB.kg/m3"), "cannot be kg/m3"),
        (lambda text: text.replace("DEPT.m", "DEPT."), "depth has no unit"),
        (lambda text: text.replace("DEPT.m", "TVD.m"), "measured depth"),
        (lambda text: text.replace("~ASCII", "XX.m :\n~ASCII"), "values for 6 curves"),
    ],
)
def test_a_broken_las_file_names_itself(small, opened, spoil, cause):
    path = opened(small).folder / "logs" / "W1.las"
    path.write_text(spoil(path.read_text()))
    block = mww.open_block(path.parents[1])
    with pytest.raises(mww.InputError, match=f"logs/W1.las, well W1: .*{cause}"):
        mww.predict(block, "W0", offsets=["W1"])
    assert not mww.check(block).ok


def test_a_column_without_its_unit_is_refused(small, opened):
    small.tables["tops"] = small.tables["tops"].rename(columns={"md_m": "md"})
    with pytest.raises(mww.InputError, match=r"tops\.csv: column md has no unit.*md_m or md_ft"):
        opened(small)


def test_check_gives_coverage_and_every_dropped_row(small, opened):
    small.add("mud", well="W0", md_m=900, mud_weight_sg=11.2).add("mud", well="W9", md_m=900, mud_weight_sg=1.2)
    small.add("tests", well="W1", kind="LOT", md_m=1000, emw_sg=1.6, use=False)
    report = mww.check(opened(small))
    assert report.ok and report.coverage.sonic.between(0.9, 0.92).all()
    rows = len(small.tables["mud"]) + 1
    for line in (
        f"mud.csv, row {rows - 1}, well W0: mud_weight_sg of 11.2",
        f"row {rows}, well W9: no such well",
        "excluded by the user",
    ):
        assert line in report.summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[block]\neaton_exponant = 3", "Did you mean eaton_exponent"),
        ("[block]\nbowers_u = 0.5", "bowers_u"),
        ("format_version = 2", "newer"),
        ("[formations.Nowhere]\nbiot = 0.9", "no well in tops.csv"),
        ("[block", "not valid TOML"),
    ],
)
def test_bad_settings(toy, tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(mww.InputError, match=f"mine.toml.*{message}"):
        mww.predict(toy, "W0", settings=tmp_path / "mine.toml")
