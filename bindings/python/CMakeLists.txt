# The native half of the Python package. pip builds it through pyproject.toml, with the library.
# Given volery_DIR, a build folder, it links the library that is compiled there instead.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_python LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
if(volery_DIR)
  find_package(volery CONFIG REQUIRED)
  file(GLOB configurations ${volery_DIR}/volery-tracks-*.cmake)
  list(GET configurations 0 tracks)
  include(${tracks})
else()
  set(VOLERY_BUILD_TRACKS ON)
  option(VOLERY_UNITY_BUILD "A wheel is compiled only once" ON)
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# Most of a small file's time goes on the headers, so nanobind and the module are one file each.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_DOMAIN volery NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
set_target_properties(_native PROPERTIES EXPORT_COMPILE_COMMANDS ON)
target_include_directories(_native PRIVATE ${root}/src ${root}/apps)
target_link_libraries(_native PRIVATE volery_tracks)

# The exports are the program's. They take two more header libraries, and are left out without them.
find_path(VOLERY_GLM_INCLUDE_DIR glm/glm.hpp)
find_path(VOLERY_NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp)
if(VOLERY_GLM_INCLUDE_DIR AND VOLERY_NLOHMANN_JSON_INCLUDE_DIR)
  set(record encoding export_frame glb gltf_writer npy_writer usd_writer xyz_writer)
  set(draw bodies drawn_boid look scene_cache)
  set(export figures open_export)
  foreach(folder record draw export)
    list(TRANSFORM ${folder} REPLACE ".+" "${root}/apps/${folder}/\\0.cpp")
    set_source_files_properties(${${folder}} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  add_library(volery_exports STATIC ${record} ${draw} ${export})
  set_target_properties(volery_exports PROPERTIES UNITY_BUILD_MODE GROUP
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(volery_exports PRIVATE ${root}/src ${root}/apps)
  target_include_directories(volery_exports SYSTEM PRIVATE
    ${VOLERY_GLM_INCLUDE_DIR} ${VOLERY_NLOHMANN_JSON_INCLUDE_DIR})
  target_link_libraries(volery_exports PUBLIC volery_tracks
    $<TARGET_NAME_IF_EXISTS:volery_dependencies>)
  target_compile_definitions(volery_exports PUBLIC FMT_HEADER_ONLY)
  target_link_libraries(_native PRIVATE volery_exports)
  target_compile_definitions(_native PRIVATE VOLERY_WITH_EXPORTS)
endif()
if(NOT MSVC)
  target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${VOLERY_WERROR}>:-Werror>)
endif()
# The wheel brings its own C++ library, which must not meet another package's.
if(SKBUILD AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(_native PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

install(TARGETS _native LIBRARY DESTINATION volery)
if(SKBUILD)
  # Where Highway isn't compiled in, the wheel brings the installed library along.
  if(VOLERY_HIGHWAY_LIBRARY MATCHES "\\.so$")
    file(REAL_PATH ${VOLERY_HIGHWAY_LIBRARY} highway)
    string(REGEX MATCH "libhwy\\.so\\.[0-9]+" soname ${highway})
    install(FILES ${highway} DESTINATION volery RENAME ${soname})
    set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()

  # These libraries are compiled in, and their licenses ask that their notices come along.
  set(licenses ${SKBUILD_METADATA_DIR}/licenses)
  foreach(library fast-float fmt howardhinnant-date hwy stb tomlplusplus utf8proc utfcpp vulkan)
    install(FILES /usr/share/doc/lib${library}-dev/copyright
      DESTINATION ${licenses} RENAME ${library} OPTIONAL)
  endforeach()
  install(FILES /usr/share/doc/libglm-dev/copyright DESTINATION ${licenses} RENAME glm OPTIONAL)
  install(FILES /usr/share/doc/nlohmann-json3-dev/copyright
    DESTINATION ${licenses} RENAME nlohmann-json OPTIONAL)
  install(FILES ${VOLERY_MESHOPTIMIZER_NOTICE}
    DESTINATION ${licenses} RENAME meshoptimizer)
  file(GLOB notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${notice} DESTINATION ${licenses} RENAME nanobind)
else()
  install(DIRECTORY volery DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()
