"""What a map of the block returns: its cells, its rasters and its picture."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.well import Well
from mww_plugin.calibration.constants import FEW_OFFSETS
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.map_quantities import QUANTITIES, colour_stops
from mww_plugin.common.units import METRIC, UnitSystem, unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.formats.results.map_rasters import MapGrid, write_geotiff, write_raster_style, write_wells_and_faults
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.physics.arrays import Array
from mww_plugin.prediction.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CALIBRATED_BY = {
    "pore pressure": "RFT or MDT",
    "stress": "leak-off or closure pressure",
    "strength": "core or mud record",
}


@dataclass(frozen=True, eq=False, repr=False)
class WindowMap:
    """Metric. It is of `top`, or else of `depth` below sea level."""

    study: Study
    wells: tuple[Well, ...]
    grid: MapGrid
    predicted: pd.DataFrame
    top: str | None
    depth: float | None
    reach: float
    problems: tuple[str, ...]

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each cell, from the north-west, row by row. `masked` says why one has no values."""
        table = self.predicted
        return table.drop(columns="masked").assign(
            window_width_sg=table.upper_sg - table.lower_sg,
            uncertainty_sg=table.pore_high_sg - table.pore_low_sg,
            masked=table.masked,
        )

    @property
    def rasters(self) -> dict[str, Array]:
        """Each quantity with north up, and NaN where masked."""
        return {name: self.cells[name].to_numpy(float).reshape(self.grid.cells, -1) for name in QUANTITIES}

    @property
    def warnings(self) -> list[str]:
        """What was left out or is uncalibrated, and what a map cannot show."""
        return list(self._warnings(METRIC))

    def summary(self, units: str = "metric") -> str:
        """The level that is mapped, the narrowest window, the masked cells and the datum."""
        return "\n".join(self._summary_lines(unit_system(units)))

    def plot(self, *, units: str = "metric") -> "Figure":
        """The five maps in one figure, with the wells and faults."""
        from mww_plugin.plots.window_map import draw_map

        system, block = unit_system(units), self.study.block
        places = np.vstack([self._known[["x", "y"]], [(well.path.x[0], well.path.y[0]) for well in self.wells]])
        margin = np.array([-1, 1]) * self.grid.size
        view = {
            "shown": np.ravel(np.transpose([places.min(axis=0), places.max(axis=0)]) + margin),
            "title": f"Mud weight window {self._level(system)}",
            "lines": [*self._summary_lines(system)][1:],
            "extent": self.grid.extent,
            "crs": block.crs,
            "rasters": self.rasters,
            "tvdss_m": self.cells.tvdss_m.to_numpy(float).reshape(self.grid.cells, -1) if self.top else None,
            "wells": [(well.name, well.drilled, well.path.x, well.path.y) for well in block.wells],
            "faults": [
                (fault.sealing, shapely.get_coordinates(line))
                for fault in block.faults
                for line in fault_lines(fault.geometry).geoms
            ],
        }
        return draw_map(view, system)

    def save(self, folder: str | Path, *, units: str = "metric", edits: Mapping[str, Any] | None = None) -> Path:
        """A GeoTIFF with its QGIS style for each quantity, cells.csv, the wells and faults, and map.png.

        `edits` are the workbench's unsaved ones, for run.json: the hashes of the block's files say nothing of them.
        """
        from mww_plugin.plots import save_png
        from mww_plugin.workflows.workbench.drafts import unsaved_edits

        system, rasters = unit_system(units), self.rasters
        with result_folder(Path(folder), self._manifest(system) | unsaved_edits(edits or {})) as staging:
            for name, quantity in QUANTITIES.items():
                path = staging / f"{system.column(name)[0]}.tif"
                about = f"{quantity.title} {self._level(system)}, in {system.weight.label}. {self._datum(system)}"
                write_geotiff(path, rasters[name], self.grid, system.weight, about)
                stops = colour_stops(name, np.nanmin(rasters[name]), np.nanmax(rasters[name]), system)
                write_raster_style(path.with_suffix(".qml"), stops, system.weight)
            write_csv(in_units(self.cells, system), staging / "cells.csv")
            write_wells_and_faults(staging, self.study.block, self.wells)
            save_png(self.plot(units=units), staging / "map.png")
        return Path(folder)

    def _manifest(self, units: UnitSystem) -> dict[str, Any]:
        return {
            "command": "map",
            "title": f"Window {self._level(units)}",
            "top": self.top,
            "tvdss_m": self.depth,
            "method": "gsm",
            "units": units.name,
            "crs": self.grid.crs,
            "seed": None,
            "datum": self._datum(units),
            "grid": {"cells": self.grid.cells, "cell_m": self.grid.size, "reach_m": self.reach},
            "rasters": {
                f"{units.column(name)[0]}.tif": f"{quantity.title} ({units.weight.label})"
                for name, quantity in QUANTITIES.items()
            },
            "masked": self._masked,
            "inputs": self.study.input_hashes(self.wells),
            "settings": self.study.settings.as_set(),
            "summary": list(self._summary_lines(units)),
            "warnings": list(self._warnings(units)),
        }

    @property
    def _known(self) -> pd.DataFrame:
        return self.cells[self.cells.masked == ""]

    @property
    def _masked(self) -> dict[str, int]:
        return dict(self.cells.masked[self.cells.masked != ""].value_counts().to_dict())

    def _level(self, units: UnitSystem) -> str:
        return f"at the top of {self.top}" if self.top else f"at {units.depth.text(self.depth or 0.0)} TVDSS"

    def _datum(self, units: UnitSystem) -> str:
        heights = dict.fromkeys(units.depth.text(each) for each in self._known.kb_m.agg(["min", "max"]))
        return (
            "Weights count from the drill floor of a vertical well at each cell,"
            f" {' to '.join(heights)} above sea level like the near wells'."
        )

    def _summary_lines(self, units: UnitSystem) -> Iterator[str]:
        known, weight, side = self._known, units.weight.text, self.grid.cells
        yield f"The window {self._level(units)}, in {side} by {side} cells of {units.depth.text(self.grid.size)}."
        row, closed = known.loc[known.window_width_sg.idxmin()], int((known.window_width_sg < 0).sum())
        place = f"at x {row.x:.0f}, y {row.y:.0f}"
        limits = f"{row.lower_limit} ({weight(row.lower_sg)})", f"{row.upper_limit} ({weight(row.upper_sg)})"
        if closed:
            yield f"No window in {counted(closed, 'cell')}. It is worst {place}, where {' exceeds '.join(limits)}."
        else:
            yield f"Narrowest: {units.weight.span(row.lower_sg, row.upper_sg)} {place}, between {' and '.join(limits)}."
        if shut := int((known.pore_high_sg > known.upper_sg).sum()):
            yield f"In {counted(shut, 'cell')} the high pore pressure case (P90) exceeds the upper bound."
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self._masked.items())
        masked = f" Masked: {reasons}." if reasons else ""
        yield f"{len(known):,} cells have values, all within {units.depth.text(self.reach)} of a well.{masked}"
        yield self._datum(units)

    def _warnings(self, units: UnitSystem) -> Iterator[str]:
        yield from (f"Left out: {problem}" for problem in self.problems)
        for part, count in Counter(part for parts in self._known.uncalibrated for part in parts.split(", ")).items():
            if part:
                where = "" if count == len(self._known) else f" in {counted(count, 'cell')}"
                yield f"{part.capitalize()} is uncalibrated{where}: no {_CALIBRATED_BY[part]} speaks for this level."
        counts = self._known.offset_count
        if guessed := int((counts == 0).sum()):
            yield f"In {counted(guessed, 'cell')} no log, test or mud record of this unit supports the pore pressure."
        if few := int(counts.between(1, FEW_OFFSETS - 1).sum()):
            yield f"In {counted(few, 'cell')} fewer than {FEW_OFFSETS:g} wells speak for this level."
        if unknown := sum(fault.sealing is None for fault in self.study.block.faults):
            yield f"No sealing is given for {counted(unknown, 'fault')}, so pressure breaks only in part across them."
        if any(len(well.velocities) for well in self.study.block.wells):
            yield "Seismic velocities lie only along wells, so the map lacks any overpressure that they alone show."
        yield (
            f"Each cell is one metre of a vertical well, before margins, {self._level(units)}."
            " The window may be narrower above or below it, or in an inclined well: predict the well that you choose."
        )
