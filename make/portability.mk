# The slow checks of `make test-full`: the same bits from other compilers and machines, and the
# sanitizers. Each has a build folder of its own under $(BUILD)/portability.
PORTABILITY = test-clang test-debug test-aarch64 test-windows test-tsan test-asan
.PHONY: $(PORTABILITY)
test-full: $(PORTABILITY)

CLANG = -DCMAKE_C_COMPILER=clang-16 -DCMAKE_CXX_COMPILER=clang++-16

# $(call check,SOURCE FOLDER,CMAKE FLAGS) builds and tests in the folder named after the target.
define check
cmake -S $1 -B $(BUILD)/portability/$@ --log-level=WARNING -DCMAKE_BUILD_TYPE=Release $2
cmake --build $(BUILD)/portability/$@ --parallel $(JOBS)
ctest --test-dir $(BUILD)/portability/$@ --parallel $(JOBS) --output-on-failure --no-tests=error
endef

test-clang:
	@$(INSTALL) $(BUILD_PACKAGES) googletest clang-16
	$(call check,tests/portability,$(CLANG) -DONLY='*')

test-debug:
	@$(INSTALL) $(BUILD_PACKAGES) googletest
	$(call check,tests/portability,-DCMAKE_BUILD_TYPE=Debug -DONLY='*Golden*')

test-aarch64: export QEMU_LD_PREFIX = /usr/aarch64-linux-gnu
test-aarch64:
	@$(INSTALL) $(BUILD_PACKAGES) googletest g++-aarch64-linux-gnu qemu-user
	$(call check,tests/portability,-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
	  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
	  -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 -DONLY='*Golden*:*Rounding*')

test-windows: export WINEPREFIX = $(abspath $(BUILD))/portability/wine
test-windows: export WINEDEBUG = -all
# Wine needn't offer to download .NET and a browser.
test-windows: export WINEDLLOVERRIDES = mscoree,mshtml=
test-windows:
	@$(INSTALL) $(BUILD_PACKAGES) googletest g++-mingw-w64-x86-64-posix wine wine64
	@# Two tests that both found no Wine folder would race to make it.
	@mkdir -p $(WINEPREFIX) && wine wineboot --init
	$(call check,tests/portability,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
	  -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix \
	  -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
	  -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_SHARED_LINKER_FLAGS=-static \
	  -DCMAKE_CROSSCOMPILING_EMULATOR=wine -DONLY='*')

# ThreadSanitizer can't see how oneTBB synchronizes, so the step runs on a host's plain threads.
test-tsan:
	@$(INSTALL) $(BUILD_PACKAGES) googletest clang-16 libclang-rt-16-dev
	$(call check,tests/portability,$(CLANG) -DCMAKE_C_FLAGS=-fsanitize=thread \
	  -DCMAKE_CXX_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1' -DONLY='*HostsJobs*')

SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all
# The C examples call into C++, so they need its runtime and the checks that go with it.
CXX_RUNTIME = -fsanitize-link-c++-runtime -Wl,--no-as-needed -lstdc++
test-asan: export LSAN_OPTIONS = suppressions=$(CURDIR)/tests/portability/leaks.txt:print_suppressions=0
test-asan:
	@$(INSTALL) $(TEST_PACKAGES) clang-16 libclang-rt-16-dev
	$(call check,.,$(CLANG) -DVOLERY_BUILD_TESTS=ON \
	  -DCMAKE_C_FLAGS='$(SANITIZE)' -DCMAKE_EXE_LINKER_FLAGS='$(CXX_RUNTIME)' \
	  -DCMAKE_CXX_FLAGS='$(SANITIZE)' -DCMAKE_CXX_FLAGS_RELEASE='-O1 -g1')
