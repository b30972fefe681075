#!/bin/sh
# Takes the pictures in docs/images again. Run it from the checkout, after `make test-qgis` has set things up.
set -eu

sh scripts/in_qgis.sh scripts/take_screenshots.py
THEME="Night Mapping" sh scripts/in_qgis.sh scripts/take_screenshots.py
# A palette keeps them small.
.venv/bin/python - "${IMAGES:-docs/images}"/*.png <<'PYTHON'
import sys
from PIL import Image

for path in sys.argv[1:]:
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
PYTHON
