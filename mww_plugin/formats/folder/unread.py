"""Files and rows of a block that reach no well, and the wells whose survey may be among them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from mww_plugin.block.findings import Finding
from mww_plugin.block.names import well_key
from mww_plugin.formats.tables.record_tables import kind_of_test
from mww_plugin.formats.tables.table import Row

RowsByWell = Mapping[str, Sequence[Row]]

_TABLE_SUFFIXES = {".csv", ".xlsx", ".xlsm", ".xls", ".ods", ".tsv"}
_TEXT_SUFFIXES = {".txt", ".dat", ".dev", ".asc", ".toml", ".ini", ""}
# For each of the block's files: the words in a name, and the headings, that give away a file of its kind.
_KINDS = {
    "surveys.csv": (r"survey|deviat|traject|well.?path|\.dev$", r"\binc(l[a-z]*)?(\b|_).*\baz"),
    "mud.csv": (r"mud(?!.?log)|\bmw\b", r"mud.?weight"),
    "tests.csv": (r"test|pressure|leak.?off|kick|\b(lots?|fits?|rft|mdt)\b", r"\bkind\b.*\b(emw|pressure)"),
    "casing.csv": (r"casing|shoe", r"shoe.?md"),
    "cores.csv": (r"\bcores?\b", r"\bucs"),
    "velocities.csv": (r"veloc|check.?shot", r"velocity"),
    "events.csv": (r"event", r"\bkind\b.*\b(operation|ecd)"),
    "interpretations.csv": (r"interpret", r"^well\W.*\bpore.?sg"),
    "settings.toml": (r"setting|config|\.toml", r"^\[block\]"),
}
_HEADING_BYTES = 2000


def unread_files(folder: Path, read: Collection[str]) -> Iterator[tuple[Finding, str]]:
    """Each data file that the block passes over, with the name of the block's file that it seems meant to be."""
    for path in sorted(folder.iterdir()):
        name, suffix = path.name.lower(), path.suffix.lower()
        if path.name in read or name.startswith((".", "~$", "_", "readme")) or name in ("logs", "surfaces"):
            continue
        if suffix in (".las", ".dlis") or (path.is_dir() and re.fullmatch(r"(well.?)?(logs?|las).{0,6}", name)):
            message = "it is not read, because logs are read from logs/. Move it there."
            yield Finding("dropped", path.name, None, "", message, "unread file"), "logs"
        elif suffix in _TABLE_SUFFIXES | _TEXT_SUFFIXES and not (path / "run.json").exists():
            meant = "" if name in _KINDS else _meant_as(path)
            is_lost = bool(meant) and not any(each.lower().startswith(Path(meant).stem + ".") for each in read)
            if meant:
                remedy = f"Rename it to {meant}" if is_lost and path.is_file() else "Add it with `mww import`"
                message = f"it is not read. {remedy}, or start its name with _ if it is not for use."
                yield Finding("dropped", path.name, None, "", message, "unread file"), meant
            elif suffix in _TABLE_SUFFIXES:
                message = "it is not read, because it is none of a block's tables."
                yield Finding("dropped", path.name, None, "", message, "other file"), ""


def wells_named_in(path: Path, names: Mapping[str, str]) -> set[str]:
    """Those of these wells, by key, that a file or a folder's files are named after, or that a line starts with."""
    texts = [each.stem for each in (path, *path.glob("*"))]
    if path.is_file() and path.stat().st_size < 10_000_000:
        texts += {cell for line in path.read_text("latin-1").splitlines() for cell in re.split("[,;\t]", line)[:1]}
    keys = "|".join(f" {well_key(text)} " for text in texts)
    return {name for key, name in names.items() if f" {key} " in keys}


def rows_of_no_well(tables: Mapping[str, RowsByWell], names: Mapping[str, str]) -> Iterator[Finding]:
    """A finding for each name in each table that is none of these wells', by key."""
    for table, rows in tables.items():
        for key in sorted(rows.keys() - names.keys()):
            first, count = rows[key][0], len(rows[key])
            kick = ", with a kick," if any(kind_of_test(row.text("kind")) == "kick" for row in rows[key]) else ""
            rows_are = f"{count:,} rows{kick} are" if count > 1 else f"1 row{kick} is"
            message = f"no such well is in wells.csv, so {rows_are} not used. {_remedy(first, names)}"
            topic = f"no such well in {table}"
            yield Finding("dropped", first.table.name, first.number, first.text("well")[:60], message, topic)


def surveys_of_no_well(
    surveys: RowsByWell, tops: RowsByWell, names: Mapping[str, str]
) -> Iterator[tuple[Finding, set[str]]]:
    """Each survey that some well may have lost, with that well if a name gives it away.

    A name that has tops as well is another well altogether, which is only not listed. A row or two under a slip of a
    surveyed well's name are only stations of that well.
    """
    unsurveyed = {key: well for key, well in names.items() if well_key(well) not in surveys}
    for key in sorted(surveys.keys() - names.keys() - tops.keys()):
        first = surveys[key][0]
        name = first.text("well")[:60]
        owner = _nearest_name(name, unsurveyed)
        if owner or len(surveys[key]) > 2 or not _nearest_name(name, names):
            message = f"the rows of {name or 'no name'} belong to no well. {_remedy(first, unsurveyed)}"
            yield Finding("dropped", first.table.name, first.number, name, message), {owner} - {""}


def _remedy(row: Row, names: Mapping[str, str]) -> str:
    near = _nearest_name(row.text("well")[:60], names)
    return f"If it is {near}, spell it so." if near else "Correct the name, or add the well."


def _nearest_name(name: str, names: Mapping[str, str]) -> str:
    """The well, of these by key, whose name is a slip away from this one; or nothing."""
    squeezed = {key.replace(" ", ""): well for key, well in names.items()}
    near = get_close_matches(well_key(name).replace(" ", ""), squeezed, n=1, cutoff=0.7)
    return squeezed[near[0]] if near else ""


def _meant_as(path: Path) -> str:
    name, start = path.name.lower().replace("_", " "), ""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_HEADING_BYTES).decode("latin-1").replace("\0", "").lower()
    by_name = (meant for meant, (words, _) in _KINDS.items() if re.search(words, name))
    by_heading = (meant for meant, (_, heading) in _KINDS.items() if re.search(heading, start.partition("\n")[0]))
    return next(by_name, "") or next(by_heading, "") or next(iter(get_close_matches(name, _KINDS, 1, 0.8)), "")
