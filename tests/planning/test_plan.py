"""`plan` from a block to its files."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pypdfium2
import pytest
from plan_cases import check_sections
from toy_block import FOOT, Toy, las_text
from typer.testing import CliRunner

import mww_plugin as mww
from mww_plugin.cli import app
from mww_plugin.common.units import METRIC, PPG
from mww_plugin.planning.programme import make_programme
from mww_plugin.workflows.plan.conditions import high_case
from mww_plugin.workflows.plan.ground import far_deeper, ground_of
from mww_plugin.workflows.plan.notes import plan_notes
from mww_plugin.workflows.plan.plan import plan_on
from mww_plugin.workflows.plan.summary import wellhead_lines
from mww_plugin.workflows.plan.views import direction_view

CASING = "shoe_md_m,hole_in,mud_weight_sg\n195,36,1.06\n520,26,1.1\n1400,17.5,1.15\n2200,12.25,1.5\n3000,8.5,1.56\n"
CONTRACT = ["top_md_m", "shoe_md_m", "hole_in", "riserless", "mud_weight_sg", "kick_tolerance_m3", "status"]
NAMES = {"W0": "井-1 بئر", "W1": "=1+1", "W2": "หลุม-2", "W3": "कुआँ-3", "W4": "$a_$", "W5": "우물 Скв"}


@pytest.fixture(scope="module")
def planned(toy):
    return mww.plan(toy, "W0")


def check(plan, sections=None):
    """Against the profile's own columns."""
    names = {"md": "md_m", "tvd": "tvd_m", "strength": "fracture_low_sg"}
    names |= {name: f"{name}_sg" for name in ("pore", "lower", "upper")}
    columns = {name: plan.profile[column].to_numpy() for name, column in names.items()}
    used = plan.programme.well
    limits = {"top_hole": used.top_hole, "longest": used.longest, "light_md": used.precedent.light_md}
    limits |= {"collapse_share": 0.05, "fitted_collapse": used.fitted_collapse}
    well = SimpleNamespace(**columns, **limits, td=plan.well.path.td, datum=plan.well.datum)
    check_sections((plan.sections if sections is None else sections).to_dict("records"), well)


def pages_of(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def judged(toy, tmp_path, content, name="casing.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return mww.plan(toy, "W0", casing=tmp_path / name, **options).sections


def test_a_plan_keeps_to_its_own_profile_and_sets_its_shoes_in_shale(planned):
    check(planned)
    sections = planned.sections
    assert set(sections.status) == {"ok"} and list(sections)[:8] == [*CONTRACT, "high_case_status"]
    assert sections.riserless.tolist() == [True, True] + [False] * (len(sections) - 2)
    assert set(sections.shoe_lithology[2:-1]) == {"shale"} and not sections.shoe_near_a_top[2:-1].any()


def test_the_high_case_is_one_earth_whose_stresses_follow_its_pressure(planned):
    profile, high = planned.profile, planned.programme.high
    deep = ((profile.md_m > 1000) & (high.upper_limit == "minimum stress")).to_numpy()
    ratios = [
        ((shmin - pore) / (profile.overburden_sg - pore))[deep]
        for shmin, pore in ((profile.shmin_sg, profile.pore_sg), (high.upper, profile.pore_high_sg))
    ]
    assert deep.sum() > 1000 and ratios[1].to_numpy() == pytest.approx(ratios[0].to_numpy())


def test_a_high_case_at_the_overburden_closes_the_window_at_that_pressure(planned):
    ground = planned.ground
    profile = ground.profile.assign(pore_high_sg=ground.profile.overburden_sg)
    high = high_case(ground.middle, profile, ground.model, np.zeros(len(profile), bool))
    deep = high.burial > 500
    assert high.upper[deep] == pytest.approx(high.pore[deep])


def test_a_shoe_in_the_high_case_gains_the_rise_but_never_more_than_the_expected_leak_off(planned):
    ground = planned.ground
    well, unchanged = ground.middle, np.zeros(len(ground.profile), bool)
    deep, top_hole = (well.md > 1000) & (well.md < 1500), well.burial <= well.top_hole

    def raised(by):
        return high_case(well, ground.profile.assign(pore_high_sg=well.pore + by), ground.model, unchanged)

    assert raised(0.01).strength[deep] == pytest.approx(well.strength[deep] + 0.01)
    assert raised(0.6).strength[deep] == pytest.approx(raised(0.6).leak_off[deep])
    assert raised(0.6).strength[top_hole] == pytest.approx(well.strength[top_hole])


@pytest.mark.parametrize(("top", "base", "shown"), [(1500, 1690, True), (1500, 1750, False), (2850, 3000, False)])
def test_a_short_gap_in_the_evidence_is_bridged_but_not_at_td(planned, top, base, shown):
    result = planned.ground.result
    earth = replace(result.earth, unsupported=result.profile.md_m.between(top, base).to_numpy())
    assert plan_on(ground_of(replace(result, earth=earth)), None).ok == shown


def test_a_doubtful_breakdown_makes_no_losses_far_below_the_minimum_stress(planned):
    profile = planned.ground.profile
    sh, spread = profile.shmin_sg, profile.shmin_sg - profile.shmin_low_sg
    doubtful = profile.assign(breakdown_sg=sh - 0.05, breakdown_low_sg=0.0)
    plan = replace(planned, ground=replace(planned.ground, profile=doubtful))
    losses = plan.chances((sh - 0.05 - spread).to_numpy())["losses"]
    assert np.median(losses[profile.md_m > 1000]) == pytest.approx(0.1)


def test_likely_losses_are_a_warning_in_a_plan_that_holds(planned):
    profile = planned.ground.profile
    near = profile.assign(shmin_sg=planned.programme.equivalent_mud + 0.06, shmin_low_sg=1.0)
    plan = replace(planned, ground=replace(planned.ground, profile=near))
    warned = [any("lost-circulation" in text for text in each.warnings) for each in (planned, plan)]
    assert plan.ok and warned == [False, True]


def test_the_contingency_is_saved_with_the_columns_of_the_sections_and_covers_the_high_case(opened, tmp_path):
    plan = mww.plan(opened(Toy(peaks=(1.4, 1.38, 1.42, 1.36, 1.4, 1.44))), "W0")
    profile, written = plan.profile, pd.read_csv(plan.save(tmp_path) / "contingency.csv")
    assert plan.ok and list(written) == list(plan.sections) and set(written.status) == {"ok"}
    assert written.shoe_md_m.iloc[-1] == 3000 and "Approved" in pages_of(tmp_path / "report.pdf")[0]
    assert pd.read_excel(tmp_path / "plan.xlsx", "Contingency").mud_weight_sg.tolist() == written.mud_weight_sg.tolist()
    for row in written[written.can_shut_in].itertuples():
        high = profile.pore_high_sg[profile.md_m.between(row.top_md_m, row.shoe_md_m)].max()
        assert row.mud_weight_sg >= high + 0.03 - 1e-6 and row.wellhead_pressure_mpa > 0


def test_decision_notes_are_on_the_terminal_and_on_the_first_page(tmp_path):
    toy = Toy().add("casing", well="W0", shoe_md_m=2700, hole_in=12.25).drop("tests", "well == 'W0'")
    arguments = ["plan", str(toy.write(tmp_path / "block")), "--target", "W0", "--out", str(tmp_path / "out")]
    done, warning = (
        CliRunner().invoke(app, [*arguments, "--drilled-to", "1600m"]),
        "casing.csv has no shoe above the bit",
    )
    assert done.output.count(warning) == 1 and warning in pages_of(tmp_path / "out" / "report.pdf")[0]


@pytest.mark.parametrize(("leak_off", "fits"), [(1.8, True), (1.42, False)])
def test_the_mud_that_is_held_is_never_cut_and_a_weak_shoe_leaves_no_window(opened, leak_off, fits):
    toy = Toy().drop("tests", "well == 'W0' and kind == 'LOT'").drop("mud", "well == 'W0' and md_m > 1450")
    for md, hole in ((200, 36), (520, 26), (1450, 17.5)):
        toy.add("casing", well="W0", shoe_md_m=md, hole_in=hole)
    for md in (1500, 1600, 1700):
        toy.add("mud", well="W0", md_m=md, mud_weight_sg=1.45)
    plan = mww.plan(opened(toy.add("tests", well="W0", kind="LOT", md_m=1453, emw_sg=leak_off)), "W0", drilled_to=1700)
    ahead = plan.sections[~plan.sections.cased]
    assert ahead.mud_weight_sg.min() >= 1.45 and (ahead.status.iloc[0] == "ok") is fits
    if not fits:
        assert plan.grade == "no programme" and "no window: cure or case" in plan.summary()
        assert ahead.shoe_md_m.iloc[0] == 1700


def test_an_onshore_well_is_planned_with_no_riserless_hole(opened):
    plan = mww.plan(opened(Toy(offshore=False, peaks=(1.45, 1.35, 1.5))), "W0")
    check(plan)
    assert plan.ok and not plan.sections.riserless.any() and plan.sections.shoe_md_m[0] == 8 + 70


def test_the_targets_own_records_change_nothing(planned, opened):
    toy = Toy().drop("mud", "well == 'W0'").drop("tests", "well == 'W0'")
    toy.add("mud", well="W0", md_m=2000, mud_weight_sg=2.1).add("casing", well="W0", shoe_md_m=900, hole_in=12.25)
    toy.add("tests", well="W0", kind="kick", md_m=2400, emw_sg=1.9)
    other = mww.plan(opened(toy), "W0")
    for table in ("sections", "hazards"):
        pd.testing.assert_frame_equal(getattr(other, table), getattr(planned, table))


def test_while_drilling_the_casing_that_is_set_stays_and_its_test_caps_only_the_next_section(opened):
    toy = Toy().drop("tests", "well == 'W0' and kind == 'LOT'")
    for md, hole in ((200, 36), (520, 26), (1450, 17.5), (2700, 12.25)):
        toy.add("casing", well="W0", shoe_md_m=md, hole_in=hole)
    plan = mww.plan(opened(toy.add("tests", well="W0", kind="LOT", md_m=1453, emw_sg=1.5)), "W0", drilled_to=1600)
    sections = plan.sections
    assert set(sections.status[~sections.cased]) == {"ok"}
    assert sections.shoe_md_m[sections.cased].tolist() == [200, 520, 1450]
    current, last = sections.iloc[3], sections.iloc[-1]
    assert current.top_shoe_strength_sg == pytest.approx(1.5, abs=1e-3) and current.mud_weight_sg <= 1.5 - 0.06
    assert current.shoe_md_m >= 1600 and 2700 not in sections.shoe_md_m.tolist()
    assert plan.profile.upper_sg.iloc[-1] < last.mud_weight_sg <= plan.profile.upper_cased_sg.iloc[-1] - 0.06
    assert plan.tornado(2900).upper_at_low_sg.min() > 1.55


def test_rock_far_deeper_than_in_all_but_a_few_offsets_is_not_shown_if_one_met_more_than_the_high_case(planned):
    def deep_share(alike, over):
        """Twenty offsets, of which some met the rock at the target's depth and the rest 900 m shallower."""
        each = np.ones((20, len(planned.profile)))
        extra = each * np.where(np.arange(20) < alike, 0, 900)[:, None]
        blend = SimpleNamespace(extra_burial=extra, count_wells=lambda present: present.sum(axis=0))
        chosen = SimpleNamespace(transfer=SimpleNamespace(blend=blend, weights=each, informed=each > 0))
        profile = planned.profile.assign(pore_worst_sg=planned.profile.pore_high_sg + over)
        return far_deeper(SimpleNamespace(profile=profile, chosen=chosen)).mean()

    assert [deep_share(*case) for case in ((1, 0.2), (1, 0.05), (6, 0.2), (20, 0.2))] == [1, 0, 0, 0]


@pytest.mark.parametrize(("rank", "severity"), [(0, "decision"), (-1, "caution")])
def test_a_worst_case_over_the_mud_is_a_decision_only_from_an_offset_that_weighs(planned, monkeypatch, rank, severity):
    used = sorted(planned.chosen.used, key=lambda each: -each.weight)
    monkeypatch.setattr("mww_plugin.workflows.plan.ground.TELLING_WEIGHT", used[0].weight)
    wild = planned.profile.assign(pore_worst_sg=2.2, pore_worst_well=used[rank].name)
    # Its mud outweighs all that the offsets really met, so only the wild value can count.
    heavy = make_programme(planned.ground.middle, planned.ground.high, mud=np.full(len(wild), 1.7))
    plan = replace(planned, profile=wild, ground=replace(planned.ground, profile=wild), programme=heavy)
    [note] = [each for each in plan_notes(plan, METRIC) if "points to" in each.text]
    assert note.severity == severity and note.text.startswith(f"{used[rank].name}, with") and "2.20 sg" in note.text


@pytest.mark.parametrize(("rise", "severity"), [(900.0, "decision"), (100.0, "caution")])
def test_on_a_crest_even_a_light_offsets_worst_case_is_a_decision(planned, monkeypatch, rise, severity):
    monkeypatch.setattr("mww_plugin.workflows.plan.ground.TELLING_WEIGHT", 1.0)
    monkeypatch.setattr("mww_plugin.workflows.plan.ground.Ground.rise", np.full(len(planned.profile), rise))
    lightest = min(planned.chosen.used, key=lambda each: each.weight)
    wild = planned.profile.assign(pore_worst_sg=2.2, pore_worst_well=lightest.name)
    heavy = make_programme(planned.ground.middle, planned.ground.high, mud=np.full(len(wild), 1.7))
    plan = replace(planned, profile=wild, ground=replace(planned.ground, profile=wild), programme=heavy)
    note = next(each for each in plan_notes(plan, METRIC) if "points to" in each.text)
    assert note.severity == severity and ("900 m shallower" in note.text) == (severity == "decision")


@pytest.mark.parametrize("stood_on_sea_water", [False, True])
def test_a_worst_case_in_deep_top_hole_is_noted_unless_the_offsets_stood_open_there(toy, stood_on_sea_water):
    casing = pd.DataFrame({"shoe_md_m": [195, 900, 1800, 3000], "hole_in": [36, 26, 17.5, 12.25]})
    planned = mww.plan(toy, "W0", casing=casing)
    wild, middle = planned.profile.assign(pore_worst_sg=1.5), planned.ground.middle
    middle = replace(middle, precedent=replace(middle.precedent, light_md=900.0 if stood_on_sea_water else 0.0))
    ground, programme = replace(planned.ground, profile=wild), replace(planned.programme, well=middle)
    notes = plan_notes(replace(planned, profile=wild, ground=ground, programme=programme), METRIC)
    assert any("points to" in each.text and "no preventer" in each.text for each in notes) != stood_on_sea_water


def test_a_gap_in_the_evidence_that_is_bridged_is_a_warning(planned):
    result = planned.ground.result
    earth = replace(result.earth, unsupported=result.profile.md_m.between(1500, 1690).to_numpy())
    bridged = plan_on(ground_of(replace(result, earth=earth)), None)
    said = "supports the pore pressure in 191 m of hole from 1,500 to 1,690 m"
    assert bridged.ok and [said in " ".join(plan.warnings) for plan in (planned, bridged)] == [False, True]


def test_the_real_wells_warn_of_a_crest_and_of_losses_in_lighter_mud(real_data):
    crest, sidetrack = (
        mww.plan(mww.open_block(real_data / "data" / "blocks" / block), well)
        for block, well in (("tampen", "34/10-19"), ("volve", "15/9-F-1 C"))
    )
    assert crest.grade == "not shown" and any("1.87 sg" in each and "a crest" in each for each in crest.warnings)
    assert sidetrack.ok and sidetrack.contingency.mud_weight_sg.max() < 1.45
    assert any(each.startswith("15/9-F-1 lost mud at 1.38 sg") for each in sidetrack.warnings)
    # Its reservoir is drilled nearly flat, where a low Sh cracks the wall at any weight.
    profile = sidetrack.ground.result.profile
    assert (profile.breakdown_low_sg >= profile.pore_low_sg - 1e-6).all()


def test_the_first_page_explains_what_its_plots_and_table_show(real_data):
    plan = mww.plan(mww.open_block(real_data / "data/blocks/volve"), "15/9-F-11 T2")
    warnings, mud = " ".join(plan.warnings), plan.programme.equivalent_mud
    short = (plan.profile.collapse_sg - mud)[plan.profile.md_m <= plan.sections.shoe_md_m[1]].max()
    assert re.search(rf"In top hole, predicted collapse is over the mud [^.]* by up to {short:.2f} sg", warnings)
    assert f"switch to the contingency is {plan.programme.contingency.switch.chance:.0%}" in warnings
    assert f"chance of losses in the base mud is {plan.sections.losses_chance[1:].max():.0%}" in plan.summary()
    losses = "15/9-F-1 lost mud at 1.38 sg in HORDALAND GP., and 15/9-F-12 at 1.37 sg in Ty Fm. The 12 1/4-inch hole's"
    base, high = (each.set_index("hole_in").mud_weight_sg[12.25] for each in (plan.sections, plan.contingency))
    said = f"{base:.2f} sg circulates at {base + 0.06:.2f} sg, and the high case's mud at {high + 0.06:.2f} sg"
    assert f"{losses} {said}" in warnings
    # A section that fails does not silence the others.
    failing = plan.sections[["shoe_md_m", "hole_in"]].assign(mud_weight_sg=[None, None, 1.1, base, None])
    failed = mww.plan(plan.study.block, "15/9-F-11 T2", casing=failing)
    assert not failed.ok and all(
        each in " ".join(failed.warnings) for each in ("sg in Ty Fm.", "In top hole, predicted")
    )


def test_a_shoe_in_sand_is_a_warning(planned):
    shoe = planned.sections.shoe_md_m.iloc[-2]
    sandy = planned.profile.assign(lithology=planned.profile.lithology.mask(planned.profile.md_m == shoe, "sand"))
    warning = f"Sand is expected at the shoe at {shoe:,.0f} m"
    assert [warning in " ".join(plan.warnings) for plan in (planned, replace(planned, profile=sandy))] == [False, True]


def test_a_poor_seat_that_only_the_contingency_has_is_named_as_its_own(opened):
    plan = mww.plan(opened(Toy(offshore=False, peaks=(1.45, 1.35, 1.5, 1.4))), "W0")
    shoe = min(set(plan.contingency.shoe_md_m) - set(plan.sections.shoe_md_m))
    sandy = plan.profile.assign(lithology=plan.profile.lithology.mask(plan.profile.md_m == shoe, "sand"))
    assert f"{shoe:,.0f} m (contingency)" in " ".join(replace(plan, profile=sandy).warnings)


def test_the_highest_wellhead_pressure_of_both_programmes_is_named_with_its_cause(planned):
    highest = max(planned.sections.wellhead_pressure_mpa.max(), planned.contingency.wellhead_pressure_mpa.max())
    assert f"Highest wellhead pressure: {highest:.1f} MPa" in planned.summary()
    earth = replace(planned.ground.middle, worst=np.full(len(planned.profile), 3.0))
    [line] = wellhead_lines(replace(planned, programme=make_programme(earth, earth)), METRIC)
    uncapped = 0.00980665 * (3.0 * earth.tvd[-1] - 0.25 * earth.burial[-1])
    assert "would break" in line and line.endswith(f"would give {uncapped:.1f} MPa.")


def test_a_well_deeper_than_any_record_has_no_plan(opened):
    toy = Toy(peaks=(1.45, 1.35, 1.5))
    toy.tables["wells"].loc[0, "td_md_m"] = 4200
    plan = mww.plan(opened(toy), "W0", method="depth")
    unknown = plan.profile.md_m[plan.profile.stability == "unknown"]
    assert len(unknown) and not plan.ok and plan.contingency.empty and "unknown" in plan.sections.status.iloc[-1]
    assert f"a known window from {unknown.min():,.0f} to 4,200 m" in plan.summary()
    assert plan.risk().kick_chance[unknown.index].isna().all()


# The user's own programme


def test_casing_files_as_users_save_them_give_one_result(toy, tmp_path):
    clean = judged(toy, tmp_path, CASING)
    assert clean.shoe_md_m.tolist() == [195, 520, 1400, 2200, 3000]
    assert clean.mud_weight_sg.tolist() == [1.06, 1.1, 1.15, 1.5, 1.56]
    header, *rows = CASING.splitlines()
    table = pd.read_csv(tmp_path / "casing.csv")
    table.to_excel(tmp_path / "book.xlsx", index=False)
    field = {"Shoe MD (ft)": table.shoe_md_m / FOOT, "Mud weight (ppg)": table.mud_weight_sg / PPG}
    forms = {
        "excel.csv": CASING.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        "unicode.txt": CASING.replace(",", "\t").encode("utf-16"),
        "book.xlsx": (tmp_path / "book.xlsx").read_bytes(),
        "untidy.csv": "\n".join(["Casing for W0", "", header.upper(), *rows[::-1], rows[1], ",,"]),
        "fractions.csv": CASING.replace("17.5", "17 1/2").replace("12.25", "12 1/4"),
        "block.csv": "\n".join([f"well,{header}", "W1,900,12.25,1.3", *(f"w0,{row}" for row in rows)]),
        "field.csv": pd.DataFrame(field).assign(hole_in=table.hole_in).to_csv(index=False),
        "sizes.csv": table.drop(columns="hole_in").assign(casing_in=[30, 20, 13.375, 9.625, None]).to_csv(index=False),
    }
    for name, content in forms.items():
        pd.testing.assert_frame_equal(judged(toy, tmp_path, content, name)[CONTRACT], clean[CONTRACT], obj=name)


def test_bare_shoes_get_usual_holes_and_mud_and_a_last_section(toy, tmp_path):
    sections = judged(toy, tmp_path, "shoe_md_m\n195\n520\n1400\n2200\n")
    assert sections.hole_in.tolist() == [36, 26, 17.5, 12.25, 8.5] and sections.shoe_md_m.iloc[-1] == 3000


def test_a_mud_file_gives_each_section_its_weight(toy, tmp_path):
    (tmp_path / "mud.csv").write_text("md_m;mud_weight_ppg\n520;9,6\n1400;12,5\n2200;10,0\n")
    sections = judged(toy, tmp_path, "shoe_md_m\n195\n520\n1400\n2200\n", mud=tmp_path / "mud.csv")
    assert sections.mud_weight_sg[2:].tolist() == pytest.approx(np.array([9.6, 12.5, 10.0]) * PPG)
    assert sections.status[2] == "ok" and "plus its margin from 2,200 to 3,000 m" in sections.status[4]


def test_one_mud_for_the_whole_well_is_judged_and_not_replaced(toy):
    plan = mww.plan(toy, "W0", mud=1.1)
    check(plan)
    assert not plan.ok and set(plan.sections.mud_weight_sg) == {1.1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "casing.csv"),
        ("shoe_md,hole_in\n500,26\n", "has no unit"),
        ("well,shoe_md_m\nW1,500\n", "no shoes for well W0"),
        ("shoe_md_m\n500\ndeep\n", "row 3.*not a number"),
        ("shoe_md_m,mud_weight_sg\n500,10.5\n", "Check it and its unit"),
        ("shoe_md_m\n9500\n", "outside the hole"),
    ],
)
def test_a_bad_casing_file_is_refused_with_its_cause(toy, tmp_path, content, message):
    with pytest.raises(mww.InputError, match=message):
        judged(toy, tmp_path, content)


# Risk, direction and hazards


def test_the_chances_are_those_of_the_profiles_percentiles(planned):
    profile, deep = planned.profile, (planned.profile.md_m > 2000).to_numpy()
    sand = profile.sand_chance.to_numpy()[deep]
    for name, column, share in (("kick", "pore", sand), ("collapse", "collapse", 1.0)):
        for case, chance in zip(("_low", "", "_high"), (0.9, 0.5, 0.1), strict=True):
            found = planned.chances(profile[f"{column}{case}_sg"].to_numpy())[name][deep]
            assert found == pytest.approx(chance * share)
    assert planned.chances(profile.shmin_sg.to_numpy())["losses"][deep].min() == pytest.approx(0.5)
    light, heavy = planned.risk(1.0)[deep], planned.risk(2.4)[deep]
    assert light.kick_chance.max() > 0.8 > 0.01 > heavy.kick_chance.max() and heavy.losses_chance.min() == 1


def test_the_polar_plots_meet_the_profile_on_the_planned_path(planned):
    view, row = direction_view(planned, METRIC, 2600), planned.profile.set_index("md_m").loc[2600]
    for name in ("collapse", "breakdown"):
        grid = view["polar"][name].reshape(len(view["inclinations"]), -1)
        assert grid[0] == pytest.approx(row[f"{name}_sg"], abs=0.005)  # the well is vertical
        assert grid[:, :18] == pytest.approx(grid[:, 18:36], abs=0.005) and np.ptp(grid[-1]) > 0.005
    weights, widths = view["breakout"]["weights"], view["breakout"]["widths"]
    assert np.all((widths > 0)[weights < row.collapse_sg - 0.01]) and not widths[weights > row.collapse_sg + 0.01].any()
    # Faults of friction 0.6 hold a ratio of effective stress of 3.12.
    polygon = view["polygon"]
    assert (polygon["most"] - row.pore_mpa) / (polygon["sv"] - row.pore_mpa) == pytest.approx(3.12, abs=0.005)


def test_the_tornado_moves_each_bound_the_right_way(planned):
    table, row = planned.tornado(2600), planned.profile.set_index("md_m").loc[2600]
    assert table.swing_sg.is_monotonic_decreasing
    table = table.set_index("input")
    assert table.lower_at_high_sg["Pore pressure"] >= row.pore_high_sg - 1e-9
    assert table.upper_at_low_sg["Minimum stress"] <= row.shmin_low_sg + 1e-9
    assert table.lower_at_low_sg["Rock strength"] >= row.lower_sg >= table.lower_at_high_sg["Rock strength"]
    with pytest.raises(mww.InputError, match="not known at 9,000 m"):
        planned.plot("tornado", md=9000)


def test_hazards_come_with_their_well_at_the_matched_depth(tmp_path):
    toy = Toy()
    tops = toy.tables["tops"].set_index(["well", "top"]).md_m
    toy.add("tests", well="W2", kind="kick", md_m=tops["W2", "Reservoir"] + 1, emw_sg=1.55)
    toy.add("tests", well="W1", kind="loss", md_m=tops["W1", "Middle Sand"] + 1, emw_sg=1.7)
    logs = toy.logs["W3"]
    logs["CALI"], logs["BS"] = 12.25 + 5 * (logs.DEPT - tops["W3", "Seal"]).between(1, 80), 12.25
    (toy.write(tmp_path) / "logs" / "W3.las").write_text(las_text("W3", logs, CALI="in", BS="in"))
    hazards = mww.plan(mww.open_block(tmp_path), "W0").hazards.set_index(["hazard", "well"]).sort_index()
    for key, top in (
        (("kick", "W2"), "Reservoir"),
        (("losses", "W1"), "Middle Sand"),
        (("enlarged hole", "W3"), "Seal"),
    ):
        assert hazards.md_m[[key]].item() == pytest.approx(tops["W0", top], abs=5)
    assert "W2" in hazards.loc["heavy mud"].index and hazards.loc["heavy mud"].md_m.min() > 1500


def test_enlarged_hole_in_another_area_is_no_hazard(real_data):
    plan = mww.plan(real_data / "data/blocks/north_sea", "3/7-8 S")
    assert "17/11-1" in set(plan.offsets.well) and "enlarged hole" not in set(plan.hazards.hazard)


# The files


def test_the_command_writes_field_units_that_read_back_as_the_same_plan(toy, toy_folder, planned, tmp_path):
    arguments = ["plan", str(toy_folder), "--target", "W0", "--out", str(tmp_path), "--units", "field", "--at"]
    assert CliRunner().invoke(app, [*arguments, "8000"]).exit_code
    done = CliRunner().invoke(app, [*arguments, "8000ft"])
    assert done.exit_code == 0 and planned.grade.capitalize() in done.output
    written, manifest = pd.read_csv(tmp_path / "sections.csv"), json.loads((tmp_path / "run.json").read_text())
    assert (manifest["plan"]["grade"], manifest["plan"]["ok"]) == (planned.grade, planned.ok)
    assert {"sections.csv", "contingency.csv", "report.pdf", "plan.xlsx", "profile.csv"} <= set(manifest["files"])
    assert written.kick_tolerance_bbl.tolist() == pytest.approx(
        planned.sections.kick_tolerance_m3 * 6.2898, 1e-4, nan_ok=True
    )
    assert written.shoe_md_ft.tolist() == pytest.approx(planned.sections.shoe_md_m / FOOT)
    sheet = pd.read_excel(tmp_path / "plan.xlsx", "Sections")
    assert sheet.mud_weight_ppg.tolist() == pytest.approx(planned.sections.mud_weight_sg / PPG, abs=1e-3)
    for name in ("sections.csv", "plan.xlsx"):
        again = mww.plan(toy, "W0", casing=tmp_path / name).sections
        pd.testing.assert_frame_equal(again[CONTRACT], planned.sections[CONTRACT], atol=0.02)

    first, *rest = pages_of(tmp_path / "report.pdf")
    assert planned.grade.capitalize() in first and ("Approved" in first) is planned.ok and " sg" not in first
    assert all(f"{shoe:,.0f}" in first for shoe in written.shoe_md_ft)
    assert "Highest wellhead pressure" in first and "Highest wellhead pressure" not in rest[0]
    assert "True vertical depth below the drill floor (ft)" in rest[0] and " sg" not in rest[0]
    assert all(f"{depth:,.0f}" in rest[0] for depth in written.shoe_tvd_ft)
    for title in ("Prognosed tops", "direction at 7,999 ft", "each bound at 7,999 ft", "Cross-section", "Assumptions"):
        assert title in " ".join(rest)


def test_names_in_any_script_print_and_stay_text(opened, tmp_path):
    toy = Toy()
    toy.tables = {name: table.replace({"well": NAMES}) for name, table in toy.tables.items()}
    toy.logs = {NAMES.get(well, well): logs for well, logs in toy.logs.items()}
    mww.plan(opened(toy), NAMES["W0"]).save(tmp_path)
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "plan.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert not any(cell.data_type == "f" for cell in cells)
    assert "=1+1" not in (tmp_path / "hazards.csv").read_text("utf-8").split(",")
    text = " ".join(pages_of(tmp_path / "report.pdf"))
    assert all(part in text for part in ("井-1", "=1+1", "$a_$", "우물", "Скв"))
    content = (tmp_path / "report.pdf").read_bytes()
    assert b"LastResort" not in content  # what matplotlib falls back on; the Makefile installs a font for each script


def test_the_real_wells_plans_keep_to_their_profiles(real_data):
    block = mww.open_block(real_data / "data" / "blocks" / "tampen")
    plans = [mww.plan(block, well) for well in block.names[:3]]
    for plan in plans:
        check(plan)
    assert sum((plan.sections.status == "ok").all() for plan in plans) >= 2
