"""Pore pressure, in MPa: a hydrostatic column, undercompaction, then fluid expansion under the salt."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.noise import Array, Maps, ramp, smooth, stream
from mww_plugin.example.stratigraphy import UNIT_INDEX, UNITS
from mww_plugin.example.structure import MEAN_GROUND, USUAL_DEPTHS, SyntheticStructure, to_map
from mww_plugin.example.wells import Bore
from mww_plugin.physics.overburden import GRAVITY

BRINE_DENSITY = 1.04
OIL_DENSITY = 0.78
_WATER_TABLE = 4.0


@dataclass(frozen=True)
class Compartment:
    """One side of the sealing fault: factors on the units' two overpressures, and the oil-water contact."""

    trapped: float
    expansion: float
    contact_tvdss: float


@dataclass(frozen=True)
class Fluids:
    """Both compartments, and maps of how the mudstone's two overpressures vary within them."""

    updip: Compartment
    downdip: Compartment
    variation: Maps


@dataclass(frozen=True, eq=False)
class Pressures:
    """Along one well. `compacting` is the pore pressure when the rock bore its greatest effective stress."""

    pore: Array
    compacting: Array
    oil_saturation: Array


def build_fluids(seed: int, structure: SyntheticStructure) -> Fluids:
    """Draw the compartments. The fault traps the downdip one, which has leaked less."""
    generator = stream(seed, "fluids")

    def contact(along: float) -> float:
        x, y = to_map(structure.axis, along, 0)
        return float(structure.horizons(np.array(x), np.array(y))[UNIT_INDEX["S2-1"]] + generator.uniform(130, 190))

    return Fluids(
        updip=Compartment(generator.uniform(0.7, 0.85), generator.uniform(0.68, 0.76), contact(-3000)),
        downdip=Compartment(generator.uniform(1.1, 1.2), generator.uniform(0.97, 1.05), contact(2000)),
        variation=Maps.draw(generator, 2, 9000),
    )


def pore_pressures(
    fluids: Fluids, structure: SyntheticStructure, bore: Bore, permeable: Array, *, extra_sg: float = 0.0
) -> Pressures:
    """Pressure along a well, where `permeable` runs from 0 in mudstone to 1 in clean reservoir."""
    compartment = fluids.downdip if structure.downdip(bore.x[-1:], bore.y[-1:])[0] else fluids.updip
    position, horizons = bore.unit + bore.share, np.arange(len(UNITS) + 1)
    trapped_nodes = compartment.trapped * np.array([0, *(unit.trapped for unit in UNITS)])
    expansion_nodes = compartment.expansion * np.array([0, *(unit.expansion for unit in UNITS)])
    hydrostatic = GRAVITY * BRINE_DENSITY * np.maximum(bore.burial - _WATER_TABLE, 0)

    # Mudstone keeps what it generated, which is more where it is buried deeper.
    depth_factor = bore.burial / np.maximum(np.interp(position, horizons, USUAL_DEPTHS), 1)
    trapped_map, expansion_map = fluids.variation.at(bore.x[-1], bore.y[-1])
    # Smoothing closes the step that a missing unit would leave.
    trapped = smooth(np.interp(position, horizons, trapped_nodes), 20) * depth_factor * (1 + 0.06 * trapped_map)
    expansion = np.interp(position, horizons, expansion_nodes) * depth_factor * (1 + 0.04 * expansion_map)
    mudstone = hydrostatic + trapped + expansion

    # Connected beds share one head, so they exceed the mudstone on the crest and fall short of it on the flanks.
    head = (trapped_nodes + expansion_nodes)[bore.unit + 1]
    oil_column = np.maximum(compartment.contact_tvdss - bore.tvdss, 0)
    oil_column *= np.array([unit.oil_bearing for unit in UNITS])[bore.unit]
    aquifer = head + GRAVITY * BRINE_DENSITY * (bore.tvdss + MEAN_GROUND - _WATER_TABLE)
    reservoir = aquifer + GRAVITY * (BRINE_DENSITY - OIL_DENSITY) * oil_column
    connected = np.array([unit.connected for unit in UNITS])[bore.unit] * ramp(permeable, 0.1, 0.5)
    # The mudstone within some metres of such a bed has drained towards it.
    halo = smooth(connected * (reservoir - mudstone), 16) / np.maximum(smooth(connected, 16), 0.5)
    pore = connected * reservoir + (1 - connected) * (mudstone + halo)

    pore += extra_sg * GRAVITY * bore.tvd * ramp(position, UNIT_INDEX["S2-3"], UNIT_INDEX["S3-3"])
    return Pressures(
        pore=pore,
        compacting=np.minimum(hydrostatic + trapped, pore),
        oil_saturation=0.72 * permeable * (1 - np.exp(-oil_column / 12)),
    )
