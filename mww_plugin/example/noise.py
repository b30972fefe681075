"""Repeatable randomness: named streams, and smooth signals in depth and on the map."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_WAVES = 6


def stream(seed: int, *names: str) -> np.random.Generator:
    """A generator of its own for each purpose, so that adding a well changes no other well."""
    return np.random.default_rng([seed % 2**64, *(zlib.crc32(name.encode()) for name in names)])


def smooth(values: Array, width: float) -> Array:
    """Gaussian running mean, with the standard deviation `width` in samples."""
    reach = int(np.ceil(3 * width))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    return np.convolve(np.pad(values, reach, mode="edge"), kernel / kernel.sum(), mode="valid")


def wander(generator: np.random.Generator, count: int, length: float) -> Array:
    """A signal of about unit variance that changes over `length` samples."""
    knots = generator.normal(size=int(count / length) + 2)
    return 1.22 * np.interp(np.arange(count) / length, np.arange(knots.size), knots)


def ramp(values: Array, start: float, end: float) -> Array:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0.0, 1.0)
    return np.asarray(share**2 * (3 - 2 * share))


@dataclass(frozen=True, eq=False)
class Maps:
    """Independent smooth random maps of unit variance, each a sum of plane waves."""

    wave_x: Array
    wave_y: Array
    phase: Array

    @classmethod
    def draw(cls, generator: np.random.Generator, count: int, wavelength: float) -> "Maps":
        """Draw `count` maps whose highs lie about `wavelength` metres apart."""
        number = 2 * np.pi / wavelength * generator.lognormal(0.0, 0.35, (count, _WAVES))
        heading, phase = generator.uniform(0, 2 * np.pi, (2, count, _WAVES))
        return cls(number * np.cos(heading), number * np.sin(heading), phase)

    def at(self, x: Array | float, y: Array | float) -> Array:
        """Every map's value: the last axis counts the maps, after any axes of `x` and `y`."""
        angle = np.multiply.outer(x, self.wave_x) + np.multiply.outer(y, self.wave_y) + self.phase
        return np.asarray(np.sqrt(2 / _WAVES) * np.cos(angle).sum(axis=-1))
