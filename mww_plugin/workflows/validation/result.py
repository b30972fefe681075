"""What a blind validation returns: its scores, its pictures, and how far to trust the block."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.well import Well
from mww_plugin.calibration.fitted import counted
from mww_plugin.common.errors import InputError
from mww_plugin.common.methods import LSTM_METHODS
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import write_csv
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.validation import scores
from mww_plugin.workflows.validation.calipers import caliper_lines, caliper_table
from mww_plugin.workflows.validation.trial import DRAWN, LOWER_LIMIT, MUD_RUN, Trial, pooled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
_MOST_COMPARISONS, _MOST_PROBLEMS = 20, 8
_FEWEST_FOR_A_VERDICT = 10  # wells
_HEAVY_OVERBALANCE = 0.2  # sg; mud is seldom run further above the pore pressure


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """The blind trials of a block's wells. `problems` say what was left out, and `drilled` could serve as offsets."""

    study: Study
    methods: tuple[str, ...]
    trials: tuple[Trial, ...]
    problems: tuple[str, ...]
    drilled: tuple[Well, ...]
    by_date: bool = False
    sample: int | None = None

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Metric. `mape` is in percent, and `in_band` is the share inside the low-to-high range."""
        return scores.error_table(self.trials)

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """Each method's mean error over the depth copy's, with a 95% interval from resampling the wells."""
        return scores.ratio_table(self.trials)

    @cached_property
    def ranges(self) -> pd.DataFrame:
        """The shares of each kind of record below, inside and above the 80% range, with a 95% interval of `inside`."""
        return scores.range_table(self.trials)

    @cached_property
    def calipers(self) -> pd.DataFrame:
        """The AUC with which the last method's physics tells enlarged hole from hole in gauge, with a 95% interval."""
        return caliper_table(self.trials, LSTM_METHODS.get(self.methods[-1], self.methods[-1]))

    def summary(self, units: str = "metric") -> str:
        """The errors, whether the ranges hold, and what these figures cannot show."""
        return "\n".join(self._summary_lines(unit_system(units)))

    def plot_ranges(self, *, units: str = "metric") -> "Figure":
        """Each kind of record against the 80% range that was predicted for it, by the last of the methods."""
        from mww_plugin.plots import draw

        panels = [
            row._asdict() | {"records": pooled(self.trials, (row.reference, row.quantity, row.method))}
            for row in self._checked_ranges()
        ]
        return draw("ranges", {"method": self.methods[-1], "panels": panels}, unit_system(units))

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
        """scores.csv, ratios.csv, ranges.csv, calipers.csv, summary.txt and the pictures."""
        from mww_plugin.plots import save_png

        system = unit_system(units)
        manifest = {
            "command": "validate",
            "methods": self.methods,
            "units": system.name,
            "by_date": self.by_date,
            "sample": self.sample,
            "seed": scores.SEED,
            "inputs": self.study.input_hashes(self.drilled),
            "settings": self.study.settings.as_set(),
            "summary": list(self._summary_lines(system)),
            "warnings": list(self._left_out()),
            "left_out": self.problems,
        }
        drawn = [trial for trial in self.trials if trial.view["reference"]][:_MOST_COMPARISONS]
        with result_folder(Path(folder), manifest) as staging:
            for name, table in (("scores", self.scores), ("ratios", self.ratios), ("ranges", self.ranges)):
                write_csv(_in_units(table, system), staging / f"{name}.csv", 5)
            write_csv(self.calipers, staging / "calipers.csv")
            (staging / "summary.txt").write_text(self.summary(units) + "\n", "utf-8")
            save_png(self.plot(units=units), staging / "errors.png")
            if self._checked_ranges():
                save_png(self.plot_ranges(units=units), staging / "ranges.png")
            for number, trial in enumerate(drawn, 1):
                progress(number / (len(drawn) + 1), f"Drawing {trial.well}")
                name = re.sub(r"[^\w-]+", "_", trial.well)[:60]
                save_png(self.plot(trial.well, units=units), staging / f"comparison_{number:02d}_{name}.png")
        return Path(folder)

    @cached_property
    def _overall(self) -> pd.DataFrame:
        return self.scores[self.scores.well == "all"].set_index(["reference", "quantity", "method"]).sort_index()

    def _checked_ranges(self) -> list[Any]:
        return list(self.ranges[self.ranges.method == self.methods[-1]].itertuples(index=False))

    def _headline_keys(self) -> list[tuple[str, str]]:
        """Every kind of measurement, then the three pressures against the best curves there are."""
        present = {key[:2] for key in self._overall.index}
        curves = "truth" if ("truth", "pore_sg") in present else "post_drill"
        keys = (*(("measured", name) for name in _NAMES), *((curves, name) for name in DRAWN))
        return [key for key in keys if key in present]

    def _panels(self) -> list[dict[str, Any]]:
        keys = [key for key in self._headline_keys() if key[1] not in ("sonic_us_ft", "shmin_sg")]
        return [
            {
                "reference": reference,
                "quantity": quantity,
                "errors": {
                    method: np.diff(pooled(self.trials, (reference, quantity, method))[:, :2])[:, 0]
                    for method in self.methods
                },
            }
            for reference, quantity in sorted(keys, key=lambda key: key[0] == "measured")
        ]

    def _summary_lines(self, units: UnitSystem) -> Iterator[str]:
        how = ", and predicted only from wells that were finished before" if self.by_date else ""
        among = f" They are an even sample of {len(self.drilled):,}, with their sidetracks." if self.sample else ""
        yield (
            f"{counted(len(self.trials), 'well')} hidden in turn{how}.{among}"
            f" Mean blind errors of the method {self.methods[-1]}:"
        )
        yield from (self._error_line(*key, units) for key in self._headline_keys())
        if self.ratios.low.notna().any():
            yield "A ratio is our error over the depth copy's. Brackets hold 95% intervals, from resampling the wells."
        if checked := self._checked_ranges():
            yield "Do the 80% ranges hold 80%?"
            yield from (f"  {self._range_line(row, units)}" for row in checked)
        yield from caliper_lines(self.calipers)
        yield from self._cautions(units)
        yield from self._left_out()

    def _error_line(self, reference: str, quantity: str, units: UnitSystem) -> str:
        def size(error: float) -> str:
            if quantity == "sonic_us_ft":
                return f"{error:.1f} us/ft"
            return f"{units.weight.convert(error):.{units.weight.decimals + 1}f} {units.weight.label}"

        method, by_method = self.methods[-1], self._overall.loc[reference, quantity]
        ours, errors = by_method.loc[method], by_method.mae
        is_counted = reference == "measured" and quantity != "sonic_us_ft"
        against = counted(int(ours.samples), "measurement") if is_counted else _REFERENCES[reference]
        line = f"  {_NAMES[quantity]}: {size(ours.mae)} against {against}"
        if method != "depth" and "depth" in errors and max(ours.mae, errors["depth"]) > 5e-4:
            ratio = self.ratios.set_index(["reference", "quantity", "method"]).loc[reference, quantity, method]
            verdict = "WORSE" if ratio.ratio > 1 else "better"
            line += f", {abs(ratio.ratio - 1):.0%} {verdict} than the depth copy ({size(errors['depth'])})"
            if np.isfinite(ratio.low):
                line += f", a ratio of {ratio.ratio:.2f} [{ratio.low:.2f} to {ratio.high:.2f}]"
            if ratio.low < 1 < ratio.high:
                line += ", which may be chance"
        if (physics := LSTM_METHODS.get(method)) in self.methods:
            change = ours.mae / max(errors[physics], 1e-9) - 1
            verdict = f"{abs(change):.1%} {'WORSE' if change > 0 else 'better'} than"
            line += f", {verdict if abs(change) >= 5e-4 else 'the same as'} {physics}"
        if reference != "measured" and np.isfinite(ours.in_band):
            line += f"; {ours.in_band:.0%} inside the range"
        return line + "."

    def _range_line(self, row: Any, units: UnitSystem) -> str:
        among = f"of {row.samples:,} in {counted(row.wells, 'well')}"
        if row.reference == MUD_RUN:
            mud, _, _, high = pooled(self.trials, (MUD_RUN, row.quantity, row.method)).T
            return (
                f"The mud that was run: {1 - row.above:.0%} {among} lay under the high pore pressure case. Mud is meant"
                f" to exceed pore pressure, but {np.mean(mud > high + _HEAVY_OVERBALANCE):.0%} lay over"
                f" {units.weight.text(_HEAVY_OVERBALANCE)} above that case, where overpressure may have been missed."
            )
        if row.reference == LOWER_LIMIT:
            return (
                f"DSTs and kicks: {row.above:.0%} {among} lay above the high case."
                " They only bound the pressure from below, so at most 10% should."
            )
        if row.wells < _FEWEST_FOR_A_VERDICT:
            verdict = "These are too few wells to judge the range."
        elif row.inside_high < 0.8:
            verdict = "The range is TOO NARROW here."
        elif row.inside_low > 0.8:
            verdict = "The range is wider than it need be."
        else:
            verdict = "That is within chance of 80%."
        interval = f" [{row.inside_low:.0%} to {row.inside_high:.0%}]" if np.isfinite(row.inside_low) else ""
        return (
            f"{_NAMES[row.quantity]}: {row.inside:.0%}{interval} {among} lay inside,"
            f" {row.below:.0%} below and {row.above:.0%} above. {verdict}"
        )

    def _cautions(self, units: UnitSystem) -> Iterator[str]:
        method, present = self.methods[-1], self._overall.index
        reference = next((each for each in ("truth", "post_drill") if (each, "pore_sg", method) in present), "")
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
        if ("measured", "pore_sg", method) not in present:
            yield "No RFT or MDT was measured in these wells, so nothing here checks pore pressure itself."
        if reference == "post_drill":
            yield "Post-drill curves come from this same model, so they test the matching, not the physics."
        if len({trial.family for trial in self.trials}) < scores.FEWEST_RESAMPLED:
            yield "With so few wells, these figures are themselves uncertain."
        if any(len(well.velocities) for well in self.study.block.wells):
            yield "Seismic velocities were not used."
        yield "Each hidden well kept its actual tops. A planned well has only a prognosis, so expect larger errors."
        yield (
            "The model's defaults were fitted on Norwegian North Sea exploration wells."
            " If these wells are among them, the scores flatter it."
        )

    def _left_out(self) -> Iterator[str]:
        yield from (f"Left out: {problem}" for problem in self.problems[:_MOST_PROBLEMS])
        if len(self.problems) > _MOST_PROBLEMS:
            yield f"Left out: {len(self.problems) - _MOST_PROBLEMS:,} more, which run.json lists."


def _in_units(table: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    """Each row's quantity is renamed, and its errors and width converted."""
    converted = [units.column(quantity) for quantity in table.quantity]
    size = np.array([each[1] for each in converted])
    sized = {name: table[name] / size for name in ("mae", "rmse", "width") if name in table}
    return table.assign(quantity=[each[0] for each in converted], **sized)
