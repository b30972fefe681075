"""The block's logs/ folder: which well each file belongs to, and reading it when it is needed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.logs.run import LogRun
from mww_plugin.block.names import well_key
from mww_plugin.block.path import Datum
from mww_plugin.common.errors import InputError
from mww_plugin.formats.las import reading as las
from mww_plugin.formats.tables.files import read_hashed

_SAME_HEIGHT = 1.0
Named = tuple[Path, tuple[str, ...]]  # a file, and the names in its header


@dataclass(eq=False)
class LogFile:
    """Calling it reads the file, and notes its hash in `hashes`. `names` are its header's when it joined its well."""

    path: Path
    names: tuple[str, ...]
    folder: Path
    well: str
    datum: Datum
    hashes: dict[str, str] = field(compare=False, repr=False)

    @property
    def source(self) -> str:
        """Its place in the block, such as logs/C1.las."""
        return self.path.relative_to(self.folder).as_posix()

    def __call__(self) -> LogRun:
        return self.snapshot()()

    def snapshot(self) -> "LogText":
        """The file as it is now, read but not yet parsed."""
        with _placed(self.source, self.well):
            content = read_hashed(self.path, self.folder, las.LARGEST_LAS, self.hashes)
        return LogText(content, self.source, self.well, self.datum)

    def take_over(self, old: "LogFile") -> None:
        """Have the same file's entry in an earlier block report to this block, with the hash that it may have noted."""
        if self.source in old.hashes:
            self.hashes[self.source] = old.hashes[self.source]
        old.hashes = self.hashes


@dataclass(frozen=True)
class LogText:
    """A log file's bytes. Calling it parses them, and checks the header's depth zero against the well's datum."""

    content: bytes = field(repr=False)
    source: str
    well: str
    datum: Datum

    def __call__(self) -> LogRun:
        with _placed(self.source, self.well):
            run = las.read_las(self.content, self.source)
            return replace(run, remarks=(*run.remarks, *self._doubts_on_datum(run)))

    def _doubts_on_datum(self, run: LogRun) -> list[str]:
        """Exports name the wrong datum too often for the depths to be moved on a header's word."""
        kb = self.datum.kb
        height = {"sea level": 0.0, "ground": self.datum.ground}.get(run.zero.level, run.zero.height)
        if height is None or abs(height - kb) <= _SAME_HEIGHT:
            return []
        if run.zero.level == "sea level":
            raise InputError(
                f"its header says that depths count from sea level, but the drill floor is at {kb:,.1f} m."
                " Export it against depth from the drill floor, or correct LMF or DREF."
            )
        return [
            f"its header puts depth zero {height:,.1f} m above the sea, but kb_m is {kb:,.1f} m."
            " Its depths are taken as from the drill floor. Check which is right."
        ]


@contextmanager
def _placed(source: str, well: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FindingError(Finding("error", source, None, well, str(error))) from None


def logs_by_well(logs: Path | None, wells: Mapping[str, str]) -> tuple[dict[str, list[Named]], list[Finding]]:
    """The files of each well, and a finding for each file that joins none.

    `wells` has a well's name for the key of each name that it goes by. The result is by the key of that name.
    """
    files: dict[str, list[Named]] = defaultdict(list)
    findings = []
    for path in sorted(logs.rglob("*")) if logs else ():
        source = path.relative_to(logs.parent).as_posix() if logs else ""
        if path.suffix.lower() == ".dlis":
            findings.append(
                Finding("dropped", source, None, "", "it is not read here. Add it with `mww import`.", "unread file")
            )
        if path.suffix.lower() != ".las" or path.name.startswith("."):
            continue
        in_header = las.well_names(path)
        by_header = next((wells[key] for key in map(well_key, in_header) if key in wells), None)
        in_name = (path.stem, re.sub(r"(?i)[\W_]*run[\W_]*\d*$", "", path.stem))
        by_name = next((wells[key] for key in map(well_key, in_name) if key in wells), None)
        if by_header and by_name and _extends(by_name, by_header):
            by_header = None  # a sidetrack's header often gives only its parent's name
        elif by_header and not _extends(path.stem, by_header):
            # Beside a header's word, a file name that only starts with a well's is enough to raise a doubt.
            words = well_key(path.stem).split()
            starts = (" ".join(words[:count]) for count in range(len(words), 1, -1))
            by_name = by_name or next((wells[key] for key in starts if key in wells), None)
        if by_header and by_name and by_header != by_name and not _extends(by_header, by_name):
            message = (
                f"its header names {by_header} and its file name {by_name}, so it is not used."
                " Correct the header's WELL, or rename the file."
            )
            findings.append(Finding("dropped", source, None, by_name, message, "lost log"))
        elif well := by_header or by_name:
            files[well_key(well)].append((path, tuple(in_header)))
            if in_header and not by_header:
                message = f"its header names {in_header[0]} and its file name {path.stem}. Check which is right."
                findings.append(Finding("suspect", source, None, well, message, "log's name"))
        else:
            message = "neither its header's WELL or UWI nor its file name is a well of wells.csv, so it is not used."
            findings.append(Finding("dropped", source, None, "", message, "unread file"))
    return files, findings


def _extends(name: str, well: str) -> bool:
    return well_key(name).startswith(f"{well_key(well)} ")
