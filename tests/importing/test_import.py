"""Joining wells, merging them into a block, and the report."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from import_cases import HEADS, Case, las

import mww_plugin as mww
from mww_plugin.importing.merging import gathering

TOPS = "well,top,md_m\nA-1,Tor Fm,1000\nA-1,Hod Fm,1500\n"
SURVEY = "well,md_m,inc,azi\nA-1,0,0,0\nA-1,1000,10,45\nA-1,2000,20,45\n"
MUD = "well,md_m,mud_weight_sg\nA-1,1000,1.2\n"
FILES = {"h.csv": HEADS, "t.csv": TOPS, "s.csv": SURVEY, "m.csv": MUD, "a.las": las("A-1")}


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path)


def command(*arguments):
    return subprocess.run(
        [Path(sys.executable).with_name("mww"), "import", *arguments], capture_output=True, encoding="utf-8"
    )


def same_prediction(original, copy, target):
    mww.import_files(original, copy)
    profiles = [mww.predict(mww.open_block(folder), target).profile for folder in (original, copy)]
    pd.testing.assert_frame_equal(*profiles, atol=1e-6)
    assert mww.import_files(original, copy).changed == ()


def test_a_block_imported_into_a_new_one_predicts_the_same(toy_folder, tmp_path):
    same_prediction(toy_folder, tmp_path / "copy", "W0")


def test_so_does_a_real_block(real_data, tmp_path):
    same_prediction(real_data / "data/blocks/sleipner", tmp_path / "copy", "15/9-13")


def test_a_block_imported_into_itself_does_not_change(toy_folder, tmp_path):
    folder = shutil.copytree(toy_folder, tmp_path / "block")
    assert mww.import_files(folder, folder).changed == ()


def test_a_dry_run_and_a_second_import_change_nothing(case):
    assert "tops.csv" in case.take(FILES, dry_run=True).changed and not case.block.exists()
    case.take(FILES)
    before = case.state()
    assert "Nothing changes" in case.take(FILES).summary() and case.state() == before


def test_the_same_data_in_other_units_and_spellings_is_no_conflict(case):
    case.take(FILES)
    other = {
        "t2.csv": "Well,Surface,MD (ft)\na_1,TOR FM. Top,3280.8\n",
        "m2.csv": "Well,MD (m),MW (ppg)\nA 1,1000,10.0\n",
    }
    assert case.take(other).changed == ()


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("h.csv", ",25,", ",27,", "kb_m 25, but h.csv has kb_m 27"),
        ("h.csv", "435000", "435040", "435000, 6478000"),
        ("t.csv", "1500", "1520", "Hod Fm, md_m 1500, but t.csv has Hod Fm, md_m 1520"),
        ("m.csv", "1.2", "1.3", "mud_weight_sg 1.2, but"),
        ("s.csv", "20,45", "21,45", "another survey"),
        ("a.las", "1003 93", "1003 99", "other logs"),
    ],
)
def test_a_conflict_stops_the_import_until_the_user_settles_it(case, tmp_path, name, old, new, shown):
    case.take(FILES)
    before, changed = case.state(), {**FILES, name: FILES[name].replace(old, new)}
    with pytest.raises(mww.InputError, match=shown):
        case.take({**changed, "more.csv": "well,top,md_m\nB-2,Tor Fm,900\n"})
    assert shown in case.take(changed, conflicts="keep").summary() and case.state() == before
    case.take(changed, conflicts="replace")
    mww.import_files(case.write(changed), tmp_path / "fresh")
    for path in filter(Path.is_file, (tmp_path / "fresh").rglob("*")):
        assert (case.block / path.relative_to(tmp_path / "fresh")).read_bytes() == path.read_bytes()


def test_two_files_in_conflict_stop_it_too(case):
    files = {"t.csv": TOPS, "u.csv": TOPS.replace("1500", "1520")}
    with pytest.raises(mww.InputError, match=r"t\.csv has Hod Fm, md_m 1500, but u\.csv"):
        case.take(files)
    case.take(files, conflicts="replace")
    assert list(case.table("tops").md_m) == [1000, 1520] and case.take(files, conflicts="replace").changed == ()


def test_the_users_rows_columns_units_and_separators_are_kept(case):
    case.block.mkdir()
    own = "My picks\r\nWell;Top;MD (ft);Remark;use\r\nA-1;Tor Fm;3280,84;sharp;\r\nA-1;Sola Fm;6000;doubtful;false\r\n"
    (case.block / "wells.csv").write_text(HEADS)
    (case.block / "Tops.csv").write_bytes(own.encode())
    case.take({"t.csv": TOPS + "A-1,Sola Fm,1828.8\n"})
    assert (case.block / "Tops.csv").read_bytes() == f"{own}A-1;Hod Fm;4921,2598425;;\r\n".encode()
    assert (case.block / "wells.csv").read_text() == HEADS


def test_a_table_kept_as_a_workbook_is_neither_rewritten_nor_hidden(case):
    case.take({"h.csv": HEADS})
    (case.block / "tops.csv").unlink()
    pd.DataFrame({"well": ["A-1"], "top": ["Tor Fm"], "md_m": [1000]}).to_excel(case.block / "tops.xlsx", index=False)
    with pytest.raises(mww.InputError, match="Save it as CSV"):
        case.take({"t.csv": TOPS})
    assert case.take({"m.csv": MUD}).changed == ("mud.csv",)


def test_a_failure_while_writing_leaves_the_block_as_it_was(case):
    case.take({"h.csv": HEADS})
    (case.block / "logs").write_text("a file where the folder should be")
    before = case.state()
    with pytest.raises(mww.InputError, match="Cannot write"):
        case.take(FILES)
    assert case.state() == before


def test_an_import_may_not_break_a_usable_well(case):
    case.take({"h.csv": HEADS})
    with pytest.raises(mww.InputError, match=r"would break.*far outside"):
        case.take({"t.csv": "well,top,md_m\nA-1,Tor Fm,9900\n"})


def test_a_bad_file_is_passed_over_in_a_folder_but_not_when_named(case):
    files = {**FILES, "bad.las": las("B-2").partition("~A")[0], "notes.doc": "words"}
    with pytest.raises(mww.InputError, match=r"bad\.las"):
        case.take(files)
    report = mww.import_files(case.folder, case.block)
    assert [file.name for file in report.files if file.refusal] == ["bad.las", "notes.doc"] and report.written


def test_logs_alone_can_be_completed_later(case):
    report = case.take({"a.las": las("A-1")})
    assert "--kb" in report.summary() and set(report.wells[0].missing) >= {"position", "crs", "kb", "surface"}
    case.take({"deeper.las": las("A_1", top=2000)})
    assert case.table("wells").td_md_m[0] == 2199
    mww.import_files([], case.block, position="A-1=435000,6478000", crs="EPSG:23031", kb="25m", water_depth=91)
    assert len(mww.open_block(case.block)["A-1"].conditioned.sources) == 2
    case.take({"h.csv": HEADS})
    assert mww.open_block(case.block)["A-1"].path.td == 3000 and case.table("wells").provisional.isna().all()


def test_an_inferred_value_that_the_user_has_changed_is_the_users(case):
    case.take({"a.las": las("A-1")})
    wells = case.block / "wells.csv"
    wells.write_text(wells.read_text().replace(",1199,", ",2500,"))
    with pytest.raises(mww.InputError, match="td_md_m 2500"):
        case.take({"h.csv": HEADS})


def test_a_log_header_that_disagrees_with_the_head_is_shown_but_does_not_prevail(case):
    report = case.take({"h.csv": HEADS, "a.las": las("A-1", extra="EKB.m 40 : Kelly bushing\n")})
    assert case.table("wells").kb_m[0] == 25 and "a.las has kb_m 40" in report.summary()


@pytest.mark.parametrize(
    ("listed", "other", "joined"),
    [
        ("15/9-13", "NO 15_9-13", True),
        ("15/9-F-12", "F12", True),
        ("05-123-45678", "5123456780000", True),
        ("05-123-45678", "05123456780100", False),
        ("15/9-F-12", "15/9-F-12 A", False),
        ("15/9-13", "13", False),
    ],
)
def test_spellings_of_one_well_are_joined_and_others_are_not(case, listed, other, joined):
    case.take({"h.csv": HEADS.replace("A-1", listed)})
    report = case.take({"t.csv": TOPS.replace("A-1", other)})
    assert len(mww.open_block(case.block)[listed].picks) == 2 * joined and len(case.table("wells")) == 2
    assert ("Joined" if joined else "in no list of wells") in report.summary()


def test_a_short_name_that_fits_two_wells_joins_neither(case):
    case.take({"h.csv": HEADS.replace("A-1", "15/9-A-1").replace("B-2", "16/1-A-1"), "t.csv": TOPS})
    assert not any(well.picks for well in mww.open_block(case.block).wells)


def test_a_uwi_links_files_in_a_later_import_too(case):
    case.take({"h.csv": HEADS, "a.las": las("A-1", uwi="42-303-34774")})
    case.take({"t.csv": TOPS.replace("A-1", "42303347740000")})
    assert len(mww.open_block(case.block)["A-1"].picks) == 2


def test_wells_whose_headers_share_a_uwi_stay_apart(case):
    report = case.take({f"{name}.las": las(name, uwi="100123401234W500") for name in ("North 1", "South 2")})
    assert len(case.table("wells")) == 2 and "stay apart" in report.summary()


def test_a_renamed_log_joins_its_new_well_and_not_the_one_in_its_header(case):
    files = {"h.csv": HEADS, "a.las": las("A-1")}
    case.take(files, well={"a.las": "B-2"})
    block = mww.open_block(case.block)
    assert (len(block["A-1"].log_sources), len(block["B-2"].log_sources)) == (0, 1)
    assert case.take(files, well={"a.las": "B-2"}).changed == ()


@pytest.mark.parametrize("name", ["../x", "=1+1", "#1", "CON", "Smørbukk: 2, north"])
def test_a_name_stays_a_name(case, name):
    facts = {"crs": "EPSG:23031", "kb": 25, "water_depth": 91, "position": {name: "435000,6478000"}}
    files = {"a.las": las("A-1"), "t.csv": TOPS.replace("Tor Fm", "@SUM(A1)")}
    case.take(files, rename={"A-1": name}, **facts)
    well = mww.open_block(case.block)[name]
    assert len(well.conditioned.curves) == 200 and well.picks[0].name == "@SUM(A1)"
    assert [path.parent.name for path in case.block.parent.rglob("*.las")] in (["in", "logs"], ["logs", "in"])
    assert not any(cell[0] in "=@" for cell in (*case.table("tops").well, *case.table("tops").top))
    assert case.take(files, rename={"A-1": name}, **facts).changed == ()


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"rename": "A-7=B-2"}, "no file to import has a well called"),
        ({"kb": "A-7=25"}, "The nearest is A-1"),
        ({"crs": "nothing.csv=EPSG:4326"}, "not among the files"),
        ({"kb": "82", "depth_unit": "ft"}, "not a clear length"),
        ({"colour": "red"}, "no option colour"),
    ],
)
def test_a_mistyped_option_is_refused(case, facts, cause):
    with pytest.raises(mww.InputError, match=cause):
        case.take(FILES, **facts)


def test_too_many_files_or_wells_are_refused(case, monkeypatch):
    with pytest.raises(mww.InputError, match="limit of 5,000 wells"):
        case.take({"h.csv": "well,kb_m\n" + "".join(f"W{number},25\n" for number in range(5001))})
    monkeypatch.setattr(gathering, "MOST_FILES", 3)
    with pytest.raises(mww.InputError, match="limit of 3 files"):
        case.take(FILES)


def test_the_command(case):
    paths = case.write({"h.csv": HEADS, "t.csv": "uwi,form,depth\nA1x,Tor,3000\n"})
    refused = command(*paths, "--into", case.block)
    assert refused.returncode == 1 and '--depth-unit "t.csv=m"' in refused.stderr and "Traceback" not in refused.stderr
    done = command(*paths, "--into", case.block, "--depth-unit", "t.csv=ft", "--rename", "A1x=A-1")
    assert done.returncode == 0 and "A1x (renamed" in done.stdout
    assert mww.open_block(case.block)["A-1"].picks[0].md == pytest.approx(914.4)


def test_a_workbook_whose_bytes_hold_a_las_mark_by_chance_is_a_table(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "tops.xlsx", "w") as book:
        book.writestr("docProps/thumbnail.jpeg", "\n~W")
        pd.read_csv(io.StringIO(TOPS)).to_excel(plain := io.BytesIO(), index=False)
        with zipfile.ZipFile(plain) as parts:
            for name in parts.namelist():
                book.writestr(name, parts.read(name))
    (file,) = mww.import_files(path, tmp_path / "block", dry_run=True).files
    assert (file.format, file.taken) == ("Table", "2 picks of A-1")


def test_other_settings_are_a_conflict(tmp_path):
    (heads := tmp_path / "h.csv").write_text(HEADS)
    (source := tmp_path / "settings.toml").write_text("[block]\nbiot = 0.8\n")
    mww.import_files([heads, source], block := tmp_path / "block")
    assert mww.import_files(source, block).changed == ()
    source.write_text("[block]\nbiot = 0.9\n")
    with pytest.raises(mww.InputError, match="other settings"):
        mww.import_files(source, block)
    for conflicts, biot in (("keep", 0.8), ("replace", 0.9)):
        mww.import_files(source, block, conflicts=conflicts)
        assert mww.open_block(block).settings.block.biot == biot
