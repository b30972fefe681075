"""Try seismic velocities on real rock, by simulating them from each well's own sonic.

    python scripts/scores/score_simulated_seismic.py BLOCK...

The target's sonic leaks in through its velocities, so NONE of this is a blind score. It shows whether real beds, which
differ between wells far more than the example's, raise false alarms. Pore pressure is held against the post-drill
analysis, and an alarm is a depth where seismic lifts it over the mud that was really used.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.block.well import Well, record_table
from mww_plugin.example.noise import smooth, stream, wander


def with_velocities(well: Well, analysed: pd.DataFrame) -> Well:
    """Blurred over 75 m, 2 to 5% fast, and with 1 to 2.5% of noise that lasts over 250 m, as in the example."""
    logged = analysed[analysed.sonic_basis == "logs"]
    md = np.arange(logged.md_m.min(), logged.md_m.max())
    depth, slowness = md / 4500, np.interp(md, logged.md_m, logged.sonic_us_ft)
    noise = (0.01 + 0.015 * depth) * wander(stream(0, well.name, "seismic"), len(md), 250.0)
    velocity = 304_800 / smooth(slowness, 75.0) * np.exp(0.02 + 0.03 * depth + noise)
    records = [
        {"md_m": at, "velocity_m_s": value, "source": "", "use": True, "row": 0}
        for at, value in zip(md[::25], velocity[::25], strict=True)
    ]
    return replace(well, velocities=record_table("velocities", records))


def scores(folder: Path) -> pd.DataFrame:
    block, rows = mww_plugin.open_block(folder), {}
    analysed = {well.name: mww_plugin.analyse(block, well.name).profile for well in block.wells}
    block = replace(block, wells=tuple(with_velocities(well, analysed[well.name]) for well in block.wells))
    for name, actual in analysed.items():
        without, used = (mww_plugin.predict(block, name, seismic=each).profile for each in (False, True))
        known, mud = actual.pore_basis != "assumed", actual.offset_mud_sg
        rows[name] = {
            "pore error without": (without.pore_sg - actual.pore_sg)[known].abs().mean(),
            "pore error with": (used.pore_sg - actual.pore_sg)[known].abs().mean(),
            "highest rise": (used.pore_sg - without.pore_sg).max(),
            "alarms": ((used.pore_basis == "seismic") & (used.pore_sg > mud))[mud.notna()].mean(),
        }
    return pd.DataFrame(rows).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    table = pd.concat(map(scores, parser.parse_args().blocks))
    print(pd.concat([table, table.agg(["mean"])]).round(3).to_string())


if __name__ == "__main__":
    main()
