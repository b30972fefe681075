"""Recognising one well or one unit under the spellings that people use."""

import re
import unicodedata
from functools import lru_cache

_RANK_WORDS = {"fm", "formation", "gp", "grp", "group", "mb", "mbr", "member", "top"}
_INFORMAL = {"", "no formal name", "undifferentiated", "undiff", "no defined", "undefined", "unknown", "unnamed"}
# A few names cannot always show whether a file is in Windows-1252 or 1250, so letters that share a byte count as one.
_SAME_BYTE = {
    ord(western): central
    for western, central in zip(
        *(bytes(range(128, 256)).decode(page, "replace") for page in ("cp1252", "cp1250")), strict=True
    )
    if central.isalpha() and western != "\ufffd"
}


def _words(name: str) -> list[str]:
    name = unicodedata.normalize("NFC", name).translate(_SAME_BYTE)
    words = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", name).casefold())
    return [word.lstrip("0") or "0" for word in words]


@lru_cache(maxsize=16384)
def well_key(name: str) -> str:
    """The same for 15/9-13, 15_9-13 and NO 15/9-13, and with or without leading zeros."""
    name = re.sub(r"^(\d+)\.0$", r"\1", name)  # a numeric name that passed through a column of floats
    if re.fullmatch(r"\d\d?-\d{3}-\d{5}(-\d\d){0,2}|\d{9,14}", name):
        # An API number. Its last two pairs are 00 for the first bore and its first completion.
        digits = name.replace("-", "")
        return re.sub(r"(?<=\d{10})(00)+$", "", digits.zfill(len(digits) + len(digits) % 2)).lstrip("0") or "0"
    words = _words(name)
    return " ".join(words[1:] if len(words) > 3 and words[0] == "no" else words) or name


@lru_cache(maxsize=16384)
def unit_key(name: str) -> str:
    """The same for "Hugin Fm. Top" and "HUGIN FM". Empty for a placeholder, which never ties two wells."""
    key = " ".join(word for word in _words(name) if word not in _RANK_WORDS)
    return "" if key in _INFORMAL else key
