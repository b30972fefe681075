"""A depth plot that zooms and pans. matplotlib draws the picture, and Qt only what follows the mouse."""

from __future__ import annotations

import traceback
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from qgis.core import Qgis, QgsApplication, QgsMessageLog
from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen
from qgis.PyQt.QtWidgets import QWidget

from mww_plugin.plots import style
from mww_plugin.plots.fonts import set_fonts
from mww_plugin.plots.vertical import VerticalAxis
from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.workbench.tabs.picture_buttons import PictureButtons

Span = tuple[float, float]

DOTS_PER_INCH = 96
_ZOOM_STEP, _SHORTEST_SPAN, _DRAG_PIXELS, _SETTLE_MILLISECONDS = 0.75, 20.0, 4, 120
_REST_MILLISECONDS = 30


class DepthCanvas(QWidget):
    """A subclass gives `whole` and `draw`, and may react to the mouse. Depths are in metres, whatever is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.span: Span | None = None
        self.axes: Axes | None = None
        self.placeholder = self.veil = ""
        self.cursor_level: int | None = None
        self.cursor_column: int | None = None
        self._image: QImage | None = None
        self._drawn: Span = (0.0, 1.0)
        self._outdated = True
        self._press: tuple[QPoint, Span] | None = None
        self._dragged = False
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.setInterval(_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self.redraw)
        self._blanks: dict[tuple[int, float, bool], FigureCanvasAgg] = {}
        self._rest = QTimer(self)
        self._rest.setSingleShot(True)
        self._rest.timeout.connect(self._blank)
        self._vertical: VerticalAxis | None = None
        self.buttons = PictureButtons(self.on_paper, self)
        self.buttons.hide()
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(380, 200)

    def whole(self) -> Span | None:
        """The depths that there are, or None if there is nothing to draw."""
        raise NotImplementedError

    def draw(self, figure: Figure, span: Span) -> Axes:
        """Draw these depths, and return the axes against which the mouse is read."""
        raise NotImplementedError

    def prepare(self, figure: Figure) -> None:
        """What `draw` needs that rests on neither data nor height. It is done while nobody waits."""

    def vertical(self) -> VerticalAxis | None:
        """A plot against measured depth returns the session's `vertical_axis`, and so gains TVD and TVDSS."""
        return None

    def caption(self, figure: Figure, axes: Axes) -> None:
        """Add to a copied or saved picture what the screen shows beside it, such as a key."""

    def hover(self, pixel: QPoint | None) -> None:
        """None when the mouse leaves."""

    def click(self, pixel: QPoint) -> None:
        """A press and release with no drag between."""

    @property
    def zooms(self) -> bool:
        """Whether the picture is against depth, so that the wheel and a drag mean something."""
        return True

    @property
    def dark(self) -> bool:
        """Whether the theme of QGIS or of the system is dark."""
        return QgsApplication.themeName() == "Night Mapping" or self.palette().window().color().lightness() < 110

    def redraw(self) -> None:
        """At the next paint, so that a hidden plot costs nothing."""
        self._outdated = True
        self.update()

    def redraw_soon(self) -> None:
        """Once the changes pause."""
        self._settle.start()

    def show_picture(self, picture: FigureCanvasAgg) -> None:
        """Show the present figure again, after a part of it was drawn anew."""
        self._image = to_image(picture, self.devicePixelRatioF())
        self.update()

    def zoom_out(self) -> None:
        """Show all the depths again."""
        self.span = None
        self.redraw()

    def on_paper(self) -> Figure:
        """The plot as it is zoomed, drawn afresh on white."""
        with style.styled():
            figure = Figure(figsize=(self.width() / DOTS_PER_INCH, self.height() / DOTS_PER_INCH), dpi=DOTS_PER_INCH)
            FigureCanvasAgg(figure)
            self.prepare(figure)
            self.caption(figure, self._draw_on(figure, self._in_view()))
        return figure

    def depth_at(self, level: float) -> float:
        """The depth at a row of pixels."""
        area, (top, base) = self._area(), map(self._on_axis, self._in_view())
        return self._off_axis(top + (level - area.top()) / area.height() * (base - top))

    def level_of(self, depth: Any) -> Any:
        """The row of pixels of a depth, or of each of an array."""
        area, (top, base) = self._area(), map(self._on_axis, self._in_view())
        return area.top() + (self._on_axis(depth) - top) / (base - top) * area.height()

    def across(self, value: Any) -> Any:
        """The pixel column of a value on the x axis of `axes`."""
        area, (left, right) = self._area(), self.axes.get_xlim() if self.axes else (0.0, 1.0)
        return area.left() + (value - left) / (right - left) * area.width()

    def value_at(self, column: float) -> float:
        """The inverse of `across`."""
        return float((column - self.across(0.0)) / (self.across(1.0) - self.across(0.0)))

    def paintEvent(self, event: Any) -> None:
        """Draw the picture again only if it is outdated, and lay the cursor and the veil over it."""
        if self._outdated:
            try:
                self._render()
            except Exception:  # QGIS would open its error dialog in the middle of a paint, and crash
                QgsMessageLog.logMessage(traceback.format_exc(), NAME, Qgis.MessageLevel.Critical)
                self.placeholder = "This could not be drawn. Please report it, with the log."
        self.buttons.setVisible(self._image is not None and not self.veil)
        ground, ink, mark = map(QColor, _colours(dark=self.dark))
        painter = QPainter(self)
        painter.fillRect(self.rect(), ground)
        painter.setPen(ink)
        if self._image is None:
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(30, 0, -30, 0), int(flags), self.placeholder)
        else:
            self._paint_picture(painter, self._image, ground)
            painter.setPen(QPen(mark, 1, Qt.PenStyle.DashLine))
            if self.cursor_level is not None:
                painter.drawLine(0, self.cursor_level, self.width(), self.cursor_level)
            if self.cursor_column is not None:
                painter.drawLine(self.cursor_column, 0, self.cursor_column, self.height())
            if self.veil:
                self._paint_veil(painter, ground)
        painter.end()

    def resizeEvent(self, event: Any) -> None:
        """Draw again once the resizing pauses."""
        self._settle.start()

    def changeEvent(self, event: Any) -> None:
        """Follow a change of theme."""
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.redraw()

    def wheelEvent(self, event: Any) -> None:
        """Zoom about the depth under the pointer."""
        if self._image is not None and self.zooms:
            pivot, factor = self.depth_at(event.position().y()), _ZOOM_STEP ** (event.angleDelta().y() / 120)
            pivot, top, base = map(self._on_axis, (pivot, *self._in_view()))
            factor = max(factor, _SHORTEST_SPAN / (base - top))
            self._look_at(pivot - (pivot - top) * factor, pivot + (base - pivot) * factor)

    def mousePressEvent(self, event: Any) -> None:
        """Start what may become a pan or a click."""
        if event.button() == Qt.MouseButton.LeftButton and self._image is not None and self.zooms:
            self._press, self._dragged = (event.pos(), self._in_view()), False

    def mouseMoveEvent(self, event: Any) -> None:
        """Pan while the button is down, and else hover."""
        if self._press is not None:
            start, (top, base) = self._press[0], map(self._on_axis, self._press[1])
            self._dragged |= (event.pos() - start).manhattanLength() > _DRAG_PIXELS
            if self._dragged:
                shift = (start.y() - event.pos().y()) / self._area().height() * (base - top)
                self._look_at(top + shift, base + shift)
        elif self._image is not None and not self._outdated:
            self.hover(event.pos() if self._area().top() <= event.pos().y() <= self._area().bottom() else None)

    def mouseReleaseEvent(self, event: Any) -> None:
        """End a pan, or click if the pointer stayed still."""
        press, self._press = self._press, None
        if press is not None and not self._dragged and not self._outdated:
            self.click(press[0])

    def mouseDoubleClickEvent(self, event: Any) -> None:
        """Zoom out."""
        self.zoom_out()

    def leaveEvent(self, event: Any) -> None:
        """End the hover."""
        self.hover(None)

    def _in_view(self) -> Span:
        return self.span or self.whole() or self._drawn

    def _on_axis(self, depth: Any) -> Any:
        return self._vertical.from_md(depth) if self._vertical else depth

    def _off_axis(self, shown: float) -> float:
        return float(self._vertical.to_md(shown)) if self._vertical else shown

    def _look_at(self, top: float, base: float) -> None:
        """Between two depths of the kind that the axis shows."""
        first, last = map(self._on_axis, self.whole() or self._drawn)
        start = min(max(top, first), last - (base - top))
        self.span = None if base - top >= last - first else (self._off_axis(start), self._off_axis(start + base - top))
        self._settle.start()
        self.update()

    def _area(self) -> QRectF:
        if self.axes is None or self._image is None:
            return QRectF(self.rect())
        box, ratio = self.axes.bbox, self._image.devicePixelRatio()
        return QRectF(box.x0 / ratio, (self._image.height() - box.y1) / ratio, box.width / ratio, box.height / ratio)

    def _render(self) -> None:
        self._outdated, self._image, self.axes = False, None, None
        whole, ratio = self.whole(), self.devicePixelRatioF()
        if whole is None:
            return
        if self.span and not whole[0] - 1e-3 <= self.span[0] < self.span[1] <= whole[1] + 1e-3:
            self.span = None
        self._drawn = self.span or whole
        picture = self._blank()
        self._blanks.clear()
        with style.styled(dark=self.dark):
            self.axes = self._draw_on(picture.figure, self._drawn)
            set_fonts(picture.figure)
            picture.draw()
        self._image = to_image(picture, ratio)
        self._rest.start(_REST_MILLISECONDS)

    def _draw_on(self, figure: Figure, span: Span) -> Axes:
        axes = self.draw(figure, span)
        self._vertical = self.vertical() if self.zooms else None
        if self._vertical:
            self._vertical.apply(axes)
        return axes

    def _blank(self) -> FigureCanvasAgg:
        """One that was prepared serves at any height, since that changes with the notes of each answer."""
        look = _, ratio, dark = self.width(), self.devicePixelRatioF(), self.dark
        size = self.width() / DOTS_PER_INCH, self.height() / DOTS_PER_INCH
        if look not in self._blanks:
            with style.styled(dark=dark):
                figure = Figure(figsize=size, dpi=DOTS_PER_INCH * ratio)
                self._blanks = {look: FigureCanvasAgg(figure)}
                self.prepare(figure)
        self._blanks[look].figure.set_size_inches(size, forward=False)
        return self._blanks[look]

    def _paint_picture(self, painter: QPainter, image: QImage, ground: QColor) -> None:
        painter.drawImage(QPointF(0, 0), image)
        if self._in_view() != self._drawn:
            # The last picture is stretched until the mouse rests.
            area, ratio = self._area(), image.devicePixelRatio()
            top, base = map(self.level_of, self._drawn)
            band = QRectF(0, area.top(), image.width() / ratio, area.height())
            painter.fillRect(band, ground)
            painter.setClipRect(band)
            source = QRectF(0, area.top() * ratio, image.width(), area.height() * ratio)
            painter.drawImage(QRectF(0, top, band.width(), base - top), image, source)
            painter.setClipping(False)

    def _paint_veil(self, painter: QPainter, ground: QColor) -> None:
        ground.setAlpha(110)
        painter.fillRect(self.rect(), ground)
        badge = QRectF(0, 0, self.fontMetrics().horizontalAdvance(self.veil) + 24, self.fontMetrics().height() + 10)
        badge.moveCenter(QPointF(self.width() / 2, self._area().top() + badge.height()))
        painter.fillRect(badge, QColor(style.CLASSES["critical"]))
        painter.setPen(QColor(style.INK))
        painter.drawText(badge, int(Qt.AlignmentFlag.AlignCenter), self.veil)


@cache
def _colours(*, dark: bool) -> list[str]:
    """Of the ground, the text and the cursor."""
    with style.styled(dark=dark):
        return [style.tone(each) for each in ("white", style.INK, style.PINNED)]


def to_image(picture: FigureCanvasAgg, ratio: float) -> QImage:
    """A copy of a drawn figure, for a screen with this many pixels to the point."""
    pixels = picture.buffer_rgba()
    image = QImage(bytes(pixels), pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(ratio)
    return image
