"""The fuzzer, and each crash and hang that it has found, cut down to a small file."""

import argparse
import io
import re
import struct
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from fuzz_seeds import TARGETS
from pyproj import CRS

from mww_plugin.block.surface import Grid
from mww_plugin.formats.maps.geotiff import tiff_bytes
from mww_plugin.formats.tables import split as split_table
from mww_plugin.formats.tables.table import Table
from mww_plugin.importing.sources import openworks_picks

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))
pytest.importorskip("resource", reason="the fuzzer limits memory and time as POSIX does")
import fuzz_import

HUGE = "9" * 400
LAYER = b"""{"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {"name": NAME},
"geometry": {"type": "LineString", "coordinates": [[1.9, 58.4], [1.91, 58.45]]}}]}"""


def tiff(*entry):
    """With another type, count and value for one tag."""
    content = tiff_bytes(Grid(np.full((4, 4), 800.0), (434000, 6477000), (1000, 0), (0, 1000)), "EPSG:23031", "")
    at = next(at for at in range(10, 200, 12) if struct.unpack_from("<H", content, at) == entry[:1])
    return content[:at] + struct.pack("<HHII", *entry) + content[at + 12 :]


FOUND = [
    ("t.csv", f"well,top,md_m\nA-1,Tor,{HUGE}\n", "too long for a number"),
    ("c.csv", f"well,tvdss_m,twt_ms\nA-1,500,500\nA-1,900,{HUGE}\nA-1,1000,900\n", "too long for a number"),
    ("l.csv", "Well,Depth (m),DT (us/ft),GR\nA-1,1000,x,60\n", "not a number"),
    ("faults.xy", "# EPSG:2303\n435000 6478900\n436000 6478950\n", "cannot be brought from EPSG:2303"),
    ("faults.geojson", LAYER.replace(b"NAME", b'"F\xff"'), "cannot be read as a map layer"),
    ("faults.geojson", LAYER.replace(b"NAME", b"[1, 2]"), "1 fault"),
    ("Utsira.tif", tiff(258, 3, 1, 99), "damaged"),
    ("Utsira.tif", tiff(256, 3, 2, 4), "damaged"),
    ("gaps", "Well A-1\n" + "\n" * 20_000 + "1 2 3\n", "no format that is known"),
    (
        "Utsira",
        b"-996 4 1000 1000\xff\xff34000 437\0\0\0\0\0\0\0\0000\n4 5 \0\x00400\0\0\x81\x8d\n",
        "is not text",
    ),
]


@pytest.mark.parametrize(("name", "content", "cause"), FOUND, ids=range(len(FOUND)))
def test_what_it_found_is_answered_with_a_cause(tmp_path, name, content, cause):
    report = fuzz_import.dry_run({name: content if isinstance(content, bytes) else content.encode()}, tmp_path)
    assert cause in report.summary()


@pytest.mark.parametrize("target", TARGETS)
def test_every_seed_is_read_and_so_reaches_its_parser(tmp_path, target):
    for seed in fuzz_import.seeds_of(target):
        report = fuzz_import.dry_run(seed, tmp_path)
        assert report.changed and not any(file.refusal for file in report.files), list(seed)


def slip():
    return [][0]


def hang():
    while True:
        pass


@pytest.mark.parametrize(("fault", "saved"), [(slip, "IndexError"), (hang, "hang")])
def test_it_notices_a_fault_in_a_reader(tmp_path, monkeypatch, fault, saved):
    seeds = [seed["picks.dat"] for seed in fuzz_import.seeds_of("openworks")]
    monkeypatch.setattr(openworks_picks, "recognise", lambda source: 3 if source.start in seeds else fault())
    options = argparse.Namespace(real=None, seconds=0.2, limit=0.5, seed=0, out=tmp_path / "out")
    fuzz_import.fuzz("openworks", options, tmp_path)
    assert [path for path in options.out.iterdir() if saved in path.name]


def seed_with(target, name):
    return next(seed for seed in fuzz_import.seeds_of(target) if name in seed)


def test_an_hdf5_heap_that_loops_is_refused_and_the_next_file_is_read(tmp_path):
    sound = seed_with("resqml", "arrays.h5")
    content = bytearray(sound["arrays.h5"])
    free, start = struct.unpack_from("<QQ", content, content.index(b"HEAP") + 16)
    struct.pack_into("<Q", content, start + free, free)  # the first free block is its own next
    assert "arrays.h5 is damaged" in fuzz_import.dry_run(sound | {"arrays.h5": bytes(content)}, tmp_path).summary()
    assert fuzz_import.dry_run(sound, tmp_path).changed


def test_an_hdf5_path_that_leads_to_no_array(tmp_path):
    files = seed_with("resqml", "arrays.h5")
    with h5py.File(stream := io.BytesIO(files["arrays.h5"]), "r+") as file:
        names = []
        file.visititems(lambda name, found: names.append(name) if isinstance(found, h5py.Dataset) else None)
        del file[names[0]]
        file[names[0]] = np.dtype(float)
    assert "lacks its array" in fuzz_import.dry_run(files | {"arrays.h5": stream.getvalue()}, tmp_path).summary()


def test_a_marker_deeper_than_any_number(tmp_path):
    files = seed_with("osdu", "path.json")
    records, count = re.subn(rb'(?<="MarkerMeasuredDepth": )[\d.]+', b"1e308", files["path.json"], count=1)
    assert count and "too long for a number" in fuzz_import.dry_run(files | {"path.json": records}, tmp_path).summary()


def test_lines_of_empty_cells_cost_no_headings(monkeypatch):
    seen = []
    monkeypatch.setattr(split_table, "as_heading", lambda cell: seen.append(cell) or cell)
    table = Table("t.csv", b"1" + b"\t" * 20_000 + b"2\nwell,md_m\nA,1\n")
    assert len(table) == 1 and len(seen) < 100


def test_an_unknown_crs_on_every_row_is_looked_up_once(tmp_path, monkeypatch):
    asked, look_up = [], CRS.from_user_input
    monkeypatch.setattr(CRS, "from_user_input", lambda text: asked.append(str(text)) or look_up(text))
    rows = "".join(f"W{number},1,2,q230,25\n" for number in range(5))
    report = fuzz_import.dry_run({"h.csv": f"Well,X,Y,EPSG,KB (m)\n{rows}".encode()}, tmp_path)
    assert len(report.files[0].skipped) == 5 and asked.count("q230") == 1
