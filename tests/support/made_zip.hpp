#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cairn {

enum class ZipMethod : std::uint8_t { deflated, stored, encrypted };

/// The bytes of a zip of these files, by their names as they are to be stored.
std::string zip_of(const std::map<std::string, std::string>& files, ZipMethod method = ZipMethod::deflated);

}  // namespace cairn
