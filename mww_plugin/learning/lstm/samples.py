"""A well's profile as the arrays that the networks take."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mww_plugin.calibration.pore.post_drill import HIGHEST_RATIO
from mww_plugin.learning.lstm.design import LOOKBACK, PRESSURES, Preset
from mww_plugin.learning.scaling import Scaling
from mww_plugin.physics.arrays import Array, fill_gaps

LOGS = ("depth", "sonic", "gamma", "density", "deep resistivity", "shallow resistivity")
# What the physics made of the offsets. A correction to it cannot be learned without seeing it.
PHYSICS_ANSWERS = ("overpressure", "collapse less pore", "breakdown less Sv", "log pore less pore")
# The terms of equation 22.
ROCK_TERMS = ("shale volume", "Young's modulus", "Poisson's ratio", "tensile strength", "friction angle", "SH")
# For the networks that read logs: the paper's, and the default of version 0.1.0.
INPUTS: Mapping[Preset, tuple[str, ...]] = {
    "paper": (*LOGS, *ROCK_TERMS),
    "default": (*LOGS, *PHYSICS_ANSWERS, *ROCK_TERMS),
}
# The default preset's. The last six are the terms of its physics layer.
STEP_INPUTS = (
    *("burial", "still to drill", "effective stress", "offsets' extra depth", "extra burial", "offsets' age"),
    *("remoteness", "spread of mud", "blended pore", "blended mud", "blended leak-off"),
    *("median mud", "mud by burial", "regional mud"),
)
_GAIN = 6.0  # a range spans about this many standard deviations
_LONGEST_GAP = 100.0
_USUAL_TENSILE_RATIO = 12.0


@dataclass(frozen=True, eq=False)
class WellSamples:
    """One well, with a row for each metre or step. Bores of one `parent_key` share hole. Pressures are in sg.

    `room` is how far each pressure of the `physics` may be moved down and up. `labels` are the least and the most that
    it was, and NaN where unknown.
    """

    well: str
    parent_key: str
    inputs: Array
    physics: Mapping[str, Array]
    room: Mapping[str, Array]
    labels: Mapping[str, Array] = field(default_factory=dict)

    def labelled(self, pressure: str) -> Array:
        """The rows that can be trained or scored on."""
        return np.flatnonzero(np.isfinite(self.labels[pressure][:, 0] + self.physics[pressure]))

    def misses(self, pressure: str, answers: Array | float, rows: Array) -> Array:
        """How far the answers for these rows lie outside the labels."""
        return np.asarray(np.abs(answers - np.clip(answers, *self.labels[pressure][rows].T)))


def samples_of(
    profile: pd.DataFrame, preset: Preset, *, well: str, parent_key: str, labels: pd.DataFrame | None = None
) -> WellSamples:
    """For a network that reads logs. `labels` is the well's own analysis, on the profile's rows."""
    columns = _input_columns(profile)
    md = profile.md_m.to_numpy()
    inputs = [fill_gaps(md, columns[name].to_numpy(float), longest=_LONGEST_GAP) for name in INPUTS[preset]]
    return WellSamples(
        well,
        parent_key,
        np.column_stack(inputs),
        {name: profile[f"{name}_sg"].to_numpy() for name in PRESSURES},
        {name: _room(profile, name) for name in PRESSURES},
        {} if labels is None else {name: labels[[f"{name}_sg"] * 2].to_numpy() for name in PRESSURES},
    )


def possible_range(profile: pd.DataFrame, pressure: str) -> tuple[Array, Array]:
    """What no network may leave. Only a measurement takes pore pressure below hydrostatic."""
    physics = profile[f"{pressure}_sg"].to_numpy()
    if pressure != "pore":
        return np.zeros(len(physics)), np.full(len(physics), np.inf)
    hydrostatic, overburden = profile.hydrostatic_sg.to_numpy(), profile.overburden_sg.to_numpy()
    ceiling = np.minimum(hydrostatic + HIGHEST_RATIO * (overburden - hydrostatic), profile.shmin_sg.to_numpy())
    return np.minimum(hydrostatic, physics), np.maximum(ceiling, physics)


def windows(scaled: Array, rows: Array) -> tuple[Array, Array]:
    """For each of these rows: the sequence that ends there, and the physics layer's terms."""
    above = np.maximum(rows[:, None] + np.arange(1 - LOOKBACK, 1), 0)
    single = scaled.astype(np.float32, copy=False)
    return single[:, : -len(ROCK_TERMS)][above], single[rows, -len(ROCK_TERMS) :]


def whole_well(scaling: Scaling, inputs: Array) -> tuple[Array, Array]:
    """The same for the default network: one sequence of all the steps, with the usual value of each input at zero."""
    centred = _GAIN * (scaling.apply(inputs) - scaling.apply(np.array(scaling.median)))
    return centred[None].astype(np.float32), centred[None, :, -len(ROCK_TERMS) :].astype(np.float32)


def _room(profile: pd.DataFrame, pressure: str) -> Array:
    middle, low, high = (profile[f"{pressure}{case}_sg"].to_numpy() for case in ("", "_low", "_high"))
    floor, ceiling = possible_range(profile, pressure)
    return np.maximum(np.column_stack([middle - np.maximum(low, floor), np.minimum(high, ceiling) - middle]), 0.0)


def _input_columns(profile: pd.DataFrame) -> dict[str, pd.Series]:
    pore = profile.pore_sg
    logs = (
        profile.tvd_m,
        profile.sonic_us_ft,
        profile.gamma_api,
        profile.density_g_cm3,
        # Resistivity spans decades, so on a linear scale one tight streak would flatten the rest.
        np.log10(profile.resistivity_ohmm),
        np.log10(profile.shallow_resistivity_ohmm),
    )
    answers = (
        pore - profile.hydrostatic_sg,
        profile.collapse_sg - pore,
        profile.breakdown_sg - profile.overburden_sg,
        profile.pore_logs_sg - pore,
    )
    # The window takes the tensile strength as zero by default, and a constant input teaches nothing.
    tensile = profile.tensile_mpa.where(profile.tensile_mpa > 0, profile.ucs_mpa / _USUAL_TENSILE_RATIO)
    shmax = profile.shmax_sg * profile.pore_mpa / pore
    rock = (profile.vshale, profile.youngs_mpa, profile.poisson, tensile, profile.friction_deg, shmax)
    return dict(zip(INPUTS["default"], (*logs, *answers, *rock), strict=True))
