"""Running blocking work, such as a request to the worker, as one of QGIS's tasks."""

from __future__ import annotations

import traceback
from typing import Any, Callable

from qgis.core import Qgis, QgsMessageLog, QgsTask
from qgis.PyQt.QtCore import pyqtSignal

from mww_plugin.common.messages import Cancelled
from mww_plugin.common.progress import Progress
from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.client import IsCancelled
from mww_plugin.qgis_plugin.errors import EngineError


class Task(QgsTask):
    """`Task("Checking", partial(client.request, "check", {"block": folder}))`, added to QGIS's task manager.

    Exactly one of `succeeded`, `failed` and `stopped` is emitted, on the main thread. Keep a reference until then.
    """

    stepped = pyqtSignal(str)
    succeeded = pyqtSignal(object)
    failed = pyqtSignal(str)
    stopped = pyqtSignal()

    def __init__(self, description: str, work: Callable[[Progress, IsCancelled], Any]) -> None:
        super().__init__(description)
        self._work = work
        self._value: Any = None
        self._error: EngineError | None = None

    def run(self) -> bool:
        """Do the work, on one of QGIS's threads, and keep its value or its error."""
        try:
            self._value = self._work(self._report, self.isCanceled)
        except Cancelled:
            return False
        except EngineError as error:
            self._error = error
        except Exception as error:  # one that leaves a task's thread can take QGIS down
            self._error = EngineError(f"{self.description()} failed: {error}", traceback.format_exc())
        return self._error is None

    def finished(self, result: bool) -> None:
        """Signal the outcome, on the main thread."""
        if self._error:
            QgsMessageLog.logMessage(f"{self._error}\n{self._error.details}", NAME, Qgis.MessageLevel.Warning, False)
            self.failed.emit(str(self._error))
        elif result and not self.isCanceled():
            self.succeeded.emit(self._value)
        else:
            self.stopped.emit()

    def _report(self, share: float, text: str) -> None:
        self.setProgress(100 * share)
        self.stepped.emit(text)
