"""What the name, the comments or the .prj file of a surface, a fault file or a cube says about its numbers."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.tables.table import as_heading, decode, read_bytes

_LARGEST_PRJ = 1_000_000
_LENGTH = r"(m|ft|feet|foot|met(?:er|re)s?)"
_DEPTH_UNIT = rf"\b(?:unit in depth|(?:z|depth|vertical)[ _-](?:measure )?units?)\s*[:=]?\s*{_LENGTH}\b"
_IN_TIME = r"\b(?:twt|two[ -]way|elevation time)\b|\b(?:domain|z[ _-]units?|unit in depth)\s*[:=]\s*(?:time|ms|s)\b"


@dataclass(frozen=True)
class Facts:
    """Empty or None where nothing is stated. `unit` is in metres."""

    crs: str = ""
    unit: float | None = None
    down: bool | None = None
    in_time: bool = False


def stated_facts(path: Path, comments: str, heading: str = "") -> Facts:
    """`heading` is that of the values' column. TVDSS states no sign, because programs write it either way."""
    text, words = comments.lower(), as_heading(f"{path.stem} {heading}").split("_")
    named = [as_heading(heading).rpartition("_")[2], as_heading(path.stem).rpartition("_")[2]]
    # A lone M at the end of a name may be the top's own.
    named = named if "depth" in words or "tvdss" in words or named[1] != "m" else named[:1]
    units = [each for each in (*re.findall(_DEPTH_UNIT, text), *named) if re.fullmatch(_LENGTH, each)]
    sign = re.search(r"positive[ -](down|up)", text)
    in_time = bool(re.search(_IN_TIME, text) or {"twt", "owt", "time", "ms"} & set(words))
    unit = to_metric("length", units[0]) if units else None
    return Facts(crs_beside(path) or crs_in(comments), unit, sign[1] == "down" if sign else None, in_time)


def crs_beside(path: Path) -> str:
    """That of the .prj file of the same name, or nothing."""
    prj = path.with_suffix(".prj")
    return parse_crs(decode(read_bytes(prj, _LARGEST_PRJ)).strip()).to_string() if prj.is_file() else ""


def crs_in(comments: str) -> str:
    """The first projected CRS. Headers also give the codes of its datum, its ellipsoid and its transformation."""
    whole = re.findall(r"(?im)^[^\w\n]{0,40}crs *[:=] *(\S.*)", comments)
    codes = re.findall(r"(?i)epsg(?: code)?[\s:,=_-]{0,20}(\d{4,5})\b", comments)
    found = []
    for text in [*(each.rstrip(" \t\r,;") for each in whole[:3]), *(f"EPSG:{code}" for code in codes[:20])]:
        with suppress(InputError):
            found.append(parse_crs(text))
    return next((each.to_string() for each in sorted(found, key=lambda each: not each.is_projected)), "")
