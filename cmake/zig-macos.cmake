# A toolchain file that builds for macOS from another system, with the `ziglang` package of PyPI and
# LLVM's archiver. Set CMAKE_SYSTEM_PROCESSOR to aarch64 or x86_64, and ZIG_PYTHON to a Python that
# has that package.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR ZIG_PYTHON)
set(target --target=${CMAKE_SYSTEM_PROCESSOR}-macos)
set(CMAKE_C_COMPILER ${ZIG_PYTHON} -m ziglang cc ${target})
set(CMAKE_CXX_COMPILER ${ZIG_PYTHON} -m ziglang c++ ${target})
file(GLOB llvm_folders /usr/lib/llvm-*/bin)
find_program(CMAKE_AR llvm-ar PATHS ${llvm_folders} REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib PATHS ${llvm_folders} REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool PATHS ${llvm_folders} REQUIRED)
# macOS's math.h asks for a part of float.h, after which libc++ would skip the rest.
set(CMAKE_CXX_FLAGS_INIT "-include float.h")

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
