"""One well's tops, laid out as tops.csv."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mww_plugin.block.top_edits import in_order
from mww_plugin.block.well import Well
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import UnitSystem
from mww_plugin.formats.tables.files import table_files
from mww_plugin.formats.tables.layouts import LAYOUTS
from mww_plugin.formats.tables.table import LARGEST_TABLE, Table, read_bytes
from mww_plugin.formats.whole_files import write_together

COLUMNS = ["well", "top", "md_m", "tvdss_m", "level", "parent", "uncertainty_m"]
_BLOCK_FOLDERS = ("logs", "surfaces", "truth")


def tops_table(well: Well) -> pd.DataFrame:
    """A row for each pick, from the top down. `parent` is the coarser unit that the top lies in."""
    tops, rows = in_order(well.picks), []
    for number, top in enumerate(tops):
        coarser = next((each for each in reversed(tops[:number]) if each.level < top.level), None)
        ended = coarser is not None and coarser.base_md is not None and coarser.base_md <= top.md
        # A name that is both a group and a formation would make the group's other formations read as members.
        plain = coarser is not None and len({each.level for each in tops if each.key == coarser.key}) == 1
        parent = coarser.name if coarser and coarser.key and plain and not ended else ""
        tvdss = float(well.path.tvd_at(top.md)) - well.datum.kb
        depths = round(top.md, 2), round(tvdss, 2) + 0.0
        rows.append((well.name, top.name, *depths, top.level_name, parent, top.uncertainty))
    return pd.DataFrame(rows, columns=COLUMNS).astype({"uncertainty_m": float})


def tops_lines(well: Well, remarks: Sequence[str], units: UnitSystem) -> list[str]:
    """The same as aligned text under a heading, with each level indented and a remark after each top."""
    tops = in_order(well.picks)
    ranks = sorted({top.level for top in tops})
    names = ["  " * ranks.index(top.level) + top.name for top in tops]
    width = max(map(len, names), default=0)
    lines = [f"{'':{width}} {'MD':>10} {'TVDSS':>10} {'1 sigma':>8}"]
    for name, row, remark in zip(names, tops_table(well).itertuples(), remarks, strict=True):
        md, tvdss, spread = map(units.depth.text, (row.md_m, row.tvdss_m, row.uncertainty_m))
        lines.append(f"{name:{width}} {md:>10} {tvdss:>10} {spread:>8}  {remark}".rstrip())
    return lines


def as_text(name: str) -> str:
    """A spreadsheet would run =1+1, and #1 starts a comment. Wells and units are known by their words alone."""
    return "'" + name if name.startswith(tuple("=+-@#\t\r")) else name


def write_tops(tops: pd.DataFrame, path: Path, block_folder: Path | None) -> None:
    """Replaces only an earlier prognosis, and writes nothing that a block would read."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'prognosis.csv'}.")
    if any(is_block_input(each, block_folder) for each in (path.absolute(), path.resolve())):
        raise InputError(f"{path} would be read as part of a block, so it is not written. Choose another name.")
    if path.exists() and not _is_replaceable(path):
        raise InputError(f"{path} is not an earlier prognosis, so it is kept. Move it, or choose another name.")
    safe = tops.assign(**{column: tops[column].map(as_text) for column in ("well", "top", "parent")})
    write_together({path: safe.to_csv(index=False, lineterminator="\n").encode()})


def is_block_input(path: Path, block_folder: Path | None = None) -> bool:
    """Whether a block would read a file of this name and place."""
    name = path.name.lower()
    if block_folder and any(path.is_relative_to(block_folder.resolve() / each) for each in _BLOCK_FOLDERS):
        return True
    known = name == "settings.toml" or name.partition(".")[0] in (*LAYOUTS, "faults")
    return known and bool(table_files(path.parent, "wells"))


def _is_replaceable(path: Path) -> bool:
    """Empty, or one well's tops in exactly our columns."""
    try:
        table = Table(path.name, read_bytes(path, LARGEST_TABLE)) if path.is_file() else None
    except InputError:
        return False
    return table is not None and table.headings in ([], COLUMNS) and len({row.text("well") for row in table}) <= 1
