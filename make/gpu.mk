# The slow tests of the step on a GPU, and the tests again on a second software driver.
.PHONY: test-gpu test-swiftshader
SLOW_TESTS += test-gpu test-swiftshader

# $(call on_driver,MANIFEST) runs the GPU's tests there, with errors put into division and square root.
on_driver = VK_ICD_FILENAMES=$1 LD_LIBRARY_PATH=$(BUILD)/tests/driver FAULTY_ULPS=8 \
  $(BUILD)/tests/test_gpu

test-gpu: test
	$(call on_driver,$(wildcard /usr/share/vulkan/icd.d/lvp_icd*.json)) \
	  --gtest_also_run_disabled_tests --gtest_filter='*.DISABLED_*'

# Unlike lavapipe, it flushes subnormal numbers.
test-swiftshader: test
	@$(INSTALL) chromium-common
	$(call on_driver,/usr/lib/chromium/vk_swiftshader_icd.json) \
	  --gtest_filter='SameOnAGpu.*:GpuArithmetic.*:LiveOnAGpu.*'
