"""Batches: their outcomes, their folders, and what survives a kill."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import psutil
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.workflows.many.batch_targets import Spot, folder_names
from mww_plugin.workflows.window import result

MWW = Path(sys.executable).with_name("mww")


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """In this process only. Drawing is most of a run's time."""
    monkeypatch.setattr(result, "PICTURES", ())


def wait_until(condition):
    deadline = time.monotonic() + 300  # only ends a hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_batch_resumes_with_predicts_numbers_and_leaves_nothing_behind(toy_folder, toy, tmp_path):
    out = tmp_path / "out"
    command = [MWW, "batch", toy_folder, "--out", out, "--targets", "W0,nope,w1,W2", "--jobs", "2", "--units", "field"]
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as first:
        wait_until((out / "W0/run.json").exists)
        children, shared = psutil.Process(first.pid).children(), list(temporary.glob("mww-*/*"))
        first.kill()
    assert children and shared and list(out.glob(".mww-*"))
    wait_until(lambda: all(map(has_ended, children)))
    if os.name != "nt":  # Windows ends the children with mww.exe, before they can clear up
        assert not list(temporary.glob("mww-*"))
    for hidden in out.glob(".mww-*"):
        if not (hidden / "was locked").exists():  # killed as it made or removed the folder, which then waits a minute
            os.utime(hidden, (0, 0))
    finished = (out / "W0/profile.csv").stat().st_mtime_ns

    second = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert second.returncode == 1 and "3 ok, 1 failed" in second.stdout and "Traceback" not in second.stderr
    summary = pd.read_csv(out / "summary.csv", index_col="well")
    assert summary.status.to_dict() == {"W0": "ok", "nope": "failed", "W1": "ok", "W2": "ok"}
    assert summary.kept["W0"] and not summary.kept["W2"] and "no well called" in summary.message["nope"]
    assert (out / "W0/profile.csv").stat().st_mtime_ns == finished and not list(tmp_path.rglob(".mww-*"))
    for name in ("W0", "W1", "W2"):
        alone = mww.predict(toy, name).save(tmp_path / name, units="field")
        assert (out / name / "profile.csv").read_bytes() == (alone / "profile.csv").read_bytes()


def test_a_result_is_kept_only_while_all_that_it_rests_on_is_unchanged(tmp_path, monkeypatch):
    toy, out, mud = Toy(peaks=(1.4, 1.5, 1.3)), tmp_path / "out", tmp_path / "programme.csv"
    block, options = mww.open_block(toy.write(tmp_path / "block")), {}

    def redone():
        (outcome,) = mww.batch(block, out, targets=["W0"], jobs=1, **options).outcomes
        assert outcome.status == "ok", outcome.message
        return not outcome.kept

    assert redone() and not redone()
    block = mww.open_block(tmp_path / "block")
    assert not redone()
    mud.write_text("md_m,mud_weight_sg\n0,1.3\n")
    for change in (
        {"method": "depth"},
        {"units": "field"},
        {"seismic": False},
        {"mud": mud},
        {"offsets": ["W0", "W2"]},
    ):
        options |= change
        assert redone()
    mud.write_text("md_m,mud_weight_sg\n0,1.4\n")
    assert redone()
    options["settings"] = {"block": {"lower_margin_sg": 0.07}}
    assert redone()
    toy.logs["W1"]["DT"] *= 1.01
    block = mww.open_block(toy.write(tmp_path / "block"))
    assert redone()
    block = block.with_well(replace(block["W2"], picks=block["W2"].picks[:-1]))
    assert redone()
    (out / "W0/profile.csv").write_text("mine")
    assert "was changed" in mww.batch(block, out, targets=["W0"], jobs=1, **options).outcomes[0].message
    (out / "W0/profile.csv").unlink()
    assert redone()
    monkeypatch.setattr(mww, "__version__", "99")
    assert redone() and not redone()

    with pytest.raises(mww.InputError, match="no method"):
        mww.batch(block, out, method="gms")
    assert not redone()
    (out / "W0/notes.txt").write_text("mine")
    assert not mww.batch(block.with_well(replace(block["W0"], picks=())), out, targets=["W0"], jobs=1).ok
    assert [path.name for path in (out / "W0").iterdir()] == ["notes.txt"]


def test_spots_become_planned_wells_in_safe_folders_and_fail_alone(toy, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/profile.csv").write_text("mine")
    spots = [
        Spot("x/../y", 453000, 6500500, td=2600),
        Spot("a", 2.2, 58.635, crs="EPSG:4326"),
        Spot("A", 455000, 6501000),
        Spot("taken", 455000, 6501000),
        Spot("far", 900000, 6501000),
        Spot("W1", 455000, 6501000),
    ]
    table = mww.batch(toy, tmp_path, targets=spots, jobs=1).table
    assert table.status.tolist() == ["ok"] * 3 + ["failed"] * 3, table.message.tolist()
    assert table.folder[1].lower() != table.folder[2].lower() and len(toy.wells) == 7
    assert (tmp_path / "taken/profile.csv").read_text() == "mine"
    alone = mww.predict(toy.with_well(mww.plan_well(toy, "New", 453000, 6500500, td=2600)), "New").profile
    assert pd.read_csv(tmp_path / "x_y/profile.csv").upper_sg.tolist() == alone.upper_sg.round(4).tolist()


def test_names_stay_text_and_seismic_reaches_each_target_unless_left_out(opened, tmp_path):
    toy, names = Toy(peaks=(1.4, 1.5, 1.3)), {"W0": "../x", "W1": "=1+1"}
    for md, sonic in toy.logs["W0"].groupby(toy.logs["W0"].DEPT // 50 * 50 + 25).DT.mean().iloc[:-1].items():
        toy.add("velocities", well="W0", md_m=md, velocity_m_s=304800 / sonic * (0.8 if md > 2000 else 1))
    toy.tables = {name: table.replace({"well": names}) for name, table in toy.tables.items()}
    toy.logs = {"W2": toy.logs["W2"]}
    block, out, pore = opened(toy), tmp_path / "out", {}
    for seismic in (True, False):
        assert mww.batch(block, out, targets=list(names.values()), seismic=seismic, jobs=1).ok
        pore[seismic] = pd.read_csv(out / "x/profile.csv").pore_sg
        assert pore[seismic].equals(mww.predict(block, "../x", seismic=seismic).profile.pore_sg.round(4))
    assert (pore[True] - pore[False]).max() > 0.05 and list(tmp_path.iterdir()) == [out]
    assert pd.read_csv(out / "summary.csv")[["well", "folder"]].values.tolist() == [["../x", "x"], ["'=1+1", "1_1"]]


def test_plans_are_those_of_plan_alone(toy, tmp_path):
    assert mww.batch(toy, tmp_path / "out", targets=["W1"], plan=True, jobs=1).ok
    sections = pd.read_csv(tmp_path / "out/W1/sections.csv")
    assert sections.shoe_md_m.tolist() == mww.plan(toy, "W1").sections.shoe_md_m.tolist()
    assert (tmp_path / "out/W1/report.pdf").exists()


def test_tables_only_gives_the_same_tables_and_never_passes_for_a_whole_result(toy, tmp_path):
    folder = tmp_path / "out/W1"
    assert mww.batch(toy, folder.parent, targets=["W1"], plan=True, tables_only=True, jobs=1).ok
    assert {path.suffix for path in folder.iterdir()} == {".csv", ".json", ".xlsx"}
    tables = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
    mww.export(folder, format="petrel", out=tmp_path / "petrel")
    assert not mww.batch(toy, folder.parent, targets=["W1"], plan=True, jobs=1).outcomes[0].kept
    assert (folder / "report.pdf").exists()
    assert {path.name: path.read_bytes() for path in folder.glob("*.csv")} == tables


def test_a_well_that_no_programme_fits_does_not_pass_for_ok(toy, tmp_path):
    report = mww.batch(toy, tmp_path, targets=["W1"], plan=True, jobs=1, settings={"block": {"most_sections": 1}})
    row = pd.read_csv(tmp_path / "summary.csv").iloc[0]
    assert not row.plan_ok and row.plan_verdict.startswith("No programme fits")
    assert row.plan_grade == "no programme" and "Plans by grade: no programme 1." in report.summary()
    assert "ok" not in report.summary().replace(".", " ").split()


def test_folder_names_are_distinct_and_safe_everywhere(toy):
    names = ["15/9-13", "15_9-13", "../x", "..", "CON", "b", "B", "w0", "run.json", "é" * 300, "é" * 301, "-rf", "7/8"]
    folders = folder_names(toy, names)
    assert len({each.casefold() for each in [*folders, "W0", "run.json", "con"]}) == len(names) + 3
    assert all(each[0].isalnum() and not set(each) & set("./\\:") and len(each.encode()) < 250 for each in folders)
    assert folders[-1] == "7_8" and folder_names(toy, ["w0"]) == [folders[7]]


def test_every_well_is_a_target_by_default_and_a_broken_one_is_a_failure(opened, tmp_path):
    toy = Toy(peaks=(1.4, 1.5, 1.3, 1.4))
    toy.tables["wells"] = toy.tables["wells"].assign(kb_m=[25, 25, None, 25], use=[True, True, True, False])
    report = mww.batch(opened(toy), tmp_path, jobs=1)
    assert {each.well: each.status for each in report.outcomes} == {"W0": "ok", "W1": "ok", "W2": "failed"}


def test_a_cancel_stops_the_children_and_keeps_the_summary_true(toy, tmp_path):
    before, started = set(psutil.Process().children()), set()

    def progress(share, message):
        if message.startswith("W0: "):
            started.update(each for each in psutil.Process().children() if "popen_loky" in " ".join(each.cmdline()))
            raise RuntimeError("stop")

    with pytest.raises(RuntimeError, match="stop"):
        mww.batch(toy, tmp_path, jobs=2, progress=progress)
    assert started - before and all(map(has_ended, started - before))
    assert pd.read_csv(tmp_path / "summary.csv").status[0] == "not run" and not list(tmp_path.glob(".mww-*"))


def test_the_summary_is_written_a_bounded_number_of_times_and_after_a_cancel(toy, tmp_path, monkeypatch):
    def progress(share, message):
        if len(list(tmp_path.glob("W*"))) == 5:
            raise RuntimeError("stop")

    written, write = [], mww.Batch.write
    monkeypatch.setattr("mww_plugin.workflows.many.batch._MOST_SUMMARIES", 2)
    monkeypatch.setattr(mww.Batch, "write", lambda self: (write(self), written.append(sum(self.table.status == "ok"))))
    with pytest.raises(RuntimeError, match="stop"):
        mww.batch(toy, tmp_path, targets=toy.names[:6], tables_only=True, jobs=1, progress=progress)
    assert written == [0, 3, 5]


KILLED_WHILE_PUBLISHING = """
import os, pathlib, sys
from mww_plugin.formats.results.folder import result_folder
rename, left = pathlib.Path.rename, iter(range(int(sys.argv[2]), -1, -1))
pathlib.Path.rename = lambda *paths: rename(*paths) if next(left) else os._exit(9)
with result_folder(pathlib.Path(sys.argv[1]), {}) as staging:
    for name in "ab":
        (staging / name).write_text("second")
"""


@pytest.mark.parametrize("renames", range(6))
def test_a_run_that_is_killed_while_it_replaces_a_result_does_not_block_the_next(tmp_path, renames):
    def write(text):
        with result_folder(tmp_path, {"text": text}) as staging:
            for name in "ab":
                (staging / name).write_text(text)

    write("first")
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_PUBLISHING, tmp_path, str(renames)]).returncode == 9
    write("third")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "run.json"]
    assert (tmp_path / "b").read_text() == json.loads((tmp_path / "run.json").read_text())["text"] == "third"


def test_a_living_runs_staging_and_a_users_own_hidden_folder_are_left_alone(tmp_path):
    (tmp_path / ".mww-notes/beside").mkdir(parents=True)
    with result_folder(tmp_path / "slow", {}) as staging:
        (staging / "a").write_text("slow")
        subprocess.run([sys.executable, "-c", KILLED_WHILE_PUBLISHING, tmp_path / "other", "9"], check=True)
        with result_folder(tmp_path / "third", {}):
            pass
    assert sorted(path.name for path in tmp_path.iterdir()) == [".mww-notes", "other", "slow", "third"]
