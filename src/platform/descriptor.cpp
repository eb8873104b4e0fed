#include "platform/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <cerrno>
#include <string>
#include <tuple>
#include <vector>

namespace cairn {
namespace {

/// Repeats `transfer(done)`, a call such as read(2), until `count` bytes are done or the file ends.
template <typename Transfer>
std::optional<std::size_t> transfer_all(std::size_t count, const Transfer& transfer) {
  std::size_t done = 0;
  while (done < count) {
    const ssize_t more = transfer(done);
    if (more == 0) break;
    if (more < 0 && errno != EINTR) return std::nullopt;
    if (more > 0) done += more;
  }
  return done;
}

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

Descriptor Descriptor::open(const std::filesystem::path& path, Access access) {
  constexpr std::array kFlagsByAccess{
      O_RDONLY, O_WRONLY, O_RDWR, O_RDWR | O_CREAT, O_RDWR | O_CREAT | O_EXCL, O_DIRECTORY, O_DIRECTORY | O_NOFOLLOW};
  return Descriptor(::open(path.c_str(), kFlagsByAccess[static_cast<std::size_t>(access)] | O_CLOEXEC, 0666));
}

Descriptor Descriptor::create_unnamed(const std::filesystem::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666));
}

Descriptor Descriptor::duplicate() const { return Descriptor(::fcntl(number_, F_DUPFD_CLOEXEC, 0)); }

std::optional<std::size_t> Descriptor::read(std::span<std::uint8_t> out) const {
  return transfer_all(out.size(), [&](std::size_t done) { return ::read(number_, &out[done], out.size() - done); });
}

std::optional<std::size_t> Descriptor::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  return transfer_all(out.size(), [&](std::size_t done) {
    return ::pread(number_, &out[done], out.size() - done, static_cast<off_t>(offset + done));
  });
}

bool Descriptor::write(std::span<const std::uint8_t> bytes) const {
  return bytes.size() == transfer_all(bytes.size(), [&](std::size_t done) {
           return ::write(number_, &bytes[done], bytes.size() - done);
         });
}

bool Descriptor::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  return bytes.size() == transfer_all(bytes.size(), [&](std::size_t done) {
           return ::pwrite(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
         });
}

bool Descriptor::skip(std::uint64_t count) const { return ::lseek(number_, static_cast<off_t>(count), SEEK_CUR) >= 0; }

std::optional<std::uint64_t> Descriptor::size() const {
  struct stat status{};
  if (::fstat(number_, &status) != 0) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size);
}

bool Descriptor::resize(std::uint64_t size) const { return ::ftruncate(number_, static_cast<off_t>(size)) == 0; }

bool Descriptor::sync() const { return ::fsync(number_) == 0; }

Descriptor::Lock Descriptor::try_lock() const {
  if (::flock(number_, LOCK_EX | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK ? Lock::held_by_another : Lock::unsupported;
}

bool Descriptor::link_as(const std::filesystem::path& name) const {
  const std::string self = "/proc/self/fd/" + std::to_string(number_);
  return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void Descriptor::inherit_access(const std::filesystem::path& other) const {
  struct stat status{};
  if (::stat(other.c_str(), &status) != 0) return;
  // Only root may give a file away, but anyone may keep a group that they are in.
  if (::fchown(number_, status.st_uid, status.st_gid) != 0) std::ignore = ::fchown(number_, -1, status.st_gid);
  ::fchmod(number_, status.st_mode & 0777);
#ifdef __linux__
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::vector<char> list(1 << 16);
  if (const ssize_t bytes = ::getxattr(other.c_str(), kAccessList, list.data(), list.size()); bytes > 0)
    ::fsetxattr(number_, kAccessList, list.data(), bytes, 0);
#endif
}

bool may_write(const std::filesystem::path& path) { return ::access(path.c_str(), W_OK) == 0; }

}  // namespace cairn
