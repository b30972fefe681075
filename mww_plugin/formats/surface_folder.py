"""The block's surfaces/ folder."""

from pathlib import Path

from mww_plugin.block.surface import Surface


def find_surfaces(folder: Path | None, crs: str, hashes: dict[str, str]) -> tuple[Surface, ...]:
    return ()
