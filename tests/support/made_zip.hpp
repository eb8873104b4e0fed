#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cairn {

enum class ZipMethod : std::uint8_t { deflated, stored, encrypted };

/// Returns the bytes of a zip of these files. The names are stored exactly as given.
std::string zip_of(const std::map<std::string, std::string>& files, ZipMethod method = ZipMethod::deflated);

}  // namespace cairn
