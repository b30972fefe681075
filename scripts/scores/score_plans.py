"""Plan each real well blind, and compare the plan with the casing and mud that were really run.

    python scripts/scores/score_plans.py BLOCK... [--settings FILE] [--wells]

A well is hidden together with its sidetracks. Sections are counted as the conductor, each shoe more than 50 m above TD,
and one last section, in the wells whose record starts with a conductor. Each planned section that has a preventer is
compared with the heaviest mud that was held in the same interval, and only where the plan is ok. A plan is
caught out if the well held over 0.1 sg more, for 200 m or more, than either of its programmes has there.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

import mww_plugin
from mww_plugin.block.block import Block
from mww_plugin.block.well import Well
from mww_plugin.planning.programme import PlanGrade
from mww_plugin.prediction.study import Study

ABOVE_TD, CONDUCTOR_BURIAL, SAME_SHOE = 50.0, 200.0, 5.0
NOTICEABLE, LONG = 0.1, 200.0  # sg and metres


def real_sections(folder: Path, well: Well) -> float:
    table = pd.read_csv(folder / "casing.csv") if (folder / "casing.csv").exists() else pd.DataFrame(columns=["well"])
    table = table[table.well == well.name]
    if "string" in table:
        table = table[~table.string.str.contains("open|pilot", case=False, na=False)]
    shoes = np.sort(table.shoe_md_m[table.shoe_md_m < well.path.td - ABOVE_TD]) if len(table) else np.array([])
    if not len(shoes) or shoes[0] > well.datum.mudline + CONDUCTOR_BURIAL:
        return np.nan
    return 2 + (np.diff(shoes) > SAME_SHOE).sum()


def caught_out(plan: mww_plugin.Plan, mud: pd.DataFrame) -> bool:
    """Each of the well's records below the top hole stands for the hole down to the next."""
    mud = mud[mud.md_m >= plan.top_hole_md]
    ready = [
        each.mud_weight_sg.to_numpy()[np.searchsorted(each.shoe_md_m, mud.md_m).clip(max=len(each) - 1)]
        for each in (plan.sections, plan.contingency)
    ]
    lengths = np.diff(mud.md_m, append=plan.well.path.td)
    return bool(lengths[mud.mud_weight_sg > np.maximum(*ready) + NOTICEABLE].sum() >= LONG)


def score(folder: Path, block: Block, well: Well, settings: Path | None) -> tuple[dict[str, object], list[float]]:
    """The well's row, and each section's planned mud less the real one."""
    blind = replace(
        block, wells=tuple(each for each in block.wells if each is well or each.parent_key != well.parent_key)
    )
    plan, mud = mww_plugin.plan(blind, well.name, settings=settings), Study(block, settings).evidence(well).mud_records
    sections = plan.sections[plan.sections.can_shut_in]
    errors = [
        each.mud_weight_sg - mud.mud_weight_sg[mud.md_m.between(each.top_md_m, each.shoe_md_m, "right")].max()
        for each in sections.itertuples()
    ]
    row = {"block": folder.name, "well": well.name, "ok": plan.ok, "grade": plan.grade, "ours": len(plan.sections)}
    row["caught out"] = plan.ok and caught_out(plan, mud)
    row |= {"real": real_sections(folder, well), "last section's mud error": errors[-1] if errors else np.nan}
    return row, [each for each in errors if plan.ok and np.isfinite(each)]


def summary(wells: pd.DataFrame) -> dict[str, str]:
    counted, errors = wells[wells.ok].dropna(subset="real"), pd.Series(np.concatenate([[], *wells.errors]))
    extra = counted.ours - counted.real
    return {
        **{grade: f"{(wells.grade == grade).sum()}" for grade in get_args(PlanGrade)},
        "ok, but caught out": f"{wells['caught out'].sum()} of {wells.ok.sum()}",
        "wells whose sections are compared": f"{len(counted)}",
        "mean sections, ours and real": f"{counted.ours.mean():.1f}, {counted.real.mean():.1f}",
        "fewer, the same, more": f"{(extra < 0).sum()}, {(extra == 0).sum()}, {(extra > 0).sum()}",
        "within one section": f"{(extra.abs() <= 1).sum()}",
        "sections whose mud is compared": f"{len(errors)}",
        "mud: mean error, bias (sg)": f"{errors.abs().mean():.3f}, {errors.mean():+.3f}",
        f"over {NOTICEABLE} sg lighter, heavier": f"{(errors < -NOTICEABLE).sum()}, {(errors > NOTICEABLE).sum()}",
        "the lightest against the real (sg)": f"{errors.min():+.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    parser.add_argument("--settings", type=Path, help="laid over each block's own")
    parser.add_argument("--wells", action="store_true", help="also print each well")
    arguments, rows = parser.parse_args(), []
    for folder in arguments.blocks:
        block = mww_plugin.open_block(folder)
        for well in (each for each in block.wells if each.drilled):
            row, errors = score(folder, block, well, arguments.settings)
            rows.append(row | {"errors": errors})
    wells = pd.DataFrame(rows)
    if arguments.wells:
        print(wells.drop(columns="errors").round(2).to_string(index=False), end="\n\n")
    groups = {**dict(iter(wells.groupby("block", sort=False))), "pooled": wells}
    print(pd.DataFrame({name: summary(group) for name, group in groups.items()}).to_string())


if __name__ == "__main__":
    main()
