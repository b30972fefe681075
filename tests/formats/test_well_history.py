"""The optional columns of wells.csv: dates, temperature, and the path of a well with no survey."""

from datetime import date

import numpy as np
import pytest

from mww_plugin.formats.folder.opening import open_block


def block_of(folder, columns, *rows, **tables):
    heads = [f"W{n},450000,6500000,EPSG:23031,25,100,3000,{row}" for n, row in enumerate(rows)]
    (folder / "wells.csv").write_text("\n".join([f"well,x,y,crs,kb_m,water_depth_m,td_md_m,{columns}", *heads, ""]))
    for name, text in {"tops": "well,top,md_m\nW0,Chalk,2000\n", **tables}.items():
        (folder / f"{name}.csv").write_text(text)
    return open_block(folder)


@pytest.mark.parametrize(
    "text",
    ["1968-03-20", "1968/3/20T08:15Z", "20/3/68 08:15", "20.03.1968", "3/20/1968", "20-Mar-68", "24917", "19680320"],
)
def test_dates_as_people_spell_them(tmp_path, text):
    assert block_of(tmp_path, "spud_date", text)["W0"].spud_date == date(1968, 3, 20)


@pytest.mark.parametrize(
    ("other", "read"),
    [("98-12-25", date(2003, 5, 12)), ("25-12-98", date(2012, 5, 3)), ("12-25-98", date(2012, 3, 5))],
)
def test_a_short_date_is_read_in_the_order_of_its_column(tmp_path, other, read):
    block = block_of(tmp_path, "spud_date", other, "03-05-12")
    assert (block["W0"].spud_date, block["W1"].spud_date) == (date(1998, 12, 25), read)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        *((text, "day or the month first") for text in ("03/04/1990", "03 04 1990")),
        ("13-08-11", "year first or last"),
        *((text, "not a date") for text in ("soon", "2019-03-1O", "2004-05-06 to 2004-07-01", "31/02/1990")),
    ],
)
def test_a_doubtful_date_is_named_and_the_well_kept(tmp_path, text, why):
    block = block_of(tmp_path, "spud_date,bottom_temperature_c", f"{text},120")
    assert (block["W0"].spud_date, block["W0"].bottom_temperature_c) == (None, 120)
    assert any(why in each.message for each in block.findings)


def test_a_short_year_between_slashes_comes_last(tmp_path):
    assert block_of(tmp_path, "spud_date", "13/08/11")["W0"].spud_date == date(2011, 8, 13)


def test_other_dates_settle_the_order(tmp_path):
    assert block_of(tmp_path, "spud_date,end_date", "03/04/1990,25/06/1990")["W0"].spud_date == date(1990, 4, 3)


def test_records_have_a_year(tmp_path):
    mud = "well,md_m,mud_weight_sg,date,year\nW0,1000,1.2,1990-05-01,\nW0,1500,1.3,,1991\nW0,2000,1.4,,\n"
    np.testing.assert_equal(block_of(tmp_path, "end_date", "", mud=mud)["W0"].mud.year.to_numpy(), [1990, 1991, np.nan])


def test_a_well_with_no_survey_reaches_its_final_tvd(tmp_path):
    rows = "2700,1500,45", "2700,,", "2905,2900,", "1200,2500,90", ",,35", ",1500,", ",,2", "3000,,"
    wells = block_of(tmp_path, "td_tvd_m,kickoff_md_m,max_inclination_deg", *rows).wells
    assert [well.path.tvd[-1] for well in wells] == pytest.approx([2700, 2700, 2905, 1200, 3000, 3000, 3000, 3000])
    assert wells[0].path.tvd_at(1500.0) == 1500
    assert all(np.diff(well.path.tvd).min() > -0.01 and np.ptp(well.path.x) == 0 for well in wells)
    assert [well.depth_uncertainty_m > 0 for well in wells] == [True] * 6 + [False] * 2
    assert not any(well.surveyed for well in wells)
