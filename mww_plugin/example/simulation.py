"""The true state of the ground along one well."""

from dataclasses import dataclass, replace

import numpy as np

from mww_plugin.example.beds import lay_sediment
from mww_plugin.example.field import SyntheticField
from mww_plugin.example.noise import Array, stream
from mww_plugin.example.pressure import pore_pressures
from mww_plugin.example.rock import Fabric, TrueRock, make_rock
from mww_plugin.example.stratigraphy import UNIT_INDEX
from mww_plugin.example.stress import Stresses, horizontal_stresses, load_wall
from mww_plugin.example.wells import Bore, WellPlan, choose_site, trace_bore
from mww_plugin.physics.overburden import GRAVITY


@dataclass(frozen=True, eq=False)
class Truth:
    """Everything about a well that measurements only sample. `pore` is in MPa."""

    plan: WellPlan
    bore: Bore
    rock: TrueRock
    pore: Array
    stresses: Stresses

    def weight(self, pressure: Array) -> Array:
        """Equivalent mud weight from the drill floor, in g/cm3."""
        return pressure / (GRAVITY * self.bore.tvd)


def simulate(field: SyntheticField, plan: WellPlan) -> Truth:
    """Run the forward model along a well."""
    bore, rock, pore = _bury(field, plan)
    if np.any(pore > rock.overburden):
        raise ValueError(f"The pore pressure of {plan.name} would lift the overburden; lower its extra_pore_sg.")
    stresses = load_wall(rock, pore, bore, strain=field.tectonic_strain, shmax_azimuth=field.shmax_azimuth)
    return Truth(plan, bore, rock, pore, stresses)


def typical_stress_ratio(field: SyntheticField) -> float:
    """The median ratio of the horizontal stresses from S1 down, at the centre of the block."""
    bore, rock, pore = _bury(field, WellPlan("centre", 0.0, 0.0))
    shmin, shmax = horizontal_stresses(rock, pore, bore.burial, field.tectonic_strain)
    deep = bore.unit >= UNIT_INDEX["S1-1"]
    return float(np.median(shmax[deep] / shmin[deep]))


def overpressured_well(field: SyntheticField, *, name: str = "X1", excess_sg: float = 0.3) -> WellPlan:
    """A well with logs and tops alone, whose highest pore pressure is `excess_sg` over any of the field's wells."""
    x, y, _ = choose_site(field.structure, stream(field.seed, name, "plan"), 2400, 600, 0)
    return _above(field, WellPlan(name, x, y, records=False), excess_sg)


def surprise_target(field: SyntheticField) -> WellPlan:
    """The planned well P2, in a compartment that no mapped fault bounds, 0.3 sg over any of the field's wells."""
    x, y, _ = choose_site(field.structure, stream(field.seed, "P2", "plan"), 4000, -900, 0)
    return _above(field, WellPlan("P2", x, y, logs=False, records=False), 0.3)


def _above(field: SyntheticField, plan: WellPlan, excess_sg: float) -> WellPlan:
    def peak(plan: WellPlan) -> float:
        bore, _, pore = _bury(field, plan)
        return float(np.max(pore / (GRAVITY * bore.tvd)))

    return replace(plan, extra_pore_sg=max(map(peak, field.wells)) + excess_sg - peak(plan))


def _bury(field: SyntheticField, plan: WellPlan) -> tuple[Bore, TrueRock, Array]:
    bore = trace_bore(field.structure, field.seed, plan)
    sediment = lay_sediment(field.successions, bore, stream(field.seed, plan.name, "beds"))
    fabric = Fabric.of(sediment.minerals)
    pressures = pore_pressures(field.fluids, field.structure, bore, fabric.permeable, extra_sg=plan.extra_pore_sg)
    return bore, make_rock(sediment, fabric, pressures, bore.burial), pressures.pore
