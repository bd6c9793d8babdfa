# What all of the project's own code is compiled with.
add_library(volery_options INTERFACE)
target_compile_features(volery_options INTERFACE cxx_std_20)
target_include_directories(volery_options INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(volery_options INTERFACE volery_dependencies)

include(${CMAKE_CURRENT_LIST_DIR}/ExactFloats.cmake)
volery_use_exact_floats(volery_options)
if(MSVC)
  target_compile_options(volery_options INTERFACE /utf-8 /bigobj /W3 $<$<BOOL:${VOLERY_WERROR}>:/WX>)
  target_compile_definitions(volery_options INTERFACE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  target_compile_options(volery_options INTERFACE
    -Wall -Wextra -Wshadow $<$<BOOL:${VOLERY_WERROR}>:-Werror>)
endif()
# GCC 12 sees an overlap in "text" + std::string, wherever it happens to inline that.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  target_compile_options(volery_options INTERFACE -Wno-restrict)
endif()
# GCC takes the sources that a unity build includes for headers, whose types many files would share.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND VOLERY_UNITY_BUILD)
  target_compile_options(volery_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
