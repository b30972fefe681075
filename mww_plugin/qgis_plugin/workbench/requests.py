"""Asking the engine from the main thread, without waiting and without ever showing a late answer."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from qgis.core import QgsApplication
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, pyqtSignal

from mww_plugin.common.packing import unpack
from mww_plugin.common.progress import Progress
from mww_plugin.qgis_plugin.client import IsCancelled, WorkerClient
from mww_plugin.qgis_plugin.task import Task
from mww_plugin.qgis_plugin.workbench.picks import Data


class Requests(QObject):
    """Runs each request as one of QGIS's tasks. After `close`, nobody is called back."""

    changed = pyqtSignal()
    progressed = pyqtSignal(float)
    stepped = pyqtSignal(str)

    def __init__(self, client: WorkerClient, parent: QObject) -> None:
        super().__init__(parent)
        self._client = client
        self._tasks: list[Task] = []
        self._closed = False

    @property
    def busy(self) -> bool:
        """Whether any request is waiting or under way."""
        return bool(self._tasks)

    def start(
        self,
        description: str,
        name: str,
        arguments: Data,
        succeeded: Callable[[Any], None],
        failed: Callable[[str], None],
        stopped: Callable[[], None] = lambda: None,
    ) -> Task:
        """Send the request `name`. One of the three callbacks follows, on the main thread."""
        task = Task(description, partial(self._ask, name, arguments))
        task.succeeded.connect(partial(self._end, task, succeeded))
        task.failed.connect(partial(self._end, task, failed))
        task.stopped.connect(partial(self._end, task, stopped))
        task.progressChanged.connect(self.progressed)
        task.stepped.connect(self.stepped)
        self._tasks.append(task)
        if manager := QgsApplication.taskManager():
            manager.addTask(task)
        self.stepped.emit(description)
        self.changed.emit()
        return task

    def cancel(self) -> None:
        """Ask every request to stop. Each still calls back."""
        for task in list(self._tasks):
            if not sip.isdeleted(task):
                task.cancel()

    def close(self) -> None:
        """Stop every request, and silence its callbacks."""
        self._closed = True
        self.cancel()

    def _ask(self, name: str, arguments: Data, progress: Progress, cancelled: IsCancelled) -> Any:
        return unpack(self._client.request(name, arguments, progress, cancelled))

    def _end(self, task: Task, then: Callable[..., None], *outcome: Any) -> None:
        self._tasks.remove(task)
        if not self._closed:
            then(*outcome)
            self.changed.emit()


class Question(QObject):
    """One kind of request, of which only the newest matters.

    One is under way at a time. An outdated one is left to finish and then dropped, because forcing the engine to stop
    can cost it the calibration that the next one needs.
    """

    answered = pyqtSignal()
    failed = pyqtSignal(str)

    def __init__(self, requests: Requests, name: str, description: str) -> None:
        super().__init__(requests)
        self._start = partial(requests.start, description, name)
        self.answer: Data | None = None
        self.error = ""
        self._wanted: Data | None = None
        self._answered: Data | None = None
        self._task: Task | None = None
        self._round, self._given_up = 0, False

    @property
    def current(self) -> bool:
        """Whether the answer is to the arguments that were last asked."""
        return self.answer is not None and self._answered == self._wanted

    @property
    def stale(self) -> bool:
        """Whether there is an answer, but to earlier arguments."""
        return self.answer is not None and not self.current

    def ask(self, arguments: Data | None, *, again: bool = False) -> None:
        """None withdraws the question and its answer. `again` asks even what has been answered."""
        if arguments == self._wanted and not again:
            return
        self._wanted, self.error, self._given_up = arguments, "", False
        self._round += 1
        if again or arguments is None:
            self._answered = None
        if arguments is None:
            self.answer = None
            if self._task:
                self._task.cancel()
            self.answered.emit()
        self._send()

    def outdate(self) -> None:
        """Its answer no longer holds. The next `ask` is sent, whatever its arguments."""
        self._wanted, self._answered, self._given_up = {}, None, True
        self._round += 1

    def give_up(self) -> None:
        """Ask nothing more, not even what is waiting its turn, until the next `ask`."""
        self._given_up = True

    def _send(self) -> None:
        if self._task is None and self._wanted is not None and not self.current:
            ends = (partial(self._end, self._round, then) for then in (self._accept, self._refuse, lambda: None))
            self._task = self._start(self._wanted, *ends)

    def _end(self, asked_in: int, then: Callable[..., None], *outcome: Any) -> None:
        self._task = None
        if asked_in == self._round:
            then(*outcome)
        elif not self._given_up:
            self._send()

    def _accept(self, answer: Data) -> None:
        self.answer, self._answered = answer, self._wanted
        self.answered.emit()

    def _refuse(self, message: str) -> None:
        self.error = message
        self.failed.emit(message)
