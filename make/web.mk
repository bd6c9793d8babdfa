# The WebAssembly build.
#
#   make web   the page, $(BUILD)/web/index.html
#   make js    the JavaScript package's module and types, in bindings/web/dist
.PHONY: web js wasm-configure wasm-tested test-web lint-web lint-js format-web \
  test-devices
QUICK_TESTS += test-web
SLOW_TESTS += test-devices
lint: lint-web
format: format-web

WEB = bindings/web
WASM = $(BUILD)/wasm
WASM_BUILD = cmake --build $(WASM) --parallel $(JOBS) --target
NODE_TOOLS = $(WEB)/node_modules/.package-lock.json
NODE_BIN = $(WEB)/node_modules/.bin
PRETTIER = $(NODE_BIN)/prettier --print-width 100 --log-level warn \
  '$(WEB)/*.js' '$(WEB)/{src,page,tests}/**/*.{js,ts}' 'examples/web/*.js'

# Node from elsewhere than Debian brings its own npm, which clashes with Debian's.
$(NODE_TOOLS): $(WEB)/package-lock.json
	@command -v npm >/dev/null || $(INSTALL) npm
	cd $(WEB) && npm ci --no-audit --no-fund --ignore-scripts --dry-run=false --loglevel=error

wasm-configure:
	@command -v emcmake >/dev/null || $(INSTALL) emscripten
	@$(INSTALL) $(BUILD_PACKAGES) libglm-dev googletest
	@emcmake cmake -S $(WEB) -B $(WASM) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

js: $(NODE_TOOLS) wasm-configure
	$(WASM_BUILD) module
	node $(WEB)/bundle.js module $(WASM) $(WEB)/dist/volery.js
	$(NODE_BIN)/tsc --project $(WEB)/src --noCheck

web: $(NODE_TOOLS) wasm-configure
	$(WASM_BUILD) page
	node $(WEB)/bundle.js page $(WASM) $(BUILD)/web/index.html

wasm-tested: wasm-configure
	$(WASM_BUILD) module page same_bits

# CHROMIUM=PATH names another Chromium or Chrome than Debian's.
test-web: $(NODE_TOOLS) wasm-tested js web
	@$(if $(CHROMIUM),,$(INSTALL) chromium)
	VOLERY_BUILD=$(abspath $(BUILD)) node --test $(WEB)/tests/*.test.js

# The page's tests again: with a slowed processor, on a phone, and in Firefox.
PAGE_TESTS = node --test --test-concurrency=1 $(WEB)/tests/page*.test.js
test-devices: export VOLERY_BUILD = $(abspath $(BUILD))
test-devices: js web
	@$(INSTALL) chromium firefox-esr xvfb xauth libgl1-mesa-dri
	VOLERY_DEVICE=slow $(PAGE_TESTS)
	VOLERY_DEVICE=phone $(PAGE_TESTS)
	VOLERY_DEVICE=firefox xvfb-run -a $(PAGE_TESTS)

# clang-tidy takes one core, and the other checks the other.
lint-web: $(NODE_TOOLS) wasm-configure
	@$(INSTALL) python3 clang-tidy-16
	python3 tools/tidy.py $(WASM) & \
	  $(MAKE) --no-print-directory lint-js; status=$$?; wait $$! && exit $$status

lint-js: $(NODE_TOOLS)
	$(PRETTIER) --check
	$(NODE_BIN)/eslint --config $(WEB)/eslint.config.js --max-warnings 0 .
	$(NODE_BIN)/tsc --project $(WEB)

format-web: $(NODE_TOOLS)
	$(PRETTIER) --write
