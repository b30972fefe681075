"""Synthetic LAS and DLIS files, written by hand so that no library's habits hide a fault."""

import struct

import numpy as np

CURVES = ("DEPT.m", "DT.us/ft", "RHOB.g/cm3", "GR.gAPI")
DEPTHS = np.arange(1000.0, 1100.0, 0.25)
VALUES = np.column_stack([DEPTHS, 120 + 9 * np.sin(DEPTHS), 2.2 + np.cos(DEPTHS) / 20, 60 + DEPTHS % 7]).round(4)


def lines(values=VALUES, delimiter=" "):
    return [delimiter.join(f"{value:.4f}" for value in row) for row in values]


def las(rows=None, curves=CURVES, *, version="2.0", wrap="NO", null="-999.25", well="WELL. A-1 : WELL", more=""):
    header = f"~Version\nVERS. {version} :\nWRAP. {wrap} :\n~Well\nNULL. {null} :\n{well}\n{more}"
    return header + "\n".join(["~Curve", *(f"{each} :" for each in curves), "~A", *(rows or lines())]) + "\n"


def _ident(text):
    return bytes([len(text)]) + text.encode("latin-1")


def _name(text):
    return b"\x01\x00" + _ident(text)


def _segment(kind, body, *, explicit=True):
    """A visible record with one logical record segment, padded to an even length."""
    padding = max(12 - len(body), 2) + (len(body) + max(12 - len(body), 2)) % 2
    body += bytes([padding]) * padding
    segment = struct.pack(">HBB", len(body) + 4, 0x81 if explicit else 0x01, kind) + body
    return struct.pack(">HBB", len(segment) + 4, 0xFF, 1) + segment


def _attribute(value):
    """Text, a number with its unit, a whole number, or a list of channels' names."""
    if value is None:
        return b"\x00"
    if isinstance(value, str):
        return b"\x25\x13" + _ident(value)
    if isinstance(value, tuple):
        return b"\x27\x07" + _ident(value[1]) + struct.pack(">d", value[0])
    if isinstance(value, int):
        return b"\x25\x0f" + bytes([value])
    return b"\x2d" + bytes([len(value)]) + b"\x17" + b"".join(map(_name, value))


def _set(kind, title, labels, objects):
    template = b"".join(b"\x30" + _ident(label) for label in labels)
    rows = b"".join(b"\x70" + _name(name) + b"".join(map(_attribute, values)) for name, values in objects.items())
    return _segment(kind, b"\xf0" + _ident(title) + template + rows)


def logical_file(well, frames, **parameters):
    """`frames` has each frame's index type, and its channels' units and values by their names."""
    channels = {
        name: (2, unit, values.shape[1] if values.ndim > 1 else 1)
        for _, held in frames.values()
        for name, (unit, values) in held.items()
    }
    parts = [
        _set(0, "FILE-HEADER", ["ID"], {"0": ["synthetic"]}),
        _set(1, "ORIGIN", ["WELL-NAME"], {"ORIGIN": [well]}),
        _set(5, "PARAMETER", ["VALUES"], {name: [value] for name, value in parameters.items()}),
        _set(3, "CHANNEL", ["REPRESENTATION-CODE", "UNITS", "DIMENSION"], channels),
        _set(
            4, "FRAME", ["INDEX-TYPE", "CHANNELS"], {name: (index, [*held]) for name, (index, held) in frames.items()}
        ),
    ]
    for name, (_, held) in frames.items():
        for number, row in enumerate(np.column_stack([values for _, values in held.values()]), 1):
            body = _name(name) + struct.pack(">H", 0x8000 | number) + row.astype(">f4").tobytes()
            parts.append(_segment(0, body, explicit=False))
    return b"".join(parts)


def dlis(*logical_files):
    return b"   1V1.00RECORD 8192" + b"synthetic".ljust(60) + b"".join(logical_files)
