"""The manual, read from the pages that come with the plugin, so that it needs no network."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QTextCursor
from qgis.PyQt.QtWidgets import QDialog, QHBoxLayout, QPushButton, QTextBrowser, QVBoxLayout, QWidget

from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin import NAME

_PAGES = {"Tutorial": "tutorial.md", "The workbench": "qgis.md", "Your files": "block.md", "Glossary": "glossary.md"}
_WIDEST_PICTURE = 860


class HelpWindow(QDialog):
    """It opens on the tutorial, and follows the links between pages."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{NAME}: help")
        self.page, buttons = QTextBrowser(), QHBoxLayout()
        self.page.setOpenExternalLinks(True)
        self.page.sourceChanged.connect(self._lay_out)
        back = QPushButton("Back", self)
        back.clicked.connect(self.page.backward)
        buttons.addWidget(back)
        for title, name in _PAGES.items():
            button = QPushButton(title, self)
            button.clicked.connect(lambda _, name=name: self.turn_to(name))
            buttons.addWidget(button)
        buttons.addStretch()
        layout = QVBoxLayout(self)
        layout.addLayout(buttons)
        layout.addWidget(self.page)
        self.resize(_WIDEST_PICTURE + 80, 660)
        self.turn_to(_PAGES["Tutorial"])

    def turn_to(self, name: str) -> None:
        """Show a page of docs/."""
        self.page.setSource(QUrl.fromLocalFile(str(resource().parent / "docs" / name)))

    def _lay_out(self) -> None:
        """Qt's Markdown shows a picture at its full size, however narrow the page."""
        document: Any = self.page.document()
        cursor = QTextCursor(document)
        while not (cursor := document.find("\ufffc", cursor)).isNull():  # the character that stands for a picture
            picture = cursor.charFormat().toImageFormat()
            if image := document.resource(document.ResourceType.ImageResource, QUrl(picture.name())):
                picture.setWidth(min(image.width(), _WIDEST_PICTURE // (2 if cursor.currentTable() else 1)))
                cursor.setCharFormat(picture)
