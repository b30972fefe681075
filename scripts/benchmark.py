"""Time the engine against its bars, side by side with lasio in one run. Linux or macOS.

    python scripts/benchmark.py [BLOCK] [--target NAME] [--repeats N]

BLOCK defaults to tampen under MWW_REAL_DATA, and else to a new example block.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import mww_plugin
from mww_plugin.physics.wall import Wall

MWW = str(Path(sys.executable).with_name("mww"))
READ_LOGS = "import sys, lasio\nfor name in sys.argv[1:]: lasio.read(name)"


def run(command: Sequence[object], cache: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one process, with compiled bytecode as users have it."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, env=environment | {"XDG_CACHE_HOME": str(cache)}
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def timed(job: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def report(name: str, value: str, bar: str = "") -> None:
    print(f"{name:<58}{value:<30}{bar}")


def commands(block: Path, target: str, scratch: Path, repeats: int) -> None:
    jobs: dict[str, Sequence[object]] = {
        "lasio": [sys.executable, "-c", READ_LOGS, *sorted((block / "logs").glob("*.las"))],
        "predict": [MWW, "predict", block, "--target", target, "--out", scratch / "result"],
        "help": [MWW, "--help"],
    }
    # The first round compiles the bytecode and builds matplotlib's font list. The jobs alternate, so load hits all.
    rounds = [{name: run(job, scratch) for name, job in jobs.items()} for _ in range(repeats + 1)][1:]
    seconds = {name: statistics.median(each[name][0] for each in rounds) for name in jobs}
    report("lasio alone, starting and reading the logs", f"{seconds['lasio']:.2f} s")
    ratio = seconds["predict"] / seconds["lasio"]
    report("mww predict, first run", f"{seconds['predict']:.2f} s, {ratio:.2f} times lasio", "at most 4 times")
    report("  peak memory", f"{max(each['predict'][1] for each in rounds):.0f} MB", "under 1,000 MB")
    report("mww --help", f"{seconds['help']:.2f} s")
    validation = run([MWW, "validate", block, "--out", scratch / "validation"], scratch)
    report("mww validate", f"{validation[0]:.1f} s, {validation[1]:.0f} MB", "under 30 s")


def change_of_offsets(folder: Path, target: str, repeats: int) -> None:
    block = mww_plugin.open_block(folder)
    offsets = list(mww_plugin.predict(block, target).offsets.well)
    seconds = timed(lambda: mww_plugin.predict(block, target, offsets=offsets[1:]), repeats)
    report("predict() in Python after a change of offsets", f"{seconds:.2f} s")


def wall_solver(repeats: int, rows: int = 40_000) -> None:
    generator = np.random.default_rng(0)
    ranges = {"shmax": (55, 70), "ucs": (5, 60), "inclination": (5, 90), "azimuth": (0, 360)}
    varied = {name: generator.uniform(*limits, rows) for name, limits in ranges.items()}

    def solve(mogi: bool) -> None:
        wall = Wall(sv=69, shmin=52, pore=35, poisson=0.25, friction=30, mogi=mogi, angles=180, **varied)
        wall.collapse_pressure()
        wall.breakdown_pressure()
        wall.safety_factor(45)

    report(
        f"Wall: {rows:,} inclined rows at 180 angles, Mohr-Coulomb",
        f"{timed(lambda: solve(False), repeats):.2f} s",
        "about 1 s",
    )
    report("  Mogi-Coulomb", f"{timed(lambda: solve(True), repeats):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path, nargs="?")
    parser.add_argument("--target", help="by default the block's first well")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, real = Path(name), os.environ.get("MWW_REAL_DATA")
        block = options.block or (
            Path(real, "data/blocks/tampen") if real else mww_plugin.make_example(scratch / "example")
        )
        target = options.target or mww_plugin.open_block(block).names[0]
        print(f"{block.name}, target {target}, {os.cpu_count()} cores, medians of {options.repeats}")
        commands(block, target, scratch, options.repeats)
        change_of_offsets(block, target, options.repeats)
        wall_solver(options.repeats)


if __name__ == "__main__":
    main()
