"""The same tasks on this machine's cores and on a real Dask cluster, with processes that die."""

import os
import shutil
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from importlib import import_module

import distributed
import numpy as np
import pandas as pd
import psutil
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.common.progress import quiet
from mww_plugin.workflows.tasks.cores import read_task, write_task
from mww_plugin.workflows.tasks.runner import LostError, all_answers, open_runner


def test_a_crashed_childs_task_is_tried_again_and_one_that_always_crashes_fails_alone(tmp_path):
    def work(parent, item, progress):
        if os.getpid() == parent:
            time.sleep(0.02 * (len(list(tmp_path.iterdir())) < 2))  # slow, until the child has taken two
            return "parent"
        first_time = not (tmp_path / str(item)).exists()
        (tmp_path / str(item)).touch()
        number = sorted(int(each.name) for each in tmp_path.iterdir()).index(item)
        return os._exit(1) if number == 0 or (number == 1 and first_time) else "child"

    with open_runner(2, None, most_tasks=2, module="json") as runner:
        answers = list(runner.run(partial(work, os.getpid()), range(5000), quiet))
    assert sorted(index for index, _ in answers) == list(range(5000))
    always, once, *_ = sorted(int(each.name) for each in tmp_path.iterdir())
    assert [index for index, answer in answers if isinstance(answer, LostError)] == [always]
    assert dict(answers)[once] == "child"


def test_a_crash_costs_the_other_childrens_tasks_nothing(tmp_path):
    def work(parent, item, progress):
        if os.getpid() == parent:
            time.sleep(0.02 * (not any(tmp_path.iterdir())))
            return item
        with suppress(FileExistsError), (tmp_path / "fatal").open("x") as first:
            first.write(str(item))
        time.sleep(0.05)
        return os._exit(1) if (tmp_path / "fatal").read_text() == str(item) else item

    with open_runner(3, None, most_tasks=3, module="json") as runner:
        answers = dict(runner.run(partial(work, os.getpid()), range(5000), quiet))
    assert isinstance(answers.pop(int((tmp_path / "fatal").read_text())), LostError)
    assert len(answers) == 4999 and all(index == answer for index, answer in answers.items())


def test_a_tasks_arrays_stay_in_their_file_and_a_change_to_them_stays_private(tmp_path):
    arrays = [np.arange(3, dtype=np.int8), np.arange(1e5).reshape(100, -1).T, np.zeros(0), np.array(["a"], object)]
    write_task(arrays, tmp_path)
    read_task(tmp_path)[1][:] = 0
    read_task.cache_clear()
    for opened, packed in zip(read_task(tmp_path), arrays, strict=True):
        np.testing.assert_array_equal(opened, packed, strict=True)
        assert opened.flags.aligned
    assert (tmp_path / "objects").stat().st_size < 2000


def test_a_scheduler_without_dask_says_what_to_install(toy, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "mww_plugin.workflows.tasks.cluster", raising=False)
    with pytest.raises(mww.InputError, match=r"needs Dask.*\[cluster\]"):
        mww.validate(toy, scheduler=" ")


@pytest.fixture(scope="module")
def cluster():
    if os.name == "nt":
        pytest.skip("A local Dask cluster hangs under Wine")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options, memory_limit=0) as started:
        with distributed.Client(started, set_as_default=False) as client:
            client.run(
                lambda: setattr(import_module("mww_plugin.workflows.window.result"), "PICTURES", ())
            )  # they are slow
        yield started


def test_a_cluster_that_loses_a_worker_and_has_no_block_folder_gives_the_same_batch(cluster, tmp_path):
    folder, killed = Toy(peaks=(1.4, 1.5, 1.3, 1.45)).write(tmp_path / "block"), []
    (folder / "programme.csv").write_text("md_m,mud_weight_sg\n0,1.3\n")
    block = mww.open_block(folder)
    alone = mww.predict(mww.open_block(folder), "W3", mud=folder / "programme.csv").profile

    def progress(share, message):
        if not message.startswith("Reading"):
            shutil.rmtree(folder, ignore_errors=True)
        if message == "1 of 4 done" and not killed:
            busy = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
            killed.append(len(busy.processing))
            psutil.Process(cluster.workers[busy.name].pid).kill()

    options = {"mud": folder / "programme.csv", "scheduler": cluster.scheduler_address, "progress": progress}
    report = mww.batch(block, tmp_path / "out", **options)
    assert report.ok and killed[0] > 0, report.summary()
    saved = pd.read_csv(tmp_path / "out/W3/profile.csv")
    pd.testing.assert_frame_equal(saved[["pore_sg", "safety_factor"]], alone[["pore_sg", "safety_factor"]].round(4))


def test_a_map_and_a_validation_are_the_same_on_a_cluster(cluster, opened):
    block, remote = opened(Toy(peaks=(1.4, 1.5, 1.3))), {"scheduler": cluster.scheduler_address}
    maps = [mww.map_block(block, "Seal", cells=5, **where).cells for where in (remote, {"jobs": 1})]
    pd.testing.assert_frame_equal(*maps, atol=1e-9)
    scores = [mww.validate(block, methods="gsm", **where).scores for where in (remote, {"jobs": 1})]
    pd.testing.assert_frame_equal(*scores, atol=1e-9)


def test_a_cluster_of_another_version_is_refused(cluster):
    def set_version(version):
        import mww_plugin

        mww_plugin.__version__ = version

    with distributed.Client(cluster, set_as_default=False) as client:
        client.run(set_version, "0.0.1")
        with (
            open_runner(None, cluster.scheduler_address, most_tasks=1, module="json") as runner,
            pytest.raises(mww.InputError, match=r"Worker .* has version 0\.0\.1"),
        ):
            all_answers(runner, max, [1], quiet)
        client.run(set_version, mww.__version__)


@pytest.mark.skipif(os.name == "nt", reason="Dask hangs under Wine")
def test_a_scheduler_that_is_not_there_is_named(toy, tmp_path, monkeypatch):
    monkeypatch.setattr("mww_plugin.workflows.tasks.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        for options, message in (
            ({"scheduler": address}, "No Dask scheduler answers"),
            ({"scheduler": " "}, "is empty"),
            ({"scheduler": address, "jobs": 2}, "either"),
        ):
            with pytest.raises(mww.InputError, match=message):
                mww.batch(toy, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
