#pragma once

// What POSIX leaves to each system. A port implements these, and all else that the `linux` folder does.

#include "platform/descriptor.hpp"

namespace cairn {

inline int number_of(const Descriptor& file) { return static_cast<int>(file.get()); }

/// Copies the access control list of another file, if it has one.
void inherit_access_list(const Descriptor& file, const std::filesystem::path& other);

/// POSIX allows `fsync` to stop at the drive's cache, as it does on macOS.
bool flush_to_medium(const Descriptor& file);

}  // namespace cairn
