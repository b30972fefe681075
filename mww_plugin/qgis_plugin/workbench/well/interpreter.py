"""The well that is in view, and the user's changes to it. The engine tries each one before it enters the picks."""

from __future__ import annotations

from collections import deque
from functools import partial
from typing import Callable, NamedTuple

from qgis.PyQt.QtCore import QObject, pyqtSignal

from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session


class _Step(NamedTuple):
    """`change` makes the engine's `change` from the view as it is by then. `done` gets the refusal, or no text."""

    change: Callable[[Data], Data]
    keep: bool
    done: Callable[[str], None]


class Interpreter(QObject):
    """`kept` is the view that matches the picks, and `view` the one to show, which during a drag is a trial."""

    replaced = pyqtSignal()
    moved = pyqtSignal()  # the same well and logs, under another interpretation
    refused = pyqtSignal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.kept: Data | None = None
        self.view: Data | None = None
        self.dragging = False
        self._kept_for: Data | None = None
        self._waiting: deque[_Step] = deque()
        self._sent: _Step | None = None
        session.well_view.answered.connect(self._take_answer)

    @property
    def busy(self) -> bool:
        """Whether a change is still to be answered."""
        return bool(self._sent or self._waiting)

    @property
    def is_ahead(self) -> bool:
        """Whether the view already shows the newest picks, while the block is still being fitted to them."""
        return self._kept_for == self._session.picks.well_arguments()

    def follow(self, change: Data) -> None:
        """Show a change while it is being dragged. Of those that wait, only the newest is tried."""
        self.dragging = True
        self._add(_Step(lambda _: change, False, self.refused.emit))

    def keep(self, change: Callable[[Data], Data], done: Callable[[str], None] | None = None) -> None:
        """Make a change as one step of the undo history, unless it cannot be true."""
        self.dragging = False
        self._add(_Step(change, True, done or self._report))

    def _report(self, refusal: str) -> None:
        if refusal:
            self._session.failed.emit(f"Nothing was changed. {refusal}")

    def _add(self, step: _Step) -> None:
        self._waiting = deque([*(each for each in self._waiting if each.keep), step])
        self._send()

    def _send(self) -> None:
        if self._sent or not self._waiting or self.kept is None:
            return
        self._sent, arguments = self._waiting.popleft(), self._session.picks.well_arguments()
        if (arguments["well"] or arguments["target"]) != self.kept["well"]:  # another well is on its way
            self._end(arguments, None, "The well in view has changed.")
            return
        self._session.requests.start(
            "Following your change",
            "well_view",
            {**arguments, "change": {"over": self.kept["saved_curves"], **self._sent.change(self.kept)}},
            partial(self._end, arguments),
            partial(self._end, arguments, None),
            partial(self._end, arguments, None, "It was cancelled."),
        )

    def _end(self, asked: Data, view: Data | None, refusal: str = "") -> None:
        step, self._sent, session = self._sent, None, self._session
        now = session.picks.well_arguments()
        if step is None or self.kept is None or any(asked[key] != now[key] for key in ("block", "target", "well")):
            self._waiting.clear()
            self._take_answer()
            return
        # Curves that were impossible already may take several changes to mend.
        if view and view["problem"] and not self.kept["problem"]:
            refusal, view = view["problem"], None
        if view and step.keep:
            picks = session.picks.with_interpretation(view["well"], view["change"])
            self.kept, self._kept_for = view, picks.well_arguments()
            session.adopt(picks)
        self.view = view or (self.kept if step.keep else self.view)
        step.done(refusal)
        self._send()
        self.moved.emit()

    def _take_answer(self) -> None:
        question = self._session.well_view
        if question.answer is None or not (self.busy or self.dragging):
            self.kept, self.view, self._kept_for = question.answer, question.answer, None
            self.replaced.emit()
