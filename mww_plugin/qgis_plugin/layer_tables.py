"""A layer of the project as a table that the engine can import."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem

_COORDINATE = re.compile(
    r"(?i)(surface|utm|map)?[_ ]?(x|y|easting|northing|lat|latitude|long?|longitude|crs|epsg|srid)"
)


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    """A user's own code means nothing outside their QGIS."""
    return crs.authid() if crs.authid() and not crs.authid().startswith("USER") else " ".join(crs.toWkt().split())


def write_layer(layer: Any, folder: Path, role: str) -> Path:
    """Its features as they are now, unsaved edits included. `role` is "wells" or "tops".

    A well's position is the first point of its geometry, not any coordinates among its fields, which may be stale.
    """
    placed = role == "wells" and layer.sourceCrs().isValid()
    headings = [each for each in layer.fields().names() if not (placed and _COORDINATE.fullmatch(each))]
    path = folder / f"layer of {role}.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        # First, since of two columns with one meaning the first is read.
        axes = ["longitude", "latitude"] if layer.sourceCrs().isGeographic() else ["x", "y"]
        position = [*axes, "crs"] if placed else []
        writer.writerow(position + headings)
        for feature in layer.getFeatures():
            cells = [None for _ in position] + [feature[each] for each in headings]
            if placed and feature.hasGeometry():
                point = feature.geometry().vertexAt(0)
                cells[:3] = [point.x(), point.y(), crs_text(layer.sourceCrs())]
            writer.writerow(map(_cell, cells))
    return path


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None or (hasattr(value, "isNull") and value.isNull()) else " ".join(str(value).split())
