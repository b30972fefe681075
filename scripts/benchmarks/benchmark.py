"""Time the engine, side by side with lasio in one run. Linux or macOS.

    python scripts/benchmarks/benchmark.py [BLOCK] [--target NAME] [--repeats N] [--only-predict]

BLOCK defaults to tampen under MWW_REAL_DATA, and else to a new example block.
"""

import argparse
import json
import os
import shutil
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


def cpu_of_children() -> float:
    """Seconds that all finished processes have used. A busy machine stretches these less than the clock."""
    return os.times().children_user + os.times().children_system


def timed(job: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def report(name: str, value: str, remark: str = "") -> None:
    print(f"{name:<58}{value:<36}{remark}", flush=True)


def prediction(block: Path, target: str, scratch: Path, repeats: int) -> None:
    """Each round starts with none of our work cached. Bytecode and the font list stay, as they do for users."""
    predict = [MWW, "predict", block, "--out", scratch / "result", "--target"]
    run([*predict, target], scratch)
    others = [each["well"] for each in json.loads((scratch / "result/run.json").read_text())["offsets"]]
    jobs: dict[str, Sequence[object]] = {
        "lasio alone, starting and reading the logs": [sys.executable, "-c", READ_LOGS, *block.glob("logs/*.las")],
        "mww predict, cold": [*predict, target],
        "  cached: the same again": [*predict, target],
        "  cached: other offsets": [*predict, target, "--offsets", ",".join(others[:4])],
        "  cached: another target": [*predict, others[0]],
        "mww --help": [MWW, "--help"],
    }
    rounds = []
    for _ in range(repeats):  # the jobs alternate, so that load hits them all
        shutil.rmtree(scratch / "mww", ignore_errors=True)
        for job in jobs.values():
            before = cpu_of_children()
            rounds.append((*run(job, scratch), cpu_of_children() - before))
    medians = np.median(np.reshape(rounds, (repeats, len(jobs), 3)), axis=0)
    for name, (seconds, megabytes, cpu) in zip(jobs, medians, strict=True):
        figures = f"{seconds:.2f} s, {seconds / medians[0, 0]:.2f} times lasio, {megabytes:.0f} MB"
        report(name, figures, f"CPU {cpu:.2f} s")


def other_commands(block: Path, target: str, drilled: str, scratch: Path) -> None:
    """One run of each, with the logs cached."""
    export = ["export", scratch / "result", "--format"]
    osdu = ["--partition", "p", "--acl-owner", "data.o@p.example.com", "--acl-viewer", "data.v@p.example.com"]
    bit = round(0.7 * mww_plugin.open_block(block)[drilled].path.td)
    jobs: dict[str, Sequence[object]] = {
        "check": ["check", block],
        "prognose": ["prognose", block, "--well", target, "--out", scratch / "tops.csv"],
        "analyse": ["analyse", block, "--well", drilled, "--out", scratch / "analysis"],
        "predict --drilled-to": ["predict", block, "--target", drilled, "--drilled-to", bit, "--out", scratch / "bit"],
        "plan": ["plan", block, "--target", target, "--out", scratch / "plan"],
        "export resqml": [*export, "resqml", "--out", scratch / "window.epc"],
        "export osdu": [*export, "osdu", *osdu, "--legal-tag", "p-tag", "--country", "NO", "--out", scratch / "osdu"],
        "export petrel": [*export, "petrel", "--out", scratch / "petrel"],
        "validate": ["validate", block, "--out", scratch / "validation"],
    }
    for name, arguments in jobs.items():
        report(f"mww {name}", "{:.1f} s, {:.0f} MB".format(*run([MWW, *arguments], scratch)))


def in_python(folder: Path, target: str, drilled: str, scratch: Path, repeats: int) -> None:
    """With the libraries loaded, and the disk cache off."""
    os.environ["MWW_CACHE_MB"] = "0"
    block = mww_plugin.open_block(folder)
    result = mww_plugin.predict(block, target)
    result.save(scratch / "python")
    offsets, bit = list(result.offsets.well[result.offsets.used]), 0.7 * block[drilled].path.td
    jobs: dict[str, Callable[[], object]] = {
        "open_block() and predict()": lambda: mww_plugin.predict(mww_plugin.open_block(folder), target),
        "predict() after a change of offsets": lambda: mww_plugin.predict(block, target, offsets=offsets[1:]),
        "save()": lambda: result.save(scratch / "python"),
        "analyse() on an open block": lambda: mww_plugin.analyse(block, drilled),
        "predict(drilled_to=) on an open block": lambda: mww_plugin.predict(block, drilled, drilled_to=bit),
        "plan() on an open block": lambda: mww_plugin.plan(block, target),
    }
    for name, job in jobs.items():
        report(name, f"{timed(job, repeats):.2f} s")
    del os.environ["MWW_CACHE_MB"]


def wall_solver(repeats: int, rows: int = 40_000, angles: int = 180) -> None:
    generator = np.random.default_rng(0)
    ranges = {"shmax": (55, 70), "ucs": (5, 60), "inclination": (5, 90), "azimuth": (0, 360)}
    varied = {name: generator.uniform(*limits, rows) for name, limits in ranges.items()}

    def wall(*, mogi: bool = False) -> Wall:
        return Wall(sv=69, shmin=52, pore=35, poisson=0.25, friction=30, mogi=mogi, angles=angles, **varied)

    def whole(wall: Wall) -> None:
        wall.collapse_pressure()
        wall.breakdown_pressure()
        wall.safety_factor(45)

    def arithmetic() -> None:
        """The larger root of one quadratic for each row and angle, in chunks that stay in the processor's cache."""
        wave = np.cos(np.arange(angles) * 2 * np.pi / angles)
        for start in range(0, rows, 128):
            first, second = (varied[name][start : start + 128, None] for name in ("shmax", "ucs"))
            linear, constant = first + second * wave, second - first * wave
            ((linear + np.sqrt(linear * linear + 4 * constant * constant)) / 2).max(axis=1)

    plain, collapse = timed(arithmetic, repeats), timed(lambda: wall().collapse_pressure(), repeats)
    report(f"Plain NumPy: a quadratic at {rows:,} rows by {angles} angles", f"{plain:.3f} s")
    report("Wall: collapse pressure of as many inclined rows", f"{collapse:.3f} s, {collapse / plain:.1f} times")
    report("  with breakdown and the safety factor", f"{timed(lambda: whole(wall()), repeats):.2f} s")
    report("  the same by Mogi-Coulomb", f"{timed(lambda: whole(wall(mogi=True)), repeats):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path, nargs="?")
    parser.add_argument("--target", help="by default the block's first well")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only-predict", action="store_true", help="for a block that is too large to validate")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, real = Path(name), os.environ.get("MWW_REAL_DATA")
        block = options.block or (
            Path(real, "data/blocks/tampen") if real else mww_plugin.make_example(scratch / "example")
        )
        wells = mww_plugin.open_block(block).wells
        target, logged = options.target or wells[0].name, [well.name for well in wells if well.log_sources]
        drilled = target if target in logged else logged[0]
        print(f"{block.name}, target {target}, {os.cpu_count()} cores, medians of {options.repeats}")
        prediction(block, target, scratch, options.repeats)
        in_python(block, target, drilled, scratch, options.repeats)
        if not options.only_predict:
            other_commands(block, target, drilled, scratch)
            wall_solver(options.repeats)


if __name__ == "__main__":
    main()
