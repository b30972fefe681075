"""A prediction by the physics, with the LSTM laid over it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from mww_plugin.block.well import Well
from mww_plugin.common.methods import LSTM_METHODS
from mww_plugin.common.progress import Progress, part_of
from mww_plugin.learning.lstm.design import METHOD_PRESETS
from mww_plugin.prediction.local_columns import with_seismic_columns
from mww_plugin.workflows.lstm.choice import blind_network, cached_model, given_model
from mww_plugin.workflows.lstm.profile import corrected_profile
from mww_plugin.workflows.lstm.trained import TrainedLstm
from mww_plugin.workflows.window.result import Result


def predict_with_lstm(
    physics: Callable[..., Result],
    target: Well,
    method: str,
    source: str | Path | TrainedLstm | None,
    progress: Progress,
) -> Result:
    """`physics` is `predict`, with all but its method and progress given."""
    model = None if source is None else given_model(source, target, method)
    method, physics_ends = (model.card.method, 0.9) if model else (method, 0.1)
    result = physics(method=LSTM_METHODS[method], progress=part_of(progress, 0, physics_ends))
    note = ""
    if model is None:
        train = partial(cached_model, result, METHOD_PRESETS[method], part_of(progress, 0.1, 0.9))
        model, note = blind_network(result, method, train)
    if model is None:
        return replace(result, lstm_note=note)
    progress(0.9, "Running the LSTM")
    profile, earth = corrected_profile(model, result, result.profile)
    profile = with_seismic_columns(profile, result.seismic, None)
    return replace(result, method=method, profile=profile, earth=earth, lstm=model.card, lstm_note=note)
