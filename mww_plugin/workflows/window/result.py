"""What a prediction or an analysis returns."""

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.welly_wells import as_welly
from mww_plugin.calibration.report import fitted_values
from mww_plugin.common.errors import InputError
from mww_plugin.common.notes import ResultNote
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import METRIC, UnitSystem, unit_system
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.geopackage import write_layers
from mww_plugin.formats.results.tables import in_units, numeric_curves, write_csv, write_las
from mww_plugin.formats.results.well import write_well
from mww_plugin.prediction.offsets import offsets_table
from mww_plugin.workflows.cnn import notes as cnn_notes
from mww_plugin.workflows.cnn import profile as cnn_profile
from mww_plugin.workflows.helper import Helper
from mww_plugin.workflows.lstm import notes as lstm_notes
from mww_plugin.workflows.pictures import Drawings, finish_drawing, png, start_drawing
from mww_plugin.workflows.window import notes, views
from mww_plugin.workflows.window.evidence import calibration_label, evidence_shares
from mww_plugin.workflows.window.local_notes import seismic_record
from mww_plugin.workflows.window.records import events_table, records_table
from mww_plugin.workflows.window.replay import can_replay, replay_table, replay_view
from mww_plugin.workflows.window.reservoir_notes import reservoir_table
from mww_plugin.workflows.window.well_view import well_view
from mww_plugin.workflows.window.window import Window

if TYPE_CHECKING:
    import striplog
    import welly
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_ABOUT_BLOCK = ("crossplot", "calibration")
_OWN_VIEWS = {"well": well_view, "replay": replay_view}
PICTURES = ("window", "rock_properties", "pressure_depth", *_ABOUT_BLOCK)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Window):
    """Its tables are always metric. `units` changes only what is shown and saved."""

    def __repr__(self) -> str:
        return self.summary()

    @property
    def pictures(self) -> tuple[str, ...]:
        """All but `network` are also saved."""
        further = {
            "well": self.chosen is None,
            "look_ahead": self.drilling,
            "seismic": self.seismic,
            "network": self.lstm,
            "replay": can_replay(self),
        }
        return (*PICTURES, *(name for name, present in further.items() if present))

    @property
    def offsets(self) -> pd.DataFrame:
        """The drilled wells around the target, best first, with its weight and the reason for its rank."""
        return self._offsets_table(METRIC)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """Each fitted, pinned or assumed value, with its evidence, its misfit and the points that it left out."""
        return pd.DataFrame(
            [vars(each) | {"left_out": list(map(str, each.left_out))} for each in fitted_values(self.fitted)]
        )

    @cached_property
    def records(self) -> pd.DataFrame:
        """The offsets' tests and mud at their matched depths; after an analysis, the well's own."""
        return records_table(self)

    @cached_property
    def events(self) -> pd.DataFrame:
        """The offsets' drilling events at their matched depths; after an analysis, the well's own."""
        return events_table(self)

    @cached_property
    def reservoirs(self) -> pd.DataFrame:
        """The original and the present pressure of each unit that is depleted or raised, with their tests."""
        return reservoir_table(self).reset_index(drop=True)

    @cached_property
    def replay(self) -> pd.DataFrame:
        """After an analysis, each formation's collapse on the mud that was used, scored against the caliper."""
        if not can_replay(self):
            raise InputError("A replay needs `analyse`, of a well with rows in mud.csv and a caliper or events.")
        return replay_table(self)

    @property
    def notes(self) -> list[ResultNote]:
        """The warnings, each with its `severity` and `text`. Those that could change the decision come first."""
        return notes.notes_for(self, METRIC)

    @property
    def warnings(self) -> list[str]:
        return notes.warnings_for(self, METRIC)

    @property
    def logs(self) -> "welly.Well":
        curves, units = numeric_curves(self.profile)
        return as_welly(self.well.name, curves.set_index("MD"), units, self.well.location)

    @property
    def tops(self) -> "striplog.Striplog":
        return self.well.tops

    def summary(self, units: str = "metric") -> str:
        return "\n".join(notes.summary_lines(self, unit_system(units)))

    def plot(self, picture: str = "window", *, units: str = "metric", ax: "Axes | None" = None) -> "Figure":
        """One of `pictures`. `window`, `pressure_depth` and `crossplot` can be drawn into your own axes, `ax`."""
        from mww_plugin.plots import draw

        if picture not in self.pictures:
            raise InputError(f"There is no picture called {picture!r}. Choose one of {', '.join(self.pictures)}.")
        system = unit_system(units)
        of_well = _OWN_VIEWS.get(picture, views.window_view)
        view = views.calibration_view(self.fitted) if picture in _ABOUT_BLOCK else of_well(self, system)
        return draw(picture, view, system, ax)

    def attention(self, md: float) -> pd.Series:
        """The CNN's attention on its twelve inputs at a measured depth in metres, row by row of the 3 by 4 matrix."""
        return cnn_profile.attention_at(self, md)

    def plot_stability(self, md: float, *, units: str = "metric") -> "Figure":
        """The CNN's class against depth and mud weight, with its attention at a measured depth in metres."""
        from mww_plugin.plots import draw

        return draw("stability", cnn_profile.stability_view(self, md), unit_system(units))

    def save(
        self, folder: str | Path, *, units: str = "metric", cnn_at: float | None = None, progress: Progress = quiet
    ) -> Path:
        """Write the result folder, whole or not at all. `cnn_at` adds `plot_stability` at that depth."""
        with result_folder(Path(folder), self.manifest(units)) as staging:
            self.write(staging, units, cnn_at=cnn_at, progress=progress)
        return Path(folder)

    def write(
        self,
        staging: Path,
        units: str,
        *,
        cnn_at: float | None = None,
        progress: Progress = quiet,
        helper: Helper | None = None,
    ) -> None:
        """Its files, into a result folder that is being made."""
        system, block, helper = unit_system(units), self.study.block, helper or Helper()
        progress(0.0, "Writing the tables and layers")
        try:
            pictures = start_drawing(self._drawings(staging, system, cnn_at), helper)
            write_las(in_units(self.profile, system), self.well, block.crs, system, staging / "profile.las")
            write_layers(staging / "layers.gpkg", block, self.well, self.offsets, self.profile, self._shoes(), system)
            reports = start_drawing(self._reports(staging, system), helper)
            self.write_tables(staging, system)
            finish_drawing({**pictures, **reports}, helper, part_of(progress, 0.3, 1.0))
        finally:
            helper.stop()
        progress(1.0, "Saving")

    def write_tables(self, staging: Path, units: UnitSystem) -> None:
        """Those of its files that hold all its numbers, and from which it can be exported."""
        write_csv(in_units(self.profile, units), staging / "profile.csv")
        write_csv(in_units(self.records, units), staging / "records.csv")
        if len(self.events):
            write_csv(in_units(self.events, units), staging / "matched_events.csv")
        if can_replay(self):
            write_csv(in_units(self.replay, units), staging / "replay.csv")
        calibration = self.calibration.assign(left_out=self.calibration.left_out.str.join(" | "))
        write_csv(calibration, staging / "calibration.csv", 8)
        write_well(self.well, staging)

    def manifest(self, units: str = "metric") -> dict[str, Any]:
        """What run.json says of the run."""
        system = unit_system(units)
        own = [self.drilling.own] if self.drilling else []
        ranked = in_units(self._offsets_table(system), system).round(4)
        told = notes.notes_for(self, system)
        return {
            "command": "predict" if self.chosen else "analyse",
            "target": self.well.name,
            "method": self.method,
            "units": system.name,
            "crs": self.study.block.crs,
            "seed": self.lstm.seed if self.lstm else None,  # nothing else is random
            **({"model": lstm_notes.model_record(self.lstm)} if self.lstm else {}),
            **({"cnn": cnn_notes.model_record(self.cnn.card)} if self.cnn else {}),
            "inputs": self.study.input_hashes([well.rows.well for well in (*self.fitted.wells, *own)]),
            "seismic": seismic_record(self),
            **({"look_ahead": asdict(self.look_ahead)} if self.look_ahead else {}),
            "reservoirs": in_units(self.reservoirs, system).round(4).replace({np.nan: None}).to_dict("records"),
            "mud": notes.mud_programme(self, system),
            "settings": self.study.settings.as_set(),
            "offsets": ranked[ranked.used].drop(columns="used").to_dict("records"),
            "other_wells": ranked[~ranked.used].drop(columns=["used", "weight"]).to_dict("records"),
            "calibration_status": calibration_label(self),
            "evidence_shares": {kind: round(share, 3) for kind, share in evidence_shares(self).items()},
            "calibration": self.calibration.replace({np.nan: None}).to_dict("records"),
            "summary": notes.summary_lines(self, system),
            "warnings": [note.text for note in told],
            "notes": [{"severity": note.severity, "text": note.text} for note in told],
        }

    def _drawings(self, staging: Path, units: UnitSystem, cnn_at: float | None) -> Drawings:
        of_block, of_well = views.calibration_view(self.fitted), views.window_view(self, units)
        shown = {name: of_block if name in _ABOUT_BLOCK else of_well for name in self.pictures if name != "network"}
        shown |= {name: view(self, units) for name, view in _OWN_VIEWS.items() if name in shown}
        if cnn_at is not None:
            shown["stability"] = cnn_profile.stability_view(self, cnn_at)
        return {staging / f"{name}.png": partial(png, name, view, units) for name, view in shown.items()}

    def _reports(self, staging: Path, units: UnitSystem) -> Drawings:
        return {}

    def _shoes(self) -> pd.DataFrame:
        """Those that are set. A prediction knows of none below the bit."""
        if self.drilling:
            return self.drilling.shoes[["md_m", "hole_in"]].astype(float)
        casing = self.well.casing
        return casing.loc[casing.use & (self.chosen is None), ["md_m", "hole_in"]]

    def _offsets_table(self, units: UnitSystem) -> pd.DataFrame:
        return self.chosen.table(units) if self.chosen else offsets_table([], [], units)
