"""The work that tasks share, packed for this machine's other processes so that its arrays are in memory only once."""

import mmap
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from mww_plugin.common.errors import InputError
from mww_plugin.workflows.tasks.work import Work

_ALIGNMENT = 64


@dataclass(frozen=True)
class SerialisedTask:
    """`file` has only the arrays' bytes, at `spans`. What gives them meaning travels with the parcel."""

    objects: bytes
    file: str
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, work: Work, folder: Path) -> "SerialisedTask":
        arrays: list[Any] = []
        objects, spans = cloudpickle.dumps(work, protocol=5, buffer_callback=arrays.append), []
        try:
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                for array in arrays:
                    file.write(bytes(-file.tell() % _ALIGNMENT))
                    start = file.tell()
                    spans.append((start, start + file.write(array.raw())))
                file.write(b"\0")  # an empty file cannot be mapped
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}. Make room, or run with one job.") from error
        return cls(objects, file.name, spans)

    def open(self) -> Work:
        with open(self.file, "rb") as file:
            memory = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        work: Work = cloudpickle.loads(self.objects, buffers=[memory[start:end] for start, end in self.spans])
        return work
