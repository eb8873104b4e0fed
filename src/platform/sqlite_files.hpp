#pragma once

#include <sqlite3.h>

namespace cairn {

/// Returns SQLite's own file system for this platform, or null. It takes long paths, can sync a deletion, and lets
/// the files that it has open be replaced.
sqlite3_vfs* system_vfs();

/// Converts the result of `sqlite3_system_errno` to an `errno`.
int errno_of_system_vfs(int code);

}  // namespace cairn
