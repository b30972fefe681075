#!/bin/sh
# Takes the pictures in docs/images again. Run it from the checkout, after `make test-qgis` has set things up.
set -eu

sh scripts/in_qgis.sh scripts/take_screenshots.py
THEME="Night Mapping" sh scripts/in_qgis.sh scripts/take_screenshots.py
scratch=$(mktemp -d)
.venv/bin/mww example "$scratch/block"
.venv/bin/mww predict "$scratch/block" --target P1 --out "$scratch/result"
cp "$scratch/result/window.png" "${IMAGES:-docs/images}"
.venv/bin/mww predict "$scratch/block" --target P2 --out "$scratch/surprise"
.venv/bin/mww predict "$scratch/block" --target C2 --drilled-to 3300 --out "$scratch/update"
cp "$scratch/surprise/seismic.png" "$scratch/update/look_ahead.png" "${IMAGES:-docs/images}"
.venv/bin/mww map "$scratch/block" --top S4-2 --out "$scratch/map"
cp "$scratch/map/map.png" "${IMAGES:-docs/images}"
.venv/bin/mww plan "$scratch/block" --target P1 --out "$scratch/plan"
.venv/bin/python -c 'import sys, pypdfium2; pypdfium2.PdfDocument(sys.argv[1])[0].render(1.4).to_pil().save(sys.argv[2])' \
    "$scratch/plan/report.pdf" "${IMAGES:-docs/images}/report.png"
rm -r "$scratch"
# A palette keeps them small, but would band the map.
.venv/bin/python - "${IMAGES:-docs/images}"/*.png <<'PYTHON'
import sys
from PIL import Image

for path in (each for each in sys.argv[1:] if not each.endswith("map.png")):
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
PYTHON
