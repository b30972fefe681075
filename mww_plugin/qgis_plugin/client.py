"""Asking the worker. Nothing here uses Qt, so it serves Processing's threads and tasks alike."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable

from mww_plugin.common import messages
from mww_plugin.common.messages import Cancelled
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.worker_process import WorkerProcess

IsCancelled = Callable[[], bool]

_POLL_SECONDS, _CANCEL_SECONDS = 0.05, 0.7


def never() -> bool:
    """For a request that cannot be cancelled."""
    return False


class WorkerClient:
    """Starts the worker on demand, and again after it dies or `find_python` gives another interpreter."""

    def __init__(self, find_python: Callable[[], Path]) -> None:
        self._find_python = find_python
        self._worker: WorkerProcess | None = None
        self._turn = threading.Lock()
        self._numbers = itertools.count(1)
        self._unresponsive = self._closed = False

    @property
    def pid(self) -> int | None:
        """The worker's process id, or None while none runs."""
        worker = self._worker
        return worker.pid if worker and worker.alive else None

    def request(
        self, name: str, arguments: Mapping[str, Any], progress: Progress = quiet, cancelled: IsCancelled = never
    ) -> Any:
        """Blocks until the answer comes, or raises EngineError or Cancelled. Requests from many threads take turns."""
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            if cancelled():
                raise Cancelled
        try:
            if self._closed or cancelled():
                raise Cancelled
            worker, number = self._running_worker(), next(self._numbers)
            worker.send(messages.REQUEST, id=number, name=name, arguments=arguments)
            try:
                return self._await(worker, number, progress, cancelled)
            except EngineError:
                raise
            except BaseException:
                self._cancel(worker, number)
                raise
        finally:
            self._turn.release()

    def stop(self) -> None:
        """End the worker. The next request starts another."""
        worker, self._worker, self._unresponsive = self._worker, None, False
        if worker:
            worker.stop()

    def close(self) -> None:
        """End the worker for good, and cancel the requests that are running or waiting."""
        self._closed = True
        with self._turn:
            self.stop()

    def _running_worker(self) -> WorkerProcess:
        python, worker = self._find_python(), self._worker
        if worker is None or not worker.alive or worker.python != python:
            self.stop()
            worker = self._worker = WorkerProcess(python)
        return worker

    def _await(self, worker: WorkerProcess, number: int, progress: Progress, cancelled: IsCancelled) -> Any:
        while not (self._closed or cancelled()):
            message = worker.receive(_POLL_SECONDS)
            if message is None:
                continue
            self._unresponsive = False
            if message["id"] != number:
                continue  # the last words of a cancelled request
            if message["type"] == messages.RESULT:
                return message["value"]
            if message["type"] != messages.PROGRESS:
                raise EngineError(message["text"], message["details"])
            progress(message["share"] or 0.0, message["text"])
        raise Cancelled

    def _cancel(self, worker: WorkerProcess, number: int) -> None:
        """A worker that is slow to stop is left to clear up. One that is silent through two cancels is hung."""
        worker.send(messages.CANCEL, id=number)
        deadline = time.monotonic() + _CANCEL_SECONDS
        with suppress(EngineError):
            while time.monotonic() < deadline:
                message = worker.receive(_POLL_SECONDS)
                if message and message["id"] == number and message["type"] != messages.PROGRESS:
                    self._unresponsive = False
                    return
        if self._unresponsive:
            self._worker = None
            threading.Thread(target=worker.stop).start()
        self._unresponsive = not self._unresponsive
