# The slow checks of `make test-full`: the same bits from other compilers, libraries and machines,
# and the sanitizers. Each has a build folder of its own under $(PORTS).
PORTABILITY = test-clang test-clang-cl test-debug test-newest-gcc test-newest-clang test-aarch64 \
  test-aarch64-newest test-windows test-macos-aarch64 test-macos-x86_64 test-tsan test-asan \
  test-debian-bookworm test-debian-trixie
.PHONY: $(PORTABILITY)
SLOW_TESTS += $(PORTABILITY)

PORTS = $(abspath $(BUILD))/portability
CLANG = -DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16
# Also builds the program, whose files must equal those of this machine's.
WITH_PROGRAM = -DEXPECTED_PROGRAM=$(abspath $(BUILD))/volery

# $(call compile,SOURCE FOLDER,CMAKE FLAGS) builds in the folder named after the target, and
# `check` also tests there.
define compile
cmake -S $1 -B $(PORTS)/$@ --log-level=WARNING -DCMAKE_BUILD_TYPE=Release $2
cmake --build $(PORTS)/$@ --parallel $(JOBS)
endef
define check
$(compile)
ctest --test-dir $(PORTS)/$@ --parallel $(JOBS) --output-on-failure --no-tests=error
endef

test-clang:
	@$(INSTALL) $(BUILD_PACKAGES) googletest clang-16
	$(call check,tests/portability,$(CLANG) -DONLY='*')

test-debug:
	@$(INSTALL) $(BUILD_PACKAGES) googletest
	$(call check,tests/portability,-DCMAKE_BUILD_TYPE=Debug -DONLY='*Golden*')

# There is no Windows SDK here, so this compiles a file with no headers, and reads its assembly.
test-clang-cl:
	@$(INSTALL) $(BUILD_PACKAGES) clang-tools-16 llvm-16 lld-16
	$(call check,tests/portability/fusing,-DCMAKE_SYSTEM_NAME=Windows \
	  -DCMAKE_CXX_COMPILER=clang-cl-16 -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)

test-newest-gcc: COMPILERS = -DCMAKE_C_COMPILER=$(NEWEST)/bin/gcc -DCMAKE_CXX_COMPILER=$(NEWEST)/bin/g++
test-newest-clang: COMPILERS = -DCMAKE_C_COMPILER=$(NEWEST)/bin/clang \
  -DCMAKE_CXX_COMPILER=$(NEWEST)/bin/clang++
test-newest-gcc test-newest-clang: export DEVICE = gpu
test-newest-gcc test-newest-clang: all | $(NEWEST)
	@$(INSTALL) googletest mesa-vulkan-drivers
	$(call check,tests/portability,$(COMPILERS) $(WITH_NEWEST) $(WITH_PROGRAM) -DONLY='*' \
	  -DVOLERY_WITH_GPU=ON)

test-aarch64-newest: LIBRARIES = $(WITH_NEWEST)
test-aarch64-newest: | $(NEWEST)
test-aarch64 test-aarch64-newest: export QEMU_LD_PREFIX = /usr/aarch64-linux-gnu
test-aarch64 test-aarch64-newest:
	@$(INSTALL) $(BUILD_PACKAGES) googletest g++-aarch64-linux-gnu qemu-user
	$(call check,tests/portability,-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
	  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
	  -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 $(LIBRARIES) -DONLY='*Golden*:*Rounding*:Simd*')

test-windows: export WINEPREFIX = $(PORTS)/wine
test-windows: export WINEDEBUG = -all
# Wine needn't offer to download .NET and a browser.
test-windows: export WINEDLLOVERRIDES = mscoree,mshtml=
test-windows: all | $(HIGHWAY) $(UTF8PROC)
	@$(INSTALL) $(BUILD_PACKAGES) googletest g++-mingw-w64-x86-64-posix wine wine64
	@# Two tests that both found no Wine folder would race to make it.
	@mkdir -p $(WINEPREFIX) && wine wineboot --init
	$(call check,tests/portability,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
	  -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix \
	  -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
	  -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_SHARED_LINKER_FLAGS=-static \
	  -DCMAKE_CROSSCOMPILING_EMULATOR=wine $(WITH_HIGHWAY) $(WITH_UTF8PROC) $(WITH_PROGRAM) \
	  -DONLY='*' -DVOLERY_WITH_GPU=ON)

# These are compiled and linked, but nothing here can run them.
test-macos-aarch64 test-macos-x86_64: test-macos-%: $(VENV) | $(HIGHWAY) $(NEWEST)
	@$(INSTALL) $(BUILD_PACKAGES) googletest llvm-16
	@$(PIP_INSTALL) $(ZIG)
	$(call compile,tests/portability,--toolchain $(CURDIR)/cmake/zig-macos.cmake \
	  -DCMAKE_SYSTEM_PROCESSOR=$* -DZIG_PYTHON=$(VENV_BIN)/python $(WITH_NEWEST) $(WITH_HIGHWAY))

# The README's two commands, from nothing. They test the last commit, and need root.
test-debian-bookworm test-debian-trixie: test-debian-%:
	@$(INSTALL) mmdebstrap git
	@mkdir -p $(PORTS)
	tools/in-fresh-debian.sh $* $(PORTS)/$@ 'make run; make test'

test-tsan:
	@$(INSTALL) $(BUILD_PACKAGES) googletest clang-16 libclang-rt-16-dev
	$(call check,tests/portability,$(CLANG) -DCMAKE_C_FLAGS=-fsanitize=thread \
	  -DCMAKE_CXX_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1' \
	  -DONLY='*HostsJobs*:*Stepping*:ThreadPool*')

SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all
# The C examples call into C++, so they need its runtime and the checks that go with it.
CXX_RUNTIME = -fsanitize-link-c++-runtime -Wl,--no-as-needed -lstdc++
# Freed memory that is held back counts toward the peaks that some tests measure.
test-asan: export ASAN_OPTIONS = quarantine_size_mb=16
test-asan: export LSAN_OPTIONS = suppressions=$(CURDIR)/tests/portability/leaks.txt:print_suppressions=0
test-asan:
	@$(INSTALL) $(TEST_PACKAGES) clang-16 libclang-rt-16-dev
	$(call check,.,$(CLANG) -DVOLERY_BUILD_TESTS=ON -DVOLERY_TEST_TIMEOUT=3000 \
	  -DCMAKE_C_FLAGS='$(SANITIZE)' -DCMAKE_EXE_LINKER_FLAGS='$(CXX_RUNTIME)' \
	  -DCMAKE_CXX_FLAGS='$(SANITIZE)' -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1')
