"""Times a dragged top in the real desktop, for the target and for an offset.

    BLOCK=FOLDER TARGET=WELL sh scripts/in_qgis.sh scripts/benchmarks/benchmark_tops.py

`follows` runs from a move of the mouse to the paint that shows the top there. From its release, `redrawn` runs to
the paint of the panel with its new bands and ties, and `window` until the engine's new window is in the dock. `CPU`
is QGIS's own share of `redrawn`, which a busy machine does not stretch.
"""

import os
import statistics
import time

from driver import LEFT, NO_KEY, User, move, on_desktop, wait_until
from qgis.PyQt.QtCore import QPoint
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

DRAGS = 6


def timed_drag(user: User, column: int, pixels: int) -> tuple[float, ...]:
    session, panel = user.session, user.views.correlation.canvas
    top = max(panel.wells[column].units[1:], key=lambda unit: unit["base"] - unit["top"])
    place = QPoint(round(panel.across(column + 0.2)), round(panel.level_of(top["top"])))
    QTest.mousePress(panel, LEFT, NO_KEY, place)
    start = time.perf_counter()
    move(panel, place + QPoint(0, pixels), LEFT)
    panel.repaint()
    follows, start, used = time.perf_counter() - start, time.perf_counter(), time.thread_time()
    QTest.mouseRelease(panel, LEFT, NO_KEY, place + QPoint(0, pixels))
    panel.repaint()
    redrawn, used = time.perf_counter() - start, time.thread_time() - used
    wait_until(lambda: session.preview.current)
    return follows, redrawn, used, time.perf_counter() - start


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
            for name, each in zip(("follows", "redrawn", "CPU", "window"), zip(*times))  # noqa: B905, since it may be 3.9
        )
        os.write(1, f"A top of {role}: {', '.join(parts)}\n".encode())


on_desktop(story)
