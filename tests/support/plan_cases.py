"""Wells made of straight lines, and the planning rules worked again by hand, with nothing of the engine's."""

import math

import numpy as np

from mww_plugin import Datum, Settings
from mww_plugin.planning.conditions import Conditions

SWAB, SURGE, SEA = 0.03, 0.06, 1.03
ROUNDING = 2e-6


def conditions(td, pore, upper, *, strength=None, water=100.0, tilt=0.0, collapse=0.0, practice=1.2, **rules):
    """Each curve is a number or a function of burial, in sg as if the sea were not there.

    The well leans by `tilt` degrees from 500 m of burial on. With `water` None it is onshore.
    """
    datum = Datum(kb=108.0, ground=100.0) if water is None else Datum(kb=25.0, water_depth=water)
    md = np.arange(datum.mudline, td + 1.0)
    kick_off = datum.mudline + 500
    tvd = np.minimum(md, kick_off) + np.maximum(md - kick_off, 0) * math.cos(math.radians(tilt))
    burial = tvd - datum.mudline

    def along(curve):
        return curve(burial) if callable(curve) else np.full(len(md), float(curve))

    def weight(curve):
        """Below 400 m of burial it is the curve itself, so that cases can be worked in round numbers."""
        return np.where(burial > 400, along(curve), (SEA * (water or 0) + along(curve) * burial) / tvd)

    shoe = weight(upper if strength is None else strength)
    return Conditions(
        datum=datum,
        settings=Settings(block=rules),
        td=float(td),
        md=md,
        tvd=tvd,
        pore=weight(pore),
        lower=np.maximum(weight(pore), weight(collapse)),
        upper=weight(upper),
        lower_limit=np.where(along(collapse) > along(pore), "collapse", "pore pressure"),
        upper_limit=np.full(len(md), "minimum stress"),
        lower_margin=np.full(len(md), SWAB),
        upper_margin=np.full(len(md), SURGE),
        strength=shoe,
        leak_off=np.maximum(shoe, weight(upper)),
        practice=along(practice),
        seat_quality=np.zeros(len(md)),
        worst=weight(pore),
        strongest=shoe + 0.2,
        held=np.zeros(len(md)),
        unsupported=np.zeros(len(md), bool),
    )


def annulus(hole, pipe):
    """m3 for each metre, from the oilfield's (D² - d²) / 1029.4 barrels for each foot."""
    return (hole**2 - pipe**2) / 1029.4 * 0.158987 / 0.3048


def tolerance_by_trial(md, tvd, shoe, bit, hole, mud, pore, strength):
    """Lets ever larger bubbles rise from the bit to the shoe, and returns the largest that the shoe survives.

    `shoe` and `bit` are measured depths, and `pore` is at the bit. The path never climbs.
    """
    pipe, collar = (3.5, 4.75) if hole < 7 else (5, 6.5) if hole < 9 else (5, 8) if hole < 15 else (5, 9.5)
    places = np.linspace(md[0], bit, 4000)
    areas = np.where(places > bit - 150, annulus(hole, collar), annulus(hole, pipe))
    stored = np.cumsum(areas) * (places[1] - places[0])
    depths = np.interp(places, md, tvd)
    at_shoe, at_bit = np.interp(shoe, md, tvd), depths[-1]
    bottom, limit = max(pore + 0.06, mud) * at_bit, strength * at_shoe

    def breaks(volume):
        entering = at_bit - np.interp(stored[-1] - volume, stored, depths)
        risen = np.interp(np.interp(shoe, places, stored) + volume * bottom / limit, stored, depths) - at_shoe
        return bottom - mud * (at_bit - at_shoe) + (mud - 0.25) * max(entering, risen) > limit

    low, high = 0.0, 300.0
    for _ in range(30):
        low, high = (low, (low + high) / 2) if breaks((low + high) / 2) else ((low + high) / 2, high)
    return low


def check_sections(sections, well):
    """Holds rows like those of sections.csv to every rule. `well` has md, tvd, pore, lower, upper and strength."""
    assert sections[0]["top_md_m"] == well.md[0] and sections[-1]["shoe_md_m"] == well.td
    assert [each["top_md_m"] for each in sections[1:]] == [each["shoe_md_m"] for each in sections[:-1]]
    assert all(each["shoe_md_m"] > each["top_md_m"] for each in sections)
    assert np.all(np.diff([each["hole_in"] for each in sections]) <= 0)
    for number, section in enumerate(sections):
        if section["status"] == "ok":
            _check(section, well, on_land_surface=not number and not well.datum.offshore)


def _check(section, well, *, on_land_surface):
    top, shoe, mud = section["top_md_m"], section["shoe_md_m"], section["mud_weight_sg"]
    rows = np.flatnonzero((well.md >= top) & (well.md <= shoe))
    tvd, burial = well.tvd[rows], well.tvd[rows] - well.datum.mudline
    sea, column = 0.0, tvd
    if section["riserless"] or on_land_surface:
        sea, column = SEA * (well.datum.water_depth or 0), burial
    below = column > 0.01
    # Only a prediction's collapse is tolerated in part, and only hole that was drilled on sea water has no margin.
    on_sea_water = well.md[rows] <= getattr(well, "light_md", 0)
    held = sea + (mud - SWAB * ~(on_sea_water & section["riserless"]) + ROUNDING) * column
    assert np.all((held >= well.pore[rows] * tvd)[below])
    spared = SWAB * column * getattr(well, "fitted_collapse", False)  # its fit already allows for swab
    short = (held + spared < well.lower[rows] * tvd) & below & ~on_sea_water
    assert short.sum() <= getattr(well, "collapse_share", 0) * (len(rows) + 200)
    assert np.all((sea + (mud + SURGE - ROUNDING) * column <= well.upper[rows] * tvd)[below])
    assert shoe - top <= getattr(well, "longest", 1500) + 1 and mud >= 1.0
    if math.isnan(section["kick_tolerance_m3"]):
        assert burial.max() <= getattr(well, "top_hole", 400) + ROUNDING
        return
    strength = well.strength[rows[0]]
    assert not section["riserless"] and mud + SURGE <= strength + ROUNDING
    assert section["kick_tolerance_m3"] >= (4 if section["hole_in"] <= 8.5 else 8) - ROUNDING
    for bit in (rows[-1], rows[well.pore[rows].argmax()], rows[len(rows) // 2]):
        held = tolerance_by_trial(
            well.md, well.tvd, top, well.md[bit], section["hole_in"], mud, well.pore[bit], strength
        )
        assert held >= section["kick_tolerance_m3"] * 0.985
