# The sources are compiled once, as volery_objects, for the static and the shared library.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
# A part that is left out has its absent.cpp in place of its folders.
if(VOLERY_WITH_GPU)
  list(FILTER sources EXCLUDE REGEX "/src/gpu/absent\\.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/src/(gpu|shader)/[^/]*$")
  list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/gpu/absent.cpp)
endif()
list(FILTER sources EXCLUDE REGEX "/src/tracks/[^/]*$")
# The C library's iconv needs its own header, which another one beside the dependencies would hide,
# as in a conda environment. So the file that calls it is compiled without their folders.
if(Iconv_IS_BUILT_IN)
  list(FILTER sources EXCLUDE REGEX "/src/io/charset\\.cpp$")
  add_library(volery_charset OBJECT io/charset.cpp)
  target_compile_features(volery_charset PRIVATE cxx_std_20)
  target_include_directories(volery_charset PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(volery_charset PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endif()
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
# This file changes with the list, so that a scene that is deleted leaves the library too.
file(CONFIGURE OUTPUT scene_list.txt CONTENT "${scenes}")
add_custom_command(OUTPUT built_in_scenes.cpp
  COMMAND ${CMAKE_COMMAND} -DSCENES=${PROJECT_SOURCE_DIR}/scenes -DOUTPUT=built_in_scenes.cpp
    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedScenes.cmake
  DEPENDS ${scenes} ${CMAKE_CURRENT_BINARY_DIR}/scene_list.txt
    ${PROJECT_SOURCE_DIR}/cmake/EmbedScenes.cmake
  VERBATIM)

add_library(volery_objects OBJECT
  ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in_scenes.cpp ${highway_sources})
set_source_files_properties(${highway_sources} PROPERTIES COMPILE_OPTIONS -w)
function(volery_set_up_objects target)
  target_link_libraries(${target} PRIVATE volery_options)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
volery_set_up_objects(volery_objects)
target_compile_definitions(volery_objects PRIVATE VOLERY_VERSION="${PROJECT_VERSION}")

# The program and the tests use internal headers, so they link `volery`, the static library.
add_library(volery STATIC $<TARGET_OBJECTS:volery_objects>)
add_library(volery::static ALIAS volery)
set_target_properties(volery PROPERTIES EXPORT_NAME static)
set(libraries volery)

# Objects that Windows can export from would make a static library's host export them too.
if(NOT EMSCRIPTEN AND (BUILD_SHARED_LIBS OR VOLERY_INSTALL OR NOT WIN32))
  add_library(volery_shared SHARED $<TARGET_OBJECTS:volery_objects>)
  add_library(volery::shared ALIAS volery_shared)
  list(APPEND libraries volery_shared)
  # Later releases keep the C API's binary interface, and so the name that programs load.
  set_target_properties(volery_shared PROPERTIES OUTPUT_NAME volery EXPORT_NAME shared
    VERSION ${PROJECT_VERSION} SOVERSION 0)
  if(WIN32)
    # MinGW would call it libvolery.dll, which C# doesn't look for.
    set_target_properties(volery_shared PROPERTIES PREFIX "")
    target_compile_definitions(volery_objects PRIVATE VOLERY_BUILDING_SHARED)
    target_compile_definitions(volery_shared INTERFACE VOLERY_SHARED)
  elseif(NOT APPLE)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(volery_shared PRIVATE LINKER:--version-script=${exports})
    set_target_properties(volery_shared PROPERTIES LINK_DEPENDS ${exports})
  endif()
  if(MSVC)
    # The DLL's import library is volery.lib.
    set_target_properties(volery PROPERTIES OUTPUT_NAME volery_static)
  endif()
endif()

foreach(library IN LISTS libraries)
  target_compile_features(${library} PUBLIC cxx_std_20)
  if(TARGET volery_charset)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:volery_charset>)
  endif()
  # These paths are this machine's. An installed package looks for the libraries where it is used.
  target_link_libraries(${library} PRIVATE "$<BUILD_INTERFACE:${highway_library}>"
    "$<BUILD_INTERFACE:${iconv_library}>" ${CMAKE_THREAD_LIBS_INIT} ${loader_library})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  if(PROJECT_IS_TOP_LEVEL)
    set(folder $<1:${PROJECT_BINARY_DIR}>)
    set_target_properties(${library} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder}
      LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder})
  elseif(NOT VOLERY_INSTALL)
    set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

if(BUILD_SHARED_LIBS AND TARGET volery_shared)
  add_library(volery::volery ALIAS volery_shared)
else()
  add_library(volery::volery ALIAS volery)
endif()

if(VOLERY_BUILD_APP OR VOLERY_BUILD_TESTS OR VOLERY_BUILD_TRACKS)
  add_subdirectory(tracks)
endif()

# GCC would copy the kernels' vectors in 16-byte pieces. A load would then span several recent
# stores, and stall.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp world/*/*.cpp)
  foreach(source IN LISTS cpu_sources)
    file(STRINGS ${source} is_kernel REGEX "^#include <hwy/foreach_target")
    if(is_kernel)
      set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
        -mmove-max=512 $<$<VERSION_LESS:$<CXX_COMPILER_VERSION>,16>:-mstore-max=512>)
    endif()
  endforeach()
endif()
