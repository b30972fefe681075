"""What a column that is headed only "Depth" counts from, where the rest of its sheet says so."""

import re
from collections.abc import Iterator

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import as_heading
from mww_plugin.importing.found import Note
from mww_plugin.importing.sheets.sheet import SEA_LEVEL_MD, Sheet

_KINDS = {
    "tvdss": r"tvd ?(ss|msl)|ss ?tvd|sub ?sea|(below|depths? (in )?(m|ft)?) ?(msl|ss|(mean )?sea level)|^(ss|b?msl)$",
    "tvd": r"tvd ?(r?kb|rt|df)?|true vertical",
    "md": r"md ?(r?kb|rt|df)?|measured|ahd",
}
_MEASURED = re.compile("md|meas|ah|kb|rt$|df$|^top[tb]$")


def settle_depths(sheet: Sheet) -> Iterator[Note]:
    """By a column that names each depth's kind, or else by the title, the row of units or the file's name."""
    if not sheet.has("md") or sheet.in_block_form or any(map(sheet.has, ("tvd", "tvdss", "inclination"))):
        return
    place = sheet.places["md"][0]
    if _MEASURED.search(place.heading.replace("formation", "")) or sheet.source.column(place.typed):
        return
    rows = [row for row in sheet.rows if row.text(place.heading)]
    labels = [each for each in sheet.unknown if re.search("type|ref|datum|kind|domain", each.heading)]
    texts = {row.text(each.heading) for each in labels for row in rows if len(row.text(each.heading)) < 20}
    above = [*sheet.table.preamble, sheet.title, sheet.source.path.stem, *(row.text(place.heading) for row in rows[:1])]
    kinds = _kinds_in(texts) or _kinds_in(set(above))
    if kinds <= {"md"}:
        return
    option = sheet.option("column", place, "md")
    if len(kinds) > 1 or sheet.has("base_md"):
        raise InputError(
            f"it speaks of {' and '.join(sorted(map(str.upper, kinds)))}, so the meaning of {place.typed!r} is unclear."
            f" Give each kind of depth a column of its own, or give {option}, or tvd or tvdss."
        )
    (kind,) = kinds
    sheet.places[kind] = sheet.places.pop("md")
    yield Note(f"Its column {place.typed} was read as {kind.upper()}, as the file says. If not, give {option}.")


def settle_datum(sheet: Sheet) -> Iterator[Note]:
    """MDMSL often heads depths from the drill floor, as a path that starts in the air shows."""
    column = sheet.places["md"][0] if sheet.has("md") else None
    if not column or not SEA_LEVEL_MD.match(column.typed) or sheet.source.column(column.typed):
        return
    if sheet.source.fact("depth-shift"):
        return
    option = sheet.source.option("depth-shift", "25m")
    md, subsea = sheet.numbers("md", "tvdss")(sheet.rows[0]).values() if sheet.rows else (None, None)
    if md is None or subsea is None or md > 200 or not 5 < md - subsea < 100:
        raise InputError(
            f"its column {column.typed} may count from sea level. If so, give the drill floor's height with {option},"
            f" and if it counts from the drill floor give {sheet.option('column', column, 'md')}."
        )
    yield Note(
        f"{column.typed} is taken from the drill floor and not from sea level, since its zero lies {md - subsea:g} m"
        f" above the sea. Is that right? If not, give {option}."
    )


def _kinds_in(texts: set[str]) -> set[str]:
    kinds = set()
    for text in texts:
        words = as_heading(text[:400]).replace("_", " ")
        for kind, pattern in _KINDS.items():
            words, count = re.subn(rf"\b(m|ft)?({pattern})\b", " ", words)
            kinds.update([kind] if count else [])
    return kinds
