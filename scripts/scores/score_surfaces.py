"""Prognosis with synthetic seismic surfaces against wells alone, on vertical and deviated paths.

The rock is folded more tightly than the wells are spaced. The surfaces of two tops have a velocity error of a few
percent that varies across the map, and noise. In half of the blocks the shallow tops lie flat on an unconformity.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from mww_plugin import plan_well
from mww_plugin.block.surface import Grid, Surface
from mww_plugin.formats.folder.opening import block_from_tables

EAST, NORTH, SIDE, CRS = 500_000.0, 6_500_000.0, 10_000.0, "EPSG:32631"
CORNER = np.array([EAST, NORTH])
# Name, level, mean depth, and the share of the fold's relief.
TOPS = [("A", 1, 100, 0), ("B", 1, 900, 0.3), ("C", 1, 1800, 0.8), ("C2", 3, 2050, 0.9), ("D", 1, 2500, 1.2)]
TOPS += [("E", 1, 3000, 1.3)]
MAPPED = ("C", "D")


def waves(random, height, length):
    directions, phases = random.normal(0, 2 * np.pi / length / np.sqrt(2), (2, 12)), random.uniform(0, 7, 12)
    return lambda xy: height * np.sqrt(2 / 12) * np.cos((xy - CORNER) @ directions + phases).sum(axis=-1)


def synthetic_block(seed, wells=8):
    """A block with surfaces, and the true depth of a top at any position."""
    random = np.random.default_rng(seed)
    fold, own = waves(random, 90, 6000), {name: waves(random, 8, 8000) for name, *_ in TOPS}

    def truth(name, xy):
        _, _, mean, share = next(each for each in TOPS if each[0] == name)
        share = 0 if seed % 2 and name == "B" else share
        return mean + share * fold(xy) + (mean > 100) * own[name](xy)

    heads, names = CORNER + random.uniform(0, SIDE, (wells, 2)), [f"W{each}" for each in range(wells)]
    picks = [
        (well, name, truth(name, xy) + 25, level)
        for well, xy in zip(names, heads, strict=True)
        for name, level, *_ in TOPS
    ]
    tables = {
        "wells": pd.DataFrame({"well": names, "x": heads[:, 0], "y": heads[:, 1], "crs": CRS}).assign(
            kb_m=25, water_depth_m=100, td_md_m=3800
        ),
        "tops": pd.DataFrame(picks, columns=["well", "top", "md_m", "level"]),
        "mud": pd.DataFrame({"well": names, "md_m": 1500, "mud_weight_sg": 1.2}),
    }
    axis = np.arange(-3000, SIDE + 3000, 100.0)
    nodes = np.stack(np.meshgrid(EAST + axis, NORTH + axis), axis=-1)
    error = 1 + random.normal(0, 0.015) + waves(random, 0.006, 20_000)(nodes)
    surfaces = []
    for name in MAPPED:
        depth = truth(name, nodes) * error + waves(random, 4, 1000)(nodes)
        surfaces.append(Surface.of(name, Grid(depth, tuple(nodes[0, 0]), (100, 0), (0, 100)), CRS))
    return replace(block_from_tables(tables), surfaces=tuple(surfaces)), truth


def errors(seeds, targets=8):
    rows = []
    for seed in seeds:
        block, truth = synthetic_block(seed)
        random = np.random.default_rng(seed + 1000)
        for number in range(targets):
            head, turn = CORNER + random.uniform(0, SIDE, 2), random.uniform(0, 7)
            aim = {"target_xy": tuple(head + 2500 * np.array([np.cos(turn), np.sin(turn)]))} if number % 2 else {}
            for method, each in (("surfaces", block), ("wells", replace(block, surfaces=()))):
                well = plan_well(each, "P", *head, td_tvdss=3600, **aim)
                depth, xy = well.path.tvd - well.datum.kb, np.column_stack([well.path.x, well.path.y])
                for top in well.picks[1:]:
                    miss = well.path.tvd_at(top.md) - well.datum.kb - depth[(depth >= truth(top.name, xy)).argmax()]
                    kind = (
                        "mapped"
                        if top.name in MAPPED
                        else f"{top.name}, unconformable"
                        if seed % 2 and top.name == "B"
                        else top.name
                    )
                    rows.append((method, "deviated" if aim else "vertical", kind, abs(miss), top.uncertainty))
    return pd.DataFrame(rows, columns=["method", "path", "top", "error_m", "sigma_m"])


if __name__ == "__main__":
    table = errors(range(100, 140))
    table = table.assign(in_1_sigma=table.error_m < table.sigma_m, in_2_sigma=table.error_m < 2 * table.sigma_m)
    for by in ("top", "path"):
        print(table.groupby([by, "method"]).mean(numeric_only=True).round(2), end="\n\n")
