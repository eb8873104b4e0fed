#pragma once

#include "publish/column_cache.hpp"
#include "publish/save_columns.hpp"

namespace cairn::published {

/// Returns the columns that are new, gone or not as `cache` has them, and gives the cache the files' signatures. It
/// opens only the region files that have been written since, and compares their chunks by hash, as not every program
/// keeps the timestamps of chunks.
Result<std::vector<Vec3i>> changed_columns(const minecraft::SaveReader& reader, const SaveColumns& columns,
                                           ColumnCache& cache);

}  // namespace cairn::published
