"""How far a map's cells lie from wells that are typed into the block's files, prognosed and predicted.

    python scripts/scores/score_map.py [BLOCK TOP DEPTH]

BLOCK defaults to a new example block. It is scored at the top, again with a synthetic dome as the top's surface, and at
the depth, which is in metres below sea level.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mww_plugin as mww
from mww_plugin.workflows.tops.planned_well import estimate_site
from mww_plugin.workflows.tops.prognose import structure_with

QUANTITIES = ["pore_sg", "pore_low_sg", "pore_high_sg", "lower_sg", "upper_sg"]
DEEPER = 300


def append(path: Path, rows: pd.DataFrame) -> None:
    pd.concat([pd.read_csv(path, dtype=str), rows]).to_csv(path, index=False)


def with_planned_wells(folder: Path, cells: pd.DataFrame) -> Any:
    """Two at each cell: one with the cell's own TD, and a deeper one."""
    block, heads = mww.open_block(folder), []
    for cell in cells.itertuples():
        datum = estimate_site(block, cell.x, cell.y).datum
        head = {"x": cell.x, "y": cell.y, "crs": block.crs, "kb_m": datum.kb}
        head |= {"water_depth_m": datum.water_depth, "ground_m": datum.ground}
        heads += [{"well": f"N{cell.Index}-{more}", **head, "td_md_m": cell.td_md_m + more} for more in (0, DEEPER)]
    append(folder / "wells.csv", pd.DataFrame(heads).dropna(axis=1, how="all"))
    block = mww.open_block(folder)
    files = (mww.prognose(block, str(head["well"])).save(folder.with_name("prognosis.csv")) for head in heads)
    append(folder / "tops.csv", pd.concat(pd.read_csv(file, dtype=str) for file in files))
    return mww.open_block(folder)


def add_dome(folder: Path, top: str) -> None:
    block = mww.open_block(folder)
    heads = np.array([(well.path.x[0], well.path.y[0]) for well in block.wells])
    axes = np.linspace(heads.min(axis=0) - 3000, heads.max(axis=0) + 3000, 80).T
    xy, (structure, index) = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2), structure_with(block, top)
    dome = 120 * np.exp(-(((xy - heads.mean(axis=0)) / np.ptp(heads, axis=0) * 4) ** 2).sum(axis=1))
    (folder / "surfaces").mkdir()
    points = np.column_stack([xy, structure.depths(xy)[index] - dome])
    np.savetxt(folder / "surfaces" / f"{top}.xyz", points, fmt="%.2f")


def score(
    source: Path, folder: Path, top: str | None = None, depth: float | None = None, *, dome: bool = False
) -> None:
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    if dome and top:
        add_dome(folder, top)
    cells = mww.map_block(mww.open_block(folder), top, depth=depth, cells=7, jobs=1).cells.query("masked == ''")
    block = with_planned_wells(folder, cells)
    if dome and not any(mww.prognose(block, f"N{number}-0").on_surfaces for number in cells.index):
        sys.exit("The surface was not used.")
    for more in (0, DEEPER):
        rows = [
            mww.predict(block, f"N{number}-{more}").profile.set_index("md_m").loc[md, QUANTITIES]
            for number, md in cells.md_m.items()
        ]
        gap = np.abs(np.array(rows, float) - cells[QUANTITIES].to_numpy(float))
        worst = ", ".join(f"{name} {value:.4f}" for name, value in zip(QUANTITIES, gap.max(axis=0), strict=True))
        print(f"{len(cells)} cells at {top or depth}{', with a surface' * dome}, TD {more} m deeper. Worst: {worst}")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source, top, depth = sys.argv[1:] or (str(mww.make_example(scratch / "example")), "S4-1", "3000")
        score(Path(source), scratch / "top", top)
        score(Path(source), scratch / "dome", top, dome=True)
        score(Path(source), scratch / "depth", depth=float(depth))


if __name__ == "__main__":
    main()
