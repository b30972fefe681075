"""Writing a folder so that it appears whole or not at all, and never costs the user a file."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import locket  # type: ignore[import-untyped]

from mww_plugin import __version__
from mww_plugin.common.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "run.json"
_SECONDS_TO_LOCK = 60  # far longer than a run takes between making its hidden folder and locking it


@contextmanager
def result_folder(folder: Path, manifest: Mapping[str, Any]) -> Iterator[Path]:
    """Yields a place to write to. Only files that an earlier run.json lists are replaced."""
    with staging_for(folder) as staging:
        yield staging
        files = [*sorted(path.name for path in staging.iterdir()), MANIFEST]
        content = {"format_version": FORMAT_VERSION, "product_version": __version__, **manifest, "files": files}
        (staging / MANIFEST).write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False), "utf-8")
        _publish(staging, folder, _earlier_files(folder))


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """The same for a folder that must be new or empty."""
    _clear_abandoned(folder)
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new folder.")
    with staging_for(folder) as staging:
        yield staging
        _publish(staging, folder, set())


@contextmanager
def staging_for(folder: Path) -> Iterator[Path]:
    """A hidden place to work in. It goes when the run ends or, if that is killed, when the next one starts there."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for the result.")
    # On the same file system as the result, so that a rename can publish it.
    home, name = (folder, "within") if folder.is_dir() else (folder.parent, "beside")
    hidden = home / f".mww-{secrets.token_hex(6)}"
    _clear_abandoned(home)
    try:
        hidden.mkdir(parents=True)
        with ExitStack() as held:
            with suppress(OSError):  # a file system with no locks, where nothing is ever taken for abandoned
                held.enter_context(locket.lock_file(hidden / "lock"))
            (hidden / "was locked").touch()
            (hidden / name).mkdir()
            yield hidden / name
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Close its files, or choose another folder."
        ) from error
    finally:
        shutil.rmtree(hidden, ignore_errors=True)


def earlier_manifest(folder: Path) -> dict[str, Any]:
    """The run.json of the run that wrote this folder; empty if none did."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        return dict(manifest) if "product_version" in manifest and isinstance(manifest["files"], list) else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def remove_result(folder: Path) -> None:
    """Remove the files that an earlier run.json lists, and the folder if nothing else is in it."""
    with staging_for(folder) as nothing:
        _publish(nothing, folder, _earlier_files(folder))
    with suppress(OSError):
        folder.rmdir()


def _clear_abandoned(home: Path) -> None:
    """The system frees a run's lock however the run ends, so a hidden folder that can be locked has no owner."""
    for hidden in home.glob(".mww-*"):
        if not re.fullmatch(r"\.mww-[0-9a-f]{12}", hidden.name) or hidden.is_symlink():
            continue
        with suppress(OSError, locket.LockError, InputError):
            if (hidden / "was locked").exists() or time.time() - hidden.stat().st_mtime > _SECONDS_TO_LOCK:
                with locket.lock_file(hidden / "lock", timeout=0):
                    if (hidden / "earlier").exists() and (hidden / "within" / MANIFEST).exists():
                        # Killed while it swapped a whole result for the earlier one.
                        _publish(hidden / "within", home, _earlier_files(home))
                shutil.rmtree(hidden)


def _earlier_files(folder: Path) -> set[str]:
    manifest = earlier_manifest(folder)
    listed = [MANIFEST, *manifest["files"]] if manifest else []
    return {path.name for path in folder.iterdir() if path.name in listed and path.is_file()} if listed else set()


def _publish(staging: Path, folder: Path, replaceable: set[str]) -> None:
    if not folder.exists():
        staging.rename(folder)
        return
    names = sorted((path.name for path in staging.iterdir()), key=lambda name: name == MANIFEST)
    for name in names:
        if name not in replaceable and ((folder / name).exists() or (folder / name).is_symlink()):
            raise InputError(
                f"{folder / name} was not written by an earlier run, so it is kept. Move it, or choose another folder."
            )
    earlier = staging.with_name("earlier")
    earlier.mkdir(exist_ok=True)
    moves = [(folder / name, earlier / name) for name in sorted(replaceable, key=lambda name: name == MANIFEST)]
    moves += [(staging / name, folder / name) for name in names]
    done = []
    try:
        for source, destination in moves:
            source.rename(destination)
            done.append((source, destination))
    except BaseException:
        for source, destination in reversed(done):
            destination.rename(source)
        raise
