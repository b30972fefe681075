"""Another block's settings.toml."""

from collections.abc import Iterator

from mww_plugin.formats.sources.found import Item, SettingsFile
from mww_plugin.formats.sources.source import Match, Source

FORMAT = "Block settings"


def recognise(source: Source) -> Match:
    return Match.SURE if source.path.name.lower() == "settings.toml" else Match.NO


def read(source: Source) -> Iterator[Item]:
    from mww_plugin.formats.settings_file import read_settings

    read_settings(source.path)
    yield SettingsFile(source.path)
