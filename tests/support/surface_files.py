"""A dome that no well of the layered block meets, written as each kind of surface file."""

import numpy as np
import tifffile
from layered_blocks import EAST, NORTH, true_depth

DOME = np.array([EAST + 1000, NORTH + 2000])
X, Y = EAST + np.arange(-1000, 5001, 100.0), NORTH + np.arange(-2500, 6501, 125.0)


def domed(x, y, flat=2000):
    return true_depth(flat, x - EAST) - 150 * np.exp(-(np.hypot(x - DOME[0], y - DOME[1]) ** 2) / 800**2)


def lines_of(values, count, form):
    return ["".join(form % each for each in values[at : at + count]) for at in range(0, len(values), count)]


def zmap(path, depth=domed, comment=""):
    z = np.nan_to_num(depth(*np.meshgrid(X, Y)), nan=1e30)
    header = [f"! {comment}", "@Grid HEADER, GRID, 5", "15, 0.1E+31, , 7, 1"]
    header += [f"{len(Y)}, {len(X)}, {X[0]}, {X[-1]}, {Y[0]}, {Y[-1]}", "0.0, 0.0, 0.0", "@"]
    path.write_text("\n".join(header + [line for column in z[::-1].T for line in lines_of(column, 5, "%15.7E")]))
    return path


def irap(path, depth=domed, angle=0.0):
    origin, count = complex(EAST + 2000, NORTH + 2000) - (7000 + 7000j) * np.exp(1j * np.radians(angle)), 141
    east, north = np.meshgrid(np.arange(count) * 100.0, np.arange(113) * 125.0)
    nodes = origin + (east + 1j * north) * np.exp(1j * np.radians(angle))
    x, y, z = origin.real, origin.imag, np.nan_to_num(depth(nodes.real, nodes.imag), nan=9999900.0)
    header = ["-996 113 100 125", f"{x} {x + 14000} {y} {y + 14000}", f"{count} {angle} {x} {y}", "0 0 0 0 0 0 0"]
    path.write_text("\n".join(header + lines_of(z.ravel(), 6, "%.3f ")))
    return path


def points(path, depth=domed, header="", row="{:.2f} {:.2f} {:.2f}", comma=False, place=lambda x, y: (x, y)):
    x, y = (each.ravel() for each in np.meshgrid(X, Y))
    body = "\n".join(row.format(*each) for each in zip(*place(x, y), depth(x, y), strict=True))
    path.write_text(header + (body.replace(".", ",") if comma else body) + "\n")
    return path


def geotiff(path, depth=domed, epsg=32631, **options):
    keys = (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, epsg)
    tags = [(33550, "d", 3, (100, 125, 0)), (33922, "d", 6, (0, 0, 0, X[0] - 50, Y[-1] + 62.5, 0))]
    tags += [(34735, "H", 16, keys), (42113, "s", 0, "-32768")]
    z = np.nan_to_num(depth(*np.meshgrid(X, Y[::-1])), nan=-32768).astype(np.float32)
    tifffile.imwrite(path, z, extratags=tags, metadata=None, **options)
    return path
