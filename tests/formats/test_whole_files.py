"""A block under several real processes at once, and under one that is killed."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
from import_cases import HEADS, Case, las

import mww_plugin as mww
from mww_plugin.formats.folder import opening
from mww_plugin.formats.whole_files import locked
from mww_plugin.workflows.workbench.saving import save_edits

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the processes are forked, to start in no time"),
    pytest.mark.filterwarnings("ignore:.*fork"),
]


def files_of(well):
    east = 437000 + 900 * ord(well)
    return {
        f"{well} head.csv": f"{HEADS.splitlines()[0]}\n{well},{east},6478000,EPSG:23031,25,91,3000\n",
        f"{well} tops.csv": f"well,top,md_m\n{well},Tor Fm,1000\n",
        f"{well} mud.csv": f"well,md_m,mud_weight_sg\n{well},1000,1.2\n",
        f"{well}.las": las(well),
    }


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def started(work):
    process = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    process.start()
    return process


def exit_code(process):
    process.join(120)
    return process.exitcode


def signalled(work, folder, step, number=None, events=("open", "os.rename", "os.remove", "os.mkdir")):
    """Starts `work` in a process that gets a signal just before its `step`th action on the folder."""

    def run():
        steps = itertools.count()

        def hook(event, arguments):
            if event in events and str(arguments[0]).startswith(str(folder)) and next(steps) == step:
                os.kill(os.getpid(), number or signal.SIGKILL)

        sys.addaudithook(hook)
        work()

    return started(run)


@pytest.fixture
def case(tmp_path):
    case = Case(tmp_path)
    case.take({"h.csv": HEADS, "t.csv": "well,top,md_m\nA-1,Tor Fm,1000\nB-2,Tor Fm,1100\n"})
    return case


def test_imports_and_a_save_at_once_lose_no_row(case):
    case.take({"a.las": las("A-1")})
    planned = mww.plan_well(mww.open_block(case.block), "P", 435500, 6478500)
    sources = [case.write(files_of(well)) for well in "CDE"]
    processes = [started(lambda paths=paths: mww.import_files(paths, case.block)) for paths in sources]
    processes.append(started(lambda: mww.save_well(case.block, planned)))
    assert list(map(exit_code, processes)) == [0] * 4
    assert set(case.table("wells").well) == set(case.table("tops").well) == {"A-1", "B-2", *"CDEP"}
    assert set(case.table("mud").well) == set("CDE") and not list(case.block.rglob(".*"))


def an_import(case):
    return partial(mww.import_files, case.write(files_of("C")), case.block)


def a_save(case):
    edits = {
        "wells": {"C": {"plan": {"x": 435500, "y": 6478500}}},
        "records": [{"table": "events", "well": "A-1", "was": None, "now": {"md_m": "900", "kind": "cavings"}}],
    }
    return partial(save_edits, case.block, mww.open_block(case.block), edits, {"block": {"biot": 0.9}})


@pytest.mark.parametrize("change", [an_import, a_save])
def test_a_change_that_is_killed_at_any_step_is_whole_or_nothing(case, tmp_path, change):
    work, start = change(case), shutil.copytree(case.block, tmp_path / "start")
    work()
    states, seen = [contents(start), contents(case.block)], []
    for step in itertools.count():
        shutil.rmtree(case.block)
        shutil.copytree(start, case.block)
        code = exit_code(signalled(work, case.block, step))
        has_well = "C" in mww.open_block(case.block).names
        assert contents(case.block) == states[has_well], step
        seen.append(has_well)
        if code != -signal.SIGKILL:
            break
    assert code == 0 and seen == sorted(seen) and seen.count(False) > 10 and seen.count(True) > 1


def killed_half_way(case):
    paths = case.write(files_of("C"))
    process = signalled(lambda: mww.import_files(paths, case.block), case.block, 3, events=["os.rename"])
    assert exit_code(process) == -signal.SIGKILL
    assert "C" in set(case.table("tops").well) - set(case.table("wells").well)


def test_the_undoing_may_be_killed_too(case):
    before = contents(case.block)
    killed_half_way(case)
    for step in range(40):
        exit_code(
            signalled(lambda: mww.open_block(case.block), case.block, step // 8 + 1, events=["os.rename", "os.remove"])
        )
    mww.open_block(case.block)
    assert contents(case.block) == before


def test_the_next_import_starts_from_the_block_as_it_was(case):
    killed_half_way(case)
    case.take(files_of("D"))
    assert set(case.table("tops").well) == {"A-1", "B-2", "D"} and not list(case.block.rglob(".*"))


def test_a_table_that_was_edited_after_the_kill_is_not_overwritten(case, tmp_path):
    before, tops = contents(case.block), case.block / "tops.csv"
    killed_half_way(case)
    tops.write_text(tops.read_text() + "A-1,Hod Fm,1500\n")
    with pytest.raises(mww.InputError, match=r"tops\.csv has been changed since"):
        mww.open_block(case.block)
    assert "Hod" in tops.rename(tmp_path / "mine.csv").read_text()
    mww.open_block(case.block)
    assert contents(case.block) == before


def test_a_reader_waits_for_an_import_that_is_half_written(case):
    paths, read = case.write(files_of("C")), []
    writer = signalled(lambda: mww.import_files(paths, case.block), case.block, 3, signal.SIGSTOP, ["os.rename"])
    os.waitid(os.P_PID, writer.pid, os.WSTOPPED)
    reader = threading.Thread(target=lambda: read.append(mww.open_block(case.block)), daemon=True)
    reader.start()
    reader.join(0.5)
    os.kill(writer.pid, signal.SIGCONT)
    reader.join()
    assert exit_code(writer) == 0 and len(read[0]["C"].picks) == 1


def test_a_reader_that_an_import_overtakes_reads_again(case, monkeypatch):
    waiting, find = [case.write(files_of("C"))], opening.table_file

    def overtaken(folder, name):
        if name == "mud" and waiting:
            paths = waiting.pop()
            assert exit_code(started(lambda: mww.import_files(paths, case.block))) == 0
        return find(folder, name)

    monkeypatch.setattr(opening, "table_file", overtaken)
    assert len(mww.open_block(case.block)["C"].picks) == 1


def test_an_import_that_waits_says_so_and_can_be_cancelled(case):
    def cancel(share, message):
        raise KeyboardInterrupt(message)

    with locked(case.block), pytest.raises(KeyboardInterrupt, match="Waiting for another import"):
        case.take(files_of("C"), progress=cancel)


def test_a_table_that_is_saved_during_an_import_keeps_the_edit(case):
    def edit(share, message):
        if message == "Writing the block":
            with Path(case.block, "tops.csv").open("a") as tops:
                tops.write("A-1,Hod Fm,1500\n")

    with pytest.raises(mww.InputError, match="changed during the import"):
        case.take(files_of("C"), progress=edit)
    assert "Hod Fm" in set(case.table("tops").top) and "C" not in set(case.table("wells").well)
