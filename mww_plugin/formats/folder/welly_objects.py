"""Taking a block's logs and tops from welly and striplog objects."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.findings import FindingError
from mww_plugin.block.logs.conditioning import LogRun
from mww_plugin.block.names import well_key
from mww_plugin.block.top_order import tops_out_of_order
from mww_plugin.block.tops import Top
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.folder.opening import block_from_tables
from mww_plugin.formats.tables.well_tables import level_of


def block_from_welly(
    project: Iterable[Any],
    tops: Mapping[str, Any],
    *,
    wells: pd.DataFrame,
    tops_unit: str = "m",
    **tables: pd.DataFrame,
) -> Block:
    """A block from a `welly.Project`, and a `Striplog` of measured depths for each well's name.

    `wells` is laid out as wells.csv. The tables `surveys`, `tests`, `mud`, `casing` and `cores` are laid out as their
    files. An interval is named by its first component's `formation` or `name`, else by its description.
    """
    scale = to_metric("length", tops_unit)
    if scale is None:
        raise InputError(f"tops_unit is {tops_unit!r}. Give m or ft.")
    block = block_from_tables({"wells": wells, **tables})
    logs: dict[Well, list[Any]] = {}
    for logged in project:
        names = [str(name) for name in (logged.name, logged.uwi) if name]
        name = next((name for name in names if well_key(name) in map(well_key, block.names)), " ".join(names[:1]))
        logs.setdefault(block[name], []).extend(_runs(logged, name))
    picks = {block[name]: _tops(striplog, name, scale) for name, striplog in tops.items()}
    findings = tuple(tops_out_of_order({well.name: each for well, each in picks.items()}, "tops"))
    for finding in findings:
        if finding.severity == "error":
            raise FindingError(finding)
    filled = (replace(well, picks=picks.get(well, ()), log_sources=tuple(logs.get(well, ()))) for well in block.wells)
    return replace(block, wells=tuple(filled), findings=(*block.findings, *findings))


def _runs(logged: Any, name: str) -> list[Any]:
    """Each of welly's curves has its own depths, so those that share them form a run."""
    by_depths: dict[bytes, tuple[Any, dict[str, Any]]] = {}
    for mnemonic, curve in logged.data.items():
        if curve.df.shape[1] != 1 or not pd.api.types.is_numeric_dtype(curve.df.iloc[:, 0]):
            continue
        scale = to_metric("length", curve.index_units or "")
        if scale is None:
            raise InputError(f"Well {name}: curve {mnemonic} has no depth unit. Set its index_units to m or ft.")
        md = curve.df.index.to_numpy(float) * scale
        by_depths.setdefault(md.tobytes(), (md, {}))[1][mnemonic] = (
            curve.units or "",
            np.array(curve.df.iloc[:, 0], float),
        )
    return [partial(LogRun, "the welly well", md, curves) for md, curves in by_depths.values()]


def _tops(striplog: Any, well: str, scale: float) -> tuple[Top, ...]:
    tops = []
    for interval in striplog:
        described = vars(interval.primary) if interval.components else {}
        name = str(described.get("formation") or described.get("name") or interval.description)
        if not name or interval.base.z < interval.top.z:
            raise InputError(f"Well {well}: the interval at {interval.top.z:g} needs a name, and a base below its top.")
        base = interval.base.z * scale if interval.base.z > interval.top.z else None
        tops.append(Top(name, interval.top.z * scale, base, level_of(str(described.get("level", "")), name)))
    return tuple(tops)
