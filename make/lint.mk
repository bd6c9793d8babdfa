# clang-format and clang-tidy, on all C and C++ that the native build compiles.
.PHONY: lint-native format-native
lint: lint-native
format: format-native

NATIVE_SOURCES = $(shell git ls-files --cached --others --exclude-standard '*.[ch]' '*.[ch]pp')

lint-native:
	@$(INSTALL) $(TEST_PACKAGES) git clang-format-16 clang-tidy-16
	@clang-format-16 --dry-run --Werror $(NATIVE_SOURCES)
	$(CONFIGURE) -DVOLERY_BUILD_TESTS=ON
	run-clang-tidy-16 -p $(BUILD) -j $(JOBS) -quiet

format-native:
	@$(INSTALL) git clang-format-16
	@clang-format-16 -i $(NATIVE_SOURCES)
