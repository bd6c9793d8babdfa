# What all of the project's own code is compiled with.
add_library(volery_options INTERFACE)
target_compile_features(volery_options INTERFACE cxx_std_20)
target_include_directories(volery_options INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(volery_options INTERFACE volery_dependencies)

# A fused multiply-add rounds once, not twice, so fusing would make the bits depend on the machine.
if(MSVC)
  target_compile_options(volery_options INTERFACE /fp:precise /utf-8 /bigobj /W3
    $<$<BOOL:${VOLERY_WERROR}>:/WX>)
else()
  target_compile_options(volery_options INTERFACE
    -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow $<$<BOOL:${VOLERY_WERROR}>:-Werror>)
endif()
# GCC 12 sees an overlap in "text" + std::string, wherever it happens to inline that.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  target_compile_options(volery_options INTERFACE -Wno-restrict)
endif()
# GCC takes the sources that a unity build includes for headers, whose types many files would share.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND VOLERY_UNITY_BUILD)
  target_compile_options(volery_options INTERFACE -Wno-subobject-linkage)
endif()
