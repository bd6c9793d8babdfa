# clang-format and clang-tidy on the C and C++, and ruff on the Python.
.PHONY: lint-native format-native lint-ruff format-ruff
lint: lint-native lint-ruff
format: format-native format-ruff

NATIVE_SOURCES = $(wildcard \
  $(shell git ls-files --cached --others --exclude-standard '*.[ch]' '*.[ch]pp' '*.cu'))
RUFF = ruff==0.17.8

# clang-tidy reads each folder as one file, since its time goes on the standard library's headers.
# TIDY=src/io, say, checks one folder alone.
TIDY ?=

lint-native:
	@$(INSTALL) $(TEST_PACKAGES) git python3 clang-16 clang-format-16 clang-tidy-16
	@clang-format-16 --dry-run --Werror $(NATIVE_SOURCES)
	@cmake -S . -B $(BUILD)/lint --log-level=WARNING -DVOLERY_BUILD_TESTS=ON \
	  -DVOLERY_UNITY_BUILD=ON -DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16
	python3 tools/tidy.py --jobs $(JOBS) $(BUILD)/lint $(TIDY)

format-native:
	@$(INSTALL) git clang-format-16
	@clang-format-16 -i $(NATIVE_SOURCES)

lint-ruff: $(VENV)
	@$(PIP_INSTALL) $(RUFF)
	$(VENV_BIN)/ruff format --check --quiet
	$(VENV_BIN)/ruff check --quiet

format-ruff: $(VENV)
	@$(PIP_INSTALL) $(RUFF)
	$(VENV_BIN)/ruff check --select I --fix --quiet
	$(VENV_BIN)/ruff format --quiet

# Not a part of `make lint`, since it needs micromamba.
.PHONY: lint-workflow
SLOW_TESTS += lint-workflow
lint-workflow: | $(NEWEST)
	$(NEWEST)/bin/actionlint
