#include "store/faulty_disk.hpp"

#include "support/temp_dir.hpp"

namespace cairn {

FaultyDisk::FaultyDisk() : real_(sqlite3_vfs_find(nullptr)), registered_{*real_, this} {
  sqlite3_vfs& vfs = registered_.vfs;
  vfs.zName = "faulty";
  vfs.xOpen = [](sqlite3_vfs*, const char* path, sqlite3_file* file, int flags, int* out_flags) {
    return current().open(path, file, flags, out_flags);
  };
  vfs.xDelete = [](sqlite3_vfs*, const char* path, int sync_folder) { return current().remove(path, sync_folder); };
  sqlite3_vfs_register(&vfs, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&registered_.vfs);
  sqlite3_vfs_register(real_, 1);
}

FaultyDisk& FaultyDisk::current() { return *reinterpret_cast<Registered*>(sqlite3_vfs_find("faulty"))->disk; }

int FaultyDisk::open(const char* path, sqlite3_file* file, int flags, int* out_flags) {
  const int status = real_->xOpen(real_, path, file, flags, out_flags);
  if (status != SQLITE_OK) return status;
  Opened& opened = open_[file] = {file->pMethods, *file->pMethods, std::filesystem::path(path).filename()};
  if (!files_.contains(opened.name) || files_[opened.name].deleted) files_[opened.name] = {file_contents(path)};

  opened.methods.xWrite = [](sqlite3_file* self, const void* bytes, int count, sqlite3_int64 offset) {
    FaultyDisk& disk = current();
    const int fault = disk.before_each();
    if (fault != SQLITE_OK) count = (count + 1) / 2;
    const Change change{static_cast<std::size_t>(offset), std::string(static_cast<const char*>(bytes), count)};
    disk.files_[disk.open_[self].name].unsynced.push_back(change);
    return std::max(fault, disk.open_[self].real->xWrite(self, bytes, count, offset));
  };
  opened.methods.xTruncate = [](sqlite3_file* self, sqlite3_int64 size) {
    FaultyDisk& disk = current();
    if (const int fault = disk.before_each(); fault != SQLITE_OK) return fault;
    disk.files_[disk.open_[self].name].unsynced.push_back({static_cast<std::size_t>(size)});
    return disk.open_[self].real->xTruncate(self, size);
  };
  opened.methods.xSync = [](sqlite3_file* self, int /*flags*/) {
    FaultyDisk& disk = current();
    if (const int fault = disk.before_each(); fault != SQLITE_OK) return fault;
    Tracked& tracked = disk.files_[disk.open_[self].name];
    for (const Change& change : std::exchange(tracked.unsynced, {})) apply(change, tracked.synced);
    return SQLITE_OK;
  };
  file->pMethods = &opened.methods;
  return SQLITE_OK;
}

int FaultyDisk::remove(const char* path, int sync_folder) {
  if (const int fault = before_each(); fault != SQLITE_OK) return fault;
  const std::string name = std::filesystem::path(path).filename();
  const int status = real_->xDelete(real_, path, 0);
  files_[name].deleted = true;
  if (sync_folder == 0) return status;
  if (const int fault = before_each(); fault != SQLITE_OK) return fault;
  files_.erase(name);
  return status;
}

void FaultyDisk::apply(const Change& change, std::string& content) {
  content.resize(change.bytes.empty() ? change.offset : std::max(content.size(), change.offset + change.bytes.size()));
  content.replace(change.offset, change.bytes.size(), change.bytes);
}

FaultyDisk::Image FaultyDisk::after_power_loss(Loss loss, std::mt19937& random) const {
  const auto survives = [&] { return loss == Loss::none || (loss == Loss::some && random() % 3 != 0); };
  Image image;
  for (const auto& [name, tracked] : files_) {
    if (tracked.deleted && survives()) continue;
    std::string& content = image[name] = tracked.synced;
    for (Change change : tracked.unsynced) {
      if (!survives()) continue;
      if (!survives()) change.bytes.resize((change.bytes.size() + 1) / 2);
      apply(change, content);
    }
  }
  return image;
}

}  // namespace cairn
