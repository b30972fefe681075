#!/bin/sh
# Runs a Windows program in the Wine that install.sh prepares: run.sh PROGRAM [ARGUMENT...]
set -eu

WINEPREFIX=$(realpath "${WINDOWS:-build/windows}")/prefix
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
# numpy needs Microsoft's own ucrtbase. The rest would open windows, or offer downloads.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY PYTHONPATH PYTHONDONTWRITEBYTECODE XDG_CACHE_HOME

# Python cannot start on the files or terminals that Wine hands it, so it gets pipes.
exec bash -o pipefail -c 'true | "$@" 2>&1 | cat' - "${WINE:-/usr/lib/wine/wine64}" "$@"
