"""Times a dragged top in the real desktop, for the target and for an offset.

    BLOCK=FOLDER TARGET=WELL sh scripts/in_qgis.sh scripts/benchmarks/benchmark_tops.py

`follows` runs from a move of the mouse to the paint that shows the top there. `redrawn` runs from its release to the
paint of the panel with the engine's new tops and weights, and `window` until the new window is in the dock too.
"""

import os
import statistics
import time

from driver import LEFT, NO_KEY, User, move, on_desktop, wait_until
from qgis.PyQt.QtCore import QPoint
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

DRAGS = 8


def timed_drag(user: User, column: int, pixels: int) -> tuple[float, float, float]:
    session, panel = user.session, user.views.correlation.canvas
    top = max(panel.wells[column].units[1:], key=lambda unit: unit["base"] - unit["top"])
    place = QPoint(round(panel.across(column + 0.2)), round(panel.level_of(top["top"])))
    QTest.mousePress(panel, LEFT, NO_KEY, place)
    earlier, start = panel.axes, time.perf_counter()
    move(panel, place + QPoint(0, pixels), LEFT)
    panel.repaint()
    follows, start = time.perf_counter() - start, time.perf_counter()
    QTest.mouseRelease(panel, LEFT, NO_KEY, place + QPoint(0, pixels))
    ends: dict[str, float] = {}

    def done() -> bool:
        if session.correlation.current and panel.axes is not earlier:
            ends.setdefault("redrawn", time.perf_counter() - start)
        if session.preview.current:
            ends.setdefault("window", time.perf_counter() - start)
        return len(ends) == 2

    wait_until(done)
    return follows, ends["redrawn"], ends["window"]


def story(user: User, window: QWidget) -> None:
    user.session.open_block(os.environ["BLOCK"])
    user.settle()
    user.session.choose_target(os.environ["TARGET"])
    user.tab(user.views.correlation)
    for column, role in enumerate(("the target", "an offset")):
        times = []
        for number in range(DRAGS):
            user.settle()
            QTest.qWait(500)
            times.append(timed_drag(user, column, -3 if number % 2 else 4))
        parts = (
            f"{name} {statistics.median(each):.3f} s (slowest {max(each):.3f})"
            for name, each in zip(("follows", "redrawn", "window"), zip(*times))  # noqa: B905, since it may be 3.9
        )
        os.write(1, f"A top of {role}: {', '.join(parts)}\n".encode())


on_desktop(story)
