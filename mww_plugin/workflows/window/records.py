"""The offsets' tests, mud and drilling events, each at its matched depth in the target."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mww_plugin.calibration.events import INFLUXES, LOSSES
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.matching.match import Match
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import mud_pressure
from mww_plugin.workflows.window.window import Window

Columns = dict[str, Array]

_MOST_SHOWN = 16
_OF_THE_WALL = ("cavings", "breakout", "induced_fracture")
_TRAVEL_AS_MUD = ("mud", "tight_hole", "pack_off", "stuck", "fill", "cavings", "breakout")
_RECORD_COLUMNS = [
    *("well", "kind", "md_m", "weight_sg", "source_md_m", "source_tvdss_m", "source_weight_sg", "pressure_mpa"),
    *("row", "table"),
]
_EVENT_COLUMNS = [
    *("well", "kind", "md_m", "base_md_m", "formation", "weight_sg", "bounds"),
    *("source_md_m", "source_base_md_m", "source_weight_sg", "operation", "remark", "row"),
]


def records_table(result: Window) -> pd.DataFrame:
    """The tests, the mud and the events that tell of a weight, rebuilt on the target's own datum and overburden.

    `md_m` is empty for a record in rock that the target does not meet.
    """
    return pd.DataFrame(_matched(result, _own_records), columns=_RECORD_COLUMNS)


def events_table(result: Window) -> pd.DataFrame:
    """Every drilling event in use, by its depth in the target. `bounds` names what it was taken to limit, if any."""
    table, rows = pd.DataFrame(_matched(result, _own_events), columns=_EVENT_COLUMNS), result.earth.rock.rows
    table["formation"] = np.where(table.md_m.notna(), rows.formation[rows.index(table.md_m.fillna(0.0))], "")
    return table.sort_values(["md_m", "well"], kind="stable", ignore_index=True)


def event_name(kind: str) -> str:
    """A kind of event as a driller writes it."""
    return {"pack_off": "pack-off", "stuck": "stuck pipe"}.get(kind, kind.replace("_", " "))


def _matched(result: Window, read: Callable[[Evidence], Columns]) -> Columns:
    own = result.drilling.own.evidence if result.drilling else None
    tables: list[Columns] = []
    for match in _telling_offsets(result):
        well = result.fitted[match.offset.well.name].evidence
        if not tables or read is _own_records or len(well.events):
            tables.append(_carried(read(well), well, match, result))
    if own or not result.chosen:
        table = read(own or result.fitted[result.well.name].evidence)
        tables.append(table | {name.removeprefix("source_"): table[name] for name in table})
    return {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}


def _carried(table: Columns, well: Evidence, match: Match, result: Window) -> Columns:
    """Mud travels as its excess over hydrostatic, and a pressure as its share of the way to the overburden."""
    rock, rows, by_tops = result.earth.rock, result.earth.rock.rows, result.method != "depth"
    theirs, ours = well.rows.index(table["source_md_m"]), match.to_target(table["source_md_m"], by_tops=by_tops)
    carried = {}
    if "source_base_md_m" in table:
        # An interval counts if either end is met.
        base = match.to_target(table["source_base_md_m"], by_tops=by_tops)
        ours = np.where(ours >= 0, ours, base)
        carried["base_md_m"] = rows.md[np.maximum(ours, base)]
    excess = table["source_weight_sg"] - well.rows.sg(well.rows.hydrostatic)[theirs]
    here, there = (each.rows.sg(each.overburden - each.rows.hydrostatic) for each in (rock, well.rock))
    scale = np.where(np.isin(table["kind"], _TRAVEL_AS_MUD), 1.0, here[ours] / np.maximum(there[theirs], 1e-6))
    carried |= {"md_m": rows.md[ours], "weight_sg": rows.sg(rows.hydrostatic)[ours] + excess * scale}
    return table | {name: np.where(ours >= 0, values, np.nan) for name, values in carried.items()}


def _telling_offsets(result: Window) -> list[Match]:
    """Those that weigh most, since a basin's would bury the curves, and any other with some weight that had trouble."""

    def had_trouble(well: Evidence) -> bool:
        return bool(len(well.events) or well.tests_of("kick", "loss"))

    offsets = zip(result.chosen.blend.matches, result.chosen.used, strict=True) if result.chosen else ()
    return [
        match
        for number, (match, rank) in enumerate(offsets)
        if number < _MOST_SHOWN or (rank.weight and had_trouble(result.fitted[rank.name].evidence))
    ]


def _own_records(well: Evidence) -> Columns:
    mud = well.mud_records
    found = [(test.kind, test.md, test.sg, test.line, "tests") for test in well.tests if not test.event]
    found += (("mud", *each, "mud") for each in zip(mud.md_m, mud.mud_weight_sg, mud.row, strict=True))
    found += (
        (event.kind, event.md_m, event.weight_sg, event.row, "events")
        for event in (well.events.dropna(subset="weight_sg").itertuples() if len(well.events) else ())
        if event.kind in (*LOSSES, *INFLUXES, *_OF_THE_WALL) and event.stage != "casing"
    )
    kind, md, weight, row, table = np.array(found, object).reshape(-1, 5).T
    md, weight = md.astype(float), weight.astype(float)
    tvd = well.rows.well.path.tvd_at(md)
    return {
        "well": np.full(len(md), well.name, object),
        "kind": kind,
        "source_md_m": md,
        "source_tvdss_m": tvd - well.rows.well.datum.kb,
        "source_weight_sg": weight,
        "pressure_mpa": mud_pressure(weight, tvd),
        "row": row.astype(int),
        "table": table,
    }


def _own_events(well: Evidence) -> Columns:
    events = well.events
    bounds = {
        test.line: "pore pressure" if test.kind == "kick" else "upper bound"
        for test in well.tests
        if test.event and test.placed
    } | dict.fromkeys(events.row[events.kind.isin(("cavings", "breakout"))], "collapse")
    return {
        "well": np.full(len(events), well.name, object),
        "bounds": np.array([bounds.get(row, "") for row in events.row], object),
        **{name: events[name].to_numpy() for name in ("kind", "operation", "remark", "row")},
        **{f"source_{name}": events[name].to_numpy() for name in ("md_m", "base_md_m", "weight_sg")},
    }
