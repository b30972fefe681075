"""The work that tasks share, written for this machine's other processes so that its arrays are in memory only once."""

import mmap
from functools import lru_cache
from pathlib import Path
from typing import Any

import cloudpickle

from mww_plugin.common.errors import InputError
from mww_plugin.workflows.tasks.work import Work

_ALIGNMENT = 64


def write_task(work: Work, folder: Path) -> None:
    """`folder` must be private to this user. One file takes the arrays' bytes, and another all the rest."""
    arrays: list[Any] = []
    objects, spans = cloudpickle.dumps(work, protocol=5, buffer_callback=arrays.append), []
    try:
        with open(folder / "arrays", "wb") as file:
            for array in arrays:
                file.write(bytes(-file.tell() % _ALIGNMENT))
                start = file.tell()
                spans.append((start, start + file.write(array.raw())))
            file.write(b"\0")  # an empty file cannot be mapped
        (folder / "objects").write_bytes(cloudpickle.dumps((objects, spans)))
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Make room, or run with one job.") from error


@lru_cache(maxsize=1)
def read_task(folder: Path) -> Work:
    """Once in each process. The arrays are mapped, and a change to one stays private."""
    objects, spans = cloudpickle.loads((folder / "objects").read_bytes())
    with open(folder / "arrays", "rb") as file:
        memory = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    work: Work = cloudpickle.loads(objects, buffers=[memory[start:end] for start, end in spans])
    return work
