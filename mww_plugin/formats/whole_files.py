"""Changing several files of a folder so that all change or none does, also if the process is killed.

A writer holds the folder's lock. It lists the files in a journal, and puts each one's new and old content beside it.
A flag stands while it swaps them. Whoever takes the lock next and finds the flag puts the old contents back.
"""

import json
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import locket  # type: ignore[import-untyped]

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet

_LOCK, _JOURNAL, _SWAPPING = ".mww-lock", ".mww-journal", ".mww-swapping"
_SECONDS_BETWEEN_TRIES = 0.05

Contents = Mapping[Path, bytes | Path]  # each file's bytes, or a file to copy
Read = TypeVar("Read")


def write_together(contents: Contents) -> None:
    """Write files that lie in one folder, and that do not depend on what it held."""
    folder = next(iter(contents)).parent
    with locked(folder):
        write_locked(folder, contents)


@contextmanager
def locked(folder: Path, progress: Progress = quiet) -> Iterator[None]:
    """Wait to be the folder's only writer. It is made if need be, and goes again if nothing is written."""
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    with ExitStack() as held:
        held.callback(_remove_empty, made)
        with _writing(folder):
            while True:
                with suppress(locket.LockError, FileNotFoundError):  # the last writer may take its empty folder along
                    folder.mkdir(parents=True, exist_ok=True)
                    held.enter_context(_lock(folder, required=False))
                    break
                progress(0.0, "Waiting for another import or save to end")
                time.sleep(_SECONDS_BETWEEN_TRIES)
            _settle(folder)
        yield


def write_locked(folder: Path, contents: Contents) -> None:
    """Write files under a folder that is `locked`. A link keeps pointing at its file, and a file keeps its mode."""
    mark = secrets.token_hex(6)
    made = sorted({each for path in contents for each in path.parents if not each.exists()}, reverse=True)
    names = [[os.path.relpath(path, folder) for path in paths] for paths in (contents, made)]
    targets = [path.resolve() for path in contents]
    with _writing(folder):
        try:
            (folder / _JOURNAL).write_text(json.dumps([mark, *names]), "utf-8")
            for number, (path, content) in enumerate(zip(targets, contents.values(), strict=True)):
                with _writing(path):
                    _stage(path, content, *_beside(path, mark, number))
            (folder / _SWAPPING).touch()
            for number, path in enumerate(targets):
                with _writing(path):
                    _beside(path, mark, number)[0].replace(path)
            (folder / _SWAPPING).unlink()
        finally:
            _settle(folder)


def read_whole(folder: Path, read: Callable[[], Read]) -> Read:
    """What `read` gives while no writer swaps the folder's files. It takes no lock, so the folder may be read-only."""
    while True:
        try:
            if (folder / _LOCK).exists() or (folder / _JOURNAL).exists():
                with _lock(folder, required=True):
                    _settle(folder)
        except locket.LockError:
            pass  # its writer is alive
        except OSError as error:
            if (folder / _SWAPPING).exists():
                raise InputError(
                    f"An import or save into {folder} is unfinished, and cannot be undone: {error.strerror}."
                    " Try again, or have it opened by someone who may write to it."
                ) from error
        before = _changed_at(folder)
        if not (folder / _SWAPPING).exists():
            try:
                found = read()
                if _changed_at(folder) == before:
                    return found
            except (InputError, OSError):
                if _changed_at(folder) == before:
                    raise
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _changed_at(folder: Path) -> tuple[int, bool]:
    """Raising or lowering the flag changes the folder's time."""
    return folder.stat().st_mtime_ns if folder.is_dir() else 0, (folder / _SWAPPING).exists()


@contextmanager
def _lock(folder: Path, *, required: bool) -> Iterator[None]:
    """Raises LockError if another has it. The system frees it however its holder ends, and its file does not stay."""
    path = folder.resolve() / _LOCK
    if path.is_symlink():
        path.unlink()
    with ExitStack() as held:
        if os.name == "nt":  # where a file cannot be removed while anyone has it open
            held.callback(_remove_if_free, path)
        opened = held.enter_context(path.open("ab"))
        with suppress(*(() if required else (OSError,))):  # a file system with no locks can still be written to
            held.enter_context(locket.lock_file(path, timeout=0))
        if not (path.exists() and os.path.samestat(os.fstat(opened.fileno()), path.stat())):
            raise locket.LockError  # its last holder removed it meanwhile
        held.callback(_remove_if_free, path)
        yield


def _beside(path: Path, mark: str, number: int) -> list[Path]:
    """Where a file's new content waits, where its old content does, and the sign that it had none."""
    return [path.with_name(f".mww-{mark}-{number}.{kind}") for kind in ("new", "old", "none")]


def _stage(path: Path, content: bytes | Path, new: Path, old: Path, none: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        shutil.copyfile(content, new)
    else:
        new.write_bytes(content)
    if path.is_file():
        path.open("ab").close()  # a rename would go past a file that is read-only, or locked by a spreadsheet
        shutil.copy2(path, old)
        shutil.copymode(path, new)
    else:
        none.touch()


def _settle(folder: Path) -> None:
    """Undo a swap that did not finish, and clear away its hidden files. This too may be killed and done again."""
    try:
        mark, names, made = json.loads((folder / _JOURNAL).read_text("utf-8"))
    except (FileNotFoundError, ValueError):
        mark, names, made = "", [], []  # nothing is staged until the journal is whole
    targets = [(folder / name).resolve() for name in names]
    hidden = {path: _beside(path, mark, number) for number, path in enumerate(targets)}
    if (flag := folder / _SWAPPING).exists():
        for path, (new, old, none) in hidden.items():
            if new.exists() or not (old.exists() or none.exists()):
                continue
            if path.exists() and path.stat().st_mtime_ns > flag.stat().st_mtime_ns:
                raise InputError(
                    f"An import or save was killed half way, and {path} has been changed since. Move that file out of"
                    " the folder, which then goes back to what it was before, and make your change again."
                )
            if old.exists():
                old.replace(path)
            else:
                path.unlink(missing_ok=True)
        flag.unlink()
    for each in (each for files in hidden.values() for each in files if each.is_file()):
        each.unlink()
    _remove_empty([folder / name for name in made])
    (folder / _JOURNAL).unlink(missing_ok=True)


def _remove_if_free(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Close it in other programs, or choose another place."
        ) from error
