"""What a blind validation returns: its scores, its pictures, and how far to trust the block."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.well import Well
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import write_csv
from mww_plugin.physics.arrays import Array, smooth
from mww_plugin.prediction.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SCORE_COLUMNS = ["well", "method", "quantity", "reference", "samples", "mae", "rmse", "mape", "r2", "in_band"]
_DRAWN = ("pore_sg", "collapse_sg", "breakdown_sg")
_NAMES = {
    "sonic_us_ft": "Sonic",
    "pore_sg": "Pore pressure",
    "collapse_sg": "Collapse",
    "breakdown_sg": "Breakdown",
    "shmin_sg": "Minimum stress",
    "fracture_sg": "Leak-off",
    "mud_weight_sg": "Mud weight",
}
_REFERENCES = {"measured": "measurements", "post_drill": "post-drill curves", "truth": "the synthetic truth"}
_DRAWN_WINDOW = 21  # metres; bed by bed, the curves of several methods cannot be told apart
_MOST_COMPARISONS = 20


@dataclass(frozen=True, eq=False)
class Trial:
    """One hidden well. `samples` holds, by reference, quantity and method: actual, predicted, low and high."""

    well: str
    samples: Mapping[tuple[str, str, str], Array]
    view: Mapping[str, Any]

    @classmethod
    def of(
        cls, rows: DepthGrid, profiles: Mapping[str, pd.DataFrame], references: Iterable[tuple[str, str, Array, Array]]
    ) -> "Trial":
        samples: dict[tuple[str, str, str], Array] = {}
        curves = {}
        for reference, quantity, index, actual in references:
            columns = [quantity, *(quantity.removesuffix("_sg") + case for case in ("_low_sg", "_high_sg"))]
            found = {method: profile.reindex(columns=columns).to_numpy()[index] for method, profile in profiles.items()}
            # Every method is scored on the same samples.
            common = np.isfinite(actual + np.sum([each[:, 0] for each in found.values()], axis=0))
            if common.any():
                samples |= {
                    (reference, quantity, method): np.column_stack([actual, each])[common]
                    for method, each in found.items()
                }
            if reference != "measured":
                curves[reference, quantity] = pd.Series(actual, index).reindex(range(len(rows))).to_numpy()
        best = "truth" if ("truth", "pore_sg") in curves else "post_drill"
        view = {
            "well": rows.well.name,
            "md_m": rows.md,
            "formation": rows.formation,
            "reference_name": best,
            "reference": {
                quantity: smooth(values, _DRAWN_WINDOW)
                for (reference, quantity), values in curves.items()
                if reference == best
            },
            "profiles": {
                method: {name: smooth(profile[name].to_numpy(), _DRAWN_WINDOW) for name in _DRAWN}
                for method, profile in profiles.items()
            },
        }
        return cls(rows.well.name, samples, view)


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    study: Study
    methods: tuple[str, ...]
    trials: tuple[Trial, ...]
    problems: tuple[str, ...]
    drilled: tuple[Well, ...]

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Metric. `mape` is in percent, and `in_band` is the share inside the low-to-high range."""
        groups = [("all", self._pooled), *((trial.well, trial.samples) for trial in self.trials)]
        records = [
            (well, method, quantity, reference, *_score(*table.T))
            for well, samples in groups
            for (reference, quantity, method), table in samples.items()
        ]
        return pd.DataFrame(records, columns=_SCORE_COLUMNS)

    def summary(self, units: str = "metric") -> str:
        return "\n".join(self._summary_lines(unit_system(units)))

    def plot(self, well: str | None = None, *, units: str = "metric") -> "Figure":
        """The error box plots, or one well's comparison tracks."""
        from mww_plugin.plots import draw

        if well is None:
            return draw("errors", {"panels": self._panels()}, unit_system(units))
        name = self.study.block[well].name
        for trial in self.trials:
            if trial.well == name:
                return draw("comparison", trial.view, unit_system(units))
        raise InputError(f"Well {name} was not hidden, because it has nothing to score against. Choose a drilled well.")

    def save(self, folder: str | Path, *, units: str = "metric", progress: Progress = quiet) -> Path:
        from mww_plugin.plots import save_png

        system = unit_system(units)
        manifest = {
            "command": "validate",
            "methods": self.methods,
            "units": system.name,
            "seed": 0 if set(self.methods) & set(LSTM_METHODS) else None,
            "inputs": self.study.input_hashes(self.drilled),
            "settings": self.study.settings.as_set(),
            "summary": list(self._summary_lines(system)),
            "warnings": [f"Left out: {problem}" for problem in self.problems],
        }
        drawn = [trial for trial in self.trials if trial.view["reference"]][:_MOST_COMPARISONS]
        with result_folder(Path(folder), manifest) as staging:
            write_csv(self._scores_in(system), staging / "scores.csv", 5)
            (staging / "summary.txt").write_text(self.summary(units) + "\n", "utf-8")
            save_png(self.plot(units=units), staging / "errors.png")
            for number, trial in enumerate(drawn, 1):
                progress(number / (len(drawn) + 1), f"Drawing {trial.well}")
                name = re.sub(r"[^\w-]+", "_", trial.well)[:60]
                save_png(self.plot(trial.well, units=units), staging / f"comparison_{number:02d}_{name}.png")
        return Path(folder)

    @cached_property
    def _pooled(self) -> dict[tuple[str, str, str], Array]:
        keys = dict.fromkeys(key for trial in self.trials for key in trial.samples)
        return {key: np.vstack([trial.samples[key] for trial in self.trials if key in trial.samples]) for key in keys}

    def _scores_in(self, units: UnitSystem) -> pd.DataFrame:
        converted = [units.column(quantity) for quantity in self.scores.quantity]
        size = np.array([each[1] for each in converted])
        return self.scores.assign(
            quantity=[each[0] for each in converted], mae=self.scores.mae / size, rmse=self.scores.rmse / size
        )

    def _headline_keys(self) -> list[tuple[str, str]]:
        """Every kind of measurement, then the three pressures against the best curves there are."""
        present = {key[:2] for key in self._pooled}
        curves = "truth" if ("truth", "pore_sg") in present else "post_drill"
        return [
            key
            for key in (*(("measured", name) for name in _NAMES), *((curves, name) for name in _DRAWN))
            if key in present
        ]

    def _panels(self) -> list[dict[str, Any]]:
        keys = [key for key in self._headline_keys() if key[1] not in ("sonic_us_ft", "shmin_sg")]
        return [
            {
                "reference": reference,
                "quantity": quantity,
                "errors": {
                    method: np.diff(self._pooled[reference, quantity, method][:, :2])[:, 0] for method in self.methods
                },
            }
            for reference, quantity in sorted(keys, key=lambda key: key[0] == "measured")
        ]

    def _summary_lines(self, units: UnitSystem) -> Iterator[str]:
        method = self.methods[-1]
        yield f"{counted(len(self.trials), 'well')} hidden in turn. Mean blind errors of the method {method}:"
        pooled = self.scores[self.scores.well == "all"].set_index(["reference", "quantity", "method"])
        for reference, quantity in self._headline_keys():
            ours = pooled.loc[reference, quantity, method]

            def size(error: float, quantity: str = quantity) -> str:
                weight = units.weight
                return (
                    f"{error:.1f} us/ft"
                    if quantity == "sonic_us_ft"
                    else f"{weight.convert(error):.{weight.decimals + 1}f} {weight.label}"
                )

            count = f"{ours.samples:,.0f} " if reference == "measured" and quantity != "sonic_us_ft" else ""
            line = f"  {_NAMES[quantity]}: {size(ours.mae)} against {count}{_REFERENCES[reference]}"
            if (
                method != "depth"
                and "depth" in self.methods
                and max(ours.mae, pooled.mae[reference, quantity, "depth"]) > 5e-4
            ):
                copy = pooled.mae[reference, quantity, "depth"]
                change = ours.mae / max(copy, 1e-9) - 1
                line += f", {abs(change):.0%} {'WORSE' if change > 0 else 'better'} than the depth copy ({size(copy)})"
            if (physics := LSTM_METHODS.get(method)) in self.methods:
                change = ours.mae / max(pooled.mae[reference, quantity, physics], 1e-9) - 1
                verdict = f"{abs(change):.1%} {'WORSE' if change > 0 else 'better'} than"
                line += f", {verdict if abs(change) >= 5e-4 else 'the same as'} {physics}"
            yield line + (f"; {ours.in_band:.0%} inside the range." if np.isfinite(ours.in_band) else ".")
        yield from self._cautions(method, units)

    def _cautions(self, method: str, units: UnitSystem) -> Iterator[str]:
        reference = next((each for each in ("truth", "post_drill") if (each, "pore_sg", method) in self._pooled), "")
        under = {
            trial.well: np.quantile(table[:, 0] - table[:, 1], 0.95)
            for trial in self.trials
            if (table := trial.samples.get((reference, "pore_sg", method))) is not None
        }
        if under:
            well = max(under, key=lambda name: under[name])
            yield (
                f"Worst miss: in {well}, pore pressure was {units.weight.text(max(under[well], 0))}"
                " or more above the prediction over 5% of the logged hole."
            )
        if ("measured", "pore_sg", method) not in self._pooled:
            yield "No pressure was measured in these wells, so nothing here checks pore pressure itself."
        if reference == "post_drill":
            yield "Post-drill curves come from this same model, so they test the matching, not the physics."
        if len(self.trials) < 5:
            yield "With so few wells, these figures are themselves uncertain."
        yield from (f"Left out: {problem}" for problem in self.problems)


def _score(actual: Array, predicted: Array, low: Array, high: Array) -> tuple[int, float, float, float, float, float]:
    error, spread = predicted - actual, ((actual - actual.mean()) ** 2).sum()
    # Collapse pressure is zero in strong rock, where a percentage has no meaning.
    sizeable = np.abs(actual) > 0.1
    return (
        len(error),
        float(np.abs(error).mean()),
        float(np.sqrt((error**2).mean())),
        float(100 * np.abs(error[sizeable] / actual[sizeable]).mean()) if sizeable.any() else np.nan,
        float(1 - (error**2).sum() / spread) if spread > 1e-12 else np.nan,
        float(((actual >= low) & (actual <= high)).mean()) if np.isfinite(low).any() else np.nan,
    )
