import runpy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from layered_blocks import EAST, NORTH, layered_tables, subsea, write_tables
from pyproj import Transformer
from surface_files import DOME, domed, geotiff, irap, points, zmap

from mww_plugin import InputError, check, open_block, plan_well, prognose, top_contours, top_names
from mww_plugin.block.surface import Grid, Points, SurfaceNodes, mapped_top
from mww_plugin.common.units import METRIC
from mww_plugin.formats.maps.map_table import facts_of, numbers_of, read_map_table
from mww_plugin.formats.maps.surface_file import read_surface, surface_bytes
from mww_plugin.formats.results.map_rasters import MapGrid, write_geotiff

CREST = 1900.0
PETREL = (
    "# Petrel Points with attributes\n# Unit in depth: m\nVERSION 1\nBEGIN HEADER\nX\nY\nZ\nSTRING,Name\nEND HEADER\n"
)
TO_ED50 = Transformer.from_crs("EPSG:32631", "EPSG:23032", always_xy=True).transform


@pytest.fixture
def folder(tmp_path):
    (write_tables(tmp_path / "block", layered_tables()) / "surfaces").mkdir()
    return tmp_path / "block"


def scaled(factor, shift=0.0):
    return lambda x, y: domed(x, y) * factor + shift


def read(path):
    return read_surface(path, path.read_bytes())[0]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("Lower Gp.zmap", zmap),
        ("TOP_LOWER_GROUP_depth.dat", partial(zmap, depth=scaled(-1 / 0.3048))),
        ("Lower Gp. Top", irap),
        ("Lower.irap", partial(irap, angle=33.0, depth=scaled(1, 40))),
        ("Lower.xyz", points),
        ("Lower.txt", partial(points, depth=scaled(-1), header=PETREL, row='{:.2f} {:.2f} {:.2f} "a b"')),
        ("Lower.csv", partial(points, header="Title\nDepth (m);Northing;Easting\n", row="{2:.1f};{1};{0}", comma=True)),
        ("Lower.csv", partial(points, header="# EPSG:23032\nx,y,z\n", row="{},{},{}", place=TO_ED50)),
        ("Lower.dat", partial(points, row="INLINE : 10 XLINE : 20 {} {} {}")),
        ("Lower.dat", partial(points, row="{}\t{}\t10\t20\t{}")),
        ("Lower.tif", geotiff),
        ("Lower.tiff", partial(geotiff, compression="lzw", predictor=3, tile=(16, 16))),
    ],
)
def test_each_kind_of_file_finds_the_dome_that_the_wells_miss(folder, name, write):
    assert subsea(prognose(open_block(folder), "P").well)["Lower Gp"] > CREST + 140
    write(folder / "surfaces" / name)
    prognosis = prognose(block := open_block(folder), "P")
    assert subsea(prognosis.well)["Lower Gp"] == pytest.approx(CREST, abs=2)
    assert prognosis.on_surfaces == ("Lower Gp",)
    assert f"Lower Gp rests on surfaces/{name}, tied to 6 wells" in prognosis.summary()
    assert f"surfaces/{name}" in block.hashes


def test_the_tops_between_move_in_proportion_and_the_seabed_stays(folder):
    zmap(folder / "surfaces" / "Lower.zmap")
    zmap(folder / "surfaces" / "Middle.zmap", lambda x, y: domed(x, y, 1000) / 2 + (1000 + 0.05 * (x - EAST)) / 2)
    tops = subsea(prognose(open_block(folder), "P").well)
    expected = {"Upper Gp": 100, "Middle Gp": 975, "Ash Fm": 975, "Birch Fm": 975 + 0.2 * 925, "Lower Gp": CREST}
    assert tops == pytest.approx(expected, abs=1)


def test_a_formations_surface_carries_the_group_that_starts_with_it(folder):
    zmap(folder / "surfaces" / "Ash.zmap", partial(domed, flat=1000))
    tops = subsea(prognose(open_block(folder), "P").well)
    assert (tops["Middle Gp"], tops["Ash Fm"], tops["Birch Fm"]) == pytest.approx((900, 900, 1100), abs=8)
    assert tops["Middle Gp"] == pytest.approx(tops["Ash Fm"], abs=0.01)


def test_a_deviated_path_meets_the_surface_where_it_crosses_it(folder):
    irap(folder / "surfaces" / "Lower.irap", scaled(1.02), angle=-20)
    well = plan_well(open_block(folder), "D", EAST + 3000, NORTH + 2500, target_xy=tuple(DOME), target_tvdss=2100)
    x, y = (np.interp(well.picks[-1].md, well.path.md, each) for each in (well.path.x, well.path.y))
    assert domed(x, y) < 1960
    assert subsea(well)["Lower Gp"] == pytest.approx(domed(x, y), abs=4)


def test_the_wells_own_pick_ties_nothing_and_settles_nothing(folder):
    zmap(folder / "surfaces" / "Lower.zmap", scaled(1, 25))
    expected, tables = prognose(open_block(folder), "W0").tops, layered_tables()
    tables["tops"].loc[(tables["tops"].well == "W0") & (tables["tops"].top == "Lower Gp"), "md_m"] += 400
    pd.testing.assert_frame_equal(prognose(open_block(write_tables(folder, tables)), "W0").tops, expected)
    assert expected.tvdss_m.iloc[-1] == pytest.approx(2000, abs=1)


def test_outside_the_grid_the_wells_alone_decide_and_a_small_hole_is_bridged(folder):
    zmap(folder / "surfaces" / "Lower.zmap", lambda x, y: np.where(abs(x - DOME[0]) < 50, np.nan, domed(x, y)))
    block = open_block(folder)
    outside, alone = (plan_well(each, "N", EAST + 7000, NORTH) for each in (block, replace(block, surfaces=())))
    assert outside.picks == alone.picks
    prognosis = prognose(block, "P")
    assert "The path meets Lower Gp outside surfaces/Lower.zmap" in prognosis.summary()
    assert CREST < subsea(prognosis.well)["Lower Gp"] < CREST + 45
    assert prognosis.picks[-1].uncertainty > 25


def test_crossing_surfaces_leave_the_tops_in_order(folder):
    zmap(folder / "surfaces" / "Lower.zmap", lambda x, y: domed(x, y) + 8 * (domed(x, y) - 2000 - 0.05 * (x - EAST)))
    zmap(folder / "surfaces" / "Birch.zmap", lambda x, y: 1200 + 0.05 * (x - EAST) + 0 * y)
    picks = prognose(block := open_block(folder), "P").picks
    assert [top.name for top in picks] == top_names(block)
    assert [(top.md, top.level) for top in picks] == sorted({(top.md, top.level) for top in picks})


def test_the_uncertainty_comes_from_the_misties(folder):
    spreads = []
    for ripple in (0, 30):
        zmap(folder / "surfaces" / "Lower.zmap", lambda x, y, ripple=ripple: domed(x, y) + ripple * np.sin(x + y))
        spreads.append(prognose(open_block(folder), "P").picks[-1].uncertainty)
    assert spreads[0] < 6 < 15 < spreads[1]


def test_contours_close_around_the_dome(folder):
    geotiff(folder / "surfaces" / "Lower.tif")
    (ring,) = [xy for depth, xy in top_contours(open_block(folder), "Lower Gp", 50) if depth == 1950 and len(xy) > 30][
        -1:
    ]
    assert domed(*ring.T) == pytest.approx(1950, abs=2)


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("Lower.zmap", partial(zmap, depth=scaled(0.85)), "looks like two-way time in ms"),
        ("Lower.zmap", partial(zmap, depth=scaled(-0.001)), "looks like two-way time in s"),
        ("Lower TWT.zmap", zmap, "says that it is in time"),
        ("Lower.zmap", partial(zmap, comment="Z units: ft"), "fits depth in metres, against what is stated"),
        ("Lower.zmap", partial(zmap, depth=scaled(1.6)), "this top's depth surface"),
        ("Lower.zmap", lambda path: path.write_text(zmap(path).read_text()[:-400]), "promises 73 by 61 nodes"),
        ("Lower.irap", lambda path: path.write_text("-996 90000 1 1 0 1 0 1 90000 0 0 0 0 0 0 0 0 0 0 1"), "limit"),
        ("Lower.tif", lambda path: path.write_bytes(geotiff(path).read_bytes()[:900]), "cannot be read as a GeoTIFF"),
        ("Lower.gri", lambda path: path.write_bytes(b"\0\0\0 \xff\xff\xfc\x1c"), "IRAP binary"),
        ("Lower.xyz", lambda path: path.write_text("1 1 5\n2 2 5\n3 3 5\n"), "lie in one line"),
        ("Lower.xyz", lambda path: path.write_text(points(path).read_text() + "1 2 x\n"), "line 4454: z"),
        ("Lower.zmap", lambda path: zmap(path) and irap(path.with_suffix(".irap")), "maps the same top"),
    ],
)
def test_a_wrong_surface_stops_the_prognosis_and_nothing_else(folder, name, write, message):
    write(folder / "surfaces" / name)
    block = open_block(folder)
    assert top_names(block)
    assert not check(block).ok and f"surfaces/{name}" in check(block).summary()
    assert list(check(block).coverage.well) == list(block.names)
    with pytest.raises(InputError, match=f"surfaces/{name}: .*{message}"):
        prognose(block, "P")


def test_a_surface_that_cannot_be_checked_is_used_only_if_it_states_its_meaning(folder):
    def small(x, y):
        return np.where(np.hypot(x - DOME[0], y - DOME[1]) < 900, domed(x, y), np.nan)

    zmap(folder / "surfaces" / "Lower.zmap", small)
    (folder / "surfaces" / "Base Lower.zmap").write_text("never opened")
    prognosis = prognose(open_block(folder), "P")
    assert not prognosis.on_surfaces
    assert "does not state its CRS or unit" in prognosis.summary()
    assert "Base Lower.zmap: it is not used, because no other drilled well has a top" in prognosis.summary()
    zmap(folder / "surfaces" / "Lower.zmap", small, comment="EPSG:32631, Z units: m")
    prognosis = prognose(open_block(folder), "P")
    assert subsea(prognosis.well)["Lower Gp"] == pytest.approx(CREST, abs=1)
    assert "untied" in prognosis.summary()
    assert prognosis.picks[-1].uncertainty > 50


def test_a_name_may_describe_the_surface_but_not_change_the_top():
    keys = ["sand", "sand m", "lower sand"]
    names = ["Top Sand depth ft", "Sand M", "SAND_LOWER", "Base Sand"]
    assert [mapped_top(name, keys) for name in names] == ["sand", "sand m", "lower sand", None]


@pytest.mark.parametrize("crs", ["EPSG:32631", "+proj=tmerc +lon_0=2.5 +x_0=500000 +ellps=intl +units=m"])
def test_what_we_write_is_read_back(tmp_path, crs):
    values = np.array([[1000.0, 1100, np.nan], [1200, 1300, 1400]])
    grid = Grid(values, (EAST, NORTH), (80.0, 60.0), (-30.0, 40.0))
    nodes = grid.sample(100)
    for each in (grid, Points(nodes[:, 2], nodes[:, :2])):
        suffix, content = surface_bytes(SurfaceNodes(each, crs, 0.3048, False))
        sheet = read_surface(Path("A" + suffix), content)[0]
        assert (sheet.unit, sheet.down, "2.5" in sheet.crs or sheet.crs == crs) == (1.0, False, True)
        assert sheet.nodes.at(np.array([[EAST + 25, NORTH + 50]])) == pytest.approx(1150 * 0.3048, abs=0.01)
    write_geotiff(tmp_path / "map.tif", values[:, :2], MapGrid(EAST, NORTH, 100.0, 2, crs), METRIC.depth, "Å")
    sheet = read(tmp_path / "map.tif")
    assert sheet.nodes.at(np.array([[EAST + 50, NORTH - 150]])) == pytest.approx(1200)
    assert sheet.crs


def test_points_are_not_joined_across_a_hole(tmp_path):
    path = points(
        tmp_path / "a.xyz",
        lambda x, y: np.where(np.hypot(x - DOME[0], y - DOME[1]) < 900, 1e30, 2000),
        row="{} {} {:g}",
    )
    assert read(path).nodes.at(np.array([DOME, DOME + 1010])) == pytest.approx([np.nan, 2000], nan_ok=True)


def test_synthetic_surfaces_beat_the_wells_alone():
    table = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "scores" / "score_surfaces.py"))["errors"](
        range(4), 4
    )
    for by in ("path", "top"):
        means = table.pivot_table("error_m", by, "method").drop("B, unconformable", errors="ignore")
        assert (means.surfaces < 0.5 * means.wells).all()
    seismic = table[table.method == "surfaces"]
    assert seismic[seismic.top == "B, unconformable"].error_m.mean() < 12
    assert (seismic.error_m < 2 * seismic.sigma_m).mean() > 0.85


def test_petrels_own_points_are_one_section(real_data):
    path = real_data / "data" / "formats" / "petrel" / "Petrel_points_extract.txt"
    rows = numbers_of(table := read_map_table(path.name, path.read_bytes()), "x", "y", "z")
    assert (len(rows), facts_of(path, table).unit) == (1991, 1.0)
    assert rows[[0, -1]].tolist() == [[374667.10, 4541269.76, -5199.68], [364583.14, 4564009.38, -4752]]
    with pytest.raises(InputError, match="one seismic section"):
        read(path)
