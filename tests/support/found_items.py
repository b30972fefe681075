"""What one of the import's readers finds in a file."""

import pandas as pd

from mww_plugin.importing.found import Finished, FoundRows, Later, Note, Skipped
from mww_plugin.importing.source import Source, Supplied
from mww_plugin.importing.sources import choose_reader


class Found:
    def __init__(self, path, *neighbours, general=None, **own):
        facts = Supplied({name.replace("_", "-"): value for name, value in own.items()})
        source = Source(path, facts, Supplied(general or {}), (path, *neighbours))
        self.items = list(choose_reader(source)[0].read(source))

    def all(self, kind):
        return [item for item in self.items if isinstance(item, kind)]

    def one(self, kind):
        (item,) = self.all(kind)
        return item

    @property
    def remarks(self):
        return remarks(self.items)


def found_in(path, block=None, **facts):
    """With what the reader finds later, on the wells of this block."""
    items = Found(path, **facts).items
    finished = Finished(block, lambda name: block[name] if name in block.names else None)
    return items + [each for item in items if isinstance(item, Later) for each in item.work(finished)]


def velocities(items, well):
    return pd.DataFrame(
        [row for each in items if isinstance(each, FoundRows) and each.well == well for row in each.rows]
    )


def remarks(items):
    skipped = [f"{each.what}: {each.cause}" for each in items if isinstance(each, Skipped)]
    return "\n".join(skipped + [each.message for each in items if isinstance(each, Note)])
