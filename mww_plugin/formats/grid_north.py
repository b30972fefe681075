"""The angle between a map's north and true north."""

from pyproj import Proj

from mww_plugin.formats.coordinates import parse_crs


def convergence(crs: str, x: float, y: float) -> float:
    """Degrees to add to an azimuth from grid north, at this place of a projected CRS, to count it from true north."""
    projection = Proj(parse_crs(crs))
    return float(projection.get_factors(*projection(x, y, inverse=True)).meridian_convergence)
