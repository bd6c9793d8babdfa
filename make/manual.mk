# The manual.
#
#   make site         $(BUILD)/site/index.html, with search, the API references and the live demo
#   make test-manual  builds that, which fails on a broken link, and runs the manual's examples
.PHONY: site test-manual
QUICK_TESTS += test-manual

SITE = $(abspath $(BUILD))/site
SPHINX = sphinx==9.0.4 myst-parser==5.2.1 furo==2025.12.19 breathe==5.1.0 \
  sphinx-external-toc==1.1.0 sphinxcontrib-programoutput==0.20

site test-manual: export PATH := $(abspath $(BUILD)):$(PATH)
site: export DOXYGEN_XML = $(abspath $(BUILD))/doxygen
site: all python web
	@$(INSTALL) doxygen
	@$(PIP_INSTALL) $(SPHINX)
	rm -rf $(SITE) $(DOXYGEN_XML)
	doxygen docs/site/Doxyfile
	$(VENV_BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs/site \
	  --doctree-dir $(BUILD)/doctrees . $(SITE)
	cp $(BUILD)/web/index.html $(SITE)/demo.html

test-manual: site js export-readers
	@$(INSTALL) ffmpeg
	@$(PIP_INSTALL) --no-compile $(PYTHON_EXTRAS) $(PYTEST)
	VOLERY_BUILD=$(abspath $(BUILD)) $(VENV_BIN)/python -m pytest -q -p no:cacheprovider tests/manual
