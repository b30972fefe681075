"""report.pdf: a page for the decision, the pressure sheet, and then what they rest on."""

from __future__ import annotations

import io

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.patches import Rectangle

from mww_plugin.common.progress import Progress
from mww_plugin.common.units import UnitSystem, unit_system
from mww_plugin.plots import fonts, section, style
from mww_plugin.plots.offset_map import draw_offset_map
from mww_plugin.plots.paths import draw_path_axes
from mww_plugin.plots.plan.direction import direction_note, draw_direction_panels
from mww_plugin.plots.plan.pages import FOOT, HEIGHT, MARGIN, SMALL, WIDTH, Area, Pages, line_height
from mww_plugin.plots.plan.programme import HAZARD_TITLES, draw_programme, verdict_colour
from mww_plugin.plots.plan.sheet import draw_sheet
from mww_plugin.plots.plan.tornado import draw_tornado_bars, tornado_note
from mww_plugin.plots.style import View

Remarks = dict[str, list[str]]

_SPLIT, _SHEET_SPLIT, _WELL_SPLIT = 5.0, 8.1, 6.1  # inches from the left at which each page's second column starts
_LIMITS = FOOT - 0.7  # the level of the first page's closing lines
_CASED_SHOWN = 400.0  # metres above the last shoe that is set
_SIZES = (SMALL, 7.0, 6.5)  # of the first page's remarks; the last only keeps a warning from the next page
_DECISION_WIDTHS = (0.48, 0.72, 0.54, 0.96, 0.76, 0.52, 0.51, 0.49, 0.53, 0.57, 0.66)
_RESERVOIR_WIDTHS = (0.9, 0.76, 0.72, 0.64, 0.85, 2.87)
_LEAST_SWING = 0.005  # sg; less would be shown as 0
_NOTE: View = {"size": 6.5, "color": style.MUTED}


def report_pdf(view: View, progress: Progress) -> bytes:
    """The whole file, from the report's view."""
    units, stream = unit_system(view["units"]), io.BytesIO()
    about = {"Title": f"Well plan: {view['plan']['well']}", "Author": view["title"]["author"], "CreationDate": None}
    with style.styled(), PdfPages(stream, metadata=about | {"Creator": "Mud Weight Window"}) as file:
        pages = _pages(view, units, helvetica=fonts.helvetica_has(view["plan"]["well"]))
        if pages.helvetica and not fonts.helvetica_has(fonts.letters_of(pages.figures)):
            pages = _pages(view, units, helvetica=False)  # the other font is wider
        with fonts.pdf_font(helvetica=pages.helvetica):
            for number, figure in enumerate(pages.figures):
                progress(number / len(pages.figures), f"Writing page {number + 1} of the report")
                fonts.set_fonts(figure, for_pdf=True)
                file.savefig(figure)
    return stream.getvalue()


def _pages(view: View, units: UnitSystem, *, helvetica: bool) -> Pages:
    pages = Pages(helvetica=helvetica)
    remarks, further = _decision(pages, view, units)
    _sheet(pages, view, units)
    _well(pages, view["well"], units)
    if any(remarks.values()):
        text = f"More that could change the decision is on page {len(pages.figures) + 1}. Read it before you sign."
        pages.put(_SPLIT, _LIMITS - 0.15, text, SMALL, page=0, color=style.FRACTURE, weight="bold")
    _sections(pages, view, remarks, further)
    for part in (_hazards, _at_one_depth, _cross_section, _offsets, _assumptions):
        part(pages, view, units)
    footer = pages.wrapped(f"{view['plan']['well']}  |  {view['issue']}  |  {view['footer']}", WIDTH - 1.6, 7, 1)[0]
    for page in range(len(pages.figures)):
        look: View = {"size": 7, "page": page, "color": style.MUTED}
        pages.put(MARGIN, HEIGHT - 0.3, footer, **look)
        pages.put(WIDTH - MARGIN, HEIGHT - 0.3, f"{page + 1} of {len(pages.figures)}", ha="right", **look)
    return pages


def _decision(pages: Pages, view: View, units: UnitSystem) -> tuple[Remarks, Remarks]:
    """The first page. It gives back the remarks, and the further ones, that did not fit."""
    plan, decision = view["plan"], view["decision"]
    pages.start(f"Well plan: {plan['well']}")
    pages.put(pages.right, 0.2, view["issue"], 8.5, ha="right")
    pages.paragraph(decision["basis"], size=SMALL, color=style.MUTED, most=2)
    ahead = plan["cased_md_m"] - _CASED_SHOWN, plan["sections"][-1]["shoe_md_m"] + 1
    draw_programme(pages.figure, plan, units, Area(MARGIN - 0.15, pages.level, _SPLIT - 0.1, FOOT + 0.1), ahead)
    pages.left, pages.level = _SPLIT, pages.level + 0.05
    _banner(pages, plan["verdict"], verdict_colour(plan))
    for line in decision["start"]:
        pages.paragraph(line, size=SMALL, most=3)
    pages.table(decision["base"], _DECISION_WIDTHS, most=2, size=7, greyed=_cased_rows(plan))
    if decision["switched"]:
        pages.paragraph("Contingency programme, from the switch", size=SMALL, weight="bold")
        pages.table(decision["switched"], _DECISION_WIDTHS, most=2, header=False, size=7)
    if view["marks"]:
        pages.paragraph(view["marks"], **_NOTE)
    if len(decision["reservoirs"]) > 1:
        pages.table(decision["reservoirs"], _RESERVOIR_WIDTHS, most=3, size=6.5)
    remarks, room = decision["remarks"], _LIMITS - pages.level
    large, small, smallest = _SIZES
    size = large if _height(pages, remarks | decision["further"], large) < room else small
    size = size if _height(pages, remarks, size) < room else smallest
    fits = _height(pages, remarks, size) < room
    remarks = _as_far_as_fits(pages, remarks, size, _LIMITS if fits else _LIMITS - 0.17)
    further = _as_far_as_fits(pages, decision["further"], size, _LIMITS) if fits else decision["further"]
    pages.rule((pages.left, pages.right, _LIMITS + 0.02), colour=style.MUTED)
    pages.level = _LIMITS + 0.05
    pages.paragraph(decision["limits"], size=7, weight="bold", most=3)
    _signatures(pages, plan)
    return remarks, further


def _cased_rows(plan: View) -> range:
    return range(1, 1 + sum(each["cased"] for each in plan["sections"]))


def _banner(pages: Pages, text: str, colour: str) -> None:
    lines = pages.wrapped(text, pages.right - pages.left - 0.2, 10 * 1.13)
    box = Area(pages.left, pages.level, pages.right, pages.level + 0.12 + line_height(10) * len(lines))
    left, bottom, width, height = box.rectangle(pages.figure)
    pages.figure.add_artist(Rectangle((left, bottom), width, height, color=colour, lw=0, zorder=0))
    for number, line in enumerate(lines):
        pages.put(box.left + 0.1, box.top + 0.05 + number * line_height(10), line, 10, color="white", weight="bold")
    pages.level = box.bottom + 0.06


def _height(pages: Pages, remarks: Remarks, size: float) -> float:
    return sum(pages.height_of(title, lines, size) for title, lines in remarks.items())


def _as_far_as_fits(pages: Pages, remarks: Remarks, size: float, floor: float) -> Remarks:
    """Whole lines only, and in their order under each title. It gives back the rest."""
    rest = {}
    for title, lines in remarks.items():
        count = sum(pages.level + pages.height_of(title, lines[: end + 1], size) < floor for end in range(len(lines)))
        pages.bullets(title, lines[:count], size)
        rest[title] = lines[count:]
    return rest


def _signatures(pages: Pages, plan: View) -> None:
    if not plan["ok"]:
        pages.put(
            pages.left, FOOT - 0.1, "This plan is not for approval.", 9, color=verdict_colour(plan), weight="bold"
        )
        return
    width = (pages.right - pages.left) / 3
    for number, role in enumerate(("Prepared", "Checked", "Approved")):
        left = pages.left + number * width
        pages.rule((left, left + width - 0.2, FOOT - 0.02), colour=style.MUTED)
        pages.put(left, FOOT, f"{role}: name and date", 7, color=style.MUTED)


def _sheet(pages: Pages, view: View, units: UnitSystem) -> None:
    plan, sheet, title = view["plan"], view["sheet"], view["title"]
    pages.start(f"Pore pressure and fracture gradient: {plan['well']}")
    draw_sheet(pages.figure, sheet, plan, units, Area(MARGIN - 0.15, pages.level, _SHEET_SPLIT - 0.2, FOOT + 0.15))
    pages.left, pages.level = _SHEET_SPLIT, pages.level + 0.1
    rows = [[name.capitalize(), title[name]] for name in ("revision", "date", "author")]
    pages.table([*rows, ["Grade", plan["grade"]]], (1, 3.5), header=False)
    for name, table in sheet["tables"].items():
        pages.heading(f"{name} programme")
        pages.table(table, (0.6, 0.9, 0.55, 0.58, 0.82), size=7, greyed=_cased_rows(plan))
    pages.paragraph(" ".join([view["marks"], *sheet["basis"]]), **_NOTE)
    pages.heading("The author's comments")
    for line in title["comments"].splitlines():
        pages.paragraph(line, size=SMALL)
    if not title["comments"]:
        levels = [level for number in range(1, 7) if (level := pages.level + 0.25 * number) < FOOT]
        pages.rule(*((pages.left, pages.right, level) for level in levels))


def _well(pages: Pages, well: View, units: UnitSystem) -> None:
    pages.start("Tops, coordinates and path")
    pages.left, top = _WELL_SPLIT, pages.level
    pages.heading("Coordinates")
    pages.paragraph(well["crs"], size=SMALL, most=4)
    pages.table(well["coordinates"], (0.7, 0.9, 0.95, 1.15, 1.15))
    pages.heading("Path")
    pages.paragraph(well["headline"], size=SMALL)
    if well["path"]:
        pages.table(well["turning_points"], [1] * 6)
        middle, level = (pages.left + pages.right) / 2, pages.level + 0.1
        areas = Area(pages.left, level, middle, FOOT), Area(middle, level, pages.right, FOOT)
        axes = [pages.figure.add_axes(each.inset(0.62, 0, 0.03, 0.4).rectangle(pages.figure)) for each in areas]
        draw_path_axes(*axes, view=well["path"], units=units)
    pages.left, pages.right, pages.level = MARGIN, _WELL_SPLIT - 0.3, top
    pages.heading("Prognosed tops")
    if len(well["tops"]) < 2:
        pages.paragraph("The well has no tops in its new hole.", size=SMALL)
        return
    note = "± is one standard deviation, in vertical depth. Pressures are the highest down to the next top."
    if any("prognosis" in title for title in well["tops"][0]):
        note += (
            " A top that has no uncertainty of its own is taken as exact. Beside it is its TVDSS as the other wells"
            " prognose it."
        )
    pages.paragraph(note, **_NOTE)
    pages.table(well["tops"], _by_length(well["tops"], 22), most=1, size=7)


def _by_length(table: list[list[str]], longest: int) -> list[int]:
    return [min(max(7, *map(len, column[1:])), longest) + 3 for column in zip(*table)]


def _sections(pages: Pages, view: View, remarks: Remarks, further: Remarks) -> None:
    pages.start("The sections")
    for title, lines in remarks.items():
        pages.bullets(f"{title}, from page 1", lines)
    for title, table in view["sections"].items():
        if len(table) > 1:
            pages.heading(title)
            pages.table(table, _by_length(table, 22))
    enlarged = "Enlarged hole is the share of the section that is expected to be over 10% wider than the bit."
    pages.paragraph(f"{view['marks']} {enlarged}", **_NOTE)
    own = {"Raising the mud": view["mud_steps"], "What each shoe is for": view["shoe_reasons"]}
    for title, lines in own.items():
        pages.bullets(title, lines)
    for title, lines in further.items():
        if title != "Main hazards":  # the next page lists them
            pages.bullets(title, [line for line in lines if line not in view["shoe_reasons"]])


def _hazards(pages: Pages, view: View, units: UnitSystem) -> None:
    rows, inputs = view["hazards"]["rows"], view["tornado"]["inputs"]
    pages.start("Hazards, and what to measure")
    pages.paragraph(view["hazards"]["note"], size=SMALL)
    if rows:
        widths = (1.3, 1.0, 1.3, 1.3, 2.9, 4.0)[: 6 if any(row[-1] for row in rows) else 5]
        pages.table([[*HAZARD_TITLES, "Remark"], *rows], widths, most=2, size=7)
    else:
        pages.paragraph("None is on record in the chosen offsets.")
    pages.heading(f"What moves the window at {view['tornado']['place']}")
    swings = [
        [each["input"], each["range"], units.weight.text(each["swing_sg"]), each["measure_with"]]
        for each in inputs
        if each["swing_sg"] >= _LEAST_SWING
    ]
    pages.table([["Input", "Moved over", "Swing of both bounds", "Learn it from"], *swings], (1, 1.3, 1, 2), size=7)


def _at_one_depth(pages: Pages, view: View, units: UnitSystem) -> None:
    if view["direction"]:
        pages.start(f"Drilling direction at {view['direction']['place']}")
        pages.paragraph(direction_note(view["direction"]), size=8)
        draw_direction_panels(pages.figure, view["direction"], units, Area(MARGIN, pages.level, WIDTH - MARGIN, FOOT))
    if view["draws_tornado"]:
        pages.start(f"What moves each bound at {view['tornado']['place']}")
        pages.paragraph(tornado_note(view["tornado"]), size=8)
        draw_tornado_bars(pages.figure, view["tornado"], units, Area(MARGIN, pages.level, WIDTH - MARGIN, FOOT))


def _cross_section(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Cross-section along the path")
    pages.paragraph(section.CAPTION, size=8)
    left, bottom, right, top = section.MARGINS
    area = Area(MARGIN + left, pages.level + top, WIDTH - MARGIN - right, FOOT - bottom)
    section.draw_section(pages.figure.add_axes(area.rectangle(pages.figure)), view["section"], units)


def _offsets(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("The offsets, and why they were chosen")
    axes = pages.figure.add_axes(Area(1.0, 1.0, 5.3, 5.3).rectangle(pages.figure))
    draw_offset_map(axes, view["map"], units)
    pages.left, pages.level = 5.7, 0.9
    faults = " A mapped fault between counts against it." if view["map"]["faults"] else ""
    pages.paragraph(
        f"A well counts for more the nearer it is, and the more alike its tops' depths.{faults}", size=SMALL
    )
    pages.table(view["offsets"], (1.1, 0.7, 3.9), most=3)


def _assumptions(pages: Pages, view: View, units: UnitSystem) -> None:
    pages.start("Assumptions and cautions")
    for title, lines in view["assumptions"].items():
        pages.bullets(title, lines, 7)
