# Reads each export back with its own ecosystem's reader.
.PHONY: export-readers test-exports test-blender
SLOW_TESTS += test-blender
QUICK_TESTS += test-exports

EXPORT_READERS = usd-core==26.11 ase==3.30.0 numpy==2.4.6
GLTF_READERS = tests/exports/node_modules/.package-lock.json

$(GLTF_READERS): tests/exports/package-lock.json
	@command -v npm >/dev/null || $(INSTALL) npm
	cd tests/exports && npm ci --no-audit --no-fund --ignore-scripts --dry-run=false --loglevel=error

export-readers: $(VENV) $(GLTF_READERS)
	@$(PIP_INSTALL) --no-compile $(EXPORT_READERS) $(PYTEST)

test-exports: all export-readers
	PATH="$(abspath $(BUILD)):$$PATH" $(VENV_BIN)/python -m pytest -q -p no:cacheprovider tests/exports

# bpy is Blender as a module. It needs one version of Python and its own NumPy, so it is kept apart.
BLENDER_ENV = $(BUILD)/blender
test-blender: all
	@$(INSTALL) python3-venv libxi6 libxkbcommon0 libxrender1 libxfixes3 libxxf86vm1 libsm6 libgl1
	python3 -m venv $(BLENDER_ENV)
	$(BLENDER_ENV)/bin/pip install --quiet --disable-pip-version-check bpy==5.0.1 ase==3.30.0 $(PYTEST)
	PATH="$(abspath $(BUILD)):$$PATH" $(BLENDER_ENV)/bin/python -m pytest -q -p no:cacheprovider tests/blender
