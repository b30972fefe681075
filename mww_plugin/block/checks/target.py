"""The doubts that stop a run on a well. An offset with the same doubts is only named."""

from dataclasses import replace

import numpy as np

from mww_plugin.block.block import Block
from mww_plugin.block.checks.datum import datum_doubt, neighbouring
from mww_plugin.block.findings import Finding, FindingError, how_to_confirm
from mww_plugin.block.path import Datum
from mww_plugin.block.well import Well

FARTHEST = 500_000.0  # metres from the nearest drilled well


def require_sound_target(block: Block, well: Well) -> None:
    """Raise if the well's position, datum, path or tops are in doubt, or no drilled well is within 500 km of it."""
    if well.doubts:
        raise FindingError(well.doubts[0])
    others = [other for other in block.wells if other.drilled and other.parent_key != well.parent_key]
    heads = np.reshape([(each.path.x[0], each.path.y[0]) for each in others], (-1, 2))
    distances = np.hypot(*(heads - (well.path.x[0], well.path.y[0])).T)
    if others and distances.min() > FARTHEST and "position" not in well.confirmed:
        message = (
            f"the nearest drilled well, {others[distances.argmin()].name}, is {distances.min() / 1000:,.0f} km away."
            f" Check x, y and crs of both. {how_to_confirm('position')}"
        )
        raise FindingError(Finding("error", "wells.csv", None, well.name, message, "position"))
    # A well that was planned in memory met no check when the block was opened, and its tops follow from its datum.
    if not (well.drilled or "datum" in well.confirmed or any(top.row for top in well.picks)):
        near = neighbouring(distances, [other.parent_key for other in others], well.parent_key)

        def well_with(datum: Datum) -> Well | None:
            return replace(well, datum=datum, picks=()) if datum.mudline + 10 < well.path.tvd.max() else None

        doubt = datum_doubt(well.datum, well_with, [(others[at].datum, distances[at]) for at in near], ())
        if doubt and doubt.stops:
            raise FindingError(Finding("error", "", None, well.name, doubt.message, "datum"))


def require_sound_logs(well: Well) -> None:
    """Raise if a log, or its sonic or density, is lost to a fault in its file: for a run on the well's own logs."""
    for finding in well.conditioned.findings:
        if finding.severity == "error":
            raise FindingError(finding)
