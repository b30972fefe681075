"""What a child process runs first, by path, before it can import anything of ours."""

import importlib
import os
import shutil
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path


def _end_with_parent(lifeline: Connection, scratch: str) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # nothing is ever sent: the pipe closes when the parent ends, however it does
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def start(lifeline: Connection, module: str, scratch: str) -> None:
    """Load the package and `module`, and see that this process and `scratch` do not outlive the parent."""
    threading.Thread(target=_end_with_parent, args=[lifeline, scratch], daemon=True).start()
    # The parent's own copy of the package, which in QGIS is on no path. Its neighbours must shadow no library.
    sys.path.insert(0, str(Path(__file__).parents[3]))
    from mww_plugin.common.garbage import collect_seldom

    del sys.path[0]
    collect_seldom()
    importlib.import_module(module)


if __name__ == "__child__":
    start(*globals()["arguments"])
