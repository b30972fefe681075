"""Trained models in the user's cache folder. Only the most recently used are kept."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from mww_plugin.common.cache import cache_folder

KEPT_MODELS = 20


def model_folder() -> Path:
    return cache_folder() / "models"


def mark_used(entry: Path) -> None:
    """Drops the entries that have gone unused for longest."""
    with suppress(OSError):  # another run may be tidying too
        os.utime(entry)
        entries = sorted(entry.parent.iterdir(), key=lambda each: each.stat().st_mtime_ns, reverse=True)
        for stale in entries[KEPT_MODELS:]:
            shutil.rmtree(stale, ignore_errors=True)
