"""The well's tracks, on which the user drags a trend, a cut-off or a point, brushes out shale, and draws curves."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from qgis.core import QgsGeometry, QgsPointXY
from qgis.PyQt.QtCore import QPoint, QRect, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPen, QPolygon

from mww_plugin.plots import style
from mww_plugin.plots.style import numbers
from mww_plugin.plots.user_curves import CURVES
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.plots.well import (
    PRESSURE,
    REPLAY,
    draw_interpretation,
    draw_well_tracks,
    key_of,
    trend_handles,
    usual_scales,
)
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.canvas import DOTS_PER_INCH, DepthCanvas, Span
from mww_plugin.qgis_plugin.workbench.well import points
from mww_plugin.qgis_plugin.workbench.well.interpreter import Interpreter

ADJUST, BRUSH = "adjust", "brush"  # any other tool but the replay is the name of the curve that it draws
_REACH_PIXELS, _CLICK_PIXELS, _SKETCH_PIXELS = 6, 3, 2.0
_MOVING = "interpretation"  # the id of what is drawn again during a drag

Gesture = Callable[[list[QPoint]], Data]  # the change that the pointer's way so far makes


class WellCanvas(DepthCanvas):
    """`read` carries the measured depth under the pointer, or None."""

    read = pyqtSignal(object)
    drawn = pyqtSignal()

    def __init__(self, session: Session, interpreter: Interpreter) -> None:
        super().__init__()
        self._session, self._interpreter, self.tool = session, interpreter, ADJUST
        self._gesture: Gesture | None = None
        self._way: list[QPoint] = []
        self._sketching = False
        self._backdrop: tuple[Figure, Any] | None = None
        interpreter.replaced.connect(self.redraw)
        interpreter.moved.connect(self._draw_moved)

    @property
    def tracks(self) -> dict[str, Axes]:
        """Those on the screen, by name."""
        return _tracks_of(self.axes.figure) if self.axes else {}

    @property
    def scales(self) -> list[list[Any]]:
        """The user's tracks, or else the usual ones."""
        view = self._interpreter.view
        return self._session.picks.tracks or (usual_scales(view, self.width() / DOTS_PER_INCH) if view else [])

    def whole(self) -> Span | None:
        """The well's measured depths."""
        view = self._interpreter.view
        return (view["profile"]["md_m"][0], view["profile"]["md_m"][-1]) if view else None

    def draw(self, figure: Figure, span: Span) -> Axes:
        """Returns the track of pressures."""
        view = self._interpreter.view or {}
        replay = self.tool == REPLAY and bool(view.get(REPLAY))
        tracks = draw_well_tracks(figure, view, self._session.units, self.scales, span, replay=replay)
        self._interpret(tracks)
        return tracks[PRESSURE]

    def vertical(self) -> VerticalAxis | None:
        """That of the well in view."""
        return self._session.vertical_axis((self._interpreter.view or {}).get("well", ""))

    def caption(self, figure: Figure, axes: Axes) -> None:
        """The well's name, and the key."""
        title = (self._interpreter.view or {})["well"]
        handles = key_of(_tracks_of(figure))
        figure.legend(handles=handles, title=title, loc="upper center", bbox_to_anchor=(0.5, 0), ncol=4, fontsize=7.5)

    def column_of(self, track: str, value: Any) -> Any:
        """The pixel column of a metric value in a track, or of each of an array."""
        shown = np.atleast_1d(self._session.units.weight.convert(value) if track == PRESSURE else value)
        columns = self.tracks[track].get_xaxis_transform().transform(np.column_stack([shown, 0 * shown]))[:, 0]
        return columns.reshape(np.shape(value)) / self.devicePixelRatioF()

    def value_in(self, track: str, column: float) -> float:
        """The inverse of `column_of`."""
        value = self.tracks[track].get_xaxis_transform().inverted().transform((column * self.devicePixelRatioF(), 0))[0]
        return float(value * (self._session.units.weight.in_metric if track == PRESSURE else 1.0))

    def simplified(self, md: Any, weight: Any, pixels: float = _SKETCH_PIXELS) -> list[points.Point]:
        """As few points as keep a curve within so many pixels."""
        line = [QgsPointXY(*each) for each in zip(self.column_of(PRESSURE, weight), self.level_of(md))]
        kept = QgsGeometry.fromPolylineXY(line).simplify(pixels).asPolyline() if len(line) > 2 else line
        return [self._point_at(each.x(), each.y()) for each in kept]

    def hover(self, pixel: QPoint | None) -> None:
        """Read out the depth, and show what can be dragged."""
        shapes, is_held = Qt.CursorShape, pixel is not None and self._handle_at(pixel) is not None
        self.setCursor(
            shapes.SizeAllCursor
            if is_held
            else shapes.ArrowCursor
            if self.tool in (ADJUST, REPLAY)
            else shapes.CrossCursor
        )
        self.cursor_level = pixel.y() if pixel else None
        self.read.emit(self.depth_at(pixel.y()) if pixel else None)
        self.update()

    def mousePressEvent(self, event: Any) -> None:
        """Take hold of what is under the pointer, begin a stroke, or else pan. The right button removes a point."""
        pixel, view = event.pos(), self._interpreter.kept
        if view is None or self.axes is None or self.veil:
            return
        if event.button() == Qt.MouseButton.RightButton and (near := self._point_near(pixel)):
            self._interpreter.keep(lambda _: points.with_point_moved(view, *near, None))
        elif event.button() == Qt.MouseButton.LeftButton:
            self._gesture, self._way = self._handle_at(pixel), [pixel]
            is_drawing = self.tool in CURVES and self._track_at(pixel) == PRESSURE
            self._sketching = self._gesture is None and (is_drawing or self.tool == BRUSH)
            if self._gesture:
                self._draw_moved()
            elif not self._sketching:
                super().mousePressEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        """A held thing is tried where it is, so that the pressures follow the pointer."""
        if not (self._gesture or self._sketching):
            super().mouseMoveEvent(event)
            return
        self._way.append(event.pos())
        if self._gesture and self._has_moved():
            self.cursor_column, self.cursor_level = event.pos().x(), event.pos().y()
            self._interpreter.follow(self._gesture(self._way))
        self.update()

    def mouseReleaseEvent(self, event: Any) -> None:
        """Keep the change."""
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._way.append(event.pos())
        if self._gesture and self._has_moved():
            change = self._gesture(self._way)
            self._interpreter.keep(lambda _: change)
        elif self._sketching and self.tool == BRUSH:
            self._brush()
        elif self._sketching:
            self._interpreter.keep(partial(points.with_points, curve=self.tool, points=self._sketch()))
        elif not self._gesture:
            super().mouseReleaseEvent(event)
        self._gesture, self._sketching, self.cursor_column = None, False, None
        self.update()

    def paintEvent(self, event: Any) -> None:
        """With the stroke that is being made."""
        super().paintEvent(event)
        if self._sketching:
            painter, colour = QPainter(self), QColor(style.PINNED)
            if self.tool == BRUSH:
                colour.setAlpha(50)
                painter.fillRect(QRect(QPoint(0, self._way[0].y()), QPoint(self.width(), self._way[-1].y())), colour)
            else:
                painter.setPen(QPen(colour, 2))
                painter.drawPolyline(QPolygon(self._way))
            painter.end()

    def _interpret(self, tracks: dict[str, Axes]) -> list[Any]:
        before = {artist for track in tracks.values() for artist in track.get_children()}
        draw_interpretation(tracks, self._interpreter.view or {}, self._session.units, self.tool)
        added = [artist for track in tracks.values() for artist in track.get_children() if artist not in before]
        for artist in added:
            artist.set_gid(_MOVING)
        self.drawn.emit()
        return added

    def _draw_moved(self) -> None:
        """Only the interpretation is drawn again, over a copy of the rest, which takes far longer."""
        if self.axes is None or self._outdated or self._in_view() != self._drawn:
            self.redraw()
            return
        figure: Any = self.axes.figure
        for artist in [each for track in figure.axes for each in track.get_children() if each.get_gid() == _MOVING]:
            artist.remove()
        with style.styled(dark=self.dark):
            if self._backdrop is None or self._backdrop[0] is not figure:
                figure.canvas.draw()
                self._backdrop = figure, figure.canvas.copy_from_bbox(figure.bbox)
            figure.canvas.restore_region(self._backdrop[1])
            for artist in sorted(self._interpret(self.tracks), key=lambda each: each.get_zorder()):
                figure.draw_artist(artist)
        self.show_picture(figure.canvas)

    def _has_moved(self) -> bool:
        return any((pixel - self._way[0]).manhattanLength() > _CLICK_PIXELS for pixel in self._way)

    def _track_at(self, pixel: QPoint) -> str:
        column = pixel.x() * self.devicePixelRatioF()
        return next((name for name, track in self.tracks.items() if track.bbox.containsx(column)), "")

    def _point_at(self, column: float, level: float) -> points.Point:
        top, base = self.whole() or (0.0, 0.0)
        return float(np.clip(self.depth_at(level), top, base)), self.value_in(PRESSURE, column)

    def _point_near(self, pixel: QPoint) -> tuple[str, int] | None:
        """Its curve and its row. While a curve is being drawn, only that curve's points are taken."""
        view = self._interpreter.kept
        if view is None or self._interpreter.busy or not len(view["points"]["at_md_m"]):
            return None
        down, near = self.level_of(numbers(view["points"], "at_md_m")) - pixel.y(), []
        for name in [self.tool] if self.tool in CURVES else CURVES:
            distances = np.hypot(self.column_of(PRESSURE, numbers(view["points"], f"{name}_sg")) - pixel.x(), down)
            near += [(distances[row], name, int(row)) for row in np.flatnonzero(distances <= _REACH_PIXELS)]
        return min(near)[1:] if near else None

    def _handle_at(self, pixel: QPoint) -> Gesture | None:
        view, track = self._interpreter.kept, self._track_at(pixel)
        if view is None or self.tool == BRUSH:
            return None
        if near := self._point_near(pixel):
            return lambda way: points.with_point_moved(view, *near, self._point_at(way[-1].x(), way[-1].y()))
        md = numbers(view["profile"], "md_m")
        levels = self.level_of(md)

        def is_on(curve: Any) -> bool:
            return bool((np.hypot(self.column_of(track, curve) - pixel.x(), levels - pixel.y()) <= _REACH_PIXELS).any())

        if track in view["shale"] and is_on(trend := numbers(view["shale"][track], "trend")):
            handles = trend_handles(view, track)
            held = np.abs(levels[handles] - pixel.y()) <= _REACH_PIXELS
            return partial(self._trend_moved, track, md[handles], trend[handles], held if held.any() else ~held)
        if track == "gamma" and "cutoff" in view and is_on(numbers(view, "cutoff")):
            return lambda way: {"settings": {"shale_cutoff_api": round(max(self.value_in(track, way[-1].x()), 0.0), 1)}}
        return None

    def _trend_moved(self, log: str, md: Any, values: Any, moving: Any, way: list[QPoint]) -> Data:
        """A handle tilts the trend about the other one, and the line itself moves both."""
        columns = self.column_of(log, values) + moving * (way[-1].x() - way[0].x())
        readings = [max(self.value_in(log, column), 0.01) for column in columns]
        return {"trend": {"log": log, "points": [list(each) for each in zip(md.tolist(), readings)]}}

    def _sketch(self) -> list[points.Point]:
        """A click is one point. Of a stroke, only what goes on in the direction of its end counts."""
        way = self._way if self._has_moved() else self._way[:1]
        md, weight = np.transpose([self._point_at(pixel.x(), pixel.y()) for pixel in way])
        along = md if md[-1] >= md[0] else -md
        onward = np.diff(np.maximum.accumulate(along), prepend=-np.inf) > 0
        return self.simplified(md[onward], weight[onward])

    def _brush(self) -> None:
        """A stroke leaves out the shale that it passes, and a click brings such an interval back."""
        top, base = sorted(round(self._point_at(0, pixel.y())[0], 1) for pixel in (self._way[0], self._way[-1]))
        is_stroke = abs(self._way[-1].y() - self._way[0].y()) > _CLICK_PIXELS and top < base

        def change(view: Data) -> Data:
            intervals = view["settings"].get("ignored_shale_md_m", [])
            met = [each for each in intervals if each[0] <= base and each[1] >= top]
            joined = [min([top, *(each[0] for each in met)]), max([base, *(each[1] for each in met)])]
            others = [each for each in intervals if each not in met]
            return {"settings": {"ignored_shale_md_m": sorted([*others, joined] if is_stroke else others) or None}}

        view = self._interpreter.kept or {}
        if is_stroke or any(
            first <= base and last >= top for first, last in view["settings"].get("ignored_shale_md_m", ())
        ):
            self._interpreter.keep(change)


def _tracks_of(figure: Any) -> dict[str, Axes]:
    return {track.get_gid(): track for track in figure.axes if track.get_gid()}
