"""Time the post-drill analysis of one well beside Stresslog, on the same log at the same sampling.

    python -m venv peer && peer/bin/pip install stresslog==1.7.8 "pandas<3" "numpy<2.4" "setuptools<81"
    python scripts/benchmarks/benchmark_peer.py peer/bin/python BLOCK WELL [--step METRES]

Stresslog is under the AGPL, so it runs only here, in an environment of its own. Both sides start from logs in memory,
and write nothing. Stresslog is given its coefficients, so ours is timed both with the block's calibration given, and
with one fitted to the well's own records. Our rows are a metre apart, so only the default step is like for like.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np

import mww_plugin
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration.evidence import gather_evidence
from mww_plugin.calibration.pore.post_drill import post_drill
from mww_plugin.common.memory_cache import Cache
from mww_plugin.formats.las.reading import read_las
from mww_plugin.prediction.earth_model import post_drill_model
from mww_plugin.prediction.profile import build_profile

ROUNDS = 3
PEER = """
import sys, time, stresslog, welly
path, kb, water = sys.argv[1], *map(float, sys.argv[2:])
well = stresslog.getwelldev(wella=welly.Well.from_las(path, index="m"))
start = time.process_time()
table = stresslog.compute_geomech(well, attrib=[kb, -water, 0, 0, 0, 0, 0, 0], writeFile=False, writeConfig=False)[0]
print("\\n", time.process_time() - start, len(table))
"""


def write_log(well: Well, step: float, path: Path) -> int:
    curves = well.conditioned.curves
    las, md = lasio.LASFile(), np.arange(np.ceil(curves.index[0]), curves.index[-1], step)
    las.append_curve("DEPT", md, unit="m")
    for name in curves:
        las.append_curve(CURVES[name].mnemonic, np.interp(md, curves.index, curves[name]), unit=CURVES[name].unit)
    las.write(str(path), version=2.0)
    return len(md)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", help="a Python that has Stresslog")
    parser.add_argument("block", type=Path)
    parser.add_argument("well")
    parser.add_argument("--step", type=float, default=1.0)
    options = parser.parse_args()
    os.environ["MWW_CACHE_MB"] = "0"
    block = mww_plugin.open_block(options.block)
    well = block[options.well]
    scratch = tempfile.TemporaryDirectory()
    path = Path(scratch.name, "well.las")
    samples = write_log(well, options.step, path)
    run = read_las(path.read_bytes(), path.name)
    fitted = mww_plugin.analyse(block, well.name).fitted

    def unread() -> Well:
        return replace(well, log_sources=(lambda: run,))

    def given() -> int:
        own = post_drill(
            gather_evidence(DepthGrid(unread(), block.settings)), fitted.logs, fitted.overbalance, fitted.depleted
        )
        return len(build_profile(post_drill_model(own, fitted), fitted))

    def whole() -> int:
        return len(mww_plugin.analyse(replace(block, wells=(unread(),), cache=Cache()), well.name).profile)

    def peer() -> list[float]:
        command = [options.peer, "-c", PEER, str(path), str(well.datum.kb), str(well.datum.water_depth or 0)]
        environment = os.environ | {"HOME": scratch.name, "MPLBACKEND": "agg"}
        said = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout
        return list(map(float, said.split()[-2:]))

    def ours(job: Callable[[], int]) -> list[float]:
        return [statistics.median(timeit.repeat(job, timer=time.process_time, number=1, repeat=9)), job()]

    with scratch:  # the two take turns, so that load hits both
        figures = np.median([[peer(), ours(given), ours(whole)] for _ in range(ROUNDS)], axis=0)
    print(f"{well.name}: {samples:,} samples, {options.step:g} m apart. Seconds of CPU, medians of {ROUNDS} rounds.")
    names = (
        "Stresslog",
        "From raw logs to the window and its ranges",
        "analyse(), which also calibrates and runs the CNN",
    )
    for name, (seconds, rows) in zip(names, figures, strict=True):
        print(f"{name:<52}{seconds:7.3f} s, {rows:,.0f} rows, speed {figures[0, 0] / seconds:.0f}")


if __name__ == "__main__":
    main()
