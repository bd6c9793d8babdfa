# A front for CMake that first installs the system packages that a target needs.
#
#   make            build the program, build/volery
#   make run        show a built-in scene; SCENE and ARGS choose another, and its flags
#   make check      test the library quickly, with assertions
#   make test       test the library and the program
#   make test-all   the same, and every binding, the page and Godot
#   make test-full  the same, and the slow tests too; it resumes where it has stopped
#   make lint       check formatting, style and types
#   make format     reformat the sources
#   make bench      time Volery beside other software, and rewrite docs/reference/performance.md
#   make package    build a .deb and a tarball
#   make web        build the web page, build/web/index.html
#   make site       build the manual as a site, build/site/index.html
#
# Each file in make/ adds the targets and packages of one part.

BUILD ?= build
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
# An optional folder with real meshes and tracks in data/. Tests that need them skip without it.
export VOLERY_SHARED ?= $(abspath ../shared)

INSTALL = tools/install-packages.sh
BUILD_PACKAGES = g++ cmake ninja-build pkg-config libhwy-dev libfmt-dev libfast-float-dev \
  libtomlplusplus-dev libutfcpp-dev libcli11-dev nlohmann-json3-dev libstb-dev \
  libhowardhinnant-date-dev libutf8proc-dev libvulkan-dev spirv-headers meshoptimizer-source
APP_PACKAGES = $(BUILD_PACKAGES)
LIBRARY_TEST_PACKAGES = $(BUILD_PACKAGES) libgtest-dev libgmock-dev librapidcheck-dev \
  libtinyobjloader-dev
TEST_PACKAGES = $(APP_PACKAGES) $(LIBRARY_TEST_PACKAGES) mesa-vulkan-drivers vulkan-validationlayers

# Only a new build folder takes its generator from here, so one made by plain CMake works too.
export CMAKE_GENERATOR ?= Ninja
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

# The targets share one build folder, and each of them uses all cores already.
.NOTPARALLEL:
.PHONY: all test test-all test-limits test-full lint format

all:
	@$(INSTALL) $(APP_PACKAGES)
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_cli

QUICK_TESTS = test
SLOW_TESTS = test-limits

test:
	@$(INSTALL) $(TEST_PACKAGES)
	$(CONFIGURE) -DVOLERY_BUILD_TESTS=ON
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --progress --output-on-failure --no-tests=error

# The tests that take too long for `make test`.
test-limits: test
	$(BUILD)/tests/test_limits --gtest_also_run_disabled_tests --gtest_filter='*.DISABLED_*'

include $(sort $(wildcard make/*.mk))

test-all: $(QUICK_TESTS)

test-full:
	@$(INSTALL) git python3
	python3 tools/resume_tests.py $(BUILD)/test-full $(QUICK_TESTS) $(SLOW_TESTS)
