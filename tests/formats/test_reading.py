"""A block as people save it gives the clean block's values, and bad input names its file, well and cure."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from block_forms import write_workbook
from pyproj import Transformer
from toy_block import Toy, las_text

import mww_plugin as mww
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.formats.folder.saving import save_well
from mww_plugin.formats.maps.grid_text import read_zmap
from mww_plugin.formats.tables.table import Table
from mww_plugin.formats.tables.text import decode


@pytest.fixture
def small():
    return Toy(peaks=(1.4, 1.45, 1.5, 1.35))


def value(text, other="1"):
    table = Table("t.csv", f"well;md_m;more\nA;{text};{other}\n".encode())
    return next(iter(table)).required(table.quantity("md", "length"))


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("1234,5", "1", 1234.5),
        ("1.234,5", "1", 1234.5),
        ("1 234.5", "1", 1234.5),
        ("1,234", "0.5", 1234),
        ("1.234", "0,5", 1234),
        ("1.234", "0.5", 1.234),
        ("13 3/8", "1", 13.375),
    ],
)
def test_numbers_as_people_type_them(text, other, expected):
    assert value(text, other) == expected


def test_feet_that_were_whole_metres_are_so_again_though_a_last_zero_is_dropped():
    metres = np.arange(1, 200)
    text = pd.DataFrame({"well": "A", "md_ft": (metres / 0.3048).round(2), "kb_ft": 1002}).to_csv(index=False)
    table = Table("t.csv", text.encode())
    assert re.search(r"\.\d,", text)
    assert [row.required(table.quantity("md", "length")) for row in table] == metres.tolist()
    assert next(iter(table)).required(table.quantity("kb", "length")) == 305.4096


def test_an_ambiguous_number_is_refused():
    table = Table("t.csv", b'well,md_m\nA,"1,234"\n')
    with pytest.raises(mww.InputError, match="decimal or thousands"):
        next(iter(table)).required(table.plain("md_m"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_tables_as_spreadsheets_save_them(small, opened, encoding):
    small.tables["tops"] = small.tables["tops"].replace("Seal", "Blodøks")
    clean = opened(small)
    for name, table in small.tables.items():
        text = (
            table.iloc[:, ::-1]
            .rename(columns=str.upper)
            .to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
        )
        (clean.folder / f"{name}.csv").write_bytes(f"Exported from the well file\r\n\r\n{text};;\r\n".encode(encoding))
    messy = mww.open_block(clean.folder)
    assert not messy.findings
    for ours, theirs in zip(clean.wells, messy.wells, strict=True):
        assert [(top.name, top.md) for top in ours.picks] == [(top.name, top.md) for top in theirs.picks]
        pd.testing.assert_frame_equal(ours.tests.drop(columns="row"), theirs.tests.drop(columns="row"))


def test_logs_in_other_names_units_order_and_runs_give_the_same_curves(small, opened):
    clean = opened(small)
    expected = clean["W1"].conditioned.curves
    logs = small.logs["W1"].assign(DT=lambda t: t.DT / 0.3048, RHOB=lambda t: t.RHOB * 1000)
    logs = logs.rename(columns={"DT": "AC", "RHOB": "ZDEN", "RT": "LLD"})
    (clean.folder / "logs" / "W1.las").unlink()
    for name, run in (("a.LAS", logs[logs.DEPT < 1600]), ("b.las", logs[logs.DEPT > 1500][::-1])):
        (clean.folder / "logs" / name).write_text(las_text("w1", run, AC="US/M", ZDEN="K/M3"))
    found = mww.open_block(clean.folder)["W1"].conditioned.curves
    # The spike rule sees half a window at the end of a run.
    assert np.isclose(found, expected, rtol=1e-4).mean() > 0.999


def test_spikes_nulls_and_casing_go_but_an_overpressured_interval_stays(small, opened):
    logs = small.logs["W0"].set_index("DEPT")
    logs.loc[2600:2700, "DT"] += 70
    logs.loc[1000, "DT"], logs.loc[1100, "DT"], logs.loc[400:450, "DT"] = 60, -9999, 57 + 0.1 * np.sin(np.arange(101))
    small.logs["W0"] = logs.reset_index()
    conditioned = opened(small)["W0"].conditioned
    sonic = conditioned.curves.sonic
    assert sonic[2650] == pytest.approx(logs.DT[2650])
    assert sonic[1000] > 120 and sonic[1100] > 120 and np.isnan(sonic[425])
    assert any("casing" in each.message and each.file == "logs/W0.las" and each.row for each in conditioned.findings)


def test_heads_in_degrees_and_faults_in_another_crs(small, opened):
    wells = small.tables["wells"]
    degrees = Transformer.from_crs(23031, 4326, always_xy=True)
    wells["x"], wells["y"] = degrees.transform(wells.x, wells.y)
    wells["crs"] = "EPSG:4326"
    folder = opened(small).folder
    unfaulted = mww.predict(folder, "W1").offsets.set_index("well").weight["W0"]
    line = {"type": "LineString", "coordinates": [[450700, 6490000], [450700, 6510000]]}
    feature = {"type": "Feature", "properties": {"Name": "F", "SEALING": 0.9}, "geometry": line}
    crs = {"type": "name", "properties": {"name": "EPSG:23031"}}
    (folder / "faults.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]}))
    offsets = mww.predict(mww.open_block(folder), "W1").offsets.set_index("well")
    assert offsets.distance_m["W0"] == pytest.approx(np.hypot(1500, 900), abs=2)
    assert "across F (may seal)" in offsets.reason["W0"] and offsets.weight["W0"] < unfaulted / 2


def test_a_planned_wells_tops_in_tvdss_follow_its_path(small, opened):
    small.add("wells", **{**small.tables["wells"].iloc[0], "well": "P"}).add("tops", well="P", top="Seal", tvdss_m=975)
    small.add("surveys", well="P", md_m=0, inclination_deg=60, azimuth_deg=0)
    assert opened(small)["P"].picks[0].md == pytest.approx(2000)


def blank(column):
    return lambda toy: toy.tables["wells"].loc.__setitem__((1, column), None)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (blank("kb_m"), ["wells.csv", "row 3", "kb_m"]),
        (blank("water_depth_m"), ["wells.csv", "water_depth_m", "ground_m"]),
        (blank("crs"), ["wells.csv", "crs", "EPSG"]),
        (
            lambda toy: toy.add("surveys", well="W1", md_m=500, inclination_deg=200, azimuth_deg=0),
            ["surveys.csv", "inclination"],
        ),
    ],
)
def test_a_broken_well_is_refused_if_asked_for_and_else_left_out(small, opened, spoil, words):
    spoil(small)
    block = opened(small)
    for target, offsets in (("W1", None), ("W0", ["W1"])):
        with pytest.raises(mww.InputError) as raised:
            mww.predict(block, target, offsets=offsets)
        assert all(word in str(raised.value) for word in ["W1", *words])
    result = mww.predict(block, "W0")
    assert "W1" not in set(result.offsets.well) and any("Left out" in each and "W1" in each for each in result.warnings)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "no ~A section"),
        (lambda text: text.replace("\n1000.00000 ", "\n1000.00000 oops"), "not a number"),
        (lambda text: text.replace("DT.us/ft", "DT."), "DT has no unit"),
        (lambda text: text.replace("RHOB.g/cm3", "RHOB.kg/m3"), "cannot be kg/m3"),
        (lambda text: text.replace("DEPT.m", "DEPT."), "depth has no unit"),
        (lambda text: text.replace("DEPT.m", "TVD.m"), "measured depth"),
        (lambda text: text.replace("~ASCII", "XX.m :\n~ASCII"), "values for 6 curves"),
    ],
)
def test_a_broken_las_file_names_itself(small, opened, spoil, cause):
    path = opened(small).folder / "logs" / "W1.las"
    path.write_text(spoil(path.read_text()))
    block = mww.open_block(path.parents[1])
    with pytest.raises(mww.InputError, match=f"logs/W1.las, well W1: .*{cause}"):
        mww.analyse(block, "W1")
    assert not mww.check(block).ok


def test_a_column_without_its_unit_is_refused(small, opened):
    small.tables["tops"] = small.tables["tops"].rename(columns={"md_m": "md"})
    with pytest.raises(mww.InputError, match=r"tops\.csv: column md has no unit.*md_m or md_ft"):
        opened(small)


def test_check_gives_coverage_and_every_dropped_row(small, opened):
    small.add("mud", well="W0", md_m=900, mud_weight_sg=11.2).add("mud", well="W9", md_m=900, mud_weight_sg=1.2)
    small.add("tests", well="W1", kind="LOT", md_m=1000, emw_sg=1.6, use=False)
    report = mww.check(opened(small))
    assert report.ok and report.coverage.sonic.between(0.9, 0.92).all()
    rows = len(small.tables["mud"]) + 1
    for line in (
        f"mud.csv, row {rows - 1}, well W0: mud_weight_sg of 11.2",
        f"row {rows}, well W9: no such well",
        "excluded by the user",
    ):
        assert line in report.summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[block]\neaton_exponant = 3", "Did you mean eaton_exponent"),
        ("[block]\nbowers_u = 0.5", "bowers_u"),
        ("format_version = 2", "newer"),
        ("[formations.Nowhere]\nbiot = 0.9", "no well in tops.csv"),
        ("[block", "not valid TOML"),
    ],
)
def test_bad_settings(toy, tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(mww.InputError, match=f"mine.toml.*{message}"):
        mww.predict(toy, "W0", settings=tmp_path / "mine.toml")


def rewritten(block, name, text):
    (block.folder / name).write_text(text)
    return mww.open_block(block.folder)


@pytest.mark.parametrize(
    "text",
    [
        "Well name:,A-1\n\nWellbore,Measured Depth [ft],Formation\nA 1,1000,Sand\n",
        "WELL;MD;TOP\n;(ft RKB);\n---;---;---\nA 1;1000,0;Sand\n",
        '# Tops\nWell   MD (ft)  Surface\n"A 1"  1000     Sand\n',
        "well,depth_m,md_ft,top,formation\nA 1,5,1000,Sand,Shale\n",
    ],
)
def test_headings_and_units_as_people_write_them(text):
    table = Table("tops.txt", text.encode(), spaces=True)
    rows = [(row.text("well"), row.text("top"), row.required(table.quantity("md", "length"))) for row in table]
    assert rows == [("A 1", "Sand", 304.8)]


@pytest.mark.parametrize(("heading", "stem"), [("MD (m MSL)", "md"), ("Water depth (m RKB)", "water_depth")])
def test_a_column_from_another_datum_is_not_taken(heading, stem):
    assert not Table("wells.csv", f"well,x,{heading}\nA,1,2\n".encode()).quantity(stem, "length")


def test_names_in_utf_8_are_never_taken_for_another_encoding():
    text = (
        "well,md_m,mud_weight_sg\n15/9-13,615,1.08\n15/9-13,1215,1.125\n供澈碘逞供澈碘逞,1810,1.14\n15/9-15,2810,1.4\n"
    )
    assert [row.text("well") for row in Table("mud.csv", text.encode())][2] == "供澈碘逞供澈碘逞"


def test_a_well_named_only_on_its_first_row_is_not_taken_as_vertical(small, opened):
    text = "well,md_m,inclination_deg,azimuth_deg\nW0,0,0,0\n,1000,30,0\nW1,0,0,0\n,,,From the final report\n"
    block = rewritten(opened(small), "surveys.csv", text)
    with pytest.raises(mww.InputError, match=r"surveys\.csv, row 3, well W0: the row names no well"):
        block["W0"]
    assert block["W1"] and "it is empty" in str(rewritten(block, "surveys.csv", "").findings[0])


def test_a_spaced_row_that_is_short_has_no_numbers():
    table = Table("t.txt", b"well md_m tvd_m\nA 5\n", spaces=True)
    with pytest.raises(mww.InputError, match="fewer cells"):
        next(iter(table)).optional(table.quantity("md", "length"))


def test_a_workbooks_numbers_are_never_in_doubt_and_its_formulas_need_results(tmp_path):
    rows = [["Tops"], [], ["Well", "MD"], [None, "m"], [101, 1.234], ["B", "0,5"], ["C", "=1+1"]]
    path = write_workbook(tmp_path / "tops.xlsx", Notes=[["Read me"]], Picks=rows)
    table = Table(path.name, path.read_bytes())
    md, (typed, text, formula) = table.quantity("md", "length"), table
    assert (typed.number, typed.text("well"), typed.required(md), text.required(md)) == (5, "101", 1.234, 0.5)
    with pytest.raises(mww.InputError, match=r"cell B7 of tops\.xlsx is a formula with no saved result"):
        formula.required(md)
    *_, calculated = Table(path.name, repacked(path, lambda part: re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", part)))
    assert calculated.required(md) == 2


def repacked(path, change):
    content = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "worksheets/" in name else old.read(name))
    return content.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda part: part + b" " * 101_000_000, "unpacks to over the limit"),
        (lambda part: part.replace(b'<row r="2"', b'<row r="600000"'), "limit of 500,000 rows"),
        (lambda part: part[:-40], "cannot be read as a workbook"),
    ],
)
def test_a_workbook_past_a_limit_or_damaged_is_refused(tmp_path, change, cause):
    path = write_workbook(tmp_path / "t.xlsx", Sheet=[["well", "md_m"], ["A", 1]])
    with pytest.raises(mww.InputError, match=cause):
        Table(path.name, repacked(path, change))


def test_a_table_past_the_limit_is_refused(small, opened):
    with pytest.raises(mww.InputError, match=r"mud\.csv is over the limit of 2,000,000 lines"):
        rewritten(opened(small), "mud.csv", "well,md_m,mud_weight_sg\n" + "W0,900,1.2\n" * 2_000_000)


def test_which_file_and_sheet_hold_a_table(small, opened):
    folder = opened(small).folder
    rows = [["well", "md_m", "mud_weight_sg"], ["W0", 900, 1.23]]
    write_workbook(folder / "Mud.XLSX", Old=rows, New=rows)
    assert "Mud.XLSX: it is not read, because mud.csv is" in str(mww.open_block(folder).findings[0])
    (folder / "mud.csv").unlink()
    with pytest.raises(mww.InputError, match="sheets Old and New"):
        mww.open_block(folder)
    write_workbook(folder / "Mud.XLSX", Old=rows[:1], Mud=rows)
    assert mww.open_block(folder)["W0"].mud.mud_weight_sg.tolist() == [1.23]
    with pytest.raises(mww.InputError, match=r"surveys\.ods is in a format that is not read"):
        rewritten(mww.open_block(folder), "surveys.ods", "")


def test_saving_a_well_never_hides_a_workbook(small, opened):
    block, tops = opened(small), small.tables["tops"]
    (block.folder / "tops.csv").unlink()
    write_workbook(block.folder / "tops.xlsx", Sheet=[list(tops), *tops.to_numpy().tolist()])
    before = {path: path.read_bytes() for path in block.folder.glob("*.*")}
    with pytest.raises(mww.InputError, match=r"tops\.xlsx"):
        save_well(block.folder, replace(block["W0"], name="P", log_sources=()))
    assert {path: path.read_bytes() for path in block.folder.glob("*.*")} == before


@pytest.mark.parametrize(
    "names",
    [
        ("15/9-13", "15_9-13", "NO 15/9-13"),
        ("05-123-45678", "0512345678", "512345678", "05123456780000"),
        ("101", "101.0", "0101"),
    ],
)
def test_one_well_under_several_spellings(names):
    assert len({*map(well_key, names)}) == 1 and well_key(names[0]) != well_key("05123456780100")


def test_rows_and_logs_may_name_a_well_by_its_uwi(small, opened):
    small.tables["wells"]["uwi"] = [f"42-303-0000{number}" for number in range(4)]
    small.tables["tops"] = small.tables["tops"].replace({"well": {"W1": "42303000010000"}})
    small.logs["4230300001"] = small.logs.pop("W1")
    block = opened(small)
    assert block["W1"].picks and block["W1"].log_sources and not block.findings


@pytest.mark.parametrize(
    ("heading", "depths"),
    [("TVDSS (m)", (975, 1475)), ("TVDSS (m)", (-975, -1475)), ("Z (m)", (-975, -1475)), ("TVD (m)", (1000, 1500))],
)
def test_tops_in_vertical_depth_of_either_sign(small, opened, heading, depths):
    block = rewritten(opened(small), "tops.csv", f"Well,Top,{heading}\nW0,A,{depths[0]}\nW0,B,{depths[1]}\n")
    assert [top.md for top in block["W0"].picks] == pytest.approx([1000, 1500])


def test_tops_repeated_missing_or_at_one_depth_are_kept_and_a_stray_one_is_reported(small, opened):
    rows = "W0,A,500\nW0,B,900\nW0,A,1200\nW0,C,1500\nW0,D,1500\nW1,A,500\nW1,D,1400\nW7,A,500\n"
    block = rewritten(opened(small), "tops.csv", "well,top,md_m\n" + rows)
    assert [len(block[name].picks) for name in ("W0", "W1")] == [5, 2]
    assert [(each.well, each.row) for each in block.findings] == [("W7", 9)]


@pytest.mark.parametrize(
    "text",
    [
        "well,MD (m),Inc,Azi\nW0,0,30,359.99\nW0,1000,30,0.01\n",
        "well,md_m,tvd_m,DX (m),DY (ft)\nW0,0,0,0,0\nW0,1000,866.03,0,1640.42\n",
        "well,md_m,tvdss_m,east_m,north_m\nW0,0,25,0,0\nW0,1000,-841.03,0,500\n",
    ],
)
def test_a_path_due_north_in_several_forms(small, opened, text):
    path = rewritten(opened(small), "surveys.csv", text)["W0"].path
    assert (path.tvd[1000], path.x[1000] - path.x[0], path.y[1000] - path.y[0]) == pytest.approx((866, 0, 500), abs=0.1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("well,md_m,tvd_m,east_m,north_m\nW0,500,475,1,1\nW0,900,875,2,2\n", "count from sea level"),
        ("well,md_m,tvd_m,x,y\nW0,500,500,1,1\n", "far from the wellhead"),
        ("well,md_m,inclination_deg,azimuth_deg\nW0,1500,40,10\n", "starts at 1,500 m, already inclined"),
        ("well,md_m,inclination,azimuth\nW0,0,0,0\nW0,900,0.5,3.1\n", "inclination has no unit"),
    ],
)
def test_a_path_that_is_in_doubt_is_refused(small, opened, text, cause):
    with pytest.raises(mww.InputError, match=cause):
        rewritten(opened(small), "surveys.csv", text)["W0"]


def test_a_lost_water_depth_and_datums_that_disagree(small, opened):
    small.tables["wells"].loc[1, "water_depth_m"] = 0
    block = opened(small.add("tops", well="W0", top="Seabed", md_m=small.tables["wells"].water_depth_m[0]))
    assert "the seabed is picked at" in str(block.findings[1]) and "water_depth_m is 0" in str(block.findings[0])
    for name, line in (("W2", "EKB.m 40 :"), ("W3", "LMF. MSL :")):
        path = block.folder / "logs" / f"{name}.las"
        path.write_text(path.read_text().replace("~Curve", f"{line}\n~Curve"))
    assert "depth zero 40.0 m above the sea, but kb_m is 25.0" in block["W2"].conditioned.findings[0].message
    assert re.search(r"W3\.las.*count from sea level", str(block["W3"].conditioned.findings[0]))


def test_heads_in_minutes_and_seconds_or_in_us_feet(small, opened):
    block, rest = opened(small), "KB (m MSL),Water depth (m),TD (m)\nW0,{},25,100,3000\n"
    degrees = rewritten(block, "wells.csv", "Well,Latitude,Longitude,EPSG," + rest.format("28°30'N,91°15'00\"W,4269"))
    x, y = Transformer.from_crs(4269, 3452, always_xy=True).transform(-91.25, 28.5)
    feet = rewritten(block, "wells.csv", "Well,X (ft),Y (ft),CRS," + rest.format(f"{x},{y},EPSG 3452"))
    assert degrees.crs == feet.crs == "EPSG:32615"
    assert (feet["W0"].path.x[0], feet["W0"].path.y[0]) == pytest.approx(
        (degrees["W0"].path.x[0], degrees["W0"].path.y[0]), abs=0.1
    )
    with pytest.raises(mww.InputError, match="headed m, but the unit of 3452 is US survey foot"):
        rewritten(block, "wells.csv", "Well,X (m),Y (m),CRS," + rest.format(f"{x},{y},3452"))["W0"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Tertiär", "Bückeberg"]),
        ("cp1250", ["Mikulovské slíny", "Těšanské souvrství"]),
        ("cp1250", ["Wapień muszlowy", "Czerwony spągowiec"]),
        ("cp1251", ["Баженовская свита", "Тюменская свита"]),
        ("gbk", ["沙河街组", "东营组"]),
        ("shift_jis", ["西山層", "椎谷層"]),
    ],
)
def test_settings_and_names_in_other_encodings(small, opened, encoding, names):
    folder = opened(small).folder
    (folder / "settings.toml").write_bytes(f"# {names[0]}\n[block]\nbiot = 0.83\n".encode(encoding))
    (folder / "tops.csv").write_bytes(f"well,top,md_m\nW0,{names[0]},900\nW0,{names[1]},1500\n".encode(encoding))
    block = mww.open_block(folder)
    assert block.settings.block.biot == 0.83 and [top.name for top in block["W0"].picks] == names


def test_real_tops_in_windows_1252_keep_their_letters(real_data):
    for path in (real_data / "data" / "blocks").glob("*/tops.csv"):
        assert decode(path.read_text("utf-8").encode("cp1252")) == path.read_text("utf-8")


@pytest.mark.parametrize("name", ["ÅSGARD FM", "RØDBY FM", "VÅLE FM", "ÅRE FM", "ØRN FM"])
def test_names_that_fit_several_code_pages_equally_are_read_as_western(name):
    text = f"well,top,md_m\nW0,{name},900\nW0,TOR FM,1500\n"
    assert decode(text.encode("cp1252")) == text


def test_names_too_few_to_show_their_code_page_still_tie(small, opened):
    folder, names = opened(small).folder, ["Blodøks Fm", "ÅSGARD FM"]
    (folder / "tops.csv").write_bytes(f"well,top,md_m\nW0,{names[0]},900\nW0,{names[1]},1500\n".encode("cp1252"))
    assert [top.key for top in mww.open_block(folder)["W0"].picks] == list(map(unit_key, names))


@pytest.mark.parametrize("name", ["ÅSGARD-Ø 1", "Břeclav-2", "Łąka 3", "Algyő-4"])
def test_a_name_that_is_read_in_the_other_latin_code_page_loses_no_rows(small, opened, name):
    own, other = ("cp1252", "cp1250") if name.startswith("Å") else ("cp1250", "cp1252")
    misread = name.encode(own).decode(other)
    assert misread != name
    for table, rows in small.tables.items():
        rows["well"] = rows.well.replace("W1", name if table == "wells" else misread)
    tops = small.tables["tops"]
    tops.loc[tops.top == "Seal", "top"] = [name, misread, name, misread]
    small.logs = {}
    block = opened(small)
    assert not block.findings and len(block[name].tests) == len(block["W0"].tests)
    assert block[name].picks[3].key == block["W0"].picks[3].key


def test_settings_that_are_not_text_are_an_error(small, opened):
    folder = opened(small).folder
    (folder / "settings.toml").write_bytes(bytes(range(256)))
    with pytest.raises(mww.InputError, match=r"settings\.toml is not text"):
        mww.open_block(folder)


@pytest.mark.parametrize(
    "remark", ['"in the 12 1/4"" hole,\nshut in"', '"shut in,\n12 1/4"" hole"', '"stray', '12 1/4"']
)
def test_no_remark_costs_a_row(small, opened, remark):
    rows = f'W0,{remark},Influx,2000,1.5\nW0,,RCI,2100,1.4\nW0,"8 1/2"" hole",Drill stem test,2200,1.4\n'
    if remark == '"stray':
        rows = f'W0,,Influx,2000,1.5,{remark}\nW0,,RCI,2100,1.4\nW0,,Drill stem test,2200,1.4,8 1/2"\n'
    block = rewritten(opened(small), "tests.csv", "well,remark,kind,md_m,emw_sg,more\n" + rows)
    assert block["W0"].tests.kind.tolist() == ["kick", "MDT", "DST"]


def test_units_inside_cells(small, opened):
    block = rewritten(
        opened(small), "mud.csv", "well,depth,mud_weight_sg\nW0,900 m,10 ppg\nW0,5000ft,1.3\nW0,2000 m,9 bar\n"
    )
    assert block["W0"].mud[["md_m", "mud_weight_sg"]].round(3).to_numpy().tolist() == [[900, 1.198], [1524, 1.3]]
    assert any("'9 bar' is not a number with a known unit of density" in each.message for each in block.findings)


def test_contacts_and_casing_in_tops_csv_are_named_and_left_in_the_file(small, opened):
    block = rewritten(opened(small), "tops.csv", "well,top,md_m\nW0,Seal,900\nW0,OWC,950\nW0,9 5/8 casing,990\n")
    assert [top.name for top in block["W0"].picks] == ["Seal"] and "fluid contact" in str(block.findings)
    save_well(block.folder, mww.move_top(block["W0"], "Seal", 910))
    assert "OWC" in (block.folder / "tops.csv").read_text()


def test_gdal_gives_a_zmaps_edges_and_others_its_nodes():
    text = "@GRID FILE, GRID, 4\n20, 1E+30, , 7, 1\n2, 3, 1000.0, 1300.0, 5000, 5200\n0.0, 0.0, 0.0\n@\n"
    text += "1.0 4.0\n2.0 5.0\n3.0 6.0\n"
    assert read_zmap(text)[0].origin == (1000, 5200)
    assert read_zmap("!\n! Created by GDAL.\n!\n" + text)[0].origin == (1050, 5150)
