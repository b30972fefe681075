"""The forward model from minerals and stress history to density, velocity, resistivity and strength.

It shares no equation with the log methods that are scored against it. Moduli are in GPa and stresses in MPa.
"""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.beds import Sediment
from mww_plugin.example.noise import Array, ramp
from mww_plugin.example.pressure import BRINE_DENSITY, OIL_DENSITY, Pressures
from mww_plugin.example.stratigraphy import ANHYDRITE, CALCITE, CLAY, DOLOMITE, HALITE, KEROGEN, QUARTZ
from mww_plugin.physics.overburden import GRAVITY

# In the order of MINERALS.
_DENSITY = np.array([2.70, 2.64, 2.71, 2.87, 2.16, 2.97, 1.25])
_BULK = np.array([25.0, 39.0, 72.0, 95.0, 25.0, 56.0, 5.0])
_SHEAR = np.array([10.0, 40.0, 31.0, 45.0, 15.0, 29.0, 3.0])
_GAMMA = np.array([185.0, 32.0, 10.0, 14.0, 4.0, 5.0, 520.0])

_BRINE_BULK, _OIL_BULK = 2.6, 1.1
_CRACK_CLOSING_STRESS = 20.0


@dataclass(frozen=True, eq=False)
class Fabric:
    """How far each sample is held up by mud, sand grains, carbonate or evaporite. The four add up to 1."""

    mud: Array
    sand: Array
    carbonate: Array
    evaporite: Array

    @classmethod
    def of(cls, minerals: Array) -> "Fabric":
        """Classify a mineral mixture, with gradual changes between the classes."""
        evaporite = ramp(minerals[:, HALITE] + minerals[:, ANHYDRITE], 0.1, 0.9)
        mud = (1 - evaporite) * ramp(minerals[:, CLAY], 0.1, 0.46)
        carbonate = (1 - evaporite - mud) * ramp(minerals[:, CALCITE] + minerals[:, DOLOMITE], 0.1, 0.55)
        return cls(mud, 1 - evaporite - mud - carbonate, carbonate, evaporite)

    @property
    def permeable(self) -> Array:
        """1 where the rock can flow, and 0 where it cannot."""
        return ramp(self.sand + self.carbonate, 0.45, 0.9)

    def mix(self, mud: Array | float, sand: Array | float, carbonate: Array | float, evaporite: Array | float) -> Array:
        """Blend the values that a property has in the four classes."""
        return self.mud * mud + self.sand * sand + self.carbonate * carbonate + self.evaporite * evaporite


@dataclass(frozen=True, eq=False)
class TrueRock:
    """True properties along a well. Velocities are in m/s; `youngs` (MPa) and `poisson` are static and drained."""

    minerals: Array
    fabric: Fabric
    porosity: Array
    density: Array
    overburden: Array
    p_velocity: Array
    s_velocity: Array
    gamma: Array
    resistivity: Array
    flushed_resistivity: Array
    youngs: Array
    poisson: Array
    ucs: Array
    friction: Array

    @property
    def salt(self) -> Array:
        """1 in rock salt, and 0 elsewhere."""
        return ramp(self.minerals[:, HALITE], 0.2, 0.8)


def make_rock(sediment: Sediment, fabric: Fabric, pressures: Pressures, burial: Array) -> TrueRock:
    """Bury the sediment to `burial` metres."""
    minerals, oil = sediment.minerals, pressures.oil_saturation
    clay = minerals[:, CLAY]
    grain_density = (minerals * _DENSITY).sum(axis=1)
    fluid_density = BRINE_DENSITY + oil * (OIL_DENSITY - BRINE_DENSITY)

    # Weight compacts the rock, and compaction adds weight; a few passes settle both.
    overburden = GRAVITY * 2.3 * burial
    for _ in range(4):
        porosity = _porosity(sediment, fabric, np.maximum(overburden - pressures.compacting, 0), burial)
        density = grain_density + porosity * (fluid_density - grain_density)
        overburden = GRAVITY * np.cumsum(density * np.diff(burial, prepend=0))

    # Cracks and grain contacts hold almost no volume, and reopen as pore pressure rises. That is why unloading
    # slows the rock and leaves its density alone.
    open_cracks = np.exp(-np.maximum(overburden - pressures.pore, 0) / _CRACK_CLOSING_STRESS)
    frame = (1 - porosity) ** (3 / (1 - porosity)) / (1 + fabric.mix(2.8, 1.7, 0.6, 0) * open_cracks)
    grain_bulk = _hill_average(minerals, _BULK)
    dry_bulk, shear = frame * grain_bulk, frame * _hill_average(minerals, _SHEAR)
    fluid_bulk = 1 / ((1 - oil) / _BRINE_BULK + oil / _OIL_BULK)
    bulk = dry_bulk + (1 - frame) ** 2 / (porosity / fluid_bulk + (1 - porosity - frame) / grain_bulk)  # Gassmann

    # Arps' rule: brine conducts better when hot. It also grows saltier towards the evaporites.
    warmth = (12 + 0.027 * burial + 21.5) / (25 + 21.5)
    brine = warmth / np.interp(burial, [0, 800, 3200], [1.2, 0.35, 0.16])
    pore_paths = porosity ** (fabric.mix(2.0, 1.9, 2.1, 2.0) - 0.25 * open_cracks)
    clay_paths = 1.1 * warmth * clay * porosity * (1 + 0.8 * open_cracks) * np.exp(-14 * minerals[:, KEROGEN])

    def simandoux(water_conductivity: Array, saturation: Array) -> Array:
        return 1 / (pore_paths * water_conductivity * saturation**2 + clay_paths * saturation + 2e-4)

    scatter = np.exp(0.05 * sediment.cement - 2 * minerals[:, KEROGEN])
    decay = np.exp(-fabric.mix(7.0, 8.5, 8.0, 0) * porosity)
    evaporite_strength = 26 + 65 * minerals[:, ANHYDRITE]
    return TrueRock(
        minerals=minerals,
        fabric=fabric,
        porosity=porosity,
        density=density,
        overburden=overburden,
        p_velocity=1000 * np.sqrt((bulk + 4 / 3 * shear) / density),
        s_velocity=1000 * np.sqrt(shear / density),
        gamma=(minerals * _GAMMA).sum(axis=1) * (1 - 0.5 * porosity),
        resistivity=simandoux(brine, 1 - oil),
        flushed_resistivity=simandoux(warmth / 0.45, 1 - 0.35 * oil),
        youngs=1000 * fabric.mix(0.55, 0.7, 0.75, 0.6) * 9 * dry_bulk * shear / (3 * dry_bulk + shear),
        poisson=fabric.mix(0.18 + 0.18 * clay, 0.17 + 0.2 * porosity, 0.27, 0.3),
        ucs=fabric.mix(135 * (1 - 0.6 * clay), 220 * (1 - clay), 190 * (1 - clay), evaporite_strength)
        * decay
        * scatter,
        friction=fabric.mix(31 - 14 * clay + 8 * minerals[:, QUARTZ], 42, 42, 33) - 28 * porosity,
    )


def _porosity(sediment: Sediment, fabric: Fabric, peak_stress: Array, burial: Array) -> Array:
    """Compaction does not reverse, so porosity answers to the greatest effective stress ever borne."""
    mud = (0.04 + 0.36 * np.exp(-peak_stress / 21)) * (1 + 0.025 * sediment.packing)
    # Cement grows with heat, whatever the pressure.
    cement = 0.24 * ramp(burial, 800, 5000) * np.exp(0.35 * sediment.cement) + 1.2 * sediment.minerals[:, CALCITE]
    sand = 0.37 * np.exp(-peak_stress / 60 - cement) * (1 + 0.02 * sediment.packing)
    carbonate = (0.025 + 0.25 * np.exp(-peak_stress / 18)) * np.exp(-0.35 * sediment.cement)
    # In a mixture, clay fills the pores between the grains.
    return fabric.mix(mud, sand, carbonate, 0.003) * (1 - 0.6 * fabric.mud * fabric.sand)


def _hill_average(minerals: Array, moduli: Array) -> Array:
    return np.asarray(0.5 * ((minerals * moduli).sum(axis=1) + 1 / (minerals / moduli).sum(axis=1)))
