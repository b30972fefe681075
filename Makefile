# Each target does its own set-up on Debian or Ubuntu.
.PHONY: demo setup test test-engine test-qgis test-qgis-conda test-windows test-windows-short lint zip qgis docker-test test-packages qgis-packages

BIN := .venv/bin
INSTALL := sh scripts/install_packages.sh
QGIS_PYTHON ?= /usr/bin/python3
DOCKER ?= docker
QGIS_VERSION ?= 3.40
CONDA_QGIS ?= build/qgis-$(QGIS_VERSION)
export WINDOWS ?= build/windows
TESTS ?= $(addprefix --ignore=tests/,learning/test_cnn_training.py learning/test_lstm.py test_packaging.py)
WINE_PYTEST := bash scripts/wine/run.sh $(WINDOWS)/venv/Scripts/python.exe -m pytest -p no:cacheprovider
export OPENBLAS_NUM_THREADS ?= 1

demo: .venv/.engine
	test -d demo/block || $(BIN)/mww example demo/block
	$(BIN)/mww predict demo/block --target P1 --out demo/result

setup: .venv/.everything

test: test-engine test-qgis

test-engine: setup
	@$(INSTALL) git fonts-wqy-microhei fonts-tlwg-loma-ttf fonts-lohit-deva
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# QGIS must find its own python3 first on PATH.
test-qgis: .venv/.training test-packages
	env -u VIRTUAL_ENV PATH="$(dir $(QGIS_PYTHON)):/usr/bin:/bin" MWW_PYTHON="$(CURDIR)/$(BIN)/python" \
		$(QGIS_PYTHON) -m pytest tests/qgis

# The same in conda-forge's build of another version.
test-qgis-conda: .venv/.training $(CONDA_QGIS)/bin/qgis
	@$(INSTALL) xvfb xauth fonts-dejavu-core
	env -u VIRTUAL_ENV -u PYTHONPATH MWW_PYTHON="$(CURDIR)/$(BIN)/python" \
		micromamba run --prefix $(CONDA_QGIS) python -m pytest tests/qgis

# Windows' own Python and wheels, under Wine. It has neither TensorFlow nor git. TESTS chooses other tests.
test-windows: $(WINDOWS)/.training
	$(WINE_PYTEST) $(TESTS)

test-windows-short: $(WINDOWS)/.installed
	$(WINE_PYTEST) tests/platforms tests/worker/test_worker.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/find_circles.py
	$(BIN)/python scripts/check_zip.py

zip: .venv/.engine
	$(BIN)/python scripts/build_zip.py $(PUBLISHER)

qgis: demo qgis-packages
	sh scripts/open_qgis.sh "$$($(BIN)/python scripts/build_zip.py)" $(QGIS_OPTIONS)

docker-test:
	$(DOCKER) build --tag mww .
	$(DOCKER) run --rm mww

qgis-packages:
	@$(INSTALL) qgis python3-qgis python3-matplotlib python3-pip fonts-dejavu-core

test-packages: qgis-packages
	@$(INSTALL) python3-pytest xvfb xauth

.venv/.engine: pyproject.toml constraints.txt
	@sh scripts/install_engine.sh .
	@touch $@

.venv/.training: pyproject.toml constraints.txt
	@sh scripts/install_engine.sh '.[train]'
	@touch .venv/.engine $@

.venv/.everything: pyproject.toml constraints.txt
	@sh scripts/install_engine.sh '.[cluster,dev,stubs,train]'
	@touch .venv/.engine .venv/.training $@

$(WINDOWS)/.installed: .venv/.everything scripts/wine/install.sh
	sh scripts/wine/install.sh
	@touch $@

$(WINDOWS)/.training: $(WINDOWS)/.installed
	sh scripts/wine/add_wheels.sh --extra train
	@touch $@

# With an older sqlite, qgis.core does not load.
$(CONDA_QGIS)/bin/qgis:
	micromamba create --yes --quiet --prefix $(CONDA_QGIS) --override-channels --channel conda-forge \
		qgis=$(QGIS_VERSION) 'sqlite>=3.50' matplotlib-base pytest
