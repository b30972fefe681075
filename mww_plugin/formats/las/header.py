"""What the header of a LAS or DLIS file says of its well. Both use the same mnemonics."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from mww_plugin.block.logs.run import DepthZero, Level
from mww_plugin.block.names import well_key
from mww_plugin.common.units import to_metric
from mww_plugin.formats.las.sections import HeaderItem
from mww_plugin.formats.results.tables import PRODUCT
from mww_plugin.formats.tables.numbers import parse_number

_NO_NAME = re.compile(r"|-9{3,}(\.\d*)?|unknown|none|null|n/?a|well|-+", re.IGNORECASE)
_LEVELS: dict[Level, str] = {
    "drill floor": r"r?kb|kelly.*|df|d(rill|errick).*floor|rigfloor|rt|rotary.*",
    "ground": r"gl|ground.*",
    "sea level": r"a?msl|(mean)?sealevel|sl|lat|ss",
}
_SAME_HEIGHT = 1.0
_HIGHEST_LAND_RIG = 20.0


@dataclass(frozen=True)
class LogHeader:
    """Lengths are in metres. One with no unit is not stated, and nor is a zero, which fills many a blank."""

    items: Mapping[str, HeaderItem]

    def text(self, *names: str) -> str:
        """The first of these items that holds more than a placeholder."""
        texts = (self.items[name].text for name in names if name in self.items)
        return next((text for text in texts if not _NO_NAME.fullmatch(text)), "")

    def length(self, *names: str) -> float | None:
        """The first of these items that is a length with its unit."""
        for item in (self.items[name] for name in names if name in self.items):
            found = re.fullmatch(r"([-+\d.,]+)\s*([a-zA-Z]*)\.?", item.value)
            if found and not re.fullmatch(r"[-+]?\d{1,2},\d{3}", found[1]):
                value, factor = parse_number(found[1]), to_metric("length", found[2] or item.unit)
                if value and factor and not re.match(r"-9{3}|9{3,}\.25", found[1]) and abs(value * factor) < 20_000:
                    return value * factor
        return None

    @property
    def names(self) -> list[str]:
        """The bore's or the lease's name, if it extends the well's, then the well's, and then its identifier."""
        well, bore = self.text("WELL", "WN"), self.text("WBN", "WB", "WELLBORE")
        bore = bore if well_key(bore).startswith(well_key(well) + " ") else ""
        # Every lease in Kansas has a well called 1.
        lease = self.text("LEAS", "LEASE") if re.fullmatch(r"#? ?\d{1,2}[ -]?[A-Za-z]?", well) else ""
        bore = bore or (lease and f"{lease} {well}")
        return list(dict.fromkeys(filter(None, (bore, well, self.text("UWI", "UWID"), self.text("API", "APIN")))))

    @property
    def is_our_result(self) -> bool:
        """Whether this product wrote the file, whose curves are then no evidence."""
        return self.text("SRVC").startswith(PRODUCT)

    @property
    def zero(self) -> DepthZero:
        """What the log's depths count from."""
        return DepthZero(self._level("LMF", "DREF"), _agreed(self.zero_heights))

    @property
    def zero_heights(self) -> dict[str, float]:
        """Each statement of that level's height above the sea, by its mnemonics."""
        level, above = self._level("LMF", "DREF"), self.length("APD")
        if level == "sea level":
            return {}
        permanent = self.length("EPD") or (0.0 if self._level("PDAT", "PD") == "sea level" else None)
        floors = ("EDF", "EKB") if self.text("LMF", "DREF").upper().startswith("D") else ("EKB", "KB", "EDF")
        own = ("EGL", "GL") if level == "ground" else floors if level or not self.text("LMF", "DREF") else ()
        heights = {name: self.length(name) for name in ("EREF", "ELZ")}
        heights |= dict([(name, self.length(name)) for name in own if self.length(name)][:1])
        heights["EPD + APD"] = permanent + above if above and permanent is not None else None
        return {name: height for name, height in heights.items() if height is not None}

    @property
    def ground_heights(self) -> dict[str, float]:
        """Each statement of the ground's height above the sea, by its mnemonics."""
        heights = {name: self.length(name) for name in ("EGL", "GL")}
        if self._level("PDAT", "PD") == "ground":
            reference, above = self.length("EREF"), self.length("APD")
            heights |= {"EPD": self.length("EPD"), "EREF - APD": reference - above if reference and above else None}
        return {name: height for name, height in heights.items() if height is not None}

    @property
    def ground(self) -> float | None:
        """Only under a land rig. Offshore, the same mnemonic holds the seabed, with either sign."""
        ground, floor = _agreed(self.ground_heights), self.zero.height
        return ground if ground and floor and ground > 0 and 0 <= floor - ground <= _HIGHEST_LAND_RIG else None

    @property
    def water_depth(self) -> float | None:
        """As stated, or from a ground level that lies well below the sea."""
        if stated := self.length("WD", "WDEP", "WATD", "WDMS"):
            return abs(stated)
        bed, floor = self.length("EGL"), self.zero.height
        return -bed if bed and floor and bed < 0 < floor and floor - bed > 2 * _HIGHEST_LAND_RIG else None

    def _level(self, *names: str) -> Level:
        word = re.sub("[^a-z]", "", self.text(*names).lower())
        return next((level for level, pattern in _LEVELS.items() if re.fullmatch(pattern, word)), "")


def disagree(heights: Mapping[str, float]) -> bool:
    """Whether statements of one height differ by more than rounding."""
    return bool(heights) and max(heights.values()) - min(heights.values()) > _SAME_HEIGHT


def _agreed(heights: Mapping[str, float]) -> float | None:
    return None if disagree(heights) else next(iter(heights.values()), None)
