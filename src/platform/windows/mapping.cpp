#include "platform/mapping.hpp"

#include "platform/windows/win32.hpp"

namespace cairn {

std::shared_ptr<const std::uint8_t> map_file(const Descriptor& file, std::size_t size) {
  const win32::Handle mapping(
      ::CreateFileMappingW(win32::as_handle(file.get()), nullptr, PAGE_READONLY, 0, 0, nullptr));
  void* const first = mapping != nullptr ? ::MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
  if (!win32::checked(first != nullptr)) return nullptr;
  // A file from `create_unnamed` cannot be deleted while it is mapped, so it stays open until afterwards.
  const auto kept = std::make_shared<Descriptor>(file.duplicate());
  return {static_cast<std::uint8_t*>(first), [kept](std::uint8_t* mapped) { ::UnmapViewOfFile(mapped); }};
}

// Unlocking pages that are not locked takes them out of the working set.
void release_pages(std::span<const std::uint8_t> mapping) {
  ::VirtualUnlock(const_cast<std::uint8_t*>(mapping.data()), mapping.size());
}

}  // namespace cairn
