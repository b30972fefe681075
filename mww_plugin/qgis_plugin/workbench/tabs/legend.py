"""The key to the window, drawn again only when its entries change."""

from __future__ import annotations

import math
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from qgis.PyQt.QtGui import QPixmap
from qgis.PyQt.QtWidgets import QLabel, QSizePolicy

from mww_plugin.plots import style
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DOTS_PER_INCH, to_image

_ENTRY_PIXELS, _ROW_PIXELS, _USUAL_ENTRIES = 145, 12.6, 8
_SHORTER = {
    "worst offset's pore pressure": "worst offset's pore",
    "recorded losses, where it governs": "limit from losses",
    "breakdown, where it governs": "breakdown",
    "pore pressure, P10 to P90": "pore, P10 to P90",
    "recommended mud weight": "recommended mud",
    "mud": "offsets' mud",
}
# Entries that read as one, with their samples side by side.
_JOINED = {
    "window, with its bounds": ("lower bound", "mud weight window", "upper bound"),
    "mud is critical, unstable": ("mud is critical", "mud is unstable"),
}


class Legend(QLabel):
    """A picture of its own, so that the plot need not draw it at every change."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Any, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: Any) -> None:
        """Keep room for the usual entries, so that the plot does not jump."""
        self.setFixedHeight(self._height(max(_USUAL_ENTRIES, len(self._shown[0]) if self._shown else 0)))

    def show_entries(self, handles: list[Any], *, dark: bool) -> None:
        """Draw matplotlib's handles in as many columns as fit."""
        samples = {each.get_label(): _sample(each) for each in handles}
        for label, parts in _JOINED.items():
            if samples.keys() >= set(parts):
                joined = tuple(samples[part] for part in parts)
                samples = dict((label, joined) if each[0] in parts else each for each in samples.items())
        labels, ratio = list(samples), self.devicePixelRatioF()
        if not self.isVisible() or self._shown == (labels, dark, self.width(), ratio):
            return
        self._shown = (labels, dark, self.width(), ratio)
        height = self._height(max(_USUAL_ENTRIES, len(labels)))
        with style.styled(dark=dark):
            figure = Figure(figsize=(self.width() / DOTS_PER_INCH, height / DOTS_PER_INCH), dpi=DOTS_PER_INCH * ratio)
            picture = FigureCanvasAgg(figure)
            names = [_SHORTER.get(each, each) for each in labels]
            figure.legend(
                list(samples.values()),
                names,
                ncol=self._columns(),
                loc="upper center",
                fontsize=7.5,
                handler_map={tuple: HandlerTuple(None, pad=0)},
                labelspacing=0.22,
                columnspacing=1.2,
                borderpad=0,
                borderaxespad=0.3,
            )
            picture.draw()
        self.setFixedHeight(height)
        self.setPixmap(QPixmap.fromImage(to_image(picture, ratio)))

    def forget(self) -> None:
        """Go blank until there are entries again."""
        self._shown = ()
        self.clear()

    def _columns(self) -> int:
        return max(self.width() // _ENTRY_PIXELS, 1)

    def _height(self, entries: int) -> int:
        return int(math.ceil(entries / self._columns()) * _ROW_PIXELS + 6)


def _sample(handle: Any) -> Any:
    """A filled area cannot be lent to another figure."""
    return handle if isinstance(handle, (Line2D, Patch)) else Patch(facecolor=handle.get_facecolor()[0], linewidth=0)
