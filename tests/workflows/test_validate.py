import numpy as np
import pandas as pd
import pytest
from command_line import run
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.workflows.validation.scores import resampled_ratio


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
    assert set(scores.method) == {"depth", "gsm_paper", "gsm"} and len(list((tmp_path / "out").glob("*.png"))) == 5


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


def dated(peaks, spuds):
    toy = Toy(peaks=peaks)
    began = pd.to_datetime(pd.Series(spuds))
    toy.tables["wells"]["spud_date"] = began.dt.strftime("%Y-%m-%d")
    toy.tables["wells"]["end_date"] = (began + pd.Timedelta(days=90)).dt.strftime("%Y-%m-%d")
    return toy


def test_by_date_a_well_is_predicted_only_from_those_finished_before_it_began(opened):
    # W3 was still being drilled when W2 began, and W4 has no dates.
    toy = dated((1.3, 1.35, 1.4, 1.7, 1.7), ["1990-01-01", "1992-01-01", "1995-02-01", "1995-01-01", None])
    validation = mww.validate(opened(toy), methods=["gsm"], by_date=True, jobs=1)
    assert [trial.well for trial in validation.trials] == ["W1", "W2", "W3"]
    assert "no end_date in wells.csv: W4" in validation.summary() and "was finished: W0" in validation.summary()
    tests = toy.tables["tests"].query("well == 'W2' and kind == 'RFT'")
    for name in toy.tables:
        toy.drop(name, "well > 'W2'")
    del toy.logs["W3"], toy.logs["W4"]
    error = mww.predict(opened(toy), "W2").profile.set_index("md_m").pore_sg[tests.md_m].to_numpy() - tests.emw_sg
    row = validation.scores.query("well == 'W2' and quantity == 'pore_sg' and reference == 'measured'").iloc[0]
    assert row.mae == pytest.approx(error.abs().mean())


def test_going_by_date_names_the_columns_that_it_lacks(toy_folder, tmp_path):
    done = run("validate", toy_folder, "--by-date", "--out", tmp_path / "out")
    assert done.returncode and "spud_date" in done.stderr and "end_date" in done.stderr


def test_a_block_with_no_logs_is_scored_and_its_ranges_counted(opened, tmp_path):
    toy = Toy(peaks=(1.4, 1.5, 1.3, 1.45, 1.35, 1.9))
    toy.logs = {}
    block = opened(toy)
    validation = mww.validate(block, methods=["depth", "gsm"], jobs=1)
    sides = []
    for test in toy.tables["tests"].query("kind == 'RFT'").itertuples():
        row = mww.predict(block, test.well).profile.set_index("md_m").loc[test.md_m]
        sides.append((test.emw_sg < row.pore_low_sg, test.emw_sg > row.pore_high_sg))
    row = validation.ranges.query("method == 'gsm' and quantity == 'pore_sg' and reference == 'measured'").iloc[0]
    assert (row.below, row.above) == pytest.approx(tuple(np.mean(sides, axis=0))) and row.above > 0
    assert row.inside_low < row.inside < row.inside_high
    ratio = validation.ratios.query("quantity == 'pore_sg'").iloc[0]
    errors = pooled(validation, "measured", "pore_sg").mae
    assert ratio.low < ratio.ratio == pytest.approx(errors["gsm"] / errors["depth"]) and ratio.ratio < ratio.high
    summary = (validation.save(tmp_path / "out", units="field") / "summary.txt").read_text()
    assert "Sonic" not in summary and "Norwegian North Sea" in summary and "under the high pore pressure" in summary
    assert pd.read_csv(tmp_path / "out" / "ranges.csv").width.tolist() == pytest.approx(
        (validation.ranges.width * 8.3454).tolist(), abs=1e-3
    )


def test_a_sample_is_spread_keeps_sidetracks_with_their_parents_and_loses_no_offset(opened):
    toy = Toy(peaks=(1.4, 1.5, 1.3, 1.45, 1.35))
    toy.tables["wells"]["parent_well"] = ["", "", "W1", "", ""]
    block = opened(toy)
    whole, some = (mww.validate(block, methods=["depth", "gsm"], sample=each, jobs=1) for each in (None, 2))
    assert [trial.well for trial in some.trials] == ["W1", "W2", "W4"] and set(some.ratios.wells) == {2}
    own = [each.scores.query("well == 'W4'").reset_index(drop=True) for each in (whole, some)]
    pd.testing.assert_frame_equal(*own)


def test_the_interval_of_a_ratio_holds_the_true_one_about_95_times_in_100():
    random, held = np.random.default_rng(1), []
    for _ in range(200):
        copy = random.gamma(4, 1, 40)
        _, low, high = resampled_ratio(0.8 * copy * random.gamma(8, 1 / 8, 40), copy)
        held.append(low < 0.8 < high)
    assert 0.88 < np.mean(held) < 0.99
    assert resampled_ratio(copy[::-1], copy) == resampled_ratio(copy[::-1], copy)
