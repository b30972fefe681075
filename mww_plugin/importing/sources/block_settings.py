"""Another block's settings.toml."""

from collections.abc import Iterator

from mww_plugin.formats.folder.settings_file import read_settings
from mww_plugin.importing.found import Item, SettingsFile
from mww_plugin.importing.source import Source

FORMAT = "Block settings"


def recognise(source: Source) -> float:
    """By its name."""
    return source.path.name.lower() == "settings.toml"


def read(source: Source) -> Iterator[Item]:
    """It is checked now, and copied later."""

    read_settings(source.path)
    yield SettingsFile(source.path)
