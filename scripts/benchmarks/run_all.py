"""Run the benchmarks one after another, for docs/speed.md. Linux, with QGIS and Xvfb, on an otherwise idle machine.

    MWW_REAL_DATA=FOLDER .venv/bin/python scripts/benchmarks/run_all.py [--peer PYTHON] [PART ...]

From the checkout. The parts are tampen, basin, drags, data and networks, and by default all are run. `--peer` is a
Python that has Stresslog, as benchmark_peer.py describes.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time

# A line that starts with settings runs in the QGIS desktop.
PARTS = {
    "tampen": (
        "benchmark.py {tampen} --target 34/10-35 --repeats 3",
        "benchmark_plan.py {tampen} --targets 34/10-35",
        "benchmark_many.py map",
        "BLOCK={tampen} benchmark_dock.py",
        "benchmark_peer.py {peer} {tampen} 34/8-1",
    ),
    "basin": (
        "benchmark.py {north_sea} --target 34/10-35 --repeats 1 --only-predict",
        "benchmark_plan.py {north_sea} --targets 34/10-35 --repeats 1",
        "benchmark_many.py planned basin_map",
        "BLOCK={north_sea} TARGET=34/10-35 benchmark_dock.py",
    ),
    "drags": (
        "BLOCK={tampen} TARGET=34/10-35 benchmark_drag.py",
        "BLOCK={tampen} TARGET=34/10-35 benchmark_tops.py",
        "BLOCK={tampen} TARGET=34/10-35 benchmark_well.py",
    ),
    "data": ("benchmark_many.py batch scale", "benchmark_import.py", "benchmark_cube.py"),
    "networks": ("benchmark_cnn.py", "benchmark_lstm.py --repeats 3"),
}


def succeeds(line: str) -> bool:
    words = shlex.split(line)
    at = next(number for number, word in enumerate(words) if word.startswith("benchmark"))
    runner, settings = ["sh", "scripts/in_qgis.sh"] if at else [sys.executable], words[:at]
    return not subprocess.call(["env", *settings, *runner, f"scripts/benchmarks/{words[at]}", *words[at + 1 :]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--peer", default="")
    options, real = parser.parse_args(), os.environ.get("MWW_REAL_DATA")
    if not real or set(options.parts) - set(PARTS):
        parser.error(f"set MWW_REAL_DATA, and choose among {', '.join(PARTS)}")
    places = {name: os.path.abspath(f"{real}/data/blocks/{name}") for name in ("tampen", "north_sea")}
    places = {name: shlex.quote(place) for name, place in (places | {"peer": options.peer}).items()}
    failed = []
    for line in (line for part in options.parts for line in PARTS[part] if options.peer or "{peer}" not in line):
        print(f"\n== {(filled := line.format(**places))}", flush=True)
        start = time.perf_counter()
        if not succeeds(filled):
            failed.append(filled)
        print(f"({time.perf_counter() - start:.0f} s, at a load of {os.getloadavg()[0]:.1f})", flush=True)
    if failed:
        sys.exit("\n".join(["These failed:", *failed]))


if __name__ == "__main__":
    main()
