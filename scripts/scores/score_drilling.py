"""Score the update while drilling against the pre-drill prediction, over the 300 m ahead of the bit.

    python scripts/scores/score_drilling.py BLOCK... [--at 0.5,0.75] [--without BLOCK...]

Sonic is scored against each well's own log. Pore pressure is scored against the whole well's post-drill analysis,
which is itself a model.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.block.block import Block

AHEAD = 300.0


def rows_ahead(block: Block, name: str, shares: list[float]) -> pd.DataFrame:
    """A well is hidden together with its sidetracks."""
    well, actual = block[name], mww_plugin.analyse(block, name).profile
    blind = replace(
        block, wells=tuple(each for each in block.wells if each is well or each.parent_key != well.parent_key)
    )
    before, tables = mww_plugin.predict(blind, name, seismic=False).profile, []
    for bit in np.array(shares) * well.path.td:
        after = mww_plugin.predict(blind, name, drilled_to=bit, seismic=False).profile
        logged = actual.sonic_us_ft.where(actual.sonic_basis == "logs")
        pore = actual.pore_sg.where(actual.pore_basis != "assumed")
        columns = {}
        for when, profile in (("before", before), ("after", after)):
            columns["sonic error", when] = (profile.sonic_us_ft - logged).abs()
            columns["pore error", when] = (profile.pore_sg - pore).abs()
            columns["pore band", when] = profile.pore_high_sg - profile.pore_low_sg
            columns["over the high case", when] = (pore > profile.pore_high_sg).where(pore.notna()).astype(float)
        tables.append(pd.DataFrame(columns)[after.md_m.between(bit, bit + AHEAD, "right")])
    return pd.concat(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    parser.add_argument("--at", default="0.5,0.75", help="the bit's depths, as shares of TD")
    parser.add_argument("--without", nargs="+", type=Path, default=[], help="blocks whose wells are not scored")
    arguments, found = parser.parse_args(), {}
    skipped = {name for folder in arguments.without for name in mww_plugin.open_block(folder).names}
    shares = [float(each) for each in arguments.at.split(",")]
    for folder in arguments.blocks:
        block = mww_plugin.open_block(folder)
        names = [well.name for well in block.wells if well.log_sources and well.name not in skipped]
        found[folder.name] = pd.concat([rows_ahead(block, name, shares) for name in names])
    found["pooled"] = pd.concat(found.values())
    table = pd.DataFrame({name: rows.mean() for name, rows in found.items()})
    table.loc[("sonic error", "fall"), :] = 1 - table.loc["sonic error", "after"] / table.loc["sonic error", "before"]
    print(table.sort_index().round(3).to_string())


if __name__ == "__main__":
    main()
