"""The drilling record: tests.csv, mud.csv, casing.csv and cores.csv. A bad row is dropped, and reported."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.names import well_key
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.well import TEST_KINDS, Well, record_table
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import LARGEST_TABLE, Quantity, Row, Table, as_heading, read_bytes
from mww_plugin.physics.overburden import mud_pressure

MUD_RANGE = (0.7, 2.8)
_PAST_TD = 30.0  # drillers' and loggers' depths differ by this much
_KINDS = {kind.lower(): kind for kind in TEST_KINDS} | {
    **dict.fromkeys(("leak_off", "leak_off_test", "leakoff"), "LOT"),
    **dict.fromkeys(("elot", "extended_leak_off_test"), "XLOT"),
    **dict.fromkeys(("losses", "lost_circulation"), "loss"),
    "formation_integrity_test": "FIT",
    "fmt": "RFT",
}

Record = dict[str, object]
RowReader = Callable[[Row, float], Record]


def _within(value: float | None, quantity: Quantity, lowest: float, highest: float) -> float:
    if value is not None and not lowest <= value <= highest:
        raise InputError(f"{quantity.name} of {value:.4g} is outside {lowest:g} to {highest:g}. Check it and its unit.")
    return np.nan if value is None else value


def _year(row: Row) -> float:
    day = row.date("date") or row.date("year")
    return day.year if day else np.nan


def _tests(table: Table) -> RowReader:
    table.require("kind")
    pressure = table.quantity("pressure", "pressure")
    weight = table.quantity("emw", "density", required=not pressure)

    def read(row: Row, tvd: float) -> Record:
        kind = _KINDS.get(as_heading(row.text("kind")))
        if kind is None:
            raise InputError(f"kind {row.text('kind')[:20]!r} is not one of {', '.join(TEST_KINDS)}.")
        per_sg = float(mud_pressure(1.0, np.asarray(tvd)))
        measured = row.optional(pressure)
        emw = _within(row.required(weight) if measured is None else measured / per_sg, weight, 0.05, 3.5)
        if abs((row.optional(weight) or emw) / emw - 1) > 0.05:
            raise InputError(f"its pressure gives {emw:.2f} sg, which is not its {weight.name}. Correct or remove one.")
        return {"kind": kind, "pressure_mpa": emw * per_sg}

    return read


def _mud(table: Table) -> RowReader:
    weight = table.quantity("mud_weight", "density", required=True)
    return lambda row, tvd: {"mud_weight_sg": _within(row.required(weight), weight, *MUD_RANGE)}


def _casing(table: Table) -> RowReader:
    size, depth = table.quantity("hole", "diameter"), table.quantity("hole_md", "length")
    return lambda row, tvd: {
        "hole_in": _within(row.optional(size), size, 2, 50),
        "hole_md_m": _within(row.optional(depth), depth, 0, np.inf),
    }


def _cores(table: Table) -> RowReader:
    limits = (
        (table.quantity("ucs", "pressure"), 0.1, 600),
        (table.quantity("friction", "angle"), 3, 65),
        (table.quantity("youngs", "pressure"), 100, 150_000),
        (table.plain("poisson"), 0.01, 0.5),
    )
    return lambda row, tvd: {each.name: _within(row.optional(each), each, low, high) for each, low, high in limits}


RECORD_READERS = {"tests": _tests, "mud": _mud, "casing": _casing, "cores": _cores}


class Records:
    """One table of the drilling record, by its name in `RECORD_READERS`."""

    def __init__(self, name: str, table: Table) -> None:
        self.name, self.table = name, table
        self._md = table.quantity("shoe_md" if name == "casing" else "md", "length", required=True)
        self._read_row = RECORD_READERS[name](table)

    def read(self, rows: Sequence[Row], well: str, path: WellPath, datum: Datum) -> tuple[pd.DataFrame, list[Finding]]:
        records, findings, mudline = [], [], path.md_at(datum.mudline)
        for row in rows:
            try:
                md = row.required(self._md)
                if not max(mudline - 5, 1) <= md <= path.td + _PAST_TD:
                    raise InputError(
                        f"{md:,.0f} m is outside the hole, which runs from {mudline:,.0f} to {path.td:,.0f} m."
                    )
                values = self._read_row(row, float(path.tvd_at(md)))
                try:
                    values["year"] = _year(row)
                except InputError as error:
                    findings.append(Finding("dropped", self.table.name, row.number, well, f"only its date: {error}"))
                records.append({"md_m": md, **values, "use": row.used, "row": row.number})
            except InputError as error:
                findings.append(Finding("dropped", self.table.name, row.number, well, str(error)))
        return record_table(self.name, records), findings


def read_mud_programme(source: Path | pd.DataFrame, well: Well) -> pd.DataFrame:
    """A file like mud.csv, with or without its column of wells. Here a bad row is an error."""
    if isinstance(source, Path):
        table = Table(source.name, read_bytes(source, LARGEST_TABLE), anchor="md", layout="mud")
    else:
        table = Table("the mud table", source.to_csv(index=False).encode(), anchor="md", layout="mud")
    md, read = table.quantity("md", "length", required=True), _mud(table)
    records = []
    for row in table:
        try:
            if well_key(row.text("well") or well.name) == well_key(well.name) and row.used:
                records.append({"md_m": row.required(md), **read(row, 0.0), "use": True, "row": row.number})
        except InputError as error:
            raise FindingError(Finding("error", table.name, row.number, well.name, str(error))) from None
    if not records:
        raise InputError(f"{table.name} has no mud weights for well {well.name}. Add rows of md_m and mud_weight_sg.")
    return record_table("mud", records)
