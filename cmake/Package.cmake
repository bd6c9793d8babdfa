# What CPack makes: a tarball and, on Debian and its kin, a .deb.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

string(TOLOWER "volery-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The Volery authors")
set(CPACK_PACKAGE_DESCRIPTION "The volery program, and the C and C++ library with its headers.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libhwy-dev, libvulkan1")
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)

# These libraries are compiled in, and their licenses ask that their notices come along.
foreach(library cli11 fast-float fmt glm howardhinnant-date hwy imgui stb tomlplusplus utf8proc
    utfcpp vulkan)
  install(FILES /usr/share/doc/lib${library}-dev/copyright
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${library} OPTIONAL)
endforeach()

install(FILES /usr/share/doc/nlohmann-json3-dev/copyright
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME nlohmann-json OPTIONAL)
install(FILES ${VOLERY_MESHOPTIMIZER_NOTICE}
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME meshoptimizer)

include(CPack)
