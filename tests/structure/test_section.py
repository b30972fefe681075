"""The cross-section."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from matplotlib.figure import Figure

from mww_plugin import Fault, InputError, cross_section, paste_tops, plan_well, predict
from mww_plugin.matching.log_shape import first_depths
from mww_plugin.plots import draw
from mww_plugin.workflows.tops.section_view import section_view

EAST, NORTH = 450_000, 6_500_000


@pytest.fixture(scope="module")
def planned(toy):
    well = plan_well(toy, "N1", EAST + 3200, NORTH + 700, target_xy=(EAST + 4200, NORTH + 900))
    return toy.with_well(paste_tops(toy, well, "Reservoir,2200,8", reference="tvdss").well)


def at(section, top, distance):
    rows = section.tops[section.tops.top == top]
    return [np.interp(distance, rows.distance_m, rows[name]) for name in ("tvdss_m", "uncertainty_m")]


def test_along_a_path_it_agrees_with_the_wells_own_tops_and_pressure(planned):
    section, well = cross_section(planned, "N1"), planned["N1"]
    target = section.view["wells"][0]
    where = np.interp(2200, target["depth"], target["distance"])
    depth, spread = at(section, "Reservoir", where)
    assert depth == pytest.approx(2200, abs=3) and spread < 12 < at(section, "Reservoir", 0)[1]
    assert np.ptp(target["distance"]) == pytest.approx(np.hypot(np.ptp(well.path.x), np.ptp(well.path.y)), abs=5)
    assert len(target["shoes"]) > 2
    profile, field = predict(planned, "N1").profile, section.pore_sg
    for level in (1000, 2000, 2600):
        column = np.abs(field.columns - np.interp(level, target["depth"], target["distance"])).argmin()
        shown = np.interp(level, field.index, field.iloc[:, column])
        assert shown == pytest.approx(np.interp(level, profile.tvdss_m, profile.pore_sg), abs=0.03)


def test_through_wells_it_meets_their_picks_and_the_fault_between(toy):
    trace = shapely.LineString([(EAST + 2250, NORTH - 9000), (EAST + 2250, NORTH + 9000)])
    section = cross_section(replace(toy, faults=[Fault("F", trace, 1.0)]), "W0", through=["W1", "W2", "W5"])
    wells = {each["well"]: each["distance"][0] for each in section.view["wells"] if each["off_line_m"] < 1}
    assert wells.keys() == {"W1", "W2", "W5"}
    for name, distance in wells.items():
        assert at(section, "Seal", distance)[0] == pytest.approx(first_depths(toy[name])["seal"], abs=4)
    (fault,) = section.view["faults"]
    assert fault["distance"] == pytest.approx((wells["W1"] + wells["W2"]) / 2)
    deep = section.pore_sg.loc[2000:2200].mean()
    steps = deep.diff().abs()
    assert steps.idxmax() == deep.index[deep.index > fault["distance"]][0] and steps.max() > 0.05


def test_it_draws_into_given_axes_and_replaces_only_its_own_picture(toy, tmp_path):
    section = cross_section(toy, "W0", line=f"{EAST} {NORTH - 3000}, {EAST + 900} {NORTH - 3000}")
    axes = Figure().subplots()
    assert section.plot(ax=axes, units="field") is axes.figure and axes.get_xlim()[1] == pytest.approx(
        900 / 0.3048, rel=0.03
    )
    for name in ("a.svg", "a.svg", "a.png", "a.png", "a.pdf", "a.pdf"):
        assert section.save(tmp_path / name).stat().st_size > 5000
    (tmp_path / "mine.png").write_bytes(b"mine")
    for name, message in (("mine.png", "is kept"), ("tops.csv", "does not name a picture")):
        with pytest.raises(InputError, match=message):
            section.save(tmp_path / name)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"line": "1,2,3,4"}, "cannot be read"),
        ({"line": "2.1 58.4, 2.3 58.5"}, "block's CRS"),
        ({"line": "0 0, 5000 0"}, "block's CRS"),
        ({"through": ["W1"]}, "two or more"),
        ({"through": ["W1", "W2"], "line": "0 0, 1 1"}, "either"),
    ],
)
def test_a_bad_line_says_why(toy, options, message):
    with pytest.raises(InputError, match=message):
        cross_section(toy, "W0", **options)


def test_a_block_with_no_tops_still_has_a_section_for_its_report(toy):
    bare = replace(toy, wells=[replace(well, picks=()) for well in toy])
    view = section_view(predict(bare, "W0", method="depth"))
    assert not view["tops"] and np.nanmax(view["pore_sg"]) > 1.2 and draw("section", view).axes
