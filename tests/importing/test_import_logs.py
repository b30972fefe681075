"""The import's readers of LAS and DLIS."""

import numpy as np
import pytest
from log_files import CURVES, DEPTHS, VALUES, dlis, las, logical_file

from mww_plugin import InputError, import_files
from mww_plugin.block.logs.conditioning import condition_logs
from mww_plugin.block.logs.hole import LoggedHole
from mww_plugin.formats.las.reading import read_las
from mww_plugin.importing.found import Alias, FoundHead, FoundPick, Log, Note, Skipped, Survey
from mww_plugin.importing.source import Source, Supplied
from mww_plugin.importing.sources import choose_reader

FOOT = 0.3048


def read(path, **supplied):
    source = Source(path, Supplied(**supplied))
    return list(choose_reader(source)[0].read(source))


def only(kind, items):
    return [each for each in items if isinstance(each, kind)]


@pytest.fixture
def found(tmp_path):
    def write_and_read(content, **supplied):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / "file", **supplied)

    return write_and_read


def test_a_las_file_is_copied_unless_the_user_corrects_it(found):
    assert only(Log, found(las()))[0].verbatim
    odd = las(curves=("DEPT.", "SLOW.", *CURVES[2:]))
    with pytest.raises(InputError, match="--depth-unit"):
        found(odd)
    corrections = {"facts": {"depth-unit": "ft", "well": "B"}, "columns": {"slow": "DTC", "gr": "ignore"}}
    with pytest.raises(InputError, match=r"SLOW has no unit\. Give it with --unit"):
        found(odd, **corrections)
    (log,) = only(Log, found(odd, **corrections, units={"slow": "us/ft"}))
    assert (log.well, log.verbatim, list(log.run.curves)) == ("B", None, ["DTC", "RHOB"])
    assert log.run.md == pytest.approx(DEPTHS * FOOT) and log.run.curves["DTC"][0] == "us/ft"


def test_depths_from_sea_level_need_the_drill_floors_height(found):
    text = las(more="LMF. MSL :\n")
    with pytest.raises(InputError, match=r"count from sea level.*depth-shift"):
        found(text)
    (log,) = only(Log, found(text, facts={"depth-shift": "25m"}))
    assert log.run.md[0] == 1025 and log.verbatim is None


@pytest.mark.parametrize(
    ("header", "facts"),
    [
        ("LMF. DF :\nEKB.m 26 :\nEDF.m 25 :\nEGL.m -80 :\nTDD.m 3000 :", {"kb": 25, "water_depth": 80, "td": 3000}),
        ("PDAT. MSL :\nAPD.m 25 :\nEGL.m 80 :", {"kb": 25}),
        ("PDAT. GL :\nEPD.m 300 :\nAPD.m 5 :", {"kb": 305, "ground": 300}),
        ("EKB.m 0.0 :\nEGL.m -999.25 :\nTDD. 3000 :\nLATI. 58.5 :\nLONG. 2.5 :", {}),
        ("EKB.m 25 :\nEREF.m 82 :", {}),
        ("LATI. 58° 30' 0\" N :\nLONG. 2 15 00 W :\nGDAT. ED 1950 :", {"x": -2.25, "y": 58.5, "crs": "EPSG:4230"}),
        ("LATI. 37.3 :\nLONG. 97.4 :\nGDAT. NAD27 :", {}),
        ("X.ft 450000 :\nY.ft 6500000 :\nHZCS. EPSG:23031 :", {}),
        ("X. 450000 :\nY. 6500000 :\nHZCS. EPSG:23031 : CRS", {"x": 450000, "y": 6500000, "crs": "EPSG:23031"}),
    ],
)
def test_head_facts_are_only_those_stated(found, header, facts):
    assert only(FoundHead, found(las(more=header + "\n"))) == [FoundHead("A-1", incidental=True, **facts)] * bool(facts)


def test_tops_and_a_survey_with_no_logs(found):
    items = found(
        "~Version\nVERS. 3.0 :\nDLM. COMMA :\n~Well\nWELL. A-1 :\nUWI. 0042 :\n"
        '~Tops_Definition\nTOPN. :\nTOPT.ft :\nTOPB.ft :\n~Tops_Data | Tops_Definition\n"Sand, upper",1000,0\nSalt,,\n'
        "~Inclinometry_Definition\nMD.m :\nAZIM.deg :\nDEVI.deg :\n"
        "~Inclinometry | Inclinometry_Definition\n0,,0\n500,350,12\n"
    )
    assert only(Alias, items) == [Alias("A-1", "0042")] and only(FoundPick, items) == [
        FoundPick("A-1", "Sand, upper", 304.8)
    ]
    assert [each.what for each in only(Skipped, items)] == ["line 13"]
    (survey,) = only(Survey, items)
    assert np.array([survey.md, survey.inclination, survey.azimuth]).tolist() == [[0, 500], [0, 12], [0, 350]]


def two_logical_files():
    sonic = np.where(DEPTHS < 1010, -999.25, VALUES[:, 1])
    upwards = {
        "TDEP": ("0.1 in", DEPTHS[::-1] / 0.00254),
        "WAVE": ("", np.ones((400, 8))),
        "DTCO": ("us/ft", sonic[::-1]),
    }
    frames = {
        "MAIN": ("BOREHOLE-DEPTH", upwards),
        "CLOCK": ("TIME", {"TIME": ("ms", DEPTHS), "GR": ("gAPI", VALUES[:, 3])}),
        "TRUE": ("VERTICAL-DEPTH", {"TVD": ("m", DEPTHS), "NPHI": ("m3/m3", VALUES[:, 2] / 10)}),
    }
    second = {"SLOW": (None, {"DEPT": ("m", DEPTHS[::2]), "RHOZ": ("g/cm3", VALUES[::2, 2])})}
    return dlis(logical_file("Blåbær 1", frames, EKB=(82.0, "ft"), LMF="KB"), logical_file("Blåbær 1", second))


def test_dlis_with_several_logical_files_and_frames(found):
    items = found(two_logical_files())
    logs = only(Log, items)
    assert [each.well for each in logs] == ["Blåbær 1"] * 2 and only(FoundHead, items)[0].kb == pytest.approx(82 * FOOT)
    assert logs[0].run.md[::-1] == pytest.approx(DEPTHS) and list(logs[0].run.curves) == ["DTCO"]
    curves = condition_logs([each.run for each in logs], LoggedHole("", 0, 2000)).curves
    assert curves.sonic.loc[:1009].isna().all() and curves.sonic.to_numpy()[41:399] == pytest.approx(
        VALUES[41:399, 1], abs=0.01
    )
    assert curves.density.to_numpy()[::2] == pytest.approx(VALUES[::2, 2], abs=1e-4)
    clock, true = only(Skipped, items)
    assert "against time" in clock.cause and "against vertical depth" in true.cause


def test_a_dlis_file_that_is_cut_short_is_refused(found):
    with pytest.raises(InputError, match="damaged"):
        found(two_logical_files()[:-9])


def data_lines(path):
    """The last section's rows, read with none of the product's code."""
    text = path.read_bytes().decode("latin-1").rpartition("~")[2]
    return [line.replace(",", " ") for line in text.splitlines()[1:] if line.strip() and line.strip()[0] != "#"]


def test_every_number_of_the_public_las_files(real_data):
    paths = list((real_data / "data/formats/las").rglob("*.[lL][aA][sS]"))
    assert len(paths) >= 16
    for path in paths:
        run, rows = read_las(path.read_bytes(), path.name), data_lines(path)
        ours = np.column_stack([values for _, values in run.curves.values()])
        if path.name == "sample_3.0.las":  # its tenth column is text
            ours, rows = ours[:, :8], [" ".join(line.split()[:9]) for line in rows]
        theirs = np.array(" ".join(rows).split(), float).reshape(len(run.md), -1)
        assert np.array_equal(ours, np.where(np.isin(theirs, (-999.25, -99999)), np.nan, theirs)[:, 1:], equal_nan=True)
        in_feet = path.name.startswith(("Wellington", "38334774", "1001178549", "autodepth"))
        assert run.md == pytest.approx(theirs[:, 0] * (FOOT if in_feet else 1)), path.name


def test_the_import_puts_each_public_las_file_into_a_block_unchanged(real_data, tmp_path):
    for number, path in enumerate((real_data / "data/formats/las").rglob("*.[lL][aA][sS]")):
        block = tmp_path / str(number)
        if path.name == "sample_rev.las":  # its sonic of 128 us/m is faster than any rock
            with pytest.raises(InputError, match=r"DT reads about 128\.4, which cannot be US/M"):
                import_files(path, block)
        else:
            import_files(path, block)
            assert [each.read_bytes() for each in block.glob("logs/*")] == [path.read_bytes()], path.name


def test_the_public_files_headers_tops_and_surveys(real_data):
    folder = real_data / "data/formats"
    items = read(folder / "las/welly/Wellington_KGS-1-32-wDST2_LASv3.las")
    (head,), tops = only(FoundHead, items), only(FoundPick, items)
    assert (head.well, head.x, head.y, head.crs) == ("Wellington KGS 1-32", -97.4424, 37.3153, "EPSG:4267")
    assert (head.kb, head.ground, head.td) == pytest.approx((1272 * FOOT, 1259 * FOOT, 5240 * FOOT))
    assert len(tops) == 17 and tops[0] == FoundPick(head.well, "Heebner Shale", 2406 * FOOT, level="member")
    assert only(Log, items)[0].run.curves["RHOB"][1][0] == 2.2575

    items = read(folder / "las/texas/38334774.las")
    assert only(Alias, items) == [Alias("UNIVERSITY 6-17 NO.1", "42303347740000")]
    assert only(FoundHead, items)[0].ground is None and "the ground several heights" in only(Note, items)[0].message

    (head,) = only(FoundHead, read(folder / "las/welly/P-135_out.LAS", facts={"crs": "EPSG:4269"}))
    assert (head.x, head.y, head.kb, head.ground) == pytest.approx((-64.014263, 45.657366, 123, 119))

    items = read(folder / "las/lasio/3.0/sample_3.0.las")
    assert [(each.top, each.md) for each in only(FoundPick, items)] == [
        ("Viking", 545.5),
        ("Colony", 602),
        ("Basal Quartz", 615),
    ]
    assert (only(Survey, items)[0].inclination[-1], only(Survey, items)[0].azimuth[-1]) == (7.41, 204.39)

    (log,) = only(Log, read(folder / "las/welly/F03-02.las"))
    curves = condition_logs([log.run], LoggedHole("", 70, 2200)).curves
    assert curves.min().min() > -1 and curves.sonic.count() > 10_000

    with pytest.raises(InputError, match=r"206/05a-3.*against time \(with the tool from 2,166 to 2,269 m\)"):
        read(next((folder / "dlis").glob("*.DLIS")))
