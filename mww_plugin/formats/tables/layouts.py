"""The columns of each table. The block folder, the import and the files of single jobs are all read by these."""

import math
from dataclasses import dataclass, replace

from mww_plugin.formats.tables.headings import INTERPRETED, unit_kind

MUD_RANGE = (0.7, 2.8)
# For each kind of quantity: its metric unit, another for messages, and the difference that rounding explains.
UNITS = {
    "length": ("m", "ft", 0.051),
    "density": ("sg", "ppg", 0.0061),
    "pressure": ("mpa", "psi", 0.011),
    "diameter": ("in", "mm", 0.04),
    "angle": ("deg", "rad", 0.011),
    "velocity": ("m_s", "ft_s", 0.51),
    "temperature": ("c", "f", 0.51),
}


@dataclass(frozen=True)
class Field:
    """A column, by its heading without the unit. Limits are metric.

    `source` lists the meanings of headings.py that may fill it, best first, if those are not just its stem.
    A table can do without a `spare` one, so with no unit that is just a column of the user's own.
    """

    stem: str
    source: str = ""
    lowest: float = -math.inf
    highest: float = math.inf
    required: bool = False
    spare: bool = False

    @property
    def meanings(self) -> list[str]:
        """Best first."""
        return (self.source or self.stem).split()

    @property
    def kind(self) -> str:
        """That of its unit: "plain" for a bare number, and empty for text."""
        return unit_kind(self.meanings[0])

    @property
    def name(self) -> str:
        """Its heading in metric units, such as md_m."""
        return f"{self.stem}_{UNITS[self.kind][0]}" if self.kind in UNITS else self.stem


def _layout(plain: str, *others: Field) -> dict[str, Field]:
    return {each.stem: each for each in (Field("well", "well uwi"), *map(Field, plain.split()), *others)}


def _spare(stems: str) -> list[Field]:
    return [Field(stem, spare=True) for stem in stems.split()]


_MD, _PLACE = Field("md", required=True), (Field("x", "x longitude"), Field("y", "y latitude"))
_SHOE, _HOLE = Field("shoe_md", "shoe_md md", required=True), Field("hole", "hole_size", 2, 50)
_CASING = Field("casing", "casing_size", 2, 48)
_ECD, _REMARK = Field("ecd", "", 0.7, 3.2, spare=True), Field("remark", "quality", spare=True)

# The tables of a block, each under the name of its file.
LAYOUTS = {
    "wells": _layout(
        "crs geodetic_datum utm_zone water_depth ground",
        *_spare("td_tvd kickoff_md bottom_x bottom_y spud_date end_date"),
        Field("well", "well name uwi"),
        *_PLACE,
        Field("kb", required=True),
        Field("td_md", "td", required=True),
        Field("parent_well", "parent_well parent"),
        Field("max_inclination", "", 0, 179, spare=True),
        Field("bottom_temperature", "", 0, 400, spare=True),
    ),
    "tops": _layout("md tvd tvdss z base_md level", Field("top", "top name"), Field("uncertainty", "", 0, 1000)),
    "surveys": _layout("inclination azimuth tvd tvdss east north", _MD, *_PLACE),
    "tests": _layout("kind pressure", *_spare("date year"), _MD, Field("emw", "", 0.05, 3.5)),
    "mud": _layout(
        "",
        *_spare("mud_type date year"),
        _MD,
        Field("mud_weight", "", *MUD_RANGE, required=True),
        _ECD,
        replace(_HOLE, spare=True),
    ),
    "casing": _layout("", *_spare("string"), _SHOE, _CASING, _HOLE, Field("hole_md", "", 0)),
    "cores": _layout(
        "",
        _MD,
        Field("ucs", "", 0.1, 600),
        Field("friction", "", 3, 65),
        Field("youngs", "", 100, 150_000),
        Field("poisson", "", 0.01, 0.5),
    ),
    "velocities": _layout("md tvdss", Field("velocity", "", 1200, 7500)),
    "events": _layout(
        "",
        _MD,
        *_spare("kind base_md date year operation"),
        Field("mud_weight", "", *MUD_RANGE, spare=True),
        _ECD,
        _REMARK,
    ),
    "interpretations": _layout(
        "md tvdss",
        *(Field(stem, "", 0.05, 3.5) for stem in INTERPRETED),
        Field("fluid_density", "reservoir_fluid", 0.05, 1.3, spare=True),
        Field("contact_tvdss", "", -5000, 12000, spare=True),
        Field("formation", "top", spare=True),
        *_spare("author"),
        _REMARK,
    ),
}
# Those, and the tables that only a job is given.
ALL_LAYOUTS = LAYOUTS | {
    "sections": _layout(
        "string",
        _SHOE,
        _HOLE,
        _CASING,
        Field("mud_weight", "", *MUD_RANGE),
        Field("start_mud_weight", "", *MUD_RANGE),
        Field("leak_off", "lot", 0.8, 3.5),
    )
}
# Every column of numbers, by its metric heading.
NUMBER_FIELDS = {each.name: each for layout in LAYOUTS.values() for each in layout.values() if each.kind}
