"""What training the CNN returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.learning.cnn.design import LOSS_WEIGHTS
from mww_plugin.learning.cnn.inputs import CLASSES
from mww_plugin.learning.cnn.metrics import Errors
from mww_plugin.learning.cnn.model import CnnModel
from mww_plugin.learning.cnn.model_files import write_model
from mww_plugin.workflows.cnn.notes import METHODS, held_out_text, model_record, origin_text, skill_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURES = {"comparison": "cnn_comparison", "curves": "cnn_curves"}


@dataclass(frozen=True, eq=False, repr=False)
class TrainedCnn:
    """`predict`, `analyse` and `stability` take it. `outliers` are training rows to review; none was removed."""

    model: CnnModel
    provenance: dict[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    outliers: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return self.summary()

    @property
    def scores(self) -> pd.DataFrame:
        """Every method on the same held-out rows. A regression's cells are empty where no row had its label."""
        records = []
        for method in filter(self.model.card.scores.__contains__, METHODS):
            record = self.model.card.scores[method].model_dump(exclude={"confusion"})
            for head in ("safety_factor", "collapse"):
                errors = record.pop(head) or dict.fromkeys(Errors.model_fields)
                record |= {f"{head}_{name}": value for name, value in errors.items()}
            records.append(pd.Series(record, name=method, dtype=float))
        table = pd.DataFrame(records).astype({"samples": int}).reset_index(names="method")
        return table.rename(columns={f"collapse_{name}": f"collapse_{name}_sg" for name in ("rmse", "mae")})

    @property
    def confusion(self) -> pd.DataFrame:
        """How many held-out rows of each true class each method gave to each class."""
        return pd.DataFrame(
            {"method": method, "true_class": name, **dict(zip(CLASSES, counts, strict=True))}
            for method, scores in self.model.card.scores.items()
            for name, counts in zip(CLASSES, scores.confusion, strict=True)
        )

    def summary(self) -> str:
        """Each method's scores on the held-out rows, and whether the CNN has skill."""
        card = self.model.card
        lines = [f"The CNN, {card.encoding.preset} preset, {origin_text(card)}. On {held_out_text(card)}:"]
        for row in self.scores.itertuples():
            ranking = "" if pd.isna(row.auc) else f", AUC {row.auc:.2f}"
            lines.append(f"  {METHODS[row.method]}: accuracy {row.accuracy:.1%}, macro F1 {row.macro_f1:.3f}{ranking}")
        if "shipped" in card.scores:
            lines.append("The shipped CNN, from which it started, learned from physics and not from wells.")
        return "\n".join([*lines, skill_line(card)])

    def plot(self, picture: str = "comparison", *, units: str = "metric") -> "Figure":
        """`comparison` or `curves`."""
        from mww_plugin.plots import draw

        if picture not in PICTURES:
            raise InputError(f"This model has no picture {picture!r}. Choose one of {', '.join(PICTURES)}.")
        card = self.model.card
        view = {
            "origin": origin_text(card),
            "held_out": held_out_text(card),
            "skill": skill_line(card),
            "scores": {title: card.scores[name].model_dump() for name, title in METHODS.items() if name in card.scores},
            "history": [each.model_dump() for each in card.history],
            "loss_weights": LOSS_WEIGHTS,
        }
        return draw(PICTURES[picture], view, unit_system(units))

    def save(self, folder: str | Path, *, units: str = "metric", progress: Progress = quiet) -> Path:
        """Write the model's folder, whole or not at all."""
        from mww_plugin.plots import save_png

        system, card = unit_system(units), self.model.card
        manifest = {
            "command": "train cnn",
            "units": system.name,
            "seed": card.seed,
            **self.provenance,
            "model": model_record(card) | {"held_out": list(card.held_out)},
            "summary": self.summary().splitlines(),
            "warnings": list(self.warnings),
        }
        with result_folder(Path(folder), manifest) as staging:
            write_model(self.model, staging)
            write_csv(_scores_in(self.scores, system), staging / "scores.csv", 6)
            write_csv(self.confusion, staging / "confusion.csv")
            if len(self.outliers):
                write_csv(in_units(self.outliers, system), staging / "outliers.csv")
            for number, picture in enumerate(PICTURES):
                progress(number / len(PICTURES), f"Drawing {picture}.png")
                save_png(self.plot(picture, units=units), staging / f"{picture}.png")
            progress(1.0, "Saving")
        return Path(folder)


def _scores_in(scores: pd.DataFrame, units: UnitSystem) -> pd.DataFrame:
    return in_units(scores.assign(collapse_mse=scores.collapse_mse / units.weight.in_metric**2), units)
