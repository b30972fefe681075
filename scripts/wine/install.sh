#!/bin/sh
# Puts Wine, conda-forge's Python for Windows and the pinned Windows wheels into $WINDOWS.
set -eu

if ! command -v micromamba >/dev/null; then
    echo "The Python for Windows comes from conda-forge, which needs micromamba on PATH." >&2
    exit 1
fi
sh scripts/install_packages.sh wine64
: "${WINDOWS:=build/windows}"
wine="bash scripts/wine/run.sh"

rm -rf "$WINDOWS/prefix" "$WINDOWS/python" "$WINDOWS/venv"
mkdir -p "$WINDOWS"
WINDOWS=$(realpath "$WINDOWS")
micromamba create --yes --quiet --prefix "$WINDOWS/python" --platform win-64 --override-channels --channel conda-forge python=3.11
$wine winecfg -v win10
.venv/bin/python scripts/wine/write_bcryptprimitives.py "$WINDOWS/prefix/drive_c/windows/system32"
$wine "$WINDOWS/python/python.exe" -m venv --without-pip "$WINDOWS/venv"
sh scripts/wine/add_wheels.sh --extra cluster --extra dev editables hatchling pip
# By Windows' own pip, which writes mww.exe.
$wine "$WINDOWS/venv/Scripts/python.exe" -m pip install --quiet --no-index --no-deps --no-build-isolation --editable .
