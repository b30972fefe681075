"""What the Python API takes for a block and for a well."""

from os import PathLike, fspath
from typing import TypeAlias

from mww_plugin.block.block import Block
from mww_plugin.block.well import Well
from mww_plugin.formats.folder.opening import open_block

BlockSource: TypeAlias = Block | str | PathLike[str]


def as_block(source: BlockSource) -> Block:
    """The block itself, or the one in this folder."""
    return source if isinstance(source, Block) else open_block(fspath(source))


def as_block_with(source: BlockSource, well: str | Well) -> tuple[Block, str]:
    """The block and the well's name. A `Well` that the block does not hold is added, or replaces its namesake."""
    block = as_block(source)
    if not isinstance(well, Well):
        return block, well
    return block if well in block else block.with_well(well), well.name
