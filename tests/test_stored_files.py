"""What users stored with version 0.1.0 opens whole. tests/stored/README.md describes the files."""

import shutil
import tomllib
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin as mww

STORED = Path(__file__).parent / "stored" / "0.1.0"


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    folder = Toy(peaks=(1.45, 1.35, 1.55, 1.4, 1.5)).write(tmp_path_factory.mktemp("block"))
    shutil.copy(STORED / "settings.toml", folder)
    return mww.open_block(folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_setting_reaches_a_prediction(block):
    assert mww.predict(block, "W0").manifest()["settings"] == tomllib.loads((STORED / "settings.toml").read_text())


@pytest.mark.parametrize(("method", "furthest"), [("lstm", 0.1), ("lstm_paper", 0.3)])
def test_a_saved_lstm_predicts(block, method, furthest):
    """In 0.1.0 the two moved each pressure by about 0.02 and 0.12 sg on average."""
    profile = mww.predict(block, "W0", method=method, model=STORED / method).profile
    for pressure in ("pore", "collapse", "breakdown"):
        moved = (profile[f"{pressure}_sg"] - profile[f"{pressure}_physics_sg"]).abs()
        assert moved.notna().all() and 0.002 < moved.mean() < furthest, pressure
    with pytest.raises(mww.InputError, match="trained on W1"):
        mww.predict(block, "W1", method=method, model=STORED / method)


def test_a_saved_cnn_gives_the_answers_that_it_gave():
    then = pd.read_csv(STORED / "cnn_answers.csv")
    now = mww.stability(then.filter(regex="^(?!cnn_)"), model=STORED / "cnn").table
    numbers = ["cnn_safety_factor", "cnn_collapse_sg", "cnn_p_stable", "cnn_p_unstable"]
    assert now.cnn_stability.tolist() == then.cnn_stability.tolist()
    np.testing.assert_allclose(now[numbers], then[numbers], atol=1e-3)


def test_a_result_is_exported_with_its_own_numbers(tmp_path):
    mww.export(STORED / "result", "petrel", tmp_path)
    (exported,) = tmp_path.glob("*.las")
    curves, profile = lasio.read(exported).df(), pd.read_csv(STORED / "result/profile.csv")
    np.testing.assert_allclose(curves[["PORE", "LOWER", "UPPER"]], profile[["pore_sg", "lower_sg", "upper_sg"]])


def test_a_result_outlives_the_next_run_in_its_folder(block, tmp_path):
    folder = shutil.copytree(STORED / "result", tmp_path / "result")
    (folder / "sections.csv").write_text("edited by hand")
    before, block = contents(folder), block.with_well(mww.plan_well(block, "Shallow", 451000, 6500500, td=260))
    with pytest.raises(mww.InputError, match="result of `mww plan`"):
        mww.predict(block, "Shallow").save(folder)
    assert contents(folder) == before
    mww.plan(block, "Shallow").save(folder)
    assert contents(folder / "earlier-1") == before and "shoe_md_m" in pd.read_csv(folder / "sections.csv")
