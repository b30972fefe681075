"""Score what seismic velocities add, on the synthetic example for several seeds.

    python scripts/scores/score_seismic.py [--first N] [--seeds N]

`recovered` is the share of P2's unforeseen pressure that is regained, over the rows where that exceeds 0.25 sg, and
`covered` the share of those rows whose truth is under the high case. `harm` is how much the mean error grows in
P1 and three of the drilled wells, in sg. The velocities are simulated from each well's true rock, so
none of this is a blind score.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.block.block import Block


def errors(block: Block, well: str) -> pd.DataFrame:
    """Of pore pressure without seismic, with it, and of its high case with it."""
    without, used = (mww_plugin.predict(block, well, seismic=each).profile for each in (False, True))
    truth = pd.read_csv(Path(str(block.folder), "truth", f"{well}.csv"))
    actual = np.interp(used.md_m, truth.md_m, truth.pore_sg)
    return pd.DataFrame({"without": without.pore_sg, "used": used.pore_sg, "high": used.pore_high_sg}).sub(
        actual, axis=0
    )


def scores(block: Block, others: list[str], *, calibrated: bool) -> dict[str, float]:
    def as_given(target: str) -> Block:
        if calibrated:
            return block
        wells = (each if each.name == target else replace(each, velocities=each.velocities[:0]) for each in block.wells)
        return replace(block, wells=tuple(wells))

    surprise = errors(as_given("P2"), "P2").query("without < -0.25")
    harms = [errors(as_given(well), well).abs().mean() for well in others]
    return {
        "recovered": 1 - surprise.used.mean() / surprise.without.mean(),
        "covered": (surprise.high >= 0).mean(),
        "mean harm": np.mean([each.used - each.without for each in harms]),
        "worst harm": max(each.used - each.without for each in harms),
        "wells harmed by 0.01": sum(each.used - each.without > 0.01 for each in harms),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=20)
    arguments, rows = parser.parse_args(), {}
    for seed in range(arguments.first, arguments.first + arguments.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            block = mww_plugin.open_block(mww_plugin.make_example(Path(scratch, "block"), seed=seed))
            others = ["P1", *(f"C{(seed + step) % 12 + 1}" for step in (0, 4, 8))]
            rows["calibrated", seed] = scores(block, others, calibrated=True)
            rows["uncalibrated", seed] = scores(block, others[:1], calibrated=False)
    table = pd.DataFrame(rows).T.sort_index()
    print(table.round(3).to_string())
    print(table.groupby(level=0).agg(["min", "median", "mean", "max"]).T.round(3).to_string())


if __name__ == "__main__":
    main()
