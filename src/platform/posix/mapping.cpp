#include "platform/mapping.hpp"

#include <sys/mman.h>

#include "platform/posix/system.hpp"

namespace cairn {

std::shared_ptr<const std::uint8_t> map_file(const Descriptor& file, std::size_t size) {
  void* const first = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, number_of(file), 0);
  if (first == MAP_FAILED) return nullptr;
  return {static_cast<std::uint8_t*>(first), [size](std::uint8_t* mapped) { ::munmap(mapped, size); }};
}

void release_pages(std::span<const std::uint8_t> mapping) {
  ::madvise(const_cast<std::uint8_t*>(mapping.data()), mapping.size(), MADV_DONTNEED);
}

}  // namespace cairn
