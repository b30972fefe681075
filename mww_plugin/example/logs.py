"""What wireline tools read in the hole as it was drilled, faults and all."""

import numpy as np

from mww_plugin.example.drilling import DrillingRecord
from mww_plugin.example.noise import Array, ramp, smooth, wander
from mww_plugin.example.simulation import Truth


def record_logs(truth: Truth, drilling: DrillingRecord, generator: np.random.Generator) -> dict[str, Array]:
    """Curves on the well's samples, in us/ft, g/cm3, API, ohm.m and inches, and NaN where nothing was read."""
    rock, count = truth.rock, truth.bore.md.size

    def noise(size: float) -> Array:
        return size * generator.normal(size=count)

    bit = np.concatenate([np.full(section.stop - section.start, section.hole) for section in drilling.sections])
    washout = _washout(truth, drilling, generator)
    # The density pad loses the wall in a washout and reads part mud.
    lost_contact = 0.45 * ramp(washout, 0.8, 6.0) * generator.uniform(0.6, 1.0, count)
    # The tool counts electrons, of which salt has few for its weight.
    density = smooth(rock.density - 0.11 * rock.salt, 0.5)
    invasion = rock.fabric.permeable * ramp(rock.porosity, 0.02, 0.12)
    contrast = rock.flushed_resistivity / rock.resistivity
    gamma = smooth(rock.gamma, 0.6) * generator.normal(1, 0.04) * (1 - 0.012 * washout)
    curves = {
        "sonic": smooth(304_800 / rock.p_velocity, 0.7) * (1 + 0.003 * washout + noise(0.011)),
        "density": density + lost_contact * (drilling.mud - density) + generator.normal(0, 0.007) + noise(0.013),
        "gamma": gamma + np.sqrt(gamma) * noise(0.35),
        "deep": np.exp(smooth(np.log(rock.resistivity * contrast ** (0.08 * invasion)), 1.0) + noise(0.025)),
        "shallow": np.exp(
            smooth(np.log(rock.resistivity * contrast ** (0.6 * invasion)), 0.7) - 0.025 * washout + noise(0.035)
        ),
        "caliper": bit + washout - 0.2 * invasion + noise(0.04),
    }
    if truth.plan.shear_log:
        curves["shear"] = smooth(304_800 / rock.s_velocity, 0.9) * (1 + noise(0.018))
        curves["shear"][: drilling.sections[:4][-1].start] = np.nan

    _add_spikes(curves, washout, generator)
    _add_gaps(curves, drilling, generator)
    curves["bit"] = bit
    first = drilling.sections[1 if truth.plan.log_style % 3 == 0 else 2].start
    for curve in curves.values():
        curve[:first] = np.nan
    return curves


def _washout(truth: Truth, drilling: DrillingRecord, generator: np.random.Generator) -> Array:
    """Inches over gauge: the wall caves where the mud was too light for it, and salt dissolves a little."""
    count = drilling.mud.size
    shortfall = np.maximum(truth.weight(truth.stresses.collapse) - drilling.mud, 0)
    caving = 6.5 * (1 - np.exp(-smooth(shortfall, 1.2) / 0.07)) * np.exp(0.35 * wander(generator, count, 5))
    return caving + (0.1 + 0.6 * truth.rock.salt) * np.abs(1 + 0.6 * wander(generator, count, 8))


def _add_spikes(curves: dict[str, Array], washout: Array, generator: np.random.Generator) -> None:
    """Skipped cycles and a bouncing pad, both more common in bad hole."""
    chance = 0.0012 * (1 + washout)
    for name, low, high in (("sonic", 1.25, 1.7), ("density", 0.75, 0.9), ("deep", 2.0, 6.0)):
        hit = generator.uniform(size=washout.size) < chance
        curves[name][hit] *= generator.uniform(low, high, hit.sum())


def _add_gaps(curves: dict[str, Array], drilling: DrillingRecord, generator: np.random.Generator) -> None:
    """Tools stop short of the bottom of each section, fail now and then, and skip density in the widest hole."""
    for name, curve in curves.items():
        if name == "gamma":
            continue  # It reads through casing, so the next run fills its gaps.
        for section in drilling.sections:
            curve[section.stop - generator.integers(6, 24) : section.stop] = np.nan
        for start in generator.integers(0, curve.size, generator.poisson(0.9)):
            curve[start : start + generator.integers(20, 130)] = np.nan
    curves["density"][: drilling.sections[3 if generator.uniform() < 0.25 else 2].start] = np.nan
