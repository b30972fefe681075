"""Blind error against noise in the offsets' logs, against their number, and with each log missing.

    python scripts/scores/lstm_sensitivity.py BLOCK [--wells A,B] [--methods A,B] [--out FILE]

In each case the calibration and the training are redone on the spoiled offsets. The reference is always the hidden
well's post-drill curves in the unspoiled block. An empty cell is a case that the method refuses.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.block.block import Block
from mww_plugin.block.logs.conditioning import LogRun
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.well import Well
from mww_plugin.common.memory_cache import Cache

PRESSURES = ["pore_sg", "collapse_sg", "breakdown_sg"]
LOGS = ("sonic", "gamma", "density", "resistivity", "shallow_resistivity")
NOISES = (0.05, 0.10, 0.15, 0.20)
COUNTS = (1, 2, 4, 6, 8)


def spoiled(well: Well, generator: np.random.Generator, *, noise: float = 0.0, missing: str = "") -> Well:
    """`noise` is the standard deviation of a factor on each log, drawn anew for each metre."""
    logs = well.conditioned.curves.drop(columns=missing, errors="ignore")
    if logs.empty:
        return well
    md, curves = logs.index.to_numpy(), {}
    for name in logs:
        factors = generator.normal(1, noise * (name in LOGS), int(md[-1]) + 1)[md.astype(int)]
        curves[CURVES[name].mnemonic] = CURVES[name].unit, logs[name].to_numpy() * factors
    return replace(well, log_sources=(lambda: LogRun(well.name, md, curves),))


def cases(block: Block, hidden: Well) -> Iterator[tuple[str, list[Well]]]:
    """Each case's name and offsets."""
    offsets = [well for well in block.wells if well.drilled and well.parent_key != hidden.parent_key]
    offsets.sort(key=lambda well: np.hypot(well.path.x[-1] - hidden.path.x[-1], well.path.y[-1] - hidden.path.y[-1]))
    generator = np.random.default_rng(0)
    yield "as recorded", offsets
    for noise in NOISES:
        yield f"{noise:.0%} noise", [spoiled(well, generator, noise=noise) for well in offsets]
    for count in (count for count in COUNTS if count < len(offsets)):
        yield f"nearest {count}", offsets[:count]
    for name in LOGS:
        yield f"no {name.replace('_', ' ')}", [spoiled(well, generator, missing=name) for well in offsets]


def errors(block: Block, hidden: Well, methods: list[str]) -> Iterator[dict[str, object]]:
    analysis = mww_plugin.analyse(block, hidden.name)
    profile = analysis.profile
    reference = profile.loc[(profile.sonic_basis == "logs") & (profile.md_m >= analysis.top_hole_md), PRESSURES]
    for case, offsets in cases(block, hidden):
        changed = replace(block, wells=(hidden, *offsets), cache=Cache())
        for method in methods:
            try:
                predicted = mww_plugin.predict(changed, hidden.name, method=method).profile[PRESSURES]
            except mww_plugin.InputError:
                predicted = reference * np.nan
            misses = (predicted - reference).abs().dropna()
            yield {"well": hidden.name, "case": case, "method": method, "samples": len(misses), **misses.mean()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path)
    parser.add_argument("--wells", help="the wells to hide; by default the first three with logs")
    parser.add_argument("--methods", default="gsm,lstm")
    parser.add_argument("--out", type=Path, help="a CSV file for each well's errors")
    options = parser.parse_args()
    block = mww_plugin.open_block(options.block)
    names = options.wells.split(",") if options.wells else [well.name for well in block.wells if well.log_sources][:3]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache  # so that these models do not push out the user's own
        table = pd.DataFrame(row for name in names for row in errors(block, block[name], options.methods.split(",")))
    if options.out:
        table.round(5).to_csv(options.out, index=False)
    print(f"{options.block.name}: mean absolute error in sg, as the mean over {', '.join(names)}")
    means = table.groupby(["case", "method"], sort=False)[PRESSURES].mean().unstack()
    print(means.loc[table.case.unique()].round(4).to_string(na_rep=""))


if __name__ == "__main__":
    main()
