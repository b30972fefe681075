"""One hidden well: what it met, beside what each method predicted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.arrays import Array, smooth

# Records that only bound pore pressure: DSTs and kicks from below, and mud from above. They test its range alone.
LOWER_LIMIT, MUD_RUN = "lower_limit", "mud_run"
DRAWN = ("pore_sg", "collapse_sg", "breakdown_sg")
_DRAWN_WINDOW = 21  # metres; bed by bed, the curves of several methods cannot be told apart
_DRAWN_STEP = 7  # metres between the points that are kept of so smooth a curve
_CURVE = 500  # samples; so many are kept in single precision, since a basin has millions

Key = tuple[str, str, str]  # reference, quantity and method


class Reference(NamedTuple):
    """Values to hold the profile's column `quantity` against, at these `rows` of it."""

    kind: str
    quantity: str
    rows: Array
    values: Array


@dataclass(frozen=True, eq=False)
class Trial:
    """Each of `samples` has the columns actual, predicted, low and high. Bores of one `family` share hole.

    `stretches` has each 10 m of its caliper, beside the collapse that the last method foresaw.
    """

    well: str
    family: str
    samples: Mapping[Key, Array]
    view: Mapping[str, Any]
    stretches: pd.DataFrame | None = None

    @classmethod
    def of(cls, rows: DepthGrid, profiles: Mapping[str, pd.DataFrame], references: Iterable[Reference]) -> "Trial":
        """Every method is scored on the same samples: those for which all have an answer."""
        samples: dict[Key, Array] = {}
        curves = {}
        for reference, quantity, index, actual in references:
            columns = [quantity, *(quantity.removesuffix("_sg") + case for case in ("_low_sg", "_high_sg"))]
            found = {method: profile.reindex(columns=columns).to_numpy()[index] for method, profile in profiles.items()}
            common = np.isfinite(actual + np.sum([each[:, 0] for each in found.values()], axis=0))
            precision = np.float32 if len(actual) >= _CURVE else float
            if common.any():
                samples |= {
                    (reference, quantity, method): np.column_stack([actual, each])[common].astype(precision)
                    for method, each in found.items()
                }
            if reference in ("truth", "post_drill"):
                curves[reference, quantity] = pd.Series(actual, index).reindex(range(len(rows))).to_numpy()
        best = "truth" if ("truth", "pore_sg") in curves else "post_drill"
        view = {
            "well": rows.well.name,
            "md_m": rows.md[::_DRAWN_STEP].copy(),
            "formation": rows.formation[::_DRAWN_STEP].copy(),
            "reference_name": best,
            "reference": {name: _drawn(curves[best, name]) for name in DRAWN if (best, name) in curves},
            "profiles": {
                method: {name: _drawn(profile[name].to_numpy()) for name in DRAWN}
                for method, profile in profiles.items()
            },
        }
        return cls(rows.well.name, rows.well.parent_key, samples, view)


def pooled(trials: Iterable[Trial], key: Key) -> Array:
    """The samples of all these wells."""
    return np.vstack([trial.samples[key] for trial in trials if key in trial.samples], dtype=float)


def _drawn(curve: Array) -> Array:
    return smooth(curve, _DRAWN_WINDOW)[::_DRAWN_STEP].astype(np.float32)
