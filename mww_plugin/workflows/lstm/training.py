"""Training the LSTM on a block's drilled wells."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.pore.log_pressure import fit_log_pressure
from mww_plugin.calibration.pore.post_drill import PostDrill, find_depleted, fit_overbalance, post_drill
from mww_plugin.calibration.pore.transfer import TransferFit
from mww_plugin.calibration.stress.fit import ShoeTrend, shoe_sites, shoe_tests
from mww_plugin.calibration.stress.shoe_estimate import ShoeModel
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.learning.libraries import require_training
from mww_plugin.learning.lstm.design import CURVES, DESIGNS, FEWEST_WELLS, Preset
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.samples import WellSamples, samples_of
from mww_plugin.learning.lstm.steps import records_at_steps, steps_of, without_drift
from mww_plugin.prediction.blind import blind_model, logged_analysis
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import SettingsSource, Study
from mww_plugin.prediction.surroundings import WellHoldings, wells_around
from mww_plugin.workflows.lstm.trained import TrainedLstm

_FEWEST_ROWS, _FEWEST_EARLIER = 100, 20
_NEEDS = {"paper": "a sonic log", "default": "mud weights or tests"}
_SEEDS = 2**31


def train_on(
    study: Study,
    wells: Sequence[Evidence],
    preset: Preset,
    *,
    seed: int = 0,
    draws: int = 0,
    explain: bool = True,
    progress: Progress = quiet,
) -> LstmModel:
    """Inputs, labels and calibration all rest on `wells` alone."""
    require_training()
    if preset == "paper":
        training, blind = gather_logs(study, wells, part_of(progress, 0, 0.3))
    else:
        blind = gather_steps(study, wells, part_of(progress, 0, 0.3))
        training = without_drift(blind)
    if (count := len({each.parent_key for each in training})) < FEWEST_WELLS[preset]:
        raise InputError(
            f"Training and checking the LSTM needs {FEWEST_WELLS[preset]} wells besides the target, and there"
            f" {'is' if count == 1 else 'are'} {count}. Each needs {_NEEDS[preset]} and tops in common with the others,"
            " and bores that share hole count as one."
        )
    progress(0.3, "Loading TensorFlow")
    from mww_plugin.learning.lstm.training import train_model

    informed_by = {each.name: each.rows.well.parent_key for each in wells}
    step = part_of(progress, 0.35, 1)
    return train_model(preset, training, blind, informed_by, seed=seed, draws=draws, explain=explain, progress=step)


def gather_steps(study: Study, wells: Sequence[Evidence], progress: Progress = quiet) -> list[WellSamples]:
    """Each well, in the order of drilling, as the earlier ones predict it, with what it met.

    A planner seldom has the newest records, so each well waits some years for them. With few earlier wells, or no
    dates, it has all the others.
    """
    wells = sorted(wells, key=lambda each: (np.nan_to_num(each.rows.well.year), each.name))
    depleted = find_depleted(wells)
    logs, overbalance = fit_log_pressure(wells, study.settings, depleted), fit_overbalance(wells, depleted)
    analysed = {each.rows.well: post_drill(each, logs, overbalance, depleted) for each in wells}
    holdings = {well: WellHoldings.of(well)._replace(logs=False) for well in analysed}
    tests, found = shoe_tests(list(analysed.values())), []
    delays = np.random.default_rng(0).uniform(0, constants.RECORD_DELAY, len(wells))
    for number, (well, own) in enumerate(analysed.items()):
        progress(number / len(wells), f"Predicting {well.name} from the other wells")
        others = [each for each in analysed if each.parent_key != well.parent_key]
        earlier = [each for each in others if each.year < well.year - delays[number]]
        pool = earlier if len(earlier) >= _FEWEST_EARLIER else others
        _, near = wells_around(own.rows.place, own.rows.burial.max(), pool, [holdings[each] for each in pool])
        if near and well.picks:
            offsets = [analysed[each] for each in pool if each in near]
            found.append(labelled_steps(study, own, offsets, tests, overbalance.sg))
    return [each for each in found if any(len(each.labelled(name)) for name in CURVES)]


def labelled_steps(
    study: Study, well: PostDrill, offsets: Sequence[PostDrill], tests: pd.DataFrame, overbalance: float
) -> WellSamples:
    """A drilled well from these offsets, under the default constants. Of the shoe `tests`, only theirs are used."""
    known = tests[(tests.kind == "LOT") & tests.well.isin([each.evidence.name for each in offsets])]
    shoes = ShoeTrend(*shoe_sites(known), ShoeModel()) if len(known) else None
    steps = steps_of(well.rows, offsets, shoes, TransferFit(), study.block.faults)
    return replace(steps, labels=records_at_steps(well, overbalance))


def gather_logs(
    study: Study, wells: Sequence[Evidence], progress: Progress = quiet
) -> tuple[list[WellSamples], list[WellSamples]]:
    """For the paper's preset: each logged well by its own logs, and as the other wells predict it."""
    training, blind = [], []
    logged = [each for each in wells if np.isfinite(each.rock["sonic"]).sum() >= _FEWEST_ROWS]
    # By family, so that sidetracks share one calibration.
    for number, well in enumerate(sorted(logged, key=lambda each: (each.rows.well.parent_key, each.name))):
        progress(number / len(logged), f"Predicting {well.name} from the other wells")
        rows, parent_key = well.rows, well.rows.well.parent_key
        others = [each for each in wells if each.rows.well.parent_key != parent_key]
        try:
            profile = build_profile(*blind_model(study, rows, others, "gsm_paper"))
        except InputError:
            continue  # it shares no top with the rest
        own = logged_analysis(well, study.calibration(wells))
        # In the top hole the air gap, and not the rock, sets every weight.
        labels = own.where((own.md_m >= rows.top_hole_md) & profile.pore_sg.notna())
        matched = samples_of(profile, "paper", well=well.name, parent_key=parent_key, labels=labels)
        if len(matched.labelled("pore")) >= _FEWEST_ROWS:
            blind.append(matched)
            training.append(samples_of(own, "paper", well=well.name, parent_key=parent_key, labels=labels))
    return training, blind


def train_lstm(
    block: BlockSource,
    *,
    preset: str = "default",
    search: int = 0,
    seed: int = 0,
    without: Sequence[str] | None = None,
    settings: SettingsSource = None,
    progress: Progress = quiet,
) -> TrainedLstm:
    """Train the physics-driven LSTM on the block's drilled wells.

    The `default` preset learns from their mud and tests to correct the physics, and `paper` is the network as
    published. `search` is the number of random settings to try for each network. The wells named in `without` are left
    out, with every bore that shares their hole, so that the model may predict them.
    """
    block = as_block(block)
    known = next((each for each in DESIGNS if each == preset), None)
    if known is None:
        raise InputError(f"There is no preset {preset!r}. Choose {' or '.join(DESIGNS)}.")
    if search < 0 or not 0 <= seed < _SEEDS:
        raise InputError(f"The number of draws cannot be negative, and the seed must be from 0 to {_SEEDS - 1}.")
    study = Study(block, settings)
    hidden = {block[name].parent_key for name in ([without] if isinstance(without, str) else without or ())}
    left_out = [well for well in block.wells if well.parent_key in hidden]
    wells, problems = study.usable(left_out, part_of(progress, 0, 0.05), logs=known == "paper")
    model = train_on(study, wells, known, seed=seed, draws=search, progress=part_of(progress, 0.05, 1))
    provenance = {"inputs": study.input_hashes([each.rows.well for each in wells]), "settings": study.settings.as_set()}
    return TrainedLstm(model, provenance, tuple(problems))
