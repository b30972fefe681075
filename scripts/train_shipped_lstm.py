"""Train the LSTM that ships in resources/lstm, on the Norwegian Offshore Directorate's North Sea wells. Seeded.

    python scripts/train_shipped_lstm.py BLOCK [--out DIR] [--score]

With --score nothing is written. It trains on some wells and scores on the others: by date, and by place.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

import mww_plugin as mww
from mww_plugin.block.well import Well
from mww_plugin.common.progress import quiet
from mww_plugin.common.resources import resource
from mww_plugin.learning.lstm.held_out import HeldOut
from mww_plugin.learning.lstm.model import PressureCard, Score
from mww_plugin.learning.lstm.model_files import write_model
from mww_plugin.learning.lstm.steps import without_drift
from mww_plugin.learning.lstm.training import train_model
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.lstm.training import gather_steps

CREDIT = "It was trained on North Sea wells, with data from the Norwegian Offshore Directorate (NLOD 2.0)."


def pooled(card: PressureCard) -> PressureCard:
    """With one score for all the wells, which keeps the file small."""
    errors = {of: round(card.error(of), 5) for of in ("physics", "network", "as_used", "mean")}
    score = Score(well="all", samples=sum(each.samples for each in card.scores), **errors)
    return card.model_copy(update={"scores": (score,), "losses": ()})


def score(block: Path) -> None:
    """Each scored well is predicted from earlier ones, by a model that was trained on no bore of its hole."""
    study = Study(mww.open_block(block))
    steps = gather_steps(study, study.usable(logs=False)[0])
    middle = np.median([well.path.y[0] for well in study.block.wells])
    splits: dict[str, Callable[[Well], bool]] = {
        "from 2010": lambda well: well.year >= 2010,
        "north": lambda well: well.path.y[0] > middle,
        "south": lambda well: well.path.y[0] <= middle,
    }
    for title, is_scored in splits.items():
        rest = [each for each in steps if not is_scored(study.block[each.well])]
        model = train_model("default", without_drift(rest), rest, {}, seed=0, explain=False, progress=quiet)
        seen = {each.parent_key for each in rest}
        for name, card in model.card.pressures.items():
            trials = [HeldOut(well, model.members[name]) for well in steps if well.parent_key not in seen]
            misses = np.array([[len(t.rows) * t.error(s) for s in (0, card.share)] for t in trials if len(t.rows)])
            drawn = np.random.default_rng(0).choice(misses, (1000, len(misses))).sum(axis=1)
            low, high = np.quantile(drawn[:, 1] / drawn[:, 0], (0.05, 0.95))
            ratio = f"{misses[:, 1].sum() / misses[:, 0].sum():.3f} ({low:.3f} to {high:.3f})"
            print(f"{title}, {name}: {len(misses)} wells, share {card.share}, error over gsm's {ratio}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path)
    parser.add_argument("--out", type=Path, default=resource("lstm"))
    parser.add_argument("--score", action="store_true")
    arguments = parser.parse_args()
    if arguments.score:
        score(arguments.block)
        return
    trained = mww.train_lstm(arguments.block)
    card = trained.model.card
    pressures = {name: pooled(each) for name, each in card.pressures.items()}
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_model(
        replace(trained.model, card=card.model_copy(update={"pressures": pressures, "credit": CREDIT})), arguments.out
    )
    print(trained.summary())


if __name__ == "__main__":
    main()
