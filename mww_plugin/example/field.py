"""The description of a field, from which any number of wells can be simulated."""

from dataclasses import dataclass

import numpy as np

from mww_plugin.example.beds import BedSuccession, build_succession
from mww_plugin.example.noise import stream
from mww_plugin.example.pressure import Fluids, build_fluids
from mww_plugin.example.stratigraphy import UNITS
from mww_plugin.example.structure import SyntheticStructure, build_structure
from mww_plugin.example.wells import WellPlan, drilled_well, planned_well


@dataclass(frozen=True)
class SyntheticField:
    """The geology and the wells. `tectonic_strain` is the shortening along the greatest horizontal stress."""

    seed: int
    structure: SyntheticStructure
    successions: tuple[BedSuccession, ...]
    fluids: Fluids
    shmax_azimuth: float
    tectonic_strain: float
    wells: tuple[WellPlan, ...]


def build_field(*, seed: int = 0, drilled_wells: int = 12) -> SyntheticField:
    """Describe a field with wells C1, C2 and so on, then P1. Their number changes neither the rock nor any well."""
    if drilled_wells < 0:
        raise ValueError(f"drilled_wells is {drilled_wells}; give zero or more.")
    generator = stream(seed, "stress")
    structure = build_structure(seed)
    drilled = (drilled_well(structure, seed, number) for number in range(1, drilled_wells + 1))
    return SyntheticField(
        seed=seed,
        structure=structure,
        successions=tuple(build_succession(seed, unit) for unit in UNITS),
        fluids=build_fluids(seed, structure),
        # The squeeze that raised the fold acts across its axis.
        shmax_azimuth=float(np.round(structure.axis - 90 + generator.uniform(-10, 10))),
        tectonic_strain=generator.uniform(3.8e-4, 5.0e-4),
        wells=(*drilled, planned_well(structure, seed)),
    )
