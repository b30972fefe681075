"""Score the CNN on real wells that it never saw: against the physics' class, and against their calipers.

    python scripts/scores/score_cnn.py BLOCK... [--train SHELF]

Each well is predicted without itself and its sidetracks. With --train, two networks learn from the wells of SHELF that
are in none of the blocks: the one that `mww train cnn` makes, and one that corrects `enlargement_chance`.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

import mww_plugin as mww
from mww_plugin.calibration.strength.enlargement import TERMS, terms
from mww_plugin.common.progress import quiet
from mww_plugin.learning.cnn.design import PAPER
from mww_plugin.learning.cnn.inputs import COLUMNS, cells_of
from mww_plugin.learning.cnn.judging import VERDICTS, judge
from mww_plugin.learning.cnn.model import Network
from mww_plugin.learning.cnn.model_files import shipped_model
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.prediction.profile import build_profile, geomodel_of
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.cnn.profile import with_cnn
from mww_plugin.workflows.cnn.question import well_cases
from mww_plugin.workflows.cnn.samples import blind_wells, hole_rows
from mww_plugin.workflows.cnn.train import train_on_rows
from mww_plugin.workflows.window.window import Window

KNOWLEDGE = [*list(TERMS)[1:], "misfit"]  # all that `enlargement_chance` rests on, but its constant
SEED, FOLDS, DRAWS = 0, 4, 1000


def knowledge(blind: Window) -> pd.DataFrame:
    earth, rows, model = blind.earth, blind.earth.rock.rows, geomodel_of(blind.earth, blind.fitted)[0]
    demand = model.strength_demand(rows.mpa(well_cases(blind)["mud_weight_sg"]))
    found = terms(model, demand, earth.bit, earth.oil_based, first_known(rows.well.year, blind.fitted.enlargement.year))
    return pd.DataFrame(np.column_stack([found[:, 1:], earth.hole_misfit]), columns=KNOWLEDGE)


def agreement(blind: Window) -> Iterator[pd.DataFrame]:
    """At each metre below the top hole, whether the shipped CNN has the physics' class, alone and by its rules."""
    recommended = replace(blind, profile=build_profile(blind.earth, blind.fitted))
    for mud, window in (("real", blind), ("recommended", recommended)):
        profile = with_cnn(window, shipped_model()).profile
        alone = VERDICTS[judge(shipped_model().network, well_cases(window)).codes]
        same = {"alone": alone == profile.stability, "by_the_rules": profile.cnn_stability == profile.stability}
        yield pd.DataFrame({"mud": mud, **same})[(profile.md_m > blind.top_hole_md) & (profile.stability != "unknown")]


def block_samples(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The samples of score_collapse.py, and the agreement."""
    samples, agreed = [], []
    for own, blind in blind_wells(Study(mww.open_block(folder))):
        profile = blind.profile
        table = knowledge(blind).assign(
            **well_cases(blind),
            parent_key=blind.well.parent_key,
            enlarged=own.rock.enlarged,
            enlargement_chance=profile.enlargement_chance,
            shortfall=profile.collapse_sg - own.mud,
        )
        samples.append(table[profile.md_m > blind.top_hole_md][5::10].dropna(subset=["enlarged", "shortfall"]))
        agreed += agreement(blind)
    return pd.concat(samples).assign(block=folder.name), pd.concat(agreed).assign(block=folder.name)


def shelf_rows(shelf: Path, blocks: list[Path]) -> pd.DataFrame:
    block, scored = mww.open_block(shelf), {name for folder in blocks for name in mww.open_block(folder).names}
    families = {block[name].parent_key for name in scored if name in block}
    wells = blind_wells(Study(block), [well for well in block.wells if well.parent_key in families])
    return pd.concat([hole_rows(own, blind).join(knowledge(blind)) for own, blind in wells], ignore_index=True)


def cases(rows: pd.DataFrame) -> dict[str, Array]:
    return {name: rows[name].to_numpy() for name in COLUMNS}


def troubled_chance(network: Network, rows: pd.DataFrame) -> Array:
    return 1 - judge(network, cases(rows)).probabilities[:, 0]


def corrected_chance(training: pd.DataFrame, samples: pd.DataFrame) -> Array:
    """logit(chance) = logit(enlargement_chance) + the CNN's class head, which starts at 0 and minimises log loss.

    The three planes of the three cells that no well fills hold the nine numbers of `KNOWLEDGE`. The answer is the mean
    of `FOLDS` networks, each stopped at its best epoch on the training wells that it left out.
    """
    from mww_plugin.learning.cnn.network import build_network, keras

    training, encoding = training.dropna(subset=["enlargement_chance", *KNOWLEDGE]), shipped_model().card.encoding

    def inputs(rows: pd.DataFrame) -> list[Array]:
        matrix, levels = encoding.inputs(cells_of(cases(rows)))
        scaled = (rows[KNOWLEDGE] - training[KNOWLEDGE].mean()) / training[KNOWLEDGE].std().clip(lower=0.01)
        matrix[:, ~encoding.used.reshape(3, 4)] = scaled.to_numpy().reshape(-1, 3, 3)
        return [matrix, levels, logit(rows[["enlargement_chance"]].to_numpy())]

    keras.utils.set_random_seed(SEED)
    logits = []
    for parts in GroupKFold(FOLDS).split(training, groups=training.parent_key):
        network, blend = build_network(replace(PAPER, preset="default")), keras.Input((1,))
        correction = keras.layers.Dense(1, kernel_initializer="zeros")(network.outputs[0])
        model = keras.Model([*network.inputs, blend], correction + blend)
        model.compile(keras.optimizers.AdamW(), keras.losses.BinaryCrossentropy(from_logits=True))
        taught, checked = ((inputs(rows), 1.0 * (rows.stability != "stable")) for rows in map(training.take, parts))
        stop = keras.callbacks.EarlyStopping(patience=5, restore_best_weights=True)
        model.fit(*taught, validation_data=checked, batch_size=128, epochs=40, callbacks=[stop], verbose=0)
        logits.append(model(inputs(samples)).numpy()[:, 0])
    return expit(np.mean(logits, axis=0))


def scores(samples: pd.DataFrame, forecasts: pd.DataFrame) -> pd.DataFrame:
    """Each forecast's AUC, and its gain over `enlargement_chance` with a 95% interval from drawing whole wells."""

    def aucs(weights: Array) -> pd.Series:
        return forecasts.apply(lambda forecast: roc_auc_score(samples.enlarged, forecast, sample_weight=weights))

    well, names = pd.factorize(samples.parent_key)
    times = np.random.default_rng(SEED).multinomial(len(names), np.full(len(names), 1 / len(names)), DRAWS)
    drawn = pd.DataFrame([aucs(each[well]) for each in times])
    gain, pooled = drawn.sub(drawn.enlargement_chance, axis=0), aucs(np.ones(len(samples)))
    table = {name: aucs(1.0 * (samples.block == name)) for name in samples.block.unique()}
    table |= {"pooled": pooled, "gain": pooled - pooled.enlargement_chance}
    table |= {"low": gain.quantile(0.025), "high": gain.quantile(0.975)}
    chances = forecasts.drop(columns="physics")
    table |= {"mean": chances.mean(), "brier": (chances.sub(samples.enlarged, axis=0) ** 2).mean()}
    return pd.DataFrame(table).loc[forecasts.columns]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("blocks", nargs="+", type=Path)
    parser.add_argument("--train", type=Path, metavar="SHELF")
    options = parser.parse_args()
    samples, agreed = (
        pd.concat(each, ignore_index=True) for each in zip(*map(block_samples, options.blocks), strict=True)
    )
    print(agreed.groupby(["block", "mud"]).mean().unstack().round(3).to_string())
    if options.train:
        rows = shelf_rows(options.train, options.blocks)
        trained = train_on_rows(rows, "block", "default", SEED, quiet)
        print(trained.summary())
        forecasts = {
            "enlargement_chance": samples.enlargement_chance,
            "corrected": corrected_chance(rows, samples),
            "trained": troubled_chance(trained.model.network, samples),
            "shipped": troubled_chance(shipped_model().network, samples),
            "physics": samples.shortfall,
        }
        print(f"{len(samples)} samples of {samples.parent_key.nunique()} wells, {samples.enlarged.mean():.3f} enlarged")
        print(scores(samples, pd.DataFrame(forecasts)).round(3).to_string())


if __name__ == "__main__":
    main()
