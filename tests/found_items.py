"""Running the reader that a file's content chooses, against a block in memory."""

import pandas as pd

from mww_plugin.formats.sources import choose_reader
from mww_plugin.formats.sources.found import Finished, Later, Note, Rows, Skipped
from mww_plugin.formats.sources.source import Source, Supplied


def found_in(path, block=None, **facts):
    source = Source(path, own=Supplied({name.replace("_", "-"): value for name, value in facts.items()}))
    items = list(choose_reader(source)[0].read(source))
    finished = Finished(block, lambda name: block[name] if name in block.names else None)
    return items + [each for item in items if isinstance(item, Later) for each in item.work(finished)]


def velocities(items, well):
    return pd.DataFrame([row for each in items if isinstance(each, Rows) and each.well == well for row in each.rows])


def remarks(items):
    notes = [each.message for each in items if isinstance(each, Note)]
    return "\n".join(notes + [f"{each.what}: {each.cause}" for each in items if isinstance(each, Skipped)])
