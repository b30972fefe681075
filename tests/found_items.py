"""What one of the import's readers finds in a file."""

from mww_plugin.formats.sources import choose_reader
from mww_plugin.formats.sources.found import Note, Skipped
from mww_plugin.formats.sources.source import Source, Supplied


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
        return "\n".join(
            [*(f"{each.what}: {each.cause}" for each in self.all(Skipped)), *(each.message for each in self.all(Note))]
        )
