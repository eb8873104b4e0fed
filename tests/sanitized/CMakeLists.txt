# The tests again, under AddressSanitizer and UndefinedBehaviorSanitizer. Only the library is compiled anew, and its
# objects come first in each link.
get_target_property(sources cairn SOURCES)
add_library(cairn_sanitized OBJECT EXCLUDE_FROM_ALL ${sources})
cairn_target_options(cairn_sanitized)
cairn_share_library_units(cairn_sanitized)
foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES PRECOMPILE_HEADERS)
  set_property(TARGET cairn_sanitized PROPERTY ${property} $<TARGET_PROPERTY:cairn,${property}>)
endforeach()
target_link_libraries(cairn_sanitized PRIVATE PkgConfig::openexr)
# The checks that are left out would triple the time to compile. scripts/fuzz has them all.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize-address-use-after-scope
  -fno-sanitize=alignment,null,nonnull-attribute,object-size,pointer-overflow,vptr)
target_compile_options(cairn_sanitized PRIVATE ${sanitizers} -O1 -UNDEBUG -w)

# This build never leaves the machine, so it needs no kernels that cannot run here.
file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512f LIMIT_COUNT 1)
if(NOT has_avx512)
  target_compile_options(cairn_sanitized PRIVATE -UHWY_DISABLED_TARGETS "-DHWY_DISABLED_TARGETS=(${CAIRN_DISABLED_SIMD}+HWY_AVX3)")
endif()

foreach(plain cairn_cli cairn_tests)
  add_executable(${plain}_sanitized EXCLUDE_FROM_ALL $<TARGET_OBJECTS:cairn_sanitized> $<TARGET_OBJECTS:${plain}>)
  target_link_libraries(${plain}_sanitized PRIVATE $<TARGET_PROPERTY:${plain},LINK_LIBRARIES>)
  target_link_options(${plain}_sanitized PRIVATE ${sanitizers})
endforeach()
add_dependencies(cairn_tests_sanitized cairn_cli_sanitized cairn_tests)

# Vulkan's drivers leak, so these runs have none.
set(left_out "*Gpu*:Backend.*:*EditorBackend*:EditorWindow.*:*UnderWine.*")
set(slow "*Corpus*:*LadderOf*:*RealMap*:*AnyThreadCount*:Diff.Equals*:Faces.*Table*:LargeWorld.*:Shards.*")
string(APPEND slow ":EditorFiles.TheFirstStart*:Export.WhatIsPast*:Silhouette.Diagonal*:LargeInputs.*:ManyModels.*")
string(APPEND slow ":InterruptedWriters.*:LargeLimits.*")
function(cairn_sanitized_tests label filter)
  foreach(shard RANGE 3)
    add_test(NAME ${label}.${shard} COMMAND cairn_tests_sanitized --gtest_brief --gtest_filter=${filter}:${left_out})
    set_property(TEST ${label}.${shard} PROPERTY ENVIRONMENT GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${shard}
      CAIRN_PROGRAM=$<TARGET_FILE:cairn_cli_sanitized> VK_DRIVER_FILES=none UBSAN_OPTIONS=print_stacktrace=1)
    set_tests_properties(${label}.${shard} PROPERTIES LABELS ${label} COST 100)
  endforeach()
endfunction()
cairn_sanitized_tests(Sanitized "-${slow}")
cairn_sanitized_tests(SanitizedSlow "${slow}-")
