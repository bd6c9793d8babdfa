# The window and the pictures: their packages, and `make run`.
SCENE ?= classic
ARGS ?=

APP_PACKAGES += libglm-dev

.PHONY: run
run: all
	$(BUILD)/volery run $(SCENE) $(ARGS)
