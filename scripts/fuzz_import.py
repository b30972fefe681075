"""Feed damaged files to `mww import`, one parser at a time. Needs Linux or macOS.

A case is a seed with a few random changes, and goes through a whole dry run. It must end in a report or an InputError
within the limits of time and memory. A slip of ours that a reader has turned into an InputError counts as a crash too.
The first case of each kind of crash is saved, and the same --seed gives the same cases.
"""

import argparse
import faulthandler
import io
import json
import multiprocessing
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter, defaultdict
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests" / "support")]

from fuzz_seeds import BLOCK, TARGETS  # noqa: E402

import mww_plugin as mww  # noqa: E402

Files = dict[str, bytes]
MEMORY, REAL_BYTES = 4 << 30, 20_000
SLIPS = (TypeError, AttributeError, LookupError, NameError, ArithmeticError, MemoryError)
NUMBERS = [*map(str, (0, -0.0, 1, -1, 2, 0.5, 90, 180, 360, 999, -999.25, 99999999, 2**32, 1e-300, 1e308, -1e99))]
NUMBERS += ["1e999", "nan", "inf", "1,5", "1.2.3", "²", "٣"]
NUMBERS += ["", "9" * 400, "9" * 5000, "0." + "0" * 400 + "1"]
MARKS = [*"\0\t\r\n \"',;:.|#!@~()[]{}<>=/\\-°\x1a\x85\u2028\ufeff", "../x", "=1+1", "ft", "m", "TD", "Seabed"]
VALUES = [None, True, 0, -1, 1e308, 10**400, float("nan"), "", "x", ":", [], [None], [[]], {}, {"": None}]


def mutate(content: bytes, chance: random.Random) -> bytes:
    """The content with a few random changes that suit its format."""
    if zipfile.is_zipfile(io.BytesIO(content)) and chance.random() < 0.9:
        return _mutate_member(content, chance)
    for _ in range(chance.choice((1, 1, 1, 2, 3, 8))):
        change = chance.choice((_bytes,) if b"\0\0" in content else (_bytes, _lines, _word, _word, _column))
        if content.startswith((b"[", b"{")) and chance.random() < 0.7:
            change = _json
        elif content.startswith(b"<") and chance.random() < 0.8:
            change = _xml
        content = change(content or b" ", chance)
    return content


def _bytes(content: bytes, chance: random.Random) -> bytes:
    at, size = chance.randrange(len(content)), chance.choice((1, 1, 2, 4, 8))
    head, tail = content[:at], content[at:]
    over = chance.choice((chance.randbytes(size), b"\0" * size, b"\xff" * size))
    inserted = chance.choice(MARKS).encode() * chance.choice((1, 1, 1, 2, 20_000))
    others = (head, head + tail[size:], head + inserted + tail, head + tail[:size] * 3000 + tail)
    return (
        head + over + tail[size:] if chance.random() < (0.85 if b"\0\0" in content else 0.2) else chance.choice(others)
    )


def _lines(content: bytes, chance: random.Random) -> bytes:
    lines = content.splitlines(keepends=True)
    at, other = chance.randrange(len(lines)), chance.choice(lines)
    middle = chance.choice(([], [other], [other, lines[at]], [lines[at]] * 50, [lines[at].rstrip()]))
    return b"".join(lines[:at] + middle + lines[chance.choice((at + 1, at + 1, at + 5, len(lines))) :])


def _word(content: bytes, chance: random.Random) -> bytes:
    words = list(re.finditer(rb"-?[\w.]+|$", content))
    word = chance.choice(words)
    new = chance.choice((chance.choice(NUMBERS).encode(), chance.choice(words)[0], b"-" + word[0]))
    return content[: word.start()] + new + content[word.end() :]


def _column(content: bytes, chance: random.Random) -> bytes:
    """The same change in every line, as a whole column that is empty or constant."""
    place, new = chance.randrange(8), chance.choice(NUMBERS[:-3]).encode()
    lines = [re.split(rb"((?<![\w-])-?\d[\d.]*)", line) for line in content.splitlines(keepends=True)]
    start = chance.choice((0, chance.randrange(len(lines))))
    for parts in lines[start:]:
        if len(parts) > 2 * place + 1:
            parts[2 * place + 1] = new
    return b"".join(map(b"".join, lines))


def _json(content: bytes, chance: random.Random) -> bytes:
    try:
        root = [json.loads(content)]
    except (ValueError, RecursionError):
        return content
    slots: list[tuple[Any, Any]] = [(root, 0)]
    for holder, key in slots:
        if isinstance(value := holder[key], dict | list):
            slots += [(value, each) for each in (value if isinstance(value, dict) else range(len(value)))]
    (holder, key), (other, other_key) = chance.choice(slots), chance.choice(slots)
    holder[key] = chance.choice((chance.choice(VALUES), json.loads(json.dumps(other[other_key]))))
    return json.dumps(root[0]).encode()


def _xml(content: bytes, chance: random.Random) -> bytes:
    """Another text or attribute, or an element that is lost or doubled. The result is still well formed."""
    values = list(re.finditer(rb'(?<=>)[^<>]+(?=<)|(?<==")[^"]*|$', content))
    elements = list(re.finditer(rb"<(\w+)[ >](?=(.*?</\1>))", content[:50_000]))[1:]
    if elements and chance.random() < 0.3:
        found = chance.choice(elements)
        start, end = found.start(), found.end(2)
        return content[:start] + content[start:end] * chance.choice((0, 2)) + content[end:]
    value, new = chance.choice(values), chance.choice((chance.choice(NUMBERS).encode(), chance.choice(values)[0]))
    return content[: value.start()] + new + content[value.end() :]


def _mutate_member(content: bytes, chance: random.Random) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = chance.choice([name for name in old.namelist() if "theme" not in name])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), chance) if name == chosen else old.read(name))
    return packed.getvalue()


def seeds_of(target: str, real: Path | None = None) -> list[Files]:
    """Our own, and then the start of up to as many real files."""
    write, pattern = TARGETS[target]
    seeds: dict[str, Files] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        for path in sorted(Path(folder).iterdir()):
            seeds[path.stem][path.name] = path.read_bytes()
    paths = sorted(real.glob(pattern)) if real and pattern else []
    chosen = random.Random(0).sample(paths, min(len(paths), len(seeds)))
    starts = ((path.name, path.read_bytes()[:REAL_BYTES]) for path in chosen)
    return [*seeds.values(), *({name: start[: start.rfind(b"\n") + 1]} for name, start in starts)]


def write_files(folder: Path, files: Files) -> None:
    """In place of all that the folder held."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def dry_run(files: Files, scratch: Path) -> Any:
    """The report of importing these files into a small block."""
    write_files(scratch / "block", {name: text.encode() for name, text in BLOCK.items()})
    write_files(scratch / "case", files)
    options = {"conflicts": "replace", "crs": "EPSG:23031", "depth_unit": "m"}
    return mww.import_files(scratch / "case", scratch / "block", dry_run=True, **options)


_hidden: list[BaseException] = []


def _prepare_worker() -> None:
    def note_cause(self: Exception, *arguments: object) -> None:
        cause = sys.exception()
        if isinstance(cause, SLIPS) and "mww_plugin" in traceback.extract_tb(cause.__traceback__)[-1].filename:
            _hidden.append(cause)
        Exception.__init__(self, *arguments)

    mww.InputError.__init__ = note_cause
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    faulthandler.enable()
    for clock in (signal.SIGPROF, signal.SIGALRM):
        faulthandler.register(clock, chain=True)


def _try(files: Files, scratch: Path, limit: float) -> tuple[str, str]:
    """The outcome, and the traceback of a crash. Either clock ends the process, even inside a library."""
    signal.setitimer(signal.ITIMER_PROF, limit)
    signal.setitimer(signal.ITIMER_REAL, 60 * limit)
    _hidden.clear()
    try:
        report = dry_run(files, scratch)
        report.summary()
        outcome = "refused" if report.stops else "read"
    except mww.InputError:
        outcome = "refused"
    except Exception as error:
        _hidden.insert(0, error)
    for error in _hidden:
        place = [each for each in traceback.extract_tb(error.__traceback__) if "mww_plugin" in each.filename][-1]
        name = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        return name, "".join(traceback.format_exception(error))
    return outcome, ""


def fuzz(target: str, options: argparse.Namespace, scratch: Path) -> Counter[str]:
    """Counts the outcomes of one target's cases, and saves the first of each kind of crash."""
    seeds, outcomes = seeds_of(target, options.real), Counter[str]()
    for seed in seeds:  # loads the libraries, which each worker then inherits
        dry_run(seed, scratch)
    end = time.monotonic() + options.seconds
    while time.monotonic() < end:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _prepare_worker) as worker:
            outcome = ""
            while time.monotonic() < end and not outcome.startswith("hang"):
                number = outcomes.total()
                chance = random.Random(f"{options.seed} {target} {number}")
                files = dict(chance.choice(seeds))
                name = chance.choice(sorted(files))
                files[name] = mutate(files[name], chance)
                try:
                    outcome, trace = worker.submit(_try, files, scratch, options.limit).result()
                except BrokenProcessPool:
                    outcome, trace = f"hang-or-abort-{number}", "Its stack was written to standard error."
                outcomes[outcome] += 1
                if trace and outcomes[outcome] == 1:
                    saved = options.out / f"{target}-{outcome}"
                    write_files(saved, files)
                    saved.with_suffix(".txt").write_text(trace, encoding="utf-8", errors="replace")
                    print(f"{target}: case {number} is saved in {saved}", flush=True)
    return outcomes


def main() -> None:
    """Exits with 1 if any case crashed or hung."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=f"Any of {', '.join(TARGETS)}.")
    parser.add_argument("--seconds", type=float, default=600, help="For each target.")
    parser.add_argument("--limit", type=float, default=5, help="The CPU seconds after which a case is a hang.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--real", type=Path, help="A folder of real files; see docs/testing.md.")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "fuzz", help="Where crashes are saved.")
    options, failures = parser.parse_args(), 0
    for target in options.targets:
        before = sum(os.times()[:4])
        with tempfile.TemporaryDirectory() as scratch:
            tempfile.tempdir = scratch  # so that a worker that is killed leaves nothing behind
            outcomes = fuzz(target, options, Path(scratch))
            tempfile.tempdir = None
        failed = outcomes.total() - outcomes["read"] - outcomes["refused"]
        failures += failed
        print(
            f"{target}: {outcomes.total()} cases in {options.seconds:.0f} s ({sum(os.times()[:4]) - before:.0f} s of"
            f" CPU): {outcomes['read']} read, {outcomes['refused']} refused, {failed} crashed or hung",
            flush=True,
        )
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
