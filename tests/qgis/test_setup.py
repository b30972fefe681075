"""The set-up dialog, with a stand-in for uv whose environment borrows the tests' engine."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QPushButton

from mww_plugin.qgis_plugin import interpreter
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.menu import Menu
from mww_plugin.qgis_plugin.setup_dialog import SetupDialog
from mww_plugin.qgis_plugin.task import Task

ENGINE = os.environ["MWW_PYTHON"]
UV = """#!/bin/sh
for last; do :; done
if [ "$1" = venv ]; then
    mkdir -p "$last/bin"
    printf '#!/bin/sh\\nexec "%s" "$@"\\n' "{engine}" > "$last/bin/python"
    chmod +x "$last/bin/python"
else
    {install}
fi
"""


@pytest.fixture
def uv(tmp_path, monkeypatch):
    def behave(install):
        (tmp_path / "uv").write_text(UV.format(engine=ENGINE, install=install))
        (tmp_path / "uv").chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return behave


@pytest.fixture
def dialog(monkeypatch):
    monkeypatch.delenv("MWW_PYTHON")
    yield SetupDialog(WorkerClient(interpreter.engine_python))
    shutil.rmtree(interpreter.private_environment().root, ignore_errors=True)


def click(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def test_failure_retry_upgrade_and_cancelled_rebuild(dialog, uv, wait_until, iface):
    environment = interpreter.private_environment()
    assert "not set up" in dialog.status.text()

    uv("echo no route to the index >&2; exit 2")
    click(dialog.build_button)
    wait_until(lambda: dialog.task is None)
    assert "no route to the index" in dialog.log.toPlainText()
    assert dialog.build_button.text() == "Try again" and not list(environment.root.iterdir())

    uv("echo installed")
    click(dialog.build_button)
    wait_until(lambda: dialog.task is None)
    assert "ready" in dialog.status.text() and interpreter.engine_python() == environment.python

    (environment.root / "engine/constraints.txt").write_text("numpy==1.0\n")
    with pytest.raises(EngineError, match="needs other libraries"):
        interpreter.engine_python()
    menu = Menu(iface, WorkerClient(interpreter.engine_python))
    offer = iface.messageBar().currentItem().findChildren(QPushButton)
    click(next(button for button in offer if button.text().startswith("Rebuild")))
    assert menu.setup_dialog.build_button.text() == "Rebuild"
    menu.remove()

    uv("echo downloading; exec sleep 600")
    click(dialog.build_button)
    wait_until(lambda: dialog.log.toPlainText().endswith("downloading"))
    click(dialog.cancel_button)
    wait_until(lambda: dialog.task is None)
    assert dialog.status.text().startswith("Cancelled")
    assert [path.name for path in environment.root.iterdir()] == ["engine"]


def test_an_existing_python_is_checked_before_it_is_used(dialog, wait_until, monkeypatch):
    for python, status, chosen in ((sys.executable, "lacks a library", ""), (ENGINE, "ready", ENGINE)):
        dialog.python_field.setFilePath(python)
        click(dialog.use_button)
        wait_until(lambda: dialog.task is None)
        assert status in dialog.status.text() and interpreter.chosen_python() == chosen
    assert interpreter.engine_python() == Path(ENGINE)
    monkeypatch.setenv("MWW_PYTHON", sys.executable)
    assert interpreter.engine_python() == Path(sys.executable)


def test_a_request_runs_as_a_task(plugin, block, wait_until):
    answers, task = [], Task("Checking", partial(plugin.client.request, "check", {"block": block}))
    task.succeeded.connect(answers.append)
    task.failed.connect(answers.append)
    QgsApplication.taskManager().addTask(task)
    wait_until(lambda: answers)
    assert answers[0]["ok"]


def test_tensorflow_is_a_second_step_that_a_rebuild_keeps(dialog, uv, wait_until):
    def run(button):
        dialog.log.clear()
        click(button)
        wait_until(lambda: dialog.task is None)
        return dialog.log.toPlainText()

    environment = interpreter.private_environment()
    assert not dialog.training_button.isEnabled()
    uv("echo installed")
    assert "requirements-train.txt" not in run(dialog.build_button)

    uv("exit 2")
    run(dialog.training_button)
    assert dialog.training_button.text() == "Try again" and not environment.trains
    assert interpreter.engine_python() == environment.python

    uv('cat "$7"')
    assert "tensorflow" in run(dialog.training_button)
    assert environment.trains and not dialog.training_button.isEnabled()
    assert "tensorflow" in run(dialog.build_button) and environment.trains
