"""The tops that the logs suggest for the well in hand, each of which the user accepts or rejects."""

from __future__ import annotations

from itertools import groupby

from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_SAME_PICK = 2.0  # metres within which a suggestion only confirms the well's own pick


class SuggestionBar(QWidget):
    """`pending` has those that are neither rejected nor agreed by a pick. Tops that start together count as one."""

    changed = pyqtSignal()
    chosen = pyqtSignal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._well = session, ""
        self.pending: list[Data] = []
        self.list = widgets.choice(self.choose)
        self.accept = widgets.button(
            "Accept", "Put this top where the logs suggest", lambda: self._accept(self._chosen)
        )
        self.reject = widgets.button("Reject", "Leave this top as it is", self._reject)
        self.accept_all = widgets.button(
            "Accept all", "Take every top that is left", lambda: self._accept(self.pending)
        )
        line = widgets.row(self.list, self.accept, self.reject, self.accept_all)
        line.setContentsMargins(0, 0, 0, 0)
        line.setStretch(0, 1)
        self.setLayout(line)
        for signal in (session.suggestions.answered, session.correlation.answered, session.changed):
            signal.connect(self._show)
        self.hide()

    @property
    def _chosen(self) -> list[Data]:
        return self.pending[self.list.currentIndex() :][:1]

    def choose(self, index: int | None) -> None:
        """Make this one of `pending` the one that the buttons judge."""
        if self.pending:
            self.list.setCurrentIndex(index or 0)
            self.changed.emit()
            self.chosen.emit(self._chosen[0])

    def _show(self) -> None:
        session, well = self._session, self._session.picks.well_in_hand
        answer, earlier = session.suggestions.answer or {}, (self._well, self.pending)
        is_ready = session.picks.suggesting and answer.get("well") == well
        self._well, self.pending = well if is_ready else "", self._pending(answer["tops"], well) if is_ready else []
        self.setVisible(bool(is_ready))
        texts = [(each["text"], index) for index, each in enumerate(self.pending)]
        place = min(self.list.currentIndex(), len(texts) - 1) if earlier[0] == self._well else 0
        widgets.offer(self.list, texts or [("No suggestion is left to judge.", 0)], place)
        for each in (self.list, self.accept, self.reject, self.accept_all):
            each.setEnabled(bool(self.pending))
        if self.pending != earlier[1]:
            self.changed.emit()
            if self.pending and earlier[0] == self._well and len(self.pending) < len(earlier[1]):
                self.chosen.emit(self._chosen[0])

    def _pending(self, suggested: list[Data], well: str) -> list[Data]:
        session, pending = self._session, []
        shown = (each for each in (session.correlation.answer or {}).get("wells", ()) if each["well"] == well)
        own = {unit["key"]: unit["md"] for each in shown for unit in reversed(each["units"])}
        rejected, text = session.picks.rejected.get(well, []), session.units.depth.text
        for md, together in groupby(suggested, key=lambda each: each["top"]["md"]):
            # Where there is no log to compare, a pick is worth more than a guess.
            new = [
                each
                for each in together
                if each["top"]["name"] not in rejected
                and (each["key"] not in own or (each["logged"] and abs(own[each["key"]] - md) > _SAME_PICK))
            ]
            if new:
                tops, picked = [each["top"] for each in new], own.get(new[0]["key"])
                name, spread = tops[0]["name"], tops[0]["uncertainty"]
                source = "The logs put" if new[0]["logged"] else "With no logs to compare, the tops around it put"
                now = "It is not picked." if picked is None else f"It is picked at {text(picked)}."
                about = f"{source} {' and '.join(top['name'] for top in tops)} at {text(md)} MD. {now}"
                words = {"name": name, "text": f"{name}, {text(md)} ± {text(spread)}", "about": about}
                pending.append({"tops": tops, "md": md, "uncertainty": spread, **words})
        return pending

    def _accept(self, suggestions: list[Data]) -> None:
        step = {"do": "accept", "tops": [top for each in suggestions for top in each["tops"]]}
        self._session.try_step(self._well, step, self._accepted, self._session.told.emit)

    def _accepted(self, answer: Data) -> None:
        if answer["blocked"]:
            self._session.told.emit(answer["blocked"])

    def _reject(self) -> None:
        rejected, names = self._session.picks.rejected, [top["name"] for top in self._chosen[0]["tops"]]
        self._session.change(rejected={**rejected, self._well: [*rejected.get(self._well, []), *names]})
