"""Logs on a well's rows, its own or matched from offsets, and what follows from them alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_

import numpy as np

from mww_plugin.block.bit_size import UNDER_GAUGE, bit_size
from mww_plugin.block.logs.curves import CURVES
from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics import elastic, overburden
from mww_plugin.physics.arrays import (
    Array,
    bin_means,
    fill_gaps,
    first_known,
    hold_ends,
    running_mean,
    running_median,
    running_sum,
)
from mww_plugin.physics.lithology import SHALE_INDEX, Lithology, classify, gamma_lines, pick_shale
from mww_plugin.physics.pore_pressure import velocity

WASHOUT = 2.5  # inches over gauge, past which a density pad no longer touches the wall
ENLARGED, _ENLARGED_OVER = 0.1, 10  # of the bit, by the median of so many metres
_SHALE_WINDOW = 31
_CONNECTED_GAP = 30  # metres of other rock that do not part two sands of one unit


@dataclass(frozen=True, eq=False)
class Rock:
    """`logs` has the curves of `CURVES`, the `gamma_index`, and in inches the `bit` and the `enlargement` over it."""

    rows: DepthGrid
    logs: Mapping[str, Array]
    logged_lithology: Array
    _in_shale: dict[str, Array] = field(default_factory=dict, init=False, repr=False)

    def __getitem__(self, name: str) -> Array:
        return self.logs[name]

    @cached_property
    def lithology(self) -> Array:
        """The `Lithology` at each row: that of the settings where they give one, else that of the logs."""
        return self.rows.by_method(
            "lithology",
            lambda name: np.full(len(self.rows), Lithology[name.upper()]) if name else self.logged_lithology,
        )

    @cached_property
    def shows_compaction(self) -> bool:
        """Whether it has a log from which pore pressure can be read."""
        return bool(np.isfinite(self["sonic"]).any() or np.isfinite(self["resistivity"]).any())

    @cached_property
    def is_logged(self) -> bool:
        """Whether it has any log that says what the rock is."""
        return self.shows_compaction or any(np.isfinite(self[name]).any() for name in ("gamma", "density"))

    def is_any(self, *lithologies: Lithology) -> Array:
        """Which rows are of any of these lithologies."""
        return np.asarray(reduce(or_, [self.lithology == int(each) for each in lithologies]))

    @cached_property
    def compacts(self) -> Array:
        """Which rows' rock grows denser and faster with burial, as salt and coal do not."""
        return ~self.is_any(Lithology.SALT, Lithology.COAL)

    @cached_property
    def shear_ratio(self) -> Array:
        """Vp over Vs, where both are logged."""
        return self["shear"] / self["sonic"]

    @cached_property
    def clay(self) -> Array:
        """Clay as a share of the volume, from the gamma-ray index (equation 13)."""
        return elastic.clay_volume(self["gamma_index"], curvature=self.rows.setting("clay_curvature"))

    @cached_property
    def sand_fraction(self) -> Array:
        """From 0 in shale, or where nothing is known, through silt to 1 in sand and carbonate."""
        by_gamma = np.clip((0.85 - self["gamma_index"]) / 0.55, 0.0, 1.0)
        kinds = [
            self.is_any(Lithology.SAND, Lithology.CARBONATE),
            self.is_any(Lithology.SILT),
            self.is_any(Lithology.SHALE),
        ]
        pinned = self.rows.setting("lithology") != ""
        named = np.select(
            kinds, [1.0, first_known(by_gamma, 0.5), np.minimum(np.nan_to_num(by_gamma), 0.5) * ~pinned], 0.0
        )
        if "sand_chance" not in self.logs:
            return named
        # Matched rock is sand as far as that is likely: wholly at even odds, and in part where a few offsets have it.
        likely = np.where(kinds[0], np.maximum(np.nan_to_num(by_gamma), 2 * self.sand_chance), self.sand_chance)
        return np.where(self.lithology == Lithology.UNKNOWN, 0.0, np.maximum(named * ~kinds[0], np.minimum(likely, 1)))

    @cached_property
    def sand_chance(self) -> Array:
        """From 0 to 1, that a row is permeable. Matched rock has its offsets' share, and unknown rock even odds."""
        named = np.where(self.lithology == Lithology.UNKNOWN, 0.5, self.is_any(Lithology.SAND, Lithology.CARBONATE))
        matched = np.where(self.rows.setting("lithology") == "", self.logs.get("sand_chance", np.nan), np.nan)
        return first_known(matched, named)

    @cached_property
    def sand_bodies(self) -> Array:
        """A number from 1 for each stretch of one unit whose sands lie close enough to share a pressure; else 0."""
        md, (starts, ends) = self.rows.md, self.rows.unit_runs
        beds, bodies = np.flatnonzero(self.is_any(Lithology.SAND)), np.zeros(len(md), int)
        unit = starts.searchsorted(beds, "right") - 1
        parted = np.ones(len(beds) + 1, bool)
        parted[1:-1] = (np.diff(md[beds]) > _CONNECTED_GAP) | (np.diff(unit) > 0)
        first, last, unit = beds[parted[:-1]], beds[parted[1:]], unit[parted[1:]]
        tops = np.where(md[first] - md[starts[unit]] <= _CONNECTED_GAP, starts[unit], first)
        bases = np.where(md[ends[unit] - 1] - md[last] < _CONNECTED_GAP, ends[unit], last + 1)
        for top, base, number in zip(tops, bases, first + 1, strict=True):
            bodies[top:base] = number
        return bodies

    def levelled(self, overpressure: Array) -> Array:
        """With its mean throughout each sand body, as standing water has it. In MPa."""
        bodies = self.sand_bodies
        level = bin_means(bodies, overpressure, bodies.max() + 1)[bodies]
        return np.where((bodies > 0) & np.isfinite(overpressure), level, overpressure)

    @cached_property
    def shale(self) -> Array:
        """Shale that is neither washed out, organic nor cemented, nor in an interval that the user left out."""
        gamma, sonic = self["gamma"], self["sonic"]
        # With no gamma ray, the slower beds of soft rock are taken as the shale.
        slow = (self.lithology == Lithology.UNKNOWN) & (sonic > 75) & (sonic > 0.97 * running_mean(sonic, 301))
        is_shale = (self.lithology == Lithology.SHALE) | slow
        cutoff = self.rows.setting("shale_cutoff_api")
        by_cutoff = np.isfinite(cutoff + gamma) & (self.rows.setting("lithology") == "") & self.compacts
        is_shale = np.where(by_cutoff, gamma >= cutoff, is_shale)
        typical = np.nanmedian(gamma[is_shale]) if np.isfinite(gamma[is_shale]).any() else np.nan
        cemented = sonic < 0.85 * running_mean(np.where(is_shale, sonic, np.nan), _SHALE_WINDOW)
        excluded = (gamma > 1.5 * typical) | cemented | (self["enlargement"] > 2 * WASHOUT)
        for top, base in self.rows.own_settings.ignored_shale_md_m if self.rows.own_settings else ():
            excluded |= (self.rows.md >= top) & (self.rows.md <= base)
        return pick_shale(is_shale, excluded=excluded)

    @cached_property
    def shale_cutoff(self) -> Array:
        """The gamma ray in API from which rock is shale: the user's, or else where its index is that of shale."""
        if np.isfinite(self["gamma"]).sum() < 10:
            return np.full(len(self.rows), np.nan)
        clean, shale = _gamma_range(self.rows, self["gamma"])
        return self.rows.pinned_or("shale_cutoff_api", clean + SHALE_INDEX * (shale - clean))

    @cached_property
    def enlarged(self) -> Array:
        """1 where the median caliper of 10 m is over 10% wider than the bit, 0 where it is not, and NaN with none."""
        share = self["enlargement"] / self["bit"]
        near_caliper = running_sum(np.isfinite(share), _ENLARGED_OVER) > 0
        return np.heaviside(running_median(share, _ENLARGED_OVER, fewest=6, at=near_caliper) - ENLARGED, 0.0)

    def in_shale(self, name: str) -> Array:
        """A log in the shale picks only, median-filtered."""
        if name not in self._in_shale:
            picks = np.where(self.shale, self[name], np.nan)
            self._in_shale[name] = running_median(picks, _SHALE_WINDOW, fewest=3, at=np.isfinite(picks))
        return self._in_shale[name].copy()

    @cached_property
    def density(self) -> Array:
        """At every row: the log, else Gardner's from the sonic, else a trend."""
        rows = self.rows
        gardner = overburden.gardner_density(velocity(self["sonic"]))
        gardner = np.select([self.is_any(Lithology.SALT), self.is_any(Lithology.COAL)], [2.16, np.nan], gardner)
        known = first_known(self["density"], gardner)
        trend = fill_gaps(rows.md, running_mean(known, rows.window(101)))
        return first_known(known, trend, self._density_beyond(known, hold_ends(rows.md, trend)))

    @cached_property
    def overburden(self) -> Array:
        """The vertical stress in MPa: the weight of the sea and of the rock above each row."""
        return overburden.vertical_stress(
            self.rows.burial, self.density, water_depth=self.rows.well.datum.water_depth or 0
        )

    def _density_beyond(self, known: Array, held: Array) -> Array:
        burial, logged = self.rows.burial, np.flatnonzero(np.isfinite(known))
        offshore = self.rows.well.datum.offshore
        if len(logged) < 20:
            return overburden.amoco_density(burial)
        top, at_top = burial[logged[0]], held[logged[0]]
        if not offshore:
            upper = logged[self.rows.md[logged] < self.rows.md[logged[0]] + 1000]
            slope = np.clip(np.polyfit(burial[upper], known[upper], 1)[0], 0.0, 3e-4)
            above = np.maximum(at_top - slope * (top - burial), min(at_top, 1.9))
        else:
            miller = self.rows.settings.block.shallow_density == "miller"
            young = (overburden.miller_density if miller else overburden.amoco_density)(burial)
            # Miller levels off at 600 m; from there the curve is led to the top of the logs.
            above = young + (at_top - young[logged[0]]) * np.clip((burial - 600) / max(top - 600, 1.0), 0, 1)
        return np.where(np.arange(len(burial)) < logged[0], above, held)


def unlogged_rock(rows: DepthGrid) -> Rock:
    """Rock of which nothing was logged, so that its density and its sonic follow the trends."""
    nothing = np.full(len(rows), np.nan)
    return Rock(rows, dict.fromkeys((*CURVES, "bit", "enlargement", "gamma_index"), nothing), np.zeros(len(rows), int))


def logged_rock(rows: DepthGrid) -> Rock:
    """A drilled well's own logs, averaged over each metre."""
    if not rows.well.log_sources:
        return unlogged_rock(rows)
    curves = rows.well.conditioned.curves
    logs = {name: np.full(len(rows), np.nan) for name in CURVES}
    for name in curves:
        md = curves.index.to_numpy()
        metre = running_mean(curves[name].to_numpy(), round(1 / (md[1] - md[0])))
        logs[name] = np.interp(rows.md, md, metre, left=np.nan, right=np.nan)
    logs["bit"], logs["bit_inferred"] = bit_size(rows, logs["bit_size"], logs["caliper"])
    enlargement = logs["caliper"] - logs["bit"]
    logs["enlargement"] = np.where(enlargement < -UNDER_GAUGE, np.nan, enlargement)
    spoiled = (enlargement > WASHOUT) | (np.abs(logs["density_correction"]) > 0.15)
    logs["gamma_index"] = _gamma_index(rows, logs["gamma"])
    lithology = classify(
        index=logs["gamma_index"],
        sonic=logs["sonic"],
        density=logs["density"],
        neutron=logs["neutron"],
        resistivity=logs["resistivity"],
        burial=rows.burial,
    )
    # With no caliper or bit size to show a washout, a density far under the sonic's gives it away.
    spoiled |= (
        (logs["density"] < overburden.gardner_density(velocity(logs["sonic"])) - 0.4)
        & (lithology < Lithology.SALT)
        & np.isnan(enlargement)
    )
    logs["density"] = np.where(spoiled, np.nan, logs["density"])
    return Rock(rows, logs, lithology)


def _gamma_index(rows: DepthGrid, gamma: Array) -> Array:
    if np.isfinite(gamma).sum() < 10:
        return np.full(len(rows), np.nan)
    return elastic.gamma_index(gamma, *_gamma_range(rows, gamma))


def _gamma_range(rows: DepthGrid, gamma: Array) -> tuple[Array, Array]:
    clean_line, shale_line = gamma_lines(gamma)
    clean, shale = rows.pinned_or("gamma_clean_api", clean_line), rows.pinned_or("gamma_shale_api", shale_line)
    return clean, np.maximum(shale, clean + 1)
