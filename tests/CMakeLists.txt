# Each folder here is one GoogleTest program, test_FOLDER. support/ holds their shared headers.
find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(VOLERY_SHARED_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Real meshes, terrain and tracks. Tests that need them are skipped where they are absent")

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
if(NOT TARGET volery_cli)
  list(REMOVE_ITEM areas cli)
endif()

foreach(area IN LISTS areas)
  set(sources ${test_sources})
  list(FILTER sources INCLUDE REGEX "^${area}/")
  add_executable(test_${area} ${sources})
  target_include_directories(test_${area} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${area} PRIVATE volery volery_options GTest::gmock_main rapidcheck)
  target_compile_definitions(test_${area} PRIVATE
    VOLERY_SHARED_DATA="${VOLERY_SHARED_DATA}"
    VOLERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    VOLERY_PROGRAM="${PROJECT_BINARY_DIR}/volery${CMAKE_EXECUTABLE_SUFFIX}")
  # Compiling the tests takes longer than running them.
  target_compile_options(test_${area} PRIVATE
    $<$<AND:$<NOT:$<CONFIG:Debug>>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
  gtest_discover_tests(test_${area} TEST_PREFIX ${area}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endforeach()

if(TARGET test_cli)
  add_dependencies(test_cli volery_cli)
endif()

# An outside reader of meshes, and a writer of PNGs.
find_package(tinyobjloader REQUIRED)
target_link_libraries(test_solid PRIVATE tinyobjloader::tinyobjloader PkgConfig::stb)
