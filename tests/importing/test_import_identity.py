"""Which well a file is of, and that no part of a file goes unnamed."""

import pytest
from import_cases import HEADS, Case, las

import mww_plugin as mww

ONE, TWO = "42001000110000", "42001000270000"


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


@pytest.mark.parametrize("numbers", [("1", "2"), ("1", "1"), ("", "")])
def test_wells_of_one_lease_are_told_apart(case, numbers):
    heads = "API,Well Name,Well Number,X,Y,KB (m),Ground (m),TD (m)\n"
    heads += (
        f"{ONE},KING,{numbers[0]},435000,6478000,105,100,3000\n{TWO},KING,{numbers[1]},436000,6478000,125,120,3000\n"
    )
    tops = f"API,Formation,MD (m)\n{ONE},Tor,900\n{TWO[:10]},Tor,950\n{TWO[:10]},Hod,990\n"
    case.take({"h.csv": heads, "t.csv": tops}, crs="EPSG:23031")
    case.take({"b.las": las("KING", uwi=TWO)})
    wells = mww.open_block(case.block).wells
    assert [(each.datum.kb, len(each.picks), len(each.log_sources)) for each in wells] == [(105, 1, 0), (125, 2, 1)]


def test_logs_of_one_name_and_other_api_numbers_are_two_wells(case):
    files = {"a.las": las("KING 1", uwi=ONE), "b.las": las("KING 1", uwi=TWO)}
    assert "different ids" in case.take(files).summary()
    assert list(case.table("wells").well) == [f"KING 1 ({ONE})", f"KING 1 ({TWO})"]
    assert not case.take({"b.las": None}).changed


def test_a_later_namesake_leaves_the_blocks_well_alone_but_a_recompletion_joins_it(case):
    case.take({"a.las": las("KING 1", uwi=ONE)})
    case.take({"b.las": las("KING 1", uwi=TWO), "c.las": las("KING 1", uwi=ONE[:-1] + "1", top=1500)})
    assert list(case.table("wells").well) == ["KING 1", f"KING 1 ({TWO})"]


@pytest.mark.parametrize("name", ["Vega Sor 1", "Vega South", "Vega South 1 ST2"])
def test_a_near_name_is_suggested(case, name):
    report = case.take({"h.csv": HEADS.replace("A-1", "Vega_South_1"), "a.las": las(name)})
    assert "The nearest is Vega_South_1" in report.summary()


def test_an_option_for_all_wells_or_files_only_fills_gaps(case):
    files = {"a.las": las("A-1", extra="EKB.m 41 :\n"), "b.las": las("B-2")}
    files["tops.csv"] = "well,top,md_m\nA-1,Seabed,341\nB-2,Tor,900\n"
    files["m.csv"] = "Well,MD (m),MW\n,m,sg\nA-1,900,1.2\n"
    case.take(files, kb="20m", water_depth="280m", td="3000m", unit="MW=ppg")
    assert case.table("wells")[["kb_m", "water_depth_m", "td_md_m"]].to_numpy().tolist() == [
        [41, 300, 3000],
        [20, 280, 3000],
    ]
    assert case.table("mud").mud_weight_sg[0] == 1.2


def test_a_unit_for_other_files_does_not_change_a_log(case):
    case.take({"a.las": las("A-1")})
    assert not case.take({"a.las": None}, depth_unit="ft").changed


def test_two_wells_pressures_under_their_names(case):
    part = "WELLNAME '{}'\nDATE 03-MAR-1999\nPRESSURE DEPTH\nBARSA METRES\n{} 2000\n{} 2010\n\n"
    files = {"h.csv": HEADS, "p.txt": "--TVDMSL\nRFT\n" + part.format("A-1", 210, 211) + part.format("B-2", 250, "25o")}
    assert "line 15" in case.take(files).files[1].skipped[0]
    found = case.table("tests")[["well", "kind", "md_m", "pressure_mpa"]].to_numpy().tolist()
    assert found == [["A-1", "RFT", 2025, 21], ["A-1", "RFT", 2035, 21.1], ["B-2", "RFT", 2030, 25]]
    with pytest.raises(mww.InputError, match="holds 2 wells"):
        case.take({"p.txt": None}, well="p.txt=A-1")


def test_pressures_in_a_las_file(case):
    text = las("A-1").partition("DT.us/ft")[0] + "FPRES.psi :\nMOB.md/cp :\n~A\n2000 3000 12\n2010 -999.25 0\n"
    case.take({"h.csv": HEADS, "A-1 MDT.las": text})
    assert mww.open_block(case.block)["A-1"].tests.pressure_mpa.tolist() == pytest.approx([20.684], abs=1e-3)


def test_curves_in_a_table_with_units_in_their_names(case):
    rows = "".join(f"A-1,{md},{300 + md % 7},{2300 + md % 5},1\n" for md in range(1000, 1200))
    report = case.take({"h.csv": HEADS, "c.csv": "well,depth_m,DT_us_m,RHOB_EDIT (kg/m3),PEF\n" + rows})
    curves = mww.open_block(case.block)["A-1"].conditioned.curves
    assert (curves.sonic[1001], curves.density[1001]) == pytest.approx(
        (91.44, 2.301)
    ) and "used: PEF" in report.summary()


def test_a_curve_of_an_unknown_name_is_named_with_its_option(case):
    text = las("A-1").replace("DT.us/ft", "ZZRO.g/cm3")
    assert "--column ZZRO=RHOB" in case.take({"a.las": text}).summary()


def test_a_date_and_its_time_are_one_value(case):
    header, _, rows = las("A-1").replace("DT.", "DATE. :\nDT.").partition("~A\n")
    case.take({"h.csv": HEADS, "a.las": f"{header}~A\n{rows.replace(' ', ' 04/03/2021 10:00:00 PM ')}"})
    assert mww.open_block(case.block)["A-1"].conditioned.curves.sonic[1001] == 91


@pytest.mark.parametrize(("unit", "metres"), [(".1 in", 0.0254), ("..1IN", 0.00254), (".0.1 in", 0.00254)])
def test_depths_in_inches_and_in_tenths(case, unit, metres):
    text = las("A-1", top=400_000).replace("DEPT.m", f"DEPT{unit}").replace("STRT.m", "STRT.")
    assert case.take({"a.las": text}).wells[0].head.td == pytest.approx(400_199 * metres, abs=0.01)


def test_russian_units(case):
    text = las("A-1", sonic=300).replace(".m ", ".м ").replace("us/ft", "мкс/м")
    (case.folder / "a.las").write_bytes(text.encode("cp1251"))
    case.take({"h.csv": HEADS, "a.las": None})
    assert mww.open_block(case.block)["A-1"].conditioned.curves.sonic[1001] == pytest.approx(301 * 0.3048)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("DEPT.m", "DEPT.FT", "in FT by its curve and m by STRT"),
        ("~A", "~A DT DEPT", "lists DEPT, DT, but its data are headed DT, DEPT"),
        ("~A", "~A\n# DT DEPT", "its data are headed DT, DEPT"),
    ],
)
def test_a_las_file_that_contradicts_itself_is_refused(case, old, new, cause):
    with pytest.raises(mww.InputError, match=cause):
        case.take({"a.las": las("A-1").replace(old, new)}, depth_unit="m")


def test_a_stratigraphical_unit_with_its_top_and_bottom(case):
    case.take({"tops.csv": "Well,Stratigraphical Unit,Top,Bottom\nA-1,Tor,900,980\n"}, depth_unit="m")
    assert case.table("tops").to_numpy().tolist() == [["A-1", "Tor", 900, 980]]


def test_petrel_contacts_and_casing_are_no_tops_whatever_the_file_is_called(case):
    header = "# Petrel well tops\n# Unit in depth: m\nBEGIN HEADER\nMD\nSurface\nWell\nEND HEADER\n"
    report = case.take({"tops.txt": header + '900 "Tor" "A-1"\n950 "OWC" "A-1"\n990 "9 5/8 casing" "A-1"\n'})
    assert list(case.table("tops").top) == ["Tor"] and len(report.files[0].skipped) == 2


def test_a_second_table_in_other_units_is_not_read_as_the_first(case):
    with pytest.raises(mww.InputError, match="line 4 starts a table with other columns"):
        case.take({"t.csv": "Well,Top,MD (m)\nA-1,Tor,900\n\nWell,Top,MD (ft)\nB-2,Tor,3000\n"})


def test_a_table_of_lost_time_gives_its_drilling_events(case):
    lost_time = (
        "Wellbore;From (ft);To (ft);NPT type;MW (ppg);ECD (ppg);Activity;Description\n"
        "A-1;3000;3100;Lost Circulation;10;10,5;Drilling;20 bbl/h\n"
        "A-1;3200;;Rig repair;10;;Drilling;top drive\n"
        "A-1;3300;;Tight spot;;;POOH;\n"
    )
    files = {"h.csv": HEADS, "npt 2019.csv": lost_time}
    assert "Rig repair" in case.take(files).summary()
    events = mww.open_block(case.block)["A-1"].events
    assert events[["kind", "operation", "remark"]].to_numpy().tolist() == [
        ["losses", "Drilling", "20 bbl/h"],
        ["tight_hole", "POOH", ""],
    ]
    numbers = events[["md_m", "base_md_m", "mud_weight_sg", "ecd_sg"]].iloc[0].tolist()
    assert numbers == pytest.approx([914.4, 944.88, 1.198, 1.258], abs=1e-3)
    assert not (case.block / "mud.csv").exists() and not case.take(files).changed


def test_events_and_interpretations_go_to_their_own_tables(case):
    events = "well,kind,md_m,mud_weight_sg,remark\nA-1,tight_hole,900,1.2,reamed\nA-1,cavings,900,,\n"
    files = {"h.csv": HEADS, "events.csv": events, "mine.csv": "Well,TVDSS (m),Pore (ppg)\nA-1,975,10\n"}
    case.take(files)
    assert case.table("events").fillna("").iloc[0].to_dict() == {
        "well": "A-1", "md_m": 900, "kind": "tight_hole", "mud_weight_sg": 1.2, "remark": "reamed"
    }  # fmt: skip
    assert case.table("interpretations").iloc[0].tolist() == ["A-1", 975, pytest.approx(1.198, abs=1e-3)]
    assert not (case.block / "mud.csv").exists() and not case.take(files).changed
