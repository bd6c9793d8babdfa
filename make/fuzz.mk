# `make fuzz` gives each reader FUZZ_SECONDS under libFuzzer, AddressSanitizer and UBSan. What it
# has learned stays in $(FUZZ)/corpus for the next run, and an input that fails lands in $(FUZZ).
# `$(FUZZ)/fuzz_readers --reader=NAME FILE` tries one input again.
.PHONY: fuzz lint-fuzz test-fuzz
lint: lint-fuzz
SLOW_TESTS += test-fuzz

FUZZ = $(BUILD)/fuzz
FUZZ_READERS ?= scene table checkpoint mesh model heights npy
FUZZ_SECONDS ?= 600

test-fuzz: FUZZ_SECONDS = 5
fuzz test-fuzz:
	@$(INSTALL) $(BUILD_PACKAGES) clang-16 libclang-rt-16-dev llvm-16
	cmake -S fuzz -B $(FUZZ) --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-16
	cmake --build $(FUZZ) --parallel $(JOBS)
	$(FUZZ)/fuzz_seeds $(FUZZ)/corpus
	cp tests/cli/trackers/* $(FUZZ)/corpus/table
	for reader in $(FUZZ_READERS); do \
	  $(FUZZ)/fuzz_readers --reader=$$reader $(FUZZ)/corpus/$$reader -max_len=4096 -timeout=60 \
	    -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ)/$$reader- -verbosity=0 \
	    -print_funcs=0 -print_final_stats=1 || exit; \
	done

lint-fuzz:
	@$(INSTALL) $(BUILD_PACKAGES) python3 clang-tidy-16
	@cmake -S fuzz -B $(BUILD)/lint-fuzz --log-level=WARNING
	python3 tools/tidy.py --jobs $(JOBS) $(BUILD)/lint-fuzz fuzz
