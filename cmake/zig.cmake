# The part that the toolchain files for zig share. They use the `ziglang` package of PyPI and LLVM's
# archiver. Set CMAKE_SYSTEM_PROCESSOR to aarch64 or x86_64, and ZIG_PYTHON to a Python that has that
# package.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR ZIG_PYTHON)
set(target --target=${CMAKE_SYSTEM_PROCESSOR}-${zig_system})
set(CMAKE_C_COMPILER ${ZIG_PYTHON} -m ziglang cc ${target})
set(CMAKE_CXX_COMPILER ${ZIG_PYTHON} -m ziglang c++ ${target})
file(GLOB llvm_folders /usr/lib/llvm-*/bin)
find_program(CMAKE_AR llvm-ar PATHS ${llvm_folders} REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib PATHS ${llvm_folders} REQUIRED)
# zig writes debug information unless it is told not to, which takes minutes for a SIMD kernel.
set(CMAKE_C_FLAGS_INIT -g0)
set(CMAKE_CXX_FLAGS_INIT -g0)
