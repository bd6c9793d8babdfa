# The library's tests with assertions, on one SIMD target. Neither build has the program or the GPU.
#
#   make check                the inner loop; ONLY=REGEX picks tests by name
#   make test-sequences       the random call sequences under ASan and UBSan; SEQUENCES says how many
#   make test-many-sequences  many more of them, without the sanitizers, which would take hours
.PHONY: check check-configured test-sequences test-many-sequences
QUICK_TESTS += test-sequences
SLOW_TESTS += test-many-sequences

ONLY ?= .
SEQUENCES ?= 400
TEST_TIMEOUT = 300
CHECK_FLAGS = -O1 -march=native -D_GLIBCXX_ASSERTIONS
CHECK_CONFIGURE = cmake -S . --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DVOLERY_BUILD_TESTS=ON -DVOLERY_BUILD_APP=OFF -DVOLERY_INSTALL=OFF -DVOLERY_WITH_GPU=OFF \
  -DVOLERY_SIMD_DISPATCH=OFF -DVOLERY_TEST_TIMEOUT=$(TEST_TIMEOUT) $(CMAKE_FLAGS)

# $(call run_sequences,BUILD FOLDER)
define run_sequences
cmake --build $1 --parallel $(JOBS) --target test_sequences
VOLERY_SEQUENCES=$(SEQUENCES) ctest --test-dir $1 --parallel $(JOBS) --output-on-failure \
  --no-tests=error --tests-regex '^sequences\.'
endef

check-configured:
	@$(INSTALL) $(LIBRARY_TEST_PACKAGES) ccache
	$(CHECK_CONFIGURE) -B $(BUILD)/check -DCMAKE_CXX_FLAGS_RELEASE='$(CHECK_FLAGS)'

check: check-configured
	cmake --build $(BUILD)/check --parallel $(JOBS)
	ctest --test-dir $(BUILD)/check --parallel $(JOBS) --progress --output-on-failure \
	  --no-tests=error --tests-regex '$(ONLY)'

test-sequences test-many-sequences: TEST_TIMEOUT = 3000
test-many-sequences: SEQUENCES = 10000
test-many-sequences: check-configured
	$(call run_sequences,$(BUILD)/check)

test-sequences:
	@$(INSTALL) $(LIBRARY_TEST_PACKAGES) ccache clang-16 libclang-rt-16-dev
	$(CHECK_CONFIGURE) -B $(BUILD)/sanitized $(CLANG) \
	  -DCMAKE_CXX_FLAGS='$(SANITIZE)' -DCMAKE_CXX_FLAGS_RELEASE='$(CHECK_FLAGS) -g1'
	$(call run_sequences,$(BUILD)/sanitized)
