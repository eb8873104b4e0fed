#include "platform/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <tuple>

#include "platform/posix/system.hpp"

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
  if (is_open()) ::close(number_of(*this));
}

Descriptor Descriptor::open(const std::filesystem::path& path, Access access) {
  constexpr std::array kFlagsByAccess{
      O_RDONLY, O_WRONLY, O_RDWR, O_RDWR | O_CREAT, O_RDWR | O_CREAT | O_EXCL, O_DIRECTORY, O_DIRECTORY | O_NOFOLLOW};
  return Descriptor(::open(path.c_str(), kFlagsByAccess[static_cast<std::size_t>(access)] | O_CLOEXEC, 0666));
}

Descriptor Descriptor::duplicate() const { return Descriptor(::fcntl(number_of(*this), F_DUPFD_CLOEXEC, 0)); }

std::optional<std::size_t> Descriptor::read(std::span<std::uint8_t> out) const {
  return transfer_all(out.size(),
                      [&](std::size_t done) { return ::read(number_of(*this), &out[done], out.size() - done); });
}

std::optional<std::size_t> Descriptor::read_at(std::uint64_t offset, std::span<std::uint8_t> out) const {
  return transfer_all(out.size(), [&](std::size_t done) {
    return ::pread(number_of(*this), &out[done], out.size() - done, static_cast<off_t>(offset + done));
  });
}

bool Descriptor::write(std::span<const std::uint8_t> bytes) const {
  return bytes.size() == transfer_all(bytes.size(), [&](std::size_t done) {
           return ::write(number_of(*this), &bytes[done], bytes.size() - done);
         });
}

bool Descriptor::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  return bytes.size() == transfer_all(bytes.size(), [&](std::size_t done) {
           return ::pwrite(number_of(*this), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
         });
}

bool Descriptor::skip(std::uint64_t count) const {
  return ::lseek(number_of(*this), static_cast<off_t>(count), SEEK_CUR) >= 0;
}

std::optional<std::uint64_t> Descriptor::size() const {
  struct stat status{};
  if (::fstat(number_of(*this), &status) != 0) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size);
}

bool Descriptor::resize(std::uint64_t size) const {
  return ::ftruncate(number_of(*this), static_cast<off_t>(size)) == 0;
}

bool Descriptor::sync() const {
  struct stat status{};
  return flush_to_medium(*this) ||
         (errno == EINVAL && ::fstat(number_of(*this), &status) == 0 && S_ISDIR(status.st_mode));
}

Descriptor::Lock Descriptor::try_lock() const {
  if (::flock(number_of(*this), LOCK_EX | LOCK_NB) == 0) return Lock::taken;
  return errno == EWOULDBLOCK ? Lock::held_by_another : Lock::unsupported;
}

void Descriptor::inherit_access(const std::filesystem::path& other) const {
  struct stat status{};
  if (::stat(other.c_str(), &status) != 0) return;
  // Only root may give a file away, but anyone may keep a group that they are in.
  if (::fchown(number_of(*this), status.st_uid, status.st_gid) != 0)
    std::ignore = ::fchown(number_of(*this), -1, status.st_gid);
  ::fchmod(number_of(*this), status.st_mode & 0777);
  inherit_access_list(*this, other);
}

bool may_write(const std::filesystem::path& path) { return ::access(path.c_str(), W_OK) == 0; }

}  // namespace cairn
