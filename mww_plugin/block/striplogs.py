"""Tops as a `striplog.Striplog`, and back, with nothing lost."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mww_plugin.block.tops import Top, level_of
from mww_plugin.common.errors import InputError

if TYPE_CHECKING:
    from striplog import Interval, Striplog


def as_striplog(tops: Sequence[Top], td: float) -> "Striplog":
    """An interval for each top, at every level. Its component has the `formation` and the `level`.

    Its `data` has the top's `uncertainty`, the well's `td`, and the `implied_base` where no base was given.
    """
    from striplog import Component, Interval, Striplog

    tops, intervals = sorted(tops, key=lambda top: (top.md, top.level)), []
    for top in tops:
        below = (other.md for other in tops if other.md > top.md and other.level <= top.level)
        implied = next(below, max(td, top.md))
        component = Component()
        vars(component).update(formation=top.name, level=top.level_name)  # its constructor makes "10" a float
        data = {"uncertainty": top.uncertainty, "td": td, "implied_base": implied if top.base_md is None else None}
        base = implied if top.base_md is None else max(top.base_md, top.md)
        intervals.append(Interval(top.md, base, components=[component], description=top.name, data=data))
    # The constructor copies deeply, which would take most of the time.
    striplog = Striplog(intervals[:1], order="depth")
    for interval in intervals[1:]:
        striplog.append(interval)
    return striplog


def read_striplog(striplog: "Striplog", scale: float = 1.0) -> tuple[Top, ...]:
    """The tops of any Striplog in depth order. `scale` is its unit of depth in metres.

    An interval is named by its first component's `formation` or `name`, else by its description. A top's uncertainty
    is that in the interval's `data`, else half the range of its `Position`.
    """
    return tuple(_top(interval, scale) for interval in striplog)


def _top(interval: "Interval", scale: float) -> Top:
    described, top, base = vars(interval.primary) if interval.components else {}, interval.top.z, interval.base.z
    name = described.get("formation") or described.get("name") or interval.description
    name = f"{name:.10g}" if isinstance(name, float) else str(name)
    if not name or not -math.inf < top <= base < math.inf:
        raise InputError(f"The interval at {top:g} needs a name, and a base below its top.")
    uncertainty = interval.data.get("uncertainty")
    if uncertainty is None and interval.top.uncertainty:
        uncertainty = interval.top.uncertainty / 2
    # In a Striplog of tops alone, each interval is a point.
    is_stated = base != interval.data.get("implied_base", top)
    level = level_of(str(described.get("level", "")), name)
    return Top(name, top * scale, base * scale if is_stated else None, level, uncertainty and uncertainty * scale)
