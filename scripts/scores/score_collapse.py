"""Score collapse and the chance of enlarged hole against the calipers of wells that the prediction never saw.

    python scripts/scores/score_collapse.py BLOCK... [--set NAME=VALUE] [--formation NAME]
    python scripts/scores/score_collapse.py BLOCK... --fit SHELF

Each well is predicted without itself and its sidetracks, and is given only its real mud and bits. With --fit, the
default coefficients of the chance are fitted on the wells of SHELF that are in none of the blocks.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import mww_plugin as mww
from mww_plugin.calibration.strength.enlargement import TERMS, hole_terms, logistic_fit
from mww_plugin.common.progress import quiet
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.validation import calipers
from mww_plugin.workflows.window.predict import predict_before_drilling


def blind_samples(folder: Path, settings: Mapping[str, str]) -> Iterator[pd.DataFrame]:
    """Every tenth metre of each well with a mud record and a log."""
    block = mww.open_block(folder)
    study = Study(block, {"block": settings})
    for well in block.wells:
        if well.log_sources and len((own := study.evidence(well)).mud_records):
            kin = [each for each in block.wells if each.parent_key == well.parent_key]
            blind = predict_before_drilling(study, well, method="gsm", seismic=False, hidden=kin, progress=quiet)
            found = calipers.as_drilled(own, blind)
            found = found.assign(block=folder.name, well=well.name, enlarged=own.rock.enlarged)
            yield found[found.md_m > own.rows.top_hole_md][5::10].dropna(subset=["judged_mud_sg", "collapse_sg"])


def auc(outcome: pd.Series, score: pd.Series) -> float:
    """The chance that an enlarged sample scores over one in gauge."""
    return calipers.auc([score[outcome == 1].to_numpy()], [score[outcome == 0].to_numpy()])[0]


def scores(samples: pd.DataFrame) -> pd.Series:
    short, logged = samples.collapse_sg - samples.judged_mud_sg, samples.enlarged.notna()
    return pd.Series(
        {
            "samples": logged.sum(),
            "enlarged": samples.enlarged.mean(),
            "mean_chance": samples.enlargement_chance[logged].mean(),
            "chance_auc": auc(samples.enlarged, samples.enlargement_chance),
            "collapse_auc": auc(samples.enlarged, short),
            "intact_auc": auc(samples.enlarged, samples.collapse_intact_sg - samples.judged_mud_sg),
            "gauge_called_collapsed": (short > 0)[samples.enlarged == 0].mean(),
            "enlarged_called_collapsed": (short > 0)[samples.enlarged == 1].mean(),
            "all_called_collapsed": (short > 0).mean(),
        }
    )


def fit_defaults(shelf: Path, without: set[str]) -> dict[str, float]:
    block = mww.open_block(shelf)
    study = Study(replace(block, wells=tuple(well for well in block.wells if well.name not in without)))
    found, outcomes = [], []
    for well in (each for each in study.block.wells if each.log_sources):
        fitted = study.calibration(study.around(study.rows(well), including=[well])[0])
        for hole in (each for each in fitted.holes if each.well.name == well.name):
            found.append(hole_terms(hole, fitted.strength_factor(hole.well.rows, hole.well.oil_based == 1)))
            outcomes.append(hole.enlarged)
    outcome = np.concatenate(outcomes)
    print(f"{sum(np.isfinite(each).any() for each in outcomes)} wells, {np.isfinite(outcome).sum()} samples")
    assumed = np.array([name == "overload" for name in TERMS])
    prior, spread = assumed * TERMS["overload"], np.where(assumed, 1e-6, 0.5)
    return dict(zip(TERMS, logistic_fit(np.vstack(found), outcome, np.ones(len(outcome)), prior, spread), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    parser.add_argument("--set", action="append", default=[], help="a setting, as in collapse_method=mogi_coulomb")
    parser.add_argument("--formation", default="", help="also score this formation, well by well")
    parser.add_argument("--fit", type=Path, metavar="SHELF")
    options = parser.parse_args()
    if options.fit:
        scored = {name for folder in options.blocks for name in mww.open_block(folder).names}
        print(pd.Series(fit_defaults(options.fit, scored)).round(2).to_string())
        return
    settings = dict(each.split("=") for each in options.set)
    samples = pd.concat([each for folder in options.blocks for each in blind_samples(folder, settings)])
    samples = samples.reset_index(drop=True)
    table = {name: scores(own) for name, own in samples.groupby("block")} | {"pooled": scores(samples)}
    print(pd.DataFrame(table).round(3).to_string())
    if options.formation:
        inside = samples[samples.formation.str.contains(options.formation, case=False)]
        called = inside.assign(called_collapsed=inside.collapse_sg > inside.judged_mud_sg)
        print(called.groupby("well").agg({"called_collapsed": ["size", "mean"], "collapse_sg": "max"}).round(2))


if __name__ == "__main__":
    main()
