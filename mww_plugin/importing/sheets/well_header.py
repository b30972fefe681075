"""The facts that stand above a table, in lines such as "Water Depth: 91.00m"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from mww_plugin.block.names import well_key
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import crs_named

_SIZE = r"([-+]?\d+(?:\.\d+)?)(?![\d,.]*\d)[ ,;\t]*[(\[]?(m|ft|usft|ftus|feet|met(?:er|re)s)?\b"
_IS = r" *[:=,;\t][ ,;\t]*"
_FLOOR = r"(?:r?kb|rt|df|kelly bushing|rotary table|drill floor)"
_SIZES = {
    "x": rf"(?:surface (?:ew|x|easting)|well ?head x(?:-coordinate)?){_IS}",
    "y": rf"(?:surface (?:ns|y|northing)|well ?head y(?:-coordinate)?){_IS}",
    "kb": rf"(?:(?:kb-msl|well kb|{_FLOOR}(?: elev(?:ation|\.)?)?|well datum \([^)]*\)|tvd reference elevation){_IS}"
    rf"|datum name{_IS}{_FLOOR} *\(|md reference{_IS}[^@:]*@ *)",
    "water_depth": rf"water depth{_IS}",
    "ground": rf"(?:(?:ground (?:level|elevation)|gl)(?: elev(?:ation|\.)?)?|well datum \(gl\b[^)]*\)){_IS}",
    "td": rf"(?:bottom hole md|total depth){_IS}",
}
# A line with only a name such as A-1 or 15/9-F-12 B, perhaps after the word Well. A number by itself makes it a row.
BARE_NAME = re.compile(
    r"(?i) *(?:well(?: ?name)?[ ,;\t]+)?((?=[\w/-]{0,30}\d)(?!\d+(?![\w/-]))\w[\w/-]{1,30}(?: [a-z]\w?\w?)?)[ ,;\t]*"
)
_START = r"(?im)(?:^[#!\s\"]{0,40}|  |\t)"
_DEPTH_UNIT = re.compile(
    r"(?i)(?:unit in depth:|depth \([^)]{0,20}\) given in|depths? (?:are )?(?:given )?in"
    r"|depth (?:measure )?units? *[:=,;]) *([a-z]+)"
)


@dataclass(frozen=True)
class Header:
    """`sizes` holds a number and its unit for each of x, y, kb, water_depth, ground and td that is stated."""

    well: str = ""
    parent: str = ""
    crs: str = ""
    depth_unit: str = ""
    map_unit: str = ""
    offset_unit: str = ""
    north: str = ""
    sizes: dict[str, tuple[float, str]] = field(default_factory=dict)


def read_header(lines: Iterable[str]) -> Header:
    """A size that is given twice with different values is not taken."""
    text = "\n".join(re.sub(" {3,}", "  ", line[:400]) for line in lines)
    sizes = {}
    for name, label in _SIZES.items():
        found = {float(number): unit for number, unit in re.findall(_START + label + _SIZE, text)}
        if len(found) == 1:  # a report may give the site's value as well as the well's
            sizes[name] = found.popitem()
    well, bore = (_value(rf"{word}(?:[ _]?name)?", text).strip("'") for word in ("well", "well ?bore"))
    if re.fullmatch(r"(?i)(wellbore|oh|original (hole|wellbore)|main ?(bore|hole)?)[ #]*1?", bore):
        bore = ""
    if bore and well_key(well) not in well_key(bore):
        bore = f"{well} {bore}"
    north = re.search(r"(?i)(?:north|azimuth) ref(?:erence)?\W{1,9}(grid|true|magnetic)", text)
    units = [unit for unit in _DEPTH_UNIT.findall(text) if to_metric("length", unit)]
    map_unit = re.search(r"(?i)unit in x and y direction: *(\w+)", text)
    offset_unit = re.search(r"(?i)dx dy are given in \w+ north in (\w+)", text)
    crs_lines = re.findall(
        r"(?im)^.*(?:coordinate (?:reference )?system|\bcrs\b|epsg|map.zone|geo(?:detic)? datum).*", text
    )
    return Header(
        well=bore or well,
        parent=well if bore and well_key(bore) != well_key(well) else "",
        crs=crs_named(" ".join(line for line in crs_lines if "latitude" not in line.lower())),
        depth_unit=units[0] if units else "",
        map_unit=map_unit[1] if map_unit else sizes.get("x", (0.0, ""))[1],
        offset_unit=offset_unit[1] if offset_unit else "",
        north=north[1].lower() if north else "",
        sizes=sizes,
    )


def _value(label: str, text: str) -> str:
    found = re.search(
        rf"{_START}{label}(?: *[:=]|[,;\t]|(?<=WELLNAME) | (?='))[ ,;\t\"]*([^\s,;\"](?:[^\s,;\"]| (?! ))*)", text
    )
    return found[1].strip() if found else ""
