"""Reading RESQML packages."""

import re
import shutil
import zipfile

import h5py
import numpy as np
import pytest
import resqpy.model
from found_items import Found
from resqml_packages import Package, constant, tags
from resqpy.crs import Crs
from resqpy.surface import Mesh
from resqpy.well import Trajectory

import mww_plugin as mww
from mww_plugin.formats.resqml import package as reading
from mww_plugin.importing.found import Companion, FoundFault, FoundHead, FoundPick, FoundSurface, Log, Survey

FOOT = 0.3048
HORIZON = {"GeologicBoundaryKind": "horizon"}


@pytest.fixture
def found(tmp_path):
    return lambda package, **facts: Found(package.write(tmp_path / "field.epc"), **facts)


def test_a_package_becomes_a_block(tmp_path):
    package = Package()
    path = package.vertical()
    package.datum((450000, 6500000, 110), "sea floor")
    package.datum((460000, 6500000, 300), "sea floor")
    others = ("F1", 900, {"GeologicBoundaryKind": "fault"}), ("OWC", 1900, {"FluidContact": "water oil contact"})
    package.markers(path, ("Utsira", 800, HORIZON), *others)
    package.log(path, 500, 0.5, 400, DT=("us/m", np.linspace(400, 330, 400)))
    package.sticks("East", *([(x, 6500900, 1000), (x, 6501100, 2000)] for x in (449000, 451000)))
    package.grid("Utsira", (3, 4), package.lattice((449900, 6499900, 0), (3, 4), (100, 100)), np.full((3, 4), 780.0))
    (tmp_path / "in").mkdir()
    package.write(tmp_path / "in/field.epc")
    mww.import_files(tmp_path / "in", tmp_path / "block")
    block = mww.open_block(tmp_path / "block")
    (well,) = block.wells
    assert (well.name, well.datum, well.path.td) == ("A-1", mww.Datum(kb=25, water_depth=110), 2000)
    assert [(top.name, top.md) for top in well.picks] == [("Utsira", 800)]
    assert well.conditioned.curves.sonic.max() == pytest.approx(400 * FOOT, abs=0.5)
    assert [fault.name for fault in block.faults] == ["East"] and [each.name for each in block.surfaces] == ["Utsira"]


def test_feet_elevations_and_offsets(found):
    package = Package(
        VerticalUom="ft", ProjectedUom="ft", ZIncreasingDownward="false", ZOffset=50, XOffset=1e6, YOffset=2e7
    )
    points = [(0, 0, 32), (0, 0, -968), (600, 0, -1768)]
    path = package.trajectory("A-1", package.datum(points[0]), [0, 1000, 2000], points, "ft")
    package.markers(path, ("Top", 1500, HORIZON))
    package.log(path, 1000, 1, 3, "intervals", GR=("gAPI", [50, 60]))
    items = found(package)
    head, survey = items.one(FoundHead), items.one(Survey)
    assert (head.x, head.y, head.kb, head.td) == pytest.approx((1e6 * FOOT, 2e7 * FOOT, 82 * FOOT, 2000 * FOOT))
    assert survey.tvd == pytest.approx(np.array([0, 1000, 1800]) * FOOT)
    assert survey.x[-1] - head.x == pytest.approx(600 * FOOT)
    assert items.one(FoundPick).md == pytest.approx(1500 * FOOT)
    assert items.one(Log).run.md == pytest.approx(np.array([1000.5, 1001.5]) * FOOT)


@pytest.mark.parametrize(("order", "turn"), [("easting northing", 30), ("northing easting", 0)])
def test_a_local_crs_is_placed_as_resqpy_places_it(found, tmp_path, order, turn):
    package = Package(turn=turn, XOffset=4000, YOffset=6000, ZOffset=10, ProjectedAxisOrder=order)
    points = np.array([(10.0, 20, -35), (310, 420, 1165)])
    package.trajectory("A-1", package.datum(points[0]), [0, 1300], points)
    survey = found(package).one(Survey)
    offsets = {"x_offset": 4000, "y_offset": 6000, "z_offset": 10}
    Crs(resqpy.model.Model(), rotation=turn, axis_order=order, **offsets).local_to_global_array(points)
    np.testing.assert_allclose(np.column_stack([survey.x, survey.y, survey.tvd - 25]), points)


def test_far_knots_are_joined_along_their_curve(found):
    package, radius = Package(), 1000
    turns = np.radians([0, 45])
    points = radius * np.column_stack([1 - np.cos(turns), 0 * turns, np.sin(turns)])
    tangents = np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)])
    package.trajectory("A-1", package.datum((0, 0, 0)), radius * turns, points, kind=5, tangents=tangents)
    survey = found(package).one(Survey)
    assert len(survey.md) > 20 and survey.tvd == pytest.approx(radius * np.sin(survey.md / radius), abs=1)


def test_a_deviation_survey_alone_gives_angles(found):
    package = Package()
    columns = {"Mds": [0, 1000], "Inclinations": [0, 0.5], "Azimuths": [0, np.pi]}
    facts = {"MdUom": "ft", "AngleUom": "rad", "MdDatum": package.datum((1, 2, -30))}
    package.add("DeviationSurveyRepresentation", "A-1", **facts, **{k: package.array(v) for k, v in columns.items()})
    items = found(package)
    survey = items.one(Survey)
    assert (survey.md[1], survey.inclination[1], survey.azimuth[1]) == pytest.approx((304.8, 28.648, 180), abs=1e-3)
    assert (items.one(FoundHead).well, items.one(FoundHead).kb) == ("A-1", 30)


def test_a_plan_its_survey_and_a_sidetrack_stay_apart_in_one_family(found):
    package = Package()
    drilled = package.vertical(title="Drilled")
    package.vertical(title="Plan")
    points = [(450000, 6500000, 975), (450300, 6500000, 1375)]
    kick_off = tags(ParentTrajectory=drilled)
    package.trajectory(
        "A-1 T2", package.datum((450000, 6500000, -25)), [1000, 1500], points, ParentIntersection=kick_off
    )
    items = found(package)
    families = {head.well: head.parent for head in items.all(FoundHead)}
    assert families == {"A-1 Drilled": "A-1", "A-1 Plan": "A-1", "A-1 T2": "A-1 Drilled"}
    assert next(each for each in items.all(Survey) if each.well == "A-1 T2").tvd.tolist() == [1000, 1400]


def test_depths_from_sea_level_are_pointed_out_and_can_be_raised(found):
    package, ends = Package(), [(0, 0, 0), (0, 0, 2000)]
    path = package.trajectory("A-1", package.datum(ends[0], "mean sea level"), [0, 2000], ends)
    package.markers(path, ("Top", 800, HORIZON))
    package.log(path, 500, 1, 2, GR=("gAPI", [50, 60]))
    assert "count from mean sea level" in found(package).remarks
    raised = found(package, depth_shift="25m")
    assert (raised.one(FoundHead).kb, raised.one(FoundHead).td, raised.one(Survey).tvd[-1]) == (25, 2025, 2025)
    assert (raised.one(FoundPick).md, raised.one(Log).run.md[0]) == (825, 525)


@pytest.mark.parametrize(
    ("md", "change", "cause"),
    [
        ([0, 2000], {"unit": "ft"}, "longer than its measured depths"),
        ([0, 2000], {"unit": "chain"}, "not a known length"),
        ([2000, 0], {}, "do not increase"),
        ([0, 1000, 2000], {}, "differ in number"),
        ([0, 2000], {"MdDatum": tags(UUID="lost")}, "MdDatum is not in the package"),
    ],
)
def test_a_bad_path_is_skipped_and_the_others_are_read(found, md, change, cause):
    package, ends = Package(), [(0, 0, -25), (0, 0, 1975)]
    package.trajectory("Bad", package.datum(ends[0]), md, ends, **change)
    package.vertical("Good")
    items = found(package)
    assert items.one(FoundHead).well == items.one(Survey).well == "Good" and cause in items.remarks


def test_a_triangulated_fault_is_cut_at_its_middle_depth(found):
    package = Package()
    corners = [(0, 0, 1000), (500, 0, 1000), (0, 200, 2000), (500, 200, 2000)]
    package.triangles("Fault", "F1", corners, [(0, 1, 2), (1, 3, 2)])
    assert found(package).one(FoundFault).geometry.bounds == (0, 100, 500, 100)


def test_a_horizon_on_part_of_a_seismic_lattice(found):
    package = Package(VerticalUom="ft")
    survey = package.grid("Survey", (10, 20), package.lattice((1000, 5000, 0), (10, 20), (25, 12.5)), kind="Generic")
    steps = tags(StartValue=2 * 20 + 4, Offset=[constant(2, 1, "Integer"), constant(1, 2, "Integer")])
    part = tags(NodeIndicesOnSupportingRepresentation=steps, SupportingRepresentation=survey)
    package.grid("Top", (2, 3), ("Point3dFromRepresentationLatticeArray", part), [[1, 2, 3], [4, 5, np.nan]])
    nodes = found(package).one(FoundSurface).surface.sheet.nodes
    assert nodes.at(np.array([(1050, 5050), (1075, 5050), (1062.5, 5100)])) == pytest.approx(np.array([1, 3, 5]) * FOOT)


def test_a_horizon_in_time_or_with_no_crs_is_not_taken(found):
    for crs, cause in (({"kind": "LocalTime3dCrs"}, "seismic time"), ({"ProjectedCrs": ""}, "does not state its CRS")):
        package = Package(**crs)
        package.grid("Top", (2, 2), package.lattice((0, 0, 0), (2, 2), (25, 25)), [[1, 2], [3, 4]])
        assert not found(package).all(FoundSurface) and cause in found(package).remarks
    assert found(package, general={"crs": "EPSG:32631"}).one(FoundSurface).surface.sheet.crs == "EPSG:32631"


def test_arrays_are_read_only_from_the_package_s_folder(tmp_path):
    package, inside, outside = Package(), tmp_path / "in", tmp_path / "arrays.h5"
    package.vertical()
    inside.mkdir()
    assert Found(package.write(inside / "a.epc", r"C:\exports\arrays.h5")).one(Companion).path == inside / "arrays.h5"
    for target in ("../arrays.h5", str(outside)):
        package.write(inside / "a.epc", target)
        (inside / "arrays.h5").replace(outside)
        with pytest.raises(mww.InputError, match="not in its folder"):
            Found(inside / "a.epc")
    with h5py.File(inside / "arrays.h5", "w") as file:
        file["RESQML"] = h5py.ExternalLink(str(outside), "/RESQML")
    assert "links are not followed" in Found(inside / "a.epc").remarks
    with h5py.File(inside / "arrays.h5", "w") as file:
        file.create_dataset("RESQML/1", (2, 3), float, external=[(str(outside), 0, 48)])
    assert "in other files" in Found(inside / "a.epc").remarks


def test_an_entity_does_not_bring_in_another_file(found, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    package, declaration = Package(), f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    package.vertical("A-1&e;")
    package.parts = {name: declaration + content for name, content in package.parts.items()}
    assert found(package).one(FoundHead).well == "A-1"


def test_limits_are_met_before_anything_is_unpacked(tmp_path, monkeypatch):
    package = Package()
    package.vertical()
    path = package.write(tmp_path / "a.epc")
    with h5py.File(tmp_path / "arrays.h5", "w") as file:
        file.create_dataset("RESQML/1", (10**10, 3), float, chunks=(100, 3))
    assert "over the limit" in Found(path).remarks
    for limit in ("MOST_VALUES", "LARGEST_UNPACKED"):
        monkeypatch.setattr(reading, limit, 5)
        with pytest.raises(mww.InputError, match="over the limit"):
            Found(package.write(path))


def test_a_damaged_package_is_refused(tmp_path):
    path = Package().write(tmp_path / "a.epc")
    with pytest.raises(mww.InputError, match="no trajectory, fault or horizon"):
        Found(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(mww.InputError, match="damaged"):
        Found(path)


@pytest.mark.parametrize(("name", "wells"), [("block", 1), ("s_bend", 4)])
def test_real_packages_are_read_as_resqpy_reads_them(real_data, tmp_path, name, wells):
    for suffix in ("epc", "h5"):
        shutil.copy(real_data / f"data/formats/resqml/{name}.{suffix}", tmp_path)
    items, model = Found(tmp_path / f"{name}.epc", crs="EPSG:23031"), resqpy.model.Model(str(tmp_path / f"{name}.epc"))
    surveys, heads = ({each.well: each for each in items.all(kind)} for kind in (Survey, FoundHead))
    paths = [Trajectory(model, uuid=each) for each in model.uuids(obj_type="WellboreTrajectoryRepresentation")]
    assert len(paths) == len(surveys) == wells
    for path in paths:
        survey, head = surveys[path.title], heads[path.title]
        assert (head.kb, head.td) == (-path.md_datum.location[2], path.finish_md)
        ours = [np.interp(path.measured_depths, survey.md, each) for each in (survey.x, survey.y, survey.tvd - head.kb)]
        np.testing.assert_allclose(np.transpose(ours), path.control_points, atol=1e-6)
    for uuid in model.uuids(obj_type="Grid2dRepresentation"):
        nodes = Mesh(model, uuid=uuid).full_array_ref().reshape(-1, 3)
        np.testing.assert_allclose(items.all(FoundSurface)[0].surface.sheet.nodes.at(nodes[:, :2]), nodes[:, 2])


def test_the_real_packages_of_another_exporter(real_data):
    folder = real_data / "data/formats/resqml"
    items = Found(folder / "testingPackageCpp.epc")
    head, pick = items.one(FoundHead), items.one(FoundPick)
    assert (head.well, head.x, head.y, head.crs, head.td) == ("Wellbore1", 275, 75, "EPSG:23031", 1000)
    # Its datum is 15 m down, and its path starts at zero.
    assert head.kb is None and "neither is taken" in items.remarks
    assert items.one(Survey).tvd.tolist() == [0, 325, 500, 1000] and (pick.top, pick.md) == ("Horizon1", 350)
    assert items.one(FoundFault).geometry.bounds == (300, 0, 300, 200)
    assert "Grid2dRep: it is in seismic time" in items.remarks
    with zipfile.ZipFile(folder / "testingPackageCpp22.epc") as archive:
        (name,) = (each for each in archive.namelist() if each.startswith("WellboreTrajectory"))
        assert re.search(rb'schemaVersion="2\.2"', archive.read(name))
    with pytest.raises(mww.InputError, match=r"it is RESQML 2\.2"):
        Found(folder / "testingPackageCpp22.epc")
