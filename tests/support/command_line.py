"""The installed `mww` command, and stand-ins for the engine's Python."""

import os
import subprocess
import sys
from pathlib import Path

import mww_plugin


def run(*arguments):
    command = [Path(sys.executable).with_name("mww"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def python_running(folder, code):
    """A program that runs this code on the mww_plugin under test, whatever arguments it is given."""
    root, script = Path(mww_plugin.__file__).parents[1], folder / "stand_in.py"
    script.write_text(f"import sys\nsys.path.insert(0, {str(root)!r})\n{code}", "utf-8")
    program, start = (folder / "python.bat", "@") if os.name == "nt" else (folder / "python", "#!/bin/sh\nexec ")
    program.write_text(f'{start}"{sys.executable}" -I "{script}"\n')
    program.chmod(0o755)
    return program
