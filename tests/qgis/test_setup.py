"""The set-up dialog, with a stand-in for uv whose environment borrows the tests' engine."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsSettings
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QLabel, QPushButton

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


@pytest.fixture
def roaming(profile, tmp_path, monkeypatch):
    """As on Windows, with the engine that 0.1.0 set up in the profile."""
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    (profile / "mww/engine/bin").mkdir(parents=True)
    (profile / "mww/engine/bin/python").touch()
    yield profile / "mww"
    shutil.rmtree(profile / "mww", ignore_errors=True)


def test_a_rebuild_moves_the_engine_out_of_the_roaming_profile(roaming, dialog, uv, wait_until, tmp_path):
    said = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert f"MB in {tmp_path / 'Local/mww'}" in said and f"roaming profile, in {roaming}" in said
    assert interpreter.needs_rebuild()
    for install, is_left in (("exit 2", True), ("echo installed", False)):
        uv(install)
        click(dialog.build_button)
        wait_until(lambda: dialog.task is None)
        assert roaming.exists() == is_left == dialog.remove_button.isVisibleTo(dialog)
    assert interpreter.engine_python() == tmp_path / "Local/mww/engine/bin/python"


def test_with_a_python_of_their_own_users_are_offered_to_remove_it(roaming, dialog, iface, wait_until):
    interpreter.choose_python(str(roaming / "engine/bin/python"))
    assert interpreter.left_behind() is None
    interpreter.choose_python(ENGINE)
    (roaming / "notes.txt").write_text("mine")
    menu = Menu(iface, WorkerClient(interpreter.engine_python))
    offer = iface.messageBar().currentItem().findChildren(QPushButton)
    click(next(button for button in offer if button.text().startswith("Remove")))
    click(menu.setup_dialog.remove_button)
    wait_until(lambda: menu.setup_dialog.task is None)
    menu.remove()
    assert [path.name for path in roaming.iterdir()] == ["notes.txt"] and interpreter.chosen_python() == ENGINE


def test_qgiss_proxy_reaches_uv_and_its_password_stays_out_of_the_log(dialog, uv, wait_until, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)
    options = {"Enabled": True, "Type": "HttpProxy", "Host": "proxy.example", "Port": "8080", "User": "CORP\\kari"}
    try:
        for name, value in {**options, "Password": "p@ss:w"}.items():
            QgsSettings().setValue(f"proxy/proxy{name}", value)
        QgsSettings().setValue("proxy/noProxyUrls", ["https://mirror.example/simple"])
        QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()
        uv(f'echo "$HTTPS_PROXY $NO_PROXY" > "{tmp_path}/seen"; exit 2')
        click(dialog.build_button)
        wait_until(lambda: dialog.task is None)
        monkeypatch.setenv("https_proxy", "http://mine.example")
        assert interpreter.proxy_variables() == {}
        monkeypatch.delenv("https_proxy")
    finally:
        QgsSettings().remove("proxy")
        QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()
    assert (tmp_path / "seen").read_text() == "http://CORP%5Ckari:p%40ss%3Aw@proxy.example:8080 mirror.example\n"
    assert "p%40ss" not in dialog.log.toPlainText() and interpreter.proxy_variables() == {}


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

    uv('cat "${11}"')
    assert "tensorflow" in run(dialog.training_button)
    assert environment.trains and not dialog.training_button.isEnabled()
    assert "tensorflow" in run(dialog.build_button) and environment.trains
