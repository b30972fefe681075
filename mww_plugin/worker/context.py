"""What every request is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mww_plugin.common.progress import Progress

if TYPE_CHECKING:
    from mww_plugin.block.block import Block

Answer = dict[str, Any]


@dataclass(frozen=True)
class Context:
    """`open_block` gives the block in a folder, kept from the last request if it can be."""

    open_block: Callable[[str], "Block"]
    progress: Progress
