"""Fit the model's defaults, by predicting each well of a dated block from the wells of earlier decades.

That tries gaps of up to ten years, as a planner meets them: the newest wells' records are often not yet released.

    python scripts/fit_defaults.py BLOCK [--before YEAR] [--write]

With --before, only the wells that began before that year are used. --write puts the values in calibration/constants.py.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import mww_plugin as mww
from mww_plugin.block.rows import SparseGrid
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.blind_fit import blind_trials
from mww_plugin.calibration.pore.log_pressure import fit_log_pressure
from mww_plugin.calibration.pore.post_drill import PostDrill, fit_overbalance, post_drill
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.calibration.pore.witnesses import CarryModel, RangeModel
from mww_plugin.calibration.stress.fit import P90, scatter_factor, shoe_sites, shoe_tests
from mww_plugin.calibration.stress.shoe_estimate import ShoeModel
from mww_plugin.calibration.weighting import Decay
from mww_plugin.matching.blend import Blend
from mww_plugin.matching.match import Match
from mww_plugin.prediction.study import Study
from mww_plugin.prediction.surroundings import WellHoldings, wells_around

CARRY = "PRESSURE_DISTANCE PRESSURE_FALLOFF PRESSURE_BURIAL PRESSURE_AGE PRESSURE_OTHER_UNIT DEPTH_SHARE REGIONAL_SHARE"
RANGE = "RANGE_PER_SPREAD RANGE_PER_STRESS RANGE_PER_BURIAL RANGE_LOW_SIDE"
SHOE = "DISTANCE FALLOFF BURIAL BURIAL_POWER AGE OTHER_UNIT STRESS_POWER COUPLING"
FEWEST_EARLIER = 150  # before that, the nearest wells of a basin are of another area


def carry_model(values: list[float]) -> CarryModel:
    distance, falloff, burial, age, other_unit, depth_share, regional_share = values
    return CarryModel(Decay(distance, falloff, burial, 1.0, age, other_unit), depth_share, regional_share)


def fit(names: list[str], loss: Callable[[list[float]], float]) -> dict[str, float]:
    """From the present values. A slight pull towards them holds any that the data leave open."""
    start = np.log([getattr(constants, name) for name in names])
    first = loss(np.exp(start).tolist())

    def relative(steps: np.ndarray) -> float:
        return loss(np.exp(start + steps).tolist()) / first + 2e-4 * float(steps @ steps)

    best = minimize(relative, np.zeros(len(names)), method="L-BFGS-B", options={"maxiter": 15, "eps": 0.01})
    values = [float(f"{each:.2g}") for each in np.exp(start + best.x)]
    print(f"loss {first:.5f} to {loss(values):.5f}:", dict(zip(names, values, strict=True)), flush=True)
    return dict(zip(names, values, strict=True))


def in_order_of_drilling(study: Study, before: float) -> Iterator[tuple[PostDrill, list[PostDrill]]]:
    """Each well that is known to be near to vertical, with its earlier surroundings. Only their records are used."""
    wells = [
        well for well in study.block.wells if well.drilled and well.spud_date and well.end_date and well.year < before
    ]
    evidence = [study.records(well) for well in wells]
    logs, overbalance = fit_log_pressure(evidence, study.settings), fit_overbalance(evidence, ())
    analysed = {well: post_drill(each, logs, overbalance, ()) for well, each in zip(wells, evidence, strict=True)}
    holdings = {well: WellHoldings.of(well)._replace(logs=False) for well in wells}
    for well, own in analysed.items():
        earlier = [
            each for each in wells if each.parent_key != well.parent_key and each.end_date.year < well.year // 10 * 10
        ]
        if (
            len(earlier) >= FEWEST_EARLIER
            and not well.parent
            and well.picks
            and well.path.tvd[-1] > 0.98 * well.path.td
        ):
            _, near = wells_around(own.rows.place, own.rows.burial.max(), earlier, [holdings[each] for each in earlier])
            yield own, [analysed[each] for each in earlier if each in near]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("block", type=Path)
    parser.add_argument("--before", type=float, default=np.inf)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    hidden = list(in_order_of_drilling(Study(mww.open_block(arguments.block)), arguments.before))
    trials = blind_trials(hidden)
    print(f"{len(hidden)} wells, {len(trials['mud'].met)} samples of mud", flush=True)
    carry = fit(CARRY.split(), lambda values: trials["mud"].error(carry_model(values)))
    model = carry_model(list(carry.values()))
    ranges = fit(RANGE.split(), lambda values: trials["pore"].range_losses(model, [RangeModel(*values)])[0])

    shoes = []
    for own, others in hidden:
        if len(tests := shoe_tests([own]).query("kind == 'LOT'")):
            # With the pore pressure that was predicted there, as in use.
            grid = SparseGrid(own.rows.well, own.rows.settings, own.rows.md[own.rows.index(tests.md)])
            transfer = PressureTransfer(Blend([Match(grid, each.rows) for each in others]), others)
            tests["overpressure"] = np.nan_to_num(transfer.pore_witnesses.estimate(model).value)
            shoes.append((shoe_sites(tests), shoe_sites(shoe_tests(others).query("kind == 'LOT'"))))

    def leak_off_errors(values: list[float]) -> np.ndarray:
        model = ShoeModel(Decay(*values[:6]), *values[6:])
        return np.abs(np.concatenate([model.estimate(*known, sites) - met for (sites, met), known in shoes]))

    leak_off = fit([f"LEAK_OFF_{name}" for name in SHOE.split()], lambda values: leak_off_errors(values).mean())
    factors = np.concatenate([scatter_factor(sites.stress, sites.overpressure) for (sites, _), _ in shoes])
    leak_off["LEAK_OFF_ERROR"] = round(np.quantile(leak_off_errors(list(leak_off.values())) / factors, 0.8) / P90, 3)
    if arguments.write:
        table = Path(constants.__file__)
        text = table.read_text("utf-8")
        for name, value in (carry | ranges | leak_off).items():
            text = re.sub(rf"^{name} = _row\([^,]+", f"{name} = _row({value:g}", text, flags=re.MULTILINE)
        table.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
