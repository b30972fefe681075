"""Time and peak memory of `mww import` for a synthetic SEG-Y velocity cube, sampled along the example's wells."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from benchmark import MWW, report, run

import mww_plugin

SAMPLES, STEP = 500, 12


def velocity(east, depth):
    return 1700 + 0.5 * depth + 0.01 * east


def write_cube(path, block, gigabytes):
    """An inline at a time, on a grid that is turned by 30 degrees about the wells. Returns the middle's easting."""
    heads = np.array([complex(well.path.x[0], well.path.y[0]) for well in block.wells])
    fields = {"names": ["scalar", "x", "y", "samples"], "offsets": [70, 180, 184, 240]}
    trace = np.dtype({**fields, "formats": [">i2", ">i4", ">i4", (">f4", SAMPLES)]})
    side = int(np.ceil(np.sqrt(gigabytes * 1e9 / trace.itemsize)))
    axis = np.linspace(-1, 1, side) * (np.abs(heads - heads.mean()).max() + 4000)
    binary = np.zeros(200, ">i2")
    binary[[8, 10, 12]] = STEP * 1000, SAMPLES, 5
    text = f"C01 SYNTHETIC INTERVAL VELOCITY IN M/S, DEPTH IN M, {block.crs}"
    with path.open("wb") as file:
        file.write(text.ljust(3200).encode("cp037") + binary.tobytes())
        for across in axis:
            places, line = (axis + 1j * across) * np.exp(1j * np.pi / 6), np.zeros(side, trace)
            line["samples"] = velocity(places.real[:, None], STEP * np.arange(SAMPLES))
            places += heads.mean()
            line["scalar"], line["x"], line["y"] = -100, places.real * 100, places.imag * 100
            file.write(line.tobytes())
    return heads.mean().real


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2.0)
    size = parser.parse_args().gigabytes
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder, cube = mww_plugin.make_example(scratch / "block"), scratch / "cube.sgy"
        (folder / "velocities.csv").unlink(missing_ok=True)
        block = mww_plugin.open_block(folder)
        middle = write_cube(cube, block, size)
        seconds, megabytes = run([MWW, "import", cube, "--into", folder, "--fact", "datum=2000m"], scratch)
        rows, misses = pd.read_csv(folder / "velocities.csv"), []
        for well, own in rows.groupby("well"):
            path, kb = block[well].path, block[well].datum.kb
            truth = velocity(np.interp(own.md_m, path.md, path.x) - middle, path.tvd_at(own.md_m) - kb + 2000)
            misses.append(np.abs(own.velocity_m_s - truth).max())
        report(f"mww import, a {cube.stat().st_size / 1e9:.2f} GB cube along {len(misses)} wells", f"{seconds:.1f} s")
        report("  peak resident memory", f"{megabytes:.0f} MB", "under 500 MB")
        report(f"  largest error in {len(rows):,} rows", f"{max(misses):.1f} m/s")


if __name__ == "__main__":
    main()
