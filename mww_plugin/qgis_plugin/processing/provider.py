"""The provider."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.processing import exporting, importing, many_wells, planning
from mww_plugin.qgis_plugin.processing.blocks import CheckAlgorithm, Example, Prognose, Validate
from mww_plugin.qgis_plugin.processing.stability import Stability, TrainCnn
from mww_plugin.qgis_plugin.processing.training import TrainLstm
from mww_plugin.qgis_plugin.processing.windows import Analyse, Predict


class Provider(QgsProcessingProvider):
    def __init__(self, client: WorkerClient) -> None:
        super().__init__()
        self._client = client

    def id(self) -> str:
        return "mww"

    def name(self) -> str:
        return NAME

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return str(resource("icons", "mww.svg"))

    def loadAlgorithms(self) -> None:
        for algorithm in (
            Predict,
            Analyse,
            Validate,
            TrainLstm,
            TrainCnn,
            Stability,
            CheckAlgorithm,
            Example,
            Prognose,
        ):
            self.addAlgorithm(algorithm(self._client))
        for module in (planning, many_wells, importing, exporting):
            for algorithm in module.ALGORITHMS:
                self.addAlgorithm(algorithm(self._client))
