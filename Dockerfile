# Headless QGIS with the engine and TensorFlow. By default it runs the plugin's tests.
ARG BASE=debian:12
FROM ${BASE}

# For a network on which pip needs other certificates: the path of a bundle mounted during the build.
ARG PIP_CERT
ENV LANG=C.UTF-8 QT_QPA_PLATFORM=offscreen MWW_PYTHON=/opt/mww/.venv/bin/python
WORKDIR /opt/mww

# QGIS comes first, so that a change to the source reuses its layer.
COPY Makefile ./
COPY scripts/install_packages.sh scripts/
RUN sh scripts/install_packages.sh make python3-venv ca-certificates \
    && make test-packages \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb

COPY . .
RUN PIP_NO_CACHE_DIR=1 make .venv/.training zip \
    && python3 -m zipfile --extract dist/*.zip /usr/share/qgis/python/plugins \
    && qgis_process.bin plugins enable mww_plugin

CMD ["make", "test-qgis"]
