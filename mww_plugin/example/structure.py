"""The shape of the block: the ground, a plunging nose, and four faults.

Positions are metres from the block's centre, x to the east and y to the north. Depths are below sea level.
"""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.noise import Array, Maps, Mask, ramp, stream
from mww_plugin.example.stratigraphy import PINCHED_UNIT, UNIT_INDEX, UNITS

CRS_CODE = 32645  # WGS 84 / UTM zone 45N
CENTRE_X, CENTRE_Y = 412_000.0, 4_565_000.0
MEAN_GROUND = 960.0
USUAL_DEPTHS = np.concatenate([[0.0], np.cumsum([unit.thickness for unit in UNITS])])

# The fold and the faults grew while the overburden was laid down, so both die out upwards.
_GROWTH = np.interp(np.arange(len(UNITS) + 1), [0, 1, 2, 3, 4, len(UNITS)], [0, 0.08, 0.4, 0.8, 1, 1.2])

# Centre along and across the axis, strike from the axis, half length, throw. The last one seals.
_FAULTS = (
    (-2900, 1350, 28, 2100, 70),
    (2900, -1500, 24, 2300, -85),
    (3100, 1750, 31, 1700, 50),
    (0, 0, 100, 7000, 150),
)


@dataclass(frozen=True)
class SyntheticFault:
    """A steep fault with a bowed trace. A positive throw lowers the side to the left of its strike."""

    name: str
    x: float
    y: float
    strike: float
    half_length: float
    bow: float
    throw: float
    sealing: bool

    def locate(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Position along the fault (-1 and 1 at its tips), and metres to the left of its trace."""
        east, north = np.sin(np.radians(self.strike)), np.cos(np.radians(self.strike))
        along = ((x - self.x) * east + (y - self.y) * north) / self.half_length
        return along, (y - self.y) * east - (x - self.x) * north - self._bend(along)

    def trace(self) -> tuple[Array, Array]:
        """The line on the map."""
        east, north = np.sin(np.radians(self.strike)), np.cos(np.radians(self.strike))
        along = np.linspace(-1.0, 1.0, 33)
        forward, left = along * self.half_length, self._bend(along)
        return self.x + forward * east - left * north, self.y + forward * north + left * east

    def displacement(self, x: Array, y: Array) -> Array:
        """Metres by which the fault lowers the beds, fading to its tips and away from it."""
        along, left = self.locate(x, y)
        fade = np.clip(1 - along**2, 0, 1) * np.exp(-np.abs(left) / (0.7 * self.half_length))
        return np.asarray(0.5 * self.throw * np.sign(left) * fade)

    def _bend(self, along: Array) -> Array:
        return self.bow * (along**2 + 0.2 * np.sin(6 * along))


@dataclass(frozen=True)
class SyntheticStructure:
    """The depth of every top, anywhere. `axis` is the azimuth in which the nose plunges."""

    axis: float
    plunge: float
    flank: float
    faults: tuple[SyntheticFault, ...]
    relief: Maps
    thickness: Maps

    def ground(self, x: Array, y: Array) -> Array:
        """Height above sea level: a fan that slopes gently to the south."""
        return np.asarray(MEAN_GROUND + 0.006 * y + 13 * self.relief.at(x, y)[..., 0])

    def downdip(self, x: Array, y: Array) -> Mask:
        """Whether a place lies beyond the sealing fault, in the compartment of higher pressure."""
        seal = next(fault for fault in self.faults if fault.sealing)
        return seal.locate(x, y)[1] > 0

    def horizons(self, x: Array, y: Array) -> Array:
        """Each unit's top, then the last one's base, along a new last axis."""
        east, north = np.sin(np.radians(self.axis)), np.cos(np.radians(self.axis))
        along, across = x * east + y * north, x * north - y * east
        limb = np.where(across > 0, 1.25, 0.85) * (np.hypot(across, 1500) - 1500)
        fold = self.plunge * along + 2.2e-6 * along**2 + self.flank * limb - 110
        fold = fold + 14 * self.relief.at(x, y)[..., 1] + sum(fault.displacement(x, y) for fault in self.faults)

        variation = np.where(np.arange(len(UNITS)) < UNIT_INDEX["S1-1"], 0.015, 0.08)
        thickness = np.diff(USUAL_DEPTHS) * (1 + variation * self.thickness.at(x, y))
        thickness += np.multiply.outer(fold, np.diff(_GROWTH))
        # This sublayer laps onto the crest, which stood above the lake at the time.
        thickness[..., PINCHED_UNIT] *= ramp(along - 0.15 * np.abs(across), -4350, -1900)
        thickness[thickness < 8] = 0.0

        bases = np.cumsum(thickness, axis=-1) - MEAN_GROUND
        return np.concatenate([-self.ground(x, y)[..., None], bases], axis=-1)


def to_map(axis: float, along: float, across: float) -> tuple[float, float]:
    """East and north of a place given down the nose's axis and to the right of it."""
    east, north = np.sin(np.radians(axis)), np.cos(np.radians(axis))
    return float(along * east + across * north), float(along * north - across * east)


def build_structure(seed: int) -> SyntheticStructure:
    """Draw the nose and its faults."""
    generator = stream(seed, "structure")
    axis = generator.uniform(105, 135)
    faults = []
    for number, (along, across, strike, half_length, throw) in enumerate(_FAULTS, start=1):
        x, y = to_map(axis, along + generator.uniform(-120, 120), across + generator.uniform(-120, 120))
        faults.append(
            SyntheticFault(
                name=f"F{number}",
                x=x,
                y=y,
                strike=axis + strike + generator.uniform(-4, 4),
                half_length=half_length,
                bow=half_length * generator.uniform(0.04, 0.08) * generator.choice([-1, 1]),
                throw=throw * generator.uniform(0.8, 1.2),
                sealing=number == len(_FAULTS),
            )
        )
    return SyntheticStructure(
        axis=axis,
        plunge=generator.uniform(0.028, 0.038),
        flank=generator.uniform(0.13, 0.17),
        faults=tuple(faults),
        relief=Maps.draw(generator, 2, 6000),
        thickness=Maps.draw(generator, len(UNITS), 10_000),
    )
