# Cross-compiles for 64-bit Windows with Clang, MinGW-w64's headers, Windows' own C runtime (UCRT) and libc++.
# MinGW's GCC misaligns AVX values on the stack, and its std::filesystem knows no links and no network paths.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_RC_COMPILER llvm-windres-19)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(runtime "-D_UCRT -D__MSVCRT_VERSION__=0xE00 -ffunction-sections -fdata-sections")
set(CMAKE_C_FLAGS_INIT "${runtime}")
set(CMAKE_CXX_FLAGS_INIT "${runtime}")
set(CMAKE_RC_FLAGS_INIT --target=x86_64-w64-mingw32)

# CAIRN_LIBCXX is where libc++ was installed. It is not set while libc++ itself is built.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CAIRN_LIBCXX)
if(CAIRN_LIBCXX)
  # This version still counts std::jthread as experimental.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -nostdinc++ -isystem ${CAIRN_LIBCXX}/include/c++/v1 -D_LIBCPP_ENABLE_EXPERIMENTAL")
  set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-fuse-ld=lld-19 -static -stdlib=libc++ -L${CAIRN_LIBCXX}/lib -lucrt -Wl,--gc-sections,--no-insert-timestamp")
endif()
