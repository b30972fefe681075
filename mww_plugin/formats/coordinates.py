"""Bringing positions from any CRS into one that is in metres."""

import re
from contextlib import suppress
from functools import lru_cache

import numpy as np
from pyproj import CRS, Proj, Transformer
from pyproj.exceptions import CRSError, ProjError

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.physics.arrays import Array

_DATUMS = {
    "ED50": r"ed[ _-]?(19)?50|european (datum )?1950",
    "WGS 84": r"wgs[ _-]?(19)?84",
    "ETRS89": r"etrs[ _-]?(19)?89|euref[ _-]?89",
    "NAD27": r"nad[ _-]?(19)?27",
    "NAD83": r"nad[ _-]?(19)?83",
    "GDA94": r"gda[ _-]?(19)?94",
}


@lru_cache(maxsize=64)
def _known_crs(text: str) -> CRS | None:
    """A miss is kept too, since PROJ searches a third of a second for it, and it may stand on every row."""
    with suppress(CRSError):
        return CRS.from_user_input(re.sub(r"(?i)^(?:epsg[\W_]*)?(\d+)(?:\.0)?$", r"EPSG:\1", text))
    return None


@lru_cache(maxsize=64)
def parse_crs(text: str) -> CRS:
    """A projected or geographic CRS, from its code, name or definition."""
    if (crs := _known_crs(text)) is None:
        problem = f"{text[:40]!r} is not known" if text else "is missing"
        raise InputError(f"crs {problem}. Give it as a code, such as EPSG:23031.")
    if not (crs.is_projected or crs.is_geographic):
        raise InputError(f"crs {text} is not a map CRS. Give a projected or a geographic one.")
    return crs


@lru_cache(maxsize=64)
def crs_named(text: str) -> str:
    """The code in a description of a CRS: its EPSG number or name, or its datum and UTM zone. Empty if it has none."""
    code = re.search(r"(?i)epsg(?: code)?[\s:,]{0,3}(\d{4,5})\b", text)
    datums = [name for name, pattern in _DATUMS.items() if re.search(pattern, text, re.IGNORECASE)]
    zones = re.findall(r"(?i)(?:utm|zone)[ _-]{0,2}(\d\d?)(?!\d) ?(?:(n|s)(?:orth|outh)?(?![a-z]))?", text)
    name = f"EPSG:{code[1]}" if code else ""
    if not code and len(datums) == 1 and len({number for number, _ in zones}) == 1:
        # Only WGS 84 has zones on both sides of the equator.
        side = max(side.upper() for _, side in zones) or ("" if datums[0] == "WGS 84" else "N")
        name = f"{datums[0]} / UTM zone {int(zones[0][0])}{side}" if side else ""
    label = re.sub(r"(?i)^.*(coordinate (reference )?system|\bcrs)[\s:=]*|\s*\[.*", "", text[:300]).strip()
    for each in filter(None, (name, label if " / " in label else "")):
        with suppress(InputError):
            if code or parse_crs(each).name.lower() == each.lower():  # PROJ also takes a name that is merely similar
                return parse_crs(each).to_string()
    return ""


def datum_crs(text: str) -> str:
    """The latitude and longitude of a geodetic datum such as ED50, if it is known."""
    names = (name for name, pattern in _DATUMS.items() if re.fullmatch(pattern, text.strip(), re.IGNORECASE))
    return next((parse_crs(name).to_string() for name in names), "")


def parse_degrees(text: str) -> float | None:
    """From degrees, minutes and seconds with any marks between them, or from degrees with a hemisphere."""
    found = re.fullmatch(r"([NSEW+-]?)\s*(\d.{0,40}?)([NSEW]?)", re.sub("(?i)deg|min|sec", " ", text).strip().upper())
    if found is None or re.search("[A-Z]", found[2]) or (found[1] and found[3]):
        return None
    parts = re.findall(r"\d+(?:[.,]\d+)?", found[2], re.ASCII)
    if not 1 <= len(parts) <= 3 or not all(map(str.isdigit, parts[:-1])):
        return None
    numbers = [float(part.replace(",", ".")) for part in parts]
    if numbers[0] > 180 or max(numbers[1:], default=0) > 60:
        return None
    degrees = sum(number / 60**place for place, number in enumerate(numbers))
    return -degrees if found[1] + found[3] in ("S", "W", "-") else degrees


def require_unit_of(crs: str, unit: str) -> None:
    """Positions are in their CRS's own unit, so a heading that states another shows that one of the two is wrong."""
    own = parse_crs(crs).axis_info[0]
    expected = None if parse_crs(crs).is_geographic else own.unit_conversion_factor
    if (to_metric("length", unit) or to_metric("angle", unit)) and not np.isclose(
        to_metric("length", unit) or 0, expected or 0, rtol=1e-3
    ):
        raise InputError(f"x and y are headed {unit}, but the unit of {crs} is {own.unit_name}. Correct one of them.")


def working_crs(crs: str, x: float, y: float) -> str:
    """This CRS if it measures true metres, and otherwise the UTM zone of the point."""
    parsed = parse_crs(crs)
    if parsed.is_projected and parsed.axis_info[0].unit_name == "metre" and "Pseudo-Mercator" not in parsed.name:
        return parsed.to_string()
    longitude, latitude = move_point(x, y, crs, "EPSG:4326")
    return f"EPSG:{(32601 if latitude >= 0 else 32701) + int((longitude + 180) // 6) % 60}"


def transform(x: Array, y: Array, source: str, target: str) -> tuple[Array, Array]:
    """Eastings or longitudes, and northings or latitudes, in another CRS. Any that `source` cannot have are refused."""
    if parse_crs(source).is_geographic and (np.abs(x).max() > 360 or np.abs(y).max() > 90):
        raise InputError(f"x and y must be longitude and latitude in {source}. Correct them or the crs.")
    if parse_crs(source) != parse_crs(target):
        x, y = (np.asarray(values) for values in _transformer(source, target).transform(x.tolist(), y.tolist()))
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise InputError(f"x and y lie outside the area of {source}. Correct them or the crs.")
    return x, y


@lru_cache(maxsize=64)
def _transformer(source: str, target: str) -> Transformer:
    try:
        return Transformer.from_crs(parse_crs(source), parse_crs(target), always_xy=True)
    except ProjError:
        raise InputError(f"positions cannot be brought from {source[:40]} to {target[:40]}. Check the crs.") from None


def convergence(crs: str, x: float, y: float) -> float:
    """Degrees to add to an azimuth from grid north, at this place of a projected CRS, to count it from true north."""
    projection = Proj(parse_crs(crs))
    return float(projection.get_factors(*projection(x, y, inverse=True)).meridian_convergence)


def move(xy: Array, source: str, target: str) -> Array:
    """Rows of x and y, in another CRS."""
    return xy if source == target or not len(xy) else np.column_stack(transform(xy[:, 0], xy[:, 1], source, target))


@lru_cache(maxsize=64)
def geographic_crs(crs: str) -> str:
    """The latitude and longitude that a projection starts from."""
    base = parse_crs(crs).geodetic_crs
    return base.to_string() if base else crs


def move_point(x: float, y: float, source: str, target: str) -> tuple[float, float]:
    """One position in another CRS."""
    (east,), (north,) = transform(np.array([x]), np.array([y]), source, target)
    return float(east), float(north)
