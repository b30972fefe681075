"""The worker as a real process, and the plugin's client, which needs no QGIS."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from command_line import python_running

import mww_plugin
from mww_plugin.common import messages
from mww_plugin.common.messages import Cancelled
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.worker.blocks import BlockCache

PACKAGE = Path(mww_plugin.__file__).parent

# The real server, with jobs that misbehave on demand.
AWKWARD_WORKER = """
import os, sys, time
from pathlib import Path
from mww_plugin.worker import jobs, server

def noisy(context):
    print("from Python", flush=True)
    os.write(1, b"from C\\n")
    return {"values": [float("nan"), 1.0], "threads": os.environ["OPENBLAS_NUM_THREADS"], "input": sys.stdin.read(),
            "inherited": [name for name in ("PYTHONPATH", "PROJ_DATA", "GDAL_DATA") if name in os.environ]}

def endless(context, out):
    from mww_plugin.formats.results.folder import result_folder
    with result_folder(Path(out), {}) as staging:
        (staging / "half.csv").write_text("md_m")
        context.progress(0.5, "Writing")
        while True:
            time.sleep(0.01)

def hung(context):
    context.progress(0.5, str(os.getpid()))
    time.sleep(600)

def buggy(context):
    return 1 / 0

jobs.JOBS.update(noisy=noisy, endless=endless, hung=hung, buggy=buggy)
server.main()
"""


@pytest.fixture(scope="module")
def awkward_python(tmp_path_factory):
    return python_running(tmp_path_factory.mktemp("worker"), AWKWARD_WORKER)


@pytest.fixture
def client(awkward_python):
    started = WorkerClient(lambda: awkward_python)
    yield started
    started.close()


@pytest.fixture
def block(tmp_path):
    folder = tmp_path / "block"
    (folder / "logs").mkdir(parents=True)
    (folder / "wells.csv").write_text(
        "well,x,y,crs,kb_m,water_depth_m,td_md_m\nA,435000,6470000,EPSG:23031,25,80,2000\n"
    )
    (folder / "tops.csv").write_text("well,top,md_m\nA,Upper,500\n")
    return folder


def open_worker(command):
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    return worker, json.loads(worker.stdout.readline())


def cancel_at_progress(client, name, arguments):
    reported = threading.Event()
    with pytest.raises(Cancelled):
        client.request(name, arguments, lambda share, text: reported.set(), reported.is_set)


def test_messages_are_strict_json_on_one_line():
    line = messages.encode("result", value={"a": np.array([1.5, np.nan, np.inf]), "b": np.int64(2), "c": Path("é\n")})
    assert line.count(b"\n") == 1 and line.isascii()
    assert messages.decode(line) == {"type": "result", "value": {"a": [1.5, None, None], "b": 2, "c": "é\n"}}


def test_only_the_protocol_reaches_stdout_and_junk_is_ignored(awkward_python):
    worker, _ = open_worker([awkward_python])
    worker.stdin.write(b"junk\n[]\n" + messages.encode("request", id=7, name="noisy"))
    answer = json.loads(worker.stdout.readline())
    assert (answer["type"], answer["id"], answer["value"]["values"]) == ("result", 7, [None, 1.0])
    assert worker.communicate()[0] == b"" and worker.returncode == 0


def test_closing_the_input_ends_a_job_cleanly(awkward_python, tmp_path):
    worker, _ = open_worker([awkward_python])
    worker.stdin.write(messages.encode("request", id=1, name="endless", arguments={"out": tmp_path / "out"}))
    assert json.loads(worker.stdout.readline())["type"] == "progress"
    worker.communicate(timeout=120)
    assert worker.returncode == 0 and not list(tmp_path.iterdir())


def test_the_launcher_loads_its_own_folder_and_none_of_its_neighbours(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "mww_plugin")
    (tmp_path / "queue.py").write_text("raise SystemExit('another plugin was imported')")
    worker, ready = open_worker([sys.executable, "-I", tmp_path / "mww_plugin/worker/launch.py"])
    worker.communicate()
    assert ready == {"type": "ready", "package": str(tmp_path / "mww_plugin")}


def test_the_worker_gets_a_clean_environment(client, monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    for name in ("PYTHONPATH", "PROJ_DATA", "GDAL_DATA"):
        monkeypatch.setenv(name, "qgis")
    assert client.request("noisy", {}) == {"values": [None, 1.0], "threads": "1", "input": "", "inherited": []}


def test_errors_are_messages_and_the_worker_goes_on(client, block):
    with pytest.raises(EngineError, match=r"^wells\.csv has no well called 'B'") as bad_input:
        client.request("predict", {"block": block, "target": "B", "out": block / "out"})
    worker = client.pid
    with pytest.raises(EngineError, match="failed unexpectedly") as bug:
        client.request("buggy", {})
    with pytest.raises(EngineError, match="no request called 'dance'"):
        client.request("dance", {})
    assert bad_input.value.details == "" and "ZeroDivisionError" in bug.value.details
    assert client.pid == worker


def test_a_job_that_reports_no_progress_is_cancelled_and_leaves_nothing(client, tmp_path):
    cancel_at_progress(client, "endless", {"out": tmp_path / "out"})
    worker = client.pid
    assert client.request("noisy", {})["values"] == [None, 1.0]
    assert client.pid == worker and not list(tmp_path.iterdir())


def test_a_hung_worker_is_replaced_after_a_second_cancel(client):
    cancel_at_progress(client, "hung", {})
    worker, asked = client.pid, iter([False])
    with pytest.raises(Cancelled):
        client.request("noisy", {}, cancelled=lambda: next(asked, True))
    assert client.request("noisy", {}) and client.pid != worker


def test_a_dead_worker_is_reported_and_restarted(client):
    with pytest.raises(EngineError, match="stopped unexpectedly"):
        client.request("hung", {}, lambda share, text: os.kill(int(text), signal.SIGTERM))
    assert client.request("noisy", {})


def test_threads_take_turns_and_get_their_own_answers(client):
    errors = {}

    def ask(name):
        with pytest.raises(EngineError) as raised:
            client.request(name, {})
        errors[name] = str(raised.value)

    threads = [threading.Thread(target=ask, args=[f"job{number}"]) for number in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(errors) == 6 and all(name in message for name, message in errors.items())


def test_an_interpreter_that_cannot_start_says_why(tmp_path):
    broken = python_running(tmp_path, "sys.exit('No such library.')")
    with pytest.raises(EngineError, match=r"did not start.*No such library"):
        WorkerClient(lambda: broken).request("verify", {})
    with pytest.raises(EngineError, match="cannot be started"):
        WorkerClient(lambda: tmp_path / "absent").request("verify", {})


def test_a_block_is_kept_while_only_results_change(block):
    cache = BlockCache()
    first = cache.open(str(block))
    (block / "results/first").mkdir(parents=True)
    (block / "results/first/run.json").write_text("{}")
    assert cache.open(str(block)) is first


def test_a_block_is_read_again_after_any_change(block):
    cache, tops = BlockCache(), block / "tops.csv"
    assert not cache.open(str(block))["A"].drilled
    before = tops.stat()
    tops.write_text(tops.read_text().replace("500", "600"))
    os.utime(tops, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.open(str(block))["A"].picks[0].md == 600
    (block / "logs/A.las").write_text("~Version\n")
    logged = cache.open(str(block))
    assert logged["A"].drilled
    (block / "logs/A.las").write_text("~Version\n~Well\n")
    assert cache.open(str(block)) is not logged
    (block / "logs/A.las").unlink()
    assert not cache.open(str(block))["A"].drilled
