"""Hiding each well in turn, and scoring what the other wells predict for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.checks.target import require_sound_target
from mww_plugin.block.names import well_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import LOWER_LIMITS, MEASURED
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.methods import LSTM_METHODS, METHODS
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.tables.table import LARGEST_TABLE, Table, read_bytes
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.blind import NEAREST_IN_TURN, logged_analysis
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.workflows.tasks.runner import all_answers, open_runner
from mww_plugin.workflows.tasks.shared_inputs import portable
from mww_plugin.workflows.validation.calipers import blind_stretches
from mww_plugin.workflows.validation.result import Validation
from mww_plugin.workflows.validation.targets import choose_targets, hidden_with
from mww_plugin.workflows.validation.trial import LOWER_LIMIT, MUD_RUN, Reference, Trial
from mww_plugin.workflows.window.predict import predict_before_drilling
from mww_plugin.workflows.window.result import Result

CURVES = ("pore_sg", "collapse_sg", "shmin_sg", "breakdown_sg")
Curves = dict[str, Array]


def validate(
    block: BlockSource,
    *,
    methods: Sequence[str] | None = None,
    by_date: bool = False,
    sample: int | None = None,
    settings: SettingsSource = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = quiet,
) -> Validation:
    """Hide each well with its sidetracks, predict it as `predict` would without seismic, and score that.

    With `by_date`, a well is predicted only from those that were finished before it began. `sample` is how many wells
    to score, spread evenly through the block; all the others still serve as offsets.

    The methods `lstm_paper` and `lstm` may be trained again for each well, so they run only when named in `methods`.
    `jobs` is the number of processes, by default one for each core; `scheduler` is the address of a Dask cluster.
    """
    block = as_block(block)
    known = (*reversed(METHODS), *LSTM_METHODS)
    asked = [methods] if isinstance(methods, str) else methods or METHODS
    if unknown := set(asked) - set(known):
        raise InputError(f"There is no method {min(unknown)!r}. Choose among {', '.join(known)}.")
    if sample is not None and sample < 1:
        raise InputError(f"A sample of {sample} wells scores nothing. Give 1 or more, or leave it out to score all.")
    ordered = tuple(method for method in known if method in asked)
    study, truths = Study(block, settings), _truths(block)
    if jobs is None and scheduler is None and set(ordered) & set(LSTM_METHODS):
        jobs = 1  # each process would load a TensorFlow of its own
    families, unscored = choose_targets(block, truths, by_date=by_date, sample=sample, by_tops=ordered != ("depth",))
    with open_runner(jobs, scheduler, most_tasks=len(families), module=__name__) as runner:
        drilled, problems = study.read_logs(part_of(progress, 0.0, 0.1))
        work = _HideFamily(portable(study), ordered, by_date, truths)
        answers = all_answers(runner, work, families, part_of(progress, 0.1, 1.0))
    found = [each for answer in answers for each in answer]
    place = {name: number for number, name in enumerate(block.names)}
    trials = sorted((each for each in found if isinstance(each, Trial)), key=lambda trial: place[trial.well])
    problems = list(dict.fromkeys([*unscored, *problems, *(each for each in found if isinstance(each, str))]))
    if not trials:
        raise InputError(f"No well could be scored. {problems[-1]}")
    return Validation(study, ordered, tuple(trials), tuple(problems), tuple(drilled), by_date, sample)


@dataclass(frozen=True, eq=False)
class _HideFamily:
    """`truths` are the true curves of a synthetic block, by each well's key."""

    block: Block
    methods: Sequence[str]
    by_date: bool
    truths: Mapping[str, Curves]

    def __call__(self, names: Sequence[str], progress: Progress) -> list[Trial | str]:
        """For each of these bores, which share hole: its trial, or why it has none."""
        study, networks, answers = Study(self.block), dict[str, Any](), list[Trial | str]()
        for number, name in enumerate(names):
            step = _while_hiding(name, part_of(progress, number / len(names), (number + 1) / len(names)))
            try:
                answers.append(self._trial(study, self.block[name], networks, step))
            except InputError as error:
                answers.append(str(error))
        return answers

    def _trial(self, study: Study, well: Well, networks: dict[str, Any], progress: Progress) -> Trial:
        require_sound_target(self.block, well)
        hidden, rows, profiles = hidden_with(self.block, well, by_date=self.by_date), study.rows(well), {}
        for done, method in enumerate(self.methods):
            step = part_of(progress, done / len(self.methods), (done + 1) / len(self.methods))
            blind = predict_before_drilling(
                study.without_settings_of(well),
                well,
                method=LSTM_METHODS.get(method, method),
                seismic=False,  # a drilled well's velocities may be its own check shots
                hidden=hidden,
                nearest=NEAREST_IN_TURN,
                progress=part_of(step, 0.0, 0.1),
            )
            profiles[method] = _blind_profile(blind, method, networks, step)
        references = list(_own_references(study, rows)) if well.drilled else []
        if truth := self.truths.get(well_key(well.name)):
            references += _curve_references("truth", rows, truth)
        trial = Trial.of(rows, profiles, references)
        if not trial.samples:
            raise InputError(f"Well {well.name} has no log, test or mud below its top hole that the offsets reach.")
        return replace(trial, stretches=blind_stretches(study.evidence(well), blind)) if well.drilled else trial


def _blind_profile(result: Result, method: str, networks: dict[str, Any], progress: Progress) -> pd.DataFrame:
    """`networks` keeps each one for the hidden well's later sidetracks."""
    profile = build_profile(result.earth, result.fitted)
    if method not in LSTM_METHODS:
        return profile
    from mww_plugin.learning.lstm.design import METHOD_PRESETS
    from mww_plugin.workflows.lstm.choice import blind_network
    from mww_plugin.workflows.lstm.profile import corrected_profile
    from mww_plugin.workflows.lstm.training import train_on

    def train() -> Any:
        if method not in networks:
            others, step = [each.evidence for each in result.fitted.wells], part_of(progress, 0.1, 1.0)
            networks[method] = train_on(result.study, others, METHOD_PRESETS[method], explain=False, progress=step)
        return networks[method]

    network, note = blind_network(result, method, train)
    if network is None:
        raise InputError(note)
    return corrected_profile(network, result, profile)[0]


def _while_hiding(name: str, progress: Progress) -> Progress:
    return lambda share, message: progress(share, f"Hiding {name}. {message}")


def _own_references(study: Study, rows: DepthGrid) -> Iterator[Reference]:
    """What was measured in the well, and its post-drill curves as `analyse` gives them."""
    own = study.evidence(rows.well)
    for quantity, log in (("sonic_us_ft", "sonic"), ("density_g_cm3", "density")):
        yield Reference("measured", quantity, rows.index(own.rows.md), own.rock[log])
    for kind, quantity, kinds in (
        ("measured", "pore_sg", MEASURED),
        ("measured", "fracture_sg", ("LOT",)),
        ("measured", "shmin_sg", ("XLOT",)),
        (LOWER_LIMIT, "pore_sg", LOWER_LIMITS),
    ):
        md, weight = np.array([(test.md, test.sg) for test in own.tests_of(*kinds)]).reshape(-1, 2).T
        yield Reference(kind, quantity, rows.index(md), weight)
    # One value for each 100 m below the top hole, so that densely reported sections do not lead.
    mud = own.mud_records[rows.md[rows.index(own.mud_records.md_m)] >= rows.top_hole_md]
    mud = mud.groupby(mud.md_m // 100).median()
    for kind, quantity in (("measured", "mud_weight_sg"), (MUD_RUN, "pore_sg")):
        yield Reference(kind, quantity, rows.index(mud.md_m), mud.mud_weight_sg.to_numpy())
    if np.isfinite(own.rock["sonic"]).any():
        logged = logged_analysis(own, study.calibration(study.around(rows, including=[rows.well])[0]))
        yield from _curve_references("post_drill", rows, {name: logged[name].to_numpy() for name in ("md_m", *CURVES)})


def _curve_references(kind: str, rows: DepthGrid, curves: Curves) -> Iterator[Reference]:
    # Near the surface the air gap takes every weight towards zero, where a percentage error means nothing.
    deep = np.flatnonzero(rows.md >= rows.top_hole_md)
    for quantity in CURVES:
        values = np.interp(rows.md[deep], curves["md_m"], curves[quantity], left=np.nan, right=np.nan)
        yield Reference(kind, quantity, deep, values)


def _truths(block: Block) -> dict[str, Curves]:
    truths = {}
    for path in sorted((block.folder / "truth").glob("*.csv")) if block.folder else ():
        table = Table(f"truth/{path.name}", read_bytes(path, LARGEST_TABLE), anchor="md")
        table.require("md_m")
        columns = {name: table.plain(name) for name in ("md_m", *CURVES)}
        with errors_in(table.name):
            truths[well_key(path.stem)] = (
                {name: np.array([row.optional(each) for row in table], float) for name, each in columns.items()}
                if len(table)
                else {}
            )
    return truths
