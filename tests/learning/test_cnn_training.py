"""Training the stability CNN, with real TensorFlow and short recipes."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_block import Toy, las_text

import mww_plugin as mww
from mww_plugin.learning.cnn import baselines, fitting, preparation
from mww_plugin.learning.cnn.design import FINE_TUNING, LOSS_WEIGHTS, PAPER
from mww_plugin.learning.cnn.export import load_weights, to_onnx
from mww_plugin.learning.cnn.generator import generate
from mww_plugin.learning.cnn.history import Epoch, Stall, cosine_with_restarts
from mww_plugin.learning.cnn.inputs import CLASSES, SALINITY, cells_of
from mww_plugin.learning.cnn.model import Network
from mww_plugin.learning.cnn.model_files import shipped_model
from mww_plugin.learning.cnn.network import build_network
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.cnn import train as train_cnn
from mww_plugin.workflows.cnn.samples import blind_wells, hole_rows

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module", autouse=True)
def short():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(train_cnn._RECIPES, "default", replace(FINE_TUNING, epochs=10, ramp=2, averaged=1))
        patch.setitem(train_cnn._RECIPES, "paper", replace(PAPER, epochs=3, averaged=2))
        patch.setattr(baselines, "_MOST_EPOCHS", 10)
        yield


@pytest.fixture(scope="module")
def table():
    """Ten wells whose shale fails in fresh mud, of which the physics knows nothing."""
    drawn, labels = generate(3000, seed=3)
    rows = pd.DataFrame(drawn).assign(well=[f"T{each % 10}" for each in range(3000)])
    return rows.assign(stability=np.where(rows.salinity_mg_l < 100_000, "unstable", np.take(CLASSES, labels.stability)))


@pytest.fixture(scope="module")
def tuned(table):
    """With the whole recipe: an input that the shipped model learned to ignore takes some twenty epochs to count."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(train_cnn._RECIPES, "default", FINE_TUNING)
        return mww.train_cnn(table)


def test_the_papers_architecture_and_recipe():
    network = build_network(PAPER)
    kinds = [type(layer).__name__ for layer in network.layers]
    first, second = (network.get_layer(name) for name in ("backbone_separable", "backbone_deep"))
    assert (first.filters, first.kernel_size, second.filters, second.kernel_size) == (32, (2, 2), 64, (2, 2))
    assert network.inputs[0].shape[1:] == (3, 4, 1) and network.get_layer("fused").output.shape[-1] == 96
    assert [kinds.count(each) for each in ("SeparableConv2D", "BatchNormalization", "Multiply")] == [1, 2, 2]
    assert [each.shape[1:] for each in network.outputs] == [(3,), (1,), (1,), (3, 4, 1)]
    assert sorted(layer.rate for layer in network.layers if hasattr(layer, "rate")) == [0.1, 0.1, 0.5, 0.5, 0.5]
    assert (LOSS_WEIGHTS, PAPER.learning_rate, PAPER.patience) == ((1.0, 0.8, 0.8), 0.001, 15)


def test_losses_schedule_and_stopping():
    logits = np.log(np.array([[0.8, 0.1, 0.1]], np.float32))
    assert float(fitting.focal_loss(np.array([0]), logits)) == pytest.approx(-(0.2**2) * np.log(0.8), rel=1e-4)
    misses = np.array([[0.5], [3.0]], np.float32)
    assert float(fitting.smooth_l1_loss(misses, 0 * misses, 1.0)) == pytest.approx((0.125 + 2.5) / 2)
    assert [cosine_with_restarts(time, 10, 2) for time in (0, 5, 9.99, 10, 20, 30)] == pytest.approx(
        [1, 0.5, 0, 1, 0.5, 1], abs=1e-4
    )
    flat = Epoch(training=(1, 1, 1), validation=(1, 1, 1), accuracy=0.5, r2=0.5)
    for better in ({"accuracy": 0.6}, {"r2": 0.6}, {"validation": (0.9, 1, 1)}):
        stall = Stall(2)
        epochs = (flat, flat, flat.model_copy(update=better), flat, flat)
        assert [stall.reached(each) for each in epochs] == [False, False, False, False, True]


def test_the_shipped_file_goes_back_into_keras_unchanged(table):
    shipped, network = shipped_model().network, build_network(FINE_TUNING)
    load_weights(network, shipped.onnx)
    inputs = shipped.encoding.inputs(cells_of(table[:200]))
    again = Network(shipped.encoding, to_onnx(network))
    for in_keras, first, second in zip(
        network(list(inputs)), shipped.outputs(*inputs), again.outputs(*inputs), strict=True
    ):
        assert np.allclose(in_keras, first, atol=1e-3) and np.array_equal(first, second)


def test_the_papers_network_answers_in_onnx_as_in_keras():
    network, generator = build_network(PAPER), np.random.default_rng(0)
    network.set_weights([each + generator.uniform(0, 0.1, each.shape) for each in network.get_weights()])
    inputs = [generator.normal(size=(20, *each.shape[1:])).astype(np.float32) for each in network.inputs]
    exported = Network(shipped_model().network.encoding, to_onnx(network)).outputs(*inputs)
    for in_keras, in_onnx in zip(network(inputs), exported, strict=True):
        np.testing.assert_allclose(in_onnx, in_keras, rtol=1e-3, atol=1e-3)


def test_splits_are_stratified_and_keep_wells_whole():
    drawn, labels = generate(1200, seed=4)
    parts = preparation.split(preparation.LabelledCases("table", drawn, labels), 0)
    assert list(map(len, parts)) == [840, 240, 120]
    assert np.ptp([np.mean(labels.stability[part] == 1) for part in parts]) < 0.01
    for count in (3, 10):
        wells = np.arange(1200) % count
        samples = preparation.LabelledCases("block", drawn, labels, wells, wells)
        rotations = preparation.rotations(samples, 0)
        for each in (preparation.split(samples, 0), *rotations):
            assert sorted(well for part in each for well in set(wells[part])) == list(range(count))
            assert len(each.training) and len(each.validation)
        assert sorted(np.concatenate([each.test for each in rotations])) == list(range(1200))
    assert [len(set(wells[part])) for part in preparation.split(samples, 0)] == [7, 2, 1]


def test_imputation_sees_only_the_training_rows(table):
    cells = cells_of(table[:100])
    cells[:50, SALINITY], cells[50:, SALINITY], cells[[0, 99], SALINITY] = 1000, 9000, np.nan
    assert preparation.imputed(cells, np.arange(50))[[0, 99], SALINITY] == pytest.approx(1000)


def test_fine_tuning_learns_what_the_physics_cannot_know(table, tuned, tmp_path):
    scores, card = tuned.scores.set_index("method"), tuned.model.card
    assert list(scores.index) == ["cnn", "shipped", "mlp", "physics", "eaton"]
    assert scores.accuracy.cnn > scores.accuracy.physics + 0.04 and "and more than the physics" in tuned.summary()
    assert len(card.held_out) == 1 and len(card.wells) == 9 and not set(card.held_out) & set(card.wells)
    assert sum(card.split) == len(table) and len(tuned.outliers) and scores.collapse_r2.isna().all()

    folder = tuned.save(tmp_path / "model", units="field")
    files = {"cnn.onnx", "model.json", "scores.csv", "confusion.csv", "outliers.csv", "comparison.png", "curves.png"}
    assert set(json.loads((folder / "run.json").read_text())["files"]) == {*files, "run.json"}
    scored, shipped = (mww.stability(table, model=each).table for each in (folder, None))
    assert scored.equals(mww.stability(table, model=tuned).table)
    assert (scored.cnn_collapse_sg - shipped.cnn_collapse_sg).abs().mean() < 0.05
    with pytest.raises(mww.InputError, match="holds a model from `mww train cnn`"):
        mww.predict(mww.open_block(Toy(peaks=(1.4, 1.5)).write(tmp_path / "block")), "W0", method="lstm", model=folder)
    for name, content in (("cnn.onnx", b"x"), ("model.json", b"{}")):
        damaged = shutil.copytree(folder, tmp_path / name)
        (damaged / name).write_bytes(content)
        with pytest.raises(mww.InputError, match=f"{name} is damaged"):
            mww.stability(table, model=damaged)


def test_the_papers_preset_trains_from_nothing_and_repeats(table):
    rows = (
        table[:400]
        .drop(columns=["well", "rop_m_h"])
        .assign(collapse_sg=1.2 + table.poisson, safety_factor=table.poisson)
    )
    rows.loc[:1, "poisson"], rows.loc[1, "ucs_mpa"], rows.loc[2, "stability"] = np.nan, np.nan, ""
    first, second = (mww.train_cnn(rows, preset="paper", seed=7) for _ in range(2))
    assert first.model.network.onnx == second.model.network.onnx and sum(first.model.card.split) == 398
    assert "shipped" not in first.model.card.scores and first.scores.notna().all(axis=None)
    for said in ("1 row (no label)", "1 row (too few values)", "No row has rop_m_h", "split by row"):
        assert said in " ".join(first.warnings)
    assert mww.stability(rows, model=first).table.cnn_stability.isin(CLASSES).sum() == 399


def test_a_block_teaches_from_its_hole_and_noise_is_called_no_skill(tmp_path):
    toy, random = Toy(peaks=(1.45, 1.35, 1.55, 1.4, 1.5)), np.random.default_rng(0)
    toy.add("tests", well="W1", kind="loss", md_m=2000, emw_sg=1.7).write(tmp_path)
    for well, logs in list(toy.logs.items())[:4]:  # the last only calibrates
        logs["BS"] = 12.25
        logs["CALI"] = 12.25 + np.repeat(random.choice([0, 0, 1.7, 4, -3], len(logs) // 20 + 1), 20)[: len(logs)]
        (tmp_path / "logs" / f"{well}.las").write_text(las_text(well, logs, CALI="in", BS="in"))
    block = mww.open_block(tmp_path)
    rows = next(hole_rows(own, blind) for own, blind in blind_wells(Study(block)) if own.name == "W1").set_index("md_m")
    assert rows.loc[2000, "stability"] == "unstable" and rows.loc[2000, "mud_weight_sg"] == pytest.approx(1.7)
    assert set(rows.stability) == set(CLASSES) and len(rows) < 0.9 * 2475 / 10  # under-gauge hole is left out

    trained = mww.train_cnn(block, without=["W0"])
    card = trained.model.card
    assert card.wells == card.held_out == ("W1", "W2", "W3") and set(card.informed_by) == {"W1", "W2", "W3", "W4"}
    assert "The CNN has no skill" in trained.summary() and "Enlargement chance: " in trained.summary()
    plain, result = (mww.predict(block, "W0", mud=0.9, cnn=each) for each in (None, trained))
    physics = [name for name in plain.profile if not name.startswith("cnn_")]
    assert result.profile[physics].equals(plain.profile[physics]) and "has no skill" in " ".join(result.warnings)
    assert (result.profile.query("md_m > 2000").cnn_stability == "unstable").all()
    with pytest.raises(mww.InputError, match="learned from well W1"):
        mww.predict(block, "W1", cnn=trained)
    with pytest.raises(mww.InputError, match="has them in 2"):
        mww.train_cnn(block, without=["W0", "W1"])


def test_a_wells_own_hole_labels_its_rows_and_never_shapes_their_inputs(tmp_path):
    def rows_of(name, caliper):
        toy = Toy(peaks=(1.45, 1.35, 1.55))
        toy.write(tmp_path / name)
        logs = toy.logs["W1"].assign(BS=12.25, CALI=caliper)
        (tmp_path / name / "logs/W1.las").write_text(las_text("W1", logs, CALI="in", BS="in"))
        (tmp_path / name / "events.csv").write_text(
            "well,kind,md_m,base_md_m\nW1,breakout,2000,2020\nW2,cavings,2400,\n"
        )
        return {own.name: hole_rows(own, blind) for own, blind in blind_wells(Study(mww.open_block(tmp_path / name)))}

    gauge, wide = rows_of("gauge", 12.4), rows_of("wide", 14.0)
    assert set(gauge) == {"W1", "W2"} and list(gauge["W2"].stability).count("unstable") == 1
    for rows, usual in ((gauge["W1"], "stable"), (wide["W1"], "critical")):
        assert set(rows.stability[rows.md_m.between(2000, 2020)]) == {"unstable"}
        assert set(rows.stability[~rows.md_m.between(1980, 2040)]) == {usual}
    assert gauge["W1"].drop(columns="stability").equals(wide["W1"].drop(columns="stability"))


def test_what_cannot_teach_is_refused(table, toy):
    for source, options, message in (
        (toy, {}, "No well has .* a caliper"),
        (table.drop(columns="stability"), {}, "no column stability"),
        (table.assign(stability="fine"), {}, "row 2: stability is 'fine'"),
        (table.assign(stability="stable"), {}, "Every row is stable"),
        (table.assign(use="no"), {}, "has 0"),
        (table[:20], {}, "needs 50 labelled rows, and has 20"),
        (table.assign(poisson=np.nan), {}, "No row has a value of poisson"),
        (table, {"without": ["T99"]}, "no well T99"),
        (table, {"preset": "best"}, "no preset"),
    ):
        with pytest.raises(mww.InputError, match=message):
            mww.train_cnn(source, **options)
