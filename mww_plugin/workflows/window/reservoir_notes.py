"""What production and injection have done to a well's reservoirs, as a table and in words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mww_plugin.calibration.pore.depletion import PressureSurvey
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.units import UnitSystem
from mww_plugin.prediction.earth_model import Reservoir
from mww_plugin.workflows.window.window import Window

_PRESSURES = ["pore_original_sg", "pore_present_low_sg", "pore_present_high_sg", "sticking_sg"]
_SOURCES = [f"{role}_{what}" for role in ("original", "lowest", "raised") for what in ("well", "year")]


def reservoir_table(result: Window) -> pd.DataFrame:
    """A row for each changed reservoir, with its median pressures, and the well and year of each survey behind them."""
    records = []
    for reservoir in result.earth.reservoirs:
        inside, history = result.profile[reservoir.rows], reservoir.history
        surveys = (history.original, history.lowest, history.raised)
        sources = [value for each in surveys for value in (each[:2] if each else ("", np.nan))]
        place = reservoir.name, inside.md_m.min(), inside.md_m.max()
        records.append((*place, *(inside[name].dropna().median() for name in _PRESSURES), reservoir.is_set, *sources))
    columns = ["formation", "top_md_m", "base_md_m", *_PRESSURES, "set_by_user", *_SOURCES]
    return pd.DataFrame(records, columns=columns).sort_values("top_md_m")


def reservoir_notes(result: Window, units: UnitSystem) -> Iterator[ResultNote]:
    """One for each reservoir that is still to be drilled, the most depleted first."""
    if not result.earth.reservoirs:
        return
    table, weight, depth = reservoir_table(result), units.weight.text, units.depth.text
    table = table[table.base_md_m > max(result.kickoff_md, result.drilling.bit_md if result.drilling else 0)]
    advised = set[str]()
    for number, row in table.sort_values("pore_present_low_sg").iterrows():
        reservoir = result.earth.reservoirs[number]
        low, high = weight(row.pore_present_low_sg), weight(row.pore_present_high_sg)
        basis = (
            f"the first test, {_source(original)}"
            if (original := reservoir.history.original)
            else "estimated; no test measured it"
        )
        advice = "" if _use(reservoir) in advised else f" {_use(reservoir)}"
        advised.add(_use(reservoir))
        yield ResultNote(
            "decision",
            f"{row.formation}, at {depth(row.top_md_m)} to {depth(row.base_md_m)}, {change_text(reservoir, units)}."
            f" Its original pressure is {weight(row.pore_original_sg)} ({basis}), and its present pressure"
            f" {low if low == high else f'{low} to {high}'}.{advice}",
        )


def _source(survey: PressureSurvey) -> str:
    return f"in {survey.well}" + (f" in {survey.year:.0f}" if np.isfinite(survey.year) else ", with no date")


def change_text(reservoir: Reservoir, units: UnitSystem) -> str:
    """What the surveys showed, to follow the reservoir's name."""
    history, changes = reservoir.history, []
    if history.lowest:
        falling = ", and was still falling" if history.further_fall else ""
        changes.append(f"was depleted to {units.weight.text(history.lowest.sg)} {_source(history.lowest)}{falling}")
    if history.raised:
        changes.append(
            f"was raised, as by injection, to {units.weight.text(history.raised.sg)} {_source(history.raised)}"
        )
    return ", and ".join(changes) or "has a present pressure in the settings"


def _use(reservoir: Reservoir) -> str:
    if reservoir.tested:
        return "This well's own tests stand."
    use = "The lower bound takes the top of that range, and Sh and the sticking limit its bottom."
    if reservoir.is_set:
        return f"{use} The range follows your settings."
    return f"{use} It may have changed since; set the unit's present_pore_low_sg and present_pore_high_sg."
