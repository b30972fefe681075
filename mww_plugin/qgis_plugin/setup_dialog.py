"""The dialog that sets up the engine."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import Callable

from qgis.core import QgsApplication
from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from mww_plugin.common.progress import Progress
from mww_plugin.qgis_plugin import NAME, interpreter
from mww_plugin.qgis_plugin.client import IsCancelled, WorkerClient
from mww_plugin.qgis_plugin.environment import verify
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.installer import Installer
from mww_plugin.qgis_plugin.task import Task

_ABOUT = (
    "The calculations run in a Python environment of their own, and QGIS's Python is not changed. Setting it up "
    "downloads about 250 MB, and takes about 900 MB in {root}."
)
_TRAINING = "Only training a network needs it. It downloads about 400 MB, and takes about 1.5 GB of disk."
_LEFT_BEHIND = (
    "An earlier version's engine, usually of 1.3 GB or more, is still in your roaming profile, in {root}. It is no "
    "longer used. A rebuild removes it too."
)


class SetupDialog(QDialog):
    """Closing it leaves a set-up running, in QGIS's task manager."""

    ready = pyqtSignal()
    _logged = pyqtSignal(str)

    def __init__(self, client: WorkerClient, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._client = client
        self.task: Task | None = None
        self.status, self.progress, self.log = _label(""), QProgressBar(), QPlainTextEdit()
        self.build_button, self.cancel_button = QPushButton(), QPushButton("Cancel")
        self.python_field, self.use_button = QgsFileWidget(), QPushButton("Use this Python")
        self.training_button, self.training_note = QPushButton("Add TensorFlow"), _label("")
        self.remove_button, self.remove_note = QPushButton("Remove it"), _label("")
        self._lay_out()
        self._logged.connect(self.log.appendPlainText)
        self.build_button.clicked.connect(self._build)
        self.training_button.clicked.connect(self._add_training)
        self.use_button.clicked.connect(self._use_existing)
        self.remove_button.clicked.connect(self._remove_left_behind)
        self.cancel_button.clicked.connect(self.cancel)
        self.python_field.setFilePath(interpreter.chosen_python())
        self._rest(_state())

    def cancel(self) -> None:
        """Stop the step that is running, if there is one."""
        if self.task:
            self.task.cancel()

    def offer_training(self) -> None:
        """For when training was asked for, and the engine cannot."""
        if self.task is None:
            self._rest("Training needs TensorFlow, which the engine does not have yet.")
            self.training_button.setFocus()

    def _lay_out(self) -> None:
        self.setWindowTitle(f"{NAME}: set up the engine")
        self.resize(620, 600)
        self.log.setReadOnly(True)
        self.log.setPlaceholderText("Log")
        self.build_button.setDefault(True)
        self.python_field.setDialogTitle("A Python that has mww-plugin installed")
        actions = QHBoxLayout()
        for widget in (self.build_button, self.progress, self.cancel_button):
            actions.addWidget(widget)
        training = QGroupBox("Optional: TensorFlow")
        row = QHBoxLayout(training)
        row.addWidget(self.training_note, 1)
        row.addWidget(self.training_button)
        existing = QGroupBox("With no network: a Python that already has the libraries")
        row = QHBoxLayout(existing)
        row.addWidget(self.python_field, 1)
        row.addWidget(self.use_button)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(_label(_ABOUT.format(root=interpreter.private_environment().root)))
        earlier = QHBoxLayout()
        earlier.addWidget(self.remove_note, 1)
        earlier.addWidget(self.remove_button)
        layout.addLayout(earlier)
        layout.addLayout(actions)
        for part in (self.status, self.log, training, existing, buttons):
            layout.addWidget(part)

    def _build(self) -> None:
        self._install("Setting up the engine", interpreter.private_environment().build, self.build_button)

    def _add_training(self) -> None:
        self._install("Adding TensorFlow", interpreter.private_environment().add_training, self.training_button)

    def _install(self, description: str, step: Callable[[Installer, Progress], list[str]], button: QPushButton) -> None:
        self._client.stop()  # a running worker would not see new libraries, and on Windows holds the old ones
        root, proxy = interpreter.private_environment().root, interpreter.proxy_variables()

        def work(progress: Progress, cancelled: IsCancelled) -> list[str]:
            return step(Installer(root, proxy, self._logged.emit, cancelled), progress)

        self._start(description, work, "", retried_by=button)

    def _remove_left_behind(self) -> None:
        def work(progress: Progress, cancelled: IsCancelled) -> list[str]:
            if earlier:
                earlier.remove()
            return ["Some of its files are open. Close any other QGIS."] if earlier and earlier.takes_space else []

        earlier = interpreter.left_behind()
        self._start("Removing the earlier engine", work, interpreter.chosen_python())

    def _use_existing(self) -> None:
        path = self.python_field.filePath().strip()
        if not Path(path).is_file():
            self.status.setText("Choose the Python program itself, such as bin/python or Scripts\\python.exe.")
            return
        self._start("Checking the engine", partial(verify, Path(path).absolute()), str(Path(path).absolute()))

    def _start(
        self,
        description: str,
        work: Callable[[Progress, IsCancelled], list[str]],
        choice: str,
        retried_by: QPushButton | None = None,
    ) -> None:
        self.task = task = Task(description, work)
        task.progressChanged.connect(lambda percent: self.progress.setValue(int(percent)))
        task.stepped.connect(self.status.setText)
        task.succeeded.connect(partial(self._succeed, choice))
        task.failed.connect(partial(self._fail, retried_by))
        task.stopped.connect(lambda: self._rest(f"Cancelled. {_state()}"))
        self._enable(busy=True)
        if manager := QgsApplication.taskManager():
            manager.addTask(task)

    def _succeed(self, choice: str, warnings: list[str]) -> None:
        interpreter.choose_python(choice)
        self._rest("\n".join([_state(), *warnings]))
        self.progress.setValue(100)
        self.ready.emit()

    def _fail(self, retried_by: QPushButton | None, message: str) -> None:
        self._rest(message)
        if retried_by:
            retried_by.setText("Try again")

    def _rest(self, status: str) -> None:
        self.task = None
        self.status.setText(status)
        self.progress.reset()
        environment, earlier = interpreter.private_environment(), interpreter.left_behind()
        self.build_button.setText("Rebuild" if environment.exists or environment.outdated else "Set up")
        self.remove_note.setText(_LEFT_BEHIND.format(root=earlier.root) if earlier else "")
        for widget in (self.remove_note, self.remove_button):
            widget.setVisible(earlier is not None)
        self.training_button.setText("Add TensorFlow")
        self._enable(busy=False)

    def _enable(self, *, busy: bool) -> None:
        self.cancel_button.setEnabled(busy)
        for widget in (self.build_button, self.use_button, self.python_field, self.remove_button):
            widget.setEnabled(not busy)
        obstacle = _why_not_add_training()
        self.training_note.setText(obstacle or _TRAINING)
        self.training_button.setEnabled(not (busy or obstacle))


def _why_not_add_training() -> str:
    environment = interpreter.private_environment()
    if os.environ.get(interpreter.VARIABLE) or interpreter.chosen_python():
        return "The engine runs in your own Python. To train a network, give that one the extra mww-plugin[train]."
    if not environment.exists or environment.outdated:
        return f"{_TRAINING} Set up the engine first."
    return "It is installed, so the engine can train networks." if environment.trains else ""


def _state() -> str:
    if interpreter.needs_rebuild():
        return "This version of the plugin needs other libraries. Rebuild the engine."
    named = os.environ.get(interpreter.VARIABLE)
    if not (named or interpreter.chosen_python() or interpreter.private_environment().exists):
        return "The engine is not set up yet."
    try:
        text = f"The engine is ready, in {interpreter.engine_python()}."
    except EngineError as error:
        return str(error)
    return f"{text} {interpreter.VARIABLE} names it, which outranks any choice made here." if named else text


def _label(text: str) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label
