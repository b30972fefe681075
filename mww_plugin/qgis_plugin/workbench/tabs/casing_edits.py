"""Changes to the programme that is shown. Each gives the whole casing, as rows for the engine to judge."""

from __future__ import annotations

from mww_plugin.qgis_plugin.workbench.picks import Data, Picks

MUD_RANGE = (0.8, 2.8)
MOST_SECTIONS = 8
_APART = 10.0  # metres


def casing_of(view: Data, picks: Picks) -> list[Data]:
    """A row for each section. An edit that the engine has not answered yet is kept."""
    shown = [section["given"] for section in view["sections"]]
    asked = picks.casing or []
    whole = len(asked) == len(shown) and all(each.get("hole_in") and each.get("mud_weight_sg") for each in asked)
    return [dict(each) for each in (asked if whole and asked[-1]["shoe_md_m"] == shown[-1]["shoe_md_m"] else shown)]


def can_move(view: Data, number: int) -> bool:
    """The last section ends at TD."""
    return 0 <= number < len(view["sections"]) - 1 and not view["sections"][number]["cased"]


def with_shoe_at(view: Data, picks: Picks, number: int, md: float) -> list[Data]:
    """It stops short of its neighbours, and at the bit. Its test and the next starting mud no longer hold."""
    casing = casing_of(view, picks)
    above = casing[number - 1]["shoe_md_m"] if number else view["sections"][0]["top_md_m"]
    shallowest, deepest = max(above + _APART, _bit(view)), casing[number + 1]["shoe_md_m"] - _APART
    if shallowest <= deepest:
        casing[number].update(shoe_md_m=min(max(md, shallowest), deepest), leak_off_sg=None)
        casing[number + 1]["start_mud_weight_sg"] = None
    return casing


def with_mud(view: Data, picks: Picks, number: int, weight: float) -> list[Data]:
    """With one weight throughout a section, in sg, that is kept to what a mud can weigh."""
    casing = casing_of(view, picks)
    casing[number].update(mud_weight_sg=min(max(weight, MUD_RANGE[0]), MUD_RANGE[1]), start_mud_weight_sg=None)
    return casing


def can_split(view: Data, number: int) -> bool:
    """Only hole that is still to be drilled, below the conductor, takes another shoe."""
    sections = view["sections"]
    if not 0 < number < len(sections) < MOST_SECTIONS or sections[number]["cased"]:
        return False
    return bool(sections[number]["shoe_md_m"] - max(sections[number]["top_md_m"], _bit(view)) > 2 * _APART)


def split(view: Data, picks: Picks, number: int) -> list[Data]:
    """With a new shoe half way down a section."""
    casing, section = casing_of(view, picks), view["sections"][number]
    casing[number]["start_mud_weight_sg"] = None
    middle = round((max(section["top_md_m"], _bit(view)) + section["shoe_md_m"]) / 2)
    return _resized([*casing[:number], {"shoe_md_m": middle}, *casing[number:]], view)


def without_shoe(view: Data, picks: Picks, number: int) -> list[Data]:
    """The section below takes over that shoe's hole."""
    casing = casing_of(view, picks)
    del casing[number]
    return casing


def _resized(casing: list[Data], view: Data) -> list[Data]:
    """The engine gives the usual sizes to the holes that are still to be drilled."""
    settled = max(sum(section["cased"] for section in view["sections"]), 1)
    return [*casing[:settled], *({**each, "hole_in": None, "casing_in": None} for each in casing[settled:])]


def _bit(view: Data) -> float:
    return view["bit_md_m"] if view["sections"][0]["cased"] else 0.0
