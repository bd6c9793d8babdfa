# The WebAssembly build.
#
#   make web   the page, $(BUILD)/web/index.html
#   make js    the JavaScript package's module and types, in bindings/web/dist
.PHONY: web js wasm-configure test-web lint-web format-web
test: test-web
lint: lint-web
format: format-web

WEB = bindings/web
WASM = $(BUILD)/wasm
WASM_BUILD = cmake --build $(WASM) --parallel $(JOBS) --target
NODE_TOOLS = $(WEB)/node_modules/.package-lock.json
NODE_BIN = $(WEB)/node_modules/.bin
PRETTIER = $(NODE_BIN)/prettier --print-width 100 --log-level warn \
  '$(WEB)/{.,src,page,tests}/*.{js,ts}' 'examples/web/*.js'

# Node from elsewhere than Debian brings its own npm, which Debian's would remove.
$(NODE_TOOLS): $(WEB)/package-lock.json
	@command -v npm >/dev/null || $(INSTALL) npm
	cd $(WEB) && npm ci --no-audit --no-fund --ignore-scripts --dry-run=false --loglevel=error

wasm-configure:
	@command -v emcmake >/dev/null || $(INSTALL) emscripten
	@$(INSTALL) $(BUILD_PACKAGES) libglm-dev
	@emcmake cmake -S $(WEB) -B $(WASM) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

js: wasm-configure $(NODE_TOOLS)
	$(WASM_BUILD) module
	node $(WEB)/bundle.js module $(WASM) $(WEB)/dist/volery.js
	$(NODE_BIN)/tsc --project $(WEB)/src --noCheck
	@cp LICENSE $(WEB)/dist/

web: wasm-configure $(NODE_TOOLS)
	$(WASM_BUILD) page
	node $(WEB)/bundle.js page $(WASM) $(BUILD)/web/index.html

# CHROMIUM names another browser program.
test-web:
	@$(INSTALL) googletest $(if $(CHROMIUM),,chromium)
	@$(MAKE) --no-print-directory wasm-configure
	$(WASM_BUILD) module page same_bits
	@$(MAKE) --no-print-directory js web
	VOLERY_BUILD=$(abspath $(BUILD)) node --test $(WEB)/tests/*.test.js

lint-web: wasm-configure $(NODE_TOOLS)
	@$(INSTALL) python3 clang-tidy-16
	$(PRETTIER) --check
	$(NODE_BIN)/eslint --config $(WEB)/eslint.config.js --max-warnings 0 .
	$(NODE_BIN)/tsc --project $(WEB)
	python3 tools/tidy.py --jobs $(JOBS) $(WASM)/tidy $(WEB)

format-web: $(NODE_TOOLS)
	$(PRETTIER) --write
