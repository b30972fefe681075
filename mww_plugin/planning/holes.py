"""Hole sizes, the drill string in each, and the orders in which they can follow one another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mww_plugin.block.settings import Settings
from mww_plugin.common.errors import InputError
from mww_plugin.physics.arrays import runs

CONDUCTOR, SMALLEST = 36.0, 6.0
_INCH = 0.0254
_SAME_SIZE = 0.13  # inches; 216 mm is 8.5-inch hole
# Each size of hole, with its casing, drill pipe and collars. All in inches.
_USUAL = {
    36.0: (30.0, 5.0, 9.5),
    26.0: (20.0, 5.0, 9.5),
    20.0: (16.0, 5.0, 9.5),
    17.5: (13.375, 5.0, 9.5),
    14.75: (11.75, 5.0, 8.0),
    12.25: (9.625, 5.0, 8.0),
    8.5: (7.0, 5.0, 6.5),
    6.0: (4.5, 3.5, 4.75),
}
_STANDARD, UNDER_REAMED = (26.0, 17.5, 12.25, 8.5, 6.0), (20.0, 14.75)
_LAST_SIZES = (8.5, 12.25, 6.0)  # best first

Ladder = tuple[float, ...]


@dataclass(frozen=True)
class Hole:
    """Diameters in inches. `casing` is NaN for an unusual size. A margin that is None is the block's."""

    size: float
    casing: float
    pipe: float
    collar: float
    design_kick: float
    lower_margin: float | None = None
    upper_margin: float | None = None

    def capacity(self, outer_diameter: float) -> float:
        """Of the annulus around a pipe, in m3 for each metre."""
        return math.pi / 4 * (self.size**2 - outer_diameter**2) * _INCH**2


def hole_of(size: float, settings: Settings) -> Hole:
    """The usual drill string and design kick for a size in inches, or those of its `[[holes]]` in the settings."""
    nearest = min(_USUAL, key=lambda usual: abs(usual - size))
    casing, pipe, collar = _USUAL[nearest]
    slimmer = min(size / 6.0, 1.0)
    block = settings.block
    own = {
        "pipe_in": pipe * slimmer,
        "collar_in": collar * slimmer,
        "kick_m3": block.kick_small_hole_m3 if size <= 8.5 + _SAME_SIZE else block.kick_large_hole_m3,
    }
    for rules in settings.holes:
        if abs(rules.hole_in - size) <= _SAME_SIZE:
            own |= rules.model_dump(exclude_none=True)
    if max(own["pipe_in"], own["collar_in"]) >= size:
        raise InputError(f"The drill string does not fit in {size:g}-inch hole. Correct its pipe_in or collar_in.")
    return Hole(
        size,
        casing if abs(nearest - size) <= _SAME_SIZE else math.nan,
        own["pipe_in"],
        own["collar_in"],
        own["kick_m3"],
        own.get("lower_margin_sg"),
        own.get("upper_margin_sg"),
    )


def ladders(count: int, under: float = CONDUCTOR, over: float = 0.0) -> list[Ladder]:
    """The ways to drill this many sections between two sizes of hole, the most usual first."""
    sizes = [size for size in _USUAL if over + _SAME_SIZE < size < under - _SAME_SIZE]
    if not sizes and count == 1 and not over:
        return [(round(under * 6) / 8,)]
    whole = [ladder for ladder in combinations(sizes, count) if over or ladder[-1] in _LAST_SIZES]

    def oddness(ladder: Ladder) -> tuple[float, ...]:
        # Below a conductor any size may start; further down, the next standard size is the usual one.
        first, last = ladder[0] if under >= CONDUCTOR else under, over or ladder[-1]
        skipped = sum(last < size < first and size not in ladder for size in _STANDARD)
        unusual = sum(size in UNDER_REAMED for size in ladder)
        return skipped, unusual, 0 if over else _LAST_SIZES.index(ladder[-1]), -sum(ladder)

    ranked = sorted(whole, key=oddness)
    return [ladder for ladder in ranked if oddness(ladder)[0] == oddness(ranked[0])[0]]


def cased_as(size: float, under: float) -> list[float]:
    """The sizes at which a hole can be cased early and leave a usual size below: its own, and under-reamed."""
    wider = min((each for each in _USUAL if each > size + _SAME_SIZE), default=math.inf)
    own = [size] if size > SMALLEST + _SAME_SIZE else []
    return [*own, wider] if wider in UNDER_REAMED and wider < under - _SAME_SIZE else own


def with_sizes(sizes: Sequence[float]) -> list[float]:
    """The usual sizes in place of those that are NaN."""
    filled = list(sizes)
    for start, end in runs(np.isnan(sizes)):
        if math.isnan(sizes[start]):
            found = ladders(
                end - start, sizes[start - 1] if start else CONDUCTOR, sizes[end] if end < len(sizes) else 0
            )
            if not found:
                raise InputError(f"No usual hole size is left for section {end} of the casing. Give its hole_in.")
            filled[start:end] = found[0]
    return filled


def hole_for(casing: float) -> float:
    """The usual hole for a size of casing, or NaN."""
    return next((size for size, usual in _USUAL.items() if abs(usual[0] - casing) <= _SAME_SIZE), math.nan)


def inches(size: float) -> str:
    """As drillers write it: 13 3/8."""
    if not math.isfinite(size):
        return ""
    whole, eighths = divmod(round(size * 8), 8)
    shared = math.gcd(eighths, 8)
    return f"{whole} {eighths // shared}/{8 // shared}" if eighths else str(whole)
