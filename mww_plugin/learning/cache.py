"""Trained models in the user's cache folder. Only the most recently used are kept."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

KEPT_MODELS = 20


def cache_folder() -> Path:
    if named := os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA"):
        base = Path(named)
    else:
        base = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
    return base / "mww" / "models"


def mark_used(entry: Path) -> None:
    """Drops the entries that have gone unused for longest."""
    with suppress(OSError):  # another run may be tidying too
        os.utime(entry)
        entries = sorted(entry.parent.iterdir(), key=lambda each: each.stat().st_mtime_ns, reverse=True)
        for stale in entries[KEPT_MODELS:]:
            shutil.rmtree(stale, ignore_errors=True)
