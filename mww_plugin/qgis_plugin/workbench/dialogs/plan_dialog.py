"""Planning a well at a spot on the map. The map stays usable, so that a second click can give the target."""

from __future__ import annotations

import itertools
import math
from typing import Any

from qgis.gui import QgsFileWidget
from qgis.PyQt.QtCore import QPoint, pyqtSignal
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.map.map_tools import Position
from mww_plugin.qgis_plugin.workbench.picks import Data, Picks
from mww_plugin.qgis_plugin.workbench.session import Session

_PATHS = [("Vertical", "vertical"), ("Build and hold", "deviated"), ("From a survey file", "survey")]
_SURFACES = [("Water depth", "water_depth"), ("Ground above sea level", "ground")]
_KICKOFF_BELOW_SURFACE, _BUILD_RATE = 300.0, 3.0


class PlanDialog(QDialog):
    """The well enters the picks only once the engine has built its path and tops."""

    sketched = pyqtSignal(object)  # the head, and the target if there is one

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._unit, self._editing = session, session.units.depth, ""
        self._head: Position = (0.0, 0.0)
        self._target: Position | None = None
        self.setWindowTitle("Plan a well")
        self.name, self.survey = QLineEdit(), QgsFileWidget()
        self.survey.setFilter("Surveys (*.csv *.txt);;All files (*)")
        self.path = widgets.choice(lambda _: self._show_path(), _PATHS)
        self.surface_kind = widgets.choice(lambda _: None, _SURFACES)
        self.surface_kind.setMinimumContentsLength(18)
        self._lengths = [QDoubleSpinBox() for _ in range(4)]
        self.td, self.kickoff, self.floor, self.surface = self._lengths
        self.build_rate = QDoubleSpinBox()
        self.build_rate.setRange(0.1, 30)
        self.build_rate.setSuffix("° per 30 m")
        self.place, self.note = widgets.label(lines=2), widgets.label(lines=4)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._plan)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(self.place)
        form.addRow("Name", self.name)
        form.addRow("Path", self.path)
        form.addRow("TD below sea level", self.td)
        form.addRow("Kick-off, MD", self.kickoff)
        form.addRow("Build rate", self.build_rate)
        form.addRow("Survey", self.survey)
        form.addRow("Drill floor above sea level", self.floor)
        form.addRow(self.surface_kind, self.surface)
        form.addRow(self.note)
        form.addRow(self.buttons)
        self.setMinimumWidth(400)

    def start(self, head: Position) -> None:
        """Opens once the engine has estimated the datum there."""
        picks = self._session.picks
        name = next(f"P{number}" for number in itertools.count(1) if f"P{number}" not in self._session.wells)

        def estimated(site: Data) -> None:
            if self._session.picks.block == picks.block:
                plan = {"x": head[0], "y": head[1], "datum": site["datum"], "td_tvdss": site["td_tvdss"]}
                self._open(name, plan, site["summary"], editing="")

        arguments = {"block": picks.block, "x": head[0], "y": head[1], "units": picks.units}
        self._session.requests.start("Estimating the site", "site", arguments, estimated, self._session.failed.emit)

    def edit_target(self) -> None:
        """Open it on the target's plan, if the target is an unsaved well."""
        well = self._session.picks.target
        if plan := self._session.picks.plan_of(well):
            self._open(well, plan, "The tops are prognosed again, and your changes to them are kept.", editing=well)

    def aim_at(self, target: Position) -> None:
        """Make the path build and hold towards a position in the block's CRS."""
        self._target = target
        widgets.offer(self.path, _PATHS, "deviated")
        self._show_path()

    def _open(self, name: str, plan: Data, note: str, *, editing: str) -> None:
        self._unit, self._editing = self._session.units.depth, editing
        self._head, self._target = (plan["x"], plan["y"]), plan.get("target_xy")
        datum = plan["datum"]
        kind = "ground" if datum.get("water_depth") is None else "water_depth"
        mudline = datum["kb"] + (datum.get("water_depth") or 0) - (datum.get("ground") or 0)
        kickoff = plan.get("kickoff", round(mudline + _KICKOFF_BELOW_SURFACE, -1))
        for box, metres in zip(self._lengths, (plan.get("td_tvdss", 0.0), kickoff, datum["kb"], datum[kind])):
            box.setRange(-30_000, 70_000)
            box.setDecimals(1)
            box.setSuffix(f" {self._unit.label}")
            box.setValue(self._unit.convert(metres))
        self.build_rate.setValue(plan.get("build_rate", _BUILD_RATE))
        self.name.setText(name)
        self.name.setEnabled(not editing)
        self.survey.setFilePath(plan.get("survey", ""))
        self.note.setText(note)
        widgets.offer(self.surface_kind, _SURFACES, kind)
        widgets.offer(self.path, _PATHS, "survey" if "survey" in plan else "deviated" if self._target else "vertical")
        self._show_path()
        self.show()
        if (window := self.parentWidget()) is not None:  # clear of the map, which may need a second click
            self.move(window.mapToGlobal(window.rect().topRight()) + QPoint(-self.width() - 110, 200))

    def _show_path(self) -> None:
        path, (x, y) = self.path.currentData(), self._head
        target = self._target if path == "deviated" else None
        self.td.setEnabled(path != "survey")
        self.survey.setEnabled(path == "survey")
        self.kickoff.setEnabled(path == "deviated")
        self.build_rate.setEnabled(path == "deviated")
        aim = "Click the map again to aim at a target."
        if target:
            bearing = math.degrees(math.atan2(target[0] - x, target[1] - y)) % 360
            aim = f"Target {self._unit.text(math.dist(target, self._head))} away, towards {bearing:03.0f}°."
        self.place.setText(f"Wellhead at {x:.0f} E, {y:.0f} N.\n{aim}")
        self.sketched.emit([self._head, target] if target else [self._head])

    def _plan(self) -> None:
        name, path = self.name.text().strip(), self.path.currentData()
        td, kickoff, floor, surface = (round(box.value() * self._unit.in_metric, 2) for box in self._lengths)
        course: dict[str, Any] = {"survey": self.survey.filePath()} if path == "survey" else {"td_tvdss": td}
        if path == "deviated":
            course.update(target_xy=list(self._target or ()), kickoff=kickoff, build_rate=self.build_rate.value())
        if not (course.get("target_xy", True) and course.get("survey", True)):
            self.note.setText("Choose the survey file." if path == "survey" else "Click the target on the map.")
            return
        if not self._editing and name in self._session.picks.wells:
            self.note.setText(f"There is already a well called {name}. Choose another name.")
            return
        datum = {"kb": floor, self.surface_kind.currentData(): surface}
        plan = {"x": self._head[0], "y": self._head[1], "datum": datum, **course}

        def edit(picks: Picks) -> Picks:
            return picks.with_draft(name, plan=plan).with_target(name)

        self._session.try_draft(edit, lambda _: self.accept(), self.note.setText, new=not self._editing)
