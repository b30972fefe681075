#!/usr/bin/env bash
# Runs a Windows program in the Wine that install.sh prepares: run.sh PROGRAM [ARGUMENT...]
set -euo pipefail

WINEPREFIX=$(realpath "${WINDOWS:-build/windows}")/prefix
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
# numpy needs Microsoft's own ucrtbase. The rest would open windows, or offer downloads.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY PYTHONPATH PYTHONDONTWRITEBYTECODE XDG_CACHE_HOME

wine=${WINE_FOLDER:-/usr/lib/wine}

# Python cannot start on the files or terminals that Wine hands it, so it gets pipes.
true | {
    status=0
    "$wine/wine64" "$@" || status=$?
    "$wine/wineserver" --kill || true  # what is left running in this prefix would hold the pipe open
    exit $status
} 2>&1 | cat
