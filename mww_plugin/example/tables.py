"""One well's rows in each table of the block folder."""

from collections.abc import Iterable, Iterator

import numpy as np

from mww_plugin.example.drilling import DrillingRecord
from mww_plugin.example.events import event_rows
from mww_plugin.example.measurements import SyntheticTest, cut_plugs, run_tests, seismic_velocities
from mww_plugin.example.noise import Array, stream
from mww_plugin.example.simulation import Truth
from mww_plugin.example.stratigraphy import UNITS
from mww_plugin.example.structure import CENTRE_X, CENTRE_Y, CRS_CODE
from mww_plugin.example.wells import Bore

HEADERS = {
    "wells": "well,x,y,crs,kb_m,ground_m,td_md_m",
    "tops": "well,top,md_m,tvdss_m,level,parent,uncertainty_m",
    "surveys": "well,md_m,inclination_deg,azimuth_deg",
    "tests": "well,kind,md_m,emw_sg,pressure_mpa",
    "mud": "well,md_m,mud_weight_sg,mud_type",
    "casing": "well,string,casing_in,shoe_md_m,hole_in,hole_md_m",
    "events": "well,kind,md_m,mud_weight_sg,operation,remark",
    "cores": "well,md_m,ucs_mpa,friction_deg,youngs_mpa,poisson",
    "velocities": "well,md_m,velocity_m_s",
}


def site_rows(truth: Truth, seed: int) -> dict[str, Iterable[str]]:
    """The rows that every well has, by their tables. Here and below, their cells start after the well's name."""
    x, y, bore = CENTRE_X + truth.plan.x, CENTRE_Y + truth.plan.y, truth.bore
    return {
        "wells": [f"{x:.1f},{y:.1f},EPSG:{CRS_CODE},{bore.drill_floor:.1f},{bore.ground:.1f},{bore.md[-1]:.1f}"],
        "tops": _top_rows(truth, stream(seed, truth.plan.name, "prognosis")),
        "surveys": [f"{md:.1f},{tilt:.2f},{round(azimuth, 1) % 360:.1f}" for md, tilt, azimuth in bore.survey],
        "velocities": [f"{md:.1f},{speed:.0f}" for md, speed in zip(*seismic_velocities(truth, seed), strict=True)],
    }


def record_rows(truth: Truth, drilling: DrillingRecord, seed: int) -> dict[str, Iterable[str]]:
    """The rows of a drilled well's tests, mud, casing, cores and events."""
    name, md = truth.plan.name, truth.bore.md
    shoes = [(each, md[each.stop - 1]) for each in drilling.sections]
    plugs = cut_plugs(truth, stream(seed, name, "cores")) if truth.plan.cored else ()
    return {
        "tests": map(_test_row, run_tests(truth, drilling, stream(seed, name, "tests"))),
        "mud": [f"{md[row]:.1f},{drilling.mud[row]:.2f},waterbased" for row in drilling.reports],
        "casing": [f"{each.string},{each.casing:g},{shoe:.1f},{each.hole:g},{shoe:.1f}" for each, shoe in shoes],
        "cores": ["{:.1f},{:.1f},{:.1f},{:.0f},{:.2f}".format(*plug) for plug in plugs],
        "events": event_rows(truth, drilling),
    }


def _test_row(test: SyntheticTest) -> str:
    values = f"{test.weight:.3f}," if test.pressure is None else f",{test.pressure:.2f}"
    return f"{test.kind},{test.md:.1f},{values}"


def _top_rows(truth: Truth, generator: np.random.Generator) -> Iterator[str]:
    """A drilled well's picks by measured depth, or a planned well's prognosis below sea level."""
    bore, group = truth.bore, ""
    prognosis, uncertainty = _prognose(bore, generator)
    for index in np.unique(bore.unit):
        unit = UNITS[index]
        depth = f"{bore.top_md[index]:.1f}," if truth.plan.logs else f",{prognosis[index]:.1f}"
        spread = "" if truth.plan.logs else f"{uncertainty[index]:.0f}"
        if unit.group != group:
            group = unit.group
            yield f"{group},{depth},group,,{spread}"
        yield f"{unit.name},{depth},formation,{group},{spread}"


def truth_text(truth: Truth) -> str:
    """The whole of a file under `truth/`, with a row for each whole metre."""
    pressures = truth.pore, truth.stresses.collapse, truth.stresses.shmin, truth.stresses.breakdown
    table = np.column_stack([truth.bore.md, *map(truth.weight, pressures)])[truth.bore.md % 1 == 0]
    body = "%.0f,%.4f,%.4f,%.4f,%.4f\n" * len(table) % tuple(table.ravel().tolist())
    return "md_m,pore_sg,collapse_sg,shmin_sg,breakdown_sg\n" + body


def _prognose(bore: Bore, generator: np.random.Generator) -> tuple[Array, Array]:
    """Tops as seismic would give them, and one standard deviation of their error.

    Most of the error comes from depth conversion, and so is shared by neighbouring tops.
    """
    uncertainty = np.round(1 + 0.006 * (bore.top_tvdss + bore.ground))
    error = generator.normal(size=uncertainty.size)
    for index in range(1, error.size):
        error[index] = 0.9 * error[index - 1] + np.sqrt(1 - 0.9**2) * error[index]
    error[0] = 0.0  # The ground is surveyed.
    order = np.arange(error.size)
    return np.maximum.accumulate(bore.top_tvdss + uncertainty * error - order) + order, uncertainty
