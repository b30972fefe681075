"""A small synthetic block with known pressure, independent of the example's generator. Tests edit its tables."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

G = 0.00980665
FOOT = 0.3048
UNITS = ["Cover", "Upper Shale", "Middle Sand", "Seal", "Reservoir", "Deep Shale"]
TOPS = np.array([0, 600, 1300, 1500, 2300, 2450])
SANDS = [2, 4]
TD = 3000


def slowness(law, stress, peak):
    """Shale slowness under each of three laws, from present and greatest past effective stress."""
    if law == "athy":
        return 62 + 128 * np.exp(-stress / 24)
    equivalent = stress if law == "loading" else peak * (stress / peak) ** (1 / 3.5)
    return 304800 / (1524 + 130 * equivalent**0.76)


@dataclass
class Toy:
    """Wells W0, W1... in a row, each with its own structure and pressure. `peaks` are their deep gradients in sg."""

    peaks: tuple = (1.45, 1.35, 1.55, 1.4, 1.5, 1.3, 1.45)
    law: str = "athy"
    offshore: bool = True
    seed: int = 0
    tables: dict = field(default_factory=dict)
    logs: dict = field(default_factory=dict)
    truth: dict = field(default_factory=dict)

    def __post_init__(self):
        records = {name: [] for name in ("wells", "tops", "tests", "mud")}
        for number, peak in enumerate(self.peaks):
            self._add_well(records, f"W{number}", number, peak)
        self.tables = {name: pd.DataFrame(rows) for name, rows in records.items()}

    def _add_well(self, records, well, number, peak):
        random = np.random.default_rng([self.seed, number])
        kb, water = (25, 100) if self.offshore else (8, 0)
        datum = {"kb_m": 25, "water_depth_m": 100} if self.offshore else {"kb_m": 308, "ground_m": 300}
        place = {"x": 450000 + 1500 * number, "y": 6500000 + 900 * (number % 3), "crs": "EPSG:23031"}
        records["wells"].append({"well": well, **place, **datum, "td_md_m": TD})
        tops = np.round(kb + water + TOPS * random.uniform(0.92, 1.08) + (TOPS > 0) * random.normal(0, 15, len(TOPS)))
        records["tops"] += [{"well": well, "top": name, "md_m": md} for name, md in zip(UNITS, tops, strict=True)]

        md = np.arange(kb + water + 1, TD + 0.1, 0.5)
        burial, unit = md - kb - water, np.searchsorted(tops, md, side="right") - 1
        place_in_column = np.interp(md, [*tops, tops[-1] + 2000], [*TOPS, TOPS[-1] + 2000])
        sand = np.isin(unit, SANDS) & (np.sin(place_in_column / 7) > -0.3)
        hydrostatic = G * 1.03 * (water + burial)
        pore = hydrostatic + np.interp(place_in_column, [1500, 2250], [0, 1]) * (G * peak * md - hydrostatic)
        density = 2.62 - 0.7 * np.exp(-burial / 1900)
        for _ in range(4):
            overburden = G * (1.03 * water + np.cumsum(density) * 0.5)
            stress = np.maximum(overburden - pore, 0.1)
            greatest = np.maximum(overburden - hydrostatic, 0.1) if self.law == "unloading" else stress
            density = 2.62 - 0.7 * np.exp(-greatest / 22)
        shale = slowness(self.law, stress, greatest) * np.exp(
            random.normal(0, 0.005) + 0.01 * np.sin(place_in_column / 40)
        )
        self.logs[well] = pd.DataFrame(
            {
                "DEPT": md,
                "DT": np.where(sand, 0.85, 1) * shale * random.normal(1, 0.015, len(md)),
                "RHOB": density + random.normal(0, 0.015, len(md)),
                "GR": np.where(sand, 30, 105) + random.normal(0, 5, len(md)),
                "RT": (160 / shale) ** 1.5 * random.normal(1, 0.03, len(md)),
            }
        )[burial > 250]
        self.truth[well] = pd.Series(pore / (G * md), md)

        for depth in (tops[2] + 60, tops[4] + 25, tops[4] + 90):
            pressure = np.interp(depth, md, pore) + random.normal(0, 0.1)
            records["tests"].append({"well": well, "kind": "RFT", "md_m": depth, "emw_sg": pressure / (G * depth)})
        for depth in (tops[1] + 100, tops[3] + 100, tops[4] - 100):
            leak_off = np.interp(depth, md, pore + 0.85 * stress) / (G * depth) + random.normal(0, 0.03)
            records["tests"].append({"well": well, "kind": "LOT", "md_m": depth, "emw_sg": leak_off})
        for depth in range(300, TD + 1, 100):
            weight = round(self.truth[well].loc[: depth + 150].max() + 0.1, 2)
            records["mud"].append({"well": well, "md_m": depth, "mud_weight_sg": weight})

    def drop(self, table, where):
        self.tables[table] = self.tables[table].query(f"not ({where})")
        return self

    def add(self, table, **row):
        self.tables[table] = pd.concat([self.tables.get(table), pd.DataFrame([row])], ignore_index=True)
        return self

    def write(self, folder, *, feet=False):
        (folder / "logs").mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            (in_field_units(table) if feet else table).to_csv(folder / f"{name}.csv", index=False)
        for well, logs in self.logs.items():
            scaled = logs.assign(DEPT=logs.DEPT / FOOT) if feet else logs
            (folder / "logs" / f"{well}.las").write_text(las_text(well, scaled, DEPT="ft" if feet else "m"), "utf-8")
        return folder


def in_field_units(table):
    for old, new, size in (("_m", "_ft", FOOT), ("_sg", "_ppg", 0.1198264273)):
        for name in [name for name in table if name.endswith(old)]:
            table = table.assign(**{name: table[name] / size}).rename(columns={name: name[: -len(old)] + new})
    return table


def las_text(well, logs, **units):
    units = {"DEPT": "m", "DT": "us/ft", "RHOB": "g/cm3", "GR": "gAPI", "RT": "ohm.m", **units}
    curves = "".join(f"{name}.{units.get(name, '')} :\n" for name in logs)
    data = logs.to_csv(sep=" ", header=False, index=False, float_format="%.5f", na_rep="-999.25")
    return f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nNULL. -999.25 :\nWELL. {well} :\n~Curve\n{curves}~ASCII\n{data}"
