"""The window of a well from its offsets, without reading anything that was measured in it."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.rows import Rows
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, UnitSystem, parse_quantity
from mww_plugin.formats.record_tables import MUD_RANGE, read_mud_programme
from mww_plugin.physics.arrays import Array
from mww_plugin.workflows.cnn_profile import CnnSource, blind_cnn, with_cnn
from mww_plugin.workflows.offsets import check_requested, choose_offsets
from mww_plugin.workflows.outlook import LSTM_METHODS, METHODS, outlook_from_offsets
from mww_plugin.workflows.profile import build_profile
from mww_plugin.workflows.result import Result
from mww_plugin.workflows.study import SettingsSource, Study

if TYPE_CHECKING:
    from mww_plugin.workflows.trained_lstm import TrainedLstm

Mud: TypeAlias = float | str | Path | pd.DataFrame | None


def predict(
    block: Block,
    target: str,
    *,
    offsets: Sequence[str] | None = None,
    method: str = "gsm",
    settings: SettingsSource = None,
    mud: Mud = None,
    model: "str | Path | TrainedLstm | None" = None,
    cnn: CnnSource = None,
    seismic: bool = True,
    drilled_to: float | str | None = None,
    tops: str | Path | pd.DataFrame | None = None,
    progress: Progress = quiet,
) -> Result:
    """Predict the mud weight window along `target`.

    Without `offsets`, every drilled well is ranked and the best are blended. `method` is `gsm`, or one of the
    baselines `gsm_paper` and `depth`. `settings` are laid over the block's. `mud` is the weight to judge: a number
    in sg, text such as "10.5ppg", or a table or file like mud.csv, whose weights each hold from their depth down.

    The methods `lstm` and `lstm_paper` use `model`, a folder or what `train_lstm` returned, or else train one.
    `cnn` is a folder or what `train_cnn` returned, to fill the `cnn_*` columns in place of the shipped model.
    """
    if method not in (*METHODS, *LSTM_METHODS):
        raise InputError(f"There is no method {method!r}. Choose one of {', '.join((*METHODS, *LSTM_METHODS))}.")
    network = blind_cnn(cnn, block, block[target])
    if method in LSTM_METHODS or model is not None:
        from mww_plugin.workflows.lstm_prediction import predict_with_lstm

        physics = partial(predict, block, target, offsets=offsets, settings=settings, mud=mud)
        return with_cnn(predict_with_lstm(physics, block[target], method, model, progress), network)
    study, well = Study(block, settings), block[target]
    rows = study.rows(well)
    if method != "depth" and not well.column.units:
        raise InputError(
            f"tops.csv has no named tops for well {well.name}. Add its prognosis, or use the method depth."
        )
    judged = mud_along(rows, mud)
    requested = check_requested(study, rows, [offsets] if isinstance(offsets, str) else offsets or (), method)
    usable, problems = study.usable([well], part_of(progress, 0.0, 0.6))
    progress(0.6, "Ranking the offsets")
    chosen = choose_offsets(study, rows, usable, requested, method, problems)
    progress(0.65, "Calibrating on the drilled wells")
    fitted = study.calibration(usable)
    progress(0.85, "Matching the offsets and solving the wall")
    outlook = outlook_from_offsets(
        chosen.blend, [fitted[each.name] for each in chosen.used], fitted, study.match, method
    )
    profile = build_profile(outlook, fitted, judged)
    return with_cnn(Result(study, method, profile, outlook, fitted, chosen, tuple(problems)), network)


def parse_mud(text: str, units: UnitSystem = METRIC) -> float | Path:
    """A weight in sg, or else the file that the text names."""
    if os.path.isfile(text):
        return Path(text)
    weight = parse_quantity(text, "density", units)
    if weight is None:
        raise InputError(
            f"The mud {text[:80]!r} is neither a weight, such as 1.25sg or 10.5ppg, nor a file like mud.csv."
        )
    return weight


def mud_along(rows: Rows, mud: Mud) -> Array | None:
    if mud is None:
        return None
    mud = parse_mud(mud) if isinstance(mud, str) else mud
    if isinstance(mud, Path | pd.DataFrame):
        programme = read_mud_programme(mud, rows.well)
        return np.append(np.nan, programme.mud_weight_sg)[np.searchsorted(programme.md_m, rows.md + 1e-6)]
    if not MUD_RANGE[0] <= mud <= MUD_RANGE[1]:
        raise InputError(
            f"A mud of {mud:.4g} sg is outside {MUD_RANGE[0]} to {MUD_RANGE[1]}. Give its unit, as in 10.5ppg."
        )
    return np.full(len(rows), float(mud))
