# The C# binding: its tests and its example, under Mono, on the shared library.
.PHONY: csharp test-csharp
test-all: test-csharp

CSHARP_BUILD = $(BUILD)/csharp
MCS = mcs -warn:4 -warnaserror+
MONO = LD_LIBRARY_PATH=$(BUILD) mono

csharp:
	@$(INSTALL) $(BUILD_PACKAGES) mono-mcs mono-runtime
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS) --target volery_shared
	@mkdir -p $(CSHARP_BUILD)
	$(MCS) -target:library -out:$(CSHARP_BUILD)/Volery.Sharp.dll bindings/csharp/Volery/*.cs

test-csharp: csharp
	@$(INSTALL) mesa-vulkan-drivers
	$(MCS) -r:$(CSHARP_BUILD)/Volery.Sharp.dll -out:$(CSHARP_BUILD)/Tests.exe bindings/csharp/tests/*.cs
	$(MCS) -r:$(CSHARP_BUILD)/Volery.Sharp.dll -out:$(CSHARP_BUILD)/GameLoop.exe examples/csharp/GameLoop.cs
	$(MONO) $(CSHARP_BUILD)/Tests.exe
	$(MONO) $(CSHARP_BUILD)/GameLoop.exe
