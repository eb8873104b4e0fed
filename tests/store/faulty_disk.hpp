#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace cairn {

/// Replaces SQLite's default VFS while it lives. It forwards calls, can fail them, and models a loss of power.
class FaultyDisk {
 public:
  /// The contents of files, by their names without the folder.
  using Image = std::map<std::string, std::string>;

  /// Which of the unsynced changes are lost.
  enum class Loss : std::uint8_t { all, none, some };

  FaultyDisk();
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// Called before each write, truncation, sync and deletion. Anything but `SQLITE_OK` fails it; a write is then torn.
  std::function<int()> before_each = [] { return SQLITE_OK; };

  /// With `Loss::some`, each change is kept, dropped or torn by chance.
  Image after_power_loss(Loss loss, std::mt19937& random) const;

 private:
  struct Change {
    std::size_t offset = 0;
    std::string bytes;  // Empty for a truncation.
  };

  struct Tracked {
    std::string synced;
    std::vector<Change> unsynced;
    bool deleted = false;  // Set until the folder is next synced.
  };

  struct Opened {
    const sqlite3_io_methods* real = nullptr;
    sqlite3_io_methods methods{};
    std::string name;
  };

  static FaultyDisk& current();
  static void apply(const Change& change, std::string& content);
  int open(const char* path, sqlite3_file* file, int flags, int* out_flags);
  int remove(const char* path, int sync_folder);

  struct Registered {
    sqlite3_vfs vfs;
    FaultyDisk* disk;
  };

  sqlite3_vfs* real_;
  Registered registered_;
  std::map<std::string, Tracked> files_;
  std::map<sqlite3_file*, Opened> open_;
};

}  // namespace cairn
