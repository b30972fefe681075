"""What training the LSTM returns."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.calibration.fitted import counted
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.learning.lstm.model import LstmModel
from mww_plugin.learning.lstm.model_files import write_model
from mww_plugin.learning.lstm.samples import ROCK_TERMS
from mww_plugin.workflows.lstm.notes import model_record, model_warnings, score_lines, use_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class TrainedLstm:
    """`predict` takes it as its `model`. `provenance` is what run.json says of the block."""

    model: LstmModel
    provenance: dict[str, Any]
    problems: tuple[str, ...]

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Mean absolute errors on each held-out well."""
        errors = ("physics", "network", "as_used", "mean")
        return pd.DataFrame(
            {"well": score.well, "pressure": name, "samples": score.samples, "share_used": card.share}
            | {f"{error}_mae_sg": getattr(score, error) for error in errors}
            for name, card in self.model.card.pressures.items()
            for score in card.scores
        )

    @property
    def physics_weights(self) -> pd.DataFrame:
        """The six of the physics layer, as the mean over each pressure's networks."""
        return pd.DataFrame({name: np.mean(each, axis=0) for name, each in self._weights.items()}, self._terms)

    @property
    def importance(self) -> pd.DataFrame:
        """How much the held-out error grows, in sg, when an input is shuffled."""
        card = self.model.card
        return pd.DataFrame({name: each.importance or np.nan for name, each in card.pressures.items()}, card.inputs)

    @property
    def pictures(self) -> tuple[str, ...]:
        """The names that `plot` takes."""
        searched = any(each.search for each in self.model.card.pressures.values())
        return ("correlations", "physics_weights", "losses", "importance", *(["search"] if searched else []))

    @property
    def warnings(self) -> list[str]:
        """The wells that were left out, and the reasons to distrust the model."""
        return [*(f"Left out: {problem}" for problem in self.problems), *model_warnings(self.model.card)]

    def summary(self, units: str = "metric") -> str:
        """The held-out errors, and the share of the correction that is used."""
        card = self.model.card
        trained = counted(self.scores.well.nunique(), "well")
        opening = f"LSTM, {card.preset} preset, trained on {trained}. Mean errors on held-out wells:"
        return "\n".join([opening, *score_lines(card, unit_system(units)), use_line(card)])

    def plot(self, picture: str = "importance", *, units: str = "metric") -> "Figure":
        """One of `pictures`."""
        from mww_plugin.plots import draw

        if picture not in self.pictures:
            raise InputError(f"This model has no picture {picture!r}. Choose one of {', '.join(self.pictures)}.")
        view = self.model.card.model_dump() | {"terms": self._terms, "weights": self._weights}
        return draw(picture, view, unit_system(units))

    def save(self, folder: str | Path, *, units: str = "metric", progress: Progress = quiet) -> Path:
        """Write the model's folder, whole or not at all."""
        from mww_plugin.plots import save_png

        system, card = unit_system(units), self.model.card
        manifest = {
            "command": "train lstm",
            "units": system.name,
            "seed": card.seed,
            **self.provenance,
            "model": model_record(card),
            "summary": self.summary(units).splitlines(),
            "warnings": self.warnings,
        }
        with result_folder(Path(folder), manifest) as staging:
            write_model(self.model, staging)
            write_csv(in_units(self.scores, system), staging / "scores.csv", 5)
            for number, picture in enumerate(self.pictures):
                progress(number / len(self.pictures), f"Drawing {picture}.png")
                save_png(self.plot(picture, units=units), staging / f"{picture}.png")
            progress(1.0, "Saving")
        return Path(folder)

    @property
    def _terms(self) -> tuple[str, ...]:
        return self.model.card.inputs[-len(ROCK_TERMS) :]

    @property
    def _weights(self) -> dict[str, list[tuple[float, ...]]]:
        return {name: [each.fit.physics_weights for each in members] for name, members in self.model.members.items()}
