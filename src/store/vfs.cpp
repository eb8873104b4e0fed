#include "store/vfs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "platform/sqlite_files.hpp"

namespace cairn {
namespace {

// These are the lock bytes of SQLite's own file systems, so that other programs that use the file see the same locks.
constexpr std::int64_t kPendingByte = 0x40000000;
constexpr std::int64_t kReservedByte = kPendingByte + 1;
constexpr std::int64_t kSharedFirst = kPendingByte + 2;
constexpr std::int64_t kSharedCount = 510;

int lock_failure() { return LockFile::was_contended() ? SQLITE_BUSY : SQLITE_IOERR_LOCK; }

}  // namespace

Vfs::Vfs(Descriptor descriptor)
    : base_(system_vfs()),
      name_(fmt::format("cairn-{}", static_cast<void*>(this))),
      descriptor_(std::move(descriptor)) {
  if (base_ == nullptr) throw std::bad_alloc();
  // Copy field by field, because SQLite changes the default's `pNext` under a lock of its own.
  vfs_.table = {.iVersion = 1,
                .szOsFile = base_->szOsFile,
                .mxPathname = base_->mxPathname,
                .zName = name(),
                .pAppData = base_->pAppData,
                .xDelete = base_->xDelete,
                .xAccess = base_->xAccess,
                .xFullPathname = base_->xFullPathname,
                .xRandomness = base_->xRandomness,
                .xSleep = base_->xSleep,
                .xCurrentTime = base_->xCurrentTime,
                .xGetLastError = base_->xGetLastError};
  vfs_.table.xOpen = [](sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* out_flags) {
    return reinterpret_cast<Owned<sqlite3_vfs>*>(vfs)->owner->open(path, file, flags, out_flags);
  };
  vfs_.owner = methods_.owner = this;
  if (descriptor_.is_open()) use_descriptor();
  sqlite3_vfs_register(&vfs_.table, 0);
}

Vfs::~Vfs() { sqlite3_vfs_unregister(&vfs_.table); }

Vfs& Vfs::owner(sqlite3_file* file) {
  return *reinterpret_cast<const Owned<sqlite3_io_methods>*>(file->pMethods)->owner;
}

int Vfs::open(const char* path, sqlite3_file* file, int flags, int* out_flags) {
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return base_->xOpen(base_, path, file, flags, out_flags);
  if (!descriptor_.is_open()) return open_named(path, file, flags, out_flags);
  file->pMethods = &methods_.table;
  if (out_flags != nullptr) *out_flags = flags;
  return SQLITE_OK;
}

int Vfs::open_named(const char* path, sqlite3_file* file, int flags, int* out_flags) {
  int opened = 0;
  if (const int status = base_->xOpen(base_, path, file, flags, &opened); status != SQLITE_OK) return status;
  if (out_flags != nullptr) *out_flags = opened;
  path_ = path;
  locks_ = std::make_unique<LockFile>(path_, (opened & SQLITE_OPEN_READONLY) == 0);
  if (!locks_->is_open()) return SQLITE_CANTOPEN;

  sqlite3_io_methods& methods = methods_.table;
  std::memcpy(&methods, file->pMethods, offsetof(sqlite3_io_methods, xShmMap));
  methods.iVersion = 1;  // Version 1 has no shared memory, and so no write-ahead log.
  methods.xLock = [](sqlite3_file* self, int wanted) { return owner(self).lock(wanted); };
  methods.xUnlock = [](sqlite3_file* self, int wanted) { return owner(self).unlock(wanted); };
  methods.xCheckReservedLock = [](sqlite3_file* self, int* reserved) {
    // SQLite asks this before it plays back a journal. Once the file has been replaced, the journal of that name is the
    // new file's, and must be left alone.
    const Vfs& vfs = owner(self);
    *reserved = static_cast<int>(vfs.held_ > SQLITE_LOCK_SHARED || vfs.locks_->is_held(kReservedByte) ||
                                 !vfs.locks_->is_at(vfs.path_));
    return SQLITE_OK;
  };
  base_file_control_ = methods.xFileControl;
  methods.xFileControl = [](sqlite3_file* self, int request, void* argument) {
    // SQLite asks this before it starts a journal, but only its Unix VFS can answer.
    const Vfs& vfs = owner(self);
    if (request != SQLITE_FCNTL_HAS_MOVED) return vfs.base_file_control_(self, request, argument);
    *static_cast<int*>(argument) = static_cast<int>(!vfs.locks_->is_at(vfs.path_));
    return SQLITE_OK;
  };
  file->pMethods = &methods;
  return SQLITE_OK;
}

int Vfs::lock(int wanted) {
  if (held_ >= wanted) return SQLITE_OK;
  if (wanted == SQLITE_LOCK_SHARED) {
    // A writer that waits holds the pending byte, which keeps new readers out.
    if (!locks_->set(LockMode::shared, kPendingByte)) return lock_failure();
    const int status = locks_->set(LockMode::shared, kSharedFirst, kSharedCount) ? SQLITE_OK : lock_failure();
    locks_->set(LockMode::none, kPendingByte);
    if (status != SQLITE_OK) return status;
  } else if (wanted == SQLITE_LOCK_RESERVED) {
    if (!locks_->set(LockMode::exclusive, kReservedByte)) return lock_failure();
  } else {
    if (!locks_->set(LockMode::exclusive, kPendingByte)) return lock_failure();
    held_ = SQLITE_LOCK_PENDING;
    if (!locks_->set(LockMode::exclusive, kSharedFirst, kSharedCount)) return lock_failure();
  }
  held_ = wanted;
  return SQLITE_OK;
}

int Vfs::unlock(int wanted) {
  if (held_ <= wanted) return SQLITE_OK;
  const bool done = wanted == SQLITE_LOCK_SHARED ? locks_->set(LockMode::shared, kSharedFirst, kSharedCount) &&
                                                       locks_->set(LockMode::none, kPendingByte, 2)
                                                 : locks_->set(LockMode::none, kPendingByte, 2 + kSharedCount);
  held_ = wanted;
  return done ? SQLITE_OK : SQLITE_IOERR_UNLOCK;
}

void Vfs::use_descriptor() {
  // The database's name is made up, so nothing of that name may be found or removed.
  vfs_.table.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
  vfs_.table.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0; };

  sqlite3_io_methods& methods = methods_.table;
  methods.iVersion = 1;
  methods.xRead = [](sqlite3_file* self, void* bytes, int count, sqlite3_int64 offset) {
    return owner(self).read(bytes, count, offset);
  };
  methods.xWrite = [](sqlite3_file* self, const void* bytes, int count, sqlite3_int64 offset) {
    return owner(self).write(bytes, count, offset);
  };
  methods.xTruncate = [](sqlite3_file* self, sqlite3_int64 size) {
    return owner(self).descriptor_.resize(size) ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
  };
  methods.xFileSize = [](sqlite3_file* self, sqlite3_int64* size) {
    const std::optional<std::uint64_t> found = owner(self).descriptor_.size();
    *size = static_cast<sqlite3_int64>(found.value_or(0));
    return found ? SQLITE_OK : SQLITE_IOERR_FSTAT;
  };
  methods.xClose = methods.xSectorSize = methods.xDeviceCharacteristics = [](sqlite3_file*) { return 0; };
  methods.xSync = methods.xLock = methods.xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; };
  methods.xCheckReservedLock = [](sqlite3_file*, int* reserved) { return *reserved = 0; };
  methods.xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; };
}

int Vfs::read(void* bytes, int count, sqlite3_int64 offset) {
  const std::span out(static_cast<std::uint8_t*>(bytes), count);
  const std::optional<std::size_t> got = descriptor_.read_at(offset, out);
  if (!got) {
    system_error_ = errno;
    return SQLITE_IOERR_READ;
  }
  std::ranges::fill(out.subspan(*got), 0);
  return *got == out.size() ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int Vfs::write(const void* bytes, int count, sqlite3_int64 offset) {
  if (descriptor_.write_at(offset, std::span(static_cast<const std::uint8_t*>(bytes), count))) return SQLITE_OK;
  system_error_ = errno;
  return errno == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

}  // namespace cairn
