"""velocities.csv: seismic interval velocity along wells, planned or drilled."""

import re
from collections.abc import Sequence

import numpy as np

from mww_plugin.block.findings import Finding
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.well import record_array
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import Quantity, Row, Table
from mww_plugin.physics.arrays import Array

_TIME = re.compile(r"(twt|owt|time|two_way|one_way).*|.*_(ms|msec|s|sec)")
_RMS = re.compile(r"(.*_)?v?(rms|nmo|stack|stacking|avg|average)(_.*)?")
_SECONDS = 15.0  # no record is longer


def read_velocities(rows: Sequence[Row], well: str, path: WellPath, datum: Datum) -> tuple[Array, list[Finding]]:
    """One well's rows inside its hole. A finding without a row says why none of them can be used."""
    if not rows:
        return record_array("velocities"), []
    findings: list[Finding] = []
    try:
        return record_array("velocities", _records(rows, well, path, datum, findings)), findings
    except InputError as error:
        name = rows[0].table.name
        return record_array("velocities"), [Finding("dropped", name, None, well, str(error).removeprefix(f"{name}: "))]


def _records(
    rows: Sequence[Row], well: str, path: WellPath, datum: Datum, findings: list[Finding]
) -> list[dict[str, object]]:
    table = rows[0].table
    measured, subsea, velocity = _columns(table)
    deepest, mudline = np.maximum.accumulate(path.tvd) - datum.kb, path.md_at(datum.mudline)
    records, depths = [], []
    for row in rows:
        try:
            if not row.used or (speed := row.optional(velocity)) is None:
                continue
            md = row.optional(measured)
            depths.append(row.required(subsea or measured) if md is None else md)
        except InputError as error:
            findings.append(Finding("dropped", table.name, row.number, well, str(error)))
            continue
        md = float(np.interp(depths[-1], deepest, path.md, left=-1, right=np.inf)) if md is None else md
        if mudline <= md <= path.td + 1:
            source = row.text("source").lower()
            records.append({"md_m": md, "velocity_m_s": speed, "source": source, "use": True, "row": row.number})
    # Rows in feet per second stay within the limits only in the slowest rock.
    if len(findings) > 0.3 * len(rows):
        raise InputError(
            f"{len(findings)} of its {len(rows)} rows are bad. Row {findings[0].row}: {findings[0].message}"
        )
    if len(depths) > 1 and np.abs(depths).max() < _SECONDS:
        raise InputError("its depths look like times in seconds. Give depths, or convert the table with `mww import`.")
    if depths and not records:
        raise InputError("none of its depths lies in the hole. Depths count downwards, tvdss_m too; check their unit.")
    return records


def _columns(table: Table) -> tuple[Quantity, Quantity, Quantity]:
    measured, subsea, velocity = map(table.field, ("md", "tvdss", "velocity"))
    headings = [each for each in table.headings if not each.startswith("v")]
    if not (measured or subsea):
        if times := [each for each in headings if _TIME.fullmatch(each)]:
            raise InputError(
                f"{times[0]} is a time, not a depth. Add md_m or tvdss_m, or convert it with `mww import`."
            )
        raise InputError("there is no column md_m or tvdss_m. Add one.")
    if not velocity:
        if rms := [each for each in table.headings if _RMS.fullmatch(each)]:
            raise InputError(f"{rms[0]} is not an interval velocity. Convert it with `mww import`.")
        raise InputError("there is no column velocity_m_s or velocity_ft_s. Add one, with the interval velocity.")
    return measured, subsea, velocity
