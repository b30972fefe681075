"""Several candidate wells planned alike, and set side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.plan_units import candidate_cells
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block
from mww_plugin.formats.results.folder import result_folder
from mww_plugin.formats.results.tables import in_units, write_csv
from mww_plugin.prediction.study import SettingsSource
from mww_plugin.workflows.pictures import png
from mww_plugin.workflows.plan.plan import plan
from mww_plugin.workflows.plan.result import Plan
from mww_plugin.workflows.tops.path_report import PathReport

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CANDIDATES = 8  # more do not fit side by side; `batch` plans any number


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The candidates' `plans` by name, in the order given, and why each of the `failed` has none."""

    plans: Mapping[str, Plan]
    failed: Mapping[str, str]

    def __repr__(self) -> str:
        return self.summary()

    @cached_property
    def table(self) -> pd.DataFrame:
        """A metric row for each candidate. The window and the chances are those of the new hole below the top hole."""
        return pd.DataFrame(map(_figures, self.plans.values()))

    @property
    def warnings(self) -> list[str]:
        """Each failure, and then all that could change the decision on a candidate."""
        return self._notes("metric")

    def summary(self, units: str = "metric") -> str:
        """The table in words and units, with a column for each candidate."""
        cells = {row["well"]: candidate_cells(row, unit_system(units)) for row in self.table.to_dict("records")}
        return pd.DataFrame(cells).to_string()

    def view(self) -> dict[str, Any]:
        """What the picture draws."""
        rows = zip(self.table.to_dict("records"), self.plans.values(), strict=True)
        return {"candidates": [{**row, **_curves(each)} for row, each in rows], "failed": dict(self.failed)}

    def plot(self, *, units: str = "metric") -> "Figure":
        """The paths, each window with its mud and shoes, and bars of the narrowest window, strings and risks."""
        from mww_plugin.plots import draw

        return draw("candidates", self.view(), unit_system(units))

    def save(self, folder: str | Path, *, units: str = "metric", progress: Progress = quiet) -> Path:
        """Write candidates.csv, candidates.png and run.json."""
        progress(0.0, "Saving")
        system, notes = unit_system(units), self._notes(units)
        manifest = {
            "command": "compare",
            "units": system.name,
            "settings": next(iter(self.plans.values())).study.settings.as_set(),
            "summary": self.summary(units).splitlines(),
            "warnings": notes,
            "notes": [{"severity": "decision", "text": text} for text in notes],
        }
        with result_folder(Path(folder), manifest) as staging:
            write_csv(in_units(self.table, system), staging / "candidates.csv")
            (staging / "candidates.png").write_bytes(png("candidates", self.view(), system))
        return Path(folder)

    def _notes(self, units: str) -> list[str]:
        """A note that several candidates have is given once."""
        wells_of: dict[str, list[str]] = {}
        for name, each in self.plans.items():
            for note in each.manifest(units)["notes"]:
                if note["severity"] == "decision":
                    wells_of.setdefault(note["text"], []).append(name)
        failures = [f"{name} has no plan. {cause}" for name, cause in self.failed.items()]
        return failures + [f"{', '.join(names)}: {text}" for text, names in wells_of.items()]


def compare(
    block: BlockSource, targets: Sequence[str | Well], *, settings: SettingsSource = None, progress: Progress = quiet
) -> Comparison:
    """Plan two to eight wells as `plan` does, each from its own surroundings. A `Well` need not be in the block."""
    block, listed = as_block(block), [targets] if isinstance(targets, str) else list(targets)
    wells = [block[each] if isinstance(each, str) else each for each in listed]
    if len({well.name for well in wells}) < len(wells):
        raise InputError("Two candidates have the same name. Give each once, under a name of its own.")
    if not 2 <= len(wells) <= _MOST_CANDIDATES:
        raise InputError(f"Give from 2 to {_MOST_CANDIDATES} candidates to compare. For more, use `mww batch --plan`.")
    plans, failed = {}, {}
    for number, well in enumerate(wells):
        share = part_of(progress, number / len(wells), (number + 1) / len(wells))
        try:
            plans[well.name] = plan(block, well, settings=settings, progress=share)
        except InputError as error:
            failed[well.name] = str(error)
    if not plans:
        raise InputError(f"No candidate can be planned. {next(iter(failed.values()))}")
    return Comparison(plans, failed)


def _path(design: Plan) -> PathReport:
    return PathReport(design.well, design.ground.bit)


def _figures(design: Plan) -> dict[str, Any]:
    new, spare = (table[~table.cased] for table in (design.sections, design.contingency))
    ahead = design.programme.to_drill
    profile, risk = design.profile[ahead], design.risk()[ahead]
    width = (profile.upper_sg - profile.lower_sg).dropna()
    return {
        "well": design.well.name,
        "grade": design.grade,
        **_path(design).figures,
        "narrowest_window_sg": width.min(),
        "narrowest_md_m": profile.md_m[width.idxmin()] if len(width) else np.nan,
        "strings": len(new),
        "contingency_strings": len(spare) or np.nan,
        "last_hole_in": design.sections.hole_in.iloc[-1],
        "heaviest_mud_sg": new.mud_weight_sg.max(),
        **risk.filter(like="_chance").max().to_dict(),
        "enlargement_chance": risk.enlargement_chance.mean(),
    }


def _curves(design: Plan) -> dict[str, Any]:
    profile = design.profile.assign(mud_sg=design.programme.equivalent_mud)
    # Near the seabed or ground every window closes, which would take over the scale.
    top = min(max(design.ground.bit, design.top_hole_md), profile.md_m.iloc[-1])
    shown, shoes = profile[profile.md_m >= top], design.sections.shoe_md_m
    return {
        **_path(design).view(),
        "window": {name: shown[name].to_numpy() for name in ("md_m", "tvdss_m", "lower_sg", "upper_sg", "mud_sg")},
        "shoes": shoes[shoes > top].tolist(),
    }
