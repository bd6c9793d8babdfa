# A toolchain file that builds for any Linux with glibc 2.28 or later. The C++ library is linked in.
set(CMAKE_SYSTEM_NAME Linux)
set(zig_system linux-gnu.2.28)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
