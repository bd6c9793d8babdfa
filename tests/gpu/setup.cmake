# These tests run on lavapipe, or on the driver that VOLERY_TEST_DRIVER names, behind a libvulkan of
# their own that can be made to fail. Shaders take seconds to compile, so one process runs many tests.
find_library(VOLERY_REAL_VULKAN vulkan REQUIRED)
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
set(VOLERY_TEST_DRIVER "${lavapipe}" CACHE FILEPATH "The Vulkan driver's manifest, for the tests")
set(driver_folder ${CMAKE_CURRENT_BINARY_DIR}/driver)

add_library(faulty_vulkan SHARED gpu/driver/faulty_vulkan.cpp)
set_target_properties(faulty_vulkan PROPERTIES
  OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${driver_folder})
target_include_directories(faulty_vulkan PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(faulty_vulkan PRIVATE volery_options ${CMAKE_DL_LIBS})
target_compile_definitions(faulty_vulkan PRIVATE VOLERY_REAL_VULKAN="${VOLERY_REAL_VULKAN}")

target_sources(test_gpu PRIVATE engine/random_scene.cpp)
add_dependencies(test_gpu faulty_vulkan)
if(TARGET volery_cli)
  add_dependencies(test_gpu volery_cli)
endif()

function(add_gpu_test name filter)
  add_test(NAME gpu.${name} COMMAND test_gpu --gtest_filter=${filter})
  set_tests_properties(gpu.${name} PROPERTIES COST 100 TIMEOUT 3000
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)|Running 0 tests"
    ENVIRONMENT "LD_LIBRARY_PATH=${driver_folder};VK_ICD_FILENAMES=${VOLERY_TEST_DRIVER};${ARGN}")
endfunction()
add_gpu_test(same_bits "SameOnAGpu.*" FAULTY_ULPS=8)
add_gpu_test(arithmetic "GpuArithmetic.*" FAULTY_ULPS=24)
add_gpu_test(live "GpuArithmetic.*:LiveOnAGpu.*:GpuFault.*:Recorder.*"
  VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
add_gpu_test(auto "RealGpu.*" FAULTY_DISCRETE=1)
if(TARGET volery_cli)
  add_gpu_test(program "GpuProgram.*")
endif()
if(TARGET volery_gpu_counts)
  add_dependencies(test_gpu volery_gpu_counts)
  add_test(NAME gpu.counts COMMAND volery_gpu_counts)
  set_tests_properties(gpu.counts PROPERTIES COST 90 TIMEOUT 3000
    ENVIRONMENT VK_ICD_FILENAMES=${VOLERY_TEST_DRIVER})
endif()
