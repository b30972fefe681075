"""The workbench's requests, through the same encoding as they travel in."""

import shutil

import numpy as np
import pytest

import mww_plugin
from mww_plugin.common import messages
from mww_plugin.common.packing import pack, unpack
from mww_plugin.common.progress import quiet
from mww_plugin.qgis_plugin.workbench.picks import Picks
from mww_plugin.worker.blocks import BlockCache
from mww_plugin.worker.context import Context
from mww_plugin.worker.jobs import JOBS


def sent(value):
    return unpack(messages.decode(messages.encode("result", value=value))["value"])


@pytest.fixture(scope="module")
def context():
    return Context(BlockCache().open, quiet)


@pytest.fixture
def ask(context, toy_folder):
    return lambda name, **arguments: sent(JOBS[name](context, **{"block": str(toy_folder), "edits": {}, **arguments}))


@pytest.fixture
def new_well(toy):
    top, path = toy["W1"].picks[-1].name, toy["W1"].path
    step = {"do": "move", "top": top, "entry": 0, "depth": toy["W1"].picks[-1].md + 20, "reference": "md"}
    return {"wells": {"N1": {"plan": {"x": path.x[0] + 300, "y": path.y[0]}, "steps": [step]}}}


def test_arrays_arrive_as_they_were():
    floats, labels = np.array([1.1, np.nan, 6791573.15]), np.array(["a", "a", "", "é"], object)
    arrived = sent(pack({"deep": [{"floats": floats, "labels": labels, "none": np.array([])}]}))["deep"][0]
    np.testing.assert_array_equal(arrived["floats"], floats)
    assert arrived["labels"] == list(labels) and not arrived["none"]


def test_a_preview_is_the_prediction(ask, toy):
    preview = ask("preview", target="W0", offsets=["W1", "W2"], mud=0.9, units="field")
    profile = mww_plugin.predict(toy, "W0", offsets=["W1", "W2"], mud=0.9).profile
    np.testing.assert_array_equal(preview["window"]["profile"]["lower_sg"], profile.lower_sg.astype(np.float32))
    assert {link["well"] for link in preview["links"]} == {"W1", "W2"}
    shares = np.sum([each["share"] for each in preview["support"]], axis=0)
    assert np.isclose(shares, 1).mean() > 0.9
    assert preview["mud_verdict"].startswith("7.5 ppg fails below the top hole: mud below pore pressure")


def test_matching_brings_the_offsets_tops_level_with_the_targets(ask):
    target, *offsets = ask("correlation", target="W0", units="metric")["wells"]
    tops = {unit["key"]: unit["top"] for unit in target["units"]}
    for offset in offsets:
        assert {unit["key"]: unit["matched_top"] for unit in offset["units"]} == pytest.approx(tops, abs=0.01)


def test_editing_a_planned_well_keeps_the_calibration(ask, context, toy_folder, new_well, monkeypatch):
    ask("preview", target="N1", edits={"wells": {"N1": {"plan": new_well["wells"]["N1"]["plan"]}}}, units="metric")
    monkeypatch.setattr("mww_plugin.prediction.study.calibrate", None)
    ask("preview", target="N1", edits=new_well, units="metric")
    assert "N1" not in context.open_block(str(toy_folder)).names


def test_a_draft_is_saved_as_it_was_shown(ask, toy_folder, new_well, tmp_path):
    block = str(shutil.copytree(toy_folder, tmp_path / "block"))

    def tops(**arguments):
        wells = ask("block_map", block=block, **arguments)["wells"]
        return [top["md_m"] for well in wells if well["well"] == "N1" for top in well["tops"]]

    shown = tops(edits=new_well)
    assert shown and not tops()
    ask("save_edits", block=block, edits=new_well, settings={})
    assert tops() == pytest.approx(shown, abs=0.02)


def test_a_run_names_an_unsaved_wells_survey_but_not_its_folder(ask, new_well, tmp_path):
    (tmp_path / "kari").mkdir()
    (tmp_path / "kari/path.csv").write_text("md_m,inclination_deg,azimuth_deg\n0,0,0\n1000,0,0\n2000,5,90\n")
    plan = {**new_well["wells"]["N1"]["plan"], "survey": str(tmp_path / "kari/path.csv")}
    ask("save_run", target="N1", edits={"wells": {"N1": {"plan": plan}}}, units="metric", out=str(tmp_path / "out"))
    manifest = (tmp_path / "out/run.json").read_text("utf-8")
    assert '"survey": "path.csv"' in manifest and "kari" not in manifest


def test_a_bad_fault_is_named(ask):
    with pytest.raises(mww_plugin.InputError, match="Fault F: sealing"):
        ask("block_map", edits={"faults": [{"name": "F", "wkt": "LINESTRING (0 0, 1 1)", "sealing": "7"}]})


def test_the_form_has_every_setting_with_its_limits(ask):
    rows = ask("block_map")["settings"]["rows"]
    assert [row["name"] for row in rows] == list(mww_plugin.Parameters.model_fields)
    assert all(row["heading"] and (row["choices"] or row["lowest"] < row["highest"]) for row in rows)


def test_every_path_in_the_picks_follows_the_project():
    picks = Picks(block="/old/block").with_draft("N1", plan={"survey": "/old/survey.csv"})
    moved = Picks.from_stored(picks.stored(lambda path: path.replace("/old", ".")), lambda path: "/new" + path[1:])
    assert (moved.block, moved.plan_of("N1")) == ("/new/block", {"survey": "/new/survey.csv"})
