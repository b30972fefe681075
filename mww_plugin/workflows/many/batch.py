"""Many targets in one run, each into its own result folder."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import mww_plugin
from mww_plugin.block.block import Block
from mww_plugin.block.rows import DepthGrid
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS, check_method
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.results.folder import (
    earlier_manifest,
    is_intact,
    remove_result,
    result_folder,
    staging_for,
)
from mww_plugin.learning.lstm.model_files import read_model
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.cnn.profile import second_opinion
from mww_plugin.workflows.many import batch_targets
from mww_plugin.workflows.many.batch_summary import Batch, Outcome, figures_of
from mww_plugin.workflows.many.batch_targets import Spot, Target, fingerprint, name_of
from mww_plugin.workflows.tasks.runner import open_runner
from mww_plugin.workflows.tasks.shared_inputs import PackedFiles, portable
from mww_plugin.workflows.window.predict import mud_along, offset_names, parse_mud

_MOST_SUMMARIES = 50  # each has a row for every target, so their number must not grow with the targets too


def batch(
    block: BlockSource,
    out: str | Path,
    *,
    targets: Sequence[Target] | None = None,
    plan: bool = False,
    tables_only: bool = False,
    offsets: Sequence[str] | None = None,
    method: str = "gsm",
    settings: SettingsSource = None,
    units: str = "metric",
    mud: float | str | Path | None = None,
    model: str | Path | None = None,
    cnn: str | Path | None = None,
    seismic: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quiet,
) -> Batch:
    """Predict each target, or with `plan` plan it, and save it in a folder of its own under `out`.

    A target is a well's name or a `Spot`; by default all the wells are. One that fails is recorded, and the others go
    on. A finished folder is kept if nothing that it rests on has changed. The other options are those of `predict`.
    `tables_only` leaves out the pictures, the report, the layers and the LAS file, which take most of the time.
    `jobs` is the number of processes, by default one for each core; `scheduler` is the address of a Dask cluster.
    """
    block = as_block(block)
    study, out, units = Study(block, settings), Path(out), unit_system(units).name
    listed = batch_targets.resolve_targets(block, targets)
    options = _checked_options(block, offsets, method, mud, model, cnn) | {"seismic": seismic}
    if block.folder and out.resolve() == block.folder.resolve():
        raise InputError(f"{out} is the block itself. Choose another folder for the results.")
    if jobs is None and scheduler is None and method in LSTM_METHODS and model is None:
        jobs = 1  # each process would load a TensorFlow of its own
    with open_runner(jobs, scheduler, most_tasks=len(listed), module=__name__) as runner:
        usable, _ = study.read_logs(progress=part_of(progress, 0.0, 0.1))
        work = _Work(portable(study), options, plan, tables_only, units)
        common = fingerprint(batch_targets.block_fingerprint(study), options, plan, tables_only, units)
        marks = [fingerprint(common, repr(target)) for target in listed]
        names = [name_of(target) for target in listed]
        folders = batch_targets.folder_names(block, names)
        outcomes = [
            _earlier(name, out / folder, mark) for name, folder, mark in zip(names, folders, marks, strict=True)
        ]
        about = {"method": method, "plan": plan, "seismic": seismic, "settings": study.settings.as_set()}
        report = Batch(out, units, outcomes, about | {"inputs": study.input_hashes(usable)})
        report.write()
        waiting = [number for number, outcome in enumerate(outcomes) if outcome.status != "ok"]
        waiting = [waiting[index] for index in batch_targets.by_neighbours(block, [listed[each] for each in waiting])]
        with staging_for(out) as scratch:
            work = replace(work, scratch=scratch if runner.shares_files else None)
            answers = runner.run(work, [listed[each] for each in waiting], part_of(progress, 0.1, 1.0))
            try:
                for done, (index, answer) in enumerate(answers, 1):
                    number = waiting[index]
                    outcomes[number] = _deliver(
                        names[number], out / folders[number], marks[number], answer, "plan" if plan else "predict"
                    )
                    if done % math.ceil(len(listed) / _MOST_SUMMARIES) == 0:
                        report.write()
            finally:
                report.write()
    return report


def _checked_options(
    block: Block,
    offsets: Sequence[str] | None,
    method: str,
    mud: float | str | Path | None,
    model: str | Path | None,
    cnn: str | Path | None,
) -> dict[str, Any]:
    """A mistake that would fail every target is refused before any result is touched."""
    check_method(method)
    second_opinion(cnn)
    if model is not None:
        read_model(Path(model))
    mud = parse_mud(mud) if isinstance(mud, str) else mud
    if block.wells and not isinstance(mud, Path):
        mud_along(DepthGrid(block.wells[0], block.settings), mud)
    files = {"mud": mud, "model": model and Path(model), "cnn": cnn and Path(cnn)}
    return {
        "method": method,
        "offsets": [block[name].name for name in offset_names(offsets)] or None,
        **{name: PackedFiles.of(each) if isinstance(each, Path) else each for name, each in files.items()},
    }


class _SavedResult(NamedTuple):
    manifest: dict[str, Any]
    files: dict[str, bytes]
    figures: dict[str, Any]


@dataclass(frozen=True, eq=False)
class _Work:
    """It hands the files back, so that only the process which the user started writes among the results."""

    block: Block
    options: Mapping[str, Any]
    plan: bool
    tables_only: bool
    units: str
    scratch: Path | None = None

    def __call__(self, target: Target, progress: Progress) -> _SavedResult | str:
        """The result, or why there is none."""

        def named(share: float, message: str) -> None:
            try:
                progress(share, f"{name_of(target)}: {message}")
            except Exception as error:
                raise _StoppedError from error

        try:
            with tempfile.TemporaryDirectory(dir=self.scratch) as place:
                return self._save(target, Path(place), named)
        except _StoppedError as stop:
            raise stop.__cause__ or stop from None
        except InputError as error:
            return str(error)
        except OSError as error:
            return f"Its files could not be made: {error.strerror or error}. Make room, and run it again."
        except Exception as error:  # a fault of ours in one well must not cost the user all the others
            return f"The engine failed unexpectedly ({type(error).__name__}: {error}). Please report this."

    def _save(self, target: Target, place: Path, progress: Progress) -> _SavedResult:
        block = self.block.with_well(target.planned_in(self.block)) if isinstance(target, Spot) else self.block
        name = block[name_of(target)].name
        options: dict[str, Any] = {
            key: each.unpack(place / key) if isinstance(each, PackedFiles) else each
            for key, each in self.options.items()
        }
        if options["offsets"] and options["offsets"] != [name]:
            options["offsets"] = [each for each in options["offsets"] if each != name]
        workflow = mww_plugin.plan if self.plan else mww_plugin.predict
        result = workflow(block, name, progress=part_of(progress, 0.0, 0.4), **options)
        manifest = result.manifest(self.units)
        (folder := place / "result").mkdir()
        if self.tables_only:
            result.write_tables(folder, unit_system(self.units))
        else:
            result.write(folder, self.units, progress=part_of(progress, 0.4, 1.0))
        files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        verdict = {f"plan_{key}": manifest["plan"][key] for key in ("ok", "grade", "verdict") if self.plan}
        return _SavedResult(manifest, files, figures_of(result, len(manifest["warnings"])) | verdict)


class _StoppedError(Exception):
    """The caller's progress function raised, which cancels the batch and is no failure of a target."""


def _earlier(name: str, folder: Path, mark: str) -> Outcome:
    """The folder's result, if it is whole and rests on the same things."""
    try:
        record = earlier_manifest(folder)["batch"]
        if record["fingerprint"] == mark and is_intact(folder):
            return Outcome(name, "ok", folder.name, record["figures"], kept=True)
    except (OSError, KeyError, TypeError):
        pass
    return Outcome(name, "not run")


def _deliver(name: str, folder: Path, mark: str, answer: _SavedResult | str | InputError, command: str) -> Outcome:
    try:
        if isinstance(answer, _SavedResult):
            record = {"fingerprint": mark, "figures": answer.figures}
            with result_folder(folder, answer.manifest | {"batch": record}) as staging:
                for file, content in answer.files.items():
                    (staging / file).write_bytes(content)
            return Outcome(name, "ok", folder.name, answer.figures)
        if "batch" in earlier_manifest(folder):
            remove_result(folder, command)  # it rests on other inputs, and would pass for this run's
    except InputError as error:
        answer = error
    return Outcome(name, "failed", message=str(answer))
