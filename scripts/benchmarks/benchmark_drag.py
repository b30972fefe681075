"""Times a dragged shoe in the real desktop, from the mouse's move to its painted verdict.

BLOCK=FOLDER TARGET=WELL sh scripts/in_qgis.sh scripts/benchmarks/benchmark_drag.py
"""

import os
import statistics
import time

from driver import LEFT, NO_KEY, User, move, on_desktop, wait_until
from qgis.PyQt.QtCore import QPoint
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QWidget

MOVES = 12


def story(user: User, window: QWidget) -> None:
    session = user.session
    session.open_block(os.environ["BLOCK"])
    user.settle()
    session.choose_target(os.environ["TARGET"])
    tab = user.tab(user.views.plan)
    shoes = [each["shoe_md_m"] for each in session.programme.answer["plan"]["sections"][:-1]]
    shoe = shoes[max(range(1, len(shoes)), key=lambda number: shoes[number] - shoes[number - 1])]  # it has most room
    tab.canvas.repaint()
    place, seconds = QPoint(tab.canvas.width() // 2, round(tab.canvas.level_of(shoe))), []
    QTest.mousePress(tab.canvas, LEFT, NO_KEY, place)
    for step in range(1, MOVES + 1):
        QTest.qWait(700)
        picks, earlier, start = session.picks, session.programme.answer, time.perf_counter()
        move(tab.canvas, place - QPoint(0, step), LEFT)
        if session.picks == picks:
            raise RuntimeError(f"The shoe at {shoe} m did not follow the mouse. The shoes are at {shoes}.")
        wait_until(lambda earlier=earlier: session.programme.answer is not earlier)
        tab.verdict.repaint()
        tab.table.viewport().repaint()
        seconds.append(time.perf_counter() - start)
    figure = f"{statistics.median(seconds):.3f} s (slowest {max(seconds):.3f} s)"
    os.write(1, f"{'  a dragged shoe in QGIS, until its verdict shows':<58}{figure}\n".encode())


on_desktop(story)
