# The library's tests with assertions, on one SIMD target. Neither build has the program or the GPU.
#
#   make check           the inner loop; ONLY=REGEX picks tests by name
#   make test-sequences  the random call sequences under ASan and UBSan; SEQUENCES says how many
.PHONY: check test-sequences test-many-sequences
QUICK_TESTS += test-sequences
SLOW_TESTS += test-many-sequences

ONLY ?= .
SEQUENCES ?= 400
CHECK_FLAGS = -O1 -march=native -D_GLIBCXX_ASSERTIONS
CHECK_CONFIGURE = cmake -S . --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DVOLERY_BUILD_TESTS=ON -DVOLERY_BUILD_APP=OFF -DVOLERY_INSTALL=OFF -DVOLERY_WITH_GPU=OFF \
  -DVOLERY_SIMD_DISPATCH=OFF $(CMAKE_FLAGS)

check:
	@$(INSTALL) $(LIBRARY_TEST_PACKAGES) ccache
	$(CHECK_CONFIGURE) -B $(BUILD)/check -DCMAKE_CXX_FLAGS_RELEASE='$(CHECK_FLAGS)'
	cmake --build $(BUILD)/check --parallel $(JOBS)
	ctest --test-dir $(BUILD)/check --parallel $(JOBS) --progress --output-on-failure \
	  --no-tests=error --tests-regex '$(ONLY)'

test-many-sequences: SEQUENCES = 10000
test-sequences test-many-sequences:
	@$(INSTALL) $(LIBRARY_TEST_PACKAGES) ccache clang-16 libclang-rt-16-dev
	$(CHECK_CONFIGURE) -B $(BUILD)/sanitized $(CLANG) \
	  -DCMAKE_CXX_FLAGS='$(SANITIZE)' -DCMAKE_CXX_FLAGS_RELEASE='$(CHECK_FLAGS) -g1'
	cmake --build $(BUILD)/sanitized --parallel $(JOBS) --target test_sequences
	VOLERY_SEQUENCES=$(SEQUENCES) ctest --test-dir $(BUILD)/sanitized --parallel $(JOBS) \
	  --output-on-failure --no-tests=error --tests-regex '^sequences\.'
