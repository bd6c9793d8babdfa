# What tests need beyond Debian's packages and PyPI's.

# Highway's release, for builds that compile its detection of the processor in.
HIGHWAY = $(abspath $(BUILD))/highway
WITH_HIGHWAY = -DFETCHCONTENT_SOURCE_DIR_VOLERY_HIGHWAY=$(HIGHWAY)
$(HIGHWAY):
	tools/debian-source.sh highway cmake/Highway.cmake $@

# utf8proc's release, for builds of the program for another system.
UTF8PROC = $(abspath $(BUILD))/utf8proc
WITH_UTF8PROC = -DFETCHCONTENT_SOURCE_DIR_VOLERY_UTF8PROC=$(UTF8PROC)
$(UTF8PROC):
	tools/debian-source.sh utf8proc cmake/Utf8proc.cmake $@

# The newest compilers and libraries on conda-forge. Remove the folder to get newer ones.
NEWEST = $(abspath $(BUILD))/newest
WITH_NEWEST = -DCMAKE_PREFIX_PATH=$(NEWEST)
$(NEWEST):
	micromamba create -qy -p $@ -c conda-forge gxx clangxx libhwy fmt fast_float tomlplusplus \
	  utfcpp howardhinnant_date libutf8proc nlohmann_json cli11 glm libvulkan-headers spirv-headers actionlint

# A compiler for macOS, from PyPI.
ZIG = ziglang==0.17.1
