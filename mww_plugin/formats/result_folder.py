"""Writing a folder so that it appears whole or not at all, and never costs the user a file."""

import json
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mww_plugin import __version__
from mww_plugin.common.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "run.json"


@contextmanager
def result_folder(folder: Path, manifest: Mapping[str, Any]) -> Iterator[Path]:
    """Yields a place to write to. Only files that an earlier run.json lists are replaced."""
    with _staging(folder) as staging:
        yield staging
        files = [*sorted(path.name for path in staging.iterdir()), MANIFEST]
        content = {"format_version": FORMAT_VERSION, "product_version": __version__, **manifest, "files": files}
        (staging / MANIFEST).write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False), "utf-8")
        _publish(staging, folder, _earlier_files(folder))


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """The same for a folder that must be new or empty."""
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new folder.")
    with _staging(folder) as staging:
        yield staging
        _publish(staging, folder, set())


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for the result.")
    # On the same file system as the result, so that a rename can publish it.
    staging = (folder if folder.is_dir() else folder.parent) / f".mww-{secrets.token_hex(6)}"
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Close its files, or choose another folder."
        ) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _earlier_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_text("utf-8"))
        listed = {MANIFEST, *manifest["files"]} if "product_version" in manifest else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return {path.name for path in folder.iterdir() if path.name in listed and path.is_file()}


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
    (staging / ".earlier").mkdir()
    moves = [
        (folder / name, staging / ".earlier" / name) for name in sorted(replaceable, key=lambda name: name == MANIFEST)
    ]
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
