"""OSDU records: Well, Wellbore, WellboreTrajectory, WellboreMarkerSet and WellLog, with their sample files."""

import re
from collections import Counter
from collections.abc import Iterator

from mww_plugin.common.errors import InputError
from mww_plugin.importing.found import Item, Skipped
from mww_plugin.importing.source import Source

FORMAT = "OSDU records"
_SIGNATURE = re.compile(r'"[^"\s]{0,200}:((master-data|reference-data|work-product[a-z-]{0,10}|dataset)--|Manifest:\d)')
_IN_SERVICE_OF_OTHERS = ("File", "WorkProduct")


def recognise(source: Source) -> float:
    """JSON that holds an OSDU kind or id."""
    text = source.start_text.lstrip()
    return bool(text.startswith(("{", "[")) and _SIGNATURE.search(text))


def read(source: Source) -> Iterator[Item]:
    """A record that cannot be read is skipped, and the others are taken."""
    from mww_plugin.importing.osdu import components, heads, trajectories
    from mww_plugin.importing.osdu.catalog import Catalog, is_stub
    from mww_plugin.importing.osdu.records import read_records

    readers = {
        "Well": heads.read_well,
        "Wellbore": heads.read_wellbore,
        "WellboreTrajectory": trajectories.read_trajectory,
        "WellboreMarkerSet": components.read_markers,
        "WellLog": components.read_log,
        "PPFGDataset": components.pass_over_window,
    }
    records = read_records(source.path)
    if not records:
        raise InputError("it holds no OSDU record with a kind and data. It may be a schema, or a search for ids alone.")
    catalog = Catalog.of(source)
    if stubs := [catalog.name(record) for record in records if is_stub(record)]:
        yield Skipped(f"wellbores {', '.join(stubs)}"[:200], "their records hold only a name.")
    for record in records:
        if record.entity in readers and not is_stub(record):
            try:
                yield from readers[record.entity](record, catalog, source)
            except InputError as error:
                yield Skipped(record.label, str(error))
    unread = Counter(record.entity for record in records if record.entity not in readers)
    for entity, count in unread.items():
        if not entity.startswith(_IN_SERVICE_OF_OTHERS):
            yield Skipped(f"{count} {entity} record{'s' if count > 1 else ''}", "a block has no use for that kind.")
