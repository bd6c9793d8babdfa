# A front for CMake that first installs the system packages that a target needs.
#
#   make          build the program, build/volery
#   make run      simulate a built-in scene; SCENE and ARGS choose another, and its flags
#   make test     build and run the tests
#   make lint     check the formatting, and run clang-tidy
#   make format   reformat the sources

BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
SCENE ?= classic
ARGS ?=

# Only a new build folder takes its generator from here, so one made by plain CMake works too.
export CMAKE_GENERATOR ?= Ninja
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
SOURCES = $(shell find include src apps tests tools -name '*.cpp' -o -name '*.hpp')

# The targets share one build folder, and each of them uses all cores already.
.NOTPARALLEL:
.PHONY: all run test lint format

all:
	@tools/install-packages.sh build
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_cli

run: all
	$(BUILD)/volery run $(SCENE) $(ARGS)

test:
	@tools/install-packages.sh build test
	$(CONFIGURE) -DVOLERY_BUILD_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --progress --output-on-failure --no-tests=error

lint:
	@tools/install-packages.sh build test format tidy
	@clang-format-16 --dry-run --Werror $(SOURCES)
	$(CONFIGURE) -DVOLERY_BUILD_TESTS=ON
	@echo "clang-tidy-16 on $(words $(filter %.cpp,$(SOURCES))) files"
	@printf '%s\n' $(filter %.cpp,$(SOURCES)) | xargs -n 1 -P $(JOBS) \
	  clang-tidy-16 -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics

format:
	@tools/install-packages.sh format
	@clang-format-16 -i $(SOURCES)
