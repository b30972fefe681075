#!/bin/sh
# Opens QGIS in a profile of its own, with the workbench on the example block: open_qgis.sh ZIP [QGIS's options]
set -eu

zip=$1
shift
profile=build/qgis/profiles/default
rm -rf "$profile/python/plugins/mww_plugin"
.venv/bin/python -m zipfile --extract "$zip" "$profile/python/plugins"
mkdir -p "$profile/QGIS"
[ -f "$profile/QGIS/QGIS3.ini" ] || cp scripts/qgis_profile.ini "$profile/QGIS/QGIS3.ini"

# Another environment's python3 first on PATH hangs QGIS.
qgis=$(command -v qgis)
exec env -u VIRTUAL_ENV PATH="$(dirname "$qgis"):/usr/bin:/bin" MWW_PYTHON="$PWD/.venv/bin/python" \
    "$qgis" --profiles-path "$PWD/build/qgis" --noversioncheck --code scripts/show_demo.py "$@"
