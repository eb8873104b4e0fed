# Builds the libraries for Windows from Debian's source packages, under the names that libraries.cmake gives them. Their
# own build scripts would take several times as long, and build much that Cairn never calls.

enable_language(C RC)
include(${CMAKE_CURRENT_LIST_DIR}/draco-decoder.cmake)
set(from ${CAIRN_SOURCES})
set(made ${PROJECT_BINARY_DIR}/libraries)

# Debian's headers serve any system, but the rest of /usr/include must stay out of sight.
file(MAKE_DIRECTORY ${made}/include)
foreach(name CLI fast_float fmt glm imgui nlohmann stb tl vk_video vulkan xxhash.h zipconf.h)
  file(CREATE_LINK /usr/include/${name} ${made}/include/${name} SYMBOLIC)
endforeach()
# MinGW-w64 10 defines __cpuidex, as Clang 19 does, and includes a header that Clang 19 has retired.
file(CONFIGURE OUTPUT ${made}/include/mm3dnow.h CONTENT "")
file(CONFIGURE OUTPUT ${made}/include/cpuid.h CONTENT "#define __cpuidex __clang_cpuidex\n#include_next <cpuid.h>\n#undef __cpuidex\n")
include_directories(SYSTEM ${made}/include)
set(CAIRN_VOLK_DIR /usr/include)

# cairn_library(NAME AS TARGET... [SOURCES GLOB...] [EXCEPT REGEX] [INCLUDE FOLDER...] [DEFINE MACRO...] [UNITY])
function(cairn_library name)
  cmake_parse_arguments(PARSE_ARGV 1 its UNITY EXCEPT "AS;SOURCES;INCLUDE;DEFINE")
  if(its_SOURCES)
    file(GLOB sources ${its_SOURCES})
    if(its_EXCEPT)
      list(FILTER sources EXCLUDE REGEX "${its_EXCEPT}")
    endif()
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${name} SYSTEM PUBLIC ${its_INCLUDE})
    target_compile_definitions(${name} PRIVATE ${its_DEFINE})
    target_compile_options(${name} PRIVATE -w -O2)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${its_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  else()
    add_library(${name} INTERFACE)
  endif()
  foreach(alias IN LISTS its_AS)
    add_library(${alias} ALIAS ${name})
  endforeach()
endfunction()

cairn_library(headers AS CLI11::CLI11 glm::glm nlohmann_json::nlohmann_json tl::expected)

cairn_library(fmt AS fmt::fmt SOURCES ${from}/fmtlib/src/format.cc)
cairn_library(hwy AS hwy::hwy SOURCES ${from}/highway/hwy/aligned_allocator.cc ${from}/highway/hwy/per_target.cc
  ${from}/highway/hwy/targets.cc INCLUDE ${from}/highway)
cairn_library(deflate AS PkgConfig::deflate SOURCES ${from}/libdeflate/lib/*.c ${from}/libdeflate/lib/x86/*.c
  INCLUDE ${from}/libdeflate)
cairn_library(lz4 AS PkgConfig::lz4 SOURCES ${from}/lz4/lib/lz4.c INCLUDE ${from}/lz4/lib)
cairn_library(meshoptimizer AS meshoptimizer::meshoptimizer SOURCES ${from}/meshoptimizer/src/*.cpp
  INCLUDE ${from}/meshoptimizer/src)
cairn_library(zlib AS PkgConfig::zlib SOURCES ${from}/zlib/*.c INCLUDE ${from}/zlib DEFINE HAVE_UNISTD_H)
cairn_library(spng AS PkgConfig::spng SOURCES ${from}/libspng/spng/spng.c INCLUDE ${from}/libspng/spng)
target_compile_definitions(spng PUBLIC SPNG_STATIC)

cairn_write_draco_decoder(${made}/draco)
cairn_library(draco AS PkgConfig::draco SOURCES ${made}/draco/draco.cpp INCLUDE ${from}/draco/src ${made}/draco)
target_compile_options(draco PRIVATE -O1)

file(CONFIGURE OUTPUT ${made}/stb.c CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>
#include <stb_rect_pack.h>\n#include <stb_truetype.h>\n")
cairn_library(stb AS PkgConfig::stb SOURCES ${made}/stb.c INCLUDE ${made}/include/stb DEFINE STB_IMAGE_IMPLEMENTATION
  STB_IMAGE_WRITE_IMPLEMENTATION STB_RECT_PACK_IMPLEMENTATION STB_TRUETYPE_IMPLEMENTATION)

file(CONFIGURE OUTPUT ${made}/xxhash.c CONTENT "#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n#include <xxhash.h>\n")
cairn_library(storage AS PkgConfig::storage
  SOURCES ${made}/xxhash.c ${from}/libzstd/lib/common/*.c ${from}/libzstd/lib/*compress/*.c ${from}/sqlite3/made/sqlite3.c
  INCLUDE ${from}/libzstd/lib ${from}/sqlite3/made
  DEFINE ZSTD_DISABLE_ASM SQLITE_OMIT_DEPRECATED SQLITE_OMIT_JSON SQLITE_OMIT_LOAD_EXTENSION SQLITE_DEFAULT_MEMSTATUS=0)

cairn_library(tbb UNITY AS TBB::tbb SOURCES ${from}/onetbb/src/tbb/*.cpp INCLUDE ${from}/onetbb/include EXCEPT parallel_pipeline
  DEFINE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1)
target_compile_options(tbb PRIVATE -mrtm -mwaitpkg)

file(CONFIGURE OUTPUT ${made}/zip/config.h CONTENT "#include <zipconf.h>
#define HAVE_FILENO\n#define HAVE_FSEEKO\n#define HAVE_FTELLO\n#define HAVE_SNPRINTF\n#define HAVE_STDBOOL_H
#define HAVE_STRCASECMP\n#define HAVE_STRDUP\n#define HAVE_STRINGS_H\n#define HAVE_STRTOLL\n#define HAVE_STRTOULL
#define HAVE_UNISTD_H\n#define SIZEOF_OFF_T 4\n#define SIZEOF_SIZE_T 8\n")
# Each error's comment in zip.h has its kind, as a letter, and its message.
file(STRINGS ${from}/libzip/lib/zip.h errors REGEX "^#define ZIP_ER_")
list(TRANSFORM errors REPLACE ".*/\\* . (.*) \\*/" "\"\\1\"" OUTPUT_VARIABLE messages)
list(TRANSFORM errors REPLACE ".*/\\* (.) .*" "\\1" OUTPUT_VARIABLE kinds)
list(LENGTH errors count)
string(REPLACE ";" "," messages "${messages}")
string(REPLACE ";" "," kinds "${kinds}")
file(CONFIGURE OUTPUT ${made}/zip/zip_err_str.c CONTENT "#include <zipint.h>
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char* const _zip_err_str[] = {${messages}};
const int _zip_err_type[] = {${kinds}};
const int _zip_nerr_str = ${count};\n")
cairn_library(zip AS PkgConfig::zip SOURCES ${from}/libzip/lib/*.c ${made}/zip/zip_err_str.c
  EXCEPT "bzip2|_xz|crypto|winzip|mkstempm|random_u|stdio_named" INCLUDE ${from}/libzip/lib DEFINE HAVE_CONFIG_H)
target_include_directories(zip PRIVATE ${made}/zip)
target_compile_options(zip PRIVATE -Wno-incompatible-function-pointer-types)
target_compile_definitions(zip PUBLIC ZIP_STATIC)

# Debian's configuration of OpenEXR differs only in these few switches.
foreach(header Imath/ImathConfig.h OpenEXR/IexConfig.h OpenEXR/IlmThreadConfig.h OpenEXR/OpenEXRConfig.h)
  file(READ /usr/include/${header} text)
  string(REGEX REPLACE "POSIX_SEMAPHORES 1" "POSIX_SEMAPHORES 0" text "${text}")
  string(REGEX REPLACE "#define [A-Z]+_ENABLE_API_VISIBILITY" "" text "${text}")
  cmake_path(GET header FILENAME header)
  file(GENERATE OUTPUT ${made}/exr/${header} CONTENT "${text}")
endforeach()
file(CONFIGURE OUTPUT ${made}/exr/IexConfigInternal.h CONTENT "")
file(CONFIGURE OUTPUT ${made}/exr/OpenEXRConfigInternal.h CONTENT "#define OPENEXR_IMF_HAVE_COMPLETE_IOMANIP 1\n")
set(exr ${from}/openexr/src/lib)
set(openexr_INCLUDE_DIRS ${made}/exr ${from}/imath/src/Imath ${exr}/Iex ${exr}/IlmThread ${exr}/OpenEXR)
cairn_library(openexr AS PkgConfig::openexr INCLUDE ${openexr_INCLUDE_DIRS}
  SOURCES ${from}/imath/src/Imath/*.cpp ${exr}/Iex/*.cpp ${exr}/IlmThread/*.cpp ${exr}/OpenEXR/Imf*.cpp
  EXCEPT "toFloat|ImfAcesFile|ImfCRgbaFile|ImfLut|ImfTiledRgbaFile")
target_precompile_headers(openexr PRIVATE <ImathBox.h> <ImathMatrix.h> <half.h> <algorithm> <iostream> <map> <mutex> <sstream>)
target_compile_options(openexr PRIVATE -O1)
foreach(user spng zip openexr)
  target_link_libraries(${user} PRIVATE zlib)
endforeach()

# Of SDL, only the window and its input. Dear ImGui names the functions for joysticks.
file(GLOB sdl_headers ${from}/libsdl2/include/*.h)
list(FILTER sdl_headers EXCLUDE REGEX "SDL_config")
file(COPY ${sdl_headers} DESTINATION ${made}/sdl)
file(READ ${from}/libsdl2/include/SDL_config_windows.h text)
string(REGEX REPLACE "#define (SDL_(AUDIO|JOYSTICK|HAPTIC|SENSOR|POWER|VIDEO_RENDER|VIDEO_OPENGL)|HAVE_(D3D|DDRAW|DINPUT|DSOUND|DXGI|XINPUT|MMDEVICE|AUDIOCLIENT|SENSORS))[^\n]*" ""
  text "${text}")
foreach(part AUDIO HAPTIC HIDAPI JOYSTICK POWER RENDER SENSOR)
  string(PREPEND text "#define SDL_${part}_DISABLED 1\n")
endforeach()
file(GENERATE OUTPUT ${made}/sdl/SDL_config.h CONTENT "#define SDL_MAIN_HANDLED\n#define DECLSPEC\n${text}")
set(sdl . atomic core/windows cpuinfo events file joystick joystick/dummy
  libm loadso/windows locale locale/windows render stdlib thread thread/windows
  timer timer/windows video video/dummy video/windows video/yuv2rgb)
list(TRANSFORM sdl REPLACE ".+" "${from}/libsdl2/src/\\0/*.c")
cairn_library(sdl AS SDL2::SDL2 SOURCES ${sdl} ${from}/libsdl2/src/thread/generic/SDL_syscond.c
  EXCEPT "SDL_(hid|immdevice|xinput)\\.c" INCLUDE ${made}/sdl DEFINE SDL_dynapi_h_ SDL_LEAN_AND_MEAN=1)
target_include_directories(sdl PRIVATE ${from}/libsdl2/src/video/khronos)
target_link_libraries(sdl PRIVATE gdi32 imm32 ole32 oleaut32 uuid version winmm)

# Vulkan's loader comes with a graphics driver. It is loaded on its first call, so the editor also starts without one.
file(STRINGS /usr/include/vulkan/vulkan_core.h functions REGEX "^VKAPI_ATTR ")
list(TRANSFORM functions REPLACE ".* (vk[A-Za-z0-9]+)\\(.*" "\\1")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT ${made}/vulkan-1.def CONTENT "LIBRARY vulkan-1.dll\nEXPORTS\n${functions}\n")
execute_process(COMMAND llvm-dlltool-19 -m i386:x86-64 -d ${made}/vulkan-1.def -l ${made}/libvulkan-1.a COMMAND_ERROR_IS_FATAL ANY)
cairn_library(vulkan AS Vulkan::Vulkan)
target_link_libraries(vulkan INTERFACE ${made}/libvulkan-1.a)
target_link_options(vulkan INTERFACE LINKER:--delayload=vulkan-1.dll)

set(imgui ${from}/imgui)
cairn_library(imgui AS PkgConfig::imgui INCLUDE ${made}/include/imgui
  SOURCES ${imgui}/imgui*.cpp ${imgui}/misc/cpp/*.cpp ${imgui}/backends/imgui_impl_sdl.cpp ${imgui}/backends/imgui_impl_vulkan.cpp
  EXCEPT demo DEFINE IMGUI_DISABLE_STB_RECT_PACK_IMPLEMENTATION IMGUI_DISABLE_STB_TRUETYPE_IMPLEMENTATION
  "IMGUI_STB_RECT_PACK_FILENAME=<stb_rect_pack.h>" "IMGUI_STB_TRUETYPE_FILENAME=<stb_truetype.h>")
target_link_libraries(imgui PRIVATE sdl stb vulkan)

if(CAIRN_BUILD_TESTS)
  set(googletest /usr/src/googletest/googletest)
  set(googlemock /usr/src/googletest/googlemock)
  cairn_library(gtest AS GTest::gmock_main GTest::gtest INCLUDE ${googletest} ${googletest}/include ${googlemock} ${googlemock}/include
    SOURCES ${googletest}/src/gtest-all.cc ${googlemock}/src/gmock-all.cc ${googlemock}/src/gmock_main.cc)
  target_compile_options(gtest PRIVATE -O0)
endif()
