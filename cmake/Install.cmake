# What `cmake --install` writes. All of it can be moved: no file names the prefix.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries volery)
if(TARGET volery_shared)
  list(APPEND libraries volery_shared)
endif()
install(TARGETS ${libraries} EXPORT volery INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/volery TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
foreach(program volery_cli volery_view)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()

# What the static library needs besides the compiler's own libraries.
set(needed_libraries "")
if(highway_library)
  list(APPEND needed_libraries hwy)
endif()
if(iconv_library)
  list(APPEND needed_libraries iconv)
endif()

# find_package(volery), from the prefix or from the build folder.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/volery)
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
configure_file(cmake/volery-config.cmake.in volery-config.cmake @ONLY)
write_basic_package_version_file(volery-config-version.cmake COMPATIBILITY AnyNewerVersion)
export(EXPORT volery NAMESPACE volery:: FILE volery-targets.cmake)
install(EXPORT volery NAMESPACE volery:: FILE volery-targets.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/volery-config.cmake
  ${PROJECT_BINARY_DIR}/volery-config-version.cmake DESTINATION ${config_folder})

# pkg-config
file(RELATIVE_PATH headers_from_pc
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(static_libraries ${needed_libraries} ${cxx_runtime} ${loader_library})
list(TRANSFORM static_libraries PREPEND -l)
list(APPEND static_libraries ${CMAKE_THREAD_LIBS_INIT})
list(JOIN static_libraries " " static_libraries)
configure_file(cmake/volery.pc.in volery.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/volery.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
