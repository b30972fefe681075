"""Trying an HDF5 file in another process first.

HDF5 trusts a file's own lists. In a damaged file one can run in a circle, and HDF5 then takes all memory.
"""

import faulthandler
import json
import subprocess  # nosec B404
import sys
from functools import cache
from pathlib import Path

import h5py

_SECONDS_FOR_EACH_OBJECT = 4


def can_be_walked(path: Path) -> bool:
    if _prober().poll() is not None:
        _prober.cache_clear()
    questions, answers = _prober().stdin, _prober().stdout
    print(json.dumps(str(path.absolute())), file=questions, flush=True)
    answer = answers.readline() if answers else ""
    if not answer:
        _prober().communicate()
    return answer.strip() == "sound"


@cache
def _prober() -> subprocess.Popen[str]:
    """One for all files, since it takes longer to start than to answer. It ends with this process."""
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)  # nosec B603


def _walk(path: str) -> None:
    def rearm(_name: str = "", found: object = None) -> None:
        faulthandler.dump_traceback_later(_SECONDS_FOR_EACH_OBJECT, exit=True)  # it needs no turn of the interpreter
        if isinstance(found, h5py.Dataset):
            found.id.get_storage_size()  # walks the index of its chunks

    rearm()
    try:
        with h5py.File(path, "r", locking=False) as file:
            file.visititems(rearm)
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            _walk(json.loads(line))
            print("sound", flush=True)
        except Exception:  # what lies beyond the error was not walked
            print("damaged", flush=True)
