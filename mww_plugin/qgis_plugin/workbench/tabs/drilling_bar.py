"""The controls for evidence from the target itself: its seismic, the bit's depth, and the tops that came in."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qgis.PyQt.QtWidgets import QCheckBox, QDoubleSpinBox, QFileDialog, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_DEEPEST = 15_000.0
_AT_TD = 30.0  # a well whose records end this near TD is finished


class DrillingBar(QWidget):
    """It offers to move the bit when the target's files grow. `before` and `after` share its line."""

    def __init__(self, session: Session, *, before: Sequence[QWidget], after: Sequence[QWidget]) -> None:
        super().__init__()
        self._session = session
        self._reached: tuple[str, float] = ("", 0.0)
        self.seismic, self.drilling, self.bit = QCheckBox("Seismic"), QCheckBox("Drilling"), QDoubleSpinBox()
        self.seismic.setToolTip("Correct the prediction with the block's seismic velocities")
        self.drilling.setToolTip("Use the target's own logs and records above this measured depth")
        self.bit.setKeyboardTracking(False)
        self.bit.setDecimals(1)
        self.bit.setPrefix("to ")
        self.tops = widgets.button("Tops…", "", self._choose_tops)
        self.tops.setCheckable(True)
        self.tops.setFixedWidth(self.fontMetrics().horizontalAdvance("Tops…") + 16)
        self.offer, self.offered = QWidget(), widgets.label()
        self.accept = widgets.button("Update", "Move the bit there", self._move_to_reached)
        self.follow = QCheckBox("Always")
        self.follow.setToolTip("Move the bit whenever the files grow")
        self.follow.clicked.connect(self._show_offer)
        line = widgets.row(self.offered, self.follow, self.accept)
        line.setStretch(0, 1)
        line.setContentsMargins(0, 0, 0, 0)
        self.offer.setLayout(line)
        widgets.column(
            self,
            widgets.row(*before, self.drilling, self.bit, self.tops, None, self.seismic, *after),
            self.offer,
            grow=self.offer,
            margin=0,
        )
        self.seismic.clicked.connect(lambda used: session.change(seismic=used))
        self.drilling.clicked.connect(self._switch)
        self.bit.valueChanged.connect(lambda depth: session.set_hole(bit=depth * session.units.depth.in_metric))
        session.changed.connect(self._show_picks)
        session.block.answered.connect(self._show_picks)
        session.hole_read.connect(self._note_depth)
        self._show_picks()

    def _switch(self, drilling: bool) -> None:
        if drilling:
            self._session.read_hole(self._start, self._session.told.emit)
        else:
            self._session.set_hole(bit=None)
        self._show_picks()

    def _start(self, well: str, hole: Data) -> None:
        if well != self._session.picks.target:
            return
        if hole["md_m"] is None:
            self._session.told.emit(f"{well} has no logs, tests or mud in the block yet. Add them first.")
        else:
            self._session.set_hole(bit=hole["md_m"])

    def _note_depth(self, well: str, hole: Data) -> None:
        finished = self._session.picks.bit is None and (hole["md_m"] or 0.0) > hole["td_m"] - _AT_TD
        self._reached = (well, 0.0 if finished else hole["md_m"] or 0.0)
        self._show_offer()

    def _show_offer(self) -> None:
        picks, (well, depth) = self._session.picks, self._reached
        grown = well == picks.target and depth > (picks.bit or 0.0) + 0.05
        if grown and self.follow.isChecked():
            self._move_to_reached()
            return
        self.offer.setVisible(grown or (self.follow.isChecked() and picks.bit is not None))
        self.accept.setEnabled(grown)
        self.offered.setText(f"The files of {well} now reach {self._session.units.depth.text(depth)}.")

    def _move_to_reached(self) -> None:
        self._session.set_hole(bit=self._reached[1])

    def _choose_tops(self) -> None:
        picks, file = self._session.picks, ""
        if not picks.tops_file:
            file = QFileDialog.getOpenFileName(
                self, "Tops as they came in", picks.block, "Tables (*.csv *.xlsx *.txt)"
            )[0]
        self._session.set_hole(tops=file)
        self._show_picks()

    def _show_picks(self) -> None:
        picks, unit = self._session.picks, self._session.units.depth
        self.setEnabled(bool(picks.target))
        self.seismic.setChecked(picks.seismic)
        self.seismic.setVisible(self._session.wells.get(picks.target, {}).get("seismic", False))
        self.drilling.setChecked(picks.bit is not None)
        self.drilling.setEnabled(not picks.plan_of(picks.target))
        self.tops.setChecked(bool(picks.tops_file))
        self.tops.setVisible(picks.bit is not None or bool(picks.tops_file))
        in_use = f"The tops of {Path(picks.tops_file).name} are in use. Press to drop them."
        self.tops.setToolTip(widgets.as_text(in_use if picks.tops_file else "A file of the tops as they came in"))
        self.bit.blockSignals(True)
        self.bit.setRange(0, unit.convert(_DEEPEST))
        self.bit.setSingleStep(10)
        self.bit.setSuffix(f" {unit.label}")
        self.bit.setValue(unit.convert(picks.bit or 0.0))
        self.bit.blockSignals(False)
        self.bit.setVisible(picks.bit is not None)
        if picks.bit is None or (self._reached[1] > picks.bit + 0.05 and self.follow.isChecked()):
            self.follow.setChecked(False)  # the user has taken the bit back
        self._show_offer()
