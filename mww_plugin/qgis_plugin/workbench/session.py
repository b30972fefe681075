"""The picks, and the engine's answers to them. It knows no widget: they call it, and follow its signals."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
from qgis.core import QgsGeometry
from qgis.PyQt.QtCore import QObject, pyqtSignal

from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.workbench.picks import Data, Picks
from mww_plugin.qgis_plugin.workbench.requests import Question, Requests

_UNDO_STEPS = 100


class Session(QObject):
    """`told` and `failed` carry messages for the user. Every change of picks goes through `adopt`."""

    changed = pyqtSignal()
    pin_changed = pyqtSignal()
    failed = pyqtSignal(str)
    told = pyqtSignal(str)
    about_to_drop = pyqtSignal(str, object)  # the work that would go, and what to call if the user agrees
    saved = pyqtSignal(str)  # the block that the edits went into
    hole_read = pyqtSignal(str, object)  # a well, and how deep its files reach

    def __init__(self, client: WorkerClient) -> None:
        super().__init__()
        self.picks = Picks()
        self.pinned: Data | None = None
        self.history: deque[Picks] = deque(maxlen=_UNDO_STEPS)
        self.undone: list[Picks] = []
        self.requests = Requests(client, self)
        self.preview = Question(self.requests, "preview", "Predicting the window")
        self.block = Question(self.requests, "block_map", "Opening the block")
        self.contours = Question(self.requests, "contours", "Contouring")
        self.correlation = Question(self.requests, "correlation", "Correlating the wells")
        self.stability = Question(self.requests, "stability_map", "Running the CNN at every mud weight")
        self.programme = Question(self.requests, "programme", "Planning the well")
        self.well_view = Question(self.requests, "well_view", "Reading the well")
        self.suggestions = Question(self.requests, "suggested_tops", "Correlating the logs")
        self.section = Question(self.requests, "cross_section", "Cutting the section")
        self.plan_picture = "plan"
        self.plan_depth: float | None = None
        self._reading = 0  # counts up whenever the files may have changed
        self._looked_at: Question | None = None
        self._questions: tuple[Question, ...] = (
            self.preview,
            self.block,
            self.contours,
            self.correlation,
            self.stability,
            self.programme,
            self.well_view,
            self.suggestions,
            self.section,
        )
        for question in self._questions:
            question.failed.connect(self.failed)

    @property
    def units(self) -> UnitSystem:
        """The units in which the user sees and types numbers."""
        return unit_system(self.picks.units)

    @property
    def wells(self) -> dict[str, Data]:
        """The open block's wells by name, with the unsaved ones."""
        return {well["well"]: well for well in (self.block.answer or {}).get("wells", ())}

    @property
    def target_preview(self) -> Data:
        """The last preview, stale or not, unless it is of another well."""
        preview = self.preview.answer
        return preview if preview and preview["window"]["well"] == self.picks.target else {}

    @property
    def offsets(self) -> list[str]:
        """Those picked by hand, or else those that the engine last chose for the target."""
        if self.picks.offsets is not None:
            return self.picks.offsets
        return [each["well"] for each in self.target_preview.get("offsets", ()) if each["used"]]

    def vertical_axis(self, well: str = "") -> VerticalAxis | None:
        """The depth axis that the user chose, for this well or else the target. None is measured depth."""
        found = self.wells.get(well or self.picks.target)
        if found is None or self.picks.depth_axis == "MD":
            return None
        path: Any = QgsGeometry.fromWkt(found["path"])  # named, since its iterator does not keep it alive
        points = np.array([(each.x(), each.y(), each.z()) for each in path.vertices()])
        along = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        datum = points[0, 2] if self.picks.depth_axis == "TVD" else 0.0
        md = along * found["td_md_m"] / along[-1]
        return VerticalAxis(self.picks.depth_axis, md, datum - points[:, 2], self.units)

    def adopt(self, picks: Picks, *, undoable: bool = True) -> None:
        """Make these the picks, and ask the engine whatever they leave unanswered."""
        if picks == self.picks:
            return
        if undoable and self.picks.block:
            self.history.append(self.picks)
            self.undone.clear()
        earlier, self.picks = self.picks, picks
        if (picks.block, picks.target) != (earlier.block, earlier.target):
            self.plan_depth = None
        if picks.block != earlier.block:
            for question in self._questions:
                question.ask(None)
            self.pin(False)
        self._ask()
        self.changed.emit()

    def change(self, **fields: Any) -> None:
        """Adopt the picks with these fields replaced, as one step of the undo history."""
        self.adopt(replace(self.picks, **fields))

    def start_over(self, picks: Picks) -> None:
        """Adopt picks from which Undo cannot go back."""
        self.history.clear()
        self.undone.clear()
        self.adopt(picks, undoable=False)

    def undo(self) -> None:
        """Go back to the picks before the last change."""
        if self.history:
            self.undone.append(self.picks)
            self.adopt(self.history.pop(), undoable=False)

    def redo(self) -> None:
        """Make again the change that Undo last took back."""
        if self.undone:
            self.history.append(self.picks)
            self.adopt(self.undone.pop(), undoable=False)

    def refresh(self) -> None:
        """Ask again, after a failure or a cancel."""
        self._reading += 1
        self._ask(again=True)
        self.changed.emit()

    def follow_files(self) -> None:
        """After a change on disk. The hole is read first, so that a bit which follows it costs one prediction."""
        self._reading += 1
        for question in self._questions:
            question.outdate()
        self.changed.emit()

        def ask(*_: Any) -> None:
            self._ask()
            self.changed.emit()

        def read(well: str, hole: Data) -> None:
            self.hole_read.emit(well, hole)
            ask()

        self.read_hole(read, ask)

    def read_hole(self, read: Callable[[str, Data], None], failed: Callable[[str], None]) -> None:
        """Ask how deep the target's files reach."""
        well = self.picks.target
        if not well or self.picks.plan_of(well):
            failed("Save the well to the block first.")
        else:
            arguments = {"block": self.picks.block, "well": well}
            self.requests.start("Reading the hole", "hole_depth", arguments, partial(read, well), failed)

    def set_hole(self, **parts: Any) -> None:
        """Change the target's `bit`, or the file of its `tops`."""
        self.adopt(self.picks.with_hole(self.picks.target, **parts))

    def set_casing(self, casing: list[Data] | None) -> None:
        """Judge this programme for the target. None leaves it to the engine."""
        self.adopt(self.picks.with_casing(casing))

    def look_at_plan(self, picture: str, depth: float | None) -> None:
        """Choose the plan's picture, and the depth that it is about."""
        self.plan_picture, self.plan_depth = picture, depth
        self._ask()

    def plan_arguments(self) -> Data:
        """The mud on trial in the window is no part of the plan."""
        return {**self.picks.run_arguments(), "mud": None, "casing": self.picks.casing, "at": self.plan_depth}

    def cancel(self) -> None:
        """Stop the engine's work, and send nothing that was waiting."""
        for question in self._questions:
            question.give_up()
        self.requests.cancel()

    def look_at(self, question: Question | None) -> None:
        """The correlation, the CNN's map and the plan are asked for only while shown, to keep each pick quick."""
        self._looked_at = question
        self._ask()

    def open_block(self, folder: str) -> None:
        """Another block starts with no picks, so the user is asked first if that would drop any work."""
        if self.picks.block and Path(folder).resolve() == Path(self.picks.block).resolve():
            self.refresh()
        elif self.block.error and Path(folder).name == Path(self.picks.block).name:
            self.change(block=folder)  # a project's lost block is found again, and the picks still hold
        else:
            kept = {name: getattr(self.picks, name) for name in ("units", "depth_axis", "extras")}
            leave = partial(self.adopt, Picks(block=folder, **kept))
            if self.picks.unsaved:
                self.about_to_drop.emit("; ".join(self.picks.unsaved), leave)
            else:
                leave()

    def choose_target(self, well: str) -> None:
        """It gets back any offsets that were picked for it before."""
        self.adopt(self.picks.with_target(well))

    def choose_offsets(self, wells: Iterable[str]) -> None:
        """Use those of these wells that can be offsets. If none can, the user is told and nothing changes."""
        known = self.wells
        chosen = sorted({well for well in wells if well != self.picks.target and known.get(well, {}).get("drilled")})
        if chosen:
            self.change(offsets=chosen)
        else:
            self.told.emit("A window needs at least one drilled well as its offset.")
            self.changed.emit()  # so that the list ticks it again

    def toggle_offset(self, well: str) -> None:
        """Add a well to the offsets, or drop it."""
        if well == self.picks.target or not self.wells[well]["drilled"]:
            self.told.emit(f"{well} cannot be an offset: it is the target, or has not been drilled.")
        else:
            self.choose_offsets(set(self.offsets) ^ {well})

    def move_top(
        self, top: Data, depth: float | None, reference: str, uncertainty: float | None = None, *, well: str = ""
    ) -> None:
        """Of `well`, or else the target. With no depth it stays where it is by then, which may not be shown yet."""
        step = {"top": top["name"], "entry": top["entry"], "depth": depth, "reference": reference}
        self.adopt(self.picks.with_step(well or self.picks.target, {"do": "move", **step, "uncertainty": uncertainty}))

    def remove_top(self, well: str, top: Data) -> None:
        """Delete one of a well's tops."""
        self.try_step(well, {"do": "remove", "top": top["name"], "entry": top["entry"]}, lambda _: None, self.told.emit)

    def try_step(self, well: str, step: Data, accepted: Callable[[Data], None], refused: Callable[[str], None]) -> None:
        """Change a well's tops, if the engine can follow."""
        self.try_draft(lambda picks: picks.with_step(well, step), accepted, refused, well=well)

    def exclude(self, record: Data) -> None:
        """Leave a test or a mud weight out of the fit."""
        if record not in self.picks.excluded:
            self.change(excluded=[*self.picks.excluded, record])

    def pin(self, pinned: bool) -> None:
        """Keep the present window for comparison, or let it go."""
        self.pinned = self.preview.answer if pinned else None
        self.pin_changed.emit()

    def try_draft(
        self,
        edit: Callable[[Picks], Picks],
        accepted: Callable[[Data], None],
        refused: Callable[[str], None],
        *,
        new: bool = False,
        well: str = "",
    ) -> None:
        """Edit `well`, or else the target, only if the engine can follow, so that no bad edit enters the picks."""
        before, after = self.picks, edit(self.picks)

        def accept(answer: Data) -> None:
            if self.picks.block == before.block and self.picks.wells.get(well) != before.wells.get(well):
                self.try_draft(edit, accepted, refused, well=well)  # another edit came first
            elif self.picks.block == before.block and self.picks.target == before.target:
                self.adopt(edit(self.picks))
                accepted(answer)

        arguments = {**after.block_arguments(), "well": well or after.target, "new": new}
        self.requests.start("Checking the well", "try_draft", arguments, accept, refused)

    def discard_draft(self, well: str) -> None:
        """Drop a well's unsaved edits. A target that was never saved goes with them."""
        picks = self.picks.without_draft(well)
        if self.picks.plan_of(well):  # the well itself goes
            picks = replace(picks.with_casing(None).without_interpretation(well), target="", offsets=None)
        self.adopt(picks)

    def save_edits(self, done: Callable[[], None], failed: Callable[[str], None]) -> None:
        """The only thing that writes to the block. Undo cannot go back past it, or an edit would be made twice."""
        picks = self.picks

        def saved(answer: Data) -> None:
            self.told.emit(f"Saved to the block: {', '.join(answer['files']) or 'no file differed'}.")
            self.saved.emit(picks.block)
            if self.picks.block == picks.block:
                self.start_over(self.picks.without_edits())
            done()

        arguments = {**picks.block_arguments(), "settings": picks.run_arguments()["settings"]}
        stopped = partial(failed, "Saving was cancelled.")
        self.requests.start("Saving your edits", "save_edits", arguments, saved, failed, stopped)

    def _ask(self, *, again: bool = False) -> None:
        picks = self.picks
        contours = {**picks.block_arguments(), "top": picks.contour_top, "target": picks.target, "units": picks.units}
        self.block.ask(picks.block_arguments() if picks.block else None, again=again)
        self.preview.ask(picks.run_arguments() if picks.target else None, again=again)
        plan = {**self.plan_arguments(), "picture": self.plan_picture, "reading": self._reading}
        on_demand = {
            self.correlation: {**picks.run_arguments(), "well": picks.in_hand},
            self.section: {**self.plan_arguments(), "line": picks.section_line, "reading": self._reading},
            self.stability: picks.run_arguments(),
            self.programme: plan,
        }
        for question, arguments in on_demand.items():
            if question is self._looked_at or not picks.target:
                question.ask(arguments if picks.target else None, again=again)
            elif again:
                question.ask(None)
        if self.well_view is self._looked_at or again:
            is_asked = self.well_view is self._looked_at and (picks.target or picks.viewed_well)
            self.well_view.ask(picks.well_arguments() if is_asked else None, again=again)
        # A well's own tops play no part in its suggestions, so accepting one does not ask again.
        others = {**picks.without_draft(picks.well_in_hand).block_arguments(), "well": picks.well_in_hand}
        self.suggestions.ask(others if picks.suggesting and picks.target else None, again=again)
        self.contours.ask(contours if picks.contour_top else None, again=again)
