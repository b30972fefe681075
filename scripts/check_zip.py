"""Run the two scans by which QGIS's plugin repository blocks an upload: python scripts/check_zip.py [ZIP]

Without a zip it builds one. The site's other rules, on the zip's layout and metadata, are in tests/test_packaging.py.
"""

import json
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from build_zip import build


def findings(folder: Path) -> list[str]:
    """What Bandit, at every severity, and detect-secrets find in an unpacked zip."""

    def report(tool: str, *arguments: str) -> dict:
        done = subprocess.run([sys.executable, "-m", tool, *arguments, "."], cwd=folder, stdout=subprocess.PIPE)
        return json.loads(done.stdout)

    unsafe = report("bandit", "--quiet", "--format", "json", "--recursive")["results"]
    # It ends with status 0 whatever it finds. To verify a finding, it would send it to the service that it looks like.
    secrets = report("detect_secrets", "scan", "--all-files", "--no-verify")["results"]
    return [
        *(f"{each['filename']}:{each['line_number']}: {each['test_id']} {each['issue_text']}" for each in unsafe),
        *(f"{file}:{each['line_number']}: {each['type']}" for file, found in secrets.items() for each in found),
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        with zipfile.ZipFile(sys.argv[1] if sys.argv[1:] else build(Path(scratch), {})) as archive:
            archive.extractall(unpacked := Path(scratch, "unpacked"))
        sys.exit("\n".join(findings(unpacked)) or None)
