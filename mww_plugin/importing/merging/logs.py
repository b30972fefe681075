"""Log runs on their way into a block's logs/ folder."""

import filecmp
import os
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mww_plugin.block.names import well_key
from mww_plugin.formats.las import reading as las
from mww_plugin.importing.found import Item, Log
from mww_plugin.importing.merging.changes import Changes

_NULL = -999.25
_WELL_SECTION = re.compile(rb"(?im)^[ \t]*~W[^\r\n]*(\r\n?|\n)")
_CURVE_SECTION = re.compile(rb"(?im)^[ \t]*~C")
_WELL_LINE = re.compile(rb"(?im)^[ \t]*WELL[ \t]*\.")
_LONGEST_STEM = 60


@dataclass(frozen=True)
class StagedLog(Item):
    """A run as a LAS file: the user's own, or else one in the scratch folder whose header names no well yet."""

    well: str
    path: Path
    deepest: float
    is_original: bool


def stage_log(log: Log, scratch: Path) -> StagedLog:
    """Writes the run as LAS 2.0 in metres, unless the user's own file can be copied."""
    md = log.run.md[np.isfinite(log.run.md)]
    deepest = float(md.max(initial=0.0))
    if log.verbatim:
        return StagedLog(log.well, log.verbatim, deepest, True)
    steps = np.diff(md).round(5)
    step = steps[0] if len(steps) and np.all(steps == steps[0]) else 0
    first, last = (md[0], md[-1]) if len(md) else (0, 0)
    header = ["~Version Information", "VERS. 2.0 :", "WRAP. NO :", "~Well Information", f"STRT.m {first:.10g} :"]
    header += [f"STOP.m {last:.10g} :", f"STEP.m {step:.10g} :", f"NULL. {_NULL} :", "~Curve Information", "DEPT.m :"]
    for mnemonic, (unit, _) in log.run.curves.items():
        name = re.sub(r"[^\w-]", "_", re.sub(r":\d+$", "", mnemonic))
        header.append(name + "." + re.sub(r"[\s:]", "", unit) + " :")
    table = np.column_stack([log.run.md, *(values for _, values in log.run.curves.values())]).astype(float, copy=False)
    table = np.nan_to_num(table[np.isfinite(log.run.md)], copy=False, nan=_NULL, posinf=_NULL, neginf=_NULL)
    path = _new_file(scratch)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        np.savetxt(file, table, fmt="%.9g", header="\n".join([*header, "~ASCII"]), comments="")
    return StagedLog(log.well, path, deepest, False)


class LogFolder:
    """A run is known by its bytes, whatever its name. Other bytes under the same name are a conflict."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._folder = changes.place("logs")
        present = [path for path in sorted(self._folder.rglob("*")) if path.suffix.lower() == ".las" and path.is_file()]
        self._present = {path.name.lower(): path for path in present}
        self._claimed: set[str] = set()
        self._by_size = defaultdict(list)
        for path in present:
            self._by_size[path.stat().st_size].append(path)

    def add(self, log: StagedLog, well: str, source: Path) -> bool:
        """Returns whether it is new to the block."""
        if log.path.resolve().is_relative_to(self._folder.resolve()):
            return False
        content = self._named_as(log, well)
        name = self._free_name(well, source.stem)
        twins = self._by_size[content.stat().st_size]
        if any(filecmp.cmp(content, other, shallow=False) for other in twins):
            return False
        if old := self._present.get(name.lower()):
            place = old.relative_to(self._changes.folder).as_posix()
            if not self._changes.conflict(f"{well}: {place} holds other logs than {source.name}."):
                return False
        self._changes.files[old or self._folder / name] = content
        twins.append(content)
        return True

    def _named_as(self, log: StagedLog, well: str) -> Path:
        """The file with a header by which the block will join it to this well."""
        if log.is_original and well_key(well) in map(well_key, las.well_names(log.path)[:1]):
            return log.path
        content = log.path.read_bytes()
        # The key alone, where the name could be taken for a number or a description.
        is_plain = re.fullmatch(r"[^\W\d][\w /#-]*|\d+[/-][\w /-]*", well) and well.isascii()
        name = (well if is_plain else well_key(well)).encode()
        section = _WELL_SECTION.search(content)
        at, ending = (section.end(), section[1]) if section else (len(_CURVE_SECTION.split(content, 1)[0]), b"\n")
        line = (b"" if section else b"~Well Information\n") + b"WELL. " + name + b" : " + name + ending
        path = _new_file(self._changes.scratch) if log.is_original else log.path
        path.write_bytes(content[:at] + line + _WELL_LINE.sub(b"# Imported as WELL.", content[at:], count=1))
        return path

    def _free_name(self, well: str, stem: str) -> str:
        if not f"{well_key(stem)} ".startswith(f"{well_key(well)} "):
            stem = well if well_key(stem) in well_key(well) else f"{well[:_LONGEST_STEM]}_{stem[:_LONGEST_STEM]}"
        stem = re.sub(r"[^\w-]+", "_", stem).strip("_-").encode()[:200].decode(errors="ignore")
        stem = re.sub(r"(?i)^(con|prn|aux|nul|(com|lpt)\d|)$", r"\1_", stem)  # no file on Windows has these
        names = (f"{stem}_run{number}.las" if number > 1 else f"{stem}.las" for number in range(1, 10**9))
        name = next(name for name in names if name.lower() not in self._claimed)
        self._claimed.add(name.lower())
        return name


def _new_file(scratch: Path) -> Path:
    handle, name = tempfile.mkstemp(".las", dir=scratch)
    os.close(handle)
    return Path(name)
