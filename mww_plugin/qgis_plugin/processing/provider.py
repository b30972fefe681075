"""The provider."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from mww_plugin.common.resources import resource
from mww_plugin.qgis_plugin import NAME
from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.processing import blocks, importing, many_wells, networks, planning, windows

_ALGORITHMS = (
    *(
        blocks.Example,
        blocks.CheckAlgorithm,
        blocks.Prognose,
        blocks.Correlate,
        blocks.CrossSectionAlgorithm,
        blocks.Validate,
        blocks.ExportAlgorithm,
        importing.Import,
    ),
    *(windows.Predict, windows.Analyse, planning.PlanAlgorithm, many_wells.BatchAlgorithm, many_wells.Map),
    *(planning.PathAlgorithm, planning.Compare),
    *(networks.TrainLstm, networks.TrainCnn, networks.Stability),
)


class Provider(QgsProcessingProvider):
    """The algorithms `mww:*`, which all share one worker."""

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
        for algorithm in _ALGORITHMS:
            self.addAlgorithm(algorithm(self._client))
