"""The worker's loop: one thread listens, and the main thread runs the requests in turn."""

import os
import queue
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, BinaryIO

import mww_plugin
from mww_plugin.common import messages
from mww_plugin.common.errors import InputError
from mww_plugin.common.garbage import collect_seldom
from mww_plugin.common.libraries import why_not_loaded
from mww_plugin.common.messages import Cancelled, Message
from mww_plugin.worker.blocks import BlockCache
from mww_plugin.worker.cancelling import Canceller
from mww_plugin.worker.context import Context
from mww_plugin.worker.jobs import JOBS


class Server:
    """Answers the requests of one stream on another, one at a time."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._requests: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._blocks, self._canceller = BlockCache(), Canceller()

    def serve(self) -> None:
        """Returns when the input closes."""
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(messages.READY, package=Path(mww_plugin.__file__).parent)
        while (request := self._requests.get()) is not None:
            self._answer(request)

    def _listen(self) -> None:
        for line in self._incoming:
            try:
                message = messages.decode(line)
                if not isinstance(message.get("id"), int):
                    raise ValueError("it has no whole number as its id")
            except ValueError as error:
                print(f"Ignored a line that is not a message: {error}", file=sys.stderr)
                continue
            if message["type"] == messages.CANCEL:
                self._canceller.cancel(message["id"])
            else:
                self._requests.put(message)
        self._canceller.cancel_all()
        self._requests.put(None)

    def _answer(self, request: Message) -> None:
        number = request["id"]

        def progress(share: float, text: str) -> None:
            self._canceller.check()
            with self._canceller.shielded():
                self._send(messages.PROGRESS, id=number, share=share, text=text)

        try:
            with self._canceller.running(number):
                if request.get("name") not in JOBS:
                    raise InputError(f"The engine has no request called {request.get('name')!r}.")
                value = JOBS[request["name"]](Context(self._blocks.open, progress), **request.get("arguments", {}))
            self._send(messages.RESULT, id=number, value=value)
        except Cancelled:
            self._send(messages.CANCELLED, id=number)
        except InputError as error:
            self._send(messages.ERROR, id=number, text=str(error), details="")
        except Exception as error:
            self._blocks.forget()
            self._send(messages.ERROR, id=number, text=_explain(error), details=traceback.format_exc())
        if self._canceller.interrupted:
            # A library may have swallowed the interruption and left a half-read log in the block.
            self._blocks.forget()

    def _send(self, kind: str, **content: Any) -> None:
        line = messages.encode(kind, **content)
        try:
            self._outgoing.write(line)
            self._outgoing.flush()
        except OSError:
            self._canceller.cancel_all()  # nobody is listening


def _explain(error: Exception) -> str:
    if isinstance(error, ImportError):
        return why_not_loaded(error)
    return f"The engine failed unexpectedly ({type(error).__name__}: {error}). Please report this, with the log."


def main() -> None:
    """Serve on the standard input and output until the input closes."""
    # The matrices here are small, and BLAS threads only slow them, badly so when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["MPLBACKEND"] = "agg"
    collect_seldom()
    # The protocol keeps private copies of the pipes. What a library prints, even from C, goes to stderr.
    with open(os.dup(0), "rb", closefd=False) as incoming, open(os.devnull, "rb") as nothing:
        outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        Server(incoming, outgoing).serve()
