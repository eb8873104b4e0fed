#include "platform/names.hpp"

#include <fcntl.h>

#include <cstdio>

namespace cairn {

bool exchange_names(const std::filesystem::path& a, const std::filesystem::path& b) {
  return ::renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
}

}  // namespace cairn
