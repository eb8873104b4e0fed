add_executable(cairn_embree_bench chart.cpp cube_quads.cpp embree_peer.cpp embree_scene.cpp
  loading_bench.cpp main.cpp queries_bench.cpp ray_scenes.cpp rays_bench.cpp shadow_kernel.cpp)
cairn_target_options(cairn_embree_bench)
set_target_properties(cairn_embree_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY .. SKIP_BUILD_RPATH ON)
target_include_directories(cairn_embree_bench PRIVATE . ..)
# The prefix has other libraries' headers too, which must not hide the system's.
target_compile_options(cairn_embree_bench PRIVATE -idirafter ${CAIRN_EMBREE_PREFIX}/include)
target_link_libraries(cairn_embree_bench PRIVATE cairn_harness hwy::hwy ${CAIRN_EMBREE_PREFIX}/lib/libembree4.so)
# Embree needs the prefix's newer TBB and libstdc++, so the whole program runs with them.
target_link_options(cairn_embree_bench PRIVATE LINKER:--allow-shlib-undefined LINKER:-rpath,${CAIRN_EMBREE_PREFIX}/lib)
