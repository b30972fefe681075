"""Curves as a `welly.Well`, and back."""

import zlib
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mww_plugin.block.logs.kept import LogSource
from mww_plugin.block.logs.run import LogRun
from mww_plugin.block.path import Datum, WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.physics.arrays import Array

if TYPE_CHECKING:
    import welly


def as_welly(name: str, curves: pd.DataFrame, units: Mapping[str, str], location: "welly.Location") -> "welly.Well":
    """A welly well of the columns of a table that is indexed by an even step of measured depth in metres."""
    import welly

    well = welly.Well({"location": location})
    well.name = well.uwi = name
    for mnemonic in curves:
        md, values = curves.index.to_numpy(copy=True), curves[mnemonic].to_numpy(copy=True)
        well.data[mnemonic] = welly.Curve(
            values, index=md, mnemonic=mnemonic, units=units.get(mnemonic, ""), index_units="m"
        )
    return well


def as_location(path: WellPath, datum: Datum) -> "welly.Location":
    """The head and the path, in metres. With a station at each metre, welly's straight lines between them hold."""
    import welly

    x, y = float(path.x[0]), float(path.y[0])
    heights = {"kb": datum.kb, "ekb": datum.kb, "gl": datum.ground, "egl": datum.ground}
    location = welly.Location({"x": x, "y": y, "td": path.td, "water_depth": datum.water_depth, **heights})
    # Set after the constructor, which would work the positions out again from the angles.
    location.deviation = np.column_stack([path.md, path.inclination, path.azimuth])
    location.position = np.column_stack([path.x - x, path.y - y, path.tvd])
    return location


def mark_conditioned(well: "welly.Well") -> "welly.Well":
    """Says so in each curve's description, with a checksum, so that only one that is then edited is cleaned again."""
    for curve in well.data.values():
        curve.description = _mark(curve)
    return well


def read_welly(well: "welly.Well") -> tuple[LogSource, ...]:
    """Copies of its curves. Each of welly's curves has its own depths, so those that share them form a run."""
    by_depths: dict[bytes, tuple[Array, dict[str, tuple[str, Array]]]] = {}
    conditioned = set()
    for mnemonic, curve in well.data.items():
        if curve.df.shape[1] == 1 and pd.api.types.is_numeric_dtype(curve.df.iloc[:, 0]):
            md = curve.df.index.to_numpy(float) * depth_scale(curve, well.name)
            _, curves = by_depths.setdefault(md.tobytes(), (md, {}))
            curves[mnemonic] = (curve.units or "", np.array(curve.df.iloc[:, 0], float))
            if curve.description == _mark(curve):
                conditioned.add(mnemonic)
    run = partial(LogRun, "the welly well", conditioned=frozenset(conditioned))
    return tuple(partial(run, md, curves) for md, curves in by_depths.values())


def depth_scale(curve: "welly.Curve", well: str) -> float:
    """The length in metres of the unit of a curve's depths."""
    scale = to_metric("length", curve.index_units or "")
    if scale is None:
        raise InputError(f"Well {well}: curve {curve.mnemonic} has no depth unit. Set its index_units to m or ft.")
    return scale


def _mark(curve: "welly.Curve") -> str:
    samples = np.column_stack([curve.df.index, curve.df]).astype(float)
    return f"Conditioned, checksum {zlib.crc32(samples.tobytes() + f'{curve.units} {curve.index_units}'.encode()):08x}"
