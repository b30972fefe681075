"""The installed `mww` command."""

import subprocess
import sys
from pathlib import Path


def run(*arguments):
    command = [Path(sys.executable).with_name("mww"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)
