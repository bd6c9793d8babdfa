# `make package` writes a .deb and a tarball to $(BUILD)/packages.
.PHONY: package test-package
QUICK_TESTS += test-package

PACKAGING_PACKAGES = dpkg-dev file

package:
	@$(INSTALL) $(APP_PACKAGES) $(PACKAGING_PACKAGES)
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS)
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/packages

test-package: $(VENV) | $(HIGHWAY)
	@$(INSTALL) $(APP_PACKAGES) $(PACKAGING_PACKAGES) git
	@$(PIP_INSTALL) $(PYTEST)
	$(CONFIGURE)
	cmake --build $(BUILD) --parallel $(JOBS)
	VOLERY_BUILD=$(abspath $(BUILD)) CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
	  $(VENV_BIN)/python -m pytest --quiet -p no:cacheprovider tests/package
