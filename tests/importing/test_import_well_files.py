"""Petrel's and OpenWorks' files, and survey reports."""

import numpy as np
import pytest
from import_cases import HEADS, Case
from well_files import PETREL_HEADS, PICKS, REPORT, TRACE

import mww_plugin as mww
from mww_plugin.importing.sheets.well_header import crs_named


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


@pytest.mark.parametrize(
    ("text", "crs"),
    [
        ("ST_ED50_UTM31N_P23031_T1133", "EPSG:23031"),
        ("Zone 31N (0 E to 6 E) Geo Datum: European 1950 - Mean", "EPSG:23031"),
        ("WGS_1984_UTM_Zone_50S", "EPSG:32750"),
        ("WGS84 UTM 50", ""),
        ("UTM zone 31N", ""),
        ("NAD27 Texas Central zone 4203", ""),
        ("Local [Petrel,702154]", ""),
    ],
)
def test_a_crs_is_taken_from_its_description_only_if_that_is_complete(text, crs):
    assert crs_named(text) == crs


def test_petrel_heads(case):
    report = case.take({"heads": PETREL_HEADS})
    first, second = case.table("wells").itertuples()
    assert (first.well, first.x, first.y, first.crs) == ("A 1", 435000, 6478000, "EPSG:23031")
    assert (first.kb_m, first.td_md_m) == pytest.approx((24.9936, 2743.2)) and np.isnan(first.ground_m)
    assert (second.kb_m, second.ground_m) == (91.44, 91.44) and np.isnan(second.td_md_m)
    assert report.files[0].skipped[0].startswith("line 20")


def test_a_trace_in_feet_from_true_north_lands_on_its_own_positions(case):
    case.take({"a.dev": TRACE}, water_depth="90m")
    well = mww.open_block(case.block)["A-1"]
    assert (well.datum.kb, well.path.td) == pytest.approx((30.48, 1524))
    assert (well.path.x[-1], well.path.y[-1], well.path.tvd[-1]) == pytest.approx(
        (435687.59, 6478000, 1346.92), abs=0.1
    )


def test_true_azimuths_are_turned_by_the_projection(case):
    """At 58.4 N and 1.1 degrees west of the zone's middle, true north lies 0.95 degrees east of grid north."""
    case.take({"h.csv": HEADS, "A-1.csv": "MD (m),Inc,True azimuth\n0,0,0\n1000,30,90\n"})
    assert case.table("surveys").azimuth_deg[1] == pytest.approx(90.95, abs=0.01)


def test_a_trace_whose_header_contradicts_its_stations_gives_no_datum(case):
    report = case.take({"a.dev": TRACE.replace("100.00 (ft)", "140.00 (ft)")})
    assert "kb" in report.wells[0].missing and "Neither is taken" in report.summary()


def test_a_report_with_headings_on_three_lines(case):
    case.take({"h.csv": HEADS, "report.txt": REPORT})
    assert case.table("surveys").to_numpy().tolist() == [
        ["A-1", 0, 0, 350],
        ["A-1", 1000, 0, 350],
        ["A-1", 2000, 30, 10],
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("RKB @ 25.0m", "RKB @ 45.0m", "kb_m 25, but report.txt has kb_m 45"),
        ("Grid", "Magnetic", "magnetic north"),
        ("30.00 ", " 0.52 ", "its angles give a TVD"),
        ("   1,000.0        0.00", "   1,000.0", "line 9 has 5 values"),
        ("       30.00", "       3O.00", "line 12"),
    ],
)
def test_a_report_that_cannot_be_trusted_stops_the_import(case, old, new, cause):
    with pytest.raises(mww.InputError, match=cause):
        case.take({"h.csv": HEADS, "report.txt": REPORT.replace(old, new)})


def test_offsets_from_a_platform_centre_start_at_the_wellhead(case):
    case.take({"h.csv": HEADS, "A-1.csv": "MD (m),TVD (m),NS,EW\n0,0,-3,5\n1000,990,97,5\n"})
    assert case.table("surveys")[["x", "y"]].to_numpy().tolist() == [[435000, 6478000], [435000, 6478100]]


def test_picks_that_are_faulted_out_or_eroded_away_are_no_tops(case):
    case.take({"picks.dat": PICKS})
    assert list(case.table("tops").top) == ["Tor Fm. Top", "Sola Fm. Top", "Draupne Fm. Top"]
    assert case.table("wells")[["kb_m", "water_depth_m"]].to_numpy().tolist() == [[25, 91]]


def test_picks_with_no_times_have_no_unit(case):
    with pytest.raises(mww.InputError, match="--depth-unit"):
        case.take({"picks.dat": PICKS.replace("TWT", "Dip")})


def test_real_petrel_tops(case, real_data):
    mww.import_files(real_data / "data/formats/petrel/petrel.dat", case.block)
    tops = case.table("tops").set_index(["well", "top"])
    assert len(tops) == 10 and tuple(tops.loc["P-108", "Horton"]) == (1008.3, 954.65)
    assert tuple(tops.loc["P-112", "Horton Bluff FM"]) == (25, -125.73)
    assert case.table("wells").set_index("well").td_md_m["P-111"] == 1345.05


@pytest.mark.parametrize(
    ("name", "well", "facts", "bottom"),
    [
        ("petrel/well_f12_deviation.asc", "F-12", {}, (3520, 3108.360, 435335.421, 6478201.699)),
        ("surveys/F-12_ACTUAL", "F-12", {"kb": 54.9}, (3520, 3108.36, 435335.429, 6478201.682)),
        ("surveys/F-14_ACTUAL", "F-14", {"kb": 54.9}, (3750, 3158.65, 436028.636, 6478876.441)),
        ("petrel/test_well.dev", "TEST", {"kb": 167.9, "position": "TEST=1056340.46,6881075.23"},
         (4995.056, 4720.04, 1056533.166, 6879963.098)),
    ],
)  # fmt: skip
def test_real_surveys_end_where_their_files_say(case, real_data, name, well, facts, bottom):
    mww.import_files(real_data / "data/formats" / name, case.block, crs="EPSG:23031", water_depth=91, **facts)
    path = mww.open_block(case.block)[well].path
    assert (path.td, path.tvd[-1], path.x[-1], path.y[-1]) == pytest.approx(bottom, abs=0.5)


def test_real_picks_trace_and_report_make_one_well(case, real_data):
    names = ["openworks/sample_Volve_tops_Equinor_fmt.dat", "petrel/well_f12_deviation.asc", "surveys/F-12_ACTUAL"]
    mww.import_files([real_data / "data/formats" / name for name in names], case.block)
    well = mww.open_block(case.block)["15/9-F-12"]
    tops = {top.name: (top.md, top.base_md) for top in well.picks}
    assert (well.datum.kb, well.datum.water_depth, well.path.td) == (54.9, 91.1, 3520)
    assert tops["Hugin Fm. VOLVE Top"] == (3126, 3280.34) and "Draupne Fm. Top" not in tops and len(tops) == 12
    assert well.path.tvd_at(3126.0) == pytest.approx(2873.29, abs=0.05)
