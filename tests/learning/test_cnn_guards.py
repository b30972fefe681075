"""Tables and models that could mislead the CNN's reader. Nothing is trained."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from test_cnn import ROCK, cases

import mww_plugin as mww
from mww_plugin.common.resources import resource
from mww_plugin.formats.tables.table import Table
from mww_plugin.learning.saved import digest
from mww_plugin.workflows.cnn.samples import table_rows

HEADER, ROW = ",".join(["name", *ROCK]), ",".join(map(str, ROCK.values()))


def with_card(**changes):
    shipped = mww.open_cnn()
    return replace(shipped, model=replace(shipped.model, card=shipped.model.card.model_copy(update=changes)))


@pytest.mark.parametrize("extra", ["", f"# a comment, with a comma\n{HEADER}\n"])
def test_no_row_is_dropped_for_its_name(tmp_path, extra):
    (tmp_path / "in.csv").write_text(f"{HEADER}\n#1,{ROW}\n{extra}Name,{ROW}\n")
    assert list(mww.stability(tmp_path / "in.csv").table.name) == ["#1", "Name"]


def test_a_blocks_table_keeps_its_comments():
    table = Table("tops.csv", b"well,md_m\n#A,1\nWell,MD (m),\nWell,2\n")
    assert [row.cells for row in table] == [["Well", "2"]]


def test_only_another_scored_table_is_replaced(tmp_path):
    out, profile = tmp_path / "out.csv", tmp_path / "profile.csv"
    for _ in range(2):
        mww.stability(cases({}).assign(cnn_review="mine"), attention=True).save(out)
    profile.write_text("md_m,cnn_stability\n1,stable\n")
    again = mww.stability(out)
    for path in (out, profile):
        with pytest.raises(mww.InputError, match="so it is kept"):
            again.save(path)
    assert again.table.cnn_review[0] == "mine" and again.table.filter(like="attention").empty


def test_a_pore_gradient_is_not_taken_for_a_pressure():
    shallow = {"tvd_m": 1200, "sv_mpa": 26, "shmax_mpa": 23, "shmin_mpa": 21}
    with pytest.raises(mww.InputError, match=r"row 2: pore_mpa .* a gradient in sg"):
        mww.stability(cases(shallow | {"pore_mpa": 1.5}))
    assert len(mww.stability(cases(shallow | {"pore_mpa": 3.5})).table) == 1


def test_pore_pressure_is_never_guessed_and_a_guess_is_never_likely_stable():
    table = mww.stability(cases({"pore_mpa": None}, {"poisson": None}, {})).table
    assert list(table.cnn_stability) == ["unknown", "critical", "stable"] and np.isnan(table.cnn_p_stable[0])
    assert table.cnn_p_stable[1] == 0 and table.cnn_p_critical[1] + table.cnn_p_unstable[1] == pytest.approx(1)


def test_weights_in_another_file_are_not_read(tmp_path, monkeypatch):
    import onnx

    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(resource("cnn"), tmp_path / "model")
    onnx.save_model(onnx.load(folder / "cnn.onnx"), "split.onnx", save_as_external_data=True, location="weights.bin")
    shutil.copy("split.onnx", folder / "cnn.onnx")
    saved = json.loads((folder / "model.json").read_text()) | {"sha256": digest((folder / "cnn.onnx").read_bytes())}
    (folder / "model.json").write_text(json.dumps(saved))
    with pytest.raises(mww.InputError, match="cannot be run"):
        mww.open_cnn(folder)


def test_a_well_that_only_calibrated_the_inputs_may_not_be_predicted(toy):
    from mww_plugin.workflows.cnn.profile import blind_cnn

    for informed_by in ({"W0": "W0"}, {"gone": "W0"}):
        with pytest.raises(mww.InputError, match="may not predict W0"):
            blind_cnn(with_card(informed_by=informed_by), toy, toy["W0"])
    assert blind_cnn(with_card(informed_by={"W1": "W1"}), toy, toy["W0"])


def test_a_model_says_so_wherever_it_meets_a_well_that_it_learned_from(toy, tmp_path):
    model = with_card(wells=("W1",))
    for well in ("W1", "W2"):
        said = [note.severity for note in mww.analyse(toy, well, cnn=model).notes if "learned from well" in note.text]
        cases({}).assign(well=well).to_csv(tmp_path / "cases.csv", index=False)
        warned = "learned from well W1" in " ".join(mww.stability(tmp_path / "cases.csv", model=model).warnings)
        assert (said, warned) == ((["caution"], True) if well == "W1" else ([], False))


@pytest.mark.parametrize(("auc", "severity"), [(0.55, "caution"), (0.8, "detail")])
def test_its_skill_is_said_once_and_held_against_the_simple_chance(toy, auc, severity):
    scores = mww.open_cnn().model.card.scores["cnn"]
    aucs = {"cnn": auc, "physics": 0.6, "blend": 0.85}
    model = with_card(origin="block", scores={name: scores.model_copy(update={"auc": aucs[name]}) for name in aucs})
    (note,) = [note for note in mww.predict(toy, "W0", cnn=model).notes if "skill" in note.text]
    assert note.severity == severity and "0.85" in note.text and "and more" not in note.text


def test_rows_left_out_calibrate_nothing_and_take_their_whole_family():
    logged = np.arange(10.0, 22)
    table = cases(*[{}] * 12).assign(
        ucs_mpa=logged,
        measured_ucs_mpa=[*2 * logged[:10], np.nan, np.nan],
        stability="stable",
        well=list("AAABCDDDDDEF"),
        parent_well=["", "", "", "A", "B", *[""] * 5, "F", "E"],
        use=[*["true"] * 5, *["false"] * 5, "true", "true"],
    )
    rows, _ = table_rows(table, ["C"])
    assert list(rows.well) == ["E", "F"] and list(rows.ucs_mpa) == [20, 21] and rows.parent_key.nunique() == 1


def test_inputs_that_no_well_gives_are_warned_of(toy):
    encoding = mww.open_cnn().model.card.encoding.model_copy(update={"unused": ("salinity_mg_l", "yield_point_pa")})
    for model, warned in ((None, False), (with_card(encoding=encoding), True)):
        assert ("uses rop_m_h," in " ".join(mww.predict(toy, "W0", cnn=model).warnings)) == warned


@pytest.mark.parametrize("delimiter", ",;")
def test_formulas_are_saved_as_text_and_numbers_as_numbers(tmp_path, delimiter):
    names = ["=1+1", "-2+3", "@a", "+b", "=5", "-1.5e-3", "+4", "a-b=c"]
    cases(*[{}] * 8).assign(last=names).set_axis(names).to_csv(tmp_path / "in.csv", sep=delimiter, index_label="name")
    scored = mww.stability(tmp_path / "in.csv")
    saved = pd.read_csv(scored.save(tmp_path / "out.csv"), sep=delimiter)
    assert list(saved.name) == list(saved["last"]) == [*("'" + each for each in names[:5]), *names[5:]]
    assert list(scored.table.name) == names


@pytest.mark.parametrize("first", [True, None])
def test_true_is_not_a_number(first):
    with pytest.raises(mww.InputError, match="mud_weight_sg: 'True' is not a number"):
        mww.stability(cases({"mud_weight_sg": first}, {"mud_weight_sg": True}))


def test_a_card_without_its_scores_is_damaged(tmp_path):
    path = shutil.copytree(resource("cnn"), tmp_path / "model") / "model.json"
    saved = json.loads(path.read_text())
    saved["card"] |= {"origin": "table", "scores": {"cnn": saved["card"]["scores"]["cnn"]}}
    path.write_text(json.dumps(saved))
    with pytest.raises(mww.InputError, match=r"damaged.*scores lack physics"):
        mww.open_cnn(path.parent)
