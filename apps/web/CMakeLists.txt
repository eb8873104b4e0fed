# The core for the browser, which scripts/web builds with Emscripten. It is a project of its own, as it finds none of
# its libraries in the way that the native build does.
cmake_minimum_required(VERSION 3.25)
project(cairn_web LANGUAGES C CXX)

set(CAIRN_SOURCES "" CACHE PATH "The unpacked source of draco, libdeflate, libzstd, lz4 and meshoptimizer")
set(CAIRN_UNITY_BY_FOLDER ON)
set(CMAKE_CXX_EXTENSIONS OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/draco-decoder.cmake)
include(${root}/cmake/options.cmake)

# This version of libc++ still counts std::jthread as experimental.
add_compile_options(-O2 -DNDEBUG -msimd128 -fwasm-exceptions -fexperimental-library)

# Headers are the same for every processor, but the rest of /usr/include must stay out of sight.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(name fast_float fmt glm hwy nlohmann tl stb/stb_image.h xxhash.h)
  cmake_path(GET name FILENAME link)
  file(CREATE_LINK /usr/include/${name} ${headers}/${link} SYMBOLIC)
endforeach()

file(CONFIGURE OUTPUT stb_image.c CONTENT "#include <stb_image.h>\n")
file(GLOB zstd ${CAIRN_SOURCES}/libzstd/lib/common/*.c ${CAIRN_SOURCES}/libzstd/lib/*compress/*.c)
file(GLOB deflate ${CAIRN_SOURCES}/libdeflate/lib/*.c)
file(GLOB meshoptimizer ${CAIRN_SOURCES}/meshoptimizer/src/*codec.cpp ${CAIRN_SOURCES}/meshoptimizer/src/vertexfilter.cpp)
cairn_write_draco_decoder(${PROJECT_BINARY_DIR}/draco)
add_library(libraries STATIC ${zstd} ${deflate} ${meshoptimizer} ${CAIRN_SOURCES}/lz4/lib/lz4.c
  ${PROJECT_BINARY_DIR}/draco/draco.cpp ${PROJECT_BINARY_DIR}/stb_image.c)
target_compile_features(libraries PRIVATE cxx_std_20)
# Few visitors run these, so their size counts for more than their speed.
set(seldom_run ${zstd} ${PROJECT_BINARY_DIR}/draco/draco.cpp ${PROJECT_BINARY_DIR}/stb_image.c)
list(FILTER seldom_run EXCLUDE REGEX "/lib/(common|decompress)/")
set_source_files_properties(${seldom_run} PROPERTIES COMPILE_OPTIONS -Oz)
target_include_directories(libraries SYSTEM PUBLIC ${headers} ${CAIRN_SOURCES}/libdeflate ${CAIRN_SOURCES}/libzstd/lib
  ${CAIRN_SOURCES}/lz4/lib ${CAIRN_SOURCES}/meshoptimizer/src ${CAIRN_SOURCES}/draco/src ${PROJECT_BINARY_DIR}/draco)
target_compile_definitions(libraries
  PRIVATE STB_IMAGE_IMPLEMENTATION STBI_NO_STDIO
  INTERFACE FMT_HEADER_ONLY HWY_COMPILE_ONLY_STATIC XXH_INLINE_ALL)

# core/parallel.cpp and core/left_out.cpp stand in for the files that need oneTBB, SQLite, libzip, zlib or libspng.
set(folders base nbt world blocks lod edit generate store voxelize scene formats formats/* site view light query render)
list(TRANSFORM folders REPLACE ".+" "${root}/src/\\0/*.cpp")
file(GLOB library CONFIGURE_DEPENDS ${folders})
list(FILTER library EXCLUDE REGEX "/(base/parallel|store/database|store/vfs|base/zip_tree|common/gzip_stream|common/images)\\.cpp$")
list(FILTER library EXCLUDE REGEX "/formats/(mesh_export/[a-z_]+|gltf/gltf|gltf/gltf_writer|obj/obj|tileset/tileset)\\.cpp$")
# The viewer has `pick` for a world, but no ray streams, whose kernel needs vectors of doubles.
list(FILTER library EXCLUDE REGEX "/query/(distance_[a-z]+|intersector|ray_caster|scene_cast|[a-z]+_kernel)\\.cpp$")
set(platform names linux/files posix/descriptor posix/lock_file posix/mapping posix/names)
list(TRANSFORM platform REPLACE ".+" "${root}/src/platform/\\0.cpp")
list(APPEND library ${platform})
file(GLOB core CONFIGURE_DEPENDS core/*.cpp)

set(seldom_opened "/formats/(bedrock|cairn_scene|gltf|obj|quake)/")
set(readers ${library})
list(FILTER readers INCLUDE REGEX ${seldom_opened})
list(FILTER library EXCLUDE REGEX ${seldom_opened})
add_library(small_readers OBJECT ${readers})
add_executable(cairn ${library} ${core})
foreach(target cairn small_readers)
  cairn_target_options(${target})
  cairn_share_library_units(${target})
  # The native build enforces the warnings. Here most would be about sizes, which are checked as 64 bits and then used as 32.
  target_compile_options(${target} PRIVATE -w)
  target_include_directories(${target} PRIVATE ${root}/apps ${root}/include ${root}/src)
  target_link_libraries(${target} PRIVATE libraries)
endforeach()
target_compile_options(small_readers PRIVATE -Os)
target_link_libraries(cairn PRIVATE small_readers)
# Past -O1 the link runs Binaryen, and conda-forge pairs this Emscripten with one that is too old for it.
target_link_options(cairn PRIVATE -O1 -sASSERTIONS=0 -Wl,--strip-all,--compress-relocations -fwasm-exceptions
  --no-entry -lworkerfs.js -sMODULARIZE -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sALLOW_TABLE_GROWTH
  -sEXPORTED_FUNCTIONS=_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=FS,WORKERFS,HEAPU8,UTF8ToString,addFunction,ccall)

# Whoever publishes a world passes these libraries on, and so must pass on their notices.
file(READ ${root}/LICENSE notices)
set(copyrights libdraco-dev libexpected-dev libfast-float-dev libfmt-dev libglm-dev libhwy-dev libstb-dev libxxhash-dev nlohmann-json3-dev)
list(TRANSFORM copyrights REPLACE ".+" "/usr/share/doc/\\0/copyright")
foreach(file IN LISTS copyrights ITEMS ${CAIRN_SOURCES}/libdeflate/COPYING ${CAIRN_SOURCES}/libzstd/LICENSE
    ${CAIRN_SOURCES}/lz4/lib/LICENSE ${CAIRN_SOURCES}/meshoptimizer/LICENSE.md ${EMSCRIPTEN_ROOT_PATH}/LICENSE
    ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT)
  file(READ ${file} notice)
  string(APPEND notices "\n--------\n\n${notice}")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/licences.txt "${notices}")
