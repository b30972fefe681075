"""Times the workbench in the real desktop.

    [BLOCK=FOLDER] [TARGET=WELL] sh scripts/in_qgis.sh scripts/benchmarks/benchmark_dock.py

A redraw runs from the click on an offset to the end of the paint that shows its answer. Without BLOCK it takes the
example, and without TARGET each well in turn. An update runs from new rows in a copy of a LAS file to the paint that
shows them. Processing's algorithms follow, with the engine already running.
"""

import os
import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import qgis.utils
from driver import User, click, on_desktop, tick, wait_until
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


def timed_updates(user: User, well: str, log: Path) -> list[float]:
    head, marker, data = log.read_text().partition("~A")
    lines, bar, seconds = data.splitlines(keepends=True), user.views.window_tab.hole, []
    cuts = [round(share * len(lines)) for share in (0.7, 0.71, 0.72, 0.73, 0.74, 0.75, 0.76, 0.77, 0.78, 0.79, 0.8)]
    user.session.choose_target(well)
    log.write_text("".join([head, marker, *lines[: cuts[0]]]))
    QTest.qWait(1000)
    user.settle()
    tick(bar.drilling)
    user.settle()
    bar.follow.setChecked(True)
    for number in range(1, len(cuts)):
        QTest.qWait(500 + 25 * number)  # so that the rows come at every phase of the watch's polling
        bit, start = user.session.picks.bit, time.perf_counter()
        with log.open("a") as file:
            file.writelines(lines[cuts[number - 1] : cuts[number]])
        wait_until(lambda bit=bit: user.session.picks.bit > bit and user.session.preview.current)
        user.views.repaint()
        seconds.append(time.perf_counter() - start)
    return seconds


def without_records(block: Path, well: str) -> None:
    """So that the log alone says how deep the hole is."""
    for table in (block / "tests.csv", block / "mud.csv"):
        lines = table.read_text().splitlines(keepends=True)
        table.write_text("".join(line for line in lines if not line.startswith(f"{well},")))


def timed_algorithms(block: Path, well: str, scratch: Path) -> Iterator[str]:
    import processing

    for name, options in (("predict", {"TARGET": well}), ("analyse", {"WELL": well}), ("plan", {"TARGET": well})):
        start = time.perf_counter()
        processing.run(f"mww:{name}", {"BLOCK": str(block), "OUTPUT_FOLDER": str(scratch / name), **options})
        yield f"mww:{name} in Processing: {time.perf_counter() - start:.2f} s"


def story(user: User, window: QWidget) -> None:
    scratch = Path(os.environ["MWW_SCRATCH"])
    block = scratch / "block"
    if "BLOCK" in os.environ:
        user.session.open_block(str(shutil.copytree(os.environ["BLOCK"], block, copy_function=shutil.copyfile)))
    else:
        user.bench.open_example(block)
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
    log = min(block.glob("logs/*.las"))
    drilled = next(name for name in user.session.wells if name.replace("/", "_") == log.stem)
    algorithms = list(timed_algorithms(block, drilled, scratch))
    without_records(block, drilled)
    updates = timed_updates(user, drilled, log)
    lines = [
        f"Added to QGIS's start: {qgis.utils.plugin_times['mww_plugin']}",
        f"First window: {firsts[0]:.2f} s; median for a new target {statistics.median(firsts):.2f} s",
        f"Redraw after a change of offsets, {len(paints)} clicks: median {statistics.median(paints):.3f} s,"
        f" slowest {max(paints):.3f} s; median until the engine's answer {statistics.median(answers):.3f} s",
        f"Update after new log rows: median {statistics.median(updates):.2f} s, slowest {max(updates):.2f} s",
        *algorithms,
    ]
    os.write(1, "\n".join([*lines, ""]).encode())


on_desktop(story)
