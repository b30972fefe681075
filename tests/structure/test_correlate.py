"""Tops from the shape of the logs."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from command_line import run
from toy_block import Toy

from mww_plugin import InputError, check, correlate, open_block, prognose
from mww_plugin.calibration import constants
from mww_plugin.matching.alignment import _START, _posterior
from mww_plugin.matching.log_shape import first_depths


def errors(found, true):
    found, true = first_depths(found), first_depths(true)
    return np.array([abs(found[key] - true[key]) for key in true if key in found])


def test_it_finds_the_sands_that_the_prognosis_misses(toy):
    found = correlate(toy, "W3")
    depths, true, expected = map(first_depths, (found.well, toy["W3"], prognose(toy, "W3").well))
    for key in ("middle sand", "seal", "reservoir"):
        assert abs(depths[key] - true[key]) < 4 < abs(expected[key] - true[key])
    # Two like shales meet at the first top below the seabed, and the logs cannot show where.
    spreads = found.tops.set_index("top").uncertainty_m
    assert spreads["Upper Shale"] > 3 * spreads["Middle Sand"] > 0


def test_the_wells_own_tops_play_no_part(toy, opened):
    wrong = Toy()
    wrong.tables["tops"].loc[lambda table: table.well == "W3", "md_m"] += 170
    for block in (opened(wrong), opened(Toy().drop("tops", "well == 'W3'"))):
        pd.testing.assert_frame_equal(correlate(block, "W3").tops, correlate(toy, "W3").tops)


def test_a_short_well_with_only_gamma_gets_no_top_below_td(opened):
    toy = Toy()
    true = toy.tables["tops"].query("well == 'W3'").set_index("top").md_m
    toy.logs["W3"] = toy.logs["W3"].query("900 < DEPT < 1900")[["DEPT", "GR"]]
    toy.tables["wells"].loc[3, "td_md_m"] = 1900
    found = correlate(opened(toy.drop("tops", "well == 'W3'")), "W3")
    assert list(found.tops.top) == ["Cover", "Upper Shale", "Middle Sand", "Seal"]
    assert list(found.tops.md_m[2:]) == pytest.approx(list(true[2:4]), abs=20)
    assert [top.name for top in found.unlogged] == ["Upper Shale"] and "no logs to compare" in found.summary()


def test_a_deviated_well_is_compared_in_vertical_depth(toy, opened):
    slanted, stretch = Toy(), 1 / np.cos(np.radians(40))
    slanted.logs["W3"]["DEPT"] *= stretch
    slanted.tables["wells"].loc[3, "td_md_m"] = round(3000 * stretch)
    for md in (0, 3000):
        slanted.add("surveys", well="W3", md_m=md, inclination_deg=40, azimuth_deg=90)
    found = first_depths(correlate(opened(slanted), "W3").well)
    assert found["reservoir"] == pytest.approx(first_depths(toy["W3"])["reservoir"], abs=4)


def test_without_logs_it_says_what_to_do(toy):
    with pytest.raises(InputError, match=r"W3 has no gamma.*mww prognose"):
        correlate(toy, replace(toy["W3"], log_sources=()))
    with pytest.raises(InputError, match="No other well has both"):
        correlate(replace(toy, wells=[replace(well, picks=()) for well in toy]), "W3")


def test_the_command_writes_tops_that_a_block_reads(toy_folder, toy, tmp_path):
    bare = Toy().drop("tops", "well == 'W3'")
    folder, out = bare.write(tmp_path / "block"), tmp_path / "suggested.csv"
    assert run("correlate", folder, "--well", "W3", "--out", out).returncode == 0
    pd.concat([bare.tables["tops"], pd.read_csv(out)]).to_csv(folder / "tops.csv", index=False)
    assert np.median(errors(open_block(folder)["W3"], toy["W3"])) < 4


def test_check_lists_a_pick_that_the_logs_contradict_and_no_other(toy, opened):
    assert "contradicted top" not in set(check(toy).findings.topic)
    wrong = Toy()
    tops = wrong.tables["tops"]
    row = tops.query("well == 'W2' and top == 'Middle Sand'").index[0]
    tops.loc[row, "md_m"] -= 120
    (found,) = check(opened(wrong)).findings.query("topic == 'contradicted top'").itertuples()
    assert (found.well, found.row) == ("W2", row + 2) and "Middle Sand is picked at" in found.message


def test_the_alignment_is_the_sum_over_every_path():
    rows, width, opens, lasts = 3, 4, constants.SHAPE_GAP, constants.SHAPE_GAP_LASTS
    likelihood = np.random.default_rng(0).uniform(0.2, 3, (rows, 1, width)).astype(np.float32)

    def move(start, waited, end, waits):
        pause = lasts if waited else opens
        if waits:
            return pause * (end == start)
        skip = opens * (1 - lasts) * lasts ** (end - start) * (end >= start)
        return (1 - pause) * (skip + (1 - opens) * (end == start + 1))

    expected, states = np.zeros((rows, width)), list(product(range(width), (False, True)))
    for first, *path in product(range(width), *[states] * rows):
        weight, state = np.exp(-first / _START), (first, False)
        for row, (cell, waits) in enumerate(path):
            weight *= move(*state, cell, waits) * (1 if waits else likelihood[row, 0, cell])
            state = cell, waits
        expected[range(rows), [cell for cell, _ in path]] += weight
    found = _posterior(likelihood)[:, 0]
    np.testing.assert_allclose(found / found.sum(1, keepdims=True), expected / expected.sum(1, keepdims=True), 1e-4)


def test_real_wells_are_picked_far_better_than_they_are_prognosed(real_data):
    block = open_block(real_data / "data/blocks/troll")
    found, expected = (
        np.concatenate([errors(job(block, well).well, well) for well in block]) for job in (correlate, prognose)
    )
    assert np.median(found) < 0.3 * np.median(expected) and np.mean(found <= 10) > 0.45
