"""Training the three pressures' networks, and trying them on held-out wells. Importing this loads TensorFlow."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from mww_plugin.common.progress import Progress, part_of
from mww_plugin.learning.lstm.design import DESIGNS, PRESSURES, Preset
from mww_plugin.learning.lstm.fitting import fit_member
from mww_plugin.learning.lstm.held_out import HeldOut, importance, supported_share
from mww_plugin.learning.lstm.member import Member
from mww_plugin.learning.lstm.model import LstmCard, LstmModel, PressureCard
from mww_plugin.learning.lstm.samples import INPUTS, WellSamples
from mww_plugin.learning.lstm.search import search
from mww_plugin.learning.scaling import Scaling

_FOLDS: Mapping[Preset, int] = {"default": 6, "paper": 3}


def train_model(
    preset: Preset,
    wells: Sequence[WellSamples],
    blind: Sequence[WellSamples],
    informed_by: Mapping[str, str],
    *,
    seed: int,
    draws: int = 0,
    explain: bool = True,
    progress: Progress,
) -> LstmModel:
    """`blind` are the same wells as the others predict them, and give the scores. `informed_by` is for the card.

    Without `explain`, work that changes no prediction is left out.
    """
    pairs = dict(zip(wells, blind, strict=True))
    cards, members = {}, {}
    for number, pressure in enumerate(PRESSURES):
        step = part_of(progress, number / len(PRESSURES), (number + 1) / len(PRESSURES))
        cards[pressure], members[pressure] = _train_pressure(preset, pressure, pairs, seed, draws, explain, step)
    table = np.vstack([np.column_stack([well.inputs, *well.labels.values()])[well.labelled] for well in wells])
    correlations = pd.DataFrame(table[::5]).corr("spearman").round(4)
    card = LstmCard(
        preset=preset,
        seed=seed,
        wells=dict(informed_by),
        inputs=INPUTS[preset],
        ranges=Scaling.of(table[:, : -len(PRESSURES)]),
        pressures=cards,
        correlations=correlations.replace({np.nan: None}).to_numpy().tolist(),
    )
    return LstmModel(card, members)


def _train_pressure(
    preset: Preset,
    pressure: str,
    blind: Mapping[WellSamples, WellSamples],
    seed: int,
    draws: int,
    explain: bool,
    progress: Progress,
) -> tuple[PressureCard, tuple[Member, ...]]:
    """Ours is the mean of the folds' networks, which is steadier than any one. The paper's is one, on every well."""
    wells, searching, tried = list(blind), draws / (draws + 1), []
    if draws:
        tried = search(preset, pressure, wells, draws=draws, seed=seed, progress=part_of(progress, 0, searching))
    design = tried[0].design if tried else DESIGNS[preset][pressure]

    families, ours = [well.parent_key for well in wells], preset == "default"
    splits = GroupKFold(min(_FOLDS[preset], len(set(families)))).split(families, groups=families)
    folds: list[list[WellSamples]] = [] if ours else [[]]
    folds += [[wells[number] for number in held_out] for _, held_out in splits] if ours or explain else []
    members, trials, progress = [], [], part_of(progress, searching, 1)
    for number, held_out in enumerate(folds):
        step = part_of(progress, number / len(folds), (number + 1) / len(folds))
        rest = [well for well in wells if well not in held_out]
        members.append(fit_member(preset, pressure, design, rest, held_out, seed=seed + number, progress=step))
        trials += [HeldOut(blind[well], members[-1]) for well in held_out]
    share = supported_share(trials) if ours else 1.0
    card = PressureCard(
        design=design,
        share=share,
        scores=tuple(trial.score(share) for trial in trials),
        importance=tuple(importance(trials, seed)) if explain else (),
        search=tuple(tried),
        losses=tuple(member.losses for member in members if member.losses),
    )
    return card, tuple(members if ours else members[:1])
