"""Running one command. A well's result comes whole from the cache, with no engine loaded, or else from two cores."""

import hashlib
import io
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

import mww_plugin
from mww_plugin.common.cache import Entry, cache_limit
from mww_plugin.common.garbage import collect_seldom
from mww_plugin.common.jobs import JOBS
from mww_plugin.common.methods import LSTM_METHODS
from mww_plugin.common.progress import Progress
from mww_plugin.common.resources import resource
from mww_plugin.formats.folder.listing import list_block
from mww_plugin.formats.results.folder import MANIFEST, earlier_manifest, result_folder
from mww_plugin.workflows.helper import Helper
from mww_plugin.workflows.jobs import Answer, run_job

if TYPE_CHECKING:
    from mww_plugin.block.block import Block
    from mww_plugin.workflows.window.result import Result

# Each with the module that draws its result.
_REPEATABLE = {"predict": "mww_plugin.plots", "analyse": "mww_plugin.plots", "plan": "mww_plugin.plots.plan.report"}
_MOST_BYTES = 300_000_000  # hashing more would be felt in every run


def run_command(name: str, typed: Mapping[str, Any], progress: Progress) -> Answer:
    """`run_job`, for a process that has nothing loaded yet, and ends after it."""
    if name not in _REPEATABLE:
        return run_job(name, typed, mww_plugin.open_block, progress)
    kept, out = _KeptResult(name, typed), Path(typed["out"])
    if kept.restore(out):
        return earlier_manifest(out)
    collect_seldom(one_result=True)
    helper = Helper()

    def opened(folder: str) -> "Block":
        block = mww_plugin.open_block(folder)
        helper.send(*_logs_ahead(block, typed), partial(import_module, _REPEATABLE[name]))
        return block

    try:
        helper.start()
        helper.send(partial(import_module, "mww_plugin.formats.folder.log_files"))
        return run_job(name, {**typed, "save": partial(kept.save, helper=helper)}, opened, progress)
    finally:
        helper.stop()


def _logs_ahead(block: "Block", typed: Mapping[str, Any]) -> list[Callable[[], object]]:
    """Calls that put the offsets' logs into the cache. The job starts from the other end."""
    from mww_plugin.block.logs.kept import conditioned_logs
    from mww_plugin.block.rows import DepthGrid
    from mww_plugin.block.well import logged_hole
    from mww_plugin.prediction.surroundings import WellHoldings, wells_around

    if not cache_limit() or (name := typed.get("target") or typed.get("well") or "") not in block:
        return []
    own = DepthGrid(block[name], block.settings)
    wells = [well for well in block if well.drilled and (well is not own.well or "well" in typed)]
    logged, _ = wells_around(own.place, own.burial.max(), wells, list(map(WellHoldings.of, wells)))
    return [partial(conditioned_logs, well.log_sources, logged_hole(well)) for well in wells[::-1] if well in logged]


class _KeptResult:
    """The cache's place for the result of a job with these options, as they were typed."""

    def __init__(self, job: str, typed: Mapping[str, Any]) -> None:
        self._job, self._typed = job, {name: value for name, value in typed.items() if name != "out"}
        self._inputs = self._inputs_now()
        self._entry = Entry("result", self._inputs)

    def restore(self, folder: Path) -> bool:
        """Write the result folder, under the same rules as a run does. False if there is no such result."""
        if not (stored := self._entry.read()):
            return False
        with ZipFile(io.BytesIO(stored)) as files, result_folder(folder, json.loads(files.read(MANIFEST))) as staging:
            files.extractall(staging, set(files.namelist()) - {MANIFEST})
        return True

    def save(self, result: "Result", folder: Path, *, units: str, **options: Any) -> Path:
        """As `Result.save`. The files are kept before they take on the user's styles from an earlier result."""
        with result_folder(folder, manifest := result.manifest(units)) as staging:
            result.write(staging, units, **options)
            self._keep(result, manifest, staging)
        return folder

    def _keep(self, result: "Result", manifest: Mapping[str, Any], staging: Path) -> None:
        # A run may also rest on the machine's state: on the LSTMs that it can train, or a library or file that failed.
        has_lstm = result.lstm or self._typed.get("method", "").lower() in LSTM_METHODS
        logs = {source for each in result.fitted.wells for source in each.rows.well.conditioned.sources}
        had_fault = not result.cnn or logs - result.study.block.hashes.keys()  # each file that was read has its hash
        if has_lstm or had_fault or self._inputs is None or self._inputs_now() != self._inputs:
            return
        with ZipFile(stream := io.BytesIO(), "w") as files:
            files.writestr(MANIFEST, json.dumps(manifest))
            for path in sorted(staging.iterdir()):
                files.writestr(path.name, path.read_bytes())
        self._entry.write(stream.getvalue())

    def _inputs_now(self) -> object:
        """All that the result may rest on besides our code, or None if the cache is off or some cannot be told."""
        if not cache_limit():
            return None
        with suppress(OSError):
            in_block, others = list_block(Path(self._typed["block"]))
            files = [*in_block, *self._given_files()]
            # A pipe can be read only once, and a database cannot be hashed.
            if all(map(Path.is_file, files)) and sum(path.stat().st_size for path in files) <= _MOST_BYTES:
                return (
                    self._job,
                    self._typed,
                    [(str(path.resolve()), str(path), hashlib.sha256(path.read_bytes()).digest()) for path in files],
                    list(map(str, others)),
                    [sys.version, *sorted(each.name for place in sys.path for each in Path(place).glob("*-info"))],
                    date.today(),  # a report bears it
                )
        return None

    def _given_files(self) -> list[Path]:
        """Those that an option names, alone or by their folder, and the shipped models and styles."""
        named = [
            Path(self._typed[option.name])
            for option in JOBS[self._job].options
            if option.kind in ("file", "folder", "mud") and option.name != "block" and self._typed.get(option.name)
        ]
        given = sorted([*named, *(each for path in named for each in path.glob("*")), *resource().rglob("*")])
        return [path for path in given if path.exists() and not path.is_dir()]
