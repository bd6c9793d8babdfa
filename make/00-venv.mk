# One Python environment for all parts. This file's name makes it the first to be read.
# A target that needs packages depends on $(VENV), and starts with `$(PIP_INSTALL) name==version`.
VENV = $(BUILD)/venv/pyvenv.cfg
VENV_BIN = $(abspath $(BUILD))/venv/bin
PIP_INSTALL = $(VENV_BIN)/python -m pip install --quiet --disable-pip-version-check

$(VENV):
	@$(INSTALL) python3 python3-venv
	python3 -m venv $(BUILD)/venv || { rm -f $@; exit 1; }
