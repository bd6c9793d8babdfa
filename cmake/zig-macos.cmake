# A toolchain file that builds for macOS from another system, back to the oldest that Godot 4.5 runs on.
set(CMAKE_SYSTEM_NAME Darwin)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(zig_system macos.10.13)
else()
  set(zig_system macos.11.0)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool PATHS ${llvm_folders} REQUIRED)
# macOS's math.h asks for a part of float.h, after which libc++ would skip the rest.
string(APPEND CMAKE_CXX_FLAGS_INIT " -include float.h")

# zig has macOS's iconv.h, but not the stub of its library.
file(WRITE ${CMAKE_BINARY_DIR}/stubs/libiconv.tbd [[--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: /usr/lib/libiconv.2.dylib
current-version: 7
compatibility-version: 7
exports:
  - targets: [x86_64-macos, arm64-macos]
    symbols: [_iconv, _iconv_close, _iconv_open]
...
]])
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${CMAKE_BINARY_DIR}/stubs -liconv")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-L${CMAKE_BINARY_DIR}/stubs -liconv")
