"""A map's files: GeoTIFFs with their QGIS styles, and the wells and faults to lay over them."""

import json
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

import numpy as np
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.surface import Grid
from mww_plugin.block.well import Well
from mww_plugin.common.resources import resource
from mww_plugin.common.units import Unit
from mww_plugin.formats.maps.geotiff import tiff_bytes
from mww_plugin.formats.results.geopackage import fault_lines
from mww_plugin.physics.arrays import Array


@dataclass(frozen=True)
class MapGrid:
    """`cells` by `cells` squares of `size` metres, from their north-west corner."""

    west: float
    north: float
    size: float
    cells: int
    crs: str

    @property
    def centres(self) -> Array:
        """Rows of x and y, from the north-west, row by row."""
        steps = (np.arange(self.cells) + 0.5) * self.size
        return np.stack(np.meshgrid(self.west + steps, self.north - steps), axis=-1).reshape(-1, 2)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """West, east, south and north."""
        side = self.size * self.cells
        return self.west, self.west + side, self.north - side, self.north


def write_geotiff(path: Path, values: Array, grid: MapGrid, unit: Unit, description: str) -> None:
    """`values` are metric, and are written in `unit`."""
    raster = Grid(unit.convert(values), tuple(grid.centres[0]), (grid.size, 0.0), (0.0, -grid.size))
    path.write_bytes(tiff_bytes(raster, grid.crs, description, unit.label))


def write_raster_style(path: Path, stops: Sequence[tuple[float, str]], unit: Unit) -> None:
    """QGIS applies a .qml of the raster's own name whenever it loads the raster."""
    items = "".join(
        f'<item value="{value}" color="{colour}" alpha="255" label="{value:.{unit.decimals}f} {unit.label}"/>'
        for value, colour in stops
    )
    template = Template(resource("styles", "map_raster.qml").read_text("utf-8"))
    style = template.substitute(lowest=stops[0][0], highest=stops[-1][0], items=items, decimals=unit.decimals)
    path.write_text(style, "utf-8")


def write_wells_and_faults(folder: Path, block: Block, used: Collection[Well]) -> None:
    """GeoJSON layers with their styles. `used` are the wells that the map rests on."""
    wells = [
        (
            {"well": well.name, "role": "used" if well in used else "left out" if well.drilled else "planned"},
            shapely.Point(well.path.x[0], well.path.y[0]),
        )
        for well in block.wells
    ]
    faults = [({"name": fault.name, "sealing": fault.sealing}, fault_lines(fault.geometry)) for fault in block.faults]
    for name, features, style in (("wells", wells, "map_wells.qml"), ("faults", faults, "faults.qml")):
        if features:
            collection = {
                "type": "FeatureCollection",
                "crs": {"type": "name", "properties": {"name": block.crs}},
                "features": [
                    {"type": "Feature", "properties": fields, "geometry": shapely.geometry.mapping(geometry)}
                    for fields, geometry in features
                ],
            }
            (folder / f"map_{name}.geojson").write_text(json.dumps(collection), "utf-8")
            shutil.copyfile(resource("styles", style), folder / f"map_{name}.qml")
