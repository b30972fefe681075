"""Times the workbench in the real desktop: [BLOCK=FOLDER] [TARGET=WELL] sh scripts/in_qgis.sh scripts/benchmark_dock.py

A redraw runs from the click on an offset to the end of the paint that shows its answer. Without BLOCK it takes the
example, and without TARGET each well in turn.
"""

import os
import statistics
import time
from pathlib import Path

import qgis.utils
from driver import User, click, on_desktop, wait_until
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

CLICKS = 4


def timed_click(user: User, well: str) -> tuple[float, float]:
    """Seconds until the answer came, and until it was painted."""
    earlier, start = user.plot.axes, time.perf_counter()
    click(user.map, user.pixel(well))
    wait_until(lambda: not user.session.requests.busy)
    answered = time.perf_counter()
    if not user.session.preview.current:
        raise RuntimeError(user.session.preview.error)
    wait_until(lambda: user.plot.axes is not earlier)
    return answered - start, time.perf_counter() - start


def story(user: User, window: QWidget) -> None:
    if "BLOCK" in os.environ:
        user.session.open_block(str(Path(os.environ["BLOCK"]).absolute()))
    else:
        user.bench.open_example(Path(os.environ["MWW_SCRATCH"]) / "example")
    user.settle()
    user.tool("offsets")
    firsts, redraws = [], []
    for target in [os.environ["TARGET"]] if "TARGET" in os.environ else list(user.session.wells):
        start = time.perf_counter()
        user.session.choose_target(target)
        user.settle()
        firsts.append(time.perf_counter() - start)
        for well in user.session.offsets[: CLICKS // 2] * 2:
            QTest.qWait(300)
            redraws.append(timed_click(user, well))
    answers, paints = zip(*redraws)  # noqa: B905, since QGIS's Python may be 3.9
    lines = [
        f"Added to QGIS's start: {qgis.utils.plugin_times['mww_plugin']}",
        f"First window: {firsts[0]:.2f} s; median for a new target {statistics.median(firsts):.2f} s",
        f"Redraw after a change of offsets, {len(paints)} clicks: median {statistics.median(paints):.3f} s,"
        f" slowest {max(paints):.3f} s; median until the engine's answer {statistics.median(answers):.3f} s",
    ]
    os.write(1, "\n".join([*lines, ""]).encode())


on_desktop(story)
