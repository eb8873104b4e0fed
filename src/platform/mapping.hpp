#pragma once

#include <memory>

#include "platform/descriptor.hpp"

namespace cairn {

/// Maps the first `size` bytes of a file into memory, for reading. On a failure it returns null, and `errno` says why.
std::shared_ptr<const std::uint8_t> map_file(const Descriptor& file, std::size_t size);

/// Frees the memory behind a whole mapping. Its bytes stay readable, and are loaded again when they are next touched.
void release_pages(std::span<const std::uint8_t> mapping);

}  // namespace cairn
