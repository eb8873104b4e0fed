#include "platform/sqlite_files.hpp"

namespace cairn {

sqlite3_vfs* system_vfs() { return sqlite3_vfs_find(nullptr); }

int errno_of_system_vfs(int code) { return code; }

}  // namespace cairn
