"""The settings beside their units, ranges and fitted values, and the records that the user has excluded."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from qgis.PyQt.QtCore import QModelIndex, Qt
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QListWidget,
    QStyledItemDelegate,
    QTreeWidgetItem,
    QWidget,
)

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

VALUE, _IN_USE = 1, 2
_WELL = "\twell "  # before a well's name among the scopes, where no formation can have it
_NAME = Qt.ItemDataRole.UserRole
_HINT = "Click a setting to type your own value, and empty it to go back. Save writes your values into the block."


class SettingsTab(QWidget):
    """Its rows come from the engine's own definitions of the settings."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows: dict[str, Data] = {}
        self.items: dict[str, QTreeWidgetItem] = {}
        self.tree = widgets.table(["Setting", "Your value", "In use", "Unit", "Range"])
        self.tree.setRootIsDecorated(True)
        self.tree.setIndentation(12)
        self.tree.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.tree.setItemDelegateForColumn(VALUE, _SettingEditor(self))
        self.scope, self.search = widgets.choice(lambda _: self._show()), QLineEdit()
        self.scope.setMinimumContentsLength(13)
        self.search.setPlaceholderText("Search")
        self.about, self.excluded = widgets.label(_HINT, lines=3), QListWidget()
        self.excluded.setMaximumHeight(4 * self.fontMetrics().height())
        self.restore = widgets.button("Restore", "Use the selected record again", self._restore)
        self.reset = widgets.button(
            "Reset", "Drop all of your values", lambda: session.change(settings={}, well_settings={})
        )
        controls = widgets.row("For", self.scope, self.search, self.reset)
        self._exclusions = exclusions = QWidget()
        exclusions.setLayout(widgets.row("Excluded", self.excluded, self.restore))
        widgets.column(self, controls, self.tree, self.about, exclusions, grow=self.tree)
        self.search.textChanged.connect(self._filter)
        self.tree.itemClicked.connect(self._edit)
        self.tree.itemActivated.connect(self._edit)
        session.block.answered.connect(self._build)
        session.changed.connect(self._show)
        session.preview.answered.connect(self._show)

    def showEvent(self, event: Any) -> None:
        """Catch up, since it is not filled while hidden."""
        self._show()

    @property
    def _well(self) -> str:
        scope = self.scope.currentData() or ""
        return scope[len(_WELL) :] if scope.startswith(_WELL) else ""

    def own_value(self, name: str) -> Any:
        """What the user set for the chosen well or formation, or the whole block, or None."""
        if self._well:
            return self._session.picks.well_settings.get(self._well, {}).get(name)
        return self._session.picks.settings.get(self.scope.currentData() or "", {}).get(name)

    def set_value(self, name: str, value: Any) -> None:
        """Text is taken as a number where the setting is one."""
        row = self.rows[name]
        if not row["choices"]:
            try:
                value = widgets.number(value, row["highest"]) if value.strip() else None
                if value is not None and not row["lowest"] <= value <= row["highest"]:
                    raise ValueError(value)
            except ValueError:
                self._session.told.emit(f"{row['label']} takes a number from {_range(row)} {row['unit']}".strip() + ".")
                return
        picks = self._session.picks
        if self._well:
            self._session.adopt(picks.with_interpretation(self._well, {"settings": {name: value}}))
        else:
            self._session.adopt(picks.with_setting(self.scope.currentData() or "", name, value))

    def _build(self) -> None:
        block = self._session.block.answer
        if block and not self.rows:
            headings: dict[str, QTreeWidgetItem] = {}
            for row in block["settings"]["rows"]:
                if row["heading"] not in headings:
                    headings[row["heading"]] = QTreeWidgetItem(self.tree, [row["heading"]])
                    self._embolden(headings[row["heading"]], 0)
                item = QTreeWidgetItem(headings[row["heading"]], [row["label"], "", "", row["unit"], _range(row)])
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setData(VALUE, _NAME, row["name"])
                item.setToolTip(0, widgets.as_text(f"{row['name']}: {row['description']}"))
                self._embolden(item, VALUE)
                self.rows[row["name"]], self.items[row["name"]] = row, item
            self.tree.expandAll()
            for column, letters in enumerate((25, 9, 19, 7)):
                self.tree.setColumnWidth(column, letters * self.fontMetrics().horizontalAdvance("n"))
        self._show()

    def _embolden(self, item: QTreeWidgetItem, column: int) -> None:
        font = self.tree.font()
        font.setBold(True)
        item.setFont(column, font)

    def _show(self) -> None:
        if not self.isVisible():
            return
        picks, block = self._session.picks, self._session.block.answer
        scopes = [(f"{name} *" if name in picks.settings else name, name) for name in (block or {}).get("tops", ())]
        for well in self._session.wells:
            scopes.append((f"Well {well} *" if well in picks.well_settings else f"Well {well}", _WELL + well))
        widgets.offer(self.scope, [("The whole block", ""), *scopes], self.scope.currentData())
        for name, item in self.items.items():
            item.setText(VALUE, _shown(self.own_value(name)))
            item.setText(_IN_USE, self._in_use(name))
            item.setToolTip(_IN_USE, widgets.as_text(item.text(_IN_USE)))
        self.excluded.clear()
        for record in picks.excluded:
            depth = self._session.units.depth.text(record["md_m"])
            self.excluded.addItem(f"{record['well']}: {record.get('kind', 'mud')} at {depth} MD")
        self.excluded.setCurrentRow(len(picks.excluded) - 1)
        self._exclusions.setVisible(bool(picks.excluded))
        self.reset.setEnabled(bool(picks.settings or picks.well_settings))

    def _fitted(self, name: str) -> Data | None:
        values = [each for each in (self._session.preview.answer or {}).get("calibration", ()) if each["name"] == name]
        scopes = (self.scope.currentData(), "")
        return next((each for scope in scopes for each in values if each["formation"] == scope), None)

    def _in_use(self, name: str) -> str:
        saved = (self._session.block.answer or {}).get("settings", {}).get("saved", {})
        fitted, default = self._fitted(name), self.rows[name]["default"]
        taken_back = self._session.picks.well_settings.get(self._well, {})
        sources = (
            (self.own_value(name), "yours"),
            (saved.get("wells", {}).get(self._well, {}).get(name) if name not in taken_back else None, "block's file"),
            (saved.get("formations", {}).get(self.scope.currentData(), {}).get(name), "block's file"),
            (self._session.picks.settings.get("", {}).get(name), "yours"),
            (saved.get("block", {}).get(name), "block's file"),
            _as_fitted(fitted) if fitted else (default, "default"),
        )
        return next((f"{_shown(value)} ({source})" for value, source in sources if value is not None), "automatic")

    def _edit(self, item: QTreeWidgetItem) -> None:
        if name := item.data(VALUE, _NAME):
            fitted = self._fitted(name)
            text = f"{self.rows[name]['description']}."
            if fitted:
                misfit = f"; misfit {fitted['misfit']:.2g} {fitted['misfit_unit']}" if fitted["misfit"] else ""
                text += f" {fitted['source'].capitalize()}: {fitted['evidence']}{misfit}."
            self.about.setText(text)
            self.tree.editItem(item, VALUE)

    def _filter(self, text: str) -> None:
        for name, item in self.items.items():
            row = self.rows[name]
            item.setHidden(text.lower() not in f"{name} {row['label']} {row['heading']} {row['description']}".lower())

    def _restore(self) -> None:
        row, excluded = self.excluded.currentRow(), self._session.picks.excluded
        self._session.change(excluded=[each for index, each in enumerate(excluded) if index != row])


class _SettingEditor(QStyledItemDelegate):
    def __init__(self, tab: SettingsTab) -> None:
        super().__init__(tab)
        self._tab = tab

    def createEditor(self, parent: QWidget | None, option: Any, index: QModelIndex) -> QWidget:
        name = index.data(_NAME)
        choices, own = self._tab.rows[name]["choices"], self._tab.own_value(name)
        if not choices:
            return QLineEdit("" if own is None else f"{own:.12g}", parent)
        box = QComboBox(parent)
        widgets.offer(box, [("", None), *((_shown(each), each) for each in choices)], own)
        box.setMinimumWidth(box.sizeHint().width())
        box.activated.connect(partial(self._chosen, box))
        return box

    def setEditorData(self, editor: QWidget | None, index: QModelIndex) -> None:
        """The editor is made with its value, and an answer that comes meanwhile must not wipe what is typed."""

    def setModelData(self, editor: Any, model: Any, index: QModelIndex) -> None:
        self._tab.set_value(index.data(_NAME), editor.currentData() if isinstance(editor, QComboBox) else editor.text())

    def _chosen(self, box: QComboBox, _: int) -> None:
        self.commitData.emit(box)
        self.closeEditor.emit(box, QStyledItemDelegate.EndEditHint.NoHint)


def _as_fitted(fitted: Data) -> tuple[Any, str]:
    """Of several pore laws the table's value is only the heaviest, and its evidence has the share of each."""
    shares = re.findall(r"\w+ \d+%", fitted["evidence"]) if fitted["name"] == "pore_method" else []
    if len(shares) > 1:
        return f"average of {len(shares)}", ", ".join(shares)
    return fitted["value"], fitted["source"]


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)


def _range(row: Data) -> str:
    return f"{len(row['choices'])} choices" if row["choices"] else f"{row['lowest']:g} to {row['highest']:g}"
