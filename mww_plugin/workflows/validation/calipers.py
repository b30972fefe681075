"""How well a blind prediction tells the hidden wells' enlarged hole from their hole in gauge."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mww_plugin.calibration.evidence import Evidence
from mww_plugin.calibration.fitted import counted
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.earth_model import MudProgramme
from mww_plugin.prediction.profile import build_profile
from mww_plugin.workflows.validation.scores import DRAWS, FEWEST_RESAMPLED, SEED
from mww_plugin.workflows.validation.trial import Trial
from mww_plugin.workflows.window.replay import stretches
from mww_plugin.workflows.window.window import Window

_FORECASTS = {"collapse_less_mud": "Collapse pressure less the mud", "enlargement_chance": "The chance of enlargement"}
_COLUMNS = ["method", "forecast", "wells", "samples", "enlarged", "mean_chance", "auc", "low", "high"]


def as_drilled(own: Evidence, blind: Window) -> pd.DataFrame:
    """The profile of a blind prediction, on the mud and the bits that really drilled the well."""
    earth = blind.earth.drilled_with(MudProgramme(own.mud, own.oil_based, own.rock["bit"]))
    return build_profile(earth, blind.fitted, own.mud)


def blind_stretches(own: Evidence, blind: Window) -> pd.DataFrame | None:
    """Each 10 m of a hidden well's caliper, with both forecasts on its real mud and bit. None if it has none."""
    if not np.isfinite(own.rock.enlarged + own.mud).any():
        return None
    profile = as_drilled(own, blind)
    shortfall, chance = profile.collapse_sg.to_numpy() - own.mud, profile.enlargement_chance.to_numpy()
    return stretches(own, collapse_less_mud=shortfall, enlargement_chance=chance).drop(columns="formation").dropna()


def caliper_table(trials: Sequence[Trial], method: str) -> pd.DataFrame:
    """A row for each forecast, with its AUC over stretches of 10 m and that figure's 95% interval."""
    logged = [each.stretches.assign(family=each.family) for each in trials if each.stretches is not None]
    if not sum(map(len, logged)):
        return pd.DataFrame(columns=_COLUMNS)
    table, records = pd.concat(logged), []
    families = [own for _, own in table.groupby("family")]
    for name in _FORECASTS:
        mean = table[name].mean() if name == "enlargement_chance" else np.nan
        wide, gauge = ([own[name][own.enlarged == side].to_numpy() for own in families] for side in (1, 0))
        records.append((method, name, len(families), len(table), table.enlarged.mean(), mean, *auc(wide, gauge)))
    return pd.DataFrame(records, columns=_COLUMNS)


def auc(wide: Sequence[Array], gauge: Sequence[Array]) -> tuple[float, float, float]:
    """The share of pairs in which the enlarged stretch scores higher, with ties as half (Mann and Whitney, 1947).

    Each array is one well's scores. The 95% interval comes from drawing whole wells. NaN with no pair.
    """
    ordered = [np.sort(each) for each in gauge]
    wins = np.array([[_wins(own, each) for each in ordered] for own in wide])
    pairs, count = np.outer([*map(len, wide)], [*map(len, gauge)]), len(wide)
    if not pairs.any():
        return np.nan, np.nan, np.nan
    if count < FEWEST_RESAMPLED:
        return float(wins.sum() / pairs.sum()), np.nan, np.nan
    times = np.random.default_rng(SEED).multinomial(count, np.full(count, 1 / count), DRAWS)
    won, tried = (((times @ each) * times).sum(axis=1) for each in (wins, pairs))
    low, high = np.quantile(won[tried > 0] / tried[tried > 0], (0.025, 0.975))
    return float(wins.sum() / pairs.sum()), float(low), float(high)


def _wins(scores: Array, ordered: Array) -> float:
    return float(ordered.searchsorted(scores, "left").sum() + ordered.searchsorted(scores, "right").sum()) / 2


def caliper_lines(table: pd.DataFrame) -> Iterator[str]:
    """The rows of `caliper_table` in words."""
    if table.empty:
        yield "No caliper with a known bit and mud was found in these wells, so nothing here checks collapse itself."
        return
    first = table.iloc[0]
    yield (
        f"Does collapse agree with the calipers? Of {first.samples:,} stretches of 10 m in"
        f" {counted(first.wells, 'well')}, {first.enlarged:.0%} were enlarged. A coin has an AUC of 0.50."
    )
    for row in table.itertuples():
        score = f"AUC {row.auc:.2f}" if np.isfinite(row.auc) else "no AUC, since all the hole is of one kind"
        if np.isfinite(row.low):
            score += f" [{row.low:.2f} to {row.high:.2f}]"
        if row.low <= 0.5 or row.auc <= 0.5:
            score += ", which shows NO SKILL"
        if np.isfinite(row.mean_chance):
            score += f"; its mean is {row.mean_chance:.0%}"
        yield f"  {_FORECASTS[row.forecast]}: {score}."
