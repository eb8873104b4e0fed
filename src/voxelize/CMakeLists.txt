target_sources(cairn PRIVATE canvas.cpp chunk_jobs.cpp facet.cpp inside.cpp texture_filter.cpp triangles.cpp)
