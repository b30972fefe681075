"""Writing a folder so that it appears whole or not at all, and never costs the user a file."""

import hashlib
import itertools
import json
import marshal
import os
import re
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from mww_plugin import __version__
from mww_plugin.common.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "run.json"
_SECONDS_TO_LOCK = 60  # far longer than a run takes between making its hidden folder and locking it
_NOT_DATA = ("gpkg_", "rtree_", "sqlite_", "layer_styles")  # how the names of a GeoPackage's other tables start
_MAY_REPLACE = {"plan": ("predict", "analyse"), "predict": ("analyse",), "analyse": ("predict",)}


@contextmanager
def result_folder(folder: Path, manifest: Mapping[str, Any]) -> Iterator[Path]:
    """Yields a place to write to. It replaces only an earlier result of the same kind that nobody has changed."""
    with staging_for(folder) as staging:
        _check_kind(folder, manifest.get("command"))
        yield staging
        checksums = {path.name: _checksum(path) for path in sorted(staging.iterdir())}
        content = {"format_version": FORMAT_VERSION, "product_version": __version__, **manifest}
        content["files"] = [*checksums, MANIFEST]
        content["checksums"] = checksums | {MANIFEST: _manifest_checksum(content)}
        (staging / MANIFEST).write_text(json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False), "utf-8")
        _replace(staging, folder, manifest.get("command"))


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
    # Not at the top, since the worker must start without any library, to say which one is missing.
    import locket  # type: ignore[import-untyped]

    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for the result.")
    # The logs may be a link to elsewhere, and the folder may be a link to them.
    above = (each for place in (Path(os.path.abspath(folder)), folder.resolve()) for each in (place, *place.parents))
    if any(each.name.lower() == "logs" and any(each.parent.glob("wells.*")) for each in above):
        raise InputError(f"{folder} is among a block's logs, and would be read as such. Choose another folder.")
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


def is_intact(folder: Path) -> bool:
    """Whether the folder holds a result with every file as its run wrote it."""
    manifest = earlier_manifest(folder)
    return "checksums" in manifest and all(_is_as_written(folder / name, manifest) for name in manifest["files"])


def remove_result(folder: Path, command: str) -> None:
    """Remove what a run of `command` would replace, and the folder if nothing else is in it."""
    with staging_for(folder) as nothing:
        _replace(nothing, folder, command)
    with suppress(OSError):
        folder.rmdir()


def _clear_abandoned(home: Path) -> None:
    """The system frees a run's lock however the run ends, so a hidden folder that can be locked has no owner."""
    import locket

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


def _replace(staging: Path, folder: Path, command: str | None) -> None:
    _check_kind(folder, command)
    earlier = _earlier_files(folder)
    if earlier and "checksums" not in earlier_manifest(folder):
        # Nothing shows whether the user has changed a result of 0.1.0, so all of it is kept.
        name = next(name for number in itertools.count(1) if not (folder / (name := f"earlier-{number}")).exists())
        (staging / name).mkdir()
        for each in earlier:
            shutil.copy2(folder / each, staging / name / each)
    else:
        for name in earlier & {path.name for path in staging.glob("*.gpkg")}:
            _carry_styles(folder / name, staging / name)
    _publish(staging, folder, earlier)


def _carry_styles(old: Path, new: Path) -> None:
    """Styles that the user saved in the earlier layers go on in the new ones."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(new, isolation_level=None)) as layers:
        layers.execute("attach ? as old", (str(old),))
        # What QGIS has pending beside the old file would otherwise be written into the new one.
        if layers.execute("pragma old.wal_checkpoint(truncate)").fetchone()[0]:
            raise InputError(f"{old} is being written to. Close it, or choose another folder.")
        layers.execute("insert or replace into main.layer_styles select * from old.layer_styles")


def _check_kind(folder: Path, command: str | None) -> None:
    manifest = earlier_manifest(folder)
    if manifest.get("format_version", FORMAT_VERSION) not in range(FORMAT_VERSION + 1):
        raise InputError(f"{folder} holds a result of a newer Mud Weight Window, so it is kept. Choose another folder.")
    if manifest.get("command", command) not in (command, *_MAY_REPLACE.get(command or "", ())):
        raise InputError(
            f"{folder} holds the result of `mww {manifest['command']}`, which `mww {command}` would remove."
            " Choose another folder."
        )


def _earlier_files(folder: Path) -> set[str]:
    """Those of the earlier run's files that are still there. Raises if one has been changed."""
    manifest = earlier_manifest(folder)
    if not manifest:
        return set()
    paths = [
        path for path in sorted(folder.iterdir()) if path.name in (MANIFEST, *manifest["files"]) and path.is_file()
    ]
    for path in paths:
        if "checksums" in manifest and not _is_as_written(path, manifest):
            raise InputError(f"{path} was changed after its run, so it is kept. Move it, or choose another folder.")
    return {path.name for path in paths}


def _is_as_written(path: Path, manifest: Mapping[str, Any]) -> bool:
    if not path.is_file() or not isinstance(manifest["checksums"], dict):
        return False
    found = _manifest_checksum(manifest) if path.name == MANIFEST else _checksum(path)
    return bool(found == manifest["checksums"].get(path.name))


def _checksum(path: Path) -> str:
    if path.suffix == ".gpkg":
        with suppress(sqlite3.Error):
            # Version 2 writes equal values alike, and a number's bytes far quicker than `repr` finds its digits.
            return hashlib.sha256(marshal.dumps(_layers(path), 2)).hexdigest()
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _layers(path: Path) -> list[object]:
    """A GeoPackage's fields and rows. Its bytes also hold times, and change when QGIS merely shows it."""
    with closing(sqlite3.connect(path)) as layers:
        tables = layers.execute("select name from sqlite_master where type = 'table' order by name").fetchall()
        names = [name.replace('"', '""') for (name,) in tables if not name.startswith(_NOT_DATA)]
        # The names are quoted, since SQL takes no parameter for one.
        cursors = [layers.execute(f'select * from "{name}"') for name in names]  # nosec B608
        return [names, *((cursor.description, cursor.fetchall()) for cursor in cursors)]


def _manifest_checksum(manifest: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps({**manifest, "checksums": None}).encode()).hexdigest()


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
