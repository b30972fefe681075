#!/bin/sh
# Adds the pinned Windows wheels to the Python that install.sh prepares: add_wheels.sh [--extra NAME | PACKAGE]...
set -eu

.venv/bin/uv pip install --quiet --python .venv/bin/python --python-version 3.11 --python-platform x86_64-pc-windows-msvc \
    --target "${WINDOWS:-build/windows}/venv/Lib/site-packages" --constraint constraints.txt --requirement pyproject.toml "$@"
