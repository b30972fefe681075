"""Small parts that the panels share. Names come from files, so they are only ever shown as plain text."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Iterable
from typing import Any, Callable

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from mww_plugin.common.resources import resource

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FOLD, _UNFOLDED_LINES = "fold", 4
_NOTICE_MARGINS = 40  # pixels, with room for a scroll bar
_NO_PADDING = "QLabel { padding: 0; margin: 0; border: none; }"  # the dark themes add some
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def icon(name: str) -> QIcon:
    """One of ours, or else of QGIS's theme."""
    path = resource("icons", f"{name}.svg")
    return QIcon(str(path)) if path.is_file() else QgsApplication.getThemeIcon(f"/{name}.svg")


def as_text(text: str) -> str:
    """For a tool tip or the message bar, which would otherwise take a name for markup."""
    return f"<span>{html.escape(text)}</span>"


def label(text: str = "", *, lines: int = 0) -> QLabel:
    """With `lines`, it keeps that height, so that a change of its text never resizes the plot beside it."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    if lines:
        widget.setStyleSheet(_NO_PADDING)
        widget.setIndent(0)
        widget.setFixedHeight(lines * widget.fontMetrics().lineSpacing() + 4)
        widget.setAlignment(Qt.AlignmentFlag.AlignTop)
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget


class Readout(QLabel):
    """A label that is as tall as the longest of its texts, so that none is cut and the plot beside it stays still."""

    def __init__(self) -> None:
        super().__init__()
        self._texts: list[str] = []
        self._probe = label()
        self._probe.setParent(self)  # and so it takes this one's style
        self._probe.setIndent(0)
        self._probe.hide()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setIndent(0)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setStyleSheet(_NO_PADDING)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def expect(self, texts: list[str]) -> None:
        """Make room for these, and for no earlier ones."""
        self._texts = texts
        self.setFixedHeight(max(map(self._height_of, texts), default=0))

    def show_text(self, text: str) -> None:
        """It grows if it must."""
        self.setText(text)
        if self._height_of(text) > self.height():
            self.expect([*self._texts, text])

    def resizeEvent(self, event: Any) -> None:
        """The texts wrap differently at another width."""
        super().resizeEvent(event)
        self.expect(self._texts)

    def _height_of(self, text: str) -> int:
        """As a label lays it out, which for some fonts is taller than their metrics say."""
        self._probe.setFont(self.font())
        self._probe.setText(text)
        return self._probe.heightForWidth(self.width())


class Notice(QScrollArea):
    """An amber box with what the user must not miss. It hides when empty, and scrolls past a quarter of its panel.

    Long notes are cut to a line each, until the user asks for more. `markup` turns a line into rich text, and must
    escape it. `followed` carries a link of that markup.
    """

    followed = pyqtSignal(str)

    def __init__(self, markup: Callable[[str], str] = html.escape) -> None:
        super().__init__()
        self._markup, self._is_open = markup, False
        self.lines: list[str] = []
        self.label = label()
        self.label.setTextFormat(Qt.TextFormat.RichText)
        self.label.linkActivated.connect(self._follow)
        self.label.setStyleSheet("QLabel { background: #fff3d6; color: #1c2430; padding: 2px 4px; margin: 0; }")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(self.label)
        self.setWidgetResizable(True)
        self.setStyleSheet("QScrollArea { padding: 0; margin: 0; border: none; }")
        self.hide()

    def show_lines(self, lines: list[str]) -> None:
        """Each becomes a paragraph."""
        self.lines = lines
        self.setVisible(bool(lines))
        self._fit()

    def resizeEvent(self, event: Any) -> None:
        """The lines wrap differently at another width."""
        super().resizeEvent(event)
        self._fit()

    def _follow(self, link: str) -> None:
        if link == _FOLD:
            self._is_open = not self._is_open
            self._fit()
        else:
            self.followed.emit(link)

    def _fit(self) -> None:
        metrics, bullets = self.label.fontMetrics(), [f"• {line}" for line in self.lines]
        texts = list(map(self._markup, bullets))
        self.label.setText("<br>".join(texts))
        if self.label.heightForWidth(self.width()) > (_UNFOLDED_LINES + 0.5) * metrics.lineSpacing():
            link = f' <a href="{_FOLD}">{"less" if self._is_open else "more"}</a>'
            room = self.width() - metrics.horizontalAdvance(" more") - _NOTICE_MARGINS
            for place, line in enumerate(bullets):
                if (cut := metrics.elidedText(line, Qt.TextElideMode.ElideRight, room)) != line:
                    texts[place] = (texts[place] if self._is_open else self._markup(cut)) + link
            self.label.setText("<br>".join(texts))
        if self.lines and (panel := self.parentWidget()):
            self.setFixedHeight(min(self.label.heightForWidth(self.width()), panel.height() // 4))


def button(text: str, tip: str, slot: Callable[[], Any]) -> QPushButton:
    """One that Enter does not press, and that calls `slot` with no argument."""
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: slot())
    return widget


def choice(chosen: Callable[[Any], Any], options: Iterable[tuple[str, Any]] = ()) -> QComboBox:
    """Calls back with the option's value, and only when the user chooses."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)
    offer(box, options, None)
    box.activated.connect(lambda index: chosen(box.itemData(index)))
    return box


def offer(box: QComboBox, options: Iterable[tuple[str, Any]], current: Any) -> None:
    """Give a box these texts and values, and select `current` or else the first. Nothing is called back."""
    listed = list(options)
    if listed != [(box.itemText(index), box.itemData(index)) for index in range(box.count())]:
        box.clear()
        for text, value in listed:
            box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(current), 0))


def table(headings: list[str]) -> QTreeWidget:
    """A flat list with columns and compact rows."""
    widget = QTreeWidget()
    widget.setHeaderLabels(headings)
    widget.setRootIsDecorated(False)
    widget.setUniformRowHeights(True)
    widget.setStyleSheet("QTreeView::item { padding-top: 0; padding-bottom: 0; }")
    return widget


def row(*parts: QWidget | str | None) -> QHBoxLayout:
    """Text becomes a label, and None a stretch."""
    layout = QHBoxLayout()
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(QLabel(part) if isinstance(part, str) else part)
    return layout


def column(owner: QWidget, *parts: QWidget | QLayout, grow: QWidget, margin: int = 3) -> None:
    """Stack the parts in `owner`, and give any spare height to `grow`."""
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(3)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part)


def number(text: str, highest: float = math.inf) -> float:
    """As typed. A comma marks thousands, as in the depths shown, if it can within `highest`. Raises ValueError."""
    text = text.strip()
    grouped = _THOUSANDS.fullmatch(text) and abs(float(text.replace(",", ""))) <= highest
    value = float(text.replace(",", "" if grouped else "."))
    if not math.isfinite(value):
        raise ValueError(text)
    return value
