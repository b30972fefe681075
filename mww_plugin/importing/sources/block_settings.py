"""Another block's settings.toml."""

from collections.abc import Iterator

from mww_plugin.importing.found import Item, SettingsFile
from mww_plugin.importing.source import Recognition, Source

FORMAT = "Block settings"


def recognise(source: Source) -> Recognition:
    """By its name."""
    return Recognition.SURE if source.path.name.lower() == "settings.toml" else Recognition.NO


def read(source: Source) -> Iterator[Item]:
    """It is checked now, and copied later."""
    from mww_plugin.formats.folder.settings_file import read_settings

    read_settings(source.path)
    yield SettingsFile(source.path)
