"""Write bcryptprimitives.dll into a folder. What is built with Rust, such as pydantic, needs it, and Wine 8 has none.

It holds no code. Its one export, ProcessPrng, is forwarded to the function of advapi32 that does the same. The layout
is that of Microsoft's PE format, with one section whose place in memory is its place in the file.
"""

import struct
import sys
from pathlib import Path

NAME, PAGE = "bcryptprimitives.dll", 0x1000


def exports() -> bytes:
    """The export directory, its three tables of one entry each, and their texts."""
    texts = [text.encode().ljust(32, b"\0") for text in (NAME, "ProcessPrng", "advapi32.SystemFunction036")]
    addresses, names, ordinals, library, function, forwarded = (PAGE + at for at in (40, 44, 48, 52, 84, 116))
    directory = struct.pack("<12x7I", library, 1, 1, 1, addresses, names, ordinals)
    return directory + struct.pack("<IIH2x", forwarded, function, 0) + b"".join(texts)


def headers(size: int) -> bytes:
    """Those of a 64-bit DLL whose only section is an export directory of `size` bytes."""
    dos = struct.pack("<2s58xI", b"MZ", 64)
    file = struct.pack("<4sHH12xHH", b"PE", 0x8664, 1, 240, 0x2022)
    image = struct.pack("<H22xQII8xH6xII4xHH36xI", 0x20B, 0x180000000, PAGE, PAGE, 6, 2 * PAGE, PAGE, 3, 0x140, 16)
    directories = struct.pack("<II120x", PAGE, size)
    section = struct.pack("<8s4I12xI", b".edata", size, PAGE, PAGE, PAGE, 0x40000040)
    return dos + file + image + directories + section


if __name__ == "__main__":
    table = exports()
    (Path(sys.argv[1]) / NAME).write_bytes(headers(len(table)).ljust(PAGE, b"\0") + table.ljust(PAGE, b"\0"))
