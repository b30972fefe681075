"""Finding resources/."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """The wheel and the plugin zip carry the folder inside the package; a checkout has it beside the package."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)
