"""Exports whose plain reading would be wrong. Each gives the right values, or is refused with its cause."""

import pytest
from import_cases import HEADS, Case
from well_files import TRACE

import mww_plugin as mww

LOT = "Well,Depth (m),MW (sg),Pressure (bar)"
EARLY_PETREL = """# Petrel Well Tops
# Unit in depth: m
BEGIN HEADER
REAL X
REAL Y
REAL Depth
# HORIZON, FAULT or OTHER
STRING Type
STRING Horizon Name
STRING Well Name
END HEADER
435000 6478000 -975 HORIZON "Tor" "A-1"
435000 6478000 -995 OTHER "9 5/8 casing shoe" "A-1"
"""
BARE_TRACE = "# WELL TRACE FROM PETREL\n# WELL NAME: A-1\n# DEPTH (Z, TVD) GIVEN IN m-UNITS\n#===\n MD X Y Z\n#===\n"
BOTTOM = {"tvd_m": 955, "x": 435256, "y": 6478000}
SUBSEA = {"tvdss_m": 975}


@pytest.fixture
def case(tmp_path):
    case = Case(tmp_path)
    case.take({"h.csv": HEADS})
    return case


@pytest.mark.parametrize(
    ("name", "text", "table", "last_row"),
    [
        ("t.csv", "Tops, with all depths in m TVDSS\nWell,Formation,Depth (m)\nA-1,Tor,975\n", "tops", SUBSEA),
        ("tops_tvdss.csv", "Well,Formation,Depth (m)\nA-1,Tor,975\n", "tops", SUBSEA),
        ("t.csv", "Well,Formation,Depth (m),Depth type\nA-1,Tor,1000,TVD\n", "tops", SUBSEA),
        ("t.csv", "For TVDSS see the map\nWell,Formation,MD (m)\nA-1,Tor,975\n", "tops", {"md_m": 975}),
        ("t.csv", "Well identifier,Surface,MD (m)\nA-1,Tor,975\n", "tops", {"well": "A-1"}),
        ("t.csv", "wlbName,lsuTopDepth,lsuName\nA-1,1000,TOR FM\n", "tops", {"md_m": 1000}),
        ("tops", EARLY_PETREL, "tops", {"top": "Tor", **SUBSEA}),
        ("h.csv", "Well,X (m),Y (m),KB (m)\nC-3,437000,6478000,25\n", "wells", {"y": 6478000}),
        ("h.csv", "Well,X,Y,MD (m),TVD (m)\nC-3,437000,6478000,3000,2900\nC-4,438000,6478000,10,9\n",
         "wells", {"x": 438000}),
        ("A-1.csv", "MD (m),TVD (m),Northing,Easting\n0,0,0,0\n1000,955,0,256\n", "surveys", BOTTOM),
        ("A-1.csv", "MD (m),TVD (m),North,East\n100,100,6478000,435000\n1000,955,6478000,435256\n", "surveys", BOTTOM),
        ("a.dev", BARE_TRACE + "0 435000 6478000 25\n1000 435256 6478000 -930\n", "surveys", BOTTOM),
        ("A-1.csv", "MD (m),Incl,Azim,NS,EW\n0,0,0,N 0,E 0\n1000,30,270,S 0,W 256\n", "surveys", {"azimuth_deg": 270}),
        ("lot.csv", f"{LOT},EMW (sg)\nA-1,2000,1.3,70,1.66\n", "tests", {"emw_sg": 1.66}),
        ("c.csv", "wlbName,wlbCasingDepth,wlbLotMudDencity,wlbFormationTestType\nA-1,1200,1.65,FIT\n",
         "tests", {"kind": "FIT"}),
        ("rft.csv", "Well,MD (m),Pressure (barg),Remarks\nA-1,2000,210,Good\nA-1,2010,20,Tight\n",
         "tests", {"use": False}),
        ("c.csv", "Well,Casing size (in),Top depth (m),Bottom depth (m)\nA-1,7,1900,2900\n",
         "casing", {"shoe_md_m": 2900}),
        ("A-1_checkshot.txt", "TVDSS(m) OWT(s)\n500 0.25\n1000 0.5\n",
         "velocities", {"well": "A-1", "velocity_m_s": 2000}),
    ],
)  # fmt: skip
def test_it_is_read_as_it_was_meant(case, name, text, table, last_row):
    report = case.take({name: text})
    assert case.table(table).iloc[-1][list(last_row)].to_dict() == last_row and not report.doubts


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "Well,Top,Depth (m),Datum\nA-1,Tor,975,TVDSS\nA-1,Hod,1500,MD\n", "MD and TVDSS"),
        ("t.csv", "Well,Top,TVD (m)\nA-1,Tor,-975\n", "negative TVD"),
        ("t.csv", "Offset well,Top,MD (m)\nA-1,Tor,975\nB-2,Tor,990\n", "may name wells"),
        ("A-1.csv", "MD (m),Inc,Azimuth (Mag)\n0,0,0\n1000,30,90\n", "magnetic north"),
        ("a.dev", BARE_TRACE.replace("MD X Y Z", "A B C D") + "0 1 2 3\n", "md is missing"),
        ("lot.csv", f"{LOT}\nA-1,2000,1.3,70\n", "read at the surface"),
        ("stacking.csv", "well,md_m,velocity_m_s\nA-1,500,1800\n", "calls its velocities stacking"),
        ("v.csv", "well,md_m,Average velocity (m/s)\nA-1,500,1800\n", "calls its velocities Average"),
    ],
)
def test_or_else_it_is_refused(case, name, text, cause):
    with pytest.raises(mww.InputError, match=cause):
        case.take({name: text})


def test_the_elevation_of_a_well_is_not_that_of_its_tops(case):
    case.take({"t.csv": "Well,Elevation (m),Formation,Top (m)\nA-1,25,Tor,1000\nA-1,25,Hod,1500\n"})
    assert list(case.table("tops")) == ["well", "top", "md_m"]


@pytest.mark.parametrize(
    "text",
    [
        "Well,X,Y,KB (m)\nC-3,437000,6478000,0\n",
        TRACE.replace("A 1", "C-3").replace("100.00", "0.00").replace("-854.93", "-954.93").replace("4319", "4419"),
    ],
)
def test_a_drill_floor_at_zero_is_asked_for(case, text):
    assert "kb" in case.take({"c.txt": text}).wells[0].missing
    assert case.take({"c.txt": text}, kb="C-3=0m").wells[0].head.kb == 0


def test_positions_in_the_wrong_place_are_pointed_out(case):
    swapped = case.take({"c.csv": "Well,X,Y,EPSG\nC-3,6478000,437000,23031\n"}, dry_run=True)
    assert "x and y swapped" in swapped.summary()
    files = {"faults.xy": "435000 6478900\n436000 6478950\n"}
    assert "km from any well" in case.take(files, crs="EPSG:23035", dry_run=True).summary()
    assert not case.take(files, crs="EPSG:23031").doubts


def lines(row, between=""):
    faults = [[(435000 + 1000 * step, 6478000 + 500 * at + step, at) for step in range(3)] for at in (1, 2)]
    return between.join("".join(row.format(*point) + "\n" for point in points) for points in faults)


def sticks(row):
    points = [(x, 6478000 + 500 * at, z, at) for at in (1, 2) for x in (435000, 436000, 437000) for z in (1000, 2000)]
    return "".join(row.format(x, y + (z - 1500) / 10, z, at, x // 1000) + "\n" for x, y, z, at in points)


@pytest.mark.parametrize(
    "text",
    [
        lines("{} {}", "\n"),
        lines("{} {} {}"),
        lines("F{2} {0} {1} 1500.5"),
        lines("{},{},1500", "999,999,999\n").replace("\n", "\n\n", 1),
        ">\n" + lines("{} {}", "> next\n"),
        'FFASCI 0 1 "LINES" 0 1e+010\n->1\n' + lines("{} {} 1500", "->2\n"),
        sticks("{} {} {} Fault {} {}"),
        sticks('"Fault {3}" {0} {1} {2} {4}'),
        sticks("INLINE : 1 XLINE : 2 {} {} {} F{} {}"),
    ],
)
def test_faults_without_headings_are_told_apart(case, text):
    case.take({"faults.txt": text}, crs="EPSG:23031")
    faults = mww.open_block(case.block).faults
    assert [each.geometry.length for each in faults] == pytest.approx([2000, 2000], abs=1)
    assert [each.geometry.centroid.y for each in faults] == pytest.approx([6478500, 6479000], abs=2)


@pytest.mark.parametrize(("mark", "kept"), [(0, 15), (9999, 15), (-32767, 15), (850, 16)])
def test_a_mark_for_no_value_that_the_file_does_not_declare_is_no_depth(case, mark, kept):
    case.take({"t.csv": "well,top,md_m\nA-1,Utsira,825\n"})
    rows = [f"{434000 + 1000 * (at % 4)} {6477000 + 1000 * (at // 4)} {800 if at else mark}\n" for at in range(16)]
    case.take({"Utsira.xyz": "".join(rows)})
    assert len(mww.open_block(case.block).surfaces[0].sheet.nodes.values) == kept


@pytest.mark.parametrize("start", [BARE_TRACE, "well,top,md_m\n", "FFASCI\n", "tvdss_m twt_ms\n"])
def test_too_many_rows_are_refused(case, start):
    with pytest.raises(mww.InputError, match="limit of 500,000 rows"):
        case.take({"big.txt": start + "1 2 3\n" * 600_000})


def test_what_spreadsheets_add_makes_no_well_and_loses_no_row(case):
    depth = "".join(chr(ord(each) + 0xFEE0) for each in "1200.5")
    rows = f'A-1,600,1.1,"water\nbased"\nA-1,{depth},1.2,=1+1\nTotal,1800.5,2.3,\n'
    case.take({"m.csv": f"well,md_m,mud_weight_sg,mud_type\n{rows}"})
    expected = [["A-1", 600, 1.1, "water based"], ["A-1", 1200.5, 1.2, "'=1+1"]]
    assert case.table("mud")[["well", "md_m", "mud_weight_sg", "mud_type"]].to_numpy().tolist() == expected
