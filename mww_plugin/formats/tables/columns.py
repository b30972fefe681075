"""Which of a table's headings stand for the columns of a block's table."""

import re

from mww_plugin.formats.tables.headings import Heading, understand, unit_kind

_WELL = {"well": "well uwi"}
_VERTICAL = {"tvd": "tvd", "tvdss": "tvdss"}
_POSITION = {"x": "x longitude", "y": "y latitude"}
# For each table, its columns, and the meanings that each may be filled from, best first.
LAYOUTS = {
    "wells": {"well": "well name uwi", "td_md": "td", "parent_well": "parent_well parent", **_POSITION}
    | {name: name for name in ("crs", "kb", "water_depth", "ground")},
    "tops": _WELL | _VERTICAL | {"top": "top name"} | {name: name for name in ("md", "z", "base_md", "level")},
    "surveys": _WELL
    | _VERTICAL
    | _POSITION
    | {name: name for name in ("md", "inclination", "azimuth", "east", "north")},
    "tests": _WELL | {name: name for name in ("kind", "md", "emw", "pressure")},
    "mud": _WELL | {"md": "md", "mud_weight": "mud_weight"},
    "casing": _WELL | {"shoe_md": "shoe_md md", "hole": "hole_size", "hole_md": "hole_md"},
    "cores": _WELL | {name: name for name in ("md", "ucs", "friction", "youngs", "poisson")},
    "velocities": _WELL,
}
# Words whose meaning follows from the table that they stand in.
_IN_CONTEXT = {
    "tops": ("^top_(?=(m|ft)(_|$))", "depth_"),
    "mud": ("^(density|weight)_", "mud_weight_"),
    "casing": ("^hole_(md|depth)(?=_|$)", "section_td"),
}
# An import reports how it took these, or asks. A block is read with no report, so they are left alone.
_UNSURE = re.compile("(well_?)?(datum|ref)|gradient|pressure_gradient|tool")


def usual_headings(layout: str, headings: list[str]) -> dict[int, tuple[str, str]]:
    """For each place that holds a column of this table, our heading for it and the unit that it states.

    Our own spelling always wins, so that other columns beside it stay the user's own.
    """
    known = {place: meant for place, heading in enumerate(headings) if (meant := _meaning(layout, heading))}
    found: dict[int, tuple[str, str]] = {}
    for name, meanings in ((name, each.split()) for name, each in LAYOUTS[layout].items()):
        ranks = {}
        for place, meant in known.items():
            own = headings[place] in (name, f"{name}_{meant.unit}")
            needs_unit = unit_kind(meant.meaning) not in ("", "plain", "angle")
            if meant.meaning in meanings and (own or meant.unit or not needs_unit):
                ranks[place] = (not own, meanings.index(meant.meaning), meant.rank)
        best = [place for place, rank in ranks.items() if rank == min(ranks.values())]
        for place in best:
            unit = known[place].unit
            suffixed = unit and (name not in _POSITION or len({known[each].unit for each in best}) > 1)
            found[place] = (f"{name}_{unit}" if suffixed else name, unit)
    return found


def is_header_of(layout: str, headings: list[str]) -> bool:
    """Whether a second column is known too, as it is not in a title such as "Well:, 15/9-13". Its unit need not be."""
    wanted = " ".join(LAYOUTS[layout].values()).split()
    meant = (_meaning(layout, each) or _meaning(layout, each.rpartition("_")[0]) for each in headings)
    return sum(bool(each and each.meaning in wanted) for each in meant) >= min(2, len(LAYOUTS[layout]))


def _meaning(layout: str, heading: str) -> Heading | None:
    meant = understand(re.sub(*_IN_CONTEXT[layout], heading) if layout in _IN_CONTEXT else heading)
    if not meant or _UNSURE.match(heading):
        return None
    return Heading(meant.meaning, meant.unit.replace("/", "_"), meant.rank)
