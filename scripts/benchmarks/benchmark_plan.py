"""Time a well plan. Linux or macOS.

    python scripts/benchmarks/benchmark_plan.py BLOCK [--targets A,B] [--repeats N]

Each run starts with nothing of the block in the cache. By default the targets are the block's first well and, if there
is one, the first for which no programme fits, since the search for remedies takes longer.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmark import MWW, cpu_of_children, report, run, timed

import mww_plugin
from mww_plugin.common import messages
from mww_plugin.common.packing import unpack
from mww_plugin.common.progress import quiet
from mww_plugin.worker.blocks import BlockCache
from mww_plugin.worker.context import Context
from mww_plugin.worker.jobs import JOBS

MOVES = 30


def without_cache(scratch: Path) -> Path:
    """matplotlib's list of fonts stays, as it does for a user."""
    shutil.rmtree(scratch / "mww", ignore_errors=True)
    return scratch


def whole_plans(block: Path, target: str, scratch: Path, repeats: int) -> None:
    command = [MWW, "plan", block, "--target", target, "--out", scratch / "result"]
    before = cpu_of_children()
    first, *cold = (run(command, without_cache(scratch))[0] for _ in range(repeats + 1))
    report(f"mww plan {target}, with its report", f"{statistics.median(cold):.1f} s (the first {first:.1f} s)")
    report("  CPU in all its processes", f"{(cpu_of_children() - before) / (repeats + 1):.1f} s")
    report("  again, with the cache", f"{run(command, scratch)[0]:.1f} s")

    def in_python() -> None:
        without_cache(scratch)
        mww_plugin.plan(mww_plugin.open_block(block), target).save(scratch / "result")

    report("  in Python, with the libraries loaded", f"{timed(in_python, repeats):.1f} s")


def moved_shoe(block: Path, target: str) -> None:
    """The worker's request, with its look at the block's files and the coding of its answer."""
    context = Context(BlockCache().open, quiet)
    picks = {"block": str(block), "edits": {}, "target": target, "units": "metric", "picture": "plan", "reading": 0}

    def ask(casing: list[dict[str, float]] | None) -> list[dict[str, float]]:
        line = messages.encode(messages.RESULT, value=JOBS["programme"](context, casing=casing, at=None, **picks))
        return [each["given"] for each in unpack(messages.decode(line)["value"])["plan"]["sections"]]

    casing, seconds = ask(None), []
    for number in range(MOVES):
        casing = [dict(each) for each in casing]
        casing[number % (len(casing) - 1)]["shoe_md_m"] -= 3
        start = time.perf_counter()
        ask(casing)
        seconds.append(time.perf_counter() - start)
    report(
        "  a moved shoe, judged again", f"{statistics.median(seconds):.3f} s (slowest {max(seconds):.3f} s)", "0.2 s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path)
    parser.add_argument("--targets")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        if arguments.targets:
            targets = arguments.targets.split(",")
        else:
            block = mww_plugin.open_block(arguments.block)
            stuck = next((name for name in block.names if not mww_plugin.plan(block, name).ok), block.names[0])
            targets = list(dict.fromkeys([block.names[0], stuck]))
        for target in targets:
            whole_plans(arguments.block, target, scratch, arguments.repeats)
            moved_shoe(arguments.block, target)


if __name__ == "__main__":
    main()
