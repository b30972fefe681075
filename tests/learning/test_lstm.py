"""The LSTM, trained by real TensorFlow on small synthetic blocks."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.common.messages import Cancelled
from mww_plugin.common.progress import quiet
from mww_plugin.learning import cache
from mww_plugin.learning.lstm import design
from mww_plugin.learning.lstm.design import DESIGNS, PRESSURES
from mww_plugin.learning.lstm.ordering import in_order
from mww_plugin.learning.lstm.samples import INPUTS, windows
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.lstm import choice as lstm_choice
from mww_plugin.workflows.lstm import training as lstm_training

WITHOUT_TENSORFLOW = (
    "import sys; sys.modules.update(dict.fromkeys(['tensorflow', 'keras', 'onnx', 'sklearn']));"
    "from mww_plugin.cli import main; main()"
)


def five_wells_and_a_sidetrack():
    """W1 and W2 share hole. No well has shallow resistivity, and W3 has a long gap in every log."""
    toy = Toy(peaks=(1.45, 1.35, 1.55, 1.4, 1.5, 1.3))
    toy.tables["wells"]["parent_well"] = ["", "W1", "W1", "", "", ""]
    logs = toy.logs["W3"]
    logs.loc[logs.DEPT.between(1500, 1800), ["DT", "RHOB", "GR", "RT"]] = np.nan
    return toy


@pytest.fixture(scope="module", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    return mww.open_block(five_wells_and_a_sidetrack().write(tmp_path_factory.mktemp("block")))


@pytest.fixture(scope="module")
def trained(block):
    return mww.train_lstm(block, without=["W0"])


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    return trained.save(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def samples(block):
    study = Study(block)
    return lstm_training.gather_samples(study, study.usable()[0], "default")[0]


@pytest.fixture(scope="module")
def paper(block):
    """Table 1's networks, for fewer epochs."""
    with pytest.MonkeyPatch.context() as patch:
        for name, settings in DESIGNS["paper"].items():
            patch.setitem(DESIGNS["paper"], name, settings.model_copy(update={"epochs": 6}))
        yield mww.train_lstm(block, preset="paper", without=["W0"])


def cli(*arguments, program="from mww_plugin.cli import main; main()"):
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


def train(wells):
    from mww_plugin.learning.lstm.training import train_model

    return train_model("default", wells, wells, {well.well: well.parent_key for well in wells}, seed=0, progress=quiet)


def with_shares(trained, share):
    card = trained.model.card
    pressures = {name: each.model_copy(update={"share": share}) for name, each in card.pressures.items()}
    return replace(trained, model=replace(trained.model, card=card.model_copy(update={"pressures": pressures})))


def assert_consistent(profile):
    known = profile[profile.stability != "unknown"].rename(columns=lambda name: name.removesuffix("_sg"))
    assert len(known) > 0.95 * len(profile)
    chains = ["hydrostatic pore shmin fracture", "pore_high pore_worst overburden", "lower mud_weight", "upper shmin"]
    chains += [f"{name}_low {name} {name}_high" for name in (*PRESSURES, "shmin", "fracture")]
    for chain in [*chains, "upper breakdown", "collapse collapse_intact"]:
        assert np.diff(known[chain.split()].to_numpy()).min() > -1e-6, chain
    assert np.allclose(known.lower, np.maximum(known.pore, known.collapse))
    assert np.allclose(known.pore_mpa, known.pore * known.tvd_m * 0.00980665)


def test_the_papers_preset_is_table_1():
    table = [
        (32, 128, 0.4, 0.001, 0.001, 128, 70),
        (32, 64, 0.4, 0.1, 0.001, 128, 50),
        (64, 32, 0.2, 0.1, 0.001, 32, 70),
    ]
    assert [tuple(each.model_dump().values()) for each in DESIGNS["paper"].values()] == [
        (*row, "relu") for row in table
    ]
    sequence, terms = windows(np.arange(20 * 12.0).reshape(20, 12), np.array([15]))
    assert design.LOOKBACK == 10 and len(INPUTS["paper"]) == 12
    assert sequence[0, :, 0].tolist() == list(range(6 * 12, 16 * 12, 12)) and sequence.shape == (1, 10, 6)
    assert terms.tolist() == [list(range(15 * 12 + 6, 16 * 12))]


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_onnx_and_keras_agree(activation):
    from mww_plugin.learning.lstm.export import to_onnx
    from mww_plugin.learning.lstm.member import Member
    from mww_plugin.learning.lstm.network import build_network

    generator, settings = (
        np.random.default_rng(0),
        DESIGNS["paper"]["pore"].model_copy(update={"activation": activation}),
    )
    network = build_network(settings, 6, 0)
    network.set_weights([generator.normal(0, 0.2, each.shape) for each in network.get_weights()])
    inputs = windows(generator.uniform(-0.5, 1.5, (300, 12)), np.arange(300))
    expected = network(list(inputs)).numpy()[:, 0]
    assert np.ptp(expected) > 0.3
    assert np.abs(Member("pore", None, to_onnx(network, settings)).output(*inputs) - expected).max() < 1e-5


def test_the_same_seed_gives_the_same_model_in_another_process(block, saved, tmp_path):
    done = cli("train", "lstm", block.folder, "--without", "W0", "--out", tmp_path)
    assert done.returncode == 0 and "Share of the LSTM's correction" in done.stdout, done.stderr
    assert (tmp_path / "model.json").read_text() == (saved / "model.json").read_text()  # it has each network's hash
    assert {"correlations", "physics_weights", "losses", "importance"} == {each.stem for each in tmp_path.glob("*.png")}


def test_another_seed_gives_another_network(samples):
    from mww_plugin.learning.lstm.fitting import fit_member

    settings = DESIGNS["default"]["pore"]
    first, second = (
        fit_member("default", "pore", settings, samples[:1], (), seed=each, progress=quiet) for each in (1, 2)
    )
    assert first.onnx != second.onnx


def test_it_learns_a_planted_bias_and_leaves_noise_alone(samples):
    gamma, generator = INPUTS["default"].index("gamma"), np.random.default_rng(0)

    def planted(well):
        """Breakdown is higher than the physics says in shale, and lower in sand. Collapse misses at random."""
        labels = dict(well.physics)
        labels["breakdown"] = labels["breakdown"] + np.where(well.inputs[:, gamma] > 70, 0.06, -0.06)
        labels["collapse"] = labels["collapse"] + generator.normal(0, 0.05, len(well.inputs))
        return replace(well, labels={name: labels[name] + 0 * well.labels[name] for name in labels})

    hidden, *wells = map(planted, samples)
    model = train(wells)
    misses = (model.predict(hidden)["breakdown"] - hidden.labels["breakdown"])[hidden.labelled]
    assert np.abs(misses).mean() < 0.4 * 0.06
    cards = model.card.pressures
    assert cards["breakdown"].share >= 0.8 and cards["collapse"].share <= 0.2 and cards["pore"].share == 0
    assert model.card.inputs[np.argmax(cards["breakdown"].importance)] in ("gamma", "breakdown less Sv")


def test_the_card_and_the_folds(trained):
    card = trained.model.card
    assert list(card.wells) == ["W1", "W2", "W3", "W4", "W5"] and card.seed == 0
    folds = sorted(member.fit.held_out for member in trained.model.members["pore"])
    assert folds == [("W1", "W2"), ("W3",), ("W4",), ("W5",)]
    assert len({member.fit.scaling for member in trained.model.members["pore"]}) == 4
    assert len(trained.scores) == 15 and trained.physics_weights.shape == (6, 3)
    assert any("ignores" in each and "shallow resistivity" in each for each in trained.warnings)


def test_a_correction_stays_in_range_and_rebuilds_the_window(block, trained):
    physics = mww.predict(block, "W0", mud=1.4).profile
    result = mww.predict(block, "W0", method="lstm", model=with_shares(trained, 1.0), mud=1.4)
    profile = result.profile
    assert_consistent(profile)
    for name in PRESSURES:
        assert profile[f"{name}_physics_sg"].equals(physics[f"{name}_sg"])
        assert (profile[f"{name}_sg"] - physics[f"{name}_sg"]).abs().max() > 0.002
        for case in (f"{name}_low_sg", f"{name}_high_sg"):
            assert np.allclose(profile[case], physics[case], equal_nan=True)
    assert (profile.stability[profile.lower_sg > 1.401] == "unstable").all()
    margin = 1.4 - profile.collapse_sg[physics.collapse_sg > 0.5]
    clear = margin[(margin.abs() > 0.002) & (margin < 0.1)]
    assert len(clear) > 50 and ((profile.safety_factor[clear.index] > 1) == (clear > 0)).all()
    assert "pore 100%" in result.summary() and result.manifest()["model"]["share_used"]["pore"] == 1


def test_a_network_that_learned_nothing_changes_nothing(block, trained):
    physics = mww.predict(block, "W0").profile
    result = mww.predict(block, "W0", method="lstm", model=with_shares(trained, 0.0))
    pd.testing.assert_frame_equal(result.profile[physics.columns], physics)
    assert "did not beat the physics" in result.summary()


def test_the_networks_cannot_cross_the_pressures():
    physics = {"pore": [1.2, 1.2, 1.2], "collapse": [1.5, 1.5, 1.7], "breakdown": [1.6, 1.6, 1.6]}
    profile = pd.DataFrame({f"{name}_sg": values for name, values in physics.items()})
    profile = profile.assign(hydrostatic_sg=1.03, shmin_sg=1.55, overburden_sg=2.0)
    answers = {"pore": [0.9, 1.9, 1.2], "collapse": [1.4, 1.7, 1.5], "breakdown": [1.7, 1.5, 1.8]}
    kept = pd.DataFrame(in_order(profile, {name: np.array(values) for name, values in answers.items()}))
    assert kept.iloc[0].tolist() == pytest.approx([1.03, 1.4, 1.7])
    assert 1.2 < kept.pore[1] < 1.55 and 1.5 < kept.collapse[1] < kept.breakdown[1] < 1.6
    assert kept.collapse[2] > kept.breakdown[2]


def test_depths_beyond_the_training_are_flagged_and_left_to_the_physics(opened, trained):
    toy = five_wells_and_a_sidetrack()
    toy.tables["wells"].loc[0, "td_md_m"] = 3600
    toy.tables["tops"].loc[toy.tables["tops"].well == "W0", "md_m"] *= 1.2
    result = mww.predict(opened(toy), "W0", method="lstm", model=with_shares(trained, 1.0))
    deep = result.profile.query("md_m > 3350 and stability != 'unknown'")
    assert len(deep) > 50 and deep.lstm_out_of_range.all() and (deep.lstm_out_of_range_input != "").all()
    assert np.allclose(deep.pore_sg, deep.pore_physics_sg)
    assert "outside the LSTM's training" in [text.get_text() for text in result.plot().legends[0].get_texts()]
    result.plot("network")
    assert any("outside its training range" in each for each in result.warnings)
    assert mww.predict(opened(Toy()), "W6", method="lstm", model=trained).profile.lstm_out_of_range.mean() < 0.5


def test_the_papers_network_replaces_the_physics_and_cannot_pass_its_range(block, paper, tmp_path):
    result = mww.predict(block, "W0", method="lstm", model=paper.save(tmp_path))
    assert result.method == "lstm_paper" and len(result.chosen.used) == 1
    assert_consistent(result.profile)
    (member,) = paper.model.members["pore"]
    deep = result.profile.query("md_m > 600")
    assert 1.2 < deep.pore_sg.max() <= member.fit.label_range[1]
    assert paper.model.card.pressures["pore"].error("network") < 0.6 * paper.model.card.pressures["pore"].error("mean")
    assert any("highest that it was trained on" in each for each in result.warnings)


def test_a_saved_model_predicts_without_tensorflow_and_training_says_how_to_get_it(block, trained, tmp_path):
    model = with_shares(trained, 1.0)
    predict = ("predict", block.folder, "--target", "W0", "--method", "lstm", "--out", tmp_path / "out")
    done = cli(*predict, "--model", model.save(tmp_path / "model"), program=WITHOUT_TENSORFLOW)
    assert done.returncode == 0, done.stderr
    expected = mww.predict(block, "W0", method="lstm", model=model).profile.pore_sg
    assert np.allclose(pd.read_csv(tmp_path / "out" / "profile.csv").pore_sg, expected, atol=1e-4, equal_nan=True)
    done = cli("train", "lstm", block.folder, "--out", tmp_path / "new", program=WITHOUT_TENSORFLOW)
    assert done.returncode == 1 and "make setup" in done.stderr and "Traceback" not in done.stderr


def test_a_model_that_saw_the_target_or_its_hole_is_refused(block, saved):
    with pytest.raises(mww.InputError, match="trained on W2, the target"):
        mww.predict(block, "W2", method="lstm", model=saved)
    for parent in ("W1", "W2", "W4"):
        sidetracked = block.with_well(replace(block["W0"], parent=parent))
        with pytest.raises(mww.InputError, match="shares hole with W0"):
            mww.predict(sidetracked, "W0", method="lstm", model=saved)
    with pytest.raises(mww.InputError, match="gsm uses no model"):
        mww.predict(block, "W0", model=saved)
    with pytest.raises(mww.InputError, match="paper's preset"):
        mww.predict(block, "W0", method="lstm_paper", model=saved)


@pytest.mark.parametrize(
    ("name", "damage", "complaint"),
    [
        ("pore_1.onnx", lambda content: content[:200], "pore_1.onnx is damaged"),
        ("collapse_2.onnx", None, "collapse_2.onnx is damaged"),
        ("model.json", None, "holds no model.json"),
        ("model.json", lambda content: content[:200], "model.json is damaged"),
        ("model.json", lambda content: b"[]", "model.json is damaged"),
        ("model.json", lambda content: content.replace(b'"share": ', b'"share": 7'), "model.json is damaged.*share"),
        ("model.json", lambda content: content.replace(b'"gamma",', b""), "model.json is damaged.*inputs"),
        ("model.json", lambda content: content.replace(b'_version": 1', b'_version": 2'), "model.json is of format 2"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_by_name(block, saved, tmp_path, name, damage, complaint):
    path = shutil.copytree(saved, tmp_path / "model") / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(mww.InputError, match=complaint):
        mww.predict(block, "W0", method="lstm", model=path.parent)


def test_too_few_wells_are_counted(block):
    with pytest.raises(mww.InputError, match="needs 4 wells besides the target, and there are 3"):
        mww.train_lstm(block, without=["W0", "W2"])
    with pytest.raises(mww.InputError, match="needs 3 wells besides the target, and there are 2"):
        mww.train_lstm(block, preset="paper", without=["W0", "W1", "W3"])
    with pytest.raises(mww.InputError, match="no preset 'best'"):
        mww.train_lstm(block, preset="best")


def test_a_cancelled_training_leaves_the_earlier_model_whole(block, trained, saved):
    def cancel_at(words):
        def progress(share, text):
            if words in text:
                raise Cancelled

        return progress

    before = {path.name: path.read_bytes() for path in saved.iterdir()}
    with pytest.raises(Cancelled):
        mww.train_lstm(block, without=["W0"], progress=cancel_at("epoch 2")).save(saved)
    with pytest.raises(Cancelled):
        with_shares(trained, 0.5).save(saved, progress=cancel_at("Drawing"))
    assert {path.name: path.read_bytes() for path in saved.iterdir()} == before


def test_the_offsets_model_is_cached_on_their_content(block, trained, opened, monkeypatch):
    trainings = []
    monkeypatch.setattr(lstm_choice, "train_on", lambda _, wells, *a, **k: trainings.append(wells) or trained.model)
    monkeypatch.setattr(cache, "KEPT_MODELS", 2)

    def trains(block, target="W0", **options):
        trainings.clear()
        mww.predict(block, target, method="lstm", **options)
        return bool(trainings)

    toy = five_wells_and_a_sidetrack()
    toy.tables["tops"].loc[2, "md_m"] += 20
    assert trains(block) and not trains(opened(toy)) and not trains(block, offsets=["W3", "W4"])
    (entry,) = cache.model_folder().iterdir()
    (entry / "pore_1.onnx").write_bytes(b"")
    assert trains(block) and not trains(block)
    toy.logs["W4"]["DT"] += 0.01
    assert trains(opened(toy)) and trains(block, settings={"block": {"shmax_ratio": 1.1}})
    assert trains(block, "W1") and [each.name for each in trainings[0]] == ["W0", "W3", "W4", "W5"]
    monkeypatch.setattr(lstm_choice, "product_digest", lambda: "another release")
    assert trains(block, "W1") and len(list(cache.model_folder().iterdir())) == 2
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert trains(block)


def test_the_search_keeps_wells_whole_and_its_best_draw(block, monkeypatch, tmp_path):
    from mww_plugin.learning.lstm import search

    space = {name: [value] for name, value in DESIGNS["default"]["pore"].model_dump().items()} | {"epochs": [1, 10]}
    monkeypatch.setattr(search, "SPACE", space)
    folds, fit = [], search.fit_member
    monkeypatch.setattr(search, "fit_member", lambda *a, **k: folds.append({w.well for w in a[3]}) or fit(*a, **k))
    trained = mww.train_lstm(block, search=2, without=["W0"])
    assert len(folds) == 18 and all(("W1" in fold) == ("W2" in fold) and len(fold) < 5 for fold in folds)
    for card in trained.model.card.pressures.values():
        assert card.design == card.search[0].design and card.search[0].error < card.search[1].error
    assert "search.png" in json.loads((trained.save(tmp_path) / "run.json").read_text())["files"]


def test_validation_trains_without_the_hidden_well(block, trained, paper, monkeypatch, tmp_path):
    seen = []

    def train_on(study, wells, preset, **options):
        seen.append("".join(each.name[1] for each in wells))
        return paper.model if preset == "paper" else with_shares(trained, 1.0).model

    monkeypatch.setattr(lstm_training, "train_on", train_on)
    validation = mww.validate(block, methods=["lstm", "gsm", "lstm_paper"])
    assert seen[::2] == seen[1::2] == ["12345", "0345", "01245", "01235", "01234"]
    assert validation.methods == ("gsm", "lstm_paper", "lstm") and "the same as gsm" in validation.summary()
    scores = validation.scores.query("well == 'W0' and quantity == 'pore_sg' and reference == 'post_drill'")
    assert scores.mae.nunique() == 3
    validation.plot()
    validation.plot("W0")


def test_nothing_of_a_well_that_is_left_out_reaches_the_model(opened, trained):
    toy = five_wells_and_a_sidetrack()
    toy.logs["W0"]["DT"] *= 1.2
    toy.tables["tests"].loc[toy.tables["tests"].well == "W0", "emw_sg"] += 0.1
    assert mww.predict(opened(toy), "W0", method="lstm").lstm == trained.model.card
