#include "platform/lock_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "platform/posix/system.hpp"

namespace cairn {
namespace {

struct flock byte_range(LockMode mode, std::int64_t first, std::int64_t count) {
  constexpr std::array<short, 3> kTypes{F_UNLCK, F_RDLCK, F_WRLCK};
  struct flock range{};  // The order of its members differs between systems.
  range.l_type = kTypes[static_cast<int>(mode)];
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = count;
  return range;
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
  return ::fcntl(number_of(file_), F_OFD_SETLK, &range) == 0;
}

bool LockFile::was_contended() { return errno == EAGAIN || errno == EACCES; }

bool LockFile::is_held(std::int64_t first, std::int64_t count) const {
  struct flock range = byte_range(LockMode::exclusive, first, count);
  return ::fcntl(number_of(file_), F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

bool LockFile::is_at(const std::filesystem::path& path) const {
  struct stat own{};
  struct stat named{};
  return ::fstat(number_of(file_), &own) == 0 && ::stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
         own.st_ino == named.st_ino;
}

}  // namespace cairn
