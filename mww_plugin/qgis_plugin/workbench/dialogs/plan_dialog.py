"""Planning a well or a sidetrack. The map stays usable, so that a second click can give the target."""

from __future__ import annotations

import itertools
from contextlib import suppress
from typing import Any

import qgis.core
from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransform, QgsPointXY, QgsProject
from qgis.gui import QgsFileWidget, QgsProjectionSelectionWidget
from qgis.PyQt.QtCore import QPoint, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from mww_plugin.common.profiles import PAST_A_TOP, PROFILES
from mww_plugin.plots.paths import draw_path
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.map.map_tools import Position
from mww_plugin.qgis_plugin.workbench.picks import Data, Picks
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.still_canvas import StillCanvas

_STEERED = [(profile.title, name) for name, profile in PROFILES.items()]
_PATHS = [("Vertical", "vertical"), *_STEERED, ("From a survey file", "survey")]
_SURFACES = [("Water depth", "water_depth"), ("Ground above sea level", "ground")]
_KICKOFF_BELOW_SURFACE, _BUILD_RATE, _STRAIGHT_ON = 300.0, 3.0, -1.0
_TYPING_MILLISECONDS = 250


class PlanDialog(QDialog):
    """It shows the path as it is typed. The well enters the picks only once the engine has built its path and tops."""

    sketched = pyqtSignal(object)  # the path's positions in the block's CRS

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._unit, self._editing = session, session.units.depth, ""
        self._crs, self._estimated = QgsCoordinateReferenceSystem(), (0.0, 0.0)
        self.trial = Question(session.requests, "try_path", "Designing the path")
        self.trial.answered.connect(self._show_trial)
        self.trial.failed.connect(self._show_trial)
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.setInterval(_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._try)
        self.setWindowTitle("Plan a well")
        self._make_fields()
        self._lay_out()

    def _make_fields(self) -> None:
        self.name, self.survey, self.crs = QLineEdit(), QgsFileWidget(), QgsProjectionSelectionWidget()
        self.survey.setFilter("Surveys (*.csv *.txt);;All files (*)")
        self.survey.fileChanged.connect(self._changed)
        self.crs.crsChanged.connect(self._convert)
        self.head, self.target = (QLineEdit(), QLineEdit()), (QLineEdit(), QLineEdit())
        for field, hint in zip((*self.head, *self.target), ("Easting or longitude", "Northing or latitude") * 2):
            field.setPlaceholderText(hint)
            field.textChanged.connect(self._changed)
        for field in self.head:
            field.editingFinished.connect(self._estimate_again)
        self.origin = widgets.choice(self._choose_origin)
        self.path, self.level = widgets.choice(self._take_usual, _PATHS), widgets.choice(self._take_usual)
        self.surface_kind = widgets.choice(self._changed, _SURFACES)
        self._lengths = [self._number(-30_000, 70_000, "") for _ in range(6)]
        self.td, self.below_top, self.past_target, self.kickoff, self.floor, self.surface = self._lengths
        self.build_rate, self.second_rate = (self._number(0.1, 30, "° per 30 m") for _ in range(2))
        self.entry_inclination, self.entry_azimuth = self._number(0, 100, "°"), self._number(_STRAIGHT_ON, 360, "°")
        self.entry_azimuth.setSpecialValueText("Straight on")
        self.entry_azimuth.setToolTip("The azimuth at the target, from grid north")
        self.section = StillCanvas(self.trial, lambda figure, view: draw_path(figure, view, self._session.units))
        self.site, self.note = widgets.label(lines=2), widgets.label(lines=3)
        self.section.setMinimumSize(300, 120)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._plan)
        self.buttons.rejected.connect(self.reject)

    def _number(self, lowest: float, highest: float, suffix: str) -> QDoubleSpinBox:
        box = QDoubleSpinBox()
        box.setRange(lowest, highest)
        box.setDecimals(1)
        box.setSuffix(suffix)
        box.valueChanged.connect(self._changed)
        return box

    def _lay_out(self) -> None:
        rows: dict[str, tuple[Any, ...]] = {
            "name": ("Name and start", self.name, self.origin),
            "crs": ("CRS", self.crs),
            "head": ("Wellhead", *self.head),
            "floor": ("Drill floor above sea level", self.floor),
            "surface": (self.surface_kind, self.surface),
            "site": (self.site,),
            "path": ("Path", self.path),
            "survey": ("Survey", self.survey),
            "target": ("Target, or click the map", *self.target),
            "td": ("Depth", self.level, self.td),
            "past": ("Hole past the target", self.past_target),
            "kickoff": ("Kick-off, MD", self.kickoff),
            "rates": ("Build rate", self.build_rate),
            "second": ("Rate of the second curve", self.second_rate),
            "entry": ("Inclination and azimuth there", self.entry_inclination, self.entry_azimuth),
        }
        grid, self._rows = QGridLayout(self), {}
        grid.setVerticalSpacing(3)
        for line, (name, (title, *fields)) in enumerate(rows.items()):
            self._rows[name] = [QLabel(title) if isinstance(title, str) else title, *fields]
            for column, part in enumerate(self._rows[name]):
                grid.addWidget(part, line, column, 1, 3 - column if column == len(fields) else 1)
        grid.addWidget(self.below_top, list(rows).index("td"), 2)
        for line, part in enumerate((self.section, self.note, self.buttons), len(rows)):
            grid.addWidget(part, line, 0, 1, 3)
        grid.setRowStretch(len(rows), 1)
        for column in (1, 2):
            grid.setColumnStretch(column, 1)
        self.resize(520, 600)

    def start(self, head: Position) -> None:
        """Opens once the engine has estimated the datum there."""
        picks = self._session.picks
        name = next(f"P{number}" for number in itertools.count(1) if f"P{number}" not in self._session.wells)

        def estimated(site: Data) -> None:
            if self._session.picks.block == picks.block:
                plan = {"x": round(head[0], 2), "y": round(head[1], 2), "td_tvdss": site["td_tvdss"]}
                self._open(name, {**plan, "datum": site["datum"]}, site["summary"], editing="")

        arguments = {"block": picks.block, "x": head[0], "y": head[1], "units": picks.units}
        self._session.requests.start("Estimating the site", "site", arguments, estimated, self._session.failed.emit)

    def edit_target(self) -> None:
        """Open it on the target's plan, if the target is an unsaved well."""
        well = self._session.picks.target
        if plan := self._session.picks.plan_of(well):
            self._open(well, plan, "The tops are prognosed again, and your changes to them are kept.", editing=well)

    def aim_at(self, target: Position) -> None:
        """Steer the path towards a position in the block's CRS."""
        self._show_position(self.target, target, self._block_crs)
        if self.path.currentData() not in PROFILES:
            widgets.offer(self.path, _PATHS, "build_and_hold")
        self._changed()

    @property
    def _block_crs(self) -> QgsCoordinateReferenceSystem:
        return QgsCoordinateReferenceSystem((self._session.block.answer or {}).get("crs", ""))

    def _open(self, name: str, plan: Data, note: str, *, editing: str) -> None:
        session, self._unit, self._editing = self._session, self._session.units.depth, editing
        self._crs = QgsCoordinateReferenceSystem(plan["crs"]) if plan.get("crs") else self._block_crs
        self.crs.setCrs(self._crs)
        for field, value in zip(
            (*self.head, *self.target), (plan.get("x"), plan.get("y"), *plan.get("target_xy", "  "))
        ):
            field.setText("" if value is None else str(value).strip())
        for box in self._lengths:
            box.setSuffix(f" {self._unit.label}")
        saved = [well for well in session.wells if not session.picks.plan_of(well)]
        origins = [("From the surface", ""), *((f"Sidetrack of {well}", well) for well in saved)]
        widgets.offer(self.origin, origins, plan.get("parent", ""))
        tops = [(f"Below the top of {top}", top) for top in (session.block.answer or {}).get("tops", ())]
        widgets.offer(self.level, [("Below sea level", ""), *tops], plan.get("target_top", ""))
        steered = plan.get("profile", "build_and_hold") if "target_xy" in plan else "vertical"
        widgets.offer(self.path, _PATHS, "survey" if "survey" in plan else steered)
        self._take_usual()
        self._show_datum(plan.get("datum") or {"kb": 0.0, "water_depth": 0.0})
        floor, surface = self._metres(self.floor), self._metres(self.surface)
        mudline = floor + (surface if self.surface_kind.currentData() == "water_depth" else -surface)
        self.td.setValue(self._unit.convert(plan.get("target_tvdss", plan.get("td_tvdss", 0.0))))
        self.kickoff.setValue(self._unit.convert(round(mudline + _KICKOFF_BELOW_SURFACE, -1)))
        for key in plan.keys() & {"kickoff", "below_top", "past_target"}:
            getattr(self, key).setValue(self._unit.convert(plan[key]))
        usual = {"build_rate": _BUILD_RATE, "second_rate": _BUILD_RATE, "entry_azimuth": _STRAIGHT_ON}
        for key, value in {**usual, "entry_inclination": self.entry_inclination.value()}.items():
            getattr(self, key).setValue(plan.get(key, value))
        self.site.setText(note)
        self.name.setText(name)
        self.name.setEnabled(not editing)
        self.survey.setFilePath(plan.get("survey", ""))
        self.trial.ask(None)
        self.show()
        self._try()
        if (window := self.parentWidget()) is not None:  # clear of the map, which may need a second click
            self.move(window.mapToGlobal(window.rect().topRight()) + QPoint(-self.width() - 40, 100))

    def _metres(self, box: QDoubleSpinBox) -> float:
        return round(box.value() * self._unit.in_metric, 2)

    def _show_datum(self, datum: Data) -> None:
        kind = "ground" if datum.get("water_depth") is None else "water_depth"
        widgets.offer(self.surface_kind, _SURFACES, kind)
        self.floor.setValue(self._unit.convert(datum["kb"]))
        self.surface.setValue(self._unit.convert(datum[kind]))
        self._estimated = self.floor.value(), self.surface.value()

    def _estimate_again(self) -> None:
        """A typed wellhead gets the datum of its own place, unless the user has given one."""

        def estimated(site: Data) -> None:
            if self._estimated == (self.floor.value(), self.surface.value()):
                self._show_datum(site["datum"])
                self.site.setText(site["summary"])

        if self.isVisible() and any(field.isModified() for field in self.head):
            picks = self._session.picks
            place = {"x": self.head[0].text(), "y": self.head[1].text(), "crs": self._crs_text()}
            arguments = {"block": picks.block, "units": picks.units, **place}
            self._session.requests.start("Estimating the site", "site", arguments, estimated, self.note.setText)

    def _crs_text(self) -> str | None:
        return None if self._crs == self._block_crs else self._crs.authid() or self._crs.toWkt()

    def _convert(self, crs: QgsCoordinateReferenceSystem) -> None:
        """The positions keep their place on the ground. One that is no plain number stays as it was typed."""
        earlier, self._crs = self._crs, crs
        for fields in (self.head, self.target) if crs != earlier else ():
            with suppress(ValueError):
                self._show_position(fields, (float(fields[0].text()), float(fields[1].text())), earlier)
        self._changed()

    def _show_position(
        self, fields: tuple[QLineEdit, QLineEdit], at: Position, crs: QgsCoordinateReferenceSystem
    ) -> None:
        with suppress(qgis.core.QgsCsException):  # type: ignore[attr-defined]  # not in the stubs
            point = QgsCoordinateTransform(crs, self._crs, QgsProject.instance()).transform(QgsPointXY(*at))
            for field, value in zip(fields, (point.x(), point.y())):
                field.setText(f"{value:.{7 if self._crs.isGeographic() else 2}f}")

    def _choose_origin(self, parent: str) -> None:
        if parent and self.path.currentData() == "vertical":
            widgets.offer(self.path, _PATHS, "build_and_hold")
        self._changed()

    def _take_usual(self, *_: Any) -> None:
        usual = PROFILES.get(self.path.currentData(), PROFILES["build_and_hold"])
        self.below_top.setValue(self._unit.convert(usual.below_top))
        past_top = PAST_A_TOP if self.level.currentData() else 0.0
        self.past_target.setValue(self._unit.convert(max(usual.past_target, past_top)))
        self.entry_inclination.setValue(usual.entry_inclination or 0.0)
        self._changed()

    def _changed(self, *_: Any) -> None:
        path, sidetrack, on_top = self.path.currentData(), self.origin.currentData(), self.level.currentData()
        steered, surveyed = path in PROFILES, path == "survey"
        shown = {
            **dict.fromkeys(("head", "floor", "surface", "site"), not sidetrack),
            **dict.fromkeys(("target", "rates"), steered),
            **dict.fromkeys(("second", "entry"), steered and PROFILES[path].entry_inclination is not None),
            "survey": surveyed,
            "td": not surveyed,
            "past": steered or (on_top and not surveyed),
            "kickoff": steered or sidetrack,
        }
        for name, wanted in shown.items():
            for part in self._rows[name]:
                part.setVisible(bool(wanted))
        self.td.setVisible(not surveyed and not on_top)
        self.below_top.setVisible(bool(on_top) and not surveyed)
        self._rows["td"][0].setText("Target's depth" if shown["past"] else "TD")
        self._pause.start()

    def _typed(self) -> Data:
        """The arguments of `plan_well`. Raises a ValueError whose message asks for what is missing."""
        path, parent, top = self.path.currentData(), self.origin.currentData(), self.level.currentData()
        plan: Data = {"crs": self._crs_text()}
        if parent:
            plan.update(parent=parent, kickoff=self._metres(self.kickoff))
        else:
            datum = {"kb": self._metres(self.floor), self.surface_kind.currentData(): self._metres(self.surface)}
            plan.update(x=self.head[0].text(), y=self.head[1].text(), datum=datum)
        if path == "survey":
            if not self.survey.filePath():
                raise ValueError("Choose the survey file.")
            return {**plan, "survey": self.survey.filePath()}
        if path == "vertical" and not top:
            return {**plan, "td_tvdss": self._metres(self.td)}
        plan["past_target"] = self._metres(self.past_target)
        if top:
            plan.update(target_top=top, below_top=self._metres(self.below_top))
        else:
            plan["target_tvdss"] = self._metres(self.td)
        if path == "vertical":
            return plan
        if not all(target := [field.text().strip() for field in self.target]):
            raise ValueError("Click the target on the map, or type its position.")
        plan.update(
            target_xy=target, profile=path, kickoff=self._metres(self.kickoff), build_rate=self.build_rate.value()
        )
        if PROFILES[path].entry_inclination is not None:
            plan.update(second_rate=self.second_rate.value(), entry_inclination=self.entry_inclination.value())
            if self.entry_azimuth.value() >= 0:
                plan["entry_azimuth"] = self.entry_azimuth.value()
        return plan

    def _try(self) -> None:
        self._pause.stop()
        picks = self._session.picks
        try:
            if self.isVisible():
                self.trial.ask({**picks.block_arguments(), "well": "new", "plan": self._typed(), "units": picks.units})
        except ValueError as missing:
            self.trial.ask(None)
            self.note.setText(str(missing))

    def _show_trial(self, *_: Any) -> None:
        answer = self.trial.answer if self.trial.current else None
        if self.isVisible():
            said = answer["headline"] if answer else self.trial.error.replace("Well new: ", "")
            self.note.setText(said[:1].upper() + said[1:])
            self.sketched.emit(list(zip(answer["survey"]["x"], answer["survey"]["y"])) if answer else [])

    def _plan(self) -> None:
        self._pause.stop()
        name = self.name.text().strip()
        try:
            plan = self._typed()
        except ValueError as missing:
            self.note.setText(str(missing))
            return
        if not self._editing and name in self._session.picks.wells:
            self.note.setText(f"There is already a well called {name}. Choose another name.")
            return

        def edit(picks: Picks) -> Picks:
            return picks.with_draft(name, plan=plan).with_target(name)

        self._session.try_draft(edit, lambda _: self.accept(), self.note.setText, new=not self._editing)
