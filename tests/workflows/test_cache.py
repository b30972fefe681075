"""The disk cache may save time, and may never change an answer."""

import os
import shutil

import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin
from mww_plugin import InputError
from mww_plugin.common import cache


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/mww/work"


def predicted(folder, **options):
    return mww_plugin.predict(mww_plugin.open_block(folder), "W6", **options)


def uncached(folder, monkeypatch, **options):
    with monkeypatch.context() as patch:
        patch.setenv("MWW_CACHE_MB", "0")
        return predicted(folder, **options)


def test_a_second_run_repeats_no_work_and_saves_the_same_files(toy_folder, tmp_path, monkeypatch, work):
    first = predicted(toy_folder).save(tmp_path / "first")
    assert {entry.name.split("-")[0] for entry in work.iterdir()} == {"logs", "fit", "picture"}
    for slow in ("scipy.optimize.least_squares", "mww_plugin.plots.draw", "mww_plugin.formats.las.reading.read_las"):
        monkeypatch.setattr(slow, None)
    second = predicted(toy_folder).save(tmp_path / "second")
    for file in first.iterdir():
        assert file.suffix == ".gpkg" or file.read_bytes() == (second / file.name).read_bytes(), file.name


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("logs/W1.las", "\nRHOB", "\nRHOX"), ("wells.csv", "W1,", "W1,1"), ("tests.csv", "RFT", "FIT")],
)
def test_an_edit_is_seen_though_the_file_keeps_its_time(toy_folder, tmp_path, monkeypatch, file, old, new):
    folder = shutil.copytree(toy_folder, tmp_path / "block")
    before, path = predicted(folder), folder / file
    status = path.stat()
    path.write_text(path.read_text().replace(old, new, 1))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    after, fresh = predicted(folder), uncached(folder, monkeypatch)
    assert not after.profile.equals(before.profile)
    pd.testing.assert_frame_equal(after.profile, fresh.profile, check_exact=True)
    assert after.warnings == fresh.warnings


def test_other_settings_and_other_code_miss(toy_folder, monkeypatch, work):
    predicted(toy_folder)
    settings = {"block": {"eaton_exponent": 4.5}}
    fresh = uncached(toy_folder, monkeypatch, settings=settings)
    pd.testing.assert_frame_equal(predicted(toy_folder, settings=settings).profile, fresh.profile, check_exact=True)
    assert cache.remembered("test", 1, lambda: b"old") == cache.remembered("test", 1, lambda: b"new") == b"old"
    monkeypatch.setattr(cache, "product_digest", lambda: "the next version")
    assert cache.remembered("test", 1, lambda: b"new") == b"new"


def test_a_damaged_or_unwritable_cache_costs_only_time(monkeypatch, work):
    cache.remembered("test", 1, lambda: b"whole")
    (entry,) = work.iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert cache.remembered("test", 1, lambda: b"whole") == b"whole"
    assert os.name == "nt" or work.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert cache.remembered("test", 1, lambda: b"made") == b"made"


def test_it_stays_under_its_limit_and_keeps_what_is_in_use(monkeypatch, work):
    monkeypatch.setenv("MWW_CACHE_MB", "2")
    for number in range(60):
        assert cache.remembered("test", "in use", lambda number=number: bytes([number])) == b"\0"
        cache.remembered("test", number, lambda: bytes(150_000))
        assert sum(entry.stat().st_size for entry in work.iterdir()) <= 2_000_000


def test_it_can_be_turned_off(tmp_path, monkeypatch, work):
    monkeypatch.setenv("MWW_CACHE_MB", "0")
    predicted(Toy().write(tmp_path / "block"))
    assert not work.exists()
    monkeypatch.setenv("MWW_CACHE_MB", "2 GB")
    with pytest.raises(InputError, match="MWW_CACHE_MB"):
        cache.remembered("test", 1, bytes)
