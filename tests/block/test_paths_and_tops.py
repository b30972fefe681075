import numpy as np
import pytest

from mww_plugin import Datum, InputError, Settings, Well, WellPath
from mww_plugin.block.names import unit_key, well_key
from mww_plugin.block.rows import DepthGrid
from mww_plugin.block.tops import Top
from mww_plugin.matching.match import Match

DATUM = Datum(kb=25, water_depth=75)


def rows(tops, path=None, td=3000):
    picks = tuple(Top(name, md) for name, md in tops)
    return DepthGrid(Well(name="W", datum=DATUM, path=path or WellPath.vertical(0, 0, td), picks=picks), Settings())


def source_depth(match, md):
    row = match.by_tops[match.target.index(md)]
    return match.offset.md[row] if row >= 0 else None


def test_a_build_follows_its_circle_between_distant_stations():
    radius = 1000 / (np.pi / 2)
    path = WellPath.from_angles(10, 20, 1500, [500, 1500], [0, 90], [90, 90])
    assert path.tvd_at(1000) == pytest.approx(500 + radius * np.sin(np.pi / 4), abs=1e-6)
    assert (path.x[-1], path.y[-1]) == pytest.approx((10 + radius, 20), abs=1e-6)


def test_an_azimuth_that_crosses_north_takes_the_short_way():
    path = WellPath.from_angles(0, 0, 2000, [0, 1000, 2000], [30, 30, 30], [350, 350, 10])
    assert path.inclination.min() > 29 and np.cos(np.radians(path.azimuth)).min() > 0.98


def test_rounded_positions_give_smooth_angles():
    md = np.arange(0, 2001, 10.0)
    positions = np.round(np.column_stack([md * np.cos(0.5), md * np.sin(0.5), 0 * md]) * 2) / 2
    path = WellPath.from_positions(0, 0, 2000, md, positions)
    np.testing.assert_allclose(path.inclination, np.degrees(0.5), atol=1)


@pytest.mark.parametrize("given", [{}, {"water_depth": 10, "ground": 10}, {"ground": 900}, {"water_depth": -80}])
def test_a_datum_is_never_guessed(given):
    with pytest.raises(InputError):
        Datum(kb=25, **given)


def test_names():
    assert well_key("15/9-13") == well_key("15_9-13") == well_key("NO 15/9-13") != well_key("15/9-1 3")
    assert well_key("0423830001") == well_key("423830001")
    assert unit_key("Hugin Fm. Top") == unit_key("HUGIN FM") != unit_key("NO FORMAL NAME") == ""


def test_units_are_stretched_in_true_vertical_depth():
    slant = WellPath.from_angles(0, 0, 5000, [0, 5000], [60, 60], [0, 0])
    match = Match(rows([("A", 2000), ("B", 4000)], slant), rows([("A", 800), ("B", 1300)]))
    assert source_depth(match, 3000) == 1050


def test_tops_are_tied_by_name_and_a_missing_unit_is_not_invented():
    match = Match(rows([("A", 1000), ("B", 1200), ("C", 1500)]), rows([("A", 900), ("C", 1100), ("D", 2500)]))
    assert [source_depth(match, md) for md in (1100, 1300, 1600)] == [1000, None, 1200]


def test_a_unit_that_the_target_lacks_is_skipped():
    match = Match(rows([("A", 1000), ("C", 1200)]), rows([("A", 900), ("B", 1100), ("C", 1600)]))
    assert [source_depth(match, md) for md in (1100, 1250)] == [1000, 1650]


def test_a_unit_that_was_only_not_picked_is_stretched_over():
    match = Match(rows([("A", 1000), ("C", 1700)]), rows([("A", 900), ("B", 1100), ("C", 1600)]))
    assert source_depth(match, 1600) == 1500


def test_of_a_repeated_unit_the_one_between_the_same_neighbours_is_tied():
    offset = rows([("X", 800), ("A", 1000), ("X", 1200), ("B", 1400)])
    assert source_depth(Match(rows([("A", 1100), ("X", 1300), ("B", 1500)]), offset), 1400) == 1300


def test_placeholder_names_never_tie():
    match = Match(rows([("A", 1000), ("NO FORMAL NAME", 1100)]), rows([("A", 1000), ("NO FORMAL NAME", 1900)]))
    assert [tie.name for tie in match.ties] == ["", "A"]


def test_nothing_is_matched_below_the_offsets_td():
    match = Match(rows([("A", 1000)]), rows([("A", 900)], td=1500))
    assert [source_depth(match, md) for md in (1590, 1610)] == [1490, None]


def test_a_well_that_climbs_back_into_a_unit_is_matched_inside_it():
    path = WellPath.from_angles(0, 0, 3600, [1500, 2500, 2800, 3000], [0, 85, 85, 100], [0] * 4)
    target = rows([("A", 2300), ("B", 2750), ("A", 3100)], path)
    match = Match(target, rows([("A", 2000), ("B", 2100), ("C", 2500)]))
    climbing = target.md > 3100
    assert np.all(np.diff(target.tvd[climbing]) < 0)
    assert set(target.formation[climbing]) == {"A"}
    assert np.all(np.abs(match.offset.md[match.by_tops[climbing]] - 2050) <= 50)
