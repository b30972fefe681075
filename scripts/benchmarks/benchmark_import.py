"""Time and memory of importing synthetic wells, against lasio and pandas merely reading the same files.

Each well has a LAS file of 20,000 rows and 8 curves, a Petrel trace of 150 stations, 20 tops and 30 mud weights.
Each figure is from a process of its own, and includes loading the libraries.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

LIBRARIES = """
import pathlib, sys, lasio, pandas
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    if path.suffix == ".las":
        lasio.read(path)
    else:
        pandas.read_csv(path, comment="#", sep="," if path.suffix == ".csv" else r"\\s+")
"""
IMPORT = "import sys; from mww_plugin.cli import main; sys.argv[1:1] = ['import', '--into', sys.argv.pop()]; main()"
CURVES = {"GR.gAPI": 70, "DT.us/ft": 100, "DTS.us/ft": 200, "RHOB.g/cm3": 2.3, "NPHI.v/v": 0.3, "RD.ohm.m": 2}
CURVES |= {"CALI.in": 12.5, "BS.in": 12.25}


def write_wells(folder: Path, count: int) -> None:
    folder.mkdir()
    md = 200 + 0.1524 * np.arange(20_000)
    values = np.array(list(CURVES.values())) * np.random.default_rng(0).normal(1, 0.03, (len(md), len(CURVES)))
    data = io.StringIO()
    np.savetxt(data, np.column_stack([md, values]), fmt="%10.4f")
    heads, tops = ["Well,Easting,Northing,EPSG,RKB (m),Water depth (m),TD (m)"], ["Well,Formation,MD (m)"]
    mud = ["Well,Depth (m),Mud weight (ppg)"]
    for number in range(count):
        well, x, y = f"W-{number + 1}", 430_000 + 500 * (number % 20), 6_470_000 + 500 * (number // 20)
        header = f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nSTRT.m {md[0]} :\nSTOP.m {md[-1]:.4f} :\nSTEP.m 0.1524 :\n"
        header += f"NULL. -999.25 :\nWELL. {well} :\n~Curve\nDEPT.m :\n" + "".join(f"{each} :\n" for each in CURVES)
        (folder / f"{well}.las").write_text(f"{header}~A\n{data.getvalue()}")
        stations = "".join(f"{22 * step:.2f} {0.1 * step:.2f} {number % 360:.2f}\n" for step in range(150))
        trace = f"# WELL TRACE FROM PETREL\n# WELL NAME: {well}\n# DEPTH (Z, TVD) GIVEN IN m-UNITS\nMD INCL AZIM_GN\n"
        (folder / f"{well}.dev").write_text(trace + stations)
        heads.append(f"{well},{x},{y},23031,25,90,3300")
        tops += [f"{well},Unit {step},{200 + 150 * step + number % 40}" for step in range(20)]
        mud += [f"{well},{200 + 100 * step},{9 + step / 10:.1f}" for step in range(30)]
    for name, lines in (("heads", heads), ("picks", tops), ("mud weights", mud)):
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def measure(code: str, *arguments: Path) -> tuple[float, float, float]:
    """Seconds on the clock and on the processor, and the peak of memory in MB."""
    start = time.perf_counter()
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.DEVNULL, env=environment) as job:
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        raise SystemExit("A run failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wells", type=int, nargs="*", default=[10, 100])
    print("wells  libraries s (CPU)  import s (CPU)  ratio (CPU)  libraries MB  import MB")
    for count in parser.parse_args().wells:
        with tempfile.TemporaryDirectory() as scratch:
            files, block = Path(scratch, "files"), Path(scratch, "block")
            write_wells(files, count)
            plain, ours = measure(LIBRARIES, files), measure(IMPORT, files, block)
            if len(list(block.glob("logs/*.las"))) != count:
                raise SystemExit("The import lost logs.")
        print(
            f"{count:5}  {plain[0]:9.1f} ({plain[1]:5.1f})  {ours[0]:6.1f} ({ours[1]:5.1f})"
            f"  {ours[0] / plain[0]:4.2f} ({ours[1] / plain[1]:4.2f})  {plain[2]:12.0f}  {ours[2]:9.0f}"
        )


if __name__ == "__main__":
    main()
