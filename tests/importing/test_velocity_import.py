from functools import partial

import numpy as np
import pandas as pd
import pytest
from found_items import found_in, remarks, velocities
from layered_blocks import EAST, NORTH, layered_tables
from pyproj import Transformer
from velocity_files import HEADER, TOPS, cube, graded, layered, rms, two_way

from mww_plugin import InputError, open_block
from mww_plugin.formats.folder.opening import block_from_tables
from mww_plugin.formats.maps import segy

LEVELS = np.arange(200.0, 2901, 100)
PICKS = np.array([100.0, 500, 1000, 1500, 2000, 2400, 2900])


@pytest.fixture(scope="module")
def block():
    """P is deviated. W3 lies outside the test cubes."""
    surveys = pd.DataFrame({"well": "P", "md_m": [500, 1300], "inclination_deg": [0, 45], "azimuth_deg": [0, 100]})
    return block_from_tables({**layered_tables(), "surveys": surveys})


def table(path, header, *columns, row=None):
    lines = (row.format(*each) if row else ",".join(map(str, each)) for each in zip(*columns, strict=True))
    path.write_text("\n".join([header, *lines, ""]))
    return path


def assert_layers(rows, source, first, last):
    assert set(rows.source) == {source}
    assert rows.velocity_m_s.to_numpy() == pytest.approx(layered(rows.tvdss_m), rel=0.003)
    assert np.diff(rows.tvdss_m).max() <= 25
    assert rows.tvdss_m.iloc[[0, -1]].tolist() == pytest.approx([first, last], abs=1)


@pytest.mark.parametrize(
    ("header", "depth", "factor", "row", "facts"),
    [
        ("well,tvdss_m,twt_ms", LEVELS, 1000, "W0,{},{}", {}),
        ("Well: W0\nOWT (s);TVDSS (ft)", -LEVELS / 0.3048, 0.5, "{1};{0}", {}),
        ("Well MD TWT\n- m ms", LEVELS + 25, 1000, "W0 {} {}", {}),
        ("well,md_m,twt_ms,vrms_m_s", LEVELS + 25, 1000, "W0,{},{},2000", {}),
        ("well,tvd_m,owt", LEVELS + 25, 500, "W0,{},{}", {}),
        ("well,tvdsrd_m,twt_s", LEVELS + 40, 1, "W0,{},{}", {"datum": "40m"}),
        ("Depth,Time", LEVELS, 500, "{},{}", {"depth": "tvdss", "time": "one-way", "depth_unit": "m", "well": "W0"}),
        (
            "# Petrel checkshots format\n# Unit in depth: m\nBEGIN HEADER\nX\nY\nZ\nTWT picked\nMD\nWell\nEND HEADER",
            -LEVELS,
            -1000,
            '1 2 {} {} -999 "W0"',
            {},
        ),
    ],
)
def test_checkshots_in_any_form_give_the_layers(tmp_path, block, header, depth, factor, row, facts):
    path = table(tmp_path / "checkshots.txt", header, depth[::-1], two_way(LEVELS)[::-1] * factor, row=row)
    items = found_in(path, block, **facts)
    assert_layers(velocities(items, "W0"), "checkshot", 200, 2900)
    assert not remarks(items)


def test_checkshots_along_a_deviated_hole_use_vertical_depth_and_leave_out_the_water(tmp_path, block):
    md = np.array([25, *(block["P"].path.md_at(each + 25) for each in LEVELS[:21])])
    path = table(tmp_path / "P.csv", "md_m,twt_s", md, two_way(np.append(0, LEVELS[:21])))
    assert_layers(velocities(found_in(path, block), "P"), "checkshot", 100, 2200)


def test_noisy_close_levels_and_a_mispick_give_no_wild_velocity(tmp_path, block):
    depth = np.arange(200.0, 2900, 5)
    time = two_way(depth) * 1000 + np.random.default_rng(0).normal(0, 1.5, len(depth)) + 40 * (depth == 1500)
    assert (np.diff(time) <= 0).any()
    items = found_in(table(tmp_path / "W0.csv", "tvdss_m,twt_ms", depth, time), block)
    rows = velocities(items, "W0")
    clear = rows[np.abs(rows.tvdss_m.to_numpy()[:, None] - TOPS).min(axis=1) > 160]
    assert clear.velocity_m_s.to_numpy() == pytest.approx(layered(clear.tvdss_m), rel=0.04)
    assert rows.velocity_m_s.between(1800, 3800).all()
    assert "at 1,500 m TVDSS" in remarks(items)


@pytest.mark.parametrize(
    ("header", "factor", "message"),
    [
        ("tvdss_m,time_ms", 1000, "one-way or two-way.*time=two-way"),
        ("depth_m,twt_ms", 1000, "could be md.*depth=tvdss"),
        ("tvdss,twt_ms", 1000, "no unit.*--depth-unit"),
        ("tvdss_m,owt_ms", 1000, "mean velocity of 1,2.*time=two-way"),
        ("tvdss_m,twt_s", 1000, "said to be in s"),
        ("tvdss_m,twt_ms", 1e11, "longer than any record"),
    ],
)
def test_doubtful_checkshots_are_refused(tmp_path, block, header, factor, message):
    with pytest.raises(InputError, match=message):
        found_in(table(tmp_path / "W0.csv", header, LEVELS, two_way(LEVELS) * factor), block)


def test_md_places_checkshots_whose_tvdss_counts_from_the_drill_floor(tmp_path, block):
    path = table(tmp_path / "W0.csv", "md_m,tvdss_m,twt_s", LEVELS + 25, LEVELS + 25, two_way(LEVELS))
    assert_layers(velocities(items := found_in(path, block), "W0"), "checkshot", 200, 2900)
    assert "TVDSS is 25 m off its path" in remarks(items)


def test_an_absurd_velocity_or_a_lost_column_does_not_crash(tmp_path, block):
    path = table(tmp_path / "W0.csv", "twt_s,vint_m_s", [1, 2, 3], [2000, 2500, 1e15])
    assert velocities(found_in(path, block), "W0").velocity_m_s.max() == 2500
    path.write_text("BEGIN HEADER\nA\nB\nEND HEADER\n1 2\n")
    with pytest.raises(InputError, match="both a depth and a time"):
        found_in(path, block, format="checkshots")


def test_dix_recovers_the_layers_and_their_depths(tmp_path, block):
    path = table(
        tmp_path / "a.csv", "well,TWT (ms),Vrms (ft/s)", ["P"] * 6, two_way(PICKS[1:]) * 1000, rms(PICKS[1:]) / 0.3048
    )
    assert_layers(velocities(found_in(path, block), "P"), "stacking", 100, 2900)
    path = table(tmp_path / "P.csv", "twt_s,vnmo_m_s", two_way(PICKS), rms(PICKS))
    assert_layers(velocities(found_in(path, block), "P"), "stacking", 100, 2900)


def test_an_inversion_is_named_and_makes_no_false_slow_zone(tmp_path, block):
    path = table(tmp_path / "W0.csv", "twt_s,vrms_m_s", two_way(PICKS), rms(PICKS) + 600 * (PICKS == 1500))
    items = found_in(path, block)
    assert "the picks at 1,440 and 1,797 ms: an inversion" in remarks(items)
    assert velocities(items, "W0").query("tvdss_m > 1010").velocity_m_s.min() > 2200


def test_stacking_velocities_by_location_are_interpolated_to_each_well(tmp_path, block):
    rows = [
        (EAST + x, NORTH + y, time, 2000 + 0.1 * x) for x in (-500, 500) for y in (-700, 300) for time in (1000, 3500)
    ]
    path = table(tmp_path / "a.txt", "x,y,twt_ms,vrms_m_s", *zip(*rows, strict=True))
    with pytest.raises(InputError, match="--crs"):
        found_in(path, block)
    items = found_in(path, block, crs="EPSG:32631")
    assert velocities(items, "W0").query("tvdss_m > 1100").velocity_m_s.to_numpy() == pytest.approx(2000, abs=1)
    assert "well W3: the nearest location is 5.1 km away" in remarks(items)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("twt_ms,velocity_m_s", "against time, not depth.*velocity=rms"),
        ("tvdss_m,vrms_m_s", "no interval velocity"),
        ("twt_ms,vrms", "velocity-unit=m/s"),
        ("twt_ms,vrms_ft_s", "start at 451 m/s"),
    ],
)
def test_doubtful_velocity_tables_are_refused(tmp_path, block, header, message):
    with pytest.raises(InputError, match=message):
        found_in(table(tmp_path / "W0.csv", header, two_way(PICKS) * 1000, rms(PICKS)), block)


def assert_sampled(items, block, *, datum=0.0, within=1):
    rows, path = velocities(items, "P"), block["P"].path
    x, y = (np.interp(rows.md_m, path.md, each) for each in (path.x, path.y))
    assert rows.velocity_m_s.to_numpy() == pytest.approx(graded(x, y, path.tvd_at(rows.md_m) - 25 + datum), abs=within)
    assert (rows.md_m.iloc[0], rows.md_m.iloc[-1], set(rows.source)) == (130, 3000, {"cube"})


@pytest.mark.parametrize(
    ("options", "facts"),
    [
        ({}, {}),
        ({"endian": "little", "fields": (73, 77), "scalar": 1, "step": 50}, {}),
        (
            {"fields": (189, 193), "text": "VEL"},
            {"x_byte": "189", "crs": "EPSG:32631", "depth_unit": "m", "velocity_unit": "m/s"},
        ),
        (
            {
                "text": "DEPTH (FT), INTERVAL VELOCITY (FT/S), EPSG 32631",
                "step": 50,
                "deepest": 11000,
                "velocity": lambda x, y, z: graded(x, y, z * 0.3048) / 0.3048,
            },
            {},
        ),
    ],
)
def test_a_cube_is_sampled_along_a_deviated_path(tmp_path, block, monkeypatch, options, facts):
    monkeypatch.setattr(segy, "_TRACES_AT_ONCE", 107)
    items = found_in(cube(tmp_path / "a.sgy", **options), block, **facts)
    assert_sampled(items, block)
    assert "well W3: it is 0.3 km outside the cube" in remarks(items)


def test_a_cube_of_scattered_traces_in_another_crs_and_datum(tmp_path, block):
    x, y = np.random.default_rng(0).uniform(0, 4000, (2, 900)) + np.array([[EAST], [NORTH]])
    to_other = Transformer.from_crs("EPSG:32631", "EPSG:23032", always_xy=True)
    east, north = to_other.transform(x, y)

    def velocity(x, y, depth):
        return graded(*to_other.transform(x, y, direction="INVERSE"), depth)

    path = cube(tmp_path / "a.segy", velocity, HEADER.replace("32631", "23032"), places=east + 1j * north)
    rows = velocities(items := found_in(path, block, datum="50m"), "P")
    assert len(rows) == 288
    assert_sampled(items, block, datum=50, within=12)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (partial(cube, velocity=lambda x, y, z: 3000 * np.sin(z)), "holds amplitudes"),
        (partial(cube, text="RMS VELOCITY M/S, DEPTH IN M, EPSG:32631"), "RMS or average.*velocity=interval"),
        (partial(cube, text="INTERVAL VELOCITY M/S, TWT IN MS, EPSG:32631"), "in time, not depth.*domain=depth"),
        (partial(cube, text="INTERVAL VELOCITY M/S, EPSG:32631", step=4), "step of 4 suggests that it is in time"),
        (partial(cube, text="PSDM VELOCITY M/S, DEPTH MIGRATION, Time min: -3000"), "in time, not depth"),
        (partial(cube, text="VELOCITY"), "--crs.*--depth-unit.*velocity-unit=m/s"),
        (partial(cube, velocity=lambda x, y, z: graded(x, y, z) / 0.3048), "no basin has.*velocity-unit"),
        (partial(cube, text=HEADER.replace("32631", "32632")), "no well a velocity.*km outside the cube.*--crs"),
        (partial(cube, fields=(189, 193)), "no position.*x-byte"),
        (lambda path: path.write_bytes(cube(path).read_bytes()[:-99]), "cut short"),
        (lambda path: path.write_text("words"), "not SEG-Y"),
    ],
)
def test_a_wrong_cube_is_refused_with_its_cause(tmp_path, block, write, message):
    write(path := tmp_path / "a.sgy")
    with pytest.raises(InputError, match=message):
        found_in(path, block)


def test_dead_traces_and_depths_below_the_cube_give_no_rows(tmp_path, block):
    path = cube(tmp_path / "a.sgy", lambda x, y, z: graded(x, y, z) * (x < EAST + 1600), deepest=2500)
    items = found_in(path, block)
    assert velocities(items, "W0").tvdss_m.max() == 2475
    assert 1500 < velocities(items, "P").md_m.max() < 2000
    assert "P has none for" in remarks(items)


def test_volves_checkshots_keep_their_travel_time(real_data):
    block = open_block(real_data / "data" / "blocks" / "volve")
    items = found_in(path := real_data / "data" / "formats" / "checkshots" / "volve.csv", block)
    rows, levels = velocities(items, "15/9-F-11 T2"), pd.read_csv(path).query("well == '15/9-F-11 T2'")
    assert 2000 * np.trapezoid(1 / rows.velocity_m_s, rows.tvdss_m) == pytest.approx(np.ptp(levels.twt_ms), abs=3)
    # From one of its levels to the next, F-15 A has -17,000 to 30,000 m/s.
    assert velocities(items, "15/9-F-15 A").velocity_m_s.between(1700, 5800).all()
    # F-15 A's column of TVDSS is within 15 m of its MD, under a drill floor 55 m high.
    assert "15/9-F-15 A's TVDSS is 4" in remarks(items)
    assert velocities(items, "15/9-F-15 A").md_m.iloc[[0, -1]].tolist() == pytest.approx([1067.3, 3940.1], abs=1)
    # The file's first three levels: 30.3 m in 31.87 ms.
    assert velocities(items, "15/9-F-11 T2").velocity_m_s[0] == pytest.approx(1901, abs=5)
