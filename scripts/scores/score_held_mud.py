"""Check that the update while drilling never advises a cut, in the wells whose mud rose to over 1.5 sg.

    python scripts/scores/score_held_mud.py BLOCK... [--most N]

The bit is put at the first such record below the top hole that the well went on to hold. All is in sg, over the next
300 m: how far the advice goes under that mud, how far pore pressure falls from the bit's, and how far the upper bound
falls in the first 20 m.
"""

import argparse
from pathlib import Path

import pandas as pd

import mww_plugin
from mww_plugin.block.block import Block
from mww_plugin.block.well import Well

HEAVY, AHEAD = 1.5, 300


def rise_of(well: Well) -> tuple[float, float] | None:
    """Its depth and weight, from the last record at each depth."""
    mud = well.mud[well.mud.use].groupby("md_m").mud_weight_sg.last()
    below = (mud.index > well.path.md_at(well.datum.mudline) + 400) & (mud.index < well.path.td - 20)
    risen = mud[(mud > HEAVY) & (mud.shift() <= HEAVY) & (mud.shift(-1) > HEAVY) & below]
    return (float(risen.index[0]), float(risen.iloc[0])) if len(risen) else None


def scores(block: Block, name: str, bit: float, mud: float) -> dict[str, float]:
    profile = mww_plugin.predict(block, name, drilled_to=bit).profile
    at_bit, ahead = profile[profile.md_m <= bit].iloc[-1], profile[profile.md_m.between(bit, bit + AHEAD, "right")]
    return {
        "bit": bit,
        "mud": mud,
        "cut": mud - ahead.mud_weight_sg.min(),
        "pore falls": at_bit.pore_sg - ahead.pore_sg.min(),
        "upper falls": at_bit.upper_sg - ahead.upper_cased_sg.iloc[:20].min(),
        "mud over upper": mud - ahead.upper_cased_sg.iloc[:20].min(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=40, help="wells to take from each block, evenly spaced")
    arguments, rows = parser.parse_args(), {}
    for folder in arguments.blocks:
        block = mww_plugin.open_block(folder)
        risen = [(well.name, *rise) for well in block.wells if well.column.units and (rise := rise_of(well))]
        for name, bit, mud in risen[:: max(len(risen) // arguments.most, 1)][: arguments.most]:
            rows[folder.name, name] = scores(block, name, bit, mud)
    table = pd.DataFrame(rows).T
    print(table.round(3).to_string(), table.agg(["count", "median", "max"]).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
