"""The synthetic block: its files, its geology, and whether its measurements agree with its own truth."""

import json
import tomllib
from dataclasses import replace

import lasio
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely
import wellpathpy

from mww_plugin.example import build_field, overpressured_well, write_block, write_example
from mww_plugin.example.simulation import simulate
from mww_plugin.example.stratigraphy import CLAY, UNIT_INDEX

DRILLED = [f"C{number}" for number in range(1, 13)]
SUBLAYERS = [f"S{group}-{layer}" for group, count in enumerate((4, 3, 3, 2), 1) for layer in range(1, count + 1)]
GRAVITY = 0.00980665


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("example")
    write_example(path)
    return path


@pytest.fixture(scope="module", params=[0, 1, 2027])
def field(request):
    return build_field(seed=request.param)


@pytest.fixture(scope="module")
def truths(field):
    return [simulate(field, plan) for plan in field.wells]


def contents(path):
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def table(path, name):
    return pd.read_csv(path / f"{name}.csv")


def truth_at(path, well, column, md):
    truth = table(path, f"truth/{well}")
    return np.interp(md, truth.md_m, truth[column])


def tvd_at(path, well, md):
    survey = table(path, "surveys").query("well == @well")
    position = wellpathpy.deviation(survey.md_m, survey.inclination_deg, survey.azimuth_deg).minimum_curvature()
    return np.interp(md, survey.md_m, position.depth)


def mudstone(truth, *units):
    return np.isin(truth.bore.unit, [UNIT_INDEX[unit] for unit in units]) & (truth.rock.minerals[:, CLAY] > 0.53)


def is_downdip(field, truth):
    return field.structure.downdip(truth.bore.x, truth.bore.y).all()


def test_a_seed_fixes_every_byte(folder, tmp_path_factory):
    same, other = tmp_path_factory.mktemp("same"), tmp_path_factory.mktemp("other")
    write_example(same, seed=0)
    write_example(other, seed=1)
    assert contents(same) == contents(folder)
    assert contents(other)["tops.csv"] != contents(folder)["tops.csv"]


def test_a_well_does_not_depend_on_which_others_exist(folder, tmp_path):
    larger = build_field(drilled_wells=30)
    write_block(tmp_path, larger, [larger.wells[29], larger.wells[1]])
    assert list(table(tmp_path, "wells").well) == ["C30", "C2"]
    for name in ("logs/C2.las", "truth/C2.csv", "settings.toml", "faults.geojson"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("wells", "well x y crs kb_m ground_m td_md_m"),
        ("tops", "well top md_m tvdss_m level parent uncertainty_m"),
        ("surveys", "well md_m inclination_deg azimuth_deg"),
        ("tests", "well kind md_m emw_sg pressure_mpa"),
        ("mud", "well md_m mud_weight_sg"),
        ("casing", "well string casing_in shoe_md_m hole_in"),
        ("cores", "well md_m ucs_mpa friction_deg youngs_mpa poisson"),
        ("events", "well kind md_m mud_weight_sg operation remark"),
        ("velocities", "well md_m velocity_m_s"),
        ("truth/P1", "md_m pore_sg collapse_sg shmin_sg breakdown_sg"),
    ],
)
def test_tables_have_the_agreed_columns(folder, name, columns):
    assert set(columns.split()) <= set(table(folder, name))


def test_settings_hold_only_the_stress_direction_and_ratio(folder):
    settings = tomllib.loads((folder / "settings.toml").read_text())
    assert settings["format_version"] == 1
    assert set(settings["block"]) == {"shmax_azimuth_deg", "shmax_ratio"}
    assert 1.02 < settings["block"]["shmax_ratio"] < 1.2


def test_wells_stand_in_north_west_china_on_both_sides_of_the_seal(folder):
    wells = table(folder, "wells")
    assert list(wells.well) == [*DRILLED, "P1", "P2"]
    assert (wells.kb_m - wells.ground_m).between(5, 12).all()
    longitude, latitude = pyproj.Transformer.from_crs(wells.crs[0], 4326, always_xy=True).transform(wells.x, wells.y)
    assert shapely.contains_xy(shapely.box(84, 37, 90, 46), longitude, latitude).all()

    faults = json.loads((folder / "faults.geojson").read_text())["features"]
    assert [fault["properties"]["sealing"] for fault in faults] == [0, 0, 0, 1]
    seal, heads = shapely.geometry.shape(faults[-1]["geometry"]), wells[["x", "y"]].to_numpy()
    assert 4 <= sum(seal.crosses(shapely.LineString([head, heads[-1]])) for head in heads[:-2]) <= 8


def test_truth_has_every_metre_from_the_ground_to_td(folder):
    for well in table(folder, "wells").itertuples():
        truth = table(folder, f"truth/{well.well}")
        assert list(truth.md_m) == list(range(int(np.ceil(well.kb_m - well.ground_m - 1e-6)), int(well.td_md_m) + 1))
        assert np.isfinite(truth.to_numpy()).all()


def test_tops_are_in_order_and_one_sublayer_pinches_out(folder):
    tops = table(folder, "tops").query("level == 'formation'")
    for _, picks in tops.groupby("well"):
        assert (np.diff(picks.md_m.fillna(picks.tvdss_m)) > 0).all()
        assert (np.diff(picks.top.map(UNIT_INDEX)) > 0).all()
    assert list(tops.query("well == 'P1'").top)[-12:] == SUBLAYERS
    wells_with = tops.top.value_counts()
    assert wells_with["S1-4"] == 14
    assert 11 <= wells_with["S1-3"] <= 13
    assert wells_with["S4-1"] < 14


def test_the_planned_well_has_only_a_path_and_an_imperfect_prognosis(folder):
    for name in ("tests", "mud", "casing", "cores", "events"):
        assert "P1" not in set(table(folder, name).well)
    assert not list(folder.glob("logs/P1*"))
    field = build_field()
    prognosis = table(folder, "tops").query("well == 'P1' and level == 'formation'")
    true_tops = simulate(field, field.wells[-1]).bore.top_tvdss[prognosis.top.map(UNIT_INDEX)]
    assert prognosis.md_m.isna().all()
    assert 0.3 < ((prognosis.tvdss_m - true_tops) / prognosis.uncertainty_m).abs().max() < 3.5


def test_logs_vary_in_names_units_and_runs(folder):
    first, metric, deep_run = (lasio.read(folder / "logs" / name) for name in ("C1.las", "C8.las", "C3_run2.las"))
    assert first.well.WELL.value == "C1"
    assert deep_run.well.WELL.value == "C3"
    assert "Synthetic" in first.other
    assert {"DT", "DTS", "ZDEN", "GR", "RD", "RS", "CAL", "BS"} <= set(first.keys())
    assert "RHOB" in deep_run.curves
    assert metric.curves["AC"].unit == "US/M"
    assert np.nanmedian(metric["AC"]) * 0.3048 == pytest.approx(np.nanmedian(first["DT"]), rel=0.15)
    assert 0 < np.isnan(first["DT"]).mean() < 0.15


def test_the_hole_caves_and_spoils_density_where_the_mud_was_too_light(folder):
    log = lasio.read(folder / "logs" / "C2.las").df()
    mud = table(folder, "mud").query("well == 'C2'").set_index("md_m").mud_weight_sg
    shortfall = truth_at(folder, "C2", "collapse_sg", log.index) - mud.reindex(log.index, method="ffill")
    washout = log.CAL - log.BIT
    assert washout[shortfall > 0.02].median() > 1 > washout[shortfall < -0.05].quantile(0.95)
    assert log.DEN[washout > 3].median() < log.DEN[washout < 0.5].median() - 0.1


def test_measurements_agree_with_the_truth(folder):
    tests = table(folder, "tests")
    assert set(tests.kind) == {"RFT", "MDT", "DST", "kick", "LOT", "XLOT", "FIT", "loss"}
    for well, rows in tests.groupby("well"):
        weight = rows.emw_sg.fillna(rows.pressure_mpa / (GRAVITY * tvd_at(folder, well, rows.md_m)))
        over_pore = weight - truth_at(folder, well, "pore_sg", rows.md_m)
        over_shmin = weight - truth_at(folder, well, "shmin_sg", rows.md_m)
        assert (over_pore[rows.kind.isin(["RFT", "MDT", "kick"])].abs() < 0.025).all()
        assert (over_pore[rows.kind == "DST"] < -0.05).all()
        assert (over_shmin[rows.kind.isin(["XLOT", "loss"])].abs() < 0.05).all()
        assert over_shmin[rows.kind == "LOT"].between(-0.03, 0.45).all()


def test_mud_lies_between_pore_pressure_and_the_least_stress(folder):
    for well, rows in table(folder, "mud").query("md_m > 80").groupby("well"):
        assert (rows.mud_weight_sg > truth_at(folder, well, "pore_sg", rows.md_m)).all()
        assert (rows.mud_weight_sg < truth_at(folder, well, "shmin_sg", rows.md_m)).all()


def test_every_well_has_a_window_over_most_of_its_length(truths):
    for truth in truths:
        lower = np.maximum(truth.pore, truth.stresses.collapse)
        upper = np.minimum.reduce([truth.stresses.shmin, truth.stresses.breakdown, truth.rock.overburden])
        assert np.mean(truth.weight(upper - lower) > 0.09) > 0.9


def test_deep_sands_share_a_fluid_column_within_a_compartment_only(field, truths):
    heads = {False: [], True: []}
    for truth in truths:
        sand = (truth.bore.unit == UNIT_INDEX["S4-2"]) & (truth.rock.fabric.permeable > 0.9)
        heads[is_downdip(field, truth)].extend((truth.pore - 1.04 * GRAVITY * truth.bore.tvdss)[sand])
    assert np.ptp(heads[False]) < 0.1
    assert np.ptp(heads[True]) < 0.1
    assert np.mean(heads[True]) - np.mean(heads[False]) > 5


def test_deep_mudstone_slows_at_nearly_constant_density(field, truths):
    deep = [truth for truth in truths if is_downdip(field, truth) and truth.plan.last_unit == "S4-2"]
    assert len(deep) >= 3
    for truth in deep:
        loaded, unloaded = mudstone(truth, "S2-2"), mudstone(truth, "S4-1", "S4-2")
        velocity, density = truth.rock.p_velocity, truth.rock.density
        assert np.median(velocity[unloaded]) < np.median(velocity[loaded]) - 50
        assert -0.01 < np.median(density[unloaded]) - np.median(density[loaded]) < 0.08


def test_salt_lies_in_s3_and_the_reservoir_changes_between_wells(truths):
    salt_units = {unit for truth in truths for unit in truth.bore.unit[truth.rock.salt > 0.9]}
    assert salt_units == {UNIT_INDEX["S3-1"], UNIT_INDEX["S3-2"]}
    sand_shares = [truth.rock.fabric.sand[truth.bore.unit == UNIT_INDEX["S2-1"]].mean() for truth in truths]
    assert np.ptp(sand_shares) > 0.1


def test_extra_pressure_shows_in_the_sonic_and_not_in_the_density(field, truths):
    plan = overpressured_well(field, excess_sg=0.3)
    raised, usual = simulate(field, plan), simulate(field, replace(plan, extra_pore_sg=0))
    highest = max(truth.weight(truth.pore).max() for truth in truths)
    assert raised.weight(raised.pore).max() == pytest.approx(highest + 0.3, abs=0.02)
    rows = mudstone(raised, "S4-1")
    assert np.median((usual.rock.p_velocity - raised.rock.p_velocity)[rows]) > 150
    assert raised.rock.density == pytest.approx(usual.rock.density, abs=0.01)


def test_a_well_without_records_gets_logs_alone(tmp_path):
    field = build_field(drilled_wells=1)
    write_block(tmp_path, field, [*field.wells, overpressured_well(field)])
    assert (tmp_path / "logs" / "X1.las").exists()
    for name in ("tests", "mud", "casing"):
        assert set(table(tmp_path, name).well) == {"C1"}


def test_impossible_requests_are_refused(tmp_path):
    field = build_field(drilled_wells=1)
    with pytest.raises(ValueError, match="lift the overburden"):
        simulate(field, replace(field.wells[0], extra_pore_sg=1.5))
    with pytest.raises(ValueError, match="same name"):
        write_block(tmp_path, field, [field.wells[0]] * 2)
    with pytest.raises(ValueError, match="zero or more"):
        build_field(drilled_wells=-1)
