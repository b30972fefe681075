"""The result folder and the command line."""

import json
import subprocess
import sys

import lasio
import numpy as np
import pandas as pd
import pyogrio
import pytest
from command_line import run
from toy_block import Toy

import mww_plugin as mww

CONTRACT = """md_m tvd_m tvdss_m formation lithology offset_count sonic_us_ft density_g_cm3 gamma_api vshale ucs_mpa
friction_deg youngs_mpa poisson overburden_sg hydrostatic_sg pore_mpa pore_sg pore_low_sg pore_high_sg pore_worst_sg
pore_worst_well pore_logs_sg pore_basis offset_mud_sg collapse_sg collapse_low_sg collapse_high_sg collapse_intact_sg
shmin_sg shmin_low_sg shmin_high_sg shmax_sg breakdown_sg breakdown_low_sg breakdown_high_sg fracture_sg
fracture_low_sg fracture_high_sg lower_sg upper_sg mud_weight_sg safety_factor stability stability_reason"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def result(toy):
    return mww.predict(toy, "W3")


@pytest.fixture(scope="module")
def saved(toy_folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("saved") / "out"
    done = run("predict", toy_folder, "--target", "w3", "--out", out)
    assert done.returncode == 0 and not done.stderr and "Narrowest window" in done.stdout
    return out


def test_the_command_line_writes_the_python_profile(saved, result):
    profile = pd.read_csv(saved / "profile.csv")
    assert set(CONTRACT.split()) <= set(profile)
    numbers = result.profile.select_dtypes("number")
    np.testing.assert_allclose(profile[list(numbers)], numbers, atol=1e-4)


def test_the_las_file_and_layers_hold_the_same_rows(saved):
    profile, las = pd.read_csv(saved / "profile.csv"), lasio.read(saved / "profile.las")
    assert las.well.WELL.value == "W3" and las.curves["PORE"].unit == "g/cm3"
    np.testing.assert_allclose(
        las.df()[["PORE", "PORE_LOGS", "UPPER"]], profile[["pore_sg", "pore_logs_sg", "upper_sg"]], atol=1e-4
    )
    info = {
        name: pyogrio.read_info(saved / "layers.gpkg", layer=name)
        for name in ("wells", "faults", "profile", "intervals")
    }
    assert info["profile"]["features"] == len(profile) and info["wells"]["features"] == 7
    assert info["intervals"]["geometry_type"] == "LineString Z" and info["profile"]["crs"] == "EPSG:23031"


def test_run_json_records_the_run(saved):
    manifest = json.loads((saved / "run.json").read_text())
    assert sorted(manifest["files"]) == sorted(contents(saved))
    assert sum(each["weight"] for each in manifest["offsets"]) == pytest.approx(1, abs=1e-3)
    assert all("shared tops" in each["reason"] for each in manifest["offsets"])
    assert len(manifest["inputs"]["logs/W0.las"]) == 64 and manifest["format_version"] == 1


def test_field_units_are_the_same_numbers(toy_folder, saved, tmp_path):
    assert (
        run("predict", toy_folder, "--target", "W3", "--out", tmp_path, "--units", "field", "--mud", "13ppg").returncode
        == 0
    )
    metric, field = pd.read_csv(saved / "profile.csv"), pd.read_csv(tmp_path / "profile.csv")
    np.testing.assert_allclose(
        field[["md_ft", "upper_ppg", "pore_psi"]],
        metric[["md_m", "upper_sg", "pore_mpa"]] * [3.28084, 8.3454, 145.0377],
        rtol=1e-3,
    )
    assert set(field.judged_mud_ppg) == {13}
    assert json.loads((tmp_path / "run.json").read_text())["mud"] == [{"md_ft": 410.105, "judged_mud_ppg": 13}]


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--target", "Nope"], "wells.csv"), (["--target", "W3", "--units", "field", "--mud", "10.5"], "needs its unit")],
)
def test_bad_input_gets_one_line_and_no_result(toy_folder, tmp_path, options, words):
    done = run("predict", toy_folder, "--out", tmp_path / "out", *options)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and words in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_rerun_replaces_only_its_own_files(result, tmp_path):
    result.save(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    result.save(tmp_path, units="field")
    assert (tmp_path / "notes.txt").read_text() == "mine" and "md_ft" in pd.read_csv(tmp_path / "profile.csv")
    (tmp_path / "run.json").unlink()
    before = contents(tmp_path)
    with pytest.raises(mww.InputError, match="not written by an earlier run"):
        result.save(tmp_path)
    assert contents(tmp_path) == before


def test_a_cancelled_save_leaves_the_earlier_result_whole(result, saved):
    def cancel(share, message):
        if share > 0:
            raise KeyboardInterrupt

    before = contents(saved)
    with pytest.raises(KeyboardInterrupt):
        result.save(saved, units="field", progress=cancel)
    assert contents(saved) == before


def test_names_stay_text(opened, tmp_path):
    toy = Toy(peaks=(1.4, 1.5))
    toy.tables["tops"] = toy.tables["tops"].replace({"Seal": "=1+1", "Cover": r"$\oops$"})
    mww.predict(opened(toy), "W0").save(tmp_path / "out")
    assert {"'=1+1", r"$\oops$"} < set(pd.read_csv(tmp_path / "out" / "profile.csv").formation)


def test_example_check_and_analyse(tmp_path):
    block = tmp_path / "block"
    assert run("example", block, "--seed", 4).returncode == 0
    assert "not empty" in run("example", block).stderr
    checked = run("check", block)
    assert checked.returncode == 0 and "14 wells: 0 errors" in checked.stdout
    assert "analysed from its own logs" in run("analyse", block, "--well", "C3", "--out", tmp_path / "out").stdout


def test_help_loads_no_heavy_library():
    code = "import sys, mww_plugin.cli; print({'numpy', 'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


@pytest.mark.parametrize("place", ["logs", "logs/result"])
def test_a_result_is_not_saved_where_its_las_file_would_be_read_as_a_log(toy, tmp_path, place):
    (tmp_path / "wells.csv").touch()
    with pytest.raises(mww.InputError, match="among a block's logs"):
        mww.predict(toy, "W1").save(tmp_path / place)
    assert not (tmp_path / "logs").exists()


def test_a_result_may_be_saved_by_a_path_that_leads_out_of_the_logs(toy, tmp_path, monkeypatch):
    (tmp_path / "wells.csv").touch()
    (tmp_path / "logs").mkdir()
    monkeypatch.chdir(tmp_path / "logs")
    mww.predict(toy, "W1").save("../result")
    assert (tmp_path / "result/profile.csv").exists()
