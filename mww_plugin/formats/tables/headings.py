"""What a column holds, from the heading that people give it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from mww_plugin.common.units import to_metric

INTERPRETED = ("pore", "pore_low", "pore_high", "shmin", "fracture", "collapse")  # the curves that a user may give
_FLOOR = "(md)?(b|below|from)?(r?kb|rt|df|rkbrt)?"
_SEA = "(ss|msl|subsea|b(elow)?msl|b(elow)?s(ea)?l(evel)?)"
_HEIGHT = "(elev|elevation|height|level)?(a?msl|asl|ss|abovemsl|abovesealevel)?"
_PLACE = "(surface|surf|wellhead|head|tophole|map|grid|utm|shl)?"
_BOTTOM = "(bottom(hole)?|bhl?|td)"
_AZIMUTH = "(azimuth|azim|azi|azm|az)"
_OF = "(top|from|pick|marker|test|sample|plug|survey|hole|bit|formation)?"

# For each meaning: the kind of its unit (none for text, "plain" for a bare number), then its spellings, best first.
# They are matched without spaces, punctuation and the unit.
MEANINGS: dict[str, tuple[str, ...]] = {
    "well": (
        "",
        "(wellbore|borehole|bore)(name)?",
        "(common)?well(name|label)?",
        "(well|hole)(id|identifier|no)",
    ),
    "uwi": ("", "uwi(api|num|number)?|uniquewell(id|identifier)", "api(uwi|no|num|number|1[024])?"),
    "name": ("", "name"),
    "well_number": ("", "wellnum(ber)?"),
    "x": ("plain", f"{_PLACE}(x|easting)(coord|coordinate|utm|absolute|loc)?|utm(e|ew|east)|surfaceew|ewutm"),
    "y": ("plain", f"{_PLACE}(y|northing)(coord|coordinate|utm|absolute|loc)?|utm(n|ns|north)|surfacens|nsutm"),
    "longitude": ("angle", f"{_PLACE}(longitude|long?)(dd|decimal)|ewdecimal", f"{_PLACE}(longitude|long?)"),
    "latitude": ("angle", f"{_PLACE}(latitude|lat)(dd|decimal)|nsdecimal", f"{_PLACE}(latitude|lat)"),
    "bottom_x": ("plain", f"{_BOTTOM}(x|easting)(coord|coordinate)?|(x|easting){_BOTTOM}"),
    "bottom_y": ("plain", f"{_BOTTOM}(y|northing)(coord|coordinate)?|(y|northing){_BOTTOM}"),
    "crs": ("", "crs|epsg(code)?|srid|srs|coordinate(reference)?system|projection"),
    "geodetic_datum": ("", "geo(detic)?datum"),
    "utm_zone": ("", "utmzone"),
    "kb": (
        "length",
        f"(elev|elevation)?(e?r?kbe?|rte?|e?dfe?|kelly(bush(ing)?)?|rotarytable|(drill|rig|derrick)floor){_HEIGHT}",
        "welldatum(value|elevation)|(datum|reference|ref)(elev|elevation)",
    ),
    "datum_name": ("", "welldatumname|(datum|elevation)(name|type)|elev(ation)?ref(erence)?"),
    "water_depth": ("length", f"(waterdepth|wd|wdepth){_SEA}?"),
    "ground": ("length", f"(elev|elevation)?(e?gle?|ground(level)?){_HEIGHT}"),
    "td": (
        "length",
        f"(drillers?)?(td|totaldepth|finaldepth)md{_FLOOR}",
        f"(drillers?)?(td|totaldepth){_FLOOR}",
    ),
    "td_tvd": ("length", f"((td|totaldepth|final)tvd|finalverticaldepth(tvd)?){_FLOOR}"),
    "kickoff_md": ("length", f"(kickoff(point|depth)?|kop){_FLOOR}"),
    "max_inclination": ("angle", "max(imum)?(inc|incl|inclination|deviation)"),
    "bottom_temperature": ("temperature", "bottom(hole)?temp(erature)?|bht"),
    "spud_date": ("", "(spud|entered|entry)date|spud(ded)?"),
    "end_date": ("", "(end|completed|completion)date"),
    "date": ("", "(test|report)?date(measured)?"),
    "year": ("", "year"),
    "parent_well": ("", "parent(well|wellbore|bore)(name)?|(diskos)?wellboreparent"),
    "status": ("", "status"),
    "top": (
        "",
        "(formation|surface|marker|horizon|pick|top|fm|zone|unit)name|formationtops?|welltops?|topn",
        "formation|form|fm|surface|marker|horizon|pick|(litho)?strat(igraphic(al)?)?unit|lithostratigraphy",
        "tops?",
        "zone",
    ),
    "level": ("", "(strat)?(level|rank)"),
    "parent": ("", "parent(unit)?|(litho)?strat(igraphic)?unitparent"),
    "qualifier": ("", "qlf|qualifier"),
    "md": (
        "length",
        f"{_OF}(depth)?(md|measureddepth|measdepth|mdepth|ahd|ahdepth)(depth|top)?{_FLOOR}",
        f"{_OF}(depth|dept)(top)?{_FLOOR}|topt",
    ),
    "base_md": ("length", f"(base|bottom|bot)(depth)?(md)?{_FLOOR}|(md|depth)(base|bottom)|todepth(md)?|topb"),
    "tvd": ("length", f"{_OF}(depth)?(tvd|(true)?vert(ical)?depth)(top)?{_FLOOR}"),
    "tvdss": (
        "length",
        f"({_OF}(depth)?((tvd|(true)?verticaldepth){_SEA}|sstvd|subsea(depth|tvd)?)|depth{_SEA}){_SEA}?",
    ),
    "z": ("length", "(z|elevation)(a?msl|asl)?"),
    "uncertainty": ("length", "(depth)?(uncertainty|error)|sigma|sd|std"),
    "twt": ("plain", "twtt?(picked)?(ms)?|twowaytime(ms)?", "twtauto"),
    "inclination": ("angle", "inc|incl|inclination|(hole)?(deviation|angle)|devi?(angle)?|drift(angle)?"),
    "dip": ("angle", "dip"),
    "azimuth": ("angle", f"{_AZIMUTH}(gn|grid)|grid{_AZIMUTH}", f"{_AZIMUTH}|hazi"),
    "true_azimuth": ("angle", f"{_AZIMUTH}(tn|true)|true{_AZIMUTH}"),
    "magnetic_azimuth": ("angle", f"{_AZIMUTH}(mn|mag|magnetic)|mag(netic)?{_AZIMUTH}"),
    "east": ("length", "dx|(x|e|ew|east|easting)offset(ew)?|(local|offset)(ew|east)|ew|east|eastwest"),
    "north": ("length", "dy|(y|n|ns|north|northing)offset(ns)?|(local|offset)(ns|north)|ns|north|northsouth"),
    "kind": (
        "",
        "kind|test(type|kind)?|formationtesttype|typeoftest|tool",
        "(typeof)?(drilling|hole)?(event|problem|incident|hazard|trouble|npt)(type|kind|code|category|class)|npt",
        "type|(typeof)?(drilling|hole)?(event|problem|incident|hazard|trouble)s?",
    ),
    "quality": ("", "(test|data|pressure)?(quality|result|validity)", "remarks?|comments?"),
    "emw": ("density", "(emw|eqmw|equiv(alent)?mud(weight|density))(emw)?|(pressure)?gradient"),
    "lot": ("density", "(lot|leakoff(test)?)(emw|value|muddensity|mudweight|mudeqv|eqv|density)?"),
    "fit": ("density", "((lot)?fit|fitlot|formationintegrity(test)?)(emw|value|mudeqv)?"),
    "pressure": ("pressure", "(formation|pore|reservoir|fm|form|f|measured)?(pressure|press|pres)|pform"),
    "shut_in_pressure": ("pressure", "(final)?shutinpressure"),
    "bottom_hole_pressure": ("pressure", "bottomholepressure"),
    "mud_weight": ("density", "mud(weight|wt|density|dens)(in|atmd)?|mw(in)?|fluiddensity"),
    "start_mud_weight": ("density", "startmud(weight)?"),
    "ecd": ("density", "ecd(atbit|attd)?|equivalentcirculatingdensity"),
    "mud_type": ("", "(mud|fluid)(type|system)|typeof(mud|fluid)"),
    "pore": ("density", "pore"),  # a longer heading may be that of measurements
    "pore_low": ("density", "pore(pressure)?(low|min)(case)?|low(case)?(porepressure)|lowcase"),
    "pore_high": ("density", "pore(pressure)?(high|max)(case)?|high(case)?(porepressure)|highcase"),
    "shmin": ("density", "shmin(gradient)?|min(imum)?(horizontal)?stress"),
    "fracture": ("density", "frac(ture)?(gradient|pressure)?|fg"),
    "collapse": ("density", "collapse(gradient|pressure)?|shearfailure(gradient)?|sfg"),
    "reservoir_fluid": ("density", "reservoirfluid(density)?"),
    "contact_tvdss": ("length", "contacttvdss"),
    "author": ("", "author"),
    "operation": ("", "operation"),
    "shoe_md": (
        "length",
        f"((casing|csg)?shoe|(casing|csg)depth|setting|set)(depth)?(md)?{_FLOOR}",
        f"(casing|csg)(md)?{_FLOOR}",
    ),
    "string": ("", "(casing)?string|casing(type|name)"),
    "casing_size": ("diameter", "(casing|csg)(size|od|diam|diameter)?|od"),
    "hole_size": ("diameter", "(hole|bit)(size|diam|diameter)?"),
    "hole_md": ("length", f"sectiontd{_FLOOR}"),
    "ucs": ("pressure", "ucs|(unconfined|uniaxial)(compressive)?strength"),
    "friction": ("angle", "(internal)?friction(angle)?|angleof(internal)?friction|fang"),
    "youngs": ("pressure", "(static)?young(s)?(modulus)?|ym|estatic"),
    "poisson": ("plain", "(static)?poisson(s)?(ratio)?"),
    "velocity": ("velocity", "(interval|int)?(velocity|vel)|vint"),
    "unit": ("", "(depth)?(units?|uom)"),
    "use": ("", "use"),
}
# The CSV downloads of Norway's FactPages state no units. These are their headings as its workbooks would have them.
_FACT_PAGES = {
    "wlbwellborename": "wellbore_name",
    "wlbname": "wellbore_name",
    "wlbdiskoswellboreparent": "parent_well",
    "wlbewutm": "x_m",
    "wlbnsutm": "y_m",
    "wlbewdesdeg": "longitude",
    "wlbewdecdeg": "longitude",
    "wlbnsdecdeg": "latitude",
    "wlbmaxinclation": "max_inclination_deg",
    "wlbbottomholetemperature": "bottom_temperature_c",
    "wlbholedepth": "section_td_m",
    "wlblotmuddencity": "lot_sg",
    "wlbmudweightatmd": "mud_weight_sg",
    "wlbmuddatemeasured": "date",
    "wlbdstfinshutinpress": "shut_in_pressure_mpa",
    "wlbdstbottomholepress": "bottom_hole_pressure_mpa",
    "wlbdstfromdepth": "md_m",
    "wlbdsttodepth": "base_md_m",
    "lsuname": "formation_name",
    "lsunameparent": "parent",
}
# The others are plain enough without their prefix, and their sizes are in these units.
_FACT_PAGES_PREFIX, _FACT_PAGES_UNITS = re.compile("^(wlb|lsu)(?=[a-z0-9]+$)"), {"length": "m", "diameter": "in"}
_PATTERNS = [(meaning, re.compile(each)) for meaning, (_, *spellings) in MEANINGS.items() for each in spellings]
_GLUED = re.compile(r"^(m|ft)(?=md|tvd|ss$|b?r?kb$|b?rt$|msl$)")
_LONGEST_HEADING = 60


@dataclass(frozen=True)
class Heading:
    """Of two columns with one meaning, that of the lower `rank` is read."""

    meaning: str
    unit: str
    rank: int


@lru_cache(maxsize=4096)  # each row's first cell is tried as a heading, and is mostly its well
def as_heading(text: str) -> str:
    """Lower case with underscores, so that "MD (m)" is md_m."""
    spelled = re.sub(r"^(±|\+/?-)", "sd ", re.sub("[°º\uff70]", " deg ", text.lower()))
    return re.sub(r"[\W_]+", "_", spelled).strip("_")


def unit_kind(meaning: str) -> str:
    """Such as "length"; "plain" for a bare number, and empty for text."""
    return MEANINGS[meaning][0]


@lru_cache(maxsize=4096)
def understand(heading: str) -> Heading | None:
    """`heading` is as `as_heading` gives it. Its unit may stand anywhere in it, as in depth_m_tvdss."""
    if len(heading) > _LONGEST_HEADING or not heading[:1].isalpha():
        return None
    heading = _FACT_PAGES.get(heading, heading)
    if _FACT_PAGES_PREFIX.match(heading) and (found := understand(heading[3:])):
        return Heading(found.meaning, _FACT_PAGES_UNITS.get(unit_kind(found.meaning), ""), found.rank)
    words = [part for word in heading.split("_") for part in _GLUED.sub(r"\1 ", word).split()]
    spans = [(start, start + size) for size in (3, 2, 1, 0) for start in range(len(words) - size + 1 if size else 1)]
    for start, end in spans:
        unit, stem = "/".join(words[start:end]), "".join(words[:start] + words[end:])
        for rank, meaning in _meanings_of(stem):
            kind = unit_kind(meaning)
            if meaning in ("x", "y", "bottom_x", "bottom_y"):
                kind = "angle" if to_metric("angle", unit) else "length"
            if not unit or (kind not in ("", "plain") and to_metric(kind, unit) and not _is_datum(words[start:end])):
                return Heading(meaning, unit, rank)
    return None


@lru_cache(maxsize=4096)
def _meanings_of(stem: str) -> list[tuple[int, str]]:
    return [(rank, meaning) for rank, (meaning, pattern) in enumerate(_PATTERNS) if pattern.fullmatch(stem)]


def _is_datum(words: list[str]) -> bool:
    """The "md" and "rkb" of "m MD RKB" belong to the heading, not to the unit."""
    return len(words) > 1 and words[0] in ("m", "ft") and words[1] not in ("s", "sec", "us")
