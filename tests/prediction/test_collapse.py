"""Strength by formation, bit sizes and the chance of enlarged hole, on a synthetic block with painted calipers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_block import Toy, las_text

import mww_plugin as mww
from mww_plugin.block.bit_size import bit_size
from mww_plugin.block.rows import DepthGrid
from mww_plugin.physics.wall import Wall
from mww_plugin.prediction.study import Study

DEEP_SHALE, SHOE = slice(2500, 2900), 1400


def calipered(folder, *, washed="", hole_in=True, shoes=True, mud_type="", events=()):
    """Every hole is in gauge, but for the formation that is `washed` out."""
    toy = Toy(peaks=(1.45, 1.4, 1.5, 1.4, 1.45))
    for well, logs in toy.logs.items():
        tops = toy.tables["tops"].query("well == @well")
        unit = tops.top.to_numpy()[np.searchsorted(tops.md_m, logs.DEPT) - 1]
        toy.logs[well] = logs.assign(
            CALI=np.where(logs.DEPT <= SHOE, 17.5, 12.25) * np.where(unit == washed, 1.3, 1.01)
        )
        for shoe, hole in ((300, 26), (SHOE, 17.5), (3000, 12.25)) if shoes else ():
            toy.add("casing", well=well, shoe_md_m=shoe, hole_in=hole if hole_in else None)
        for kind, md in events:
            toy.add("events", well=well, kind=kind, md_m=md)
    toy.tables["mud"] = toy.tables["mud"].assign(mud_type=mud_type)
    toy.write(folder)
    for well, logs in toy.logs.items():
        (folder / "logs" / f"{well}.las").write_text(las_text(well, logs, CALI="in"))
    return mww.open_block(folder)


@pytest.fixture(scope="module")
def gauge(tmp_path_factory):
    return calipered(tmp_path_factory.mktemp("gauge"))


def by_depth(result):
    return result.profile.set_index("md_m")


def by_formation(result, column):
    return result.profile.groupby("formation")[column].median()


@pytest.mark.parametrize("mogi", [False, True])
@pytest.mark.parametrize("width", [0, 60])
def test_the_needed_strength_is_that_at_which_the_wall_just_stands(mogi, width):
    stresses = {"sv": 62, "shmax": 55, "shmin": 50, "pore": 35, "poisson": 0.3, "friction": 27, "mogi": mogi}
    path = {"inclination": np.array([0, 40, 85]), "azimuth": 30}
    needed = Wall(**stresses, **path, ucs=10).needed_ucs(40, width)
    assert Wall(**stresses, **path, ucs=needed).collapse_pressure(width) == pytest.approx(40, abs=1e-3)


def test_each_formation_gets_the_strength_that_its_hole_showed_and_no_more(gauge):
    result = mww.analyse(gauge, "W2")
    profile, factors = result.profile.query("sonic_basis == 'logs'"), by_formation(result, "strength_factor")
    assert factors["Upper Shale"] > 1.3 and factors.max() > 1.2 * factors.min()
    assert (profile.collapse_sg > profile.offset_mud_sg).mean() < 0.12
    # The wall is not said to stand on much less than the mud that tried it.
    weak = profile[(profile.collapse_intact_sg > profile.offset_mud_sg) & (profile.formation == "Upper Shale")]
    assert len(weak) > 300 and (weak.offset_mud_sg - weak.collapse_sg).quantile(0.1) < 0.1
    assert "Upper Shale" in set(result.calibration.query("name == 'strength_factor'").formation)


def test_failed_hole_weakens_its_own_formation(gauge, tmp_path):
    sound = by_formation(mww.predict(gauge, "W2"), "strength_factor")
    washed = by_formation(mww.predict(calipered(tmp_path / "a", washed="Seal"), "W2"), "strength_factor")
    assert washed["Seal"] < 0.92 * sound["Seal"] and washed["Upper Shale"] == pytest.approx(
        sound["Upper Shale"], rel=0.03
    )
    broken = calipered(tmp_path / "b", events=[("breakout", 2000)])
    assert by_formation(mww.predict(broken, "W2"), "strength_factor")["Seal"] < 0.92 * sound["Seal"]
    assert by_depth(mww.analyse(broken, "W2", mud=1.55)).stability[2000] != "stable"


def test_tight_hole_proves_nothing(gauge, tmp_path):
    tight = mww.predict(calipered(tmp_path, events=[("tight_hole", 2000)]), "W2")
    pd.testing.assert_series_equal(tight.profile.collapse_sg, mww.predict(gauge, "W2").profile.collapse_sg)


def test_strength_shown_in_oil_counts_only_for_a_well_that_states_oil(gauge, tmp_path):
    block, in_water = calipered(tmp_path, mud_type="OIL BASED"), by_depth(mww.predict(gauge, "W2"))
    unstated = mww.predict(block, "W2")
    assert unstated.profile.strength_factor.to_numpy() == pytest.approx(1, abs=0.01)
    assert "more strength in oil-based mud" in " ".join(unstated.warnings)
    stated = by_depth(mww.predict(block, "W2", settings={"block": {"mud_type": "oil"}}))
    pd.testing.assert_series_equal(stated.collapse_sg, in_water.collapse_sg)
    programme = pd.DataFrame({"md_m": [0, SHOE], "mud_weight_sg": [1.2, 1.5], "mud_type": ["WBM", "OBM"]})
    mixed = by_depth(mww.predict(block, "W2", mud=programme)).strength_factor
    assert mixed[1000] == pytest.approx(1, abs=0.01) and mixed[2000] == in_water.strength_factor[2000]
    with pytest.raises(mww.InputError, match="Write oil or water"):
        mww.predict(block, "W2", mud=programme.assign(mud_type=["OBM", "Zorblax"]))


def with_mud(block, change):
    for well in block.wells:
        block = block.with_well(mww.edit_well(well, mud=change(well.mud[["md_m", "mud_weight_sg"]])))
    return block


def test_oil_that_is_typed_once_holds_down_the_hole_and_no_type_is_warned_of(gauge):
    block = with_mud(gauge, lambda mud: mud.assign(mud_type=np.where(mud.md_m == 300, "OBM", "")))
    once = mww.predict(block, "W2")
    assert once.profile.strength_factor.to_numpy() == pytest.approx(1, abs=0.01)
    assert "no stated type" not in " ".join(once.warnings)
    assert "no stated type" in " ".join(mww.predict(gauge, "W2").warnings)


def test_between_far_records_the_wall_is_credited_only_with_the_heavier_mud(gauge):
    def factor(depths, weights):
        block = with_mud(gauge, lambda _: pd.DataFrame({"md_m": depths, "mud_weight_sg": weights}))
        return by_formation(mww.predict(block, "W2"), "strength_factor")["Upper Shale"]

    assert factor([600, 1800], [1.05, 1.3]) == pytest.approx(factor([600, 650, 1800], [1.05, 1.3, 1.3]), rel=0.1)


def test_a_sidetracks_mud_did_not_drill_its_parents_hole(gauge):
    well = mww.edit_well(gauge["W2"], mud=gauge["W2"].mud.query("md_m >= 2000")[["md_m", "mud_weight_sg"]])
    mud = by_depth(mww.analyse(gauge.with_well(replace(well, parent="W1")), "W2")).offset_mud_sg
    assert np.isnan(mud[1800]) and np.isfinite(mud[2000])


@pytest.mark.parametrize(("tight", "wide", "bit"), [(8.6, 8.7, 8.5), (9.7, 13, 8.5), (9.5, 9.55, np.nan)])
def test_a_bit_passes_the_casing_above_and_an_unusual_one_is_not_taken_for_a_washout(gauge, tight, wide, bit):
    casing = pd.DataFrame({"shoe_md_m": [2000], "casing_in": [9.625]})
    rows = Study(gauge, None).rows(gauge["W2"])
    rows = DepthGrid(mww.edit_well(rows.well, casing=casing), rows.settings)
    caliper = np.interp(rows.md, [2000, 3000], [tight, wide], left=np.nan)
    assert bit_size(rows, np.full(len(rows), np.nan), caliper).size[-1] == pytest.approx(bit, nan_ok=True)


def test_a_mud_files_hole_size_needs_its_unit(gauge):
    with pytest.raises(mww.InputError, match="hole has no unit"):
        mww.predict(gauge, "W2", mud=pd.DataFrame({"md_m": [0], "mud_weight_sg": 1.3, "Hole size": 12.25}))


def test_a_missing_bit_size_is_inferred_and_said_to_be(gauge, tmp_path):
    block = calipered(tmp_path / "a", hole_in=False)
    pd.testing.assert_series_equal(*(mww.predict(each, "W2").profile.collapse_sg for each in (block, gauge)))
    assert "read as 17.5 and 12.25-inch hole" in " ".join(mww.check(block).findings.message)
    assert "read as" not in " ".join(mww.check(gauge).findings.message)
    assert "for lack of a bit size" in " ".join(mww.check(calipered(tmp_path / "b", shoes=False)).findings.message)


def test_the_chance_follows_the_offsets_holes(gauge, tmp_path):
    washed = by_formation(mww.predict(calipered(tmp_path, washed="Seal"), "W2"), "enlargement_chance")
    assert washed["Seal"] > 0.6 and washed["Upper Shale"] < 0.2
    assert by_formation(mww.predict(gauge, "W2"), "enlargement_chance").max() < 0.15


def test_the_chance_follows_the_mud_and_the_bits(gauge):
    def chance(**columns):
        programme = pd.DataFrame({"md_m": [0, SHOE], "mud_weight_sg": 1.5} | columns)
        return by_depth(mww.predict(gauge, "W2", mud=programme)).enlargement_chance

    usual, sections = chance(), chance(hole_in=[17.5, 12.25])
    assert usual.between(0, 1).all()
    assert (chance(mud_weight_sg=1.2) >= usual).all() and (chance(mud_weight_sg=1.2) > 2 * usual).loc[DEEP_SHALE].all()
    assert (chance(mud_type="oil") < usual).all()
    # Rock just below a shoe stays open the longest, and rock just above it the shortest.
    assert sections[SHOE + 100] > usual[SHOE + 100] and sections[SHOE - 50] < usual[SHOE - 50]
