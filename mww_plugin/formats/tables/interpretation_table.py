"""interpretations.csv: the user's own curves, and pinned reservoirs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.well import Well, record_array
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.files import job_table, rows_of_well
from mww_plugin.formats.tables.headings import INTERPRETED
from mww_plugin.formats.tables.table import NoHeaderError, Row
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import mud_pressure

_LIGHTEST = 0.34  # sg; the heaviest mud weighs less than this if its sg is taken for ppg
_FEET = 2.5  # a curve that ends this many times deeper than TD is in feet


def read_interpretations(rows: Sequence[Row], well: str, path: WellPath, datum: Datum) -> tuple[Array, list[Finding]]:
    """One well's rows, in the order of the file. Without one of them a curve would be another, so all go or none."""
    records, seen = [], Counter[tuple[object, ...]]()
    has_curves = not all(map(_is_blank, rows))
    for row in rows:
        try:
            if row.used and not (has_curves and _is_blank(row)):
                records.append(record := _record(row, path, datum))
                for name in _curves_in(record) if record["fluid_density_sg"] is None else ():
                    place = name, record["md_m"], record["tvdss_m"]
                    seen[place] += 1
                    if seen[place] > 2:
                        raise InputError(f"it is the third {name}_sg at this depth. Two make a step; remove the rest.")
        except InputError as error:
            message = f"{str(error).removeprefix(f'{row.table.name}: ')} Until then none of the well's curves is used."
            return record_array("interpretations"), [Finding("error", row.table.name, row.number, well, message)]
    return record_array("interpretations", records), list(_unread_columns(rows, well))


def _unread_columns(rows: Sequence[Row], well: str) -> Iterator[Finding]:
    """A column of weights under a heading that is not known may have been meant as a curve."""
    for heading in rows[0].table.headings if rows else ():
        stem, _, unit = heading.rpartition("_")
        if stem not in (*INTERPRETED, "fluid_density", "") and to_metric("density", unit):
            message = f"its column {heading} is not read. The curves are {', '.join(INTERPRETED)}, each with its unit."
            yield Finding("dropped", rows[0].table.name, None, well, message, "unread curve")


def read_curve_file(path: Path, well: Well) -> pd.DataFrame:
    """A well's rows of a file like interpretations.csv, which needs no column of wells. A bad row is an error."""
    try:
        table, _ = job_table(path, "", "interpretations", "md")
    except NoHeaderError:
        table, _ = job_table(path, "", "interpretations", "tvdss")
    rows = rows_of_well(table, well.name, "curves", "md_m and pore_sg")
    records, faults = read_interpretations(rows, well.name, well.path, well.datum)
    if faults and not len(records):
        raise FindingError(faults[0])
    return pd.DataFrame(records)


def _is_blank(row: Row) -> bool:
    """An exported curve has rows of nulls, which are no points of it."""
    with suppress(InputError):
        weights = (_weight(row, name, 1.0) for name in (*INTERPRETED, "fluid_density"))
        return all(each is None for each in weights)
    return False


def _curves_in(record: dict[str, object]) -> list[str]:
    return [name for name in INTERPRETED if record[f"{name}_sg"] is not None]


def _record(row: Row, path: WellPath, datum: Datum) -> dict[str, object]:
    table = row.table
    md = row.optional(table.field("md"))
    tvdss = row.optional(table.field("tvdss")) if md is None else None
    if md is None and tvdss is None and (below_floor := row.optional(table.quantity("tvd", "length"))) is not None:
        tvdss = below_floor - datum.kb
    if md is not None:
        tvd = float(path.tvd_at(md))
    elif tvdss is not None:
        tvd = tvdss + datum.kb
    else:
        raise InputError("the row has no md_m, tvdss_m or tvd_m. Give one.")
    if tvd < 0:
        raise InputError("its depth is above the drill floor. Depths count downwards, tvdss_m too; correct it.")
    if (md or tvd) > _FEET * path.td:
        raise InputError(f"its depth is far below TD, {path.td:,.0f} m. If it is in feet, say so in the heading.")
    record: dict[str, object] = {"md_m": md, "tvdss_m": tvdss, "use": True, "row": row.number}
    record |= {each.name: row.optional(each) for each in map(table.field, ("fluid_density", "contact_tvdss"))}
    record |= {heading: row.text(heading) for heading in ("formation", "author", "remark")}
    is_pin = record["fluid_density_sg"] is not None
    for name in INTERPRETED:
        weight = record[f"{name}_sg"] = _weight(row, name, tvd)
        if weight is not None and weight < _LIGHTEST and name != "collapse" and not is_pin:
            raise InputError(f"{name}_sg of {weight:.2f} is far lighter than water. Check its unit.")
    if not (given := _curves_in(record)):
        raise InputError(f"the row has none of {', '.join(f'{name}_sg' for name in INTERPRETED)}. Check the headings.")
    if is_pin and ("pore" not in given or not all(name.startswith("pore") for name in given)):
        raise InputError("a row with a fluid pins a reservoir. Give it pore_sg, and put the stresses on other rows.")
    if record["contact_tvdss_m"] is not None and not is_pin:
        raise InputError("a contact needs the fluid_density_sg above it. Add that.")
    return record


def _weight(row: Row, name: str, tvd: float) -> float | None:
    """In sg, from a column of weights or else from one of pressures."""
    field = row.table.field(name)
    if (weight := row.optional(field)) is not None:
        return weight
    pressure = row.optional(row.table.quantity(name, "pressure") or row.table.quantity(f"{name}_pressure", "pressure"))
    return None if pressure is None else field.check(pressure / float(mud_pressure(1.0, np.asarray(max(tvd, 1.0)))))
