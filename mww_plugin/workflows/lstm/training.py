"""Training the LSTM on a block's drilled wells."""

from collections.abc import Sequence

import numpy as np

from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.learning.libraries import require_training
from mww_plugin.learning.lstm.design import FEWEST_WELLS, PRESET_METHODS, Preset
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.samples import WellSamples, samples_of
from mww_plugin.prediction.blind import blind_model, logged_analysis
from mww_plugin.prediction.profile import build_profile
from mww_plugin.prediction.study import Study

_FEWEST_ROWS = 100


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
    _require_enough([each.rows.well.parent_key for each in wells if _is_logged(each)], preset)
    require_training()
    training, blind = gather_samples(study, wells, preset, part_of(progress, 0, 0.3))
    progress(0.3, "Loading TensorFlow")
    from mww_plugin.learning.lstm.training import train_model

    informed_by = {each.name: each.rows.well.parent_key for each in wells}
    step = part_of(progress, 0.35, 1)
    return train_model(preset, training, blind, informed_by, seed=seed, draws=draws, explain=explain, progress=step)


def gather_samples(
    study: Study, wells: Sequence[Evidence], preset: Preset, progress: Progress = quiet
) -> tuple[list[WellSamples], list[WellSamples]]:
    """Each well as it is trained on, and as the other wells predict it. Only the paper's preset has them differ."""
    progress(0.0, "Calibrating on the drilled wells")
    whole, training, blind = study.calibration(wells), [], []
    # By family, so that sidetracks share one calibration.
    logged = sorted(filter(_is_logged, wells), key=lambda each: (each.rows.well.parent_key, each.name))
    for number, well in enumerate(logged):
        progress(number / len(logged), f"Predicting {well.name} from the other wells")
        rows, parent_key = well.rows, well.rows.well.parent_key
        others = [each for each in wells if each.rows.well.parent_key != parent_key]
        try:
            profile = build_profile(*blind_model(study, rows, others, LSTM_METHODS[PRESET_METHODS[preset]]))
        except InputError:
            continue  # it shares no top with the rest
        own = logged_analysis(well, whole)
        # In the top hole the air gap, and not the rock, sets every weight.
        labels = own.where(own.md_m >= rows.top_hole_md)
        matched = samples_of(profile, preset, well=well.name, parent_key=parent_key, labels=labels)
        if len(matched.labelled) >= _FEWEST_ROWS:
            blind.append(matched)
            as_drilled = samples_of(own, preset, well=well.name, parent_key=parent_key, labels=labels)
            training.append(as_drilled if preset == "paper" else matched)
    _require_enough([each.parent_key for each in training], preset)
    return training, blind


def _is_logged(well: Evidence) -> bool:
    return bool(np.isfinite(well.rock["sonic"]).sum() >= _FEWEST_ROWS)


def _require_enough(families: Sequence[str], preset: Preset) -> None:
    if (count := len(set(families))) < FEWEST_WELLS[preset]:
        raise InputError(
            f"Training and checking the LSTM needs {FEWEST_WELLS[preset]} wells besides the target, and there"
            f" {'is' if count == 1 else 'are'} {count}. Each needs a sonic log and tops in common with the others, and"
            " bores that share hole count as one. Add wells, or use the method gsm."
        )
