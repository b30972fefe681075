"""Train the CNN that ships in resources/cnn, on generated cases that the physics labels. Seeded; one core."""

import argparse
import os
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from mww_plugin.common.resources import resource
from mww_plugin.learning.cnn.design import GENERATED
from mww_plugin.learning.cnn.generator import generate
from mww_plugin.learning.cnn.model_files import write_model
from mww_plugin.learning.cnn.preparation import LabelledCases
from mww_plugin.learning.cnn.training import train

CASES, SEED = 600_000, 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=resource("cnn"))
    folder = parser.parse_args().out
    samples = LabelledCases("generated", *generate(CASES, SEED))
    model = train(samples, GENERATED, start=None, seed=SEED, progress=lambda _, message: print(message, flush=True))
    folder.mkdir(parents=True, exist_ok=True)
    write_model(model, folder)
    for method, scores in model.card.scores.items():
        print(f"{method}: accuracy {scores.accuracy:.4f}, macro F1 {scores.macro_f1:.4f}")
    print(f"{time.process_time() / 60:.1f} minutes of one core")


if __name__ == "__main__":
    main()
