"""Each way in which LAS files differ or go wrong gives the clean file's curves, or names the line and the cause."""

import re

import numpy as np
import pandas as pd
import pytest
from log_files import CURVES, DEPTHS, VALUES, las, lines

from mww_plugin import InputError
from mww_plugin.block.logs.conditioning import condition_logs
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.formats.las.reading import read_las, well_names

FIRST_ROW = 13


def conditioned(text, bit=None, encoding="utf-8"):
    run = read_las(text.encode(encoding), "a.las")
    return condition_logs([run if bit is None else run.above(bit)], LoggedHole("A-1", 100, 2000))


def changed(place, line):
    rows = lines()
    rows[place] = line(rows[place])
    return las(rows)


def wrapped(rows=None):
    return [part for line in rows or lines() for part in line.replace(" ", "\n", 2).split("\n")]


def version_3(*sections):
    definition = "".join(f"{each} : {{F}}\n" for each in CURVES) + "NOTE. : {S}\n"
    return "~Version\nVERS. 3.0 :\nDLM. COMMA :\n~Well\nWELL. A-1 :\n" + "".join(
        f"~Log_Definition[{number}]\n{definition}~Core_Definition\nTOP.m :\n~Core_Data | Core_Definition\n1\n"
        f"~Log_Data[{number}] | Log_Definition[{number}]\n" + "".join(f'{line},"shale, grey"\n' for line in rows)
        for number, rows in enumerate(sections, 1)
    )


def indexed(index, scale=1.0):
    return las(
        [f"{depth * scale:.6f} {line[10:]}" for depth, line in zip(DEPTHS, lines(), strict=True)], (index, *CURVES[1:])
    )


FORMS = {
    "bottom-up": las(lines()[::-1]),
    "a row out of order": las([*lines()[:50], *lines()[51:90], lines()[50], *lines()[90:]]),
    "repeated depths": las([*lines()[:50], *lines()[40:]]),
    "index MD": indexed("MD.M"),
    "index DEPTH in feet": indexed("DEPTH.F", 1 / 0.3048),
    "tenths of an inch": indexed("DEPT ..1IN", 120 / 0.3048),
    "tenths of an inch with a space": indexed("TDEP.0.1 in", 120 / 0.3048),
    "unit only on STRT": las(curves=("DEPT.", *CURVES[1:]), more="STRT.M 1000 :\n"),
    "TVD first and MD later": las(
        [f"{float(line[:9]) - 30} {line}" for line in lines()], ("TVD.m", "MD.m", *CURVES[1:])
    ),
    "a row number first": las(
        [f"{number} {line}" for number, line in enumerate(lines())], ("FRAMENO.", "TDEP.m", *CURVES[1:])
    ),
    "feet to two decimals": las(
        [f"{depth / 0.3048:.2f} {line[10:]}" for depth, line in zip(DEPTHS, lines(), strict=True)],
        ("DEPT.ft", *CURVES[1:]),
    ),
    "a velocity": las(
        lines(np.column_stack([DEPTHS, 304800 / VALUES[:, 1], VALUES[:, 2:]])), ("DEPT.m", "Vp.m/s", *CURVES[2:])
    ),
    "wrong STRT, STOP and STEP": las(more="STRT.m 5 :\nSTOP.m 900 :\nSTEP.m -2 :\n"),
    "wrapped": las(wrapped(), wrap="YES"),
    "said to be wrapped": las(wrap="YES"),
    "version 1.2": las(version="1.2", well="WELL. WELL: A-1"),
    "version 3.0": version_3(lines(delimiter=",")),
    "comments and blank lines": changed(9, lambda line: f"# tool stuck\n\n{line} # free again"),
    "commas": las([f"{line}," for line in lines(delimiter=", ")]),
    "tabs and decimal commas": las([line.replace(".", ",") for line in lines(delimiter="\t")]),
    "old line ends and an end mark": las().replace("\n", "\r") + "\x1a",
    "no last line end": las().rstrip(),
    "a column of dates": las([f"{line} 01-Jan-20" for line in lines()], (*CURVES, "DATE.")),
    "numbers that touch": las([f"{line}-12.5" for line in lines()], (*CURVES, "SP.mV")),
    "a section of comments": las().replace("~A", "~Comments\nRun. 1 : good\n~A"),
    "a section after the data": las() + "~Other\nLogged at night.\n",
    "an empty duplicate first": las(
        [line.replace(" ", " -999.25 ", 1) for line in lines()], ("DEPT.m", "DT.us/ft", *CURVES[1:])
    ),
    **{
        f"called {each}": las(curves=("DEPT.m", f"{each}.US/F", *CURVES[2:])) for each in ("DTC", "dtco", "AC", "DT_ED")
    },
    "other names and units": las(lines(VALUES * [1, 1 / 0.3048, 1000, 1]), ("DEPT.m", "DT.µs/m", "ZDEN.K/M3", "GR.")),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_curves(form):
    pd.testing.assert_frame_equal(conditioned(FORMS[form]).curves, conditioned(las()).curves, rtol=1e-5)


def test_the_clean_curves_are_those_in_the_file():
    assert conditioned(las()).curves.reset_index().to_numpy() == pytest.approx(VALUES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_encodings(tmp_path, encoding):
    text = FORMS["other names and units"].replace("A-1", "Blåbær 1")
    (tmp_path / "a.las").write_bytes(text.encode(encoding))
    assert well_names(tmp_path / "a.las") == ["Blåbær 1"]
    assert conditioned(text, encoding=encoding).curves.sonic.to_numpy() == pytest.approx(VALUES[:, 1], rel=1e-5)


@pytest.mark.parametrize(
    ("declared", "used"),
    [
        *(("-999.25", each) for each in ("-9999", "-999.99", "-999.9", "-1.#IND00", "NaN", "0")),
        ("****", "****"),
        ("MISSING", "MISSING"),
        ("77", "77.0"),
    ],
)
def test_nulls_even_where_they_outnumber_the_values(declared, used):
    rows = [f"{line[:9]} {used if at < 300 else line.split()[1]}" for at, line in enumerate(lines())]
    sonic = conditioned(las(rows, CURVES[:2], null=declared)).curves.sonic.to_numpy()
    assert np.isnan(sonic[:300]).all() and sonic[300:] == pytest.approx(VALUES[300:, 1])


@pytest.mark.parametrize("null", ["-999.25", "999.25"])
def test_a_true_depth_of_999_25(null):
    assert conditioned(las(lines(VALUES - [0.75, 0, 0, 0]), null=null)).curves.index[0] == 999.25


def test_jitter_in_the_step():
    jittered = VALUES + np.outer(np.random.default_rng(1).uniform(-0.01, 0.01, len(VALUES)), [1, 0, 0, 0])
    sonic = conditioned(las(lines(jittered))).curves.sonic
    assert sonic.to_numpy() == pytest.approx(120 + 9 * np.sin(sonic.index.to_numpy()), abs=0.2)


def test_duplicates_fill_each_others_gaps():
    rows = [f"{md} {dt if md < 1050 else -999.25} {dt + 1}" for md, dt in VALUES[:, :2]]
    sonic = conditioned(las(rows, ("DEPT.m", "DT.us/ft", "DT.us/ft"))).curves.sonic
    assert sonic.to_numpy() == pytest.approx(VALUES[:, 1] + (DEPTHS >= 1050))


@pytest.mark.parametrize(
    "text", [version_3(lines(VALUES[:200], ","), lines(VALUES[200:], ",")), las(lines()[:200]) + las(lines()[200:])]
)
def test_several_data_sections_are_several_runs(text):
    assert conditioned(text).curves.sonic.to_numpy() == pytest.approx(VALUES[:, 1])


def test_a_sonic_under_an_unknown_name_is_pointed_out():
    (finding,) = conditioned(las(curves=("DEPT.m", "SLOW.us/ft", *CURVES[2:]))).findings
    assert "SLOW is no name that is known" in finding.message


def test_a_short_row_is_left_out_and_named():
    logs = conditioned(changed(20, lambda line: line.replace(line.split()[1], "")))
    assert logs.curves.sonic.to_numpy() == pytest.approx(VALUES[:, 1], abs=0.3)
    assert (
        str(logs.findings[0]) == f"a.las, row {FIRST_ROW + 20}, well A-1: it has 3 values for 4 curves, so is not read."
    )


def test_a_finding_has_its_true_line_below_comments():
    text = changed(20, lambda line: "# one\n# two\n" + line.replace(line.split()[1], "900"))
    assert conditioned(text).findings[0].row == FIRST_ROW + 22


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (changed(20, lambda line: line.replace(" ", " oops", 1)), f"line {FIRST_ROW + 20} holds 'oops.*not a number"),
        (changed(20, lambda line: "tool stuck"), f"line {FIRST_ROW + 20} has 2 values"),
        (las([line[:20] if at % 9 == 5 else line for at, line in enumerate(lines())]), "has 3 values for 4 curves"),
        (las(wrapped()[:31] + wrapped()[32:], wrap="YES"), "wrapped values that end at line"),
        (las(lines(VALUES[:, [1, 0, 2, 3]])), "jump up and down"),
        (las(more="STRT.ft 1000 :\n"), "m by its curve and ft by STRT"),
        (indexed("TVDSS.m"), "vertical depth"),
        (indexed("TIME.s"), "by time"),
        (las(curves=("DEPT.m", "DT.", *CURVES[2:])), "DT has no unit"),
        (las(lines(np.add(VALUES, [0, 12, 0, 0])), ("DEPT.m", "DT.us/m", *CURVES[2:])), "cannot be us/m"),
        (las(curves=("DEPT.m", "VP.m/s", *CURVES[2:])), "cannot be m/s"),
        (las(lines(VALUES * [1, 1, 1000, 1])), "cannot be g/cm3"),
        (las() + las(well="WELL. B-2 :"), "both A-1 and B-2"),
        ("~\n" * 3000, "limit of 2,000 sections"),
    ],
    ids=lambda each: each[:30] if "\n" not in each else "",
)
def test_a_damaged_file_is_refused_with_its_cause(text, cause):
    try:
        errors = [each.message for each in conditioned(text).findings if each.severity == "error"]
    except InputError as error:
        errors = [str(error)]
    assert len(errors) == 1 and re.search(cause, errors[0])


@pytest.mark.parametrize(
    ("version", "line", "names"),
    [
        ("2.0", "WELL. 007 : WELL", ["007"]),
        ("2.0", "WELL.1.10 : Name: as licensed", ["1.10"]),
        ("2.0", "WELL. 15/9-19 :\nWBN. 15/9-19 SR :\nUWI. -999.25 :", ["15/9-19 SR", "15/9-19"]),
        ("1.2", "WELL. Well Name: OAK #2\nAPI. API NUMBER: 0512345678", ["OAK #2", "0512345678"]),
        ("1.2", "WELL. OAK #2 : WELL", ["OAK #2"]),
        ("2.0", "WELL. 1 :\nLEAS. OAK :", ["OAK 1", "1"]),
        ("1.2", "WELL. WELL:", []),
    ],
)
def test_names_stay_as_written(tmp_path, version, line, names):
    (tmp_path / "a.las").write_text(las(version=version, well=line))
    assert well_names(tmp_path / "a.las") == names


@pytest.mark.parametrize("wrap", ["NO", "YES"])
def test_wherever_a_growing_log_stops_no_half_written_number_is_read(wrap):
    # The depth gains a digit, and a null comes before a value, so a half-written line can be the longer one.
    values = np.array([[999.5, 99.1234], [999.75, 98.1234], [1000.0, 101.1234], [1000.25, -999.25], [1000.5, 102.1234]])
    rows = [line.replace("-999.2500", "-999") for line in lines(values)]
    text = las(wrapped(rows) if wrap == "YES" else rows, CURVES[:2], wrap=wrap)
    for end in range(text.index("999.7500") + 1, len(text)):
        run = read_las(text[:end].encode(), "a.las")
        expected = np.where(values == -999.25, -999, values)[: len(run.md)]
        assert np.array_equal(np.column_stack([run.md, run.curves["DT"][1]]), expected), text[:end][-20:]
    assert len(run.md) == len(values)


def test_a_half_written_line_is_reported():
    (finding,) = conditioned(las()[:-3]).findings
    assert f"line {FIRST_ROW + len(VALUES) - 1} is not read" in finding.message


BELOW = {
    "another unit": lambda row: f"{row[0]} {row[1] * 3.3} 2200 60 -999.25",
    "undeclared nulls": lambda row: f"{row[0]} 0 -9999 60 -999.25",
    "a better curve": lambda row: f"{row[0]} 100 2.2 60 80",
    "short rows": lambda row: f"{row[0]} 100" + " 2.2 60 80" * int(row[0] % 1 == 0),
    "words": lambda row: f"{row[0]} {'oops' if row[0] % 1 else 100} 2.2 60 80",
    "jumping depths": lambda row: f"{row[0] + 9 * (row[0] % 0.5 > 0)} 100 2.2 60 80",
}


@pytest.mark.parametrize("below", BELOW)
@pytest.mark.parametrize("order", [1, -1])
def test_nothing_below_the_bit_changes_what_is_above(below, order):
    curves, upper = (*CURVES, "DTC.us/ft"), [f"{line} -999.25" for line in lines(VALUES[:81])]
    whole = las([*upper, *map(BELOW[below], VALUES[81:])][::order], curves, more="STOP.m 3000 :\n")
    cut, alone = conditioned(whole, bit=1020), conditioned(las(upper, curves))
    pd.testing.assert_frame_equal(cut.curves, alone.curves)
    assert cut.findings == alone.findings


def test_a_run_below_the_bit_is_passed_over():
    logs = conditioned(las(), bit=1000.5)
    assert logs.curves.empty and not logs.sources and not logs.findings
