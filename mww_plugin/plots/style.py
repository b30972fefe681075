"""The colours and the axes that the pictures share."""

from __future__ import annotations

import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from colorsys import hls_to_rgb
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mww_plugin.common.units import UnitSystem

View = Mapping[str, Any]

INK, MUTED, GRID = "#1c2430", "#5f6b7a", "#dfe3e8"
PORE, COLLAPSE, SHMIN, FRACTURE, BREAKDOWN, WINDOW = "#1565c0", "#d9730d", "#7b3fa0", "#c62828", "#8d6e63", "#cdebcf"
GAMMA, SONIC, DENSITY, GIVEN_MUD, PINNED = "#2e7d32", "#283593", "#ad1457", "#00838f", "#d81b9a"
BANDS = ("#f1f3f5", "#dde2e7")
CLASSES = {"stable": "#43a047", "critical": "#f9c230", "unstable": "#d32f2f", "unknown": "#b0b7bf"}
LITHOLOGIES = {
    "shale": "#7d9179",
    "silt": "#c9c49a",
    "sand": "#f7dc5a",
    "carbonate": "#7fb6e6",
    "salt": "#e7a6d2",
    "coal": "#262626",
}
# The ids of what must follow when a plot is turned to vertical depth.
DEPTH_GRID, SIDE_DEPTH, FORMATION_NAME = "depth-grid", "side-depth", "formation-name"
SHOE: Any = [(0, 0), (1, 0), (0, 1), (0, 0)]  # the marker of a casing shoe
NAME_INCHES = 0.12  # the height that a formation's name needs
# For each curve of a profile, by its column without the unit: its colour, width, dashes and label.
CURVES = {
    "lower": (COLLAPSE, 0.6, "-", "lower bound"),
    "upper": (SHMIN, 0.9, "-", "upper bound"),
    "hydrostatic": (MUTED, 0.8, ":", "hydrostatic"),
    "pore": (PORE, 1.7, "-", "pore pressure"),
    "pore_high": (PORE, 0.7, "--", "its high case (P90)"),
    "pore_worst": (PORE, 0.8, ":", "worst offset's pore pressure"),
    "pore_original": (GAMMA, 1.5, "-", "original pressure"),
    "collapse": (COLLAPSE, 0.6, "-", "collapse"),
    "shmin": (SHMIN, 0.8, "-", "minimum stress"),
    "fracture": (FRACTURE, 1.1, "--", "expected leak-off"),
    "overburden": (MUTED, 1.1, "-.", "overburden"),
    "sticking": (DENSITY, 1.5, "-", "sticking limit"),
    "pore_physics": (INK, 0.6, "--", "pore without the LSTM"),
    "collapse_physics": (MUTED, 0.6, "-", "collapse without the LSTM"),
}
# For each kind of record: its label, marker, face and edge.
RECORDS = {
    "mud": ("mud", ".", "#8a94a0", "none"),
    "RFT": ("measured pressure", "o", PORE, "white"),
    "MDT": ("measured pressure", "o", PORE, "white"),
    "DST": ("DST (lower limit)", ">", "white", PORE),
    "kick": ("kick", "*", "#ffeb3b", INK),
    "FIT": ("FIT (lower limit)", ">", "white", FRACTURE),
    "LOT": ("leak-off test", "^", FRACTURE, "white"),
    "XLOT": ("closure (XLOT)", "D", SHMIN, "white"),
    **dict.fromkeys(("loss", "losses"), ("losses", "X", INK, "white")),
    "ballooning": ("ballooning", "P", INK, "white"),
    "induced_fracture": ("induced fracture", "d", BREAKDOWN, "white"),
    "connection_gas": ("connection gas", "h", "#ffeb3b", INK),
    **dict.fromkeys(("cavings", "breakout"), ("cavings or breakout", "v", COLLAPSE, INK)),
    "pack_off": ("pack-off or stuck pipe", "s", BREAKDOWN, "white"),
    "tight_hole": ("tight hole or fill", "o", "white", MUTED),
}
_RC: Any = {
    "font.size": 9,
    "text.hinting": "no_hinting",  # fitting each letter to the pixels took a fifth of a picture's time
    "text.parse_math": False,  # a name with dollar signs stays text
    "text.color": INK,
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.7,
    "axes.labelcolor": INK,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
}


# What each colour becomes on a dark ground.
_DARK = {
    "white": "#24282d",
    INK: "#eef1f4",
    MUTED: "#aab4c0",
    GRID: "#3d444d",
    PORE: "#64b5f6",
    COLLAPSE: "#ffa94d",
    SHMIN: "#ce93d8",
    FRACTURE: "#ff7b72",
    BREAKDOWN: "#bcaaa4",
    WINDOW: "#2c4d35",
    GAMMA: "#81c784",
    SONIC: "#9fa8da",
    DENSITY: "#f48fb1",
    GIVEN_MUD: "#4dd0e1",
    PINNED: "#ff80d5",
    BANDS[0]: "#2f343b",
    BANDS[1]: "#414851",
}


@contextmanager
def styled(*, dark: bool = False) -> Iterator[None]:
    """Draw in our style within this block, and leave the user's own matplotlib settings as they were."""
    settings = {name: _DARK.get(value, value) for name, value in _RC.items()} if dark else _RC
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def tone(colour: str) -> str:
    """The colour as it is drawn in the theme that `styled` has set."""
    return _DARK.get(colour, colour) if matplotlib.rcParams["axes.facecolor"] == _DARK["white"] else colour


def unit_colour(key: str) -> tuple[float, float, float]:
    """It rests on the name alone, so a formation has one colour in every well, picture and block."""
    hue, shade = sha256(key.encode()).digest()[:2]
    return hls_to_rgb(hue / 256, 0.4 + 0.25 * shade / 256, 0.5)


def label_box() -> dict[str, Any]:
    """Behind text that lies over curves or colours."""
    return {"facecolor": tone("white"), "edgecolor": "none", "alpha": 0.8, "pad": 0.8}


def shortened(name: str, length: int) -> str:
    """Cut to `length` letters, of which the last is then an ellipsis."""
    return name if len(name) <= length else name[: length - 1] + "…"


def numbers(table: View, name: str) -> Any:
    """A column as floats. A None, which is how NaN comes from the worker, becomes NaN."""
    return np.asarray(table[name], float)


def stretches(labels: Any) -> list[tuple[int, int, str]]:
    """The first row, the row after the last, and the label of each run of equal labels."""
    labels = np.asarray(labels, object)
    edges = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1), len(labels)]
    return [(edges[each], edges[each + 1], labels[edges[each]]) for each in range(len(edges) - 1)]


def heading(figure: Figure, title: str, *lines: str) -> None:
    """A title and lines of text in the top left corner, wrapped to the figure's width."""
    width, height = figure.get_size_inches()
    figure.text(
        0.25 / width, 1 - 0.2 / height, textwrap.shorten(title, int(width * 8)), size=14, weight="bold", va="top"
    )
    text = "\n".join(textwrap.fill(line[:1].upper() + line[1:], int(width * 13.3)) for line in lines)
    figure.text(0.25 / width, 1 - 0.5 / height, text, size=9.5, color=MUTED, va="top", linespacing=1.45)


def depth_tracks(
    figure: Figure, depth: Any, widths: Sequence[float], units: UnitSystem, **margins: float
) -> list[Axes]:
    """Tracks side by side that zoom together, with depth downwards and their scales on top."""
    tracks = bare_tracks(figure, widths, **margins)
    tracks[0].set_ylim(depth[-1], depth[0])
    tracks[0].set_ylabel(f"Measured depth below the drill floor ({units.depth.label})")
    return tracks


def well_tracks(
    figure: Figure, profile: View, widths: Sequence[float], units: UnitSystem, **margins: float
) -> tuple[Any, list[Axes]]:
    """The profile's depths as they are shown, and tracks of these widths to the right of a track of its formations."""
    depth = units.depth.convert(numbers(profile, "md_m"))
    formation, *tracks = depth_tracks(figure, depth, (1.25, *widths), units, **margins)
    formation_track(formation, depth, profile["formation"])
    return depth, tracks


def bare_tracks(figure: Figure, widths: Sequence[float], **margins: float) -> list[Axes]:
    """Tracks that share a depth axis, whose range and label are still to be set."""
    tracks = list(
        figure.subplots(1, len(widths), sharey=True, gridspec_kw={"width_ratios": widths, "wspace": 0.06, **margins})
    )
    tracks[0].yaxis.set_major_locator(MaxNLocator(10, steps=[1, 2, 2.5, 5, 10]))
    for track in tracks:
        track.xaxis.tick_top()
        track.xaxis.set_label_position("top")
        track.yaxis.set_visible(track is tracks[0])
        track.set_title("", y=1.0)  # or else every draw would measure the scale, to place a title above it
    return tracks


def rule(track: Axes, label: str, limits: tuple[float, float] | None = None, ticks: int = 3) -> None:
    """Give a track its scale, and lines at the shared depth ticks."""
    track.set_xlabel(label, size=8.5)
    if limits:
        track.set_xlim(*limits)
    track.xaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], prune="both" if ticks < 6 else None))
    track.grid(axis="x")
    lines = [[(0, depth), (1, depth)] for depth in track.yaxis.get_major_locator()()]
    look: Any = {"transform": track.get_yaxis_transform(), "color": tone(GRID), "lw": 0.6, "zorder": 0}
    track.add_collection(LineCollection(lines, gid=DEPTH_GRID, **look), autolim=False)


def side_depths(track: Axes, ticks: Any, values: Any, title: str) -> None:
    """A second kind of depth, written to the right of the last track at the depth ticks."""
    (base, top), left = track.get_ylim(), 1 + 0.05 * track.figure.dpi / track.bbox.width
    look: Any = {"size": 8, "color": tone(MUTED), "gid": SIDE_DEPTH}
    for tick, value in zip(ticks, values):
        if top + 0.01 * (base - top) <= tick <= base:
            track.text(left, tick, f"{value:.0f}", transform=track.get_yaxis_transform(), va="center", **look)
    track.text(left, 1.006, title, transform=track.transAxes, va="bottom", **look)


def strip(track: Axes, depth: Any, labels: Any, colours: Mapping[str, str], title: str) -> None:
    """A column of coloured bands, one for each run of a label."""
    bands = [band for band in stretches(labels) if band[2] in colours]
    rows = np.array([(start, start, end, end) for start, end, _ in bands], int).reshape(-1, 4)
    boxes = np.stack(np.broadcast_arrays([0, 1, 1, 0], np.append(depth, depth[-1])[rows]), axis=-1)
    faces = [colours[label] for *_, label in bands]
    track.add_collection(PolyCollection(cast(Any, boxes), facecolors=faces, linewidths=0), autolim=False)
    track.set(xlim=(0, 1), xticks=[])
    track.set_xlabel(title, size=8.5)


def formation_track(track: Axes, depth: Any, formations: Any) -> None:
    """Each unit is named where there is room for the text, the thickest first."""
    units = stretches(formations)
    names = dict.fromkeys(name for *_, name in units if name)
    strip(
        track,
        depth,
        formations,
        {name: tone(BANDS[number % 2]) for number, name in enumerate(names)},
        "Formation",
    )
    room = (depth[-1] - depth[0]) * NAME_INCHES / (track.bbox.height / track.figure.dpi)
    letters = int(track.bbox.width / track.figure.dpi * 17)
    placed: list[float] = []
    for start, end, name in sorted(units, key=lambda unit: unit[0] - unit[1]):
        middle = np.clip((depth[start] + depth[end - 1]) / 2, depth[0] + room / 2, depth[-1] - room / 2)
        if name and all(abs(middle - other) > room for other in placed):
            placed.append(middle)
            track.text(
                0.5,
                middle,
                shortened(name, int(letters * (0.88 if name.isupper() else 1))),
                size=7,
                ha="center",
                va="center",
                clip_on=True,
                gid=FORMATION_NAME,
            )


def draw_curve(axes: Axes, name: str, values: Any, depth: Any, label: str = "") -> None:
    """One of `CURVES`, with the bolder ones on top. `label` replaces its usual one."""
    colour, width, dashes, usual = CURVES[name]
    axes.plot(values, depth, color=tone(colour), lw=width, ls=dashes, label=label or usual, zorder=3 + width / 10)


def draw_records(axes: Axes, kinds: Any, x: Any, y: Any, *, with_mud: bool = True) -> None:
    """Each kind of test or record with its own marker, and one entry in the legend."""
    kinds = np.asarray(kinds, object)
    for label, marker, face, edge in dict.fromkeys(RECORDS.values()):
        chosen = np.isin(kinds, [kind for kind in RECORDS if RECORDS[kind][0] == label]) & np.isfinite(x + y)
        if chosen.any() and (with_mud or label != "mud"):
            size = {"mud": 4.5, "kick": 11, "measured pressure": 5, "closure (XLOT)": 5}.get(label, 7)
            axes.plot(
                x[chosen],
                y[chosen],
                marker,
                mfc=tone(face),
                mec=tone(edge),
                mew=0.7,
                ms=size,
                label=label,
                zorder=2 if label == "mud" else 6,
            )
