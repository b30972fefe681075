"""Time the LSTM against its bars. Linux or macOS.

    python scripts/benchmarks/benchmark_lstm.py [--repeats N] [--paper]

It trains on ten wells of a new example block, which is synthetic, and predicts its planned well.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from benchmark import MWW, report, run

import mww_plugin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--paper", action="store_true", help="also time the paper's preset")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        block = mww_plugin.make_example(scratch / "example")
        print(f"Ten wells of the synthetic example, {os.cpu_count()} cores, medians of {options.repeats}")
        train = [MWW, "train", "lstm", block, "--without", "C11,C12", "--out"]
        seconds, megabytes = run([*train, scratch / "model"], scratch)
        report("mww train lstm", f"{seconds:.0f} s, {megabytes:.0f} MB", "under 90 s and 2,000 MB")
        if options.paper:
            seconds, megabytes = run([*train, scratch / "paper", "--preset", "paper"], scratch)
            report("mww train lstm --preset paper", f"{seconds:.0f} s, {megabytes:.0f} MB")

        predict = [MWW, "predict", block, "--target", "P1", "--out", scratch / "result"]
        jobs = (predict, [*predict, "--method", "lstm", "--model", scratch / "model"])
        # The first round compiles the bytecode. The jobs alternate, so load hits both.
        rounds = [[run(job, scratch)[0] for job in jobs] for _ in range(options.repeats + 1)][1:]
        report("mww predict", f"{statistics.median(plain for plain, _ in rounds):.2f} s")
        added = statistics.median(with_model - plain for plain, with_model in rounds)
        report("  added by a saved model", f"{added:.2f} s", "under 0.5 s")


if __name__ == "__main__":
    main()
