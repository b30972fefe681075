"""A cross-section through a block, along a well's path or any line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import shapely

from mww_plugin.block.block import Block
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.progress import Progress, part_of, quiet
from mww_plugin.common.units import unit_system
from mww_plugin.formats.folder.block_source import BlockSource, as_block_with
from mww_plugin.formats.whole_files import write_together
from mww_plugin.prediction.study import SettingsSource
from mww_plugin.workflows.plan.plan import plan
from mww_plugin.workflows.tops.section_view import Line, section_view
from mww_plugin.workflows.window.predict import predict

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CREATOR = "Mud Weight Window cross-section"
_KINDS = ("png", "pdf", "svg")
_PAST_THE_WELLS = 0.06  # the share of its length by which a line through wells goes on at each end


@dataclass(frozen=True, eq=False, repr=False)
class CrossSection:
    """Distances count along the line from its start. Depths are below sea level, and all lengths are in metres."""

    view: Mapping[str, Any]

    @property
    def tops(self) -> pd.DataFrame:
        """Each top's depth and its standard deviation, at even distances."""
        rows = [
            (top["name"], *point)
            for top in self.view["tops"]
            for point in zip(self.view["distance"], top["depth"], top["uncertainty"], strict=True)
        ]
        return pd.DataFrame(rows, columns=["top", "distance_m", "tvdss_m", "uncertainty_m"])

    @property
    def pore_sg(self) -> pd.DataFrame:
        """The expected pore pressure, with a row for each depth and a column for each distance."""
        depth, distance = (
            pd.Index(self.view["depth"], name="tvdss_m"),
            pd.Index(self.view["distance"], name="distance_m"),
        )
        return pd.DataFrame(self.view["pore_sg"].reshape(len(depth), -1), depth, distance)

    def summary(self, units: str = "metric") -> str:
        """Its length, the wells that are projected onto it, and the faults that it crosses."""
        text = unit_system(units).depth.text
        wells = ", ".join(f"{each['well']} ({text(each['off_line_m'])} off it)" for each in self.view["wells"])
        faults = ", ".join(dict.fromkeys(each["name"] for each in self.view["faults"]))
        return f"A section of {text(self.view['distance'][-1])}. Wells: {wells or 'none'}. Faults: {faults or 'none'}."

    def plot(self, *, units: str = "metric", ax: "Axes | None" = None) -> "Figure":
        """In a figure of its own, or in these axes."""
        from mww_plugin.plots import draw

        return draw("section", self.view, unit_system(units), ax=ax)

    def save(self, path: str | Path, *, units: str = "metric") -> Path:
        """As PNG, PDF or SVG, by the name's suffix. Only an earlier cross-section is replaced."""
        from mww_plugin.plots import picture_bytes

        path, kind = Path(path), Path(path).suffix[1:].lower()
        if kind not in _KINDS:
            raise InputError(f"{path} does not name a picture. End its name with .png, .pdf or .svg.")
        if path.exists() and not (path.is_file() and _CREATOR.encode() in path.read_bytes()):
            raise InputError(f"{path} is not an earlier cross-section, so it is kept. Move it, or choose another name.")
        write_together({path: picture_bytes(self.plot(units=units), kind, creator=_CREATOR)})
        return path


def cross_section(
    block: BlockSource,
    target: str | Well,
    *,
    through: Sequence[str] | None = None,
    line: Line | str | None = None,
    offsets: Sequence[str | Well] | None = None,
    settings: SettingsSource = None,
    progress: Progress = quiet,
) -> CrossSection:
    """Tops, faults, wells and pore pressure along the target's path, or `through` some wells' TDs, or along a `line`.

    A line is points in the block's CRS, or text such as "435000 6478000, 441000 6480500". A planned target has the
    shoes of its plan. `offsets` and `settings` are those of `predict`.
    """
    block, name = as_block_with(block, target)
    if through and line is not None:
        raise InputError("Give either the wells that the section goes through, or its line.")
    points = _through(block, through) if through else _parsed(line) if isinstance(line, str) else line
    options: dict[str, Any] = {"offsets": offsets, "settings": settings, "progress": part_of(progress, 0, 0.6)}
    planned = None if block[name].drilled else plan(block, name, **options)
    result, shoes = planned or predict(block, name, **options), list(planned.sections.shoe_md_m) if planned else None
    return CrossSection(section_view(result, points, shoes, part_of(progress, 0.6, 1)))


def _through(block: Block, names: Sequence[str]) -> Line:
    ends = np.array([(block[name].path.x[-1], block[name].path.y[-1]) for name in names])
    legs = np.hypot(*np.diff(ends, axis=0).T)
    if len(ends) < 2 or not legs.all():
        raise InputError("A section goes through two or more wells, each of which ends at another place.")
    past = _PAST_THE_WELLS * legs.sum() * np.array([(ends[0] - ends[1]) / legs[0], (ends[-1] - ends[-2]) / legs[-1]])
    return [ends[0] + past[0], *ends, ends[-1] + past[1]]


def _parsed(text: str) -> Line:
    try:
        return list(shapely.from_wkt(f"LINESTRING ({text})").coords)
    except shapely.errors.GEOSException:
        raise InputError(f"The line {text[:80]!r} cannot be read. Write it as: x y, x y") from None
