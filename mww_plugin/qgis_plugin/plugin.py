"""What QGIS starts and stops."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from qgis.core import QgsApplication

from mww_plugin.qgis_plugin.client import WorkerClient
from mww_plugin.qgis_plugin.interpreter import engine_python
from mww_plugin.qgis_plugin.processing.provider import Provider

if TYPE_CHECKING:
    from mww_plugin.qgis_plugin.menu import Menu


class Plugin:
    """Owns the one worker that Processing and the workbench share."""

    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.client = WorkerClient(engine_python)
        self.provider: Provider | None = None
        self.menu: Menu | None = None

    def initProcessing(self) -> None:
        """Add the algorithms. qgis_process calls only this."""
        if self.provider is None and (registry := QgsApplication.processingRegistry()):
            self.provider = Provider(self.client)
            registry.addProvider(self.provider)

    def initGui(self) -> None:
        """Add the algorithms and the menu, in the desktop."""
        from mww_plugin.qgis_plugin.menu import Menu

        self.initProcessing()
        self.menu = Menu(self.iface, self.client)

    def unload(self) -> None:
        """Remove them again, and end the worker."""
        if self.menu:
            self.menu.remove()
        self.client.close()
        if self.provider and (registry := QgsApplication.processingRegistry()):
            registry.removeProvider(self.provider)
        self.menu = self.provider = None
