"""One path, in each of the forms in which surveys arrive."""

import numpy as np
import pytest
from import_cases import HEADS, Case

import mww_plugin as mww
from mww_plugin.block.path import WellPath

MD, TILT = np.array([0.0, 200, 600, 1200, 2000, 3000]), np.array([0.0, 0, 6, 21, 33, 33])


def rows(form, turn=70.0, head=(435000, 6478000), kb=25):
    path = WellPath.from_angles(*head, 3000, MD, TILT, np.full(6, turn))
    values = {name: np.interp(MD, path.md, getattr(path, name)) for name in ("md", "tvd", "x", "y")}
    values |= {"z": values["tvd"] - kb, "inc": TILT, "azi": np.full(6, turn), "dip": TILT - 90}
    values |= {"i": np.radians(TILT), "a": np.radians(values["azi"])}
    return "".join(
        form.format(**{name: round(float(each[at]), 5) for name, each in values.items()}) + "\n" for at in range(6)
    )


def bottom(turn=70.0, head=(435000, 6478000)):
    return pytest.approx([float(each) for each in rows("{tvd} {x} {y}", turn, head).split()[-3:]], abs=0.5)


def end_of(well):
    return [well.path.tvd[-1], well.path.x[-1], well.path.y[-1]]


LAS = "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\nWELL. A-1 :\n~C\nDEPT.m :\nDEVI.deg :\nHAZI.deg :\n~A\n"
ANGLES, SPACED, PLACES = rows("{md},{inc},{azi}"), rows("{md}   {inc}   {azi}"), rows("{x} {y} {z} {md}")
RMS = "1.0\nUndefined\nA-1 435000 6478000 25\n2\nZone DISC 1 Tor\nMDepth UNK lin\n"
FORMS = {
    "a name line": ("p.txt", "A-1\n" + PLACES),
    "a name line, MD first, and an end mark": ("p.txt", "A-1\n" + rows("{md} {x} {y} {tvd}") + "-999 -999 -999 -999\n"),
    "RMS": ("p.w", RMS + rows("{x} {y} {z} 1 {md}")),
    "MDMSL": ("p.dev", "WELLNAME: 'A-1'\n#  X   Y   TVDMSL   MDMSL\n" + PLACES),
    "radians": ("A-1.csv", "MD (m),Inc (rad),Azi (rad)\n" + rows("{md},{i},{a}")),
    "dips": ("A-1.csv", "Depth (m),Azimuth,Dip\n" + rows("{md},{azi},{dip}")),
    "units in cells": ("A-1.csv", "MD,Inc,Azi\n" + rows("{md} m,{inc}°,{azi} deg")),
    "rounding below zero": ("A-1.csv", "MD (m),Inc,Azi\n" + ANGLES.replace("0.0,0.0", "-0.01,-0.02", 1)),
    "a null station": ("A-1.csv", f"MD (m),Inc,Azi\n{ANGLES}2500,-999.25,-999.25\n"),
    "split headings": ("A-1.csv", "MD,Inc,Azi,Off,(E/W),UTM,E/W\n" + rows("{md},{inc},{azi},1,{x}")),
    "a repeated heading": ("A-1.csv", "MD,Inc,Azi,Dir,Dir\n" + rows("{md},{inc},{azi},N,E")),
    "words in its name": ("A_1_Final_Survey_Data.csv", "md,inc,azi\n" + ANGLES),
    "a name above its headings": ("s.txt", "A-1\nMD   INC   AZI\n" + SPACED),
    "LAS": ("p.las", f"{LAS}{SPACED}3100 -999.25 -999.25\n"),
}  # fmt: skip


@pytest.fixture
def case(tmp_path):
    case = Case(tmp_path)
    case.take({"h.csv": HEADS})
    return case


@pytest.mark.parametrize("form", FORMS)
def test_each_form_ends_at_the_same_place(case, form):
    case.take(dict([FORMS[form]]), depth_unit="m")
    assert end_of(mww.open_block(case.block)["A-1"]) == bottom()


@pytest.mark.parametrize("form", ["radians", "units in cells", "rounding below zero", "a null station"])
def test_the_block_folder_reads_them_too(case, form):
    header, *lines = FORMS[form][1].splitlines()
    (case.block / "surveys.csv").write_text("\n".join([f"well,{header}", *(f"A-1,{line}" for line in lines)]), "utf-8")
    assert end_of(mww.open_block(case.block)["A-1"]) == bottom()


@pytest.mark.parametrize("form", ["dips", "LAS", "a null station"])
def test_so_does_plan_a_well(toy, tmp_path, form):
    name, text = FORMS[form]
    (tmp_path / name).write_text(text)
    head = toy["W0"].path.x[0], toy["W0"].path.y[0]
    assert end_of(mww.plan_well(toy, "P", *head, survey=tmp_path / name)) == bottom(head=head)


@pytest.mark.parametrize(
    ("first", "second", "form"),
    [
        ("Well: A-1\nMD(m)   Inc   Azi\n", "\nWell: B-2\nMD(m)   Inc   Azi\n", "{md}   {inc}   {azi}"),
        ("# WELL NAME: A-1\nMD (m),Inc,Azi\n", "# WELL NAME: B-2\n", "{md},{inc},{azi}"),
        ("A-1\n", "B-2\n", "{x} {y} {md} {tvd}"),
        ("MD INC AZI\nA-1\n", "B-2\n", "{md} {inc} {azi}"),
        ("Well,A-1\nMD,Inc,Azi\n", "Well,B-2\nMD,Inc,Azi\n", "{md},{inc},{azi}"),
    ],
)
def test_two_surveys_in_one_file(case, first, second, form):
    case.take({"all.txt": first + rows(form) + second + rows(form, 250, (436000, 6479000))}, depth_unit="m")
    block = mww.open_block(case.block)
    assert end_of(block["A-1"]) == bottom() and end_of(block["B-2"])[1] < 436000 - 500


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (
            "MD (m),Azi,Dip\n" + rows("{md},{azi},{dip}").replace("-", ""),
            {"column": "Dip=inclination"},
            "from horizontal",
        ),
        ("MD (m),Inc,Azi\n" + rows("{md},{i},{a}"), {}, "small enough to be radians"),
        ("MD (m),Inc,Azi\n" + ANGLES + rows("{md},{inc},{azi}", 250), {}, "line 8: the depths start again"),
        ("MDMSL,TVDMSL,X,Y\n" + rows("{md},{tvd},{x},{y}"), {"depth_unit": "m"}, "may count from sea level"),
        ("A-1\n" + rows("{x} {y} {z}").replace("\n", "\n435000.0 6478000.0 50\n", 1), {}, "no measured depth"),
    ],
)
def test_a_path_in_doubt_is_refused(case, text, options, cause):
    with pytest.raises(mww.InputError, match=cause):
        case.take({"A-1.txt": text}, **options)


def test_a_bottom_hole_position_bends_a_well_with_no_survey(case):
    tvd, x, y = bottom().expected
    heads = "Well,X,Y,EPSG,KB (m),Water depth (m),TD (m),Bottom hole X,Bottom hole Y\n"
    case.take({"w.csv": f"{heads}C-3,435000,6478000,23031,25,91,3000,{x},{y}\n"})
    well = mww.open_block(case.block)["C-3"]
    assert end_of(well)[1:] == pytest.approx([x, y]) and well.path.azimuth[-1] == pytest.approx(70)
    assert abs(well.path.tvd[-1] - tvd) < well.depth_uncertainty_m < 200


def test_a_trace_names_its_crs(case):
    header = "# WELL TRACE FROM PETREL\n# WELL NAME: C-3\n# DEPTH (Z, TVD) GIVEN IN m-UNITS\n"
    header += "# XYZ TRACE IS GIVEN IN COORDINATE SYSTEM GDA94 / MGA Zone 51 [Petrel,1]\n#===\n MD X Y TVD\n#===\n"
    assert case.take({"c.dev": header + rows("{md} {x} {y} {tvd}")}).wells[0].head.crs == "EPSG:28351"
