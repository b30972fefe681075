"""What the readers of a package's wells, faults and horizons share."""

from collections.abc import Iterable, Iterator

from mww_plugin.common.errors import InputError
from mww_plugin.formats.resqml.package import Node, PackageError
from mww_plugin.importing.found import Item, Skipped


def whole(what: str, items: Iterable[Item]) -> Iterator[Item]:
    """All of one object's items, or else the reason for none, so that the other objects are still read."""
    try:
        yield from list(items)
    except PackageError:
        raise
    except InputError as error:
        yield Skipped(what, str(error))


def feature_name(node: Node, link: str = "RepresentedInterpretation") -> str:
    """What people call the thing that this object shows: its feature's title, failing that the nearest one."""
    interpretation = node.linked(link)
    titles = (
        interpretation.text("InterpretedFeature/Title") if interpretation else "",
        node.title if link == "Interpretation" else "",
        node.text(f"{link}/Title"),
        node.title,
    )
    return next((title for title in titles if title.lower() not in ("", "unknown")), "")
