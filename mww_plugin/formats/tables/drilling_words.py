"""What daily reports and registers call a kind of drilling event, and a type of mud."""

import re
from functools import lru_cache

from mww_plugin.block.well import EVENT_KINDS
from mww_plugin.common.errors import InputError

# The gravest first, since a cell may name a cause with its effect: the losses of a pack-off are not the rock's.
_EVENTS = {
    "ballooning": "balloon(ing)?|breathing|loss(es)? (and )?gains?",
    "kick": "kicks?(?! ?(off|tol|dri))|influx|pit gains?|well control|(shallow )?(water|gas) flow|well flow(ing|ed)?",
    "stuck": "stuck|sticking|stuckpipe",
    "pack_off": "pack(ed|ing)? ?offs?|bridg(e|ed|ing)",
    "losses": "loss(es)?|(lost|loss of) (circ(ulation)?|returns|mud)|no returns|seepage|lc",
    "cavings": "cavings?|caved?|slough(ing)?|(hole|wellbore|borehole) (collapse|instability)|spalling",
    "breakout": "break ?outs?",
    "induced_fracture": "(induced|tensile) frac(ture)?s?|dit?fs?",
    "connection_gas": "(conn(ection)?|pumps? off) gas|cg|pog",
    "fill": "fill",
    "tight_hole": "tight( ?(hole|spots?))?|over ?pulls?|drag|took weight|restriction|obstruction",
}
_DENIED = r"\b(no|without)( sign of| signs of)? (?!returns)\w+|\b(fluid|filtrate|surface|pressure) loss(es)?"
# A list of lost time also has the rig's troubles, in the same words.
_NOT_THE_HOLE = (
    r"\b(loss(es)? of (rig )?|stuck )?(power|signal|data|communications?|telemetry|valve)( loss(es)?)?\b"
    r"|well control (drill|equipment|test|training)|bridge plug|break ?out (bha|bit|pipe|conn\w*)|fill (up|pipe)"
)
# A stated base outranks a product's name. Synthetic and ester bases keep water from the shale as oil does.
_MUD_BASES = (
    {
        "oil": r"oil|obm|sbm|\b(ob|naf|nabm|nadf)\b|synth|invert|ester|diesel|non ?aq",
        "water": r"wat.?er|wbm|\bwb\b",
    },
    {
        "oil": r"versa|vert\b|xp ?[0o]7|envir\w*mul|petrofree|interdril|ultidril|parat(herm|ec)|carbo ?(sea|tec)"
        r"|nova(tec|plus)|\bems ?4\d\d\d|ltmo|magma ?te|rheliant|megadril|accolade"
    },
    {
        "water": r"sea ?w|\b(sw|fw|pac|cmc|phb|gel|gem)\b|spud|kcl|nacl|brine|formate|bent|poly|gly|ligno|gyp|sil[di]"
        r"|barasil|aqua|per.ormadril|ultradril|quadril|anco ?2000|spersen"
    },
)


@lru_cache(maxsize=1024)
def kind_of_event(text: str) -> str:
    """The kind of event that a cell names, or nothing."""
    words = re.sub(f"{_DENIED}|{_NOT_THE_HOLE}", " ", re.sub(r"[\W\d_]+", " ", text.lower()))
    return next((kind for kind, pattern in _EVENTS.items() if re.search(rf"\b({pattern})\b", words)), "")


def unknown_event(text: str) -> InputError:
    """The refusal of a kind of event."""
    return InputError(f"kind {text[:30]!r} is not one of {', '.join(EVENT_KINDS)}.")


@lru_cache(maxsize=1024)
def type_of_mud(text: str) -> str:
    """The base of a mud, as "oil" or "water", from its description or trade name. Empty if that does not tell."""
    words = re.sub(r"[\W_]+", " ", text.lower())
    for patterns in _MUD_BASES:
        if bases := [base for base, pattern in patterns.items() if re.search(pattern, words)]:
            return bases[0] if len(bases) == 1 else ""
    return ""
