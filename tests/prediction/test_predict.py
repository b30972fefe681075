import numpy as np
import pandas as pd
import pytest
from toy_block import TD, Toy

import mww_plugin as mww

LOGS = ["sonic_us_ft", "density_g_cm3", "gamma_api"]


def assert_ordered(profile):
    """The profile's columns keep to their own definitions."""
    p = profile[profile.stability != "unknown"].filter(like="_sg").rename(columns=lambda name: name[:-3])
    chains = [
        "pore_low pore pore_high pore_worst overburden",
        "pore shmin fracture fracture_high",
        "pore lower mud_weight",
        "collapse_low collapse collapse_high",
        "breakdown_low breakdown breakdown_high",
        "shmin_low shmin shmin_high",
        "upper shmin shmax",
        "fracture_low fracture",
    ]
    for chain in chains:
        assert (np.diff(p[chain.split()], axis=1) >= -1e-9).all(), chain
    stable = p[profile.stability == "stable"]
    assert (stable.pore_high <= stable.mud_weight + 1e-6).all() and (stable.mud_weight <= stable.upper).all()


def test_the_profile_has_a_row_for_each_metre_and_finds_the_pressure(toy):
    profile = mww.predict(toy, "W3").profile
    assert list(profile.md_m) == list(range(125, TD + 1))
    assert_ordered(profile)
    truth = Toy().truth["W3"].reindex(profile.md_m).to_numpy()
    assert np.nanmean(np.abs(profile.pore_sg - truth)) < 0.05
    assert ((truth >= profile.pore_low_sg) & (truth <= profile.pore_high_sg)).mean() > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_a_well_matched_onto_itself_comes_back_unchanged(opened, seed):
    toy = Toy(peaks=(1.4, 1.5), seed=seed)
    stations = [
        {"md_m": md, "inclination_deg": tilt, "azimuth_deg": 40}
        for md, tilt in ((500, 0), (1500, 12 * seed), (3000, 12 * seed))
    ]
    toy.add("wells", **{**toy.tables["wells"].iloc[0], "well": "Twin"})
    for top in toy.tables["tops"].query("well == 'W0'").to_dict("records"):
        toy.add("tops", **{**top, "well": "Twin"})
    for station in stations:
        toy.add("surveys", well="W0", **station).add("surveys", well="Twin", **station)
    block = opened(toy)
    twin, own = mww.predict(block, "Twin", offsets=["W0"]).profile, mww.analyse(block, "W0").profile
    pd.testing.assert_frame_equal(
        twin[[*LOGS, "overburden_sg", "ucs_mpa", "lithology"]], own[[*LOGS, "overburden_sg", "ucs_mpa", "lithology"]]
    )
    np.testing.assert_allclose(twin.pore_sg, own.pore_sg, atol=0.02)


@pytest.mark.parametrize("offshore", [True, False])
def test_a_block_in_field_units_gives_the_same_answer(opened, offshore):
    toy = Toy(peaks=(1.4, 1.5, 1.45), offshore=offshore)
    metric, feet = (mww.predict(opened(toy, feet=feet), "W1").profile for feet in (False, True))
    columns = ["md_m", "lower_sg", "upper_sg", "pore_high_sg", "mud_weight_sg"]
    assert np.abs(metric[columns] - feet[columns]).quantile(0.99).max() < 0.005


@pytest.mark.parametrize("turn", [37, 200])
def test_turning_the_well_and_the_stress_together_changes_nothing(opened, turn):
    def window(azimuth):
        toy = Toy(peaks=(1.4, 1.5)).add("surveys", well="W0", md_m=200, inclination_deg=0)
        toy.add("surveys", well="W0", md_m=1000, inclination_deg=40, azimuth_deg=azimuth + 30)
        settings = {
            "block": {"shmax_azimuth_deg": azimuth, "shmax_ratio": 1.15, "shmin_ratio": 0.7, "strength_factor": 1}
        }
        return mww.analyse(opened(toy), "W0", settings=settings).profile[["collapse_sg", "breakdown_sg"]]

    pd.testing.assert_frame_equal(window(0), window(turn), atol=1e-6)


def test_nothing_measured_in_the_target_changes_its_prediction(toy, opened):
    expected = mww.predict(toy, "W3")
    deleted = Toy().drop("tests", "well == 'W3'").drop("mud", "well == 'W3'")
    del deleted.logs["W3"]
    corrupted = (
        Toy()
        .add("tests", well="W3", kind="kick", md_m=2000, emw_sg=1.9)
        .add("mud", well="W3", md_m="x", mud_weight_sg=9)
    )
    folder = opened(corrupted.add("casing", well="W3", shoe_md_m=-4)).folder
    (folder / "logs" / "W3.las").write_bytes(bytes(range(256)) * 50)
    with (folder / "tests.csv").open("a") as file:
        file.write('W3,"LOT,1,2,3,4\n')
    for block in (opened(deleted), mww.open_block(folder)):
        result = mww.predict(block, "W3")
        pd.testing.assert_frame_equal(result.profile, expected.profile, check_exact=True)
        assert "logs/W3.las" not in result.manifest()["inputs"]


def test_the_depth_method_copies_the_nearest_offset(toy):
    result = mww.predict(toy, "W0", method="depth")
    assert list(result.offsets.well[result.offsets.used]) == ["W1"]
    own = mww.analyse(toy, "W1").profile.query("sonic_basis == 'logs'")
    np.testing.assert_allclose(result.profile.loc[own.index, LOGS], own[LOGS])


def test_matching_beats_the_depth_copy(toy):
    gamma = mww.analyse(toy, "W0").profile.gamma_api
    depth, paper, ours = (
        (mww.predict(toy, "W0", method=each).profile.gamma_api - gamma).abs().mean()
        for each in ("depth", "gsm_paper", "gsm")
    )
    assert max(paper, ours) < 0.7 * depth


def test_below_every_offset_nothing_is_known(opened):
    toy = Toy(peaks=(1.4, 1.5, 1.45))
    toy.tables["wells"].loc[0, "td_md_m"] = 4000
    result = mww.predict(opened(toy), "W0", mud=1.6)
    deep = result.profile[result.profile.md_m > 3400]
    assert set(deep.stability) == {"unknown"} and deep[["pore_sg", "upper_sg", "sonic_us_ft"]].isna().all(axis=None)
    assert any("Nothing is known" in each for each in result.warnings)


def test_a_unit_that_no_offset_drilled_is_flagged_and_never_stable(toy, opened):
    profile = mww.predict(opened(Toy().add("tops", well="W0", top="Mystery", md_m=2800)), "W0", mud=1.8).profile
    unseen = profile[profile.formation == "Mystery"]
    assert len(unseen) > 100 and set(unseen.match) <= {"depth", "unseen unit"}
    assert "stable" not in set(unseen.stability)
    assert "stable" in set(mww.predict(toy, "W0", mud=1.8).profile.stability[unseen.index]), "under a known name"


def test_a_sidetrack_does_not_count_as_a_second_well(toy, opened):
    twins = Toy()
    twins.add("wells", **{**twins.tables["wells"].iloc[2], "well": "W2 A", "parent_well": "W2"})
    for name in ("tops", "mud"):
        twins.tables[name] = pd.concat(
            [twins.tables[name], twins.tables[name].query("well == 'W2'").assign(well="W2 A")]
        )
    twins.logs["W2 A"] = twins.logs["W2"]
    alone, doubled = (mww.predict(block, "W3") for block in (toy, opened(twins)))
    assert doubled.profile.offset_count.max() == alone.profile.offset_count.max() == 6
    np.testing.assert_allclose(doubled.profile.gamma_api, alone.profile.gamma_api, atol=1e-6)
    weights = doubled.offsets.set_index("well").weight
    assert weights["W2"] + weights["W2 A"] == pytest.approx(alone.offsets.set_index("well").weight["W2"], abs=0.01)


@pytest.mark.parametrize(
    ("mud", "reason"),
    [
        (1.1, "mud below pore pressure"),
        ("18.5ppg", "mud above minimum stress"),
        (1.5, "below the high pore"),
        (1.82, "inside the window"),
    ],
)
def test_a_given_mud_is_judged(toy, mud, reason):
    result = mww.predict(toy, "W3", mud=mud, settings={"block": {"strength_factor": 4}})
    assert result.profile.set_index("md_m").stability_reason[2800].startswith(reason)


def test_a_mud_programme_holds_each_weight_from_its_depth_down(toy):
    judged = mww.predict(toy, "W3", mud=pd.DataFrame({"md_m": [500, 1500], "mud_weight_sg": [1.1, 1.6]})).profile
    assert list(judged.set_index("md_m").judged_mud_sg[[500, 1499, 1500, 3000]]) == [1.1, 1.1, 1.6, 1.6]


def test_a_mud_programme_that_starts_deep_says_so(toy):
    result = mww.predict(toy, "W3", mud=pd.DataFrame({"md_m": [2700], "mud_weight_sg": [1.2]}))
    assert "Below 2,700 m MD, where its table starts, the given mud is outside the window: 2,700" in result.summary()


def test_without_the_cnn_only_its_own_columns_are_empty(toy):
    whole, bare = (mww.predict(toy, "W3", cnn=cnn).profile for cnn in (None, False))
    own = list(whole.filter(like="cnn_"))
    pd.testing.assert_frame_equal(whole.drop(columns=own), bare.drop(columns=own))
    assert whole.cnn_collapse_sg.notna().any() and bare.cnn_collapse_sg.isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "W9"}, "wells.csv has no well called 'W9'.*W0"),
        ({"offsets": ["W0"]}, "is the target"),
        ({"method": "magic"}, "Choose one of gsm"),
        ({"mud": 10.5}, "Give its unit"),
        ({"mud": pd.DataFrame({"md_m": [9000], "mud_weight_sg": [1.5]})}, "starts at 9,000 m, below the TD"),
    ],
)
def test_bad_requests(toy, options, message):
    with pytest.raises(mww.InputError, match=message):
        mww.predict(toy, **{"target": "W0", **options})


def test_no_usable_offset(opened):
    toy = Toy(peaks=(1.4, 1.5)).drop("mud", "well == 'W1'").drop("tests", "kind == 'RFT'")
    del toy.logs["W1"]
    with pytest.raises(mww.InputError, match=r"W0 has no usable offset.*logs/.*mud\.csv"):
        mww.predict(opened(toy), "W0")


@pytest.mark.parametrize(
    ("settings", "changed"),
    [
        *(({"pore_method": each}, "pore_logs_sg") for each in ("eaton_sonic", "eaton_resistivity", "hydrostatic")),
        ({"pore_method": "bowers", "mechanism": "unloading", "bowers_vmax_m_s": 3600, "bowers_u": 4}, "pore_logs_sg"),
        *(({"ucs_method": each}, "ucs_mpa") for each in ("lal", "chang_gulf", "paper_modulus", "paper_cohesion")),
        *(({"friction_method": each}, "friction_deg") for each in ("plumb", "paper")),
        *(({"youngs_method": each}, "youngs_mpa") for each in ("paper", "horsrud")),
        *(({"shear_method": each}, "poisson") for each in ("mudrock", "brocher")),
        *(({"stress_method": each}, "shmin_sg") for each in ("eaton", "huang", "poroelastic")),
        ({"stress_method": "poroelastic", "biot_method": "paper", "xi1": 1e-3, "xi2": 5e-4}, "shmax_sg"),
        ({"collapse_method": "mogi_coulomb"}, "collapse_intact_sg"),
        ({"collapse_method": "paper", "hoop_factor": 0.95}, "collapse_intact_sg"),
        ({"breakdown_method": "paper", "tensile_method": "paper"}, "breakdown_sg"),
        ({"breakout_width_deg": 90, "strength_factor": 1}, "collapse_sg"),
        ({"upper_limit": "leak_off"}, "upper_sg"),
        ({"lithology": "salt"}, "shmin_sg"),
    ],
)
def test_each_method_can_be_chosen_for_one_formation(toy_folder, toy, settings, changed):
    usual = mww.analyse(toy, "W0").profile
    profile = mww.analyse(mww.open_block(toy_folder), "W0", settings={"formations": {"seal fm": settings}}).profile
    inside = profile.formation == "Seal"
    assert profile.lower_sg[inside].notna().all()
    assert not np.allclose(profile[changed][inside], usual[changed][inside], atol=1e-3, equal_nan=True)
    pd.testing.assert_series_equal(profile.ucs_mpa[~inside], usual.ucs_mpa[~inside], atol=0.5)
