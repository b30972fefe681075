"""One running worker, and the pipes to it."""

from __future__ import annotations

import queue
import subprocess  # nosec B404
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from mww_plugin.common import messages
from mww_plugin.common.messages import Message
from mww_plugin.qgis_plugin import processes
from mww_plugin.qgis_plugin.errors import EngineError

PACKAGE = Path(__file__).resolve().parents[1]
_EXIT_SECONDS = 1.0


class WorkerProcess:
    """Starts at once. Threads read its two streams, so that neither pipe can fill and stall it."""

    def __init__(self, python: Path) -> None:
        self.python = python
        self._process = processes.start([python, "-I", PACKAGE / "worker" / "launch.py"], processes.clean_environment())
        self._input = cast(IO[bytes], self._process.stdin)
        self._inbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._log: deque[str] = deque(maxlen=40)
        self._ready = False
        self._log_reader = threading.Thread(target=self._read_log, args=[self._process.stderr], daemon=True)
        self._log_reader.start()
        threading.Thread(target=self._read_messages, args=[self._process.stdout], daemon=True).start()

    @property
    def pid(self) -> int:
        """The process's id, also after it has ended."""
        return self._process.pid

    @property
    def alive(self) -> bool:
        """Whether the process still runs."""
        return self._process.poll() is None

    def send(self, kind: str, **content: Any) -> None:
        """Write one message of `common.messages`."""
        line = messages.encode(kind, **content)
        with suppress(OSError, ValueError):  # the worker has gone, which `receive` reports
            self._input.write(line)
            self._input.flush()

    def receive(self, seconds: float) -> Message | None:
        """The next message about a request, or None if none comes in time. Raises if the worker has ended."""
        try:
            message = self._inbox.get(timeout=seconds)
        except queue.Empty:
            return None
        if message is None:
            self._inbox.put(None)
            raise self._ended()
        if message["type"] != messages.READY:
            return message
        if Path(message["package"]).resolve() != PACKAGE:
            self.stop()
            raise EngineError(f"The engine was loaded from {message['package']}, not from the plugin. Reinstall it.")
        self._ready = True
        return None

    def stop(self) -> None:
        """Closing its input lets the worker clear away an unfinished result before it exits."""
        with suppress(OSError):
            self._input.close()
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _ended(self) -> EngineError:
        self.stop()
        self._log_reader.join(_EXIT_SECONDS)
        log = list(self._log)
        if self._ready:
            text = f"The engine stopped unexpectedly (exit status {self._process.returncode}). Run again to restart it."
        else:
            reason = log[-1] if log else "It printed nothing."
            text = f"The engine did not start in {self.python}. {reason} Choose another Python, or set up the engine."
        return EngineError(text, "\n".join(log))

    def _read_messages(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                try:
                    self._inbox.put(messages.decode(line))
                except ValueError:  # such as the banner of a script that wraps the interpreter
                    self._log.append(line.decode(errors="replace").rstrip())
        self._inbox.put(None)

    def _read_log(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                self._log.append(line.decode(errors="replace").rstrip())
