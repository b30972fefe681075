"""The bars on real wells, scored by the outside blind test's own functions."""

import importlib.util
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mww_plugin as mww

BLOCKS = ("sleipner", "tampen", "troll")


@pytest.fixture(scope="module")
def blind_test(real_data):
    specification = importlib.util.spec_from_file_location("blind_test", real_data / "tools" / "blind_test.py")
    module = sys.modules["blind_test"] = importlib.util.module_from_spec(specification)
    exec(specification.loader.get_code("blind_test"), vars(module))
    return module


def test_the_blind_scores(real_data, blind_test):
    compared = {}
    for name in BLOCKS:
        folder = real_data / "data" / "blocks" / name
        block, wells = mww.open_block(folder), list(blind_test.read_wells(folder))
        compared[name] = [
            blind_test.compare(
                well, [other for other in wells if other is not well], mww.predict(block, well.name).profile
            )
            for well in wells
        ]
    compared["pooled"] = [well for name in BLOCKS for well in compared[name]]
    scores = {
        name: blind_test.score(*(pd.concat(tables, ignore_index=True) for tables in zip(*wells, strict=True)))
        for name, wells in compared.items()
    }
    # The defaults are fitted to a whole basin, not to these blocks, whose ratios are uncertain by about 0.1.
    every_block = {"broken_rows": (0, 0), "unknown_share": (0, 0.03), "mud_below_pore": (0, 0.05)}
    every_block |= {f"{name}_answered": (0.98, 1) for name in ("sonic", "leak_off", "mud", "pore")}
    bars = {
        "sleipner": every_block | {"sonic_ratio": (0, 0.58)},
        "tampen": every_block
        | {
            "sonic_ratio": (0, 0.69),
            "heavy_mud_foreseen": (0.82, 1),
            "heavy_mud_minus_pore": (0, 0.22),
            "heavy_mud_over_worst": (-1, 0.2),
        },
        "troll": every_block | {"sonic_ratio": (0, 0.69), "pore_median": (1.0, 1.1)},
        "pooled": {
            "leak_off_ratio": (0, 0.96),
            "mud_ratio": (0, 0.9),
            "leak_off_in_band": (0.68, 0.9),
            "leak_off_band_width": (0, 0.28),
            "upper_above_leak_off": (0, 0.08),
            "mud_in_window": (0.92, 1),
            "pore_band_width": (0, 0.3),
            "worst_over_pore": (0, 0.5),
            "false_alarms": (0, 0.1),
        },
    }
    missed = {
        (block, score): scores[block][score]
        for block, limits in bars.items()
        for score, (lowest, highest) in limits.items()
        if not lowest <= scores[block][score] <= highest
    }
    assert not missed


def test_a_sand_has_no_more_pressure_than_the_mud_that_drilled_it(real_data):
    block = mww.open_block(real_data / "data" / "blocks" / "tampen")
    profile = mww.analyse(block, "34/10-35").profile
    assert profile.pore_sg[profile.md_m.between(3450, 3495)].max() < 1.39


def test_every_volve_bore_gets_a_window_that_holds_its_measured_pressures(real_data, blind_test):
    block, points = mww.open_block(real_data / "data" / "blocks" / "volve"), []
    draupne = []
    assert len(block.wells) == 14
    for well in block.wells:
        alone = replace(
            block, wells=tuple(each for each in block.wells if each is well or each.parent_key != well.parent_key)
        )
        profile = mww.predict(alone, well.name).profile
        assert not blind_test.broken_rows(profile).any(axis=None)
        assert (profile.upper_sg > profile.lower_sg).mean() > 0.95
        if "F-" in well.name:
            inside = profile[profile.formation.str.startswith("Draupne")]
            draupne += list(inside.collapse_sg > np.interp(inside.md_m, well.mud.md_m, well.mud.mud_weight_sg))
        tests = well.tests[well.tests.kind.isin(["RFT", "MDT"])]
        rows = profile.iloc[np.searchsorted(profile.md_m, tests.md_m)]
        points.append(rows.assign(measured=tests.pressure_mpa.to_numpy() / (0.00980665 * rows.tvd_m)))
    assert len(draupne) > 300 and np.mean(draupne) <= 0.2
    points = pd.concat(points)
    assert len(points) == 103 and (points.measured - points.pore_sg).abs().mean() < 0.08
    assert (points.measured > points.pore_high_sg).mean() <= 0.05 and (points.measured <= points.mud_weight_sg).all()


def test_the_chance_of_enlarged_hole_is_calibrated_and_tells_the_real_holes_apart(real_data):
    score = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "scores" / "score_collapse.py"))
    samples = [each for name in BLOCKS for each in score["blind_samples"](real_data / "data" / "blocks" / name, {})]
    found = score["scores"](pd.concat(samples, ignore_index=True))
    assert found.samples > 5000 and found.chance_auc >= 0.69 and abs(found.mean_chance - found.enlarged) <= 0.05
