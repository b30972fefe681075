"""Training the LSTM from the workbench."""

from __future__ import annotations

from qgis.core import QgsProject
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.runs import new_folder
from mww_plugin.qgis_plugin.workbench.session import Session

_ABOUT = (
    "Trains on the drilled wells, without the target and the bores that share its hole. The model is saved with the "
    "pictures that explain it, and is then used for the window."
)


class TrainDialog(QDialog):
    """The model that it trains is saved, and becomes the one in use."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._project = session, project
        self.setWindowTitle("Train the LSTM")
        presets = [("A correction to the physics", "default"), ("As in the GSM paper", "paper")]
        self.preset, self.search, self.seed = widgets.choice(lambda _: None, presets), QSpinBox(), QSpinBox()
        self.search.setRange(0, 500)
        self.search.setSpecialValueText("None")
        self.search.setToolTip("Random settings to try for each pressure. Each can take as long as the whole training.")
        self.seed.setRange(0, 999_999)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._train)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(widgets.label(_ABOUT))
        for name, field in (("Preset", self.preset), ("Search draws", self.search), ("Seed", self.seed)):
            form.addRow(name, field)
        form.addRow(self.buttons)
        self.setMinimumWidth(380)

    def ask(self) -> None:
        """Open it on the preset of the present method."""
        self.preset.setCurrentIndex(
            self.preset.findData("paper" if self._session.picks.method == "lstm_paper" else "default")
        )
        self.open()

    def _train(self) -> None:
        session, picks, preset = self._session, self._session.picks, self.preset.currentData()
        folder = new_folder(picks, self._project, "models", "lstm")

        def trained(answer: Data) -> None:
            session.told.emit(f"Saved the model and its pictures in {folder}. {answer['summary'][-1]}")
            if session.picks.block == picks.block:
                session.change(method="lstm_paper" if preset == "paper" else "lstm", model=str(folder))

        arguments = {
            **{name: picks.run_arguments()[name] for name in ("block", "edits", "settings", "units")},
            "without": [picks.target] if picks.target else [],
            "preset": preset,
            "search": self.search.value(),
            "seed": self.seed.value(),
            "out": str(folder),
        }
        session.requests.start("Training the LSTM", "train_lstm", arguments, trained, session.failed.emit)
        self.accept()
