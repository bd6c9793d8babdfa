find_package(hwy REQUIRED)
find_package(FastFloat REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
# This file changes with the list, so that a scene that is deleted leaves the library too.
file(CONFIGURE OUTPUT scene_list.txt CONTENT "${scenes}")
add_custom_command(OUTPUT built_in_scenes.cpp
  COMMAND ${CMAKE_COMMAND} -DSCENES=${PROJECT_SOURCE_DIR}/scenes -DOUTPUT=built_in_scenes.cpp
    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedScenes.cmake
  DEPENDS ${scenes} ${CMAKE_CURRENT_BINARY_DIR}/scene_list.txt
    ${PROJECT_SOURCE_DIR}/cmake/EmbedScenes.cmake
  VERBATIM)
add_library(volery ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in_scenes.cpp)
add_library(volery::volery ALIAS volery)
target_compile_features(volery PUBLIC cxx_std_20)
target_include_directories(volery PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(volery PRIVATE volery_options hwy::hwy FastFloat::fast_float
  tomlplusplus::tomlplusplus PkgConfig::stb)
target_compile_definitions(volery PRIVATE VOLERY_VERSION="${PROJECT_VERSION}"
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

if(VOLERY_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(volery PRIVATE TBB::tbb)
  target_compile_definitions(volery PRIVATE VOLERY_WITH_TBB)
endif()
