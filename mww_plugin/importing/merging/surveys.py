"""A survey as a block holds it, and merging it with the one that the block has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mww_plugin.block.path import LONGEST_WELL, WellPath
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import convergence, move_point, transform, working_crs
from mww_plugin.formats.job_files.tops_file import as_text
from mww_plugin.formats.tables.well_tables import require_upright_start
from mww_plugin.importing.found import FoundHead, Survey
from mww_plugin.importing.merging.changes import Changes
from mww_plugin.importing.merging.rows import Entry, agree, as_cells, block_entries
from mww_plugin.physics.arrays import Array

_ANGLES, _POSITIONS = ("md_m", "inclination_deg", "azimuth_deg"), ("md_m", "tvd_m", "x", "y")
_MOST_CONVERGENCE = 10.0  # degrees between true and grid north
_SAME_PATH = np.array([1.0, 5.0, 5.0])  # metres down, east and north


@dataclass(frozen=True, eq=False)
class Stations:
    """A row for each station, of the block's columns for angles or for positions."""

    values: Array
    origin: str

    @property
    def columns(self) -> tuple[str, ...]:
        """Their headings in surveys.csv."""
        return _ANGLES if self.values.shape[1] == len(_ANGLES) else _POSITIONS

    def entries(self) -> list[Entry]:
        """One for each station."""
        return [Entry(dict(zip(self.columns, row, strict=True)), self.origin) for row in self.values.tolist()]


def as_stations(survey: Survey, head: FoundHead, origin: str, notes: list[str]) -> Stations:
    """As angles from grid north, unless only its positions can place it."""
    md, first = np.unique(survey.md, return_index=True)
    if not len(md) or not 0 <= md[0] <= md[-1] <= LONGEST_WELL:
        raise InputError(f"its depths must be from 0 to {LONGEST_WELL:,.0f} m. Check their sign and unit.")

    def once(values: Array | None) -> Array | None:
        if values is not None and not np.allclose(values[first][np.searchsorted(md, survey.md)], values, 0, 1.0):
            raise InputError("it has two different stations at one depth. Keep one survey for each well.")
        return None if values is None else values[first]

    subsea = None if survey.tvdss is None or head.kb is None else survey.tvdss + head.kb
    tvd = once(subsea if survey.tvd is None else survey.tvd)
    place = _place(survey, head)
    if survey.inclination is not None and survey.azimuth is not None:
        once(survey.inclination * np.exp(1j * np.radians(survey.azimuth)))
        tilt, turn = survey.inclination[first], survey.azimuth[first]
        require_upright_start(md, tilt)
        course = _course(np.column_stack([md, tilt, turn]))
        misfit = 0.0 if tvd is None else _depth_misfit(md, course[:, 0], tvd)
        starts_inclined = md[0] * (1 - np.sinc(tilt[0] / 180)) > 3
        by_positions = (misfit > 1 or starts_inclined) and tvd is not None and place is not None
        if misfit > 1:
            notes.append(
                f"The angles of {head.well} miss its stated TVD by up to {misfit:.1f} m, as where stations are left"
                f" out. Its {'positions' if by_positions else 'angles'} are taken."
            )
        if not by_positions:
            shift = _to_grid(survey, head, course, first, notes)
            return Stations(np.column_stack([md, tilt, (turn + shift) % 360]), origin)
    if tvd is None:
        raise InputError(f'its depths below sea level need the drill floor\'s height. Give --kb "{head.well}=HEIGHT".')
    if place is None:
        raise InputError(f'its offsets need the wellhead. Give --position "{head.well}=X,Y" and --crs.')
    return Stations(np.column_stack([md, tvd, place[0][first], place[1][first]]), origin)


def merge_surveys(changes: Changes, head: FoundHead, surveys: Sequence[Stations]) -> int:
    """Returns how many stations are new."""
    table = changes.tables["surveys"]
    new = surveys[0]
    for other in surveys[1:]:
        new = _reconcile(changes, head, new, other)
    entries = block_entries(table, head.well)
    rows = sorted((entry for entry in entries if entry.used), key=lambda entry: entry.number("md_m") or 0)
    kept = 0
    if rows:
        columns = _ANGLES if rows[-1].number("inclination_deg") is not None else _POSITIONS
        values = np.array([[entry.number(column) or 0.0 for column in columns] for entry in rows])
        old = Stations(values[np.unique(values[:, 0], return_index=True)[1]], rows[0].origin)
        new = _reconcile(changes, head, old, new)
        if new.origin == old.origin:
            kept = len(old.values)
        else:
            for entry in rows:
                if entry.row:
                    table.remove(entry.row)
    set_aside = {entry.number("md_m") for entry in entries if not entry.used}
    added = [entry for entry in new.entries()[kept:] if entry.number("md_m") not in set_aside]
    for entry in added:
        table.append({"well": as_text(head.well), **as_cells(table, entry.record)})
    return len(added)


def _reconcile(changes: Changes, head: FoundHead, old: Stations, new: Stations) -> Stations:
    """The old one, with any deeper stations of the new, if they are one path."""
    deeper = new.values[new.values[:, 0] > old.values[-1, 0] + 0.05]
    difference = _difference(head, old, new)
    if not difference and len(deeper) and old.columns != new.columns:
        difference = f"it goes on to {deeper[-1, 0]:,.0f} m in another form"
    if difference:
        message = f"{head.well}: {new.origin} has another survey than {old.origin}: {difference}."
        return new if changes.conflict(message) else old
    return Stations(np.vstack([old.values, deeper]), old.origin) if len(deeper) else old


def _difference(head: FoundHead, old: Stations, new: Stations) -> str:
    count = min(len(old.values), len(new.values))
    if old.columns == new.columns and np.allclose(old.values[:count, 0], new.values[:count, 0], 0, 0.05):
        for one, other in zip(old.entries(), new.entries(), strict=False):
            columns = old.columns[:2] if one.number("inclination_deg") == 0 else old.columns
            if not all(agree(one, other, column) for column in columns):
                return f"{other}, against {one}"
        return ""
    top, base = max(old.values[0, 0], new.values[0, 0]), min(old.values[-1, 0], new.values[-1, 0])
    if base <= top:
        return "" if new.values[0, 0] >= old.values[-1, 0] else "it covers only depths above"
    # At the stations of the sparser, between which the other is the better known.
    sparse, dense = sorted((old, new), key=lambda each: len(each.values))
    md = np.union1d(sparse.values[:, 0].clip(top, base), [top])
    misfit = _positions(head, sparse, md) - _positions(head, dense, md)
    misfit = np.nan_to_num(misfit - misfit[0])
    apart = np.abs(misfit / _SAME_PATH).max(axis=1)
    worst = int(np.argmax(apart))
    return f"they are {np.linalg.norm(misfit[worst]):,.1f} m apart at {md[worst]:,.0f} m" if apart[worst] > 1 else ""


def _positions(head: FoundHead, stations: Stations, md: Array) -> Array:
    """TVD, east and north in metres, from any origin. Without a CRS, the last two are not known."""
    if stations.columns == _ANGLES:
        return _course(stations.values, md)
    depths, tvd, x, y = stations.values.T
    x, y = transform(x, y, head.crs, working_crs(head.crs, x[0], y[0])) if head.crs else (x * np.nan, y * np.nan)
    return np.column_stack([np.interp(md, depths, values) for values in (tvd, x, y)])


def _course(angles: Array, md: Array | None = None) -> Array:
    path = WellPath.from_angles(0.0, 0.0, max(angles[-1, 0], 1.0), *angles.T)
    return np.column_stack(
        [np.interp(angles[:, 0] if md is None else md, path.md, each) for each in (path.tvd, path.x, path.y)]
    )


def _depth_misfit(md: Array, computed: Array, stated: Array) -> float:
    """Beyond 1%, one of the two is misread."""
    misfit = np.abs((stated - stated[0]) - (computed - computed[0]))
    at = int(np.argmax(misfit - 0.01 * md))
    if misfit[at] > 2 + 0.01 * md[at]:
        given = computed[at] - computed[0] + stated[0]
        raise InputError(
            f"at {md[at]:,.0f} m its angles give a TVD of {given:,.0f} m, but it states {stated[at]:,.0f} m."
            " Check the units and the columns, or leave one out with --column TVD=ignore."
        )
    return float(misfit.max())


def _place(survey: Survey, head: FoundHead) -> tuple[Array, Array] | None:
    """In the head's CRS."""
    if survey.x is not None and survey.y is not None:
        return transform(survey.x, survey.y, survey.crs, head.crs) if survey.crs and head.crs else (survey.x, survey.y)
    if survey.east is None or survey.north is None or head.x is None or head.y is None or not head.crs:
        return None
    # Offsets may count from a platform's centre.
    east, north = (each - each[np.argmin(survey.md)] * (survey.md.min() == 0) for each in (survey.east, survey.north))
    metric = working_crs(head.crs, head.x, head.y)
    x, y = move_point(head.x, head.y, head.crs, metric)
    return transform(x + east, y + north, metric, head.crs)


def _to_grid(survey: Survey, head: FoundHead, course: Array, first: Array, notes: list[str]) -> float:
    """What to add to its azimuths: from its own map positions if they show it, or else from the projection."""
    farthest = int(np.argmax(np.hypot(*(course[:, 1:] - course[0, 1:]).T)))
    east, north = course[farthest, 1:] - course[0, 1:]
    if survey.azimuth_from == "grid" or np.hypot(east, north) < 50:
        return 0.0
    if survey.x is not None and survey.y is not None and np.abs(survey.y).max() > 90:
        moved = [values[first][farthest] - values[first][0] for values in (survey.x, survey.y)]
        shift = float((np.degrees(np.arctan2(*moved) - np.arctan2(east, north)) + 180) % 360 - 180)
        if abs(shift) > _MOST_CONVERGENCE:
            raise InputError(f"its azimuths and its x and y disagree by {abs(shift):.0f} degrees. Check the columns.")
        if abs(shift) < 0.1:
            return 0.0
    elif survey.azimuth_from == "true" and head.x is not None and head.y is not None and head.crs:
        metric = working_crs(head.crs, head.x, head.y)
        shift = -convergence(metric, *move_point(head.x, head.y, head.crs, metric))
    else:
        cause = "the head has no position and CRS yet" if survey.azimuth_from else "it does not say (--fact north=true)"
        notes.append(f"Its azimuths are taken from grid north, since {cause}.")
        return 0.0
    notes.append(f"The azimuths of {head.well} were turned by {shift:+.2f} degrees, to grid north.")
    return round(shift, 4)
