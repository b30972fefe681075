"""Reading OSDU records and their sample files."""

import json
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pytest
from found_items import Found
from osdu_records import BORE, STATIONS, dataset, lengths, level, log, markers, ref, save, trajectory, well, wellbore

import mww_plugin as mww
from mww_plugin.importing.found import Alias, FoundHead, FoundPick, FoundSite, Log, Survey
from mww_plugin.importing.osdu import samples

FOOT = 0.3048
SONIC = pd.DataFrame({"c0": np.arange(2000.0, 2400), "c1": np.linspace(400, 330, 400)})
LAS = "~V\nVERS. 2.0:\nWRAP. NO:\n~W\nWELL. other:\n~C\nDEPT.ft :\nDT. :\n~A\n" + SONIC.to_csv(
    sep=" ", header=False, index=False
)


@pytest.fixture
def found(tmp_path):
    (tmp_path / "path.csv").write_text(STATIONS)
    return lambda *records, **facts: Found(save(tmp_path / "records.json", records), **facts)


@pytest.mark.parametrize("form", ["single", "list", "storage", "manifest", "workflow"])
def test_records_in_every_form_give_one_block(tmp_path, form):
    folder = tmp_path / "in"
    (folder / "data").mkdir(parents=True)
    (folder / "data/7.csv").write_text(STATIONS)
    (folder / "data/7.las").write_text(LAS)
    files = [dataset("a", "s3://bucket/paths/7.csv"), dataset("b", r"C:\logs\7.las")]
    parts = [markers(), trajectory(Datasets=[files[0]["id"] + ":"]), log(Datasets=[files[1]["id"] + ":"])]
    every = [*parts, *files, wellbore(), well()]
    manifest = {"MasterData": every[-2:], "Data": {"WorkProductComponents": parts, "Datasets": files}}
    wrapped = {"list": every, "storage": {"records": every}, "manifest": manifest}
    wrapped["workflow"] = {"executionContext": {"manifest": manifest}}
    for number, content in enumerate([wrapped[form]] if form in wrapped else every):
        save(folder / f"{number}.json", content)
    mww.import_files(folder, tmp_path / "block")
    (bore,) = mww.open_block(tmp_path / "block").wells
    assert (bore.name, bore.datum, bore.path.td) == ("A-1", mww.Datum(kb=25, water_depth=110), 2000)
    assert (bore.path.x[-1], bore.path.tvd[-1]) == pytest.approx((450255.9, 1954.9), abs=0.1)
    assert [(top.name, top.md) for top in bore.picks] == [("Utsira", 800)]
    assert bore.conditioned.curves.sonic.max() == pytest.approx(400 * FOOT, abs=0.5)


def test_heights_follow_their_references_and_the_units_of_meta(found):
    site = well(levels=[level("GroundLevel", 1000, unit="ft")])
    floor = level("Rotary%20Table", 30, "ELEV", unit="", below="GroundLevel")
    depth = level("TD", 3000, "MD", unit="", below="GroundLevel")
    meta = lengths("ft", "VerticalMeasurements[0].VerticalMeasurement")
    meta += lengths("m", "VerticalMeasurements[1].VerticalMeasurement")
    items = found(site, wellbore(floor, depth, meta=meta))
    assert (items.one(FoundHead).kb, items.one(FoundHead).td) == pytest.approx((1030 * FOOT, 3000 + 30 * FOOT))
    assert items.one(FoundSite).head.ground == pytest.approx(1000 * FOOT)


def test_a_seabed_is_taken_from_the_level_that_it_counts_from(found):
    seabed = level("Seafloor", 135, "TrueVerticalDepth", below="DrillFloor")
    assert found(wellbore(level("DrillFloor", 25), seabed)).one(FoundHead).water_depth == 110
    offshore = {"OperatingEnvironmentID": ref("OperatingEnvironment", "Offshore")}
    head = found(wellbore(level("KB", 25), level("GL", -110), **offshore)).one(FoundHead)
    assert (head.water_depth, head.ground) == (110, None)


@pytest.mark.parametrize(
    ("bore", "cause"),
    [
        (wellbore(level("KB", 25, unit="")), "no unit"),
        (wellbore(level("KB", 25), meta=lengths("ft", "VerticalMeasurements[].VerticalMeasurement")), "by its meta"),
        (wellbore(level("KB", 25), level("DrillFloor", 40)), "nothing says which holds"),
        (wellbore(level("KB", 25, below="GroundLevel")), "no record of this import has"),
        (wellbore(level("KB", 1, below="DF"), level("DF", 1, below="KB")), "in a circle"),
        (wellbore(level("KB", 25, "TrueVerticalDepth")), "below sea level"),
        (wellbore(level("MeanSeaLevel", 0), DefaultVerticalMeasurementID="MeanSeaLevel"), "of a drill floor"),
    ],
)
def test_a_doubtful_drill_floor_is_not_taken(found, bore, cause):
    items = found(bore)
    assert items.one(FoundHead).kb is None and cause in items.remarks


def test_search_results_are_flat_and_may_have_been_converted(tmp_path):
    bore = wellbore(level("KB", 25, unit="ft"))
    bore["data"]["SpatialLocation.Wgs84Coordinates"] = {"geometries": [{"type": "point", "coordinates": [2.1, 58.6]}]}
    path = save(tmp_path / "search.json", {"results": [bore], "totalCount": 1})
    head = Found(path).one(FoundHead)
    assert (head.x, head.y, head.crs, head.kb) == (2.1, 58.6, "EPSG:4326", None)
    assert "a search may have turned it into metres" in Found(path).remarks
    assert Found(path, depth_unit="m").one(FoundHead).kb == 25


def test_bores_that_share_a_name_or_a_uwi_stay_apart(found):
    uwi = {"NameAliases": [{"AliasName": "42-1", "AliasNameTypeID": ref("AliasNameType", "UniqueIdentifier")}]}
    bores = [wellbore(number=site, name="ST1", site=site, **uwi) for site in (1, 2)]
    items = found(well(1, "A-1"), well(2, "B-2"), *bores)
    assert [head.well for head in items.all(FoundHead)] == ["A-1 ST1", "B-2 ST1"]
    assert "42-1" not in [each.other for each in items.all(Alias)]
    assert "42-1" in [each.other for each in found(bores[0]).all(Alias)]


def test_depths_from_another_level_are_moved_to_the_drill_floor(found):
    from_sea = {"VerticalMeasurement": level("MeanSeaLevel", 0)}
    items = found(wellbore(), markers(**from_sea), trajectory(VerticalMeasurement=level("DrillFloor", 27.5)))
    assert (items.one(FoundPick).md, items.one(Survey).md[-1]) == (825, 1997.5)
    assert not found(markers(**from_sea)).all(FoundPick)
    assert found(markers(**from_sea), depth_shift="25m").one(FoundPick).md == 825
    by_reference = markers(VerticalMeasurement={"VerticalReferenceID": "RotaryTable"})
    assert found(wellbore(), by_reference).one(FoundPick).md == 800


def test_another_rig_s_survey_still_joins_the_block(found, tmp_path):
    found(well(), wellbore(), markers(), trajectory(VerticalMeasurement=level("DrillFloor", 27.5)))
    mww.import_files(tmp_path / "records.json", tmp_path / "block")
    assert mww.open_block(tmp_path / "block").wells[0].path.inclination[-1] == pytest.approx(30)


def test_markers_need_a_unit_and_faults_are_no_tops(found):
    fault = {"MarkerName": "F1", "MarkerMeasuredDepth": 900, "FeatureTypeID": ref("FeatureType", "Fault")}
    pick = found(markers({"MarkerName": "Top", "MarkerMeasuredDepth": 1000}, fault, unit="ft")).one(FoundPick)
    assert (pick.well, pick.top, pick.md) == (BORE, "Top", pytest.approx(304.8))
    assert "--depth-unit" in found(markers(unit="")).remarks
    assert found(markers(unit=""), general={"depth-unit": "m"}).one(FoundPick).md == 800


def test_azimuths_keep_their_north(found):
    survey = found(trajectory("AzimuthTN", "ft")).one(Survey)
    assert (survey.azimuth_from, survey.md[-1]) == ("true", pytest.approx(2000 * FOOT))
    magnetic = trajectory("Azimuth", AzimuthReferenceType=ref("AzimuthReferenceType", "MagneticNorth"))
    assert "from magnetic north" in found(magnetic).remarks
    assert not found(trajectory("AzimuthMN")).all(Survey)
    # The next zone's meridian is 6.86 degrees east of this well, at 58.6 north.
    next_zone = trajectory(ProjectedCRSID=ref("CoordinateReferenceSystem", "Projected:EPSG::23032"))
    survey = found(well(), wellbore(), next_zone).one(Survey)
    assert (survey.azimuth_from, survey.azimuth[-1]) == ("true", pytest.approx(90 - 5.87, abs=0.02))


def test_undeclared_columns_are_known_by_their_headings(found, tmp_path):
    rows = '"UWBI","MeasuredDepth","Azimuth","Inclination","AzimuthReference"\n'
    rows += '"7","0","","0","Grid"\n"7","900","45","9","Grid"\n'
    (tmp_path / "path.csv").write_text(rows)
    record = trajectory() | {"meta": lengths("m", "BaseDepthMeasuredDepth")}
    del record["data"]["AvailableTrajectoryStationProperties"]
    survey = found(record).one(Survey)
    assert (survey.md.tolist(), survey.azimuth.tolist(), survey.azimuth_from) == ([0, 900], [0, 45], "grid")


def test_only_the_definitive_trajectory_is_read(found, tmp_path):
    (tmp_path / "plan.csv").write_text(STATIONS.replace(",30,", ",60,"))
    bore = wellbore(DefinitiveTrajectoryID=trajectory()["id"] + ":")
    assert found(bore, trajectory(number="plan"), trajectory()).one(Survey).inclination[-1] == 30


def to_parquet(table, path):
    duckdb.from_df(table).write_parquet(str(path))  # with nulls for NaN, as pandas writes them


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_log_s_columns_take_their_names_and_units_from_the_record(found, tmp_path, suffix):
    table = SONIC.assign(c1=SONIC.c1.mask(SONIC.c0 == 2001, -1.0).mask(SONIC.c0 == 2002), remark="text")
    write = to_parquet if suffix == "parquet" else partial(pd.DataFrame.to_csv, index=False)
    write(table, tmp_path / f"run.{suffix}")
    run = found(log(NullValue=-1)).one(Log).run
    assert run.md == pytest.approx(SONIC.c0 * FOOT) and run.curves["DT"][0] == "us/m"
    np.testing.assert_allclose(run.curves["DT"][1], table.c1.replace(-1, np.nan))
    assert "not in measured depth" in found(log(SamplingDomainTypeID=ref("WellLogSamplingDomainType", "Time"))).remarks


def test_bad_sample_files_are_named(found, tmp_path, monkeypatch):
    (tmp_path / "run.parquet").write_bytes(b"PAR1 and no more")
    assert "run.parquet is damaged" in found(log()).remarks
    to_parquet(SONIC, tmp_path / "run.parquet")
    monkeypatch.setattr(samples, "MOST_SAMPLES", 100)
    assert "over the limit" in found(log()).remarks
    (tmp_path / "path.csv").write_text(STATIONS.replace("30", "thirty"))
    assert "path.csv, line 4" in found(trajectory()).remarks


def test_a_stated_path_is_not_followed_out_of_the_folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "private.csv").write_text(STATIONS)
    for source in ("../private.csv", str(tmp_path / "private.csv")):
        file = dataset("a", source)
        items = Found(save(tmp_path / "in/a.json", [file, trajectory(Datasets=[file["id"]], Name=source)]))
        assert not items.all(Survey) and "Put them beside it as private.csv" in items.remarks


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(well())[:-9], "line 1: it is not valid JSON"),
        ('["osdu:wks:master-data--Well:1.0.0",' + "[" * 100_000, "nested too deeply"),
        ('{"results": [{"id": "osdu:master-data--Well:1"}]}', "holds no OSDU record"),
    ],
    ids=["cut", "deep", "ids"],
)
def test_what_is_no_record_is_refused(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(mww.InputError, match=cause):
        Found(tmp_path / "a.json")


def test_every_published_example_is_read_or_says_why_not(real_data):
    paths = sorted((real_data / "data/formats/osdu").glob("*examples/*.json"))
    assert len(paths) == 49
    for path in paths:
        content, items = json.loads(path.read_text()), Found(path)
        record = content[0] if isinstance(content, list) else content
        entity, data = record["kind"].split("--")[1].split(":")[0], record["data"]
        if entity in ("Well", "Wellbore"):
            head, place = items.one(FoundHead), data.get("SpatialLocation", {})
            expected = (-103.2380248, 46.8925081, "EPSG:4326") if place else (None, None, "")
            expected = (12345.6, 12345.6, "EPSG:32021") if "AsIngestedCoordinates" in place else expected
            # Their one vertical measurement is a measured depth of 12345.6, and no drill floor.
            assert (head.well, head.kb, (head.x, head.y, head.crs)) == (data["FacilityName"], None, expected), path
        elif entity == "WellboreMarkerSet":
            pick = items.one(FoundPick)
            assert (pick.well + ":", pick.top, pick.md) == (data["WellboreID"], "Base Example MarkerName", 12345.6), (
                path
            )
        else:
            assert ("no evidence" if entity == "PPFGDataset" else "samples travel apart") in items.remarks, path
