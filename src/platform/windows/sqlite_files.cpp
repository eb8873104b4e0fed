#include "platform/sqlite_files.hpp"

#include "platform/descriptor.hpp"
#include "platform/windows/win32.hpp"

namespace cairn {
namespace {

/// SQLite leaves out FILE_SHARE_DELETE, so each of its readers would stop a world from being replaced.
HANDLE WINAPI create_shared_file(LPCWSTR name, DWORD access, DWORD /*sharing*/, LPSECURITY_ATTRIBUTES security,
                                 DWORD disposition, DWORD flags, HANDLE pattern) {
  return ::CreateFileW(name, access, win32::kShareAll, security, disposition, flags, pattern);
}

sqlite3_vfs* long_path_vfs() { return sqlite3_vfs_find("win32-longpath"); }

/// Deleting the journal is the commit, and SQLite ignores the request to sync its folder.
int remove_durably(sqlite3_vfs* vfs, const char* path, int is_durable) {
  const int status = long_path_vfs()->xDelete(vfs, path, is_durable);
  if (status != SQLITE_OK || is_durable == 0) return status;
  const Descriptor folder = Descriptor::open(std::filesystem::path(path).parent_path(), Descriptor::Access::folder);
  return !folder.is_open() || folder.sync() ? SQLITE_OK : SQLITE_IOERR_DIR_FSYNC;
}

}  // namespace

sqlite3_vfs* system_vfs() {
  if (long_path_vfs() == nullptr) return nullptr;
  static sqlite3_vfs system = [] {
    sqlite3_vfs vfs = *long_path_vfs();
    vfs.xSetSystemCall(&vfs, "CreateFileW", reinterpret_cast<sqlite3_syscall_ptr>(create_shared_file));
    vfs.xDelete = remove_durably;
    return vfs;
  }();
  return &system;
}

int errno_of_system_vfs(int code) { return win32::errno_of(code); }

}  // namespace cairn
