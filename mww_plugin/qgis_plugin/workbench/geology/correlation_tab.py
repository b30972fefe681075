"""The correlation panel with its controls."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, Callable

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QScrollBar, QWidget

from mww_plugin.plots.correlation import place_wells, scales_text, wells_that_fit
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.geology.correlation_canvas import CorrelationCanvas
from mww_plugin.qgis_plugin.workbench.geology.suggestion_bar import SuggestionBar
from mww_plugin.qgis_plugin.workbench.geology.well_choice import well_choice
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DOTS_PER_INCH

_HINT = "Drag a top to move it, or a heading to reorder. Right-click to add, rename or delete a top."
_ORDERS = {
    "logs": "Logged first",
    "weight": "By weight",
    "distance": "By distance",
    "east": "West to east",
    "north": "South to north",
    "own": "Your order",
}
_WIDTHS = [("Wide", 1.95), ("Narrow", 1.15), ("Widest", 3.0)]  # inches for each well
_LEAST_REACH = 150.0  # metres that are shown above and below a suggestion


class CorrelationTab(QWidget):
    """The well in hand stays at the left, and the others scroll past it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: list[str] = []  # of all the wells, in their order
        self._shown: Any = None
        self._target = ("", "")
        self.canvas, self.reading = CorrelationCanvas(session), widgets.label(lines=2)
        self.well, self.suggestions = well_choice(session), SuggestionBar(session)
        self.suggest = widgets.button(
            "Suggest tops", "From the shape of this well's logs and its neighbours'", self._suggest
        )
        self.suggest.setCheckable(True)
        self.order = widgets.choice(
            lambda name: session.change(panel_order=name), [(text, name) for name, text in _ORDERS.items()]
        )
        self.flatten = widgets.choice(self._start_again)
        self.stage = widgets.choice(self._start_again, [("As drilled", False), ("Matched", True)])
        self.stage.setToolTip("Matched stretches each offset onto the target's tops, as the prediction does")
        self.track_width = widgets.choice(lambda _: self._show(), _WIDTHS)
        self.order.setMinimumContentsLength(10)
        self.track_width.setMinimumContentsLength(5)
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal)
        controls = widgets.row(self.well, self.suggest, self.flatten, self.stage)
        controls.setStretch(0, 1)
        controls.setStretch(2, 1)
        below = widgets.row(self.scroll_bar, self.order, self.track_width)
        below.setStretch(0, 1)
        widgets.column(self, controls, self.suggestions, self.canvas, below, self.reading, grow=self.canvas)
        self.canvas.read.connect(self._read)
        self.canvas.reordered.connect(self._reorder)
        self.canvas.suggestion_clicked.connect(self.suggestions.choose)
        self.suggestions.chosen.connect(self._look_at)
        session.changed.connect(self._follow_picks)
        for signal in (
            session.correlation.answered,
            self.suggestions.changed,
            self.scroll_bar.valueChanged,
            self.canvas.resized,
        ):
            signal.connect(self._show)
        self.reading.setText(_HINT)

    def _read(self, text: str = "") -> None:
        chosen = (each["about"] for each in self.canvas.suggestions if each["chosen"])
        self.reading.setText(text or next(chosen, _HINT))

    def _suggest(self) -> None:
        """Asking again brings back those that were rejected."""
        picks = self._session.picks
        rejected = {well: names for well, names in picks.rejected.items() if well != picks.well_in_hand}
        self._session.change(suggesting=not picks.suggesting, rejected=rejected)

    def _look_at(self, suggestion: Data) -> None:
        if self.canvas.wells:
            depth = float(self.canvas.wells[0].depth_of(suggestion["md"]))
            self.canvas.look_around(depth, max(3 * suggestion["uncertainty"], _LEAST_REACH))

    def _reorder(self, well: str, onto: str) -> None:
        """Dropped on the first place, a well comes into the hand."""
        names = [name for name in self.names if name != well]
        names.insert(self.names.index(onto), well)
        self._session.adopt(replace(self._session.picks.with_in_hand(names[0]), panel_order="own", own_order=names))

    def _start_again(self, _: Any) -> None:
        self.canvas.span = None
        self._show()

    def _follow_picks(self) -> None:
        picks = self._session.picks
        self.suggest.setChecked(picks.suggesting)
        self.order.setCurrentIndex(self.order.findData(picks.panel_order))
        self.reading.setToolTip(widgets.as_text(scales_text(self._session.units)))
        if self._target != (target := (picks.block, picks.target)):
            self._target, self.canvas.span, self.canvas.cursor_level = target, None, None
            self.scroll_bar.setValue(0)
        if self._shown != (shown := (picks.panel_order, picks.own_order)):
            self._shown = shown
            self._show()

    def _ordered(self, wells: list[Data]) -> list[Data]:
        picks = self._session.picks
        first = next((each for each in wells if each["well"] == picks.well_in_hand), wells[0])
        keys: dict[str, Callable[[Data], Any]] = {
            "logs": lambda well: not well["logs"],
            "distance": lambda well: math.dist(well["place"], first["place"]),
            "east": lambda well: well["place"][0],
            "north": lambda well: well["place"][1],
            "own": lambda well: [*picks.own_order, well["well"]].index(well["well"]),
        }
        key = keys.get(picks.panel_order, lambda _: 0)  # the engine gives them by weight
        return [first, *sorted((each for each in wells if each is not first), key=key)]

    def _show(self) -> None:
        picks, wells = self._session.picks, (self._session.correlation.answer or {}).get("wells", [])
        wells = [
            {**each, "target": each["well"] == picks.target, "edited": each["well"] in picks.wells} for each in wells
        ]
        wells = self._ordered(wells) if wells else []
        self.names = [each["well"] for each in wells]
        self.suggest.setEnabled(any(each["logs"] and not each["predicted"] for each in wells[:1]))
        tops = {unit["key"]: unit["name"] for well in wells[:1] for unit in well["units"]}
        options = [("Hung on sea level", ""), *((f"Flat on {name}", key) for key, name in tops.items())]
        widgets.offer(self.flatten, options, self.flatten.currentData())
        room = wells_that_fit(self.canvas.width() / DOTS_PER_INCH, self.track_width.currentData()) - 1
        self.scroll_bar.setPageStep(room)
        self.scroll_bar.setMaximum(max(len(wells) - 1 - room, 0))
        first, flatten = 1 + self.scroll_bar.value(), self.flatten.currentData()
        self.canvas.matched = self.stage.currentData()
        self.canvas.depth_label = f"Depth below {tops[flatten]}" if flatten else "Depth below sea level"
        chosen = self.suggestions.list.currentIndex()
        pending = self.suggestions.pending if self.names[:1] == [picks.well_in_hand] else []
        self.canvas.suggestions = [{**each, "chosen": index == chosen} for index, each in enumerate(pending)]
        self._read()
        self.canvas.show_wells(
            place_wells(wells[:1] + wells[first : first + room], matched=self.canvas.matched, flatten=flatten)
        )
