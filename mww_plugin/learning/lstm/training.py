"""Training a preset's networks, and trying them on held-out wells. Importing this loads TensorFlow."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from mww_plugin.common.progress import Progress, part_of
from mww_plugin.learning.lstm.design import CURVES, DESIGNS, FEWEST_WELLS, PRESSURES, UNUSED_CURVE, Preset
from mww_plugin.learning.lstm.fitting import fit_members
from mww_plugin.learning.lstm.held_out import HeldOut, importance, supported_share
from mww_plugin.learning.lstm.member import Member
from mww_plugin.learning.lstm.model import LstmCard, LstmModel, PressureCard
from mww_plugin.learning.lstm.samples import INPUTS, STEP_INPUTS, WellSamples
from mww_plugin.learning.lstm.search import search
from mww_plugin.learning.scaling import Scaling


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
    pairs, cards, members = dict(zip(wells, blind, strict=True)), {}, {}
    networks = [(name,) for name in PRESSURES] if preset == "paper" else [CURVES]
    for number, pressures in enumerate(networks):
        step = part_of(progress, number / len(networks), (number + 1) / len(networks))
        for name, scored, kept in _train_network(preset, pressures, pairs, seed, draws, explain, step):
            cards[name], members[name] = scored, kept
    table = np.vstack([np.column_stack([well.inputs, *(well.labels[name][:, 0] for name in cards)]) for well in wells])
    if preset == "paper":
        table = table[np.isfinite(table[:, -1])]
    correlations = pd.DataFrame(table[::5]).corr("spearman").round(4)
    card = LstmCard(
        preset=preset,
        seed=seed,
        wells=dict(informed_by),
        inputs=INPUTS[preset] if preset == "paper" else STEP_INPUTS,
        ranges=Scaling.of(table[:, : -len(cards)]),
        pressures=cards,
        correlations=correlations.replace({np.nan: None}).to_numpy().tolist(),
    )
    return LstmModel(card, members)


def _train_network(
    preset: Preset,
    pressures: Sequence[str],
    blind: Mapping[WellSamples, WellSamples],
    seed: int,
    draws: int,
    explain: bool,
    progress: Progress,
) -> Iterator[tuple[str, PressureCard, tuple[Member, ...]]]:
    """Ours is the mean of the folds' networks, which is steadier than any one. The paper's is one, on every well."""
    wells, searching, tried = list(blind), draws / (draws + 1), []
    if draws:
        tried = search(preset, pressures, wells, draws=draws, seed=seed, progress=part_of(progress, 0, searching))
    design = tried[0].design if tried else DESIGNS[preset][pressures[0]]

    # In their own order, so that a network is scored on wells of other years than it learned from.
    families, ours = list(dict.fromkeys(well.parent_key for well in wells)), preset == "default"
    splits = map(set, np.array_split(families, FEWEST_WELLS[preset]))
    folds: list[list[WellSamples]] = [] if ours else [[]]
    folds += [[well for well in wells if well.parent_key in held_out] for held_out in splits] if ours or explain else []
    networks, progress = [], part_of(progress, searching, 1)
    for number, held_out in enumerate(folds):
        step = part_of(progress, number / len(folds), (number + 1) / len(folds))
        rest = [well for well in wells if well not in held_out]
        networks.append(fit_members(preset, pressures, design, rest, held_out, seed=seed + number, progress=step))
    for name, members in zip(pressures, zip(*networks, strict=True), strict=True):
        trials = [HeldOut(blind[well], [each]) for each, fold in zip(members, folds, strict=True) for well in fold]
        trials = [trial for trial in trials if len(trial.rows)]
        share = 0.0 if name == UNUSED_CURVE else supported_share(trials) if ours else 1.0
        card = PressureCard(
            design=design,
            share=share,
            scores=tuple(trial.score(share) for trial in trials),
            importance=tuple(importance(trials, seed)) if explain and trials else (),
            search=tuple(tried),
            losses=tuple(member.losses for member in members if member.losses),
        )
        yield name, card, members if ours else members[:1]
