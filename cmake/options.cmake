# Without -fno-ipa-modref, older versions of GCC can free the message of a Result twice, in any code that moves one. The
# fault is reduced in tests/package/modref_fault.cpp: 11.4 and 12.2 have it, and 13.4, 14.4 and 15.3 do not.
set(CAIRN_FIRST_GCC_WITHOUT_FAULT 13.4)

# The targets of Highway that get no kernels. Few machines have SSSE3 without SSE4, and they can run the plain target.
# SVE's vectors have no fixed size, so they cannot be members or elements.
set(CAIRN_DISABLED_SIMD HWY_SSSE3+HWY_SVE+HWY_SVE2+HWY_SVE_256+HWY_SVE2_128)

# Gives one of the project's own targets its warnings and its arithmetic.
function(cairn_target_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wdouble-promotion -Wold-style-cast
    -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
    # Designated initialisers leave options at their defaults on purpose.
    -Wno-missing-field-initializers
    # Fusing only where the code asks for it lets vector kernels equal their scalar references bit for bit.
    -ffp-contract=off -fno-math-errno)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    # Arm Linux has an unsigned `char`, and its GCC notes each call whose convention changed in GCC 10.
    target_compile_options(${target} PRIVATE -fsigned-char -Wno-psabi)
    # Every such processor has NEON, and this is Highway's only switch to use it without a test at run time. With the
    # test, its NEON target needs AES too, which a Raspberry Pi 4 lacks, and GCC cannot construct an array of vectors.
    target_compile_definitions(${target} PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
  endif()
  # Clang reports the use of deprecated functions within libstdc++ 12's own `stable_sort`, and each float that is merely
  # stored in a double.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations;-Wno-double-promotion>")
  # The linter is Clang, which knows no such flag.
  if(NOT CAIRN_LINTING)
    target_compile_options(${target} PUBLIC
      $<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,${CAIRN_FIRST_GCC_WITHOUT_FAULT}>>:-fno-ipa-modref>)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})
  if(CAIRN_UNITY_BY_FOLDER)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL cairn_unity_by_folder ${target})")
  endif()
endfunction()

# Adds sources that another target owns. The linter reads them there.
function(cairn_borrow_sources target)
  if(NOT CAIRN_LINTING)
    target_sources(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Compiles each folder of a target as one unit, or as several of about the target's CAIRN_UNIT_BYTES of source. A
# Highway kernel includes itself, so it stays apart.
function(cairn_unity_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  get_target_property(unit_bytes ${target} CAIRN_UNIT_BYTES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
    file(STRINGS ${source} kernel REGEX "HWY_TARGET_INCLUDE")
    if(kernel)
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    get_target_property(shared ${target} CAIRN_UNIT_OF_${group})
    if(shared)
      set(group ${shared})
    elseif(unit_bytes)
      file(SIZE ${source} bytes)
      math(EXPR part "(0${bytes_of_${group}} + ${bytes} / 2) / ${unit_bytes}")
      math(EXPR bytes_of_${group} "0${bytes_of_${group}} + ${bytes}")
      string(APPEND group _${part})
    endif()
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Has several folders of a target share a unit, and so the cost of the libraries' headers.
function(cairn_share_unit target first)
  foreach(folder IN LISTS ARGN)
    set_property(TARGET ${target} PROPERTY CAIRN_UNIT_OF_${folder} ${first})
  endforeach()
endfunction()

# For the library's sources, where they are only checked. The real library keeps small units, to rebuild quickly.
function(cairn_share_library_units target)
  cairn_share_unit(${target} world base nbt posix linux edit generate lod)
  cairn_share_unit(${target} view light query render blocks mesh voxelize)
  cairn_share_unit(${target} formats cairn_scene cairn_world common kv6 kvx npy scene vox vxl)
  cairn_share_unit(${target} gltf mesh_export obj tileset)
  cairn_share_unit(${target} minecraft save_writer bedrock quake)
  cairn_share_unit(${target} store delta site publish)
endfunction()
