import numpy as np
import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin as mww


def pooled(validation, reference, quantity):
    return validation.scores.query("well == 'all' and reference == @reference and quantity == @quantity").set_index(
        "method"
    )


def test_a_wells_score_is_that_of_a_prediction_made_without_it_and_its_sidetracks(opened):
    toy = Toy(peaks=(1.4, 1.5, 1.3, 1.45, 1.35))
    toy.tables["wells"]["parent_well"] = ["", "W1", "W1", "", ""]
    scores = mww.validate(opened(toy), methods=["gsm"]).scores
    tests = toy.tables["tests"].query("well == 'W1' and kind == 'RFT'")
    for name in toy.tables:
        toy.drop(name, "well == 'W2'")
    del toy.logs["W2"]
    error = mww.predict(opened(toy), "W1").profile.set_index("md_m").pore_sg[tests.md_m].to_numpy() - tests.emw_sg
    row = scores.query("well == 'W1' and quantity == 'pore_sg' and reference == 'measured'").iloc[0]
    expected = (3, error.abs().mean(), np.sqrt((error**2).mean()), 100 * (error.abs() / tests.emw_sg).mean())
    assert tuple(row[["samples", "mae", "rmse", "mape"]]) == pytest.approx(expected)


def test_the_summary_says_where_the_depth_copy_wins(opened, tmp_path):
    toy = Toy(peaks=(1.4, 1.4, 1.4))
    toy.logs = dict.fromkeys(toy.logs, toy.logs["W0"])  # the tops now mislead, and a copy by depth is exact
    validation = mww.validate(opened(toy))
    assert "WORSE than the depth copy" in next(line for line in validation.summary().splitlines() if "Sonic" in line)
    validation.save(tmp_path / "out")
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    assert " ".join(scores) == "well method quantity reference samples mae rmse mape r2 in_band"
    assert set(scores.method) == {"depth", "gsm_paper", "gsm"} and len(list((tmp_path / "out").glob("*.png"))) == 4


def test_one_well_cannot_be_validated(opened):
    with pytest.raises(mww.InputError, match="two drilled wells"):
        mww.validate(opened(Toy(peaks=(1.4,))))


def test_the_example_against_its_truth(tmp_path):
    validation = mww.validate(mww.open_block(mww.make_example(tmp_path / "block", seed=7)), methods=["depth", "gsm"])
    pore = pooled(validation, "truth", "pore_sg")
    assert pore.mae["gsm"] < min(0.05, (1 - 0.3043) * pore.mae["depth"])
    for quantity in ("collapse_sg", "breakdown_sg"):
        scores = pooled(validation, "truth", quantity)
        assert scores.mae["gsm"] < scores.mae["depth"]
