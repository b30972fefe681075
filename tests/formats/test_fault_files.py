import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from found_items import found_in, remarks
from layered_blocks import EAST, NORTH, layered_tables, write_tables
from pyogrio import raw

from mww_plugin import InputError, open_block
from mww_plugin.formats.coordinates import move
from mww_plugin.formats.maps.fault_text import trace_of_sticks
from mww_plugin.importing.found import FoundFault
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.faults import merge_faults

CRS = "EPSG:32631"
LINE = np.array([(0, 0), (1000, 100), (2000, 0)]) + np.array([EAST, NORTH])
RING = np.array([(0, 900), (1000, 950), (2000, 900), (1000, 1000), (0, 900)]) + np.array([EAST, NORTH])
ZMAP = "! a\n@F, DATA, 80, 1\nEAST, 1, 1, 1, 1, 20\nNORTH, 2, 2, 1, 21, 40\nSEGID, 3, 35, 1, 41, 50\n@\n"


def text(header, row, end="", crs=CRS):
    parts = (move(each, CRS, crs) for each in (LINE, RING))
    return header + "".join("".join(row.format(x, y, at) + "\n" for x, y in xy) + end for at, xy in enumerate(parts))


def faults_in(path, **facts):
    return [each for each in found_in(path, **facts) if isinstance(each, FoundFault)]


def merged(folder, faults, **options):
    changes = Changes(folder, folder, **{"replace": False, **options})
    merge_faults(changes, faults)
    for path, content in changes.files.items():
        path.write_bytes(content)
    return changes


def added(folder, faults):
    def count():
        return sum(len(json.loads(path.read_text())["features"]) for path in folder.glob("faults*.geojson"))

    before = count()
    merged(folder, faults)
    return count() - before


def write_layer(path, geometries, crs=CRS, **options):
    names = np.array([f"Own {at}" for at in range(len(geometries))], object)
    raw.write(
        path, shapely.to_wkb(geometries), [names], ["NAME"], geometry_type=geometries[0].geom_type, crs=crs, **options
    )
    return path


def assert_shapes(faults):
    assert [each.geometry.geom_type for each in faults] == ["LineString", "Polygon"]
    for fault, xy in zip(faults, (LINE, RING), strict=True):
        assert shapely.get_coordinates(fault.geometry) == pytest.approx(xy, abs=0.05)


@pytest.fixture
def folder(tmp_path):
    return write_tables(tmp_path / "block", layered_tables())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pol", text("", "{} {} 1500", "999.000000 999.000000 999.000000\n")),
        ("a.csv", text(",X_UTME,Y_UTMN,Z_TVDSS,POLY_ID\n", "7,{},{},1500,{}")),
        ("a.txt", text("Faults of 2020\nFault;Northing;Easting\n", "F{2};{1};{0}").replace(".", ",")),
        ("a.zmap", text(ZMAP, "{:20} {:19} {:9}")),
        ("fault lines.dat", text("", "{} {} 1500 {}")),
    ],
)
def test_text_gives_lines_and_polygons_once_its_crs_is_known(tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    assert_shapes(faults_in(path, crs=CRS))
    with pytest.raises(InputError, match="--crs"):
        faults_in(path)


def test_a_blocks_own_faults_may_be_text_in_another_crs(folder):
    (folder / "faults.csv").write_text(text("x,y,name,sealing,crs\n", "{},{},F{},0.5,EPSG:4230", crs="EPSG:4230"))
    assert_shapes(faults := open_block(folder).faults)
    assert [(each.name, each.sealing) for each in faults] == [("F0", 0.5), ("F1", 0.5)]
    (folder / "faults.csv").write_text(text("x,y,name\n", "{},{},F{}"))
    with pytest.raises(InputError, match=r"faults\.csv: it has no CRS"):
        open_block(folder)


def test_sticks_in_any_order_give_the_trace_at_their_middle_depth(tmp_path):
    # The fault dips east at 45 degrees, and one stick is shorter than the rest.
    sticks = [(200, 1000, 2000), (0, 1000, 2000), (300, 1400, 2600), (100, 2000, 1000)]
    rows = [
        f"INLINE-  1 2 {EAST + z} {NORTH + y} {z} Big one {at}" for at, (y, *ends) in enumerate(sticks) for z in ends
    ]
    (path := tmp_path / "sticks").write_text("\n".join([*rows, "INLINE- 1 2 5 5 5 Lone 1", "INLINE- 1 2 6 5 9 Lone 1"]))
    (fault,) = faults_in(path, crs=CRS)
    assert fault.name == "Big one"
    assert sorted(fault.geometry.coords) == [(EAST + 1500, NORTH + y) for y in (0, 100, 200, 300)]
    assert fault.geometry.length == 300
    assert "Lone: it is a point or a single stick" in remarks(found_in(path, crs=CRS))
    slices = [np.column_stack([LINE + z, [z] * 3]) for z in (0, 50, 100)]
    assert shapely.get_coordinates(trace_of_sticks(slices)) == pytest.approx(LINE + 50)


def test_what_is_not_faults_is_refused(tmp_path):
    with pytest.raises(InputError, match="look like areas"):
        faults_in(write_layer(tmp_path / "licence.shp", [shapely.box(EAST, NORTH, EAST + 900, NORTH + 700)]))
    cloud = np.random.default_rng(0).uniform(0, 5000, (50, 2)) + LINE[0]
    (path := tmp_path / "faults.xyz").write_text("".join(f"{x} {y} 1500\n" for x, y in cloud))
    with pytest.raises(InputError, match="nothing parts its points"):
        faults_in(path, crs=CRS)


@pytest.mark.parametrize(("row", "message"), [(",3,A,", "line 3 lacks a coordinate"), ("2,3,A,EPSG:4230", "one CRS")])
def test_one_odd_row_does_not_silently_change_a_fault(tmp_path, row, message):
    (path := tmp_path / "a.csv").write_text(f"x,y,fault,crs\n1,1,A,EPSG:4326\n{row}\n4,4,A,\n")
    with pytest.raises(InputError, match=message):
        faults_in(path)


def test_merging_keeps_what_the_block_has_and_adds_nothing_twice(folder, tmp_path):
    line = shapely.geometry.mapping(shapely.LineString(move(LINE, CRS, "EPSG:4326")))
    own = {"type": "Feature", "properties": {"Name": "Main", "throw": 40, "sealing": 0.2}, "geometry": line}
    (folder / "faults.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [own]}))
    (path := tmp_path / "a.pol").write_text(text("", "{} {} 0", "999 999 999\n", crs="EPSG:32632"))
    faults = faults_in(path, crs="EPSG:32632")
    assert added(folder, faults + faults) == 1
    assert not merged(folder, faults).files
    assert json.loads((folder / "faults.geojson").read_text())["features"][0] == json.loads(json.dumps(own))
    assert_shapes(open_block(folder).faults)
    changed = [replace(faults[0], sealing=0.9), FoundFault("a 2", shapely.LineString(LINE + 500), CRS)]
    result = merged(folder, changed)
    assert (len(result.conflicts), result.files) == (2, {})
    merged(folder, changed, replace=True)
    main, second = open_block(folder).faults
    assert (main.sealing, second.geometry.geom_type) == (0.9, "LineString")


def test_a_shapefile_in_the_block_is_left_alone(folder, tmp_path):
    before = write_layer(folder / "faults.shp", [shapely.LineString(LINE)]).read_bytes()
    write_layer(path := tmp_path / "map.gpkg", [shapely.LineString(LINE + 9000)], layer="pipes")
    write_layer(path, [shapely.Polygon(RING)], layer="Faults")
    faults = [*faults_in(path), *faults_in(folder / "faults.shp")]
    assert [added(folder, faults) for _ in range(2)] == [1, 0]
    assert_shapes(open_block(folder).faults)
    assert (folder / "faults.shp").read_bytes() == before


def test_real_fault_files(real_data, tmp_path):
    formats = real_data / "data" / "formats"
    for at, path in enumerate(sorted((formats / "rms_fault_polygons").iterdir())):
        faults = faults_in(path, crs="EPSG:23031")
        assert [each.geometry.geom_type for each in faults] == ["Polygon"] * 7
        assert faults[0].geometry.exterior.coords[0] == pytest.approx((460442.178, 5933082.582), abs=0.1)
        assert faults[6].geometry.exterior.coords[-1] == pytest.approx((461441.696, 5937275.618), abs=0.2)
        assert added(tmp_path, faults) == (0 if at else 7)
    volve = faults_in(formats / "openworks" / "2014_Volve_Hugin_Top.dat")
    assert (len(volve), volve[0].crs, len(volve[0].geometry.exterior.coords)) == (78, "EPSG:23031", 35)
    assert volve[0].geometry.exterior.coords[0] == (434570.84, 6479042.5)
    changes = Changes(real_data / "data" / "blocks" / "volve", real_data, replace=False)
    merge_faults(changes, volve)
    assert not changes.files
    (sticks,) = faults_in(formats / "petrel" / "faultsticks", crs="EPSG:32611")
    # The sticks' middle depths have a median of 1,968 m, which the first reaches 77% of the way to its second point.
    assert (sticks.name, len(sticks.geometry.coords)) == ("gp_fault7", 4)
    assert sticks.geometry.coords[0] == pytest.approx((757359, 3788163), abs=1)


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#N/A"])
def test_a_spreadsheets_error_in_the_first_column_is_no_comment(tmp_path, error):
    rows = f"x,y,fault\n# picked, 2019\n{error},6478000,F1\n435500,6478100,F1\n436000,6478000,F1\n"
    (path := tmp_path / "faults.csv").write_text(rows)
    with pytest.raises(InputError, match="line 3"):
        faults_in(path, crs=CRS)
