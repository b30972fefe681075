"""Tables under the headings that people use."""

import pandas as pd
import pytest
from import_cases import HEADS, Case
from openpyxl import Workbook

import mww_plugin as mww
from mww_plugin.formats.tables.headings import understand
from mww_plugin.formats.tables.table import as_heading

FOOT = 0.3048
GERMAN = ["Bohrung=well", "Schicht=top", "Teufe=md_m"]


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


@pytest.mark.parametrize(
    ("typed", "meaning", "unit"),
    [
        ("Well Name", "well", ""),
        ("wlbWellboreName", "well", ""),
        ("API #", "uwi", ""),
        ("Surface X", "x", ""),
        ("Easting (m)", "x", "m"),
        ("KB Elevation [ft]", "kb", "ft"),
        ("RKB (m MSL)", "kb", "m"),
        ("TD (MD)", "td", ""),
        ("TD (TVD)", "td_tvd", ""),
        ("Bottom hole X", "bottom_x", ""),
        ("wlbCasingDepth", "shoe_md", "m"),
        ("Total depth, m MD", "td", "m"),
        ("Depth (m MD RKB)", "md", "m"),
        ("Depth (mTVDSS)", "tvdss", "m"),
        ("TVD MSL (ft)", "tvdss", "ft"),
        ("Top depth [m]", "md", "m"),
        ("Mud weight [g/cm3]", "mud_weight", "g/cm3"),
        ("Incl (°)", "inclination", "deg"),
        ("+N/-S (usft)", "north", "usft"),
        ("Vint (ft/s)", "velocity", "ft/s"),
        ("Young's modulus (GPa)", "youngs", "gpa"),
    ],
)
def test_a_heading_gives_its_meaning_and_unit(typed, meaning, unit):
    found = understand(as_heading(typed))
    assert (found.meaning, found.unit) == (meaning, unit)


@pytest.mark.parametrize("typed", ["Water depth (m RKB)", "Surface pressure (bar)"])
def test_a_heading_that_only_looks_like_one_of_ours_is_not_taken(typed):
    assert understand(as_heading(typed)) is None


def test_heads_with_a_title_a_row_of_units_and_decimal_commas(case):
    text = "Wells of the licence\n\nWell Name;Easting;Northing;EPSG;RKB;Water depth;Total depth\n;m;m;;ft;m;m\n"
    case.take({"list.csv": text + "A-1;435000,5;6478000;23031;82;91,5;3000\n"})
    well = mww.open_block(case.block)["A-1"]
    assert (well.path.x[0], well.datum.water_depth, well.path.td) == (435000.5, 91.5, 3000)
    assert well.datum.kb == pytest.approx(82 * FOOT)


def test_degrees_minutes_and_seconds_take_the_datum_of_a_projected_crs(case):
    case.take({"w.csv": "Well,Latitude,Longitude,KB (m)\nA-1,58° 26' 30 N,1° 53' 15 W,25\n"}, crs="EPSG:23031")
    row = case.table("wells").iloc[0]
    assert (row.x, row.y, row.crs) == (pytest.approx(-1.8875), pytest.approx(58.441667), "EPSG:4230")


def test_positions_in_feet_are_brought_to_the_unit_of_their_crs(case):
    case.take({"w.csv": "Well,X (ft),Y (ft),KB (m)\nA-1,1000000,20000000,25\n"}, crs="EPSG:23031")
    assert case.table("wells").x[0] == pytest.approx(304800)


@pytest.mark.parametrize(
    "text",
    [
        "Well,Formation,Top (m),Base (m)\nA-1,Tor,1000,1500\nA-1,Hod,1500,\n",
        "WELLBORE\tMarker\tMD [m]\nA-1\tTor\t1000\n\tHod\t1500\n",
        "Well  Surface  MD(m)\nA-1  Tor  1000\nA-1  Hod  1500\n",
        "Depths in m\nwell,unit,depth\nA-1,Tor,1000\nA-1,Hod,1500\n",
        "well,pick,depth,unit\nA-1,Tor,1000,m\nA-1,Hod,4921.26,ft\n",
        "Well,Tor (m),Hod (m)\nA-1,1000,1500\n",
        "Formation,A-1 (m)\nTor,1000\nHod,1500\n",
        "Well,Horizon,Z (m)\nA-1,Tor,-975\nA-1,Hod,-1475\n",
        "Well,Horizon,TVDSS (m)\nA-1,Tor,-975\nA-1,Hod,-1475\n",
        "Well,Horizon,TVD (m)\nA-1,Tor,1000\nA-1,Hod,1500\n",
        "Well:,A-1\nName,MD (m)\nTor,1000\nHod,1500\n",
    ],
)
def test_every_layout_of_tops_gives_the_same_tops(case, text):
    case.take({"heads.csv": HEADS, "my tops.txt": text})
    picks = mww.open_block(case.block)["A-1"].picks
    assert [(top.name, round(top.md, 1)) for top in picks] == [("Tor", 1000), ("Hod", 1500)]


def test_a_table_of_other_numbers_is_no_grid_of_tops(case):
    with pytest.raises(mww.InputError, match="--column"):
        case.take({"production.csv": "Well,Oil,Gas\nA-1,1000,1500\n"}, depth_unit="m")


def test_the_seabed_td_bases_and_contacts_are_not_tops(case):
    rows = ["Seabed,116", "Top Tor,1000", "OWC,1100", "Base Tor,1200", "Base Cretaceous,1500", "TD,1800"]
    report = case.take({"p.csv": "Surface,MD (m),Well\n" + "".join(f"{row},A-1\n" for row in rows)}, kb="25m")
    tops, head = case.table("tops"), case.table("wells").iloc[0]
    assert list(tops.top) == ["Top Tor", "Base Cretaceous"] and tops.base_md_m[0] == 1200
    assert (head.water_depth_m, head.td_md_m) == (91, 1800) and "fluid contact" in report.summary()


@pytest.mark.parametrize(
    ("text", "option", "facts", "table", "column", "value"),
    [
        ("well,form,depth\nA-1,Tor,1000\n", "--depth-unit", {"depth_unit": "ft"}, "tops", "md_m", 304.8),
        ("Well,MD (m),MW\nA-1,900,10\n", "--unit", {"unit": "in.csv:MW=ppg"}, "mud", "mud_weight_sg", 1.198264),
        ("Well,Top,MD (m MSL)\nA-1,Tor,900\n", "--unit", {"column": "MD (m MSL)=tvdss_m"}, "tops", "tvdss_m", 900),
        ("Well,Top,Z (m)\nA-1,Tor,900\n", "--column", {"column": {"Z (m)": "tvdss"}}, "tops", "tvdss_m", 900),
        ("Well,MD (m),Pressure (bar)\nA-1,900,95\n", "kind=", {"fact": "kind=MDT"}, "tests", "pressure_mpa", 9.5),
        ("Bohrung,Schicht,Teufe\nA-1,Tor,900\n", "--column", {"column": GERMAN}, "tops", "md_m", 900),
        ("A-1,Tor,900\nA-1,Hod,950\n", "header=", {"fact": "header=well,top,md_m"}, "tops", "md_m", 900),
    ],
)  # fmt: skip
def test_a_missing_fact_is_asked_for_by_the_option_that_supplies_it(case, text, option, facts, table, column, value):
    with pytest.raises(mww.InputError, match=option):
        case.take({"in.csv": text})
    assert not case.block.exists()
    case.take({"in.csv": text}, **facts)
    assert case.table(table)[column][0] == pytest.approx(value)


def test_a_unit_for_all_files_fills_gaps_and_one_for_a_file_overrules_it(case):
    files = {"a.csv": "well,top,md_m\nA-1,Tor,1000\n", "b.csv": "well,top,md_m\nB-2,Tor,1000\n"}
    case.take(files, depth_unit=["ft", "b.csv=ft"])
    assert list(case.table("tops").md_m) == [1000, 304.8]


def test_each_sheet_of_a_workbook_goes_to_its_table(case):
    sheets = {
        "Read me": [["Compiled for the well plan"]],
        "Casing": [["Well", "Casing size (in)", "Shoe depth (m)", "Hole size (in)", "LOT (ppg)"],
                   ["A-1", "13 3/8", 1200, 17.5, 14], ["A-1", 20, 400, 26, 0]],
        "Mud": [["Mud weights"], [], ["Well", "Depth", "Mud weight"], [None, "ft", "ppg"], ["A-1", 5000, 10]],
        "MDT": [["Well", "TVDSS (m)", "Formation", "Formation pressure (psi)"], ["A-1", 1975, "Hod", 3000]],
        "Cores": [["Well", "Depth (m)", "UCS (psi)", "Friction angle"], ["A-1", 2000, 5000, 30]],
        "Seismic": [["Well", "MD (m)", "Interval velocity (ft/s)"], ["A-1", 2000, 10000]],
        "B-2 survey": [["MD (m)", "Inc", "Azi"], [0, 0, None], [1000, 10, 45]],
    }  # fmt: skip
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(case.folder / "all.xlsx")
    report = case.take({"heads.csv": HEADS, "all.xlsx": None})
    block = mww.open_block(case.block)
    well = block["A-1"]
    assert list(well.casing.md_m) == [400, 1200] and list(case.table("casing").casing_in) == [13.375, 20]
    assert list(zip(well.tests.kind, well.tests.md_m, strict=True)) == [("LOT", 1200), ("MDT", 2000)]
    assert well.tests.pressure_mpa[1] == pytest.approx(20.684, abs=1e-3)
    assert (well.mud.md_m[0], well.mud.mud_weight_sg[0]) == pytest.approx((1524, 1.19826), abs=1e-4)
    assert (well.cores.ucs_mpa[0], well.velocities.velocity_m_s[0]) == pytest.approx((34.474, 3048), abs=1e-3)
    assert block["B-2"].path.inclination[-1] == pytest.approx(10) and "sheet Read me" in report.summary()


def test_a_bad_row_is_skipped_by_its_line_but_a_bad_station_refuses_the_survey(case):
    report = case.take({"t.csv": "well,top,md_m\nA-1,Tor,1000\nA-1,Hod,15o0\n"})
    assert "line 3" in report.files[0].skipped[0] and len(case.table("tops")) == 1
    with pytest.raises(mww.InputError, match="line 3: azimuth is missing"):
        case.take({"s.csv": "well,md_m,inc,azi\nA-1,0,0,0\nA-1,500,5,\nA-1,900,9,10\n"})


def test_curves_in_a_table_become_a_log(case):
    rows = "".join(f"A-1,{md},{90 + md % 7},{50 + md % 5}\n" for md in range(1000, 1200))
    case.take({"heads.csv": HEADS, "curves.csv": "Well,Depth (m),DT (us/ft),GR\n" + rows})
    curves = mww.open_block(case.block)["A-1"].conditioned.curves
    assert curves.sonic.loc[1001] == 90 and curves.gamma.loc[1001] == 51


def test_a_table_over_the_limit_is_refused(case):
    with pytest.raises(mww.InputError, match="limit of 500,000 rows"):
        case.take({"t.csv": "well,top,md_m\n" + "A,B,1\n" * 510_000})


def test_real_tops_with_no_unit(case, real_data):
    path = real_data / "data/formats/las/texas/wfmp_tops.csv"
    with pytest.raises(mww.InputError, match="--depth-unit"):
        mww.import_files(path, case.block)
    mww.import_files(path, case.block, depth_unit="ft")
    assert list(case.table("tops").md_m) == pytest.approx(list(pd.read_csv(path).drop_duplicates().depth * FOOT))
