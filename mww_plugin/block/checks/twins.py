"""One drilled well that is listed twice, under two names, and one log that two wells hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, how_to_confirm
from mww_plugin.block.well import Well

_SAME_PLACE = 1000.0  # metres; one head in two map datums may lie some hundreds apart
_SAME_DEPTH = 1.0  # metres, which allows for rounding in feet
_SAME_REACH = 100.0  # metres from head to TD, beside a tenth of that reach for another north
_SAME_VALUE = 0.007  # of a pressure or a mud weight, which allows for rounding in ppg
_SPOT_STEP, _SAME_SPOTS = 25, 8  # metres between the depths at which logs are compared, and how many must agree
_RECORDS = ("tests", "mud", "casing", "cores", "events")


def without_twins(wells: Sequence[Well], file: str) -> tuple[list[Well], list[Finding]]:
    """Of two entries of one well the first stays, and takes what only the other has. That other gets an error."""
    drilled = [well for well in wells if well.drilled and "name" not in well.confirmed]
    x, y, td = np.reshape([(well.path.x[0], well.path.y[0], well.path.td) for well in drilled], (-1, 3)).T
    kept, findings = {well.name: well for well in wells}, []
    for number, well in enumerate(drilled):
        alike = (np.hypot(x - x[number], y - y[number]) < _SAME_PLACE) & (np.abs(td - td[number]) < 0.01 * td)
        for other in (drilled[index] for index in np.flatnonzero(alike[:number])):
            if other.name in kept and other.parent_key != well.parent_key and (shared := _shared(well, other)):
                kept[other.name] = _merged(kept[other.name], kept.pop(well.name))
                message = (
                    f"it has the place, TD and {shared} of {other.name}, so the two are used as one, under that name."
                    f" Remove one, or give it the other as its parent_well. {how_to_confirm('name')}"
                )
                findings.append(Finding("error", file, None, well.name, message, "twin"))
                break
    return list(kept.values()), findings


def copied_logs(wells: Sequence[Well]) -> Iterator[Finding]:
    """A finding for each well whose sonic is, sample for sample, that of a well with which it can share no hole."""
    holders = defaultdict(list)
    for well in wells:
        if well.log_sources and "logs" not in well.confirmed and "sonic" in (curves := well.conditioned.curves):
            md, sonic = curves.index.to_numpy(), np.append(curves.sonic.to_numpy(), [np.nan, np.nan])
            at = np.unique(md.searchsorted(np.arange(0, md[-1] - 1, _SPOT_STEP)))
            spots = np.column_stack([md[at], *(sonic[at + step] for step in range(3))])
            for spot in spots[np.ptp(spots[:, 1:], axis=1) > 0].round(2).tolist():
                holders[tuple(spot)].append(well)
    for (well, other), count in Counter(pair for each in holders.values() for pair in permutations(each, 2)).items():
        apart = np.hypot(well.path.x[0] - other.path.x[0], well.path.y[0] - other.path.y[0])
        if count >= _SAME_SPOTS and well.parent_key != other.parent_key and apart > _SAME_REACH:
            message = (
                f"its sonic is the same as that of {other.name}, so one of them is a copy. Both are used."
                f" Remove the wrong file. {how_to_confirm('logs')}"
            )
            yield Finding("suspect", "logs", None, well.name, message, "copied log")


def _shared(well: Well, other: Well) -> str:
    """What the two have in common that two holes would not. Tops decide, since pad wells may share a programme."""
    if _are_two_holes(well, other):
        return ""
    if min(len(well.picks), len(other.picks)) >= 3:
        return "tops" if _coincide([top.md for top in well.picks], [top.md for top in other.picks]) else ""
    return (
        "tests" if min(len(well.tests), len(other.tests)) >= 2 and _coincide(well.tests.md_m, other.tests.md_m) else ""
    )


def _are_two_holes(well: Well, other: Well) -> bool:
    """In flat beds, near wells do have the same tops and TD. Their paths, dates and measurements tell them apart."""
    reaches = [complex(each.path.x[-1] - each.path.x[0], each.path.y[-1] - each.path.y[0]) for each in (well, other)]
    if well.surveyed and other.surveyed and abs(reaches[0] - reaches[1]) > _SAME_REACH + 0.1 * abs(reaches[0]):
        return True
    if abs(well.year - other.year) > 1:
        return True
    tests = well.tests.merge(other.tests, on="kind")
    mud = well.mud.round({"md_m": 0}).merge(other.mud.round({"md_m": 0}), on="md_m")
    same_tests = ((tests.md_m_x - tests.md_m_y).abs() <= _SAME_DEPTH) & np.isclose(
        tests.pressure_mpa_x, tests.pressure_mpa_y, rtol=_SAME_VALUE
    )
    same_mud = np.isclose(mud.mud_weight_sg_x, mud.mud_weight_sg_y, rtol=_SAME_VALUE)
    return bool(len(tests) > 1 and not same_tests.any()) or bool(len(mud) > 1 and same_mud.mean() < 0.5)


def _coincide(*depths: Sequence[float]) -> bool:
    fewer, more = sorted(depths, key=len)
    return bool(_is_among(fewer, more).mean() > 0.8)


def _is_among(depths: Sequence[float], others: Sequence[float]) -> np.ndarray:
    return np.asarray((np.abs(np.subtract.outer(np.array(depths), np.array(others))) <= _SAME_DEPTH).any(axis=1))


def _merged(well: Well, twin: Well) -> Well:
    tables: dict[str, Any] = {"log_sources": (*well.log_sources, *twin.log_sources)}
    for name in _RECORDS:
        own, theirs = getattr(well, name), getattr(twin, name)
        if len(new := theirs[~_is_among(theirs.md_m, own.md_m)]):
            tables[name] = pd.concat([own, new]).sort_values("md_m", ignore_index=True)
    surveyed = twin if twin.surveyed and not well.surveyed else well
    return replace(well, path=surveyed.path, surveyed=surveyed.surveyed, picks=well.picks or twin.picks, **tables)
