"""The headings that people give to the columns of a block's tables."""

import re
from dataclasses import dataclass

from mww_plugin.common.units import to_metric

_FROM_FLOOR = "md|b?r?kb|b?rt|b?df"
_FROM_SEA = "a?msl|asl|ss"


@dataclass(frozen=True)
class _Column:
    """`spellings` are best first. `datum` has the words beside the unit that only repeat what the column means."""

    name: str
    spellings: str = ""
    kind: str = ""
    datum: str = ""

    def unit_in(self, heading: str, spelling: str) -> str | None:
        """None if the heading is not this spelling, and empty if it is but states no unit."""
        if not (heading + "_").startswith(spelling + "_"):
            return None
        unit = "_".join(word for word in heading[len(spelling) :].split("_") if not re.fullmatch(self.datum, word))
        unit = re.sub(rf"^(m|ft)(?:{self.datum})$", r"\1", unit.strip("_"))
        kinds = ("length", "angle") if self.kind == "position" else self.kind.split()
        return unit if not unit or any(to_metric(kind, unit) for kind in kinds) else None


def _depth(name: str, spellings: str) -> _Column:
    return _Column(name, spellings, "length", _FROM_FLOOR)


_WELLS = "wellbore wellbore_name well_name wellname borehole well_id well_identifier uwi api"
_WELL = _Column("well", _WELLS)
_MD = _depth("md", "measured_depth depth")
_TVD = _depth("tvd", "true_vertical_depth tvdkb tvdrkb")
_TVDSS = _Column(
    "tvdss", "tvd_ss tvdmsl tvd_msl tvd_subsea sstvd subsea_depth depth_ss depth_tvdss", "length", _FROM_SEA
)
_X = _Column("x", "easting surface_x utm_x x_utm utm_e utm_easting x_coordinate longitude long lon", "position")
_Y = _Column("y", "northing surface_y utm_y y_utm utm_n utm_northing y_coordinate latitude lat", "position")
_FLOORS = "rkb kb_elevation kb_elev kelly_bushing kelly_bushing_elevation rt rte rt_elevation df drill_floor"

LAYOUTS = {
    "wells": (
        _Column("well", _WELLS.replace(" uwi", " name uwi")),
        _X,
        _Y,
        _Column("crs", "epsg epsg_code coordinate_system coordinate_reference_system"),
        _Column("kb", _FLOORS, "length", _FROM_SEA),
        _Column("water_depth", "waterdepth wd", "length", _FROM_SEA),
        _Column("ground", "ground_level ground_elevation gl gl_elevation", "length", _FROM_SEA),
        _depth("td_md", "td total_depth"),
        _Column("parent_well", "parent parent_wellbore"),
    ),
    "tops": (
        _WELL,
        _Column("top", "top_name surface horizon marker marker_name pick pick_name formation formation_name form name"),
        _depth("md", "measured_depth top_md md_top top_depth depth top"),
        _TVD,
        _TVDSS,
        _Column("z", "elevation", "length", _FROM_SEA),
        _depth("base_md", "md_base base_depth bottom_depth bottom_md base bottom"),
        _Column("level", "rank"),
    ),
    "surveys": (
        _WELL,
        _MD,
        _Column("inclination", "incl inc deviation devi", "angle"),
        _Column("azimuth", "azim azi azm az grid_azimuth azimuth_grid azim_gn", "angle"),
        _TVD,
        _TVDSS,
        _X,
        _Y,
        _Column("east", "dx ew e_w x_offset east_offset", "length"),
        _Column("north", "dy ns n_s y_offset north_offset", "length"),
    ),
    "tests": (
        _WELL,
        _Column("kind", "test_type type test"),
        _depth("md", "measured_depth test_depth depth"),
        _Column("emw", "equivalent_mud_weight", "density", "emw"),
        _Column("pressure", "formation_pressure", "pressure"),
    ),
    "mud": (_WELL, _MD, _Column("mud_weight", "mudweight mw mud_wt mud_density density weight", "density")),
    "casing": (
        _WELL,
        _depth("shoe_md", "shoe_depth shoe casing_depth setting_depth md depth"),
        _Column("hole", "hole_size hole_diameter bit_size", "diameter"),
        _depth("hole_md", "hole_depth"),
    ),
    "cores": (
        _WELL,
        _MD,
        _Column("ucs", "unconfined_compressive_strength", "pressure"),
        _Column("friction", "friction_angle", "angle"),
        _Column("youngs", "youngs_modulus young_s_modulus", "pressure"),
        _Column("poisson", "poissons_ratio poisson_s_ratio poisson_ratio"),
    ),
    "velocities": (_WELL,),
}


def usual_headings(layout: str, headings: list[str]) -> dict[int, tuple[str, str]]:
    """For each place that holds a column of this table, our heading for it and the unit that it states.

    Our own spelling always wins, so that other columns beside it stay the user's own.
    """
    found: dict[int, tuple[str, str]] = {}
    for column in LAYOUTS[layout]:
        for spelling in (column.name, *column.spellings.split()):
            units = {place: column.unit_in(each, spelling) for place, each in enumerate(headings) if place not in found}
            bare = column.kind in ("", "position", "angle") or spelling == column.name
            units = {place: unit for place, unit in units.items() if unit or (bare and unit is not None)}
            for place, unit in units.items():
                suffixed = unit and (column.kind != "position" or len(units) > 1)
                found[place] = (f"{column.name}_{unit}" if suffixed else column.name, unit or "")
            if units:
                break
    return found


def is_header_of(layout: str, headings: list[str]) -> bool:
    """Whether a second column is known too, as it is not in a title such as "Well:, 15/9-13"."""
    spellings = tuple(f"{each}_" for column in LAYOUTS[layout] for each in (column.name, *column.spellings.split()))
    return sum(f"{heading}_".startswith(spellings) for heading in headings) >= min(2, len(LAYOUTS[layout]))
