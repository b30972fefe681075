"""A drilled well's collapse on the mud that was used, held against its caliper and its events."""

from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.calibration.evidence import Evidence
from mww_plugin.common.units import UnitSystem
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.profile import geomodel_of
from mww_plugin.workflows.window.window import Window

STRETCH = 10  # metres
_OUTCOMES = {"hit": "hits_m", "miss": "misses_m", "false alarm": "false_alarms_m", "sound": "sound_m"}


def can_replay(result: Window) -> bool:
    """Whether this is the analysis of a well that has its mud on record, and a caliper or events."""
    if result.chosen:
        return False
    own = result.fitted[result.well.name].evidence
    return bool(np.isfinite(own.mud).any() and (np.isfinite(own.rock["caliper"]).any() or len(own.events)))


def stretches(own: Evidence, **curves: Array) -> pd.DataFrame:
    """Each 10 m below the top hole, with the median of each curve, and `enlarged` as 1, 0, or NaN with no caliper."""
    rows = own.rows
    number = np.arange(len(rows)) // STRETCH
    middle = np.minimum(np.unique(number) * STRETCH + STRETCH // 2, len(rows) - 1)
    table = pd.DataFrame(curves).groupby(number).median()
    table = table.assign(formation=rows.formation[middle], enlarged=own.rock.enlarged[middle])
    return table[rows.md[middle] > rows.top_hole_md]


def replay_table(result: Window) -> pd.DataFrame:
    """The metres of hits, misses, false alarms and sound hole in each formation that has a caliper or cavings."""
    own = result.fitted[result.well.name].evidence
    judged = _judged(result, own)
    metres = judged.assign(**{column: STRETCH * (judged.outcome == name) for name, column in _OUTCOMES.items()})
    table = metres.groupby("formation", sort=False)[list(_OUTCOMES.values())].sum()
    caved = own.events.md_m[own.events.kind.isin(("cavings", "breakout"))]
    table = table.assign(
        hit_rate=table.hits_m / (table.hits_m + table.misses_m),
        false_alarm_rate=table.false_alarms_m / (table.false_alarms_m + table.sound_m),
        cavings=[int((own.rows.formation[own.rows.index(caved)] == name).sum()) for name in table.index],
    )
    return table[table.sum(axis=1) > 0].reset_index()


def replay_line(result: Window, units: UnitSystem) -> str:
    """The whole well's score in a sentence."""
    hits, misses, alarms, sound = replay_table(result)[list(_OUTCOMES.values())].sum()
    if not hits + misses + alarms + sound:
        return "No caliper with a known bit and mud checks the collapse pressure below the top hole."
    depth, kinds = units.depth.text, ((hits, misses, "of enlarged hole"), (alarms, sound, "in gauge"))
    scores = (f"{depth(called)} of the {depth(called + rest)} {kind}" for called, rest, kind in kinds if called + rest)
    return f"On the mud that was used, collapse is called in {', and in '.join(scores)}."


def replay_view(result: Window, units: UnitSystem) -> dict[str, Any]:
    """The arrays of `plots.replay`, at each metre."""
    own, profile = result.fitted[result.well.name].evidence, result.profile
    wall = geomodel_of(result.earth, result.fitted)[0].wall
    known = np.isfinite(own.mud + profile.collapse_sg.to_numpy())
    width = wall.breakout_width(own.rows.mpa(np.nan_to_num(own.mud)))
    outcome = _judged(result, own).outcome.reindex(np.arange(len(profile)) // STRETCH, fill_value="")
    drawn = ("md_m", "formation", "pore_sg", "collapse_sg", "collapse_intact_sg")
    return {
        "well": result.well.name,
        "headline": replay_line(result, units),
        "profile": {
            **{name: profile[name].to_numpy() for name in drawn},
            "mud_sg": own.mud,
            "breakout_deg": np.where(known, width, np.nan),
            "caliper_in": own.rock["caliper"],
            "bit_in": own.rock["bit"],
            "outcome": outcome.to_numpy(),
        },
        "events": {name: own.events[name].to_numpy() for name in ("kind", "md_m", "base_md_m")},
    }


def _judged(result: Window, own: Evidence) -> pd.DataFrame:
    table = stretches(own, shortfall=result.profile.collapse_sg.to_numpy() - own.mud)
    called, held, wide, gauge = table.shortfall > 0, table.shortfall <= 0, table.enlarged == 1, table.enlarged == 0
    return table.assign(outcome=np.select([called & wide, held & wide, called & gauge, held & gauge], [*_OUTCOMES], ""))
