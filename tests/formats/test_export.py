"""Exports, as their readers see them, and back again through the import."""

import json
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from uuid import UUID

import jsonschema
import lascheck
import lasio
import numpy as np
import pandas as pd
import pytest
import resqpy.model
import resqpy.well
from lxml import etree
from resqpy.crs import Crs
from toy_block import FOOT, Toy

import mww_plugin as mww
from mww_plugin.common.units import FIELD
from mww_plugin.formats.coordinates import convergence
from mww_plugin.formats.las.reading import read_las
from mww_plugin.formats.results.tables import write_las

PLATFORM = {
    "partition": "opendes",
    "acl_owner": "owners@opendes.example.com",
    "acl_viewer": ["a@opendes.example.com", "b@opendes.example.com"],
    "legal_tag": "opendes-private",
    "country": "no, GB",
}
TARGET = "15/9-F 1"


def deviated(*, offshore=True, name=TARGET):
    toy = Toy(peaks=(1.45, 1.35, 1.55), offshore=offshore)
    stations = {"md_m": [0, 800, 1600, 2400], "inclination_deg": [0, 0, 30, 42], "azimuth_deg": [0, 0, 340, 25]}
    toy.tables["surveys"] = pd.DataFrame({"well": "W0", **stations})
    group = {"well": "W0", "top": "Deep Group", "md_m": toy.tables["tops"].md_m[3], "level": "group"}
    toy.tables["tops"] = pd.concat([toy.tables["tops"].assign(level="formation"), pd.DataFrame([group])])
    toy.tables = {table: rows.replace({"well": {"W0": name}}) for table, rows in toy.tables.items()}
    toy.tables["wells"]["td_md_m"] = [2999.6, 3000, 3000]
    toy.tables |= {each: toy.tables[each][toy.tables[each].well != name] for each in ("tests", "mud")}
    del toy.logs["W0"]
    return toy


@pytest.fixture(scope="module", params=["metric", "field"])
def saved(request, tmp_path_factory):
    """A result and its folder, whose block is gone. In metric units it is offshore, and in field units on land."""
    block = deviated(offshore=request.param == "metric").write(tmp_path_factory.mktemp("block"))
    result = mww.predict(mww.open_block(block), TARGET)
    folder = result.save(tmp_path_factory.mktemp("run") / "result", units=request.param)
    shutil.rmtree(block)
    return result, folder, (1.0, "m", "sg") if request.param == "metric" else (FOOT, "ft", "ppg")


@pytest.fixture(scope="module")
def exported(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    places = {"resqml": folder / "well.epc", "osdu": folder / "osdu", "petrel": folder / "petrel"}
    for name, out in places.items():
        mww.export(saved[1], name, out, **PLATFORM)
    return places


@pytest.fixture(scope="module")
def result(toy):
    return mww.predict(toy, "W0")


def records(folder):
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    return [*manifest["MasterData"], *manifest["Data"]["WorkProductComponents"], *manifest["Data"]["Datasets"]]


def only(folder, entity):
    (record,) = (each for each in records(folder) if f"--{entity}:" in each["kind"])
    return record


def samples(folder, record):
    (dataset,) = (each for each in records(folder) if [each["id"] + ":"] == record["data"]["Datasets"])
    return pd.read_csv(folder / dataset["data"]["DatasetProperties"]["FileSourceInfo"]["FileSource"])


def test_resqpy_reads_back_the_datum_path_markers_and_curves(saved, exported):
    result, folder, (size, length, weight) = saved
    well, profile, model = result.well, pd.read_csv(folder / "profile.csv"), resqpy.model.Model(str(exported["resqml"]))
    path = resqpy.well.Trajectory(model, uuid=model.uuid(obj_type="WellboreTrajectoryRepresentation"))
    crs = Crs(model, uuid=path.crs_uuid)
    assert (crs.epsg_code, crs.xy_units, crs.z_units, crs.z_inc_down, path.md_uom) == (
        "23031",
        "m",
        length,
        True,
        length,
    )
    assert crs.root.find("{*}VerticalCrs/{*}EpsgCode").text == "5715"
    assert (path.title, path.md_datum.md_reference) == (TARGET, "kelly bushing")
    assert path.md_datum.location == pytest.approx((450000, 6500000, -well.datum.kb / size), abs=1e-3)
    assert path.measured_depths * size == pytest.approx(well.path.md)
    expected = np.column_stack([well.path.x, well.path.y, (well.path.tvd - well.datum.kb) / size])
    np.testing.assert_allclose(path.control_points, expected, rtol=0, atol=1e-4)

    markers = resqpy.well.WellboreMarkerFrame(model, uuid=model.uuid(obj_type="WellboreMarkerFrameRepresentation"))
    table = markers.dataframe()
    assert dict(zip(table.Marker_Citation_Title, table.MD * size, strict=True)) == pytest.approx(
        {top.name: top.md for top in well.picks}
    )
    frame = resqpy.well.WellboreFrame(model, uuid=model.uuid(obj_type="WellboreFrameRepresentation"))
    curves, units = frame.logs.to_df(), {log.title: log.uom for log in frame.logs.iter_logs()}
    np.testing.assert_array_equal(curves.index, profile[f"md_{length}"])
    for stem in ("pore", "pore_high", "pore_logs", "collapse", "fracture", "lower", "upper", "mud_weight"):
        np.testing.assert_array_equal(curves[stem.upper()], profile[f"{stem}_{weight}"])
        assert units[stem.upper()] == {"sg": "g/cm3", "ppg": "lbm/gal[US]"}[weight]
    assert (curves.STABILITY == 1).tolist() == (profile.stability == "stable").tolist()


@pytest.mark.parametrize("format", ["resqml", "osdu", "petrel"])
def test_an_export_names_neither_the_user_nor_the_machine(result, format, tmp_path, monkeypatch):
    """They are planted, since a test machine may have no login to leak."""
    login, host = "knordmann", "rig-laptop-7"
    monkeypatch.setattr("os.getlogin", lambda: login)
    monkeypatch.setattr(socket, "gethostname", lambda: host)
    for name in ("LOGNAME", "USER", "USERNAME"):
        monkeypatch.setenv(name, login)
    out = tmp_path / login / ("well.epc" if format == "resqml" else "well")
    content = b""
    for path in mww.export(result, format, out, **PLATFORM).files:
        content += path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as package:
                content += b"".join(map(package.read, package.namelist()))
    assert b"W0" in content
    assert not [word for word in (login, host) if word.encode() in content]
    # One of version 1 ends in the machine's network address.
    versions = {UUID(each.decode()).version for each in re.findall(rb"\w{8}(?:-\w{4}){3}-\w{12}", content)}
    assert versions == ({4} if format == "resqml" else set())


def test_every_resqml_part_meets_the_published_schema(exported, real_data):
    folder = real_data / "data/formats/resqml_xsd/resqmlv2/v2.0.1/xsd_schemas"
    schema = etree.XMLSchema(file=str(folder / "ResqmlAllObjects.xsd"))
    with zipfile.ZipFile(exported["resqml"]) as package:
        parts = [package.read(name) for name in package.namelist() if name.startswith("obj_")]
    assert len(parts) > 30
    for part in parts:
        schema.assertValid(etree.fromstring(part))


def test_the_las_is_the_profile_row_for_row(saved, exported):
    result, folder, (size, length, weight) = saved
    profile, las = pd.read_csv(folder / "profile.csv"), lasio.read(exported["petrel"] / "15_9-F_1.las")
    np.testing.assert_allclose(las.index, profile[f"md_{length}"], rtol=0, atol=1e-4)
    np.testing.assert_array_equal(las["PORE_LOGS"], profile[f"pore_logs_{weight}"])
    np.testing.assert_array_equal(las["SONIC_MWW"], profile.sonic_us_ft)
    assert (las.well.WELL.value, las.curves[0].unit, las.params.EKB.unit) == (TARGET, length.upper(), length)
    assert las.params.EKB.value * size == pytest.approx(result.well.datum.kb, abs=1e-3)
    assert "\n~Curve Information" in (exported["petrel"] / "15_9-F_1.las").read_text("utf-8")


def test_lascheck_finds_nothing(saved, exported):
    for path in (saved[1] / "profile.las", exported["petrel"] / "15_9-F_1.las"):
        assert lascheck.read(str(path)).get_non_conformities() == []


def test_in_feet_the_ends_are_whole_steps_wherever_they_lie(result, tmp_path):
    for top, rows in np.random.default_rng(0).integers(2, [2000, 6000], (25, 2)):
        feet = (top + np.arange(rows)) / FOOT
        write_las(pd.DataFrame({"md_ft": feet, "pore_ppg": 9.0}), result.well, "EPSG:23031", FIELD, tmp_path / "a.las")
        assert lascheck.read(str(tmp_path / "a.las")).get_non_conformities() == []
        las = lasio.read(tmp_path / "a.las")
        assert las.well.STOP.value == las.index[-1]
        np.testing.assert_allclose(las.index, feet, rtol=0, atol=3e-4)
        np.testing.assert_allclose(np.diff(las.index), las.well.STEP.value, rtol=0, atol=1e-10)


def test_petrel_gets_heights_and_both_azimuths(saved, exported):
    result, _, (size, length, _) = saved
    well, text = result.well, (exported["petrel"] / "15_9-F_1.dev").read_text("utf-8")
    trace = pd.read_csv(exported["petrel"] / "15_9-F_1.dev", comment="#", sep=r"\s+")
    assert f"from MSL): {well.datum.kb / size:.8f} ({length})" in text and "[EPSG,23031]" in text
    np.testing.assert_allclose(trace.Z * size, well.datum.kb - well.path.tvd, atol=1e-4)
    assert trace.DLS[1200] == pytest.approx(30 / 800 * (30 if length == "m" else 30.48), abs=1e-3)
    # West of the zone's meridian, grid north points west of true north.
    assert (trace.AZIM_TN - trace.AZIM_GN)[1200] == pytest.approx(-0.735, abs=0.005)
    seal = next(top for top in well.picks if top.name == "Seal")
    line = next(each for each in (exported["petrel"] / "15_9-F_1_tops.txt").open() if '"Seal"' in each).split()
    assert float(line[2]) * size == pytest.approx(well.datum.kb - well.path.tvd_at(seal.md), abs=1e-3)


def test_the_osdu_records_keep_the_wellbore_ddms_rules(saved, exported):
    result, run, (size, length, weight) = saved
    folder, profile = exported["osdu"], pd.read_csv(run / "profile.csv")
    ppfg, trajectory = only(folder, "PPFGDataset"), only(folder, "WellboreTrajectory")
    data, curves, stations = ppfg["data"], samples(folder, ppfg), samples(folder, trajectory)
    assert ppfg["kind"].endswith(":1.2.0") and trajectory["kind"].endswith(":1.3.0")
    assert ppfg["legal"]["otherRelevantDataCountries"] == ["NO", "GB"] and len(ppfg["acl"]["viewers"]) == 2
    assert data["ContextTypeID"] == "opendes:reference-data--PPFGContextType:InterpretationPreDrill:"
    assert data["ReferenceWellTrajectoryID"] == trajectory["id"] + ":"
    assert data["VerticalMeasurement"]["VerticalMeasurement"] * size == pytest.approx(result.well.datum.kb, abs=1e-3)
    declared = {curve["CurveID"]: curve for curve in data["Curves"]}
    assert [curve["CurveID"] for curve in data["Curves"]] == list(curves) == list(declared)
    assert {"PPG", "SFPG", "ShminG", "SHmaxG", "FG", "FBPG", "OBG", "PNORMG", "LOWER", "UPPER"} < declared.keys()
    assert declared[data["PrimaryReferenceCurveID"]]["CurveName"] == f"md_{length}"
    for name, curve in declared.items():
        np.testing.assert_array_equal(curves[name], profile[curve["CurveName"]])
    for name, stem, case in (
        ("PPG", "pore", "P50"),
        ("FG_LOW", "fracture_low", "P10"),
        ("SFPG_HIGH", "collapse_high", "P90"),
    ):
        assert declared[name]["CurveName"] == f"{stem}_{weight}"
        assert declared[name]["CurveProbabilityID"].endswith(f":{case}:")
        assert declared[name]["CurveUOM"].endswith(":g%2Fcm3:" if weight == "sg" else ":lbm%2Fgal%5BUS%5D:")
    assert "P10 is the low value" in data["Description"]
    assert (curves.FG_LOW <= curves.FG).all() and (curves.SFPG <= curves.SFPG_HIGH).all()
    assert [each["Name"] for each in trajectory["data"]["AvailableTrajectoryStationProperties"]] == list(stations)
    ends = [trajectory["data"][f"{end}DepthMeasuredDepth"] for end in ("Top", "Base")]
    assert ends == stations.MD.iloc[[0, -1]].tolist() and (stations.MD.diff()[1:] > 0).all()
    linked = set(re.findall(r'"(opendes:(?!reference)[^"]+):"', json.dumps(records(folder))))
    assert len(data["OffsetWellboreIDs"]) == 2 and linked <= {each["id"] for each in records(folder)}


def test_the_osdu_records_meet_the_published_schemas_and_lists(real_data, exported):
    published = real_data / "data/formats/osdu"
    for record in records(exported["osdu"]):
        if "--File" not in record["kind"]:
            text = (published / "schemas_resolved" / f"{record['kind'].replace(':', '..')}.json").read_text("utf-8")
            # Each definition keeps the $id of the file that it came from, though its references count from the root.
            schema = json.loads(text, object_hook=lambda part: {key: part[key] for key in part.keys() - {"$id"}})
            jsonschema.Draft7Validator(schema).validate(record)
    listed = {
        entry["id"].replace("{{NAMESPACE}}", "opendes") + ":"
        for path in (published / "ppfg").glob("PPFGC*.json")
        for entry in json.loads(path.read_text("utf-8"))["ReferenceData"]
    }
    used = set(re.findall(r'"(opendes:reference-data--PPFG[^"]+)"', json.dumps(records(exported["osdu"]))))
    assert len(used) > 30 and used <= listed


def test_the_layouts_are_those_that_petrel_wrote(real_data, exported):
    def header(path, last):
        lines = path.read_text("utf-8").splitlines()
        return lines[: next(number for number, line in enumerate(lines) if last in line)]

    def wording(line):
        return re.sub(r"\b(m|ft)\b", "", re.split(":|SYSTEM", line)[0]).split()

    theirs, ours = real_data / "data/formats/petrel", exported["petrel"]
    for real, own, last in (
        ("petrel.dat", "_tops.txt", "Locked"),
        ("well_f12_deviation.asc", ".dev", " 0.0000000000 "),
    ):
        assert [*map(wording, header(ours / f"15_9-F_1{own}", last))] == [*map(wording, header(theirs / real, last))]
    station = pd.read_csv(theirs / "well_f12_deviation.asc", comment="#", sep=r"\s+").iloc[2]
    assert convergence("EPSG:23031", station.X, station.Y) == pytest.approx(station.AZIM_TN - station.AZIM_GN, abs=0.01)


@pytest.mark.parametrize("format", ["resqml", "osdu", "petrel"])
def test_an_export_imports_back_as_the_same_well(saved, exported, format, tmp_path):
    mww.import_files(exported[format], tmp_path / "block")
    well, (back,) = saved[0].well, mww.open_block(tmp_path / "block").wells
    assert back.name == TARGET and vars(back.datum) == pytest.approx(vars(well.datum), abs=0.002)
    assert back.path.td == pytest.approx(well.path.td, abs=0.002)
    for axis in ("tvd", "x", "y"):
        found = np.interp(well.path.md, back.path.md, getattr(back.path, axis))
        np.testing.assert_allclose(found, getattr(well.path, axis), rtol=0, atol=0.05)
    assert {(top.name, top.level): top.md for top in back.picks} == pytest.approx(
        {(top.name, top.level): top.md for top in well.picks}, abs=0.002
    )
    assert not back.log_sources


def test_a_window_among_a_blocks_logs_is_no_evidence(saved):
    with pytest.raises(mww.InputError, match="no evidence"):
        read_las((saved[1] / "profile.las").read_bytes(), "profile.las")


def test_a_result_exports_as_its_folder_does(saved, exported, tmp_path):
    result, _, (size, *_) = saved
    for format in ("osdu", "petrel"):
        written = mww.export(result, format, tmp_path / format, units="metric" if size == 1 else "field", **PLATFORM)
        for path in written.files:
            assert path.read_bytes() == (exported[format] / path.name).read_bytes(), path.name


def test_more_columns_are_exported_too(result, tmp_path):
    more = {"shmin_mpa": 30.0, "velocity_m_s": 2500.0, "hole_in": 12.25, "section": "A", "pore_seismic_sg": 1.1}
    wider = replace(result, profile=result.profile.assign(**more, riserless=True))
    for format, out in (("petrel", "p"), ("osdu", "o"), ("resqml", "w.epc")):
        mww.export(wider, format, tmp_path / out, **PLATFORM)
    units = {curve.mnemonic: curve.unit for curve in lasio.read(tmp_path / "p/W0.las").curves}
    assert [units[name] for name in ("SHMIN", "SHMIN_PRESSURE", "VELOCITY", "HOLE")] == ["g/cm3", "MPa", "m/s", "in"]
    assert (samples(tmp_path / "o", only(tmp_path / "o", "PPFGDataset")).PPGVSEIS == 1.1).all()
    assert "VELOCITY" in resqpy.model.Model(str(tmp_path / "w.epc")).titles()


def test_an_analysis_is_post_drill_and_known_wellbores_are_left_alone(toy, result, tmp_path):
    mww.export(mww.analyse(toy, "W1"), "osdu", tmp_path / "after", **PLATFORM)
    assert "InterpretationPostDrill" in only(tmp_path / "after", "PPFGDataset")["data"]["ContextTypeID"]
    ids = [f"{name}=opendes:master-data--Wellbore:{number}" for number, name in enumerate(toy.names)]
    used = [ids[0], *(each for each in ids if each[:2] in set(result.offsets.well[result.offsets.used]))]
    mww.export(result, "osdu", tmp_path / "known", wellbore_id=used, **PLATFORM)
    data = only(tmp_path / "known", "PPFGDataset")["data"]
    assert sorted([data["WellboreID"], *data["OffsetWellboreIDs"]]) == [each[3:] + ":" for each in used]
    assert not json.loads((tmp_path / "known/manifest.json").read_text("utf-8"))["MasterData"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"legal_tag": None, "partition": ""}, "need --partition .*--legal-tag"),
        ({"acl_owner": "owners"}, "would refuse --acl-owner"),
        ({"country": "Norway"}, "would refuse --country"),
        ({"wellbore_id": "W0=1234"}, "is not like"),
        ({"wellbore_id": "W99=a:master-data--Wellbore:1"}, "is not in this run"),
    ],
)
def test_what_osdu_would_refuse_is_refused(result, tmp_path, change, message):
    with pytest.raises(mww.InputError, match=message):
        mww.export(result, "osdu", tmp_path / "out", **PLATFORM | change)
    assert not list(tmp_path.iterdir())


def test_only_an_earlier_export_is_replaced(saved, exported, tmp_path):
    run = shutil.copytree(saved[1], tmp_path / "run")
    shutil.copytree(exported["osdu"], tmp_path / "osdu")
    (tmp_path / "theirs.h5").write_text("mine")
    added_to = shutil.copy(exported["resqml"], tmp_path / "added.epc")
    with zipfile.ZipFile(added_to, "a") as package:
        package.writestr(
            "obj_MdDatum_1.xml", '<MdDatum uuid="1"><Citation><Originator>I</Originator></Citation></MdDatum>'
        )
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for format, out in (("petrel", "run"), ("petrel", "osdu"), ("resqml", "theirs.epc"), ("resqml", "added.epc")):
        with pytest.raises(mww.InputError, match=r"would replace|is kept"):
            mww.export(run, format, tmp_path / out)
    mww.export(run, "osdu", tmp_path / "osdu", **PLATFORM)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    mww.export(run, "resqml", shutil.copy(exported["resqml"], tmp_path / "ours.epc"))
    assert (tmp_path / "ours.h5").exists()


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("profile.csv", lambda text: text[: text.index("\n", len(text) // 2)], "down to TD"),
        ("profile.csv", lambda text: text.replace(",", ";"), "damaged"),
        ("well.json", lambda text: text[:100], "damaged"),
        ("run.json", lambda text: text.replace('"format_version": 1', '"format_version": 9'), "newer"),
    ],
)
def test_a_damaged_result_is_refused(saved, tmp_path, name, edit, message):
    run = shutil.copytree(saved[1], tmp_path / "run")
    (run / name).write_text(edit((run / name).read_text("utf-8")))
    with pytest.raises(mww.InputError, match=message):
        mww.export(run, "petrel", tmp_path / "out")


def test_a_name_stays_a_name_and_a_crs_needs_no_code(opened, tmp_path):
    name, toy = '../"x" <&>=1', deviated(name='../"x" <&>=1')
    toy.tables["wells"]["crs"] = "+proj=tmerc +lon_0=4 +x_0=400000 +ellps=intl +units=m"
    block = opened(toy)
    result = mww.predict(block, name)
    for format, out in (("resqml", "a/w.epc"), ("osdu", "b"), ("petrel", "c")):
        written = mww.export(result, format, tmp_path / out, **PLATFORM)
        assert {path.parent for path in written.files} == {tmp_path / out[0]}
    for out in "ab":
        mww.import_files(tmp_path / out, tmp_path / f"block_{out}")
        back = mww.open_block(tmp_path / f"block_{out}")
        assert back.wells[0].name == name
        assert convergence(back.crs, 450000, 6500000) == pytest.approx(convergence(block.crs, 450000, 6500000))


@pytest.mark.parametrize("saved", ["metric"], indirect=True)
def test_the_command(saved, exported, tmp_path):
    def run(*arguments):
        command = [Path(sys.executable).with_name("mww"), "export", saved[1], "--out", tmp_path / "out", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    options = ["--partition", "opendes", "--acl-owner", PLATFORM["acl_owner"], "--legal-tag", "opendes-private"]
    options += [part for group in PLATFORM["acl_viewer"] for part in ("--acl-viewer", group)]
    refused = run("--format", "OSDU", *options)
    assert refused.returncode == 1 and refused.stderr.startswith("Error: OSDU records need --country")
    assert run("--format", "osdu", *options, "--country", "NO,GB").returncode == 0
    assert records(tmp_path / "out") == records(exported["osdu"])
