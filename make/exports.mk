# Reads each export back with its own ecosystem's reader, and runs the manual's examples.
.PHONY: test-exports
test-all: test-exports

EXPORT_READERS = usd-core==26.11 ase==3.30.0 numpy==2.4.6
GLTF_READERS = tests/exports/node_modules/.package-lock.json

$(GLTF_READERS): tests/exports/package-lock.json
	@command -v npm >/dev/null || $(INSTALL) npm
	cd tests/exports && npm ci --no-audit --no-fund --ignore-scripts --dry-run=false --loglevel=error

test-exports: all $(VENV) $(GLTF_READERS)
	@$(PIP_INSTALL) --no-compile $(EXPORT_READERS) $(PYTEST)
	PATH="$(abspath $(BUILD)):$$PATH" $(VENV_BIN)/python -m pytest -q -p no:cacheprovider tests/exports
