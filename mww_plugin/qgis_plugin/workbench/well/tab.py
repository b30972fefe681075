"""The well view's tab: its choice of well and tool, its menu, and what it says of the depth under the pointer."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, Callable

import numpy as np
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QDialog, QMenu, QPushButton, QWidget

from mww_plugin.plots.style import numbers
from mww_plugin.plots.user_curves import CURVES
from mww_plugin.plots.well import LOGS, REPLAY, key_of
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.legend import Legend
from mww_plugin.qgis_plugin.workbench.well import points
from mww_plugin.qgis_plugin.workbench.well.canvas import ADJUST, BRUSH, WellCanvas
from mww_plugin.qgis_plugin.workbench.well.dialogs import CurveTable, PinDialog, TracksDialog
from mww_plugin.qgis_plugin.workbench.well.interpreter import Interpreter

_HINTS = {
    ADJUST: "Drag the trend to shift it, or a handle to tilt it. Drag the cut-off, or a point of your curves.",
    BRUSH: "Drag down over shale that is not to be read. Click a brushed interval to bring it back.",
}
_DRAWING = "Click to add a point, or drag to sketch. Drag a point to move it, and right-click to remove it."
_PREDICTED = "Choose a curve to draw, or drag its points. A drilled well has trends and shale points."
_LAWS = {
    "All the laws, averaged": None,
    "Eaton, on the sonic": "eaton_sonic",
    "Bowers": "bowers",
    "Eaton, on resistivity": "eaton_resistivity",
}
_TREND = (
    *("pore_method", "sonic_mudline_us_ft", "sonic_matrix_us_ft", "sonic_decay_per_km", "bowers_a", "bowers_b"),
    *("resistivity_mudline_ohm_m", "resistivity_growth_per_km"),
)
_RESETS = {
    "Fit the trend again": _TREND,
    "Pick the shale cut-off again": ("shale_cutoff_api",),
    "Bring back all brushed shale": ("ignored_shale_md_m",),
}
_COPY_PIXELS = 4.0  # how far a copy of the machine's curve may stray from it


class WellTab(QWidget):
    """`dialog` is the one that was opened last."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.interpreter = session, Interpreter(session)
        self.canvas, self.legend = WellCanvas(session, self.interpreter), Legend()
        self.notice, self.reading = widgets.Notice(), widgets.label(lines=3)
        self.well, self.tool = widgets.choice(self._choose_well), widgets.choice(self._choose_tool)
        self.well.setMinimumContentsLength(14)
        self.tool.setMinimumContentsLength(16)
        self.table = widgets.button("Table…", "Type, paste or import your curves", partial(self._open, CurveTable))
        self.tracks = widgets.button("Tracks…", "Choose the logs and their scales", self._choose_tracks)
        self.more, self.menu = QPushButton("More"), QMenu(self)
        self.more.setMenu(self.menu)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.dialog: QDialog | None = None
        self._looks: tuple[Any, ...] = ()
        self._well = ""
        controls = widgets.row(self.well, self.tool, None, self.table, self.tracks, self.more)
        widgets.column(self, controls, self.canvas, self.legend, self.notice, self.reading, grow=self.canvas)
        # The legend follows after the paint, since it may need to change its height.
        self._legend_timer = QTimer(self)
        self._legend_timer.setSingleShot(True)
        self._legend_timer.timeout.connect(self._show_legend)
        self.canvas.drawn.connect(self._legend_timer.start)
        self.canvas.read.connect(self._read)
        self.interpreter.refused.connect(lambda refusal: self.reading.setText(refusal or self._overview()))
        for signal in (self.interpreter.replaced, self.interpreter.moved):
            signal.connect(self._show_view)
        for signal in (session.changed, session.block.answered):
            signal.connect(self._show_picks)
        self._show_view()

    def fill_menu(self) -> None:
        """With what can be done to the well and the curve that are in hand."""
        view, tool = self.interpreter.kept or {}, self.canvas.tool

        def offer(menu: Any, text: str, slot: Callable[[], Any], *, enabled: bool = True) -> Any:
            action = menu.addAction(text)
            action.triggered.connect(lambda: slot())
            action.setEnabled(enabled)
            return action

        self.menu.clear()
        offer(self.menu, "Pin a reservoir's pressure…", partial(self._open, PinDialog), enabled=bool(view["units"]))
        curve = tool if tool in CURVES else "pore"
        offer(self.menu, f"Start your {CURVES[curve][0]} from the curve in view", partial(self._copy, curve))
        removal = partial(self.interpreter.keep, partial(points.without_curve, curve=curve))
        offer(
            self.menu,
            f"Remove your {CURVES[curve][0]}",
            removal,
            enabled=bool(np.isfinite(numbers(view["points"], f"{curve}_sg")).any()),
        )
        if view["shale"]:
            self.menu.addSeparator()
            laws = self.menu.addMenu("Read pore pressure by")
            for text, law in _LAWS.items():
                has_log = law is None or ("resistivity" if law.endswith("resistivity") else "sonic") in view["shale"]
                change = {"pore_method": law} if law else dict.fromkeys(_TREND)
                action = offer(laws, text, partial(self._set, change), enabled=has_log)
                action.setCheckable(True)
                action.setChecked(view["settings"].get("pore_method") == law)
            for text, names in _RESETS.items():
                own = dict.fromkeys(view["settings"].keys() & names)
                offer(self.menu, text, partial(self._set, own), enabled=bool(own))

    def _set(self, settings: Data) -> None:
        self.interpreter.keep(lambda _: {"settings": settings})

    def _copy(self, curve: str) -> None:
        """Over the depths in view, and below the top hole."""
        view = self.interpreter.kept or {}
        md, weight = (numbers(view["profile"], name) for name in ("md_m", f"{curve}_sg"))
        top, base = self.canvas.span or (md[0], md[-1])
        shown = (md >= max(top, view["top_hole_md_m"])) & (md <= base) & np.isfinite(weight)
        copied = self.canvas.simplified(md[shown], weight[shown], _COPY_PIXELS)
        self.interpreter.keep(partial(points.with_points, curve=curve, points=copied))

    def _open(self, dialog: type[CurveTable | PinDialog]) -> None:
        self.dialog = dialog(self._session, self.interpreter, self)
        self.dialog.open()

    def _choose_tracks(self) -> None:
        self.dialog = TracksDialog(self._session, self.interpreter.kept or {}, self.canvas.scales, self)
        self.dialog.open()

    def _choose_well(self, well: str) -> None:
        self._session.adopt(replace(self._session.picks, viewed_well=well), undoable=False)

    def _choose_tool(self, tool: str) -> None:
        self.canvas.tool = tool
        self.canvas.redraw()
        self._read(None)

    def _show_picks(self) -> None:
        """The target's prediction comes first, then its offsets by weight, then the other drilled wells."""
        session, picks = self._session, self._session.picks
        drilled = [name for name, well in session.wells.items() if well["drilled"]]
        if session.block.current and picks.viewed_well not in ("", *drilled):
            self._choose_well("")
            return
        edited = {*picks.curves, *picks.well_settings}
        options = [(f"{picks.target}, predicted" if picks.target else "Choose a well", "")]
        options += [
            (f"{name} (edited)" if name in edited else name, name)
            for name in dict.fromkeys([*session.offsets, *drilled])
        ]
        widgets.offer(self.well, options, picks.viewed_well)
        for widget in (self.tool, self.table, self.tracks, self.more):
            widget.setEnabled(bool(self._well) and self._well == (picks.viewed_well or picks.target))
        if self._looks != (picks.units, picks.tracks):
            self._looks = (picks.units, picks.tracks)
            self.canvas.redraw()

    def _show_view(self) -> None:
        view = self.interpreter.view or {}
        if view.get("well", "") != self._well:
            self._well, self.canvas.span, self.canvas.cursor_level = view.get("well", ""), None, None
            if self.canvas.tool in CURVES:  # or a stray click would draw on the next well
                self.canvas.tool = ADJUST
        if not self.interpreter.dragging:
            tools = [("Drag", ADJUST), *([("Brush out shale", BRUSH)] if view.get("shale") else [])]
            tools += [("Replay the hole", REPLAY)] if REPLAY in view else []
            widgets.offer(
                self.tool, [*tools, *((f"Draw {each[0]}", name) for name, each in CURVES.items())], self.canvas.tool
            )
            self.canvas.tool = self.tool.currentData()
            self.notice.show_lines([view[key] for key in ("problem", "target_problem") if view.get(key)])
            self._read(None)
        if not view:
            self.legend.forget()
        self._show_picks()

    def _show_legend(self) -> None:
        if self.canvas.axes is not None and not self.interpreter.dragging:
            self.legend.show_entries(key_of(self.canvas.tracks), dark=self.canvas.dark)

    def _overview(self) -> str:
        view = self.interpreter.view
        if view is None:
            return ""
        hint = (
            _PREDICTED if view["predicted"] and self.canvas.tool == ADJUST else _HINTS.get(self.canvas.tool, _DRAWING)
        )
        if self.canvas.tool == REPLAY:
            return view.get(REPLAY, {}).get("headline", "")
        if target := view.get("target"):
            return f"{hint}\n{target['well']} takes {target['weight']:.0%} from this well. {target['headline']}"
        return f"{hint}\n{view['headline']}"

    def _read(self, md: float | None) -> None:
        view = self.interpreter.view
        self.reading.setText(self._overview() if view is None or md is None else self._at(view, md))

    def _at(self, view: Data, md: float) -> str:
        profile, units = view["profile"], self._session.units
        row = int(np.abs(numbers(profile, "md_m") - md).argmin())

        def listed(values: dict[str, float], text: Callable[[float], str]) -> str:
            return ", ".join(f"{name} {text(value)}" for name, value in values.items() if np.isfinite(value))

        depth = units.depth.text
        place = f"{depth(profile['md_m'][row])} MD, {depth(profile['tvdss_m'][row])} TVDSS {profile['formation'][row]}"
        logs = {
            LOGS[name].title.lower(): view["logs"][name][row] for name in self.canvas.tracks if name in view["logs"]
        }
        weights = {f"Pore ({profile['pore_basis'][row]})": profile["pore_sg"][row]}
        if profile["pore_basis"][row] == "user" and "pore_machine_sg" in profile:
            weights["machine"] = profile["pore_machine_sg"][row]
        weights |= {name: curve[row] for name, curve in view["laws"].items()} | {"mud": profile["offset_mud_sg"][row]}
        pressures = listed(weights, lambda weight: units.weight.text(weight).partition(" ")[0])
        lines = [f"{place.strip()}: {listed(logs, '{:.3g}'.format)}", f"{pressures} {units.weight.label}"]
        if (target := view.get("target")) and np.isfinite(target["lower_sg"][row]):
            bounds = " to ".join(units.weight.text(target[name][row]) for name in ("lower_sg", "upper_sg"))
            lines.append(
                f"{target['well']} meets this rock at {depth(target['md_m'][row])} MD, with a window of {bounds}"
            )
        return "\n".join(lines)
