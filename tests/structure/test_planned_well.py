from dataclasses import replace

import numpy as np
import pytest
from layered_blocks import EAST, NORTH, layered_tables, subsea

from mww_plugin import Datum, InputError, estimate_site, move_top, paste_tops, plan_well
from mww_plugin.formats.folder.opening import block_from_tables


@pytest.fixture(scope="module")
def block():
    return block_from_tables(layered_tables())


def depths(well):
    return [top.md for top in well.picks]


def test_the_datum_and_td_are_estimated_unless_given(block):
    site, well = estimate_site(block, EAST + 100, NORTH), plan_well(block, "N", EAST + 100, NORTH)
    assert (well.datum, well.path.td, site.nearest) == (Datum(kb=25, water_depth=100), 3000, "W0")
    assert site.summary().startswith("Estimated")
    deep = plan_well(block, "N", EAST, NORTH, datum=Datum(kb=30, water_depth=1100), td_tvdss=2500)
    assert deep.path.td == 2530
    assert subsea(deep) == pytest.approx({"Middle Gp": 1100, "Ash Fm": 1100, "Birch Fm": 1200, "Lower Gp": 2000}, abs=1)


@pytest.mark.parametrize("east", [0, 1, -300, 2500, 6000])
def test_build_and_hold_ends_at_the_target(block, east):
    target = (EAST + east, NORTH + east / 2)
    path = plan_well(block, "N", EAST, NORTH, target_xy=target, td_tvdss=2500, kickoff=500, build_rate=2).path
    assert (path.x[-1], path.y[-1], path.tvd[-1]) == pytest.approx((*target, 2525), abs=0.1)
    assert path.inclination[path.md <= 500].max() == 0
    assert (np.diff(path.inclination) / np.diff(path.md)).max() < 2.05 / 30


@pytest.mark.parametrize("header, name", [("", ""), ("well;", "Other;")])
def test_a_survey_needs_no_well_column(block, tmp_path, header, name):
    file = tmp_path / "plan.csv"
    file.write_text(f"{header}md_ft;inclination_deg;azimuth_deg\n{name}1000;0;0\n{name}5000;30,5;90\n")
    path = plan_well(block, "N", EAST, NORTH, survey=file).path
    assert (path.td, path.inclination[-1]) == pytest.approx((1524, 30.5))


@pytest.mark.parametrize(
    "options, message",
    [
        ({"target_xy": (EAST + 900, NORTH), "td_tvdss": 700}, "cannot be reached"),
        ({"target_xy": (EAST + 900, NORTH), "kickoff": 5000}, "not above the target"),
        ({"target_xy": (EAST + 900, NORTH), "build_rate": 0}, "build rate"),
        ({"td": 50}, "below the seabed"),
        ({"td": float("nan")}, "not a number"),
        ({"x": 3.0, "y": 58.0}, "EPSG:32631"),
        ({"name": "w-0"}, "already has a drilled well"),
        ({"name": "a\nb"}, "cannot be called"),
        ({"survey": "no such file.csv"}, "cannot be read"),
    ],
)
def test_bad_plans_say_why(block, options, message):
    with pytest.raises(InputError, match=message):
        plan_well(block, **{"name": "N", "x": EAST, "y": NORTH, **options})


def test_a_moved_top_takes_its_partners_and_stops_at_its_neighbours(block):
    well = block["W0"]
    well = replace(well, picks=(replace(well.picks[0], base_md=1025), *well.picks[1:]))
    moved = move_top(well, "ash", 1050, reference="tvdss")
    assert (depths(moved), moved.picks[0].base_md) == ([125, 1075, 1075, 1225, 2025], 1075)
    assert depths(move_top(well, 1, 9000)) == [125, 1224.5, 1224.5, 1225, 2025]
    assert depths(move_top(well, "Upper Gp", 0)) == depths(well)
    with pytest.raises(InputError, match="no top 'Elm'"):
        move_top(well, "Elm", 100)


@pytest.mark.parametrize(
    "text",
    [
        "Ash\t1100\t15\nLower Group\t2300\nØlm\t5",
        "Horizon;Z (m);Sigma\r\nAsh Fm.;1100,0;15\r\n\r\nØlm;5;\r\nLOWER GP;2300,0;\r\n",
        "well,md_m,tvdss_m,top,uncertainty_m\nW0,1,1100,Ash,15\nW0,1,2300,Lower,\nW0,1,5,Ølm,\nW1,1,7,Ash,",
    ],
)
def test_unpasted_tops_move_with_the_pasted(block, text):
    pasted = paste_tops(block, block["W0"], text, reference="tvdss")
    assert depths(pasted.well) == pytest.approx([125, 1125, 1125, 1365, 2325])
    assert [top.uncertainty for top in pasted.well.picks] == [None, 15, 15, None, None]
    assert (pasted.used, pasted.unknown) == (("Ash Fm", "Lower Gp"), ("Ølm",))


def test_a_pasted_top_of_the_block_is_added(block):
    well = replace(block["W0"], picks=tuple(top for top in block["W0"].picks if top.name != "Birch Fm"))
    pasted = paste_tops(block, well, "Birch,5000\nLower,7000", reference="md", unit="ft")
    assert pasted.added == ("Birch Fm",)
    assert depths(pasted.well)[-2:] == pytest.approx([1524, 2133.6])


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "needs a name and a depth"),
        ("Ash,1500\nBirch,1400", "Birch Fm must lie below Ash Fm"),
        ("Ash,-1100", "line 1: Ash lies above the seabed"),
        ("Ash,1100\nBirch,deep", "line 2"),
        ("Ash,1100\nAsh,1150", "already given"),
        ("Elm,1100", "names no top"),
        ("top,md_m\nAsh,1100", "no TVDSS"),
        ("top,tvdss_ft\nAsh,1100", "chosen unit"),
    ],
)
def test_bad_pastes_say_why(block, text, message):
    with pytest.raises(InputError, match=message):
        paste_tops(block, block["W0"], text, reference="tvdss")
