#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "platform/process.hpp"

namespace cairn {

std::filesystem::path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::uint64_t resident_bytes() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // The second number is the resident set.
  return pages * ::sysconf(_SC_PAGESIZE);
}

void limit_heaps(int count) {
  ::mallopt(M_ARENA_MAX, count);  // NOLINT(concurrency-mt-unsafe): there are no other threads yet.
}

}  // namespace cairn
