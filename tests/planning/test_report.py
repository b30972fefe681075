"""What report.pdf says, read back from the file."""

import datetime
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pypdfium2
import pytest
from toy_block import Toy
from typer.testing import CliRunner

import mww_plugin as mww
from mww_plugin.cli import app
from mww_plugin.common.progress import quiet
from mww_plugin.common.units import METRIC
from mww_plugin.physics.pore_pressure import eaton_pore_pressure
from mww_plugin.plots.plan.pages import MARGIN, WIDTH
from mww_plugin.plots.plan.report import report_pdf
from mww_plugin.workflows.plan.report import report_view
from mww_plugin.workflows.plan.report_tables import labelled
from mww_plugin.workflows.plan.summary import contingency_advice


@pytest.fixture(scope="module")
def planned(toy):
    return mww.plan(toy, "W0")


@pytest.fixture(scope="module")
def view(planned):
    return report_view(planned, METRIC)


def pages_of(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


@pytest.mark.parametrize("author", ["Åse", "Иван"])
def test_lines_fill_their_column_and_stay_inside_it_in_either_font(view, author):
    pages = pypdfium2.PdfDocument(report_pdf(view | {"issue": author}, quiet))
    text = pages[len(pages) - 1].get_textpage()
    furthest = max(box[2] for index in range(text.count_chars()) if (box := text.get_charbox(index))[1] > 40)
    assert WIDTH - MARGIN - 0.2 < furthest / 72 < WIDTH - MARGIN + 0.02


def test_the_title_block_reaches_the_files_as_it_was_typed(toy_folder, tmp_path):
    typed = {"revision": "=B1", "date": "3 mai", "author": "Åse $a_$", "comments": "Pick <b>on</b> LWD.\n@risk {0} 5%"}
    options = [each for name, text in typed.items() for each in (f"--{name}", text)]
    done = CliRunner().invoke(app, ["plan", str(toy_folder), "--target", "W0", "--out", str(tmp_path), *options])
    assert done.exit_code == 0, done.output
    pages = pages_of(tmp_path / "report.pdf")
    assert all("Revision =B1 | 3 mai | Åse $a_$" in page for page in pages)
    assert "Pick <b>on</b> LWD. @risk {0} 5%" in pages[1]
    assert typed.items() <= json.loads((tmp_path / "run.json").read_text("utf-8"))["plan"].items()
    cells = {
        cell.value: cell.data_type for row in openpyxl.load_workbook(tmp_path / "plan.xlsx")["Notes"] for cell in row
    }
    assert cells["=B1"] == cells["@risk {0} 5%"] == "s"


def test_the_date_is_today_by_default_and_too_long_a_field_is_refused(toy, planned):
    assert (datetime.date.today() - datetime.date.fromisoformat(planned.title.date)).days in (0, 1)
    with pytest.raises(mww.InputError, match="20 characters of revision"):
        mww.plan(toy, "W0", revision="x" * 21)


def test_the_first_pages_have_the_limits_the_curves_the_tops_and_the_coordinates(planned, view):
    first, sheet, well, *rest = pages_of(report_pdf(view, quiet))
    assert all(text in first for text in ("Shallow gas is not assessed", "of losses", "assume water-based mud"))
    assert all(name in sheet for name in ("collapse", "(Sh)", "expected leak-off", "overburden", "leak-off test"))
    assert all(f"{top.name} {top.md:,.0f}" in well for top in planned.well.picks) and "±" in well
    assert f"{planned.well.path.x[0]:,.1f} {planned.well.path.y[0]:,.1f}" in well and "Collision is not checked" in well
    assert len(rest) <= 5


def test_the_first_page_says_what_the_pressures_rest_on_and_the_sheet_draws_the_worst_case(view):
    profile = view["sheet"]["profile"]
    sheet = view["sheet"] | {"profile": profile | {"pore_worst_sg": profile["pore_high_sg"] + 0.2}}
    decision = view["decision"] | {"further": view["decision"]["further"] | {"Main hazards": ["A kick."] * 40}}
    first, second, *_ = pages_of(report_pdf(view | {"sheet": sheet, "decision": decision}, quiet))
    assert "pore pressure rests" in first and "worst offset's pore pressure" in second


def test_warnings_and_comments_that_overflow_are_never_lost(view):
    warnings = [f"Warning {number} of many. " * 6 + f"End {number}." for number in range(40)]
    decision = view["decision"] | {"remarks": view["decision"]["remarks"] | {"Warnings": warnings}}
    title = view["title"] | {"comments": "\n".join(f"Comment {number}." for number in range(120))}
    pages = pages_of(report_pdf(view | {"decision": decision, "title": title}, quiet))
    assert all(" ".join(pages).count(f"End {number}.") == 1 for number in range(40))
    assert all(f"Comment {number}." in " ".join(pages) for number in range(120))
    assert "Warnings, from page 1" in pages[int(re.search(r"decision is on page (\d+)", pages[0])[1]) - 1]


def test_the_sign_on_the_rig_is_the_switchs_own_pressure(opened):
    plan = mww.plan(opened(Toy(offshore=False, peaks=(1.45, 1.35, 1.5, 1.4))), "W0")
    found = re.search(r"near ([\d,]+) m is a formation test over ([\d.]+) MPa.* case, at (\d+)%", plan.summary())
    md, pressure, fall = (float(each.replace(",", "")) for each in found.groups())
    at, sign = plan.profile.set_index("md_m").loc[md], plan.programme.contingency.switch.pore
    assert pressure == pytest.approx(0.00981 * sign * at.tvd_m, abs=0.06)
    read = eaton_pore_pressure(at.overburden_sg, at.hydrostatic_sg, 1 - fall / 100, exponent=1.2)
    # This sign is too near to what is expected for the d-exponent, which then shows only the high case.
    assert read == pytest.approx(plan.programme.contingency.switch.high, abs=0.01)
    plan.programme.contingency.__dict__["switch"] = plan.programme.contingency.switch._replace(pore=read)
    assert f"more than {fall:.0f}% under" in " ".join(contingency_advice(plan, METRIC))


def test_a_sidetrack_through_a_window_says_so_on_the_first_page(opened):
    toy = Toy()
    for md, hole in {200: 36, 600: 26, 1300: 17.5, 2000: 12.25}.items():
        toy.add("casing", well="W1", shoe_md_m=md, hole_in=hole)
    block = opened(toy)
    head = block["W1"].path
    well = mww.plan_well(block, "ST", parent="W1", kickoff=1600, target_xy=(head.x[0] + 200, head.y[0]))
    first, _, path, *_ = pages_of(report_pdf(report_view(mww.plan(block, well), METRIC), quiet))
    assert first.count("Sidetrack of W1 from 1,600 m") == 1 and "9 5/8 window 1,600" in first
    assert "Kick-off" in path and f"TD {head.x[0] + 200:,.1f}" in path


def test_a_well_that_is_cased_to_td_still_has_a_report(opened):
    toy = Toy().drop("tests", "well == 'W0'")
    for well in ("W0", "W1"):
        for md, hole in {200: 36, 600: 26, 1300: 17.5, 2000: 12.25, 3000: 8.5}.items():
            toy.add("casing", well=well, shoe_md_m=md, hole_in=hole)
    plan = mww.plan(opened(toy), "W0", drilled_to=3000)
    assert plan.sections.cased.all() and pages_of(report_pdf(report_view(plan, METRIC), quiet))[0].count(" set") >= 5


def test_only_a_bit_that_cannot_pass_the_casing_above_is_under_reamed(planned):
    sizes = {"hole_in": [26, 20, 17.5, 12.25, 8.5, 6], "casing_in": [20, 16, 13.375, 9.625, 7, np.nan]}
    sections = planned.sections.iloc[[-1] * 6].reset_index(drop=True).assign(**sizes)
    assert labelled(planned, sections, METRIC).hole.tolist() == ["26", "20†", "17 1/2†", "12 1/4", "8 1/2", "6"]


@pytest.mark.parametrize("collapse", [None, 1.7])
def test_enlargement_is_what_a_prediction_gives_on_the_plans_own_mud_and_bits(opened, tmp_path, collapse):
    toy = Toy()
    for md in (1500, 2500) if collapse else ():
        toy.add("interpretations", well="W0", md_m=md, collapse_sg=collapse)
    block = opened(toy)
    plan = mww.plan(block, "W0")
    steps = plan.mud_steps.assign(md_m=plan.mud_steps.md_m + 0.5)  # the shoe's own metre is of the hole above
    steps.to_csv(tmp_path / "mud.csv", index=False)
    predicted, last = mww.predict(block, "W0", mud=tmp_path / "mud.csv").profile, plan.sections.iloc[-1]
    deep = (plan.profile.md_m > plan.sections.shoe_md_m[plan.sections.riserless].max()) & (
        plan.risk().equivalent_mud_sg.sub(predicted.judged_mud_sg).abs() < 1e-6
    )
    assert deep.sum() > 2000
    assert plan.profile.enlargement_chance[deep].to_numpy() == pytest.approx(
        predicted.enlargement_chance[deep], abs=0.01
    )
    pd.testing.assert_series_equal(plan.risk().enlargement_chance, plan.profile.enlargement_chance)
    assert last.enlargement_chance == pytest.approx(
        plan.profile.enlargement_chance[plan.profile.md_m > last.top_md_m].mean()
    )
    assert plan.risk(1.0).enlargement_chance[deep].mean() > plan.risk(1.8).enlargement_chance[deep].mean()
