# The Godot add-on.
#
#   make godot        $(BUILD)/godot/volery-godot.zip, with libraries for Linux, Windows and macOS
#   make test-godot   tests in the real Godot, on a library that is linked from $(BUILD)
#   make bench-godot  times the frames of some levels; CASES="busy hills" picks cases
#
# Godot is the one on the PATH, or else it is unpacked from Debian. GODOT=PROGRAM names another.
.PHONY: godot godot-zig godot-linux godot-windows godot-macos godot-configured godot-quick test-godot \
  test-godot-zip test-godot-ports bench-godot pictures-godot lint-godot lint-gdscript format-godot
QUICK_TESTS += test-godot
SLOW_TESTS += test-godot-zip test-godot-ports lint-godot
lint: lint-gdscript
format: format-godot

GODOT_BUILD = $(abspath $(BUILD))/godot
DEBIAN_GODOT = $(abspath $(BUILD))/godot-engine/godot
GODOT ?= $(or $(shell command -v godot),$(DEBIAN_GODOT))
GODOT_HEADER = $(GODOT_BUILD)/include/gdextension_interface.h
GODOT_CONFIGURE = cmake -S bindings/godot --log-level=WARNING --no-warn-unused-cli \
  -DCMAKE_BUILD_TYPE=Release -DGODOT_HEADERS=$(dir $(GODOT_HEADER)) $(CMAKE_FLAGS)
GODOT_PACK = python3 bindings/godot/pack.py --volery $(BUILD)/volery
GODOT_TEST = GODOT=$(GODOT) $(VENV_BIN)/python -m pytest -q -p no:cacheprovider bindings/godot/tests
GDTOOLKIT = gdtoolkit==4.5.0

$(DEBIAN_GODOT):
	@$(INSTALL) mmdebstrap
	tools/unpack-godot.sh $(@D)

$(GODOT_HEADER): $(filter $(DEBIAN_GODOT),$(GODOT))
	mkdir -p $(@D) && cd $(@D) && $(GODOT) --headless --quiet --dump-gdextension-interface

# $(call godot_library,NAME,CMAKE FLAGS)
define godot_library
$(GODOT_CONFIGURE) -B $(GODOT_BUILD)/$1 $(WITH_HIGHWAY) $2
cmake --build $(GODOT_BUILD)/$1 --parallel $(JOBS)
endef

# $(call with_zig,SYSTEM,PROCESSOR)
with_zig = $(call godot_library,$1-$2,--toolchain $(CURDIR)/cmake/zig-$1.cmake \
  -DCMAKE_SYSTEM_PROCESSOR=$2 -DZIG_PYTHON=$(VENV_BIN)/python $(WITH_NEWEST))

godot-zig: $(GODOT_HEADER) $(VENV) | $(HIGHWAY) $(NEWEST)
	@$(INSTALL) $(BUILD_PACKAGES) libglm-dev llvm-16
	@$(PIP_INSTALL) $(ZIG)

godot-linux: godot-zig
	$(call with_zig,linux,x86_64)
	$(call with_zig,linux,aarch64)
	cp $(GODOT_BUILD)/linux-aarch64/libvolery_godot.so $(GODOT_BUILD)/libvolery_godot.arm64.so

godot-windows: $(GODOT_HEADER) | $(HIGHWAY)
	@$(INSTALL) $(BUILD_PACKAGES) libglm-dev g++-mingw-w64-x86-64-posix
	$(call godot_library,windows,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
	  -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix)

godot-macos: godot-zig
	$(call with_zig,macos,aarch64)
	$(call with_zig,macos,x86_64)
	llvm-lipo-16 -create $(GODOT_BUILD)/macos-*/libvolery_godot.dylib \
	  -output $(GODOT_BUILD)/libvolery_godot.dylib

godot: all godot-linux godot-windows godot-macos
	bindings/godot/licenses.sh $(GODOT_BUILD)/licenses
	cp $(BUILD)/meshoptimizer-notice.txt $(GODOT_BUILD)/licenses/meshoptimizer.txt
	$(GODOT_PACK) --out $(GODOT_BUILD)/volery-godot.zip --licenses $(GODOT_BUILD)/licenses \
	  $(GODOT_BUILD)/linux-x86_64/*.so $(GODOT_BUILD)/*.so $(GODOT_BUILD)/windows/*.dll $(GODOT_BUILD)/*.dylib
	rm -rf $(GODOT_BUILD)/demo && python3 -m zipfile -e $(GODOT_BUILD)/volery-godot.zip $(GODOT_BUILD)/demo
	cp bindings/godot/project.godot $(GODOT_BUILD)/demo
	@echo "Wrote $(BUILD)/godot/volery-godot.zip, and a project with it in $(BUILD)/godot/demo."

# The engines of the other libraries have to give the bits of this build, which has the golden hashes.
test-godot-ports: export WINEPREFIX = $(GODOT_BUILD)/wine
test-godot-ports: export WINEDEBUG = -all
test-godot-ports: export WINEDLLOVERRIDES = mscoree,mshtml=
test-godot-ports: godot-configured godot-linux godot-windows
	@$(INSTALL) wine wine64 qemu-user libc6-arm64-cross
	cd $(GODOT_BUILD) && for port in quick linux-x86_64 linux-aarch64 windows; do \
	  cmake --build $$port --target checksums || exit; done
	cd $(GODOT_BUILD) && quick/checksums >checksums.txt && linux-x86_64/checksums | diff checksums.txt -
	cd $(GODOT_BUILD) && qemu-aarch64 -L /usr/aarch64-linux-gnu linux-aarch64/checksums | diff checksums.txt -
	cd $(GODOT_BUILD) && wine windows/checksums.exe | diff --strip-trailing-cr checksums.txt -

godot-configured: all $(GODOT_HEADER)
	$(GODOT_CONFIGURE) -B $(GODOT_BUILD)/quick -Dvolery_DIR=$(abspath $(BUILD))

godot-quick: godot-configured
	cmake --build $(GODOT_BUILD)/quick --parallel $(JOBS)
	$(GODOT_PACK) --out $(GODOT_BUILD)/quick.zip $(GODOT_BUILD)/quick/*.so

test-godot: GODOT_ZIP = quick.zip
test-godot: godot-quick
test-godot-zip: GODOT_ZIP = volery-godot.zip
test-godot-zip: godot
test-godot test-godot-zip: $(VENV)
	@$(INSTALL) xvfb xauth mesa-vulkan-drivers
	@$(PIP_INSTALL) $(PYTEST)
	VOLERY_ZIP=$(GODOT_BUILD)/$(GODOT_ZIP) PATH="$(abspath $(BUILD)):$$PATH" $(GODOT_TEST)

bench-godot: godot-quick
	@$(INSTALL) xvfb xauth
	PATH="$(abspath $(BUILD)):$$PATH" bindings/godot/bench/run.sh $(GODOT) $(GODOT_BUILD)/quick.zip $(CASES)

pictures: pictures-godot
pictures-godot: godot-quick
	@$(INSTALL) xvfb xauth ffmpeg
	bindings/godot/pictures.sh $(GODOT) $(GODOT_BUILD)/quick.zip docs/images

lint-godot: godot-configured
	@$(INSTALL) clang-tidy-16
	python3 tools/tidy.py $(GODOT_BUILD)/quick bindings/godot

lint-gdscript: $(VENV)
	@$(PIP_INSTALL) $(GDTOOLKIT) $(MYPY)
	$(VENV_BIN)/gdformat --check bindings/godot
	$(VENV_BIN)/gdlint bindings/godot
	$(VENV_BIN)/mypy --cache-dir $(GODOT_BUILD)/mypy bindings/godot/*.py

format-godot: $(VENV)
	@$(PIP_INSTALL) $(GDTOOLKIT)
	$(VENV_BIN)/gdformat bindings/godot
