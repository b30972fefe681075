"""Time maps, batches and large blocks, with lasio in the same run. Linux.

    python scripts/benchmarks/benchmark_many.py [map] [basin_map] [batch] [planned] [scale] [--seed N]

`scale` generates its blocks from the seed. The other parts need tampen, sleipner and north_sea under MWW_REAL_DATA.
Each figure is one new process, start included, with none of the product's work cached. Memory counts its children too.
"""

import argparse
import io
import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from benchmark import MWW, READ_LOGS, cpu_of_children, report, run

import mww_plugin
from mww_plugin.example import build_field, write_block

Command = Sequence[object]
ROOT = Path(__file__).parents[2]
PARTS = ("map", "basin_map", "batch", "planned", "scale")
QGIS = shutil.which("qgis_process.bin") or shutil.which("qgis_process")


def megabytes_of_children() -> float:
    """Proportional set sizes, in which a page that processes share counts once."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_full_info().pss
    return total / 1e6


def cold(command: Command, scratch: Path) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    for name in ("mww", "out"):
        shutil.rmtree(scratch / name, ignore_errors=True)
    with ThreadPoolExecutor(1) as pool:
        job, peak = pool.submit(run, command, scratch), 0.0
        while wait([job], 1.0).not_done:
            peak = max(peak, megabytes_of_children())
        return job.result()[0], max(peak, job.result()[1])


def cpu_since(before: float, name: str) -> str:
    """QGIS does not wait for its engine, whose time is then not counted."""
    return "" if "qgis" in name else f"CPU {cpu_of_children() - before:.0f} s"


def in_python(code: str, block: Path, scratch: Path) -> Command:
    start = "import sys, mww_plugin as mww; block, out = mww.open_block(sys.argv[1]), sys.argv[2]"
    return [sys.executable, "-c", f"{start}; {code}", block, scratch / "out"]


def in_processing(algorithm: str, block: Path, scratch: Path, *values: str) -> dict[str, Command]:
    """With the checkout's plugin in a clean profile. Empty without QGIS."""
    if not QGIS:
        return {}
    profile = scratch / "qgis"
    variables = ["QT_QPA_PLATFORM=offscreen", f"QGIS_CUSTOM_CONFIG_PATH={profile}", f"MWW_PYTHON={sys.executable}"]
    qgis = ["env", "-u", "VIRTUAL_ENV", f"PATH={Path(QGIS).parent}:/usr/bin:/bin", *variables, QGIS]
    if not profile.exists():
        run([sys.executable, ROOT / "scripts/build_zip.py", profile], scratch)
        shutil.unpack_archive(next(profile.glob("*.zip")), profile / "profiles/default/python/plugins")
        run([*qgis, "plugins", "enable", "mww_plugin"], scratch)
    values = (f"BLOCK={block}", f"OUTPUT_FOLDER={scratch / 'out'}", *values)
    return {"  qgis_process": [*qgis, "run", f"mww:{algorithm}", "--", *values]}


def whole_map(block: Path, scratch: Path) -> None:
    read = [sys.executable, "-c", READ_LOGS, *block.glob("logs/*.las")]
    lasio = statistics.median(run(read, scratch)[0] for _ in range(5))
    report(f"lasio alone, starting and reading {block.name}'s logs", f"{lasio:.2f} s")
    jobs = {
        "mww map, 50 by 50 at the top of Brent": [MWW, "map", block, "--top", "Brent", "--out", scratch / "out"],
        "  Python": in_python("mww.map_block(block, 'Brent').save(out)", block, scratch),
        **in_processing("map", block, scratch, "TOP=Brent"),
    }
    for name, command in jobs.items():
        before = cpu_of_children()
        seconds, megabytes = cold(command, scratch)
        figures = f"{seconds:.1f} s, {seconds / lasio:.1f} times, {megabytes:.0f} MB"
        report(name, figures, cpu_since(before, name))


def whole_batch(block: Path, scratch: Path) -> None:
    """The runs one by one share a cache, as a user's would."""
    names = mww_plugin.open_block(block).names
    shutil.rmtree(scratch / "mww", ignore_errors=True)
    folders = {name: scratch / "alone" / str(number) for number, name in enumerate(names)}
    alone = sum(run([MWW, "predict", block, "--target", name, "--out", folders[name]], scratch)[0] for name in names)
    report(f"mww predict, {block.name}'s {len(names)} wells one by one", f"{alone:.1f} s")
    jobs = {
        "mww batch": [MWW, "batch", block, "--out", scratch / "out"],
        "  Python": in_python("mww.batch(block, out)", block, scratch),
        **in_processing("batch", block, scratch),
    }
    for name, command in jobs.items():
        seconds, _ = cold(command, scratch)
        same = sum(
            (scratch / "out" / row.folder / "profile.csv").read_bytes()
            == (folders[row.well] / "profile.csv").read_bytes()
            for row in pd.read_csv(scratch / "out/summary.csv").itertuples()
        )
        report(name, f"{seconds:.1f} s, {seconds / alone:.2f} of that", f"{same} of {len(names)} profiles identical")


def basin_map(block: Path, scratch: Path) -> None:
    command = [MWW, "map", block, "--depth", "3500m", "--cells", 30, "--out", scratch / "out"]
    seconds, megabytes = cold(command, scratch)
    cells = pd.read_csv(scratch / "out/cells.csv").masked.isna().sum()
    report(f"mww map of {block.name}, 30 by 30 at 3,500 m", f"{seconds:.1f} s, {cells} cells, {megabytes:.0f} MB")


def planned_wells(block: Path, seed: int, scratch: Path, count: int = 200) -> None:
    """Each lies about 1 km from a drilled well that is drawn at random, so few share their surroundings."""
    opened, generator, points = mww_plugin.open_block(block), np.random.default_rng(seed), scratch / "spots.geojson"
    heads = np.array([(well.path.x[0], well.path.y[0]) for well in opened.wells])
    places = (generator.choice(heads, count, replace=False) + generator.normal(0, 1000, (count, 2))).round().tolist()
    features = [
        {"type": "Feature", "properties": {"well": f"P{number}"}, "geometry": {"type": "Point", "coordinates": place}}
        for number, place in enumerate(places)
    ]
    crs = {"type": "name", "properties": {"name": opened.crs}}
    points.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))
    spots = f"[mww.Spot(f'P{{number}}', *place) for number, place in enumerate({places})]"
    jobs = {
        "  Python": in_python(f"mww.batch(block, out, targets={spots}, tables_only=True)", block, scratch),
        **in_processing("batch", block, scratch, f"WELLS={points}", "TABLES_ONLY=true"),
    }
    print(f"A batch of {count} planned wells in {block.name}, tables only")
    for name, command in jobs.items():
        before = cpu_of_children()
        seconds, megabytes = cold(command, scratch)
        done = (pd.read_csv(scratch / "out/summary.csv").status == "ok").sum()
        report(name, f"{seconds:.1f} s, {megabytes:.0f} MB, {done} ok", cpu_since(before, name))


def resample(folder: Path, times: int) -> None:
    """The generator's LAS files, with `times` as many samples between the same depths."""
    for path in folder.glob("logs/*.las"):
        header, _, data = path.read_text().partition("~ASCII\n")
        table = pd.read_csv(io.StringIO(data), sep=r"\s+", header=None, na_values=["-999.25"]).to_numpy()
        md = np.linspace(table[0, 0], table[-1, 0], times * (len(table) - 1) + 1)
        finer = np.nan_to_num(np.column_stack([np.interp(md, table[:, 0], curve) for curve in table.T]), nan=-999.25)
        header = header.replace("0.5 : Step", f"{0.5 / times} : Step")
        np.savetxt(path, finer, fmt="%8.3f", header=f"{header}~ASCII", comments="")


def scale(seed: int, scratch: Path) -> None:
    small, wide, dense = (scratch / name for name in ("20 wells", "200 wells", "10 times the samples"))
    for folder, wells in ((small, 20), (wide, 200)):
        folder.mkdir()
        write_block(folder, build_field(seed=seed, drilled_wells=wells))
    resample(shutil.copytree(small, dense), 10)

    def jobs(block: Path) -> dict[str, Command]:
        out = ("--out", scratch / "out")
        return {
            "mww predict": [MWW, "predict", block, "--target", "P1", *out],
            "predict() in Python, not saved": in_python("mww.predict(block, 'P1')", block, scratch),
            "mww batch of four wells": [MWW, "batch", block, "--targets", "P1,C1,C2,C3", *out],
            "mww map, 16 by 16": [MWW, "map", block, "--top", "S4-1", "--cells", 16, "--reach", 3000, *out],
        }

    for name, command in jobs(small).items():
        base, megabytes = cold(command, scratch)
        report(f"{name}, {small.name} of seed {seed}", f"{base:.1f} s, {megabytes:.0f} MB")
        for block in (wide, dense):
            seconds, megabytes = cold(jobs(block)[name], scratch)
            figures = f"{seconds:.1f} s, {seconds / base:.1f} times, {megabytes:.0f} MB"
            report(f"  {block.name}", figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--seed", type=int, default=23)
    options, real = parser.parse_args(), os.environ.get("MWW_REAL_DATA", "")
    if set(options.parts) - set(PARTS) or (set(options.parts) != {"scale"} and not real):
        parser.error(f"the parts are {', '.join(PARTS)}, and all but the last need MWW_REAL_DATA")
    with tempfile.TemporaryDirectory() as name:
        scratch, blocks = Path(name), Path(real, "data/blocks").resolve()
        run(
            [sys.executable, "-c", "import mww_plugin.workflows.many.batch, mww_plugin.plots"], scratch
        )  # the font list
        print(f"{os.cpu_count()} cores")
        if "map" in options.parts:
            whole_map(blocks / "tampen", scratch)
        if "basin_map" in options.parts:
            basin_map(blocks / "north_sea", scratch)
        if "planned" in options.parts:
            planned_wells(blocks / "north_sea", options.seed, scratch)
        if "batch" in options.parts:
            whole_batch(blocks / "sleipner", scratch)
        if "scale" in options.parts:
            scale(options.seed, scratch)


if __name__ == "__main__":
    main()
