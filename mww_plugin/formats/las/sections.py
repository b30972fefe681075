"""The sections of a LAS file of any version, and the items of its header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lasio.reader import read_header_line

from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import decode

_MOST_SECTIONS, _MOST_ITEMS, _LONGEST_ITEM = 2000, 20_000, 400
_LAS3_TITLE = re.compile(r"(\w+?)_(data|definition|parameter)s?\s*(\[\d+\])?\s*(?:\|\s*(\S+))?")
_LAS2_ROLES = {
    "version": "v",
    "well": "w",
    "definition": r"c(ur|\b)",
    "parameter": r"p(ar|\b)",
    "data": r"a|log\s*($|\|)",
}
_LABELS = ("well", "well name", "unique well id", "api number")


@dataclass(frozen=True)
class HeaderItem:
    """A line of the header. Its value stays text, so that a well called 007 or 1.10 keeps its name."""

    name: str
    unit: str = ""
    value: str = ""
    description: str = ""

    @property
    def text(self) -> str:
        """For an item that takes no unit, whose value is often typed straight after the dot."""
        return f"{self.unit} {self.value}".strip()


@dataclass(frozen=True)
class LasSection:
    """`subject` is "log", "tops" and so on, and `role` is what the section says of it, such as "definition" or "data".

    `name` is as another section's `link` would give it. `first_row` is the line number at which `body` starts.
    """

    subject: str
    role: str
    name: str
    link: str
    body: str
    first_row: int
    title: str = ""

    @cached_property
    def items(self) -> list[HeaderItem]:
        """Its lines that are no comments."""
        lines = [line for line in map(str.strip, self.body.split("\n")) if line and line[0] != "#"]
        if len(lines) > _MOST_ITEMS:
            raise InputError(f"its section at line {self.first_row - 1} is over the limit of {_MOST_ITEMS:,} items.")
        return [_item(line[:_LONGEST_ITEM], self.role) for line in lines if "." in line[:_LONGEST_ITEM] or ":" in line]


@dataclass(frozen=True)
class DataSection:
    """Rows of data, with the columns that define them and the header's items that hold for them."""

    section: LasSection
    columns: list[HeaderItem]
    header: dict[str, HeaderItem]

    def stated(self, name: str) -> str:
        """The text of a header's item, or nothing."""
        return self.header[name].text if name in self.header else ""


def split_sections(content: bytes) -> list[LasSection]:
    """In the order of the file."""
    text = decode(content)
    titles = []
    for found in re.finditer("~(.*)\n?", text):
        if not text[text.rfind("\n", 0, found.start()) + 1 : found.start()].strip(" \t\ufeff"):
            titles.append(found)
        if len(titles) > _MOST_SECTIONS:
            raise InputError(f"it is over the limit of {_MOST_SECTIONS:,} sections. Split it.")
    sections, row, counted = [], 1, 0
    for title, end in zip(titles, [*(each.start() for each in titles[1:]), len(text)], strict=False):
        row, counted = row + text.count("\n", counted, title.end()), title.end()
        sections.append(LasSection(*_meaning(title[1][:100].strip().lower()), text[title.end() : end], row, title[1]))
    return sections


def header_items(sections: list[LasSection]) -> dict[str, HeaderItem]:
    """Of the version, the well, and the parameters of logs and tops. Of a repeated name, the first value stands."""
    found: dict[str, HeaderItem] = {}
    for role in ("version", "well", "parameter"):
        for item in (
            item for each in sections if each.role == role and each.subject in ("log", "tops") for item in each.items
        ):
            if role == "well" and "VERS" in found and found["VERS"].text.startswith("1."):
                item = _as_version_2(item)
            if item.name not in found or not found[item.name].value:
                found[item.name] = item
    return found


def data_sections(sections: list[LasSection]) -> Iterator[DataSection]:
    """Each file of several that were joined end to end keeps its own header."""
    starts = [at for at, each in enumerate(sections) if each.role == "version" and at and _has_data(sections[:at])]
    for start, end in zip([0, *starts], [*starts, len(sections)], strict=True):
        part = sections[start:end]
        header = header_items(part)
        definitions = [each for each in part if each.role == "definition"]
        for section in (each for each in part if each.role == "data"):
            linked = [each for each in definitions if each.name == section.link]
            fitting = linked or [each for each in definitions if each.subject == section.subject]
            chosen = [each for each in fitting if each.first_row < section.first_row][-1:] or fitting
            yield DataSection(section, chosen[0].items if chosen else [], header)


def _has_data(sections: list[LasSection]) -> bool:
    return any(each.role == "data" for each in sections)


def _meaning(title: str) -> tuple[str, str, str, str]:
    # The standard's first edition has "~Tops | Tops_Definition".
    title = re.sub(r"^([a-z]+)(?=(\[\d+\])?\s*\|\s*\1_definition)", r"\1_data", title)
    if found := _LAS3_TITLE.match(title):
        subject, role, number, link = found.groups("")
        if subject not in ("well", "version"):
            return "log" if subject.startswith(("ascii", "curve")) else subject, role, f"{subject}_{role}{number}", link
    role = next((role for role, start in _LAS2_ROLES.items() if re.match(start, title)), "other")
    return "log", role, title.partition(" ")[0], title.partition("|")[2].strip()


def _item(line: str, role: str) -> HeaderItem:
    try:
        parts = read_header_line(line, section_name="Curves" if role == "definition" else None)
    except AttributeError:  # how lasio says that the line has no known shape
        return HeaderItem(line.upper())
    # lasio ends the value at the last colon, which may be one in the description.
    value, _, rest = f" {parts['value']}".partition(" :")
    description = f"{rest}:{parts['descr']}" if rest else parts["descr"]
    # In DEPT..1IN it takes the unit's point for a part of the name.
    unit = "." + parts["unit"] if parts["name"].endswith(".") and parts["unit"].startswith("1") else parts["unit"]
    return HeaderItem(parts["name"].upper().strip(". "), unit, value.strip(), description.strip())


def _as_version_2(item: HeaderItem) -> HeaderItem:
    """Version 1.2 puts a label before the colon and the value after it, though not all its writers do."""
    if item.name in ("STRT", "STOP", "STEP", "NULL") or item.description.lower() in (*_LABELS, item.name.lower()):
        return item
    if re.match(r"[-+]?\d", item.value):
        return item
    return HeaderItem(item.name, item.unit, item.description, item.value)
