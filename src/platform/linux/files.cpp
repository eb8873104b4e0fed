#include <fcntl.h>
#include <unistd.h>
#ifndef __EMSCRIPTEN__
#include <sys/xattr.h>
#endif

#include <string>
#include <vector>

#include "platform/posix/system.hpp"

namespace cairn {

Descriptor Descriptor::create_unnamed(const std::filesystem::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666));
}

bool Descriptor::link_as(const std::filesystem::path& name) const {
  const std::string self = "/proc/self/fd/" + std::to_string(get());
  return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void inherit_access_list([[maybe_unused]] const Descriptor& file, [[maybe_unused]] const std::filesystem::path& other) {
#ifndef __EMSCRIPTEN__
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::vector<char> list(1 << 16);
  if (const ssize_t bytes = ::getxattr(other.c_str(), kAccessList, list.data(), list.size()); bytes > 0)
    ::fsetxattr(number_of(file), kAccessList, list.data(), bytes, 0);
#endif
}

bool flush_to_medium(const Descriptor& file) { return ::fsync(number_of(file)) == 0; }

}  // namespace cairn
