find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_package(PkgConfig REQUIRED)

# So that the libraries can go into a plug-in, and lose no inlining by it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_library(cairn STATIC)
add_library(cairn::cairn ALIAS cairn)
cairn_target_options(cairn)
target_include_directories(cairn
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cairn PUBLIC glm::glm tl::expected PRIVATE fmt::fmt hwy::hwy TBB::tbb)
target_precompile_headers(cairn PRIVATE <algorithm> <filesystem> <fmt/format.h> <functional> <glm/common.hpp> <glm/vec3.hpp>
  <map> <memory> <mutex> <ranges> <tl/expected.hpp> <unordered_map> <variant>)
if(CAIRN_LINTING)
  cairn_share_library_units(cairn)
endif()
# Few machines have SSSE3 without SSE4, and they can run the plain target.
target_compile_definitions(cairn PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)

# Each folder includes only those above it.
add_subdirectory(base)
add_subdirectory(world)
add_subdirectory(blocks)
add_subdirectory(lod)
add_subdirectory(edit)
add_subdirectory(store)
add_subdirectory(generate)
add_subdirectory(voxelize)
add_subdirectory(mesh)
add_subdirectory(scene)
add_subdirectory(formats)
add_subdirectory(publish)
add_subdirectory(trace)
if(CAIRN_BUILD_GPU)
  add_subdirectory(gpu)
endif()
