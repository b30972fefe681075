"""Original and present reservoir pressure, from the dates of the tests and from the settings."""

import numpy as np
import pytest
from toy_block import Toy

import mww_plugin as mww
from mww_plugin.calibration.pore.depletion import PressureSurvey, pressure_history


def survey(year, excess, *, depleted=False, km=1):
    return PressureSurvey(f"W{year}", year, 1000j * km, excess, excess, excess, 1.0, depleted)


FIRST, FALLEN, RAISED = survey(1990, 5), survey(2000, -3, depleted=True), survey(2010, 9)


@pytest.mark.parametrize(
    "surveys, year, expected",
    [
        ([FIRST, FALLEN, RAISED], np.nan, (FIRST, FALLEN, RAISED, 0)),
        ([FIRST, FALLEN, RAISED], 2005, (FIRST, FALLEN, None, 0)),
        ([FIRST, FALLEN, RAISED], 1990, (FIRST, None, None, 0)),
        ([FIRST, FALLEN], 2005, (FIRST, FALLEN, None, 4)),
        ([FIRST, FALLEN], 2050, (FIRST, FALLEN, None, 8)),
        ([FALLEN, RAISED], 2020, (None, FALLEN, RAISED, 0)),
        ([FIRST, survey(2010, 9, km=20)], 2020, (FIRST, None, None, 0)),
        ([FIRST, survey(1980, 9)], 2020, (survey(1980, 9), None, None, 0)),
    ],
)
def test_the_order_of_the_surveys_decides_what_they_show(surveys, year, expected):
    assert tuple(vars(pressure_history(surveys, 0j, year, change=1.5)).values()) == expected


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    """Found at 1.45 sg in 1990, produced down to 1.0 sg by 2000, and injected to 1.6 sg by 2010."""
    toy = Toy(peaks=(1.45,) * 5)
    tests = toy.tables["tests"].assign(year=1990)
    for well, year, weight in (("W2", 2000, 1.0), ("W4", 2010, 1.6)):
        deep = (tests.well == well) & (tests.kind == "RFT") & (tests.md_m > 2000)
        tests.loc[tests.well == well, "year"] = year
        tests.loc[deep, "emw_sg"] = weight
    toy.tables["tests"] = tests
    toy.tables["mud"].loc[lambda mud: (mud.well == "W4") & (mud.md_m > 2000), "mud_weight_sg"] = 1.7
    block = mww.open_block(toy.write(tmp_path_factory.mktemp("field")))
    return block.with_well(mww.plan_well(block, "Infill", 454000, 6500600))


def beds(result, lithology):
    return result.profile.query("formation == 'Reservoir' and lithology == @lithology")


def test_the_lower_bound_keeps_the_injected_pressure_and_sticking_takes_the_depleted(field):
    result = mww.predict(field, "Infill", mud=1.75)
    row, sand = result.reservoirs.set_index("formation").loc["Reservoir"], beds(result, "sand")
    assert (row.original_year, row.lowest_well, row.raised_well) == (1990, "W2", "W4")
    assert (row.pore_original_sg, row.pore_present_low_sg, row.pore_present_high_sg) == pytest.approx(
        (1.45, 1.0, 1.6), abs=0.07
    )
    assert (sand.lower_sg >= sand.pore_present_high_sg).all() and beds(result, "shale").sticking_sg.isna().all()
    assert ((sand.sticking_sg - sand.pore_present_low_sg) * 0.00980665 * sand.tvd_m).to_numpy() == pytest.approx(15)
    assert result.warnings[0].startswith("Reservoir") and "W2 in 2000" in result.warnings[0]
    assert result.manifest("field")["reservoirs"][0]["pore_present_low_ppg"] == pytest.approx(8.3, abs=0.6)


def test_a_present_range_in_the_settings_governs_the_sand_and_spares_the_shale(field):
    settings = {"formations": {"Reservoir": {"present_pore_low_sg": 0.7, "present_pore_high_sg": 0.9}}}
    usual, given = (mww.predict(field, "Infill", settings=each) for each in (None, settings))
    assert beds(given, "sand")[["pore_low_sg", "pore_sg", "pore_high_sg"]].to_numpy() == pytest.approx(
        np.tile([0.7, 0.9, 0.9], (len(beds(given, "sand")), 1))
    )
    assert (beds(given, "sand").shmin_sg < beds(usual, "sand").shmin_sg).all()
    assert beds(given, "shale").pore_sg.equals(beds(usual, "shale").pore_sg)
    assert given.reservoirs.set_by_user.all()


def test_what_the_well_measured_outranks_the_settings(field):
    settings = {"formations": {"Reservoir": {"present_pore_high_sg": 0.9}}}
    tested = field["W4"].tests.md_m.max()
    for result in (
        mww.analyse(field, "W4", settings=settings),
        mww.predict(field, "W4", settings=settings, drilled_to=tested + 20),
    ):
        assert np.interp(tested, result.profile.md_m, result.profile.pore_sg) == pytest.approx(1.6, abs=0.01)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"block": {"present_pore_low_sg": 0.8}}, "one formation"),
        ({"formations": {"Reservoir": {"present_pore_low_sg": 1.0, "present_pore_high_sg": 0.9}}}, "is above"),
    ],
)
def test_a_present_range_that_cannot_be_meant_is_refused(field, settings, message):
    with pytest.raises(mww.InputError, match=message):
        mww.predict(field, "Infill", settings=settings)
