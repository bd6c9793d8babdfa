# `make bench` times Volery beside its peers, and rewrites the figures of docs/reference/performance.md.
# PARTS names the parts to run, and ARGS has further flags: ARGS=--help lists both.
.PHONY: bench bench-gpu bench-peers bench-node bench-python test-bench lint-bench format-bench
QUICK_TESTS += test-bench
lint: lint-bench
format: format-bench

PARTS ?=
if_part = $(if $(PARTS),$(if $(filter $(1),$(PARTS)),$(2)),$(2))

# Debian's GROMACS is compiled for SSE4.1 alone. conda-forge's has AVX2, and is the fairer peer.
CONDA_GROMACS = $(if $(shell command -v micromamba),$(BUILD)/bench/gromacs/bin/gmx)
YARDSTICK_SOURCE = $(wildcard $(VOLERY_SHARED)/yardstick/yardstick.cpp)
YARDSTICK = $(if $(YARDSTICK_SOURCE),$(call if_part,density,$(BUILD)/bench/yardstick))
BENCH_CONFIGURE = cmake -S bench -B $(BUILD)/bench --log-level=WARNING \
  -DCMAKE_BUILD_TYPE=Release -Dvolery_DIR=$(abspath $(BUILD))
BENCH_NPM = cd bench/node && \
  npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
BENCH_PRETTIER = $(NODE_BIN)/prettier --print-width 100 --log-level warn 'bench/node/*.js'

bench: all $(VENV) $(YARDSTICK) $(call if_part,peers tree,bench-peers) \
    $(call if_part,node,bench-node) $(call if_part,python,bench-python) \
    $(call if_part,edits graph,python)
	@$(PIP_INSTALL) $(filter matplotlib=%,$(PYTHON_EXTRAS)) scipy==1.17.1
	$(VENV_BIN)/python -m bench --build $(BUILD) $(addprefix --yardstick ,$(YARDSTICK)) \
	  $$(test -x "$(CONDA_GROMACS)" && echo --gromacs $(CONDA_GROMACS)) $(PARTS) $(ARGS)

# CuPy comes in a package for each version of CUDA, and is of use only with NVIDIA's driver.
CUPY ?= $(if $(shell command -v nvidia-smi),'cupy-cuda12x[ctk]')
bench-gpu: all $(VENV)
	@$(INSTALL) mesa-vulkan-drivers
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_gpu_counts
	-$(BUILD)/apps/volery_gpu_counts
	@$(PIP_INSTALL) numpy $(CUPY)
	$(VENV_BIN)/python -m bench.gpu --build $(BUILD) $(ARGS)

# A peer that can't be installed is skipped, so these recipes go on after such a failure.
bench-peers: all
	-@$(INSTALL) libnanoflann-dev
	$(BENCH_CONFIGURE)
	cmake --build $(BUILD)/bench
	-@test -x "$(CONDA_GROMACS)" || { test -n "$(CONDA_GROMACS)" && \
	  micromamba create -qy -p $(abspath $(BUILD))/bench/gromacs -c conda-forge 'gromacs=*=nompi_h*'; \
	  } || $(INSTALL) gromacs
	-@command -v npm >/dev/null || $(INSTALL) npm
	-@$(BENCH_NPM)

bench-node:
	@$(MAKE) --no-print-directory js || rm -f $(WEB)/dist/volery.js
	-@$(BENCH_NPM)

bench-python: python
	-@$(PIP_INSTALL) mesa==3.3.1 networkx==3.6.1

$(BUILD)/bench/yardstick: $(YARDSTICK_SOURCE)
	@mkdir -p $(@D)
	$(CXX) -std=c++20 -O3 -mavx2 -mpopcnt -ffp-contract=off $< -o $@

test-bench: all $(VENV)
	@$(PIP_INSTALL) --no-compile $(filter matplotlib=%,$(PYTHON_EXTRAS)) $(PYTEST)
	VOLERY_BUILD=$(BUILD) $(VENV_BIN)/python -m pytest -q -p no:cacheprovider bench/tests

# clang-format, ruff and eslint reach bench/ from the other parts' targets.
lint-bench: all $(VENV) bindings/web/node_modules/.package-lock.json
	@$(INSTALL) libnanoflann-dev clang-tidy-16
	$(BENCH_CONFIGURE)
	python3 tools/tidy.py $(BUILD)/bench bench
	@$(PIP_INSTALL) --no-compile $(PYTHON_EXTRAS) $(MYPY)
	MYPYPATH=bindings/python $(VENV_BIN)/mypy --cache-dir $(PYTHON_BUILD)/mypy \
	  bench/*.py bench/gpu/*.py bench/python/*.py
	@$(BENCH_NPM)
	$(BENCH_PRETTIER) --check
	$(NODE_BIN)/tsc --project bench/node

format-bench: bindings/web/node_modules/.package-lock.json
	$(BENCH_PRETTIER) --write
