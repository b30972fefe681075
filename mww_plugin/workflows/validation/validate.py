"""Hiding each well in turn, and scoring what the other wells predict for it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.names import well_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.calibration.calibration import Calibration
from mww_plugin.calibration.evidence import MEASURED, Evidence
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS, METHODS
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.tables.table import LARGEST_TABLE, Table, read_bytes
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.blind import blind_model, logged_analysis
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.tasks.runner import all_answers, open_runner
from mww_plugin.workflows.tasks.shared_inputs import portable
from mww_plugin.workflows.validation.result import Trial, Validation

CURVES = ("pore_sg", "collapse_sg", "shmin_sg", "breakdown_sg")
Curves = dict[str, Array]


def validate(
    block: BlockSource,
    *,
    methods: Sequence[str] | None = None,
    settings: SettingsSource = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quiet,
) -> Validation:
    """Each well is hidden with its sidetracks, and the calibration is redone without them.

    So is the training, for `lstm_paper` and `lstm`. They are slow, and run only when they are named in `methods`.
    `jobs` is the number of processes, by default one for each core; `scheduler` is the address of a Dask cluster.
    """
    block = as_block(block)
    known = (*reversed(METHODS), *LSTM_METHODS)
    asked = [methods] if isinstance(methods, str) else methods or METHODS
    if unknown := set(asked) - set(known):
        raise InputError(f"There is no method {min(unknown)!r}. Choose among {', '.join(known)}.")
    methods = [method for method in known if method in asked]
    study = Study(block, settings)
    if jobs is None and scheduler is None and set(methods) & set(LSTM_METHODS):
        jobs = 1  # each process would load a TensorFlow of its own
    with open_runner(jobs, scheduler, most_tasks=len(block.wells), module=__name__) as runner:
        usable, problems = study.usable(progress=part_of(progress, 0.0, 0.1))
        if len({each.rows.well.parent_key for each in usable}) < 2:
            cause = f" {problems[0]}" if problems else ""
            raise InputError(
                f"Validation needs two drilled wells that share no hole. Add one to wells.csv and logs/.{cause}"
            )
        whole, truths = study.calibration(usable), _truths(block)
        drilled = [each.rows.well for each in usable]
        families: dict[str, list[tuple[str, Curves | None]]] = {}
        for well in sorted(block.wells, key=lambda well: well.parent_key):
            if well in drilled or well_key(well.name) in truths:
                families.setdefault(well.parent_key, []).append((well.name, truths.get(well_key(well.name))))
        work = partial(_hide_family, portable(study), whole, methods)
        answers = all_answers(runner, work, list(families.values()), part_of(progress, 0.1, 1.0))
    trials = [each for answer in answers for each in answer if isinstance(each, Trial)]
    problems += [each for answer in answers for each in answer if isinstance(each, str)]
    if not trials:
        raise InputError(problems[-1])
    trials.sort(key=lambda trial: block.names.index(trial.well))
    return Validation(study, tuple(methods), tuple(trials), tuple(problems), tuple(drilled))


def _hide_family(
    block: Block,
    whole: Calibration,
    methods: Sequence[str],
    bores: Sequence[tuple[str, Curves | None]],
    progress: Progress,
) -> list[Trial | str]:
    """For each bore, given with its true curves if it has any: its trial, or why it has none."""
    study, drilled = Study(block), {each.rows.well: each.evidence for each in whole.wells}
    answers: list[Trial | str] = []
    models: dict[str, Any] = {}
    for number, (name, truth) in enumerate(bores):
        well, step = block[name], part_of(progress, number / len(bores), (number + 1) / len(bores))
        step(0.0, f"Hiding {name}")
        rows, others = study.rows(well), [each for bore, each in drilled.items() if bore.parent_key != well.parent_key]
        try:
            profiles = {}
            for done, method in enumerate(methods):
                part = _while_hiding(name, part_of(step, done / len(methods), (done + 1) / len(methods)))
                profiles[method] = _blind_profile(study, rows, others, method, models, part)
        except InputError as error:
            answers.append(str(error))
            continue
        references = list(_own_references(drilled[well], whole)) if well in drilled else []
        if truth:
            references += _curve_references("truth", rows, truth)
        answers.append(Trial.of(rows, profiles, references))
    return answers


def _blind_profile(
    study: Study,
    rows: DepthGrid,
    others: list[Evidence],
    method: str,
    models: dict[str, Any],
    progress: Progress,
) -> pd.DataFrame:
    """`models` keeps each network for the hidden well's sidetracks."""
    earth, fitted = blind_model(study, rows, others, LSTM_METHODS.get(method, method))
    profile = build_profile(earth, fitted)
    if method not in LSTM_METHODS:
        return profile
    from mww_plugin.learning.lstm.design import METHOD_PRESETS
    from mww_plugin.workflows.lstm.profile import corrected_profile
    from mww_plugin.workflows.lstm.training import train_on

    if method not in models:
        models[method] = train_on(study, others, METHOD_PRESETS[method], explain=False, progress=progress)
    return corrected_profile(models[method], earth, fitted, profile)[0]


def _while_hiding(name: str, progress: Progress) -> Progress:
    return lambda share, message: progress(share, f"Hiding {name}. {message}")


Reference = tuple[str, str, Array, Array]  # its kind, the profile's column, the rows, and the values there


def _own_references(well: Evidence, whole: Calibration) -> Iterator[Reference]:
    rows = well.rows
    for quantity, log in (("sonic_us_ft", "sonic"), ("density_g_cm3", "density")):
        yield "measured", quantity, np.arange(len(rows)), well.rock[log]
    for quantity, kinds in (("pore_sg", MEASURED), ("fracture_sg", ("LOT",)), ("shmin_sg", ("XLOT",))):
        tests = well.tests_of(*kinds)
        yield "measured", quantity, np.array([test.index for test in tests], int), np.array([test.sg for test in tests])
    # One value for each 100 m below the top hole, so that densely reported sections do not lead.
    mud = well.mud_records[rows.md[rows.index(well.mud_records.md_m)] >= rows.top_hole_md]
    mud = mud.groupby(mud.md_m // 100).median()
    yield "measured", "mud_weight_sg", rows.index(mud.md_m), mud.mud_weight_sg.to_numpy()
    if np.isfinite(well.rock["sonic"]).any():
        logged = logged_analysis(well, whole)
        yield from _curve_references("post_drill", rows, {name: logged[name].to_numpy() for name in ("md_m", *CURVES)})


def _curve_references(kind: str, rows: DepthGrid, curves: Curves) -> Iterator[Reference]:
    # Near the surface the air gap takes every weight towards zero, where a percentage error means nothing.
    deep = np.flatnonzero(rows.md >= rows.top_hole_md)
    for quantity in CURVES:
        yield (
            kind,
            quantity,
            deep,
            np.interp(rows.md[deep], curves["md_m"], curves[quantity], left=np.nan, right=np.nan),
        )


def _truths(block: Block) -> dict[str, Curves]:
    truths = {}
    for path in sorted((block.folder / "truth").glob("*.csv")) if block.folder else ():
        table = Table(f"truth/{path.name}", read_bytes(path, LARGEST_TABLE), anchor="md")
        table.require("md_m")
        columns = {name: table.plain(name) for name in ("md_m", *CURVES)}
        try:
            truths[well_key(path.stem)] = (
                {name: np.array([row.optional(each) for row in table], float) for name, each in columns.items()}
                if len(table)
                else {}
            )
        except InputError as error:
            raise InputError(f"{table.name}: {error}") from None
    return truths
