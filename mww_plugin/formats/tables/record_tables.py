"""The drilling record: tests.csv, mud.csv, casing.csv, cores.csv and events.csv. A bad row is dropped, and reported."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.findings import Finding
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.block.well import RECORD_COLUMNS, TEST_KINDS, Well, record_array, record_table
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.drilling_words import kind_of_event, type_of_mud, unknown_event
from mww_plugin.formats.tables.files import error_context, job_table, rows_of_well
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.formats.tables.table import Row, Table
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.overburden import mud_pressure

RECORD_READERS = ("tests", "mud", "casing", "cores", "events")
_PAST_TD = 30.0  # drillers' and loggers' depths differ by this much
_NEAR_TD = 0.7  # of TD; North Sea wells that list a deeper re-entry's mud reach 0.62 if that is taken as feet
_KINDS = {
    "XLOT": "xlot?|elot|extended leak ?off",
    "LOT": "lots?|leak ?offs?",
    "FIT": "fits?|formation integrity",
    "RFT": "rft|fmt",
    "MDT": "mdt|rci|xpt|rdt",
    "DST": "dsts?|drill ?stem",
    "kick": "kicks?|influx",
    "loss": "loss|losses|lost circulation",
}


@lru_cache(maxsize=1024)
def kind_of_test(text: str) -> str:
    """The one kind of test that a cell or a title names, or nothing."""
    words = re.sub(r"[\W\d_]+", " ", text.lower())
    kinds = [
        kind for kind, pattern in _KINDS.items() if re.search(rf"(?<!no )\b({pattern})\b(?! (off|tol|dri))", words)
    ]
    return kinds[0] if len(kinds) == 1 or kinds == ["XLOT", "LOT"] else ""


def unknown_kind(text: str) -> InputError:
    """The refusal of a kind of test."""
    return InputError(f"kind {text[:20]!r} is not one of {', '.join(TEST_KINDS)}.")


class Records:
    """One table of the drilling record. Of the columns that its layout declares, those that a well keeps are read."""

    def __init__(self, name: str, table: Table) -> None:
        self.name, self.table = name, table
        self.md = table.field("shoe_md" if name == "casing" else "md")
        kept = [
            each for each in LAYOUTS[name].values() if each.name in RECORD_COLUMNS[name][1:] and each.stem != "year"
        ]
        self._numbers = [(table.field(each.stem), each.required) for each in kept if each.kind and not each.spare]
        self._spares = list(filter(None, (table.field(each.stem) for each in kept if each.kind and each.spare)))
        self._texts = [each.stem for each in kept if not each.kind]
        self._is_dated = "year" in RECORD_COLUMNS[name] and not {"date", "year"}.isdisjoint(table.headings)
        if name in ("tests", "events"):
            table.require("kind")
        if name == "tests":
            table.quantity("emw", "density", required=not table.field("pressure"))
            self._weight = table.field("emw")

    def read(self, rows: Sequence[Row], well: str, path: WellPath, datum: Datum) -> tuple[Array, list[Finding]]:
        """One well's records as a `record_array`, and what was dropped."""
        if not rows:
            return record_array(self.name), []
        records, findings, mudline = [], list[Finding](), path.md_at(datum.mudline)
        outside, shallowest, deepest = [], max(mudline - 5, 1), path.td + _PAST_TD
        for row in rows:
            try:
                md = row.required(self.md)
                if md > deepest and row.used:
                    outside.append(md)
                if not shallowest <= md <= deepest:
                    raise InputError(
                        f"{md:,.0f} m is outside the hole, which runs from {mudline:,.0f} to {path.td:,.0f} m."
                    )
                record = self.record(row, md)
                if self.name == "tests":
                    record |= self._test(row, float(path.tvd_at(md)))
                faults = self._add_spares(row, record)
                if self.name == "events":
                    record |= _event(row, md, record.get("base_md_m"), path.td)
                records.append(record)
            except InputError as error:
                faults = [str(error)]
            findings += (Finding("dropped", self.table.name, row.number, well, fault) for fault in faults)
        # If they are in feet, those that happen to fall inside the hole lie at over three times their depth.
        is_often = self.name != "casing" and len(outside) >= max(2, len(records) / 2)
        if is_often and _NEAR_TD * path.td < max(outside) * FOOT <= deepest:
            message = f"its depths reach {max(outside):,.0f} m, but TD is {path.td:,.0f} m, so they seem to be in feet."
            message += " None of its rows is used. Correct them, or TD."
            records, findings = [], [Finding("dropped", self.table.name, rows[0].number, well, message, "rows in feet")]
        return record_array(self.name, records), findings

    def record(self, row: Row, md: float) -> dict[str, object]:
        """The row's cells, by their metric names."""
        numbers = {each.name: row.required(each) if needed else row.optional(each) for each, needed in self._numbers}
        texts = {heading: row.text(heading) for heading in self._texts}
        if "mud_type" in texts:
            texts["mud_type"] = type_of_mud(texts["mud_type"])
        return {"md_m": md, **numbers, **texts, "use": row.used, "row": row.number}

    def _add_spares(self, row: Row, record: dict[str, object]) -> list[str]:
        """Add the cells that a record can do without, and say which of them could not be read."""
        faults = []
        for quantity in self._spares:
            try:
                record[quantity.name] = row.optional(quantity)
            except InputError as error:
                faults.append(f"only its {quantity.name}: {error}")
        try:
            if self._is_dated and (day := row.date("date") or row.date("year")):
                record["year"] = day.year
        except InputError as error:
            faults.append(f"only its date: {error}")
        return faults

    def _test(self, row: Row, tvd: float) -> dict[str, object]:
        if not (kind := kind_of_test(row.text("kind"))):
            raise unknown_kind(row.text("kind"))
        per_sg, measured = float(mud_pressure(1.0, np.asarray(tvd))), row.optional(self._numbers[0][0])
        emw = row.required(self._weight) if measured is None else self._weight.check(measured / per_sg)
        if abs((row.optional(self._weight) or emw) / emw - 1) > 0.05:
            raise InputError(f"its pressure gives {emw:.2f} sg, which is not its emw_sg. Correct or remove one.")
        return {"kind": kind, "pressure_mpa": emw * per_sg}


def _event(row: Row, md: float, other_end: object, td: float) -> dict[str, object]:
    """An interval that was met on the way out of the hole is often written from its base up."""
    if not (kind := kind_of_event(row.text("kind"))):
        raise unknown_event(row.text("kind"))
    end = other_end if isinstance(other_end, float) and other_end > 0 else md
    if end > td + _PAST_TD:
        raise InputError(f"its base, at {end:,.0f} m, is below TD, at {td:,.0f} m.")
    return {"kind": kind, "md_m": min(md, end), "base_md_m": max(md, end)}


def read_mud_programme(source: Path | pd.DataFrame, well: Well) -> pd.DataFrame:
    """A file like mud.csv, with or without its column of wells, and with `hole_in`. Here a bad row is an error."""
    table, _ = job_table(source, "the mud table", "mud", "md")
    reader, records, holes = Records("mud", table), [], {}
    if not table.field("hole") and "hole_size" in meanings_in(table.headings, "mud"):
        raise InputError(f"{table.name}: the size of the hole has no unit. Name its column hole_in or hole_mm.")
    for row in rows_of_well(table, well.name, "mud weights", "md_m and mud_weight_sg"):
        with error_context(row, well=well.name):
            records.append(reader.record(row, row.required(reader.md)))
            holes[row.number] = row.optional(table.field("hole"))
            # Left empty, it would take the type above it, and perhaps with that the strength shown in oil.
            if row.text("mud_type") and not records[-1]["mud_type"]:
                raise InputError(f"mud_type {row.text('mud_type')[:30]!r} is not known. Write oil or water.")
    programme = record_table("mud", records)
    return programme.assign(hole_in=programme.row.map(holes).astype(float))
