#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "platform/lock_file.hpp"

namespace cairn {

/// An SQLite virtual file system (VFS) for one connection, which it must outlive.
///
/// For a named file this is SQLite's default, with the same locks on the same bytes, taken through a `LockFile`.
/// SQLite's own are lost when any part of the program closes any descriptor of the file, as copying it does.
///
/// Given a descriptor, the database is that file, with no name, no locks and no syncs.
class Vfs {
 public:
  explicit Vfs(Descriptor descriptor = {});
  Vfs(const Vfs&) = delete;
  Vfs& operator=(const Vfs&) = delete;
  ~Vfs();

  const char* name() const { return name_.c_str(); }

  /// The `errno` of a failed call on the descriptor, or 0.
  int system_error() const { return system_error_; }

 private:
  /// One of SQLite's function tables, followed by a pointer back to its owner.
  template <typename Table>
  struct Owned {
    Table table;
    Vfs* owner;
  };

  static Vfs& owner(sqlite3_file* file);
  int open(const char* path, sqlite3_file* file, int flags, int* out_flags);
  int open_named(const char* path, sqlite3_file* file, int flags, int* out_flags);
  void use_descriptor();
  int read(void* bytes, int count, sqlite3_int64 offset);
  int write(const void* bytes, int count, sqlite3_int64 offset);
  int lock(int wanted);
  int unlock(int wanted);

  sqlite3_vfs* base_;
  int (*base_file_control_)(sqlite3_file*, int, void*) = nullptr;
  std::string name_;
  Owned<sqlite3_vfs> vfs_{};
  Owned<sqlite3_io_methods> methods_{};
  Descriptor descriptor_;
  int system_error_ = 0;
  std::filesystem::path path_;
  std::unique_ptr<LockFile> locks_;
  int held_ = SQLITE_LOCK_NONE;
};

}  // namespace cairn
