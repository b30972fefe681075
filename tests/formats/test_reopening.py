"""The worker's block after a change to its files: what is untouched is kept, and no answer is stale."""

import json
import os
import sqlite3
import zipfile
from contextlib import closing

import pandas as pd
import pytest
from pyogrio import raw
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.prediction.study import Study
from mww_plugin.worker.blocks import BlockCache, _look, _State


def faults(x):
    feature = {"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[x, 6490000], [x, 6510000]]}}
    crs = {"type": "name", "properties": {"name": "EPSG:23031"}}
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature | {"properties": {"sealing": 1}}]})


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "faults.geojson").write_text(faults(450700))
    return Toy(peaks=(1.4, 1.45, 1.5, 1.35)).write(tmp_path)


def edit(path, change):
    path.write_text(change(path.read_text() if path.exists() else ""))


CHANGES = {
    "logs/W1.las": (lambda text: text.replace("RHOB.", "XXXX."), {"W1"}),
    "logs/new.las": (lambda text: "~W\nWELL. W2 :\n~C\nDEPT.m :\nCALI.in :\n~A\n900 12\n950 13\n", {"W2"}),
    "logs/W3.las": (lambda text: text.replace("W3", "W1"), {"W3"}),
    "mud.csv": (lambda text: text + "W3,2900,1.9\n", {"W3"}),
    "wells.csv": (lambda text: text.replace(",25", ",27", 1), {"W0"}),
    "faults.geojson": (lambda text: faults(452200), set()),
    "settings.toml": (lambda text: "[block]\nbiot = 0.9\n", set()),
}


def test_after_each_change_the_answer_is_that_of_a_fresh_reading(folder):
    cache = BlockCache()
    block = cache.open(str(folder))
    mww.predict(block, "W0")
    for name, (change, touched) in CHANGES.items():
        edit(folder / name, change)
        earlier, block, fresh = block, cache.open(str(folder)), mww.open_block(folder)
        assert {well.name for well in block.wells if well not in earlier.wells} == touched
        assert (Study(block)._shared is Study(earlier)._shared) == (name not in ("faults.geojson", "settings.toml"))
        pd.testing.assert_frame_equal(mww.predict(block, "W0").profile, mww.predict(fresh, "W0").profile)
        assert block.hashes == fresh.hashes


def as_layer(geojson, path):
    meta, _, shapes, fields = raw.read(geojson)
    raw.write(path, shapes, fields, meta["fields"], crs=meta["crs"], geometry_type="LineString")
    geojson.unlink()


def point_at(folder, source):
    layer = f'<OGRVRTLayer name="shared"><SrcDataSource relativeToVRT="1">{source}</SrcDataSource></OGRVRTLayer>'
    (folder / "faults.vrt").write_text(f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")


def test_the_table_of_a_shapefile_behind_a_virtual_layer_is_watched(folder, tmp_path_factory):
    cache, shapes = BlockCache(), tmp_path_factory.mktemp("R&D") / "shared.shp"
    as_layer(folder / "faults.geojson", shapes)
    point_at(folder, os.path.relpath(shapes, folder).replace("&", "&amp;"))
    first = cache.open(str(folder))
    assert first.faults[0].sealing == 1 and cache.open(str(folder)) is first
    table = shapes.with_suffix(".dbf")
    table.write_bytes(b"0".join(table.read_bytes().rsplit(b"1", 1)))
    assert cache.open(str(folder)).faults[0].sealing == 0


def test_a_source_that_is_no_file_is_read_each_time(folder, tmp_path_factory):
    cache, archive = BlockCache(), tmp_path_factory.mktemp("gis") / "all.zip"
    (folder / "faults.geojson").unlink()
    point_at(folder, f"/vsizip/{archive.as_posix()}/shared.geojson")
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("shared.geojson", faults(450700))
    assert cache.open(str(folder)).faults[0] is not cache.open(str(folder)).faults[0]


@pytest.mark.skipif(os.name == "nt", reason="a link needs special rights")
def test_an_edit_that_waits_in_a_linked_geopackages_log_is_seen(folder, tmp_path_factory):
    cache, package = BlockCache(), tmp_path_factory.mktemp("gis") / "shared.gpkg"
    as_layer(folder / "faults.geojson", package)
    (folder / "faults.gpkg").symlink_to(package)
    with closing(sqlite3.connect(package, isolation_level=None)) as editor:
        editor.execute("pragma journal_mode = wal")
        assert cache.open(str(folder)).faults
        editor.execute("delete from shared")
        assert not cache.open(str(folder)).faults


def test_a_kept_log_that_is_read_later_reports_its_hash_and_a_new_row_keeps_the_logs(folder):
    cache = BlockCache()
    first = cache.open(str(folder))
    logs = first["W3"].conditioned
    edit(folder / "mud.csv", CHANGES["mud.csv"][0])
    second = cache.open(str(folder))
    assert second["W3"] is not first["W3"] and second["W3"].conditioned is logs
    assert second["W1"].conditioned.sources[0] in second.hashes


def test_a_new_folder_of_logs_that_is_not_read_is_remarked_on(folder):
    cache = BlockCache()
    cache.open(str(folder))
    (folder / "well logs").mkdir()
    assert "well logs" in {finding.file for finding in cache.open(str(folder)).findings}


def test_a_log_that_changes_while_the_block_is_broken_is_not_missed(folder):
    cache, heads = BlockCache(), (folder / "wells.csv").read_text()
    assert "density" in cache.open(str(folder))["W1"].conditioned.curves
    edit(folder / "logs/W1.las", CHANGES["logs/W1.las"][0])
    edit(folder / "wells.csv", lambda text: "")
    with pytest.raises(mww.InputError):
        cache.open(str(folder))
    edit(folder / "wells.csv", lambda text: heads)
    assert "density" not in cache.open(str(folder))["W1"].conditioned.curves


def test_a_log_written_twice_within_one_tick_of_the_clock_is_seen_to_change(folder):
    path = folder / "logs/W1.las"
    os.utime(path)
    first, _ = _look(path, None)
    edit(path, CHANGES["logs/W1.las"][0])
    second, _ = _look(path, None)
    assert _look(path, second)[1] and not _look(path, _State(second.status, first.digest))[1]
