"""Synthetic travel times and SEG-Y cubes, for the layered block's wells."""

import numpy as np
import segyio
from layered_blocks import EAST, NORTH

# Water, and then rock with a slow zone: the depth of each top below sea level, and its velocity.
TOPS, SPEEDS = np.array([0.0, 100, 1000, 2000, 2400, 3000]), np.array([1480.0, 1900, 2800, 2200, 3600])
HEADER = "INTERVAL VELOCITY IN M/S. DOMAIN: DEPTH. DEPTH UNIT: M. CRS EPSG:32631"


def layered(depth):
    return SPEEDS[np.searchsorted(TOPS, depth).clip(1, len(SPEEDS)) - 1]


def two_way(depth):
    return np.interp(depth, TOPS, np.append(0, np.cumsum(2 * np.diff(TOPS) / SPEEDS)))


def rms(depth):
    return np.sqrt(np.interp(depth, TOPS, np.append(0, np.cumsum(2 * np.diff(TOPS) * SPEEDS))) / two_way(depth))


def graded(x, y, depth):
    return 1700 + 0.6 * depth + 0.08 * (x - EAST) - 0.03 * (y - NORTH)


def cube(
    path,
    velocity=graded,
    text=HEADER,
    *,
    step=20,
    places=None,
    fields=(181, 185),
    scalar=-100,
    endian="big",
    deepest=3200,
):
    """By default on a grid that is turned by 25 degrees, with its traces shuffled and a corner missing."""
    if places is None:
        along, across = (each.ravel() for each in np.meshgrid(np.arange(-3000, 3001, 200), np.arange(-3000, 3001, 300)))
        places = (complex(EAST + 1500, NORTH + 1500) + (along + 1j * across) * np.exp(0.436j))[along + across < 5000]
        places = np.random.default_rng(0).permutation(places)
    spec = segyio.spec()
    spec.format, spec.samples, spec.tracecount, spec.endian = 5, np.arange(0, deepest, step), len(places), endian
    factor = -scalar if scalar < 0 else 1 / scalar
    with segyio.create(str(path), spec) as file:
        file.text[0] = segyio.tools.create_text_header({1: text})
        for number, place in enumerate(places):
            file.header[number] = {
                71: scalar,
                fields[0]: round(place.real * factor),
                fields[1]: round(place.imag * factor),
            }
            file.trace[number] = velocity(place.real, place.imag, spec.samples).astype(np.float32)
    return path
