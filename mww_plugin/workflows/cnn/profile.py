"""The CNN down a well: its columns, its class at every mud weight, and its attention."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.libraries import obstacle
from mww_plugin.learning.cnn.inputs import PARAMETERS, subset
from mww_plugin.learning.cnn.judging import VERDICTS, judge
from mww_plugin.learning.cnn.model import CnnModel
from mww_plugin.learning.cnn.model_files import read_model, shipped_model
from mww_plugin.workflows.cnn.notes import origin_text, seen_bore
from mww_plugin.workflows.cnn.question import well_cases, well_classes
from mww_plugin.workflows.cnn.trained import TrainedCnn
from mww_plugin.workflows.window.window import Window

CnnSource: TypeAlias = str | Path | TrainedCnn | None
_Window = TypeVar("_Window", bound=Window)

_MAP_DEPTHS, _MAP_STEP, _LIGHTEST, _HEAVIEST = 400, 0.01, 0.8, 2.8


def cnn_model(source: CnnSource) -> CnnModel:
    """The model in a folder or from a training run; for None, the shipped one."""
    if source is None:
        return shipped_model()
    return source.model if isinstance(source, TrainedCnn) else read_model(Path(source))


def second_opinion(source: CnnSource | Literal[False]) -> CnnModel | None:
    """The same beside a window, which needs none. So the shipped one is left out where it cannot run."""
    return None if source is False or (source is None and obstacle("onnxruntime")) else cnn_model(source)


def blind_cnn(source: CnnSource | Literal[False], block: Block, target: Well) -> CnnModel | None:
    """A model that learned from the target would carry that well's own records into its prediction."""
    model = second_opinion(source)
    if model and (seen := seen_bore(model.card, block, target)):
        raise InputError(
            f"This CNN learned from well {seen}, so it may not predict {target.name}."
            f" Train one with `--without {seen}`, or run `mww analyse`."
        )
    return model


def with_cnn(result: _Window, model: CnnModel | None) -> _Window:
    """Adds the CNN's columns, and changes none of the physics'. With no model they are empty."""
    columns: dict[str, Any]
    if model is None:
        columns = {"cnn_stability": "unknown"}
        columns |= dict.fromkeys(("cnn_safety_factor", "cnn_collapse_sg", "cnn_out_of_range"), np.nan)
    else:
        cases = well_cases(result)
        verdicts = judge(model.network, cases)
        classes = well_classes(model.network, result, cases, np.arange(len(result.profile)), verdicts.codes)
        columns = verdicts.columns | {"cnn_stability": VERDICTS[classes]}
    profile = result.profile.copy(deep=False)
    for name, values in columns.items():
        profile[name] = values
    return replace(result, profile=profile, cnn=model)


def attention_at(result: Window, md: float) -> pd.Series:
    """The weight on each of the twelve inputs at a measured depth in metres."""
    verdicts = judge(_model(result).network, subset(well_cases(result), np.array([_row_at(result, md)])))
    return pd.Series(verdicts.answers.attention[0], PARAMETERS, name="attention")


def stability_view(result: Window, md: float | None = None) -> dict[str, Any]:
    """`classes` has a row for each of up to 400 depths and a column for each weight, and is 3 where unknown."""
    profile, model, cases = result.profile, _model(result), well_cases(result)
    rows = np.unique(np.linspace(0, len(profile) - 1, _MAP_DEPTHS).round().astype(int))
    heaviest = np.nanmax([*profile.upper_sg, *profile.lower_sg, *cases["mud_weight_sg"], 1.5]) + 0.15
    weights = np.arange(_LIGHTEST, min(heaviest, _HEAVIEST) + _MAP_STEP / 2, _MAP_STEP)
    at = np.repeat(rows, len(weights))
    grid = subset(cases, at) | {"mud_weight_sg": np.tile(weights, len(rows))}
    classes = well_classes(model.network, result, grid, at, judge(model.network, grid).codes)
    shown = ["md_m", "formation", "lower_sg", "upper_sg", "stability", "cnn_stability", "cnn_out_of_range"]
    attention = judge(model.network, cases).answers.attention
    return {
        "well": result.well.name,
        "origin": origin_text(model.card),
        "profile": {name: profile[name].to_numpy() for name in shown} | {"mud_sg": cases["mud_weight_sg"]},
        "given_mud": "judged_mud_sg" in profile,
        "map": {"md_m": profile.md_m.to_numpy()[rows], "weight_sg": weights, "classes": classes.astype(float)},
        "attention": dict(zip(PARAMETERS, attention.T, strict=True)),
        "row": None if md is None else _row_at(result, md),
    }


def _model(result: Window) -> CnnModel:
    return result.cnn or shipped_model()


def _row_at(result: Window, md: float) -> int:
    depth = result.profile.md_m.to_numpy()
    if not depth[0] - 1 <= md <= depth[-1] + 1:
        raise InputError(
            f"{md:,.0f} m is outside well {result.well.name}, from {depth[0]:,.0f} to {depth[-1]:,.0f} m MD."
        )
    return int(np.abs(depth - md).argmin())
