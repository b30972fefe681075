"""Hide each drilled well's tops in turn, with its sidetracks, and score their prognosis.

    python scripts/scores/score_prognosis.py BLOCK...

Errors are in TVDSS, on the first entry into each unit that the nearest well has too. Tops at the seabed or ground
are not scored. `missed` counts the tops that the nearest well has and the prognosis leaves out.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from mww_plugin.block.block import Block
from mww_plugin.block.top_edits import in_order
from mww_plugin.block.tops import LEVELS, Top
from mww_plugin.block.well import Well
from mww_plugin.formats.folder.opening import open_block
from mww_plugin.workflows.tops.prognose import prognose


def first_entries(well: Well) -> dict[str, tuple[Top, float]]:
    tops = (top for top in reversed(in_order(well.picks)) if top.key)
    return {top.key: (top, float(well.path.tvd_at(top.md)) - well.datum.kb) for top in tops}


def hidden_tops(block: Block) -> Iterator[dict[str, object]]:
    drilled = [well for well in block.wells if well.drilled and well.picks]
    for well in drilled:
        others = tuple(other for other in drilled if other.parent_key != well.parent_key)
        if not others:
            continue
        prognosed = prognose(replace(block, wells=others), replace(well, picks=())).well
        crossed = any(
            lower.md < upper.md or (lower.md == upper.md and lower.level <= upper.level)
            for upper, lower in pairwise(prognosed.picks)
        )
        nearest = min(
            others, key=lambda each: np.hypot(each.path.x[0] - well.path.x[0], each.path.y[0] - well.path.y[0])
        )
        expected, copied = first_entries(prognosed), first_entries(nearest)
        for key, (top, depth) in first_entries(well).items():
            if key in copied and depth + well.datum.kb > well.datum.mudline + 10:
                yield {
                    "tops": "groups" if top.level <= LEVELS["group"] else "finer",
                    "error": abs(expected[key][1] - depth) if key in expected else np.nan,
                    "sigma": expected[key][0].uncertainty if key in expected else np.nan,
                    "copy": abs(copied[key][1] - depth),
                    "crossed": well.name if crossed else None,
                }


def scores(block: Block) -> pd.DataFrame:
    rows = {}
    for kind, tops in pd.DataFrame(hidden_tops(block), columns=["tops", "error", "sigma", "copy", "crossed"]).groupby(
        "tops"
    ):
        listed = tops.dropna(subset="error")
        rows[kind] = {
            "scored": len(listed),
            "missed": len(tops) - len(listed),
            "error_m": listed["error"].mean(),
            "copy_m": listed["copy"].mean(),
            "ratio": listed["error"].mean() / listed["copy"].mean(),
            "in_1_sigma": (listed["error"] <= listed["sigma"]).mean(),
            "in_2_sigma": (listed["error"] <= 2 * listed["sigma"]).mean(),
            "wells_crossing": tops["crossed"].nunique(),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path, metavar="BLOCK")
    table = pd.concat({folder.resolve().name: scores(open_block(folder)) for folder in parser.parse_args().blocks})
    if table.empty:
        parser.exit(1, "No two drilled wells share a top.\n")
    print(table.round(2).to_string())
    for kind, ratio in table.groupby(level=1)["ratio"].mean().items():
        print(f"Mean ratio, {kind}: {ratio:.3f}")


if __name__ == "__main__":
    main()
