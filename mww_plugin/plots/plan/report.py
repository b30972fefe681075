"""report.pdf: one page for the decision, and then what it rests on."""

from __future__ import annotations

import io

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.patches import Rectangle

from mww_plugin.common.progress import Progress
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.plots import correlation, fonts, section, style
from mww_plugin.plots.calibration import draw_fits
from mww_plugin.plots.offset_map import draw_offset_map
from mww_plugin.plots.plan.direction import direction_note, draw_direction_panels
from mww_plugin.plots.plan.pages import FOOT, HEIGHT, MARGIN, SMALL, WIDTH, Area, Pages, line_height, wrapped
from mww_plugin.plots.plan.programme import HAZARD_TITLES, draw_programme, verdict_colour
from mww_plugin.plots.plan.risk import draw_risk_maps
from mww_plugin.plots.plan.tornado import draw_tornado_bars, tornado_note
from mww_plugin.plots.style import View

_SPLIT, _SIGNATURES, _HEADING = 5.3, FOOT - 0.3, 0.3
_RISERLESS = "* Riserless: the fluid's own density. The plot shows its pressure as a weight from the drill floor."
_DECISION_WIDTHS = (0.5, 0.52, 0.6, 1.0, 0.46, 0.6, 0.58, 0.66, 0.66, 0.7)
_CORRELATED_WELLS = 5


def report_pdf(view: View, progress: Progress) -> bytes:
    """The whole file, from the report's view."""
    units, stream = unit_system(view["units"]), io.BytesIO()
    about = {"Title": f"Well plan: {view['plan']['well']}", "Creator": "Mud Weight Window", "CreationDate": None}
    with style.styled(), PdfPages(stream, metadata=about) as file:
        pages = Pages()
        _sections(pages, view, _decision(pages, view, units))
        for part in (_risk, _direction, _hazards, _offsets, _section, _correlation, _calibration, _assumptions):
            part(pages, view, units)
        for number, figure in enumerate(pages.figures, 1):
            progress(number / (len(pages.figures) + 1), f"Writing page {number} of the report")
            look: View = {"y": 0.22 / HEIGHT, "size": 7, "color": style.MUTED}
            figure.text(MARGIN / WIDTH, s=wrapped(view["footer"], WIDTH - 2, 7, 1)[0], **look)
            figure.text(1 - MARGIN / WIDTH, s=f"{number} of {len(pages.figures)}", ha="right", **look)
            fonts.set_fonts(figure, for_pdf=True)
            file.savefig(figure)
    return stream.getvalue()


def _decision(pages: Pages, view: View, units: UnitSystem) -> dict[str, list[str]]:
    """The first page. It gives back the remarks that did not fit, by title."""
    plan = view["plan"]
    pages.start(f"Well plan: {plan['well']}")
    pages.paragraph(" ".join(view["basis"]), size=8, color=style.MUTED, most=2)
    draw_programme(pages.figure, plan, units, Area(MARGIN - 0.15, pages.level, _SPLIT - 0.15, FOOT + 0.1))
    pages.left, pages.level = _SPLIT, pages.level + 0.1
    _banner(pages, plan["verdict"], verdict_colour(plan))
    pages.table(view["decision"], _DECISION_WIDTHS, most=1)
    if len(view["switched"]) > 1:
        pages.paragraph("Contingency programme, from the switch", size=8.5, weight="bold")
        pages.table(view["switched"][1:], _DECISION_WIDTHS, most=1, header=False)
    if any(section["riserless"] for section in plan["sections"]):
        pages.paragraph(_RISERLESS, size=6.5, color=style.MUTED)
    rest = {title: _as_far_as_fits(pages, title, lines) for title, lines in _remarks(view).items()}
    hazards = view["main_hazards"][: max(int((_SIGNATURES - pages.level - 0.65) / 0.19), 0)]
    if hazards:
        pages.heading("Main hazards in the offsets")
        pages.table([[*row[:3], row[4]] for row in (HAZARD_TITLES, *hazards)], (0.9, 1.0, 1.3, 2.8), most=1)
    rest["Watch"] = _as_far_as_fits(pages, "Watch", [*view["headlines"], *plan["watch"]])
    if any(rest.values()):
        pages.paragraph("The next page has more.", size=SMALL, color=style.MUTED)
    _signatures(pages, plan)
    return rest


def _signatures(pages: Pages, plan: View) -> None:
    if not plan["ok"]:
        pages.put(
            pages.left, FOOT - 0.12, "This plan is not for approval.", 9, color=verdict_colour(plan), weight="bold"
        )
        return
    width = (pages.right - pages.left) / 3
    for number, role in enumerate(("Prepared", "Checked", "Approved")):
        left = pages.left + number * width
        pages.rule((left, left + width - 0.2, FOOT - 0.08), colour=style.MUTED)
        pages.put(left, FOOT - 0.06, f"{role}: name and date", 7, color=style.MUTED)


def _remarks(view: View) -> dict[str, list[str]]:
    """By title, the gravest first."""
    plan = view["plan"]
    return {
        "Warnings": plan["warnings"],
        "What fails": plan["failures"],
        "What is not shown": plan["not_shown"],
        "If the high case (P90 pore pressure) comes in": plan["contingency"],
        "Casing and top hole": plan["architecture"],
        "Pressures to rate the equipment on": [*view["highest"], *plan["wellhead"]],
    }


def _banner(pages: Pages, text: str, colour: str) -> None:
    lines = wrapped(text, pages.right - pages.left - 0.2, 10.5 * 1.13)
    box = Area(pages.left, pages.level, pages.right, pages.level + 0.14 + line_height(10.5) * len(lines))
    left, bottom, width, height = box.rectangle(pages.figure)
    pages.figure.add_artist(Rectangle((left, bottom), width, height, color=colour, lw=0, zorder=0))
    for number, line in enumerate(lines):
        pages.put(box.left + 0.1, box.top + 0.06 + number * line_height(10.5), line, 10.5, color="white", weight="bold")
    pages.level = box.bottom + 0.08


def _as_far_as_fits(pages: Pages, title: str, lines: list[str]) -> list[str]:
    """Whole lines only, with room left to say that there are more. It gives back the rest."""
    for number, line in enumerate(lines):
        height = (len(wrapped(line, pages.right - pages.left - 0.13, SMALL)) + 1) * line_height(SMALL)
        if pages.level + height + (0 if number else _HEADING) > _SIGNATURES:
            return lines[number:]
        if not number:
            pages.heading(title)
        pages.paragraph(line, size=SMALL, bullet=True)
    return []


def _sections(pages: Pages, view: View, remarks: dict[str, list[str]]) -> None:
    plan = view["plan"]
    pages.start("The sections")
    for title, table in (("Base programme", view["details"]), ("Contingency programme", view["contingency_details"])):
        if len(table) > 1:
            pages.heading(title)
            pages.table(table, [max(6, *map(len, column[1:])) + 4 for column in zip(*table)])
    note = "Chances are those of the section's worst depth in its static mud; the risk page says what they rest on."
    if any(section["riserless"] for section in plan["sections"]):
        note = f"* Riserless: weights are the fluid's own density. {note}"
    pages.paragraph(note, size=7, color=style.MUTED)
    for title, lines in remarks.items():
        if lines:
            pages.heading(title)
        for line in lines:
            pages.paragraph(line, size=SMALL, bullet=True)


def _risk(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Risk at any mud weight")
    pages.paragraph("The line is the planned mud, and grey is unknown. " + " ".join(view["risk"]["basis"]), size=8)
    draw_risk_maps(pages.figure, view["risk"], units, Area(MARGIN - 0.1, pages.level, WIDTH - 0.3, FOOT))


def _direction(pages: Pages, view: View, units: UnitSystem) -> None:
    if view["direction"]:
        pages.start(f"Drilling direction at {view['direction']['place']}")
        pages.paragraph(direction_note(view["direction"]), size=8)
        draw_direction_panels(pages.figure, view["direction"], units, Area(MARGIN, pages.level, WIDTH - MARGIN, FOOT))
    pages.start(f"What moves the window at {view['tornado']['place']}")
    pages.paragraph(tornado_note(view["tornado"]), size=8)
    draw_tornado_bars(pages.figure, view["tornado"], units, Area(MARGIN, pages.level, WIDTH - MARGIN, 5.9))
    pages.level = 6.0
    rows = [
        [each["input"], each["range"], units.weight.text(each["swing_sg"]), each["measure_with"]]
        for each in view["tornado"]["inputs"]
    ]
    pages.table([["Input", "Moved over", "Swing of both bounds", "Learn it from"], *rows], (1, 1.3, 1, 2))


def _hazards(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Hazards in the offsets")
    pages.paragraph(view["hazards_note"], size=8)
    if view["hazards"]:
        pages.table([HAZARD_TITLES, *view["hazards"]], (1, 1.4, 1.5, 2, 3.2), most=2)
    else:
        pages.paragraph("None is on record in the chosen offsets.")


def _offsets(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("The offsets, and why they were chosen")
    axes = pages.figure.add_axes(Area(1.0, 1.0, 5.3, 5.3).rectangle(pages.figure))
    draw_offset_map(axes, view["map"], units)
    pages.left, pages.level = 5.7, 0.9
    faults = " A mapped fault between counts against it." if view["map"]["faults"] else ""
    pages.paragraph(
        f"A well counts for more the nearer it is, and the more alike its tops' depths.{faults}", size=SMALL
    )
    pages.table(view["offsets"], (1.1, 0.6, 3.9), most=3)


def _section(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Cross-section along the path")
    pages.paragraph(section.CAPTION, size=8)
    left, bottom, right, top = section.MARGINS
    area = Area(MARGIN + left, pages.level + top, WIDTH - MARGIN - right, FOOT - bottom)
    section.draw_section(pages.figure.add_axes(area.rectangle(pages.figure)), view["section"], units)


def _correlation(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Correlation with the leading offsets")
    pages.paragraph(f"Each well is headed by its weight. {correlation.scales_text(units)}", size=8)
    wells = correlation.place_wells(view["correlation"][:_CORRELATED_WELLS], matched=False, flatten="")
    span = min(well.depth.min() for well in wells), max(well.depth.max() for well in wells)
    axes = correlation.draw_correlation(pages.figure, wells, units, span, matched=False, label="Depth below sea level")
    axes.set_position(Area(1.05, pages.level + 0.55, WIDTH - MARGIN, FOOT).rectangle(pages.figure))


def _calibration(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start()
    draw_fits(pages.figure, view["calibration"], units)
    pages.figure.axes[0].get_gridspec().update(bottom=0.11, right=0.96)  # type: ignore[union-attr]
    for axes in pages.figure.axes:
        axes.set_position(axes.get_subplotspec().get_position(pages.figure))  # type: ignore[union-attr]
    pages.start("Blind scores and fitted values")
    pages.heading("How well the block predicts its own wells")
    if len(view["scores"]) > 1:
        pages.table(view["scores"], (2, 0.7, 0.8, 1, 0.8, 1.1, 1.6))
        pages.paragraph(view["scores_basis"], size=SMALL, color=style.MUTED)
    else:
        pages.paragraph(
            "There are no blind scores: they need two drilled wells that share no hole. Nothing here checks the"
            " prediction."
        )
    pages.heading("Calibration")
    pages.table(view["fitted"], (2.2, 1.1, 0.7, 0.9, 5.5))


def _assumptions(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Assumptions and warnings")
    for title, lines in view["assumptions"].items():
        pages.heading(title)
        for line in lines:
            pages.paragraph(line, size=SMALL, bullet=True)
