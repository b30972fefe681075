"""The drilled wells, ranked as offsets, with a tick for each that is used."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtCore import QEvent, QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QHeaderView, QStyledItemDelegate, QTreeWidgetItem, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.session import Session

_MOST_ROWS = 60  # but all that are used are listed, and the map reaches the rest
_DISTANCES = {"metric": ("km", 1000.0), "field": ("mi", 1609.344)}
_WEIGHT, _FAULTS, _DATA = 1, 3, Qt.ItemDataRole.UserRole


class OffsetList(QWidget):
    """A tick changes the picks. The line below says why the selected well ranks as it does."""

    pointed = pyqtSignal(str)  # the well under the mouse, or "" once it has left
    selected = pyqtSignal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tree, self.reason = widgets.table(["Offset", "Weight", "Away", "Faults"]), widgets.label(lines=3)
        self.tree.setItemDelegateForColumn(_WEIGHT, _WeightBar(self))
        if (header := self.tree.header()) is not None:
            header.setStretchLastSection(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        widgets.column(self, self.tree, self.reason, grow=self.tree, margin=0)
        self.tree.itemChanged.connect(self._ticked)
        self.tree.currentItemChanged.connect(self._explain)
        self.tree.setMouseTracking(True)
        self.tree.itemEntered.connect(lambda item: self.pointed.emit(item.text(0)))
        self.tree.currentItemChanged.connect(lambda item: self.selected.emit(item.text(0) if item else ""))
        for signal in (session.changed, session.block.answered, session.preview.answered):
            signal.connect(self._show)

    def items(self) -> list[QTreeWidgetItem]:
        """The rows, best first."""
        return [item for item in map(self.tree.topLevelItem, range(self.tree.topLevelItemCount())) if item is not None]

    def leaveEvent(self, event: QEvent | None) -> None:
        """Point at no well."""
        self.pointed.emit("")

    def _ticked(self) -> None:
        self._session.choose_offsets(
            item.text(0) for item in self.items() if item.checkState(0) == Qt.CheckState.Checked
        )

    def _explain(self) -> None:
        item = self.tree.currentItem() or self.tree.topLevelItem(0)
        self.reason.setText(item.data(0, _DATA) if item else "")
        self.reason.setToolTip(widgets.as_text(self.reason.text()))

    def _show(self) -> None:
        """The rows are reused, because this also runs while Qt is handling a click on one."""
        session, current = self._session, self.tree.currentItem()
        ranks = {each["well"]: each for each in session.target_preview.get("offsets", ())}
        drilled = [name for name, well in session.wells.items() if well["drilled"] and name != session.picks.target]
        selected, offsets = current.text(0) if current else "", set(session.offsets)
        names = list(dict.fromkeys([*ranks, *drilled])) if session.picks.target else []
        names = [name for row, name in enumerate(names) if name in offsets or row < _MOST_ROWS]
        if len(drilled) > _MOST_ROWS:  # in which the first by name would mean nothing
            names = [name for name in names if name in offsets or name in ranks]
        unit, metres = _DISTANCES[session.picks.units]
        self.tree.setColumnHidden(_FAULTS, not (session.block.answer or {}).get("faults"))
        self.tree.blockSignals(True)
        while self.tree.topLevelItemCount() > len(names):
            self.tree.takeTopLevelItem(len(names))
        for row, name in enumerate(names):
            item, rank = self.tree.topLevelItem(row) or QTreeWidgetItem(self.tree), ranks.get(name)
            weight = rank["weight"] if rank and rank["used"] and name in offsets else None
            share = "" if weight is None else f"{weight:.0%}" if weight >= 0.005 else "<1%"
            away = f"{rank['distance_m'] / metres:,.1f} {unit}" if rank else ""
            reason = f"{name}: {rank['reason']}." if rank else f"{name} has not been ranked."
            for column, text in enumerate((name, share, away, str(rank["faults_between"] or "") if rank else "")):
                item.setText(column, text)
                item.setToolTip(column, widgets.as_text(reason))
                if column:
                    item.setTextAlignment(column, widgets.RIGHT)
            item.setCheckState(0, Qt.CheckState.Checked if name in offsets else Qt.CheckState.Unchecked)
            item.setData(0, _DATA, reason)
            item.setData(_WEIGHT, _DATA, weight)
            if name == selected:
                self.tree.setCurrentItem(item)
        self.tree.blockSignals(False)
        self._explain()


class _WeightBar(QStyledItemDelegate):
    def paint(self, painter: Any, option: Any, index: QModelIndex) -> None:
        super().paint(painter, option, index)
        bar = option.rect.adjusted(1, 2, -1, -2)
        bar.setWidth(round(bar.width() * (index.data(_DATA) or 0.0)))
        painter.fillRect(bar, QColor(61, 139, 224, 120))
