#include "platform/lock_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

namespace cairn {
namespace {

struct flock byte_range(LockMode mode, std::int64_t first, std::int64_t count) {
  constexpr std::array<short, 3> kTypes{F_UNLCK, F_RDLCK, F_WRLCK};
  return {.l_type = kTypes[static_cast<int>(mode)], .l_whence = SEEK_SET, .l_start = first, .l_len = count};
}

}  // namespace

LockFile::LockFile(const std::filesystem::path& path, bool writable)
    : file_(Descriptor::open(path, writable ? Descriptor::Access::update : Descriptor::Access::read)) {}

LockFile::~LockFile() {
  // Closing alone would leave the locks held by a child process that has been forked but has not yet called exec. A
  // count of 0 means all bytes.
  if (is_open()) set(LockMode::none, 0, 0);
}

bool LockFile::set(LockMode mode, std::int64_t first, std::int64_t count) const {
  struct flock range = byte_range(mode, first, count);
  return ::fcntl(file_.get(), F_OFD_SETLK, &range) == 0;
}

bool LockFile::was_contended() { return errno == EAGAIN || errno == EACCES; }

bool LockFile::is_held(std::int64_t first, std::int64_t count) const {
  struct flock range = byte_range(LockMode::exclusive, first, count);
  return ::fcntl(file_.get(), F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

bool LockFile::is_at(const std::filesystem::path& path) const {
  struct stat own{};
  struct stat named{};
  return ::fstat(file_.get(), &own) == 0 && ::stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
         own.st_ino == named.st_ino;
}

}  // namespace cairn
