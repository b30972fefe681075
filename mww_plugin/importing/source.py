"""One file to import, with the facts that the user supplied for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from mww_plugin.common.errors import InputError
from mww_plugin.common.units import FIELD, is_unit, parse_quantity, to_metric
from mww_plugin.formats.coordinates import parse_crs
from mww_plugin.formats.maps.map_table import declared_headings, find_headings
from mww_plugin.formats.tables.table import LARGEST_TABLE, as_heading, decode, read_bytes
from mww_plugin.formats.tables.text import DEEPEST_HEADER
from mww_plugin.formats.tables.workbook import MOST_ROWS, is_workbook, read_sheets

# How sure a reader is of a file, where that is less than True: by bare columns of numbers, or by headings or a suffix.
POSSIBLE, LIKELY = 0.3, 0.6
_START_BYTES = 16_384
_OWN_OPTIONS = ("crs", "depth-unit", "well", "top")
_CONTENT_WORDS = re.compile(
    r"(?i)(^|[\W_])(actual|definitive|surveys?|deviation|dev|trajectory|tops|picks|markers|mud|casing|check.?shots?|vsp"
    r"|time.?depth|velocities|tvdss|formations?|data|final|report|path|directional|pressures?|rft|mdt|logs?|curves)(?![a-z])"
)


def well_in(title: str) -> str:
    """The name of a file or a sheet, without the words that say what it holds."""
    return _CONTENT_WORDS.sub("", title).strip(" _-.")


@dataclass(frozen=True)
class Supplied:
    """Named facts, and the meaning and the unit of columns or curves by their headings as `as_heading` gives them."""

    facts: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    def column(self, heading: str) -> str:
        """The meaning given to it, or nothing."""
        return self.columns.get(as_heading(heading), "")

    def unit(self, heading: str) -> str:
        """The unit given to it, or nothing."""
        return self.units.get(as_heading(heading), "")


@dataclass(frozen=True)
class Source:
    """A fact given for this file (`own`) overrules it. One given for all files (`general`) only fills its gaps.

    Pass each method what the file states, or nothing. Where a needed fact is missing, the InputError names the option
    that supplies it. `neighbours` are all the files of this import, among which a record may find its samples.
    `part` is one well's text, in a file that holds several in a row.
    """

    path: Path
    own: Supplied = field(default_factory=Supplied)
    general: Supplied = field(default_factory=Supplied)
    neighbours: tuple[Path, ...] = ()
    part: str = ""

    @cached_property
    def start(self) -> bytes:
        """The file's first bytes, by which it is recognised."""
        with self.path.open("rb") as file:
            return file.read(_START_BYTES)

    @cached_property
    def start_text(self) -> str:
        """Their ASCII letters, which are the same in every encoding that we read."""
        return self.start.replace(b"\0", b"").decode("ascii", "ignore")

    @property
    def suffix(self) -> str:
        """In lower case."""
        return self.path.suffix.lower()

    @property
    def plain_text(self) -> str:
        """The file's start, unless it is binary, or LAS, JSON or XML."""
        other = re.search(r"[\x01-\x08\x0e-\x19]|\A\s*[{<]|(?m:^[ \t]*~[VvWw])", self.start_text)
        return "" if other else self.start_text

    def headings(self, fits: Callable[[list[str]], bool]) -> list[str]:
        """The first that `fits` accepts, or none. A workbook of several sheets is left to the reader of tables."""
        lines = self.plain_text.splitlines()
        if self.suffix in (".xlsx", ".xlsm"):
            candidates = _only_sheet(self.path, self.path.stat().st_mtime_ns)
        else:
            candidates = [declared_headings(lines)[1] or find_headings(lines, lambda each: fits(self.as_meant(each)))]
        return next(filter(fits, (self.as_meant(cells) for cells in candidates)), [])

    def as_meant(self, cells: Sequence[str]) -> list[str]:
        """As headings, with the user's --column."""
        return [as_heading(self.column(cell) or cell) for cell in cells]

    def table_bytes(self) -> bytes:
        """Refused at once if it has too many lines."""
        content = read_bytes(self.path, LARGEST_TABLE)
        if content.count(b"\n") > MOST_ROWS + 1000 and not is_workbook(content):
            raise InputError(f"it is over the limit of {MOST_ROWS:,} rows. Split it.")
        return content

    def text(self) -> str:
        """With plain line ends."""
        return self.part or decode(self.table_bytes())

    def fact(self, name: str, stated: str = "") -> str:
        """Any named fact, such as "velocity-unit", which the user gives as --fact velocity-unit=ft/s. May be empty."""
        return self.own.facts.get(name) or stated or self.general.facts.get(name, "")

    def need(self, name: str, stated: str = "", *, problem: str, example: str) -> str:
        """As `fact`, but it must be known. `problem` is a clause such as "it does not state its velocities' unit"."""
        if value := self.fact(name, stated):
            return value
        raise InputError(f"{problem}. Give it with {self.option(name, example)}.")

    def option(self, name: str, example: str) -> str:
        """How the user supplies a fact for this file, for messages."""
        if name in _OWN_OPTIONS:
            return f'--{name} "{self.path.name}={example}"'
        return f'--fact "{self.path.name}:{name}={example}"'

    def crs(self, stated: str = "") -> str:
        """For faults and surfaces, which are useless without one. A head may lack it: use `fact("crs", stated)`."""
        crs = self.need("crs", stated, problem="it does not state its CRS", example="EPSG:23031")
        parse_crs(crs)
        return crs

    def depth_factor(self, stated: str = "") -> float:
        """What brings the file's depths to metres."""
        known = stated if to_metric("length", stated) else ""
        problem = (
            f"its depths are in {stated[:60]}, which is no one known unit" if stated else "its depths have no unit"
        )
        # A unit that is stated but in doubt is no gap, for the option for all files to fill.
        in_doubt = stated.strip("_. ") and not known
        if not (unit := self.own.facts.get("depth-unit") if in_doubt else self.fact("depth-unit", known)):
            raise InputError(f"{problem}. Give it with {self.option('depth-unit', 'm')}, or the same with ft.")
        if factor := to_metric("length", unit):
            return factor
        raise InputError(f"{unit[:20]!r} is not a unit of depth. Give --depth-unit m or ft.")

    def depth_shift(self) -> float:
        """What the user says to add to its measured depths, for them to count from the drill floor."""
        given = self.fact("depth-shift")
        size = parse_quantity(given.lstrip("+-"), "length", FIELD) if given else 0.0
        if size is None:
            raise InputError(f"depth-shift is {given[:20]!r}. Give a length, such as 25m or 82ft.")
        return -size if given.startswith("-") else size

    def well(self, stated: str = "") -> str:
        """The well of a file that holds one. Failing all else it is the file's name, as in a block's logs/."""
        return self.fact("well", stated.strip()) or self.path.stem

    def top(self, stated: str = "") -> str:
        """The top that a surface maps. Failing all else it is the file's name, as in a block's surfaces/."""
        return self.fact("top", stated.strip()) or self.path.stem

    def column(self, heading: str) -> str:
        """What the user says this column or curve is (--column DTX=DTC), or nothing. "ignore" leaves it out."""
        return self.own.column(heading) or self.general.column(heading)

    def unit(self, heading: str, stated: str = "") -> str:
        """The unit of a column or a curve. One given for all files (--unit DT=us/m) yields to a known one in this."""
        return self.own.unit(heading) or (stated if is_unit(stated) else self.general.unit(heading) or stated)


@lru_cache(maxsize=1)
def _only_sheet(path: Path, changed: int) -> list[list[str]]:
    with suppress(InputError):
        sheets = [rows for rows in read_sheets(path.name, read_bytes(path, LARGEST_TABLE)).values() if rows]
        return sheets[0][:DEEPEST_HEADER] if len(sheets) == 1 else []
    return []
