#!/bin/sh
# Runs a script in the real QGIS desktop, on a 1366 by 768 virtual screen and in a clean profile with the plugin's zip.
# From the checkout: [THEME="Night Mapping"] sh scripts/in_qgis.sh SCRIPT
set -eu

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
profile=$home/profiles/default
.venv/bin/python -m zipfile --extract "$(.venv/bin/python scripts/build_zip.py "$home")" "$profile/python/plugins"
mkdir -p "$profile/QGIS"
cp scripts/qgis_profile.ini "$profile/QGIS/QGIS3.ini"
printf '\n[UI]\nUITheme=%s\n' "${THEME:-default}" >>"$profile/QGIS/QGIS3.ini"

# Another environment's python3 first on PATH hangs QGIS.
qgis=$(command -v qgis)
env -u VIRTUAL_ENV -u PYTHONDONTWRITEBYTECODE PATH="$(dirname "$qgis"):/usr/bin:/bin" QT_QPA_PLATFORM=xcb \
    MWW_PYTHON="$PWD/.venv/bin/python" MWW_SCRATCH="$home" XDG_RUNTIME_DIR="$home" PYTHONPATH="$PWD/tests/qgis" \
    XDG_CACHE_HOME="$home/cache" \
    xvfb-run -a -s "-screen 0 1366x768x24 -dpi 96" \
    timeout 600 "$qgis" --profiles-path "$home" --nologo --noversioncheck --code "$1"
