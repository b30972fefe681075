"""Small blocks of dipping layers, whose tops are known everywhere."""

import pandas as pd

EAST, NORTH = 500_000.0, 6_500_000.0
LAYERS = [
    ("Upper Gp", 1, 100),
    ("Middle Gp", 1, 1000),
    ("Ash Fm", 3, 1000),
    ("Birch Fm", 3, 1200),
    ("Lower Gp", 1, 2000),
]
SPOTS = [(0, 0), (4000, 0), (0, 4000), (4000, 4000), (2000, -1500), (2000, 5500)]


def true_depth(flat, east):
    return flat if flat == 100 else flat + 0.05 * east


def layered_tables(spots=SPOTS):
    """Wells W0, W1, ... at these spots, and the planned well P between them."""
    names = [f"W{number}" for number in range(len(spots))]
    wells = pd.DataFrame(
        [(name, EAST + x, NORTH + y) for name, (x, y) in zip([*names, "P"], [*spots, (1000, 2000)], strict=True)],
        columns=["well", "x", "y"],
    ).assign(crs="EPSG:32631", kb_m=25.0, water_depth_m=100.0, td_md_m=3000.0)
    tops = [
        (name, top, true_depth(flat, x) + 25, "group" if level == 1 else "formation")
        for name, (x, _) in zip(names, spots, strict=True)
        for top, level, flat in LAYERS
    ]
    return {
        "wells": wells,
        "tops": pd.DataFrame(tops, columns=["well", "top", "md_m", "level"]),
        "mud": pd.DataFrame({"well": names, "md_m": 1500.0, "mud_weight_sg": 1.2}),
    }


def write_tables(folder, tables):
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def subsea(well):
    return {top.name: float(well.path.tvd_at(top.md)) - well.datum.kb for top in well.picks}
