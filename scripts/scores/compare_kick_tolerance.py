"""Our kick tolerance beside the two that welleng has, on synthetic vertical sections."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from welleng.kick_tolerance.core import KickInputs, drill_kick
from welleng.kick_tolerance.nogepa import NOGEPA_G, nogepa_drilling_kick_tolerance

from mww_plugin.common.plan_units import volume_unit
from mww_plugin.common.units import FIELD, FOOT, PPG
from mww_plugin.planning.holes import hole_of
from mww_plugin.planning.kick import kick_tolerance

sys.path.insert(0, str(Path(__file__).parents[2] / "tests/support"))
from plan_cases import conditions

BARREL = volume_unit(FIELD).in_metric


def ratios(random: np.random.Generator) -> dict[str, float] | None:
    """Of our volume to each of welleng's, in one random section; None if it could take no kick, or any."""
    shoe, length = int(random.integers(1200, 3500)), int(random.integers(500, 1500))
    pore = random.uniform(1.05, 1.7)
    mud, leak_off, td = pore + random.uniform(0.02, 0.1), pore + random.uniform(0.15, 0.4), shoe + length
    size, ours = random.choice([8.5, 12.25, 17.5]), {}
    for name, rules in (("pipe alone", {"collars_m": 0}), ("with collars", {})):
        well = conditions(td=td, pore=pore, upper=leak_off + 1, **rules)
        hole = hole_of(size, well.settings)
        ours[name] = kick_tolerance(well, well.row_at(shoe), well.last, hole, np.full(length + 1, mud), leak_off).volume
    intensity, gas = well.rules.kick_intensity_sg, well.rules.gas_density_sg
    capacity = hole.capacity(hole.pipe) * FOOT / BARREL
    formula = nogepa_drilling_kick_tolerance(
        formation_pressure_psi=max(pore + intensity, mud) / PPG * NOGEPA_G * td / FOOT,
        z_oh_ft=td / FOOT,
        z_csg_ft=shoe / FOOT,
        lot_ppg=leak_off / PPG,
        mud_ppg=mud / PPG,
        cap_ann_bbl_per_ft=capacity,
        g_gas_psi_per_ft=gas / PPG * NOGEPA_G,
    )
    if not 50 < formula.gas_height_ft * FOOT < length:
        return None
    weights = (each / PPG for each in (mud, pore, intensity, leak_off))
    fahrenheit = (40 + 0.03 * 1.8 * depth for depth in (shoe, td))
    methane = drill_kick(KickInputs(*weights, 0.0, td / FOOT, shoe / FOOT, capacity, *fahrenheit))
    theirs = {"NOGEPA 50": formula.kick_tolerance_bbl, "real methane": methane.capacity}
    return {f"{a} / {b}": ours[a] / (theirs[b] * BARREL) for a in ours for b in theirs}


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    table = pd.DataFrame(filter(None, (ratios(generator) for _ in range(300))))
    print(table.describe(percentiles=[0.5]).T.round(3).to_string())
