"""Saving a picture. One that was drawn before from the same numbers costs neither drawing nor loading matplotlib."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mww_plugin.common.cache import remembered
from mww_plugin.common.units import UnitSystem


def save_picture(picture: str, view: Mapping[str, Any], units: UnitSystem, path: Path) -> None:
    def png() -> bytes:
        from mww_plugin.plots import draw, save_png

        save_png(draw(picture, view, units), stream := io.BytesIO())
        return stream.getvalue()

    path.write_bytes(remembered("picture", (picture, view, units), png))
