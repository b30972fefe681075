"""Remove each logged well's tops in turn, hide its sidetracks, and score `correlate` beside `prognose`.

    python scripts/scores/score_correlation.py sleipner tampen troll
    python scripts/scores/score_correlation.py north_sea --without sleipner tampen troll [--fit]

Only wells with logs take part. Errors are in TVDSS, on the first entry into each unit, where the well has a log and
not at the seabed or ground. `listed` is the share of those tops that `correlate` names, on which the errors are taken,
and `picked` the share of the tops that it names which the well really has. `--fit` prints the weights of the clues that
make the true depths likeliest, for calibration/constants.py.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from mww_plugin import Block, Well, correlate, open_block, prognose
from mww_plugin.matching.log_shape import first_depths
from mww_plugin.matching.top_picking import CLUE_WEIGHTS, gather_clues
from mww_plugin.workflows.tops.correlate import logged_offsets, prognosed_boundaries, shape_of

AT_GROUND, PICKING_ERROR = 10.0, 4.0


def hidden_wells(block: Block) -> Iterator[tuple[Block, Well]]:
    for well in block.wells:
        if well.picks and shape_of(block, well).logged.any():
            yield replace(block, wells=tuple(each for each in block if each.parent_key != well.parent_key)), well


def hidden_tops(block: Block) -> Iterator[dict[str, object]]:
    for others, well in hidden_wells(block):
        bare, shape, start = replace(well, picks=()), shape_of(block, well), time.process_time()
        suggested = correlate(others, bare).well
        seconds = time.process_time() - start
        true, found, expected = map(first_depths, (well, suggested, prognose(others, bare).well))
        spreads = {top.key: top.uncertainty for top in reversed(suggested.picks)}
        for key, depth in (found | true).items():
            if shape.is_logged_at(depth) and depth > shape.ground + AT_GROUND:
                yield {
                    "true": key in true,
                    "found": key in found,
                    "error": abs(found.get(key, np.nan) - true.get(key, np.nan)),
                    "prognose": abs(expected.get(key, np.nan) - depth),
                    "sigma": spreads.get(key, np.nan),
                    "seconds": seconds,
                }


def scores(tops: pd.DataFrame) -> dict[str, float]:
    both = tops.dropna(subset="error")
    return {
        "tops": len(both),
        "listed": tops["found"][tops["true"]].mean(),
        "picked": tops["true"][tops["found"]].mean(),
        "median_m": both["error"].median(),
        "prognose_m": both["prognose"].median(),
        "ratio": both["error"].median() / both["prognose"].median(),
        "in_10_m": (both["error"] <= 10).mean(),
        "in_1_sigma": (both["error"] <= both["sigma"]).mean(),
        "in_2_sigma": (both["error"] <= 2 * both["sigma"]).mean(),
        "slowest_s": tops["seconds"].max(),
    }


def fitted_weights(block: Block) -> pd.Series:
    """A conditional logit over the depths, for each top alone. Tops in unlogged hole count too."""
    cases = []
    for others, well in hidden_wells(block):
        shape, true = shape_of(block, well), first_depths(well)
        boundaries = prognosed_boundaries(others, well)[2]
        gathered = gather_clues(shape, logged_offsets(others, well), boundaries)[0]
        for boundary, clues in zip(boundaries, gathered, strict=True):
            if depths := [true[key] for key in boundary.keys if key in true]:
                away = (shape.ground + np.arange(clues.shape[1]) - depths[0]) / PICKING_ERROR
                cases.append((clues[:, ::2].copy(), -(away[::2] ** 2) / 2))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros(len(weights))
        for clues, truth in cases:
            score = weights @ clues
            total += logsumexp(score) - logsumexp(score + truth)
            slope += clues @ (softmax(score) - softmax(score + truth))
        return total / len(cases), slope / len(cases)

    return pd.Series(minimize(loss, list(CLUE_WEIGHTS.values()), jac=True, tol=1e-3).x, list(CLUE_WEIGHTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path, metavar="BLOCK")
    parser.add_argument("--without", nargs="+", type=Path, default=[], metavar="BLOCK", help="leave out their wells")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    held = {well.parent_key for folder in arguments.without for well in open_block(folder)}
    tops = {}
    for folder in arguments.blocks:
        block = open_block(folder)
        block = replace(block, wells=tuple(well for well in block if well.log_sources and well.parent_key not in held))
        if arguments.fit:
            print(fitted_weights(block).round(2).to_string())
        else:
            tops[folder.resolve().name] = pd.DataFrame(hidden_tops(block))
    if tops:
        every = pd.concat(tops, ignore_index=True)
        for band, rows in every.groupby(pd.cut(every["sigma"], [0, 10, 30, 100, np.inf]), observed=True):
            tops[f"sigma in {band}"] = rows
        table = pd.DataFrame({name: scores(rows) for name, rows in {"all": every, **tops}.items()}).T
        print(table.round(2).to_string())


if __name__ == "__main__":
    main()
