"""Blocks and wells from objects in memory: welly's logs, striplog's tops and pandas' tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block, Fault
from mww_plugin.block.checks.stray_tops import without_stray_tops
from mww_plugin.block.findings import FindingError
from mww_plugin.block.interpretations import is_of_curves
from mww_plugin.block.names import well_key
from mww_plugin.block.settings import Settings
from mww_plugin.block.striplogs import read_striplog
from mww_plugin.block.surface import Surface
from mww_plugin.block.tops import Top
from mww_plugin.block.well import RECORD_COLUMNS, Well
from mww_plugin.block.welly_wells import depth_scale, read_welly
from mww_plugin.common.errors import InputError, errors_in
from mww_plugin.common.units import to_metric
from mww_plugin.formats.folder.opening import block_from_tables
from mww_plugin.formats.folder.settings_file import merge_settings
from mww_plugin.formats.maps.faults import read_faults
from mww_plugin.formats.tables.interpretation_table import read_interpretations
from mww_plugin.formats.tables.record_tables import Records
from mww_plugin.formats.tables.table import Table
from mww_plugin.formats.tables.velocity_table import read_velocities

if TYPE_CHECKING:
    import welly
    from striplog import Striplog

_DEVIATED = 5.0  # degrees; a straight hole at this angle is 0.4% longer than it is deep


def block_from_welly(
    project: "Iterable[welly.Well]",
    tops: "Mapping[str, Striplog]",
    *,
    wells: pd.DataFrame,
    faults: Sequence[Fault] | str | Path = (),
    surfaces: Sequence[Surface] = (),
    settings: Settings | Mapping[str, Any] | None = None,
    tops_unit: str = "m",
    **tables: pd.DataFrame,
) -> Block:
    """A block from a `welly.Project`, and a `Striplog` of measured depths for each well's name.

    `wells` and any other table of a block, such as `surveys=` or `mud=`, are laid out as their files. With no
    `surveys`, a welly well's own deviation is its path. `faults` are a map file, or `Fault`s in the block's CRS.
    An interval is named by its first component's `formation` or `name`, else by its description.
    """
    block = block_from_tables({"wells": wells, **tables})
    logged = [(block[_name_in(block, each)], each) for each in project]
    deviated = {well: each for well, each in logged if _is_deviated(each) and not well.path.inclination.any()}
    if deviated and "surveys" in tables:
        raise InputError(f"Well {next(iter(deviated)).name} is deviated, but has no rows in surveys. Add them.")
    if deviated:
        surveys = pd.concat([_survey(each).assign(well=well.name) for well, each in deviated.items()])
        block = block_from_tables({"wells": wells, "surveys": surveys, **tables})
    changes: dict[str, dict[str, Any]] = {name: {"log_sources": ()} for name in block.names}
    for well, each in logged:
        changes[well.name]["log_sources"] += read_welly(each)
    for name, striplog in tops.items():
        changes[block[name].name]["picks"] = _picks(striplog, name, tops_unit)
    filled = [_changed(well, changes[well.name]) for well in block]
    filled, findings = without_stray_tops(filled, "tops")
    return replace(
        block,
        wells=tuple(filled),
        findings=(*block.findings, *findings),
        faults=read_faults(Path(faults), block.crs) if isinstance(faults, str | Path) else tuple(faults),
        surfaces=tuple(surfaces),
        settings=merge_settings(settings.as_set() if isinstance(settings, Settings) else settings or {}),
    )


def edit_well(
    well: Well, *, logs: "welly.Well | None" = None, tops: "Striplog | None" = None, **tables: pd.DataFrame
) -> Well:
    """A new well, with these in place of its own logs, tops in metres, or tables such as `tests=` and `mud=`.

    A table is laid out as the well's own or as its file. It is checked as the file is, and a bad row raises.
    Give the new well to `block.with_well`, or to `predict` as its target.
    """
    changes: dict[str, Any] = {name: _records(well, name, table) for name, table in tables.items()}
    if "interpretations" in tables:
        changes["doubts"] = tuple(each for each in well.doubts if not is_of_curves(each))
    if logs is not None:
        changes["log_sources"] = read_welly(logs)
    if tops is not None:
        changes["picks"] = _picks(tops, well.name, "m")
    return _changed(well, changes)


def _changed(well: Well, changes: dict[str, Any]) -> Well:
    """What a planned well has set aside stays so."""
    aside = well.set_aside
    own = {name: value for name, value in changes.items() if name not in aside}
    return replace(well, **own, set_aside={name: changes.get(name, value) for name, value in aside.items()})


def _records(well: Well, name: str, given: pd.DataFrame) -> pd.DataFrame:
    if name not in RECORD_COLUMNS:
        raise InputError(f"A well has no table called {name}. Choose among {', '.join(RECORD_COLUMNS)}.")
    given = given.drop(columns="row", errors="ignore").rename(columns={"md_m": "shoe_md_m"} if name == "casing" else {})
    table = Table(f"the {name} table", given.assign(well=given.get("well", well.name)).to_csv(index=False), layout=name)
    rows = [row for row in table if well_key(row.text("well") or well.name) == well_key(well.name)]
    if len(table) and not rows:
        raise InputError(f"The {name} table has no row of well {well.name}. Check its column of wells.")
    readers = {"velocities": read_velocities, "interpretations": read_interpretations}
    read = readers.get(name) or Records(name, table).read
    records, findings = read(rows, well.name, well.path, well.datum)
    if dropped := [finding for finding in findings if finding.severity != "suspect"]:
        raise FindingError(replace(dropped[0], severity="error"))
    return pd.DataFrame(records)


def _picks(striplog: "Striplog", well: str, unit: str) -> tuple[Top, ...]:
    scale = to_metric("length", unit)
    if scale is None:
        raise InputError(f"tops_unit is {unit!r}. Give m or ft.")
    with errors_in(f"Well {well}"):
        return read_striplog(striplog, scale)


def _name_in(block: Block, logged: "welly.Well") -> str:
    names = [str(name) for name in (logged.name, logged.uwi) if name]
    return next((name for name in names if name in block), " ".join(names[:1]))


def _is_deviated(logged: "welly.Well") -> bool:
    deviation = logged.location.deviation
    return bool(logged.data) and deviation is not None and np.asarray(deviation)[:, 1].max() > _DEVIATED


def _survey(logged: "welly.Well") -> pd.DataFrame:
    """welly gives a deviation no unit, so it is taken to share that of the logs' depths."""
    scale = depth_scale(next(iter(logged.data.values())), logged.name)
    stations = np.asarray(logged.location.deviation) * (scale, 1, 1)
    return pd.DataFrame(stations, columns=["md_m", "inclination_deg", "azimuth_deg"]).drop_duplicates("md_m")
