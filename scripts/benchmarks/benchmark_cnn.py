"""Time the stability CNN against its bars. Linux or macOS.

    python scripts/benchmarks/benchmark_cnn.py [--repeats N] [--rows N]

It predicts the planned well of a new example block, and scores a table of generated cases.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from benchmark import MWW, report, run

import mww_plugin
from mww_plugin.common.resources import resource
from mww_plugin.learning.cnn.generator import generate

# In a new process, so that it pays for importing the CNN's modules and onnxruntime, and for loading the model.
ADDED = """
import importlib, sys, time
from unittest.mock import patch
import mww_plugin, mww_plugin.prediction.profile, mww_plugin.prediction.study, mww_plugin.formats.results.geopackage
import mww_plugin.formats.results.folder, mww_plugin.learning.scaling
start = time.perf_counter()
from mww_plugin.workflows.cnn.profile import cnn_model, with_cnn
model, loading = cnn_model(None), time.perf_counter() - start
predicting = importlib.import_module("mww_plugin.workflows.window.predict")
with patch.object(predicting, "with_cnn", lambda result, model: result):
    result = mww_plugin.predict(mww_plugin.open_block(sys.argv[1]), "P1")
start = time.perf_counter()
with_cnn(result, model)
print(loading, time.perf_counter() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, medians of {options.repeats}")
    report(
        "The shipped model",
        f"{sum(each.stat().st_size for each in resource('cnn').iterdir()) / 1e6:.2f} MB",
        "under 2 MB",
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = [sys.executable, "-c", ADDED, mww_plugin.make_example(scratch / "example")]
        compiled = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        # The first round compiles the bytecode.
        rounds = [subprocess.check_output(command, env=compiled).split() for _ in range(options.repeats + 1)][1:]
        loading, running = (statistics.median(map(float, each)) for each in zip(*rounds, strict=True))
        report("Added to mww predict", f"{loading + running:.2f} s", "under 0.3 s")
        report("  of that, once the model is loaded", f"{running:.3f} s")

        header, *rows = pd.DataFrame(generate(10_000, seed=1)[0]).to_csv(index=False).splitlines(keepends=True)
        with (scratch / "cases.csv").open("w") as file:
            file.write(header)
            file.writelines(rows[each % len(rows)] for each in range(options.rows))
        seconds, megabytes = run([MWW, "stability", scratch / "cases.csv", "--out", scratch / "scored.csv"], scratch)
        report(
            f"mww stability, {options.rows:,} rows", f"{seconds:.1f} s, {megabytes:.0f} MB", "under 30 s and 1,000 MB"
        )


if __name__ == "__main__":
    main()
