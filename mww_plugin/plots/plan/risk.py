"""The chance of a kick, and of losses against depth and mud weight, beside that of enlarged hole."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.plan.pages import Area, whole
from mww_plugin.plots.style import View, numbers, tone

_LEVELS = (0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1)
_COLOURS = ("#dff2e0", "#fdf3b4", "#fed976", "#fdae4f", "#f67b3a", "#df4228", "#ab1526")  # ever darker, so they print
_TITLES = {"kick": "Kick", "losses": "Losses", "worst": "Kick or losses"}


def draw_risk(figure: Figure, view: View, units: UnitSystem) -> None:
    """The maps of chance under what they rest on, on a whole figure."""
    style.heading(figure, f"Risk: {view['well']}", *view["basis"])
    draw_risk_maps(figure, view, units, whole(figure, 2.3))


def chance_maps(view: View) -> dict[str, Any]:
    """Each chance by depth and mud weight, and the `worst` of them."""
    maps = {name: numbers(view["chances"], name).reshape(-1, len(view["weights_sg"])) for name in view["chances"]}
    return {**maps, "worst": np.max(list(maps.values()), axis=0)}


def draw_risk_maps(
    figure: Figure, view: View, units: UnitSystem, area: Area, span: tuple[float, float] | None = None
) -> Axes:
    """A map of each where both fit, and else one of the likelier. The last map's track is returned."""
    md, weights, maps = numbers(view, "md_m"), units.weight.convert(numbers(view, "weights_sg")), chance_maps(view)
    depth, half = units.depth.convert(md), (weights[1] - weights[0]) / 2
    rows = (md >= span[0] - 1) & (md <= span[1] + 1) if span else np.ones(len(md), bool)
    names, inner = ["kick", "losses"] if area.right - area.left > 9 else ["worst"], area.inset(0.65, 0.45, 0.75, 0.1)
    widths = (0.9, 0.9, *[(inner.right - inner.left - 1.8) / len(names)] * len(names))
    formation, enlarged, *tracks = style.depth_tracks(figure, depth[rows], widths, units, **inner.margins(figure))
    formation.set_ylabel(f"Measured depth ({units.depth.label})", size=8.5, labelpad=2)
    style.formation_track(formation, depth[rows], np.asarray(view["formation"], object)[rows])
    chance = 100 * numbers(view, "enlargement_chance")
    enlarged.fill_betweenx(depth, 0, chance, color=tone(style.COLLAPSE), lw=0)
    style.rule(enlarged, "Enlarged (%)", (0, 100), ticks=4)
    colours = ListedColormap(_COLOURS).with_extremes(bad=style.CLASSES["unknown"])
    base = units.depth.convert(md[0] + view["band_m"] * len(maps["worst"]))
    look: Any = {
        "aspect": "auto",
        "interpolation": "none",
        "extent": (weights[0] - half, weights[-1] + half, base, depth[0]),
    }
    for track, name in zip(tracks, names):
        limits = track.get_ylim()
        image = track.imshow(maps[name], cmap=colours, norm=BoundaryNorm(_LEVELS, len(_COLOURS), clip=True), **look)
        track.plot(units.weight.convert(numbers(view, "mud_sg")), depth, color=style.INK, lw=1.5)
        track.plot(units.weight.convert(numbers(view, "collapse_sg")), depth, color=style.PORE, lw=0.4)
        track.set(ylim=limits, xlim=look["extent"][:2])
        track.set_xlabel(f"{_TITLES[name]} ({units.weight.label})", size=8.5)
        track.locator_params(axis="x", nbins=6)
    tracks[-1].legend(tracks[-1].lines[:2], ("planned mud", "collapse"), loc="lower right", fontsize=7, frameon=True)
    scale = Area(inner.right + 0.1, inner.top, inner.right + 0.22, inner.bottom).rectangle(figure)
    bar = figure.colorbar(image, cax=figure.add_axes(scale), ticks=_LEVELS)
    bar.ax.set_yticklabels([f"{level:.0%}" for level in _LEVELS])
    bar.ax.set_title("Chance", size=8, loc="left", color=tone(style.INK))
    return tracks[-1]
