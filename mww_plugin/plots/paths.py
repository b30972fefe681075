"""Well paths in section, and candidate wells side by side."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots.style import COLLAPSE, GIVEN_MUD, INK, MUTED, PORE, SHMIN, WINDOW, View, numbers, shortened, tone

_COLOURS = (GIVEN_MUD, "#e6a100", "#d81b9a", "#43a047", "#5c7cfa", "#a1887f", "#f4511e", "#90a4ae")
_WIDEST_OVERLAP = 0.2  # sg; a wall that fails at any weight would otherwise set the scale of every candidate
_CHANCES = {"kick": PORE, "losses": SHMIN, "enlargement": COLLAPSE}


def draw_section(axes: Axes, paths: Sequence[View], units: UnitSystem) -> None:
    """Each path unrolled along its own course. The hole that a sidetrack shares with its parent is dotted."""
    for path, colour in zip(paths, _COLOURS):
        survey = path["survey"]
        steps = np.hypot(np.diff(numbers(survey, "x")), np.diff(numbers(survey, "y")))
        along = units.depth.convert(np.append(0.0, steps.cumsum()))
        depth, new = (
            units.depth.convert(numbers(survey, "tvd_m") - path["kb"]),
            numbers(survey, "md_m") >= path["start"],
        )
        axes.plot(along, depth, ":", color=colour, lw=1)
        axes.plot(along[new], depth[new], color=colour, lw=1.8)
    axes.set(xlabel=f"Horizontal distance drilled ({units.depth.label})", ylabel=f"TVDSS ({units.depth.label})")
    axes.yaxis.set_inverted(True)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.grid()


def draw_path(figure: Figure, view: View, units: UnitSystem) -> None:
    """One path in section and from above, both at true scale."""
    figure.set_layout_engine("constrained", rect=(0.09, 0, 0.91, 1))  # the dock has buttons in that corner
    draw_path_axes(*figure.subplots(1, 2), view=view, units=units)


def draw_path_axes(section: Axes, above: Axes, *, view: View, units: UnitSystem) -> None:
    """The same, into two pairs of axes."""
    draw_section(section, [view], units)
    east, north = (units.depth.convert(numbers(view["survey"], axis) - view["survey"][axis][0]) for axis in "xy")
    new = numbers(view["survey"], "md_m") >= view["start"]
    above.plot(east, north, ":o", color=_COLOURS[0], lw=1, ms=4, markevery=[0])
    above.plot(east[new], north[new], color=_COLOURS[0], lw=1.8)
    above.set(xlabel=f"East of the head ({units.depth.label})", ylabel=f"North ({units.depth.label})")
    above.update_datalim([(-50, -50), (50, 50)])  # or a vertical well would be drawn on a scale of centimetres
    above.locator_params(nbins=4)
    above.grid()
    for axes in (section, above):
        axes.set_aspect("equal", "datalim")


def draw_candidates(figure: Figure, view: View, units: UnitSystem) -> None:
    """Above, the paths and each new hole's window, mud and shoes on one scale. Below, their figures as bars."""
    wells = view["candidates"]
    figure.set_layout_engine("constrained")
    upper, lower = figure.subfigures(2, 1, height_ratios=(2.6, 1), squeeze=False)[:, 0]
    section, *tracks = upper.subplots(1, len(wells) + 1, sharey=True)
    draw_section(section, wells, units)
    section.set_title("Paths", size=9)
    for track, well, colour in zip(tracks, wells, _COLOURS):
        _draw_window(track, well, units)
        track.set_title(
            f"{shortened(well['well'], 20)}\n{textwrap.fill(well['grade'], 14)}", size=9, color=colour, weight="bold"
        )
        if track is not tracks[0]:
            track.sharex(tracks[0])
    tracks[0].autoscale(axis="x")
    tracks[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1, borderaxespad=0)
    _draw_figures(lower.subplots(1, 3), wells, units)


def _draw_window(track: Axes, well: View, units: UnitSystem) -> None:
    depth = units.depth.convert(numbers(well["window"], "tvdss_m"))
    lower, upper, mud = (
        units.weight.convert(numbers(well["window"], f"{name}_sg")) for name in ("lower", "upper", "mud")
    )
    upper = np.where(upper > lower - units.weight.convert(_WIDEST_OVERLAP), upper, np.nan)
    track.fill_betweenx(depth, lower, upper, where=upper > lower, color=tone(WINDOW), lw=0)
    track.plot(lower, depth, color=tone(PORE), lw=0.7, label="lower bound")
    track.plot(upper, depth, color=tone(SHMIN), lw=0.7, label="upper bound")
    track.plot(mud, depth, color=tone(INK), lw=1.5, label="mud")
    shoes = np.searchsorted(numbers(well["window"], "md_m"), np.subtract(well["shoes"], 0.5)).clip(max=len(depth) - 1)
    track.plot(mud[shoes], depth[shoes], "<", color=tone(INK), ms=6, label="shoe or TD")
    track.set_xlabel(units.weight.label)
    track.xaxis.set_major_locator(MaxNLocator(4))
    track.grid()


def _draw_figures(panels: Sequence[Axes], wells: Sequence[View], units: UnitSystem) -> None:
    (window, strings, risk), places = panels, np.arange(len(wells))

    def column(name: str) -> np.ndarray:
        return np.array([well[name] for well in wells], float)

    widths = units.weight.convert(column("narrowest_window_sg"))
    labels = ["closed" if width < 0 else f"{width:.2f}" for width in widths]
    window.bar_label(window.bar(places, widths.clip(min=0), 0.6, color=_COLOURS), labels, size=8)
    window.set_title(f"Narrowest window ({units.weight.label})", size=9, loc="left")
    strings.bar(places, column("contingency_strings"), 0.6, fill=False, edgecolor=tone(MUTED), linestyle="--")
    strings.bar_label(strings.bar(places, column("strings"), 0.6, color=_COLOURS), label_type="center", color="white")
    strings.set_title("Strings; dashed in the high case", size=9, loc="left")
    strings.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    for shift, (name, colour) in enumerate(_CHANCES.items(), -1):
        risk.bar(places + shift / 4, column(f"{name}_chance"), 0.25, color=tone(colour), label=name)
    risk.set_title("Chance", size=9, loc="left")
    risk.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    risk.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=1, borderaxespad=0)
    for panel in panels:
        panel.margins(y=0.25)
        names = [shortened(well["well"], 12) for well in wells]
        panel.set_xticks(places, names, rotation=30 if sum(map(len, names)) > 36 else 0)
    risk.set_ylim(0, min(risk.get_ylim()[1], 1.0))
