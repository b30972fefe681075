"""Maps of the window, on synthetic blocks and on real wells."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
import tifffile
from command_line import run
from pyproj import Transformer
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.block.block import Fault
from mww_plugin.block.surface import Grid, Surface
from mww_plugin.common.progress import quiet
from mww_plugin.workflows.many.map_cells import CellWork

COLUMNS = ["pore_sg", "pore_low_sg", "pore_high_sg", "lower_sg", "upper_sg"]
THINNED = 0.004  # sg; a cell has fewer rows than a well, away from its level


def planned_at(block, cell, settings=None, **plan):
    well = mww.plan_well(block, "New", cell.x, cell.y, **plan)
    return mww.predict(block.with_well(well), "New", settings=settings).profile.set_index("md_m")


def known(mapped):
    return mapped.cells[mapped.cells.masked == ""]


@pytest.mark.parametrize(
    ("level", "settings"),
    [
        ({"top": "Reservoir"}, None),
        ({"top": "seal fm"}, {"block": {"collapse_method": "mogi_coulomb", "upper_limit": "leak_off"}}),
        ({"depth": 1000}, {"block": {"strength_factor": 0.5}}),
    ],
)
def test_a_cell_is_the_prediction_of_a_well_planned_there(toy, level, settings):
    cells = known(mww.map_block(toy, **level, cells=4, settings=settings, jobs=1))
    for cell in cells.iloc[::3].itertuples():
        profile = planned_at(toy, cell, settings)
        row = profile.loc[cell.md_m]
        assert row[COLUMNS].tolist() == pytest.approx([getattr(cell, name) for name in COLUMNS], abs=THINNED)
        assert (row.lower_limit, row.upper_limit) == (cell.lower_limit, cell.upper_limit)
        if "top" in level:
            assert row.formation.lower() in level["top"].lower()
            assert row.formation != profile.formation[cell.md_m - 1]
        else:
            assert abs(row.tvdss_m - 1000) <= 0.5 and cell.lower_limit == "collapse"


@pytest.mark.parametrize("level", [{"top": "Reservoir"}, {"depth": 1000}])
def test_a_cell_differs_from_a_planned_well_only_by_its_thinned_rows(toy, level, monkeypatch):
    monkeypatch.setattr("mww_plugin.block.rows._FAR_STEP", 1)
    for cell in known(mww.map_block(toy, **level, cells=3, jobs=1)).iloc[::3].itertuples():
        row = planned_at(toy, cell).loc[cell.md_m]
        assert row[COLUMNS].tolist() == pytest.approx([getattr(cell, name) for name in COLUMNS], abs=1e-6)


def test_in_a_basin_with_no_logs_each_cell_rests_on_its_own_surroundings(opened):
    toy = Toy(peaks=(1.7, 1.65, 1.7, 1.75, 1.2, 1.25, 1.2, 1.2)).drop("tests", "kind == 'RFT' and well >= 'W4'")
    toy.logs = {}
    toy.tables["wells"].loc[4:, "y"] += 480_000
    block = opened(toy)
    mapped = mww.map_block(block, "Reservoir", cells=48, jobs=1)
    cells = known(mapped)
    north = cells.y > 6_700_000
    assert mapped.reach > 10_000 and cells.pore_sg[north].max() < 1.4 < cells.pore_sg[~north].min()
    for cell in cells.iloc[[0, -1]].itertuples():
        row = planned_at(block, cell, td=cell.td_md_m).loc[cell.md_m]
        assert row[COLUMNS].tolist() == pytest.approx([getattr(cell, name) for name in COLUMNS], abs=THINNED)
    untested = cells.uncalibrated.str.contains("pore pressure")
    assert untested[north].all() and not untested.all()
    assert f"Pore pressure is uncalibrated in {untested.sum()} cells" in " ".join(mapped.warnings)
    assert len({panel.get_position().y0 for panel in mapped.plot().axes}) == 1  # so long an area fills one row


def test_a_cell_follows_a_seismic_surface_as_a_prognosed_well_does(toy):
    east, north = np.meshgrid(np.arange(-5000, 14001, 250.0), np.arange(-6000, 8001, 250.0))
    dome = 2400 - 200 * np.exp(-((east - 4500) ** 2 + (north - 2800) ** 2) / 1200**2)
    surface = Surface.of("Reservoir", Grid(dome, (445000, 6494000), (250, 0), (0, 250)), toy.crs)
    block = replace(toy, surfaces=(surface,))
    plain, domed = (known(mww.map_block(each, "Reservoir", cells=5, jobs=1)) for each in (toy, block))
    lift = plain.tvdss_m - domed.tvdss_m
    cell = domed.loc[lift.idxmax()]
    bare = replace(mww.plan_well(toy, "New", cell.x, cell.y, td=cell.td_md_m), picks=())
    profile = mww.predict(block.with_well(mww.prognose(block, bare).well), "New").profile
    row = profile[profile.formation == "Reservoir"].iloc[0]
    assert lift.max() > 80 and row.md_m == cell.md_m
    assert row[COLUMNS].tolist() == pytest.approx(cell[COLUMNS].tolist(), abs=THINNED)


@pytest.mark.parametrize("crs", ["EPSG:4326", "+proj=utm +zone=31 +datum=WGS84 +units=us-ft"])
def test_wells_in_degrees_or_feet_give_the_map_of_the_same_wells_in_metres(opened, crs):
    toy = Toy(peaks=(1.4, 1.5, 1.3))
    wells = toy.tables["wells"] = toy.tables["wells"].assign(crs="EPSG:32631")
    metric = mww.map_block(opened(toy), "Seal", cells=3, jobs=1)
    x, y = Transformer.from_crs("EPSG:32631", crs, always_xy=True).transform(wells.x, wells.y)
    toy.tables["wells"] = wells.assign(x=x, y=y, crs=crs)
    other = mww.map_block(opened(toy, feet=True), "Seal", cells=3, jobs=1)
    assert other.grid == metric.grid
    np.testing.assert_allclose(other.rasters["upper_sg"], metric.rasters["upper_sg"], atol=0.005)


def test_real_cells_agree_with_planned_wells_also_of_another_td(real_data):
    block = mww.open_block(real_data / "data/blocks/tampen")
    for cell in known(mww.map_block(block, "Brent", cells=4, jobs=1)).iloc[::2].itertuples():
        mapped = [getattr(cell, name) for name in ("pore_sg", "lower_sg", "upper_sg")]
        for td, tolerance in ((cell.td_md_m, THINNED), (cell.td_md_m + 300, 0.02)):
            row = planned_at(block, cell, td=td).loc[cell.md_m]
            assert [row.pore_sg, row.lower_sg, row.upper_sg] == pytest.approx(mapped, abs=tolerance)


def test_a_sealing_fault_is_a_break_and_an_open_one_is_not(opened):
    block = opened(Toy(peaks=(1.7, 1.7, 1.2, 1.2)))
    # With the same tops in every well the fault has no throw, which would make a step of its own.
    block = replace(block, wells=tuple(replace(well, picks=block["W0"].picks) for well in block.wells))
    trace = shapely.LineString([(452250, 6480000), (452250, 6520000)])

    def step(sealing):
        faulted = replace(block, faults=(Fault("F", trace, sealing),))
        either_side = np.array([(452240, 6501350, 2400), (452260, 6501350, 2400)], float)
        west, east = CellWork(faulted, "reservoir")(either_side, quiet)
        return west["pore_sg"] - east["pore_sg"]

    assert step(1.0) > 0.4 and abs(step(0.0)) < 0.03


def test_the_files_are_georeferenced_masked_and_in_the_units_asked_for(toy_folder, toy, tmp_path):
    done = run("map", toy_folder, "--top", "Seal", "--cells", 6, "--units", "field", "--out", tmp_path, "--jobs", 2)
    assert done.returncode == 0 and "drill floor" in done.stdout and "before margins" in done.stdout, done.stderr
    manifest, cells = json.loads((tmp_path / "run.json").read_text()), pd.read_csv(tmp_path / "cells.csv")
    assert {path.name for path in tmp_path.iterdir()} == set(manifest["files"]) > {"map.png", *manifest["rasters"]}
    heads = shapely.multipoints([(well.path.x[0], well.path.y[0]) for well in toy.wells])
    far = shapely.distance(shapely.points(cells.x, cells.y), heads) > manifest["grid"]["reach_m"]
    assert 0 < far.sum() < 36 and len(manifest["rasters"]) == 5
    metric = mww.map_block(toy, "Seal", cells=6, jobs=1).rasters
    for name, values in metric.items():
        with tifffile.TiffFile(tmp_path / name.replace("_sg", "_ppg.tif")) as file:
            raster, place = file.asarray(), file.geotiff_metadata
        np.testing.assert_allclose(raster, values * 8.3454, rtol=1e-5)
        assert (np.isnan(raster).ravel() == far).all() and place["ProjectedCSTypeGeoKey"] == 23031
        (west, north), size = place["ModelTiepoint"][3:5], place["ModelPixelScale"][0]
        assert cells.loc[8, ["x", "y"]].tolist() == [west + 2.5 * size, north - 1.5 * size]
    np.testing.assert_allclose(metric["window_width_sg"], metric["upper_sg"] - metric["lower_sg"])


def test_a_top_is_masked_where_the_near_wells_lack_it(opened):
    block = opened(Toy().drop("tops", "top == 'Middle Sand' and well >= 'W4'"))
    cells = mww.map_block(block, "Middle Sand", cells=6, jobs=1).cells
    assert cells.x[cells.masked == "top not expected"].min() > cells.x[cells.masked == ""].mean()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a top or a depth"),
        ({"top": "Seal", "depth": 900}, "either a top or a depth"),
        ({"top": "Chalk"}, "Choose one of: Cover, Upper Shale"),
        ({"top": "Seal", "cells": 5000}, "from 2 to 500"),
        ({"top": "Seal", "reach": 5}, "from 100 m"),
        ({"top": "Seal", "jobs": 0}, "1 or more"),
        ({"depth": 20}, "above the seabed"),
        ({"depth": 6000}, "no record so deep"),
        ({"depth": float("nan")}, "Check its unit"),
    ],
)
def test_bad_requests_name_their_cause(toy, options, message):
    with pytest.raises(mww.InputError, match=message):
        mww.map_block(toy, **{"cells": 3, "jobs": 1, **options})
