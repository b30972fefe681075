"""The files that a block's data lie in, for all who must tell whether they have changed."""

from __future__ import annotations

import html
import os
import re
from glob import escape
from pathlib import Path

READ_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".tsv", ".txt", ".csv.xlsx", ".csv.txt")  # of a table, the preferred first

_SOURCE = re.compile(r"<Src(?:DataSource|SQL)\b([^>]*)>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>|<)", re.IGNORECASE)
_RELATIVE = re.compile(r"""relativeToVRT\s*=\s*["'](?!0|no|false|off)""", re.IGNORECASE)


def fault_files(folder: Path) -> list[Path]:
    """All that GDAL may read for a block's faults, wherever it lies: the layer, its companions, and a .vrt's sources.

    A source that is no file, such as a database or a query, is listed as a path that does not exist.
    """
    found = [path for path in sorted(folder.glob("*")) if path.stem.lower() in ("faults", "faults_imported")]
    seen: set[str] = set()
    for path in found:  # which grows
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            found += _behind(path, Path(real))
    # SQLite writes its -shm file even when it only reads.
    return sorted({path for path in found if not os.path.isdir(path) and not path.name.endswith("-shm")})


def _behind(path: Path, real: Path) -> list[Path]:
    if os.path.isdir(path):  # a geodatabase, or a folder of shapefiles
        return [each for each in path.glob("*") if not each.is_dir()]
    if not os.path.isfile(path):
        return []
    # A linked GeoPackage has its -wal file beside the file itself.
    behind = [each for at in (path, real) for each in at.parent.glob(f"{escape(at.stem)}.*") if not each.is_dir()]
    if path.suffix.lower() == ".vrt" and os.access(path, os.R_OK):
        for options, source in _SOURCE.findall(path.read_text("utf-8", "replace")):
            home = real.parent if _RELATIVE.search(options) else Path()
            behind.append(home / (html.unescape(source) or "unknown source"))
    return behind
