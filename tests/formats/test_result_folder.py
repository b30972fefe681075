"""What a run may replace in a folder that holds an earlier result."""

import json
import sqlite3
import sys

import pytest

from mww_plugin.common.errors import InputError
from mww_plugin.formats.results.folder import remove_result, result_folder

FILES = {
    "predict": ["profile.csv"],
    "plan": ["profile.csv", "sections.csv", "report.pdf"],
    "train lstm": ["model.json"],
}


def run(folder, command, text="first", **about):
    with result_folder(folder, {"command": command, **about}) as staging:
        for name in FILES[command]:
            (staging / name).write_text(text)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refused(folder, command, words):
    before = contents(folder)
    for attempt in (run, remove_result):
        with pytest.raises(InputError, match=words):
            attempt(folder, command)
    return contents(folder) == before


@pytest.mark.parametrize("name", ["sections.csv", "run.json"])
def test_a_changed_file_is_kept(tmp_path, name):
    run(tmp_path, "plan", remark="first")
    (tmp_path / name).write_text((tmp_path / name).read_text().replace("first", "mine!"))
    assert refused(tmp_path, "plan", f"{name} was changed")


def test_a_file_that_is_changed_during_the_run_is_kept(tmp_path):
    run(tmp_path, "plan")
    with pytest.raises(InputError, match="was changed"), result_folder(tmp_path, {"command": "plan"}):
        (tmp_path / "sections.csv").write_text("mine")
    assert (tmp_path / "sections.csv").read_text() == "mine"


@pytest.mark.parametrize("command", ["plan", "train lstm"])
def test_a_prediction_does_not_take_the_place_of_a_plan_or_a_model(tmp_path, command):
    run(tmp_path, command)
    assert refused(tmp_path, "predict", f"result of `mww {command}`")


@pytest.mark.parametrize("version", [2, "2.0"])
def test_a_result_of_a_future_format_is_kept(tmp_path, version):
    run(tmp_path, "plan", format_version=version)
    assert refused(tmp_path, "plan", "newer")


def test_a_plan_replaces_a_prediction_and_a_plan_that_lacks_a_file(tmp_path):
    run(tmp_path, "predict")
    run(tmp_path, "plan")
    (tmp_path / "report.pdf").unlink()
    run(tmp_path, "plan", "second")
    assert {(tmp_path / name).read_text() for name in FILES["plan"]} == {"second"}
    assert sorted(json.loads((tmp_path / "run.json").read_text())["files"]) == sorted(contents(tmp_path))


def test_layers_that_were_only_shown_or_styled_are_replaced_and_keep_their_style(tmp_path):
    def write(well):
        with result_folder(tmp_path, {"command": "predict"}) as staging:
            layers = sqlite3.connect(staging / "layers.gpkg")
            layers.executescript(
                f"create table wells (name); insert into wells values ('{well}'); create table gpkg_contents (time);"
                "create table layer_styles (fid integer primary key, qml); insert into layer_styles values (1, 'ours')"
            )
            layers.close()

    write("first")
    shown = sqlite3.connect(tmp_path / "layers.gpkg")
    shown.executescript(
        "pragma journal_mode = wal; insert into gpkg_contents values (1); update layer_styles set qml = 'mine'"
    )
    if sys.platform == "win32":  # which replaces no open file, so the plugin closes its layers first
        shown.close()
    write("second")
    shown.close()
    layers = sqlite3.connect(tmp_path / "layers.gpkg")
    assert layers.execute("select name, qml from wells, layer_styles").fetchall() == [("second", "mine")]
    layers.close()


def test_an_edit_to_a_layer_that_is_still_open_is_kept(tmp_path):
    with result_folder(tmp_path, {"command": "predict"}) as staging:
        layers = sqlite3.connect(staging / "layers.gpkg", isolation_level=None)
        layers.execute("create table wells (name)")
        layers.close()
    layers = sqlite3.connect(tmp_path / "layers.gpkg", isolation_level=None)
    layers.executescript("pragma journal_mode = wal; insert into wells values ('mine')")
    with pytest.raises(InputError, match=r"layers\.gpkg was changed"):
        run(tmp_path, "predict")
    layers.close()
