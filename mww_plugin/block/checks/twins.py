"""One drilled well that is listed twice, under two names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, how_to_confirm
from mww_plugin.block.well import Well

_SAME_PLACE = 1000.0  # metres; one head in two map datums may lie some hundreds apart
_SAME_DEPTH = 1.0  # metres, which allows for rounding in feet
_RECORDS = ("tests", "mud", "casing", "cores")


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


def _shared(well: Well, other: Well) -> str:
    """What the two have in common that two holes would not. Tops decide, since pad wells may share a programme."""
    if min(len(well.picks), len(other.picks)) >= 3:
        return "tops" if _coincide([top.md for top in well.picks], [top.md for top in other.picks]) else ""
    return (
        "tests" if min(len(well.tests), len(other.tests)) >= 2 and _coincide(well.tests.md_m, other.tests.md_m) else ""
    )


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
