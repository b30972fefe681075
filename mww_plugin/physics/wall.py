"""Failure at the wall of a well of any inclination and azimuth. Stresses are in MPa, and angles in degrees.

Kirsch's solution gives the effective stresses at an angle t from the high side, under a mud pressure Pw (Espinoza,
Introduction to Energy Geomechanics, section 6.2, here with the far field turned into the hole's axes):

    w = 2 (sxx - syy) cos 2t + 4 sxy sin 2t
    radial = Pw - P        hoop = sxx + syy - w - Pw - P        axial = szz - nu w - P
    shear = 2 (syz cos t - sxz sin t)

Their principal values are s1 >= s2 >= s3. The strength is C cos(phi) + sin(phi) (s1 + s3) / 2. The load is (s1 - s3)
/ 2 by Mohr-Coulomb, and sqrt(((s1 - s2)^2 + (s2 - s3)^2 + (s3 - s1)^2) / 8) by Mogi-Coulomb. The wall cracks where
its least tangential stress falls to minus the tensile strength.

It holds for isotropic elastic rock and a sealed wall. It leaves out slip on bedding, temperature, shale chemistry and
natural fractures, each of which can narrow the window.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mww_plugin.physics.arrays import Array
from mww_plugin.physics.strength import friction_slope

_CELLS_PER_CHUNK = 30_000  # rows times angles; the working arrays then stay in the processor's cache
_CONSTANT = np.array([[1.0], [0.0], [0.0]], np.float32)
_ROUNDING = 1e-4  # MPa; the wall is solved in single precision, which is twice as fast, and good to a tenth of this
_TRIAL_AZIMUTHS = np.arange(0.0, 91.0, 15.0)  # the stress field is symmetric, so one quadrant covers all


class _Ring(NamedTuple):
    """Some rows of a wall. Stresses are effective.

    Each is a constant plus a cosine and a sine of twice the angle, and is held as those three terms for each row. So
    sums are taken on the terms, and one product with `waves` then gives the values, as angles by rows.
    """

    waves: Array
    hoop: Array  # when the mud just balances the pore pressure
    axial: Array
    shear_squared: Array
    ucs: Array
    slope: Array
    tensile: Array

    def strength_and_load(self, radial: Array, *, mogi: Array, breakout: bool) -> tuple[Array, Array]:
        hoop = self.hoop - _CONSTANT * radial
        centre, radius = self._circle(hoop / 2, self.axial / 2, self.shear_squared)
        largest = np.maximum(centre + radius, radial)
        # Breakout is the mode that heavier mud cures, so the radial stress is held as the least.
        least = radial if breakout else np.minimum(centre - radius, radial)
        strength = self.ucs / (self.slope + 1) + (self.slope - 1) / (2 * self.slope + 2) * (largest + least)
        load = (largest - least) / 2
        if mogi.any():
            middle = np.clip(radial, centre - radius, largest if breakout else centre + radius)
            squares = (largest - middle) ** 2 + (middle - least) ** 2 + (largest - least) ** 2
            load = np.where(mogi, np.sqrt(squares / 8), load)
        return strength, load

    def mohr_coulomb_support(self, tolerated: Array) -> Array:
        """The radial stress at which all but the `tolerated` worst angles hold: the larger root of a quadratic."""
        by_hoop = (self.hoop - _CONSTANT * self.ucs) * (0.5 / (1 + self.slope))
        by_axial = (self.axial - _CONSTANT * self.ucs) * (0.5 / self.slope)
        middle, spread = self._circle(by_hoop, by_axial, self.shear_squared / (self.slope * (1 + self.slope)))
        return np.maximum(_nth_largest(middle + spread, tolerated), -self.ucs / (self.slope - 1))

    def cracking_stress(self) -> Array:
        """The radial stress at which the first angle cracks."""
        reserve, shear_squared = self.waves @ (self.axial + _CONSTANT * self.tensile), self.waves @ self.shear_squared
        radial = (self.waves @ self.hoop - shear_squared / np.maximum(reserve, 1e-12)).min(axis=0) + self.tensile
        return np.where(reserve.min(axis=0) < -_ROUNDING, -np.inf, radial)

    def _circle(self, first: Array, second: Array, shear_squared: Array) -> tuple[Array, Array]:
        """The centre and radius of Mohr's circle, from half of each normal stress."""
        radius = self.waves @ (first - second)
        radius *= radius  # in place, since these are most of the wall's arithmetic
        radius += self.waves @ shear_squared
        return self.waves @ (first + second), np.sqrt(radius, out=radius)


@dataclass(frozen=True, kw_only=True)
class Wall:
    """The wall at any number of depths. Each input is one value, or one for each depth.

    `pore` is already times the effective-stress coefficient for failure. `azimuth` is the well's less SH's.
    `mogi` chooses Mogi-Coulomb over Mohr-Coulomb, and `angles` is how many are tried on one side of the hole.
    """

    sv: Array | float
    shmax: Array | float
    shmin: Array | float
    pore: Array | float
    poisson: Array | float
    ucs: Array | float
    friction: Array | float
    tensile: Array | float = 0.0
    inclination: Array | float = 0.0
    azimuth: Array | float = 0.0
    mogi: Array | bool = False
    angles: int = 180

    def hole_stresses(self) -> tuple[Array, ...]:
        """Far-field sxx, syy, szz, sxy, sxz and syz, with x to the high side and z along the hole."""
        sv, shmax, shmin, tilt, turn = _single(self.sv, self.shmax, self.shmin, self.inclination, self.azimuth)
        tilt, twice_turn, half_gap = tilt * (np.pi / 180), turn * (np.pi / 90), (shmax - shmin) / 2
        along, twist = shmin + half_gap * (1 + np.cos(twice_turn)), -half_gap * np.sin(twice_turn)
        sine, cosine = np.sin(tilt), np.cos(tilt)
        tipped = (sv - along) * sine
        return (
            along + tipped * sine,
            shmax + shmin - along,
            sv - tipped * sine,
            twist * cosine,
            -tipped * cosine,
            twist * sine,
        )

    def collapse_pressure(self, allowed_width: Array | float = 0.0) -> Array:
        """The lowest mud pressure that keeps a breakout within the allowed width, in degrees on one side."""
        tolerated = self._tolerated(allowed_width)
        support = self._each_chunk(
            lambda ring, rows: ring.mohr_coulomb_support(tolerated[rows]), linear=not tolerated.any()
        )
        if np.any(self.mogi):
            # Mogi-Coulomb has no closed form, but never needs more support than Mohr-Coulomb.
            def overload(radial: Array, rows: Array) -> Array:
                return self._overload(radial, rows, breakout=True, tolerated=tolerated)

            support = _boundary(overload, safe=support + _ROUNDING, unsafe=-self._rows(self.pore), chosen=self._mogi)
        return np.maximum(support + self._rows(self.pore), 0.0)

    def breakdown_pressure(self) -> Array:
        """The mud pressure at which the wall cracks in tension; 0 if it does so at any mud weight."""
        radial = self._each_chunk(lambda ring, _: ring.cracking_stress(), linear=True)
        return np.maximum(radial + self._rows(self.pore), 0.0)

    def safety_factor(self, mud: Array | float) -> Array:
        """The least shear strength over shear load around the wall, in breakout mode."""
        return self._in_breakout(
            mud, lambda strength, load: (strength / np.maximum(load, 1e-9)).min(axis=0), linear=not np.any(self.mogi)
        )

    def needed_ucs(self, mud: Array | float, allowed_width: Array | float = 0.0) -> Array:
        """The least unconfined strength that keeps a breakout within the allowed width under this mud pressure."""
        radial, slope = self._rows(mud) - self._rows(self.pore), friction_slope(np.asarray(self.friction))
        overload = self._overload(
            radial, np.arange(len(radial)), breakout=True, tolerated=self._tolerated(allowed_width)
        )
        return np.asarray(self.ucs + (slope + 1) * overload)

    def breakout_width(self, mud: Array | float) -> Array:
        """The failed arc on one side of the hole; 180 means all round."""
        return self._in_breakout(mud, lambda strength, load: 180 * np.heaviside(load - strength, 0).mean(axis=0))

    def fails_in_shear(self, mud: Array | float) -> Array:
        """Whether any mode of shear fails, those brought on by heavy mud too."""
        radial = self._rows(mud) - self._rows(self.pore)
        return self._overload(radial, np.arange(len(radial)), breakout=False) > _ROUNDING

    def upper_shear_pressure(self) -> Array:
        """The highest mud pressure free of shear failure in any mode; NaN where every pressure fails."""
        pore, start = self._rows(self.pore), self.collapse_pressure() + _ROUNDING
        exists = ~self.fails_in_shear(start)
        limit = _boundary(
            lambda radial, rows: self._overload(radial, rows, breakout=False),
            safe=start - pore,
            unsafe=self._rows(4 * np.maximum(self.sv, self.shmax) + self.ucs),
            chosen=exists,
        )
        return np.where(exists, limit + pore, np.nan)

    def worst_azimuths(self) -> tuple[Array, Array]:
        """The azimuths from SH that need the heaviest mud against collapse, and that break down first."""
        trials = [replace(self, azimuth=azimuth, angles=24, mogi=False) for azimuth in _TRIAL_AZIMUTHS]
        collapse = np.argmax([trial.collapse_pressure() for trial in trials], axis=0)
        breakdown = np.argmin([trial.breakdown_pressure() for trial in trials], axis=0)
        return _TRIAL_AZIMUTHS[collapse], _TRIAL_AZIMUTHS[breakdown]

    @cached_property
    def _terms(self) -> Array:
        """For each row, the three terms of each stress of a `_Ring`, and then its rock."""
        sxx, syy, szz, sxy, sxz, syz = self.hole_stresses()
        pore, poisson, ucs, friction, tensile = _single(self.pore, self.poisson, self.ucs, self.friction, self.tensile)
        # Counting angles from the largest hoop stress puts both of its extremes exactly on the grid.
        by_cosine, by_sine = 2 * (syy - sxx), -4 * sxy
        start, swing = np.arctan2(by_sine, by_cosine), np.sqrt(by_cosine**2 + by_sine**2)
        shear, phase = 2 * (syz**2 + sxz**2), 2 * np.arctan2(sxz, syz) + start
        hoop = sxx + syy - 2 * pore, swing, 0.0
        axial = szz - pore, poisson * swing, 0.0
        # The constant is a hair large, so that rounding cannot make a square negative.
        shear_squared = (1 + 1e-6) * shear, shear * np.cos(phase), -shear * np.sin(phase)
        terms: list[Array | float] = [*hoop, *axial, *shear_squared, ucs, friction_slope(friction), tensile]
        table = np.empty((len(terms), np.broadcast(*terms).size), np.float32)
        for row, term in zip(table, terms, strict=True):
            row[:] = term
        return table

    @property
    def _count(self) -> int:
        return int(self._terms.shape[1])

    @property
    def _mogi(self) -> Array:
        return self._rows(self.mogi)

    def _tolerated(self, allowed_width: Array | float) -> Array:
        return np.minimum(self._rows(allowed_width) * self.angles // 180, self.angles - 1).astype(int)

    def _rows(self, values: Array | float) -> Array:
        return np.broadcast_to(values, self._count)

    def _each_chunk(
        self, solve: Callable[[_Ring, slice | Array], Array], rows: Array | None = None, *, linear: bool = False
    ) -> Array:
        """`linear` says that, without shear, `solve` takes the worst of terms that are monotonic in hoop stress.

        A vertical wall has no shear, so then only the two angles of the extreme hoop stresses can matter.
        """
        angles = 2 if linear and not np.any(self.inclination) else self.angles
        result = np.empty(self._count if rows is None else len(rows))
        step = max(_CELLS_PER_CHUNK // angles, 1)
        for start in range(0, len(result), step):
            part = slice(start, start + step)
            chunk = part if rows is None else rows[part]
            hoop, axial, shear_squared, rock = self._terms[:, chunk].reshape(4, 3, -1)
            result[part] = solve(_Ring(_waves(angles), hoop, axial, shear_squared, *rock), chunk)
        return result

    def _in_breakout(
        self, mud: Array | float, reduce: Callable[[Array, Array], Array], *, linear: bool = False
    ) -> Array:
        radial, mogi = (self._rows(mud) - self.pore).astype(np.float32), self._mogi
        return self._each_chunk(
            lambda ring, rows: reduce(*ring.strength_and_load(radial[rows], mogi=mogi[rows], breakout=True)),
            linear=linear,
        )

    def _overload(self, radial: Array, rows: Array, *, breakout: bool, tolerated: Array | int = 0) -> Array:
        """Load less strength in these rows, at the worst angle that is not tolerated."""
        by_row, mogi, skipped = np.zeros(self._count, np.float32), self._mogi, self._rows(tolerated)
        by_row[rows] = radial

        def solve(ring: _Ring, chunk: slice | Array) -> Array:
            strength, load = ring.strength_and_load(by_row[chunk], mogi=mogi[chunk], breakout=breakout)
            return _nth_largest(load - strength, skipped[chunk])

        return self._each_chunk(solve, rows, linear=not (np.any(self.mogi) or np.any(tolerated)))


def _single(*values: Array | float) -> list[Array]:
    return [np.asarray(each, np.float32) for each in values]


@cache
def _waves(angles: int) -> Array:
    """A row of 1, cos 2t and sin 2t for each angle t on one side of the hole."""
    twice = np.arange(angles) * 2 * np.pi / angles
    return np.column_stack([np.ones(angles), np.cos(twice), np.sin(twice)]).astype(np.float32)


def _nth_largest(values: Array, skipped: Array) -> Array:
    if not skipped.any():
        return values.max(axis=0)
    return np.sort(values, axis=0)[-1 - skipped, np.arange(len(skipped))]


def _boundary(overload: Callable[[Array, Array], Array], *, safe: Array, unsafe: Array, chosen: Array) -> Array:
    """In the chosen rows, where failure starts on the way from `safe` to `unsafe`, which stands if it never does."""
    from scipy.optimize.elementwise import find_root

    result = np.array(safe)
    rows = np.flatnonzero(chosen & np.isfinite(safe))
    fails = overload(unsafe[rows], rows) > 0
    result[rows[~fails]] = unsafe[rows[~fails]]
    rows = rows[fails]
    if len(rows):
        found = find_root(
            lambda radial, index: overload(radial, index.astype(int)),
            (np.minimum(safe, unsafe)[rows], np.maximum(safe, unsafe)[rows]),
            args=(rows,),
            tolerances={"xatol": 1e-4},
        )
        result[rows] = np.where(found.success, found.x, safe[rows])
    return result
