"""Saving a block again in the forms in which people's files come. Each form changes a `Saved` in place."""

import re
from dataclasses import dataclass, field

import lasio
import numpy as np
import openpyxl
import pandas as pd
from pyproj import Transformer

FOOT = 0.3048


@dataclass
class Log:
    well: str
    data: pd.DataFrame
    units: dict
    version: str = "2.0"
    null: str = "-999.25"
    written_null: str = "-999.25"
    ends: str = ""
    edits: list = field(default_factory=list)
    wrapped: bool = False

    def text(self):
        rows = [" ".join(map(repr, row)) for row in self.data.round(7).to_numpy().tolist()]
        for edit in self.edits:
            rows = edit(rows)
        body = "\n".join(row.replace(" ", "\n", 1) if self.wrapped and row[0] != "#" else row for row in rows)
        body = body.replace("nan", self.written_null)
        curves = "".join(f"{name} .{self.units[name]} :\n" for name in self.data)
        name = f"WELL. WELL: {self.well}" if self.version == "1.2" else f"WELL. {self.well} : WELL"
        head = f"~Version\nVERS. {self.version} :\nWRAP. {'YES' if self.wrapped else 'NO'} :\n"
        well = f"~Well\n{self.ends}NULL. {self.null} :\n{name}\n"
        if self.version == "3.0":
            tops = "~Tops_Definition\nTOPN. :\nTOPT.m :\n~Tops_Data | Tops_Definition\nSand,100\n"
            data = f"~Log_Definition\n{curves}~Log_Data | Log_Definition\n{body.replace(' ', ',')}\n"
            return f"{head}DLM. COMMA :\n{well}{data}{tops}"
        return f"{head}{well}~Curve\n{curves}~A\n{body}\n"


class Saved:
    def __init__(self, folder):
        self.tables = {path.stem: pd.read_csv(path) for path in folder.glob("*.csv")}
        self.others = {path.name: path.read_bytes() for path in folder.glob("faults.*")}
        self.logs, self.options, self.above, self.workbook = [], {}, "", False
        for las in map(lasio.read, sorted(folder.glob("logs/*"))):
            units = {curve.mnemonic: curve.unit for curve in las.curves}
            self.logs.append(Log(str(las.well.WELL.value), las.df().reset_index(), units))

    def write(self, folder):
        (folder / "logs").mkdir(parents=True)
        for number, log in enumerate(self.logs):
            (folder / "logs" / f"{number}.las").write_text(log.text())
        for name, content in self.others.items():
            (folder / name).write_bytes(content)
        for name, table in self.tables.items():
            if self.workbook:
                rows = [list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]
                write_workbook(folder / f"{name}.xlsx", Sheet1=[*([each] for each in self.above.splitlines()), *rows])
            else:
                (folder / f"{name}.csv").write_text(self.above + table.to_csv(index=False, **self.options), "utf-8")
        return folder

    def each_table(self, change):
        self.tables = {name: change(table) for name, table in self.tables.items()}

    def set_logs(self, **fields):
        for log in self.logs:
            vars(log).update(fields)

    def edit_rows(self, edit):
        for log in self.logs:
            log.edits.append(edit)

    def recurve(self, **curves):
        """For each curve its new name, its unit, and what its values are multiplied by."""
        for log in self.logs:
            for old, (new, unit, factor) in curves.items():
                if old in log.data:
                    log.data = log.data.assign(**{old: log.data[old] * factor}).rename(columns={old: new})
                    log.units[new] = unit

    def move(self, crs):
        transformer = Transformer.from_crs(self.tables["wells"].crs[0], crs, always_xy=True)
        for table in (each for each in self.tables.values() if "x" in each):
            table["x"], table["y"] = transformer.transform(table.x, table.y)
        self.tables["wells"]["crs"] = crs


def write_workbook(path, **sheets):
    workbook = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def field_units(saved):
    sizes = {"_m": ("_ft", FOOT), "_sg": ("_ppg", 0.1198264273), "_mpa": ("_psi", 0.006894757293)}
    for table in saved.tables.values():
        for name, (old, (new, size)) in ((name, each) for name in list(table) for each in sizes.items()):
            if name.endswith(old):
                table[name.removesuffix(old) + new] = (table.pop(name) / size).round(2 if new == "_ft" else 4)


def usual_headings(saved):
    words = {"well": "Well name", "x": "Easting", "y": "Northing", "crs": "EPSG", "kb": "KB elevation", "td_md": "TD"}
    words |= {
        "top": "Surface",
        "md": "Measured depth",
        "mud_weight": "MW",
        "kind": "Test type",
        "shoe_md": "Shoe depth",
    }

    def usual(heading):
        stem, unit = re.fullmatch(r"(.*?)(?:_(m|ft|sg|ppg|mpa|psi|in))?", heading).groups()
        return words.get(stem, stem.replace("_", " ")) + (f" ({unit})" if unit else "")

    saved.each_table(lambda table: table.rename(columns=usual))


def other_names(saved):
    saved.tables["tops"]["well"] = "NO " + saved.tables["tops"].well
    saved.tables["tops"]["top"] = saved.tables["tops"].top.str.title().str.replace(r" Fm$", " Fm. Top", regex=True)
    for log in saved.logs:
        log.well = log.well.replace("/", "_")


def tops_as_negative_z(saved):
    tops, surveys = saved.tables["tops"], saved.tables["surveys"]
    for well in saved.tables["wells"].itertuples():
        survey, own = surveys[surveys.well == well.well], tops.well == well.well
        md = tops.md_m[own]
        tops.loc[own, "z_m"] = (
            well.kb_m - np.interp(md, survey.md_m, survey.tvd_m) - np.maximum(md - survey.md_m.max(), 0)
        )
    # Bases stay measured, and one of a unit with no thickness would lie a hair above its top.
    tops["base_md_m"] = tops.base_md_m.where(tops.base_md_m > tops.pop("md_m"))


def paths_as_offsets_below_sea_level(saved):
    surveys = saved.tables["surveys"]
    heads = saved.tables["wells"].set_index("well").loc[surveys.well].reset_index()
    surveys["tvdss_m"] = surveys.pop("tvd_m") - heads.kb_m
    surveys["east_m"], surveys["north_m"] = surveys.pop("x") - heads.x, surveys.pop("y") - heads.y


def logs_in_feet(saved):
    saved.recurve(DEPT=("MD", "F", 1 / FOOT))
    for log in saved.logs:
        log.data = log.data.round({"MD": 2})


def jitter(saved):
    for log in saved.logs:
        log.data.iloc[:, 0] += np.random.default_rng(0).uniform(-0.002, 0.002, len(log.data))


def duplicate_mnemonics(saved):
    for log in saved.logs:
        log.data.insert(1, "DTC ", np.nan)
        log.units["DTC "] = "us/ft"


# In the order in which they can be combined.
FORMS = {
    "tops as negative Z": tops_as_negative_z,
    "paths as offsets": paths_as_offsets_below_sea_level,
    "degrees": lambda saved: saved.move("EPSG:4230"),
    "US feet": lambda saved: saved.move("+proj=utm +zone=31 +ellps=intl +units=us-ft"),
    "other names": other_names,
    "field units": field_units,
    "usual headings": usual_headings,
    "case and order": lambda saved: saved.each_table(lambda table: table.iloc[:, ::-1].rename(columns=str.upper)),
    "empty rows": lambda saved: saved.each_table(lambda table: table.reindex([0, -1, *range(1, len(table)), -2])),
    "semicolons": lambda saved: saved.options.update(sep=";", decimal=","),
    "title": lambda saved: setattr(saved, "above", "Well data; block 15\n\n"),
    "byte order mark": lambda saved: setattr(saved, "above", "\ufeff" + saved.above),
    "xlsx": lambda saved: setattr(saved, "workbook", True),
    "jitter": jitter,
    "duplicate mnemonics": duplicate_mnemonics,
    "curve names and units": lambda saved: saved.recurve(
        DTC=("AC", "us/m", 1 / FOOT), RHOB=("ZDEN", "kg/m3", 1000), RDEP=("LLD", "OHMM", 1), CALI=("CAL", "mm", 25.4)
    ),
    "logs in feet": logs_in_feet,
    "tenths of an inch": lambda saved: saved.recurve(DEPT=("DEPTH", ".1IN", 120 / FOOT)),
    "bottom-up": lambda saved: saved.edit_rows(lambda rows: rows[::-1]),
    "a row out of order": lambda saved: saved.edit_rows(lambda rows: [*rows[:9], *rows[10:99], rows[9], *rows[99:]]),
    "repeated depths": lambda saved: saved.edit_rows(lambda rows: rows[:200] + rows[190:]),
    "a short row": lambda saved: saved.edit_rows(lambda rows: [*rows[:500], rows[500].rsplit(" ", 2)[0], *rows[501:]]),
    "comments": lambda saved: saved.edit_rows(lambda rows: [*rows[:300], "# tool stuck", *rows[300:]]),
    "undeclared nulls": lambda saved: saved.set_logs(written_null="-9999"),
    "a null that is no number": lambda saved: saved.set_logs(null="****", written_null="****"),
    "wrong STRT, STOP and STEP": lambda saved: saved.set_logs(ends="STRT. 0 :\nSTOP. 10 :\nSTEP. 7 :\n"),
    "wrapped": lambda saved: saved.set_logs(wrapped=True),
    "version 1.2": lambda saved: saved.set_logs(version="1.2"),
    "version 3.0 with several sections": lambda saved: saved.set_logs(version="3.0"),
}
