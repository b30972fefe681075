"""The summary and every note, by severity. A note on a row of the block's tables is a link to that row."""

from __future__ import annotations

import html
import re

from qgis.PyQt.QtCore import QUrl, pyqtSignal
from qgis.PyQt.QtWidgets import QTextBrowser

from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.readout import notes_of
from mww_plugin.qgis_plugin.workbench.tabs.records_tab import TABLES

# How a finding starts: its file, perhaps its row, and its well.
_PLACE = re.compile(rf"(?i)\b({'|'.join(TABLES)})\.[a-z.]+(?:, row (\d+))?, well (.+?)(?=: )")


def linked(note: str) -> str:
    """The note as markup, in which each place in a table is a link and all else stays text."""
    parts, start = [], 0
    for found in _PLACE.finditer(note):
        well = found[3].encode().hex()
        link = f'<a href="row:{found[1].lower()}/{found[2] or ""}/{well}">{html.escape(found[0])}</a>'
        parts += [html.escape(note[start : found.start()]), link]
        start = found.end()
    return "".join([*parts, html.escape(note[start:])])


def place_of(link: str) -> tuple[str, str, int | None]:
    """The well, the table and the row that one of those links leads to."""
    table, row, well = link.removeprefix("row:").split("/")
    return bytes.fromhex(well).decode(), table, int(row) if row else None


class NotesTab(QTextBrowser):
    """`followed` carries the link that was clicked, and `counted` the number of notes."""

    followed = pyqtSignal(str)
    counted = pyqtSignal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setOpenLinks(False)
        self.anchorClicked.connect(self._follow)
        session.preview.answered.connect(self._show)
        session.block.answered.connect(self._show)

    def _follow(self, link: QUrl) -> None:
        self.followed.emit(link.toString())

    def _show(self) -> None:
        preview, block = self._session.preview.answer or {}, self._session.block.answer or {}
        left_out = list(dict.fromkeys(line for value in preview.get("calibration", ()) for line in value["left_out"]))
        parts = {
            "Summary": preview.get("summary"),
            "Could change the decision": notes_of(preview, "decision"),
            "Cautions": notes_of(preview, "caution") if preview else block.get("problems"),
            "Assumptions and details": notes_of(preview, "detail"),
            "Left out of the fit": left_out,
        }
        lists = {
            title: "".join(f"<li>{linked(line)}</li>" for line in lines) for title, lines in parts.items() if lines
        }
        self.setHtml("".join(f"<h4>{title}</h4><ul>{items}</ul>" for title, items in lists.items()))
        self.counted.emit(len(preview["notes"] if preview else block.get("problems", [])))
