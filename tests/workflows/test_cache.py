"""The disk cache may save time, and may never change an answer."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module

import pandas as pd
import pytest
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin
from mww_plugin import InputError
from mww_plugin.cli import app
from mww_plugin.common import cache
from mww_plugin.common.progress import quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.results.folder import earlier_manifest, is_intact
from mww_plugin.workflows.command import _logs_ahead
from mww_plugin.workflows.helper import Helper
from mww_plugin.workflows.pictures import finish_drawing, start_drawing
from mww_plugin.workflows.window.result import Result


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
    assert {entry.name.split("-")[0] for entry in work.iterdir()} == {"logs", "picture"}
    for slow in ("mww_plugin.plots.draw", "mww_plugin.formats.las.reading.read_las"):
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


def command(folder, out, *options):
    return CliRunner().invoke(app, ["predict", str(folder), "--target", "W6", "--out", str(out), *map(str, options)])


@pytest.fixture
def runs(monkeypatch):
    """The results that were really made. Their pictures are left out, for speed."""
    made = []

    def write(result, staging, units, **_):
        made.append(result)
        result.write_tables(staging, unit_system(units))

    monkeypatch.setattr(Result, "write", write)
    return made


def test_a_repeated_command_gives_the_same_folder_and_words_without_the_engine(toy_folder, tmp_path, monkeypatch):
    def run(out, start=""):
        script = f"{start}from mww_plugin.cli import main; main()"
        arguments = ["predict", toy_folder, "--target", "W6", "--units", "field", "--out", tmp_path / out]
        return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, encoding="utf-8")

    # Both in new processes, since the libraries on the path are part of the key, and other tests add to this one's.
    first, second = run("first"), run("second", "import sys; sys.modules['numpy'] = None; ")
    assert second.stdout.splitlines()[:-1] == first.stdout.splitlines()[:-1] != []
    assert is_intact(tmp_path / "second")
    assert (tmp_path / "second/run.json").read_bytes() == (tmp_path / "first/run.json").read_bytes()
    with monkeypatch.context() as patch:
        patch.setenv("MWW_CACHE_MB", "0")
        in_one_process = predicted(toy_folder).save(tmp_path / "third", units="field")
    assert earlier_manifest(in_one_process) == earlier_manifest(tmp_path / "first")
    (tmp_path / "first/profile.csv").write_text("mine")
    assert "was changed after its run" in str(command(toy_folder, tmp_path / "first", "--units", "field").exception)


def test_a_command_runs_again_after_any_input_changes(toy_folder, tmp_path, runs):
    folder, settings = shutil.copytree(toy_folder, tmp_path / "block"), tmp_path / "mine.toml"
    settings.write_text("[block]\neaton_exponent = 3.5")
    log, options = folder / "logs/W1.las", ["--settings", settings]
    changes = [
        lambda: None,
        lambda: settings.write_text("[block]\neaton_exponent = 4.5"),
        lambda: log.write_text(log.read_text().replace("\nRHOB", "\nRHOX")),
        log.unlink,
        (folder / "well logs").mkdir,
        (folder / "well logs/W1.las").touch,
        lambda: options.extend(["--units", "field"]),
    ]
    for count, change in enumerate(changes, 1):
        change()
        assert [command(folder, folder / "result", *options).exit_code for _ in range(2)] == [0, 0]
        assert len(runs) == count
    (folder / "surveys").mkdir()
    (folder / "surveys/W6.dev").touch()
    assert "survey" in str(command(folder, folder / "result", *options).exception)


def test_an_archive_beside_the_tables_is_not_searched_or_read(toy_folder, tmp_path, runs):
    folder = shutil.copytree(toy_folder, tmp_path / "block")
    (folder / "deliveries/1998").mkdir(parents=True)
    with (folder / "deliveries/cube.sgy").open("wb") as cube:
        cube.truncate(400_000_000)
    command(folder, tmp_path / "result")
    (folder / "deliveries/1998/report.txt").write_text("scanned")
    assert command(folder, tmp_path / "result").exit_code == 0
    assert len(runs) == 1


@pytest.mark.parametrize("place", ["../shared.geojson", "<![CDATA[../shared.geojson]]>"])
def test_faults_that_a_virtual_layer_points_at_are_read_when_they_change(toy_folder, tmp_path, runs, place):
    folder = shutil.copytree(toy_folder, tmp_path / "block")
    for path in folder.glob("faults.*"):
        path.unlink()
    source = f"<SrcDataSource relativeToVRT='1'>{place}</SrcDataSource>"
    (folder / "faults.vrt").write_text(
        f"<OGRVRTDataSource><OGRVRTLayer name='shared'>{source}</OGRVRTLayer></OGRVRTDataSource>"
    )
    for name in ("Old", "New", "New"):
        trace = {"type": "LineString", "coordinates": [[2.0, 61.0], [2.1, 61.1]]}
        feature = {"type": "Feature", "properties": {"name": name}, "geometry": trace}
        (tmp_path / "shared.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
        assert command(folder, tmp_path / "result").exit_code == 0
    assert [run.study.block.faults[0].name for run in runs] == ["Old", "New"]
    assert runs[0].study.block.hashes != runs[1].study.block.hashes


def test_the_helper_reads_the_logs_that_the_prediction_uses(toy):
    far = replace(toy["W1"], name="Far", path=replace(toy["W1"].path, x=toy["W1"].path.x + 400_000))
    block = toy.with_well(far)
    used = {each.evidence.name for each in mww_plugin.predict(block, "W6").fitted.wells if each.rows.well.log_sources}
    assert "Far" not in used and {call.args[1].well for call in _logs_ahead(block, {"target": "W6"})} == used


def test_a_damaged_result_is_made_again(toy_folder, tmp_path, runs, work):
    command(toy_folder, tmp_path / "first")
    (entry,) = work.glob("result-*")
    entry.write_bytes(entry.read_bytes()[:-100])
    assert [command(toy_folder, tmp_path / "second").exit_code for _ in range(2)] == [0, 0]
    assert len(runs) == 2 and earlier_manifest(tmp_path / "first") == earlier_manifest(tmp_path / "second")


def test_with_the_cache_off_nothing_is_done_for_it(toy_folder, tmp_path, monkeypatch, runs, work):
    monkeypatch.setenv("MWW_CACHE_MB", "0")
    monkeypatch.setattr("mww_plugin.workflows.command.list_block", None)
    monkeypatch.setattr(Helper, "send", lambda _, *calls: sent.extend(calls))
    sent = []
    assert [command(toy_folder, tmp_path / "result").exit_code for _ in range(2)] == [0, 0]
    assert len(runs) == 2 and not work.exists()
    assert {call.func for call in sent} == {import_module}


def test_a_result_is_not_kept_if_an_input_changed_under_it(toy_folder, tmp_path, monkeypatch, runs, work):
    folder, predict = shutil.copytree(toy_folder, tmp_path / "block"), mww_plugin.predict

    def edited_meanwhile(*arguments, **options):
        (folder / "logs/W1.las").unlink()
        return predict(*arguments, **options)

    monkeypatch.setattr("mww_plugin.workflows.window.predict.predict", edited_meanwhile)
    assert command(folder, tmp_path / "result").exit_code == 0
    assert not list(work.glob("result-*"))


def test_a_log_that_was_locked_for_a_moment_is_read_in_the_next_run(toy_folder, tmp_path, monkeypatch, runs):
    def locked(*_):
        raise InputError("W1.las is in use.")

    with monkeypatch.context() as patch:
        patch.setattr("mww_plugin.formats.folder.log_files.read_hashed", locked)
        assert command(toy_folder, tmp_path / "result").exit_code == 0
    command(toy_folder, tmp_path / "result")
    assert [any("is in use" in text for text in run.warnings) for run in runs] == [True, False]


def written_by(progress):
    return str(os.getpid()).encode()


@pytest.mark.parametrize(("module", "is_ours"), [("json", False), ("no_such_module", True)])
def test_drawings_are_made_by_the_other_process_or_here_if_it_dies(tmp_path, monkeypatch, module, is_ours):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    helper = Helper()
    helper.start()
    helper.send(partial(import_module, module))
    first, second = (start_drawing({tmp_path / name: written_by}, helper) for name in ("first", "second"))
    finish_drawing(first | second, helper, quiet)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert ((tmp_path / "first").read_bytes() == written_by(quiet)) == is_ours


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
