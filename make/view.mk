SCENE ?= classic
ARGS ?=

.PHONY: run
run: all
	$(BUILD)/volery run $(SCENE) $(ARGS)
