# The Python package. `make python` puts it into the environment $(BUILD)/venv, linked against the
# library in $(BUILD). Users install with pip, which test-python-install tries.
.PHONY: python python-configured test-python test-python-install test-python-oldest \
  lint-python
QUICK_TESTS += test-python
SLOW_TESTS += test-python-install test-python-oldest
lint: lint-python

PYTHON_BUILD = $(BUILD)/python
PYTHON_INSTALL_TEST = bindings/python/tests/test_install.py
PYTHON_SITE = $(VENV_BIN)/python -c 'import sysconfig; print(sysconfig.get_path("platlib"))'
PYTHON_EXTRAS = pandas==3.1.2 matplotlib==3.11.2 scipy==1.17.1 tqdm==4.70.2 distributed==2026.11.0
PYTEST = pytest==9.2.0
SCHEMA_READER = jsonschema==4.25.1
MYPY = mypy==2.5.0 scipy-stubs==1.17.1.5 pandas-stubs==3.1.2.261202 types-tqdm==4.70.0.20261217

python-configured: $(VENV)
	@$(INSTALL) $(APP_PACKAGES) python3-dev
	@$(PIP_INSTALL) --no-compile nanobind==3.1.0 numpy==2.4.6
	@ls $(BUILD)/volery-tracks-*.cmake >/dev/null 2>&1 || $(CONFIGURE)
	cmake -S bindings/python -B $(PYTHON_BUILD) --log-level=WARNING --no-warn-unused-cli \
	  -DCMAKE_BUILD_TYPE=Release $(CMAKE_FLAGS) \
	  -Dvolery_DIR=$(abspath $(BUILD)) -DPython_EXECUTABLE=$(VENV_BIN)/python

python: python-configured
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_tracks
	cmake --build $(PYTHON_BUILD) --parallel $(JOBS)
	site=$$($(PYTHON_SITE)) && rm -rf "$$site/volery" && \
	  cmake --install $(PYTHON_BUILD) --prefix "$$site" >/dev/null

# The recorder's tests compare with the program, which also draws its films.
test-python test-python-oldest: export PATH := $(abspath $(BUILD)):$(PATH)
test-python: all python
	@$(INSTALL) mesa-vulkan-drivers
	@$(PIP_INSTALL) --no-compile $(PYTHON_EXTRAS) $(PYTEST) $(SCHEMA_READER)
	$(VENV_BIN)/python -m pytest -q -o cache_dir=$(abspath $(PYTHON_BUILD))/pytest \
	  --ignore $(PYTHON_INSTALL_TEST)

test-python-install: $(VENV)
	@$(INSTALL) $(BUILD_PACKAGES) git python3-dev libglm-dev nlohmann-json3-dev
	@$(PIP_INSTALL) $(PYTEST)
	$(VENV_BIN)/python -m pytest -q -p no:cacheprovider $(PYTHON_INSTALL_TEST)

# The tests again, with the lowest versions that pyproject.toml declares. They need Python 3.11 or older.
test-python-oldest: all python
	python3 -m venv $(PYTHON_BUILD)/oldest
	$(PYTHON_BUILD)/oldest/bin/pip install --quiet --disable-pip-version-check $(PYTEST) $(SCHEMA_READER) tqdm \
	  $$(grep -oE '(numpy|pandas|matplotlib|scipy)>=[0-9.]+' pyproject.toml | sort -u | sed 's/>=/==/')
	cmake --install $(PYTHON_BUILD) --prefix $(PYTHON_BUILD)/oldest/package >/dev/null
	PYTHONPATH=$(abspath $(PYTHON_BUILD))/oldest/package $(PYTHON_BUILD)/oldest/bin/python -m pytest \
	  -q -p no:cacheprovider --ignore $(PYTHON_INSTALL_TEST) --ignore bindings/python/tests/test_dask.py

lint-python: python-configured
	@$(INSTALL) clang-tidy-16
	@$(PIP_INSTALL) --no-compile $(PYTHON_EXTRAS) $(MYPY)
	$(VENV_BIN)/mypy --cache-dir $(PYTHON_BUILD)/mypy bindings/python/volery examples/python \
	  examples/models tools/csharp_declarations.py tools/resume_tests.py
	python3 tools/tidy.py $(PYTHON_BUILD) bindings/python/native
