"""A batch's targets: which they are, the folder of each, and a fingerprint of all that its result rests on."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

import joblib
import numpy as np
from scipy.spatial import KDTree

import mww_plugin
from mww_plugin.block.block import Block
from mww_plugin.block.names import well_key
from mww_plugin.block.surface import Surface
from mww_plugin.block.well import RECORD_COLUMNS, Well
from mww_plugin.common.cache import product_digest
from mww_plugin.common.errors import InputError
from mww_plugin.formats.coordinates import move_point
from mww_plugin.formats.folder.opening import MOST_WELLS
from mww_plugin.prediction.study import Study
from mww_plugin.workflows.tops.planned_well import plan_well
from mww_plugin.workflows.tops.prognose import middle_of

_WINDOWS_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")
_LONGEST_NAME = 50


@dataclass(frozen=True)
class Spot:
    """A vertical well that is not in the block. Its tops are prognosed, and its datum is that of the near wells.

    `td` is in metres along the hole, and by default that of the near wells too. `crs` defaults to the block's.
    """

    name: str
    x: float
    y: float
    td: float | None = None
    crs: str | None = None

    def planned_in(self, block: Block) -> Well:
        """The planned well at this spot, in the block's CRS. The block is not changed."""
        return plan_well(block, self.name, *self.position_in(block), td=self.td)

    def position_in(self, block: Block) -> tuple[float, float]:
        """Its x and y in the block's CRS."""
        if not np.isfinite(np.array([self.x, self.y], float)).all():
            raise InputError(f"Well {self.name} has no position. Give it one point.")
        return move_point(self.x, self.y, self.crs or block.crs, block.crs)


Target = str | Spot


def name_of(target: Target) -> str:
    """A well's name, or a spot's."""
    return target if isinstance(target, str) else target.name


def resolve_targets(block: Block, targets: Sequence[Target] | None) -> list[Target]:
    """Each once, under the block's own spelling. By default every well, also those that could not be read."""
    if targets is None:
        unread = (each for each in block.findings if each.severity == "error" and each.well)
        targets = [*block.names, *(each.well for each in unread if not each.message.startswith("its use is false"))]
    spelled = {well_key(name): name for name in block.names}
    listed = [targets] if isinstance(targets, str | Spot) else targets
    found = list(dict.fromkeys(spelled.get(well_key(each), each) if isinstance(each, str) else each for each in listed))
    if not 0 < len(found) <= MOST_WELLS:
        raise InputError(f"There are {len(found):,} targets. Give from 1 to {MOST_WELLS:,}.")
    name, count = Counter(map(name_of, found)).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} targets are called {name!r}. Give each a name of its own.")
    return found


def by_neighbours(block: Block, targets: Sequence[Target]) -> list[int]:
    """An order in which targets that lie together follow each other, and so share the work on their offsets."""
    places = np.zeros((len(targets), 2))
    for place, target in zip(places, targets, strict=True):
        with suppress(InputError, TypeError, ValueError):  # reported when its turn comes
            place[:] = target.position_in(block) if isinstance(target, Spot) else middle_of(block[target].path)
    return list(KDTree(np.nan_to_num(places), leafsize=8).indices.tolist())


def folder_names(block: Block, names: Sequence[str]) -> list[str]:
    """Safe on every system, and distinct where letter case is not. A well keeps its folder whichever others are run."""

    def stem(name: str) -> str:
        return re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", name))[:_LONGEST_NAME].strip("_-") or "well"

    def folder(name: str) -> str:
        if uses[stem(name).casefold()] == 1 and not _WINDOWS_DEVICES.fullmatch(stem(name)):
            return stem(name)
        # No stem has a tilde, so this is no other well's plain name.
        return f"{stem(name)}~{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"

    uses = Counter(stem(name).casefold() for name in {*block.names, *names})
    return [folder(name) for name in names]


def fingerprint(*parts: Any) -> str:
    """A hash of these values and of our version, by which a finished result is recognised."""
    return str(joblib.hash((mww_plugin.__version__, parts), hash_name="sha1"))


def block_fingerprint(study: Study) -> str:
    """Of what is in memory as well as of the files, since a block may have been edited, or built from tables."""
    block = study.block
    return fingerprint(
        product_digest(),
        sorted(block.hashes.items()),
        block.crs,
        repr(study.settings.as_set()),
        [(fault.name, fault.sealing, fault.geometry.wkb) for fault in block.faults],
        [(surface.name, _sheet_content(surface)) for surface in block.surfaces],
        [_well_fingerprint(well) for well in block.wells],
    )


def _well_fingerprint(well: Well) -> str:
    """Straight from the values, since a basin has thousands of small tables."""
    try:
        logs = well.conditioned.curves.reset_index() if well.log_sources else None
    except InputError as error:
        return str(error)
    head = (well.name, well.datum, well.picks, well.parent, well.tie_on, well.surveyed, well.depth_uncertainty_m)
    history = (well.spud_date, well.end_date, well.bottom_temperature_c, sorted(well.confirmed))
    records = {name: well.cells(name) for name in RECORD_COLUMNS if well.count(name)}
    digest = hashlib.sha256(repr((head, history, records, None if logs is None else list(logs))).encode())
    for values in (*vars(well.path).values(), *(() if logs is None else [logs.to_numpy()])):
        digest.update(values.tobytes())
    return digest.hexdigest()


def _sheet_content(surface: Surface) -> Any:
    try:
        sheet = surface.sheet
    except InputError as error:
        return str(error)
    return repr((sheet.crs, sheet.unit, sheet.down)), [getattr(sheet.nodes, each.name) for each in fields(sheet.nodes)]
