"""Interval velocities as surface seismic would give them: smooth, biased and noisy."""

import numpy as np

from mww_plugin.example.noise import Array, Maps, smooth, stream, wander
from mww_plugin.example.simulation import Truth
from mww_plugin.example.wells import STEP

_RESOLUTION = 75.0  # metres: the standard deviation of the blur
_NOISE_LENGTH = 250.0
_SPACING = 25.0


def seismic_velocities(truth: Truth, seed: int) -> tuple[Array, Array]:
    """Measured depths, and the interval velocity at each in m/s."""
    bore, survey = truth.bore, stream(seed, "seismic")
    depth = bore.burial / 4500
    # Rays that travel partly along the bedding read fast, and the more so in compacted rock.
    bias = survey.uniform(0.01, 0.03) + survey.uniform(0.02, 0.04) * depth
    bias += 0.01 * Maps.draw(survey, 1, 8000).at(truth.plan.x, truth.plan.y)[0]
    noise = (0.01 + 0.015 * depth) * wander(stream(seed, truth.plan.name, "seismic"), depth.size, _NOISE_LENGTH / STEP)
    velocity = np.exp(bias + noise) / smooth(1 / truth.rock.p_velocity, _RESOLUTION / STEP)
    kept = np.append(np.arange(0, depth.size - 1, round(_SPACING / STEP)), depth.size - 1)
    return bore.md[kept], velocity[kept]
