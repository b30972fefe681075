"""Score blind predictions on the synthetic example for several seeds.

    python scripts/scores/score_example.py [--seeds N]

Each row has our mean error in sg, and the share by which it is below the depth copy's. `ceiling` is that share for
a predictor that is handed the offsets' true curves: what matching alone can reach, with no error in the physics.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.example import build_field, overpressured_well, write_block
from mww_plugin.matching.blend import Blend, robust_mean
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.prediction.study import Study

QUANTITIES = ["pore_sg", "collapse_sg", "breakdown_sg"]


def truth(folder: Path, well: str, quantity: str, md: Array) -> Array:
    table = pd.read_csv(folder / "truth" / f"{well}.csv")
    return np.interp(md, table.md_m, table[quantity])


def blind_scores(folder: Path) -> dict[tuple[str, str], float]:
    scores = mww_plugin.validate(mww_plugin.open_block(folder), methods=["depth", "gsm"]).scores
    errors = scores[scores.well == "all"].set_index(["reference", "quantity", "method"]).mae
    found = {}
    for quantity in QUANTITIES:
        found["error against truth", quantity] = errors["truth", quantity, "gsm"]
        for reference in ("truth", "post_drill"):
            found[f"gain against {reference}", quantity] = (
                1 - errors[reference, quantity, "gsm"] / errors[reference, quantity, "depth"]
            )
    return found


def ceiling(folder: Path) -> dict[tuple[str, str], float]:
    study = Study(mww_plugin.open_block(folder))
    wells = [study.rows(well) for well in study.block.wells if well.drilled]
    found = {}
    for quantity in QUANTITIES[1:]:
        curves, errors = {rows: truth(folder, rows.well.name, quantity, rows.md) for rows in wells}, []
        for target in wells:
            offsets = sorted(
                (rows for rows in wells if rows is not target), key=lambda rows: np.hypot(*(rows.place - target.place))
            )
            blend, theirs = Blend([study.match(target, rows) for rows in offsets]), [curves[rows] for rows in offsets]
            matched = blend.by_tops(theirs)
            ours = robust_mean(matched, blend.log_weights(np.isfinite(matched)), 0.02)
            both = np.column_stack([ours, first_known(*blend.by_depth(theirs))]) - curves[target][:, None]
            errors.append(both[(target.md >= target.top_hole_md) & np.isfinite(both).all(axis=1)])
        ours, copy = np.abs(np.vstack(errors)).mean(axis=0)
        found["ceiling against truth", quantity] = 1 - ours / copy
    return found


def surprise(folder: Path, seed: int) -> dict[tuple[str, str], float]:
    """A well with logs alone, 0.3 sg over any other."""
    field = build_field(seed=seed)
    folder.mkdir()
    write_block(folder, field, [*field.wells, overpressured_well(field)])
    profile = mww_plugin.analyse(mww_plugin.open_block(folder), "X1").profile
    actual = truth(folder, "X1", "pore_sg", profile.md_m.to_numpy())
    error = (profile.pore_sg - actual).abs()
    return {
        ("surprise well, whole", "pore_sg"): error.mean(),
        ("surprise well, within 0.25 sg of its peak", "pore_sg"): error[actual > actual.max() - 0.25].mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=10)
    rows = []
    for seed in range(parser.parse_args().seeds):
        with tempfile.TemporaryDirectory() as scratch:
            block = mww_plugin.make_example(Path(scratch, "block"), seed=seed)
            rows.append(blind_scores(block) | ceiling(block) | surprise(Path(scratch, "surprise"), seed))
    print(pd.DataFrame(rows).agg(["min", "mean", "max"]).T.sort_index().round(3).to_string())


if __name__ == "__main__":
    main()
