"""Which model the LSTM's methods use."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProject
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.dialogs.train_dialog import TrainDialog
from mww_plugin.qgis_plugin.workbench.session import Session

OPEN, TRAIN = "<open>", "<train>"


class ModelChoice:
    """`box` lists the model in use, and the ways to another."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget) -> None:
        self._session, self._project, self._parent = session, project, parent
        self.box, self.dialog = widgets.choice(self._choose), TrainDialog(session, project, parent)

    def show_picks(self) -> None:
        """Offer the saved model in use, if there is one, among the fixed choices."""
        picks = self._session.picks
        saved = [(Path(picks.model).name, picks.model)] if picks.model else []
        options = [("Automatic", ""), *saved, ("Train and save…", TRAIN), ("Open a saved one…", OPEN)]
        widgets.offer(self.box, options, picks.model)
        self.box.setToolTip(widgets.as_text(picks.model or "The one that ships, or else one trained on the block"))

    def _choose(self, choice: str) -> None:
        self.show_picks()  # the last two are actions, and do not stay chosen
        if choice == TRAIN:
            self.dialog.ask()
        elif choice != OPEN:
            self._session.change(model=choice)
        elif folder := QFileDialog.getExistingDirectory(
            self._parent, "Open a model: the folder that holds model.json", self._project.homePath()
        ):
            self._session.change(model=folder)
