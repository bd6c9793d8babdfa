# The C# binding: its tests and its example, under Mono, on the shared library.
.PHONY: csharp csharp-declarations test-csharp
QUICK_TESTS += test-csharp

CSHARP_BUILD = $(BUILD)/csharp
MCS = mcs -warn:4 -warnaserror+
MONO = LD_LIBRARY_PATH=$(BUILD) mono

csharp:
	@$(INSTALL) $(BUILD_PACKAGES) mono-mcs mono-runtime
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_shared
	@mkdir -p $(CSHARP_BUILD)
	$(MCS) -target:library -out:$(CSHARP_BUILD)/Volery.Sharp.dll bindings/csharp/Volery/*.cs

# Native.cs is checked in, since users copy its folder. This generates it again from volery.h.
csharp-declarations:
	@$(INSTALL) python3
	python3 tools/csharp_declarations.py

test-csharp: csharp
	@$(INSTALL) mesa-vulkan-drivers python3
	python3 tools/csharp_declarations.py --check
	$(MCS) -r:$(CSHARP_BUILD)/Volery.Sharp.dll -out:$(CSHARP_BUILD)/Tests.exe bindings/csharp/tests/*.cs
	$(MCS) -r:$(CSHARP_BUILD)/Volery.Sharp.dll -out:$(CSHARP_BUILD)/GameLoop.exe examples/csharp/GameLoop.cs
	$(MONO) $(CSHARP_BUILD)/Tests.exe
	$(MONO) $(CSHARP_BUILD)/GameLoop.exe
