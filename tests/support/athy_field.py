"""A synthetic field that shares no formula with the example or the toy block.

Porosity follows Athy's law in effective stress, and slowness follows porosity as Raiga-Clemenceau has it. Overpressure
is what the rock kept below a depth of fluid retention, which differs from well to well.
"""

import numpy as np
import pandas as pd
from toy_block import G, las_text

KB, WATER, TD = 30, 150, 3600
UNITS = {"Young": 0, "Middle": 900, "Old": 1900, "Oldest": 2800}


def athy_field(folder, seed, retention=(2100, 2500, 1900, 2700, 2300, 2200, 1600)):
    """Writes wells A0, A1... The last has logs alone. Returns each well's true pore pressure in sg, by depth."""
    random, tables, truth = np.random.default_rng(seed), {name: [] for name in ("wells", "tops", "tests", "mud")}, {}
    (folder / "logs").mkdir(parents=True)
    for number, sealed in enumerate(retention):
        well, md = f"A{number}", np.arange(KB + WATER + 1, TD + 0.1, 0.5)
        burial, (x, y) = md - KB - WATER, random.uniform(0, 8000, 2)
        head = {"x": 450000 + x, "y": 6500000 + y, "crs": "EPSG:23031", "kb_m": KB, "water_depth_m": WATER}
        tables["wells"].append({"well": well, **head, "td_md_m": TD})
        scale = random.uniform(0.95, 1.05)
        tables["tops"] += [{"well": well, "top": name, "md_m": KB + WATER + top * scale} for name, top in UNITS.items()]
        hydrostatic, density = G * 1.03 * (WATER + burial), np.full(len(md), 2.2)
        for _ in range(6):
            overburden = G * (1.03 * WATER + np.cumsum(density) * 0.5)
            normal = overburden - hydrostatic
            stress = np.minimum(normal, 0.85 * np.interp(sealed, burial, normal) + 0.15 * normal)
            porosity = 0.42 * np.exp(-stress / 28)
            density = 2.68 - 1.65 * porosity
        truth[well] = pd.Series((overburden - stress) / (G * md), md)
        noise = random.normal(1, 0.015, (2, len(md)))
        logs = {"DT": 62 / (1 - porosity) ** 2.19 * noise[0], "RHOB": density * noise[1] ** 0.4}
        gamma = np.where(np.sin(md / 9) > 0.93, 35, 105) + random.normal(0, 5, len(md))
        (folder / "logs" / f"{well}.las").write_text(las_text(well, pd.DataFrame({"DEPT": md, **logs, "GR": gamma})))
        if number < len(retention) - 1:
            for depth in (1500, 2700, 3100, 3450):
                weight = truth[well][depth] + random.normal(0, 0.005)
                tables["tests"].append({"well": well, "kind": "RFT", "md_m": depth, "emw_sg": weight})
            for depth in range(400, TD + 1, 100):
                weight = round(truth[well].loc[: depth + 100].max() + 0.1, 2)
                tables["mud"].append({"well": well, "md_m": depth, "mud_weight_sg": weight})
    for name, rows in tables.items():
        pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)
    return truth
