#!/bin/sh
# Makes .venv if need be, and installs the checkout into it: install_engine.sh REQUIREMENT
set -eu

at_least() { "$1" -c "import sys; sys.exit(sys.version_info < (3, $2))" 2>/dev/null; }

if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    python=${PYTHON:-python3}
    if ! at_least "$python" 11 || ! "$python" -c "import ensurepip" 2>/dev/null; then
        sh scripts/install_packages.sh python3 python3-venv ca-certificates
        python=/usr/bin/python3
        if ! at_least "$python" 11; then  # Ubuntu 22.04
            sh scripts/install_packages.sh python3.11-venv
            python=python3.11
        fi
    fi
    "$python" -m venv --clear .venv
fi

# The pinned versions have wheels up to Python 3.13.
pins="--constraint constraints.txt"
if at_least .venv/bin/python 14; then pins=; fi
echo "Installing $1 into .venv"
.venv/bin/python -m pip install --quiet $pins --editable "$1"
