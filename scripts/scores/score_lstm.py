"""Blind errors of the LSTM beside the physics', against the post-drill curves of each hidden well.

python scripts/scores/score_lstm.py BLOCK... [--methods A,B] [--out DIR]
"""

import argparse
from pathlib import Path

import mww_plugin

PRESSURES = ["pore_sg", "collapse_sg", "breakdown_sg"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", type=Path, nargs="+")
    parser.add_argument("--methods", default="depth,gsm_paper,gsm,lstm_paper,lstm")
    parser.add_argument("--out", type=Path, help="also keep each block's validation here")
    options = parser.parse_args()
    for block in options.blocks:
        validation = mww_plugin.validate(mww_plugin.open_block(block), methods=options.methods.split(","))
        if options.out:
            validation.save(options.out / block.name)
        pooled = validation.scores.query("well == 'all' and reference == 'post_drill'")
        table = pooled.pivot(index="quantity", columns="method", values="mae").loc[PRESSURES, list(validation.methods)]
        if {"gsm", "lstm"} <= set(table):
            table["lstm over gsm"] = table.lstm / table.gsm
        print(f"{block.name}, {len(validation.trials)} hidden wells, mean absolute error in sg")
        print(table.round(4).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
