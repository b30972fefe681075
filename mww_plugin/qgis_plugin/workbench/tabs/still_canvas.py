"""A picture that does not zoom."""

from __future__ import annotations

from typing import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.plots.style import View
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DepthCanvas, Span


class StillCanvas(DepthCanvas):
    """It shows a question's answer for as long as that is current."""

    def __init__(self, question: Question, drawing: Callable[[Figure, View], None]) -> None:
        super().__init__()
        self._question, self._drawing = question, drawing
        question.answered.connect(self.redraw)
        question.failed.connect(self.redraw)

    @property
    def zooms(self) -> bool:
        """The wheel and a drag mean nothing here."""
        return False

    def whole(self) -> Span | None:
        """Any span, if there is an answer to draw."""
        return (0.0, 1.0) if self._question.current else None

    def draw(self, figure: Figure, span: Span) -> Axes:
        """The drawing makes its own axes."""
        self._drawing(figure, self._question.answer or {})
        return figure.axes[0]
