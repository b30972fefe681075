"""Pressure against depth below sea level, where wells with different drill floors can be compared."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mww_plugin.common.units import UnitSystem
from mww_plugin.plots import style
from mww_plugin.plots.style import View, numbers

_GRAVITY = 0.00980665
_NAMED_WELLS = 6


def draw_pressure_depth(figure: Figure, view: View, units: UnitSystem) -> None:
    """The well's pressures and stresses, with each test at its own depth."""
    whose = "every offset's tests, each at its own depth" if view["predicted"] else "the well's own tests"
    style.heading(figure, f"Pressure against depth: {view['well']}", f"Markers: {whose}. Shaded: P10 to P90.")
    draw_pressure_depth_axes(figure.add_axes((0.1, 0.07, 0.86, 0.82)), view, units)


def draw_pressure_depth_axes(axes: Axes, view: View, units: UnitSystem) -> None:
    """The plot alone, with no heading."""
    profile, records = view["profile"], view["records"]
    depth = units.depth.convert(numbers(profile, "tvdss_m"))

    def curve(name: str) -> Any:
        return units.pressure.convert(numbers(profile, f"{name}_sg") * _GRAVITY * numbers(profile, "tvd_m"))

    for name in ("hydrostatic", "pore", "shmin", "fracture", "overburden"):
        style.draw_curve(axes, name, curve(name), depth)
        if name in ("pore", "fracture"):
            low, high = curve(f"{name}_low"), curve(f"{name}_high")
            axes.fill_betweenx(depth, low, high, color=style.CURVES[name][0], alpha=0.13, lw=0)
    pressure, at = (
        units.pressure.convert(numbers(records, "pressure_mpa")),
        units.depth.convert(numbers(records, "source_tvdss_m")),
    )
    style.draw_records(axes, records["kind"], pressure, at, with_mud=False)
    axes.yaxis.set_inverted(True)
    axes.set(
        xlim=(0, None),
        xlabel=f"Pressure ({units.pressure.label})",
        ylabel=f"True vertical depth below sea level ({units.depth.label})",
    )
    _name_wells(axes, records, pressure, at)
    axes.grid()
    axes.legend(loc="upper right")


def _name_wells(axes: Any, records: View, pressure: Any, depth: Any) -> None:
    """Name the wells with the highest pore pressures, where their labels do not collide."""
    pore = np.flatnonzero(np.isin(np.asarray(records["kind"], object), ("RFT", "MDT", "DST", "kick")))
    room = np.ptp(axes.get_ylim()) / 45
    named: dict[str, float] = {}
    for row in pore[np.argsort(-numbers(records, "source_weight_sg")[pore])]:
        well = records["well"][row]
        if (
            len(named) < _NAMED_WELLS
            and well not in named
            and all(abs(depth[row] - other) > room for other in named.values())
        ):
            named[well] = depth[row]
            axes.annotate(
                well,
                (pressure[row], depth[row]),
                (7, 0),  # beside its highest pressure, so clear of its other tests
                textcoords="offset points",
                ha="left",
                va="center",
                size=7.5,
                zorder=5,
            )
