"""The shipped CNN: against the physics, on tables, and down a well."""

import importlib.util
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_block import G, Toy

import mww_plugin as mww
from mww_plugin.common.resources import resource
from mww_plugin.learning.cnn.generator import generate
from mww_plugin.learning.cnn.inputs import CLASSES, COLUMNS, OPERATIONAL, PARAMETERS
from mww_plugin.workflows.cnn.profile import stability_view

# Its window runs from the pore pressure, 1.19 sg, to the minimum stress, 1.77 sg.
ROCK = dict(zip(COLUMNS, (3000, 69, 58, 52, 60, 35, 50_000, 1.45, 10, 30, 0.25, 12, 0), strict=True))
ANSWERS = ["cnn_stability", "cnn_safety_factor", "cnn_collapse_sg"]


def cases(*changes):
    return pd.DataFrame([ROCK | each for each in changes])


@pytest.fixture(scope="module")
def lossy(tmp_path_factory):
    toy = Toy(peaks=(1.45, 1.35, 1.55)).add("tests", well="W1", kind="loss", md_m=2000, emw_sg=1.6)
    return mww.open_block(toy.write(tmp_path_factory.mktemp("lossy")))


def r2(wanted, given):
    return 1 - np.mean((wanted - given) ** 2) / np.var(wanted)


def test_the_shipped_model_is_small_and_copies_the_physics_on_fresh_cases():
    from sklearn.metrics import f1_score

    drawn, labels = generate(10_000, seed=2024)
    scored = mww.stability(pd.DataFrame(drawn)).table
    given = scored.cnn_stability.map(CLASSES.index)
    assert np.mean(given == labels.stability) >= 0.96
    assert f1_score(labels.stability, given, average="macro") >= 0.95
    assert (
        r2(labels.collapse, scored.cnn_collapse_sg) > 0.99 and r2(labels.safety_factor, scored.cnn_safety_factor) > 0.99
    )
    assert scored.cnn_out_of_range.mean() < 0.005
    assert sum(each.stat().st_size for each in resource("cnn").iterdir()) < 2_000_000
    assert "learned from physics, not from wells" in mww.open_cnn().summary()


def test_generated_cases_span_the_depths_regimes_and_classes():
    drawn, labels = generate(2000, seed=1)
    rows = pd.DataFrame(drawn)
    regimes = (rows.sv_mpa < rows.shmax_mpa).astype(int) + (rows.sv_mpa < rows.shmin_mpa)
    assert regimes.value_counts(normalize=True).reindex(range(3)).min() > 0.15
    assert rows.tvd_m.min() < 550 and rows.tvd_m.max() > 8950 and set(rows.inclination_deg) >= {0, 90}
    assert np.bincount(labels.stability).min() > 150
    assert rows.equals(pd.DataFrame(generate(2000, seed=1)[0]))


def test_it_agrees_with_the_independent_solver(real_data):
    specification = importlib.util.spec_from_file_location("brute_force", real_data / "physics/brute_force.py")
    solver = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(solver)
    solver.THETA = np.arange(0, 180, 2.0)
    uniform, rows = np.random.default_rng(5).uniform, []
    for number in range(90):  # drawn otherwise than the training cases
        tvd, sv, pore = uniform(1000, 8000), uniform(2.1, 2.55), uniform(1.0, 1.8)
        least, greatest = np.sort(uniform(*(((0.5, 0.5), 1), ((0.65, 1), (1, 1.5)), (1, (1.2, 1.6)))[number % 3], 2))
        mpa, friction, poisson, inclination = G * tvd, uniform(18, 42), uniform(0.15, 0.4), uniform(0, 90)
        stresses = [mpa * (pore + ratio * (sv - pore)) for ratio in (1, greatest, least, 0)]
        ucs = uniform(5, 20 + tvd / 50)
        walls = [
            solver.Wall(*stresses, 0, inclination, azimuth, poisson, ucs, friction, 0, 1, 0)
            for azimuth in range(0, 91, 15)
        ]
        collapse = max(wall.collapse("mohr_coulomb") for wall in walls) / mpa
        lower = max(pore, collapse)
        upper = min(stresses[0], stresses[2], *(wall.initiation() or 0 for wall in walls)) / mpa
        for mud in uniform(max(min(lower, upper) - 0.2, 0.9), min(max(lower, upper) + 0.2, 2.8), 12):
            sheared = [
                any(wall.width(mpa * (mud + step), "mohr_coulomb", breakout=False) > 0 for wall in walls)
                for step in (-0.05, 0, 0.05)
            ]
            critical = sheared[1] or not lower + 0.03 <= mud <= upper - 0.06
            truth = CLASSES[critical if lower <= mud <= upper else 2]
            clear = np.abs(mud - np.array([lower, lower + 0.03, upper - 0.06, upper])).min() >= 0.05
            values = (tvd, *stresses[:3], ucs, stresses[3], 30_000, mud, 10, friction, poisson, 15, inclination)
            rows.append((*values, collapse, truth, clear and len(set(sheared)) == 1))
    scored = mww.stability(pd.DataFrame(rows, columns=[*COLUMNS, "collapse", "truth", "clear"])).table
    fit, right = r2(scored.collapse, scored.cnn_collapse_sg), scored.cnn_stability == scored.truth
    missed = (scored.cnn_stability[scored.truth == "unstable"] == "stable").mean()
    print(
        f"R2 {fit:.4f}; called stable {missed:.2%}; right {right[scored.clear].mean():.2%}, of all {right.mean():.2%}"
    )
    print(scored.groupby("truth").clear.agg(["size", "sum"]))
    assert fit >= 0.98 and missed <= 0.01 and right[scored.clear].mean() >= 0.95


def test_classes_follow_the_mud_and_nothing_turns_on_what_the_physics_ignores():
    scored = mww.stability(cases(*({"mud_weight_sg": each} for each in (1.1, 1.205, 1.45, 1.74, 1.9))), attention=True)
    table = scored.table
    assert list(table.cnn_stability) == ["unstable", "critical", "stable", "critical", "unstable"]
    assert table[[f"cnn_p_{name}" for name in CLASSES]].sum(axis=1).to_numpy() == pytest.approx(1)
    assert table.filter(like="cnn_attention").stack().between(0, 1).sum() == 5 * 12
    assert "learned from physics, not from wells" in scored.summary()
    same = mww.stability(cases({}, {"salinity_mg_l": 250_000, "rop_m_h": 200, "yield_point_pa": 1})).table
    assert len(same[[*ANSWERS, "cnn_out_of_range"]].round(5).drop_duplicates()) == 1
    without = mww.stability(cases({}).drop(columns=list(OPERATIONAL)))
    assert without.table.cnn_stability[0] == "stable" and "salinity_mg_l, yield_point_pa" in without.warnings[0]


def test_incomplete_impossible_and_unfamiliar_rows_are_marked():
    deep = {name: 4 * ROCK[name] for name in COLUMNS[:6]}
    expected = [
        ({}, "stable", ""),
        ({"rop_m_h": None}, "stable", ""),
        ({"poisson": None}, "critical", "filled in: poisson"),
        ({"poisson": None, "ucs_mpa": -999.25}, "unknown", "too few values. missing: ucs_mpa poisson"),
        ({"mud_weight_sg": None}, "unknown", "too few values. missing: mud_weight_sg"),
        ({"tvd_m": None}, "unknown", "too few values. missing: tvd_m"),
        ({"pore_mpa": 55}, "unknown", "pore pressure exceeds the minimum stress"),
        ({"shmin_mpa": 60}, "unknown", "shmin_mpa exceeds shmax_mpa"),
        (deep, "stable", "out of range: tvd_m"),
        ({"friction_deg": 62}, "stable", "out of range: friction_deg"),
    ]
    table = mww.stability(cases(*(each[0] for each in expected))).table
    assert list(zip(table.cnn_stability, table.cnn_note, strict=True)) == [each[1:] for each in expected]
    assert list(table.cnn_collapse_sg.isna()) == list(table.cnn_stability == "unknown")
    assert list(np.flatnonzero(table.cnn_out_of_range == 1)) == [8, 9]
    assert list(mww.stability(cases({"tvd_m": None})).table.cnn_stability) == ["unknown"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sv_mpa": 69e6}, r"row 3: sv_mpa of 6.9e\+07 .* probably in Pa"),
        ({"pore_mpa": 5076}, "row 3: pore_mpa .* probably in psi"),
        ({"shmin_mpa": 1.77}, "row 3: shmin_mpa .* a gradient in sg"),
        ({"tvd_m": 9843}, "row 3: sv_mpa .* the depth is in feet"),
        ({"ucs_mpa": 6e7}, "row 3: ucs_mpa .* probably in Pa"),
        ({"mud_weight_sg": 12.1}, "row 3: mud_weight_sg .* probably in ppg"),
        ({"mud_weight_sg": 1450}, "row 3: mud_weight_sg .* probably in kg/m3"),
        ({"friction_deg": 0.52}, "row 3: friction_deg .* radians"),
        ({"poisson": 25}, "row 3: poisson .* percent"),
        ({"ucs_mpa": np.inf}, "row 3: ucs_mpa"),
        ({"ucs_mpa": "hard"}, "row 3: ucs_mpa: 'hard' is not a number"),
    ],
)
def test_a_wrong_unit_is_refused_with_its_row_and_cause(change, message):
    with pytest.raises(mww.InputError, match=message):
        mww.stability(cases({}, change))


@pytest.mark.parametrize("column", [name for name in COLUMNS if name not in OPERATIONAL])
def test_a_missing_column_is_named(column):
    with pytest.raises(mww.InputError, match=f"no column {column}"):
        mww.stability(cases({}).drop(columns=column))


def test_tables_as_people_save_them(tmp_path):
    plain = cases({}, {"mud_weight_sg": 1.1}).assign(remark=["a, b", "007"])
    wanted = mww.stability(plain).table[ANSWERS]
    field = plain.assign(tvd_m=plain.tvd_m / 0.3048, sv_mpa=plain.sv_mpa / 0.00689475729)
    texts = {
        "field.csv": field.rename(columns={"tvd_m": "TVD (ft)", "sv_mpa": "sv_psi"}).to_csv(index=False),
        "excel.csv": "\ufeffMy cases\r\n" + plain.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
        "blank.csv": plain.drop(columns="remark").to_csv(index=False).replace("\n", "\r\n\r\n"),
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        mww.stability(tmp_path / name).save(tmp_path / "first.csv")
        mww.stability(tmp_path / "first.csv").save(tmp_path / "out.csv")  # its own columns are replaced
        saved = pd.read_csv(tmp_path / "out.csv", **({"sep": ";", "decimal": ","} if name == "excel.csv" else {}))
        pd.testing.assert_frame_equal(saved[ANSWERS], wanted, atol=1e-4)
        assert name == "blank.csv" or list(saved.remark) == ["a, b", "007"]
    with pytest.raises(mww.InputError, match="so it is kept"):
        mww.stability(plain).save(tmp_path / "field.csv")
    for content, message in ((",".join(COLUMNS), "has no rows"), ("", "has no rows"), ("a,b\n1,2", "column tvd")):
        (tmp_path / "bad.csv").write_text(content)
        with pytest.raises(mww.InputError, match=message):
            mww.stability(tmp_path / "bad.csv")
    with pytest.raises(mww.InputError, match="cannot be read"):
        mww.stability(tmp_path / "absent.csv")


def test_a_measurement_outranks_a_calibrated_log_which_outranks_a_correlation():
    logged = np.array([10, 15, 20, 25, 30, 12, np.nan])
    rows = cases(*[{}] * 7).assign(ucs_mpa=logged, estimated_ucs_mpa=18.0)
    for measured, used, said in (
        ([20, 30, 40, 50, 60], [24, 18], "by a factor of 2.00"),
        ([50, 20, 60, 25, 30], [12, 18], "not over 0.7"),
    ):
        scored = mww.stability(rows.assign(measured_ucs_mpa=[*measured, np.nan, np.nan]))
        wanted = mww.stability(rows.assign(ucs_mpa=[*measured, *used])).table
        assert scored.table[ANSWERS].equals(wanted[ANSWERS]) and said in scored.warnings[0]


def test_the_commands_need_neither_tensorflow_nor_scikit_learn(toy_folder, tmp_path):
    cases({}).to_csv(tmp_path / "cases.csv", index=False)
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["tensorflow", "keras", "sklearn", "onnx"]))
from mww_plugin.cli import app, main
app(["stability", "cases.csv", "--out", "scored.csv"], standalone_mode=False)
app(["predict", {str(toy_folder)!r}, "--target", "W0", "--out", "result", "--cnn-at", "8000ft"], standalone_mode=False)
sys.argv = ["mww", "train", "cnn", "cases.csv", "--out", "model"]
main()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("Error: Training needs TensorFlow"), done.stderr
    assert "The CNN learned from physics, not from wells" in done.stdout
    assert (tmp_path / "scored.csv").read_text().startswith(",".join([*COLUMNS, *ANSWERS]))
    assert (tmp_path / "result/stability.png").exists() and "CNN_STABILITY" in (
        tmp_path / "result/profile.las"
    ).read_text()


def test_down_a_well_it_follows_the_physics_and_is_empty_where_that_is(opened):
    toy = Toy(peaks=(1.45, 1.35, 1.55))
    toy.tables["wells"].loc[0, "td_md_m"] = 4500
    block = opened(toy)
    result = mww.predict(block, "W0", mud=1.3)
    profile = result.profile
    unknown = profile.stability == "unknown"
    assert unknown.any() and (unknown == (profile.cnn_stability == "unknown")).all()
    assert (unknown == profile.cnn_collapse_sg.isna()).all() and (unknown == profile.cnn_safety_factor.isna()).all()
    deep = profile[~unknown & (profile.md_m > 600)]
    assert (deep.cnn_collapse_sg - deep.collapse_sg).abs().mean() < 0.02
    assert ((deep.cnn_stability == "unstable") == (deep.stability == "unstable")).mean() > 0.97
    assert (profile.cnn_out_of_range[profile.tvd_m.between(200, 450)] == 1).all()
    assert set(ANSWERS) <= set(mww.analyse(block, "W1").profile)

    view = stability_view(result, 2000)
    classes = view["map"]["classes"].reshape(len(view["map"]["md_m"]), -1)
    level = np.abs(view["map"]["md_m"] - 2000).argmin()
    lower, upper = profile.set_index("md_m").loc[view["map"]["md_m"][level], ["lower_sg", "upper_sg"]]
    assert view["map"]["weight_sg"][classes[level] < 2][[0, -1]] == pytest.approx([lower, upper], abs=0.02)
    assert (classes[-1] == 3).all() and list(result.attention(2000).index) == list(PARAMETERS)
    with pytest.raises(mww.InputError, match="outside well W0"):
        result.attention(9000)


@pytest.mark.parametrize("mud", [None, 1.3, 1.62])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"lower_margin_sg": 0.12, "upper_margin_sg": 0.15},
        {"lower_margin_sg": 0.0, "upper_margin_sg": 0.0, "strength_factor": 2.0},
        {"collapse_method": "mogi_coulomb", "breakout_width_deg": 60, "strength_factor": 0.5},
    ],
)
def test_it_is_asked_what_the_physics_is_asked(lossy, settings, mud):
    result = mww.predict(lossy, "W0", mud=mud, settings={"block": settings})
    deep = result.profile.query("md_m > 600 and stability != 'unknown'")
    assert (deep.cnn_stability == deep.stability).mean() > 0.96
    assert (deep.cnn_collapse_sg - deep.collapse_sg).abs().mean() < 0.01


def test_the_class_down_a_well_is_still_the_networks_own(lossy):
    """A network that reads every strength as far lower must disagree."""
    shipped = mww.open_cnn()
    encoding = shipped.model.card.encoding
    mean = np.reshape(encoding.mean, (12, 3)) + np.outer(np.array(PARAMETERS) == "ucs_mpa", [1, 0.5, 0])
    network = replace(shipped.model.network, encoding=encoding.model_copy(update={"mean": tuple(mean.ravel())}))
    profile = mww.predict(lossy, "W0", cnn=replace(shipped, model=replace(shipped.model, network=network))).profile
    assert ((profile.cnn_stability == "unstable") & (profile.stability != "unstable")).mean() > 0.1
