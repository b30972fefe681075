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
from mww_plugin.common.cache import cache_folder
from mww_plugin.common.messages import Cancelled
from mww_plugin.common.progress import quiet
from mww_plugin.learning import libraries
from mww_plugin.learning.lstm import design
from mww_plugin.learning.lstm.design import CURVES, DESIGNS, PRESSURES, STEPS
from mww_plugin.learning.lstm.samples import INPUTS, STEP_INPUTS, WellSamples, windows
from mww_plugin.learning.lstm.steps import without_drift
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.lstm import choice as lstm_choice
from mww_plugin.workflows.lstm import training as lstm_training
from mww_plugin.workflows.lstm.profile import in_order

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
    return lstm_training.gather_steps(study, study.usable(logs=False)[0])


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


def shipped_has_seen(monkeypatch, *wells):
    model = lstm_choice.shipped_model()
    card = model.card.model_copy(update={"wells": {name: name.lower().replace("w", "w ") for name in wells}})
    monkeypatch.setattr(lstm_choice, "shipped_model", lambda: replace(model, card=card))


def invented_wells(count, miss):
    """`miss` gives each curve's departure from the physics, from the inputs."""
    generator, wells = np.random.default_rng(0), []
    for number in range(count):
        inputs = generator.uniform(1, 2, (STEPS, len(STEP_INPUTS)))
        physics = {name: np.full(STEPS, level) for name, level in zip(CURVES, (0.2, 0.5, 0.9), strict=True)}
        labels = {name: np.column_stack([physics[name] + each] * 2) for name, each in miss(inputs, generator).items()}
        wells.append(
            WellSamples(
                f"I{number}", f"i{number}", inputs, physics, dict.fromkeys(CURVES, np.full((STEPS, 2), 0.4)), labels
            )
        )
    return wells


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


@pytest.mark.parametrize(("preset", "activation"), [("paper", "relu"), ("paper", "tanh"), ("default", "relu")])
def test_onnx_and_keras_agree(preset, activation):
    from mww_plugin.learning.lstm.export import to_onnx
    from mww_plugin.learning.lstm.member import Member
    from mww_plugin.learning.lstm.network import build_network

    generator = np.random.default_rng(0)
    settings = DESIGNS[preset]["pore"].model_copy(update={"activation": activation})
    network = build_network(preset, settings, 6, 0)
    network.set_weights([generator.normal(0, 0.2, each.shape) for each in network.get_weights()])
    inputs = [generator.uniform(-0.5, 1.5, (300, *each.shape[1:])).astype(np.float32) for each in network.inputs]
    for column, expected in enumerate(np.moveaxis(network(inputs).numpy(), -1, 0)):
        exported = Member("pore", None, to_onnx(network, settings, column)).output(*inputs)
        assert np.ptp(expected) > 0.3 and np.abs(exported - expected.ravel()).max() < 1e-5


def test_the_same_seed_gives_the_same_model_in_another_process(block, saved, tmp_path):
    done = cli("train", "lstm", block.folder, "--without", "W0", "--out", tmp_path)
    assert done.returncode == 0 and "Share of the LSTM's correction" in done.stdout, done.stderr
    assert (tmp_path / "model.json").read_text() == (saved / "model.json").read_text()  # it has each network's hash
    assert {"correlations", "physics_weights", "losses", "importance"} == {each.stem for each in tmp_path.glob("*.png")}


def test_another_seed_gives_another_network(samples):
    from mww_plugin.learning.lstm.fitting import fit_members

    settings = DESIGNS["default"]["pore"]
    first, second = (
        fit_members("default", CURVES, settings, samples, (), seed=each, progress=quiet) for each in (1, 2)
    )
    assert first[0].onnx != second[0].onnx


def test_it_learns_from_what_lies_below_and_leaves_noise_alone():
    def miss(inputs, generator):
        """Mud is heavier where the next step down is remote. Pore pressure misses at random."""
        below = np.roll(inputs[:, STEP_INPUTS.index("remoteness")], -1)
        return {"pore": generator.normal(0, 0.05, STEPS), "mud": 0.3 * (below - 1.5), "leak_off": np.full(STEPS, 0.1)}

    hidden, *wells = invented_wells(300, miss)
    model = train(wells)
    assert np.abs(model.predict(hidden)["mud"] - hidden.labels["mud"][:, 0]).mean() < 0.5 * 0.075
    cards = model.card.pressures
    assert cards["mud"].share >= 0.8 and cards["pore"].share <= 0.2 and cards["leak_off"].share == 0
    assert model.card.inputs[np.argmax(cards["mud"].importance)] == "remoteness"


def test_the_loss_counts_misses_and_disorder_but_not_a_limit_that_is_met():
    from mww_plugin.learning.lstm.network import miss_and_disorder

    def loss(pore, mud, leak_off, pore_record=(0.1, np.inf), overburden=1.0):
        targets = [
            [pore, 0.4, *pore_record, overburden],
            [mud, 0.4, mud, mud, np.nan],
            [leak_off, 0.4, leak_off, leak_off, np.nan],
        ]
        return miss_and_disorder(np.float32([[targets]]), np.zeros((1, 1, 3), np.float32)).numpy().tolist()

    assert loss(0.3, 0.4, 0.8) == [0, 0, 0]
    assert loss(0.3, 0.4, 0.8, pore_record=(0.1, 0.1)) == pytest.approx([0.2, 0, 0])
    assert loss(0.5, 0.4, 0.1) == pytest.approx([0.1, 0.3, 0])
    assert loss(0.3, 0.4, 0.8, overburden=0.25) == pytest.approx([0.05, 0, 0])
    assert loss(-0.1, 0.4, 0.8, pore_record=(-0.1, -0.1)) == pytest.approx([0.1, 0, 0])


def test_a_flow_test_is_only_a_lower_limit(opened):
    toy = Toy()
    toy.drop("tests", "well == 'W1' and kind != 'LOT'")
    toy.drop("mud", "well == 'W1'")
    toy.add("tests", well="W1", kind="DST", md_m=2500, emw_sg=1.3)
    toy.add("tests", well="W1", kind="RFT", md_m=1500, emw_sg=1.1)
    study = Study(opened(toy))
    (well,) = (each for each in lstm_training.gather_steps(study, study.usable(logs=False)[0]) if each.well == "W1")
    measured, flowed = well.labels["pore"][well.labelled("pore")]
    assert (
        measured[0] == measured[1] and flowed[0] - measured[0] == pytest.approx(0.2, abs=0.02) and flowed[1] == np.inf
    )


def test_the_fashion_of_some_years_is_not_learned():
    fashions = iter([0.1] * 150 + [-0.1] * 150)
    wells = without_drift(invented_wells(300, lambda *_: dict.fromkeys(CURVES, next(fashions))))
    for well in (wells[10], wells[290]):
        assert np.allclose(well.labels["mud"], 0.5) and not np.allclose(well.labels["pore"], 0.2)


def test_the_card_and_the_folds(trained):
    card = trained.model.card
    assert list(card.wells) == ["W1", "W2", "W3", "W4", "W5"] and card.seed == 0
    folds = sorted(member.fit.held_out for member in trained.model.members["pore"])
    assert folds == [("W1", "W2"), ("W3",), ("W4",), ("W5",)]
    assert len({member.fit.scaling for member in trained.model.members["pore"]}) == 4
    assert len(trained.scores) == 15 and trained.physics_weights.shape == (6, 3)
    assert trained.importance.shape == (len(STEP_INPUTS), 3)
    assert any("ignores" in each and "offsets' age" in each for each in trained.warnings)


def test_a_correction_stays_in_range_and_rebuilds_the_window(block, trained):
    physics = mww.predict(block, "W0", mud=1.4).profile
    result = mww.predict(block, "W0", method="lstm", model=with_shares(trained, 1.0), mud=1.4)
    profile = result.profile
    assert_consistent(profile)
    for name in ("pore", "mud_weight"):
        assert profile[f"{name}_physics_sg"].equals(physics[f"{name}_sg"])
        assert (profile[f"{name}_sg"] - physics[f"{name}_sg"]).abs().max() > 0.001, name
    normal = physics.pore_sg - physics.hydrostatic_sg < 1e-6
    assert normal.sum() > 100 and np.allclose(profile.pore_sg[normal], physics.pore_sg[normal])
    for kept in ("pore_low_sg", "pore_high_sg", "shmin_sg", "fracture_sg"):
        assert np.allclose(profile[kept], physics[kept], equal_nan=True)
    assert (profile.stability[profile.lower_sg > 1.401] == "unstable").all()
    assert "pore 100%" in result.summary() and result.manifest()["model"]["share_used"]["pore"] == 1


def test_the_shipped_model_needs_neither_logs_nor_tensorflow(tmp_path):
    toy = Toy()
    toy.logs.clear()
    predict = (
        "predict",
        toy.write(tmp_path / "block"),
        "--target",
        "W0",
        "--method",
        "lstm",
        "--out",
        tmp_path / "out",
    )
    done = cli(*predict, program=WITHOUT_TENSORFLOW)
    assert done.returncode == 0 and "Norwegian Offshore Directorate" in done.stdout, done.stderr
    profile = pd.read_csv(tmp_path / "out" / "profile.csv")
    assert 0.001 < (profile.mud_weight_sg - profile.mud_weight_physics_sg).abs().max() < 0.2


def test_a_block_that_the_shipped_model_misjudges_gets_less_of_it(opened):
    toy = Toy(peaks=(1.45,) * 12)
    result = mww.predict(opened(toy), "W0", method="lstm")
    assert result.lstm.pressures["mud"].share < 0.5 * lstm_choice.shipped_model().card.pressures["mud"].share


def test_a_target_that_the_shipped_model_has_seen_gets_another_or_gsm_and_is_told(block, opened, monkeypatch):
    assert "34/10-35" in lstm_choice.shipped_model().card.wells
    shipped_has_seen(monkeypatch, "W1")
    result = mww.predict(block, "W2", method="lstm")
    assert list(result.lstm.wells) == ["W0", "W3", "W4", "W5"]
    assert any(
        note.severity == "decision" and "W1, which shares hole with W2, so another" in note.text
        for note in result.notes
    )
    few = opened(Toy(peaks=(1.45, 1.35, 1.55)))
    result = mww.predict(few, "W1", method="lstm")
    assert result.method == "gsm" and result.profile.equals(mww.predict(few, "W1").profile)
    assert any(note.severity == "decision" and "gsm, with no LSTM" in note.text for note in result.notes)
    monkeypatch.setattr(libraries, "can_train", lambda: False)
    assert "needs TensorFlow" in " ".join(mww.predict(opened(Toy()), "W1", method="lstm").warnings)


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
    assert mww.predict(opened(Toy()), "W6", method="lstm").profile.lstm_out_of_range.mean() < 0.1


def test_the_papers_network_replaces_the_physics_and_cannot_pass_its_range(block, paper, tmp_path):
    result = mww.predict(block, "W0", method="lstm", model=paper.save(tmp_path))
    assert result.method == "lstm_paper" and len(result.chosen.used) == 1
    assert_consistent(result.profile)
    (member,) = paper.model.members["pore"]
    deep = result.profile.query("md_m > 600")
    assert 1.2 < deep.pore_sg.max() <= member.fit.label_range[1]
    assert paper.model.card.pressures["pore"].error("network") < 0.6 * paper.model.card.pressures["pore"].error("mean")
    assert any("ignores" in each and "shallow resistivity" in each for each in result.warnings)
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
        ("mud_2.onnx", None, "mud_2.onnx is damaged"),
        ("model.json", None, "holds no model.json"),
        ("model.json", lambda content: content[:200], "model.json is damaged"),
        ("model.json", lambda content: b"[]", "model.json is damaged"),
        ("model.json", lambda content: content.replace(b'"share":', b'"share":7'), "model.json is damaged.*share"),
        ("model.json", lambda content: content.replace(b'"burial",', b""), "model.json is damaged.*inputs"),
        ("model.json", lambda content: content.replace(b'_version":2', b'_version":3'), "model.json is of format 3"),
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


def test_the_offsets_model_is_cached_on_their_content(block, trained, opened, monkeypatch, tmp_path):
    trainings = []
    monkeypatch.setattr(lstm_choice, "train_on", lambda _, wells, *a, **k: trainings.append(wells) or trained.model)
    monkeypatch.setattr(lstm_choice, "KEPT_MODELS", 2)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    shipped_has_seen(monkeypatch, "W0", "W1")

    def trains(block, target="W0", **options):
        trainings.clear()
        mww.predict(block, target, method="lstm", **options)
        return bool(trainings)

    toy = five_wells_and_a_sidetrack()
    toy.tables["tops"].loc[2, "md_m"] += 20
    assert trains(block) and not trains(opened(toy)) and not trains(block, offsets=["W3", "W4"])
    (entry,) = (cache_folder() / "models").iterdir()
    (entry / "pore_1.onnx").write_bytes(b"")
    assert trains(block) and not trains(block)
    toy.tables["mud"].loc[toy.tables["mud"].well == "W4", "mud_weight_sg"] += 0.01
    assert trains(opened(toy)) and trains(block, settings={"block": {"shmax_ratio": 1.1}})
    assert trains(block, "W1") and [each.name for each in trainings[0]] == ["W0", "W3", "W4", "W5"]
    monkeypatch.setattr(lstm_choice, "product_digest", lambda: "another release")
    assert trains(mww.open_block(block.folder), "W1") and len(list((cache_folder() / "models").iterdir())) == 2
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    assert trains(block)


def test_the_search_keeps_wells_whole_and_its_best_draw(block, monkeypatch, tmp_path):
    from mww_plugin.learning.lstm import search

    space = {name: [value] for name, value in DESIGNS["default"]["pore"].model_dump().items()} | {"epochs": [1, 10]}
    monkeypatch.setattr(search, "SPACE", space)
    folds, fit = [], search.fit_members
    monkeypatch.setattr(search, "fit_members", lambda *a, **k: folds.append({w.well for w in a[3]}) or fit(*a, **k))
    trained = mww.train_lstm(block, search=2, without=["W0"])
    assert len(folds) == 6 and all(("W1" in fold) == ("W2" in fold) and len(fold) < 5 for fold in folds)
    for card in trained.model.card.pressures.values():
        assert card.design == card.search[0].design and card.search[0].error < card.search[1].error
    assert "search.png" in json.loads((trained.save(tmp_path) / "run.json").read_text())["files"]


def test_validation_trains_without_the_hidden_well(block, trained, paper, monkeypatch, tmp_path):
    seen = []

    def train_on(study, wells, preset, **options):
        seen.append("".join(each.name[1] for each in wells))
        return paper.model if preset == "paper" else with_shares(trained, 1.0).model

    monkeypatch.setattr(lstm_training, "train_on", train_on)
    shipped_has_seen(monkeypatch, *block.names)
    validation = mww.validate(block, methods=["lstm", "gsm", "lstm_paper"])
    assert seen[::2] == seen[1::2] == ["12345", "0345", "01245", "01235", "01234"]
    assert validation.methods == ("gsm", "lstm_paper", "lstm") and "the same as gsm" in validation.summary()
    scores = validation.scores.query("well == 'W0' and quantity == 'pore_sg' and reference == 'post_drill'")
    assert scores.mae.nunique() == 3
    validation.plot()
    validation.plot("W0")


def test_nothing_of_a_well_that_is_left_out_reaches_the_model(opened, trained, monkeypatch):
    shipped_has_seen(monkeypatch, "W0")
    toy = five_wells_and_a_sidetrack()
    toy.logs["W0"]["DT"] *= 1.2
    toy.tables["tests"].loc[toy.tables["tests"].well == "W0", "emw_sg"] += 0.1
    assert (
        mww.predict(opened(toy), "W0", method="lstm").lstm.pressures["mud"].scores
        == trained.model.card.pressures["mud"].scores
    )
