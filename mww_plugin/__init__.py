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
    "analyse": "workflows.analyse",
    "batch": "workflows.batch",
    "block_from_welly": "formats.welly_objects",
    "check": "workflows.check",
    "estimate_site": "workflows.planned_well",
    "export": "workflows.export",
    "import_files": "workflows.import_files",
    "make_example": "workflows.example",
    "map_block": "workflows.map_block",
    "move_top": "workflows.edit_tops",
    "open_block": "formats.block_folder",
    "open_cnn": "workflows.stability",
    "paste_tops": "workflows.edit_tops",
    "plan": "workflows.plan",
    "plan_well": "workflows.planned_well",
    "predict": "workflows.predict",
    "prognose": "workflows.prognose",
    "save_well": "formats.block_edits",
    "stability": "workflows.stability",
    "top_contours": "workflows.prognose",
    "top_names": "workflows.prognose",
    "train_cnn": "workflows.train_cnn",
    "train_lstm": "workflows.train",
    "validate": "workflows.validate",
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
