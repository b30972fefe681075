"""What a surface's values mean: what its file states, with the rest settled by the drilled wells' picks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from mww_plugin.block.surface import SurfaceNodes
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FOOT
from mww_plugin.formats.coordinates import move
from mww_plugin.physics.arrays import Array

# The usual mistie that is still believed, in metres and as a share of the depth. Two-way time in ms can be within a
# tenth of depth in metres, so a surface that does not state its unit is held to less.
_TOLERANCE, _TOLERANCE_IF_STATED = (60.0, 0.06), (120.0, 0.10)
_SEISMIC_SPEEDS = (1400.0, 6500.0)
_DEEPEST, _HIGHEST_GROUND, _RELIEF = 15_000.0, 2500.0, 500.0


class UncheckedError(InputError):
    """The file leaves its meaning open, and no well can settle it. `missing` has any of crs, unit and sign."""

    def __init__(self, message: str, missing: Sequence[str] = ("unit", "sign")) -> None:
        super().__init__(message)
        self.missing = missing


@dataclass(frozen=True, eq=False)
class Depths:
    """A surface in metres below sea level, at positions in `crs`. `note` says what the wells had to settle."""

    sheet: SurfaceNodes
    crs: str
    factor: float
    note: str = ""

    def at(self, xy: Array) -> Array:
        """Depths at rows of x and y."""
        return self.factor * self.sheet.nodes.at(move(xy, self.crs, self.sheet.crs or self.crs))

    def places(self, most: int) -> Array:
        """The positions of up to `most` of its nodes."""
        return move(self.sheet.nodes.sample(most)[:, :2], self.sheet.crs or self.crs, self.crs)

    @property
    def stated(self) -> SurfaceNodes:
        """With nothing left open."""
        nodes = replace(self.sheet.nodes, values=self.sheet.nodes.values * self.factor)
        return SurfaceNodes(nodes, self.sheet.crs or self.crs, 1.0, True)


def settle(sheet: SurfaceNodes, key: str, wells: Sequence[Well], crs: str) -> Depths:
    """`key` is the top's, and `crs` that of the wells. A sign or a unit is taken only if no other fits the picks."""
    picks = _picks(key, wells)
    values = Depths(sheet, crs, 1.0).at(picks[:, :2]) if len(picks) else np.zeros(0)
    inside = np.isfinite(values)
    if not inside.any():
        return _unchecked(sheet, crs, wells, len(picks))
    values, (depth, tvd) = values[inside], picks[inside, 2:].T
    factors = [sign * unit for sign, unit in product(_signs(sheet), (sheet.unit,) if sheet.unit else (1.0, FOOT))]
    (misfit, factor), *others = sorted((float(np.median(np.abs(each * values - depth))), each) for each in factors)
    least, share = _TOLERANCE_IF_STATED if sheet.unit else _TOLERANCE
    if misfit > max(least, share * float(np.median(tvd))):
        raise InputError(_contradiction(sheet, values, depth))
    if others and others[0][0] < 2 * misfit + 5:
        raise UncheckedError(f"the picks fit both {_meaning(factor)} and {_meaning(others[0][1])}.")
    open_facts = f"read as {_meaning(factor)}" if len(factors) > 1 else ""
    taken = " in ".join(filter(None, (open_facts or "taken to be", "" if sheet.crs else crs)))
    count = f"{len(depth)} picks" if len(depth) > 1 else "1 pick"
    note = f"{taken}, which fits {count} to about {misfit:.0f} m." if open_facts or not sheet.crs else ""
    if note and not sheet.unit and abs(factor) == 1 and misfit > 0.02 * float(np.median(tvd)):
        note += " Two-way time in ms can fit as well, so make sure that it is depth."
    return Depths(sheet, crs, factor, note)


def _picks(key: str, wells: Sequence[Well]) -> Array:
    """Rows of x, y, depth below sea level and depth below the drill floor."""
    rows = []
    for well in wells:
        md = min((top.md for top in well.picks if top.key == key), default=None)
        if md is not None:
            path, tvd = well.path, float(well.path.tvd_at(md))
            rows.append((np.interp(md, path.md, path.x), np.interp(md, path.md, path.y), tvd - well.datum.kb, tvd))
    return np.array(rows).reshape(-1, 4)


def _unchecked(sheet: SurfaceNodes, crs: str, wells: Sequence[Well], picks: int) -> Depths:
    """With no pick to compare, a sign is known only if the other would put the surface far above the ground."""
    highest = max((well.datum.kb for well in wells), default=_HIGHEST_GROUND) + _RELIEF
    usual = (sheet.unit or 1.0) * float(np.median(sheet.nodes.sample(10_000)[:, 2]))
    signs = [sign for sign in _signs(sheet) if -highest < sign * usual < _DEEPEST]
    missing = {"crs": not sheet.crs, "unit": not sheet.unit, "sign": len(signs) > 1}
    if any(missing.values()):
        facts = [name for name, lacking in missing.items() if lacking]
        cause = "it covers no well's pick of this top" if picks else "no well has a top of its name"
        names = " or ".join(facts).replace("crs", "CRS")
        raise UncheckedError(f"it does not state its {names}, and {cause} to check that against.", facts)
    if not signs:
        raise InputError(
            f"its values, about {usual:,.0f} m, put it far above the ground or below any well. Check them."
        )
    factor = signs[0] * (sheet.unit or 1.0)
    note = f"read as {_meaning(factor)}, since it would otherwise lie far above the ground."
    return Depths(sheet, crs, factor, note if sheet.down is None else "")


def _signs(sheet: SurfaceNodes) -> tuple[float, ...]:
    return (1.0, -1.0) if sheet.down is None else (1.0 if sheet.down else -1.0,)


def _contradiction(sheet: SurfaceNodes, values: Array, depth: Array) -> str:
    value, pick = float(np.median(values)), float(np.median(depth))
    found = f"it has {value:,.6g} where the wells' picks are at {pick:,.0f} m below sea level"
    for factor in (1.0, -1.0, FOOT, -FOOT):
        if np.median(np.abs(factor * values - depth)) < _TOLERANCE[1] * abs(pick):
            return f"{found}. That fits {_meaning(factor)}, against what is stated of its sign or unit. Correct that."
    slowest, fastest = _SEISMIC_SPEEDS
    for unit, per_second in (("two-way time in ms", 2000), ("two-way time in s", 2)):
        if slowest * abs(value) < pick * per_second < fastest * abs(value):
            return f"{found}. It looks like {unit}. Convert it to depth, or check that it is this top's surface."
    return f"{found}. Check that it is this top's depth surface{'' if sheet.crs else ', and in the CRS of the wells'}."


def _meaning(factor: float) -> str:
    return f"{'depth' if factor > 0 else 'elevation'} in {'metres' if abs(factor) == 1 else 'feet'}"
