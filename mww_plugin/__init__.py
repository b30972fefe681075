"""Mud Weight Window: the safe mud weight of a planned well, from its offsets.

QGIS imports this module in a Python that lacks the engine's libraries, so the API loads on first use.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_API = {
    "Block": "block.block",
    "Datum": "block.path",
    "InputError": "common.errors",
    "Parameters": "block.settings",
    "Settings": "block.settings",
    "Well": "block.well",
    "WellPath": "block.path",
    "analyse": "workflows.window.analyse",
    "batch": "workflows.many.batch",
    "block_from_welly": "formats.folder.welly_objects",
    "check": "workflows.check",
    "estimate_site": "workflows.tops.planned_well",
    "export": "workflows.export",
    "import_files": "workflows.import_files",
    "make_example": "workflows.example",
    "map_block": "workflows.many.map_block",
    "move_top": "workflows.tops.edit_tops",
    "open_block": "formats.folder.opening",
    "open_cnn": "workflows.cnn.stability",
    "paste_tops": "workflows.tops.edit_tops",
    "plan": "workflows.plan.plan",
    "plan_well": "workflows.tops.planned_well",
    "predict": "workflows.window.predict",
    "prognose": "workflows.tops.prognose",
    "save_well": "formats.folder.saving",
    "stability": "workflows.cnn.stability",
    "top_contours": "workflows.tops.prognose",
    "top_names": "workflows.tops.prognose",
    "train_cnn": "workflows.cnn.train",
    "train_lstm": "workflows.lstm.train",
    "validate": "workflows.validation.validate",
}
__all__ = list(_API)


def __getattr__(name: str) -> Any:
    if name not in _API:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_API[name]}"), name)


def classFactory(iface: Any) -> Any:
    """QGIS's entry point. `iface` is None in qgis_process."""
    # By name, so that the engine, which imports this module too, has no import that leads to QGIS.
    return import_module(f"{__name__}.qgis_plugin.plugin").Plugin(iface)
